-- What one spawn, one teleport or a fast body on every tick adds to the tick of 20,000 walkers, call included. The
-- worlds take their ticks in turn, so that all meet the same noise.
local cases = require "tests.trials.cases"
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"

local SIDE, WALKERS, WARM_UP, TIMED, RUNS = 200, 20000, 60, 300, 3
local SIDES = {
  throng.rect(0, 0, 2, SIDE),
  throng.rect(SIDE - 2, 0, 2, SIDE),
  throng.rect(0, 0, SIDE, 2),
  throng.rect(0, SIDE - 2, SIDE, 2),
}

local function point(uniform) return { uniform(10, SIDE - 10), uniform(10, SIDE - 10) } end

local ACTIONS = {
  { "nothing", function() end },
  { "a spawn", function(run) run.world:spawn { at = point(run.uniform), goal = SIDES[1] } end },
  { "a teleport", function(run, tick) run.walkers[50 * tick]:teleport(point(run.uniform)) end },
  {
    "a body at 15 m/s",
    function(run, tick) run.body:move(SIDE / 2 + 50 * math.cos(tick / 100), SIDE / 2 + 50 * math.sin(tick / 100)) end,
  },
}

local function begin()
  local world = throng.world({ size = { SIDE, SIDE } }, { threads = 1, seed = 1 })
  local run = { world = world, uniform = cases.generator(1), body = world:body { at = { SIDE / 2 + 50, SIDE / 2 } } }
  for _, side in ipairs(SIDES) do
    world:spawn { count = WALKERS / #SIDES, at = throng.rect(20, 20, SIDE - 40, SIDE - 40), goal = side }
  end
  run.walkers = world:find {}
  return run
end

local least = {} -- seconds, by action and tick
for _ = 1, RUNS do
  local runs = {}
  for i in ipairs(ACTIONS) do
    runs[i], least[i] = begin(), least[i] or {}
  end
  for tick = 1, WARM_UP + TIMED do
    for i, run in ipairs(runs) do
      local began = clock.processor()
      ACTIONS[i][2](run, tick)
      run.world:step()
      least[i][tick] = math.min(clock.processor() - began, least[i][tick] or math.huge)
    end
  end
  for _, run in ipairs(runs) do
    run.world:close()
  end
end

local function total(seconds)
  local sum = 0
  for tick = WARM_UP + 1, WARM_UP + TIMED do
    sum = sum + seconds[tick]
  end
  return sum
end

for i = 2, #ACTIONS do
  limits.at_most(ACTIONS[i][1] .. " on every tick, against none", total(least[i]) / total(least[1]), 1.05, "times")
end
limits.exit()
