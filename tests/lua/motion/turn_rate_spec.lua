local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local function wrapped(angle) return (angle + math.pi) % (2 * math.pi) - math.pi end

--- Steps until all have arrived, and holds each to its rate and its heading on every tick. Returns the seconds taken.
local function drive(world, carts, seconds)
  for tick = 1, seconds * 30 do
    local before, done = {}, true
    for i, cart in ipairs(carts) do
      before[i] = { cart:heading(), cart:position() }
    end
    world:step()
    for i, cart in ipairs(carts) do
      local heading, x, y = cart:heading(), cart:position()
      local dx, dy = x - before[i][2], y - before[i][3]
      assert(math.abs(wrapped(heading - before[i][1])) <= cart:get "turn_rate" / 30 + 1e-4, "it turns too fast")
      assert(math.abs(dx * math.sin(heading) - dy * math.cos(heading)) < 0.003, "it moves sideways")
      done = done and cart:status() == "arrived"
    end
    if done then return tick / 30 end
  end
  error("not all have arrived")
end

describe("one with a turn rate", function()
  after_each(support.clean)

  for _, tier in ipairs { "hero", "mid", "background" } do
    it("turns round in an arc, and is not blocked meanwhile: " .. tier, function()
      local world = support.world { size = { 40, 40 }, kinds = { cart = { turn_rate = 0.4, speed = 2 } } }
      local blocked = support.record(world, "blocked")
      local cart = world:spawn { kind = "cart", at = { 20, 20 }, heading = 0, tier = tier }
      cart:go(5, 20)
      world:step(60)
      assert.is_true(cart:position() > 20.2)
      drive(world, { cart }, 25)
      assert.equal(0, #blocked)
    end)
  end

  it("reaches a point at any distance and angle, without an orbit, and stays there", function()
    for _, traits in ipairs { { 0.3, 1.4 }, { 1, 1.4 }, { 1, 8 }, { 4, 3 } } do
      local world, carts = support.world { size = { 400, 100 } }, {}
      for i = 0, 23 do
        local x, y, distance, angle = 20 + 40 * (i % 8), 20 + 30 * math.floor(i / 8), 3 ^ (i % 3 - 0.5), i * 0.8
        carts[i + 1] = world:spawn { at = { x, y }, heading = 0, turn_rate = traits[1], speed = traits[2] }
        carts[i + 1]:go(x + distance * math.cos(angle), y + distance * math.sin(angle))
      end
      drive(world, carts, 8 + 1.5 * math.pi / traits[1])
      world:step(4 * 30)
      local headings = {}
      for i, cart in ipairs(carts) do
        headings[i] = cart:heading()
      end
      world:step(30)
      for i, cart in ipairs(carts) do
        assert.same(
          { headings[i], 0, 0 },
          { cart:heading(), math.abs((cart:velocity())), math.abs(select(2, cart:velocity())) }
        )
      end
    end
  end)

  for _, goal in ipairs { "end", { 18.5, 10 } } do
    it("gets through a winding alley, from facing a wall, to " .. type(goal), function()
      local walls = {}
      for i = 1, 6 do
        walls[i] = rect(2.5 * i, i % 2 * 1.6, 0.3, 10.4)
      end
      local world = support.world { size = { 20, 12 }, obstacles = walls, goals = { ["end"] = rect(17, 9, 3, 3) } }
      local cart =
        world:spawn { at = { 0.5, 11.5 }, heading = 2.4, radius = 0.5, turn_rate = 0.8, speed = 2, goal = goal }
      drive(world, { cart }, 100)
    end)
  end

  it("gets through a crowd that comes the other way, and past other carts", function()
    local world = support.world {
      size = { 40, 8 },
      goals = { west = rect(0, 0, 4, 8), east = rect(36, 0, 4, 8) },
      kinds = { cart = { radius = 0.6, turn_rate = 1 } },
    }
    world:spawn { at = rect(15, 0, 20, 8), count = 80, goal = "west" }
    world:spawn { at = rect(15, 0, 10, 8), count = 20 }
    world:spawn { kind = "cart", at = rect(2, 1, 6, 6), count = 3, goal = "east" }
    world:spawn { kind = "cart", at = rect(36, 1, 3, 6), count = 2, goal = { 8, 4 } }
    drive(world, world:find { kind = "cart" }, 90)
  end)

  it("leaves the background for as long as it has one, in a save too", function()
    local world, other = support.world { size = { 40, 40 } }, support.world { size = { 40, 40 } }
    local agent = world:spawn { at = { 5, 5 }, tier = "background", goal = { 30, 30 } }
    agent:set { turn_rate = 1 }
    assert.equal("mid", agent:tier())
    assert(other:restore(world:save()))
    world:step(30)
    other:step(30)
    assert.equal(world:hash(), other:hash())
    agent:unset "turn_rate"
    assert.equal("background", agent:tier())
    support.refuses(function() agent:set { turn_rate = 0 } end, "turn_rate")
  end)
end)
