-- A scene for the kept snapshots: columns, people in mid-knock, a passable gate, a partial order and a cart.
local throng = require "throng"
local rect = throng.rect

return {
  size = { 30, 16 },
  seed = 4,
  columns = { health = 100, coins = 0 },
  obstacles = {
    rect(20, 0, 0.5, 6),
    rect(20, 10, 0.5, 6),
    gate = { shape = rect(20, 6, 0.5, 4), passable = { cost = 5, by = "raider" }, transparent = true },
  },
  goals = { keep = rect(26, 6, 3, 4) },
  kinds = { raider = { tags = "raider", health = 40 }, cart = { radius = 0.5, turn_rate = 1.5 } },
  timers = { shell = { after = 12 }, breach = { after = 20 } },
  on = {
    shell = function(world)
      world:blast({ 17, 8 }, { radius = 5, speed = 4 })
      world:add({ within = { 17, 8 }, radius = 3 }, { health = -15, coins = 2 })
      world.data.wounded = world:find { below = { health = 40 } }
    end,
    breach = function(world) world:open "gate" end,
  },
  start = function(world)
    world:spawn { kind = "raider", at = rect(8, 4, 6, 8), count = 12, goal = "keep" }
    world:spawn({ at = { 3, 13 } }):go({ 27, 13 }, { partial = true })
    world:spawn { kind = "cart", at = { 1, 2 }, speed = 0.6, goal = { 15, 2 } }
  end,
}
