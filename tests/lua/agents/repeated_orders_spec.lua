local support = require "tests.lua.support"
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

describe("what changes on every tick", function()
  after_each(support.clean)

  local function walled(goals)
    return support.world { size = { 60, 40 }, obstacles = { rect(25, 0, 1, 25) }, goals = goals }
  end

  local function arrives(world, agent, each_tick)
    return support.run_until(world, 70, function()
      if agent:status() == "arrived" then return true end
      each_tick(world:tick())
    end)
  end

  it("may be the shape that someone is sent to", function()
    local world = walled()
    local agent = world:spawn { at = { 5, 5 } }
    assert.is_true(arrives(world, agent, function(tick) agent:go(circle(50, 8 + tick * 0.004, 1)) end))
    assert.is_true(support.distance(agent, 50, 8 + world:tick() * 0.004) < 1.2)
  end)

  it("may be their goal", function()
    local world = walled { cart = rect(40, 5, 2, 2) }
    local agent = world:spawn { at = { 5, 5 }, goal = "cart" }
    assert.is_true(arrives(world, agent, function(tick) world:goal("cart", rect(40 + tick * 0.005, 5, 2, 2)) end))
    assert.equal(1, world:count { within = "cart", radius = 0.1 })
  end)

  it("may be their radius", function()
    local world = walled()
    local agent = world:spawn { at = { 5, 5 }, goal = { 50, 5 }, tier = "hero" }
    assert.is_true(arrives(world, agent, function(tick) agent:set { radius = 0.25 + tick % 2 * 0.01 } end))
  end)

  it("may be an obstacle, while an order that is repeated stays unreachable", function()
    local world = walled()
    world:obstacle("gate", { shape = rect(25, 25, 1, 15), debounce = 0 })
    local agent, verdicts = world:spawn { at = { 5, 5 } }, support.record(world, "unreachable")
    local function pester(tick)
      world:obstacle("cart", rect(10, 20 + tick * 0.001, 1, 1))
      agent:go { 50, 5 }
    end
    support.run_until(world, 5, function() pester(world:tick()) end)
    assert.same({ 1, "unreachable" }, { #verdicts, agent:status() })
    world:open("gate")
    assert.is_true(arrives(world, agent, pester))
  end)

  it("does not make them arrive more than once", function()
    local world = walled()
    local agent, arrivals = world:spawn { at = { 5, 5 } }, support.record(world, "arrived")
    support.run_until(world, 15, function() agent:go { 10, 5 } end)
    assert.same({ 1, "arrived" }, { #arrivals, agent:status() })
  end)

  it("may be the orders of an army, whose routes keep up and need no fields", function()
    local obstacles = {}
    for i = 0, 80 do
      obstacles[i + 1] = rect(15 + 30 * (i % 9), 15 + 30 * math.floor(i / 9), 4 + i % 11, 4 + i % 13)
    end
    local world = support.world { size = { 300, 300 }, obstacles = obstacles }
    world:spawn { at = rect(0, 0, 300, 300), count = 1200 }
    local units, longest = world:find(), 0
    for tick = 0, 299 do
      local to = { 30 * world:integer(0, 9) + 5, world:random(5, 295) }
      for i = 1, 4 do
        units[4 * tick + i]:go(to)
      end
      world:step()
      longest = tick < 150 and 0 or math.max(longest, world:stats().routes_pending) -- once the tiles are baked
    end
    assert.is_true(longest < 60, longest)
    assert.equal(0, world:stats().fields)
  end)
end)

describe("a goal deep inside a wall", function()
  after_each(support.clean)

  it("is unreachable, once", function()
    local world =
      support.world { size = { 40, 30 }, obstacles = { rect(15, 5, 20, 20) }, goals = { vault = rect(24, 14, 2, 2) } }
    local log = support.record(world, "unreachable")
    local agent = world:spawn { at = { 5, 15 }, goal = "vault" }
    world:step(30 * 30)
    assert.same({ 1, "unreachable" }, { #log, agent:status() })
  end)
end)
