-- A small scene with some of all that a snapshot holds, and a director who keeps changing it. Its scripts keep their
-- state in `data` and in trees, so it saves exactly.
local bt = require "throng.tree"
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line

local CORNERS = { { 4, 4 }, { 66, 5 }, { 64, 44 }, { 5, 45 } }

local obstacles = {
  line { 35, 0, 35, 20, width = 0.3 },
  line { 35, 23, 35, 42, width = 0.3 },
  circle(20, 25, 2.5),
  throng.polygon { 50, 10, 56, 12, 52, 17 },
  gate = { shape = rect(34.85, 20, 0.3, 3), open = true, debounce = 0.2 },
}
for i = 0, 5 do
  obstacles[#obstacles + 1] = rect(42 + 4 * i, 26 + 5 * (i % 2), 2.8, 9)
end

local function corner(_, world) return CORNERS[world:integer(#CORNERS)] end

local errands = bt.loop {
  bt.parallel { race = true, bt.walk(corner), bt.wait { 2, 6 } },
  bt.interrupt(
    "bell",
    bt.use("well", { timeout = 8 }),
    function(agent) agent.data.bells = (agent.data.bells or 0) + 1 end
  ),
  bt.await("entered", { timeout = 1, into = "seen" }),
}

local drill = bt.loop {
  bt.timeout(7, function(_, world) return world.data.watch:walk(corner(nil, world), { facing = 1 }) end),
  bt.wait(0.5),
}

local function start(world)
  local data = world.data
  data.hero, data.entries, data.ledger = world:body { at = { 12, 12 } }, 0, { motto = "keep\0going", 1.5, true }
  data.ledger.itself = data.ledger
  world:spawn { kind = "guard", at = rect(8, 34, 5, 5), count = 5 }
  data.watch = world:squad { formation = "wedge", members = world:find { kind = "guard" }, data = { name = "watch" } }
  data.mayor = world:spawn { at = { 25, 8 }, behavior = "drill", data = { ledger = data.ledger } }
  data.mayor:pin("mayor")
  data.dog = world:spawn { at = { 14, 14 }, radius = 0.15, steering = { follow_leader = data.hero, wander = 0.2 } }
  world:spawn { at = rect(4, 16, 4, 4), count = 3, steering = { follow_flow = "east" }, avoidance = "orca" }
  world:spawn { at = rect(10, 3, 8, 2), count = 18, goal = { 60, 22 } }
  world:spawn({ at = { 28, 30 } }):follow("parade")
  world:spawn({ at = { 30, 30 }, tier = "hero" }):go(data.dog)
end

--- Each runs once in so many ticks.
local HAPPENINGS = {
  { 47, function(world, round) world[round % 2 == 0 and "open" or "shut"](world, "gate") end },
  {
    13,
    function(world, round)
      world:obstacle("cart", { shape = rect(22 + round % 9, 15, 1.5, 1), data = { round = round } })
    end,
  },
  { 110, function(world, round) world:area("mud", round % 2 == 1 and { shape = rect(40, 18, 6, 6), cost = 3 }) end },
  { 130, function(world, round) world:goal("stall", rect(24 + round % 3, 38, 3, 1)) end },
  { 90, function(world, round) world:spawner("ferry", { burst = 2 + round % 3 }) end },
  { 170, function(world) world:spectacle(22, 20) end },
  { 230, function(world) world:scare(28, 36) end },
  { 70, function(world, round) world[round % 4 == 3 and "freeze" or "thaw"](world) end },
  { 31, function(world) world.data.dog:push(world:random(-2, 2), 0) end },
  { 140, function(world, round) world.data.watch:formation(round % 2 == 0 and "wedge" or "pairs") end },
  {
    59,
    function(world)
      local traits = { speed = world:random(1, 1.6), role = "r" .. world:integer(3) }
      world:set({ kind = "stranger" }, traits)
    end,
  },
}

local function update(world)
  local tick = world:tick()
  local x = 12 + math.abs((tick + 300) % 600 - 300) / 7
  world.data.hero:move(x, 21.5)
  world:focus(x, 21.5)
  for _, happening in ipairs(HAPPENINGS) do
    if tick % happening[1] == 0 then happening[2](world, tick / happening[1]) end
  end
end

local shopping =
  { visit = { stall = 2, baker = 2, well = 1 }, stops = { 1, 2 }, linger = { 1, 3 }, leave = { "west", "east" } }

return {
  size = { 70, 50 },
  seed = 11,
  obstacles = obstacles,
  areas = { green = rect(10, 18, 8, 10), garden = { shape = rect(2, 28, 5, 4), cost = 2 } },
  goals = {
    west = rect(0, 18, 1, 8),
    east = { shape = rect(69, 18, 1, 8), crowd_aware = true },
    stall = rect(24, 38, 3, 1),
    baker = { shape = rect(28, 4, 1, 1), capacity = 1, duration = { 1, 3 }, queue = line { 28.5, 6, 28.5, 13 } },
    well = { shape = circle(14, 30, 0.8), capacity = 2, script = bt.sequence { bt.wait(1), bt.wait { 0.2, 1 } } },
  },
  paths = { parade = { points = { 28, 30, 32, 30, 32, 40, 28, 35 }, loop = true, width = 1 } },
  districts = { yards = { shape = rect(55, 0, 15, 16), load_within = 25 } },
  formations = { pairs = { slots = { { 0, -0.5 }, { 0, 0.5 }, { -1, -0.5 }, { -1, 0.5 }, { -2, 0, role = "tank" } } } },
  kinds = {
    shopper = {
      speed = { 1.1, 1.5 },
      patience = { 10, 30 },
      tags = "civilian",
      avoid_areas = "garden",
      routine = shopping,
    },
    stranger = { familiarity = 0, routine = { explore = 3, steps = { "stall" }, leave = "east" } },
    courier = { speed = 2.5, behavior = "errands" },
    guard = { radius = 0.3, role = "tank" },
    rook = {
      speed = 4,
      flying = { 2, 6 },
      steering = { separation = 1, cohesion = { weight = 0.3, radius = 8 }, wander = 1 },
    },
  },
  spawners = {
    square = { kind = "shopper", at = rect(8, 8, 24, 30), count = 70, groups = { 0.6, 0.3, 0.1 }, prefill = true },
    ferry = { kind = "stranger", at = "green", burst = 3, every = 6 },
    couriers = { kind = "courier", at = rect(38, 2, 8, 6), count = 6, tier = "hero" },
    rush = { at = rect(24, 17, 9, 9), burst = 70, goal = "east" },
    yards = { at = rect(58, 2, 8, 6), count = 8, district = "yards" },
    rooks = { kind = "rook", at = "green", count = 7 },
  },
  behaviors = { errands = errands, drill = drill },
  timers = { bell = { after = 2, every = 5 } },
  tiers = { promote = 14, demote = 18 },
  start = start,
  update = update,
  on = { entered = function(world) world.data.entries = world.data.entries + 1 end },
}
