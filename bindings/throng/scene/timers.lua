-- A scene's `timers`, each of which emits the event of its name. They count ticks, so they repeat exactly.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local scenes = require "throng.scene.scenes"
local schema = require "throng.checks.schema"
local tasks = require "throng.scripting.tasks"

local scene_timers = {}

---@class throng.Timer
---@field name string
---@field after? number
---@field every? number the longest interval
---@field spread? number by how much one may be shorter
---@field ticks integer since a scene first declared it, and those that shorter intervals have gained
---@field fired boolean

---@class throng.World
---@field _timers throng.Timer[] in name order

---@class throng.Plan
---@field timers? throng.Timer[]

---@class throng.Scene
---@field timers? table<string, { after?: number, every?: throng.Range }> by name. Each emits the event of its name,
--- first at `after` seconds and then at intervals of `every`

local ROUNDING = 1e-9 -- seconds; 0.1 is due after three ticks, whichever way its last bit fell

local timer_keys = schema.new():field("after", check.not_negative):add("every", function(timer, value, path)
  local low, high = check.range(value, path)
  timer.every, timer.spread = high, check.positive(low, path) < high and high - low or nil
end)

scenes.keys:add("timers", function(plan, timers, path)
  plan.timers = {}
  for i, name in ipairs(check.sorted_names(timers, path)) do
    local timer, timer_path = { name = name, ticks = 0, fired = false }, errors.join(path, name)
    timer_keys:read(timer, timers[name], timer_path)
    if not (timer.after or timer.every) then errors.raise(timer_path, "needs 'after' or 'every'") end
    plan.timers[i] = timer
  end
end)

--- The only one of the old timers that is gone and was set like this new one, if no other new one is set like it.
---@param timer throng.Timer
---@param added throng.Timer[]
---@param dropped throng.Timer[]
---@return throng.Timer?
local function renamed_from(timer, added, dropped)
  local function alike(list)
    local found = {}
    for _, other in ipairs(list) do
      if other.after == timer.after and other.every == timer.every then found[#found + 1] = other end
    end
    return found
  end
  local candidates = alike(dropped)
  return #candidates == 1 and #alike(added) == 1 and candidates[1] or nil
end

--- Gives each timer the elapsed time of the old one that it is, by its name or else by a plain rename.
---@param timers throng.Timer[]
---@param old table<string, throng.Timer>
function scene_timers.take_over(timers, old)
  local kept, added, dropped = {}, {}, {}
  for _, timer in ipairs(timers) do
    kept[timer.name], added[#added + 1] = true, not old[timer.name] and timer or nil
  end
  for name, timer in pairs(old) do
    if not kept[name] then dropped[#dropped + 1] = timer end
  end
  for _, timer in ipairs(timers) do
    local before = old[timer.name] or renamed_from(timer, added, dropped) or { ticks = 0 }
    timer.ticks, timer.fired = before.ticks, before.fired == true
  end
end

table.insert(core.hooks.applied, function(world, plan)
  local old = {}
  for _, timer in ipairs(world._timers or {}) do
    old[timer.name] = timer
  end
  world._timers = plan.timers or {}
  scene_timers.take_over(world._timers, old)
end)

--- How many of its moments lie within that many ticks.
---@param timer throng.Timer
---@param ticks integer
---@return integer
local function moments(timer, ticks)
  local past_first = ticks / lib.THRONG_TICKS_PER_SECOND - (timer.after or timer.every) + ROUNDING
  if past_first < 0 then return 0 end
  return timer.every and 1 + math.floor(past_first / timer.every) or 1
end

---@param world throng.World
---@param names string[]
---@param inner? throng.SavedTask
local function fire(world, names, inner)
  local task = tasks.begin(world, "timers")
  task.list = names
  tasks.resume(world, inner)
  while task.at < #names and tasks.goes_on(world, task) do
    task.at = task.at + 1
    events.emit(world, names[task.at])
  end
  tasks.finish(world, task)
end

tasks.sorts.timers = {
  describe = function(task) return { left = tasks.items_left(task) } end,
  is_valid = function(saved) return tasks.is_list(saved.left, "string") end,
  resume = function(world, saved) fire(world, saved.left, saved.inner) end,
}

--- Draws the length of the interval that now begins, by skipping a part of it.
---@param world throng.World
---@param timer throng.Timer
local function shorten_interval(world, timer)
  local most = math.min(timer.spread, timer.every - 2 / lib.THRONG_TICKS_PER_SECOND) * lib.THRONG_TICKS_PER_SECOND
  timer.ticks = timer.ticks + math.floor(math.max(most, 0) * lib.throng_world_random(world._handle))
end

--- All are advanced before any fires, since a handler may apply a scene, which takes over their state.
---@param world throng.World
function scene_timers.tick(world)
  local timers, firing = world._timers, nil
  for i = 1, #timers do
    local timer = timers[i]
    if timer.spread and timer.ticks == 0 and not timer.after then shorten_interval(world, timer) end
    timer.ticks = timer.ticks + 1
    -- One that a reload moved into the past fires at once, if it never has.
    local seen = timer.fired and (timer.every and moments(timer, timer.ticks - 1) or 1) or 0
    if moments(timer, timer.ticks) > seen then
      timer.fired, firing = true, firing or {}
      firing[#firing + 1] = timer.name
      if timer.spread then shorten_interval(world, timer) end
    end
  end
  if firing then fire(world, firing) end
end

return scene_timers
