-- Small scenes in which nothing is wrong, though much looks like a fault to a careless detector.
local manual = require "tests.lua.support.manual"
local throng = require "throng"
local trials = require "tests.trials.cases"
local rect, circle, line = throng.rect, throng.circle, throng.line

local cases = {}

local function case(name, build) cases[#cases + 1] = { name = name, build = build } end

local function yard(name, keys)
  case(name, function()
    keys.size = keys.size or { 40, 30 }
    keys.goals = keys.goals or { east = rect(37, 0, 3, 30), west = rect(0, 0, 3, 30) }
    return keys
  end)
end

local function crowd_case(name, kind, spawner, keys)
  spawner.kind, spawner.at = "folk", spawner.at or rect(4, 4, 32, 22)
  keys = keys or {}
  keys.kinds, keys.spawners = { folk = kind }, { crowd = spawner }
  yard(name, keys)
end

local PAGES = { "README.md", "docs/scenes.md", "docs/tutorial.md", "docs/places.md", "docs/recipes/building.md" }
for _, page in ipairs(PAGES) do
  case("the example of " .. page, function()
    local code = manual.opening(page)
    return assert(load(code, "=" .. page))()
  end)
end

local function trial_scene(trial)
  local walls = {}
  for i, outline in ipairs(trial.obstacles) do
    walls[i] = throng.polygon(outline)
  end
  local function start(world)
    for _, agent in ipairs(trial.agents) do
      local x, y, w, h = unpack(agent.goal)
      local goal = w > 0 and rect(x, y, w, h) or { x, y }
      world:spawn {
        at = { agent.x, agent.y },
        radius = agent.radius,
        speed = agent.speed,
        goal = goal,
        data = { leaves = w > 0 },
      }
    end
  end
  local on = { arrived = function(_, agent) return agent.data.leaves and agent:remove() end }
  return { size = { trial.width, trial.height }, obstacles = walls, start = start, on = on }
end

-- Of the rest, those with a door, a crossroads or a counterflow do jam, one stacks its walkers, and the
-- others take too long.
for name in ("start-and-stop head-on single-file hairpin mixed-sizes standing-crowd"):gmatch("%S+") do
  case("the trial " .. name, function(seed) return trial_scene(trials.all[name].build(seed)) end)
end

-- The whole trial brings more to the middle of its corridor than can pass.
case("half of the trial counterflow", function(seed)
  local trial = trials.all.counterflow.build(seed)
  for i = #trial.agents, 1, -2 do
    table.remove(trial.agents, i)
  end
  return trial_scene(trial)
end)

local TO_AND_FRO = { steps = { "east", "west" } }
local MIDDLE = { 20, 15 }
local FIELD = rect(4, 4, 32, 22)

crowd_case("two streams", { routine = TO_AND_FRO }, { count = 80 })
for _, model in ipairs { "orca", "social_force" } do
  crowd_case("two streams under " .. model, { avoidance = model, routine = TO_AND_FRO }, { count = 50 })
end
crowd_case("runners", { speed = 6, routine = TO_AND_FRO }, { count = 20 })
crowd_case("snails", { speed = 0.05 }, { count = 10, goal = "east" })
crowd_case("people at rest", {}, { count = 200, prefill = true })
crowd_case("a gathering at a point", {}, { count = 100, goal = MIDDLE })
crowd_case(
  "a gathering in a small goal",
  { routine = { visit = "well", linger = { 5, 20 }, leave = "west" } },
  { count = 40 },
  {
    goals = { well = circle(20, 15, 1.5), west = rect(0, 0, 3, 30) },
  }
)
crowd_case("a wide door", { routine = { leave = "east" } }, { burst = 40, at = rect(2, 4, 12, 22) }, {
  obstacles = { rect(20, 0, 0.4, 13.5), rect(20, 16.5, 0.4, 13.5) },
})
crowd_case("a way round a long wall", { routine = TO_AND_FRO }, { count = 6 }, { obstacles = { rect(6, 3, 28, 27) } })
crowd_case("a tight corridor", {}, { count = 3, goal = "east", at = rect(1, 1, 3, 28) }, {
  obstacles = { rect(5, 0, 30, 14.65), rect(5, 15.35, 30, 14.65) },
})
crowd_case("a walk beside the edge", {}, { count = 1, at = { 1, 0.3 }, goal = { 39, 0.3 } })
crowd_case("a sidewalk", { areas = "sidewalk", routine = TO_AND_FRO }, { count = 10, at = "sidewalk" }, {
  areas = { sidewalk = rect(0, 0, 40, 2.5) },
})
crowd_case("a slow queue", { routine = { steps = "desk", leave = "west" } }, { count = 25 }, {
  goals = {
    desk = { shape = rect(20, 2, 1, 1), capacity = 1, duration = 20, queue = line { 20.5, 4, 20.5, 16 } },
    west = rect(0, 0, 3, 30),
  },
})
crowd_case("a wait without a line", { routine = { steps = "desk", leave = "west" } }, { count = 20 }, {
  goals = { desk = { shape = rect(20, 12, 1, 1), capacity = 1, duration = 8 }, west = rect(0, 0, 3, 30) },
})
crowd_case(
  "parties",
  { routine = { visit = { "east", "west" }, linger = 3 } },
  { count = 50, groups = { 0.2, 0.4, 0.2, 0.2 } }
)
crowd_case(
  "strangers",
  { familiarity = 0, routine = TO_AND_FRO },
  { count = 15 },
  { obstacles = { rect(15, 5, 10, 20) } }
)
crowd_case("a parade round a small loop", {}, { count = 3, follow = "ring", at = "ring" }, {
  paths = { ring = { points = { 18, 13, 22, 13, 22, 17, 18, 17 }, loop = true, width = 1 } },
})
crowd_case("wanderers who mind walls", { steering = { wander = 1, avoid_obstacles = 1 } }, { count = 20 }, {
  obstacles = { circle(20, 15, 3) },
})
crowd_case(
  "wanderers in a ring",
  { steering = { wander = 1, contain = circle(20, 15, 4) } },
  { count = 5, at = circle(20, 15, 4) }
)
crowd_case("a flock", { steering = { separation = 1, alignment = 1, cohesion = 1, contain = FIELD } }, { count = 50 })
crowd_case("a close flock on an errand", {
  steering = { separation = { weight = 2.5, radius = 0.8 }, alignment = 1, cohesion = 0.3 },
  routine = TO_AND_FRO,
}, { count = 80 })
crowd_case("a school of fish", {
  avoidance = "none",
  contacts = false,
  steering = {
    separation = { radius = 1.2 },
    alignment = { weight = 0.4, radius = 0.8 },
    cohesion = { weight = 3, radius = 12, field_of_view = 4.5 },
    wander = 0.5,
  },
}, { count = 50, at = rect(20, 20, 20, 20) }, { size = { 60, 60 } })
crowd_case("birds round a tower", { speed = 8, flying = { 5, 9 }, steering = { seek = MIDDLE } }, { count = 20 })
crowd_case("arriving by steering", { steering = { arrive = MIDDLE, separation = 1 } }, { count = 10 })
crowd_case("a guard along the wall", { steering = { follow_wall = 1 } }, { count = 2 })
crowd_case("a trickle", {}, { count = 20, rate = 0.05, goal = "east" })
crowd_case("a busy gate", { routine = { leave = "east" } }, { count = 100, rate = 50, at = rect(2, 14, 1.5, 1.5) })
crowd_case("heroes at their cap", {}, { count = 20, tier = "hero" }, { tiers = { max_hero = 5 } })
crowd_case("a player who walks about", { routine = TO_AND_FRO }, { count = 80 }, {
  tiers = { promote = 8, demote = 12, budget_ms = 30 },
  update = function(world) world:focus(20 + 12 * math.sin(world:time() / 8), 15) end,
})
crowd_case("followers of the player", { behavior = "tag_along" }, { count = 8 }, {
  player = { at = MIDDLE },
  start = function(world) world.data.guide = world:spawn { at = { 5, 5 }, routine = TO_AND_FRO } end,
  behaviors = { tag_along = function(agent, world) agent:go(world.data.guide) end },
})
crowd_case("a sentry's short beat", { behavior = "beat" }, { count = 1, at = MIDDLE }, {
  behaviors = {
    beat = function(agent)
      while agent:walk { 19, 15 } and agent:walk { 21, 15 } do
        agent.data.rounds = (agent.data.rounds or 0) + 1
      end
    end,
  },
})
crowd_case("an orbit on purpose", { behavior = "orbit" }, { count = 1, at = MIDDLE }, {
  behaviors = {
    orbit = function(agent, world)
      while true do
        agent:steer { seek = { 20 + 3 * math.cos(world:time() / 2), 15 + 3 * math.sin(world:time() / 2) } }
        agent:wait(0.2)
      end
    end,
  },
})

local function gated(name, gate, keys)
  keys.obstacles = { rect(20, 0, 0.4, 11), rect(20, 19, 0.4, 11), gate = { shape = rect(20, 11, 0.4, 8), open = gate } }
  crowd_case(name, {}, { burst = 20, every = 20, goal = "east", at = rect(2, 4, 10, 22) }, keys)
end

gated(
  "a gate that opens late",
  false,
  { timers = { dawn = { after = 25 } }, on = { dawn = function(world) world:open("gate") end } }
)
gated(
  "a gate that shuts for good",
  true,
  { timers = { dusk = { after = 8 } }, on = { dusk = function(world) world:shut("gate") end } }
)
gated("a gate that waits for its cue", false, { on = { password = function(world) world:open("gate") end } })

crowd_case("a cutscene", { routine = TO_AND_FRO }, { count = 20 }, {
  timers = { cut = { after = 5 } },
  on = { cut = function(world) world:freeze("mid") end },
})
crowd_case("a spectacle and a scare", { routine = TO_AND_FRO }, { count = 60 }, {
  timers = { show = { after = 3 }, bang = { after = 30 } },
  on = {
    show = function(world) world:spectacle(MIDDLE) end,
    bang = function(world) world:scare(MIDDLE) end,
  },
})
yard("a squad that marches, and waits", {
  obstacles = { rect(18, 0, 4, 14), rect(18, 16, 4, 14) },
  start = function(world)
    world:spawn { at = rect(3, 10, 6, 8), count = 8 }
    world:squad({ formation = "wedge", members = world:find {} }):go { 32, 15 }
  end,
})
yard("a square in pixels", {
  meter = 32,
  size = { 1280, 960 },
  obstacles = { circle(640, 480, 96) },
  goals = { east = rect(1180, 0, 100, 960), west = rect(0, 0, 100, 960) },
  kinds = { folk = { speed = { 36, 48 }, routine = TO_AND_FRO } },
  spawners = { crowd = { kind = "folk", at = rect(100, 100, 1000, 700), count = 60 } },
  player = { at = { 300, 300 } },
})

return cases
