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

describe("a causeway that a whole field misses", function()
  after_each(support.clean)

  local function lawns()
    return support.world {
      size = { 160, 120 },
      areas = { lawn = { rect(20, 0, 4, 60.05), rect(20, 60.85, 4, 59.15) } },
      goals = { east = rect(30, 0, 130, 120) },
    }
  end
  local function crosses(world, agent)
    assert.is_true(support.run_until(world, 30, function() return agent:position() > 29 end))
  end

  it("is taken by one of more than 8,192 users", function()
    local world = lawns()
    world:spawn { at = rect(40, 0, 120, 120), count = 8300, avoid_areas = "lawn", goal = "east", tier = "background" }
    crosses(world, world:spawn { at = { 15, 57 }, avoid_areas = "lawn", goal = "east" })
  end)

  it("is taken with follow_flow, and alike after a restore", function()
    local world, twin = lawns(), lawns()
    local agent = world:spawn { at = { 15, 57 }, avoid_areas = "lawn", steering = { follow_flow = "east" } }
    world:step(60)
    assert(twin:restore(world:save()))
    crosses(world, agent)
    twin:step(world:tick() - twin:tick())
    assert.equal(world:hash(), twin:hash())
  end)
end)
