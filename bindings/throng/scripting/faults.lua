-- Runs scripts so that an error in one harms neither the others nor the world.
local core = require "throng.ffi.core"
local frames = require "throng.coroutines.frames"
local tasks = require "throng.scripting.tasks"
local watchdog = require "throng.scripting.watchdog"

local faults = {}

---@class throng.World
---@field _on_error? fun(message: string, world: throng.World)
---@field _limit number seconds that one script may run for
---@field _script_depth integer scripts that are running, one inside another
---@field _script? throng.Script the innermost, if it is a behaviour
---@field _stopped table<throng.Listener, true> weak: those that have failed since the scene last changed
---@field _reported table<string, true> where scripts have failed since then
---@field _active_errors string[] their errors
---@field _reload_error? string why the last reload on saving was refused
---@field _faults? string[] errors that wait to be raised
local World = core.World

local MOST_ACTIVE_ERRORS = 20
local RAISED_AT_ONCE = 5
local SETTING_UP_FACTOR = 3

---@param world throng.World
local function clear_errors(world)
  world._stopped, world._reported, world._active_errors = setmetatable({}, { __mode = "k" }), {}, {}
end

--- Seconds that one script may run for.
---@param options throng.Options
---@return number
function faults.limit(options) return options.watchdog == false and math.huge or options.watchdog or 1 end

--- The same, for a scene's file and its `start`.
---@param limit number
---@return number
function faults.setting_up_limit(limit) return SETTING_UP_FACTOR * limit end

table.insert(core.hooks.created, function(world, options)
  world._on_error, world._limit, world._script_depth = options.on_error, faults.limit(options), 0
  clear_errors(world)
end)

table.insert(core.hooks.applied, function(world, plan)
  world._reload_error = nil
  if plan.changed then clear_errors(world) end
end)

--- An error handler for xpcall.
---@param fault any
---@return string
function faults.with_traceback(fault) return debug.traceback(tostring(fault), 2) end

--- Tells `on_error`. Without one, or if that fails too, the error waits for `faults.raise`.
---@param world throng.World
---@param message string
function faults.notify(world, message)
  local on_error, script = world._on_error, world._script
  if on_error then
    -- Unset meanwhile, or an on_error that sets off the same fault would never end.
    world._on_error, world._script, world._script_depth = nil, nil, world._script_depth + 1
    local handled, fault = pcall(on_error, message, world)
    world._on_error, world._script, world._script_depth = on_error, script, world._script_depth - 1
    if handled then return end
    message = tostring(fault)
  end
  world._faults = world._faults or {}
  table.insert(world._faults, message)
end

--- Tells of a script's error, which stands until the scene changes.
---@param world throng.World
---@param message string
function faults.report(world, message)
  if #world._active_errors < MOST_ACTIVE_ERRORS then table.insert(world._active_errors, message) end
  faults.notify(world, message)
end

--- Tells of something that stands until the scene changes, but is never raised.
---@param world throng.World
---@param message string
function faults.warn(world, message)
  if #world._active_errors < MOST_ACTIVE_ERRORS then table.insert(world._active_errors, message) end
  if world._on_error then faults.notify(world, message) end
end

--- A whole crowd may share a mistake, which is told once.
---@param world throng.World
---@param name string of the script
---@param message string
---@param context? string for the end of the message
function faults.report_once(world, name, message, context)
  local where = name .. (message:match("^[^\n]-:%d+:") or "")
  if world._reported[where] then return end
  world._reported[where] = true
  faults.report(world, message .. (context or ""))
end

--- Calls `script(...)` under the watchdog, and leaves its error to the caller.
---@param world throng.World
---@param limit number seconds
---@param owner throng.Listener
---@param script function
---@return boolean ok
---@return string? message with a traceback
---@return boolean ran_away
function faults.try(world, limit, owner, script, ...)
  local outer, task = world._script, tasks.begin(world, "call", owner)
  world._script, world._script_depth = nil, world._script_depth + 1
  watchdog.enter(limit)
  local ok, message = xpcall(frames.call, faults.with_traceback, script, ...)
  local ran_away = watchdog.leave()
  world._script, world._script_depth = outer, world._script_depth - 1
  tasks.finish(world, task)
  return ok, message, ran_away
end

--- Calls a handler. If it fails it is reported, and is not called again until the scene changes, unless the event was
--- about one agent: then it is still called for the others.
---@param world throng.World
---@param listener throng.Listener
---@param about_agent boolean
---@param script function its handler
function faults.call(world, listener, about_agent, script, ...)
  if world._stopped[listener] then return end
  local ok, message, ran_away = faults.try(world, world._limit, listener, script, ...)
  if ok then return end
  if ran_away or not about_agent then world._stopped[listener] = true end
  local info = debug.getinfo(script, "S")
  faults.report_once(world, ("%s:%d"):format(info.short_src, info.linedefined), message --[[@as string]])
end

--- The rest of a handler that was saved in. Without its frames, it counts as finished.
tasks.sorts.call = {
  describe = function(task)
    local serial = task.subject.serial_of_start
    return { set_by_start = serial and -serial }
  end,
  is_valid = function(saved) return tasks.is_count(saved.set_by_start or 0) end,
  resume = function(world, saved)
    if not saved.frames then return tasks.resume(world, saved.inner) end
    local innermost = core.uncompiled(function() return frames.results(tasks.resume(world, saved.inner)) end)
    local owner = { root = saved.root, serial_of_start = saved.set_by_start and -saved.set_by_start }
    faults.call(world, owner, true, frames.resume, saved.frames, innermost)
  end,
}

--- Raises the errors that wait, unless the caller is itself a script: then they are for the host's call to raise.
---@param world throng.World
function faults.raise(world)
  local messages = world._faults
  if not messages or world._script_depth > 0 then return end
  world._faults = nil
  local text = table.concat(messages, "\n", 1, math.min(#messages, RAISED_AT_ONCE))
  if #messages > RAISED_AT_ONCE then text = ("%s\n(and %d more errors)"):format(text, #messages - RAISED_AT_ONCE) end
  error(text, 0)
end

--- An array of what is wrong now, for a host to show.
---
--- A save that was refused comes first, then the errors of scripts that are stopped.
---@return string[]
function World:faults()
  core.peek(self, "world:faults:")
  local messages = { self._reload_error }
  for _, message in ipairs(self._active_errors) do
    messages[#messages + 1] = message
  end
  return messages
end

return faults
