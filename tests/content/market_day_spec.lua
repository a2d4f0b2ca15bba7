-- The market's benches, shops, pirate and cart, in content/harbor*.lua.
local support = require "tests.lua.support"
local throng = require "throng"

local function doing(world, activity)
  local count = 0
  for record in world:visible() do
    count = count + (throng.activities[record.activity] == activity and 1 or 0)
  end
  return count
end

describe("a day at the market", function()
  after_each(support.clean)

  it("has people sit and talk, a shop close, and a panic empty the square, which then fills again", function()
    local world = support.world("content/harbor.lua")
    assert(support.run_until(world, 39, function() return doing(world, "sit") >= 3 and doing(world, "talk") >= 6 end))
    assert(support.run_until(world, 41, function() return not world:is_open("Bakery") end))
    world:step(3 * 30)
    for _, agent in ipairs(world:find()) do
      assert.not_equal("Bakery", agent:goal())
    end

    world:emit("pirate")
    assert(support.run_until(world, 20, function() return doing(world, "flee") > 150 end))
    assert(support.run_until(world, 30, function() return world:count() < 70 end))
    assert.equal(24, world:count { kind = "vendor" })
    assert(support.run_until(world, 60, function() return world:count() > 390 end))
    assert.equal(0, doing(world, "flee"))
  end)

  it("has a cart ply between the lane and the quay, and people wait at the lights while it crosses", function()
    local world = support.world("content/harbor.lua")
    local waits, stops = support.record(world, "waiting"), {}
    world:on("arrived", function(_, agent, place) stops[agent:kind() == "cart" and place or "other"] = true end)
    assert(support.run_until(world, 120, function() return stops.depot and stops.landing and #waits > 0 end))
    assert(support.run_until(world, 30, function() return world:is_open("west light") end))
  end)
end)
