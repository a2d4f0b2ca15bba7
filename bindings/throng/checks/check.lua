-- Checks of single values. Each takes the value and its path, and returns the value or raises.
local errors = require "throng.checks.errors"

local check = {}

local INT32_MAX = 2 ^ 31 - 1

--- Finite.
---@param value any
---@param path string
---@return number
function check.number(value, path)
  if type(value) ~= "number" or value - value ~= 0 then errors.expected(path, "a finite number", value) end
  return value
end

---@param value any
---@param path string
---@return number
function check.not_negative(value, path)
  if check.number(value, path) < 0 then errors.expected(path, "a number that is 0 or more", value) end
  return value
end

---@param value any
---@param path string
---@return number
function check.positive(value, path)
  if check.number(value, path) <= 0 then errors.expected(path, "a number above 0", value) end
  return value
end

--- 0 or more, or `math.huge` for no limit.
---@param value any
---@param path string
---@return number
function check.limit(value, path) return value == math.huge and value or check.not_negative(value, path) end

--- The FFI would round a fraction and wrap an overflow without a word.
---@param value any
---@param path string
---@param low? number 0 by default
---@param high? number by default, the most that an int32_t holds
---@return integer
function check.integer(value, path, low, high)
  low, high = low or 0, high or INT32_MAX
  if type(value) ~= "number" or value % 1 ~= 0 or value < low or value > high then
    errors.expected(path, ("a whole number from %.0f to %.0f"):format(low, high), value)
  end
  return value
end

---@param lua_type string
---@param wanted string
---@return fun(value: any, path: string): any
local function of_type(lua_type, wanted)
  return function(value, path)
    if type(value) ~= lua_type then errors.expected(path, wanted, value) end
    return value
  end
end

check.boolean = of_type("boolean", "true or false")
check.callback = of_type("function", "a function")
check.string = of_type("string", "a string")
check.table = of_type("table", "a table")

--- A string that C reads whole.
---@param value any
---@param path string
---@return string
function check.name(value, path)
  if type(value) ~= "string" or value == "" or value:find("\0", 1, true) then errors.expected(path, "a name", value) end
  return value
end

--- A table with the keys 1 to n and no others.
---@param value any
---@param path string
---@param wanted string such as "a list of names"
---@return any[]
function check.list(value, path, wanted)
  if type(value) ~= "table" then errors.expected(path, wanted, value) end
  local count = 0
  for _ in pairs(value) do
    count = count + 1
    if value[count] == nil then errors.expected(path, wanted, value) end
  end
  return value
end

--- One name or a list of them; `false` is the empty list.
---@param value any
---@param path string
---@return string[]
function check.names(value, path)
  if type(value) == "string" then return { check.name(value, path) } end
  if value == false then return {} end
  for i, name in ipairs(check.list(value, path, "a name or a list of names")) do
    check.name(name, errors.join(path, i))
  end
  return value
end

--- A number, or `{ low, high }`.
---@param value any
---@param path string
---@return number low
---@return number high
function check.range(value, path)
  if type(value) == "number" then return check.number(value, path), value end
  local wanted = "a number or { low, high }"
  if #check.list(value, path, wanted) ~= 2 then errors.expected(path, wanted, value) end
  local low, high = check.number(value[1], errors.join(path, 1)), check.number(value[2], errors.join(path, 2))
  if low > high then errors.expected(path, "{ low, high } with the lower first", value) end
  return low, high
end

--- The keys of a table of named things, sorted, since the order of `pairs` changes from run to run.
---@param value any
---@param path string
---@return string[]
function check.sorted_names(value, path)
  local names = {}
  for name in pairs(check.table(value, path)) do
    if type(name) ~= "string" then errors.raise(errors.join(path, name), "needs a name, as in { name = ... }") end
    names[#names + 1] = check.name(name, path)
  end
  table.sort(names)
  return names
end

return check
