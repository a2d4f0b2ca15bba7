-- 20,000 fans empty a full ground. There are eight gates on either side, and they weigh the crowd at each.
local throng = require "throng"

local WIDTH, DEPTH, FANS = 160, 120, 20000

return function(options)
  local fences = {}
  for x = -8, WIDTH, 20 do
    table.insert(fences, throng.rect(x, 10, 16, 1))
    table.insert(fences, throng.rect(x, DEPTH - 11, 16, 1))
  end
  local streets = { throng.rect(0, 0, WIDTH, 2), throng.rect(0, DEPTH - 2, WIDTH, 2) }
  local world = throng.world({
    size = { WIDTH, DEPTH },
    obstacles = fences,
    goals = { street = { shape = streets, crowd_aware = true } },
    kinds = { fan = { speed = { 1.1, 1.6 }, routine = { leave = "street" } } },
  }, options)
  world:spawn { kind = "fan", count = FANS, at = throng.rect(0, 12, WIDTH, DEPTH - 24) }

  local game = { world = world }
  function game.frame()
    world:step()
    world:instances()
  end
  function game.check() assert(FANS - world:count() > 1200, "few have left") end
  return game
end
