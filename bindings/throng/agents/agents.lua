-- What an agent tells of itself, and the changes that it takes.
local check = require "throng.checks.check"
local columns = require "throng.scene.columns"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"
local traits = require "throng.scene.traits"

local agents = {}

---@class throng.Agent
local Agent = objects.Agent

---@class throng.Changes: throng.Kind
---@field kind? string
---@field tier? throng.Tier

local numbers = ffi.new("double[3]")
local activity = ffi.new("ThrongActivity[1]")
local info = defs.output("ThrongAgentInfo")
local new_change = defs.maker("change")

--- The struct lasts until the next call.
---@param agent throng.Agent
---@param path string
---@return any info a ThrongAgentInfo
function agents.info(agent, path)
  objects.check(agent, path, lib.throng_agent_info(objects.enter(agent, path), agent.id, info))
  return info
end

--- As it was at the last tick.
---@return number x
---@return number y
function Agent:position()
  local status = lib.throng_agent_position(objects.enter(self, "agent:position:"), self.id, numbers)
  if status ~= 0 then
    local event = events.about(self)
    if event then return event.x, event.y end
    objects.check(self, "agent:position:", status)
  end
  return numbers[0], numbers[1]
end

--- Its place between the last two ticks.
---
--- It never waits for a pipelined tick.
---@return number x
---@return number y
---@return number heading
function Agent:drawn()
  local handle = core.peek(objects.world(self, "agent:drawn:"), "agent:drawn:")
  objects.check(self, "agent:drawn:", lib.throng_agent_drawn(handle, self.id, numbers))
  return numbers[0], numbers[1], numbers[2]
end

--- What it is seen to do, as in its drawing record.
---@return throng.Activity
function Agent:activity()
  local handle = objects.enter(self, "agent:activity:")
  objects.check(self, "agent:activity:", lib.throng_agent_activity(handle, self.id, activity))
  return enums.activity.names[activity[0]]
end

--- As it was at the last tick.
---@return number x
---@return number y
function Agent:velocity()
  local now = agents.info(self, "agent:velocity:")
  return now.vx, now.vy
end

--- As it was at the last tick.
---@return number
function Agent:heading() return agents.info(self, "agent:heading:").heading end

--- The name of its kind, or nil.
---@return string?
function Agent:kind()
  local event = not self:alive() and events.about(self)
  return defs.read_name((event or agents.info(self, "agent:kind:")).kind)
end

--- The name of its floor, or of a link while it is on one.
---@return string
function Agent:floor()
  local event = not self:alive() and events.about(self)
  return defs.read_name((event or agents.info(self, "agent:floor:")).floor) or "ground"
end

--- The height of its feet, and a flyer's climb each second.
---@return number z of its feet
---@return number climb of a flyer, each second
function Agent:altitude()
  local now = agents.info(self, "agent:altitude:")
  return now.z, now.vz
end

--- "hero", "mid" or "background".
---@return "hero"|"mid"|"background"
function Agent:tier() return enums.tier.names[agents.info(self, "agent:tier:").tier] end

--- "idle", "moving", "arrived", "blocked" (held up, or waiting for a turn or for room), "waiting" (at a passable
--- obstacle) or "unreachable".
---@return throng.Status
function Agent:status() return enums.status.names[agents.info(self, "agent:status:").status] end

--- The name of the goal that it is heading for or has reached, if any.
---@return string?
function Agent:goal() return defs.read_name(agents.info(self, "agent:goal:").goal) end

--- Puts it on the nearest spot where it touches nobody. It keeps its order.
---
--- A point in a wall moves to the nearest free spot within 2 m.
---@param point throng.Point
---@overload fun(self: throng.Agent, x: number, y: number)
function Agent:teleport(point, second)
  local handle = objects.enter(self, "agent:teleport:")
  places.take_into(places.scratch, self._world, "agent:teleport:", point, second)
  objects.check(self, "agent:teleport:", lib.throng_agent_teleport_at(handle, self.id, places.scratch))
  events.flush(self._world)
end

--- Removes it.
---
--- Removing it again does nothing.
function Agent:remove()
  local handle, world = objects.enter(self, "agent:remove:"), self._world
  local is_held_body = world._held[self.id] and self:alive() and agents.info(self, "agent:remove:").body
  objects.check(self, "agent:remove:", lib.throng_agent_remove(handle, self.id))
  -- A body has no `removed` event, on which others are let go.
  if is_held_body then objects.release(world, self.id) end
  events.note_removal(world, self.id, is_held_body and self)
  events.flush(self._world)
end

--- Its readers fill a ThrongChangeDef.
local change_keys = schema.new(traits.keys):field("kind", defs.name):add("tier", function(def, tier, path)
  def.set_tier, def.tier = true, enums.tier.value(tier, path)
end)
table.insert(columns.schemas, change_keys)

---@param changes any
---@param path string
---@param world throng.World
---@return any def a ThrongChangeDef
function agents.change_def(changes, path, world)
  local def = new_change()
  if change_keys:read(def, changes, path, world) then def.traits = traits.def(changes, path, world) end
  return def
end

--- Changes its kind or tier, or overrides any key of its kind.
---@param changes throng.Changes
function Agent:set(changes)
  local handle = objects.enter(self, "agent:set:")
  local def = agents.change_def(changes, "agent:set:", self._world)
  objects.check(self, "agent:set:", lib.throng_agent_set(handle, self.id, def))
  events.flush(self._world)
end

function traits.getters.kind(agent) return agent:kind() end

function traits.getters.tier(agent) return enums.tier.names[agents.info(agent, "agent:get:").wanted_tier] end

--- Nil for a column. Raises unless `set` takes the key.
---@param world throng.World
---@param key any
---@param path string
---@return function?
local function getter_of(world, key, path)
  local getter = traits.getters[check.name(key, path)]
  if getter or columns.names(world).set[key] then return getter end
  errors.raise(path, "unknown key '%s'%s", key, errors.suggestion(key, change_keys:keys(world)))
end

--- Its own value of any key that `set` takes.
---@param key string
---@return any
function Agent:get(key)
  local handle = objects.enter(self, "agent:get:")
  local getter = getter_of(self._world, key, "agent:get:")
  if getter then return getter(self, handle) end
  objects.check(self, "agent:get:", lib.throng_agent_column(handle, self.id, key, numbers))
  return numbers[0]
end

--- Gives it its kind's values of those keys again.
---
--- It drops what `spawn`, `set` or `add` gave it.
---@param ... string
function Agent:unset(...)
  local handle = objects.enter(self, "agent:unset:")
  local keys = { ... }
  for i = 1, math.max(select("#", ...), 1) do
    getter_of(self._world, keys[i], "agent:unset:")
    if keys[i] == "kind" then errors.raise("agent:unset:", "kind: has no value to go back to; set another") end
  end
  objects.check(self, "agent:unset:", lib.throng_agent_unset(handle, self.id, defs.names(keys, "agent:unset:")))
  events.flush(self._world)
end

return agents
