-- The delivery of C's events and the scripts' own.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local faults = require "throng.scripting.faults"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local listeners = require "throng.scripting.listeners"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"
local roots = require "throng.scripting.roots"
local schema = require "throng.checks.schema"
local tasks = require "throng.scripting.tasks"
local watchdog = require "throng.scripting.watchdog"

local events = {}

events.MOST_VALUES = 8000 -- of one event: as many as a call can take or return

--- The events that throng emits, with what their handlers get after the world.
---@alias throng.Event
---| "spawned" # `agent`
---| "blocked" # `agent`
---| "removed" # `agent`, and "removed" by a call, "left" by an exit or "unloaded" with a district
---| "arrived" # `agent`, and the goal's name or nil
---| "unreachable" # `agent`, and the goal's name or nil
---| "waiting" # `agent`, and the name of the passable obstacle that it has come up to
---| "promoted" # `agent`, and its new tier
---| "demoted" # `agent`, and its new tier
---| "loaded" # the name of a district
---| "unloaded" # the name of a district
---| "entered" # `agent`, and the area's name
---| "left" # `agent`, and the area's name
---| "queued" # `agent`, and the goal's name
---| "using" # `agent`, and the goal's name
---| "used" # `agent`, and the goal's name
---| "gave_up" # `agent`, and the goal's name
---| "linking" # `agent`, and the name of the link that it gets onto or off
---| "linked" # `agent`, and the name of the link that it gets onto or off
---| "touched" # `agent`, and the body that it has come into contact with
---| "mood" # `agent`, and its new mood
---| "reloaded" # nothing; it follows each `apply` and `reload` that succeeds
---| "restored" # nothing; it follows each `restore` that succeeds
---| "restarted" # `agent`, and the name of its behaviour, which a reload or a restore has started from the top

---@alias throng.Handler fun(world: throng.World, ...: any)

---@class throng.World
---@field _dispatching? boolean
---@field _event? any the ThrongEvent that is being delivered
---@field _removed_in_dispatch? table<any, any> agents that scripts removed during this dispatch, and their pairs
local World = core.World

---@type table<integer, { name: string, detail: fun(event: any, world: throng.World): any }>
local by_type = {}

--- Adds one of C's ThrongEventType, named alike. Its handlers get the world, the agent if it has one, and the detail.
---@param name string
---@param detail? fun(event: any, world: throng.World): any by default the event's `name`
function events.add(name, detail)
  local event_type = lib["THRONG_EVENT_" .. name:upper()]
  listeners.event_types[name] = event_type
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

--- Says that a script has removed the agent, so that its handlers get no events that are out of date.
---@param world throng.World
---@param id number
---@param kept? throng.Agent|false its object, if nothing else keeps that for its last events
function events.note_removal(world, id, kept)
  if not world._dispatching then return end
  world._removed_in_dispatch = world._removed_in_dispatch or {}
  world._removed_in_dispatch[id] = world._removed_in_dispatch[id] or kept or true
end

---@param world throng.World
---@param id number
---@param always boolean even if a script has removed the agent
---@return boolean
local function is_deliverable(world, id, always)
  return world._handle ~= nil and (always or not (world._removed_in_dispatch and world._removed_in_dispatch[id]))
end

--- `entered` and `left` come in pairs: both reach every handler, unless the agent was removed before either did.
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

--- Runs an event's handlers, and wakes those who await it.
---@param world throng.World
---@param name string
---@param id? number of the agent, if the event is one of C's
---@param always boolean
---@param saved? throng.SavedTask how far it had got
local function deliver(world, name, id, always, saved, ...)
  local task, list, count = tasks.begin(world, "delivery", name), world._listeners[name], select("#", ...)
  task.list, task.last, task.count, task.result = list, list and #list or 0, count, always
  for i = 1, count do
    task.values[i] = select(i, ...)
  end
  if saved then
    list = listeners.with_keys(list, saved.left)
    task.list, task.last = list, saved.notified and -1 or #list
    tasks.resume(world, saved.inner)
  end
  local about_agent = objects.is_agent((...))
  while task.at < task.last and tasks.goes_on(world, task) and (not id or is_deliverable(world, id, always)) do
    task.at = task.at + 1
    local listener = list[task.at]
    if listener.handler and (id or not listener.own) and accepts(listener, world, (...)) then
      faults.call(world, listener, about_agent, listener.handler, world, ...)
    end
  end
  if task.last >= 0 and world._awaiting[name] and tasks.goes_on(world, task) then
    task.last = -1
    if not id or is_deliverable(world, id, always) then events.notify_waiting(world, name, ...) end
  end
  for i = 1, count do
    task.values[i] = nil
  end
  tasks.finish(world, task)
end

tasks.sorts.delivery = {
  describe = function(task, world)
    local saved = { event = task.subject, notified = task.last < 0, always = task.result, count = 0, values = {} }
    local keys = listeners.keys(world._listeners[saved.event])
    saved.left = {}
    for i = task.at + 1, task.last do
      if keys[task.list[i]] then saved.left[keys[task.list[i]]] = true end
    end
    if next(saved.left) or (world._awaiting[saved.event] and not saved.notified) then
      saved.count, saved.values = task.count, { unpack(task.values, 1, task.count) }
    end
    return saved
  end,
  is_valid = function(saved)
    return type(saved.event) == "string"
      and tasks.is_table(saved.values)
      and tasks.is_table(saved.left)
      and tasks.is_count(saved.count)
      and saved.count < events.MOST_VALUES
  end,
  resume = function(world, saved)
    local values, count = saved.values, saved.count
    deliver(world, saved.event, nil, true, saved, unpack(values, 1, count))
  end,
}

--- Runs an event's handlers now, and wakes those who await it.
---@param world throng.World
---@param name string
function events.emit(world, name, ...)
  if world._listeners[name] or world._awaiting[name] then deliver(world, name, nil, true, nil, ...) end
end

---@param world throng.World
---@param event any a ThrongEvent
---@param saved? throng.SavedTask
local function deliver_from_c(world, event, saved)
  local event_type, id = event.type, tonumber(event.agent) --[[@as number]]
  local sort, restore_count = by_type[event_type], world._restore_count
  local is_heard = saved or world._listeners[sort.name] or world._awaiting[sort.name]
  if is_heard and id == 0 then
    deliver(world, sort.name, nil, true, saved, (sort.detail(event, world)))
  elseif is_heard then
    local always = event_type == lib.THRONG_EVENT_SPAWNED or event_type == lib.THRONG_EVENT_REMOVED
    local agent, detail = objects.get(world, id), sort.detail(event, world)
    always = always or (saved and saved.always) or (not saved and is_paired(world, event_type, id, detail))
    world._event = event
    deliver(world, sort.name, id, always, saved, agent, detail)
    world._event = nil
  end
  if event_type == lib.THRONG_EVENT_REMOVED and world._restore_count == restore_count then
    if world._agent_listeners[id] then listeners.remove_those_of(world, id) end
    objects.release(world, id)
  end
end

local event_count = ffi.new("int32_t[1]")

--- Delivers what C has queued, and what that causes in turn. Inside a dispatch it leaves them to follow.
---@param world throng.World
---@param result? any of the call that has caused them
---@param saved? throng.SavedTask the delivery of the first, which was saved in
function events.dispatch(world, result, saved)
  if world._handle then notices.drain(world) end
  if world._dispatching or world._unfinished then return end
  local task = tasks.begin(world, "dispatch")
  world._dispatching, task.result = true, result or false
  while world._handle and not world._unfinished and lib.throng_world_event_count(world._handle) > 0 do
    local batch = lib.throng_world_events(world._handle, event_count)
    task.last, task.restore_count = event_count[0], world._restore_count
    for i = 0, task.last - 1 do
      task.at = i
      deliver_from_c(world, batch[i], saved)
      saved = nil
      if not tasks.goes_on(world, task) then break end -- and the batch has gone with it
    end
  end
  world._dispatching = false
  if not world._unfinished then world._removed_in_dispatch = nil end
  tasks.finish(world, task)
end

tasks.sorts.dispatch = {
  describe = function(task, world) return { result = task.result or nil, removed = world._removed_in_dispatch } end,
  is_valid = function(saved)
    return tasks.is_table(saved.removed or {}) and saved.inner ~= nil and saved.inner.sort == "delivery"
  end,
  resume = function(world, saved)
    world._removed_in_dispatch = saved.removed
    events.dispatch(world, saved.result, saved.inner)
    return saved.result
  end,
}

--- How many of the events that C has given out a snapshot must hold, with the one in hand.
---@param world throng.World
---@return integer
function events.unhandled(world)
  for depth = 1, world._task_count do
    local task = world._tasks[depth]
    if task.sort == "dispatch" and tasks.goes_on(world, task) then return task.last - task.at end
  end
  return 0
end

--- Ends a call that may have caused events. One that has a result returns it through here, so that a save in one of
--- their handlers has it for the script that made the call.
---@generic T
---@param world throng.World
---@param result? T
---@return T
function events.flush(world, result)
  notices.drain(world)
  if lib.throng_world_event_count(world._handle) == 0 then return result end
  events.dispatch(world, result)
  faults.raise(world)
  return result
end

--- A handler of the binding's own, for one of C's events about an agent. No script's end cancels it, `emit` does not
--- reach it, and it may be added while a def is being built.
---@param world throng.World
---@param name string
---@param handler throng.Handler
function events.subscribe(world, name, handler)
  local listener = { event = name, handler = handler, own = true }
  listeners.add(world, listener)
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

--- Calls `handler(world, ...)` on each such event, and returns a function that cancels it. The filter is a kind, a tag
--- or `{ kind =, tag = }`.
---
--- The scene's own handler runs first.
---@param name throng.Event|string
---@param handler throng.Handler
---@param filter? string|{ kind?: throng.Names, tag?: throng.Names } only for agents of this kind, or with this tag
---@return fun() cancel
function World:on(name, handler, filter)
  core.enter(self, "world:on:")
  check.name(name, "world:on: event")
  local listener = { event = name, handler = check.callback(handler, "world:on: handler"), root = roots.running(self) }
  if type(filter) == "string" then
    listener.kind_or_tag = check.name(filter, "world:on: filter")
  elseif filter ~= nil then
    filter_keys:read(listener, filter, "world:on: filter", self)
  end
  watchdog.expose(handler, self._limit)
  if listener.root then listener.serial = listeners.next_serial(self) end
  local script = self._script
  if script and script.agent:alive() then
    listener.agent, listener.script = script.agent, script.serial
  end
  listeners.add(self, listener)
  return listeners.canceller(self, listener.serial or listener)
end

--- Runs the handlers of any name at once, with these values.
---@param name string
---@param ... any
function World:emit(name, ...)
  core.enter(self, "world:emit:")
  events.emit(self, check.name(name, "world:emit: event"), ...)
  faults.raise(self)
end

return events
