-- What scripts wait for. A wait is plain data, registered with what will end it, so a sleeping script costs nothing.
--
-- A module adds a call that waits with `waits.add`, `waits.enter` and `waits.suspend`, as script_calls.lua does.
local clear_table = require "table.clear"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local listeners = require "throng.scripting.listeners"
local new_table = require "table.new"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"

local waits = {}

---@class throng.Wait
---@field sort string
---@field timeout? number seconds, after which it ends with "timeout"
---@field agent? throng.Agent it ends when this agent gets another order, is removed, or cannot reach its target
---@field within? number of a walk, as is the next
---@field partial? boolean
---@field event? string an event that its sort's `on_event` is told of
---@field about? any only events that have this among their first two values; it ends when such an agent is removed
---@field script? integer the serial of the script that waits, until it is over
---@field serial? integer
---@field due? integer the tick on which it times out
---@field index? integer among those due then
---@field below? throng.Wait an earlier wait on the same agent, by the behaviour that the waiting script serves
---@field result? any how it ended
---@field values? { n: integer, [integer]: any } the event that ended it

--- None of these runs a script. Where one returns a result, nil means to go on waiting.
---@class throng.WaitSort
---@field poll? fun(wait: throng.Wait, world: throng.World): any on every tick
---@field on_event? fun(wait: throng.Wait, ...: any): any gets the values of its event
---@field cancel? fun(wait: throng.Wait, world: throng.World) when it times out, or is no longer wanted
---@field arrival? string its result when its agent arrives
---@field unshared? boolean nothing keeps such a wait once it is over
---@field results? fun(wait: throng.Wait): ... what the call returns, if not the result alone
---@field saved? string[] the keys of its own that a snapshot holds
---@field is_valid? fun(wait: throng.Wait): boolean checks those

---@class throng.World
---@field _scripts table<integer, throng.Script> the living, by serial
---@field _serial integer the last that a script or a wait was given
---@field _ready integer[] scripts to run after the next tick
---@field _woken integer[] scripts that an event has woken, to run as soon as no behaviour is running
---@field _due table<integer, { live: integer, [integer]: throng.Wait|false }> by tick
---@field _agent_waits table<number, throng.Wait> by agent id
---@field _awaiting table<string, table<any, table<throng.Wait, true>>> by event, and by what it is about
---@field _polled throng.Wait[]
---@field _departed? throng.Agent[] agents that a wait is about, and that have been removed since the last tick

local ANYTHING = {}
local FARTHEST_TICK = 2 ^ 40
local ROUNDING = 1e-6 -- ticks; 0.1 s is three of them, whichever way its last bit fell

---@type table<string, throng.WaitSort>
local sorts = {}

---@param world throng.World
---@param room integer for so many scripts
function waits.clear(world, room)
  world._scripts, world._serial, world._ready, world._woken = new_table(0, room), 0, {}, {}
  world._due, world._agent_waits, world._awaiting, world._polled = {}, new_table(0, room), {}, {}
end

table.insert(core.hooks.created, function(world) waits.clear(world, 0) end)

---@param name string
---@param sort throng.WaitSort
function waits.add(name, sort) sorts[name] = sort end

---@param name any
---@return throng.WaitSort?
function waits.sort(name) return sorts[name] end

---@type throng.Wait? the last that was recycled: it is still in the cache, and spares the collector
local spare

--- A wait with room for its fields, which is quicker than a table that has to grow.
---@param sort string
---@return throng.Wait
function waits.new(sort)
  local wait = spare or new_table(0, 8)
  wait.sort, spare = sort, nil
  return wait
end

--- Takes back a wait that is over, and that its script has done with.
---@param wait throng.Wait
function waits.recycle(wait)
  if wait.script or not sorts[wait.sort].unshared then return end
  clear_table(wait)
  spare = wait
end

--- Has the script run after this tick or, if that is under way, the next.
---@param world throng.World
---@param script throng.Script
function waits.wake(world, script)
  if script.ready then return end
  script.ready = true
  world._ready[#world._ready + 1] = script.serial
end

---@param world throng.World
---@param wait throng.Wait
---@param event string
local function register_for_event(world, wait, event)
  local about, subjects = wait.about or ANYTHING, world._awaiting[event]
  if not subjects then
    subjects = {}
    world._awaiting[event] = subjects
    listeners.count(world, event, 1)
  end
  subjects[about] = subjects[about] or {}
  subjects[about][wait] = true
  if objects.is_agent(about) then lib.throng_agent_watch(world._handle, about.id, true) end
end

---@param world throng.World
---@param wait throng.Wait
---@param script throng.Script
local function register(world, wait, script)
  if wait.due then
    local bucket = world._due[wait.due]
    if not bucket then
      bucket = { live = 0 }
      world._due[wait.due] = bucket
    end
    wait.index = #bucket + 1
    bucket[wait.index], bucket.live = wait, bucket.live + 1
  end
  if wait.agent then
    local id = wait.agent.id
    wait.below, world._agent_waits[id] = world._agent_waits[id], wait
    if wait.agent ~= script.agent then lib.throng_agent_watch(world._handle, id, true) end
  end
  if wait.event then register_for_event(world, wait, wait.event) end
  if sorts[wait.sort].poll then world._polled[#world._polled + 1] = wait end
end

---@param world throng.World
---@param wait throng.Wait
local function unregister_from_agent(world, wait)
  local id = wait.agent.id
  local above = world._agent_waits[id]
  if above == wait then
    world._agent_waits[id] = wait.below
  else
    while above.below ~= wait do
      above = above.below --[[@as throng.Wait]]
    end
    above.below = wait.below
  end
  wait.below = nil
end

--- Takes an item out of a list.
---@param list any[]
---@param item any
function waits.drop(list, item)
  for i = #list, 1, -1 do
    if list[i] == item then table.remove(list, i) end
  end
end

--- C goes on listening for its event until `waits.sweep`, since the script often awaits the same one again.
---@param world throng.World
---@param wait throng.Wait
---@return throng.Script
local function unregister(world, wait)
  local script, bucket = world._scripts[wait.script], wait.due and world._due[wait.due]
  if bucket then
    bucket[wait.index], bucket.live = false, bucket.live - 1
    if bucket.live == 0 then world._due[wait.due] = nil end
  end
  if wait.agent then unregister_from_agent(world, wait) end
  if wait.event then
    local subjects, about = world._awaiting[wait.event], wait.about or ANYTHING
    subjects[about][wait] = nil
    if next(subjects[about]) == nil then subjects[about] = nil end
  end
  local list = script.waits
  if list[#list] == wait then
    list[#list] = nil
  else
    waits.drop(list, wait)
  end
  wait.script = nil
  return script
end

--- Ends a wait, unless it is over.
---@param world throng.World
---@param wait throng.Wait
---@param result any
function waits.finish(world, wait, result)
  if not wait.script then return end
  wait.result = result
  waits.wake(world, unregister(world, wait))
end

--- Drops a wait and undoes its order, unless it is over.
---@param world throng.World
---@param wait throng.Wait
function waits.cancel(world, wait)
  if not wait.script then return end
  unregister(world, wait)
  local cancel = sorts[wait.sort].cancel
  if cancel and world._handle then cancel(wait, world) end
end

--- Begins a call that waits. A coroutine that has been stopped or suspended since it last waited goes no further.
---@param world throng.World
---@param path string
function waits.enter(world, path)
  core.peek(world, path)
  local script = world._script
  if not script or (script.thread and script.thread ~= coroutine.running()) then
    errors.raise(path, "only a behaviour can wait, and neither a handler nor a coroutine of its own making")
  end
  ---@cast script throng.Script
  if not script.thread then
    if script.newest then errors.raise(path, "an action of a tree can wait only once, and must return that call") end
    return
  end
  if script.waits[1] then waits.cancel(world, script.waits[1]) end -- its yield failed, inside a pcall
  script.newest = nil
  if script.suspended or script.stopped then
    script.held_at_call = true
    coroutine.yield()
    script.held_at_call = false
  end
end

--- What the call that a coroutine has waited in returns.
---@param script throng.Script
---@return any ...
function waits.results(script)
  local wait = script:take_wait() --[[@as throng.Wait]]
  local results, result = sorts[wait.sort].results, wait.result
  waits.recycle(wait)
  if results then return results(wait) end
  return result
end

--- Ends a call that waits. In a coroutine it yields, and returns the results; in a tree it returns the wait.
---@param world throng.World
---@param wait throng.Wait
---@param known? any its result, if that is certain already; the script still pauses until the next tick
---@return any ...
function waits.suspend(world, wait, known)
  local script = world._script --[[@as throng.Script]]
  notices.drain(world)
  world._serial = world._serial + 1
  wait.serial = world._serial
  if known then
    wait.result = known
    waits.wake(world, script)
  elseif not script.stopped then
    local ticks = wait.timeout and math.ceil(wait.timeout * lib.THRONG_TICKS_PER_SECOND - ROUNDING)
    if ticks and ticks < FARTHEST_TICK then wait.due = world._tick + math.max(ticks, 1) end
    wait.script, script.waits[#script.waits + 1] = script.serial, wait
    register(world, wait, script)
  end
  script.newest = wait
  events.flush(world)
  if not script.thread then return wait end
  coroutine.yield()
  return waits.results(script)
end

---@param a throng.Wait
---@param b throng.Wait
---@return boolean
local function is_older(a, b) return a.serial < b.serial end

--- For the waits of restored scripts, oldest first.
---@param world throng.World
---@param by_serial table<integer, throng.Wait>
---@param serials integer[]
---@param earliest integer the first tick that may still end one
function waits.register_again(world, by_serial, serials, earliest)
  table.sort(serials)
  for i = 1, #serials do
    local wait = by_serial[serials[i]]
    local script = world._scripts[wait.script]
    if script and (script.state or script.frames) then -- or else it has started again
      if wait.due then wait.due = math.max(wait.due, earliest) end
      script.waits[#script.waits + 1] = wait
      register(world, wait, script)
    end
  end
end

---@param list throng.Wait[]
---@param set? table<throng.Wait, true>
local function append(list, set)
  for wait in pairs(set or ANYTHING) do
    list[#list + 1] = wait
  end
end

--- Ends the waits for an event, and lists their scripts in `world._woken`.
---@param world throng.World
---@param event string
function waits.notify(world, event, ...)
  local subjects, first, second = world._awaiting[event], ...
  if not (subjects[ANYTHING] or subjects[first] or subjects[second]) then return end
  local list = {}
  append(list, subjects[ANYTHING])
  append(list, subjects[first])
  append(list, subjects[second])
  table.sort(list, is_older)
  for _, wait in ipairs(list) do
    local serial = wait.script
    local result = serial and sorts[wait.sort].on_event(wait, ...)
    if result then
      waits.finish(world, wait, result)
      world._woken[#world._woken + 1] = serial
    end
  end
end

---@param world throng.World
local function poll(world)
  local polled = world._polled
  world._polled = {}
  for _, wait in ipairs(polled) do
    local result = wait.script and sorts[wait.sort].poll(wait, world)
    if result then waits.finish(world, wait, result) end
    if wait.script then world._polled[#world._polled + 1] = wait end
  end
end

--- A wait about an agent that is gone may still be for its `removed` event, so it is ended only after the events.
---@param world throng.World
local function end_waits_on_removed(world)
  local gone = {}
  for _, subjects in pairs(world._awaiting) do
    for _, agent in ipairs(world._departed) do
      append(gone, subjects[agent])
    end
  end
  world._departed = nil
  for _, wait in ipairs(gone) do
    waits.finish(world, wait, "gone")
  end
end

--- Ends the waits that this tick ends without an event or a notice.
---@param world throng.World
function waits.tick(world)
  if world._polled[1] then poll(world) end
  if world._departed then end_waits_on_removed(world) end
  local bucket = world._due[world._tick]
  for i = 1, bucket and #bucket or 0 do
    local wait = bucket[i]
    if wait then
      waits.wake(world, world._scripts[wait.script])
      waits.cancel(world, wait)
      wait.result = "timeout"
    end
  end
end

--- Stops listening for the events that nobody awaits any longer.
---@param world throng.World
function waits.sweep(world)
  for event, subjects in pairs(world._awaiting) do
    if next(subjects) == nil then
      world._awaiting[event] = nil
      listeners.count(world, event, -1)
    end
  end
end

notices.on("removed", function(world, id)
  while world._agent_waits[id] do
    waits.finish(world, world._agent_waits[id], "gone")
  end
  local agent = world._agents[id]
  for _, subjects in pairs(world._awaiting) do
    if subjects[agent] then
      world._departed = world._departed or {}
      table.insert(world._departed, agent)
      return
    end
  end
end)

notices.on("arrived", function(world, id)
  local wait = world._agent_waits[id]
  local result = wait and sorts[wait.sort].arrival
  if result then waits.finish(world, wait, result) end
end)

for notice, result in pairs { unreachable = "unreachable", target_gone = "gone" } do
  notices.on(notice, function(world, id)
    if world._agent_waits[id] then waits.finish(world, world._agent_waits[id], result) end
  end)
end

--- A goal's script gives orders within the wait of the behaviour that came to use the goal.
---@param world throng.World
---@param id number
local function interrupt(world, id)
  local wait, actor = world._agent_waits[id], world._script
  while wait do
    local below = wait.below
    local served = actor and actor.agent.id == id and actor.serial > wait.script and world._scripts[wait.script]
    if not (served and served.agent.id == id) then waits.finish(world, wait, "interrupted") end
    wait = below --[[@as throng.Wait]]
  end
end

notices.on("ordered", interrupt)
notices.on("resumed", interrupt)

return waits
