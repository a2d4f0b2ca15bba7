local grammar = require "tests.stress.grammar"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"
local rect, line, refuses = throng.rect, throng.line, support.refuses

local TIERS = { "hero", "mid", "background" }

local function field(keys, options)
  keys = keys or {}
  keys.size = keys.size or { 60, 40 }
  return support.world(keys, options)
end

describe("an impulse", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it("throws one of the " .. tier .. " tier who stands, and fades", function()
      local world = field()
      local light, heavy =
        world:spawn { at = { 10, 10 }, tier = tier }, world:spawn { at = { 10, 20 }, tier = tier, mass = 4 }
      world:step(60)
      light:impulse(8, 0)
      heavy:impulse { 8, 0 }
      assert.same({ 8, 2 }, { support.speed(light), support.speed(heavy) })
      world:step(10)
      assert.same({ "stagger", "stagger" }, { light:activity(), throng.activities[world:instances()[0].activity] })
      world:step(20)
      assert.is_true(support.speed(light) < 0.2)
      world:step(90)
      support.near(12.05, 10, 0.1, light:position())
      support.near(10.5, 20, 0.1, heavy:position())
      assert.same(
        { 0, "stand", "idle", tier },
        { support.speed(light), light:activity(), light:status(), light:tier() }
      )
    end)

    it("leaves the order of one in the " .. tier .. " tier standing", function()
      local world = field { obstacles = { rect(20, 5, 1, 10) } }
      local walker = world:spawn { at = { 10, 10 }, tier = tier, goal = { 30, 10 } }
      world:step(60)
      local x = walker:position()
      walker:impulse(-20, 0)
      world:step(15)
      assert.is_true(walker:position() < x - 3)
      assert.equal("moving", walker:status())
      assert.is_true(support.run_until(world, 30, function() return walker:status() == "arrived" end))
      world:step(90)
      walker:impulse(0, 15)
      world:step(15)
      assert.is_true(support.distance(walker, 30, 10) > 2)
      assert.is_true(support.run_until(world, 10, function() return support.distance(walker, 30, 10) < 0.3 end))
    end)

    it("is drawn smoothly, and found where it is, in the " .. tier .. " tier", function()
      local world = field { meter = 10, size = { 600, 400 } }
      local agent = world:spawn { at = { 100, 100 }, tier = tier }
      world:step(5)
      agent:impulse(600, 0)
      for _ = 1, 50 do
        local before = agent:position()
        world:step()
        local after = agent:position()
        for _, alpha in ipairs { 0, 0.5, 1 } do
          assert.near(before + alpha * (after - before), world:instances({ alpha = alpha })[0].x, 0.01)
        end
        assert.equal(1, world:count { within = { after, 100 }, radius = 1 })
      end
      assert.near(254, agent:position(), 2)
    end)
  end

  it("carries a flyer, but not through a tower", function()
    local world = field { obstacles = { { shape = rect(20, 0, 0.1, 40), height = 50 } } }
    local bird = world:spawn { at = { 10, 10 }, flying = { 5, 6 }, speed = 0.1 }
    world:step(30)
    bird:impulse(1e4, 0)
    world:step(60)
    assert.is_true(bird:position() > 15 and bird:position() < 20)
  end)

  it("shoves whoever is in the way, at any speed, and stops at a body", function()
    for _, knock in ipairs { 8, 90 } do
      local world = field()
      local first, second = world:spawn { at = { 10, 10 } }, world:spawn { at = { 10.8, 10 } }
      local ghost, fourth = world:spawn { at = { 10, 20 }, contacts = false }, world:spawn { at = { 10.8, 20 } }
      local stopped = world:spawn { at = { 10, 30 } }
      world:body { at = { 11, 30 } }
      for _, agent in ipairs { first, ghost, stopped } do
        agent:impulse(knock, 0)
      end
      world:step(90)
      assert.is_true(second:position() > 10.8 + knock / 12 and first:position() < second:position())
      assert.is_true(ghost:position() > 12 and fourth:position() < 10.81)
      assert.is_true(stopped:position() < 10.5)
    end
  end)

  it("does not shove through a thin wall", function()
    local world = field { obstacles = { line { 20, 0, 20, 40 } } }
    local thrown, safe = world:spawn { at = { 19, 10 } }, world:spawn { at = { 20.3, 10 } }
    thrown:impulse(90, 0)
    world:step(60)
    assert.near(20.3, safe:position(), 0.02)
  end)

  it("ends with a teleport, and leaves the frozen alone", function()
    local world = field()
    local agent = world:spawn { at = { 10, 10 } }
    agent:impulse(9, 0)
    agent:teleport(20, 20)
    world:step()
    world:freeze "mid"
    agent:impulse(9, 0)
    world:step()
    world:thaw "mid"
    world:step(30)
    support.near(20, 20, 1e-3, agent:position())
  end)

  it("goes on alike after a restore, and on any threads #threads", function()
    local hashes = {}
    for _, options in ipairs { { threads = 1 }, { threads = 3, pipelined = true, simd = "scalar" } } do
      local world = field({ obstacles = { rect(24, 10, 1, 9) } }, options)
      for _, tier in ipairs(TIERS) do
        world:spawn { at = rect(14, 10, 10, 10), count = 60, tier = tier, goal = { 40, 15 } }
      end
      world:step(10)
      local calm = world:hash()
      world:blast({ 19, 15 }, { radius = 6, speed = 30 })
      assert.not_equal(calm, world:hash())
      world:step(4)
      world:find()[3]:remove()
      local bytes = world:save()
      for _ = 1, 2 do
        for _ = 1, 40 do
          world:update(1 / 30)
        end
        hashes[#hashes + 1] = world:hash()
        assert(world:restore(bytes))
      end
    end
    assert.same({ hashes[1], hashes[1], hashes[1] }, { unpack(hashes, 2) })
  end)

  it("shows in the forces overlay", function()
    local world = field()
    local agent = world:spawn { at = { 10, 10 } }
    local _, before = world:overlays "forces"
    agent:impulse(3, 0)
    assert.is_true(select(2, world:overlays "forces") > before)
  end)

  it("refuses bad input by its key", function()
    local world = field()
    local agent, body = world:spawn { at = { 10, 10 } }, world:body { at = { 5, 5 } }
    local hash = world:hash()
    refuses(function() agent:impulse(0 / 0, 1) end, "agent:impulse", "x")
    refuses(function() agent:impulse(1) end, "y")
    refuses(function() agent:impulse(body) end, "agent:impulse", "two numbers")
    refuses(function() body:impulse(1, 1) end, "body")
    refuses(function() world:blast({ 9, 9 }, { radius = 3 }) end, "speed")
    refuses(function() world:blast({ 9, 9 }, { radius = -3, speed = 1 }) end, "radius")
    refuses(function() world:blast({ 9, 9 }, { radius = 3, speed = 1 }, { kind = "elf" }) end, "elf")
    refuses(function() world:blast("here", { radius = 3, speed = 1 }) end, "point")
    assert.equal(hash, world:hash())
  end)
end)

describe("a blast", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it("throws outward those of the " .. tier .. " tier who are in sight and match", function()
      local world = field {
        obstacles = { line { 18, 22, 22, 22 }, { shape = line { 18, 19, 18, 21 }, transparent = true } },
      }
      local function at(x, y, tags) return world:spawn { at = { x, y }, tier = tier, tags = tags or "foe" } end
      local near, far, fenced, beyond = at(21, 20), at(20, 16), at(17, 20), at(26, 20)
      local sheltered, friend = at(20, 23), at(21, 19, "friend")
      assert.equal(3, world:blast({ 20, 20 }, { radius = 5, speed = 10 }, { tag = "foe" }))
      support.near(8, 0, 1e-4, near:velocity())
      support.near(0, -2, 1e-4, far:velocity())
      support.near(-4, 0, 1e-4, fenced:velocity())
      assert.same({ 0, 0, 0 }, { support.speed(beyond), support.speed(sheltered), support.speed(friend) })
    end)
  end

  it("does the same whatever has been asked before", function()
    local hashes = {}
    for asks = 0, 1 do
      local world = field()
      world:spawn { count = 60, at = rect(5, 5, 30, 30), flying = { 2, 6 }, goal = { 55, 20 } }
      world:step(9)
      world:obstacle("crate", rect(22, 22, 2, 2))
      if asks == 1 then world:overlays("density", { x = 10, y = 10, w = 9, h = 3 }) end
      world:blast({ 20, 20 }, { radius = 12, speed = 8 })
      world:step(9)
      hashes[asks] = world:hash()
    end
    assert.equal(hashes[0], hashes[1])
  end)

  it("spares the agent that it comes from, and throws one who stands on its point", function()
    local world = field()
    local hero = world:spawn { at = { 20, 20 } }
    assert.equal(0, world:blast(hero, { radius = 5, speed = 10 }))
    assert.equal(1, world:blast(20, 20, { radius = 5, speed = 10 }))
    assert.near(10, support.speed(hero), 1e-3)
  end)

  it("goes off where a shot has hit a wall, on that side", function()
    local world = field { obstacles = { throng.polygon { 20, 3, 20.4, 3, 27.4, 33, 27, 33 } } }
    world:spawn { at = { 21, 16 } }
    world:spawn { at = { 25, 16 } }
    for y = 14, 18, 0.37 do
      local x, at_y = world:cast({ 5, 9 }, { 30, y }, { tag = "nobody" })
      assert.equal(1, world:blast(x, at_y, { radius = 9, speed = 0 }))
    end
  end)
end)

describe("no impulse, however strong,", function()
  after_each(support.clean)

  --- Inside a closed outline, by the parity of the edges that a ray to the east crosses.
  local function is_inside(points, x, y)
    local inside = false
    for i = 1, #points - 3, 2 do
      local x1, y1, x2, y2 = unpack(points, i, i + 3)
      if (y1 > y) ~= (y2 > y) and x < x1 + (x2 - x1) * (y - y1) / (y2 - y1) then inside = not inside end
    end
    return inside
  end

  --- A star with sharp and blunt corners, of walls with no thickness or very little.
  local function pen(rng, middle)
    local points, corners = {}, 5 + math.floor(8 * rng())
    for i = 1, corners do
      local angle, reach = 2 * math.pi * (i + 0.6 * rng()) / corners, 3 + 6 * rng()
      points[2 * i - 1], points[2 * i] = middle + reach * math.cos(angle), middle + reach * math.sin(angle)
    end
    points[#points + 1], points[#points + 2] = points[1], points[2]
    return points, line { width = grammar.pick(rng, { 0, 0, 0.02, 0.3 }), unpack(points) }
  end

  for round = 1, 12 do
    it("puts anyone through a wall, in round " .. round, function()
      local rng = grammar.rng(seeds.vary(round))
      local size = round % 4 == 0 and 6000 or 24 -- far from the level's centre, floats are coarse
      local points, wall = pen(rng, 12)
      local world = field { size = { size, size }, seed = round, obstacles = { wall, throng.circle(12, 12, 0.3) } }
      for _, tier in ipairs(TIERS) do
        world:spawn { at = rect(3, 3, 18, 18), count = 90, tier = tier, radius = { 0.05, 0.4 }, mass = { 0.01, 5 } }
      end
      local people, began_inside = world:find(), {}
      for _, agent in ipairs(people) do
        began_inside[agent] = is_inside(points, agent:position())
        -- These press against the wall, from both sides.
        if rng() < 0.5 then agent:push(began_inside[agent] and 30 or -30, 9) end
      end
      for tick = 1, 90 do
        local strength = 10 ^ grammar.pick(rng, { 0.5, 1, 1.5, 2, 4, 9, 300 })
        if tick % 3 == 0 then world:blast(24 * rng(), 24 * rng(), { radius = 20, speed = strength }) end
        for _ = 1, 20 do
          local corner = 2 * math.floor((#points / 2) * rng()) + 1
          local agent = grammar.pick(rng, people)
          local x, y = agent:position()
          agent:impulse((points[corner] - x) * strength, (points[corner + 1] - y) * strength)
        end
        world:step()
        for _, agent in ipairs(people) do
          local x, y = agent:position()
          if is_inside(points, x, y) ~= began_inside[agent] or not world:walkable(x, y) then
            error(("%s of the %s tier is at %g, %g on tick %d"):format(agent, agent:tier(), x, y, tick))
          end
        end
      end
    end)
  end
end)
