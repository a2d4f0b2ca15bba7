local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local TIERS = { "hero", "mid", "background" }

local function send(world, place, options)
  for _, agent in ipairs(world:find()) do
    agent:go(place, options)
  end
end

local function wait_for(world, seconds, count, query)
  local done = support.run_until(world, seconds, function() return world:count(query) >= count end)
  assert(done, ("%d of %d after %d s"):format(world:count(query), count, seconds))
end

describe("spots", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it(("line the walls of a building in the %s tier"):format(tier), function()
      local barn = rect(20, 7, 5, 6)
      local world = support.world { size = { 32, 20 }, obstacles = { barn }, goals = { barn = barn } }
      world:spawn { count = 28, at = rect(2, 5, 8, 10), goal = "barn", tier = tier }
      world:step(50 * 30)
      assert.equal(28, world:count { status = "arrived" })
      assert.is_true(world:count { within = barn, radius = 0.5 } >= 26)
    end)

    it(("round a body are dealt again when their holders die, in the %s tier"):format(tier), function()
      local world = support.world { size = { 30, 30 } }
      local body = world:body { at = { 15, 15 } }
      world:spawn { count = 80, at = rect(1, 1, 28, 4), goal = body, tier = tier }
      wait_for(world, 40, 80, { status = "arrived" })
      for _ = 1, 2 do
        for _, agent in ipairs(world:find { within = body, radius = 1.5 }) do
          agent:remove()
        end
        world:step(8 * 30)
        assert.is_true(world:count { within = body, radius = 1.5 } >= 12)
      end
    end)
  end

  it("follow a body that moves and stops again", function()
    local world = support.world { size = { 40, 20 } }
    local body = world:body { at = { 12, 10 } }
    world:spawn { count = 40, at = rect(1, 1, 4, 18), goal = body }
    wait_for(world, 30, 40, { status = "arrived" })
    for tick = 1, 240 do
      body:move(12 + tick / 15, 10)
      world:step()
    end
    world:step(25 * 30)
    assert.equal(40, world:count { status = "arrived", within = body, radius = 3.2 })
  end)

  it("are kept by those who are sent to the same point again", function()
    local world = support.world { size = { 30, 20 } }
    world:spawn { count = 40, at = rect(1, 1, 8, 18), goal = { 18, 10 } }
    world:step(35 * 30)
    local agent = world:nearest { 15, 10 }
    local x, y = agent:position()
    for _ = 1, 5 do
      send(world, { 18, 10 })
      wait_for(world, 3, 40, { status = "arrived" })
    end
    assert.is_true(support.distance(agent, x, y) < 0.15)
  end)

  it("fit bodies of several sizes", function()
    local world = support.world { size = { 40, 24 } }
    for radius, count in pairs { [0.2] = 30, [0.4] = 12, [0.9] = 4 } do
      world:spawn { count = count, radius = radius, at = rect(1, 1, 14, 22), goal = { 28, 12 } }
    end
    world:step(50 * 30)
    assert.equal(46, world:count { status = "arrived", within = { 28, 12 }, radius = 6 })
    for _, agent in ipairs(world:find()) do
      local other, distance = world:nearest(agent, { except = agent })
      assert.is_true(distance > agent:get "radius" + other:get "radius" - 0.02)
    end
  end)

  it("gather at the end of a path", function()
    local world = support.world { size = { 40, 20 }, paths = { lane = { points = { 5, 4, 20, 4, 30, 12 } } } }
    world:spawn { count = 30, at = rect(1, 1, 6, 8), follow = "lane" }
    wait_for(world, 60, 30, { status = "arrived", within = { 30, 12 }, radius = 3 })
  end)

  it("are dealt alike after a restore", function()
    local scene = { size = { 30, 20 }, obstacles = { rect(20, 12, 4, 4) }, goals = { well = rect(22, 3, 2, 2) } }
    local world, copy = support.world(scene), support.world(scene)
    for _, goal in ipairs { "well", rect(20, 12, 4, 4), { 14, 10 }, world:body { at = { 12, 17 } } } do
      world:spawn { count = 25, radius = { 0.2, 0.3 }, at = rect(1, 1, 9, 18), goal = goal }
    end
    for _ = 1, 12 do
      world:find()[1]:remove()
      assert(copy:restore(world:save()))
      world:step(61)
      copy:step(61)
      assert.equal(world:hash(), copy:hash())
    end
  end)

  it("leave a queue free", function()
    local world = support.world {
      size = { 30, 20 },
      goals = { till = { shape = rect(20, 2, 1, 1), capacity = 1, queue = throng.line { 20.5, 4, 20.5, 16 } } },
    }
    world:spawn { count = 40, at = rect(1, 4, 8, 12), goal = { 19, 10 } }
    world:step(40 * 30)
    assert.equal(40, world:count { status = "arrived" })
    assert.equal(0, world:count { within = rect(20.2, 4, 0.6, 12) })
  end)

  for name, gate in pairs { outside = rect(1, 1, 3, 8), inside = rect(7, 1, 3, 8) } do
    it(("of visitors who start %s a long goal are all along it"):format(name), function()
      local quay = { rect(6, 0, 70, 10), rect(76, 0, 70, 10) }
      local world = support.world { size = { 146, 10 }, goals = { quay = quay } }
      world:spawn { count = 60, at = gate, speed = 3, routine = { visit = "quay", linger = 500 } }
      world:step(70 * 30)
      assert.near(30, world:count { within = quay[2] }, 15)
    end)
  end
end)

describe("within", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it(("has those wait for whom there is no room, in the %s tier"):format(tier), function()
      local world = support.world { size = { 30, 20 } }
      local target, range = { 20, 10 }, 1.5
      world:spawn { count = 45, at = rect(1, 1, 8, 18), tier = tier }
      world:on("arrived", function(_, agent) assert.is_true(support.distance(agent, 20, 10) < range + 0.1) end)
      send(world, target, { within = range })
      world:step(40 * 30)
      local inside = world:find { status = "arrived" }
      assert.is_true(#inside >= 14)
      assert.equal(#inside, world:count { status = "arrived", within = target, radius = range + 0.1 })
      assert.equal(45 - #inside, world:count { status = "blocked" })
      for _, agent in ipairs(inside) do
        agent:remove()
      end
      wait_for(world, 10, 14, { status = "arrived" })
    end)
  end

  it("needs a clear line", function()
    local world = support.world { size = { 30, 20 }, obstacles = { rect(15, 0, 0.3, 16) } }
    local archer = world:spawn { at = { 12, 4 } }
    archer:go({ 18, 4 }, { within = 14 })
    wait_for(world, 20, 1, { status = "arrived" })
    assert.is_nil(world:raycast(archer, { 18, 4 }))
  end)

  for _, count in ipairs { 2, 30, 260 } do
    it(("brings %d to the bank across from what they cannot reach"):format(count), function()
      for _, target in ipairs { { 27, 20 }, "fort" } do
        local world = support.world {
          size = { 32, 40 },
          obstacles = { rect(8, 10, 1, 20) },
          areas = { moat = rect(23, 0, 2, 40) },
          goals = { fort = rect(27, 19, 2, 2) },
        }
        world:spawn { count = count, at = rect(0, 0, 7, 40), speed = 3, avoid_areas = "moat" }
        send(world, target, { within = 13 })
        wait_for(world, 40, count, { status = "arrived", within = target, radius = 13.1 })
      end
    end)
  end

  it("is unreachable when no ground is in range", function()
    local world = support.world { size = { 40, 20 }, areas = { moat = rect(15, 0, 10, 20) } }
    world:spawn { count = 3, at = rect(1, 1, 6, 18), avoid_areas = "moat" }
    send(world, { 30, 10 }, { within = 8 })
    wait_for(world, 5, 3, { status = "unreachable" })
  end)
end)

describe("a large crowd's spots", function()
  after_each(support.clean)

  local function gather(place_in)
    local world = support.world { size = { 80, 80 } }
    local place = place_in(world)
    world:spawn { count = 4400, at = rect(0, 0, 80, 80), goal = place, tier = "mid" }
    return world, place
  end

  it("are dealt alike after a restore", function()
    for _, place in ipairs { { 40, 40 }, rect(39, 39, 3, 3), rect(17, 17, 46, 46) } do
      local world = gather(function() return place end)
      world:step(22 * 30)
      local saved = world:save()
      world:step(5 * 30)
      local hash = world:hash()
      world:restore(saved)
      world:step(5 * 30)
      assert.equal(hash, world:hash())
      wait_for(world, 60, 4400, { status = "arrived" })
    end
  end)

  it("are dealt again when those in the middle die", function()
    local world, body = gather(function(world) return world:body { at = { 40, 40 } } end)
    wait_for(world, 80, 4400, { status = "arrived" })
    for _, agent in ipairs(world:find { within = body, radius = 2 }) do
      agent:remove()
    end
    wait_for(world, 20, 20, { within = body, radius = 2 })
  end)
end)

describe("a chaser", function()
  after_each(support.clean)

  local function seconds_to_catch(start, speed, tier)
    local world = support.world { size = { 120, 40 } }
    local thief = world:body { at = { 20, 30 } }
    local guard = world:spawn { at = start, speed = speed, goal = thief, tier = tier }
    for tick = 1, 900 do
      thief:move(20 + tick / 10, 30)
      world:step()
      if guard:status() == "arrived" then return tick / 30 end
    end
    return math.huge
  end

  for _, tier in ipairs(TIERS) do
    it(
      ("does not brake for one who runs away, in the %s tier"):format(tier),
      function() assert.is_true(seconds_to_catch({ 12, 30 }, 4, tier) < 13) end
    )
  end

  it("in a horde goes round its prey only once that is surrounded", function()
    local world = support.world { size = { 70, 40 } }
    local prey = world:body { at = { 45, 20 } }
    world:spawn { at = rect(1, 15, 36, 10), count = 600, goal = prey }
    wait_for(world, 20, 1, { within = rect(47.2, 0, 20, 40) })
    assert.is_true(world:count { within = prey, radius = 2 } >= 21)
  end)

  -- Running straight at it would take 8.5 s at the least.
  it("cuts off one who runs across", function() assert.is_true(seconds_to_catch({ 20, 15 }, 4, "mid") < 8) end)
end)
