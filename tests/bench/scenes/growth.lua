-- Jobs of the scaling benchmark in which everybody could easily come to look at everybody else.
local throng = require "throng"
local rect = throng.rect

local LIMIT = 15 -- times the cost, at ten times the size

local jobs = {}

local function job(name, usual, prepare)
  jobs[#jobs + 1] = { name = name, usual = usual, prepare = prepare, limit = LIMIT }
end

local function open(scene) return throng.world(scene, { threads = 1, watchdog = false }) end

--- A square with one agent to 4 m², and all of it as a shape.
local function field(count, scene)
  local side = 2 * math.sqrt(count)
  scene.size = { side, side }
  return open(scene), rect(0, 0, side, side)
end

--- Houses of 8 m on a grid of 14 m, each with a goal inside and ten people who visit any of them.
local function village(count)
  local across = math.ceil(math.sqrt(count))
  local scene = { size = { 14 * across, 14 * across }, obstacles = {}, goals = {} }
  local visits = {}
  for i = 0, count - 1 do
    local x, y = 14 * (i % across) + 3, 14 * math.floor(i / across) + 3
    local walls = { x + 3, y + 8, x, y + 8, x, y, x + 8, y, x + 8, y + 8, x + 5, y + 8 }
    scene.obstacles[i + 1] = throng.line(walls, 0.3)
    scene.goals["house" .. i], visits[i + 1] = rect(x + 2, y + 2, 4, 3), "house" .. i
  end
  scene.kinds = { villager = { routine = { visit = visits, linger = { 5, 20 } } } }
  local everywhere = rect(0, 0, 14 * across, 14 * across)
  scene.spawners = { all = { kind = "villager", at = everywhere, count = 10 * count, prefill = true } }
  return scene
end

job("links added by calls", 200, function(count)
  local world = open { size = { 200, 200 }, floors = { roof = { z = 4 } } }
  return function()
    for i = 0, count - 1 do
      local x, y = 4 + 4 * (i % 48), 4 + 4 * math.floor(i / 48)
      world:link("ladder" .. i, { type = "ladder", from = { x, y }, to = { x + 1, y, floor = "roof" } })
    end
  end
end)

job("houses: the first tick", 50, function(count)
  local world = open(village(count))
  return function() world:step() end
end)

job("houses: restore in a new world", 50, function(count)
  local world, new = open(village(count)), open(village(count))
  world:step(30)
  local bytes = world:save()
  return function() assert(new:restore(bytes)) end
end)

job("houses: restore after a new fence", 20, function(count)
  local world = open(village(count))
  world:step(30)
  local bytes = world:save()
  world:obstacle("fence", rect(13.5, 5, 0.3, 20))
  world:step(300)
  return function() assert(world:restore(bytes)) end
end)

job("a spawn into one 8 x 8 m place", 200, function(count)
  local world = open { size = { 60, 60 } }
  return function() pcall(world.spawn, world, { at = rect(26, 26, 8, 8), count = count }) end
end)

job("all ask for the nearest of 5 guards", 2000, function(count)
  local world, everywhere = field(count, { kinds = { guard = {} } })
  world:spawn { at = everywhere, count = count }
  world:spawn { at = everywhere, count = 5, kind = "guard" }
  world:step()
  local everybody, guards = world:find(), { kind = "guard" }
  return function()
    for _, agent in ipairs(everybody) do
      local x, y = agent:position()
      assert(world:nearest(x, y, guards))
    end
  end
end)

job("districts of 50: the first focus", 100, function(count)
  local across = math.ceil(math.sqrt(count))
  local scene = { size = { 40 * across, 40 * across }, districts = {}, spawners = {} }
  for i = 0, count - 1 do
    local name, plot = "d" .. i, rect(40 * (i % across), 40 * math.floor(i / across), 40, 40)
    scene.districts[name] = { shape = plot, load_within = 60 }
    scene.spawners[name] = { at = plot, count = 50, prefill = true, district = name }
  end
  local world = open(scene)
  world:step(3)
  return function()
    world:focus(20, 20)
    world:step()
  end
end)

job("one queue: 300 ticks", 500, function(count)
  local side = 2 * math.sqrt(count)
  local line = throng.line { side / 2, 4, side / 2, 24 }
  local world, everywhere = field(count, {
    goals = { till = { shape = rect(side / 2 - 1, 1, 2, 1), duration = 2, queue = line } },
    kinds = { customer = { routine = { steps = "till" } } },
  })
  world:spawn { at = everywhere, count = count, kind = "customer" }
  world:step(900)
  return function() world:step(300) end
end)

job("behaviours that each call world:on", 1000, function(count)
  local function listen(agent, world)
    world:on("alarm", function() agent.data.alarmed = true end)
    agent:wait(1000)
  end
  local world, everywhere = field(count, { behaviors = { listen = listen } })
  return function()
    world:spawn { at = everywhere, count = count, behavior = "listen" }
    world:step()
  end
end)

job("world:kind for each kind", 200, function(count)
  local kinds = {}
  for i = 1, count do
    kinds["k" .. i] = { speed = 1 }
  end
  local world, everywhere = field(10 * count, { kinds = kinds })
  for i = 1, count do
    world:spawn { at = everywhere, kind = "k" .. i, count = 10 }
  end
  world:step()
  return function()
    for i = 1, count do
      world:kind("k" .. i, { speed = 1.2 })
    end
  end
end)

job("scripts that await entered: 90 ticks", 2000, function(count)
  local side = 2 * math.sqrt(count)
  local function watch(agent)
    while true do
      agent:await("entered", { about = agent })
    end
  end
  local world, everywhere = field(count, {
    areas = { middle = rect(side / 4, 0, side / 2, side) },
    goals = { east = rect(side - 1, 0, 1, side) },
    behaviors = { watch = watch },
  })
  world:spawn { at = everywhere, count = count, goal = "east", behavior = "watch" }
  world:step(30)
  return function() world:step(90) end
end)

return jobs
