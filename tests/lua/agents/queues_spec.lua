local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"
local rect, line = throng.rect, throng.line
local math = math

local function bakery(baker, customer)
  local goal = { shape = rect(19, 4, 3, 1), capacity = 3, duration = { 3, 5 }, queue = line { 20.5, 7, 20.5, 17 } }
  local kind = { routine = { steps = { "baker" }, leave = { "east" } } }
  for key, value in pairs(baker or {}) do
    goal[key] = value
  end
  for key, value in pairs(customer or {}) do
    kind[key] = value
  end
  return {
    size = { 40, 30 },
    seed = 3,
    goals = { baker = goal, east = rect(39, 0, 1, 8) },
    kinds = { customer = kind },
  }
end

local function customers(world, count, at)
  world:spawn { kind = "customer", at = at or rect(2, 10, 6, 14), count = count }
  return world:find { kind = "customer" }
end

local function ids(agents)
  local list = {}
  for i, agent in ipairs(agents) do
    list[i] = agent.id or agent[1].id
  end
  return list
end

local function until_waiting(world, count)
  assert.is_true(support.run_until(world, 60, function() return #world:queue("baker") >= count end))
end

--- The line stands on x = 20.5 from y = 7 on, in order and without gaps.
local function assert_closed_up(world)
  for place, agent in ipairs((world:queue("baker"))) do
    support.near(20.5, 7 + 0.75 * (place - 1), 0.2, agent:position())
    assert.same({ "baker", "queuing", place - 1 }, { agent:using() })
  end
end

describe("a goal that is used in turn", function()
  after_each(support.clean)

  it("never has more users than its capacity, serves in order, and closes up when someone is removed", function()
    local world = support.world(bakery { duration = { 14, 16 } })
    local queued, served = support.record(world, "queued"), support.record(world, "using")
    customers(world, 10)
    until_waiting(world, 7)
    world:step(4 * 30)
    assert_closed_up(world)
    world:queue("baker")[2]:remove()
    table.remove(queued, 2)
    world:step(4 * 30)
    assert.equal(6, #world:queue("baker"))
    assert_closed_up(world)

    local most, called, seen = 0, {}, {}
    assert.is_true(support.run_until(world, 90, function()
      local _, users = world:queue("baker")
      most = math.max(most, world:count { within = "baker" }, #users)
      for _, entry in ipairs(queued) do
        if not seen[entry] and entry[1]:alive() and select(2, entry[1]:using()) ~= "queuing" then
          seen[entry], called[#called + 1] = true, entry
        end
      end
      return world:count() == 0
    end))
    assert.equal(3, most)
    assert.equal(9, #served)
    assert.same(ids(queued), ids(called))
  end)

  it("takes its duration, or without one the routine's linger", function()
    for _, case in ipairs { { 4, 4 }, { 0, 7 } } do
      local routine = { steps = "baker", linger = 7, leave = "east" }
      local world, began, ended = support.world(bakery({ duration = case[1] }, { routine = routine }))
      world:on("using", function() began = world:time() end)
      world:on("used", function() ended = world:time() end)
      local arrivals = support.record(world, "arrived")
      customers(world, 1)
      assert.is_true(support.run_until(world, 60, function() return ended end))
      assert.near(case[2], ended - began, 0.11)
      assert.equal(1, #arrivals)
      assert.equal("baker", arrivals[1][2])
    end
  end)

  it("has those who do not fit wait near the tail, off the line, and serves them all", function()
    seeds.pin "now and then one who does not fit stands on the queue"
    local world = support.world(bakery { capacity = 1, duration = 60, queue = line { 20.5, 7, 20.5, 10 } })
    customers(world, 25)
    until_waiting(world, 24)
    world:step(15 * 30)
    for place, agent in ipairs((world:queue("baker"))) do
      if place > 5 then assert.is_true(support.distance(agent, 20.5, 10) < 6) end
      assert.near(0, math.abs((agent:velocity())), 0.05)
    end
    assert.equal(5, world:count { within = rect(20.1, 6.5, 0.8, 3.8) })
    world:goal("baker", { duration = 0.5 })
    assert.is_true(support.run_until(world, 200, function() return world:count() == 0 end))
  end)

  it("has people wait around it when it has no queue", function()
    local world = support.world(bakery { capacity = 2, duration = 2, queue = false })
    customers(world, 12)
    local most = 0
    assert.is_true(support.run_until(world, 120, function()
      most = math.max(most, world:count { within = "baker" })
      return world:count() == 0
    end))
    assert.equal(2, most)
  end)

  it("follows a queue round its bends, and is joined from behind a wall", function()
    local scene = bakery { capacity = 1, duration = 100, queue = line { 20.5, 7, 20.5, 9, 26, 9 } }
    scene.obstacles = { line { 19.5, 6, 19.5, 12, 30, 12, width = 0.2 } }
    local world = support.world(scene)
    customers(world, 8)
    until_waiting(world, 7)
    world:step(6 * 30)
    support.near(23, 9, 0.25, world:queue("baker")[7]:position())
  end)

  it("loses those who run out of patience, each at their own time, and they go on with their routine", function()
    local world = support.world(bakery({ capacity = 1, duration = 100 }, { patience = { 5, 15 } }))
    local joined, left = {}, 0
    world:on("queued", function(_, agent) joined[agent] = world:time() end)
    world:on("gave_up", function(_, agent, goal)
      assert.equal("baker", goal)
      assert.near(agent:get("patience"), world:time() - joined[agent], 0.11)
      left = left + 1
    end)
    customers(world, 6)
    assert.is_true(support.run_until(world, 70, function() return world:count() == 1 end))
    assert.equal(5, left)
    assert.equal(math.huge, world:spawn({ at = { 1, 1 } }):get("patience"))
  end)

  it("lets go of someone who is given an order, who queues anew on resuming", function()
    local world = support.world(bakery { capacity = 1, duration = 100 })
    customers(world, 5)
    until_waiting(world, 4)
    local first = world:queue("baker")[1]
    first:go(10, 7)
    assert.is_nil(first:using())
    world:step(12 * 30)
    assert.equal(3, #world:queue("baker"))
    assert_closed_up(world)
    support.near(10, 7, 0.3, first:position())
    first:resume()
    until_waiting(world, 4)
    assert.equal(first, world:queue("baker")[4])
  end)

  it("keeps its line through a reload, and moves it with the queue", function()
    local scene = bakery { capacity = 1, duration = 100, queue = line { 24, 7, 32, 7 } }
    local world = support.world(scene)
    customers(world, 6)
    until_waiting(world, 5)
    local before, hash = ids((world:queue("baker"))), world:hash()
    assert(world:apply(scene))
    assert.equal(hash, world:hash())
    assert(world:apply(bakery { capacity = 1, duration = 50 }))
    world:step(15 * 30)
    assert.same(before, ids((world:queue("baker"))))
    assert_closed_up(world)
    assert(world:apply(bakery { capacity = 3, duration = 50 }))
    world:step(30)
    assert.same({ unpack(before, 3) }, ids((world:queue("baker"))))
  end)

  it("sends everyone on their way when it is removed, or cannot be reached", function()
    local world = support.world(bakery { capacity = 1, duration = 100 })
    customers(world, 6)
    until_waiting(world, 3)
    world:goal("baker", false)
    assert.is_true(support.run_until(world, 50, function() return world:count() == 0 end))

    local scene = bakery()
    scene.obstacles = { line { 17, 0, 17, 6, 24, 6, 24, 0, width = 0.2 } }
    world = support.world(scene)
    local failures = support.record(world, "unreachable")
    customers(world, 3)
    assert.is_true(support.run_until(world, 50, function() return world:count() == 0 end))
    assert.equal(3, #failures)
  end)

  it("refuses terms that make no sense", function()
    local world = support.world(bakery())
    support.refuses(function() world:goal("baker", { capacity = 0 }) end, "capacity")
    support.refuses(function() world:goal("baker", { duration = -1 }) end, "duration")
    support.refuses(function() world:goal("baker", { queue = rect(1, 1, 2, 2) }) end, "queue", "a line")
    support.refuses(function() world:goal("baker", { queue = line { 1, 1, 1, 1 } }) end, "queue", "apart")
    support.refuses(function() world:queue("bakr") end, "baker")
  end)
end)

describe("visitors", function()
  after_each(support.clean)

  it("spread over every piece of a goal, out of sight too", function()
    local stalls, obstacles = {}, {}
    for i = 1, 4 do
      stalls[i], obstacles[i] = rect(5 + 10 * i, 4, 6, 3), rect(12 + 10 * i, 0, 1, 12)
    end
    local world = support.world {
      size = { 60, 30 },
      obstacles = obstacles,
      goals = { stalls = stalls },
      kinds = { visitor = { routine = { visit = "stalls", linger = 1000 } } },
    }
    local arrivals = support.record(world, "arrived")
    world:spawn { kind = "visitor", at = rect(1, 2, 5, 20), count = 48 }
    assert.is_true(support.run_until(world, 120, function() return #arrivals == 48 end))
    assert.equal("stalls", arrivals[48][2])
    for _, stall in ipairs(stalls) do
      assert.is_true(world:count { within = stall } >= 5)
    end
  end)
end)

describe("the takers of a goal", function()
  after_each(support.clean)

  it("are each listed once, from the moment that they set out", function()
    local world = support.world {
      size = { 30, 20 },
      goals = { booth = { shape = throng.rect(24, 9, 1, 1), capacity = 1, duration = 100 } },
    }
    world:spawn { at = throng.rect(2, 2, 4, 16), count = 5, routine = { steps = "booth" } }
    assert.same({ {}, {}, world:find() }, { world:queue("booth") })
    world:step(30 * 30)
    local waiting, users, approaching = world:queue("booth")
    assert.same({ 4, 1, 0 }, { #waiting, #users, #approaching })
  end)
end)
