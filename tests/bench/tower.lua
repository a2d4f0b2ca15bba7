-- 20,000 people leave a split-level tower of 20 floors, against the same building unfolded onto one floor, where
-- corridors as slow as stairs join its rooms. The worlds take their ticks in turn, so that both meet the same noise.
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"

local rect = throng.rect

local FLOORS, EACH, SIDE, RUN, WIDTH = 20, 1000, 40, 7, 4
local WELL = (SIDE / 2 - WIDTH) / 2 -- the y of a flight, within its half of a floor
local PACE = 0.65 -- down a flight
local WARM_UP, TIMED = 300, 1500

local function name_of(floor) return floor == 1 and "ground" or "floor" .. floor end

local function x_of(floor) return (1 - floor % 2) * (SIDE + RUN) end

--- Floors lie in the west and east wings by turns. A flight crosses between them, in the north and south halves by
--- turns.
local function tower()
  local scene = { size = { 2 * SIDE + RUN, SIDE }, floors = {}, links = {}, goals = { out = rect(0, 0, 1, SIDE) } }
  for floor = 1, FLOORS do
    scene.floors[name_of(floor)] = { z = 3.5 * (floor - 1), shape = rect(x_of(floor), 0, SIDE, SIDE) }
    if floor > 1 then
      local y, from, to = WELL + (1 - floor % 2) * SIDE / 2, SIDE + floor % 2 * RUN, SIDE + (1 - floor % 2) * RUN
      scene.links["stairs" .. floor] = {
        type = "stairs",
        from = { from, y, from, y + WIDTH, floor = name_of(floor - 1) },
        to = { to, y, to, y + WIDTH, floor = name_of(floor) },
      }
    end
  end
  return scene, function(floor) return { shape = rect(x_of(floor) + 1, 0, SIDE - 2, SIDE), floor = name_of(floor) } end
end

local function one_floor()
  local scene = { size = { 2 * SIDE + RUN, (FLOORS + 1) * SIDE / 2 }, goals = { out = rect(0, 0, 1, SIDE) } }
  local obstacles, top = {}, 0
  scene.obstacles, scene.areas = obstacles, { stairs = { shape = rect(SIDE, 0, RUN, scene.size[2]), speed = PACE } }
  for floor = 2, FLOORS do
    local y = (floor - 1) * SIDE / 2
    table.insert(obstacles, rect(x_of(floor), y - 0.05, SIDE, 0.1))
    table.insert(obstacles, rect(SIDE, top, RUN, y + WELL - top))
    top = y + WELL + WIDTH
  end
  table.insert(obstacles, rect(SIDE, top, RUN, scene.size[2] - top))
  return scene, function(floor) return rect(x_of(floor) + 1, (floor - 1) * SIDE / 2, SIDE - 2, SIDE) end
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
