local support = require "tests.lua.support"
local throng = require "throng"

local rect, line = throng.rect, throng.line

local ROOM = rect(0, 0, 12, 12)

--- A room in the corner of a yard, with a door of that width in its east wall.
local function room_with_door(width)
  local world = support.world {
    size = { 40, 24 },
    obstacles = {
      line { 12, 0, 12, 6 - width / 2, width = 0.3 },
      line { 12, 6 + width / 2, 12, 12, 0, 12, width = 0.3 },
    },
    goals = { desk = rect(1, 1, 10, 10) },
  }
  world:spawn { at = { rect(1, 1, 10, 2), rect(1, 9, 10, 2), rect(0.5, 3, 1.5, 6) }, count = 30, goal = "desk" }
  world:step(30)
  return world
end

describe("the scared", function()
  for _, radius in ipairs { 13, 100 } do
    it(("leave a room by its door, and keep off the danger, at a radius of %d m"):format(radius), function()
      local world = room_with_door(1.4)
      local was = {}
      for _, agent in ipairs(world:find { within = { 6, 6 }, radius = 2.5 }) do
        agent:remove()
      end
      world:scare({ 6, 6 }, { radius = radius, duration = 60 })
      while world:time() < 25 do
        world:step(3)
        was[#was + 1] = world:count { within = { 6, 6 }, radius = 0.8 }
      end
      assert.equal(0, math.max(unpack(was)))
      assert.equal(0, world:count { within = ROOM })
    end)
  end

  it("go on after a load as they would have, and back to their goal when it is over", function()
    local world = room_with_door(1.4)
    world:scare({ 6, 6 }, { radius = 13, duration = 15 })
    world:step(45)
    local saved = world:save()
    world:step(60)
    local hash = world:hash()
    world:restore(saved)
    world:step(60)
    assert.equal(hash, world:hash())
    world:step(90 * 30)
    assert.equal(30, world:count { within = ROOM })
  end)

  it("stand off in a room with no way out", function()
    local world = room_with_door(0)
    world:scare({ 6, 6 }, { radius = 13, duration = 60 })
    world:step(20 * 30)
    assert.equal(0, world:count { within = { 6, 6 }, radius = 3 })
    for person in world:visible() do
      assert.is_true(person.speed < 0.5)
    end
  end)

  for _, duration in ipairs { 0.5, 60 } do
    it(("do not pass the danger for a wall that is little farther off, in a scare of %g s"):format(duration), function()
      local world = support.world { size = { 20, 10 } }
      local agent, nearby = world:spawn { at = { 3, 3 } }, world:spawn { at = { 6.6, 4.8 } }
      world:scare({ 8, 3 }, { duration = duration })
      assert.is_false(support.run_until(world, 4, function() return agent:position() > 4 or nearby:position() > 8 end))
      assert.is_true(support.distance(agent, 8, 3) > 6)
    end)
  end

  it("do not run for a door in which the danger stands", function()
    local world = room_with_door(1.4)
    world:scare({ 12, 6 }, { radius = 14, duration = 60 })
    world:step(5 * 30)
    for _ = 1, 40 do
      world:step(10)
      assert.equal(0, world:count { within = { 12, 6 }, radius = 2 })
    end
  end)
end)

describe("one who flees", function()
  it("slips out of a corner, along the fence", function()
    local world = support.world {
      size = { 16, 16 },
      kinds = { sheep = { speed = 2.4, steering = { flee = { radius = 6 } } } },
    }
    local sheep, wolf = world:spawn { kind = "sheep", at = { 13, 13 } }, world:body { at = { 9, 9 } }
    while world:time() < 40 do
      local distance = select(2, world:nearest(wolf))
      assert.is_true(distance > 0.8)
      local x, y = wolf:position()
      local to_x, to_y = sheep:position()
      wolf:move(x + (to_x - x) / distance * 0.04, y + (to_y - y) / distance * 0.04)
      world:step()
    end
  end)
end)
