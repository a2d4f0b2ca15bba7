local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

--- A wall across a hall of 30 x 24 m at x = 14, with a door at each of those heights.
local function hall(width, ...)
  local walls, top = {}, 0
  for _, middle in ipairs { ... } do
    table.insert(walls, rect(14, top, 0.4, middle - width / 2 - top))
    top = middle + width / 2
  end
  table.insert(walls, rect(14, top, 0.4, 24 - top))
  return { size = { 30, 24 }, obstacles = walls }
end

--- Asserts that `count` more arrive within the deadline.
local function arrive(world, count, seconds)
  local arrivals = support.record(world, "arrived")
  assert(support.run_until(world, seconds, function() return #arrivals >= count end), #arrivals .. " arrived")
end

--- Returns a function that gives how far the farthest of them is from where it stands now.
local function watch(agents)
  local spots = {}
  for i, agent in ipairs(agents) do
    spots[i] = { agent:position() }
  end
  return function()
    local farthest = 0
    for i, agent in ipairs(agents) do
      farthest = math.max(farthest, support.distance(agent, unpack(spots[i])))
    end
    return farthest
  end
end

local function line_up_bodies(world, x, from, to)
  for y = from, to, 0.9 do
    world:body { at = { x, y }, radius = 0.45 }
  end
end

describe("someone who is held up", function()
  after_each(support.clean)

  it("is blocked once for each spell, and moving in between", function()
    local world = support.world(hall(1, 12))
    local guard = world:body { at = { 14.2, 12 }, radius = 0.4 }
    local blocked = support.record(world, "blocked")
    local agent = world:spawn { at = { 11, 12 }, goal = { 26, 12 } }
    world:step(8 * 30)
    assert.is_false(support.run_until(world, 30, function() return agent:status() ~= "blocked" end))
    assert.equal(1, #blocked)
    guard:move(20, 3)
    assert.is_true(support.run_until(world, 3, function() return agent:status() == "moving" end))
    arrive(world, 1, 15)
    guard:move(14.2, 12)
    agent:go { 5, 12 }
    world:step(20 * 30)
    assert.same({ 2, "blocked" }, { #blocked, agent:status() })
  end)

  it("is blocked while it is carried back, however briskly it walks in between", function()
    local world = support.world { size = { 30, 0.8 } }
    local ram = world:body { at = { 12, 0.4 }, radius = 0.35 }
    local agent = world:spawn { at = { 11.4, 0.4 }, goal = { 28, 0.4 } }
    for tick = 1, 20 * 30 do
      ram:move(11.2 + 0.8 * math.cos(tick / 20), 0.4)
      world:step()
      assert(tick < 6 * 30 or agent:status() == "blocked", "it is " .. agent:status() .. " on tick " .. tick)
    end
  end)

  it("is not blocked in a queue that moves, and keeps to its door", function()
    local scene = hall(1.4, 6, 21)
    table.insert(scene.obstacles, rect(8, 14, 6, 0.4)) -- or some would see the other door, and choose it
    local world = support.world(scene)
    local blocked = support.record(world, "blocked")
    world:spawn { count = 90, at = rect(3, 1, 10, 9), goal = rect(24, 0, 6, 12) }
    local function none_left()
      assert.equal(0, world:count { within = rect(0, 16, 30, 8) })
      return world:count { within = rect(0, 0, 14.4, 24) } == 0
    end
    assert.is_true(support.run_until(world, 70, none_left))
    assert.is_true(#blocked <= 4, #blocked .. " were blocked")
  end)

  it("has those who stand step aside, and they go back", function()
    local world = support.world { size = { 24, 1.9 } }
    local idle = { world:spawn { at = { 12, 0.48 }, radius = 0.46 }, world:spawn { at = { 12, 1.42 }, radius = 0.46 } }
    world:step(30)
    local moved = watch(idle)
    world:spawn { at = { 2, 0.95 }, radius = 0.3, priority = 0.2, goal = { 22, 0.95 } }
    arrive(world, 1, 25)
    world:step(8 * 30)
    assert.is_true(moved() < 0.3)
  end)

  it("has whoever happens to stand on its point give that up", function()
    local world = support.world { size = { 20, 10 } }
    local idle = world:spawn { at = { 12.1, 5 }, radius = 0.5 }
    local agent = world:spawn { at = { 3, 5 }, goal = { 12, 5 } }
    arrive(world, 1, 15)
    world:step(10 * 30)
    assert.is_true(support.distance(agent, 12, 5) < 0.2)
    assert.is_true(support.distance(idle, 12, 5) < 1.3)
  end)

  it("does not sweep them along, as one of a stream", function()
    local world = support.world { size = { 50, 5 } }
    world:spawn { count = 8, radius = 0.35, at = rect(20, 1, 3, 3) }
    world:step(30)
    local moved = watch(world:find())
    world:spawn { count = 90, radius = 0.35, tags = "stream", at = rect(0, 0, 19, 5), goal = rect(36, 0, 14, 5) }
    local function all_past()
      assert.is_true(moved() < 4.5)
      return world:count { tag = "stream", within = rect(0, 0, 28, 5) } == 0
    end
    assert.is_true(support.run_until(world, 90, all_past))
    world:step(15 * 30)
    assert.is_true(moved() < 0.7)
  end)

  it("has the small make way, if it is large", function()
    local world = support.world { size = { 30, 9 } }
    world:spawn { count = 160, at = rect(8, 0, 14, 9) }
    world:spawn { radius = 1.3, at = { 4, 4.5 }, goal = { 26, 4.5 } }
    arrive(world, 1, 36)
  end)

  it("has the large clear a gap that they are parked before", function()
    local world = support.world(hall(1.3, 12))
    for y = 10, 14, 2 do
      world:spawn { radius = 0.95, at = { y == 12 and 13.2 or 13, y } }
    end
    world:spawn { count = 12, at = rect(4, 9, 4, 6), goal = rect(22, 0, 8, 24) }
    arrive(world, 12, 45)
  end)

  it("has the lower priority back off at last, in a lane between bodies", function()
    local world = support.world { size = { 30, 5 } }
    for x = 12, 16, 0.8 do
      world:body { at = { x, 1 }, radius = 1.05 }
      world:body { at = { x, 4 }, radius = 1.05 }
    end
    local higher = world:spawn { at = { 8, 2.5 }, radius = 0.35, priority = 0.51, goal = { 26, 2.5 } }
    local lower = world:spawn { at = { 20, 2.5 }, radius = 0.35, goal = { 2, 2.5 } }
    assert.is_true(support.run_until(world, 45, function() return higher:position() > lower:position() end))
    assert.is_true(lower:position() > 16, "it has backed out")
    arrive(world, 2, 25)
  end)

  it("overtakes those who are slower, even three abreast", function()
    local world = support.world { size = { 90, 4.4 } }
    local far_end = rect(86, 0, 4, 4.4)
    for i = 1, 3 do
      world:spawn { radius = 0.5, speed = 0.7, at = { 14, 1.35 * i - 0.5 }, goal = far_end }
    end
    world:spawn { count = 6, radius = 0.3, speed = 3.5, at = rect(1, 0, 6, 4.4), goal = far_end }
    arrive(world, 6, 40)
  end)

  for name, order in pairs {
    ["straight to a point"] = { count = 4, goal = { 25, 12 } },
    ["by a field"] = { count = 20, goal = rect(24, 10, 6, 4) },
    ["as a hero"] = { count = 4, goal = { 25, 12 }, tier = "hero" },
  } do
    it("goes round a row of bodies, " .. name, function()
      local world = support.world { size = { 30, 24 } }
      line_up_bodies(world, 14, 6, 18)
      world:spawn { count = order.count, at = rect(6, 10, 4, 4), goal = order.goal, tier = order.tier }
      arrive(world, order.count, 55)
    end)
  end

  it("goes round them, though it is sent anew on every tick", function()
    local world = support.world { size = { 30, 24 } }
    line_up_bodies(world, 14, 6, 18)
    local agent = world:spawn { at = { 10, 12 } }
    assert.is_true(support.run_until(world, 30, function()
      agent:go { 25, 12 + math.sin(world:time()) }
      return agent:position() > 22
    end))
  end)

  it("goes round them, and back to its path", function()
    local world = support.world { size = { 40, 24 }, paths = { road = { points = { 2, 12, 38, 12 } } } }
    line_up_bodies(world, 14, 8, 16)
    local agent = world:spawn { at = { 2, 12 } }
    agent:follow "road"
    arrive(world, 1, 45)
  end)

  it("takes the second door, and then its own way again", function()
    local world = support.world(hall(1, 5, 17))
    world:body { at = { 14.2, 5 }, radius = 0.4 }
    local agent = world:spawn { at = { 6, 9 }, goal = rect(27, 0, 3, 3) }
    assert.is_true(support.run_until(world, 35, function() return agent:position() > 24 end))
    assert.equal("field", agent:order().guidance)
    arrive(world, 1, 5)
  end)

  it("asks for one route at a time, among hundreds", function()
    local world = support.world(hall(1, 12))
    world:body { at = { 14.2, 12 }, radius = 0.4 }
    world:spawn { count = 200, at = rect(2, 4, 11, 16), goal = rect(24, 0, 6, 24) }
    assert.is_false(support.run_until(world, 30, function() return world:stats().routes_pending > 1 end))
    assert.is_true(world:count { status = "blocked" } > 150)
  end)

  it("goes on the same after a restore, in the middle of all that", function()
    local world = support.world(hall(1, 5, 17))
    world:body { at = { 14.2, 5 }, radius = 0.4 }
    world:spawn { count = 6, at = rect(11, 15, 3, 4) }
    world:spawn { count = 12, at = rect(8, 2, 4, 6), goal = { 27, 4 } }
    for _ = 1, 12 do
      local saved = world:save()
      world:step(67)
      local expected = world:hash()
      assert(world:restore(saved))
      world:step(67)
      assert.equal(expected, world:hash())
    end
  end)
end)
