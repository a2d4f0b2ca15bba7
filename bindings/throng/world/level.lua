-- Doors, questions about the ground, and the level read back for hosts that draw it.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local places = require "throng.scene.places"
local shapes = require "throng.scene.shapes"
local things = require "throng.scene.things"

---@class throng.World
local World = core.World

local OPENABLE = { "obstacle", "link", "goal" }

local thing_info = defs.output("ThrongThingInfo")
local walkable = ffi.new("bool[1]")
local ray_hit = defs.output("ThrongRayHit")

--- A name counts as a door's, or else a link's, or else a goal's. One that is unknown counts as a door's.
---@param world throng.World
---@param name string
---@param path string
---@return string sort
---@return any? info
local function openable(world, name, path)
  for _, sort in ipairs(OPENABLE) do
    local info = things.info(world, sort, name, path)
    if info then return sort, info end
  end
  return "obstacle", nil
end

---@param world throng.World
---@param path string
---@param name any
---@param open boolean
local function set_door(world, path, name, open)
  local handle = core.enter(world, path)
  if openable(world, check.name(name, path), path) == "goal" then return world:goal(name, { open = open }) end
  core.check(world, path, lib.throng_world_set_door(handle, name, open))
  events.flush(world)
end

--- Opens or shuts a door, a link or a goal.
---
--- A shut door is solid at once, and whoever stood in it is put to one side. Those on a shut link get off.
---@param name string of a door, a link or a goal
function World:open(name) set_door(self, "world:open:", name, true) end

--- Opens or shuts a door, a link or a goal.
---
--- A shut door is solid at once, and whoever stood in it is put to one side. Those on a shut link get off.
---@param name string
function World:shut(name) set_door(self, "world:shut:", name, false) end

--- Whether that door, link or goal is open.
---@param name string of a door, a link or a goal
---@return boolean
function World:is_open(name)
  local path = "world:is_open:"
  core.enter(self, path)
  local _, info = openable(self, check.name(name, path), path)
  return (info or core.thing(self, lib.THRONG_THING_OBSTACLE, name, path)).open
end

--- A copy of the shape of a goal, area or door, or a list if it has several.
---
--- It looks among them in that order.
---@param name string
---@param sort? "goal"|"area"|"obstacle" to look only among those
---@return throng.Shape|throng.Shape[]
function World:shape(name, sort)
  local sorts = sort == nil and { "goal", "area", "obstacle" } or { sort }
  return shapes.read_one_or_list((things.find(self, "world:shape:", name, sorts, sort or "goal, area or door")))
end

--- The sorted names of one sort of thing, such as "goal" or "floor".
---@param sort throng.Thing|"floor"|"link"
---@return string[]
function World:names(sort)
  core.peek(self, "world:names:")
  local names_in = core.names_by_sort[sort]
  if names_in then return names_in(self) end
  local suggestion = errors.suggestion(sort, check.sorted_names(core.names_by_sort, ""))
  return errors.raise("world:names:", "unknown sort of thing %s%s", errors.describe(sort), suggestion)
end

---@class throng.Listed
---@field name? string
---@field shapes throng.Shape[]
---@field floor string
---@field open? boolean of an obstacle or a goal
---@field transparent? true of an obstacle
---@field passable? throng.Passable of an obstacle
---@field cost? number of an area
---@field speed? number of an area, as are the next two
---@field direction? number[]
---@field carry? number[]
---@field data? table

---@param world throng.World
---@param path string
---@param thing integer
---@return throng.Listed[]
local function list(world, path, thing)
  local handle, listed = core.peek(world, path), {}
  for i = 1, lib.throng_world_thing_count(handle, thing) do
    core.check(world, path, lib.throng_world_thing_at(handle, thing, i - 1, thing_info))
    listed[i] = { name = defs.read_name(thing_info.name), shapes = shapes.read(thing_info) }
    listed[i].data = things.data(world, enums.thing.names[thing], listed[i].name)
    listed[i].floor = defs.read_name(thing_info.floor)
    if thing == lib.THRONG_THING_AREA then
      listed[i].cost, listed[i].speed = thing_info.cost, thing_info.speed
      listed[i].direction = places.read_vector(thing_info, "direction")
      listed[i].carry = places.read_vector(thing_info, "carry")
    else
      listed[i].open = thing_info.open
    end
    listed[i].transparent = thing_info.transparent or nil
    if thing_info.passable then
      listed[i].passable =
        { cost = thing_info.cost, by = thing_info.by ~= nil and defs.read_names(thing_info.by) or nil }
    end
  end
  return listed
end

--- An array with the `name`, `shapes`, `floor` and other keys of each.
---@return throng.Listed[]
function World:obstacles() return list(self, "world:obstacles:", lib.THRONG_THING_OBSTACLE) end

--- An array with the `name`, `shapes`, `floor` and other keys of each.
---@return throng.Listed[]
function World:areas() return list(self, "world:areas:", lib.THRONG_THING_AREA) end

--- An array with the `name`, `shapes`, `floor` and other keys of each.
---@return throng.Listed[]
function World:goals() return list(self, "world:goals:", lib.THRONG_THING_GOAL) end

--- Changes whenever an obstacle, door, area, goal, floor or link does.
---@return integer
function World:level_version() return lib.throng_world_level_version(core.peek(self, "world:level_version:")) end

--- Whether the point is on the map and in no wall; with a kind, also inside its areas.
---@param point throng.Point
---@param kind? string
---@return boolean
---@overload fun(self: throng.World, x: number, y: number, kind?: string): boolean
function World:walkable(point, kind, third)
  local handle = core.enter(self, "world:walkable:")
  local kind_name = places.take_into(places.scratch, self, "world:walkable:", point, kind, third)
  if kind_name ~= nil then check.name(kind_name, "world:walkable: kind") end
  core.check(self, "world:walkable:", lib.throng_world_walkable_at(handle, places.scratch, kind_name, walkable))
  return walkable[0]
end

--- Where the line first meets a wall of the floor that it starts on, or nil.
---@param from throng.Point
---@param to throng.Point
---@return number? x
---@return number? y
---@return number? normal_x
---@return number? normal_y
---@overload fun(self: throng.World, x: number, y: number, to: throng.Point): number?, number?, number?, number?
---@overload fun(self: throng.World, x1: number, y1: number, x2: number, y2: number): number?, number?, number?, number?
function World:raycast(from, to, third, fourth)
  local handle = core.enter(self, "world:raycast:")
  local next_one, last = places.take_into(places.scratch, self, "world:raycast: from", from, to, third, fourth)
  local to_x, to_y = places.take_point(self, "world:raycast: to", next_one, last)
  core.check(self, "world:raycast:", lib.throng_world_raycast_at(handle, places.scratch, to_x, to_y, ray_hit))
  if not ray_hit.hit then return nil end
  return ray_hit.x, ray_hit.y, ray_hit.normal_x, ray_hit.normal_y
end
