local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

--- A closed room from 30 to 40 each way, with a door in its east wall. Its vault lies nearest to the south wall.
local function keep(size)
  return support.world {
    size = { size or 60, size or 60 },
    obstacles = {
      throng.line { 40, 34, 40, 30, 30, 30, 30, 40, 40, 40, 40, 36 },
      door = rect(39.9, 34, 0.2, 2),
    },
    goals = { vault = rect(34.5, 37, 1, 1) },
    areas = { rug = rect(34.5, 37, 1, 1) },
  }
end

local PLACES = {
  point = function() return { 35, 37.5 } end,
  shape = function() return rect(34.5, 37, 1, 1) end,
  goal = function() return "vault" end,
  area = function() return "rug" end,
  agent = function(world) return world:body { at = { 35, 37.5 } } end,
}

local function assert_beside_south_wall(agent)
  local x, y = agent:position()
  assert.near(35, x, 0.8)
  assert.near(40.3, y, 0.2)
  assert.equal("unreachable", agent:status())
end

describe("a partial order", function()
  after_each(support.clean)

  for _, sort in ipairs { "point", "shape", "goal", "area", "agent" } do
    for _, tier in ipairs { "hero", "mid", "background" } do
      it(("leads as near as it can to a %s, and on when a way opens: %s"):format(sort, tier), function()
        local world = keep()
        local refusals, arrivals = support.record(world, "unreachable"), support.record(world, "arrived")
        local agent = world:spawn { at = { 20, 25 }, tier = tier }
        agent:go(PLACES[sort](world), { partial = true })
        world:step(30 * 30)
        assert_beside_south_wall(agent)
        assert.same({ 1, 0 }, { #refusals, #arrivals })
        assert.equal(({ goal = "vault", area = "rug" })[sort], agent:goal())
        world:open "door"
        assert.is_true(support.run_until(world, 30, function() return agent:status() == "arrived" end))
        assert.same({ 1, 1 }, { #refusals, #arrivals })
        assert.is_true(support.distance(agent, 35, 37.5) < 1)
      end)
    end
  end

  it("is an ordinary one where there is a way, and the next order is not partial", function()
    local world = keep()
    local agent = world:spawn { at = { 20, 25 } }
    agent:go(25, 25, { partial = true })
    assert.is_true(support.run_until(world, 9, function() return agent:status() == "arrived" end))
    agent:go "vault"
    world:step(5 * 30)
    assert.equal("unreachable", agent:status())
    assert.is_true(support.distance(agent, 25, 25) < 0.5)
  end)

  it("follows an agent round the walls that it hides behind, and ends when that is gone", function()
    local world = keep()
    local quarry, agent = PLACES.agent(world), world:spawn { at = { 20, 25 } }
    agent:go(quarry, { partial = true })
    world:step(25 * 30)
    quarry:move(31, 33)
    world:step(20 * 30)
    support.near(29.7, 33, 0.3, agent:position())
    assert.equal(quarry, agent:order().place)
    quarry:remove()
    world:step()
    assert.equal("idle", agent:status())
  end)

  it("may be given on every frame", function()
    local world = keep()
    local refusals, agent = support.record(world, "unreachable"), world:spawn { at = { 20, 25 } }
    for tick = 1, 30 * 30 do
      agent:go(35 + 0.2 * math.sin(tick), 37.5, { partial = true })
      world:step()
    end
    assert_beside_south_wall(agent)
    assert.equal(1, #refusals)
  end)

  it("gathers a crowd, each on its own side of a river", function()
    local world = support.world { size = { 60, 30 }, obstacles = { rect(20, 0, 2, 30), rect(40, 0, 2, 30) } }
    world:spawn { at = rect(2, 2, 10, 26), count = 100 }
    world:spawn { at = rect(48, 2, 10, 26), count = 100 }
    for _, agent in ipairs(world:find()) do
      agent:go(30, 15, { partial = true })
    end
    world:step(30 * 30)
    assert.equal(100, world:count { within = { 20, 15 }, radius = 7, status = "unreachable" })
    assert.equal(100, world:count { within = { 42, 15 }, radius = 7, status = "unreachable" })
  end)

  it("stops at the edge of barred ground, and at a wall too thick to be reached into", function()
    local world = support.world {
      size = { 40, 40 },
      obstacles = { rect(10, 25, 20, 12) },
      areas = { lawn = rect(10, 2, 20, 14) },
    }
    local shy, miner = world:spawn { at = { 2, 9 }, avoid_areas = "lawn" }, world:spawn { at = { 2, 20 } }
    shy:go(20, 13, { partial = true })
    miner:go(rect(19, 30, 2, 1), { partial = true })
    local refusals = support.record(world, "unreachable")
    world:step(30 * 30)
    support.near(20, 16, 0.4, shy:position())
    support.near(20, 24.75, 1.1, miner:position())
    assert.equal(2, #refusals)
  end)

  it("needs no search of a whole city", function()
    local world = keep(4000)
    local agent = world:spawn { at = { 20, 25 } }
    agent:go(35, 37.5, { partial = true })
    world:step(25 * 30)
    assert_beside_south_wall(agent)
  end)

  it("goes on from a save made at any tick", function()
    local world, other = keep(), keep()
    world:spawn({ at = { 20, 25 } }):go("vault", { partial = true })
    for _ = 1, 12 do
      assert(other:restore(world:save()))
      world:step()
      other:step()
      assert.equal(world:hash(), other:hash())
    end
    other:step(30 * 30)
    assert_beside_south_wall(other:find()[1])
  end)
end)
