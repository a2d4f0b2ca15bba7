-- So many on one spot that each looks at only some of the others.
local support = require "tests.lua.support"

local function pileup(options)
  local world, agents = support.world({ size = { 60, 60 } }, options), {}
  for i = 1, 400 do
    agents[i] = world:spawn { at = { 2 + i % 20, 2 + math.floor(i / 20) } }
  end
  for i, agent in ipairs(agents) do
    agent:teleport { 30 + i % 20 * 0.01, 30 + math.floor(i / 20) * 0.01 }
  end
  world:step(15 * 30)
  return world, agents
end

describe("a pile-up of agents", function()
  after_each(support.clean)

  it("comes apart, and nobody is thrown far", function()
    local world, agents = pileup()
    for _, agent in ipairs(agents) do
      local x, y = agent:position()
      assert.is_true(support.distance(agent, 30, 30) < 10)
      assert.is_true(support.distance(world:nearest({ x, y }, { except = agent }), x, y) > 0.45)
    end
  end)

  it(
    "comes apart in the same way on any threads and back end #threads",
    function() assert.equal(pileup({ simd = "scalar" }):hash(), pileup({ threads = 3 }):hash()) end
  )

  it("of whom half walk off does so in the same way on any back end", function()
    local function hash(simd)
      local world = support.world({ size = { 80, 12 } }, { simd = simd })
      for i = 1, 500 do
        world:spawn { at = { 40 + i * 0.008, 5 + i * 0.618 % 2 }, goal = i > 250 and { 3, 6 } or nil }
      end
      world:step(90)
      return world:hash()
    end
    assert.equal(hash "scalar", hash "best")
  end)
end)
