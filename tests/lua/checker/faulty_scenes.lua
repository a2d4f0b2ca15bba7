-- Small scenes with one fault each. The finding must name `setting` and lie in `place`, a rectangle or a list of them.
-- `mend` is the value that its advice asks for, or a function that makes it from the last figure in that advice.
local throng = require "throng"
local rect, line = throng.rect, throng.line

local cases = {}

local function case(finding, how, seconds, build, mend, setting, place)
  cases[#cases + 1] = { finding = finding, how = how, seconds = seconds, build = build, mend = mend }
  cases[#cases].setting, cases[#cases].place = setting, place
end

local function near(x, y, within) return rect(x - within, y - within, 2 * within, 2 * within) end

local YARD, EAST, DOORWAY = rect(0, 0, 30, 20), rect(26, 0, 4, 20), near(15.2, 10, 0.3)
local BY_THE_EDGE = { rect(0, 0, 30, 0.5), rect(0, 19.5, 30, 0.5), rect(0, 0, 0.5, 20), rect(29.5, 0, 0.5, 20) }

--- A yard of 30 by 20 m with one kind, "folk", and a spawner of them.
local function yard(kind, spawner, keys)
  return function()
    local scene = { size = { 30, 20 }, kinds = { folk = kind }, goals = { east = rect(26, 0, 4, 20) } }
    if spawner then
      spawner.kind, spawner.at = "folk", spawner.at or rect(2, 4, 8, 12)
      scene.spawners = { crowd = spawner }
    end
    for key, value in pairs(keys or {}) do
      scene[key] = value
    end
    return require("throng.tables").copy(scene)
  end
end

local function wall_with_gap(width)
  return { rect(15, 0, 0.4, 10 - width / 2), rect(15, 10 + width / 2, 0.4, 10 - width / 2) }
end

local function pacing(period, ends)
  return function(agent)
    for i = 1, math.huge do
      agent:go(ends[i % #ends + 1])
      agent:wait(period)
    end
  end
end

local MIDDLE, LEAVING = { 15, 10 }, { leave = "east" }
local SQUARE = { { 3, 3 }, { 27, 3 }, { 27, 17 }, { 3, 17 } }

case(
  "oscillation",
  "seek overshoots",
  30,
  yard({ steering = { seek = MIDDLE } }, { count = 1 }),
  { arrive = MIDDLE },
  "kinds.folk.steering",
  near(15, 10, 2)
)
case(
  "oscillation",
  "a script changes its mind",
  15,
  yard({ behavior = "dither" }, { count = 3, at = rect(12, 4, 6, 12) }, {
    behaviors = { dither = pacing(0.6, { { 2, 10 }, { 28, 10 } }), patrol = pacing(20, { { 2, 10 }, { 28, 10 } }) },
  }),
  "patrol",
  "kinds.folk.behavior",
  rect(10, 2, 10, 16)
)
case(
  "oscillation",
  "a heavy body swings past its target",
  60,
  yard({ speed = 3, max_force = 1.5, steering = { seek = MIDDLE } }, { count = 1, at = { 12, 10 } }),
  { arrive = MIDDLE },
  "kinds.folk.steering",
  near(15, 10, 5)
)

case(
  "wall hugging",
  "wanderers are blind to walls",
  60,
  yard({ steering = { wander = 1 } }, { count = 10 }),
  2,
  "kinds.folk.steering.avoid_obstacles",
  BY_THE_EDGE
)
case(
  "wall hugging",
  "follow_wall has no distance",
  20,
  yard({ steering = { follow_wall = { distance = 0.01 } } }, { count = 2, at = rect(2, 1, 20, 2) }),
  { distance = 0.6 },
  "kinds.folk.steering.follow_wall",
  BY_THE_EDGE
)
case(
  "wall hugging",
  "a path lies on a wall",
  20,
  yard({ steering = { follow_path = { points = { 1, 0.1, 29, 0.1 } } } }, { count = 1, at = { 2, 1 } }),
  { points = { 1, 1, 29, 1 } },
  "kinds.folk.steering.follow_path",
  rect(0, 0, 30, 0.5)
)

case(
  "clumping",
  "cohesion has no separation",
  30,
  yard({ steering = { cohesion = { weight = 5, radius = 8 } } }, { count = 20 }),
  { weight = 3, radius = 2 },
  "kinds.folk.steering.separation",
  rect(2, 4, 8, 12)
)
case(
  "clumping",
  "a horde seeks one point",
  30,
  yard({ steering = { seek = { target = MIDDLE, weight = 0.5 } } }, { count = 15 }),
  { weight = 3, radius = 2 },
  "kinds.folk.steering.separation",
  near(15, 10, 2)
)

case(
  "walking in circles",
  "seekers mill round a point",
  40,
  yard({ avoidance = "social_force", steering = { seek = MIDDLE } }, { count = 2 }),
  { arrive = MIDDLE },
  "kinds.folk.steering",
  near(15, 10, 2)
)
case(
  "walking in circles",
  "wander never drifts",
  40,
  yard(
    { steering = { wander = { distance = 0.3, radius = 3, jitter = 0.05 }, avoid_obstacles = 2 } },
    { count = 5, at = rect(8, 6, 14, 8) }
  ),
  { distance = 2, radius = 0.6, jitter = 2 },
  "kinds.folk.steering.wander",
  YARD
)
case(
  "walking in circles",
  "a script leads them round a coin",
  30,
  yard({ behavior = "spin" }, { count = 1, at = MIDDLE }, {
    behaviors = {
      spin = pacing(0.8, { { 15, 1 }, { 24, 10 }, { 15, 19 }, { 6, 10 } }),
      patrol = pacing(12, SQUARE),
    },
  }),
  "patrol",
  "kinds.folk.behavior",
  near(15, 10, 4)
)

case(
  "abrupt turns",
  "acceleration is instant",
  30,
  yard({ acceleration = 200, behavior = "patrol" }, { count = 2 }, { behaviors = { patrol = pacing(5, SQUARE) } }),
  4,
  "kinds.folk.acceleration",
  YARD
)
case(
  "abrupt turns",
  "a hero zigzags",
  20,
  yard({ speed = 3, acceleration = 80, behavior = "patrol" }, { count = 1, tier = "hero" }, {
    behaviors = { patrol = pacing(3, SQUARE) },
  }),
  9,
  "kinds.folk.acceleration",
  YARD
)

case(
  "stuck agents",
  "seek leads into a cup",
  30,
  yard({ steering = { seek = { 28, 10 } } }, { count = 2, at = rect(8, 8, 3, 4) }, {
    obstacles = { line { 12, 6, 16, 6, 16, 14, 12, 14, width = 0.3 } },
  }),
  { follow_flow = rect(26, 0, 4, 20) },
  "kinds.folk.steering",
  rect(15, 6, 1, 8)
)
case(
  "stuck agents",
  "they have no speed",
  15,
  yard({ speed = 0 }, { count = 3, goal = "east" }),
  1.4,
  "kinds.folk.speed",
  rect(2, 4, 8, 12)
)
case(
  "stuck agents",
  "a body plugs the door",
  50,
  yard({}, { count = 3, goal = "east" }, {
    obstacles = wall_with_gap(1),
    start = function(world) world:body { at = { 15.2, 10 }, radius = 0.7 } end,
  }),
  wall_with_gap(5),
  "obstacles",
  near(15, 10, 3)
)

case(
  "overlap",
  "they have no contacts",
  25,
  yard({ contacts = false, avoidance = "none" }, { count = 15, goal = MIDDLE }),
  true,
  "kinds.folk.contacts",
  rect(2, 4, 16, 12)
)
case(
  "overlap",
  "two streams cross like ghosts",
  25,
  yard(
    { contacts = false, avoidance = "none", routine = { steps = { "east", "west" } } },
    { count = 30, at = rect(1, 1, 28, 4) },
    {
      size = { 30, 6 },
      goals = { east = rect(26, 0, 4, 6), west = rect(0, 0, 4, 6) },
    }
  ),
  true,
  "kinds.folk.contacts",
  rect(0, 0, 30, 6)
)

case(
  "chokepoints",
  "a crowd has one narrow door",
  50,
  yard({ routine = LEAVING }, { burst = 60 }, { obstacles = wall_with_gap(0.9) }),
  wall_with_gap,
  "obstacles",
  DOORWAY
)
case(
  "chokepoints",
  "a stream outruns its door",
  60,
  yard({ routine = LEAVING }, { count = 100, rate = 3 }, { obstacles = wall_with_gap(1.2) }),
  wall_with_gap,
  "obstacles",
  DOORWAY
)

case(
  "chokepoints",
  "two streams meet in a door",
  35,
  yard({}, { burst = 30, goal = "east" }, {
    obstacles = wall_with_gap(0.6),
    start = function(world)
      world:spawn { kind = "folk", at = rect(18, 4, 8, 12), count = 12, goal = rect(0, 0, 4, 20) }
    end,
  }),
  wall_with_gap,
  "obstacles",
  DOORWAY
)
case(
  "chokepoints",
  "a goal is too small",
  60,
  yard(
    { routine = { visit = "stall", stops = { 2, 4 }, linger = { 3, 8 }, leave = "east" } },
    { count = 100, at = rect(2, 2, 22, 16), prefill = true },
    { goals = { stall = rect(11.5, 0, 1, 1), east = EAST } }
  ),
  function(area) return rect(2, 0, 20, area / 20) end,
  "goals.stall",
  near(12, 0.5, 0.1)
)
case(
  "chokepoints",
  "a queue is huge",
  55,
  yard({ routine = { steps = "desk", leave = "east" } }, { burst = 70, at = rect(2, 2, 22, 16) }, {
    goals = { desk = { shape = near(12, 10, 0.5), capacity = 1, duration = 8 }, east = EAST },
  }),
  10,
  "kinds.folk.patience",
  near(12, 10, 0.1)
)

local function spawning(each)
  return yard({}, nil, {
    look = { at = { 5, 10 } },
    start = function(world) each(world, world:scene().look.at) end,
  })
end

case(
  "stacked spawns",
  "a loop uses one point",
  5,
  spawning(function(world, at)
    for _ = 1, 12 do
      world:spawn { kind = "folk", at = at, goal = "east" }
    end
  end),
  rect(2, 4, 8, 12),
  "at",
  near(5, 10, 0.5)
)

local UNREACHABLE = "unreachable goals"
case(
  UNREACHABLE,
  "a wall has no gap",
  5,
  yard({}, { count = 4, goal = "east" }, { obstacles = { rect(15, 0, 0.4, 20) } }),
  wall_with_gap(3),
  "obstacles",
  EAST
)
case(
  UNREACHABLE,
  "a gap is too narrow",
  5,
  yard({ radius = 0.5 }, { count = 4, goal = { 28, 10 } }, { obstacles = wall_with_gap(0.8) }),
  wall_with_gap,
  "obstacles",
  DOORWAY
)
case(
  UNREACHABLE,
  "a door is never opened",
  5,
  yard({ routine = LEAVING }, { count = 4 }, { obstacles = { gate = { shape = rect(15, 0, 0.4, 20) } } }),
  true,
  "obstacles.gate.open",
  EAST
)
case(
  UNREACHABLE,
  "a mask bars a late stop",
  5,
  yard({ avoid_areas = "lawn", routine = { steps = { "well", "east" }, linger = 100 } }, { count = 4 }, {
    areas = { lawn = rect(14, 0, 3, 20), well = rect(2, 2, 6, 6) },
  }),
  false,
  "kinds.folk.avoid_areas",
  EAST
)

case(
  UNREACHABLE,
  "a nameless shape is fenced in",
  5,
  yard(
    {},
    { count = 4, goal = rect(20, 5, 6, 6) },
    { obstacles = { line { 20, 5, 26, 5, 26, 11, 20, 11, 20, 5, width = 0.2 } } }
  ),
  { line { 20, 5, 26, 5, 26, 11, 20, 11, width = 0.2 } },
  "obstacles",
  rect(19.9, 4.9, 6.2, 6.2)
)

local NOWHERE = "spawners with nowhere to spawn"
case(
  NOWHERE,
  "it lies in a wall",
  5,
  yard({}, { count = 5, at = rect(13, 8, 2, 2) }, { obstacles = { rect(8, 3, 12, 12) } }),
  rect(1, 1, 5, 5),
  "spawners.crowd.at",
  rect(13, 8, 2, 2)
)
case(
  NOWHERE,
  "its place is full",
  30,
  yard({}, { count = 40, at = rect(5, 5, 2, 2) }),
  rect(2, 2, 16, 16),
  "spawners.crowd.at",
  rect(5, 5, 2, 2)
)
case(
  NOWHERE,
  "its kind may not walk there",
  5,
  yard({ areas = "lawn" }, { burst = 5 }, { areas = { lawn = rect(20, 0, 10, 20) } }),
  "lawn",
  "spawners.crowd.at",
  rect(2, 4, 8, 12)
)

case(
  "tier flicker",
  "the player paces, and there is no band",
  15,
  yard({}, { count = 30, at = rect(1, 1, 28, 18) }, {
    tiers = { promote = 8, demote = 8 },
    update = function(world) world:focus(15 + math.sin(3 * world:time()), 10) end,
  }),
  12,
  "tiers.demote",
  near(15, 10, 10)
)

case(
  "budget overruns",
  "the budget is next to nothing",
  4,
  yard({}, { count = 100, at = rect(1, 1, 20, 18), goal = "east" }, { tiers = { budget_ms = 0.0001 } }),
  1000,
  "tiers.budget_ms",
  YARD
)

--- The scene with `mend` at the finding's setting. `at` alone is that of the scene's own call to spawn.
function cases.mended(scene, finding, mend)
  local holder, last, setting, value = scene, nil, finding.setting, mend
  if type(mend) == "function" then value = mend(tonumber(finding.advice:match "^.* to ([%d.]+)")) end
  for key in (setting == "at" and "look.at" or setting):gmatch("[^.]+") do
    holder, last = last and holder[last] or holder, key
  end
  holder[last] = value
  return scene
end

return cases
