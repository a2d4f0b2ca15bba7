-- Writes values as Lua that can be pasted into a scene.
local source = {}

local SHAPE_FIELDS = { rect = { "x", "y", "w", "h" }, circle = { "x", "y", "radius" } }

---@param text string
---@return string
local function quoted(text)
  return '"' .. text:gsub('[%c"\\]', function(character) return ("\\%03d"):format(character:byte()) end) .. '"'
end

---@param key any
---@return boolean
local function is_word(key)
  return type(key) == "string" and key:find("^[%a_][%w_]*$") and loadstring(key .. "=1") ~= nil
end

--- As it follows a table's name: `.shopper`, or `["two words"]`.
---@param key string
---@return string
function source.index(key) return is_word(key) and "." .. key or "[" .. quoted(key) .. "]" end

---@param shape table
---@return string
local function shape_call(shape)
  if shape.points then
    local list = source.value(shape.points)
    if shape.width then list = ("%s, width = %s }"):format(list:sub(1, -3), source.value(shape.width)) end
    return ("throng.%s %s"):format(shape.type, list)
  end
  local numbers = {}
  for i, field in ipairs(SHAPE_FIELDS[shape.type]) do
    numbers[i] = source.value(shape[field])
  end
  return ("throng.%s(%s)"):format(shape.type, table.concat(numbers, ", "))
end

--- Its named keys in a fixed order, with the weight first.
---@param items table
---@return string[]
function source.keys(items)
  local keys = {}
  for key in pairs(items) do
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  table.sort(keys, function(a, b) return (a == "weight" and "" or a) < (b == "weight" and "" or b) end)
  return keys
end

--- On one line.
---@param value any
---@return string
function source.value(value)
  if type(value) == "string" then return quoted(value) end
  if value == math.huge then return "math.huge" end
  if type(value) ~= "table" or value.id then return tostring(value) end
  if value.type then return shape_call(value) end
  local items = {}
  for i, item in ipairs(value) do
    items[i] = source.value(item)
  end
  for _, key in ipairs(source.keys(value)) do
    items[#items + 1] = ("%s = %s"):format(source.index(key):gsub("^%.", ""), source.value(value[key]))
  end
  return items[1] and "{ " .. table.concat(items, ", ") .. " }" or "{}"
end

return source
