local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

describe("a crowd", function()
  after_each(support.clean)

  --- Sends them all, and checks that each arrives once and that all then stand still.
  local function settles(scene, spawn, seconds)
    local world = support.world(scene)
    local arrivals = support.record(world, "arrived")
    local count = world:spawn(spawn)
    assert(support.run_until(world, seconds, function() return #arrivals >= count end), #arrivals .. " arrived")
    world:step(20 * 30)
    local spots = {}
    for i, agent in ipairs(world:find()) do
      spots[i] = { agent:position() }
    end
    world:step(5 * 30)
    for i, agent in ipairs(world:find()) do
      assert.same(spots[i], { agent:position() })
    end
    assert.equal(count, #arrivals)
    return world
  end

  it(
    "settles around a point in a corner",
    function() settles({ size = { 40, 30 } }, { count = 120, at = rect(2, 2, 15, 26), goal = { 39.5, 29.5 } }, 60) end
  )

  it("settles along a corridor whose end it was sent to", function()
    for seed = 0, 25 do
      settles({ size = { 50, 2.5 }, seed = seed }, { count = 60, at = rect(0, 0, 25, 2.5), goal = { 49, 1.2 } }, 60)
    end
  end)

  it("settles around a point inside a wall, by field or by route", function()
    for _, count in ipairs { 5, 30 } do
      local scene = { size = { 40, 24 }, obstacles = { rect(30, 10, 4, 4) } }
      local world = settles(scene, { count = count, at = rect(2, 2, 20, 20), goal = { 32, 12 } }, 40)
      assert.equal(count, world:count { within = { 32, 12 }, radius = 6 })
    end
  end)

  it("fills a small goal and settles around it", function()
    local scene = { size = { 40, 30 }, goals = { well = rect(30, 14, 2, 2) } }
    local world = settles(scene, { count = 100, at = rect(2, 2, 15, 26), goal = "well" }, 60)
    assert.is_true(world:count { within = "well" } >= 9)
  end)

  it("moves on into a hall to make room at its door", function()
    for seed = 0, 25 do
      local world = settles({
        size = { 40, 30 },
        seed = seed,
        obstacles = { rect(20, 0, 0.2, 14), rect(20, 15.2, 0.2, 14.8) },
        goals = { hall = rect(20.2, 5, 15, 20) },
      }, { count = 80, at = rect(5, 5, 12, 20), goal = "hall" }, 100)
      assert.equal(80, world:count { within = "hall" })
    end
  end)

  for _, case in ipairs { { 15, 1, 1 }, { 50, 1.2, 1 }, { 100, 2, 0.3 }, { 200, 2, 3 } } do
    local count, width, beyond = unpack(case)
    it(("of %d all pass a door of %g m to a point %g m beyond it"):format(count, width, beyond), function()
      local side = 10 - width / 2
      local scene = { size = { 40, 20 }, obstacles = { rect(20, 0, 0.3, side), rect(20, 20 - side, 0.3, side) } }
      for seed = 0, 5 do
        scene.seed = seed
        local world = settles(scene, { count = count, at = rect(1, 1, 17, 18), goal = { 20.3 + beyond, 10 } }, 150)
        assert.equal(count, world:count { within = rect(20.3, 0, 19.7, 20) })
        assert.equal(count, world:count { within = { 20.3, 10 }, radius = 2 + 0.8 * math.sqrt(count) })
      end
    end)
  end

  it("fills a room that is too small for it, and settles outside", function()
    local scene = { size = { 24, 6 }, obstacles = { rect(20, 0, 0.3, 2.4), rect(20, 3.6, 0.3, 2.4) } }
    local world = settles(scene, { count = 100, at = rect(1, 0, 17, 6), goal = { 22, 3 } }, 200)
    assert.is_true(world:count { within = rect(20.3, 0, 3.7, 6) } >= 45)
  end)

  for _, tier in ipairs { "hero", "mid" } do
    it(("in the %s tier all get into a goal that just has room"):format(tier), function()
      for seed = 1, 12 do
        local scene = { size = { 40, 20 }, seed = seed, goals = { pen = rect(30, 7, 6, 6) } }
        local world = settles(scene, { count = 50, at = rect(1, 1, 17, 18), goal = "pen", tier = tier }, 40)
        assert.equal(50, world:count { within = "pen" })
      end
    end)
  end

  it("all arrive, one after another, at the end of a narrow goal along a wall", function()
    for seed = 1, 40 do
      local scene = support.square {
        seed = seed,
        areas = { sidewalk = { rect(0, 24, 40, 4), rect(36, 10, 4, 18) } },
        kinds = { walker = { areas = "sidewalk" } },
        spawners = { street = { kind = "walker", at = rect(0, 0, 15, 30), burst = 15, goal = "east" } },
      }
      local world = support.world(scene)
      world:step(70 * 30)
      assert.equal(15, world:count { status = "arrived" })
    end
  end)

  it("that has come to rest keeps its spots, however long a body holds one off", function()
    local scene = { size = { 40, 20 }, goals = { pen = rect(20, 6, 8, 8) } }
    local world = settles(scene, { count = 2, at = rect(1, 8, 4, 4), goal = "pen" }, 40)
    local agent = world:find()[1]
    local x, y = agent:position()
    local body = world:body { at = { x, y - 1.4 }, radius = 1 }
    for tick = 1, 150 do
      body:move(x, y - 1.4 + math.min(tick, 60) / 30)
      world:step()
    end
    assert.is_true(support.distance(agent, x, y) > 0.6)
    body:remove()
    world:step(150)
    assert.is_true(support.distance(agent, x, y) < 0.1)
  end)

  it("visits goals in proportion to their weights", function()
    local world = support.world { size = { 30, 20 }, goals = { fish = rect(2, 2, 8, 16), baker = rect(20, 2, 8, 16) } }
    local visits = { fish = 0, baker = 0 }
    world:on("arrived", function(_, _, goal) visits[goal] = visits[goal] + 1 end)
    world:spawn { count = 40, at = rect(12, 2, 6, 16), routine = { visit = { fish = 3, baker = 1 }, linger = 2 } }
    world:step(300 * 30)
    assert.near(3, visits.fish / visits.baker, 0.5)
  end)

  for _, width in ipairs { 0.7, 0.9, 1.1, 1.3, 1.6 } do
    it(("gets both ways through a long passage %g m wide"):format(width), function()
      local side = 5 - width / 2
      local world = support.world {
        size = { 32, 10 },
        obstacles = { rect(10, 0, 12, side), rect(10, 10 - side, 12, side) },
        goals = { east = rect(31, 0, 1, 10), west = rect(0, 0, 1, 10) },
      }
      world:spawn { count = 20, at = rect(3, 1, 5, 8), routine = { leave = "east" } }
      world:spawn { count = 20, at = rect(24, 1, 5, 8), routine = { leave = "west" } }
      assert(support.run_until(world, 150, function() return world:count() == 0 end), world:count() .. " are stuck")
    end)
  end
end)
