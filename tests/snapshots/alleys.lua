-- People and squads in the states that the golden scenes pass through only briefly: blocked, cut off, in file, frozen,
-- stepping aside and walking home. Kept snapshots open in this scene, so it stays as it is.
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line

local function squad(world, place, count)
  world:spawn { at = place, count = count }
  return world:squad { members = world:find { within = place, radius = 0.5 } }
end

local function start(world)
  local data = world.data
  for _, y in ipairs { 2, 6, 10, 14, 18 } do
    world:body { at = { 8, y }, radius = 0.5, data = { plug = y } }
  end
  world:spawn { at = { 5, 2 }, goal = "east" }
  world:spawn { at = { 3, 7.2 }, goal = { 12, 7.4 } }
  world:spawn { at = { 5, 10 }, follow = "alley" }
  world:spawn({ at = { 5, 14 } }):leave("east")
  squad(world, rect(2, 17, 2, 2), 2):go { 14, 18 }
  squad(world, rect(0.5, 21, 3, 2.5), 4):go { 20, 22 }
  squad(world, rect(16, 12, 3, 3), 3):go("cell")

  world:spawn { at = rect(16, 2, 3, 3), count = 4, behavior = "drink" }
  world:spawn { at = rect(25, 19, 2, 2), count = 3 }
  world:spawn { at = rect(24, 9, 3, 3), count = 3, goal = "cell" }
  data.parent = world:spawn { at = { 14, 9 }, goal = { 28, 15 } }
  data.child = world:spawn { at = { 13, 9 }, age = 6 }
  world:group { data.parent, data.child }
  data.sleeper = world:spawn { at = { 12, 14 }, tier = "hero", goal = { 22, 16 } }
  world:freeze("hero")
  world:scare({ 26, 18 }, { radius = 4, duration = 2 })
end

return {
  size = { 30, 24 },
  seed = 12,
  obstacles = {
    rect(6, 0, 4, 1.5),
    rect(6, 2.5, 4, 3),
    rect(6, 6.5, 4, 3),
    rect(6, 10.5, 4, 3),
    rect(6, 14.5, 4, 3),
    rect(6, 18.5, 4, 3),
    rect(6, 22.5, 4, 1.5),
    rect(0, 20, 6, 0.3),
    rect(9, 21, 6, 0.5),
    rect(9, 22.5, 6, 0.5),
    line { 25, 0, 25, 5, 27, 5, width = 0.2 },
    bars = { shape = rect(27, 4.9, 3, 0.2), debounce = 0 },
  },
  goals = {
    east = { shape = rect(29, 12, 1, 4), crowd_aware = true },
    cell = rect(26, 1, 3, 3),
    pump = { shape = circle(20, 4, 0.6), capacity = 1, duration = 2 },
  },
  paths = { alley = { points = { 4, 10, 14, 10 } } },
  behaviors = { drink = function(agent) agent.data.drank = agent:use("pump") end },
  timers = { curfew = { after = 20 } },
  start = start,
  update = function(world)
    if world:tick() == 200 then world.data.child:teleport(28, 2) end
  end,
}
