-- Every kind of order, given and changed on the way, in a house with doors, a corridor for one and a sealed room.
-- In the yard below it, orders meet walls, full rooms, queues and scares.
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line

local function team(world, name) return world:find { kind = name } end

local function send(world, name, place, options)
  for _, agent in ipairs(team(world, name)) do
    agent:go(place, options)
  end
end

local function fill_yard(world, data)
  world:spawn { kind = "guest", at = rect(14, 52, 8, 8), count = 36, goal = { 7, 56 } }
  world:spawn { kind = "squatter", at = rect(12, 72, 6, 6), count = 14, goal = { 1.5, 77 } }
  world:spawn { kind = "sentry", at = rect(28, 58, 6, 6), count = 5 }
  world:spawn { kind = "sentry", at = rect(28, 66, 6, 4), count = 4, goal = rect(30, 60, 4, 4) }
  world:spawn { kind = "sentry", at = rect(34, 60, 4, 6), count = 4, familiarity = 0, goal = "pantry" }
  world:spawn { kind = "cook", at = rect(42, 62, 6, 6), count = 8 }
  world:spawn { at = rect(42, 72, 4, 4), count = 4, behavior = "drink" }
  data.warden = world:spawn { kind = "cook", at = { 40, 78 }, routine = { steps = "pump", leave = "south" } }
  data.warden:pin("warden")
  data.parent = world:spawn { at = { 50, 70 }, goal = { 24, 76 } }
  data.child = world:spawn { at = { 51, 71 }, age = 6 }
  world:group { data.parent, data.child }
end

local function start(world)
  local data = world.data
  world:spawn { kind = "red", at = rect(2, 2, 10, 8), count = 24, goal = { 50, 8 } }
  world:spawn { kind = "blue", at = rect(2, 30, 10, 8), count = 14, goal = "hall" }
  world:spawn { kind = "green", at = rect(44, 30, 10, 8), count = 10, goal = circle(20, 20, 1.5) }
  world:spawn { kind = "band", at = "parade", count = 8, follow = "parade" }
  world:spawn { kind = "runner", at = rect(14, 2, 4, 4), count = 4, follow = "lane" }
  world:spawn { kind = "shy", at = rect(14, 32, 5, 5), count = 4, goal = "hall" }
  data.player = world:body { at = { 22, 12 }, radius = 0.4 }
  data.guide = world:spawn { at = { 6, 20 }, goal = { 56, 36 }, data = { name = "guide" } }
  data.guide:pin("guide")
  data.dog = world:spawn { at = { 4, 22 }, radius = 0.15, speed = 2.5, goal = data.guide }
  data.spy = world:spawn { at = { 4, 18 }, tier = "hero" }
  data.spy:go(data.guide, { within = 4 })
  data.fan = world:spawn { at = { 26, 4 }, goal = data.player }
  data.thief = world:spawn { at = { 26, 36 }, tier = "hero", goal = { 6, 46 } }
  data.clerk = world:spawn { at = { 24, 36 }, goal = "vault" }
  data.lost = world:spawn { at = { 22, 36 }, goal = { 50, 46 } }
  data.miner = world:spawn { at = { 10, 14 }, goal = { 16.2, 12 } }
  data.prey = world:spawn { at = { 40, 4 }, goal = { 58, 18 } }
  data.hunter = world:spawn { at = { 34, 16 }, goal = data.prey }
  data.east = world:spawn { at = { 26, 27 }, goal = { 42, 27 }, priority = 0.8 }
  data.west = world:spawn { at = { 42, 27.2 }, goal = { 26, 27 }, priority = 0.3 }
  data.wedged = world:spawn { at = { 22, 46 }, goal = { 34, 46 } }
  data.plug = world:body { at = { 27, 46 }, radius = 0.5 }
  fill_yard(world, data)
end

-- By tick.
local CUES = {
  [40] = function(world) send(world, "green", { 8, 24 }, { within = 3 }) end,
  [70] = function(_, data) data.prey:remove() end,
  [90] = function(world) world:shut("front") end,
  [110] = function(world, data)
    data.guide:teleport(12, 26)
    team(world, "red")[3]:stop()
    team(world, "red")[4]:face(data.player)
  end,
  [150] = function(world) world:open("safe") end,
  [160] = function(world) world:scare({ 32, 62 }, { radius = 5, duration = 2 }) end,
  [170] = function(world, data)
    world:shut("larder")
    data.child:teleport(50, 47)
  end,
  [180] = function(world)
    for i, agent in ipairs(team(world, "blue")) do
      agent:go { 34 + 1.5 * i, 2 + i % 5 * 3 }
    end
  end,
  [210] = function(world) world:obstacle("crate", rect(9, 17, 2, 3)) end,
  [240] = function(world) world:open("front") end,
  [270] = function(world)
    world:goal("camp", { shape = { rect(3, 3, 2, 2), circle(9, 5, 1) } })
    send(world, "runner", "camp")
  end,
  [330] = function(world) world:goal("camp", rect(20, 2, 3, 2)) end,
  [360] = function(world, data)
    world:set({ kind = "red", within = rect(0, 0, 30, 50) }, { speed = { 1.8, 2.2 }, radius = 0.2 })
    data.miner:face { 0, 0 }
    data.hunter:go("lawn")
  end,
  [400] = function(world) world:goal("camp", false) end,
  [430] = function(world, data)
    data.plug:move(27, 38)
    send(world, "runner", data.fan, { within = 1.5 })
  end,
  [480] = function(world)
    for i, agent in ipairs(team(world, "band")) do
      if i % 2 == 0 then agent:leave { "west", "east" } end
    end
  end,
  [540] = function(world, data)
    world:shut("safe")
    data.lost:go(throng.polygon { 20, 28, 24, 28, 22, 32 })
    data.lost:set { tier = "background" }
  end,
  [570] = function(world)
    world:open("larder")
    send(world, "cook", "pantry")
    send(world, "cook", "pantry")
  end,
  [600] = function(world, data)
    data.thief:leave("west")
    send(world, "green", line { 34, 20, 40, 22, width = 1 })
    world:area("lawn", { shape = rect(18, 14, 8, 10), cost = 0.5 })
  end,
  [690] = function(world, data)
    data.guide:release()
    data.dog:stop()
    data.east:steer { wander = 1 }
    data.west:follow("lane")
    world:obstacle("crate", false)
  end,
  [780] = function(world, data)
    world:open("safe")
    data.dog:resume()
    data.fan:remove()
    send(world, "shy", "lawn")
  end,
  [840] = function(world, data)
    world:obstacle("statue", circle(31, 61, 1))
    send(world, "guest", data.parent)
    for _, agent in ipairs(team(world, "cook")) do
      agent:resume()
    end
    world:obstacle("boards", rect(43, 73, 0.3, 7))
  end,
  [900] = function(world) send(world, "blue", rect(2, 43, 3, 2)) end,
  [1000] = function(world, data)
    data.miner:teleport(40, 36)
    team(world, "red")[1]:teleport(20, 6)
    world:set({ kind = "green" }, { kind = "shy" })
  end,
}

local function update(world)
  local tick, data = world:tick(), world.data
  if tick < 700 then data.player:slide(tick % 400 < 200 and 0.05 or -0.05, 0.01) end
  if tick > 300 and tick < 340 then data.clerk:go { 8 + tick % 2 / 100, 47 } end
  if CUES[tick] then CUES[tick](world, data) end
end

return {
  size = { 60, 80 },
  seed = 101,
  obstacles = {
    line { 30, 0, 30, 8, width = 0.3 },
    line { 30, 10, 30, 26, width = 0.3 },
    line { 30, 28, 30, 42, width = 0.3 },
    rect(30, 25, 8, 1.6),
    rect(30, 27.4, 8, 1.6),
    line { 0, 42, 5, 42, width = 0.3 },
    line { 7, 42, 20, 42, width = 0.3 },
    line { 24, 42, 60, 42, width = 0.3 },
    line { 14, 42, 14, 50 },
    line { 40, 42, 40, 50 },
    rect(25, 42, 5, 3.5),
    rect(25, 46.5, 5, 3.5),
    circle(17, 12, 1.5),
    throng.polygon { 44, 14, 52, 14, 52, 22, 50, 22, 50, 16, 44, 16 },
    line { 0, 50, 60, 50, width = 0.3 },
    line { 11, 50, 11, 55.2, width = 0.3 },
    line { 11, 56.8, 11, 63, 0, 63, width = 0.3 },
    line { 0, 75.5, 2.5, 75.5, 2.5, 76.4, width = 0.2 },
    line { 2.5, 77.6, 2.5, 78.5, 0, 78.5, width = 0.2 },
    line { 52, 50, 52, 58, 54, 58, width = 0.3 },
    line { 56, 58, 60, 58, width = 0.3 },
    larder = { shape = rect(54, 57.85, 2, 0.3), open = true, debounce = 0.1 },
    front = { shape = rect(29.85, 8, 0.3, 2), open = true, debounce = 0.3 },
    safe = { shape = rect(5, 41.85, 2, 0.3), debounce = 0 },
  },
  areas = { lawn = { shape = rect(18, 14, 8, 10), cost = 3 } },
  goals = {
    west = rect(0, 12, 1, 6),
    east = rect(59, 22, 1, 6),
    hall = rect(40, 32, 6, 5),
    vault = rect(9, 45, 3, 3),
    south = rect(34, 79, 4, 1),
    pantry = rect(54, 52, 4, 3),
    oven = { shape = rect(53, 55.5, 1, 1), capacity = 1, duration = 2, queue = line { 55, 59.5, 55, 66 } },
    pump = { shape = circle(46, 78, 0.6), capacity = 1, duration = 1.5 },
  },
  paths = {
    parade = { points = { 4, 13, 12, 13, 10, 24, 4, 26 }, loop = true, width = 1.5 },
    lane = { points = { 17, 4, 17, 20, 26, 30 }, width = 1 },
  },
  kinds = {
    red = { speed = { 1.2, 1.7 } },
    blue = { speed = { 1.4, 2 }, radius = { 0.2, 0.3 } },
    green = { speed = 1.8 },
    band = {},
    runner = { speed = 3 },
    guest = { speed = 1.8 },
    squatter = {},
    sentry = {},
    cook = { routine = { visit = { "pantry", "oven", "pump" }, linger = 1 } },
    shy = { avoid_areas = "lawn", speed = 1.6 },
  },
  behaviors = { drink = function(agent) agent.data.drank = agent:use("pump") end },
  start = start,
  update = update,
}
