-- 50,000 people, some in groups, visit 300 shops. The focus moves down a street, with the mid tier 60 m around it.
local throng = require "throng"

local BLOCKS_ACROSS, PITCH, BLOCK, PEOPLE = 20, 40, 28, 50000
local SIDE = BLOCKS_ACROSS * PITCH

local function lay_out(uniform)
  local blocks, shops, popularity = {}, {}, {}
  for row = 0, BLOCKS_ACROSS - 1 do
    for column = 0, BLOCKS_ACROSS - 1 do
      local x, y, name = 6 + column * PITCH, 6 + row * PITCH, "shop" .. #blocks
      table.insert(blocks, throng.rect(x, y, BLOCK, BLOCK))
      if column % 4 ~= 0 then
        shops[name] = throng.rect(x + uniform(2, 18), y + BLOCK, 8, 2)
        popularity[name] = uniform(1, 3)
      end
    end
  end
  return blocks, shops, popularity
end

return function(options, uniform)
  local blocks, shops, popularity = lay_out(uniform)
  local everywhere = throng.rect(0, 0, SIDE, SIDE)
  local world = throng.world({
    size = { SIDE, SIDE },
    obstacles = blocks,
    goals = shops,
    tiers = { promote = 60 },
    kinds = { shopper = { speed = { 1.1, 1.6 }, routine = { visit = popularity, linger = { 5, 30 } } } },
    spawners = {
      town = { kind = "shopper", count = PEOPLE, at = everywhere, prefill = true, groups = { 0.7, 0.2, 0.1 } },
    },
  }, options)
  local camera = { y = SIDE / 2 - 35, w = 120, h = 70 }

  local game = { world = world }
  function game.frame(tick)
    local x = 300 + tick / 10 -- 3 m/s
    world:focus(x, SIDE / 2)
    world:step()
    camera.x = x - camera.w / 2
    world:instances(camera)
  end
  function game.check()
    local walking = 0
    for person in world:visible() do
      if person.speed > 0.7 then walking = walking + 1 end
    end
    assert(walking > 40000, "few are walking")
    assert(world:stats().mid > 700, "few are in the mid tier")
  end
  return game
end
