-- The background, the border between the tiers, and routes, as they look from outside.
local pillar_room = require "tests.lua.world.pillar_room"
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local math, ipairs = math, ipairs

local function length(x, y) return math.sqrt(x * x + y * y) end

--- A 15 x 15 room with walls of 0.1 m, and a door in its east side.
local function room(door)
  local jamb = 7.5 - door / 2
  return {
    rect(4.9, 4.9, 15.2, 0.1),
    rect(4.9, 20, 15.2, 0.1),
    rect(4.9, 5, 0.1, 15),
    rect(20, 5, 0.1, jamb),
    rect(20, 20 - jamb, 0.1, jamb),
  }
end

--- Nobody moves a radius in a tick, so a body that never overlaps a wall has crossed none.
local function keep_off(walls, world)
  local records, count = world:instances { alpha = 1 }
  for _, wall in ipairs(walls) do
    for i = 0, count - 1 do
      local x, y = records[i].x, records[i].y
      local gap = length(math.max(wall.x - x, 0, x - wall.x - wall.w), math.max(wall.y - y, 0, y - wall.y - wall.h))
      if gap < records[i].radius - 0.02 then error(("%.2f, %.2f is in a wall"):format(x, y)) end
    end
  end
end

--- A steady stream from the west end of the level to the goal.
local function stream(scene, width, rate, tier)
  scene.kinds = { walker = { speed = { 1.2, 1.5 }, routine = { leave = { "out" } } } }
  scene.spawners = { west = { kind = "walker", at = rect(0, 0, 6, width), count = 5000, rate = rate, tier = tier } }
  return support.world(scene)
end

after_each(support.clean)

for seed = 1, 3 do
  describe(("with seed %d"):format(seed), function()
    for _, shut in ipairs { false, true } do
      it(("the background never crosses a wall, with the door %s"):format(shut and "shut" or "open"), function()
        local walls = room(shut and 0 or 1.2)
        local scene = { size = { 40, 25 }, seed = seed, obstacles = walls, goals = { out = rect(35, 0, 5, 25) } }
        function scene.update(world) keep_off(walls, world) end
        local world = support.world(scene)
        world:spawn {
          at = rect(5, 5, 15, 15),
          count = 300,
          radius = 0.3,
          speed = 3,
          goal = "out",
          tier = "background",
        }
        assert.equal(not shut, support.all_arrive(world, shut and 30 or 150))
        assert.equal(shut and 300 or 0, world:count { within = rect(5, 5, 15, 15), status = "unreachable" })
      end)
    end

    for _, order in ipairs(pillar_room.ORDERS) do
      it(("heroes sent to %s in a sealed room hear so once, and go when it opens"):format(order.name), function()
        local world = support.world(pillar_room.scene(seed, false))
        local heroes, verdicts = pillar_room.spawn(world), support.record(world, "unreachable")
        pillar_room.play(world, heroes, order, 30)
        assert.equal(50, world:count { status = "unreachable" })
        pillar_room.play(world, heroes, order, 150)
        world:open("door")
        pillar_room.play(world, heroes, order, 60)
        assert.equal(50, #verdicts)
        assert.is_true(
          support.run_until(world, 300, function() return world:count { within = pillar_room.ROOM } == 50 end)
        )
      end)
    end

    it("a cart and a child each take the nearest gap that fits", function()
      for _, tier in ipairs { "hero", "mid", "background" } do
        for _, goal in ipairs { "across", { 25, 5 } } do
          local world = support.world {
            size = { 30, 30 },
            seed = seed,
            obstacles = { rect(15, 0, 0.3, 5), rect(15, 5.7, 0.3, 14.3), rect(15, 22.5, 0.3, 7.5) },
            goals = { across = rect(24, 3, 3, 3) },
          }
          for radius, gap in pairs { [0.2] = 5.35, [0.9] = 21.25 } do
            local agent = world:spawn { at = { 5, 3 + seed }, radius = radius, goal = goal, tier = tier }
            assert.is_true(support.run_until(world, 30, function() return agent:position() > 15.1 end))
            assert.near(gap, select(2, agent:position()), 0.5)
            assert.is_true(support.all_arrive(world, 30))
            agent:remove()
          end
        end
      end
    end)

    it("a focus that paces by 3 m changes no standing agent's tier twice", function()
      for _, max_mid in ipairs { 5000, 200, 20 } do
        local world = support.world { size = { 60, 60 }, seed = seed, tiers = { max_mid = max_mid } }
        world:focus(30, 30)
        world:spawn { at = rect(0, 0, 60, 60), count = 2000 }
        world:step(6)
        local changes, most = {}, 0
        local function count(_, agent)
          changes[agent.id] = (changes[agent.id] or 0) + 1
          most = math.max(most, changes[agent.id])
        end
        world:on("promoted", count)
        world:on("demoted", count)
        for tick = 1, 600 do
          world:focus(33 - math.abs(tick / 20 % 6 - 3), 30)
          world:step()
        end
        assert.is_true(most <= 1, ("%d changes with max_mid = %d"):format(most, max_mid))
      end
    end)
  end)
end

describe("background agents", function()
  it("get through a narrow door and into a thin goal, at any speed and rate", function()
    for _, rate in ipairs { 0.5, 2 } do
      for _, goal in ipairs { "thin", { 30, 4 } } do
        local world = support.world {
          size = { 40, 25 },
          obstacles = room(0.7),
          goals = { thin = rect(30, 5, 0.1, 10) },
          tiers = { rates = { background = rate } },
        }
        for _, count in ipairs { 10, 90 } do
          local at = rect(5, 5, 15, 15)
          world:spawn { at = at, count = count, radius = 0.3, speed = { 1, 5 }, goal = goal, tier = "background" }
          assert.is_true(support.all_arrive(world, 300))
        end
      end
    end
  end)

  it("spread over the street again after a corner", function()
    local scene = { size = { 60, 80 }, obstacles = { rect(0, 10, 50, 70) }, goals = { out = rect(50, 79, 10, 1) } }
    local world = stream(scene, 10, 4, "background")
    world:step(3000)
    local all = world:count { within = rect(50, 30, 10, 45) }
    for x = 50, 58, 2 do
      assert.near(0.2, world:count { within = rect(x, 30, 2, 45) } / all, 0.12)
    end
  end)

  it("do not pile up at a door that is wide enough for them", function()
    local walls = { rect(30, 0, 0.2, 3.4), rect(30, 4.6, 0.2, 3.4) }
    local world =
      stream({ size = { 50, 8 }, obstacles = walls, goals = { out = rect(49, 0, 1, 8) } }, 8, 1.2, "background")
    world:step(3000)
    assert.is_true(world:count { within = rect(26, 0, 4, 8) } < 3.5 * 1.2 * 4 / 1.35)
  end)

  it("stay out of walls when their rate changes under way", function()
    local walls = room(1.2)
    local scene = { size = { 40, 25 }, obstacles = walls, goals = { out = rect(35, 0, 5, 25) } }
    scene.tiers = { rates = { background = 7.5 } }
    local world = support.world(scene)
    world:spawn { at = rect(6, 6, 13, 13), count = 40, tier = "background", goal = "out" }
    for round = 1, 30 do
      scene.tiers.rates.background = round % 2 == 0 and 7.5 or 0.5
      world:apply(scene)
      for _ = 1, 89 do
        world:step()
        keep_off(walls, world)
      end
    end
    assert.equal(40, world:count { within = "out" })
  end)

  it("keep out of the areas that they avoid", function()
    local lawn = rect(10, 3, 30, 10)
    local world = support.world { size = { 50, 13 }, areas = { lawn = lawn }, goals = { out = rect(47, 0, 3, 13) } }
    world:spawn { at = rect(0, 0, 8, 13), count = 100, avoid_areas = { "lawn" }, goal = "out", tier = "background" }
    local trespass = { within = rect(10.1, 3.1, 29.8, 10) }
    assert.is_false(support.run_until(world, 70, function() return world:count(trespass) > 0 end))
    assert.is_true(support.all_arrive(world, 1))
  end)

  it("ease apart when they are promoted on top of each other", function()
    local world = support.world { size = { 80, 40 }, tiers = { promote = 12 } }
    world:focus(1, 1)
    local one, other = world:spawn { at = { 60, 20 } }, world:spawn { at = { 50, 20 } }
    other:teleport { 60.05, 20 }
    world:step(30)
    world:focus(60, 20)
    assert.is_false(support.run_until(world, 4, function() return length(one:velocity()) > 0.6 end))
    assert.is_true(support.distance(one, other:position()) > 0.48)
  end)
end)

describe("the border between the tiers", function()
  it("is crossed with no jam, no jump in speed and no pop", function()
    local world = stream({ size = { 100, 8 }, goals = { out = rect(99, 0, 1, 8) }, tiers = { promote = 12 } }, 8, 6)
    world:focus(50, 4)
    world:step(2400)
    local last, speeds, counts, crossings = {}, {}, {}, 0
    for _ = 1, 600 do
      world:step()
      for now in world:visible { alpha = 1 } do
        local stretch, was = math.floor(now.x / 4), last[now.id]
        speeds[stretch], counts[stretch] = (speeds[stretch] or 0) + now.speed, (counts[stretch] or 0) + 1
        if was and was.tier ~= now.tier then
          crossings = crossings + 1
          assert.is_true(length(now.x - was.x, now.y - was.y) < 1.8 / 30)
          assert.near(was.speed, now.speed, 0.3)
          assert.near(0, math.sin(math.pi * (now.phase - was.phase)), 0.2)
          assert.equal(was.tint, now.tint)
        end
        was = was or {}
        was.x, was.y, was.speed, was.phase, was.tint, was.tier = now.x, now.y, now.speed, now.phase, now.tint, now.tier
        last[now.id] = was
      end
    end
    assert.is_true(crossings > 200)
    for stretch = 5, 22 do
      assert.near(1.22, speeds[stretch] / counts[stretch], 0.1)
    end
  end)
end)

describe("remote visitors of a goal that is spread over the level", function()
  it("stand all over it, and not in a row on its edge", function()
    local fronts = {}
    for i = 1, 20 do
      fronts[i] = rect(50 * i - 40, 20, 20, 2)
    end
    local world = support.world {
      size = { 1000, 40 },
      goals = { shops = fronts },
      kinds = { shopper = { routine = { visit = { shops = 1 }, linger = 100 } } },
    }
    world:focus(1000, 0)
    world:spawn { at = rect(0, 5, 900, 5), kind = "shopper", count = 600 }
    world:step(40 * 30)
    local inside = 0
    for one in world:visible { alpha = 1 } do
      if one.speed == 0 and math.abs(one.y - 21) < 0.7 then inside = inside + 1 end
    end
    assert.is_true(inside > 300, inside .. " of 600")
  end)
end)

describe("people on routes", function()
  it("keep to their right", function()
    local world = support.world { size = { 60, 30 }, obstacles = { rect(6, 6, 48, 24) } }
    local east = world:spawn { at = { 3, 20 }, goal = { 57, 20 }, tier = "hero" }
    local west = world:spawn { at = { 57, 22 }, goal = { 3, 22 }, tier = "hero" }
    assert.is_true(support.run_until(world, 60, function() return east:position() > 27 end))
    assert.is_true(select(2, east:position()) > 3 and select(2, west:position()) < 3)
    assert.is_true(support.all_arrive(world, 60))
  end)
end)

describe("a point deep in a wall", function()
  it("is unreachable, and one just inside it is not", function()
    local world = support.world { size = { 60, 60 }, obstacles = { rect(15, 15, 30, 30) } }
    assert.same({ nil, "unreachable" }, { world:path({ 2, 30 }, { 20, 30 }) })
    assert.same({ nil, "unreachable" }, { world:path({ 20, 30 }, { 2, 30 }) })
    assert.near(12.75, select(2, world:path({ 2, 30 }, { 16, 30 })), 0.1)
    local hero = world:spawn { at = { 2, 30 }, goal = { 30, 30 }, tier = "hero" }
    world:step(15)
    assert.equal("unreachable", hero:status())
  end)
end)

describe("instances", function()
  it("have a level of detail from the nearest focus", function()
    local world = support.world { size = { 120, 10 } }
    world:focus(0, 5)
    for _, x in ipairs { 14, 16, 39, 41, 79, 81 } do
      world:spawn { at = { x, 5 } }
    end
    local levels = {}
    for record in world:visible() do
      levels[math.floor(record.x + 0.5)] = record.level
    end
    assert.same({ [14] = 0, [16] = 1, [39] = 1, [41] = 2, [79] = 2, [81] = 3 }, levels)
  end)
end)
