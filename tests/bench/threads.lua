-- 100,000 people on two threads against one, both by the wall clock.
local report = require "tests.trials.report"

local function plaza(threads)
  io.write(threads, threads == 1 and " thread:  " or " threads: ")
  return report.speed("throng", 100000, { seeds = { 1 }, tier = "mid", threads = threads, wall_clock = true })
end

local one, one_holds = plaza(1)
local two, two_hold = plaza(2)
print(("two threads are %.2f times as fast as one"):format(one / two))
os.exit(one_holds and two_hold)
