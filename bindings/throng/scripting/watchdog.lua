-- Stops a script that runs on and on. It catches mistakes, and is no sandbox.
--
-- A debug hook belongs to the whole Lua state, so this state does too. The hook is set only while scripts run, passes
-- on what a host's own hook asked for, and sees only interpreted code, which is why scripts are kept from the compiler.
local errors = require "throng.checks.errors"
local jit = require "jit"

local watchdog = {}

local INSTRUCTIONS = 20000 -- between checks of the clock
local LONGEST_INTERVAL = 0.05 -- seconds counted between two checks; one long call into C is no endless loop

local depth, stays_armed, armed = 0, false, false
local limits, began = {}, {} -- by depth, in seconds
local spent, last_check = 0, 0
local stopping_depth ---@type integer? the depth of the script that is being stopped
local host_hook, host_mask, host_count

--- The innermost script that is to blame for half of some script's limit.
---@return integer?
local function find_overrun()
  for level = 1, depth do
    if spent - began[level] >= limits[level] then
      for inner = depth, level, -1 do
        if spent - began[inner] >= limits[level] / 2 then return inner end
      end
    end
  end
end

local hook

---@param count? integer
local function set_hook(count)
  count = count or (host_count > 0 and host_count or INSTRUCTIONS)
  debug.sethook(hook, host_mask, count)
end

local function check_clock()
  local now = os.clock()
  spent, last_check = spent + math.min(now - last_check, LONGEST_INTERVAL), now
  local found = find_overrun()
  -- From now on at every instruction, or a loop around a pcall would swallow the error for ever.
  if found and not stopping_depth then set_hook(1) end
  stopping_depth = found or stopping_depth
end

function hook(event, line)
  if event == "count" then
    if stopping_depth ~= depth then check_clock() end
    local frame = stopping_depth == depth and debug.getinfo(2, "Sl")
    -- The binding is left to finish what it is doing.
    if frame and not errors.is_own(frame.source) then
      error(("%sthis looks like an endless loop, so the script was stopped"):format(errors.place(frame)), 0)
    end
    if host_count == 0 then return end
  end
  return host_hook(event, line)
end

local function arm()
  host_hook, host_mask, host_count = debug.gethook()
  -- A hook that was set from C could not be put back.
  if host_hook ~= nil and type(host_hook) ~= "function" then return end
  if not host_hook then
    host_mask, host_count = "", 0
  end
  armed = true
  set_hook()
end

local function disarm()
  armed = false
  if debug.gethook() ~= hook then return end -- a script has started a debugger
  if not host_hook then return debug.sethook() end
  debug.sethook(host_hook, host_mask, host_count)
end

--- Begins a script. `leave` must follow, whatever the script does.
---@param limit number seconds of processor time; infinite for no watch
function watchdog.enter(limit)
  depth = depth + 1
  limits[depth], began[depth] = limit, spent
  if not armed and limit < math.huge then arm() end
end

---@return boolean stopped whether the script ran too long
function watchdog.leave()
  local stopped = stopping_depth == depth
  depth = depth - 1
  if stopped then
    stopping_depth = nil
    for level = 1, depth do
      began[level] = began[level] + (spent - began[depth + 1])
    end
    if debug.gethook() == hook then set_hook() end
  end
  if armed and depth == 0 and not stays_armed then disarm() end
  return stopped
end

--- While this is on the hook stays set between scripts, which saves setting it for each of a tick's.
---@param on boolean
function watchdog.keep_armed(on)
  stays_armed = on
  if armed and depth == 0 and not on then disarm() end
end

---@param script function
---@param source? string only if it is from this file
---@param seen table<function, true>
local function keep_interpreted(script, source, seen)
  local info = debug.getinfo(script, "Su")
  seen[script] = true
  if info.what == "C" or info.linedefined < 0 or errors.is_own(info.source) then return end
  if source and info.source ~= source then return end
  jit.off(script, true)
  for i = 1, info.nups do
    local _, value = debug.getupvalue(script, i)
    if type(value) == "function" and not seen[value] then keep_interpreted(value, info.source, seen) end
  end
end

--- Keeps a Lua function where the hook can see it, with those inside it and those of its file that it closes over.
---@param script function
---@param limit number
function watchdog.expose(script, limit)
  if limit < math.huge then keep_interpreted(script, nil, {}) end
end

return watchdog
