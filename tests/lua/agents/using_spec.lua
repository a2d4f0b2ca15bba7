local bt = require "throng.tree"
local support = require "tests.lua.support"
local throng = require "throng"
local rect, line = throng.rect, throng.line

local function counter(keys)
  local goal = { shape = rect(19.5, 4, 1, 1), duration = 2, queue = line { 20, 7, 20, 17 } }
  for key, value in pairs(keys or {}) do
    goal[key] = value
  end
  return support.world { size = { 40, 30 }, goals = { baker = goal, east = rect(39, 0, 1, 8) } }
end

--- Its `data.outcome` is what `use` returned.
local function user(world, x, y, options, patience)
  local function behavior(agent) agent.data.outcome = agent:use("baker", options) end
  return world:spawn { at = { x, y }, behavior = behavior, patience = patience }
end

local function outcome(world, agent)
  support.run_until(world, 90, function() return agent.data.outcome end)
  return agent.data.outcome
end

describe("agent:use", function()
  after_each(support.clean)

  it("returns once each is served, in order, and those who are done make way by themselves", function()
    local world, users, most = counter(), {}, 0
    for i = 1, 6 do
      users[i] = user(world, 20, 8 + 3 * i)
    end
    for i, agent in ipairs(users) do
      assert.is_true(support.run_until(world, 20, function()
        most = math.max(most, world:count { within = "baker" })
        return agent.data.outcome
      end))
      assert.equal("arrived", agent.data.outcome)
      assert.is_nil(users[i + 1] and users[i + 1].data.outcome)
    end
    assert.equal(1, most)
  end)

  it("times out by its option or by patience, and the agent steps off the line", function()
    local world = counter { duration = 100 }
    user(world, 20, 6)
    local hasty, impatient = user(world, 20, 10, { timeout = 8 }), user(world, 20, 13, nil, 12)
    assert.equal("timeout", outcome(world, hasty))
    assert.equal("timeout", outcome(world, impatient))
    world:step(4 * 30)
    assert.same({}, (world:queue("baker")))
    assert.equal(0, world:count { within = rect(19.5, 6.5, 1, 11) })
  end)

  it("says when the goal goes or is walled off, and when another order comes", function()
    local world = counter { duration = 100 }
    local served, waiting, ordered = user(world, 20, 6), user(world, 20, 10), user(world, 20, 13)
    world:step(10 * 30)
    ordered:go(5, 5)
    ordered:resume()
    assert.equal("interrupted", outcome(world, ordered))
    world:goal("baker", false)
    assert.equal("gone", outcome(world, waiting))
    assert.equal("arrived", outcome(world, served))

    world = counter()
    world:obstacle("fence", line { 17, 0, 17, 6, 24, 6, 24, 0, width = 0.2 })
    assert.equal("unreachable", outcome(world, user(world, 5, 20)))
  end)

  for stage, seconds in pairs { ["walks up"] = 0.5, ["is served"] = 3 } do
    it("leaves a save that opens when the goal goes while it " .. stage, function()
      local world = counter { duration = 60 }
      user(world, 20, 8)
      world:step(30 * seconds)
      world:goal("baker", false)
      assert(world:restore(world:save()))
    end)
  end

  it("works in a tree, and on an ordinary goal", function()
    local world = counter()
    local done = bt.action(function(agent) agent.data.outcome = "done" end)
    local used = support.record(world, "used")
    local agent = world:spawn { at = { 20, 10 }, behavior = bt.sequence { bt.use "baker", bt.use "east", done } }
    assert.equal("done", outcome(world, agent))
    assert.same({ { agent, "baker" }, { agent, "east" } }, used)
  end)
end)

describe("a goal's script", function()
  after_each(support.clean)

  local function fetch(agent, world)
    agent.data.fetched = agent:walk { 26, 4 }
    agent:wait(1)
    world.data.served = (world.data.served or 0) + 1
  end

  it("keeps the turn while it walks its user about, for a routine and for a behaviour", function()
    local world = counter { script = fetch }
    local first = world:spawn { at = { 20, 7 }, routine = { steps = "baker", leave = "east" } }
    local second = user(world, 20, 12)
    assert.is_true(support.run_until(world, 20, function() return first.data.fetched end))
    assert.equal("queuing", (select(2, second:using())))
    assert.equal("arrived", outcome(world, second))
    assert.same({ "arrived", 2 }, { second.data.fetched, world.data.served })
    assert.is_true(support.run_until(world, 20, function() return not first:alive() end))
  end)

  it("is stopped by an order from outside, which frees the goal", function()
    local world = counter { script = fetch }
    local first, second = user(world, 20, 7), user(world, 20, 12)
    assert.is_true(support.run_until(world, 20, function() return first:position() > 22 end))
    first:go(5, 5)
    assert.equal("arrived", outcome(world, second))
    assert.equal(1, world.data.served)
    assert.is_true(support.run_until(world, 20, function() return support.distance(first, 5, 5) < 0.5 end))
  end)

  it("frees the goal when it fails", function()
    local faults = {}
    local scene = { size = { 20, 20 }, goals = { baker = { shape = rect(9, 4, 1, 1), capacity = 1 } } }
    scene.goals.baker.script = function() error("out of bread") end
    local world = support.world(scene, { on_error = function(message) faults[#faults + 1] = message end })
    user(world, 9, 7)
    assert.equal("arrived", outcome(world, user(world, 9, 12)))
    assert.equal(1, #faults)
    support.contains(faults[1], "out of bread", "goals.baker.script")
  end)
end)
