-- `spawn` puts nobody on top of another, however small the place.
local support = require "tests.lua.support"
local throng = require "throng"

local rect = throng.rect

local function assert_apart(world)
  local placed = {}
  for i, agent in ipairs(world:find()) do
    local x, y = agent:position()
    local radius = agent:get "radius"
    for _, other in ipairs(placed) do
      local reach = radius + other.radius - 1e-4
      if (x - other.x) ^ 2 + (y - other.y) ^ 2 < reach * reach then error(("two overlap at %g, %g"):format(x, y)) end
    end
    placed[i] = { x = x, y = y, radius = radius }
  end
end

describe("a crowd that is spawned", function()
  after_each(support.clean)

  local ROOM = { size = { 60, 60 }, obstacles = { throng.line({ 20, 20, 28, 20, 28, 28, 20, 28, 20, 20 }, 0.2) } }
  local INSIDE = rect(20, 20, 8, 8)

  it("stands beside a place that has no more room, in any tier", function()
    for _, spawn in ipairs {
      { at = rect(5, 5, 8, 8), count = 500 },
      { at = rect(5, 5, 8, 8), count = 500, tier = "background" },
      { at = rect(5, 5, 8, 8), count = 200, radius = { 0.15, 0.6 } },
      { at = throng.line { 5, 5, 15, 5 }, count = 100 },
      { at = throng.circle(10, 10, 0.3), count = 12 },
      { at = { 10, 10 }, count = 300 },
    } do
      local world = support.world(ROOM)
      assert.equal(spawn.count, world:spawn(spawn))
      assert.equal(spawn.count, world:spawn(spawn))
      assert_apart(world)
      assert.equal(2 * spawn.count, world:count { within = { 10, 10 }, radius = 25 })
    end
  end)

  it("does so one by one too", function()
    local world = support.world(ROOM)
    for _ = 1, 200 do
      world:spawn { at = rect(5, 5, 2, 2) }
    end
    assert_apart(world)
  end)

  it("packs a room that is walled in, round its pillars", function()
    local world = support.world(ROOM)
    world:obstacle("pillar", rect(22, 22, 4, 4))
    world:spawn { at = rect(20.2, 20.2, 7.6, 7.6), count = 140 }
    assert.equal(140, world:count { within = INSIDE })
    assert_apart(world)
  end)

  it("is refused whole where it cannot fit", function()
    local world = support.world(ROOM)
    local before = world:hash()
    support.refuses(function() world:spawn { at = rect(5, 5, 9, 9), count = 100000 } end, "count", "100000 do not fit")
    support.refuses(function() world:spawn { at = rect(21, 21, 6, 6), count = 400 } end, "count", "of 400 find room")
    support.refuses(function() world:spawn { at = { 24, 24 }, count = 400 } end, "count", "of 400 find room")
    assert.equal(before, world:hash())
  end)

  it("is not refused for a load that its place was not made for", function()
    local world = support.world(ROOM, { load = 10 })
    assert.equal(100, world:spawn { at = rect(5, 5, 6, 6), count = 100 })
  end)
end)
