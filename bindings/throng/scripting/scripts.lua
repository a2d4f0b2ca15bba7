-- Runs coroutines and trees for agents: after each tick those whose waits have ended, oldest first.
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local faults = require "throng.scripting.faults"
local lib = require "throng.ffi.library"
local notices = require "throng.ffi.notices"
local waits = require "throng.scripting.waits"
local watchdog = require "throng.scripting.watchdog"

local scripts = {}

--- A behaviour that keeps its state as data, such as a tree. `advance` is called at the start and whenever one of its
--- waits has ended, and returns true when it is over. In it, a call that waits returns its wait at once.
---@class throng.StateMachine
---@field advance fun(self, state: table, agent: throng.Agent, world: throng.World, script: throng.Script): boolean

---@alias throng.Behavior fun(agent: throng.Agent, world: throng.World)|throng.StateMachine

---@class throng.Script
---@field serial integer
---@field name string for messages
---@field agent throng.Agent
---@field behavior throng.Behavior
---@field waits throng.Wait[] those that are not over
---@field thread? thread of a function
---@field state? table of a state machine
---@field newest? throng.Wait the one that a state machine has just begun
---@field listeners? table<throng.Listener, string> weak: the handlers that it has set, with their events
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
---@field _reported table<string, true> where scripts have failed since the scene last changed
---@field _runaways table<throng.Behavior, true> the behaviours that the watchdog has stopped since then
---@field _waking? boolean

local WAKING_ROUNDS = 8 -- of scripts waking each other by events; the rest waits for the next tick

table.insert(core.hooks.created, function(world) world._agent_scripts = {} end)

table.insert(core.hooks.applied, function(world, plan)
  if plan.changed then
    world._reported, world._runaways = {}, {}
  end
end)

--- The wait that has begun since the last call, if one has.
---@return throng.Wait?
function Script:take_wait()
  local wait = self.newest
  self.newest = nil
  return wait
end

--- Lets go of a wait for good. If it is a walk that is not over, the agent stops.
---@param wait throng.Wait
function Script:drop(wait)
  waits.cancel(self.agent._world, wait)
  waits.recycle(wait)
end

--- False once it has been stopped or suspended. It should then return, and will be advanced again if it is resumed.
---@return boolean
function Script:active()
  if self.suspended then self.ready = true end
  return not (self.stopped or self.suspended) and self.agent._world._handle ~= nil
end

---@param value any
---@param path string
---@return throng.Behavior
function scripts.check(value, path)
  if type(value) ~= "function" and not (type(value) == "table" and type(value.advance) == "function") then
    errors.expected(path, "a function or a tree", value)
  end
  return value
end

---@class throng.ScriptOptions
---@field name string
---@field on_end? fun(script: throng.Script) runs no script
---@field serial? integer

--- Has the behaviour run for the agent, from the end of this tick or the next, until it ends or the agent is removed.
---@param agent throng.Agent
---@param behavior throng.Behavior
---@param options throng.ScriptOptions
---@return throng.Script
function scripts.start(agent, behavior, options)
  local world, id = agent._world, agent.id
  if not options.serial then world._serial = world._serial + 1 end
  local script = setmetatable({
    serial = options.serial or world._serial,
    name = options.name,
    agent = agent,
    behavior = behavior,
    waits = {},
    on_end = options.on_end,
    ready = false,
    running = false,
  }, Script)
  world._scripts[script.serial] = script
  world._agent_scripts[id] = world._agent_scripts[id] or {}
  table.insert(world._agent_scripts[id], script)
  lib.throng_agent_watch(world._handle, id, true)
  waits.wake(world, script)
  return script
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

--- A whole crowd may share the mistake, which is told once.
---@param world throng.World
---@param script throng.Script
---@param message string
local function fail(world, script, message)
  if script.blamed then message = script.blamed .. message:gsub("^[^\n]-%.lua:%d+: ", "", 1) end
  local where = script.name .. (message:match("^[^\n]-:%d+:") or message:match("^[^\n]*"))
  script.failed = true
  scripts.stop(script)
  if world._reported[where] then return end
  world._reported[where] = true
  faults.report(world, ("%s\n\tin the behaviour %s of %s"):format(message, script.name, script.agent))
end

---@param world throng.World
---@param script throng.Script
---@return boolean ok
---@return any over_or_message
local function advance(world, script)
  local behavior, thread = script.behavior, script.thread
  if type(behavior) == "table" then
    script.state = script.state or {}
    return xpcall(behavior.advance, faults.with_traceback, behavior, script.state, script.agent, world, script)
  end
  local ok, fault
  if thread then
    ok, fault = coroutine.resume(thread)
  else
    thread = coroutine.create(behavior --[[@as function]])
    script.thread = thread
    ok, fault = coroutine.resume(thread, script.agent, world)
  end
  if not ok then return false, debug.traceback(thread, tostring(fault)) end
  return true, coroutine.status(thread) == "dead"
end

---@param world throng.World
---@param script? throng.Script
local function run(world, script)
  if not (script and script.ready and world._handle) or script.suspended or script.running then return end
  if world._runaways[script.behavior] then
    script.failed = true
    return scripts.stop(script)
  end
  script.ready, script.running = false, true
  world._script, world._script_depth = script, world._script_depth + 1
  watchdog.enter(world._limit)
  local ok, result = advance(world, script)
  if watchdog.leave() then world._runaways[script.behavior] = true end
  if world._handle then notices.drain(world) end
  world._script, world._script_depth = nil, world._script_depth - 1
  script.running = false
  if not ok then
    fail(world, script, result)
  elseif result then
    scripts.stop(script)
  elseif not (script.waits[1] or script.stopped) then
    waits.wake(world, script) -- after a bare coroutine.yield
  end
end

--- A behaviour that emits an event must first get to its next wait, or it would miss the answer.
---@param world throng.World
local function run_woken(world)
  if world._waking then return end
  world._waking = true
  local restore_count = world._restore_count
  for _ = 1, WAKING_ROUNDS do
    local woken = world._woken
    if not woken[1] then break end
    world._woken = {}
    for _, serial in ipairs(woken) do
      if world._restore_count == restore_count then run(world, world._scripts[serial]) end
    end
  end
  world._waking = false
  if world._woken[1] then world._woken = {} end
end

function events.notify_waiting(world, name, ...)
  waits.notify(world, name, ...)
  if world._woken[1] then run_woken(world) end
end

table.insert(core.hooks.tick, function(world)
  waits.tick(world)
  local ready, restore_count = world._ready, world._restore_count
  if ready[1] then
    world._ready = {}
    table.sort(ready)
    for i = 1, #ready do
      world._waking = true
      if ready[i] ~= ready[i - 1] then run(world, world._scripts[ready[i]]) end
      world._waking = false
      if world._woken[1] then run_woken(world) end
      if world._restore_count ~= restore_count then return end
    end
  end
  if next(world._awaiting) then waits.sweep(world) end
end)

return scripts
