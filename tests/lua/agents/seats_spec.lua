local support = require "tests.lua.support"
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line
local TIERS = { "hero", "mid", "background" }

local function off_heading(agent, heading)
  return math.abs((agent:heading() - heading + math.pi) % (2 * math.pi) - math.pi)
end

--- The number of the spot that the agent is on, facing its way.
local function spot_of(agent, spots, meter)
  for i, spot in ipairs(spots) do
    if support.distance(agent, spot[1], spot[2]) < 0.2 * (meter or 1) and off_heading(agent, spot[3]) < 0.15 then
      return i
    end
  end
end

local function doing(world, activity)
  local found = {}
  for _, agent in ipairs(world:find()) do
    if agent:activity() == activity then found[#found + 1] = agent end
  end
  return found
end

local BENCH = { { 14, 5, math.pi / 2 }, { 14.7, 5, math.pi / 2 }, { 15.4, 5, math.pi / 2 } }

local function park(bench)
  bench = bench or {}
  bench.spots, bench.activity, bench.duration = bench.spots or BENCH, bench.activity or "sit", bench.duration or 8
  return {
    size = { 30, 20 },
    seed = 1,
    goals = { bench = bench, gate = rect(0, 8, 1, 6) },
    kinds = { guest = { routine = { steps = "bench", leave = "gate" } } },
  }
end

--- Three round tables for four, whose chairs are nearer back to back than across.
local function cafe()
  local scene = park { spots = {}, duration = { 8, 14 }, queue = line { 8, 10, 3, 10 } }
  scene.obstacles = {}
  for x = 12, 18, 3 do
    table.insert(scene.obstacles, circle(x, 6, 0.5))
    for quarter = 0, 3 do
      local angle = quarter * math.pi / 2
      table.insert(scene.goals.bench.spots, { x - 0.9 * math.cos(angle), 6 - 0.9 * math.sin(angle), angle })
    end
  end
  return scene
end

local function party(world, size, x, y, tier)
  local members = {}
  for i = 1, size do
    members[i] = world:spawn { kind = "guest", at = { x + 0.6 * i, y }, tier = tier }
  end
  world:group(members)
  return members
end

describe("a goal's spots", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it("seat one each, facing their way, while the rest wait: " .. tier, function()
      local world = support.world(park())
      world:spawn { kind = "guest", at = rect(5, 9, 20, 8), count = 8, tier = tier }
      local sat, most, waited = {}, 0, 0
      assert(support.run_until(world, 120, function()
        local taken, sitting = {}, doing(world, "sit")
        for _, agent in ipairs(sitting) do
          local spot = spot_of(agent, BENCH)
          assert(not taken[spot], "two share a spot")
          if spot then
            taken[spot], sat[agent.id] = true, (sat[agent.id] or 0) + 1
          end
        end
        most, waited = math.max(most, #sitting), math.max(waited, #doing(world, "queue"))
        return world:count() == 0
      end))
      assert.equal(3, most)
      assert.is_true(waited >= 3)
      local served = 0
      for _, ticks in pairs(sat) do
        assert.is_true(ticks > 7.5 * 30, ticks)
        served = served + 1
      end
      assert.equal(8, served)
    end)

    it("seat each group at one table: " .. tier, function()
      local scene = cafe()
      local world, parties, seen = support.world(scene), {}, {}
      for i, size in ipairs { 3, 2, 4, 3, 1, 2, 4 } do
        parties[i] = party(world, size, 3 * i, 13 + i % 2 * 3, tier)
      end
      assert(support.run_until(world, 240, function()
        for i, members in ipairs(parties) do
          local tables, sitting = {}, 0
          for _, member in ipairs(members) do
            local spot = member:alive() and member:activity() == "sit" and spot_of(member, scene.goals.bench.spots)
            if spot then
              tables[math.ceil(spot / 4)], sitting = true, sitting + 1
              assert.equal("bench", member:using())
            end
          end
          assert.is_nil(next(tables, (next(tables))), "a group is split")
          seen[i] = seen[i] or sitting == #members
        end
        return world:count() == 0
      end))
      assert.same({ true, true, true, true, true, true, true }, seen)
    end)
  end

  it("leave standing those of a group who are too many, and at a counter all but one", function()
    for activity, users in pairs { sit = 3, use = 1 } do
      local world = support.world(park { activity = activity, duration = 60 })
      party(world, 5, 10, 12)
      world:step(20 * 30)
      assert.equal(users, #doing(world, activity))
      assert.equal(users, #select(2, world:queue("bench")))
    end
  end)

  it("go to those who fit while a group waits, unless there is a line, and not for ever", function()
    for queue, sitting in pairs { [false] = 2, [line { 14.7, 8, 14.7, 12 }] = 1 } do
      local world = support.world(park { duration = 30, queue = queue })
      world:spawn { kind = "guest", at = { 14, 6 } }
      world:step(3 * 30)
      local three = party(world, 3, 13, 10)
      world:step(8 * 30)
      world:spawner("more", { kind = "guest", at = { 16, 9 }, burst = 1, every = 14 })
      world:step(10 * 30)
      assert.equal(sitting, #doing(world, "sit"))
      assert(support.run_until(world, 90, function() return three[1]:activity() == "sit" end))
    end
  end)

  it("are kept against a passing crowd, and follow the scene's unit", function()
    local spots = { { 1500, 1000, 1 } }
    local world = support.world {
      size = { 3000, 2000 },
      meter = 100,
      goals = { stool = { spots = spots, activity = "sit", duration = 100 }, east = rect(2900, 900, 100, 200) },
    }
    local sitter = world:spawn { at = { 1200, 1000 }, routine = { steps = "stool" } }
    world:step(6 * 30)
    world:spawn { at = rect(100, 850, 800, 300), count = 50, goal = "east" }
    for _ = 1, 25 * 30 do
      world:step()
      assert.equal("sit", sitter:activity())
    end
    assert.equal(1, spot_of(sitter, spots, 100))
    assert.equal(0, world:count { within = rect(0, 0, 1400, 2000) })
  end)

  it("on a bench that is an obstacle seat people at its front", function()
    local scene = park { duration = 60 }
    scene.obstacles = { rect(13.5, 4.7, 2.4, 0.6) }
    local world = support.world(scene)
    world:spawn { kind = "guest", at = rect(5, 1, 20, 2), count = 3 }
    world:step(25 * 30)
    assert.equal(3, #doing(world, "sit"))
    assert.equal(3, world:count { within = rect(13.5, 5.3, 2.4, 0.5) })
  end)

  it("outlast a save and a reload, and their users walk over when they move", function()
    local scene = park { duration = 60 }
    local world = support.world(scene)
    local pair = party(world, 2, 10, 9)
    world:spawn { kind = "guest", at = rect(20, 12, 5, 5), count = 2 }
    world:step(20 * 30)
    local twin = support.world(scene)
    assert(twin:restore(world:save()))
    for _, each in ipairs { world, twin } do
      each:goal("bench", { duration = 50 })
      each:step(30)
      assert.equal(3, #doing(each, "sit"))
    end
    assert.equal(world:hash(), twin:hash())
    scene.goals.bench.spots = { { 20, 15, 0 }, { 20, 15.7, 0 }, { 20, 16.4, 0 }, { 20, 17.1, 0 } }
    assert(world:apply(scene))
    world:step(25 * 30)
    for _, agent in ipairs(world:find()) do
      assert.is_truthy(spot_of(agent, scene.goals.bench.spots))
    end
    pair[2]:remove()
    world:goal("bench", false)
    assert(support.run_until(world, 40, function() return world:count() == 0 end))
  end)

  it("keep their users when the goal is renamed", function()
    local scene = park { duration = 60 }
    local world = support.world(scene)
    party(world, 3, 10, 9)
    world:step(15 * 30)
    scene.goals.pew, scene.goals.bench, scene.kinds.guest.routine.steps = scene.goals.bench, nil, "pew"
    assert(world:apply(scene))
    world:step(5 * 30)
    assert.same({ 3, 3 }, { #doing(world, "sit"), #select(2, world:queue("pew")) })
  end)

  it("are refused with the key, when they make no sense", function()
    local world = support.world(park())
    support.refuses(function() world:goal("bench", { spots = { { 1 } } }) end, "spots[1].y")
    support.refuses(function() world:goal("bench", { spots = { 1, 2, 3 } }) end, "spots[1]")
    support.refuses(function() world:goal("bench", { spots = { { 1, 2, "north" } } }) end, "spots[1].heading")
    support.refuses(function() world:goal("bench", { spots = { { 5, 5, floor = "loft" } } }) end, "spots[1].floor")
    world:goal("bench", { spots = { { 5, 5, floor = "ground" } } })
    support.refuses(function() world:goal("bench", { spots = {} }) end, "spots")
    support.refuses(function() world:goal("bench", { spots = false }) end, "shape")
    support.refuses(function() world:goal("bench", { capacity = 4 }) end, "capacity", "number of spots")
    support.refuses(function() world:goal("bench", { activity = "sitt" }) end, "activity", "'sit'")
    support.refuses(function() world:goal("bench", { open = 0 }) end, "open")
  end)
end)

describe("a closed goal", function()
  after_each(support.clean)

  local function street(shop, routine)
    shop.shape = rect(14, 2, 3, 2)
    return {
      size = { 40, 30 },
      goals = { shop = shop, other = rect(30, 24, 6, 4), west = rect(0, 10, 1, 9), east = rect(39, 10, 1, 9) },
      kinds = { shopper = { routine = routine or { visit = { shop = 20, other = 1 }, linger = 100 } } },
    }
  end

  for _, tier in ipairs(TIERS) do
    for name, shop in pairs { plain = {}, ["with a queue"] = { capacity = 2, queue = line { 15, 5, 15, 12 } } } do
      it(("loses its users, its queue and those on the way, until it opens: %s, %s"):format(name, tier), function()
        local world = support.world(street(shop))
        world:spawn { kind = "shopper", at = rect(2, 8, 36, 20), count = 12, tier = tier }
        world:step(14 * 30)
        assert.is_true(world:count { within = "shop" } >= 1)
        world:goal("shop", { open = false })
        assert(world:restore(world:save()))
        world:step(3 * 30)
        assert.same({ {}, {}, {} }, { world:queue("shop") })
        for _, agent in ipairs(world:find()) do
          assert.equal("other", agent:goal())
        end
        assert.is_false(world:is_open("shop"))
        world:open("shop")
        world:spawn { kind = "shopper", at = rect(12, 8, 6, 4), count = 4, tier = tier }
        world:step(15 * 30)
        assert.is_true(world:count { within = "shop" } >= 1)
      end)
    end
  end

  it("is left out of steps and of exits, and a plain order still goes there", function()
    local world = support.world(street({ open = false }, { steps = { "shop", "other" }, leave = { "west", "east" } }))
    world:shut("east")
    local log = support.record(world, "arrived")
    local shopper = world:spawn { kind = "shopper", at = { 15, 8 } }
    local x
    assert(support.run_until(world, 90, function()
      x = shopper:alive() and shopper:position() or x
      return not shopper:alive()
    end))
    assert.same({ { shopper, "other" } }, log)
    assert.is_true(x < 2)
    world:spawn { at = { 15, 8 }, goal = "shop" }
    world:step(8 * 30)
    assert.equal(1, world:count { within = "shop" })
  end)

  it("ends a use, a script and a wait for it", function()
    local world, outcomes = support.world(street { capacity = 1, script = function(agent) agent:wait(100) end }), {}
    for i = 1, 2 do
      world:spawn { at = { 15, 2 + 4 * i }, behavior = function(agent) outcomes[i] = agent:use("shop") end }
    end
    world:step(12 * 30)
    world:shut("shop")
    world:step(3 * 30)
    assert.same({ "arrived", "timeout" }, outcomes)
  end)
end)

describe("a group that lingers", function()
  after_each(support.clean)

  local function assert_ring(members)
    local x, y = 0, 0
    for _, member in ipairs(members) do
      local own_x, own_y = member:position()
      x, y = x + own_x / #members, y + own_y / #members
    end
    for _, member in ipairs(members) do
      local own_x, own_y = member:position()
      assert.equal("talk", member:activity())
      assert.near(support.distance(members[1], x, y), support.distance(member, x, y), 0.25)
      assert.is_true(support.distance(member, x, y) < 1.2)
      assert.is_true(off_heading(member, math.atan2(y - own_y, x - own_x)) < 0.4)
    end
  end

  for _, tier in ipairs(TIERS) do
    it("stands in a ring facing inward, beside a wall too, closes it when one goes, and walks on: " .. tier, function()
      for _, size in ipairs { 2, 3, 5, 8 } do
        local world = support.world {
          size = { 30, 20 },
          seed = size,
          goals = { corner = rect(20, 0.3, 3, 0.6), gate = rect(0, 8, 1, 6) },
          kinds = { guest = { routine = { steps = "corner", linger = 40, leave = "gate" } } },
        }
        local arrivals, members = support.record(world, "arrived"), party(world, size, 10, 8, tier)
        world:step(28 * 30)
        assert_ring(members)
        if size > 2 then table.remove(members):remove() end
        world:step(8 * 30)
        assert_ring(members)
        assert.equal(size, #arrivals)
        assert.equal(#members, world:count { status = "arrived" })
        assert(support.run_until(world, 30, function() return #doing(world, "walk") == #members end))
      end
    end)
  end

  it("does so under an order too, unless its leader is told to face something", function()
    local world = support.world { size = { 30, 20 }, kinds = { guest = {} } }
    local members = party(world, 3, 5, 8)
    world:step(8 * 30)
    assert_ring(members)
    members[1]:go { 15, 10 }
    world:step(16 * 30)
    assert_ring(members)
    assert.is_true(support.distance(members[1], 15, 10) < 0.2)
    members[1]:face { 15, 0 }
    world:step(3 * 30)
    assert.equal(0, #doing(world, "talk"))
    assert.is_true(off_heading(members[1], -math.pi / 2) < 0.1)
  end)
end)
