-- The mid tier on the plaza, on one thread: beside DetourCrowd and the bare probe, and at a hundred times the size.
local limits = require "tests.bench.scenes.limits"
local report = require "tests.trials.report"

local function own(count) return limits.plaza("throng", count, "mid") end

local function against(peer, count)
  return limits.median(5, function() return limits.plaza(peer, count) / own(count) end)
end

local _, held = report.speed("throng", 10000, { seeds = { 1 }, tier = "mid", threads = 1 })
assert(held, "the plaza's limits do not hold")
limits.at_least("10,000, against DetourCrowd", against("detour", 10000), 45, "times as fast")
limits.at_least("100,000, against the probe", against("probe", 100000), 1.5, "times as fast")
local function small() return own(10000) end
limits.at_most("each of 1,000,000, against each of 10,000", own(1000000) / limits.median(5, small), 1.3, "times")
limits.exit()
