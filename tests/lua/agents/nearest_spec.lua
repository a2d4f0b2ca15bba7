-- Searches for few among many read rosters, and must find what a look at everybody finds.
local support = require "tests.lua.support"
local throng = require "throng"

describe("a search by kind or tag", function()
  after_each(support.clean)

  local FIELD = throng.rect(0, 0, 90, 90)

  local function assert_finds_all(world, filter, matches)
    local expected, least = {}, math.huge
    for _, agent in ipairs(world:find()) do
      if matches(agent) then
        expected[#expected + 1], least = agent.id, math.min(least, support.distance(agent, 20, 70))
      end
    end
    local found = {}
    for i, agent in ipairs(world:find(filter)) do
      found[i] = agent.id
    end
    assert.same(expected, found)
    local nearest = world:nearest(20, 70, filter)
    assert.equal(least, nearest and support.distance(nearest, 20, 70) or math.huge)
  end

  local function assert_right(world)
    local function is_guard(agent) return agent:get "kind" == "guard" end
    assert_finds_all(world, { kind = "guard" }, is_guard)
    assert_finds_all(world, { kind = { "guard", "cook", "guard" } }, function(agent) return agent:get "kind" ~= nil end)
    assert_finds_all(world, { tag = { "armed", "night" } }, function(agent) return #(agent:get "tags" or {}) > 0 end)
  end

  it("follows spawns, removals, changes, reloads and restores, in every tier", function()
    local world =
      support.world { size = { 90, 90 }, kinds = { guard = { tags = { "armed", "night", "armed" } }, cook = {} } }
    world:spawn { at = FIELD, count = 600 }
    assert_right(world)
    for _, tier in ipairs { "hero", "mid", "background" } do
      world:spawn { at = FIELD, count = 2, kind = "guard", tier = tier }
    end
    assert_right(world)
    world:nearest(20, 70, { kind = "guard" }):remove()
    world:nearest(20, 70, { kind = "guard" }):set { kind = "cook" }
    world:nearest(20, 70):set { tags = "night" }
    assert_right(world)
    local saved = world:save()
    world:kind("guard", { tags = {} })
    world:kind("cook", { tags = "armed" })
    assert_right(world)
    assert(world:restore(saved))
    assert_right(world)
  end)

  it("finds the nearest of a common tag among walkers, however many sorts of agent there are", function()
    for _, sorts in ipairs { 2, 50, 80 } do
      local world = support.world { size = { 90, 90 } }
      for i = 1, sorts do
        local tags = { i % 2 == 0 and "red" or "blue", "company" .. i }
        world:spawn { at = FIELD, count = math.floor(1600 / sorts), tags = tags, goal = { 45, 45 } }
      end
      world:step(20)
      local reds = world:find { tag = "red" }
      for i = 0, 39 do
        local x, y, radius, least = i * 37 % 100 - 5, i * 53 % 100 - 5, 1 + i % 20, math.huge
        for _, red in ipairs(reds) do
          least = math.min(least, support.distance(red, x, y))
        end
        assert.near(least, select(2, world:nearest(x, y, { tag = "red" })), 1e-4)
        local _, distance = world:nearest(x, y, { tag = "red", radius = radius })
        assert.near(least <= radius and least or 0, distance or 0, 1e-4)
      end
    end
  end)

  it("stays right while a kind grows common and dwindles again", function()
    local world = support.world { size = { 90, 90 }, kinds = { guard = { tags = "armed" }, cook = {} } }
    for _, count in ipairs { 20, 200, 400 } do
      world:spawn { at = FIELD, count = count, kind = "guard" }
      assert_right(world)
    end
    for i, guard in ipairs(world:find()) do
      guard:remove()
      if i % 155 == 0 then assert_right(world) end
    end
  end)
end)
