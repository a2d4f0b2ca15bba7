local support = require "tests.lua.support"
local throng = require "throng"

local rect = throng.rect

--- The docks are the east quarter of a 200 m strip, and keep up 30 dockers.
local function port(docks, dockers)
  local spawner = { kind = "docker", at = rect(160, 2, 30, 16), count = 30, district = "docks", prefill = true }
  for key, value in pairs(dockers or {}) do
    spawner[key] = value
  end
  return {
    size = { 200, 20 },
    goals = { crane = rect(195, 8, 2, 2), town = rect(2, 8, 2, 2) },
    kinds = { docker = {} },
    districts = { docks = docks or { shape = rect(150, 0, 50, 20), load_within = 30 } },
    spawners = { dockers = spawner },
  }
end

local function loaded_with_focus_at(world, x, index)
  world:focus(x, 10, index)
  world:step(3)
  return world:is_loaded("docks")
end

describe("a district", function()
  after_each(support.clean)

  it("starts loaded without a focus, or without a distance", function()
    local world = support.world(port())
    world:step()
    assert.equal(30, world:count())
    assert.is_true(loaded_with_focus_at(support.world(port(rect(150, 0, 50, 20))), 0))
  end)

  it("never fills while the focus starts far away", function()
    local world = support.world(port())
    local spawned = support.record(world, "spawned")
    assert.is_false(loaded_with_focus_at(world, 10))
    assert.equal(0, #spawned)
  end)

  it("follows the nearest focus, with hysteresis, and fills again at once", function()
    local world = support.world(port())
    assert.is_false(loaded_with_focus_at(world, 119))
    local loads, unloads = support.record(world, "loaded"), support.record(world, "unloaded")
    for _ = 1, 3 do
      assert.is_true(loaded_with_focus_at(world, 121))
      assert.is_true(loaded_with_focus_at(world, 117))
    end
    assert.equal(30, world:count())
    assert.is_true(loaded_with_focus_at(world, 125, 2))
    assert.is_true(loaded_with_focus_at(world, 10))
    assert.is_false(loaded_with_focus_at(world, 115, 2))
    assert.equal(0, world:count())
    assert.same({ { "docks" } }, loads)
    assert.same({ { "docks" } }, unloads)
    assert.is_true(loaded_with_focus_at(world, 150))
    assert.equal(30, world:count())
  end)

  it("obeys a call until the next crossing", function()
    local world = support.world(port())
    world:focus(10, 10)
    world:load("docks")
    assert.is_true(loaded_with_focus_at(world, 20))
    assert.is_true(loaded_with_focus_at(world, 140))
    world:unload("docks")
    assert.is_false(loaded_with_focus_at(world, 160))
    assert.is_false(loaded_with_focus_at(world, 20))
    assert.is_true(loaded_with_focus_at(world, 140))
  end)

  it("takes those in it and its strays, but not the pinned, bodies, or strays in sight", function()
    local world = support.world(port())
    world:step()
    local dockers = world:find()
    local pinned, in_sight, stray = dockers[1], dockers[2], dockers[3]
    pinned:pin("foreman")
    in_sight:teleport { 30, 10 }
    stray:teleport { 100, 10 }
    local visitor, townsman = world:spawn { at = { 155, 10 } }, world:spawn { at = { 100, 5 } }
    local body = world:body { at = { 152, 10 } }
    local removed = support.record(world, "removed")
    assert.is_false(loaded_with_focus_at(world, 10))
    assert.equal(29, #removed)
    for _, values in ipairs(removed) do
      assert.equal("unloaded", values[2])
    end
    assert.is_true(pinned:alive() and in_sight:alive() and townsman:alive() and body:alive())
    assert.is_false(stray:alive() or visitor:alive())
    world:load("docks")
    world:step(3)
    assert.equal(30, world:count { kind = "docker" })
  end)

  it("drops the idle fields of its goals, and a pinned agent still finds its way", function()
    local scene = port(nil, { count = 0 })
    scene.obstacles = { rect(180, 4, 1, 12) }
    scene.goals.pier = rect(170, 1, 2, 2)
    local world = support.world(scene)
    local courier = world:spawn { at = { 172, 10 }, goal = "crane" }
    local idler = world:spawn { at = { 10, 10 }, goal = "town" }
    world:spawn { at = { 160, 10 }, goal = "pier" }
    world:step()
    idler:stop()
    courier:pin("courier")
    assert.equal(3, world:stats().fields)
    world:unload("docks")
    world:step()
    assert.equal(2, world:stats().fields)
    assert.is_true(support.run_until(world, 30, function() return courier:status() == "arrived" end))
  end)

  it("keeps its state through a reload, and follows a new distance", function()
    local world = support.world(port())
    assert.is_false(loaded_with_focus_at(world, 100))
    assert.is_true(world:apply(port { shape = rect(150, 0, 50, 20), load_within = 40 }))
    assert.is_false(loaded_with_focus_at(world, 100))
    world:district("docks", { load_within = 60 })
    assert.is_true(loaded_with_focus_at(world, 100))
    assert.is_false(loaded_with_focus_at(world, 10))
    world:district("docks", { load_within = false })
    assert.is_true(loaded_with_focus_at(world, 10))
    assert.same({ "docks" }, world:names("district"))
  end)

  it("measures in the scene's unit", function()
    local scene = port()
    scene.meter, scene.spawners = 2, nil
    local world = support.world(scene)
    assert.is_true(loaded_with_focus_at(world, 121))
    assert.is_true(loaded_with_focus_at(world, 113))
    assert.is_false(loaded_with_focus_at(world, 111))
  end)

  it("names what is wrong", function()
    local world = support.world(port())
    support.refuses(function() world:load("dock") end, "no district is named 'dock'", "docks")
    support.refuses(function() world:district("docks", { load_within = -1 }) end, "load_within")
    local ok, message = world:apply(port(nil, { district = "dokcs" }))
    assert.is_nil(ok)
    support.contains(message, "spawners.dockers.district", "docks")
  end)
end)

describe("a district's burst", function()
  after_each(support.clean)

  it("comes back with it, less those who had gone", function()
    local world = support.world {
      size = { 40, 30 },
      districts = { camp = throng.rect(0, 0, 20, 30) },
      spawners = { bandits = { at = throng.rect(2, 2, 10, 10), burst = 12, district = "camp" } },
    }
    world:step(60)
    world:find()[1]:remove()
    world:find()[1]:pin()
    for _ = 1, 2 do
      world:unload("camp")
      assert(world:restore(world:save()))
      world:step(60)
      assert.equal(1, world:count())
      world:load("camp")
      world:step(60)
      assert.equal(11, world:count())
    end
  end)
end)
