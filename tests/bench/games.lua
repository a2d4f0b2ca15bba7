-- Five whole games, with their own Lua calls, each beside the probe on the plaza. Usage: games.lua [SEED] [NAME...]
--
-- A run repeats exactly, so each tick counts with the least that it took in any run, which leaves out the noise.
local cases = require "tests.trials.cases"
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"

local WARM_UP, TIMED, RUNS = 150, 600, 3
local COST_LIMITS = { horde = 1.1, armies = 2, town = 0.2, herd = 3, stadium = 0.8 } -- in probes
local TICKS_PER_STEP = 3 -- of the probe

local seed, names = 1, {}
for _, word in ipairs(arg) do
  if tonumber(word) then
    seed = tonumber(word)
  else
    assert(COST_LIMITS[word], "there is no game named " .. word)
    names[#names + 1] = word
  end
end
if #names == 0 then names = { "horde", "armies", "town", "herd", "stadium" } end

--- Lowers each of `seconds` to what that tick takes, and returns the mean population.
local function play(name, threads, now, seconds)
  local game = require("tests.bench.games." .. name)({ seed = seed, threads = threads }, cases.generator(seed))
  local population = 0
  for tick = 1, WARM_UP do
    game.frame(tick)
  end
  for i = 1, TIMED do
    local began = now()
    game.frame(WARM_UP + i)
    seconds[i] = math.min(now() - began, seconds[i] or math.huge)
    population = population + game.world:stats().agents / TIMED
  end
  game.check()
  game.world:close()
  collectgarbage()
  return population
end

local function mean(values)
  local sum = 0
  for _, value in ipairs(values) do
    sum = sum + value
  end
  return sum / #values
end

for _, name in ipairs(names) do
  local alone, paired, probe, population = {}, {}, math.huge, nil
  for _ = 1, RUNS do
    probe = math.min(probe, limits.trial_probe() * 1e-9)
    population = play(name, 1, clock.processor, alone)
    play(name, 2, clock.wall, paired)
  end
  local tick = mean(alone)
  print(("%s: %d agents, %.2f ms a tick"):format(name, population, tick * 1e3))
  limits.at_most(name .. ", for each agent", TICKS_PER_STEP * tick / population / probe, COST_LIMITS[name], "probes")
  limits.at_most(name .. ", the slowest tick against the mean", math.max(unpack(alone)) / tick, 3, "times")
  limits.at_least(name .. ", two threads against one", tick / mean(paired), 1.6, "times as fast")
end
limits.exit()
