-- Casts, sight and touches.
local grammar = require "tests.stress.grammar"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"
local rect, line, refuses = throng.rect, throng.line, support.refuses

local TIERS = { "hero", "mid", "background" }

local function yard()
  return support.world {
    size = { 40, 30 },
    obstacles = {
      rect(30, 0, 1, 12),
      { shape = rect(12, 0, 1, 12), transparent = true },
      door = rect(30, 12, 1, 4),
    },
    columns = { health = 100 },
    kinds = { foe = {}, friend = {} },
  }
end

describe("a cast", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it("hits the first person of the " .. tier .. " tier, or the wall", function()
      local world = yard()
      local function at(x, kind) return world:spawn { at = { x, 5 }, tier = tier, kind = kind } end
      local archer, friend, foe = at(5, "friend"), at(15, "friend"), at(20, "foe")
      at(35, "foe")
      world:body { at = { 8, 5 } }
      for _ = 1, 2 do -- as newcomers, and once they are sorted
        assert.same({ 14.75, 5, friend }, { world:cast(archer, { 39, 5 }) })
        assert.same({ 19.75, 5, foe }, { world:cast(archer, { 1e6, 5 }, { kind = "foe" }) })
        assert.same({ 5, 5, archer }, { world:cast(5, 5, 39, 5) })
        assert.same({ 20.25, 5, foe }, { world:cast({ 25, 5 }, archer) })
        assert.same({ 30, 5 }, { world:cast(foe, { 39, 5 }) })
        assert.same({ 0, 5 }, { world:cast(archer, { -9, 5 }) })
        assert.is_nil(world:cast(archer, { 14.7, 5 }))
        assert.is_nil(world:cast({ 5, 5.4 }, { 25, 5.4 }))
        assert.equal(foe, select(3, world:cast({ 16, 5.4 }, { 25, 5.4 }, { radius = 0.2 })))
        world:step()
      end
    end)
  end

  it("is stopped by a door while that is shut, and a thick one by a narrow gap", function()
    local world = yard()
    assert.equal(30, (world:cast({ 20, 12.3 }, { 39, 12.3 })))
    world:open "door"
    assert.is_nil(world:cast({ 20, 12.3 }, { 39, 12.3 }))
    assert.near(29.6, world:cast({ 20, 12.3 }, { 39, 12.3 }, { radius = 0.5 }), 0.01)
    assert.same({ 30.5, 3 }, { world:cast({ 30.5, 3 }, { 39, 3 }) })
  end)

  it("when thick, passes those who stand close behind the shooter", function()
    local world = yard()
    local shooter = world:spawn { at = { 20, 20 } }
    world:spawn { at = { 19.45, 20 } }
    assert.is_nil(world:cast(shooter, { 25, 20 }, { radius = 0.5 }))
  end)

  it("agrees with a look at everybody, in a moving crowd of every tier, in pixels", function()
    local rng, M = grammar.rng(seeds.vary(1)), 16
    local world = support.world { meter = M, size = { 70 * M, 50 * M }, kinds = { foe = {} } }
    local everywhere = rect(M, M, 68 * M, 48 * M)
    for _, keys in ipairs { { tier = "hero" }, { tier = "mid" }, { tier = "background" }, { flying = { M, 2 * M } } } do
      keys.at, keys.count, keys.kind, keys.goal = everywhere, 100, "foe", { 70 * M * rng(), 25 * M }
      keys.radius, keys.speed = { 0.1 * M, 0.7 * M }, { M, 5 * M }
      world:spawn(keys)
    end
    local hits = 0
    for round = 1, 400 do
      if round % 10 == 0 then world:step() end
      if round % 50 == 0 then world:blast({ 35 * M, 25 * M }, { radius = 30 * M, speed = 20 * M }) end
      if round % 70 == 0 then world:spawn { at = everywhere, count = 50, kind = "foe" } end
      local x, y, to_x, to_y = (2 + 66 * rng()) * M, (2 + 46 * rng()) * M, (2 + 66 * rng()) * M, (2 + 46 * rng()) * M
      to_x, to_y = round % 7 == 0 and x or to_x, round % 7 == 1 and y or to_y
      local thick, length = round % 2 * rng() * M, math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2)
      local dx, dy, least = (to_x - x) / length, (to_y - y) / length, math.huge
      for _, agent in ipairs(world:find()) do
        local at_x, at_y = agent:position()
        local along, across, radius =
          (at_x - x) * dx + (at_y - y) * dy, (at_y - y) * dx - (at_x - x) * dy, agent:get "radius"
        if math.abs(across) <= radius + thick and (along > 0 or along ^ 2 + across ^ 2 <= radius ^ 2) then
          least = math.min(least, math.max(along - math.sqrt((radius + thick) ^ 2 - across ^ 2), 0))
        end
      end
      local hit_x, hit_y = world:cast({ x, y }, { to_x, to_y }, { radius = thick, kind = "foe" })
      assert.equal(least <= length, hit_x ~= nil)
      if hit_x then
        hits = hits + 1
        support.near(x + dx * least, y + dy * least, 0.01 * M, hit_x, hit_y)
      end
    end
    assert.is_true(hits > 200)
  end)

  it("refuses bad input by its key", function()
    local world = yard()
    refuses(function() world:cast({ 1, 1 }) end, "to")
    refuses(function() world:cast("door", { 1, 1 }) end, "from")
    refuses(function() world:cast({ 1, 1 }, { 2, 2 }, { radius = -1 }) end, "radius")
    refuses(function() world:cast({ 1, 1 }, { 2, 2 }, { within = { 1, 1 }, radius = 1 }) end, "within")
    refuses(function() world:cast({ 1, 1 }, { 2, 2 }, { kind = "fo" }) end, "fo", "foe")
  end)
end)

describe("the filter key `sees`", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it("finds those of the " .. tier .. " tier with no wall between, and who face the point", function()
      local world = yard()
      local function at(x, y, heading) return world:spawn { at = { x, y }, tier = tier, heading = heading } end
      local over_water, sideways, away, hidden = at(5, 5, 0), at(20, 9, 0), at(25, 5, 0), at(35, 5, math.pi)
      local thief = world:body { at = { 20, 5 } }
      world:step()
      assert.same({ over_water, sideways, away }, world:find { sees = thief })
      assert.same({ over_water, sideways, away }, world:find { sees = thief, field_of_view = 2 * math.pi })
      assert.same({ over_water, sideways }, world:find { sees = { 20, 5 }, field_of_view = math.rad(190) })
      assert.same({ over_water }, world:find { sees = thief, field_of_view = math.rad(170) })
      assert.same({ sideways }, world:find { sees = thief, radius = 4.5 })
      assert.equal(away, (world:nearest(hidden, { sees = thief })))
    end)
  end

  it("agrees with a ray for each, in a crowd among walls of every shape", function()
    local rng, obstacles = grammar.rng(seeds.vary(2)), {}
    for i = 1, 12, 3 do
      local x, y = 40 * rng(), 40 * rng()
      obstacles[i], obstacles[i + 1] =
        rect(40 * rng(), 40 * rng(), 2, 1), throng.circle(40 * rng(), 40 * rng(), 3 * rng())
      obstacles[i + 2] = line { x, y, x + 20 * rng(), y + 9 * rng(), width = i % 2 * 0.2 }
    end
    local world = support.world { size = { 40, 40 }, obstacles = obstacles }
    world:spawn { at = rect(0, 0, 40, 40), count = 400 }
    for _ = 1, 60 do
      local point, expected = { 40 * rng(), 40 * rng() }, {}
      for _, agent in ipairs(world:find()) do
        local x, y = world:raycast(agent, point)
        if not x or (x - point[1]) ^ 2 + (y - point[2]) ^ 2 < 1e-4 then expected[#expected + 1] = agent.id end
      end
      assert.equal(#expected, world:count { sees = point })
    end
  end)

  it("refuses bad input by its key", function()
    local world = yard()
    refuses(function() world:count { field_of_view = 1 } end, "field_of_view", "sees")
    refuses(function() world:count { sees = { 1, 1 }, field_of_view = 90 } end, "field_of_view")
    refuses(function() world:count { sees = rect(1, 1, 2, 2) } end, "sees")
  end)
end)

describe("the event `touched`", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it("comes once each time that a body meets one of the " .. tier .. " tier", function()
      local world = yard()
      local agent, body = world:spawn { at = { 20, 20 }, tier = tier }, world:body { at = { 17, 20 } }
      local log = support.record(world, "touched")
      for visit = 1, 2 do
        for _ = 1, 70 do
          body:slide(0.04, 0)
          world:step()
        end
        assert.equal(visit, #log)
        assert.same({ agent, body }, log[visit])
        assert(world:restore(world:save()))
        world:step(30)
        body:move(17, 20)
        world:step(60)
        assert.equal(visit, #log)
      end
    end)

    it("comes when a chaser of the " .. tier .. " tier catches up", function()
      local world = yard()
      local body = world:body { at = { 20, 20 } }
      local log = support.record(world, "touched", "foe")
      for visit, speed in ipairs { 0.7, 1.4, 4 } do
        local chaser = world:spawn { at = { 15, 21 }, tier = tier, kind = "foe", speed = speed, goal = body }
        world:step(15 * 30)
        assert.equal(visit, #log)
        chaser:remove()
      end
    end)
  end

  it("comes for one without contacts, whom a body slides through", function()
    local world = yard()
    local coin, body = world:spawn { at = { 20, 20 }, contacts = false }, world:body { at = { 18, 20 } }
    local log = support.record(world, "touched")
    for _ = 1, 40 do
      body:slide(0.1, 0)
      world:step()
    end
    support.near(22, 20, 1e-3, body:position())
    assert.same({ { coin, body } }, log)
  end)

  it("does not come through a wall, and leaves the run as it is", function()
    local world = support.world { size = { 20, 20 }, obstacles = { line { 10, 0, 10, 20 } } }
    world:spawn { at = { 9.72, 5 } }
    local body = world:body { at = { 10.32, 5 } }
    local bytes, log = world:save(), {}
    local cancel = world:on("touched", function(_, agent) log[#log + 1] = agent end)
    local hashes = {}
    for i = 1, 2 do
      world:step(5)
      assert.equal(i - 1, #log)
      body:move(9.3, 5)
      world:step(5)
      hashes[i] = world:hash()
      cancel()
      assert(world:restore(bytes))
    end
    assert.equal(hashes[1], hashes[2])
  end)
end)
