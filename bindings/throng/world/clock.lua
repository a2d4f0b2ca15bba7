-- Ticks, and the scripts that follow each: events, timers, behaviours, and then the scene's `update`.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local faults = require "throng.scripting.faults"
local ffi = require "ffi"
local file_watch = require "throng.world.file_watch"
local lib = require "throng.ffi.library"
local roots = require "throng.scripting.roots"
local scenes = require "throng.scene.scenes"
local scripts = require "throng.scripting.scripts"
local tasks = require "throng.scripting.tasks"
local timers = require "throng.scene.timers"
local watchdog = require "throng.scripting.watchdog"

---@class throng.World
---@field _tick integer finished ticks, counted here because C's 64-bit count would be boxed
---@field _pipelined? boolean
---@field _update? throng.Listener
local World = core.World

---@class throng.Scene
---@field update? fun(world: throng.World, dt: number) `function(world, dt)`, run after every tick

---@class throng.Plan
---@field update? fun(world: throng.World, dt: number)

local TICK_SECONDS = 1 / lib.THRONG_TICKS_PER_SECOND
local due = ffi.new("int32_t[1]")

scenes.keys:field("update", check.callback)

table.insert(core.hooks.created, function(world, options)
  world._tick, world._restore_count, world._pipelined = 0, 0, options.pipelined
end)

table.insert(core.hooks.applied, function(world, plan)
  local stopped = not plan.changed and world._stopped[world._update] or nil
  world._update = { handler = plan.update, root = world._roots[roots.SCENE] }
  world._stopped[world._update] = stopped
end)

--- Snapshots hold these numbers.
local EVENTS, TIMERS, BEHAVIORS, UPDATE = 1, 2, 3, 4

---@param world throng.World
---@param task throng.Task
---@param stage integer
---@return boolean
local function begins(world, task, stage)
  if task.at >= stage or not tasks.goes_on(world, task) then return false end
  task.at = stage
  return true
end

---@param world throng.World
---@param saved? throng.SavedTask
local function run_stages(world, saved)
  local task = tasks.begin(world, "tick")
  watchdog.keep_armed(true)
  if saved then
    task.at = saved.stage
    tasks.resume(world, saved.inner)
  end
  if begins(world, task, EVENTS) then events.dispatch(world) end
  if begins(world, task, TIMERS) then timers.tick(world) end
  if begins(world, task, BEHAVIORS) then scripts.tick(world) end
  if begins(world, task, UPDATE) and world._update.handler then
    faults.call(world, world._update, false, world._update.handler, world, TICK_SECONDS)
  end
  watchdog.keep_armed(false)
  tasks.finish(world, task)
end

tasks.sorts.tick = {
  describe = function(task) return { stage = task.at, before_behaviors = task.at < BEHAVIORS } end,
  is_valid = function(saved) return tasks.is_count(saved.stage) end,
  resume = run_stages,
}

---@param world throng.World
local function run_scripts(world)
  world._tick = world._tick + 1
  run_stages(world)
  if world._unfinished then tasks.resume_unfinished(world) end
end

--- The errors of its scripts wait for a call that may raise them, which a mere query should not.
---@param world throng.World
local function join(world)
  world._join = nil
  core.check(world, "world:update:", lib.throng_world_finish_tick(world._handle))
  run_scripts(world)
end

---@param world throng.World
---@param path string
---@return any handle
local function enter_from_host(world, path)
  local handle = core.peek(world, path)
  if world._script_depth > 0 then errors.raise(path, "a world cannot be advanced from inside its own scripts") end
  world._task_count = 0 -- an interrupt may have left some
  return handle
end

--- Stops early if an error is to be raised, or a script closes the world.
---@param world throng.World
---@param path string
---@param count integer
---@param leave_last_running? boolean
local function run_ticks(world, path, count, leave_last_running)
  for i = 1, count do
    if world._join then join(world) end
    if world._unfinished then tasks.resume_unfinished(world) end
    if world._faults or not world._handle then break end
    if leave_last_running and i == count then
      core.check(world, path, lib.throng_world_begin_tick(world._handle))
      world._join = join
    else
      core.check(world, path, lib.throng_world_step(world._handle, 1))
      run_scripts(world)
    end
  end
  faults.raise(world)
end

--- Runs the ticks that are due after `dt` seconds: at most 8, dropping the rest.
---@param dt number seconds
function World:update(dt)
  local handle = enter_from_host(self, "world:update:")
  core.check(self, "world:update:", lib.throng_world_elapse(handle, check.not_negative(dt, "world:update: dt"), due))
  local count = due[0]
  if self._watch then file_watch.poll(self, dt) end
  run_ticks(self, "world:update:", count, self._pipelined)
end

--- Runs exactly that many ticks, or one. They are finished on return.
---@param count? integer 1 by default
function World:step(count)
  enter_from_host(self, "world:step:")
  count = count == nil and 1 or check.integer(count, "world:step: count")
  if self._join then join(self) end
  if self._watch and self._handle then file_watch.poll(self, count * TICK_SECONDS) end
  run_ticks(self, "world:step:", count)
end

--- Ticks so far, at 30 a second.
---@return integer
function World:tick()
  core.enter(self, "world:tick:")
  return self._tick
end

--- Simulated seconds so far.
---@return number
function World:time()
  core.enter(self, "world:time:")
  return self._tick / lib.THRONG_TICKS_PER_SECOND
end
