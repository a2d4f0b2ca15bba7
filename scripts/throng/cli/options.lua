-- Readers of options' values, for argparse: each gives the value, or nil and what was wrong.
local options = {}

local SMALLEST_SIDE, LARGEST_SIDE = 160, 8192 -- pixels

---@param name string
---@param wanted string
---@param read fun(text: string): any gives nil or false to refuse
---@return fun(text: string): any, string?
local function reader(name, wanted, read)
  return function(text)
    local value = read(text)
    if value then return value end
    return nil, ("%s needs %s, not '%s'"):format(name, wanted, text)
  end
end

---@param text? string|number
---@param low number
---@param high number
---@return number?
local function number_within(text, low, high)
  local number = tonumber(text)
  return number and number >= low and number <= high and number or nil
end

---@param name string
---@param low number
---@param high number
---@return fun(text: string): any, string?
function options.whole(name, low, high)
  return reader(name, ("a whole number from %.0f to %.0f"):format(low, high), function(text)
    local number = number_within(text, low, high)
    return number and number % 1 == 0 and number
  end)
end

---@param name string
---@param low number
---@param high number
---@return fun(text: string): any, string?
function options.number(name, low, high)
  local wanted = ("a number from %.10g to %.10g"):format(low, high)
  return reader(name, wanted, function(text) return number_within(text, low, high) end)
end

options.seconds = options.number("--seconds", 0, 1e7)

options.threads = options.whole("--threads", 1, 64)
options.seed = options.whole("--seed", 0, 2 ^ 53 - 1)
options.load = options.number("--load", 0.001, 1000)

options.size = reader("--size", ("WIDTHxHEIGHT, each from %d to %d"):format(SMALLEST_SIDE, LARGEST_SIDE), function(text)
  local width, height = text:match("^(%d+)x(%d+)$")
  width, height = number_within(width, SMALLEST_SIDE, LARGEST_SIDE), number_within(height, SMALLEST_SIDE, LARGEST_SIDE)
  return width and height and { width, height }
end)

options.view = reader("--view", "X,Y,WIDTH with a width above 0", function(text)
  local x, y, width = text:match("^([^,]+),([^,]+),([^,]+)$")
  x, y, width = number_within(x, -1e12, 1e12), number_within(y, -1e12, 1e12), number_within(width, 1e-9, 1e12)
  return x and y and width and { x, y, width }
end)

return options
