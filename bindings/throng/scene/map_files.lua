-- The scene's `map`: a file that gives the level's size and walls, and things that the scene may add to or change.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local scene_files = require "throng.scene_files"
local scenes = require "throng.scene.scenes"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"
local things = require "throng.scene.things"

local map_files = {}

---@class throng.Map
---@field file string relative to the scene
---@field tile? number metres per tile, or per unit of WKT; 1
---@field obstacles? string|string[] layers of a Tiled map that block
---@field project? string|false the .tiled-project whose classes it uses; by default the nearest

--- An object of a Tiled map, or a tile layer that has a class.
---@class throng.MapObject
---@field id? integer
---@field name? string
---@field class? string
---@field layer? string
---@field x number
---@field y number
---@field shapes throng.Shape[] none for a point or a text
---@field data table its properties

---@class throng.MapContents
---@field objects throng.MapObject[] from the bottom layer up
---@field data table the map's own properties
---@field to_pixels fun(x: number, y: number): number, number from the scene's units to Tiled's picture
---@field from_pixels fun(x: number, y: number): number, number

---@class throng.Scene
---@field map? string|throng.Map

---@class throng.Plan
---@field map? throng.maps.Level

---@class throng.World
---@field _map? throng.MapContents
local World = core.World

local map_keys = schema
  .new()
  :field("file", check.name)
  :field("tile", check.positive)
  :field("obstacles", check.names)
  :field("project", function(value, path) return value and check.name(value, path) end)
  :require("file")
local new_obstacles = defs.maker("obstacle")

--- Keys that no property can give.
local NOT_PROPERTIES = { shape = true, at = true, points = true, data = true, script = true }

--- By sort, the properties that are keys of a scene's entry.
---@return table<string, table<string, boolean>>
local function property_keys()
  local by_sort = {}
  for sort, keys in pairs(things.keys) do
    by_sort[sort] = {}
    for _, key in ipairs(keys:keys()) do
      by_sort[sort][key] = not NOT_PROPERTIES[key]
    end
  end
  return by_sort
end

---@param value any
---@param meter number
---@param path string
---@return throng.maps.Level
local function read(value, meter, path)
  local map = {}
  map_keys:read(map, type(value) == "string" and { file = value } or value, path)
  local level, message = require("throng.maps.readers").read(scene_files.folder(), map, meter, property_keys())
  return level or errors.raise(path, "%s", message)
end

--- A copy of the scene with the map's things among its own, which change them key by key, or with `false` drop them.
---@param scene throng.Scene
---@param level throng.maps.Level
---@return throng.Scene
local function with_things(scene, level)
  local merged = {}
  for key, value in pairs(scene) do
    merged[key] = value
  end
  for _, thing in ipairs(level.things or {}) do
    local key = thing.sort .. "s"
    if merged[key] == scene[key] then
      merged[key] = {}
      for name, entry in pairs(check.table(scene[key] or {}, key)) do
        merged[key][name] = entry
      end
    end
    local own = merged[key][thing.name]
    if not next(thing.entry.data) then thing.entry.data = nil end
    merged[key][thing.name] = own ~= false
        and things.overlay(thing.sort, thing.entry, own or {}, errors.join(key, thing.name))
      or nil
  end
  return merged
end

--- The part of the map that a refusal of the scene is about, if any.
---@param message string
---@param plan throng.Plan
---@return string? place
local function blame(message, plan)
  local level, index = plan.map, tonumber(message:match("obstacles%[(%d+)%]"))
  ---@cast level throng.maps.Level
  local wall = index and level.walls[index - plan.def.obstacle_count + #level.walls]
  if wall then return wall.place end
  for _, thing in ipairs(level.things or {}) do
    local _, last = message:find(("%ss.%s"):format(thing.sort, thing.name), 1, true)
    if last and message:find("^[.:]", last + 1) then return thing.place end
  end
  if not (plan.scene.size or plan.scene.bounds) and (message:find("size: ") or message:find("bounds[.:]")) then
    return level.path
  end
end

scenes.wrap(function(plan, scene, proceed)
  if scene.map == nil then return proceed(scene) end
  plan.map = read(scene.map, check.positive(scene.meter or 1, "meter"), "map")
  things.check_obstacle_count(scene.obstacles, #plan.map.walls, "obstacles")
  local ok, message = pcall(proceed, with_things(scene, plan.map))
  if ok then return end
  local place = type(message) == "string" and blame(message, plan)
  error(place and ("%s (from %s)"):format(message, place) or message, 0)
end)

-- It is read after `obstacles`, and adds to them.
scenes.keys:add("map", function(plan, _, path)
  local def, walls = plan.def, plan.map.walls
  plan.bounds = plan.bounds or plan.map.bounds
  local own = def.obstacle_count
  local all = new_obstacles(own + #walls)
  if own > 0 then ffi.copy(all, def.obstacles, own * ffi.sizeof("ThrongObstacleDef")) end
  for i, wall in ipairs(walls) do
    shapes.write(all[own + i - 1], wall.shape, path)
    if wall.keys then things.keys.obstacle:fill(all[own + i - 1], wall.keys, path) end
  end
  def.obstacles, def.obstacle_count = all, own + #walls
end)

table.insert(core.hooks.applied, function(world, plan) world._map = plan.map and plan.map.contents end)

--- What the scene's Tiled map holds, or nil if it has none.
---@return throng.MapContents?
function World:map()
  core.peek(self, "world:map:")
  return self._map
end

--- What a Tiled map holds, for a scene that makes more of it than walls and things.
---@param map string|throng.Map
---@param meter? number the scene's; 1
---@return throng.MapContents
function map_files.contents(map, meter)
  local level = read(map, check.positive(meter or 1, "throng.map: meter"), "throng.map:")
  return level.contents or errors.raise("throng.map:", "%s is no Tiled map", level.path)
end

return map_files
