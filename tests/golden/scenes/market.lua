-- Routines, queues, groups, strangers, scares, spectacles and scripts, with a reload near the end.
local bt = require "throng.tree"
local throng = require "throng"
local rect, circle, line, people = throng.rect, throng.circle, throng.line, throng.people

local function count(agent, key) agent.data[key] = (agent.data[key] or 0) + 1 end

local function deliver(agent, world)
  while true do
    world:emit("note", agent, agent:use("baker", { timeout = 12 }))
    world:emit("note", agent, agent:walk({ world:random(30, 46), world:random(14, 20) }, { within = 1, timeout = 9 }))
    agent:wait { 0.5, 1.5 }
    world:emit("note", agent, agent:await("bell", { timeout = 2 }))
    count(agent, "rounds")
  end
end

local patrol = bt.loop {
  bt.interrupt(
    "bell",
    bt.sequence { bt.random { bt.walk { 24, 14 }, bt.walk("porch"), bt.use("well") }, bt.wait { 0.5, 2 } },
    function(agent) count(agent, "bells") end
  ),
  bt.parallel { race = true, bt.walk { 8, 20 }, bt.await("entered", { about = "porch", into = "seen" }) },
  bt.try(bt.timeout(3, bt.walk("kiosk"))),
}

local function draw_water(agent, world)
  agent:wait(1)
  agent:walk { 14, 26 }
  world:emit("note", agent, "watered")
end

local function start(world)
  local data = world.data
  data.entries, data.rung = 0, 0
  data.player = world:body { at = { 20, 18 } }
  data.teacher = world:spawn { at = { 6, 6 }, speed = 1.2 }
  world:spawn { kind = "pupil", at = rect(3, 3, 3, 5), count = 5 }
  local class = world:find { kind = "pupil" }
  table.insert(class, 1, data.teacher)
  world:group(class)
  data.teacher:go { 44, 34 }
  data.courier = world:spawn { at = { 18, 8 }, speed = 2.2, behavior = "deliver", data = { name = "courier" } }
  data.courier:pin("courier")
  data.guard = world:spawn { at = { 26, 20 }, speed = 2, behavior = "patrol" }
  world:spawn { at = { 12, 20 }, speed = 2, behavior = "patrol", tier = "background" }
  world:spawn { kind = "stranger", at = rect(36, 24, 4, 4), count = 4, goal = "west" }
  world:spawn { kind = "idler", at = rect(16, 14, 14, 10), count = 10 }
end

local scene

-- By tick.
local CUES = {
  [150] = function(world) world:spectacle({ 22, 20 }, { radius = 10, duration = 7 }) end,
  [200] = function(world) world:find({ kind = "pupil" })[2]:go("fish") end,
  [260] = function(_, data) data.guard:go { 30, 30 } end,
  [330] = function(world) world:scare({ 16, 13 }, { radius = 6, duration = 3 }) end,
  [345] = function(world, data)
    world:find({ kind = "pupil" })[2]:resume()
    data.guard:resume()
  end,
  [420] = function(world, data)
    local waiting, _, approaching = world:queue "baker"
    data.second = waiting[2] or waiting[1] or approaching[1]
    data.second:go { 20, 4 }
  end,
  [480] = function(world, data)
    if data.second:alive() then data.second:resume() end
    world:goal("baker", { queue = line { 11, 5.5, 11, 9, 5, 9 } })
  end,
  [540] = function(world)
    world:group { world:find({ kind = "pupil" })[1] }
    world:spectacle({ 38, 16 }, { ring = 1.5 })
    world:kind("shopper", { speed = { 1.5, 1.8 } })
  end,
  [640] = function(world) world:calm() end,
  [700] = function(world, data)
    data.teacher:remove()
    world:goal("fish", false)
    world:spawner("coach", { enabled = false })
  end,
  [800] = function(world) assert(world:apply(scene(true))) end,
  [900] = function(world) world:scare({ 24, 18 }, { radius = 14 }) end,
  [960] = function(world) world:set({ tag = "civilian" }, { routine = { leave = { "west", "east" } } }) end,
}

local function update(world)
  local tick, data = world:tick(), world.data
  data.player:slide(tick % 300 < 150 and 0.04 or -0.04, 0)
  if tick % 100 == 0 then world:emit("note", world:blending(data.player)) end
  if CUES[tick] then CUES[tick](world, data) end
end

function scene(edited)
  return {
    size = { 50, 40 },
    seed = 202,
    obstacles = {
      rect(8, 0, 6, 2.5),
      rect(18, 10, edited and 8 or 5, 1.5),
      rect(28, 8, 1.5, 8),
      circle(18, 28, 1.5),
      line { 33, 22, 43, 22, 43, 30, 35, 30, width = 0.3 },
      line { 26, 26, 26, 40, width = 0.3 },
    },
    areas = {
      porch = rect(20, 2, 6, 5),
      square = rect(4, 4, 40, 18),
      garden = { shape = rect(4, 30, 8, 6), cost = 2 },
    },
    goals = {
      west = rect(0, 14, 1, 8),
      east = rect(49, 10, 1, 8),
      baker = {
        shape = rect(10, 3, 2, 1),
        capacity = 2,
        duration = { 2, 4 },
        queue = line { 11, 5.5, 11, 10, 15, 10 },
      },
      kiosk = { shape = rect(34, 3, 1, 1), capacity = edited and 3 or 1, duration = 2 },
      well = { shape = circle(12, 24, 0.8), capacity = 1, script = draw_water },
      shrine = { shape = circle(32, 18, 0.8), capacity = 2, script = bt.sequence { bt.wait(1), bt.wait { 0.5, 2 } } },
      fish = rect(18, 12, 5, 1.5),
      benches = { shape = { rect(14, 32, 8, 2), rect(29, 32, 6, 2) } },
    },
    kinds = {
      shopper = people.shopper {
        patience = { 6, 40 },
        tags = "civilian",
        avoid_areas = "garden",
        routine = {
          visit = edited and { baker = 1, kiosk = 2 }
            or { baker = 3, kiosk = 1, well = 1, shrine = 1, fish = 2, benches = 1 },
          stops = { 1, 3 },
          linger = { 1, 4 },
          leave = { "west", "east" },
        },
      },
      commuter = people.commuter { tags = "civilian", routine = { steps = { "kiosk" }, leave = "east" } },
      tourist = people.tourist { routine = { steps = { "shrine", "benches" }, linger = 3, leave = "west" } },
      explorer = people.explorer { routine = { explore = { 6, 12 }, leave = "east" } },
      regular = { patience = { 3, 25 }, routine = { steps = "baker", leave = "west" } },
      stranger = { familiarity = 0, curiosity = 0.8 },
      idler = people.wanderer,
      pupil = { age = { 8, 12 }, radius = 0.2, personal_space = 0.1 },
    },
    spawners = {
      square = {
        kind = "shopper",
        at = "square",
        enter = "west",
        count = 70,
        groups = { 0.6, 0.2, 0.1, 0.05, 0.05 },
        prefill = true,
      },
      far = { kind = "shopper", at = "square", count = 14, groups = { 0.6, 0.4 }, tier = "background" },
      rush = { kind = "commuter", at = "west", burst = 4, every = 8, after = 1 },
      coach = { kind = "tourist", at = "east", count = 10, rate = 2, groups = { 0.4, 0.6 } },
      breakfast = { kind = "regular", at = rect(4, 4, 5, 8), burst = 9, every = 12 },
      scouts = { kind = "explorer", at = rect(35, 24, 6, 4), burst = 3 },
    },
    behaviors = { deliver = deliver, patrol = patrol },
    timers = { bell = { after = 3, every = 7 } },
    start = start,
    update = update,
    on = {
      entered = function(world) world.data.entries = world.data.entries + 1 end,
      bell = function(world) world.data.rung = world.data.rung + 1 end,
    },
  }
end

return scene(false)
