local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

describe("a tile with more corners than it can keep", function()
  after_each(support.clean)

  it("is crossed, and its inside is reached", function()
    local posts = {}
    for i = 0, 64 * 64 - 1 do
      posts[#posts + 1] = throng.circle(-15.875 + i % 64 / 4, -15.875 + math.floor(i / 64) / 4, 0.02)
    end
    posts[#posts + 1] = rect(-32, 0, 64, 16)
    local world = support.world { bounds = rect(-32, -16, 64, 32), obstacles = posts }
    for _, place in ipairs { { 4, -3 }, { -8, -8 }, { -2.5, -14.25 } } do
      local agent = world:spawn { at = { -20, -12.1 }, radius = 0.05 }
      agent:go(place)
      assert.is_true(support.run_until(world, 60, function() return agent:status() ~= "moving" end))
      assert.equal("arrived", agent:status())
    end
  end)
end)
