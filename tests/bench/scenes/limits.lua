-- Prints a benchmark's figures beside their limits, and times the probe that some limits scale with.
local cases = require "tests.trials.cases"
local clock = require "tests.trials.clock"
local engines = require "tests.trials.engines"
local trials = require "tests.trials.report"

io.stdout:setvbuf "line"

local limits, all_hold = {}, true

local function report(holds, what, value, bound, limit, unit)
  all_hold = all_hold and holds
  print(("%-60s %9.3f %s (%s %.3g)%s"):format(what, value, unit, bound, limit, holds and "" or " SHORT"))
end

function limits.at_most(what, value, limit, unit) report(value <= limit, what, value, "at most", limit, unit) end
function limits.at_least(what, value, limit, unit) report(value >= limit, what, value, "at least", limit, unit) end

--- Nanoseconds per agent and 0.1 s over the plaza's eight seconds, less the first two. Nobody judges it, as that takes
--- far longer than the crowd does. `how` may give `threads`, which are timed by the wall clock, and a variant.
function limits.plaza(engine, count, tier, how)
  local WARM_UP, TIMED = 20, 60 -- steps
  local threads = how and how.threads
  local now = threads and clock.wall or clock.processor
  local sim = engines.open(engine)(cases.plaza(count, 1, how), { tier = tier, threads = threads or 1, peer_hz = 10 })
  local function advance(steps)
    local started = now()
    for _ = 1, steps do
      sim.advance(function() end)
    end
    return now() - started
  end
  collectgarbage()
  advance(WARM_UP)
  local cost = advance(TIMED) * 1e9 / TIMED / count
  sim.close()
  print(("%s, %d on the plaza: %.1f ns per agent and 0.1 s"):format(engine, count, cost))
  return cost
end

function limits.probe(count) return limits.plaza("probe", count) end

--- The same in the speed trial, whose judge empties the caches between steps. Limits in probes are on this scale.
function limits.trial_probe()
  local seconds = trials.speed("probe", 10000, { seeds = { 1 }, threads = 1, peer_hz = 10 })
  return seconds * 1e9 / 10000
end

--- The middle one of so many measures, since a machine's speed wanders.
function limits.median(rounds, measure)
  local values = {}
  for i = 1, rounds do
    values[i] = measure()
  end
  table.sort(values)
  return values[math.ceil(rounds / 2)]
end

function limits.exit() os.exit(all_hold) end

return limits
