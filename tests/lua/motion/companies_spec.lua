-- Dozens who are sent to one point of a large level share a route, and a horde shares coarse fields to its quarry.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local function all_arrived(world, count)
  return function() return world:count { status = "arrived" } == count end
end

describe("a company on a large level", function()
  local world

  local function muster(at, goal, count)
    world:spawn { at = at, count = count or 40, speed = 3, radius = 0.3, goal = goal }
    return world:find {}
  end

  before_each(function()
    local walls = { rect(60, 0, 4, 110), rect(110, 70, 4, 130) }
    world = support.world { size = { 200, 200 }, obstacles = walls }
  end)
  after_each(support.clean)

  it("rounds two corners as a band, with no field and in little more than the shortest time", function()
    local units = muster(throng.circle(30, 70, 10), { 150, 100 })
    local length = select(2, world:path({ 30, 70 }, { 150, 100 }))
    local passed_at, lowest, highest = {}, math.huge, 0
    assert.is_true(support.run_until(world, 1.15 * (length + 10) / 3 + 5, function()
      for _, unit in ipairs(units) do
        local x, y = unit:position()
        if x > 62 and not passed_at[unit] then
          passed_at[unit], lowest, highest = true, math.min(lowest, y), math.max(highest, y)
        end
      end
      return all_arrived(world, 40)()
    end))
    assert.equal(0, world:stats().fields)
    assert.is_true(highest - lowest > 1.2)
  end)

  it("has all its ways within half a second", function()
    world:step()
    muster(throng.circle(30, 70, 10), { 150, 100 }, 70)
    world:step(15)
    assert.equal(0, world:stats().routes_pending)
  end)

  it("splits where its members' shortest ways part", function()
    world = support.world { size = { 200, 200 }, obstacles = { rect(100, 20, 4, 160) } }
    world:step()
    muster(throng.circle(90, 30, 5), { 115, 100 }, 20)
    local units = muster(throng.circle(90, 170, 5), { 115, 100 }, 20)
    assert.is_true(support.run_until(world, 50, all_arrived(world, #units)))
  end)

  it("goes round a wall that is built across its way, and is told when there is none left", function()
    muster(throng.circle(30, 70, 10), { 150, 100 })
    world:step(150)
    world:obstacle("wall", rect(80, 60, 2, 70))
    world:step(600)
    assert.equal(0, world:count { status = { "blocked", "unreachable" } })
    world:obstacle("seal", rect(110, 0, 4, 70))
    assert.is_true(support.run_until(world, 5, function() return world:count { status = "unreachable" } == 40 end))
    world:obstacle("seal", false)
    assert.is_true(support.run_until(world, 70, all_arrived(world, 40)))
  end)

  it("finds its way among posts and through a door", function()
    local obstacles = { rect(100, 0, 1, 99), rect(100, 100.6, 1, 100) }
    for i = 0, 63 do
      obstacles[#obstacles + 1] = throng.circle(55 + i % 8 * 5, 63 + math.floor(i / 8) * 5 + i % 3, 0.3 + i % 4 * 0.3)
    end
    world = support.world { size = { 200, 200 }, obstacles = obstacles }
    muster(throng.circle(35, 65, 10), { 130, 60 })
    assert.is_true(support.run_until(world, 85, all_arrived(world, 40)))
  end)

  it("takes a field through a warren", function()
    local baffles = {}
    for i = 0, 5 do
      baffles[#baffles + 1] = rect(50 + 8 * i, 0, 1, 95 + i % 2 * 8)
      baffles[#baffles + 1] = rect(50 + 8 * i, 96 + i % 2 * 8, 1, 104)
    end
    world = support.world { size = { 200, 200 }, obstacles = baffles }
    muster(throng.circle(35, 95, 8), { 120, 100 }, 20)
    world:step(30)
    assert.equal(1, world:stats().fields)
    assert.is_true(support.run_until(world, 90, all_arrived(world, 20)))
  end)

  it("goes on from a save as it did, while its members are still asking the way", function()
    world:step()
    muster(throng.circle(30, 70, 10), { 150, 100 })
    local saves = {}
    for tick = 1, 8 do
      world:step()
      saves[tick] = world:save()
    end
    world:step(100)
    local hash = world:hash()
    for tick, saved in ipairs(saves) do
      assert(world:restore(saved))
      world:step(108 - tick)
      assert.equal(hash, world:hash())
    end
  end)
end)

describe("companies and a horde", function()
  after_each(support.clean)

  it("give the same bits on any number of threads #threads", function()
    local function hash_on(threads)
      local scene = { size = { 200, 200 }, obstacles = { rect(60, 0, 4, 110), rect(110, 70, 4, 130) } }
      local world = support.world(scene, { threads = threads })
      local quarry = world:body { at = { 90, 20 } }
      world:spawn { at = rect(0, 0, 55, 200), count = 2500, goal = quarry }
      for tick = 1, 120 do
        if tick % 30 == 0 then world:spawn { at = rect(120, tick, 20, 20), count = 30, goal = { 30, tick } } end
        quarry:move(90, 20 + tick / 5)
        world:step()
      end
      return world:hash()
    end
    assert.equal(hash_on(1), hash_on(3))
  end)
end)

describe("a horde behind a wall", function()
  local world, quarry

  before_each(function()
    world = support.world { size = { 160, 160 }, obstacles = { rect(70, 30, 2, 100) } }
    quarry = world:body { at = { 110, 50 } }
    world:spawn { at = rect(30, 70, 20, 20), count = 300, speed = 1.5, goal = quarry }
  end)
  after_each(support.clean)

  local function run(ticks)
    for _ = 1, ticks do
      local x, y = quarry:position()
      quarry:move(x, math.min(y + 0.2, 150))
      world:step()
    end
  end

  it("turns after a quarry that runs to the wall's other end", function()
    run(900)
    assert.equal(0, world:count { within = rect(0, 0, 160, 70) })
    run(2700)
    assert.equal(300, world:count { within = rect(72, 120, 88, 40) })
  end)

  it("stops within two seconds of its quarry's removal", function()
    run(150)
    quarry:remove()
    world:step(60)
    assert.equal(0, world:count { status = "moving" })
  end)

  it("goes on from a save as it did", function()
    run(100)
    local saved = world:save()
    run(100)
    local hash = world:hash()
    assert(world:restore(saved))
    run(100)
    assert.equal(hash, world:hash())
  end)
end)
