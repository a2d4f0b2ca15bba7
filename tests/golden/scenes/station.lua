-- Crowds on flow fields, in pixels: jams at doors, counterflow, crowd-aware goals and the three avoidance models.
local throng = require "throng"

local METER = 16

local function rect(x, y, w, h) return throng.rect(x * METER, y * METER, w * METER, h * METER) end

local function start(world)
  world:spawn { kind = "passenger", at = rect(2, 2, 12, 14), count = 150, goal = "platform" }
  world:spawn { kind = "passenger", at = rect(26, 2, 8, 14), count = 30, goal = "street" }
  world:spawn { kind = "robot", at = rect(2, 22, 7, 7), count = 30, goal = "depot" }
  world:spawn { kind = "rioter", at = rect(30, 22, 7, 7), count = 30, goal = "yard" }
  world:spawn { kind = "ghost", at = rect(10, 22, 4, 7), count = 6, goal = "depot" }
  world:spawn { kind = "porter", at = rect(2, 32, 8, 6), count = 12, goal = "store" }
  world:spawn { kind = "porter", at = rect(28, 32, 8, 6), count = 12, goal = "office", priority = { 0.2, 0.9 } }
  world:spawn { kind = "passenger", at = rect(2, 42, 10, 6), count = 30, goal = "tunnel_east" }
  world:spawn { kind = "passenger", at = rect(28, 42, 10, 6), count = 30, goal = "tunnel_west" }
  world:spawn { kind = "staff", at = rect(22, 1, 4, 3), count = 5, goal = "booth" }
end

-- By tick.
local CUES = {
  [200] = function(world) world:shut("north") end,
  [300] = function(world) world:obstacle("trolley", rect(23, 12, 1, 3)) end,
  [380] = function(world) world:open("north") end,
  [450] = function(world) world:area("spill", { shape = rect(24, 4, 4, 6), cost = 6 }) end,
  [520] = function(world)
    world:shut("hatch")
    world:set({ kind = "ghost" }, { avoidance = "orca", contacts = true })
  end,
  [640] = function(world)
    world:open("hatch")
    world:obstacle("trolley", false)
    world:goal("platform", { shape = rect(32, 10, 7, 8) })
  end,
}

return {
  size = { 40 * METER, 50 * METER },
  meter = METER,
  seed = 505,
  obstacles = {
    rect(18, 0, 0.4, 4),
    rect(18, 5.2, 0.4, 8.8),
    rect(18, 15.4, 0.4, 4.6),
    rect(0, 20, 40, 0.4),
    rect(19, 20, 0.4, 4),
    rect(19, 27, 0.4, 3),
    rect(0, 30, 40, 0.4),
    rect(16, 30, 6, 4.6),
    rect(16, 35.35, 6, 4.65),
    rect(0, 40, 40, 0.4),
    rect(17, 40, 5, 4.4),
    rect(17, 45.6, 5, 4.4),
    throng.circle(12 * METER, 25 * METER, 0.6 * METER),
    north = { shape = rect(18, 4, 0.4, 1.2), open = true, debounce = 0.5 },
    hatch = { shape = rect(19, 24, 0.4, 3), open = true },
  },
  areas = { gallery = { shape = { rect(20, 0, 20, 4), rect(36, 0, 4, 10) } } },
  goals = {
    platform = { shape = rect(28, 8, 8, 10), crowd_aware = true },
    street = { shape = rect(0, 6, 1, 8), crowd_aware = 2 },
    depot = rect(34, 22, 5, 6),
    yard = rect(1, 22, 5, 6),
    store = rect(26, 33, 2, 2),
    office = rect(8, 33, 4, 4),
    tunnel_east = rect(30, 42, 8, 6),
    tunnel_west = rect(2, 42, 8, 6),
    booth = rect(37, 7, 2, 2),
  },
  kinds = {
    passenger = throng.people.pedestrian { acceleration = 224 }, -- as in the kept snapshots of this scene
    commuter = throng.people.commuter { routine = { leave = "street" } },
    robot = { avoidance = "orca", priority = { 0.2, 0.8 } },
    rioter = { avoidance = "social_force" },
    ghost = { avoidance = "none", contacts = false },
    porter = { speed = { 1.3 * METER, 1.7 * METER } },
    staff = { areas = "gallery" },
  },
  spawners = { train = { kind = "commuter", at = rect(20, 16, 6, 3), burst = 10, every = 10, after = 4 } },
  start = start,
  update = function(world)
    local cue = CUES[world:tick()]
    if cue then cue(world) end
  end,
}
