-- A script's own force, and reading every force back.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local queries = require "throng.agents.queries"
local steering_behaviors = require "throng.agents.steering_behaviors"

---@class throng.Agent
local Agent = objects.Agent

---@class throng.World
local World = core.World

--- It is also a point, `{ x, y }`.
---@class throng.Force
---@field x number
---@field y number
---@field share number of it that the mixer keeps, 0 to 1

local listed = ffi.new("ThrongForce[?]", lib.THRONG_BEHAVIOR_COUNT) --[[@as any]]
local total = ffi.new("double[2]")
local count = ffi.new("int32_t[1]")
local found = ffi.new("const ThrongAgentId *[1]")
local info = defs.output("ThrongAgentInfo")

---@return throng.Force
local function force(x, y, share) return { x, y, x = x, y = y, share = share } end

--- What each of its steering behaviours asks for now.
---
--- It changes nothing.
---@return table<string, throng.Force> forces by name; also `order` and `push` while it has them
---@return throng.Force total what the mixer makes of them
function Agent:forces()
  local handle = objects.enter(self, "agent:forces:")
  local status = lib.throng_agent_forces(handle, self.id, listed, lib.THRONG_BEHAVIOR_COUNT, count, total)
  objects.check(self, "agent:forces:", status)
  local forces = {}
  for i = 0, count[0] - 1 do
    forces[steering_behaviors.names[tonumber(listed[i].behavior)]] = force(listed[i].x, listed[i].y, listed[i].share)
  end
  return forces, force(total[0], total[1], 1)
end

--- Adds a force of the script's own to its steering, until the next push; `0, 0` ends it.
---@param x number|number[]
---@param y? number
function Agent:push(x, y)
  local handle = objects.enter(self, "agent:push:")
  local force_x, force_y = places.take_vector("agent:push:", x, y)
  objects.check(self, "agent:push:", lib.throng_agent_push(handle, self.id, force_x, force_y))
end

--- Asks the field about each of the agents that is still alive. It may call the world, so the arrays are not scratch.
---@param world throng.World
---@param field function
---@param ids any
---@param forces any
---@param matches integer
---@return integer alive how many are now at the front of the arrays
local function ask_field(world, field, ids, forces, matches)
  for i = 0, matches - 1 do
    if lib.throng_agent_info(core.enter(world, "world:push:"), ids[i], info) == 0 then
      local x, y = field(info.x, info.y, info.vx, info.vy, tonumber(ids[i]))
      forces[2 * i], forces[2 * i + 1] = check.number(x or 0, "world:push: x"), check.number(y or 0, "world:push: y")
    end
  end
  local alive, handle = 0, core.enter(world, "world:push:")
  for i = 0, matches - 1 do
    if lib.throng_agent_alive(handle, ids[i]) then
      ids[alive], forces[2 * alive], forces[2 * alive + 1] = ids[i], forces[2 * i], forces[2 * i + 1]
      alive = alive + 1
    end
  end
  return alive
end

--- `agent:push` for all who match.
---
--- It takes one force for all, or a function that gives each its own. It makes no agent objects.
---@param filter? throng.Filter
---@param x number|number[]|fun(x: number, y: number, vx: number, vy: number, id: number): number?, number?
---@param y? number
---@return integer count
function World:push(filter, x, y)
  local handle = core.enter(self, "world:push:")
  local def = queries.filter_def(filter, "world:push:", self)
  core.check(self, "world:push:", lib.throng_world_find(handle, def, found, count))
  local matches = count[0]
  local ids, forces = ffi.new("ThrongAgentId[?]", matches), ffi.new("double[?]", 2 * matches)
  ffi.copy(ids, found[0], matches * ffi.sizeof("ThrongAgentId"))
  if type(x) == "function" then
    matches = ask_field(self, x, ids, forces, matches)
  else
    local force_x, force_y = places.take_vector("world:push:", x, y)
    for i = 0, matches - 1 do
      forces[2 * i], forces[2 * i + 1] = force_x, force_y
    end
  end
  core.check(self, "world:push:", lib.throng_world_push(handle, ids, forces, matches))
  return matches
end
