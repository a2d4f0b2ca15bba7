-- Who listens for each event: the scene, the host, scripts, and the binding itself.
local core = require "throng.ffi.core"
local objects = require "throng.ffi.objects"

local listeners = {}

---@class throng.Listener
---@field handler? throng.Handler nil once cancelled
---@field event? string
---@field kinds? table<string, true>
---@field tags? table<string, true>
---@field kind_or_tag? string
---@field own? boolean of the binding
---@field root? throng.Root none for the host's
---@field serial? integer of one that a script has set; negative for the scene's `start`
---@field serial_of_start? integer where it stands for `start` itself: the last that it has given
---@field agent? throng.Agent whose behaviour set it; it ends with that agent
---@field script? integer that behaviour's serial

--- It only grows, so that a delivery sees a steady list. A new one takes its place when half are cancelled.
---@class throng.ListenerList
---@field [integer] throng.Listener
---@field cancelled integer

---@class throng.World
---@field _listeners table<string, throng.ListenerList>
---@field _scene_listeners table<string, throng.Listener>
---@field _script_listeners table<integer, throng.Listener> by serial
---@field _listener_serial integer
---@field _agent_listeners table<number, table<integer, throng.Listener>> the same, by agent id

---@type table<string, integer> C's ThrongEventType, by name
listeners.event_types = {}

table.insert(core.hooks.created, function(world)
  world._listeners, world._scene_listeners = {}, {}
  world._script_listeners, world._agent_listeners, world._listener_serial = {}, {}, 0
end)

--- Counts a reason to listen for an event, if it is one of C's.
---@param world throng.World
---@param name string
---@param change integer
function listeners.count(world, name, change)
  if listeners.event_types[name] then objects.listen(world, listeners.event_types[name], change) end
end

--- For a handler that the running script sets. Those of `start` are counted apart, since a new world has its own.
---@param world throng.World
---@return integer
function listeners.next_serial(world)
  local owner = world._tasks[world._task_count].subject
  if owner.serial_of_start then
    owner.serial_of_start = owner.serial_of_start - 1
    return owner.serial_of_start
  end
  world._listener_serial = world._listener_serial + 1
  return world._listener_serial
end

--- Those that have not been cancelled.
---@param list? throng.ListenerList
---@return throng.ListenerList
function listeners.living(list)
  local living = { cancelled = 0 }
  for _, listener in ipairs(list or living) do
    if listener.handler then living[#living + 1] = listener end
  end
  return living
end

--- What a snapshot tells an event's listeners by. A world that restores it may have other handlers of the host's.
---@param list? throng.ListenerList
---@return table<throng.Listener, integer|string>
function listeners.keys(list)
  local keys, hosts = {}, 0
  for _, listener in ipairs(listeners.living(list)) do
    if not (listener.root or listener.own) then hosts = hosts + 1 end
    keys[listener] = listener.serial or listener.own and "own" or listener.root and "scene" or "host " .. hosts
  end
  return keys
end

---@param list? throng.ListenerList
---@param wanted table<integer|string, true> see `keys`
---@return throng.Listener[]
function listeners.with_keys(list, wanted)
  local keys, found = listeners.keys(list), {}
  for _, listener in ipairs(list or found) do
    if wanted[keys[listener]] then found[#found + 1] = listener end
  end
  return found
end

---@param world throng.World
---@param listener throng.Listener
---@param place? integer among the event's; by default the last
function listeners.add(world, listener, place)
  local name, agent = listener.event, listener.agent ---@cast name string
  local list = world._listeners[name]
  if not list or (place and place <= #list) then list = listeners.living(list) end
  table.insert(list, math.min(place or math.huge, #list + 1), listener)
  world._listeners[name] = list
  listeners.count(world, name, 1)
  if listener.serial then world._script_listeners[listener.serial] = listener end
  if agent then
    objects.hold(agent)
    world._agent_listeners[agent.id] = world._agent_listeners[agent.id] or {}
    world._agent_listeners[agent.id][listener.serial] = listener
  end
end

---@param world throng.World
---@param listener? throng.Listener
function listeners.remove(world, listener)
  if not (listener and listener.handler) then return end
  local name, agent = listener.event, listener.agent ---@cast name string
  local list = world._listeners[name]
  listener.handler, list.cancelled = nil, list.cancelled + 1
  if 2 * list.cancelled > #list then
    list = listeners.living(list)
    world._listeners[name] = list[1] and list
  end
  listeners.count(world, name, -1)
  if listener.serial then world._script_listeners[listener.serial] = nil end
  local of_agent = agent and world._agent_listeners[agent.id]
  if agent and of_agent then
    of_agent[listener.serial] = nil
    if next(of_agent) == nil then world._agent_listeners[agent.id] = nil end
  end
end

--- Cancels the handlers that an agent's behaviours have set, or one of them has.
---@param world throng.World
---@param id number
---@param script? integer its serial
function listeners.remove_those_of(world, id, script)
  for _, listener in pairs(world._agent_listeners[id] or {}) do
    if not script or listener.script == script then listeners.remove(world, listener) end
  end
end

--- The new handlers come before the old ones go, so that C never stops listening in between.
---@param world throng.World
---@param handlers table<string, throng.Handler> by event
---@param root throng.Root
---@param changed? boolean or else those that have failed stay stopped
function listeners.set_scene_handlers(world, handlers, root, changed)
  local old = world._scene_listeners
  world._scene_listeners = {}
  for name, handler in pairs(handlers) do
    local listener = { event = name, handler = handler, root = root }
    world._scene_listeners[name], world._stopped[listener] = listener, not changed and world._stopped[old[name]] or nil
    listeners.add(world, listener, 1)
  end
  for _, listener in pairs(old) do
    listeners.remove(world, listener)
  end
end

---@type table<function, integer> the serial that each of the functions below cancels
listeners.cancelled_by = setmetatable({}, { __mode = "k" })

--- A script's handler is cancelled by its serial, since a restore makes its listener anew.
---@param world throng.World
---@param listener throng.Listener|integer
---@return fun()
function listeners.canceller(world, listener)
  local cancel = core.uncompiled(function()
    if world._join then world._join(world) end
    listeners.remove(world, type(listener) == "table" and listener or world._script_listeners[listener])
  end)
  if type(listener) == "number" then listeners.cancelled_by[cancel] = listener end
  return cancel
end

return listeners
