-- 20,000 people leave a tower of 20 floors by four stairwells, against the same rooms side by side on one floor, where
-- corridors of the stairs' size stand in for them. The worlds take their ticks in turn, so that both meet the same noise.
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"

local rect = throng.rect

local FLOORS, EACH, SIDE, RUN, WIDTH = 20, 1000, 40, 7, 2.4
local WELLS = { 6, 15, 24, 33 } -- the y of each
local WARM_UP, TIMED = 300, 1500

local function name_of(floor) return floor == 1 and "ground" or "floor" .. floor end

--- Flights go east and west by turns, side by side.
local function tower()
  local scene = { size = { SIDE, SIDE }, floors = {}, links = {}, goals = { out = rect(0, 0, 1, SIDE) } }
  for floor = 2, FLOORS do
    scene.floors[name_of(floor)] = { z = 3.5 * (floor - 1) }
    for i, well in ipairs(WELLS) do
      local y, from, to = well + floor % 2 * WIDTH, 16 + floor % 2 * RUN, 16 + (1 - floor % 2) * RUN
      scene.links[("stairs%d_%d"):format(floor, i)] = {
        type = "stairs",
        from = { from, y, from, y + WIDTH, floor = name_of(floor - 1) },
        to = { to, y, to, y + WIDTH, floor = name_of(floor) },
      }
    end
  end
  return scene, function(floor) return { shape = rect(1, 0, SIDE - 1, SIDE), floor = name_of(floor) } end
end

local function one_floor()
  local scene = { size = { FLOORS * (SIDE + RUN) - RUN, SIDE }, obstacles = {}, goals = { out = rect(0, 0, 1, SIDE) } }
  for floor = 2, FLOORS do
    local x, top = (floor - 1) * (SIDE + RUN) - RUN, 0
    for _, well in ipairs(WELLS) do
      table.insert(scene.obstacles, rect(x, top, RUN, well - top))
      top = well + WIDTH
    end
    table.insert(scene.obstacles, rect(x, top, RUN, SIDE - top))
  end
  return scene, function(floor) return rect((floor - 1) * (SIDE + RUN) + 1, 0, SIDE - 1, SIDE) end
end

local runs = {}
for i, make in ipairs { tower, one_floor } do
  local scene, room = make()
  local world = throng.world(scene, { threads = 1, seed = 1 })
  for floor = 1, FLOORS do
    world:spawn { count = EACH, at = room(floor), routine = { leave = "out" } }
  end
  world:step(WARM_UP)
  runs[i] = { world = world, seconds = 0, agent_ticks = 0 }
end
for _ = 1, TIMED / 30 do
  for _, run in ipairs(runs) do
    local began = clock.processor()
    run.world:step(30)
    run.seconds, run.agent_ticks = run.seconds + clock.processor() - began, run.agent_ticks + 30 * run.world:count()
  end
end

local function cost(run) return 1e9 * 3 * run.seconds / run.agent_ticks end

print(("tower %.0f ns, one floor %.0f ns, for an agent and 0.1 s"):format(cost(runs[1]), cost(runs[2])))
limits.at_most("a tower of 20 floors, against one floor", cost(runs[1]) / cost(runs[2]), 1.3, "times")
limits.exit()
