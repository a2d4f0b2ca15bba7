-- 10,000 sheep graze among rocks as flocks, by steering alone, and 20 wolves hunt them.
local throng = require "throng"

local SIDE, ROCKS, SHEEP, WOLVES = 250, 300, 10000, 20

local KINDS = {
  sheep = {
    speed = 2,
    steering = {
      flockmates = "sheep",
      separation = 1.5,
      alignment = 1,
      cohesion = 0.5,
      wander = 1,
      avoid_obstacles = 1,
      evade = { kinds = "wolf", radius = 8, weight = 3 },
    },
  },
  wolf = { speed = 3, steering = { avoid_obstacles = 1, pursue = { kinds = "sheep", radius = 30 } } },
}

return function(options, uniform)
  local rocks, pasture = {}, throng.rect(0, 0, SIDE, SIDE)
  for _ = 1, ROCKS do
    table.insert(rocks, throng.circle(uniform(5, SIDE - 5), uniform(5, SIDE - 5), uniform(0.5, 3)))
  end
  local world = throng.world({ size = { SIDE, SIDE }, obstacles = rocks, kinds = KINDS }, options)
  world:spawn { kind = "sheep", count = SHEEP, at = pasture }
  world:spawn { kind = "wolf", count = WOLVES, at = pasture }

  local game = { world = world }
  function game.frame()
    world:step()
    world:instances()
  end
  function game.check()
    local speeds = 0
    for animal in world:visible() do
      speeds = speeds + animal.speed
    end
    assert(speeds / (SHEEP + WOLVES) > 0.8, "the herd hardly moves")
  end
  return game
end
