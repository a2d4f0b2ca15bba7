-- A large crowd is sorted band by band.
local support = require "tests.lua.support"
local throng = require "throng"

describe("instances that are sorted", function()
  after_each(support.clean)

  it("are the same as those that are not, from top to bottom, whatever store each is in", function()
    local everywhere = throng.rect(-100, -100, 200, 200)
    local world = support.world { bounds = everywhere, kinds = { dove = { flying = { 5, 9 } } } }
    world:spawn { at = everywhere, count = 14000, tier = "background", goal = { 0, 90 } }
    world:spawn { at = everywhere, count = 5000, tier = "mid" }
    world:spawn { at = everywhere, count = 50, kind = "dove" }
    world:step(20)
    world:spawn { at = everywhere, count = 50, tier = "mid" }
    for _, view in ipairs { {}, { x = -100, y = -70, w = 180, h = 150 }, { x = 0, y = 0, w = 5, h = 5 } } do
      local records, count = world:instances(view)
      local left = {}
      for i = 0, count - 1 do
        left[records[i].id] = records[i].y
      end
      view.sort = "y"
      local sorted, sorted_count = world:instances(view)
      assert.equal(count, sorted_count)
      for i = 0, count - 1 do
        if left[sorted[i].id] ~= sorted[i].y or (i > 0 and sorted[i - 1].y > sorted[i].y) then error("at " .. i) end
        left[sorted[i].id] = nil
      end
    end
  end)
end)
