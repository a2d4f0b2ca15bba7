local support = require "tests.lua.support"

local EACH_WAY = 54

--- Two crowds, three abreast, that meet in a corridor four bodies wide. Returns the world and its arrivals.
local function corridor(options)
  local world = support.world({ size = { 32, 2 } }, options)
  for i = 0, EACH_WAY - 1 do
    local x, y = 0.5 + math.floor(i / 3) * 0.7, 0.35 + i % 3 * 0.65
    world:spawn { at = { 15 - x, y }, goal = { 32 - x, y }, radius = 0.25 }
    world:spawn { at = { 17 + x, y }, goal = { x, y }, radius = 0.25 }
  end
  return world, support.record(world, "arrived")
end

describe("crowds that lock head-on in a corridor", function()
  after_each(support.clean)

  it("squeeze past each other, and are apart again afterwards", function()
    local world, arrivals = corridor()
    assert(support.run_until(world, 300, function() return #arrivals >= 2 * EACH_WAY end), #arrivals .. " arrived")
    world:step(5 * 30)
    for _, agent in ipairs(world:find()) do
      assert.is_nil(world:nearest(agent, { except = agent, radius = 0.4 }))
    end
  end)

  it("go on the same after a restore", function()
    local world, twin = corridor(), corridor { threads = 2 }
    world:step(30 * 30)
    for _ = 1, 12 do
      assert(twin:restore(world:save()))
      world:step(67)
      twin:step(67)
      assert.equal(world:hash(), twin:hash())
    end
  end)
end)
