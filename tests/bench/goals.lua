-- The plaza with 1,000 distinct goals, beside the same with four, in CPU time on one thread.
-- ARGS is the number of people (10,000).
local cases = require "tests.trials.cases"
local clock = require "tests.trials.clock"
local throng = require "throng"

local PEOPLE, GOALS = tonumber(arg[1]) or 10000, 1000
local WARM_TICKS, TIMED_TICKS, MOST_TICKS = 30, 90, 3000
local MOST_COST, MOST_WAIT, MOST_MB = 3, 2, 100 -- against four goals; seconds; beyond four goals

local plaza = cases.plaza(PEOPLE, 1)

local function scatter(count)
  local points = {}
  math.randomseed(count)
  for i = 1, count do
    points[i] = { 3 + math.random() * (plaza.width - 6), 3 + math.random() * (plaza.height - 6) }
  end
  return points
end

--- Seconds until all but one in a hundred of a sample have had a way to go by.
local function wait_for_ways(world, agents)
  local waiting = {}
  for i = 1, 500 do
    waiting[i] = agents[math.ceil(i * #agents / 500)]
  end
  for tick = 1, MOST_TICKS do
    world:step()
    for i = #waiting, 1, -1 do
      local vx, vy = waiting[i]:velocity()
      if vx * vx + vy * vy > 0.3 ^ 2 then table.remove(waiting, i) end
    end
    if #waiting <= 5 then return tick / 30 end
  end
  return math.huge
end

local function measure(count, named, late)
  local scene, places = { size = { plaza.width, plaza.height }, obstacles = {}, goals = {} }, scatter(count)
  for i, outline in ipairs(plaza.obstacles) do
    scene.obstacles[i] = throng.polygon(outline)
  end
  for i = 1, named and count or 0 do
    scene.goals["goal" .. i] = throng.rect(places[i][1] - 1, places[i][2] - 1, 2, 2)
    places[i] = "goal" .. i
  end
  local world, agents = throng.world(scene, { threads = 1 }), {}
  for i, agent in ipairs(plaza.agents) do
    agents[i] = world:spawn { at = { agent.x, agent.y }, radius = agent.radius, speed = agent.speed, tier = "mid" }
  end
  if late then world:step() end
  for i, agent in ipairs(agents) do
    agent:go(places[1 + i % count])
  end
  local started = clock.processor()
  world:step()
  local result = { first = clock.processor() - started, wait = wait_for_ways(world, agents) }
  repeat
    world:step(WARM_TICKS)
  until world:stats().fields_pending + world:stats().routes_pending < 10 or world:tick() > MOST_TICKS
  result.solved = world:tick() / 30
  started = clock.processor()
  world:step(TIMED_TICKS)
  result.cost = (clock.processor() - started) * 3e9 / TIMED_TICKS / #agents
  local stats = world:stats()
  result.fields, result.mb = stats.fields, stats.bytes / 2 ^ 20
  world:close()
  return result
end

local function show(name, result, peer)
  local row = "%-28s %8d %10.2f %9.1f %11.0f %9.0f %6.2f %5.0f"
  local ratio = result.cost / peer.cost
  print(row:format(name, result.fields, result.first, result.wait, result.solved, result.cost, ratio, result.mb))
  return ratio <= MOST_COST and result.wait <= MOST_WAIT and result.mb <= peer.mb + MOST_MB
end

print "goals                          fields  first (s)  wait (s)  solved (s)  ns/0.1 s  ratio    MB"
local held = true
for _, kind in ipairs { "named", "points" } do
  local peer = measure(4, kind == "named", false)
  show("4 " .. kind, peer, peer)
  for _, late in ipairs { false, true } do
    local name = ("%d %s, %s"):format(GOALS, kind, late and "given later" or "at the start")
    held = show(name, measure(GOALS, kind == "named", late), peer) and held
  end
end
os.exit(held and 0 or 1)
