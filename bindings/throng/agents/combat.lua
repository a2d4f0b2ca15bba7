-- Shots, knocks, damage and touches.
local check = require "throng.checks.check"
local columns = require "throng.scene.columns"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local queries = require "throng.agents.queries"
local schema = require "throng.checks.schema"

---@class throng.Agent
local Agent = objects.Agent

---@class throng.World
local World = core.World

---@class throng.Blast
---@field radius number at which it has fallen to 0
---@field speed number of the impulse at its centre

local new_blast, new_cast = defs.maker("blast"), defs.maker("cast")
local count = ffi.new("int32_t[1]")
local hit = defs.output("ThrongCastHit")

events.add("touched", function(event, world) return objects.from_c(world, event.other) end)

--- Adds to its columns.
---@param amounts throng.Amounts
function Agent:add(amounts)
  local handle = objects.enter(self, "agent:add:")
  local array, length = columns.amounts(amounts, "agent:add:", self._world)
  objects.check(self, "agent:add:", lib.throng_agent_add(handle, self.id, array, length))
end

--- Adds to the columns of all who match.
---@param filter? throng.Filter
---@param amounts throng.Amounts
---@return integer count
function World:add(filter, amounts)
  local handle = core.enter(self, "world:add:")
  local def = queries.filter_def(filter, "world:add: filter", self)
  local array, length = columns.amounts(amounts, "world:add: amounts", self)
  core.check(self, "world:add:", lib.throng_world_add(handle, def, array, length, count))
  return count[0]
end

--- Knocks it. The knock fades within about a second, and it keeps its order.
---
--- It is the change of velocity of a mass of 1.
---@param vx number
---@param vy number
---@overload fun(self: throng.Agent, velocity: number[])
function Agent:impulse(vx, vy)
  local handle = objects.enter(self, "agent:impulse:")
  vx, vy = places.take_vector("agent:impulse:", vx, vy)
  objects.check(self, "agent:impulse:", lib.throng_agent_impulse(handle, self.id, vx, vy))
end

local blast_keys =
  schema.new():field("radius", check.positive):field("speed", check.not_negative):require("radius"):require("speed")

--- Knocks all who match and are in sight of the point away from it.
---
--- An agent that is given as the point is spared.
---@param point throng.Point
---@param blast throng.Blast
---@param filter? throng.Filter
---@return integer count
---@overload fun(self: throng.World, x: number, y: number, blast: throng.Blast, filter?: throng.Filter): integer
function World:blast(point, blast, filter, fourth)
  local handle = core.enter(self, "world:blast:")
  local def = new_blast()
  local options, matching = places.take_into(def.at, self, "world:blast: point", point, blast, filter, fourth)
  blast_keys:read(def, options, "world:blast:", self)
  def.filter = queries.filter_def(matching, "world:blast: filter", self, def.at)
  core.check(self, "world:blast:", lib.throng_world_blast(handle, def, count))
  return count[0]
end

-- The interpreter reads a filter, and is slow at the FFI. So the rest of a cast is in functions of its own.

---@param world throng.World
---@return any def a ThrongCastDef
---@return any filter the argument that follows the two points
local function cast_def(world, first, second, third, fourth, fifth)
  core.enter(world, "world:cast:")
  local def = new_cast()
  first, second, third = places.take_into(def.from, world, "world:cast: from", first, second, third, fourth, fifth)
  return def, (places.take_into(def.to, world, "world:cast: to", first, second, third))
end

---@param world throng.World
---@param def any
local function cast(world, def)
  core.check(world, "world:cast:", lib.throng_world_cast(world._handle, def, hit))
  if not hit.hit then return nil end
  local id = tonumber(hit.agent) --[[@as number]]
  return hit.x, hit.y, id ~= 0 and objects.get(world, id) or nil
end

---@param world throng.World
---@param def any
---@param filter any a ThrongFilterDef
local function cast_matching(world, def, filter)
  local within = filter.within.type
  if within == lib.THRONG_PLACE_POINT or within == lib.THRONG_PLACE_FLOOR_POINT or within == lib.THRONG_PLACE_AGENT then
    errors.raise("world:cast: filter.within", "must be a shape or a name, since 'radius' is the segment's here")
  end
  def.filter, def.radius = filter, filter.radius
  filter.radius = 0
  return cast(world, def)
end

--- The first person or wall on the segment, or nil.
---
--- An agent that is given as `from` is not hit, and nor is any body.
---@param from throng.Point
---@param to throng.Point
---@param filter? throng.Filter of those who can be hit. Here `radius` makes the segment thick
---@return number? x
---@return number? y
---@return throng.Agent? agent nil for a wall
---@overload fun(self: throng.World, x: number, y: number, ...): number?, number?, throng.Agent?
function World:cast(from, to, filter, fourth, fifth)
  local def, matching = cast_def(self, from, to, filter, fourth, fifth)
  if matching == nil then return cast(self, def) end
  local filter_def = queries.read_filter(matching, "world:cast: filter", self)
  places.put_on_floor(def.from, matching, "world:cast: filter")
  return cast_matching(self, def, filter_def)
end
