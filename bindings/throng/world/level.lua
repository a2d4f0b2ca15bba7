-- Doors, questions about the ground, and the level read back for hosts that draw it.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local places = require "throng.scene.places"
local shapes = require "throng.scene.shapes"
local things = require "throng.scene.things"

---@class throng.World
local World = core.World

local thing_info = defs.output("ThrongThingInfo")
local walkable = ffi.new("bool[1]")
local ray_hit = defs.output("ThrongRayHit")

--- A name that is both a door's and a goal's, or neither, counts as a door's.
---@param world throng.World
---@param name string
---@return integer thing
local function openable(world, name)
  local door, goal = lib.THRONG_THING_OBSTACLE, lib.THRONG_THING_GOAL
  return not core.find_thing(world, door, name) and core.find_thing(world, goal, name) and goal or door
end

---@param world throng.World
---@param path string
---@param name any
---@param open boolean
local function set_door(world, path, name, open)
  local handle = core.enter(world, path)
  if openable(world, check.name(name, path)) == lib.THRONG_THING_GOAL then return world:goal(name, { open = open }) end
  core.check(world, path, lib.throng_world_set_door(handle, name, open))
  events.flush(world)
end

---@param name string of a door or a goal
function World:open(name) set_door(self, "world:open:", name, true) end

--- A door is solid at once, and whoever stood in it is put to one side. A goal closes.
---@param name string
function World:shut(name) set_door(self, "world:shut:", name, false) end

---@param name string of a door or a goal
---@return boolean
function World:is_open(name)
  core.enter(self, "world:is_open:")
  return core.thing(self, openable(self, check.name(name, "world:is_open:")), name, "world:is_open:").open
end

--- A copy of the shape of the goal, or else the area, or else the door of that name. Several shapes come as a list.
---@param name string
---@param sort? "goal"|"area"|"obstacle" to look only among those
---@return throng.Shape|throng.Shape[]
function World:shape(name, sort)
  local sorts = sort == nil and { "goal", "area", "obstacle" } or { sort }
  local list = shapes.read((things.find(self, "world:shape:", name, sorts, sort or "goal, area or door")))
  return #list == 1 and list[1] or list
end

--- Sorted.
---@param sort throng.Thing
---@return string[]
function World:names(sort)
  core.peek(self, "world:names:")
  return core.names(self, enums.thing.value(sort, "world:names:"))
end

---@class throng.Listed
---@field name? string
---@field shapes throng.Shape[]
---@field open? boolean of an obstacle or a goal
---@field transparent? true of an obstacle
---@field passable? throng.Passable of an obstacle
---@field cost? number of an area
---@field data? table

---@param world throng.World
---@param path string
---@param thing integer
---@param extra? string one more field of ThrongThingInfo
---@return throng.Listed[]
local function list(world, path, thing, extra)
  local handle, listed = core.peek(world, path), {}
  for i = 1, lib.throng_world_thing_count(handle, thing) do
    core.check(world, path, lib.throng_world_thing_at(handle, thing, i - 1, thing_info))
    listed[i] = { name = defs.read_name(thing_info.name), shapes = shapes.read(thing_info) }
    listed[i].data = things.data(world, enums.thing.names[thing], listed[i].name)
    if extra then listed[i][extra] = thing_info[extra] end
    listed[i].transparent = thing_info.transparent or nil
    if thing_info.passable then
      listed[i].passable =
        { cost = thing_info.cost, by = thing_info.by ~= nil and defs.read_names(thing_info.by) or nil }
    end
  end
  return listed
end

--- Walls and doors, open or shut.
---@return throng.Listed[]
function World:obstacles() return list(self, "world:obstacles:", lib.THRONG_THING_OBSTACLE, "open") end

---@return throng.Listed[]
function World:areas() return list(self, "world:areas:", lib.THRONG_THING_AREA, "cost") end

---@return throng.Listed[]
function World:goals() return list(self, "world:goals:", lib.THRONG_THING_GOAL, "open") end

--- Changes whenever an obstacle, door, area or goal does.
---@return integer
function World:level_version() return lib.throng_world_level_version(core.peek(self, "world:level_version:")) end

--- Whether the point is on the map and outside every solid obstacle; with a kind, also inside its areas.
---@param point throng.Point
---@param kind? string
---@return boolean
---@overload fun(self: throng.World, x: number, y: number, kind?: string): boolean
function World:walkable(point, kind, third)
  local handle = core.enter(self, "world:walkable:")
  local x, y, kind_name = places.take_point(self, "world:walkable:", point, kind, third)
  if kind_name ~= nil then check.name(kind_name, "world:walkable: kind") end
  core.check(self, "world:walkable:", lib.throng_world_walkable(handle, x, y, kind_name, walkable))
  return walkable[0]
end

--- Where the line first meets a wall, or nil if it meets none.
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
  local from_x, from_y, next_one, last = places.take_point(self, "world:raycast: from", from, to, third, fourth)
  local to_x, to_y = places.take_point(self, "world:raycast: to", next_one, last)
  core.check(self, "world:raycast:", lib.throng_world_raycast(handle, from_x, from_y, to_x, to_y, ray_hit))
  if not ray_hit.hit then return nil end
  return ray_hit.x, ray_hit.y, ray_hit.normal_x, ray_hit.normal_y
end
