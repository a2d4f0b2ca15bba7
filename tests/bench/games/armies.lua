-- Two armies of 50 companies each, in three sizes, between cliffs. A company gets an order on every sixth tick, a
-- building goes up every two seconds, and each unit looks for an enemy once a second.
local throng = require "throng"

local SIDE, CLIFFS, COMPANIES, STRENGTH = 300, 60, 100, 50
local RADII, SIDES = { 0.3, 0.3, 0.3, 0.45, 0.8 }, { "red", "blue" }

local function scatter_cliffs(uniform)
  local cliffs = {}
  for i = 1, CLIFFS do
    local w, h = uniform(15, 40), uniform(3, 6)
    if i % 2 == 1 then
      w, h = h, w
    end
    cliffs[i] = throng.rect(uniform(0, SIDE - 20), uniform(0, SIDE - 20), w, h)
  end
  return cliffs
end

return function(options, uniform)
  local world = throng.world({ size = { SIDE, SIDE }, obstacles = scatter_cliffs(uniform) }, options)
  local function walkable_point()
    local point = { uniform(15, SIDE - 15), uniform(15, SIDE - 15) }
    return world:walkable(point) and point or walkable_point()
  end

  local units, enemies_of = {}, {}
  for company = 1, COMPANIES do
    local x, y = unpack(walkable_point())
    local unit =
      { at = throng.circle(x, y, 14), radius = RADII[company % 5 + 1], speed = 3, tags = SIDES[company % 2 + 1] }
    local enemies = { tag = SIDES[2 - company % 2], radius = 12 }
    for _ = 1, STRENGTH do
      table.insert(units, world:spawn(unit))
      enemies_of[#units] = enemies
    end
  end

  local game = { world = world }
  function game.frame(tick)
    if tick % 6 == 0 then
      local before, point = tick / 6 % COMPANIES * STRENGTH, walkable_point()
      for i = before + 1, before + STRENGTH do
        units[i]:go(point)
      end
    end
    if tick % 60 == 0 then
      local x, y = unpack(walkable_point())
      world:obstacle("building" .. tick, throng.rect(x, y, 4, 4))
    end
    for i = tick % 30 + 1, #units, 30 do
      world:nearest(units[i], enemies_of[i])
    end
    world:step()
    world:instances()
  end
  function game.check()
    local marching = 0
    for unit in world:visible() do
      if unit.speed > 1.5 then marching = marching + 1 end
    end
    assert(marching > 3000, "few are on the march")
  end
  return game
end
