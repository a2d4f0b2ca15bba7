-- What each overlay costs for a whole city in view, in CPU time on one thread. Ten times the people must not cost much
-- more: the peer of the million is the same overlay over 100,000.
local throng = require "throng"

local CROWDS, SIDE, BLOCK, MOST_RATIO, NEGLIGIBLE_MS = { 100000, 1000000 }, 2000, 100, 4, 2

local function city(count)
  local obstacles = {}
  for x = 10, SIDE - BLOCK, BLOCK do
    for y = 10, SIDE - BLOCK, BLOCK do
      obstacles[#obstacles + 1] = throng.rect(x, y, 40, 40)
    end
  end
  local world = throng.world({
    size = { SIDE, SIDE },
    obstacles = obstacles,
    areas = { park = throng.rect(900, 900, 300, 200) },
    goals = { east = throng.rect(SIDE - 2, 0, 2, SIDE) },
    kinds = { citizen = {}, driver = { avoid_areas = "park" } },
  }, { threads = 1 })
  world:focus(SIDE / 2 - 30, SIDE / 2 - 30)
  world:spawn { kind = "citizen", at = throng.rect(0, 0, SIDE, SIDE), count = count, goal = "east" }
  world:overlays(throng.overlays.names)
  world:step(30)
  return world
end

local times = {}
for i, count in ipairs(CROWDS) do
  local world = city(count)
  times[i] = {}
  for _, name in ipairs(throng.overlays.names) do
    times[i][name] = math.huge
    for _ = 1, 5 do
      local started = os.clock()
      world:overlays(name)
      times[i][name] = math.min(times[i][name], (os.clock() - started) * 1000)
    end
  end
  world:close()
end

local short = false
print(("%-10s %14s %14s"):format("overlay", "100,000 (ms)", "1,000,000 (ms)"))
for _, name in ipairs(throng.overlays.names) do
  local over = times[2][name] > math.max(MOST_RATIO * times[1][name], NEGLIGIBLE_MS)
  print(("%-10s %14.2f %14.2f%s"):format(name, times[1][name], times[2][name], over and "  over its limit" or ""))
  short = short or over
end
os.exit(short and 1 or 0)
