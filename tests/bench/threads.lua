-- 100,000 people on the plaza on two threads against one, both by the wall clock.
local limits = require "tests.bench.scenes.limits"

local function plaza(threads) return limits.plaza("throng", 100000, "mid", { threads = threads }) end

local speed_up = limits.median(7, function() return plaza(1) / plaza(2) end)
limits.at_least("two threads against one", speed_up, 1.7, "times as fast")
limits.exit()
