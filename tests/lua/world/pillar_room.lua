-- 50 heroes among pillars, sent into a room on every frame: for the spec of tiers and their benchmark.
local throng = require "throng"
local rect = throng.rect

local pillar_room = { ROOM = rect(194, 194, 20, 20) }

pillar_room.ORDERS = {
  { name = "a fixed point", place = function() return { 206, 204 } end },
  {
    name = "a jittering point",
    place = function(world) return { world:random(203, 211), world:random(200, 208) } end,
  },
  { name = "a named goal", place = function() return "treasure" end },
}

function pillar_room.scene(seed, open)
  local obstacles = {
    throng.line { 194, 203, 194, 194, 214, 194, 214, 214, 194, 214, 194, 205, width = 0.2 },
    door = { shape = rect(193.9, 203, 0.2, 2), open = open },
  }
  for x = 8, 250, 12 do
    for y = 8, 250, 12 do
      if math.max(math.abs(x - 204), math.abs(y - 204)) > 12 then table.insert(obstacles, throng.circle(x, y, 1)) end
    end
  end
  return { size = { 256, 256 }, seed = seed, obstacles = obstacles, goals = { treasure = rect(204, 200, 8, 8) } }
end

function pillar_room.spawn(world)
  world:spawn { at = rect(10, 10, 150, 150), count = 50, radius = 0.3, tier = "hero" }
  world:step(10)
  return world:find()
end

function pillar_room.play(world, heroes, order, frames)
  for _ = 1, frames do
    for _, hero in ipairs(heroes) do
      hero:go(order.place(world))
    end
    world:update(1 / 60)
  end
end

return pillar_room
