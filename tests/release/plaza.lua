-- Prints the nanoseconds per agent and 0.1 s on the plaza, on one thread: plaza.lua COUNT STEPS
-- It needs nothing but throng and the trials' cases, so it runs on every system.
local cases = require "tests.trials.cases"
local engine = require "tests.trials.engines.throng"
local ffi = require "ffi"

local WARM_UP = 20 -- steps

ffi.cdef "void *GetCurrentProcess(void); int GetProcessTimes(void *, int64_t *, int64_t *, int64_t *, int64_t *);"

--- On Windows, os.clock gives the time of the wall clock.
local function processor_seconds()
  if ffi.os ~= "Windows" then return os.clock() end
  local times = ffi.new "int64_t[4]" -- creation, exit, kernel and user, in 100 ns
  assert(ffi.C.GetProcessTimes(ffi.C.GetCurrentProcess(), times, times + 1, times + 2, times + 3) ~= 0)
  return tonumber(times[2] + times[3]) * 1e-7
end

local count, steps = tonumber(arg[1]), tonumber(arg[2])
local sim = engine(cases.plaza(count, 1), { tier = "mid", threads = 1 })

local function advance(times)
  local started = processor_seconds()
  for _ = 1, times do
    sim.advance(function() end)
  end
  return processor_seconds() - started
end

advance(WARM_UP)
print(advance(steps) * 1e9 / steps / count)
