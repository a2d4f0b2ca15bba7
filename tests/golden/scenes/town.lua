-- All three tiers round a moving focus, with districts, pins, paths and a background that takes every order.
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

local obstacles = { gate = { shape = rect(66, 29, 1, 8), open = true, debounce = 0.5 } }
for column = 0, 6 do
  for row = 0, 2 do
    obstacles[#obstacles + 1] = rect(10 + 26 * column, 11 + 26 * row, 18 - column % 3 * 2, 18)
  end
end

local function start(world)
  local data = world.data
  data.player = world:body { at = { 6, 33 } }
  data.witness = world:spawn { at = { 180, 6 }, kind = "citizen", data = { secret = "the docks" } }
  data.witness:pin("witness")
  data.friend = world:spawn { at = { 4, 35 }, speed = 4, tier = "hero", goal = data.player }
  world:spawn { kind = "pilgrim", at = rect(110, 56, 30, 6), count = 30, goal = { 84, 33 } }
  world:spawn { kind = "courier", at = rect(30, 2, 120, 6), count = 24 }
  world:spawn { kind = "idler", at = rect(30, 30, 60, 6), count = 30 }
  world:spawn { kind = "tourist", at = rect(60, 56, 30, 6), count = 12, goal = "plaza" }
end

local function dispatch(world)
  for i, agent in ipairs(world:find { kind = "courier" }) do
    if i % 6 == 0 then
      agent:go(world.data.witness, { within = 3 })
    elseif i % 6 == 1 then
      agent:follow("avenue")
    else
      agent:go { 6 + 26 * world:integer(0, 6), world:random(4, 86) }
    end
  end
end

-- By tick.
local CUES = {
  [10] = dispatch,
  [100] = function(world) world:shut("gate") end,
  [160] = function(world) world:scare({ 110, 33 }, { radius = 15, duration = 3 }) end,
  [200] = function(world) world:unload("old_town") end,
  [240] = function(world) world:freeze("background") end,
  [255] = function(world) world:thaw("background") end,
  [300] = function(world)
    world:open("gate")
    world:focus(150, 59, 2)
    world:spectacle({ 58, 59 }, { duration = 5 })
  end,
  [380] = dispatch,
  [420] = function(world) world:freeze() end,
  [440] = function(world, data)
    world:thaw()
    world:load("old_town")
    world:find({ kind = "pilgrim" })[1]:teleport(data.player)
    world:obstacle("stage", circle(110, 6, 2))
  end,
  [500] = function(world)
    world:focus(false, 2)
    world:district("fair", { shape = rect(80, 50, 30, 15), load_within = 10 })
    world:set({ kind = "idler" }, { tier = "mid" })
  end,
  [600] = function(world, data)
    data.witness:release()
    world:district("fair", false)
    for _, agent in ipairs(world:find { kind = "pilgrim" }) do
      agent:leave { "west", "east" }
    end
  end,
}

local function update(world)
  local tick, data = world:tick(), world.data
  local x = 6 + math.min(tick, 700) / 5
  data.player:move(x, 33)
  world:focus(x, 33)
  if CUES[tick] then CUES[tick](world, data) end
end

return {
  size = { 200, 90 },
  seed = 606,
  obstacles = obstacles,
  areas = { crossing = rect(52, 29, 10, 8), streets = rect(1, 1, 198, 88) },
  goals = {
    west = rect(0, 28, 1, 10),
    east = rect(199, 54, 1, 10),
    plaza = rect(104, 29, 12, 8),
    quay = rect(160, 1, 30, 6),
    cafe = { shape = rect(83, 56, 2, 1), capacity = 2, duration = 3 },
  },
  paths = {
    avenue = { points = { 20, 6, 136, 6, 136, 33 }, width = 3 },
    ring = { points = { 32, 33, 58, 33, 58, 59, 32, 59 }, loop = true, width = 2 },
  },
  districts = {
    docks = { shape = rect(150, 0, 50, 30), load_within = 40 },
    suburb = { shape = rect(0, 40, 30, 50), load_within = 30 },
    old_town = rect(90, 62, 50, 28),
  },
  kinds = {
    citizen = {
      speed = { 1.2, 1.8 },
      routine = {
        visit = { plaza = 3, quay = 1, cafe = 1 },
        stops = { 1, 2 },
        linger = { 1, 4 },
        leave = { "west", "east" },
      },
    },
    pilgrim = { speed = 2.2 },
    courier = { speed = 3 },
    idler = { steering = { wander = 0.5 } },
    tourist = { familiarity = 0, speed = 1.8 },
  },
  spawners = {
    town = { kind = "citizen", at = "streets", count = 380, prefill = true, groups = { 0.8, 0.15, 0.05 } },
    dockers = { kind = "citizen", at = "quay", count = 30, prefill = true, district = "docks" },
    neighbours = { kind = "citizen", at = rect(1, 56, 28, 6), count = 20, district = "suburb" },
    elders = { kind = "citizen", at = rect(92, 82, 40, 6), count = 20, district = "old_town" },
    band = { at = "ring", follow = "ring", count = 24 },
  },
  tiers = { promote = 14, demote = 19, max_mid = 60, max_hero = 4 },
  start = start,
  update = update,
}
