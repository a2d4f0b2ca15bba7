-- Runs coroutines and trees for agents: after each tick those whose waits have ended, oldest first.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local faults = require "throng.scripting.faults"
local frames = require "throng.coroutines.frames"
local lib = require "throng.ffi.library"
local new_table = require "table.new"
local notices = require "throng.ffi.notices"
local tasks = require "throng.scripting.tasks"
local waits = require "throng.scripting.waits"
local watchdog = require "throng.scripting.watchdog"

local scripts = {}

--- A behaviour that keeps its state as data, such as a tree. `advance` is called at the start and whenever one of its
--- waits has ended, and returns true when it is over. In it, a call that waits returns its wait at once.
---@class throng.StateMachine
---@field advance fun(self, state: table, agent: throng.Agent, world: throng.World, script: throng.Script): boolean
---@field kind fun(self): string

---@alias throng.Behavior fun(agent: throng.Agent, world: throng.World)|throng.StateMachine

---@class throng.Script
---@field serial integer
---@field name string for messages
---@field agent throng.Agent
---@field behavior throng.Behavior
---@field root throng.Root
---@field waits throng.Wait[] those that are not over
---@field thread? thread of a function
---@field state? table of a state machine
---@field newest? throng.Wait the one that it has just begun, or that a coroutine is in
---@field held_at_call? boolean a coroutine that was suspended has come to a call that waits
---@field acting? table the state of the node whose action is running
---@field frames? throng.Frame[] that a restore has yet to enter
---@field call_to_repeat? throng.Frame the innermost of them, if it was held at a call
---@field inner? throng.SavedTask what it was in the middle of when it was saved
---@field address? number of the thread
---@field blamed? string where a state machine would have an error placed just now, as in "town.lua:12: "
---@field on_end? fun(script: throng.Script)
---@field ready? boolean it has something to do
---@field running? boolean
---@field suspended? boolean
---@field stopped? boolean
---@field failed? boolean
local Script = {}
Script.__index = Script

---@class throng.World
---@field _agent_scripts table<number, throng.Script[]> by agent id
---@field _runaways table<throng.Behavior, true> the behaviours that the watchdog has stopped since the scene changed
---@field _restarted? throng.Script[] those whose `restarted` event is still to come
---@field _waking? boolean

local WAKING_ROUNDS = 8 -- of scripts waking each other by events; the rest waits for the next tick

table.insert(core.hooks.created, function(world) world._agent_scripts = {} end)

table.insert(core.hooks.applied, function(world, plan)
  if plan.changed then world._runaways = {} end
end)

--- The wait that has begun since the last call, if one has.
---@return throng.Wait?
function Script:take_wait()
  local wait = self.newest
  self.newest = nil
  return wait
end

--- Stands for the call that it was saved in, with what that call had set going.
---@param script throng.Script
---@return any ...
local function finish_call(script)
  local inner = script.inner
  script.inner = nil
  local result = tasks.resume(script.agent._world, inner)
  if not script.newest then return frames.results(result) end
  if not script.thread then return script.newest end
  if inner then coroutine.yield() end
  return waits.results(script)
end

--- Calls a node's action or, after a restore, goes on with the one that was saved in.
---@param state table the node's
---@param action function
---@return any result
function Script:act(state, action, ...)
  local list = self.acting == state and self.frames
  local result
  self.acting = state
  if list then
    self.frames = nil
    result = frames.call(frames.resume, list, core.uncompiled(function() return finish_call(self) end))
  else
    result = frames.call(action, ...)
  end
  self.acting = nil
  return result
end

--- Lets go of a wait for good. If it is a walk that is not over, the agent stops.
---@param wait throng.Wait
function Script:drop(wait)
  waits.cancel(self.agent._world, wait)
  waits.recycle(wait)
end

--- Forgets a tree's state, if there is one, and drops all that it waits for.
---@param state table|false|nil
function Script:abort(state)
  if not state then return end
  for i = 1, table.maxn(state) do
    self:abort(state[i])
    state[i] = false
  end
  self:abort(state.child)
  if state.wait then self:drop(state.wait) end
  state.child, state.wait = false, false
end

--- False once it has been stopped or suspended. It should then return, and will be advanced again if it is resumed.
---@return boolean
function Script:active()
  if self.inner then return true end -- on its way back to the action that it was saved in
  if self.suspended then self.ready = true end
  return not (self.stopped or self.suspended) and self.agent._world._handle ~= nil
end

---@param value any
---@return boolean
function scripts.is_tree(value)
  return type(value) == "table" and type(value.advance) == "function" and value.kind ~= nil
end

---@param value any
---@param path string
---@return throng.Behavior
function scripts.check(value, path)
  if type(value) ~= "function" and not scripts.is_tree(value) then
    errors.expected(path, "a function or a tree", value)
  end
  return value
end

---@type table<function, true> weak
scripts.restartable = setmetatable({}, { __mode = "k" })

--- Marks a behaviour as safe to run twice.
---
--- Where it cannot be resumed, a restore then starts it from the top.
---@generic F: function
---@param behavior F
---@return F
function scripts.mark_restartable(behavior)
  scripts.restartable[check.callback(behavior, "throng.restartable:")] = true
  return behavior
end

--- One that is in no world yet.
---@param agent throng.Agent
---@param root throng.Root
---@param name string
---@param serial integer
---@return throng.Script
function scripts.new(agent, root, name, serial)
  local script = new_table(0, 8) -- enough for one that waits; 10,000 are made at a restore
  script.serial, script.name, script.agent, script.waits = serial, name, agent, new_table(2, 0)
  script.root, script.behavior = root, root.behavior
  return setmetatable(script, Script)
end

---@param script throng.Script
function scripts.add(script)
  local world, id = script.agent._world, script.agent.id
  local others = world._agent_scripts[id]
  world._scripts[script.serial], world._agent_scripts[id] = script, others or { script }
  if others then others[#others + 1] = script end
  lib.throng_agent_watch(world._handle, id, true)
end

--- Has the behaviour run for the agent, from the end of this tick or the next, until it ends or the agent is removed.
---@param agent throng.Agent
---@param root throng.Root
---@param name string for messages
---@param serial? integer
---@return throng.Script
function scripts.start(agent, root, name, serial)
  local world = agent._world
  if not serial then world._serial = world._serial + 1 end
  local script = scripts.new(agent, root, name, serial or world._serial)
  scripts.add(script)
  waits.wake(world, script)
  return script
end

--- Has `restarted` follow the reload or the restore in hand.
---@param script throng.Script
function scripts.note_restart(script)
  local world = script.agent._world
  world._restarted = world._restarted or {}
  table.insert(world._restarted, script)
end

---@param world throng.World
function scripts.emit_restarts(world)
  local restarted, restore_count = world._restarted, world._restore_count
  world._restarted = nil
  for _, script in ipairs(restarted or {}) do
    if world._handle and world._restore_count == restore_count then
      events.emit(world, "restarted", script.agent, script.name:match("^'(.*)'$") or script.name)
    end
  end
end

--- One that is running goes on to its next wait, and no further. Stopping it again does nothing.
---@param script throng.Script
function scripts.stop(script)
  if script.stopped then return end
  local world, id = script.agent._world, script.agent.id
  script.stopped = true
  while script.waits[1] do
    waits.cancel(world, script.waits[1])
  end
  local list = world._agent_scripts[id]
  waits.drop(list, script)
  world._scripts[script.serial], world._agent_scripts[id] = nil, list[1] and list
  if script.on_end then script.on_end(script) end
end

--- Lets a suspended script go on.
---@param script throng.Script
function scripts.resume(script)
  if not script.suspended then return end
  script.suspended = false
  if script.ready then
    script.ready = false
    waits.wake(script.agent._world, script)
  end
end

notices.on("removed", function(world, id)
  while world._agent_scripts[id] do
    scripts.stop(world._agent_scripts[id][1])
  end
end)

---@param world throng.World
---@param script throng.Script
---@param message string
local function fail(world, script, message)
  if script.blamed then message = script.blamed .. errors.cause(message) end
  script.failed = true
  scripts.stop(script)
  faults.report_once(world, script.name, message, ("\n\tin the behaviour %s of %s"):format(script.name, script.agent))
end

--- Makes the coroutine of a function that was restored, which until it is needed is only its frames.
---@param script throng.Script
function scripts.enter_frames(script)
  local list = script.frames
  if not list or type(script.behavior) ~= "function" then return end
  script.frames, script.thread = nil, coroutine.create(frames.resume)
  script.call_to_repeat = frames.is_call_to_repeat(list[1]) and list[1] or nil
  coroutine.resume(script.thread, list, function()
    coroutine.yield()
    local call = script.call_to_repeat
    if not call then return finish_call(script) end
    script.call_to_repeat = nil
    return call.callee(unpack(call, 1, call.count))
  end)
end
require("jit").off(scripts.enter_frames, true)

local ASIDE = {}

--- Runs a job on the host's stack, with the coroutine that has asked for it suspended meanwhile.
---@param job fun(thread: thread)
function scripts.step_aside(job) coroutine.yield(ASIDE, job) end

---@param world throng.World
---@param script throng.Script
---@return boolean ok
---@return any over_or_message
local function advance(world, script)
  local behavior = script.behavior
  if type(behavior) == "table" then
    script.state = script.state or {}
    local state = script.state
    return xpcall(frames.call, faults.with_traceback, behavior.advance, behavior, state, script.agent, world, script)
  end
  if script.frames then scripts.enter_frames(script) end
  local thread = script.thread
  local ok, fault, job
  if thread then
    ok, fault, job = coroutine.resume(thread)
  else
    thread = coroutine.create(behavior --[[@as function]])
    script.thread = thread
    ok, fault, job = coroutine.resume(thread, script.agent, world)
  end
  while ok and fault == ASIDE do
    job(thread)
    ok, fault, job = coroutine.resume(thread)
  end
  if not ok then return false, debug.traceback(thread, tostring(fault)) end
  return true, coroutine.status(thread) == "dead"
end

---@param world throng.World
---@param script throng.Script
local function run(world, script)
  local task, was_waking = tasks.begin(world, "script", script), world._waking
  script.ready, script.running, world._waking = false, true, true
  world._script, world._script_depth = script, world._script_depth + 1
  watchdog.enter(world._limit)
  local ok, result = advance(world, script)
  if watchdog.leave() then world._runaways[script.behavior] = true end
  if world._handle then notices.drain(world) end
  world._script, world._script_depth = nil, world._script_depth - 1
  script.running = false
  tasks.finish(world, task)
  if not ok then
    fail(world, script, result)
  elseif result then
    scripts.stop(script)
  elseif not (script.waits[1] or script.stopped) then
    waits.wake(world, script) -- after a bare coroutine.yield
  end
  world._waking = was_waking
end

tasks.sorts.script = {
  describe = function(task) return { serial = task.subject.serial } end,
  is_valid = function() return true end,
  resume = function(world, saved)
    local script, inner = saved.script, saved.inner
    if script then
      script.inner = inner
      run(world, script)
      inner, script.inner = script.inner, nil
    end
    local was_waking = world._waking
    world._waking = true
    tasks.resume(world, inner) -- unless the script has: it may have been restarted, or saved outside an action
    world._waking = was_waking
  end,
}

---@param world throng.World
---@param script? throng.Script
local function run_if_ready(world, script)
  if not (script and script.ready) or script.suspended or script.running then return end
  if not world._runaways[script.behavior] then return run(world, script) end
  script.failed = true
  scripts.stop(script)
end

--- A behaviour that emits an event must first get to its next wait, or it would miss the answer.
---@param world throng.World
---@param saved? throng.SavedTask
local function run_woken(world, saved)
  if world._waking then return end
  local task = tasks.begin(world, "woken")
  world._waking, task.list, task.last = true, saved and saved.left or false, saved and saved.round or 0
  if saved then tasks.resume(world, saved.inner) end
  while tasks.goes_on(world, task) do
    if task.list and task.list[task.at + 1] then
      task.at = task.at + 1
      run_if_ready(world, world._scripts[task.list[task.at]])
    elseif world._woken[1] and task.last < WAKING_ROUNDS then
      task.list, task.at, task.last, world._woken = world._woken, 0, task.last + 1, {}
    else
      if world._woken[1] then world._woken = {} end
      break
    end
  end
  world._waking = false
  tasks.finish(world, task)
end

tasks.sorts.woken = {
  describe = function(task) return { left = tasks.items_left(task), round = task.last } end,
  is_valid = function(saved) return tasks.is_list(saved.left, "number") and tasks.is_count(saved.round) end,
  resume = run_woken,
}

function events.notify_waiting(world, name, ...)
  waits.notify(world, name, ...)
  if world._woken[1] then run_woken(world) end
end

---@param world throng.World
---@param ready integer[] sorted
---@param inner? throng.SavedTask
local function run_ready(world, ready, inner)
  local task = tasks.begin(world, "behaviors")
  task.list = ready
  if inner then tasks.resume(world, inner) end
  while tasks.goes_on(world, task) do
    if world._woken[1] then run_woken(world) end
    local serial = ready[task.at + 1]
    if not (serial and tasks.goes_on(world, task)) then break end
    repeat
      task.at = task.at + 1
    until ready[task.at + 1] ~= serial
    run_if_ready(world, world._scripts[serial])
  end
  if tasks.goes_on(world, task) then waits.sweep(world) end
  tasks.finish(world, task)
end

tasks.sorts.behaviors = {
  describe = function(task) return { left = tasks.items_left(task) } end,
  is_valid = function(saved) return tasks.is_list(saved.left, "number") end,
  resume = function(world, saved) run_ready(world, saved.left, saved.inner) end,
}

--- Runs the behaviours whose waits this tick has ended.
---@param world throng.World
function scripts.tick(world)
  waits.tick(world)
  local ready = world._ready
  if not ready[1] then return waits.sweep(world) end
  world._ready = {}
  table.sort(ready)
  run_ready(world, ready)
end

return scripts
