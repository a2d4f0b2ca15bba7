-- The plaza with 1,000 distinct goals, beside the same with four, in CPU time on one thread.
-- ARGS is the number of people (10,000).
local cases = require "tests.trials.cases"
local clock = require "tests.trials.clock"
local throng = require "throng"

local PEOPLE, GOALS = tonumber(arg[1]) or 10000, 1000
local TICKS_A_SECOND, ROUNDS, ROUND_TICKS, MOST_TICKS = 30, 6, 15, 3000
local MOST_COST, MOST_WAIT, MOST_MB = 2, 2, 100 -- against four goals; seconds; beyond four goals
local LEAST_PROGRESS, PROGRESS_TICKS = 1, 300 -- metres in so many ticks, or else one is left standing

local plaza = cases.plaza(PEOPLE, 1)

local function scatter(count)
  local points = {}
  math.randomseed(count)
  for i = 1, count do
    points[i] = { 3 + math.random() * (plaza.width - 6), 3 + math.random() * (plaza.height - 6) }
  end
  return points
end

local function open(count, named, late)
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
  return { world = world, agents = agents, best = math.huge }
end

local function time_ticks(world, ticks)
  local started = clock.processor()
  world:step(ticks)
  return clock.processor() - started
end

local function keep_waiting(agents)
  local waiting = {}
  for _, agent in ipairs(agents) do
    local vx, vy = agent:velocity()
    if vx * vx + vy * vy < 0.3 ^ 2 and agent:status() ~= "arrived" then table.insert(waiting, agent) end
  end
  return waiting
end

--- Runs until every field has its final cells, and at least to that tick. Notes when 99 in 100 had set off.
local function warm_up(run, least_tick)
  local world, waiting = run.world, run.agents
  run.spent, run.wait = 0, math.huge
  repeat
    run.spent = run.spent + time_ticks(world, 1)
    local stats = world:stats()
    run.mb = math.max(run.mb or 0, stats.bytes / 2 ^ 20)
    run.fields = math.max(run.fields or 0, stats.fields)
    if stats.fields_pending > 0 or not run.solved then
      run.solved, run.solving = stats.tick / TICKS_A_SECOND, run.spent
    end
    if run.wait == math.huge then
      waiting = keep_waiting(waiting)
      if #waiting <= #run.agents / 100 then run.wait = stats.tick / TICKS_A_SECOND end
    end
  until (stats.fields_pending == 0 and stats.tick >= least_tick) or stats.tick > MOST_TICKS
  run.starts = {}
  for i, agent in ipairs(run.agents) do
    run.starts[i] = { agent:position() }
  end
  return run
end

--- Those who have arrived cost next to nothing, so the time is shared among the others.
local function cost_of(run)
  local walking = 0
  for _, agent in ipairs(run.agents) do
    if agent:status() ~= "arrived" then walking = walking + 1 end
  end
  return run.best * 1e9 / (ROUND_TICKS / 3) / walking
end

local function count_standing(run)
  local standing = 0
  run.world:step(PROGRESS_TICKS - ROUNDS * ROUND_TICKS)
  for i, agent in ipairs(run.agents) do
    local x, y = agent:position()
    local progress = math.sqrt((x - run.starts[i][1]) ^ 2 + (y - run.starts[i][2]) ^ 2)
    if progress < LEAST_PROGRESS and agent:status() ~= "arrived" then standing = standing + 1 end
  end
  return standing
end

local function show(name, run, peer)
  local ratio = run.cost / peer.cost
  local row = "%-26s %6d %8.1f %10.1f %7.2f %4.0f %8.0f %6.2f %8s"
  print(row:format(name, run.fields, run.wait, run.solved, run.solving, run.mb, run.cost, ratio, run.standing or ""))
  return ratio <= MOST_COST and run.wait <= MOST_WAIT and run.mb <= peer.mb + MOST_MB and run.standing == 0
end

print "goals                      fields wait (s) solved (s) CPU (s)   MB ns/0.1 s  ratio standing"
local held = true
for _, kind in ipairs { "named", "points" } do
  for _, late in ipairs { false, true } do
    local many = warm_up(open(GOALS, kind == "named", late), MOST_WAIT * TICKS_A_SECOND)
    local few = warm_up(open(4, kind == "named", late), many.world:tick()) -- as old, since a crowd thickens
    for _ = 1, ROUNDS do
      few.best = math.min(few.best, time_ticks(few.world, ROUND_TICKS))
      many.best = math.min(many.best, time_ticks(many.world, ROUND_TICKS))
    end
    few.cost, many.cost = cost_of(few), cost_of(many)
    many.standing = count_standing(many)
    local name = ("%s, %s"):format(kind, late and "given later" or "at the start")
    show("4 " .. name, few, few)
    held = show(GOALS .. " " .. name, many, few) and held
    few.world:close()
    many.world:close()
  end
end
print(("%-33s %8.1f %18s %4s %15.2f %8d"):format("limits", MOST_WAIT, "", "+" .. MOST_MB, MOST_COST, 0))
os.exit(held and 0 or 1)
