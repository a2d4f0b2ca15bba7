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
---@field tile? number metres per tile, or per unit of WKT or of a mesh; 1
---@field obstacles? string|string[] layers of a Tiled map that block
---@field project? string|false the .tiled-project whose classes it uses; by default the nearest
---@field up? "y"|"z" a mesh's axis; "y"
---@field height? number metres of headroom that people need in a mesh; 1.8
---@field step? number metres that they can step up; 0.4
---@field slope? number the steepest ground, in degrees; 45
---@field cell? number metres across a voxel; 0.1, or up to 0.25 for a large mesh

--- An object of a Tiled map, or a tile layer that has a class.
---@class throng.MapObject
---@field id? integer
---@field name? string
---@field class? string
---@field layer? string
---@field floor? string
---@field x number
---@field y number
---@field shapes throng.Shape[] none for a point or a text
---@field data table its properties

---@class throng.MapContents
---@field objects throng.MapObject[] from the bottom layer up
---@field data table the map's own properties
---@field to_pixels fun(x: number, y: number): number, number from the scene's units to Tiled's picture
---@field from_pixels fun(x: number, y: number): number, number

---@class throng.maps.Level
---@field floors? table<string, throng.Floor>
---@field links? table<string, throng.Link>
---@field link_places? table<string, string> where each of those is drawn
---@field seams? throng.Seam[]

---@class throng.Scene
---@field map? string|throng.Map the file of a Tiled, WKT or Moving AI map or of a mesh, or a table

---@class throng.Plan
---@field map? throng.maps.Level

---@class throng.World
---@field _map? throng.MapContents
local World = core.World

---@param low number
---@param high number
---@param unit string
---@return fun(value: any, path: string): number
local function between(low, high, unit)
  return function(value, path)
    local is_within = check.number(value, path) >= low and value <= high
    return is_within and value or errors.expected(path, ("%g to %g %s"):format(low, high, unit), value)
  end
end

local function check_up(value, path)
  return (value == "y" or value == "z") and value or errors.expected(path, '"y" or "z"', value)
end

local map_keys = schema
  .new()
  :field("file", check.name)
  :field("tile", check.positive)
  :field("obstacles", check.names)
  :field("project", function(value, path) return value and check.name(value, path) end)
  :field("up", check_up)
  :field("height", between(0.1, 20, "metres"))
  :field("step", between(0, 10, "metres"))
  :field("slope", between(0, 85, "degrees"))
  :field("cell", between(0.02, 2, "metres"))
  :require("file")
local new_obstacles = defs.maker("obstacle")

--- Keys that no property can give.
local NOT_PROPERTIES = { shape = true, at = true, points = true, data = true, script = true, floor = true, z = true }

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

---@param items table
---@param into? table
---@return table
local function shallow_copy(items, into)
  into = into or {}
  for key, item in pairs(items) do
    into[key] = item
  end
  return into
end

--- A copy of the scene with the map's things among its own, which change them key by key, or with `false` drop them.
---@param scene throng.Scene
---@param level throng.maps.Level
---@return throng.Scene
local function with_things(scene, level)
  local merged = shallow_copy(scene)
  local function add(sort, name, entry)
    local key = sort .. "s"
    if merged[key] == scene[key] then merged[key] = shallow_copy(check.table(scene[key] or {}, key)) end
    local own, path = merged[key][name], errors.join(key, name)
    if own == false then
      merged[key][name] = nil
    elseif sort == "floor" then
      merged[key][name] = shallow_copy(check.table(own or {}, path), shallow_copy(entry))
    else
      merged[key][name] = things.overlay(sort, entry, own or {}, path)
    end
  end
  for _, thing in ipairs(level.things or {}) do
    if not next(thing.entry.data or {}) then thing.entry.data = nil end
    add(thing.sort, thing.name, thing.entry)
  end
  for _, sort in ipairs { "floor", "link" } do
    for _, name in ipairs(check.sorted_names(level[sort .. "s"] or {}, "map")) do
      add(sort, name, level[sort .. "s"][name])
    end
  end
  if level.seams then
    merged.seams = shallow_copy(check.list(scene.seams or {}, "seams", "a list of seams"))
    for _, seam in ipairs(level.seams) do
      table.insert(merged.seams, seam)
    end
  end
  return merged
end

---@param message string
---@param sort string
---@param name string
---@return boolean
local function is_about(message, sort, name)
  local _, last = message:find(("%ss.%s"):format(sort, name), 1, true)
  return last ~= nil and message:find("^[.:]", last + 1) ~= nil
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
    if is_about(message, thing.sort, thing.name) then return thing.place end
  end
  for _, sort in ipairs { "floor", "link" } do
    for name in pairs(level[sort .. "s"] or {}) do
      if is_about(message, sort, name) then return sort == "link" and (level.link_places or {})[name] or level.path end
    end
  end
  if (tonumber(message:match("seams%[(%d+)%]")) or 0) > #(plan.scene.seams or {}) and level.seams then
    return level.path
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

--- The objects and properties of the scene's Tiled map, or nil.
---@return throng.MapContents?
function World:map()
  core.peek(self, "world:map:")
  return self._map
end

--- The objects and properties of any Tiled map.
---@param map string|throng.Map
---@param meter? number the scene's; 1
---@return throng.MapContents
function map_files.contents(map, meter)
  local level = read(map, check.positive(meter or 1, "throng.map: meter"), "throng.map:")
  return level.contents or errors.raise("throng.map:", "%s is no Tiled map", level.path)
end

--- The level of a mesh, as the bytes of a .level file.
---@param map string|throng.Map
---@return string bytes
---@return { name: string, z: number }[] floors
function map_files.bake(map)
  local level, floors = read(map, 1, "throng.bake:"), {}
  if not level.baked then errors.raise("throng.bake:", "%s is no mesh", level.path) end
  for name, floor in pairs(level.floors) do
    floors[(tonumber(name:match("%d+")) or 0) + 1] = { name = name, z = floor.z }
  end
  return level.baked, floors
end

return map_files
