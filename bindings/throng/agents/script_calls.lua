-- `walk`, `wait` and `await`, with which a behaviour passes its time.
local agents = require "throng.agents.agents"
local check = require "throng.checks.check"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"
local orders = require "throng.agents.orders"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"
local waits = require "throng.scripting.waits"

---@class throng.Agent
local Agent = objects.Agent

---@alias throng.Outcome "arrived"|"unreachable"|"timeout"|"gone"|"interrupted"

local walk_keys = schema.new(orders.go_keys):field("timeout", check.limit)
local await_keys = schema.new():field("timeout", check.limit):field("about", function(about, path)
  if about == false or about ~= about then errors.expected(path, "something that an event can be about", about) end
  return about
end)

---@param value any
---@return boolean
local function is_gone(value) return objects.is_agent(value) and not value:alive() end

local function stop(handle, id) return lib.throng_agent_stop(handle, id) end

waits.add("walk", {
  arrival = "arrived",
  unshared = true,
  saved = { "agent" },
  is_valid = function(wait) return objects.is_agent(wait.agent) end,
  cancel = function(wait, world) notices.quietly(world, wait.agent.id, stop) end,
})

--- Goes to the place, and returns "arrived", "unreachable", "timeout", "gone" or "interrupted".
---
--- Any behaviour may walk any agent. On a timeout the agent stops.
---@param place throng.Place
---@param options? { within?: number, partial?: boolean, timeout?: number }
---@return throng.Outcome
---@overload fun(self: throng.Agent, x: number, y: number, options?: table): throng.Outcome
function Agent:walk(place, options, third)
  local world = objects.world(self, "agent:walk:")
  waits.enter(world, "agent:walk:")
  local handle, wait = objects.enter(self, "agent:walk:"), waits.new("walk")
  wait.agent, wait.within, wait.partial = self, 0, false
  if (self ~= world._script.agent and is_gone(self)) or is_gone(place) then
    return waits.suspend(world, wait, "gone")
  end
  local target, given = places.take(world, "agent:walk:", place, options, third)
  if given ~= nil and walk_keys:read(wait, given, "agent:walk:", world) then
    orders.go_keys:fill(wait, given, "agent:walk:", world)
  end
  objects.check(self, "agent:walk:", orders.go(handle, self.id, target, wait --[[@as throng.GoOptions]]))
  -- It may have been under that very order, and have given up.
  local cut_off = agents.info(self, "agent:walk:").status == lib.THRONG_AGENT_UNREACHABLE
  return waits.suspend(world, wait, cut_off and "unreachable" or nil)
end

--- `check.range` is kept for wording the error, as it is too slow for thousands of scripts.
---@param world throng.World
---@param range any
---@return number
local function draw(world, range)
  local low, high = range[1], range[2]
  if type(low) ~= "number" or type(high) ~= "number" or not (high - low >= 0 and high < math.huge) or range[3] then
    check.range(range, "agent:wait:")
  end
  return world:random(low, high)
end

waits.add("wait", { unshared = true, results = function() end })

--- Pauses for that long, and at least until the next tick.
---
--- The agent keeps its order.
---@param seconds throng.Range
function Agent:wait(seconds)
  local world = objects.world(self, "agent:wait:")
  waits.enter(world, "agent:wait:")
  local wait = waits.new("wait")
  wait.timeout = check.limit(type(seconds) == "table" and draw(world, seconds) or seconds, "agent:wait:")
  return waits.suspend(world, wait)
end

waits.add("await", {
  saved = { "event", "about", "values" },
  is_valid = function(wait)
    local values = wait.values or { n = 0 }
    local has_values = type(values) == "table" and type(values.n) == "number" and values.n < events.MOST_VALUES
    return type(wait.event) == "string" and wait.about == wait.about and has_values
  end,
  on_event = function(wait, ...)
    wait.values = { n = select("#", ...), ... }
    return "heard"
  end,
  results = function(wait)
    if not wait.values then return nil, wait.result end
    if wait.values.n == 0 then return true end
    return unpack(wait.values, 1, wait.values.n)
  end,
})

--- Waits for an event, and returns its values.
---
--- It returns `true` for an event that has none; or else `nil` and "timeout" or "gone".
---@param event string
---@param options? { about?: any, timeout?: number } `about` must be the event's first or second value
---@return any ...
function Agent:await(event, options)
  local world = objects.world(self, "agent:await:")
  waits.enter(world, "agent:await:")
  local wait = { sort = "await", event = check.name(event, "agent:await: event") }
  if options ~= nil then await_keys:read(wait, options, "agent:await:", world) end
  if objects.is_agent(wait.about) then objects.id(wait.about, "agent:await: about", world) end
  return waits.suspend(world, wait, is_gone(wait.about) and "gone" or nil)
end
