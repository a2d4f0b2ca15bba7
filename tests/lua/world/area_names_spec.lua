local support = require "tests.lua.support"
local throng = require "throng"

-- The hashes of these two names have the same low 32 bits.
local AVOIDED, OTHER = "area17911", "area153413"

local SCENE = {
  size = { 40, 20 },
  obstacles = { throng.rect(18, 6, 1, 8) },
  areas = { [AVOIDED] = throng.rect(0, 14, 6, 6), [OTHER] = throng.rect(28, 0, 12, 20) },
  goals = { shop = throng.rect(34, 8, 2, 2), shed = throng.rect(2, 16, 2, 2) },
  kinds = { walker = { avoid_areas = { AVOIDED } } },
}

describe("a kind that avoids one of two areas whose names hash alike", function()
  after_each(support.clean)

  local function send_walkers()
    local world, walkers = support.world(SCENE), {}
    for i, target in ipairs { "shop", { 35, 15 }, "shed", { 3, 17 } } do
      walkers[i] = world:spawn { at = { 4, 2 * i }, kind = "walker" }
      walkers[i]:go(target)
    end
    world.data.walkers = walkers
    return world
  end

  local function assert_only_the_other_is_entered(world)
    world:step(60 * 30)
    local statuses = {}
    for i, walker in ipairs(world.data.walkers) do
      statuses[i] = walker:status()
    end
    assert.same({ "arrived", "arrived", "unreachable", "unreachable" }, statuses)
  end

  it("enters the other, by a field and by a route", function() assert_only_the_other_is_entered(send_walkers()) end)

  it("still tells them apart after a restore", function()
    local world = send_walkers()
    world:step(30)
    local restored = support.world(SCENE)
    assert(restored:restore(world:save()))
    assert_only_the_other_is_entered(restored)
  end)
end)
