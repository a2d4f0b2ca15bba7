-- Prints a benchmark's figures beside their limits, and times the probe that some limits scale with.
local cases = require "tests.trials.cases"
local engines = require "tests.trials.engines"
local judge = require "tests.trials.judge"
local play = require "tests.trials.play"

local limits, all_hold = {}, true

local function report(holds, what, value, bound, limit, unit)
  all_hold = all_hold and holds
  print(("%-60s %9.3f %s (%s %.3g)%s"):format(what, value, unit, bound, limit, holds and "" or " SHORT"))
end

function limits.at_most(what, value, limit, unit) report(value <= limit, what, value, "at most", limit, unit) end
function limits.at_least(what, value, limit, unit) report(value >= limit, what, value, "at least", limit, unit) end

--- Nanoseconds per agent and 0.1 s on the plaza, and whether the trial's limits held.
--- `how` may give `threads`, which are timed by the wall clock, and a variant of the plaza.
function limits.plaza(engine, count, tier, how)
  local trial, threads = cases.plaza(count, 1, how), how and how.threads
  trial.limits.overlap = tier ~= "background" and trial.limits.overlap
  local figures =
    play(engines.open(engine), trial, { tier = tier, threads = threads or 1, wall_clock = threads, peer_hz = 10 })
  local cost = figures.cost * 1e9 / figures.present
  print(("%s, %d on the plaza: %.1f ns per agent and 0.1 s"):format(engine, count, cost))
  return cost, #judge.shortfalls(trial, figures) == 0
end

function limits.probe(count) return (limits.plaza("probe", count)) end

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
