-- What the game moves itself: bodies, which people walk round, and foci, which say where the players are.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"

---@class throng.World
local World = core.World

---@class throng.Agent
local Agent = objects.Agent

local MAX_FOCI = 64
local LEAST_RADIUS = 0.05 -- metres; C sees the low end of a range only once the body exists
local created_id = ffi.new("ThrongAgentId[1]")

---@class throng.Body: throng.OnFloor
---@field at throng.Point
---@field radius? throng.Range 0.3 m by default
---@field data? table

local point = places.scratch

local body_keys = places
  .allow_floor_keys(schema.new())
  :add("at", function(_, at, path, world) places.write_point(point, at, path, world) end)
  :add("radius", function(body, radius, path, world)
    body.least, body.radius = check.range(radius, path)
    check.positive(body.least, path)
    if body.least < body.radius and body.least < LEAST_RADIUS * world._meter then
      errors.raise(path, "must be at least %g, not %g", LEAST_RADIUS * world._meter, body.least)
    end
  end)
  :field("data", check.table)
  :require("at")

--- Makes an agent that people walk round, and that only `body:move` and `body:slide` move.
---@param body throng.Body
---@return throng.Agent
function World:body(body)
  local handle = core.enter(self, "world:body:")
  local given = { least = 0, radius = 0 }
  body_keys:read(given, body, "world:body:", self)
  places.put_on_floor(point, body, "world:body:")
  core.check(self, "world:body:", lib.throng_body_create_at(handle, point, given.radius, created_id))
  local agent = objects.from_c(self, created_id[0])
  if given.least < given.radius then agent:set { radius = body.radius } end
  if given.data then agent.data = given.data end
  return events.flush(self, agent)
end

--- Puts a body exactly there.
---@param to throng.Point
---@overload fun(self: throng.Agent, x: number, y: number)
function Agent:move(to, second)
  local handle = objects.enter(self, "body:move:")
  places.take_into(point, self._world, "body:move:", to, second)
  objects.check(self, "body:move:", lib.throng_body_move_at(handle, self.id, point))
end

--- Moves a body by that much, sliding along walls and people.
---@param dx number
---@param dy number
---@return number x where it ends
---@return number y
---@overload fun(self: throng.Agent, by: number[]): number, number
function Agent:slide(dx, dy)
  local handle = objects.enter(self, "body:slide:")
  dx, dy = places.take_vector("body:slide:", dx, dy)
  objects.check(self, "body:slide:", lib.throng_body_slide(handle, self.id, dx, dy))
  return self:position()
end

---@param index any
---@return integer
local function focus_index(index)
  return index == nil and 0 or check.integer(index, "world:focus: index", 1, MAX_FOCI) - 1
end

--- Says where player `index` is, from 1 to 64. `world:focus(false, index)` clears it.
---@param x number
---@param y number
---@param index? integer 1 by default, and up to 64
---@overload fun(self: throng.World, point: throng.Point|false, index?: integer)
function World:focus(x, y, index)
  local handle = core.enter(self, "world:focus:")
  if x == false then
    core.check(self, "world:focus:", lib.throng_world_clear_focus(handle, focus_index(y)))
  else
    index = places.take_into(point, self, "world:focus:", x, y, index)
    core.check(self, "world:focus:", lib.throng_world_set_focus_at(handle, focus_index(index), point))
  end
end
