-- Doors and jams hold the background up as they do the mid tier, so that no outcome depends on where the player is.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local PEOPLE = 400

--- A hall of 32 by 24 m, whose east wall lies on the border of two cells and has two doors.
local function hall(width, depth)
  return {
    size = { 50, 24 },
    obstacles = {
      rect(32, 0, depth, 6 - width / 2),
      rect(32, 6 + width / 2, depth, 10 - width),
      rect(32, 16 + width / 2, depth, 8 - width / 2),
    },
    goals = { out = rect(46, 0, 4, 24) },
  }
end

local function evacuate(scene, tier, traits, options)
  scene.kinds = { leaver = traits or {} }
  scene.kinds.leaver.routine = { leave = "out" }
  local world = support.world(scene, options)
  world:spawn { at = rect(12, 1, 19, 22), kind = "leaver", count = PEOPLE, tier = tier }
  return world
end

local function seconds_to_empty(world)
  assert.is_true(support.run_until(world, 300, function() return world:count() == 0 end))
  return world:time()
end

after_each(support.clean)

describe("an evacuation takes as long in the background as in the mid tier", function()
  local exits = { size = { 36, 24 }, goals = { out = { rect(35.5, 5, 0.5, 1.5), rect(35.5, 17, 0.5, 1.5) } } }
  local tiles = { size = { 50, 24 }, obstacles = {}, goals = { out = rect(46, 0, 4, 24) } }
  for y = 0, 23 do
    if y % 8 ~= 4 then table.insert(tiles.obstacles, rect(34, y, 1, 1)) end
  end
  for _, case in ipairs {
    { "through gaps in a wall of tiles", tiles },
    { "through narrow doors", hall(1, 0.3) },
    { "through wide passages", hall(2, 8) },
    { "at a run", hall(1.2, 0.3), { speed = 3 } },
    { "by small exits that have no doorposts", exits },
  } do
    it(case[1], function()
      local mid = seconds_to_empty(evacuate(case[2], "mid", case[3]))
      assert.near(mid, seconds_to_empty(evacuate(case[2], "background", case[3])), 0.2 * mid)
      local remote = evacuate(case[2], "background", case[3])
      remote:focus(-500, 0)
      assert.near(mid, seconds_to_empty(remote), 0.2 * mid)
    end)
  end
end)

describe("a row of turnstiles", function()
  it("is used evenly by a crowd in the background, but for one that leads elsewhere", function()
    local scene = { size = { 50, 24 }, goals = { out = rect(46, 0, 4, 24) } }
    scene.obstacles =
      { rect(32, 0, 1.5, 9), rect(32, 15.2, 1.5, 8.8), rect(32, 13.9, 6, 0.3), rect(38, 13.9, 0.3, 1.6) }
    table.insert(scene.obstacles, rect(32, 15.2, 6, 0.3))
    for y = 10, 13, 1.3 do
      table.insert(scene.obstacles, rect(32, y, 1.5, 0.3))
    end
    local world, lanes, counts = evacuate(scene, "background"), {}, { 0, 0, 0, 0, 0 }
    while world:count() > 0 and world:time() < 200 do
      world:step(10)
      for now in world:visible { x = 32.5, y = 9, w = 1, h = 6.2 } do
        lanes[now.id] = math.floor((now.y - 8.85) / 1.3) + 1
      end
    end
    for _, lane in pairs(lanes) do
      counts[lane] = counts[lane] + 1
    end
    assert.is_true(math.min(unpack(counts, 1, 4)) > PEOPLE / 8, table.concat(counts, " "))
    assert.equal(0, counts[5])
  end)
end)

describe("a jam in the background", function()
  it("spreads back from its door, and is no denser than people can stand", function()
    local world = evacuate(hall(0.8, 0.3), "background")
    world:step(30 * 30)
    assert.is_true(world:count { within = rect(0, 0, 32, 24) } > PEOPLE / 2)
    for x = 12, 28 do
      for y = 0, 20 do
        assert.is_true(world:count { within = rect(x, y, 4, 4) } <= 6 * 16)
      end
    end
  end)

  it("does not lock when two crowds meet in a door", function()
    local scene = hall(1.2, 0.3)
    scene.goals.back = rect(0, 0, 8, 24)
    local world = evacuate(scene, "background")
    world:spawn { at = rect(33, 1, 12, 22), count = PEOPLE, goal = "back", tier = "background" }
    assert.is_true(support.run_until(world, 300, function() return world:count { status = "moving" } == 0 end))
    assert.equal(PEOPLE, world:count { status = "arrived" })
  end)

  it("holds up nobody who has no contacts", function()
    local ghosts = evacuate(hall(0.8, 0.3), "background", { contacts = false, avoidance = "none" })
    assert.is_true(seconds_to_empty(ghosts) < 50)
  end)

  it("runs alike on any threads and back end, and from a snapshot #threads", function()
    local one = evacuate(hall(1, 0.3), "background", nil, { simd = "scalar" })
    local other = evacuate(hall(1, 0.3), "background", nil, { threads = 3 })
    support.alike_across_a_restore(one, other, 607, 40, 700)
  end)
end)
