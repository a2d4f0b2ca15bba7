-- The class and the custom properties that are written on anything in a Tiled map, alike in every format.
local errors = require "throng.checks.errors"
local files = require "throng.maps.files"

local properties = {}

--- What one element says itself.
---@class throng.maps.Tags
---@field node throng.maps.Node
---@field class? string
---@field values table<string, any>
---@field weight integer how many values that is, with those inside them
---@field blocks? boolean its `collidable`
---@field are_defaults? boolean it is a class of the project

properties.BOOLEANS = { ["true"] = true, ["false"] = false, [true] = true, [false] = false }

local NUMBERS = { int = true, float = true, object = true }

--- A switch, as a designer may type it.
---@param node throng.maps.Node
---@param key string
---@param value any
---@return boolean?
function properties.switch(node, key, value)
  if value == nil or value == "" then return nil end
  if tonumber(value) then return tonumber(value) ~= 0 end
  local switch = properties.BOOLEANS[type(value) == "string" and value:lower() or value]
  if switch == nil then node:refuse("'%s' must be true or false, not %s", key, errors.describe(value)) end
  return switch
end

--- A class's value with the members that it leaves out. Tiled 1.8 exports one that sets none to Lua as "".
---@param value any
---@param default any
---@return any
function properties.completed(value, default)
  if value == nil or (value == "" and type(default) == "table") then return default end
  if type(value) ~= "table" or type(default) ~= "table" or value[1] ~= nil or default[1] ~= nil then return value end
  local whole = {}
  for name, member in pairs(value) do
    whole[name] = member
  end
  for name, member in pairs(default) do
    whole[name] = properties.completed(value[name], member)
  end
  return whole
end

local function count_values(value, budget, path)
  local weight = 1
  budget:spend("members", 1, path)
  for _, item in pairs(type(value) == "table" and value or {}) do
    weight = weight + count_values(item, budget, path)
  end
  return weight
end

local read_values, typed

--- JSON gives the members of a class without their types, but the items of a list with theirs.
---@param value any
---@param node throng.maps.Node
---@param name string
---@param project throng.maps.Project
---@return any
local function untyped(value, node, name, project)
  if type(value) ~= "table" or files.ending(node.path) == "lua" then return value end
  local copy = {}
  for key, item in pairs(value) do
    if type(key) == "number" and type(item) == "table" and item.value ~= nil then
      copy[key] = typed(node:wrap(item, name), name, project)
    else
      copy[key] = untyped(item, node, name, project)
    end
  end
  return copy
end

---@param property throng.maps.Node
---@param name string
---@param project throng.maps.Project
---@return any
function typed(property, name, project)
  local value, sort = property.raw.value, property:text("type")
  if sort == "class" then
    local members = value and untyped(value, property, name, project) or read_values(property, project)
    local defaults = project:defaults(property:text("propertytype") or property:text("propertyType"), "property")
    return properties.completed(members, defaults and defaults.values)
  end
  if sort == "list" then
    local list = {}
    for i, item in ipairs(property:list("value")) do
      list[i] = typed(item, name, project)
    end
    return list
  end
  if value == "" and (NUMBERS[sort] or sort == "bool") and project.depth > 0 then return nil end -- it has no default
  if NUMBERS[sort] then
    local number = tonumber(value)
    return number and number - number == 0 and number or property:expected(name, "a number", value)
  end
  if sort ~= "bool" then return untyped(value, property, name, project) end
  if properties.BOOLEANS[value] == nil then property:expected(name, "true or false", value) end
  return properties.BOOLEANS[value]
end

--- They are a list of names, types and values; or in Lua and in old JSON, values by name.
---@param node throng.maps.Node
---@param project throng.maps.Project
---@return table<string, any>
function read_values(node, project)
  local key = node.raw.members and "members" or "properties"
  local values, raw = {}, node:child(key).raw
  for _, property in ipairs(raw[1] and node:list(key) or {}) do
    local name = property:text("name") or ""
    values[name] = typed(property, name, project)
  end
  for name, value in pairs(raw) do
    if type(name) == "string" then values[name] = value end
  end
  return values
end

--- A layer had no class before Tiled 1.9, so a property named "class" may stand for one.
---@param node throng.maps.Node
---@param use string Tiled's word for what it is, such as "object" or "layer"; or "class"
---@param project throng.maps.Project
---@return throng.maps.Tags
function properties.read(node, use, project)
  local values, has_type = read_values(node, project), use == "object" or use == "tile"
  local class = node:text("class") or (has_type and node:text("type")) or nil
  if not (class or has_type or use == "class" or use == "map") and type(values.class) == "string" then
    class, values.class = node:wrap(values, "properties"):text("class"), nil
  end
  local weight = count_values(values, project.budget, node.path) - 1
  local blocks = properties.switch(node, "collidable", values.collidable)
  return { node = node, class = class, values = values, weight = weight, blocks = blocks }
end

return properties
