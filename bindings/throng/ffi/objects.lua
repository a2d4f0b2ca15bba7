-- One Lua object for each agent: made on demand, and held weakly unless a script has stored something in it.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local lib = require "throng.ffi.library"

local objects = {}

---@class throng.World
---@field _agents table<number, throng.Agent> weak
---@field _held table<number, throng.Agent> those that carry something, until they are removed
---@field _listening table<integer, integer> how many reasons there are to listen for each ThrongEventType

---@class throng.Agent
---@field id number the same on every peer
---@field data table the script's own
---@field _world throng.World
local Agent = {}
objects.Agent = Agent

local metatable = {}

table.insert(core.hooks.created, function(world)
  world._agents = setmetatable({}, { __mode = "v" })
  world._held = {}
  world._listening = {}
end)

--- C queues an event only while there is some reason to listen for it.
---@param world throng.World
---@param event_type integer
---@param change integer reasons gained, or lost if negative
function objects.listen(world, event_type, change)
  local before = world._listening[event_type] or 0
  local after = before + change
  if (before > 0) ~= (after > 0) and world._handle then
    core.check(world, "", lib.throng_world_listen(world._handle, event_type, after > 0))
  end
  world._listening[event_type] = after
end

--- Keeps the object for as long as its agent lives.
---@param agent throng.Agent
function objects.hold(agent)
  local world, id = agent._world, agent.id
  if world._held[id] or not agent:alive() then return end
  objects.listen(world, lib.THRONG_EVENT_REMOVED, 1)
  world._held[id] = agent
end

---@param world throng.World
---@param id number
function objects.release(world, id)
  if not world._held[id] then return end
  world._held[id] = nil
  objects.listen(world, lib.THRONG_EVENT_REMOVED, -1)
end

function metatable.__index(agent, key)
  if key ~= "data" then return Agent[key] end
  objects.hold(agent) -- which may join a tick, whose scripts may make the table
  if rawget(agent, "data") == nil then rawset(agent, "data", {}) end
  return rawget(agent, "data")
end

function metatable.__newindex(agent, key, value)
  objects.hold(agent)
  rawset(agent, key, value)
end

function metatable.__tostring(agent) return ("agent %.0f"):format(agent.id) end

---@param world throng.World
---@param id number
---@return throng.Agent
function objects.get(world, id)
  local agent = world._agents[id]
  if not agent then
    agent = setmetatable({ id = id, _world = world }, metatable)
    world._agents[id] = agent
  end
  return agent
end

--- `get`, for a ThrongAgentId that names somebody.
---@param world throng.World
---@param id any
---@return throng.Agent
function objects.from_c(world, id)
  return objects.get(world, tonumber(id) --[[@as number]])
end

--- The same, for those in an array from `first` up to but not including `after`.
---@param world throng.World
---@param ids any
---@param first integer
---@param after integer
---@return throng.Agent[]
function objects.list(world, ids, first, after)
  local agents = {}
  for i = first, after - 1 do
    agents[i - first + 1] = objects.from_c(world, ids[i])
  end
  return agents
end

---@param value any
---@return boolean
function objects.is_agent(value) return getmetatable(value) == metatable end

--- Checks that a value is one of this world's agents, living or not.
---@param value any
---@param path string
---@param world throng.World
---@return number id
function objects.id(value, path, world)
  if getmetatable(value) ~= metatable then errors.expected(path, "an agent", value) end
  if value._world ~= world then errors.raise(path, "%s belongs to another world", value) end
  return value.id
end

--- Scratch memory for so many ThrongAgentId.
objects.new_ids = defs.array_of("ThrongAgentId")

--- `id`, for one agent or a list of them.
---@param value any
---@param path string
---@param world throng.World
---@return any ids
---@return integer count
function objects.ids(value, path, world)
  local list = objects.is_agent(value) and { value } or check.list(value, path, "an agent or a list of agents")
  local ids = objects.new_ids(#list)
  for i, agent in ipairs(list) do
    ids[i - 1] = objects.id(agent, errors.join(path, i), world)
  end
  return ids, #list
end

---@param agent any the receiver of a method
---@param path string
---@return throng.World
function objects.world(agent, path)
  if getmetatable(agent) ~= metatable then errors.expected(path, "an agent before a colon", agent) end
  return agent._world
end

--- `core.enter`, for an agent's method.
---@param agent throng.Agent
---@param path string
---@return any handle
function objects.enter(agent, path) return core.enter(objects.world(agent, path), path) end

--- A handler for an area commonly changes its agent, and `left` comes for a removed one too.
local CHANGES = {}
for call in ("set unset steer push impulse go follow leave stop resume face teleport release"):gmatch("%a+") do
  CHANGES["agent:" .. call .. ":"] = true
end

---@param agent throng.Agent
---@return boolean
local function is_crossing(agent)
  local event = agent._world._event
  return event ~= nil
    and tonumber(event.agent) == agent.id
    and (event.type == lib.THRONG_EVENT_LEFT or event.type == lib.THRONG_EVENT_ENTERED)
end

--- `core.check`, for a call about one agent.
---@param agent throng.Agent
---@param path string
---@param status integer
function objects.check(agent, path, status)
  if status == 0 then return end
  if status == lib.THRONG_ERROR_GONE and not agent:alive() then
    if CHANGES[path] and is_crossing(agent) then return end
    errors.raise(path, "%s is gone", agent)
  end
  core.check(agent._world, path, status)
end

--- False once it has been removed, or its world closed.
---@return boolean
function Agent:alive()
  local world = objects.world(self, "agent:alive:")
  if world._join then world._join(world) end
  return world._handle ~= nil and lib.throng_agent_alive(world._handle, self.id)
end

return objects
