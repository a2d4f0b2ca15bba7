-- luajit tests/stuck/run.lua FIRST_SEED SEEDS: plays random tile levels, and lists those on which somebody is stuck.
-- With TRACE=1 it draws the level as text, and prints everybody on every second. VARIANT names one of trial.VARIANTS,
-- or is "buildings".
local building_trial = require "tests.stuck.building_trial"
local tiles = require "tests.stuck.tiles"
local trial = require "tests.stuck.trial"

local first, seeds = tonumber(arg[1]), tonumber(arg[2])

local function print_level(seed)
  local level = tiles.generate(tiles.draws(seed))
  for y = 0, level.height - 1 do
    local row = {}
    for x = 0, level.width - 1 do
      row[x + 1] = level.floor[y * level.width + x] and "." or "#"
    end
    for _, door in ipairs(level.doors) do
      if door.y == y then row[door.x + 1] = "D" end
    end
    print(("%2d %s"):format(y, table.concat(row)))
  end
end

local function trace(world, walkers)
  for _, walker in ipairs(walkers) do
    local agent, to = walker.agent, walker.to
    local x, y = agent:position()
    local format = "%3d s  agent %2d  radius %.2f  at %5.2f, %5.2f on %s  to %4.1f, %4.1f  %s"
    print(
      format:format(world:time(), agent.id, walker.radius, x, y, agent:floor(), to[1] or 0, to[2] or 0, agent:status())
    )
  end
end

local function play(seed, variant, watch)
  if variant == "buildings" then return building_trial.play(seed, watch) end
  if watch then print_level(seed) end
  return trial.play(seed, variant, watch)
end

io.stdout:setvbuf "line"
local failures, slowest = 0, 0
for seed = first, first + seeds - 1 do
  local fault, share = play(seed, os.getenv "VARIANT", os.getenv "TRACE" and trace)
  if fault then
    failures = failures + 1
    print(("seed %d: %s"):format(seed, fault))
  else
    slowest = math.max(slowest, share)
  end
end
print(("%d of %d levels failed; the slowest of the rest took %.2f of its time"):format(failures, seeds, slowest))
os.exit(failures == 0 and 0 or 1)
