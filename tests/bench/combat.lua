-- Shots, damage and blasts among 20,000, through the Lua calls, against their limits.
local clock = require "tests.trials.clock"
local throng = require "throng"

local AGENTS, SIDE, ROUNDS = 20000, 140, 31
local COLUMNS = { health = 100, armor = 0, poison = 0, gold = 0 }

local function battlefield(tier, columns)
  local obstacles = {}
  for i = 0, 24 do
    obstacles[i + 1] = throng.rect(12 + 28 * (i % 5), 12 + 28 * math.floor(i / 5), 3, 3)
  end
  local world = throng.world({
    size = { SIDE, SIDE },
    obstacles = obstacles,
    columns = columns,
    goals = { east = throng.rect(SIDE - 2, 0, 2, SIDE) },
    kinds = { orc = {}, elf = {} },
  }, { threads = 1 })
  for _, kind in ipairs { "orc", "elf" } do
    world:spawn { kind = kind, at = throng.rect(0, 0, SIDE, SIDE), count = AGENTS / 2, goal = "east", tier = tier }
  end
  world:step(10)
  return world
end

--- Microseconds for one call: the median of some rounds, between which the world moves on.
local function timed(world, calls, action)
  local times = {}
  for round = 1, ROUNDS do
    local began = clock.processor()
    for i = 1, calls do
      action(i)
    end
    times[round] = 1e6 * (clock.processor() - began) / calls
    world:step()
  end
  table.sort(times)
  return times[(ROUNDS + 1) / 2]
end

local within = true
local function report(name, value, limit, unit)
  within = within and value < limit
  print(("%-44s %8.2f %s (limit %g)"):format(name, value, unit, limit))
end

for _, tier in ipairs { "mid", "background" } do
  local world, shots = battlefield(tier, COLUMNS), {}
  for i = 1, 2000 do
    local x, y, angle = world:random(30, SIDE - 30), world:random(30, SIDE - 30), world:random(2 * math.pi)
    shots[i] = { { x, y }, { x + 30 * math.cos(angle), y + 30 * math.sin(angle) } }
  end
  local orcs, wound = { kind = "orc" }, { health = -0.001 }
  local nearby = { within = { 70, 70 }, radius = 18, kind = "orc" }
  local blast = { radius = 17.8, speed = 0.5 }
  local cases = {
    { "cast of 30 m", 2, #shots, function(i) world:cast(shots[i][1], shots[i][2]) end },
    { "cast of 30 m, at one kind", 2, #shots, function(i) world:cast(shots[i][1], shots[i][2], orcs) end },
    { "add to one kind, 10,000", 100, 20, function() world:add(orcs, wound) end },
    { "add within 18 m", 100, 20, function() world:add(nearby, wound) end },
    { ("blast on %d"):format(world:blast({ 60, 60 }, blast)), 200, 1, function() world:blast({ 60, 60 }, blast) end },
  }
  for _, case in ipairs(cases) do
    report(("%s: %s"):format(tier, case[1]), timed(world, case[3], case[4]), case[2], "us")
  end
  world:close()
end

local plain, armed = battlefield "mid", battlefield("mid", COLUMNS)
armed:set(nil, { health = { 0, 100 }, armor = { 0, 9 }, poison = { 0, 1 }, gold = { 0, 500 } })
report("four columns add to a save", (#armed:save() - #plain:save()) / 1e6, 0.4, "MB")
os.exit(within)
