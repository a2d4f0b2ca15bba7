-- Orders. Each returns at once; the latest wins, and suspends the agent's routine or behaviour until `resume`.
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"

local orders = {}

---@class throng.Agent
local Agent = objects.Agent

--- Its readers fill a plain table.
orders.go_keys = schema.new():field("within", check.not_negative):field("partial", check.boolean)

---@class throng.GoOptions
---@field within? number how near counts as there
---@field partial? boolean with no way there, it walks to the nearest spot that it can reach

---@param handle any
---@param id number
---@param target any a ThrongPlace
---@param options throng.GoOptions
---@return integer status
function orders.go(handle, id, target, options)
  if options.partial then return lib.throng_agent_go_partial(handle, id, target, options.within) end
  return lib.throng_agent_go(handle, id, target, options.within)
end

--- Ends the call that gave an order.
---@param agent throng.Agent
---@param path string
---@param status integer
function orders.given(agent, path, status)
  objects.check(agent, path, status)
  events.flush(agent._world)
end

--- Sends it to the place, or after an agent. With `partial`, one who has no way there goes as near as it can.
---@param place throng.Place
---@param options? throng.GoOptions
---@overload fun(self: throng.Agent, x: number, y: number, options?: throng.GoOptions)
function Agent:go(place, options, third)
  local handle = objects.enter(self, "agent:go:")
  local target, given = places.take(self._world, "agent:go:", place, options, third)
  local settings = { within = 0 }
  if given ~= nil then orders.go_keys:read(settings, given, "agent:go:", self._world) end
  orders.given(self, "agent:go:", orders.go(handle, self.id, target, settings))
end

--- Walks to the nearest of these exits, or of its routine's, and is removed there.
---@param exits? string|string[] goals or areas; by default those of its routine
function Agent:leave(exits)
  local handle = objects.enter(self, "agent:leave:")
  local names = exits ~= nil and defs.names(exits, "agent:leave:") or nil
  orders.given(self, "agent:leave:", lib.throng_agent_leave(handle, self.id, names))
end

--- Has it stand where it is.
function Agent:stop()
  orders.given(self, "agent:stop:", lib.throng_agent_stop(objects.enter(self, "agent:stop:"), self.id))
end

--- Lets the agent's behaviour go on, and says whether it was in control anyway. behaviors.lua gives it.
---@type fun(agent: throng.Agent): boolean
orders.resumes_behavior = nil

--- Drops its order, and takes up its behaviour or its routine again.
function Agent:resume()
  local handle = objects.enter(self, "agent:resume:")
  if orders.resumes_behavior(self) then return end
  orders.given(self, "agent:resume:", lib.throng_agent_resume(handle, self.id))
end

--- Turns toward the place whenever it stands, until its next order.
---@param place throng.Place
---@overload fun(self: throng.Agent, x: number, y: number)
function Agent:face(place, second)
  local handle = objects.enter(self, "agent:face:")
  local target = places.take(self._world, "agent:face:", place, second)
  orders.given(self, "agent:face:", lib.throng_agent_face(handle, self.id, target))
end

return orders
