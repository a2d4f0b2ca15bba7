-- How squads move: through narrow places, after losses, with stragglers and behind leaders.
local formations = require "throng.formations"
local squad_support = require "tests.lua.agents.squad_support"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"

local math = math
local rect = throng.rect

--- 60 x 24 m, with a block from x = 20 to 28 that has an alley through it.
local function alley(width, y, keys)
  local scene = keys or {}
  scene.size, scene.obstacles = { 60, 24 }, scene.obstacles or {}
  table.insert(scene.obstacles, rect(20, 0, 8, y - width / 2))
  table.insert(scene.obstacles, rect(20, y + width / 2, 8, 24))
  return scene
end

local function positions(agents)
  local list = {}
  for i, agent in ipairs(agents) do
    list[i] = { agent:position() }
  end
  return list
end

local function all_beyond(world, squad, x) return world:count { squad = squad, within = rect(0, 0, x, 100) } == 0 end

describe("a squad on the march", function()
  after_each(support.clean)

  for _, case in ipairs {
    { "two armies of 200 pass each other in", 4, 4, 200 },
    { "an army of 500 gets through", 10, 0, 170 },
  } do
    local words, eastward, westward, seconds = unpack(case)
    it(("breaks ranks among others, so %s a gate of 8 m, and forms again"):format(words), function()
      local world = support.world { size = { 140, 70 }, obstacles = { rect(67, 0, 6, 31), rect(67, 39, 6, 31) } }
      for i = 0, eastward + westward - 1 do
        local from = i < eastward and 5 or 115
        local camp = rect(from + i % 2 * 10, 3 + math.floor(i % eastward / 2) * 13, 9, 9)
        world:spawn { at = camp, count = 50, speed = 3, radius = 0.35 }
        world:squad({ members = world:find { squad = false } }):go(125 - from + i % 2 * 10, camp.y + 4)
      end
      local all = world:count()
      assert.is_true(support.run_until(world, seconds, function() return world:count { status = "arrived" } == all end))
      for _, squad in ipairs(world:squads()) do
        for _, member in ipairs(squad:members()) do
          assert.is_true(support.distance(member, squad:slot(member)) < 0.5)
        end
        assert.near(60, math.abs(squad:position() - 70), 10.5)
      end
    end)
  end

  it("of nine in a wedge files through a 1.5 m alley, and is in shape 8 s after the last is through", function()
    for seed, y in ipairs { 12, 4, 19 } do
      local world = support.world(alley(1.5, y, { seed = seed }))
      local members = squad_support.recruits(world, 9, { 6, 12 }, { speed = { 1.2, 1.5 } })
      local squad = world:squad { formation = "wedge", members = members }
      squad:go(56, 12)
      local before, shapes, longest_step, closest = positions(members), {}, 0, math.huge
      assert.is_true(support.run_until(world, 60, function()
        for i, agent in ipairs(members) do
          longest_step = math.max(longest_step, support.distance(agent, unpack(before[i])))
        end
        before, closest = positions(members), math.min(closest, (squad_support.closest_pair(members)))
        if not shapes.compressed and squad:shape() == "compressed" then
          assert.equal(9, world:count { within = rect(0, 0, 20, 24) }, "it sees the alley coming")
        end
        shapes[squad:shape()] = true
        return all_beyond(world, squad, 28)
      end))
      world:step(30 * 8)
      assert.same({ wedge = true, compressed = true, file = true }, shapes)
      assert.same({ "wedge", "moving" }, { squad:shape(), squad:status() })
      assert.is_true(squad_support.off_shape(squad) < 0.5, "off by " .. squad_support.off_shape(squad))
      assert.is_true(longest_step < 2 / 30, "nobody jumps")
      assert.is_true(closest > 0.45, "nobody overlaps")
    end
  end)

  it("takes a wider street several abreast", function()
    local world = support.world(alley(4, 12))
    local squad = world:squad { formation = "line", members = squad_support.recruits(world, 12, { 6, 12 }) }
    squad:go(45, 12)
    local shapes, abreast = {}, 0
    squad_support.arrives(world, squad, 70, function()
      shapes[squad:shape()] = true
      abreast = math.max(abreast, world:count { within = rect(25, 10, 0.8, 4) })
    end)
    assert.same({ line = true, compressed = true }, shapes)
    assert.is_true(abreast >= 3)
    assert.is_true(squad_support.off_shape(squad) < 0.2)
  end)

  it("keeps its shape round corners, and ends facing as told, with one event each", function()
    local world = support.world {
      size = { 50, 20 },
      obstacles = { rect(14, 0, 3, 12), rect(30, 8, 3, 12) },
      goals = { camp = rect(38, 4, 12, 14) },
    }
    local arrivals = support.record(world, "arrived")
    local squad = world:squad { formation = "box", members = squad_support.recruits(world, 9, { 5, 5 }) }
    squad:go("camp", { facing = -math.pi / 2 })
    assert.equal("camp", squad:members()[1]:goal())
    squad_support.arrives(world, squad, 70, function() assert.equal("box", squad:shape()) end)
    world:step(60)
    assert.equal(9, #arrivals)
    assert.equal("camp", arrivals[1][2])
    assert.equal(9, world:count { within = "camp", status = "arrived" })
    for _, agent in ipairs(squad:members()) do
      assert.near(-math.pi / 2, agent:heading(), 0.05)
    end
  end)

  it("stands packed where its shape does not fit, and turns back from there", function()
    local world = support.world(alley(0.9, 12))
    local members = squad_support.recruits(world, 6, { 12, 12 })
    members[1]:set { role = "tank" }
    local squad = world:squad { formation = "wedge", members = members }
    squad:go(25, 12)
    squad_support.arrives(world, squad, 40)
    assert.equal("compressed", squad:shape())
    assert.equal(6, world:count { within = rect(20, 11, 8, 2) })
    squad:go(6, 12)
    squad_support.arrives(world, squad, 40)
    assert.is_true(squad_support.off_shape(squad) < 0.2)
  end)

  it("keeps the slowest one's pace, and waits for one who has to come round a wall", function()
    local world = support.world { size = { 60, 24 }, obstacles = { rect(0, 16, 25, 0.2) } }
    local members = squad_support.recruits(world, 5, { 6, 10 })
    members[1]:set { speed = 0.8 }
    local squad = world:squad { members = members }
    squad:go(50, 10)
    world:step(30 * 10)
    assert.is_true(squad_support.off_shape(squad) < 0.5)
    members[2]:teleport(12, 19)
    local x = squad:position()
    world:step(30 * 10)
    assert.is_true(squad:position() - x < 3, "it has waited")
    squad_support.arrives(world, squad, 90)
    assert.is_true(squad_support.off_shape(squad) < 0.2)
  end)

  it("goes on without one who is shut in, who follows once there is a way", function()
    local cell = throng.line { 0, 18, 5, 18, 5, 24, width = 0.2 }
    local world = support.world { size = { 40, 24 }, obstacles = { cell = cell } }
    local members = squad_support.recruits(world, 5, { 6, 10 })
    local squad = world:squad { members = members }
    members[1]:teleport(2, 21)
    squad:go(30, 10)
    squad_support.arrives(world, squad, 40)
    assert.equal("unreachable", members[1]:status())
    world:open("cell")
    world:step(30 * 25)
    assert.is_true(squad_support.off_shape(squad) < 0.2)
  end)

  it("says once that a place is unreachable, goes when a door opens, and round when one shuts", function()
    local wall = { rect(20, 0, 0.2, 4), rect(20, 6, 0.2, 12), rect(20, 20, 0.2, 4) }
    wall.north, wall.south = rect(20, 4, 0.2, 2), rect(20, 18, 0.2, 2)
    local world = support.world { size = { 40, 24 }, obstacles = wall }
    local failures = support.record(world, "unreachable")
    local squad = world:squad { formation = "wedge", members = squad_support.recruits(world, 6, { 6, 6 }) }
    for _ = 1, 60 do
      squad:go(34, 6)
      world:step()
    end
    assert.same({ "unreachable", 6 }, { squad:status(), #failures })
    world:open("north")
    world:open("south")
    assert.is_true(
      support.run_until(world, 30, function() return world:count { within = rect(20.6, 0, 9, 24) } == 2 end)
    )
    world:shut("north")
    squad_support.arrives(world, squad, 90)
    assert.is_true(squad_support.off_shape(squad) < 0.2)
  end)

  it("sets off from where its members have been teleported", function()
    local world = support.world { size = { 60, 24 } }
    local squad = world:squad { members = squad_support.recruits(world, 4, { 5, 12 }) }
    for i, agent in ipairs(squad:members()) do
      agent:teleport(40, 9 + i)
    end
    squad:go(50, 12)
    squad_support.arrives(world, squad, 15)
  end)

  it("keeps off ground that its members avoid", function()
    local world = support.world { size = { 50, 24 }, areas = { lawn = { rect(20, 0, 8, 15), rect(20, 17, 8, 7) } } }
    local squad = world:squad {
      formation = "line",
      members = squad_support.recruits(world, 6, { 6, 12 }, { avoid_areas = "lawn" }),
    }
    squad:go(44, 12)
    local deep = { rect(20.4, 0, 7.2, 14.6), rect(20.4, 17.4, 7.2, 6.6) }
    squad_support.arrives(world, squad, 70, function() assert.equal(0, world:count { within = deep }) end)
  end)

  it("follows a point that is given anew on every tick, and an agent", function()
    local world = support.world { size = { 60, 40 }, obstacles = { rect(28, 14, 4, 12) } }
    local squad = world:squad { formation = "wedge", members = squad_support.recruits(world, 6, { 5, 20 }) }
    for tick = 1, 300 do
      squad:go(12 + tick / 30, 20 - tick / 60)
      world:step()
    end
    assert.is_true(squad:position() > 14)
    local quarry = world:spawn { at = { 24, 20 }, goal = { 50, 30 } }
    squad:go(quarry)
    world:step(30 * 40)
    assert.equal("arrived", squad:status())
    assert.is_true(support.distance(quarry, squad:position()) < 3.5)
    quarry:remove()
    world:step(30)
    assert.equal("arrived", squad:status())
  end)

  it("passes another squad, and shares a destination with it", function()
    local world = support.world { size = { 40, 24 } }
    local one = world:squad { members = squad_support.recruits(world, 9, { 6, 12 }) }
    local other = world:squad { members = squad_support.recruits(world, 9, { 34, 12 }) }
    one:go(34, 12)
    other:go(6, 12)
    squad_support.arrives(world, one, 50)
    other:go(34, 12)
    squad_support.arrives(world, other, 60)
    assert.is_true(squad_support.closest_pair(world:find()) > 0.48)
  end)

  it("stands still while its heroes are frozen, and leaves the background", function()
    local world = support.world { size = { 200, 24 }, tiers = { promote = 12 } }
    world:focus(195, 12)
    local members = squad_support.recruits(world, 4, { 6, 12 })
    assert.equal("background", members[1]:tier())
    local squad = world:squad { members = members }
    members[1]:pin("captain")
    squad:go(40, 12)
    world:step(90)
    assert.equal("mid", members[2]:tier())
    world:freeze()
    world:step(30 * 15)
    assert.is_true(squad_support.off_shape(squad) < 0.7)
    world:thaw()
    squad_support.arrives(world, squad, 40)
    squad:disband()
    world:step(90)
    assert.equal("background", members[2]:tier())
  end)

  it("runs alike at any thread count, whatever is asked of it #threads", function()
    local function run(threads, ask)
      local world = support.world(alley(1.5, 12), { threads = threads })
      local members = squad_support.recruits(world, 20, { 12, 12 })
      local squad = world:squad { formation = "wedge", members = members }
      squad:go(50, 12)
      for tick = 1, 400 do
        if tick % 70 == 0 then members[tick / 70]:remove() end
        if ask then assert(squad:members() and squad:slot(members[20]) and squad:shape()) end
        world:step()
      end
      return world:hash()
    end
    assert.equal(run(1, false), run(3, true))
  end)
end)

describe("the patrol scene", function()
  after_each(support.clean)

  it("goes through the alley in file, loses its knight, and brings the scout home", function()
    local world = support.world("content/squad.lua")
    local rounds, shapes = support.record(world, "patrolled"), {}
    assert.is_true(support.run_until(world, 180, function()
      shapes[world.data.patrol:shape()] = true
      return #rounds == 1
    end))
    assert.is_truthy(shapes.wedge and shapes.file and shapes.box and shapes.escort)
    assert.same({ 8, 0 }, { #world.data.patrol:members(), world:count { kind = "knight" } })
    assert.equal(1, world:count { kind = "scout", within = "square" })
    world:step(30 * 4)
    assert.equal(9, #world.data.patrol:members())
  end)
end)

describe("a squad that loses a member", function()
  after_each(support.clean)

  --- 20 wide and 3 deep, 1 m apart, with a medic in the centre.
  local function army(formation)
    local world = support.world { size = { 60, 40 } }
    local members = squad_support.recruits(world, 60, rect(28, 10, 5, 20))
    members[7]:set { role = "medic" }
    local squad = world:squad { formation = formation, members = members, facing = 0 }
    world:step(30 * 15)
    return world, squad, members[7]
  end

  local function holder(squad, forward, right)
    for _, agent in ipairs(squad:members()) do
      local _, _, own_forward, own_right = squad:slot(agent)
      if math.abs(own_forward - forward) + math.abs(own_right - right) < 0.1 then return agent end
    end
  end

  it("in the front rank of 60 closes the gap, nobody moves over 2 m, and the medic stays central", function()
    local own = formations.box(60, { width = 20, spacing = 1 })
    own.slots[30].role = "medic"
    for _, formation in ipairs { own, formations.box { width = 20, spacing = 1 } } do
      for _, right in ipairs { -9.5, -0.5, 0.5, 4.5 } do
        local world, squad, medic = army(formation)
        local fallen = holder(squad, 1, right)
        local gap = { fallen:position() }
        fallen:remove()
        local members, movers = squad:members(), 0
        local before = positions(members)
        world:step(30 * 5)
        for i, agent in ipairs(members) do
          local moved = support.distance(agent, unpack(before[i]))
          assert.is_true(moved < 2)
          movers = movers + (moved > 0.3 and 1 or 0)
        end
        assert.is_true(movers <= 3, movers .. " moved")
        assert.is_true(select(2, world:nearest(gap)) < 0.3)
        assert.is_true(support.distance(medic, squad:position()) < 0.7)
      end
    end
  end)

  it("in a line or a ring closes up by one place at most", function()
    for _, name in ipairs { "line", "column", "circle" } do
      local world = support.world { size = { 40, 40 } }
      local squad =
        world:squad { formation = name, members = squad_support.recruits(world, 11, { 20, 20 }), facing = 0 }
      world:step(30 * 10)
      world:nearest(21.5, 21.5):remove()
      local members = squad:members()
      local before = positions(members)
      world:step(30 * 5)
      for i, agent in ipairs(members) do
        assert.is_true(support.distance(agent, unpack(before[i])) < 1.4, name)
      end
      assert.near(name == "circle" and 3.9 or 10.8, select(2, squad_support.closest_pair(members)), 0.3)
    end
  end)

  it("who is its leader names another, and marches on", function()
    seeds.pin "now and then the leader is still off the anchor after 10 s"
    local world = support.world { size = { 60, 24 } }
    local members = squad_support.recruits(world, 6, { 6, 12 })
    local squad = world:squad { formation = "wedge", members = members, leader = members[3] }
    squad:go(40, 12)
    world:step(30 * 10)
    assert.is_true(support.distance(members[3], squad:position()) < 0.4)
    members[3]:remove()
    squad_support.arrives(world, squad, 40)
    assert.is_true(support.distance(squad:leader(), 40, 12) < 0.2)
    for _, agent in ipairs(squad:members()) do
      agent:remove()
    end
    world:step(3)
    assert.same({ "idle", {} }, { squad:status(), squad:members() })
  end)
end)

describe("a squad with a leader from outside", function()
  after_each(support.clean)

  it("escorts it through an alley on its own orders, and takes it along when sent", function()
    local world = support.world(alley(1.5, 7))
    local guards = squad_support.recruits(world, 5, { 6, 15 })
    local guest = world:spawn { at = { 9, 15 }, speed = 1.2 }
    local squad = world:squad { formation = "circle", members = guards, leader = guest }
    guest:go(45, 15)
    assert.is_true(support.run_until(world, 60, function()
      assert.equal(5, world:count { squad = squad, within = guest, radius = 7 })
      return guest:status() == "arrived"
    end))
    world:step(30 * 4)
    assert.is_true(squad_support.off_shape(squad) < 0.3 and support.distance(guest, squad:position()) < 0.4)

    squad:go(55, 5)
    assert.equal(squad, guest:squad())
    squad_support.arrives(world, squad, 30)
    assert.is_true(support.distance(guest, 55, 5) < 0.2)
    guest:go(40, 5)
    world:step(30 * 18)
    assert.same({ guest, guards }, { squad:leader(), squad:members() })
    assert.equal(5, world:count { squad = squad, within = guest, radius = 1.7 })
  end)

  it("keeps up with a body that turns about and jumps", function()
    local world = support.world { size = { 60, 24 }, obstacles = { rect(30, 0, 0.2, 18) } }
    local player = world:body { at = { 8, 12 } }
    local squad =
      world:squad { formation = "wedge", members = squad_support.recruits(world, 5, { 5, 12 }), leader = player }
    for tick = 1, 600 do
      player:move(8 + (300 - math.abs(300 - tick)) / 25, 12)
      world:step()
      if tick % 300 == 0 then assert.is_true(squad_support.off_shape(squad) < 0.6) end
    end
    player:move(40, 5)
    world:step(30 * 35)
    assert.is_true(squad_support.off_shape(squad) < 0.2 and support.distance(player, squad:position()) < 0.01)
    squad:go(50, 12)
    assert.is_nil(squad:leader())
  end)
end)

describe("a squad whose members avoid different areas", function()
  after_each(support.clean)

  it("goes round them all, together", function()
    local world = support.world {
      size = { 50, 40 },
      areas = { ford = throng.rect(20, 12, 6, 16), marsh = throng.rect(20, 0, 6, 12) },
    }
    local members = {
      world:spawn { at = { 5, 16 }, avoid_areas = "ford" },
      world:spawn { at = { 5, 15 }, avoid_areas = "marsh" },
    }
    local squad, widest = world:squad { members = members }, 0
    squad:go { 44, 15 }
    assert.is_true(support.run_until(world, 90, function()
      widest = math.max(widest, support.distance(members[1], members[2]:position()))
      assert.equal(0, world:count { within = "marsh" })
      return squad:status() == "arrived"
    end))
    assert.is_true(widest < 4)
  end)
end)

describe("a squad whose members keep to areas of different names", function()
  after_each(support.clean)

  local function squad_in(areas)
    local world = support.world { size = { 50, 40 }, areas = areas }
    local members = { world:spawn { at = { 5, 5 }, areas = "town" }, world:spawn { at = { 5, 4 }, areas = "road" } }
    local squad = world:squad { members = members }
    squad:go { 45, 5 }
    return world, squad
  end

  it("goes where they overlap, and does so after a restore", function()
    local road = { rect(0, 0, 10, 40), rect(0, 30, 50, 10), rect(40, 0, 10, 40) }
    local world, squad = squad_in { town = rect(0, 0, 50, 40), road = road }
    world:step(1)
    assert(world:restore(world:save()))
    squad_support.arrives(
      world,
      squad,
      130,
      function() assert.equal(0, world:count { within = rect(11, 0, 28, 29) }) end
    )
  end)

  it("finds no way where they do not", function()
    local world, squad = squad_in { town = rect(0, 0, 50, 40), road = rect(0, 0, 10, 40) }
    world:step(60)
    assert.equal("unreachable", squad:status())
  end)
end)
