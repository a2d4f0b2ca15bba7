local building = require "tests.lua.floors.building"
local support = require "tests.lua.support"
local throng = require "throng"

local rect, upstairs = throng.rect, building.upstairs

local function three(world, keys)
  local agents = {}
  for i = 1, 3 do
    agents[i] = world:spawn { at = upstairs(30, 8 + i), behavior = keys and keys.behavior }
  end
  return agents
end

local function customers(world)
  return three(world, {
    behavior = function(agent)
      agent:use "cafe"
      agent:walk(upstairs(25, 3))
      agent:wait(1000)
    end,
  })
end

local function cafe(keys)
  keys.shape, keys.floor, keys.duration = rect(33, 13, 3, 3), "gallery", 3
  return { cafe = keys }
end

-- Each starts something on the gallery, and says near which point its people end.
local CASES = {
  ["a squad's order"] = {
    ends_at = { 37, 17 },
    start = function(world)
      local agents = three(world)
      world:squad({ members = agents }):go(upstairs(37, 17))
      return agents
    end,
  },
  ["a queue"] = { ends_at = { 25, 3 }, start = customers, goals = cafe { capacity = 1 } },
  ["seats"] = { ends_at = { 25, 3 }, start = customers, goals = cafe { spots = { { 34, 14 }, { 35, 15 } } } },
  ["the places that the scared go back to"] = {
    ends_at = { 30, 10 },
    start = function(world)
      local agents = three(world)
      world:scare(upstairs(32, 10), { radius = 5, duration = 4 })
      return agents
    end,
  },
  ["an agent's steering"] = {
    ends_at = { 37, 3 },
    start = function(world)
      local agent = world:spawn { at = upstairs(22, 17) }
      agent:steer { arrive = upstairs(37, 3) }
      return { agent }
    end,
  },
  ["the steering of a kind that a call has made"] = {
    ends_at = { 37, 3 },
    start = function(world)
      world:kind("moth", { steering = { arrive = { target = { shape = rect(36, 2, 2, 2), floor = "gallery" } } } })
      return { world:spawn { at = upstairs(22, 17), kind = "moth" } }
    end,
  },
}

describe("a reload that makes the ground larger, and so lays the floors out anew,", function()
  after_each(support.clean)

  for name, case in pairs(CASES) do
    it("keeps " .. name, function()
      local world = building.world { goals = case.goals }
      local agents = case.start(world)
      world:step(60)
      world:apply(building.scene { goals = case.goals, size = { 40, 60 } })
      local saved = world:save()
      for _ = 1, 45 do
        world:step(30)
        for _, agent in ipairs(agents) do
          assert.equal("gallery", agent:floor())
        end
      end
      for _, agent in ipairs(agents) do
        assert.near(0, support.distance(agent, unpack(case.ends_at)), 2)
      end
      local hash = world:hash()
      assert(world:restore(saved))
      world:step(45 * 30)
      assert.equal(hash, world:hash())
    end)
  end
end)
