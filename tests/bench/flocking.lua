-- 100,000 agents flocking in the plane without contacts, on one thread, beside the bare probe's as many walkers.
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"

local COUNT = 100000
local RADIUS = 2 -- m
local DENSITY = 0.75 -- per m², which leaves each about ten within that radius
local MARGIN = 20 -- m of open ground all round, so that the flock is not pressed against the edge
local WARM_UP, TIMED, SAMPLED = 30, 100, 2000 -- steps of 0.1 s; agents

local side = math.sqrt(COUNT / DENSITY)
local steering = { separation = { weight = 1.5, radius = 1.2 }, alignment = { radius = RADIUS } }
steering.cohesion = { weight = 0.3, radius = RADIUS }
local kind = { radius = 0.15, steering = steering, avoidance = "none", contacts = false }
local world = throng.world(
  { size = { side + 2 * MARGIN, side + 2 * MARGIN }, kinds = { boid = kind } },
  { threads = 1, seed = 1 }
)
world:spawn { kind = "boid", at = throng.rect(MARGIN, MARGIN, side, side), count = COUNT, tier = "mid" }

local function mean_neighbours()
  local agents, total = world:find(), 0
  for i = 1, SAMPLED do
    total = total + world:count { within = agents[i * COUNT / SAMPLED], radius = RADIUS } - 1
  end
  return total / SAMPLED
end

world:step(3 * WARM_UP)
local before, started = mean_neighbours(), clock.processor()
world:step(3 * TIMED)
local cost = (clock.processor() - started) / TIMED
local stats, line = world:stats(), "flock   %7d agents %9.3f ms per 0.1 s %7.1f ns each  neighbours: %.1f, then %.1f"
print(line:format(COUNT, cost * 1e3, cost * 1e9 / COUNT, before, mean_neighbours()))
line = "        a tick: sort %.2f, aim and steer %.2f, avoid %.2f, move %.2f ms"
print(line:format(stats.sort_ms, stats.aim_ms, stats.avoid_ms, stats.move_ms))
world:close()

limits.at_most("the flock, against the probe", cost * 1e9 / COUNT / limits.probe(COUNT), 0.5, "times")
limits.exit()
