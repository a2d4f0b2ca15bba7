-- Plays trials on named engines and prints what the judge makes of them.
local cases = require "tests.trials.cases"
local engines = require "tests.trials.engines"
local judge = require "tests.trials.judge"
local play = require "tests.trials.play"

local DETOUR_MOST = 16000 -- its neighbour grid has 16-bit indices

io.stdout:setvbuf "line" -- results come slowly, and should show as they come

local report = {}

--- The figures that the trial limits, with a `!` after each that falls short, and whether all hold.
function report.describe(trial, figures)
  local names, short, parts = {}, {}, {}
  for name, range in pairs(trial.limits) do
    if range then table.insert(names, name) end
  end
  table.sort(names)
  for _, name in ipairs(judge.shortfalls(trial, figures)) do
    short[name] = true
  end
  for i, name in ipairs(names) do
    parts[i] = ("%s=%.3g%s"):format(name, figures[name], short[name] and "!" or "")
  end
  return table.concat(parts, " "), next(short) == nil
end

--- Plays the cases at every seed. Returns whether the engine held them all.
function report.quality(name, chosen, options)
  local engine, held = engines.open(name), 0
  for _, case in ipairs(chosen) do
    for _, seed in ipairs(options.seeds) do
      local trial = case.build(seed)
      local text, holds = report.describe(trial, play(engine, trial, options))
      print(("%-5s %-14s %2d  %s"):format(holds and "ok" or "SHORT", case.name, seed, text))
      held = held + (holds and 1 or 0)
    end
  end
  local played = #chosen * #options.seeds
  print(("%s: %d of %d hold"):format(name, held, played))
  return held == played
end

--- Times the plaza. Returns seconds per 0.1 s of simulation and whether the limits held, or nothing for a crowd that
--- the engine cannot hold.
function report.speed(name, count, options)
  if name == "detour" and count > DETOUR_MOST then
    print(("detour  skipped: it holds at most %d agents"):format(DETOUR_MOST))
    return
  end
  local trial = cases.plaza(count, options.seeds[1])
  if name == "throng" and options.tier == "background" then trial.limits.overlap = false end
  local figures = play(engines.open(name), trial, options)
  local text, holds = report.describe(trial, figures)
  local line = "%-7s %7d agents %9.3f ms per 0.1 s %7.1f ns each  first 2 s: %.2f s  %s"
  print(line:format(name, #trial.agents, figures.cost * 1e3, figures.cost * 1e9 / figures.present, figures.setup, text))
  return figures.cost, holds
end

--- Times the plaza on each engine in turn, and compares the first with the rest. Returns whether the first held.
function report.race(names, count, options)
  local cost, holds = report.speed(names[1], count, options)
  local ratios = {}
  for i = 2, #names do
    local other = report.speed(names[i], count, options)
    if cost and other then
      table.insert(ratios, ("%s is %.2f times as fast as %s"):format(names[1], other / cost, names[i]))
    end
  end
  for _, ratio in ipairs(ratios) do
    print(ratio)
  end
  return holds ~= false
end

return report
