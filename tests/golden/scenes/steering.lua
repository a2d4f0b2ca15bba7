-- Every steering behaviour under every mixer, on the ground and in the air.
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line

local MIXERS = { "weighted", "priority", "context" }

local function behaviours(data)
  return {
    { seek = "pond", avoid_obstacles = 2 },
    { flee = { target = data.player, radius = 12 }, contain = 1 },
    { arrive = { target = { 50, 10 }, radius = 3 }, face = data.player },
    { pursue = { kinds = "sheep", radius = 40 }, wander = 0.5 },
    { evade = { target = data.wolf, radius = 15 }, contain = { target = { 30, 20 }, radius = 15 } },
    { wander = { jitter = 4 }, avoid_obstacles = { whiskers = 5 }, contain = rect(4, 4, 52, 32) },
    { follow_path = "track" },
    { follow_path = { points = { 5, 35, 25, 30, 45, 36 }, radius = 0.5 } },
    { follow_wall = { side = "left" } },
    { follow_wall = { distance = 1 } },
    { follow_flow = "pond", separation = 1 },
    { follow_leader = data.wolf, separation = 2 },
    { offset_pursuit = { target = data.player, offset = { -1, 2 } } },
    { interpose = { data.player, data.wolf } },
    { hide = data.wolf },
    { match_velocity = data.wolf },
    { match_velocity = { 0.5, 0.2 }, flee = circle(30, 20, 2), priorities = { "flee" } },
  }
end

local function start(world)
  local data = world.data
  data.player = world:body { at = { 10, 20 }, radius = 0.35 }
  data.wolf = world:spawn { kind = "wolf", at = { 6, 8 }, tier = "hero" }
  for _, mixer in ipairs(MIXERS) do
    for i, steering in ipairs(behaviours(data)) do
      steering.mixer = mixer
      world:spawn { at = rect(8, 8, 44, 24), steering = steering, tier = i % 5 == 0 and "hero" or "mid" }
      if mixer == "priority" then world:spawn { kind = "drone", at = rect(8, 8, 44, 24), steering = steering } end
    end
  end
  world:spawn { kind = "sheep", count = 50, at = circle(38, 24, 5) }
  world:spawn { kind = "fish", count = 40, at = circle(14, 30, 4) }
  world:spawn { kind = "walker", count = 30, at = rect(2, 2, 8, 14), goal = "pond" }
  world:spawn { kind = "dove", count = 60, at = rect(10, 10, 30, 20) }
  data.gull = world:spawn { kind = "gull", at = { 5, 5 } }
  data.duck = world:spawn { at = { 20, 6 }, speed = 3, goal = "pond" }
  data.kite = world:spawn { kind = "drone", at = { 50, 30 }, follow = "track" }
  data.hawk = world:spawn { kind = "drone", at = { 55, 5 }, goal = data.gull }
end

-- By tick.
local CUES = {
  [60] = function(_, data) data.duck:set { flying = { 2, 5 } } end,
  [120] = function(world) world:push({ kind = "sheep" }, 1.5, -0.5) end,
  [180] = function(world, data)
    world:push({ kind = "sheep" }, 0, 0)
    world:obstacle("mast", { shape = circle(24, 14, 2.5), height = 7 })
    data.hawk:go { 8, 34 }
  end,
  [300] = function(world, data)
    data.duck:set { flying = false }
    data.kite:stop()
    world:push({ kind = "walker" }, function(x, y) return (30 - x) / 20, (20 - y) / 20 end)
  end,
  [380] = function(world, data)
    world:push({ kind = "walker" }, 0, 0)
    data.gull:teleport(30, 20)
    data.wolf:steer { seek = "pond", order = 2, mixer = "context" }
  end,
  [450] = function(world) world:freeze("mid") end,
  [465] = function(world) world:thaw("mid") end,
  [520] = function(world, data)
    data.wolf:remove()
    data.kite:leave("pond")
    world:set({ kind = "dove", within = rect(0, 0, 30, 40) }, { flying = false, speed = 1 })
    world:kind("sheep", { steering = throng.presets.panic })
  end,
}

local function update(world)
  local tick, data = world:tick(), world.data
  data.player:slide(tick % 500 < 250 and 0.12 or -0.12, tick % 140 < 70 and 0.06 or -0.06)
  if CUES[tick] then CUES[tick](world, data) end
end

return {
  size = { 60, 40 },
  seed = 404,
  obstacles = {
    { shape = circle(30, 20, 2), height = 30 },
    rect(18, 22, 4, 2),
    line { 40, 12, 44, 16, 48, 14, width = 0.3 },
    { shape = throng.polygon { 12, 12, 15, 11, 14, 15 }, height = 10 },
  },
  goals = { pond = circle(52, 30, 4), roost = rect(4, 30, 4, 4) },
  paths = { track = { points = { 6, 4, 54, 4, 56, 20, 36, 8 }, loop = true, width = 1 } },
  kinds = {
    wolf = {
      speed = 3,
      mass = 40,
      max_force = 200,
      steering = { pursue = { kinds = "sheep", radius = 40 }, avoid_obstacles = 1, mixer = "priority" },
    },
    sheep = {
      steering = {
        separation = 1,
        alignment = 1,
        cohesion = { radius = 6 },
        flockmates = "sheep",
        evade = { kinds = "wolf", radius = 8, weight = 3 },
        contain = rect(5, 5, 50, 30),
      },
    },
    fish = {
      avoidance = "none",
      contacts = false,
      steering = {
        separation = { radius = 1.2 },
        alignment = { weight = 0.4, radius = 0.8 },
        cohesion = { weight = 3, radius = 12, field_of_view = 4.5 },
      },
    },
    walker = { speed = 2.5, steering = { separation = 2, alignment = 1, cohesion = 0.3, flee = { radius = 3 } } },
    dove = {
      speed = 7,
      flying = { 4, 12, turn_rate = 2.5 },
      steering = {
        flee = { weight = 5, radius = 8 },
        separation = { radius = 2 },
        alignment = { radius = 5 },
        cohesion = { radius = 6 },
      },
    },
    gull = { speed = 6, flying = { 3, 8 }, routine = { steps = { "pond", "roost" }, linger = 1, stops = 20 } },
    drone = { speed = 4, flying = { 1, 4, min_speed = 0, climb_rate = 2 } },
  },
  start = start,
  update = update,
}
