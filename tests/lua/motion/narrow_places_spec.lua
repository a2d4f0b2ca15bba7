-- Turns at passages, junctions, docks and doors in which two cannot pass.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

--- A level of 1 m tiles, from rows in which "#" is a wall.
local function tiled(rows, keys)
  local scene = keys or {}
  scene.size, scene.obstacles = { #rows[1], #rows }, scene.obstacles or {}
  for y, row in ipairs(rows) do
    for from, to in row:gmatch "()#+()" do
      table.insert(scene.obstacles, rect(from - 1, y - 1, to - from, 1))
    end
  end
  return scene
end

local function dogleg(keys)
  keys = keys or {}
  keys.goals = { west = rect(0, 0, 3, 9), east = rect(27, 0, 3, 9) }
  keys.kinds = {
    unit = { radius = 0.3 },
    leaver = { radius = 0.3, routine = { leave = "east" } },
  }
  return tiled({
    "          ##########          ",
    "          ##########          ",
    "               #####          ",
    "          #### #####          ",
    "          #### #####          ",
    "          #### #####          ",
    "          ####                ",
    "          ##########          ",
    "          ##########          ",
  }, keys)
end

local WEST, EAST = rect(4, 1, 4, 7), rect(22, 1, 4, 7)

local function x_of(agent) return (agent:position()) end

local function all_arrive(world, seconds)
  local function is_done()
    for _, agent in ipairs(world:find()) do
      if agent:status() ~= "arrived" then return false end
    end
    return true
  end
  assert(support.run_until(world, seconds, is_done), "not all have arrived")
end

--- Until all have changed sides. Returns the farthest that anyone went back once well inside, in metres.
local function change_sides(world, seconds)
  local agents, sign, farthest, retreat = world:find(), {}, {}, 0
  for _, agent in ipairs(agents) do
    sign[agent] = x_of(agent) < 15 and 1 or -1
  end
  local function is_done()
    local done = true
    for _, agent in ipairs(agents) do
      local along = (x_of(agent) - 15) * sign[agent]
      farthest[agent] = math.max(farthest[agent] or along, along)
      if farthest[agent] > -3 and along < 5 then retreat = math.max(retreat, farthest[agent] - along) end
      done = done and along > 5
    end
    return done
  end
  assert(support.run_until(world, seconds, is_done), "not all are through")
  return retreat
end

describe("a passage with bends", function()
  after_each(support.clean)

  local SIDES = {
    walkers = function(world, at, goal) world:spawn { kind = "unit", count = 6, at = at, goal = goal } end,
    heroes = function(world, at, to) world:spawn { radius = 0.3, count = 6, at = at, goal = to, tier = "hero" } end,
    ["followers of paths"] = function(world, at, goal)
      world:spawn { kind = "unit", count = 6, at = at, tags = goal }
      for _, agent in ipairs(world:find { tag = goal }) do
        agent:follow("to_" .. goal)
      end
    end,
    squads = function(world, at, goal)
      world:spawn { kind = "unit", count = 6, at = at, tags = goal }
      world:squad({ members = world:find { tag = goal } }):go(goal == "east" and 27 or 3, 4.5)
    end,
    groups = function(world, at, goal)
      world:spawn { kind = "unit", count = 6, at = at, tags = goal }
      local members = world:find { tag = goal }
      for first = 1, 4, 3 do
        world:group { unpack(members, first, first + 2) }
        members[first]:go(goal)
      end
    end,
  }
  local PATHS = {
    to_east = { points = { 8, 2.5, 14.5, 2.5, 14.5, 6.5, 28, 6.5 } },
    to_west = { points = { 22, 6.5, 14.5, 6.5, 14.5, 2.5, 2, 2.5 } },
  }
  for _, name in ipairs { "walkers", "heroes", "followers of paths", "squads", "groups" } do
    it(("lets %s through from both ends, and nobody has to back out"):format(name), function()
      local world = support.world(dogleg { paths = PATHS })
      SIDES[name](world, WEST, "east")
      SIDES[name](world, EAST, "west")
      assert.is_true(change_sides(world, 80) < 1)
    end)
  end

  it("gives one a turn against a stream that never ends", function()
    local spawners = { stream = { kind = "leaver", at = WEST, rate = 0.5 } }
    local world = support.world(dogleg { spawners = spawners })
    world:step(20 * 30)
    local loner = world:spawn { kind = "unit", at = EAST, goal = "west" }
    assert(support.run_until(world, 65, function() return x_of(loner) < 9 end))
  end)

  it("does not call a long wait moving", function()
    local world = support.world(dogleg())
    world:spawn { kind = "unit", count = 8, at = rect(6, 1, 3, 4), goal = "east" }
    local late = world:spawn { kind = "unit", at = { 29, 6.5 }, goal = "west" }
    world:step(15 * 30)
    assert.is_true(x_of(late) > 20)
    assert.equal("blocked", late:status())
    all_arrive(world, 60)
  end)

  it("is cleared by someone who stands in it, who then goes back", function()
    local world = support.world(dogleg())
    local idler = world:spawn { kind = "unit", at = { 14.5, 4.5 } }
    world:step(30)
    world:spawn { kind = "unit", count = 3, at = WEST, goal = "east" }
    assert(support.run_until(world, 40, function() return world:count { within = rect(25, 0, 5, 9) } == 3 end))
    world:step(15 * 30)
    assert.is_true(support.distance(idler, 14.5, 4.5) < 0.3)
    assert.equal("idle", idler:status())
  end)

  it("does not call back someone who was teleported while stepping out", function()
    local world = support.world(dogleg())
    local idler = world:spawn { kind = "unit", at = { 14.5, 4.5 } }
    world:spawn { kind = "unit", at = WEST, goal = "east" }
    assert(support.run_until(world, 20, function() return x_of(idler) > 16 end))
    idler:teleport(22, 1)
    world:step(30 * 30)
    assert.is_true(support.distance(idler, 22, 1) < 0.3)
  end)

  it("lets one who is too large to pass meet those who could pass each other", function()
    local world = support.world(dogleg())
    world:spawn { radius = 0.18, count = 6, at = WEST, goal = "east" }
    world:spawn { radius = 0.45, count = 2, at = EAST, goal = "west" }
    all_arrive(world, 80)
  end)

  it("goes on after a restore as it would have", function()
    local world, twin = support.world(dogleg()), support.world(dogleg(), { threads = 2 })
    world:spawn { kind = "unit", at = { 14.5, 4.5 } }
    SIDES.walkers(world, WEST, "east")
    SIDES.squads(world, EAST, "west")
    for _ = 1, 8 do
      assert(twin:restore(world:save()))
      world:step(130)
      twin:step(130)
      assert.equal(world:hash(), twin:hash())
    end
  end)
end)

describe("narrow places", function()
  after_each(support.clean)

  local CROSS = {
    "#####     #####",
    "#####     #####",
    "#####     #####",
    "####### #######",
    "####### #######",
    "   #### ####   ",
    "   #### ####   ",
    "               ",
    "   #### ####   ",
    "   #### ####   ",
    "####### #######",
    "####### #######",
    "#####     #####",
    "#####     #####",
    "#####     #####",
  }
  local ROOMS = { rect(0, 5, 3, 5), rect(5, 0, 5, 3), rect(12, 5, 3, 5), rect(5, 12, 5, 3) }

  it("order a junction, where all go straight on or turn", function()
    for turn = 1, 3 do
      local world = support.world(tiled(CROSS))
      for i, room in ipairs(ROOMS) do
        world:spawn { count = 3, radius = 0.4, at = room, goal = ROOMS[(i + turn - 1) % 4 + 1] }
      end
      all_arrive(world, 120)
    end
  end)

  it("give the next turn to the higher priority, though another has waited longer", function()
    local world = support.world(tiled(CROSS))
    world:spawn { radius = 0.4, speed = 0.7, at = { 7.5, 1.5 }, goal = { 7.5, 14.5 } }
    world:step(3 * 30)
    local common = world:spawn { radius = 0.4, priority = 0.2, at = { 2, 7.5 }, goal = { 7.5, 0.5 } }
    world:step(30)
    local noble = world:spawn { radius = 0.4, priority = 0.9, at = { 7.5, 13.5 }, goal = { 0.5, 7.5 } }
    assert(support.run_until(world, 60, function() return noble:status() == "arrived" end))
    assert.not_equal("arrived", common:status())
  end)

  it("sort those who are sent into a dead end, the deepest last", function()
    local world =
      support.world(tiled { "     #######", "     #######", "            ", "     #######", "     #######" })
    local agents = {}
    for i = 1, 3 do
      agents[i] = world:spawn { radius = 0.35, at = { 1, 0.5 + i }, goal = { 5.5 + 2 * i, 2.5 } }
      all_arrive(world, 60)
    end
    world:step(40 * 30)
    for i, agent in ipairs(agents) do
      assert.is_true(support.distance(agent, 5.5 + 2 * i, 2.5) < 0.3)
    end
  end)

  it("serve everyone in turn at a dock one body wide", function()
    local rows = {
      "            ##",
      "            ##",
      "            ##",
      "              ",
      "            ##",
      "            ##",
      "            ##",
    }
    local world = support.world(tiled(rows, { goals = { dock = rect(13, 3, 1, 1), pit = rect(0, 0, 3, 7) } }))
    local loads = {}
    world:on("arrived", function(_, agent, goal)
      loads[agent] = (loads[agent] or 0) + (goal == "dock" and 1 or 0)
      agent:go(goal == "dock" and "pit" or "dock")
    end)
    world:spawn { count = 8, radius = 0.35, at = rect(3, 0, 6, 7), goal = "dock" }
    world:step(150 * 30)
    for _, agent in ipairs(world:find()) do
      assert.is_true(loads[agent] >= 2)
    end
  end)

  it("pass one every 1.8 s at a door that only just fits, so no arch lasts", function()
    local seconds = 0
    for seed = 1, 3 do
      local world = support.world {
        seed = seed,
        size = { 12, 6 },
        obstacles = { rect(6, 0, 0.2, 2.7), rect(6, 3.21, 0.2, 2.79) },
        goals = { out = rect(11, 0, 1, 6) },
      }
      world:spawn { count = 40, at = rect(0, 0, 5.5, 6), routine = { leave = "out" } }
      assert(support.run_until(world, 120, function() return world:count() == 0 end))
      seconds = seconds + world:time()
    end
    assert.is_true(seconds < 1.8 * 3 * 40, seconds)
  end)

  it("become one way where crowds lock, though two could pass", function()
    local world = support.world {
      size = { 36, 16 },
      obstacles = { rect(17, 0, 2, 7), rect(17, 9.2, 2, 6.8) },
      goals = { west = rect(0, 0, 1, 16), east = rect(35, 0, 1, 16) },
    }
    world:spawn { count = 60, radius = 0.5, at = rect(3, 1, 13, 14), routine = { leave = "east" } }
    world:spawn { count = 60, radius = 0.5, at = rect(20, 1, 13, 14), routine = { leave = "west" } }
    assert(support.run_until(world, 170, function() return world:count() == 0 end))
  end)

  it("do not include a busy street once the cart that stalled in it has gone", function()
    local world = support.world {
      size = { 60, 20 },
      obstacles = { rect(20, 0, 20, 7.75), rect(20, 12.25, 20, 7.75) },
      goals = { west = rect(0, 0, 2, 20), east = rect(58, 0, 2, 20) },
      kinds = { eastward = { routine = { leave = "east" } }, westward = { routine = { leave = "west" } } },
      spawners = {
        west = { kind = "eastward", at = rect(3, 2, 3, 16), rate = 1, count = 200 },
        east = { kind = "westward", at = rect(54, 2, 3, 16), rate = 1, count = 200 },
      },
    }
    local blockers = {
      world:spawn { at = { 28, 10 }, radius = 0.7, goal = "east" },
      world:body { at = { 30, 9.3 }, radius = 0.3 },
      world:body { at = { 30, 10.7 }, radius = 0.3 },
    }
    world:step(45 * 30)
    for _, blocker in ipairs(blockers) do
      blocker:remove()
    end
    world:step(30 * 30)
    assert.is_false(support.run_until(world, 40, function() return world:count { status = "blocked" } > 5 end))
    assert.is_true(world:count() > 60)
  end)
end)
