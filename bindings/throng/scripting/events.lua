-- Handlers, and the delivery of C's events and the scripts' own.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local faults = require "throng.scripting.faults"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"
local schema = require "throng.checks.schema"
local watchdog = require "throng.scripting.watchdog"

local events = {}

---@alias throng.Handler fun(world: throng.World, ...: any)

---@class throng.Listener
---@field handler? throng.Handler nil once cancelled
---@field kinds? table<string, true>
---@field tags? table<string, true>
---@field kind_or_tag? string
---@field own? boolean of the binding

---@class throng.World
---@field _listeners table<string, throng.Listener[]> never changed in place, so that a delivery sees a steady list
---@field _scene_listeners table<string, throng.Listener>
---@field _dispatching? boolean
---@field _event? any the ThrongEvent that is being delivered
---@field _removed_in_dispatch? table<any, boolean> agents that scripts removed during this dispatch, and their pairs
local World = core.World

table.insert(core.hooks.created, function(world)
  world._listeners, world._scene_listeners = {}, {}
end)

---@type table<integer, { name: string, detail: fun(event: any, world: throng.World): any }>
local by_type = {}
local type_by_name = {}

--- Adds one of C's ThrongEventType, named alike. Its handlers get the world, the agent if it has one, and the detail.
---@param name string
---@param detail? fun(event: any, world: throng.World): any by default the event's `name`
function events.add(name, detail)
  local event_type = lib["THRONG_EVENT_" .. name:upper()]
  type_by_name[name] = event_type
  by_type[event_type] = { name = name, detail = detail or function(event) return defs.read_name(event.name) end }
end

events.add("spawned")
events.add("removed")
events.add("arrived")
events.add("blocked")
events.add("unreachable")
events.add("waiting")
events.add("entered")
events.add("left")

--- Counts a reason to listen for an event, if it is one of C's.
---@param world throng.World
---@param name string
---@param change integer
function events.listen(world, name, change)
  if type_by_name[name] then objects.listen(world, type_by_name[name], change) end
end

--- Follows the handlers of an event that some behaviour awaits. scripts.lua gives it.
---@type fun(world: throng.World, name: string, ...: any)
events.notify_waiting = nil

--- What C's event says of an agent that may be gone by now, while its handlers run.
---@param agent throng.Agent
---@return any? event
function events.about(agent)
  local event = agent._world._event
  return event and tonumber(event.agent) == agent.id and event or nil
end

---@param listener throng.Listener
---@param kind? string
---@param tags string[]
---@return boolean
local function matches(listener, kind, tags)
  local either = listener.kind_or_tag
  if listener.kinds and not listener.kinds[kind] then return false end
  if (either and either == kind) or not (either or listener.tags) then return true end
  for _, tag in ipairs(tags) do
    if tag == either or (listener.tags and listener.tags[tag]) then return true end
  end
  return false
end

---@param listener throng.Listener
---@param world throng.World
---@param subject any the event's first value
---@return boolean
local function accepts(listener, world, subject)
  if not (listener.kinds or listener.tags or listener.kind_or_tag) then return true end
  if not objects.is_agent(subject) or subject._world ~= world then return false end
  local event = events.about(subject)
  if event then return matches(listener, defs.read_name(event.kind), defs.read_names(event.tags)) end
  return subject:alive() and matches(listener, subject:kind(), subject:get("tags"))
end

--- Runs an event's handlers now, and wakes those who await it.
---@param world throng.World
---@param name string
function events.emit(world, name, ...)
  local listeners, restore_count = world._listeners[name], world._restore_count
  for i = 1, listeners and #listeners or 0 do
    local listener = listeners[i]
    if listener.handler and not listener.own and world._handle and accepts(listener, world, (...)) then
      faults.call(world, listener.handler, world, ...)
      if world._restore_count ~= restore_count then return end
    end
  end
  if world._awaiting[name] and world._handle then events.notify_waiting(world, name, ...) end
end

--- Says that a script has removed the agent, so that its handlers get no events that are out of date.
---@param world throng.World
---@param id number
function events.note_removal(world, id)
  if not world._dispatching then return end
  world._removed_in_dispatch = world._removed_in_dispatch or {}
  world._removed_in_dispatch[id] = true
end

---@param world throng.World
---@param id number
---@param always boolean even if a script has removed the agent
---@return boolean
local function is_deliverable(world, id, always)
  return world._handle ~= nil and (always or not (world._removed_in_dispatch and world._removed_in_dispatch[id]))
end

--- `entered` and `left` come in pairs: both reach every handler, unless the agent was removed before either had begun to.
---@param world throng.World
---@param event_type integer
---@param id number
---@param area any
---@return boolean
local function is_paired(world, event_type, id, area)
  local removed = world._removed_in_dispatch
  if event_type ~= lib.THRONG_EVENT_ENTERED and event_type ~= lib.THRONG_EVENT_LEFT then return false end
  if not (removed and removed[id]) then return true end
  local pair = ("%.0f %s"):format(id, area)
  removed[pair] = removed[pair] or event_type == lib.THRONG_EVENT_ENTERED
  return not removed[pair]
end

---@param world throng.World
---@param event any a ThrongEvent
local function deliver(world, event)
  local event_type, id = event.type, tonumber(event.agent) --[[@as number]]
  local sort = by_type[event_type]
  local listeners, restore_count = world._listeners[sort.name], world._restore_count
  if id == 0 then
    events.emit(world, sort.name, sort.detail(event, world))
  elseif listeners or world._awaiting[sort.name] then
    local always = event_type == lib.THRONG_EVENT_SPAWNED or event_type == lib.THRONG_EVENT_REMOVED
    local agent, detail = objects.get(world, id), sort.detail(event, world)
    always = always or is_paired(world, event_type, id, detail)
    world._event = event
    for i = 1, listeners and #listeners or 0 do
      if not is_deliverable(world, id, always) then break end
      local listener = listeners[i]
      if listener.handler and accepts(listener, world, agent) then
        faults.call(world, listener.handler, world, agent, detail)
        if world._restore_count ~= restore_count then return end
      end
    end
    if world._awaiting[sort.name] and is_deliverable(world, id, always) then
      events.notify_waiting(world, sort.name, agent, detail)
    end
    world._event = nil
  end
  if event_type == lib.THRONG_EVENT_REMOVED and world._restore_count == restore_count then
    objects.release(world, id)
  end
end

local event_count = ffi.new("int32_t[1]")

--- Delivers what C has queued, and what that causes in turn. Inside a dispatch it leaves them to follow.
---@param world throng.World
function events.dispatch(world)
  if world._handle then notices.drain(world) end
  if world._dispatching then return end
  world._dispatching = true
  while world._handle and lib.throng_world_event_count(world._handle) > 0 do
    local batch, restore_count = lib.throng_world_events(world._handle, event_count), world._restore_count
    for i = 0, event_count[0] - 1 do
      deliver(world, batch[i])
      if not world._handle or world._restore_count ~= restore_count then break end -- and the batch has gone with it
    end
  end
  world._dispatching, world._removed_in_dispatch = false, nil
end

--- Ends a call that may have caused events.
---@param world throng.World
function events.flush(world)
  notices.drain(world)
  if lib.throng_world_event_count(world._handle) == 0 then return end
  events.dispatch(world)
  faults.raise(world)
end

---@param world throng.World
---@param name string
---@param listener throng.Listener
---@param first? boolean
local function add_listener(world, name, listener, first)
  local listeners = { first and listener or nil }
  for _, other in ipairs(world._listeners[name] or {}) do
    listeners[#listeners + 1] = other
  end
  if not first then listeners[#listeners + 1] = listener end
  world._listeners[name] = listeners
  events.listen(world, name, 1)
end

--- A handler of the binding's own, for one of C's events about an agent. No script's end cancels it, `emit` does not
--- reach it, and it may be added while a def is being built.
---@param world throng.World
---@param name string
---@param handler throng.Handler
function events.subscribe(world, name, handler) add_listener(world, name, { handler = handler, own = true }) end

---@param world throng.World
---@param name string
---@param listener throng.Listener
local function remove_listener(world, name, listener)
  if not listener.handler then return end
  listener.handler = nil
  local others = {}
  for _, other in ipairs(world._listeners[name]) do
    if other ~= listener then others[#others + 1] = other end
  end
  world._listeners[name] = others[1] and others
  events.listen(world, name, -1)
end

--- Cancels the handlers that a behaviour has set, which it would otherwise double when it starts again.
---@param world throng.World
---@param script throng.Script
function events.cancel_handlers_of(world, script)
  for listener, name in pairs(script.listeners or {}) do
    remove_listener(world, name, listener)
  end
end

---@param value any
---@param path string
---@return table<string, true>
local function name_set(value, path)
  local set = {}
  for _, name in ipairs(check.names(value, path)) do
    set[name] = true
  end
  return set
end

local filter_keys = schema.new():field("tag", name_set, "tags"):add("kind", function(listener, value, path, world)
  listener.kinds = name_set(value, path)
  for name in pairs(listener.kinds) do
    core.thing(world, lib.THRONG_THING_KIND, name, path)
  end
end)

--- Calls `handler(world, ...)` on each event of that name, after the scene's own handler.
---@param name string
---@param handler throng.Handler
---@param filter? string|{ kind?: throng.Names, tag?: throng.Names } only for agents of this kind, or with this tag
---@return fun() cancel
function World:on(name, handler, filter)
  core.enter(self, "world:on:")
  check.name(name, "world:on: event")
  local listener = { handler = check.callback(handler, "world:on: handler") }
  if type(filter) == "string" then
    listener.kind_or_tag = check.name(filter, "world:on: filter")
  elseif filter ~= nil then
    filter_keys:read(listener, filter, "world:on: filter", self)
  end
  self._stopped[handler] = nil
  watchdog.expose(handler, self._limit)
  add_listener(self, name, listener)
  local script = self._script
  if script then
    script.listeners = script.listeners or setmetatable({}, { __mode = "k" })
    script.listeners[listener] = name
  end
  return core.uncompiled(function()
    if self._join then self._join(self) end
    remove_listener(self, name, listener)
  end)
end

--- Runs the event's handlers at once, with these values.
---@param name string
function World:emit(name, ...)
  core.enter(self, "world:emit:")
  events.emit(self, check.name(name, "world:emit: event"), ...)
  faults.raise(self)
end

--- The new handlers come before the old ones go, so that C never stops listening in between.
---@param world throng.World
---@param handlers table<string, throng.Handler> by event
function events.set_scene_handlers(world, handlers)
  local old = world._scene_listeners
  world._scene_listeners = {}
  for name, handler in pairs(handlers) do
    world._scene_listeners[name] = { handler = handler }
    add_listener(world, name, world._scene_listeners[name], true)
  end
  for name, listener in pairs(old) do
    remove_listener(world, name, listener)
  end
end

return events
