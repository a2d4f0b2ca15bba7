local support = require "tests.lua.support"
local rect = require("throng").rect

describe("a causeway between avoided areas, narrower than two cells of a whole field", function()
  after_each(support.clean)

  local function crossing(width, tier)
    local world = support.world {
      size = { 4000, 80 },
      kinds = { dry = { avoid_areas = "water" } },
      goals = { town = rect(40, 28, 4, 4) },
      areas = { water = { rect(30, 0, 4, 30.15), rect(30, 30.15 + width, 4, 80) } },
    }
    world:spawn { at = rect(20, 24, 4, 4), count = 8, kind = "dry", goal = "town", tier = tier }
    return world
  end

  for _, tier in ipairs { "mid", "background" } do
    it("is crossed in the " .. tier .. " tier", function()
      local world = crossing(1.2, tier)
      local told = support.record(world, "unreachable")
      assert.is_true(support.run_until(world, 60, function() return world:count { status = "arrived" } == 8 end))
      assert.equal(0, #told)
    end)
  end

  it("is found alike after a save at any of the first ticks", function()
    for tick = 1, 3 do
      local world, copy = crossing(1.2), crossing(1.2)
      world:step(tick)
      assert(copy:restore(world:save()))
      world:step(30)
      copy:step(30)
      assert.equal(world:hash(), copy:hash())
    end
  end)

  it("is still missed where there is none", function()
    local world = crossing(0)
    assert.is_true(support.run_until(world, 3, function() return world:count { status = "unreachable" } == 8 end))
  end)
end)
