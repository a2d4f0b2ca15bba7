local support = require "tests.lua.support"
local throng = require "throng"
local rect, distance, refuses = throng.rect, support.distance, support.refuses

local world

local function arrives(agent, seconds)
  assert.is_true(support.run_until(world, seconds or 30, function() return agent:status() == "arrived" end))
end

before_each(function() world = support.world(support.square()) end)
after_each(support.clean)

describe("spawning", function()
  it("takes every form of place", function()
    support.near(5, 6, 1e-4, world:spawn({ at = { 5, 6 } }):position())
    support.near(7, 8, 1e-4, world:spawn({ at = { x = 7, y = 8 } }):position())
    assert.same({ world:spawn { at = "lawn" } }, world:find { within = "lawn" })
    assert.is_true(distance(world:spawn { at = throng.circle(30, 20, 1) }, 30, 20) <= 1)
    assert.is_true(distance(world:spawn { at = world:spawn { at = { 25, 10 } } }, 25, 10) < 2)
  end)

  it("overrides the kind's keys, and draws ranges for each agent", function()
    local guard = world:spawn { kind = "guard", at = { 5, 5 }, speed = 2, heading = 1, tier = "mid" }
    assert.same({ "guard", "mid", "mid", 2 }, { guard:kind(), guard:tier(), guard:get("tier"), guard:get("speed") })
    support.near(0.3, 1, 1e-4, guard:get("radius"), guard:heading())
    local first, second = world:spawn { kind = "shopper", at = "lawn" }, world:spawn { kind = "shopper", at = "lawn" }
    assert.not_equal(first:get("speed"), second:get("speed"))
    assert.near(1.3, first:get("speed"), 0.2)
    assert.is_nil(world:spawn({ at = "lawn" }):kind())
  end)

  it("spreads a count over the place, each with a copy of the data", function()
    assert.equal(30, world:spawn { at = "lawn", count = 30, data = { bag = { coins = 3 } } })
    assert.equal(0, world:spawn { at = "lawn", count = 0 })
    local crowd = world:find { within = "lawn" }
    assert.equal(30, #crowd)
    crowd[1].data.bag.coins = 0
    assert.equal(3, crowd[30].data.bag.coins)
    for _, agent in ipairs(crowd) do
      assert.is_true(select(2, world:nearest(agent, { except = agent })) > 0.45)
    end
  end)

  it("refuses bad input, and leaves the world as it was", function()
    world:obstacle("hall", rect(22, 18, 10, 10))
    local stranger, hash = support.world(support.square()):spawn { at = { 5, 5 } }, world:hash()
    refuses(function() world:spawn() end, "world:spawn", "a table")
    refuses(function() world:spawn {} end, "world:spawn: at", "missing")
    refuses(function() world:spawn { at = { 5 } } end, "world:spawn: at", "{ 5 }")
    refuses(function() world:spawn { at = { 5, math.huge } } end, "world:spawn: at", "inf")
    refuses(function() world:spawn { at = { -50, 5 } } end, "world:spawn", "-50")
    refuses(function() world:spawn { at = { 27, 23 } } end, "world:spawn", "27")
    refuses(function() world:spawn { at = { 5, 5 }, radius = -1 } end, "radius", "-1")
    refuses(function() world:spawn { at = { 5, 5 }, speed = 0 / 0 } end, "speed", "nan")
    refuses(function() world:spawn { at = { 5, 5 }, raduis = 1 } end, "raduis", "did you mean 'radius'")
    refuses(function() world:spawn { at = { 5, 5 }, kind = "gaurd" } end, "gaurd", "did you mean 'guard'")
    refuses(function() world:spawn { at = { 5, 5 }, kind = "guard\0" } end, "kind", "a name")
    refuses(function() world:spawn { at = { 5, 5 }, goal = "esat" } end, "esat", "did you mean 'east'")
    refuses(function() world:spawn { at = { 5, 5 }, goal = stranger } end, "goal", "another world")
    refuses(function() world:spawn { at = { 5, 5 }, tier = "heroic" } end, "tier", "did you mean 'hero'")
    refuses(function() world:spawn { at = "lawn", count = 2 ^ 32 + 1 } end, "count", "4294967297")
    assert.same({ 0, hash }, { world:count(), world:hash() })
  end)
end)

describe("an agent's object", function()
  it("is the same however it is reached", function()
    local agent = world:spawn { at = { 5, 5 } }
    assert.equal(agent, world:agent(agent.id))
    assert.equal(agent, world:find()[1])
    assert.equal(agent, (world:nearest(0, 0)))
    assert.is_nil(world:agent(agent.id + 1))
    assert.is_nil(world:agent(0))
    refuses(function() world:agent(agent.id + 0.5) end, "world:agent", ".5")
    refuses(function() agent.position() end, "agent:position", "colon")
  end)

  it("is collected unless it carries something, and then when the agent goes", function()
    local seen = setmetatable({}, { __mode = "v" })
    local function spawn_three()
      for i = 1, 3 do
        seen[i] = world:spawn { at = { 2, 10 + 2 * i } }
        if i == 2 then seen[i].data.coins = 7 end
        if i == 3 then seen[i].sprite = "hat" end
      end
    end
    spawn_three()
    collectgarbage()
    assert.same({ true, 7, "hat" }, { seen[1] == nil, seen[2].data.coins, seen[3].sprite })
    world:set({}, { routine = { leave = "west" } })
    assert.is_true(support.run_until(world, 10, function() return world:count() == 0 end))
    collectgarbage()
    assert.is_nil(next(seen))
  end)

  it("keeps id and data once removed, and refuses the rest", function()
    local agent = world:spawn { at = { 5, 5 }, data = { name = "Ada" } }
    local id = agent.id
    agent:remove()
    agent:remove()
    local successor = world:spawn { at = { 5, 5 } }
    assert.same({ false, id, "Ada" }, { agent:alive(), agent.id, agent.data.name })
    assert.is_nil(world:agent(id))
    for _, name in ipairs { "position", "velocity", "drawn", "heading", "kind", "tier", "status", "stop", "resume" } do
      refuses(function() agent[name](agent) end, "agent:" .. name, tostring(agent) .. " is gone")
    end
    refuses(function() agent:go("east") end, "agent:go", "is gone")
    refuses(function() agent:set { speed = 1 } end, "agent:set", "is gone")
    refuses(function() successor:go(agent) end, "agent:go", tostring(agent) .. " is gone")
    assert.is_true(successor:alive())
  end)
end)

describe("orders", function()
  local agent
  before_each(function() agent = world:spawn { at = { 5, 15 } } end)

  it("go to a point, a name and a shape", function()
    assert.equal("idle", agent:status())
    agent:go(10, 15)
    assert.equal("moving", agent:status())
    world:step(45)
    support.near(1.4, 0, 0.1, agent:velocity())
    arrives(agent)
    assert.is_true(distance(agent, 10, 15) < 0.3)
    agent:go("fish")
    arrives(agent)
    assert.equal("fish", agent:goal())
    assert.is_true(distance(agent, 20, 15) < 1.7)
    agent:go(throng.circle(20, 25, 1))
    arrives(agent)
    assert.is_true(distance(agent, 20, 25) < 1.3)
  end)

  it("stop short with `within`", function()
    agent:go({ 20, 15 }, { within = 5 })
    arrives(agent)
    assert.near(4.6, distance(agent, 20, 15), 0.6)
  end)

  it("follow a moving agent", function()
    local leader = world:spawn { at = { 10, 15 }, goal = { 25, 25 } }
    agent:go(leader)
    world:step(30 * 25)
    assert.is_true(distance(agent, 25, 25) < 1.5)
  end)

  it("stop, face and teleport", function()
    agent:go("east")
    world:step(30)
    agent:teleport { 10, 12 }
    support.near(10, 12, 1e-4, agent:position())
    assert.equal("moving", agent:status())
    agent:stop()
    world:step(60)
    assert.equal("idle", agent:status())
    support.near(0, 0, 1e-3, agent:velocity())
    agent:face(agent:position(), 29)
    world:step(60)
    assert.near(math.pi / 2, agent:heading(), 0.05)
  end)

  it("leave by the nearest exit", function()
    local removals = {}
    world:on("removed", function(_, gone, reason) removals[#removals + 1] = { reason, gone:position() < 2 } end)
    agent:leave { "east", "west" }
    assert.is_true(support.run_until(world, 10, function() return not agent:alive() end))
    assert.same({ { "left", true } }, removals)
  end)

  it("refuse bad input, and keep the order that stood", function()
    agent:go("east")
    local hash = world:hash()
    refuses(function() agent:go() end, "agent:go", "nil")
    refuses(function() agent:go(0 / 0, 1) end, "agent:go: x", "nan")
    refuses(function() agent:go("wset") end, "agent:go", "did you mean 'west'")
    refuses(function() agent:go("west", { within = -1 }) end, "within", "-1")
    refuses(function() agent:go("west", { witin = 1 }) end, "did you mean 'within'")
    refuses(function() agent:leave { "wets" } end, "agent:leave", "did you mean 'west'")
    refuses(function() agent:teleport(500, 5) end, "agent:teleport", "500")
    refuses(function() agent:move(5, 5) end, "body:move")
    refuses(function() agent:set { speed = 2, radius = 99 } end, "agent:set", "radius", "99")
    refuses(function() agent:get("sped") end, "agent:get", "did you mean 'speed'")
    refuses(function() agent:steer { cohesion = "much" } end, "agent:steer: cohesion", "'much'")
    assert.equal(hash, world:hash())
  end)
end)

describe("set and get", function()
  it("carry every key there and back", function()
    local agent = world:spawn { at = "lawn" }
    for key, value in pairs {
      kind = "guard",
      tier = "mid",
      radius = 0.5,
      speed = 2,
      acceleration = 4,
      priority = 0.75,
      tags = { "new" },
      areas = { "lawn" },
      steering = { separation = { weight = 2.5, radius = 0.75 }, cohesion = { weight = 0.25, radius = 3 } },
      routine = { visit = { fish = 3, west = 1 }, stops = { 2, 4 }, linger = 5, leave = { "east" } },
    } do
      agent:set { [key] = value }
      assert.same(value, agent:get(key))
    end
    agent:set { areas = false, avoid_areas = "lawn", steering = false, routine = { steps = { "west", "fish" } } }
    assert.same({ {}, { "lawn" }, {} }, { agent:get("areas"), agent:get("avoid_areas"), agent:get("steering") })
    assert.same({ "west", "fish" }, agent:get("routine").steps)
  end)

  it("keep an override across a change of kind", function()
    local agent = world:spawn { kind = "shopper", at = "lawn", speed = 3 }
    agent:set { kind = "guard" }
    assert.same({ 3, { "armed" } }, { agent:get("speed"), agent:get("tags") })
  end)
end)

describe("steering", function()
  local function gap_after(start_gap, steering)
    local first, second = world:spawn { at = { 20, 20 } }, world:spawn { at = { 20 + start_gap, 20 } }
    first:steer(steering)
    second:steer(steering)
    world:step(90)
    return distance(first, second:position())
  end

  it("separates", function() assert.is_true(gap_after(0.8, { separation = { weight = 2, radius = 2 } }) > 1.2) end)

  it("coheres", function() assert.is_true(gap_after(4, { cohesion = { weight = 1, radius = 6 } }) < 3) end)

  it("aligns with those who pass", function()
    local idler = world:spawn { at = { 10, 15 }, steering = { alignment = { weight = 1, radius = 5 } } }
    world:spawn { at = { 8, 17 }, goal = { 38, 17 } }
    world:step(90)
    assert.is_true(idler:velocity() > 0.3)
  end)
end)

describe("a body", function()
  it("moves exactly, slides up to walls, and is left out of filters", function()
    local body = world:body { at = { 15, 5 }, radius = 0.5, data = { name = "player" } }
    body:move { x = 16, y = 5 }
    assert.same({ 16, 5 }, { body:position() })
    support.near(17.5, 5, 0.02, body:slide(5, 0))
    assert.same({ 0, "player" }, { world:count(), world:agent(body.id).data.name })
    refuses(function() body:move(0 / 0, 5) end, "body:move", "nan")
    refuses(function() body:go("east") end, "agent:go", "body")
    refuses(function() world:body { at = { 5, 5 }, radius = -1 } end, "world:body: radius", "-1")
  end)

  it("stops at people", function()
    local body = world:body { at = { 5, 15 } }
    world:spawn { at = { 7, 15 } }
    world:step()
    assert.is_true(body:slide(4, 0) < 6.6)
  end)
end)

describe("a focus", function()
  it("is simulation input that can be set and cleared", function()
    local hash = world:hash()
    world:focus(5, 5)
    world:focus({ 9, 9 }, 2)
    assert.not_equal(hash, world:hash())
    world:focus(false)
    world:focus(false, 2)
    assert.equal(hash, world:hash())
    refuses(function() world:focus(5, 5, 0) end, "world:focus: index", "0")
    refuses(function() world:focus(5) end, "world:focus: y", "nil")
  end)
end)

describe("queries", function()
  local shopper, guard, walker
  before_each(function()
    shopper = world:spawn { kind = "shopper", at = { 10, 24 } }
    guard = world:spawn { kind = "guard", at = { 10, 15 } }
    walker = world:spawn { at = { 30, 15 }, goal = "east", tags = { "civilian", "late" } }
  end)

  local function finds(expected, filter)
    local found = world:find(filter)
    assert.same({ #expected, #expected }, { #found, world:count(filter) })
    for i, agent in ipairs(expected) do
      assert.equal(agent, found[i])
    end
  end

  it("filter by each key, in id order, without changing the run", function()
    local hash = world:hash()
    finds({ shopper, guard, walker })
    finds({ guard }, { kind = "guard" })
    finds({ shopper, guard }, { kind = { "guard", "shopper" } })
    finds({ shopper, walker }, { tag = "civilian" })
    finds({}, { tag = "unheard of" })
    finds({ walker }, { status = "moving" })
    finds({}, { tier = { "hero", "background" } })
    finds({ shopper }, { within = "lawn" })
    finds({ guard, walker }, { within = rect(0, 10, 40, 8) })
    finds({ shopper }, { within = guard, radius = 10, except = guard })
    finds({ walker }, { tag = "civilian", except = { shopper, guard } })
    assert.equal(hash, world:hash())
  end)

  it("find the nearest", function()
    local agent, gap = world:nearest { 13, 19 }
    assert.equal(guard, agent)
    assert.near(5, gap, 1e-4)
    assert.equal(walker, (world:nearest(13, 19, { tag = "late" })))
    assert.is_nil(world:nearest(guard, { status = "blocked" }))
  end)

  it("measure a radius from the point of nearest, and elsewhere refuse it without a place", function()
    assert.equal(guard, (world:nearest(13, 19, { radius = 5.1 })))
    assert.is_nil(world:nearest(13, 19, { radius = 4.9 }))
    support.refuses(function() world:count { radius = 5 } end, "radius", "needs 'within'")
  end)

  it("change all who match", function()
    assert.equal(2, world:set({ tag = "civilian" }, { speed = 3 }))
    assert.same({ 3, 3 }, { shopper:get("speed"), walker:get("speed") })
    assert.near(1.4, guard:get("speed"), 1e-6)
  end)

  it("measure density", function()
    world:spawn { at = rect(22, 20, 8, 8), count = 64 }
    world:step()
    assert.near(1, world:density(26, 24), 0.4)
    assert.equal(0, world:density { 35, 3 })
  end)

  it("refuse bad filters", function()
    refuses(function() world:count { knd = "guard" } end, "world:count: knd", "did you mean 'kind'")
    refuses(function() world:find { kind = "gard" } end, "world:find", "did you mean 'guard'")
    refuses(function() world:count { status = "movng" } end, "status", "did you mean 'moving'")
    refuses(function() world:count { except = 5 } end, "except", "5")
    refuses(function() world:set({}, { sped = 1 }) end, "world:set: changes.sped")
  end)
end)
