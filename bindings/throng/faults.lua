-- Runs scripts so that an error in one harms neither the others nor the world.
local core = require "throng.core"

local faults = {}

---@class throng.World
---@field _on_error? fun(message: string, world: throng.World)
---@field _script_depth integer scripts that are running, one inside another
---@field _faults? string[] errors that wait to be raised

table.insert(core.hooks.created, function(world, options)
  world._on_error = options.on_error
  world._script_depth = 0
end)

---@param fault any
---@return string
local function with_traceback(fault) return debug.traceback(tostring(fault), 2) end

---@param world throng.World
---@param message string
local function report(world, message)
  local on_error = world._on_error
  if on_error then
    -- Unset meanwhile, or an on_error that sets off the same fault would never end.
    world._on_error = nil
    local handled, fault = pcall(on_error, message, world)
    world._on_error = on_error
    if handled then return end
    message = tostring(fault)
  end
  world._faults = world._faults or {}
  table.insert(world._faults, message)
end

--- Calls `script(...)`. Its error goes to `on_error`, or else waits for `faults.raise`.
---@param world throng.World
---@param script function
---@return boolean ok
function faults.call(world, script, ...)
  world._script_depth = world._script_depth + 1
  local ok, message = xpcall(script, with_traceback, ...)
  if not ok then report(world, message) end
  world._script_depth = world._script_depth - 1
  return ok
end

local RAISED_AT_ONCE = 5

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

return faults
