-- The class and the custom properties of anything in a Tiled map, and what they say about blocking.
local errors = require "throng.checks.errors"

local properties = {}

---@class throng.maps.Tags
---@field class? string
---@field values table<string, any>
---@field weight integer how many values that is, with those inside them
---@field blocks? boolean nil if it does not say

properties.BOOLEANS = { ["true"] = true, ["false"] = false, [true] = true, [false] = false }

local NUMBERS = { int = true, float = true, object = true }

--- A copy, in which a Lua export's reference to an object is its id, as in the other formats.
local function plain(value)
  if type(value) ~= "table" then return value end
  if type(value.id) == "number" and next(value, (next(value))) == nil then return value.id end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = plain(item)
  end
  return copy
end

local function count_values(value)
  local weight = 1
  for _, item in pairs(type(value) == "table" and value or {}) do
    weight = weight + count_values(item)
  end
  return weight
end

local read_values

---@param property throng.maps.Node
---@param name string
---@return any
local function typed(property, name)
  local value, sort = property.raw.value, property:text("type")
  if sort == "class" and not value then return read_values(property) end
  if sort == "list" then
    local list = {}
    for i, item in ipairs(property:list("value")) do
      list[i] = typed(item, name)
    end
    return list
  end
  if NUMBERS[sort] then
    local number = tonumber(value)
    return number and number - number == 0 and number or property:expected(name, "a number", value)
  end
  if sort ~= "bool" then return plain(value) end
  if properties.BOOLEANS[value] == nil then property:expected(name, "true or false", value) end
  return properties.BOOLEANS[value]
end

--- They are a list of names, types and values; or in Lua and in old JSON, values by name.
---@param node throng.maps.Node
---@return table<string, any>
function read_values(node)
  local values, raw = {}, node:child("properties").raw
  for _, property in ipairs(raw[1] and node:list("properties") or {}) do
    local name = property:text("name") or ""
    values[name] = typed(property, name)
  end
  for name, value in pairs(raw) do
    if type(name) == "string" then values[name] = plain(value) end
  end
  return values
end

--- A layer had no class before Tiled 1.9, so a property named "class" may stand for one.
---@param node throng.maps.Node
---@param has_type? boolean its `type` is a class, as that of an object or a tile is
---@return throng.maps.Tags
function properties.read(node, has_type)
  local values = read_values(node)
  local class = node:text("class") or (has_type and node:text("type")) or nil
  if not class and not has_type and type(values.class) == "string" then
    class, values.class = node:wrap(values, "properties"):text("class"), nil
  end
  local mark = values.collidable
  local blocks = properties.BOOLEANS[type(mark) == "string" and mark:lower() or mark]
  if tonumber(mark) then blocks = tonumber(mark) ~= 0 end
  if mark ~= nil and blocks == nil then
    node:refuse("'collidable' must be true or false, not %s", errors.describe(mark))
  end
  if blocks == nil and class and class:lower() == "obstacle" then blocks = true end
  values.collidable = nil
  return { class = class, values = values, weight = count_values(values) - 1, blocks = blocks }
end

--- Fills what the tags leave unsaid from those of a template, a tile or a layer.
---@param tags throng.maps.Tags
---@param base throng.maps.Tags
---@param budget throng.maps.Budget
---@param path string
function properties.inherit(tags, base, budget, path)
  tags.class = tags.class or base.class
  if tags.blocks == nil then tags.blocks = base.blocks end
  tags.weight = tags.weight + base.weight
  budget:spend("values", base.weight, path)
  for name, value in pairs(base.values) do
    if tags.values[name] == nil then tags.values[name] = value end
  end
end

return properties
