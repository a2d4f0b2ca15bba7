-- 10,000 people on one thread, beside DetourCrowd and the bare probe.
local report = require "tests.trials.report"

local options = { seeds = { 1 }, tier = "mid", threads = 1, peer_hz = 10 }
os.exit(report.race({ "throng", "detour", "probe" }, 10000, options))
