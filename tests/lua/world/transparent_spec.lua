local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

--- A canal from end to end, with people on its east bank.
local function banks(transparent, tier)
  local world = support.world {
    size = { 40, 20 },
    obstacles = { canal = { shape = rect(18, 0, 4, 20), transparent = transparent } },
  }
  world:spawn { at = rect(24, 6, 3, 8), count = 10, tier = tier }
  return world
end

local function scared_from_the_west(world)
  world:scare(14, 10, { radius = 16, duration = 2 })
  world:step(45)
  local count = 0
  for _, agent in ipairs(world:find()) do
    count = count + (agent:mood() == "scared" and 1 or 0)
  end
  return count
end

describe("a transparent obstacle", function()
  after_each(support.clean)

  for _, tier in ipairs { "mid", "background" } do
    it("hides no scare, where a wall does: " .. tier, function()
      assert.equal(0, scared_from_the_west(banks(false, tier)))
      assert.equal(10, scared_from_the_west(banks(true, tier)))
    end)
  end

  it("stops feet", function()
    local world = banks(true)
    local walker = world:spawn { at = { 5, 10 }, goal = { 30, 10 } }
    world:step(150)
    assert.equal("unreachable", walker:status())
    assert.near(18, world:raycast(5, 10, 30, 10), 1e-3)
  end)

  it("can be made so by a call, and stays so in a save", function()
    local world, other = banks(false), banks(false)
    world:obstacle("canal", { transparent = true })
    assert(other:restore(world:save()))
    assert.equal(world:hash(), other:hash())
    assert.equal(10, scared_from_the_west(other))
  end)

  it("refuses what is not a boolean", function()
    local world = banks(false)
    support.refuses(function() world:obstacle("canal", { transparent = 1 }) end, "canal.transparent")
  end)
end)
