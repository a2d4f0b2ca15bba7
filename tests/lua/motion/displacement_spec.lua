-- Where people land when a teleport or a new obstacle moves them.
local support = require "tests.lua.support"
local throng = require "throng"
local rect, line = throng.rect, throng.line

local function least_gap(world)
  local least = math.huge
  for _, agent in ipairs(world:find()) do
    least = math.min(least, select(2, world:nearest(agent, { except = agent })))
  end
  return least
end

local function count_where(world, is_there)
  local count = 0
  for _, agent in ipairs(world:find()) do
    assert.is_true(world:walkable(agent))
    if is_there(agent:position()) then count = count + 1 end
  end
  return count
end

describe("a new obstacle", function()
  after_each(support.clean)

  for _, tier in ipairs { "mid", "background" } do
    it("puts the " .. tier .. " tier out on its own side of a fence, clear of each other", function()
      local world = support.world { size = { 30, 30 }, obstacles = { line { 0, 10, 30, 10 } } }
      world:spawn { count = 40, at = rect(11, 10.5, 8, 4), tier = tier }
      world:obstacle("hall", rect(10, 9, 10, 8))
      assert.equal(40, count_where(world, function(_, y) return y > 10 end))
      assert.is_true(least_gap(world) > 0.499)
    end)
  end

  it("that a reload makes of many pieces does the same", function()
    local scene = { size = { 30, 30 }, obstacles = { rect(0, 9.8, 30, 0.2) } }
    local world = support.world(scene)
    world:spawn { count = 15, at = rect(13, 10.5, 4, 2) }
    for i = 0, 63 do
      table.insert(scene.obstacles, rect(11 + i % 8, 10 + math.floor(i / 8), 1, 1))
    end
    world:apply(scene)
    assert.equal(15, count_where(world, function(_, y) return y > 10 end))
  end)

  it("that fills a bent corridor puts them out at its end", function()
    local walls = { line { 10, 10, 10, 13, 15, 13 }, line { 10, 10, 11, 10, 11, 12, 15, 12 } }
    local world = support.world { size = { 30, 30 }, obstacles = walls }
    local agent = world:spawn { at = { 10.5, 10.5 } }
    world:obstacle("rubble", { rect(10, 10, 1, 3), rect(10, 12, 3, 1) })
    local x, y = agent:position()
    assert.is_true(x > 13 and y > 12 and y < 13, x .. ", " .. y)
  end)

  it("that fills a whole room leaves nobody in it", function()
    local world = support.world { size = { 30, 30 }, obstacles = { line { 10, 10, 14, 10, 14, 14, 10, 14, 10, 10 } } }
    world:spawn { count = 5, at = rect(11, 11, 2, 2) }
    world:obstacle("rubble", rect(10, 10, 4, 4))
    assert.equal(5, count_where(world, function() return true end))
  end)
end)

describe("a teleport", function()
  after_each(support.clean)

  it("lands on its very point when that is free, and else beside those who are there", function()
    local world = support.world { size = { 40, 20 }, obstacles = { line { 30.5, 0, 30.5, 20 } } }
    world:spawn { count = 50, at = rect(1, 1, 10, 18) }
    local people = world:find()
    for _, agent in ipairs(people) do
      agent:teleport { 30, 10 }
      assert.is_true(support.distance(agent, 30, 10) < 4)
    end
    assert.same({ 30, 10 }, { people[1]:position() })
    assert.is_true(least_gap(world) > 0.499)
    assert.equal(50, count_where(world, function(x) return x < 30.5 end))
  end)

  for _, moved in ipairs { { 1, 70 }, { 3, 2 } } do
    it("of member " .. moved[1] .. " of a group keeps nobody waiting", function()
      local world = support.world { size = { 90, 10 }, goals = { inn = rect(82, 1, 7, 8) } }
      local group = {}
      for i = 1, 3 do
        group[i] = world:spawn { at = { 40, 3 + i } }
      end
      world:group(group)
      group[1]:go "inn"
      world:step(60)
      group[moved[1]]:teleport { moved[2], 5 }
      local walk = (82 - group[1]:position()) / 1.2
      assert.is_true(support.run_until(world, walk + 3, function() return group[1]:status() == "arrived" end))
      assert.is_true(
        support.run_until(world, 70, function() return world:count { within = "inn", radius = 2 } == 3 end)
      )
    end)
  end
end)
