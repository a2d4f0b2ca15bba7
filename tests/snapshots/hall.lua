-- A level with every part that a recording holds of floors: uneven ground, a seam, and links of each form.
local throng = require "throng"

local rect = throng.rect

return {
  size = { 30, 14 },
  seed = 3,
  floors = {
    gallery = { z = 4, shape = { rect(16, 0, 14, 14), rect(26, 1, 2, 2) }, even_odd = true },
    cellar = {
      z = -3,
      shape = rect(0, 0, 11.5, 4),
      heights = { x = 0, y = 0, cell = 10, columns = 2, rows = 1, values = { 0.25, 0.25 } },
    },
    vault = { z = -2.75, shape = rect(8.5, 0, 9, 4) },
  },
  seams = { { 10, 0, 10, 4, left = "vault", right = "cellar" } },
  obstacles = { { shape = rect(22, 6, 1, 1), floor = "gallery" } },
  areas = {
    belt = { shape = rect(20, 11, 6, 2), floor = "gallery", speed = 0.5, direction = { 1, 0 }, carry = { 1, 0 } },
  },
  goals = { cafe = { shape = rect(26, 6, 3, 3), floor = "gallery" } },
  links = {
    stairs = { type = "stairs", from = { 9, 6, 9, 9 }, to = { 16, 6, 16, 9, floor = "gallery" } },
    lift = { type = "lift", shape = rect(19, 1, 2, 2), floors = { "ground", "gallery" } },
    drop = { type = "jump", from = { 17, 12, floor = "gallery" }, to = { 14, 12 }, by = "thief" },
  },
  timers = { closing = { after = 9 } },
  on = { closing = function(world) world:shut "drop" end },
  start = function(world)
    world:spawn { at = rect(5, 6, 3, 3), count = 4, goal = "cafe" }
    world:spawn { at = { 22, 3 }, goal = "cafe" }
    world:spawn { at = { 3, 2, floor = "cellar" }, goal = { 15, 2, floor = "vault" } }
    world:spawn { at = "cafe", flying = { 1, 2 } }
  end,
}
