-- Tests of the RiMEA guideline 4.1.1 as scenes, after the descriptions in JuPedSim's verification suites.
-- Each `run(kind, seed, quick)` gives whether it passes, its figures in words, and for some what it measured.
local stage = require "tests.validation.stage"
local throng = require "throng"

local rect = throng.rect

local LIMIT = 900 -- seconds

local function corridor(kind, seed)
  local world = stage.world({ size = { 42, 2 }, goals = { out = rect(40.5, 0, 1.5, 2) } }, kind { speed = 1.33 }, seed)
  world:spawn { kind = "person", at = { 0.5, 1 }, routine = { leave = "out" } }
  local seconds = stage.run_out(world, 60)
  return seconds >= 26 and seconds <= 34, ("%.1f s"):format(seconds)
end

--- Random placing cannot reach 6 people per m², so they start on a honeycomb.
local function fill(world, length, width, density)
  local rows = math.floor(width * math.sqrt(density * 2 / math.sqrt(3)) + 0.5)
  local spacing = rows / width / density
  for row = 0, rows - 1 do
    for x = spacing * (0.5 + row % 2 / 2), length - spacing / 2, spacing do
      local at = { x + world:random(-0.02, 0.02), (row + 0.5) * width / rows }
      world:spawn { kind = "person", at = at, routine = { leave = "out" } }
    end
  end
end

--- Density and speed in a square of 2 m, which neither end of the crowd reaches in the time.
local function stream(kind, seed, density, size)
  local length, width = size.length, size.width
  local world =
    stage.world({ size = { length + 2, width }, goals = { out = rect(length + 1, 0, 1, width) } }, kind, seed)
  fill(world, length, width, density)
  world:step(size.settling * throng.ticks_per_second)
  local square, samples, heads, speeds = { within = rect(0.6 * length, width / 2 - 1, 2, 2) }, 10 * size.seconds, 0, 0
  for _ = 1, samples do
    world:step(throng.ticks_per_second / 10)
    for _, agent in ipairs(world:find(square)) do
      heads, speeds = heads + 1, speeds + agent:velocity()
    end
  end
  world:close()
  return { density = heads / samples / 4, speed = speeds / heads }
end

--- Also gives its points, for the plot.
local function speed_and_density(kind, seed, quick)
  local size = quick and { length = 50, width = 4, settling = 3, seconds = 10 }
    or { length = 220, width = 10, settling = 10, seconds = 60 }
  local points, words, falls = {}, {}, true
  for i, density in ipairs { 0.5, 1, 2, 3, 4, 5, 6 } do
    points[i] = stream(kind, seed, density, size)
    words[i] = ("%.2f"):format(points[i].speed)
    falls = falls and (i == 1 or points[i].speed < points[i - 1].speed)
  end
  return falls, table.concat(words, ", ") .. " m/s", points
end

local function corner(kind, seed)
  local scene = { size = { 12, 12 }, obstacles = { rect(0, 0, 10, 10) }, goals = { out = rect(10, 0, 2, 0.5) } }
  local world, deepest = stage.world(scene, kind, seed), 0
  stage.crowd(world, rect(0, 10, 6, 2), 20, "out")
  local seconds = stage.run_out(world, 60, function()
    for person in world:visible() do
      local from_block = math.sqrt(math.max(person.x - 10, 0) ^ 2 + math.max(person.y - 10, 0) ^ 2)
      deepest = math.max(deepest, person.radius - math.min(from_block, 12 - person.x, 12 - person.y))
    end
  end)
  return seconds < math.huge and deepest < 0.01, ("%.1f s; at most %.0f mm into a wall"):format(seconds, 1000 * deepest)
end

local function speeds_by_age(kind, seed)
  local assigned = { 1.62, 1.54, 1.48, 1.41, 1.27, 1.07 } -- at 20 to 70 years
  local world, walkers = stage.world({ size = { 40, 102 }, goals = { east = rect(39, 0, 1, 102) } }, kind, seed), {}
  for i = 1, 50 do
    local speed = assigned[i % #assigned + 1]
    walkers[i] =
      { agent = world:spawn { kind = "person", at = { 1, 2 * i }, speed = speed, goal = "east" }, speed = speed }
  end
  world:step(2 * throng.ticks_per_second)
  for _, walker in ipairs(walkers) do
    walker.x = walker.agent:position()
  end
  world:step(15 * throng.ticks_per_second)
  local worst = 0
  for _, walker in ipairs(walkers) do
    worst = math.max(worst, math.abs((walker.agent:position() - walker.x) / 15 - walker.speed))
  end
  return worst <= 0.03, ("at most %.3f m/s off"):format(worst)
end

local function large_room(kind, seed, quick)
  local function evacuate(exits)
    local function long_wall(y) return { stage.gapped(0, y, 15, 0.2, 1, "x"), stage.gapped(15, y, 15, 0.2, 1, "x") } end
    local north, south = long_wall(-0.2), exits == 4 and long_wall(20) or { rect(0, 20, 30, 0.2) }
    local world = stage.world({
      bounds = rect(0, -3, 30, 26),
      obstacles = { north[1], north[2], unpack(south) },
      goals = { out = { shape = { rect(0, -3, 30, 1), rect(0, 22, 30, 1) } } },
    }, kind, seed)
    stage.crowd(world, rect(0, 0, 30, 20), quick and 400 or 1000, "out")
    return stage.run_out(world, LIMIT)
  end
  local four, two = evacuate(4), evacuate(2)
  return two / four >= 1.6 and two / four <= 2.4, ("%.0f s and %.0f s: %.2f times"):format(four, two, two / four)
end

--- Six rooms on each side of a corridor. The main exit is to the north in its middle, and the other at its east end.
local function assigned_exits(kind, seed)
  local obstacles, rooms = { rect(9, 6.2, 1.2, 5) }, {}
  for column = 0, 5 do
    local x = 3 * column + (column > 2 and 1.2 or 0)
    for _, y in ipairs { 0, 6.2 } do
      rooms[#rooms + 1] = { shape = rect(x + 0.2, y + 0.2, 2.6, 4.6), exit = column < 4 and "main" or "side" }
      obstacles[#obstacles + 1] = stage.gapped(x, y == 0 and 4.9 or y, 3, 0.1, 0.9, "x")
      obstacles[#obstacles + 1] = { rect(x, y, 0.1, 5), rect(x + 2.9, y, 0.1, 5) }
    end
  end
  local goals = { main = rect(9, 0, 1.2, 0.5), side = rect(18.7, 5, 0.5, 1.2) }
  local world = stage.world({ size = { 19.2, 11.2 }, obstacles = obstacles, goals = goals }, kind, seed)
  for i = 1, 23 do
    local room = rooms[i % #rooms + 1]
    world:spawn { kind = "person", at = room.shape, routine = { leave = room.exit }, data = { exit = room.exit } }
  end
  local right = 0
  world:on("removed", function(_, agent)
    local x, y = agent:position()
    if agent.data.exit == (y < 1 and "main" or x > 18 and "side") then right = right + 1 end
  end)
  stage.run_out(world, 90)
  return right == 23, ("%d of 23"):format(right)
end

--- 150 people in the first of some rooms of 10 by 10 m, which gaps join. The goal is so far into the last.
local function rooms_in_a_row(kind, seed, layout)
  local obstacles, x = {}, 10
  for i = 1, layout.gaps or 1 do
    obstacles[i] = stage.gapped(x, 0, layout.length, 10, layout.width or 1, "y")
    x = x + layout.length + 10
  end
  local goals = { out = rect(x - 10 + (layout.goal or 9.5), 0, 0.5, 10) }
  local world = stage.world({ size = { x + 0.5, 10 }, obstacles = obstacles, goals = goals }, kind, seed)
  stage.crowd(world, rect(0, 0, 10, 10), 150, "out")
  return world
end

--- Whether the times of these layouts do not fall, or with `strictly` rise; and the times.
local function times_rise(kind, seed, layouts, strictly)
  local words, rise, last = {}, true, 0
  for i, layout in ipairs(layouts) do
    local seconds = stage.run_out(rooms_in_a_row(kind, seed, layout), LIMIT)
    rise = rise and seconds < math.huge and (seconds > last or (seconds == last and not strictly))
    words[i], last = ("%.0f"):format(seconds), seconds
  end
  return rise, table.concat(words, ", ") .. " s"
end

local function goal_position(kind, seed)
  return times_rise(kind, seed, { { length = 0.2, goal = 0 }, { length = 0.2, goal = 10 } })
end

local function gap_length(kind, seed) return times_rise(kind, seed, { { length = 0.2 }, { length = 5 } }, true) end

--- Between the 20% and the 80% arrival, over three seeds.
local function flow_through(kind, seed, width)
  local flow = 0
  for i = 0, 2 do
    local world, times = rooms_in_a_row(kind, seed + i, { length = 5, width = width }), {}
    world:on("removed", function() times[#times + 1] = world:time() end)
    if stage.run_out(world, LIMIT) < math.huge then flow = flow + 90 / (times[120] - times[30]) / 3 end
  end
  return flow
end

--- A rise under 3% could be chance.
local function gap_width(narrow, wide)
  return function(kind, seed)
    local less, more = flow_through(kind, seed, narrow), flow_through(kind, seed, wide)
    return less > 0 and more > 1.03 * less, ("%.2f, %.2f a second"):format(less, more)
  end
end

--- A jam is 15 people at once, within 3 m before a gap, who go at less than 0.5 m/s.
local function two_gaps(kind, seed)
  local world, most = rooms_in_a_row(kind, seed, { gaps = 2, length = 0.2 }), { 0, 0 }
  local views = { { x = 7, y = 0, w = 3, h = 10 }, { x = 17.2, y = 0, w = 3, h = 10 } }
  local seconds = stage.run_out(world, LIMIT, function()
    for i, view in ipairs(world:time() > 2 and views or {}) do
      local slow = 0
      for person in world:visible(view) do
        slow = slow + (person.speed < 0.5 and 1 or 0)
      end
      most[i] = math.max(most[i], slow)
    end
  end)
  return seconds < math.huge and most[1] >= 15 and most[2] < 15, ("%d and %d held up at most"):format(most[1], most[2])
end

local tests = {
  { name = "1", run = corridor, asks = "one person at 1.33 m/s takes 26 to 34 s over 40 m" },
  { name = "4", run = speed_and_density, asks = "speed falls over 0.5, 1, 2, 3, 4, 5 and 6 people per m²" },
  { name = "6", run = corner, asks = "20 people round a corner, none through a wall" },
  { name = "7", run = speeds_by_age, asks = "50 people walk within 0.03 m/s of their speeds" },
  { name = "9", run = large_room, asks = "1,000 people take 1.6 to 2.4 times as long by two exits as by four" },
  { name = "10", run = assigned_exits, asks = "each uses the assigned exit" },
  { name = "12a", run = goal_position, asks = "a goal at the gap is no slower than one 10 m beyond" },
  { name = "12b", run = gap_length, asks = "a gap of 0.2 m is quicker than one 5 m long" },
  { name = "12c", run = two_gaps, asks = "a jam at the first of two gaps, and none at the second" },
  { name = "12d", run = gap_width(0.8, 1), asks = "flow rises from a gap of 0.8 m to one of 1 m" },
  { name = "12d", run = gap_width(1, 1.2), asks = "flow rises from 1 m to 1.2 m" },
}
for _, test in ipairs(require "tests.validation.stairs") do
  tests[#tests + 1] = test
end

return tests
