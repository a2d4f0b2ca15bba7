-- The groups of a Tiled map that are floors, and the ground of each.
local errors = require "throng.checks.errors"
local nodes = require "throng.maps.tiled.nodes"
local properties = require "throng.maps.tiled.properties"
local stamps = require "throng.maps.tiled.stamps"

local floors = {}

local STOREY = 4 -- metres, where no `z` says otherwise

---@class throng.maps.Floor
---@field name string in the world
---@field label string in the map, which differs for the ground
---@field z number
---@field node throng.maps.Node
---@field stamps throng.maps.Stamp[] the cells that have tiles
---@field shapes throng.Shape[] of its objects of class "floor"

--- What a group says itself, or by its class.
---@param owner throng.maps.Owner
---@param key string
---@return any
local function own_value(owner, key)
  local value = owner.own[1].values[key]
  if value == nil and owner.defaults then value = owner.defaults.values[key] end
  if value == "" then return nil end
  return value
end

---@param reading throng.maps.Reading
---@param name string in the map or in the world
---@return throng.maps.Floor?
function floors.named(reading, name)
  for _, floor in ipairs(reading.floors) do
    if floor.label == name or floor.name == name then return floor end
  end
end

--- The first floor is at 0 if no other layer lies under it, and each of the rest is a storey above the one before.
---@param reading throng.maps.Reading
---@param label string
---@return number
local function usual_height(reading, label)
  local last = reading.floors[#reading.floors]
  if label:lower() == "ground" or not (last or reading.has_loose_layers) then return 0 end
  return (last and last.z or 0) + STOREY * reading.job.meter
end

--- The floor that a group is, if it is one. Groups of one name are one floor.
---@param group throng.maps.Layer
---@param reading throng.maps.Reading
---@return throng.maps.Floor?
function floors.of_group(group, reading)
  local node, owner = group.node, group.owner
  local said, given = own_value(owner, "floor"), own_value(owner, "z")
  local has_class, switch = (owner.class or ""):lower() == "floor", properties.BOOLEANS[said]
  if switch == false or not (has_class or said or given) then return nil end
  if has_class then owner.class = nil end -- or every object in it would be ground
  local z, storey = nodes.to_number(given), nodes.to_number(said)
  if given ~= nil and not z then node:expected("z", "a number", given) end
  if type(said) == "table" then node:expected("floor", "a name, a number or a switch", said) end
  local label = not (storey or switch) and said or group.name or node:refuse("a floor needs a name")
  if label:find("\0", 1, true) then node:expected("name", "text without a NUL", label) end
  z = z or storey and storey * STOREY * reading.job.meter

  local floor = floors.named(reading, label)
  if floor and z and z ~= floor.z then
    node:refuse("the floor %s has another height at %s", errors.describe(label), floor.node:place())
  end
  if floor then return floor end
  reading.job.budget:spend("floors", 1, group.place)
  floor = { name = label, label = label, z = z or usual_height(reading, label), node = node, stamps = {}, shapes = {} }
  if (floor.z == 0 or label:lower() == "ground") and not floors.named(reading, "ground") then floor.name = "ground" end
  table.insert(reading.floors, floor)
  return floor
end

--- The keys of a wall, with the floor that is being read.
---@param lineage throng.maps.Lineage
---@param reading throng.maps.Reading
---@return throng.maps.WallKeys?
function floors.wall_keys(lineage, reading)
  local keys, floor = lineage:wall_keys(), reading.floor
  if not floor or floor.name == "ground" then return keys end
  keys = keys or {}
  keys.floor = floor.name
  return keys
end

--- The name of the next floor up, if there is one.
---@param reading throng.maps.Reading
---@param name string
---@return string?
function floors.above(reading, name)
  local own, ground = floors.named(reading, name), floors.named(reading, "ground")
  local z, best = own and own.z or 0, nil
  if z < 0 and not ground then best = { name = "ground", z = 0 } end
  for _, floor in ipairs(reading.floors) do
    if floor.z > z and (not best or floor.z < best.z) then best = floor end
  end
  return best and best.name
end

--- As a scene would declare them. Tiles outside every floor are the ground's, which is then all of the level.
---@param reading throng.maps.Reading
---@return table<string, table>?
function floors.entries(reading)
  local entries = {}
  for _, floor in ipairs(reading.floors) do
    local shapes = stamps.add_shapes(floor.stamps, reading, floor.shapes)
    local is_whole = not shapes[1] or floor.name == "ground" and reading.has_loose_tiles
    entries[floor.name] = { z = floor.z, shape = not is_whole and shapes or nil }
  end
  return next(entries) and entries
end

return floors
