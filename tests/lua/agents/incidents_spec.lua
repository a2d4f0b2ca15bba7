local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"
local rect, circle = throng.rect, throng.circle
local math = math

local function square(kind, tier)
  kind = kind or {}
  kind.routine = { visit = { "north", "south", "west", "east" }, linger = { 1, 3 } }
  local world = support.world {
    size = { 50, 50 },
    seed = 4,
    goals = {
      north = rect(15, 2, 20, 3),
      south = rect(15, 45, 20, 3),
      west = rect(2, 15, 3, 20),
      east = rect(45, 15, 3, 20),
    },
    kinds = { stroller = kind },
  }
  world:spawn { kind = "stroller", at = rect(5, 5, 40, 40), count = 150, tier = tier }
  world:step(5 * 30)
  return world
end

local function in_mood(world, mood)
  local found = {}
  for _, agent in ipairs(world:find()) do
    if agent:mood() == mood then found[#found + 1] = agent end
  end
  return found
end

local function walking(world)
  local count = 0
  for _, agent in ipairs(world:find()) do
    count = count + (support.speed(agent) > 0.5 and 1 or 0)
  end
  return count
end

describe("a spectacle", function()
  after_each(support.clean)

  for _, tier in ipairs { "mid", "background" } do
    it("gathers a ring that faces it, and lets it go afterwards: " .. tier, function()
      seeds.pin "now and then an onlooker stands inside the ring"
      local world = square(nil, tier)
      world:spectacle(25, 25, { duration = 30, ring = 3 })
      world:step(28 * 30)
      local sides, facing, watching = {}, 0, in_mood(world, "watching")
      for _, agent in ipairs(watching) do
        local x, y = agent:position()
        local inward = math.atan2(25 - y, 25 - x)
        if support.distance(agent, 25, 25) < 7 then
          assert.is_true(support.distance(agent, 25, 25) > 2.7)
          sides[math.floor((inward + math.pi) / (2 * math.pi) * 7.999) + 1] = true
          facing = facing + (math.cos(agent:heading() - inward) > 0.9 and 1 or 0)
        end
      end
      assert.is_true(facing > 35 and facing > 0.8 * #watching, facing .. " of " .. #watching)
      assert.same({ true, true, true, true, true, true, true, true }, sides)
      world:step(20 * 30)
      assert.same({}, in_mood(world, "watching"))
      assert.is_true(world:count { within = circle(25, 25, 7) } < 25 and walking(world) > 110)
    end)
  end

  it("draws people by their curiosity, and holds them by their patience", function()
    local counts, later = {}, {}
    local kinds = { { curiosity = 0 }, { curiosity = 0.3 }, { curiosity = 1 }, { curiosity = 1, patience = 4 } }
    for i, kind in ipairs(kinds) do
      local world = square(kind)
      world:spectacle { 25, 25 }
      world:step(4 * 30)
      counts[i] = #in_mood(world, "watching")
      world:step(16 * 30)
      later[i] = #in_mood(world, "watching")
    end
    assert.equal(0, counts[1])
    assert.near(0.3, counts[2] / counts[3], 0.15)
    assert.is_true(later[4] < 0.4 * later[3])
  end)
end)

describe("a scare", function()
  after_each(support.clean)

  for _, tier in ipairs { "mid", "background" } do
    it("scatters people at a run, keeps them off, and wears off: " .. tier, function()
      local world = square(nil, tier)
      local before = world:count { within = circle(25, 25, 9) }
      world:scare({ 25, 25 }, { radius = 12, duration = 15 })
      world:step(2 * 30)
      local fastest = 0
      for _, agent in ipairs(in_mood(world, "scared")) do
        fastest = math.max(fastest, support.speed(agent))
      end
      assert.is_true(before > 15 and fastest > 2.3)
      world:step(12 * 30)
      assert.equal(0, world:count { within = circle(25, 25, 9) })
      world:step(20 * 30)
      assert.same({}, in_mood(world, "scared"))
      assert.is_true(world:count { within = circle(25, 25, 9) } > 10)
      for _, agent in ipairs(world:find()) do
        assert.is_true(support.speed(agent) < 1.9)
      end
    end)
  end

  it("costs nobody their order, their post or their turn, and spares the pinned and the newly ordered", function()
    local baker = { shape = rect(24, 10, 1, 1), duration = 3, queue = throng.line { 24.5, 13, 24.5, 20 } }
    local world = support.world { size = { 60, 40 }, goals = { baker = baker, east = rect(59, 0, 1, 40) } }
    local vendor, pinned = world:spawn { at = { 22, 17 } }, world:spawn { at = { 19, 14 } }
    local walker, recalled = world:spawn { at = { 12, 16 }, goal = "east" }, world:spawn { at = { 17, 12 } }
    world:spawn { at = rect(26, 14, 3, 3), count = 4, routine = { steps = "baker", leave = "east" } }
    local used, arrivals = support.record(world, "used"), support.record(world, "arrived")
    vendor:face(22, 30)
    pinned:pin()
    world:step(3 * 30)
    world:scare(21, 15, { duration = 1000 })
    world:step(45)
    recalled:go(20, 12)
    world:step(10 * 30)
    assert.same({}, (world:queue("baker")))
    assert.is_true(support.distance(vendor, 21, 15) > 10 and support.distance(walker, 21, 15) > 10)
    support.near(19, 14, 0.3, pinned:position())
    support.near(20, 12, 0.3, recalled:position())
    world:calm()
    world:step(70 * 30)
    support.near(22, 17, 0.2, vendor:position())
    assert.near(math.pi / 2, vendor:heading(), 0.1)
    assert.same({ "idle", "arrived" }, { vendor:status(), walker:status() })
    assert.is_true(walker:position() > 58)
    assert.same({ 4, 6 }, { #used, #arrivals })
  end)

  it("is over once its world is closed", function()
    local world = support.world { size = { 10, 10 } }
    local scare = world:scare(5, 5)
    assert.is_true(scare:alive())
    world:close()
    assert.is_false(scare:alive())
  end)

  it("is refused when it makes no sense", function()
    local world = support.world { size = { 10, 10 } }
    support.refuses(function() world:scare(50, 5) end, "off the map")
    support.refuses(function() world:scare(5, 5, { radius = -1 }) end, "radius")
    support.refuses(function() world:spectacle(5, 5, { durration = 1 }) end, "duration")
  end)
end)
