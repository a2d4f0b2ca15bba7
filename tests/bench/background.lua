-- The background tier on one thread: the plaza against the probe, a crowd that stands, and records for drawing.
local city = require "tests.bench.scenes.city"
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"

local function milliseconds(repeats, action, ...)
  local started = clock.processor()
  for _ = 1, repeats do
    action(...)
  end
  return (clock.processor() - started) * 1000 / repeats
end

local function plaza(count)
  local ratio = limits.median(
    3,
    function() return limits.probe(count) / limits.plaza("throng", count, "background") end
  )
  limits.at_least(("%d on the plaza, against the probe"):format(count), ratio, 30, "times as fast")
end

local function tick_cost(goal)
  local plan = city.plan { people = 100000 }
  local world = throng.world(city.scene(plan), { threads = 1 })
  world:spawn { at = throng.rect(0, 0, plan.side, plan.side), count = plan.people, goal = goal, tier = "background" }
  world:step(60)
  local ms = milliseconds(300, world.step, world)
  world:close()
  return ms
end

local function drawing(what, mid)
  local world = city.open(city.plan { people = 50000, mid = mid }, { threads = 1 })
  world:step(30)
  for _, view in ipairs { {}, { sort = "y" } } do
    world:instances(view)
    local ms = 0
    for _ = 1, 30 do
      world:step()
      ms = ms + milliseconds(1, world.instances, world, view) / 30
    end
    limits.at_most(("instances of 50,000, %s%s"):format(what, view.sort and ", sorted" or ""), ms, 1, "ms")
  end
  world:close()
end

plaza(10000)
plaza(100000)
limits.at_most("100,000 who stand, against as many who walk", tick_cost(nil) / tick_cost "east", 0.25, "times")
drawing("background", 500)
drawing("mid tier", 200000)
limits.exit()
