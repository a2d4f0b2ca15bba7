-- Faults that users of crowd libraries report, each as a small input. Unless one says otherwise, people have a radius
-- of 0.3 m and walk at 1.4 m/s.
local support = require "tests.lua.support"
local throng = require "throng"
local rect, distance = throng.rect, support.distance

local math = math -- a global takes microseconds to look up under busted, and the walls are checked on every tick

local SEEDS = { 1, 2, 3 }
local WALL_TOLERANCE = 0.02

local function distance_to_rect(box, x, y)
  local dx, dy = math.max(box.x - x, 0, x - box.x - box.w), math.max(box.y - y, 0, y - box.y - box.h)
  return math.sqrt(dx * dx + dy * dy)
end

--- The span of a move, as shares of it, for which one coordinate is between low and high.
local function span(from, to, low, high)
  if from == to then return (from >= low and from <= high) and 0 or math.huge, 1 end
  local a, b = (low - from) / (to - from), (high - from) / (to - from)
  return math.min(a, b), math.max(a, b)
end

local function crosses(box, x1, y1, x2, y2)
  local first_x, last_x = span(x1, x2, box.x, box.x + box.w)
  local first_y, last_y = span(y1, y2, box.y, box.y + box.h)
  return math.max(0, first_x, first_y) <= math.min(1, last_x, last_y)
end

local function fail(world, record, what)
  error(("tick %d: the agent at %.3f, %.3f %s"):format(world:tick(), record.x, record.y, what))
end

local function check_wall(world, wall, last_seen, records, count)
  for i = 0, count - 1 do
    local record = records[i]
    local gap, last = distance_to_rect(wall, record.x, record.y), last_seen[record.id]
    if gap < record.radius - WALL_TOLERANCE then fail(world, record, ("is %.3f m from a wall"):format(gap)) end
    if gap < 1 and last and crosses(wall, last.x, last.y, record.x, record.y) then
      fail(world, record, "came through a wall")
    end
  end
end

--- What always holds: positions are finite and on the map, and nobody is in a wall or has come through one.
local function check_walls(world)
  local data, records, count = world.data, world:instances { alpha = 1 }
  if data.version ~= world:level_version() then
    -- Being put aside by a door is no walk through it.
    data.version, data.obstacles, data.last_seen = world:level_version(), world:obstacles(), {}
  end
  for _, obstacle in ipairs(data.obstacles) do
    if not obstacle.open then check_wall(world, obstacle.shapes[1], data.last_seen, records, count) end
  end
  local _, _, width, height = world:bounds()
  for i = 0, count - 1 do
    local x, y, last = records[i].x, records[i].y, data.last_seen[records[i].id] or {}
    if not (x > 0 and x < width and y > 0 and y < height) then fail(world, records[i], "is off the map") end
    data.last_seen[records[i].id], last.x, last.y = last, x, y
  end
end

local function case(name, body)
  for _, seed in ipairs(SEEDS) do
    it(("%s (seed %d)"):format(name, seed), function()
      body(function(scene)
        scene.seed, scene.kinds = seed, { person = { radius = 0.3, speed = 1.4 } }
        scene.update = check_walls
        return support.world(scene, { watchdog = false }) -- which would keep the checks from being compiled
      end)
    end)
  end
end

local function count_is(world, status, count)
  return function() return world:count { status = status } == count end
end

local function all_arrive(world, count, seconds)
  local done = support.run_until(world, seconds, count_is(world, "arrived", count))
  assert(done, ("%d of %d arrived in %d s"):format(world:count { status = "arrived" }, count, seconds))
end

describe("core case:", function()
  after_each(support.clean)

  case("a shared destination settles", function(open)
    local world = open { size = { 50, 30 } }
    local arrivals = support.record(world, "arrived")
    world:spawn { kind = "person", count = 100, at = throng.circle(12, 15, 6), goal = { 32, 15 } }
    assert(support.run_until(world, 40, function() return #arrivals >= 100 end), #arrivals .. " arrived in 40 s")

    local spots, farthest = {}, 0
    for _, arrival in ipairs(arrivals) do
      assert.is_nil(spots[arrival[1]], "one arrived twice")
      spots[arrival[1]] = { arrival[1]:position() }
    end
    support.run_until(world, 10, function()
      for agent, spot in pairs(spots) do
        farthest = math.max(farthest, distance(agent, spot[1], spot[2]))
      end
    end)
    assert(farthest < 0.05, ("one moved %.3f m after the last arrival"):format(farthest))
    assert.equal(100, #arrivals)
  end)

  case("the crowd does not shove the player", function(open)
    local world = open { size = { 60, 30 } }
    local x, y = 25, 15
    local body = world:body { at = { x, y } }
    world:spawn { kind = "person", count = 40, at = rect(8, 8, 8, 14), goal = body }
    local function run(seconds, speed)
      for _ = 1, seconds * 30 do
        x = x + speed / 30
        if speed > 0 then body:move(x, y) end
        world:step()
        assert.same({ x, y }, { body:position() })
      end
    end
    run(20, 0)
    assert.is_true(world:count { within = body, radius = 4 } >= 30)
    run(10, 1)
    x = x + 15
    body:move(x, y)
    run(20, 0)
    assert.is_true(world:count { within = body, radius = 4 } >= 30)
  end)

  case("the higher priority has right of way", function(open)
    local world = open { size = { 30, 20 } }
    local first = world:spawn { kind = "person", priority = 0.9, at = { 5, 10 }, goal = { 25, 10 } }
    world:spawn { kind = "person", priority = 0.1, at = { 25, 10 }, goal = { 5, 10 } }
    local off_line = 0
    assert.is_true(support.run_until(world, 25, function()
      off_line = math.max(off_line, math.abs(select(2, first:position()) - 10))
      return world:count { status = "arrived" } == 2
    end))
    assert(off_line < 0.1, ("it left its line by %.3f m"):format(off_line))
  end)

  local ROOM = rect(5, 5, 15, 15)

  local function full_room(open, door_is_open)
    local world = open {
      size = { 40, 25 },
      obstacles = {
        rect(4.9, 4.9, 15.2, 0.1),
        rect(4.9, 20, 15.2, 0.1),
        rect(4.9, 5, 0.1, 15),
        rect(20, 5, 0.1, 6.9),
        rect(20, 13.1, 0.1, 6.9),
        door = { shape = rect(20, 11.9, 0.1, 1.2), open = door_is_open },
      },
      goals = { outside = rect(30, 0, 10, 25) },
    }
    world:spawn { kind = "person", speed = 3, count = 300, at = rect(5.4, 5.4, 14.2, 14.2), goal = "outside" }
    assert.equal(300, world:count { within = ROOM })
    return world
  end

  case("nobody is pressed through a wall on the way out", function(open)
    local world = full_room(open, true)
    local emptied = support.run_until(world, 240, function() return world:count { within = ROOM } == 0 end)
    assert(emptied, world:count { within = ROOM } .. " are still inside")
  end)

  case("nobody is pressed through a wall when the door is shut", function(open)
    local world = full_room(open, false)
    world:step(240 * 30)
    assert.equal(300, world:count { within = ROOM, status = "unreachable" })
  end)

  case("nobody is snagged on a corner", function(open)
    local block = rect(10, 10, 5, 5)
    local world = open { size = { 25, 25 }, obstacles = { block } }
    local agent = world:spawn { kind = "person", radius = 0.5, at = { 9.4, 12.5 }, goal = { 12.5, 9.4 } }
    assert.is_true(support.run_until(world, 10, function()
      local gap = distance_to_rect(block, agent:position())
      assert(gap >= 0.48, ("it came within %.3f m"):format(gap))
      return agent:status() == "arrived"
    end))
    assert.is_true(distance(agent, 12.5, 9.4) < 0.5)
  end)

  case("the field does not leak through a thin wall", function(open)
    local world = open {
      size = { 30, 20 },
      obstacles = { rect(15.07, 0, 0.1, 16) },
      goals = { behind = rect(17, 1, 4, 6) },
    }
    world:spawn { kind = "person", count = 20, at = rect(9, 1, 5, 6), goal = "behind" }
    all_arrive(world, 20, 60)
    assert.equal(20, world:count { within = rect(15.17, 0, 14.83, 20) })
  end)

  case("the field does not leak between squares that touch at corners", function(open)
    local squares = {}
    for i = 1, 16 do
      squares[i] = rect(i - 1, i - 1, 1, 1)
    end
    local world = open { size = { 22, 22 }, obstacles = squares, goals = { behind = rect(8, 1, 5, 4) } }
    world:spawn { kind = "person", count = 20, at = rect(1, 8, 4, 5), goal = "behind" }
    all_arrive(world, 20, 60)
    for _, agent in ipairs(world:find()) do
      local x, y = agent:position()
      assert.is_true(x > y)
    end
  end)

  case("a door shuts on a route", function(open)
    local near_door = rect(20, 5, 0.2, 2)
    local world = open {
      size = { 40, 24 },
      obstacles = {
        rect(20, 0, 0.2, 5),
        rect(20, 7, 0.2, 10),
        rect(20, 19, 0.2, 5),
        near = { shape = near_door, open = true },
        far = { shape = rect(20, 17, 0.2, 2), open = true },
      },
      goals = { beyond = rect(30, 1, 8, 10) },
    }
    world:spawn { kind = "person", count = 40, at = rect(6, 2, 8, 8), goal = "beyond" }
    assert.is_true(support.run_until(world, 20, function() return world:count { within = near_door } > 0 end))
    local caught = world:find({ within = near_door })[1]
    local x, y = caught:position()
    world:shut("near")
    world:step()
    assert.is_true(distance(caught, x, y) < 1)
    all_arrive(world, 40, 60 - math.ceil(world:time()))
  end)

  case("people on one spot come apart", function(open)
    local world = open { size = { 40, 30 } }
    for _ = 1, 50 do
      world:spawn { kind = "person", at = { 15, 15 } }
    end
    local crowd = world:find()
    local bystander = world:spawn { kind = "person", at = { 27, 15 } }
    for _ = 1, 5 * 30 do
      world:step()
      assert.same({ 27, 15 }, { bystander:position() })
    end
    for _, agent in ipairs(crowd) do
      local _, gap = world:nearest(agent, { except = agent })
      assert(gap > 0.6 - WALL_TOLERANCE, ("two are still %.3f m apart"):format(gap))
    end
  end)

  case("a bad spawn is moved or refused", function(open)
    local crate = rect(10, 10, 2, 2)
    local world = open { size = { 30, 20 }, obstacles = { crate } }
    local agent = world:spawn { kind = "person", at = { 11, 10.8 } }
    assert.is_true(distance_to_rect(crate, agent:position()) >= 0.3 - WALL_TOLERANCE)
    assert.is_true(distance(agent, 11, 10.8) <= 2)
    support.refuses(function() world:spawn { kind = "person", at = { 80, 10 } } end, "world:spawn", "80")
    support.refuses(function() world:spawn { kind = "person", at = { 0 / 0, 10 } } end, "world:spawn", "nan")
    assert.equal(1, world:count())
    agent:go { 20, 15 }
    all_arrive(world, 1, 15)
    assert.is_true(distance(agent, 20, 15) < 0.5)
  end)

  case("odd time steps do no harm", function(open)
    local hashes = {}
    for _, rate in ipairs { 30, 60, 144 } do
      local world = open { size = { 30, 20 } }
      world:spawn { kind = "person", count = 30, at = rect(2, 2, 6, 16), goal = { 25, 10 } }
      world:update(30)
      assert.equal(8, world:tick())
      local hash = world:hash()
      world:update(0)
      support.refuses(function() world:update(-1) end, "world:update", "-1")
      support.refuses(function() world:update(0 / 0) end, "world:update", "nan")
      support.refuses(function() world:update(nil) end, "world:update", "nil")
      assert.same({ 8, hash }, { world:tick(), world:hash() })
      for _ = 1, 10 * rate do
        world:update(1 / rate)
        hashes[world:tick()] = hashes[world:tick()] or world:hash()
        assert.equal(hashes[world:tick()], world:hash())
      end
      assert.equal(308, world:tick())
    end
  end)
end)
