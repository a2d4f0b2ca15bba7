-- Small scenes with one fault each. `mend` is the value that cures it, at the key that the finding names.
local throng = require "throng"
local rect, line = throng.rect, throng.line

local cases = {}

local function case(finding, how, seconds, build, mend)
  cases[#cases + 1] = { finding = finding, how = how, seconds = seconds, build = build, mend = mend }
end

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

case("oscillation", "seek overshoots", 30, yard({ steering = { seek = MIDDLE } }, { count = 1 }), { arrive = MIDDLE })
case(
  "oscillation",
  "a script changes its mind",
  15,
  yard({ behavior = "dither" }, { count = 3, at = rect(12, 4, 6, 12) }, {
    behaviors = { dither = pacing(0.6, { { 2, 10 }, { 28, 10 } }), patrol = pacing(20, { { 2, 10 }, { 28, 10 } }) },
  }),
  "patrol"
)
case(
  "oscillation",
  "a heavy body swings past its target",
  60,
  yard({ speed = 3, max_force = 1.5, steering = { seek = MIDDLE } }, { count = 1, at = { 12, 10 } }),
  { arrive = MIDDLE }
)

case("wall hugging", "wanderers are blind to walls", 60, yard({ steering = { wander = 1 } }, { count = 10 }), 2)
case(
  "wall hugging",
  "follow_wall has no distance",
  20,
  yard({ steering = { follow_wall = { distance = 0.01 } } }, { count = 2, at = rect(2, 1, 20, 2) }),
  { distance = 0.6 }
)
case(
  "wall hugging",
  "a path lies on a wall",
  20,
  yard({ steering = { follow_path = { points = { 1, 0.1, 29, 0.1 } } } }, { count = 1, at = { 2, 1 } }),
  { points = { 1, 1, 29, 1 } }
)

case(
  "clumping",
  "cohesion has no separation",
  30,
  yard({ steering = { cohesion = { weight = 5, radius = 8 } } }, { count = 20 }),
  { weight = 3, radius = 2 }
)
case(
  "clumping",
  "a horde seeks one point",
  30,
  yard({ steering = { seek = { target = MIDDLE, weight = 0.5 } } }, { count = 15 }),
  { weight = 3, radius = 2 }
)

case(
  "walking in circles",
  "seekers mill round a point",
  40,
  yard({ avoidance = "social_force", steering = { seek = MIDDLE } }, { count = 2 }),
  { arrive = MIDDLE }
)
case(
  "walking in circles",
  "wander never drifts",
  40,
  yard(
    { steering = { wander = { distance = 0.3, radius = 3, jitter = 0.05 }, avoid_obstacles = 2 } },
    { count = 5, at = rect(8, 6, 14, 8) }
  ),
  { distance = 2, radius = 0.6, jitter = 2 }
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
  "patrol"
)

case(
  "abrupt turns",
  "acceleration is instant",
  30,
  yard({ acceleration = 200, behavior = "patrol" }, { count = 2 }, { behaviors = { patrol = pacing(5, SQUARE) } }),
  4
)
case(
  "abrupt turns",
  "a hero zigzags",
  20,
  yard({ speed = 3, acceleration = 80, behavior = "patrol" }, { count = 1, tier = "hero" }, {
    behaviors = { patrol = pacing(3, SQUARE) },
  }),
  9
)

case(
  "stuck agents",
  "seek leads into a cup",
  30,
  yard({ steering = { seek = { 28, 10 } } }, { count = 2, at = rect(8, 8, 3, 4) }, {
    obstacles = { line { 12, 6, 16, 6, 16, 14, 12, 14, width = 0.3 } },
  }),
  { follow_flow = rect(26, 0, 4, 20) }
)
case("stuck agents", "they have no speed", 15, yard({ speed = 0 }, { count = 3, goal = "east" }), 1.4)
case(
  "stuck agents",
  "a body plugs the door",
  50,
  yard({}, { count = 3, goal = "east" }, {
    obstacles = wall_with_gap(1),
    start = function(world) world:body { at = { 15.2, 10 }, radius = 0.7 } end,
  }),
  wall_with_gap(5)
)

case(
  "overlap",
  "they have no contacts",
  25,
  yard({ contacts = false, avoidance = "none" }, { count = 15, goal = MIDDLE }),
  true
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
  true
)

case(
  "chokepoints",
  "a crowd has one narrow door",
  50,
  yard({ routine = LEAVING }, { burst = 60 }, { obstacles = wall_with_gap(0.9) }),
  wall_with_gap(6)
)
case(
  "chokepoints",
  "a stream outruns its door",
  60,
  yard({ routine = LEAVING }, { count = 100, rate = 3 }, { obstacles = wall_with_gap(1.2) }),
  wall_with_gap(6)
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
  rect(2, 4, 8, 12)
)

local UNREACHABLE = "unreachable goals"
case(
  UNREACHABLE,
  "a wall has no gap",
  5,
  yard({}, { count = 4, goal = "east" }, { obstacles = { rect(15, 0, 0.4, 20) } }),
  wall_with_gap(3)
)
case(
  UNREACHABLE,
  "a gap is too narrow",
  5,
  yard({ radius = 0.5 }, { count = 4, goal = { 28, 10 } }, { obstacles = wall_with_gap(0.8) }),
  0.25
)
case(
  UNREACHABLE,
  "a door is never opened",
  5,
  yard({ routine = LEAVING }, { count = 4 }, { obstacles = { gate = { shape = rect(15, 0, 0.4, 20) } } }),
  true
)
case(
  UNREACHABLE,
  "a mask bars a late stop",
  5,
  yard({ avoid_areas = "lawn", routine = { steps = { "well", "east" }, linger = 100 } }, { count = 4 }, {
    areas = { lawn = rect(14, 0, 3, 20), well = rect(2, 2, 6, 6) },
  }),
  false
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
  { line { 20, 5, 26, 5, 26, 11, 20, 11, width = 0.2 } }
)

local NOWHERE = "spawners with nowhere to spawn"
case(
  NOWHERE,
  "it lies in a wall",
  5,
  yard({}, { count = 5, at = rect(13, 8, 2, 2) }, { obstacles = { rect(8, 3, 12, 12) } }),
  rect(1, 1, 5, 5)
)
case(NOWHERE, "its place is full", 30, yard({}, { count = 40, at = rect(5, 5, 2, 2) }), rect(2, 2, 16, 16))
case(
  NOWHERE,
  "its kind may not walk there",
  5,
  yard({ areas = "lawn" }, { burst = 5 }, { areas = { lawn = rect(20, 0, 10, 20) } }),
  "lawn"
)

case(
  "tier flicker",
  "the player paces, and there is no band",
  15,
  yard({}, { count = 30, at = rect(1, 1, 28, 18) }, {
    tiers = { promote = 8, demote = 8 },
    update = function(world) world:focus(15 + math.sin(3 * world:time()), 10) end,
  }),
  12
)

case(
  "budget overruns",
  "the budget is next to nothing",
  4,
  yard({}, { count = 100, at = rect(1, 1, 20, 18), goal = "east" }, { tiers = { budget_ms = 0.0001 } }),
  1000
)

--- The scene with a value at a path of keys. `at` alone is that of the scene's own call to spawn.
function cases.mended(scene, setting, value)
  local holder, last = scene, nil
  for key in (setting == "at" and "look.at" or setting):gmatch("[^.]+") do
    holder, last = last and holder[last] or holder, key
  end
  holder[last] = value
  return scene
end

return cases
