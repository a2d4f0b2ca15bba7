-- What fair.lua leaves out: floors, a seam, every type of link, moving ground, seats, combat, carts and passable doors.
local bt = require "throng.tree"
local throng = require "throng"
local rect, line = throng.rect, throng.line

local function upstairs(thing)
  thing.floor = "gallery"
  return thing
end

local spawners = {
  sitters = { kind = "sitter", at = rect(4, 4, 3, 2), count = 6, groups = { 0.4, 0.6 }, prefill = true },
  raiders = { kind = "raider", at = rect(18, 9, 4, 3), z = 4, burst = { 2, 3 }, every = { 3, 4 }, goal = "well" },
  carts = { kind = "cart", at = { 13, 2 }, count = 1, goal = "cafe", prefill = true },
  rooks = upstairs { kind = "rook", at = rect(20, 4, 3, 3), count = 1, prefill = true },
}

-- Some start at each link, so that the first ticks already have people on them all.
for name, trip in pairs {
  stairs = { { 8, 7 }, "cafe" },
  escalator = { upstairs { 15, 11 }, "well" },
  ramp = { { 1, 14.5 }, { 6, 14.5, floor = "stage" } },
  lift = { { 25, 3.6 }, { 27, 6, floor = "roof" } },
  ladder = { upstairs { 21.5, 6.5 }, { 24, 7, floor = "roof" } },
  portal = { { 2, 5 }, { 15, 2, floor = "vault" } },
  seam = { { 9.2, 2, floor = "cellar" }, { 15, 2, floor = "vault" } },
} do
  spawners[name .. "_users"] = { at = trip[1], count = 2, goal = trip[2], prefill = true }
end
spawners.stairs_users.tier = "background"

return {
  size = { 30, 16 },
  meter = 1,
  seed = 3,
  floors = {
    stage = { z = 0.8, shape = rect(4, 13, 4, 3) },
    gallery = { z = 4, shape = { rect(14, 0, 16, 16), rect(27, 13, 2, 2) }, even_odd = true },
    roof = { z = 8, shape = rect(23, 0, 7, 8) },
    cellar = {
      z = -3,
      shape = rect(0, 0, 11.5, 4),
      heights = { x = 0, y = 0, cell = 5, columns = 3, rows = 1, values = { 0, 0.25, 0.25 } },
    },
    vault = { z = -2.75, shape = rect(8.5, 0, 9, 4) },
  },
  seams = { { 10, 0, 10, 4, left = "vault", right = "cellar", depth = 1.5 } },
  links = {
    stairs = { type = "stairs", from = { 9, 6, 9, 8.5 }, to = upstairs { 14, 6, 14, 8.5 }, cost = 1 },
    escalator = { type = "escalator", from = upstairs { 14, 10.5, 14, 11.7 }, to = { 9, 10.5, 9, 11.7 }, speed = 0.7 },
    ramp = { type = "ramp", from = { 2, 14, 2, 14.8 }, to = { 4, 14, 4, 14.8, floor = "stage" } },
    lift = {
      type = "lift",
      shape = rect(24, 1, 2, 2),
      floors = { "ground", "gallery", "roof" },
      capacity = 2,
      speed = 2,
    },
    drop = { type = "jump", from = upstairs { 17, 13 }, to = { 12, 13 }, by = "raider", script = bt.wait(0.4) },
    ladder = { type = "ladder", from = upstairs { 22, 6 }, to = { 23.6, 6, z = 8 }, duration = 1, both_ways = true },
    portal = { type = "portal", from = { 1, 5 }, to = { 7, 2, floor = "cellar" }, open = true },
  },
  obstacles = {
    upstairs { shape = line { 24, 8, 30, 8, width = 0.3 }, transparent = true },
    gate = upstairs { shape = rect(24, 8, 0.3, 8), passable = { cost = 5, by = "raider" }, transparent = true },
  },
  areas = {
    belt = upstairs { shape = rect(16, 6, 4, 2), speed = 0.8, direction = { 1, 0 }, carry = { 0.5, 0 } },
    mud = { shape = rect(4, 8, 3, 3), speed = 0.5 },
  },
  goals = {
    well = { shape = rect(0, 8, 1, 3), open = true },
    cafe = upstairs { shape = rect(26, 4, 3, 3), crowd_aware = true },
    safe = upstairs { shape = rect(28, 9, 1, 1) },
    bench = { spots = { { 5, 4, 1.5 }, { 5.7, 4, 1.5 }, { 6.4, 4 } }, activity = "sit", duration = { 1, 3 } },
  },
  columns = { health = 100, coins = { 0, 9 } },
  kinds = {
    sitter = { tint = 0x336699, animation = 2, courage = 1, routine = { steps = { "bench", "cafe" }, leave = "well" } },
    raider = { tags = "raider", health = { 30, 40 }, mass = 2 },
    cart = { radius = 0.5, turn_rate = 1.5 },
    rook = { speed = 3, flying = { 1, 2 }, steering = { wander = { weight = { 0.5, 1 } } } },
  },
  spawners = spawners,
  timers = { shell = { after = 0.2, every = 2 } },
  on = {
    touched = function() end,
    waiting = function() end,
    -- A mutation may have taken away what these name.
    shell = function(world)
      pcall(world.blast, world, { 7, 9.5 }, { radius = 2.5, speed = 4 })
      pcall(world.add, world, { floor = "gallery" }, { health = -1 })
      pcall(world.scare, world, { 9, 9 }, { radius = 2, duration = 1, contagion = 2, exits = "well" })
      pcall(world.spawn, world, { at = upstairs { 23, 10 }, kind = "raider", goal = "safe" })
    end,
  },
}
