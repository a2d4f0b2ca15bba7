local support = require "tests.lua.support"
local throng = require "throng"
local rect, refuses, square = throng.rect, support.refuses, support.square

after_each(support.clean)

local function lawn(cost, shape)
  return { { name = "lawn", floor = "ground", cost = cost, speed = 1, shapes = { shape } } }
end

describe("the level", function()
  local world
  before_each(function() world = support.world(square()) end)

  it("is read back", function()
    assert.same({ "east", "fish", "west" }, world:names("goal"))
    assert.same({ "gate" }, world:names("obstacle"))
    assert.same({ "guard", "shopper" }, world:names("kind"))
    assert.same(lawn(1, rect(5, 20, 10, 8)), world:areas())
    assert.equal(3, #world:goals())
    local by_name = {}
    for _, obstacle in ipairs(world:obstacles()) do
      by_name[obstacle.name or "crate"] = obstacle
    end
    assert.same({ open = false, floor = "ground", shapes = { rect(18, 4, 2, 2) } }, by_name.crate)
    assert.same(rect(30, 2, 0.2, 4), world:shape("gate"))
    refuses(function() world:shape("lwan") end, "world:shape", "did you mean 'lawn'")
    refuses(function() world:names("goals") end, "world:names", "did you mean 'goal'")
  end)

  it("gives back every sort of shape as it came", function()
    local shapes =
      { throng.circle(5, 5, 1), throng.polygon { 1, 1, 3, 1, 1, 3 }, throng.line { 1, 8, 5, 8, width = 1 } }
    world:area("lawn", shapes)
    world:goal("lawn", shapes[1])
    assert.same(shapes, world:shape("lawn", "area"))
    assert.same(shapes[1], world:shape("lawn"))
  end)

  it("stops rays at walls and shut doors", function()
    local x, y, normal_x, normal_y = world:raycast({ 10, 5 }, { 35, 5 })
    support.near(18, 5, 1e-3, x, y)
    support.near(-1, 0, 1e-3, normal_x, normal_y)
    assert.near(30, world:raycast(25, 5, 35, 5), 1e-3)
    world:open("gate")
    assert.is_nil(world:raycast(25, 5, { 35, 5 }))
    refuses(function() world:raycast { 1, 1 } end, "world:raycast: to", "nil")
  end)

  it("has doors that open and shut at once", function()
    local version = world:level_version()
    assert.same({ false, false }, { world:is_open("gate"), world:walkable(30.1, 4) })
    world:open("gate")
    assert.same({ true, true }, { world:is_open("gate"), world:walkable(30.1, 4) })
    assert.not_equal(version, world:level_version())
    world:apply(square())
    assert.is_true(world:is_open("gate"))
    world:shut("gate")
    assert.is_false(world:walkable(30.1, 4))
    refuses(function() world:open("gaet") end, "world:open", "did you mean 'gate'")
  end)

  it("takes new things, which outlast an apply, and lets them go", function()
    world:obstacle("cart", rect(5, 5, 2, 2))
    world:goal("well", throng.circle(10, 10, 1))
    world:apply(square())
    assert.is_false(world:walkable(6, 6))
    assert.same(throng.circle(10, 10, 1), world:shape("well"))
    world:obstacle("cart", false)
    world:goal("well", false)
    assert.is_true(world:walkable(6, 6))
    assert.same({ "east", "fish", "west" }, world:names("goal"))
    refuses(function() world:goal("well", {}) end, "world:goal: well.shape", "missing")
  end)

  it("changes only the given keys of a thing", function()
    world:area("lawn", { cost = 3 })
    world:area("lawn", rect(1, 1, 2, 2))
    assert.same(lawn(3, rect(1, 1, 2, 2)), world:areas())
    world:open("gate")
    world:obstacle("gate", rect(32, 2, 0.2, 4))
    assert.is_true(world:is_open("gate"))
    world:obstacle("gate", { open = false })
    assert.is_false(world:walkable(32.1, 4))
    refuses(function() world:area("lawn", { cots = 1 }) end, "world:area: lawn.cots", "did you mean 'cost'")
    refuses(function() world:area("lawn", { cost = 1e6 }) end, "world:area", "cost")
    world:area("lawn", {})
    assert.equal(3, world:areas()[1].cost)
  end)

  it("keeps a call's change to a thing until the scene changes that thing", function()
    world:area("lawn", { cost = 3 })
    world:apply(square())
    world:area("lawn", {})
    assert.equal(3, world:areas()[1].cost)
    world:apply(square { areas = { lawn = rect(1, 1, 2, 2) } })
    world:area("lawn", { cost = 2 })
    assert.same(lawn(2, rect(1, 1, 2, 2)), world:areas())
  end)

  it("lets those through who waited for a door", function()
    world:obstacle("gate", { shape = rect(30, 0, 0.2, 30), debounce = 0.5 })
    local agent = world:spawn { at = { 25, 15 }, goal = "east" }
    assert.is_true(support.run_until(world, 5, function() return agent:status() == "unreachable" end))
    world:open("gate")
    assert.is_true(support.run_until(world, 20, function() return agent:status() == "arrived" end))
  end)
end)

describe("areas", function()
  local SHOP = rect(15, 8, 10, 14)

  local function crosses_shop(shop, kind)
    local world = support.world(square { areas = { shop = shop }, kinds = { walker = kind } })
    local agent, crossed = world:spawn { kind = "walker", at = { 5, 15 }, goal = "east" }, false
    assert.is_true(support.run_until(world, 60, function()
      crossed = crossed or world:count { within = rect(15.5, 8.5, 9, 13) } > 0
      return agent:status() == "arrived"
    end))
    return crossed, world
  end

  it("are crossed by default", function() assert.is_true((crosses_shop(SHOP, {}))) end)

  it(
    "are walked round when they cost more",
    function() assert.is_false((crosses_shop({ shape = SHOP, cost = 5 }, {}))) end
  )

  it("are kept out of by kinds that avoid them", function()
    local crossed, world = crosses_shop(SHOP, { avoid_areas = { "shop" } })
    assert.same({ false, true, false }, { crossed, world:walkable(20, 15), world:walkable(20, 15, "walker") })
  end)

  it("hold the kinds that are bound to them, spawners' newcomers included", function()
    local world = support.world(square {
      areas = { sidewalk = { rect(0, 24, 40, 4), rect(36, 10, 4, 18) } },
      kinds = { walker = { areas = { "sidewalk" } } },
      spawners = { street = { kind = "walker", at = rect(0, 0, 15, 30), burst = 15, goal = "east" } },
    })
    assert.is_true(support.run_until(world, 70, function()
      assert.equal(world:count(), world:count { within = "sidewalk", radius = 0.3 })
      return world:count { status = "arrived" } == 15
    end))
  end)
end)

describe("a spawner", function()
  local function with(spawner) return support.world(square { spawners = { crowd = spawner } }) end

  it("keeps a count up at its rate, and stacks nobody", function()
    local world = with { kind = "guard", at = "lawn", count = 30, rate = 10 }
    world:on("spawned", function(_, agent)
      local _, gap = world:nearest(agent, { except = agent })
      assert.is_true(gap == nil or gap > 0.55)
    end)
    world:step(30)
    assert.near(10, world:count(), 1)
    world:step(90)
    assert.equal(30, world:count { kind = "guard", within = "lawn" })
    world:find()[1]:remove()
    world:step(30)
    assert.equal(30, world:count())
  end)

  it("fills at once with prefill, and replaces people where they enter", function()
    local world = with { at = "lawn", enter = "east", count = 20, prefill = true }
    world:step()
    assert.equal(20, world:count { within = "lawn" })
    world:find()[1]:remove()
    world:step(30)
    assert.same({ 19, 1 }, { world:count { within = "lawn" }, world:count { within = "east" } })
  end)

  it("makes timed bursts that are not replaced", function()
    local world = with { at = "lawn", burst = 5, after = 1, every = 4 }
    world:step(29)
    assert.equal(0, world:count())
    world:step(61)
    world:find()[1]:remove()
    world:step(30)
    assert.equal(4, world:count())
    world:step(90)
    assert.equal(9, world:count())
  end)

  it("takes changes to single keys, and can be removed", function()
    local world = with { kind = "guard", at = "lawn", count = 10, enabled = false }
    world:step(60)
    assert.equal(0, world:count())
    world:spawner("crowd", { enabled = true })
    world:step(60)
    assert.equal(10, world:count { kind = "guard" })
    world:spawner("crowd", { count = 15 })
    world:step(60)
    assert.equal(15, world:count { kind = "guard" })
    world:spawner("crowd", false)
    world:find()[1]:remove()
    world:step(60)
    assert.same({ 14, {} }, { world:count(), world:names("spawner") })
  end)
end)

describe("a routine", function()
  local function start(routine)
    local goals = { a = rect(4, 4, 2, 2), b = rect(10, 4, 2, 2), exit = rect(7, 9, 2, 1) }
    local world = support.world { size = { 16, 10 }, goals = goals, kinds = { walker = { routine = routine } } }
    local visits = {}
    world:on("arrived", function(_, _, goal) visits[#visits + 1] = goal ~= "exit" and goal or nil end)
    return world, visits
  end

  it("takes steps in order, lingers, and leaves", function()
    local world, visits = start { steps = { "b", "a" }, linger = 3, leave = "exit" }
    local removed = support.record(world, "removed")
    local agent = world:spawn { kind = "walker", at = { 8, 2 } }
    assert.is_true(support.run_until(world, 10, function() return #visits == 1 end))
    local x, y = agent:position()
    world:step(80)
    assert.is_true(support.distance(agent, x, y) < 1)
    assert.is_true(support.run_until(world, 30, function() return not agent:alive() end))
    assert.same({ { "b", "a" }, "left" }, { visits, removed[1][2] })
  end)

  it("visits goals by weight", function()
    local world, visits = start { visit = { a = 4, b = 1 }, stops = 1, leave = "exit" }
    world:spawner("door", { kind = "walker", at = rect(6, 0, 4, 2), burst = 100, rate = 1 })
    assert.is_true(support.run_until(world, 200, function() return #visits == 100 end))
    assert.near(80, select(2, table.concat(visits):gsub("a", "")), 13)
  end)

  it("is suspended by an order until resume", function()
    local world, visits = start { steps = { "a" }, leave = "exit" }
    local agent = world:spawn { kind = "walker", at = { 8, 2 } }
    agent:go(14, 2)
    world:step(30 * 15)
    assert.is_true(support.distance(agent, 14, 2) < 0.3)
    agent:resume()
    assert.is_true(support.run_until(world, 30, function() return not agent:alive() end))
    assert.same({ "a" }, visits)
  end)
end)
