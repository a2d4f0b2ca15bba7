-- Towns of 100 and of 1,000 walled houses, with ten people to a house, each bound for a house picked at random. In CPU
-- time on one thread.
--
-- "Starts" is all from making the world to the end of the tick in which 99 in 100 have set off: the scene, the spawns,
-- their orders and those ticks. "Loads" is making the world and restoring a save of 20 s later, and one tick. Memory is
-- the most that the world reports in those 20 s.
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"
local town = require "tests.bench.scenes.town"

local PER_HOUSE, RUN_TICKS, ROUNDS = 10, 600, 3

local function populate(world, houses)
  math.randomseed(houses)
  local people = {}
  for house = 1, houses do
    local x, y = unpack(town.middle(houses, house))
    for i = 0, PER_HOUSE - 1 do
      local at = { x - 2 + i % 5, y - 1 + 2 * math.floor(i / 5) }
      people[#people + 1] = world:spawn { at = at, goal = town.goal(math.random(houses)), tier = "mid" }
    end
  end
  return people
end

local function keep_waiting(people)
  local waiting = {}
  for _, agent in ipairs(people) do
    local vx, vy = agent:velocity()
    if vx * vx + vy * vy < 0.3 ^ 2 and agent:status() ~= "arrived" then waiting[#waiting + 1] = agent end
  end
  return waiting
end

local function start(houses)
  local scene = town.scene(houses)
  local began = clock.processor()
  local world = throng.world(scene, { threads = 1 })
  local waiting = populate(world, houses)
  local seconds = clock.processor() - began
  while #waiting > houses * PER_HOUSE / 100 and world:tick() < RUN_TICKS do
    began = clock.processor()
    world:step()
    seconds = seconds + clock.processor() - began
    waiting = keep_waiting(waiting)
  end
  return world, seconds
end

local function measure(houses)
  local run = { starts = math.huge, loads = math.huge, mb = 0 }
  local world, seconds
  for _ = 1, ROUNDS do
    if world then world:close() end
    world, seconds = start(houses)
    run.starts = math.min(run.starts, seconds)
  end
  local set_off, known = world:tick(), nil
  while world:tick() < RUN_TICKS do
    local began = clock.processor()
    world:step(10)
    run.tick = (clock.processor() - began) / 10
    local stats = world:stats()
    run.mb = math.max(run.mb, stats.bytes / 1e6)
    known = known or stats.fields_pending <= houses / 100 and stats.tick
  end
  local save = world:save()
  world:close()
  for _ = 1, ROUNDS do
    local scene, began = town.scene(houses), clock.processor()
    world = throng.world(scene, { threads = 1 })
    world:restore(save)
    world:step()
    run.loads = math.min(run.loads, clock.processor() - began)
    run.mb = math.max(run.mb, world:stats().bytes / 1e6)
    world:close()
  end
  local row = "%d houses: set off after %d ticks, 99%% of goals served after %s; a save of %.1f MB; %.2f ms a tick"
  print(row:format(houses, set_off, known or "more", #save / 1e6, run.tick * 1e3))
  print(("  starts in %.3f s, loads in %.3f s, %.1f MB"):format(run.starts, run.loads, run.mb))
  return run
end

local small, large = measure(100), measure(1000)
limits.at_most("1,000 houses start", large.starts, 1, "s")
limits.at_most("1,000 houses load", large.loads, 1, "s")
limits.at_most("1,000 houses take", large.mb, 100, "MB")
limits.at_most("the start, against 100 houses", large.starts / small.starts, 12, "times")
limits.at_most("loading, against 100 houses", large.loads / small.loads, 12, "times")
limits.at_most("memory, against 100 houses", large.mb / small.mb, 12, "times")
limits.exit()
