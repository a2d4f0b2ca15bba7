-- Seconds, for trials and benchmarks.
local ffi = require "ffi"

if ffi.os == "Windows" then return { wall = os.clock, processor = os.clock } end

if not pcall(ffi.typeof, "trial_timespec") then
  ffi.cdef [[
  typedef struct { long seconds, nanoseconds; } trial_timespec;
  int trial_clock(int clock, trial_timespec *time) asm("clock_gettime");
  ]]
end

local CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID = 1, 2
if ffi.os == "OSX" then
  CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID = 6, 12
end
local time = ffi.new "trial_timespec"

local function reader(clock)
  return function()
    ffi.C.trial_clock(clock, time)
    return tonumber(time.seconds) + tonumber(time.nanoseconds) * 1e-9
  end
end

return { wall = reader(CLOCK_MONOTONIC), processor = reader(CLOCK_PROCESS_CPUTIME_ID) }
