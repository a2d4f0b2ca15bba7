-- Every kind of order, given and changed on the way, in a house with doors, a corridor for one and a sealed room.
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line

local function team(world, name) return world:find { kind = name } end

local function send(world, name, place, options)
  for _, agent in ipairs(team(world, name)) do
    agent:go(place, options)
  end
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
  size = { 60, 50 },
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
    front = { shape = rect(29.85, 8, 0.3, 2), open = true, debounce = 0.3 },
    safe = { shape = rect(5, 41.85, 2, 0.3), debounce = 0 },
  },
  areas = { lawn = { shape = rect(18, 14, 8, 10), cost = 3 } },
  goals = {
    west = rect(0, 12, 1, 6),
    east = rect(59, 22, 1, 6),
    hall = rect(40, 32, 6, 5),
    vault = rect(9, 45, 3, 3),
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
    shy = { avoid_areas = "lawn", speed = 1.6 },
  },
  start = start,
  update = update,
}
