-- Rollback: saving 10,000 walkers, and restoring them a few ticks later in the same world.
local clock = require "tests.trials.clock"
local throng = require "throng"

local AGENTS, ROUNDS, LIMIT_MS = 10000, 101, 1

local obstacles = {}
for i = 0, 24 do
  obstacles[i + 1] = throng.rect(30 + 32 * (i % 5), 12 + 22 * math.floor(i / 5), 4, 4)
end
local world = throng.world({
  size = { 200, 120 },
  obstacles = obstacles,
  goals = { west = throng.rect(0, 0, 2, 120), east = throng.rect(198, 0, 2, 120) },
  kinds = { walker = { speed = { 1.1, 1.5 } } },
}, { threads = 1 })
for _, goal in ipairs { "west", "east" } do
  world:spawn { kind = "walker", at = throng.rect(30, 2, 140, 116), count = AGENTS / 2, goal = goal }
end
world:step(90)

local times = { save = {}, restore = {}, ["eight ticks"] = {} }
local function timed(name, action, ...)
  local began = clock.processor()
  local result = action(...)
  table.insert(times[name], 1000 * (clock.processor() - began))
  return result
end

local bytes
for _ = 1, ROUNDS do
  bytes = timed("save", world.save, world)
  timed("eight ticks", world.step, world, 8)
  assert(timed("restore", world.restore, world, bytes))
  world:step()
end

local within = true
print(("%d agents in %d bytes"):format(world:count(), #bytes))
for _, name in ipairs { "save", "restore", "eight ticks" } do
  table.sort(times[name])
  local median, limited = times[name][(ROUNDS + 1) / 2], name ~= "eight ticks"
  within = within and (not limited or median < LIMIT_MS)
  local limit = limited and (" (limit %d)"):format(LIMIT_MS) or ""
  print(("%-12s median %.2f ms, worst %.2f ms%s"):format(name, median, times[name][ROUNDS], limit))
end
os.exit(within)
