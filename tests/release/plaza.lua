-- Prints the nanoseconds per agent and 0.1 s on the plaza, on one thread: plaza.lua COUNT STEPS
-- It needs nothing but throng and the trials' cases, so it runs on every system.
local cases = require "tests.trials.cases"
local engine = require "tests.trials.engines.throng"

local WARM_UP = 20 -- steps

local count, steps = tonumber(arg[1]), tonumber(arg[2])
local sim = engine(cases.plaza(count, 1), { tier = "mid", threads = 1 })

local function advance(times)
  local started = os.clock()
  for _ = 1, times do
    sim.advance(function() end)
  end
  return os.clock() - started
end

advance(WARM_UP)
print(advance(steps) * 1e9 / steps / count)
