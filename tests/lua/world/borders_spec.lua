local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

describe("a crush beside barred ground", function()
  after_each(support.clean)

  local function deepest_trespass(kind)
    local world = support.world {
      size = { 40, 12 },
      areas = { street = rect(0, 4, 40, 3), shop = { shape = { rect(0, 0, 40, 4), rect(0, 7, 40, 5) } } },
      goals = { west = rect(0, 4, 1, 3), east = rect(39, 4, 1, 3) },
      kinds = { walker = kind },
    }
    world:spawn { kind = "walker", count = 50, at = rect(2, 4, 14, 3), routine = { leave = "east" } }
    world:spawn { kind = "walker", count = 50, at = rect(24, 4, 14, 3), routine = { leave = "west" } }
    world:spawn { kind = "walker", count = 8, at = rect(17, 4, 6, 3) }
    local deepest = 0
    assert.is_true(support.run_until(world, 150, function()
      local records, count = world:instances()
      for i = 0, count - 1 do
        deepest = math.max(deepest, math.abs(records[i].y - 5.5) - 1.5)
      end
      return count == 8
    end))
    return deepest
  end

  it("spills over where nothing is barred", function() assert.is_true(deepest_trespass {} > 0.5) end)
  it("keeps out of avoided areas", function() assert.is_true(deepest_trespass { avoid_areas = "shop" } < 0.05) end)
  it("keeps inside allowed areas", function() assert.is_true(deepest_trespass { areas = "street" } < 0.05) end)
end)
