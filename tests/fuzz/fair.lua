-- A small scene that uses nearly every key, for mutating. Its scripts do nothing that a mutation could make wrong.
local bt = require "throng.tree"
local throng = require "throng"
local rect, circle, line, polygon = throng.rect, throng.circle, throng.line, throng.polygon

local function steered(steering) return { speed = 1.2, mass = 1, max_force = 4, steering = steering } end

local kinds = {
  shopper = {
    radius = { 0.2, 0.3 },
    speed = { 1.1, 1.5 },
    acceleration = 4,
    priority = 0.4,
    age = { 20, 70 },
    assertiveness = 0.6,
    personal_space = 0.1,
    patience = { 5, 9 },
    curiosity = 0.5,
    tags = { "civilian" },
    avoid_areas = { "garden" },
    steering = { separation = { weight = 2.5, radius = 0.8 }, alignment = 1, cohesion = 0.3, order = 2 },
    routine = { visit = { stall = 3, baker = 1 }, stops = { 1, 2 }, linger = { 0.1, 0.3 }, leave = { "west" } },
  },
  stranger = { familiarity = 0.2, avoidance = "orca", routine = { explore = 3, steps = { "baker" }, leave = "east" } },
  guard = { role = "tank", areas = { "green" }, avoidance = "social_force", contacts = false, behavior = "patrol" },
  rook = {
    speed = 4,
    flying = { 2, 6, min_speed = 1, turn_rate = 2, climb_rate = 1 },
    steering = {
      separation = 1,
      cohesion = { weight = 0.3, radius = 8 },
      contain = { target = "green", lookahead = 1 },
    },
  },
  drifter = steered {
    wander = { distance = 2, radius = 0.6, jitter = 2 },
    avoid_obstacles = { whiskers = 3, field_of_view = 1, distance = 0.3, lookahead = 1.2 },
    flee = { target = { 9, 9 }, radius = 4 },
    mixer = "context",
  },
  seeker = steered {
    arrive = { target = { 20, 4 }, radius = 2, distance = 0.5 },
    hide = { target = { 3, 3 }, radius = 6, distance = 0.5 },
    follow_wall = { side = "left", distance = 0.5, radius = 5 },
    mixer = "priority",
  },
  marcher = steered {
    follow_path = { points = { 2, 2, 20, 2, 20, 12 }, loop = true, radius = 0.5, lookahead = 0.8 },
    follow_flow = "east",
    match_velocity = { 1, 0 },
    interpose = { { 2, 2 }, { 8, 8 } },
  },
}

local spawners = {
  shopper = {
    kind = "shopper",
    at = rect(2, 2, 9, 9),
    enter = "west",
    count = 12,
    groups = { 0.6, 0.4 },
    prefill = true,
  },
  rush = { at = { circle(6, 9, 1), rect(9, 12, 2, 2) }, burst = 4, every = 0.3, after = 0.1, rate = 90, goal = "east" },
  parade = { at = { 16, 12 }, count = 2, follow = "parade", tier = "background", enabled = true },
  yards = { at = rect(19, 1, 3, 3), count = 2, goal = { 3, 14 }, district = "yards", tier = "hero" },
}
for name in pairs(kinds) do
  spawners[name] = spawners[name] or { kind = name, at = "green", count = 2, prefill = true }
end

return {
  bounds = rect(0, 0, 24, 16),
  meter = 1,
  seed = 3,
  title = "Fair",
  obstacles = {
    line { 12, 0, 12, 7, width = 0.3 },
    circle(7, 6, 1),
    { shape = polygon { 16, 5, 19, 6, 17, 9 }, height = 8 },
    gate = { shape = rect(11.85, 7, 0.3, 2), open = true, debounce = 0.2, data = { key = "brass" } },
  },
  areas = { green = rect(2, 8, 8, 6), garden = { shape = { rect(1, 1, 2, 2), circle(4, 2, 1) }, cost = 2 } },
  goals = {
    west = rect(0, 5, 1, 6),
    east = { shape = rect(23, 5, 1, 6), crowd_aware = 2 },
    stall = { shape = rect(4, 4, 2, 1), capacity = 2, script = bt.wait(0.1) },
    baker = { shape = rect(9, 1, 1, 1), capacity = 1, duration = { 0.1, 0.3 }, queue = line { 9.5, 3, 9.5, 8 } },
  },
  paths = { parade = { points = { 14, 12, 22, 12, 22, 15, 14, 14 }, loop = true, width = 1 } },
  districts = { yards = { shape = rect(18, 0, 6, 5), load_within = 25 } },
  formations = {
    pairs = { slots = { { 0, -0.5 }, { 0, 0.5 }, { -2, 0, role = "tank" } }, front = "tank" },
    block = { pattern = "box", width = 2, spacing = 1 },
  },
  kinds = kinds,
  spawners = spawners,
  behaviors = { patrol = bt.loop { bt.walk { 4, 10 }, bt.wait(0.2), bt.walk { 8, 12 } } },
  timers = { bell = { after = 0.1, every = 0.2 } },
  tiers = { promote = 8, demote = 10, max_hero = 9, max_mid = 30, rates = { hero = 30, mid = 10, background = 2 } },
  player = { at = { 5, 8 } },
  update = function() end,
  on = { bell = function() end, entered = function() end },
}
