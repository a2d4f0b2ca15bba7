-- A horde of 10,000 hunts a player, who runs a ring between crates. Whoever gets near dies, and another enters.
local throng = require "throng"

local SIDE, RING, CRATES, HORDE = 200, 30, 200, 10000
local MIDDLE = SIDE / 2

local function scatter_crates(uniform)
  local crates = {}
  repeat
    local x, y = uniform(5, SIDE - 10), uniform(5, SIDE - 10)
    local off_ring = math.abs(math.sqrt((x - MIDDLE) ^ 2 + (y - MIDDLE) ^ 2) - RING)
    if off_ring > 8 then table.insert(crates, throng.rect(x, y, uniform(1, 5), uniform(1, 5))) end
  until #crates == CRATES
  return crates
end

return function(options, uniform)
  local scene =
    { size = { SIDE, SIDE }, obstacles = scatter_crates(uniform), kinds = { hunter = { speed = { 1.5, 3 } } } }
  local world = throng.world(scene, options)
  local player = world:body { at = { MIDDLE + RING, MIDDLE }, radius = 0.4 }
  world:spawn { kind = "hunter", count = HORDE, at = throng.rect(0, 0, SIDE, SIDE), goal = player }
  local entrance, camera, slain = throng.rect(0, 0, SIDE, 3), { w = 80, h = 45 }, 0

  local game = { world = world }
  function game.frame(tick)
    local angle = tick / 300 -- 3 m/s
    local x, y = MIDDLE + RING * math.cos(angle), MIDDLE + RING * math.sin(angle)
    player:move(x, y)
    for _, hunter in ipairs(world:find { within = player, radius = 2 }) do
      slain = slain + 1
      hunter:remove()
      world:spawn { kind = "hunter", at = entrance, goal = player }
    end
    world:step()
    camera.x, camera.y = x - 40, y - 22
    world:instances(camera)
  end
  function game.check()
    assert(slain > 400, "few have reached the player")
    assert(world:count { within = player, radius = 30 } > 2000, "the horde has not closed in")
  end
  return game
end
