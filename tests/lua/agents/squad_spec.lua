-- Squads as scripts see them: who is in one, who has which slot, and what is refused.
local formations = require "throng.formations"
local manual = require "tests.lua.support.manual"
local squad_support = require "tests.lua.agents.squad_support"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"

local ESCORT = { slots = { { 2, 0, role = "tank" }, { 0, 0, role = "medic" }, { -1.5, -1 }, { -1.5, 1 } } }

local function forward_of(squad, agent) return (select(3, squad:slot(agent))) end

describe("a squad", function()
  after_each(support.clean)

  it("knows its members, and they know it", function()
    local world = support.world(support.square())
    local members = squad_support.recruits(world, 4, { 8, 10 })
    local outsider = world:spawn { at = { 30, 20 } }
    local squad = world:squad { formation = "line", members = members, data = { name = "A" } }
    assert.same(members, squad:members())
    assert.equal(squad, members[2]:squad())
    assert.is_nil(outsider:squad())
    assert.is_nil(squad:slot(outsider))
    assert.equal("A", world:squad(squad.id).data.name)
    assert.same({ squad }, world:squads())
    assert.same(members, world:find { squad = squad })
    assert.equal(4, world:count { squad = true })
    assert.same({ outsider }, world:find { squad = false })
    assert.same({ "idle", "line", "line" }, { squad:status(), squad:formation(), squad:shape() })
  end)

  it("loses a member to any other order, at once", function()
    local world = support.world(support.square())
    local members = squad_support.recruits(world, 9, { 8, 10 })
    local squad = world:squad { members = members }
    squad:go("east")
    world:step(30)
    members[1]:go(2, 2)
    members[2]:stop()
    members[3]:resume()
    members[4]:leave("west")
    members[5]:set { routine = { steps = { "fish" } } }
    local other = world:squad { members = { members[6] } }
    squad:remove(members[7])
    squad:remove(members[7])
    members[8]:teleport(10, 16)
    members[9]:set { speed = 2 }
    assert.same({ members[8], members[9] }, squad:members())
    assert.equal(other, members[6]:squad())
    assert.equal("idle", members[7]:status())
    squad_support.arrives(world, squad, 60)
    assert.is_true(support.distance(members[1], 2, 2) < 0.3)
  end)

  it("suspends routines, which go on after it disbands and they resume", function()
    local world = support.world(support.square { kinds = { angler = { routine = { steps = { "fish" } } } } })
    local members = squad_support.recruits(world, 3, { 8, 10 }, { kind = "angler" })
    local squad = world:squad { members = members }
    world:step(150)
    assert.equal(3, world:count { within = { 8, 10 }, radius = 3 })
    squad:disband()
    squad:disband()
    assert.is_false(squad:alive())
    assert.is_nil(world:squad(squad.id))
    assert.is_nil(members[1]:squad())
    assert.equal(0, world:count { squad = squad })
    support.refuses(function() squad:go("east") end, "squad 1 is gone")
    members[1]:resume()
    assert.equal("fish", members[1]:goal())
  end)

  it("gives out slots by role, wherever the members start", function()
    local world =
      support.world(support.square { formations = { escort = ESCORT }, kinds = { knight = { role = "tank" } } })
    local tank, medic = world:spawn { at = { 5, 10 }, kind = "knight" }, world:spawn { at = { 12, 10 }, role = "medic" }
    local members = squad_support.recruits(world, 4, { 9, 10 })
    local squad = world:squad { formation = "escort", members = { tank, medic, unpack(members) }, facing = 0 }
    assert.same({ "tank", "medic" }, { tank:get("role"), medic:get("role") })
    assert.same({ 2, 0 }, { forward_of(squad, tank), forward_of(squad, medic) })
    world:step(30 * 8)
    assert.is_true(squad_support.off_shape(squad) < 0.2)
    assert.is_true(squad_support.closest_pair(squad:members()) > 1, "the two without a slot fall in behind")

    tank:set { role = false }
    members[1]:set { role = "tank" }
    world:step(3)
    assert.is_nil(tank:get("role"))
    assert.equal(2, forward_of(squad, members[1]))
  end)

  it("of a built-in shape has tanks on point, the medic in the centre and the ranged at the rear", function()
    for _, roles in ipairs { { "tank", "medic", "ranged" }, { "pike", "flag", "bow" } } do
      local world = support.world(support.square())
      local members = squad_support.recruits(world, 10, { 10, 12 })
      for i, role in ipairs(roles) do
        members[i]:set { role = role }
      end
      local own = roles[1] == "pike" and formations.wedge { front = "pike", center = "flag", rear = { "bow" } }
      local squad = world:squad { formation = own or "wedge", members = members }
      assert.near(2.08, forward_of(squad, members[1]), 0.01)
      assert.near(0, math.abs(forward_of(squad, members[2])) + math.abs(select(4, squad:slot(members[2]))), 0.01)
      assert.near(-1.04, forward_of(squad, members[3]), 0.01)
    end
  end)

  it("forms up along paths that do not cross", function()
    seeds.pin "now and then the paths of two members cross"
    local function side(a, b, x, y) return (b[1] - a[1]) * (y - a[2]) - (b[2] - a[2]) * (x - a[1]) end
    local function splits(p, q) return side(p.from, p.to, unpack(q.from)) * side(p.from, p.to, unpack(q.to)) < -1e-3 end
    for seed, name in ipairs { "line", "column", "wedge", "box", "circle" } do
      local world = support.world { size = { 60, 60 }, seed = seed }
      local members, paths = squad_support.recruits(world, 24, throng.rect(20, 20, 20, 20)), {}
      local squad = world:squad { formation = name, members = members }
      for i, agent in ipairs(members) do
        paths[i] = { from = { agent:position() }, to = { unpack({ squad:slot(agent) }, 1, 2) } }
        for k = 1, i - 1 do
          assert.is_false(splits(paths[i], paths[k]) and splits(paths[k], paths[i]), name)
        end
      end
      world:step(30 * 20)
      assert.is_true(squad_support.off_shape(squad) < 0.2, name)
    end
  end)

  it("grows, and changes formation", function()
    local world = support.world(support.square())
    local squad = world:squad { formation = formations.column }
    squad:go("east")
    assert.equal("idle", squad:status())
    squad:add(squad_support.recruits(world, 3, { 10, 12 }))
    squad:add(world:spawn { at = { 4, 4 } })
    assert.equal("circle", squad:formation("circle"))
    world:step(30 * 10)
    for _, agent in ipairs(squad:members()) do
      assert.near(1.2 / math.sqrt(2), support.distance(agent, squad:position()), 0.15)
    end
    assert.equal("custom", squad:formation(ESCORT))
  end)

  it("takes a reloaded formation, and keeps one that the scene drops", function()
    local function scene(gap)
      return support.square { formations = gap and { pair = { slots = { { 0, -gap }, { 0, gap } } } } }
    end
    local world, twin = support.world(scene(1)), support.world(scene(1))
    local squad = world:squad { formation = "pair", members = squad_support.recruits(world, 2, { 8, 12 }) }
    twin:squad({ formation = "pair", members = squad_support.recruits(twin, 2, { 8, 12 }) }):go(30, 12)
    squad:go(30, 12)
    for _ = 1, 5 do
      assert(world:apply(scene(1)))
      world:step(20)
      twin:step(20)
    end
    assert.equal(twin:hash(), world:hash())
    assert(world:apply(scene(2.5)))
    assert(world:apply(scene(nil)))
    squad_support.arrives(world, squad, 40)
    assert.near(5, squad_support.closest_pair(squad:members()), 0.25)
    support.refuses(function() squad:formation("pair") end, "no formation is named 'pair'")
  end)

  it("works in the scene's unit", function()
    local world =
      support.world { size = { 1280, 640 }, meter = 32, formations = { pair = { slots = { { 0, -48 }, { 0, 48 } } } } }
    local pair = world:squad { formation = "pair", members = squad_support.recruits(world, 2, { 200, 200 }) }
    local line = world:squad { formation = "line", members = squad_support.recruits(world, 3, { 200, 450 }) }
    pair:go(600, 200)
    squad_support.arrives(world, pair, 20)
    support.near(600, 200, 0.01, pair:position())
    assert.near(96, squad_support.closest_pair(pair:members()), 8)
    assert.near(1.2 * 32, squad_support.closest_pair(line:members()), 8)
  end)

  it("walks in a behaviour, which hears how it ended", function()
    local results, squad = {}, nil
    local function command(captain, world)
      squad = world:squad { members = squad_support.recruits(world, 3, { 6, 12 }), leader = captain }
      squad:add(captain)
      results[1] = squad:walk(12, 12, { facing = math.pi })
      results[2] = squad:walk("east", { timeout = 1 })
      results[3] = squad:status()
      results[4] = squad:walk(throng.rect(35.5, 25.5, 2, 2))
      results[5] = squad:walk("east")
      results[6] = squad:walk("east")
      results[7] = squad:walk("east")
    end
    local vault = throng.line { 34, 30, 34, 24, 40, 24, width = 0.2 }
    local world = support.world(support.square { obstacles = { vault }, behaviors = { command = command } })
    world:spawn { at = { 8, 12 }, behavior = "command" }
    assert.is_true(support.run_until(world, 30, function() return #results == 4 end))
    squad:go("west")
    world:step(10)
    squad:disband()
    world:step(10)
    assert.same({ "arrived", "timeout", "idle", "unreachable", "interrupted", "gone", "gone" }, results)
    support.refuses(function() world:squad({}):walk("east") end, "only a behaviour can wait")
  end)

  it("arrives in the manual's example", function()
    local squad = assert(load(manual.opening "docs/formations.md"))()
    assert.is_true(support.distance(squad:members()[1], 46, 10) < 0.2)
  end)

  it("refuses mistakes, and changes nothing", function()
    local world = support.world(support.square { formations = { escort = ESCORT } })
    local agent, gone, body = world:spawn { at = { 5, 5 } }, world:spawn { at = { 6, 6 } }, world:body { at = { 9, 9 } }
    local squad = world:squad { members = { agent } }
    gone:remove()
    local hash = world:hash()
    support.refuses(function() world:squad { formation = "escrot" } end, "did you mean 'escort'")
    support.refuses(function() world:squad { member = {} } end, "did you mean 'members'")
    support.refuses(function() world:squad { members = { agent, gone } } end, "members[2]", "is gone")
    support.refuses(function() world:squad { members = { agent }, leader = gone } end, "leader", "is gone")
    support.refuses(function() squad:add(body) end, "is a body")
    support.refuses(function() squad:go("fsh") end, "did you mean 'fish'")
    support.refuses(function() squad:go(agent) end, "one of the squad's own")
    support.refuses(function() squad:go("fish", { facing = 0 / 0 }) end, "facing")
    support.refuses(function() squad:formation { slots = {} } end, "slots")
    support.refuses(function() squad:formation { slots = { { 1, 0, rol = "x" } } } end, "did you mean 'role'")
    support.refuses(function() squad:formation { slots = { { 1, 0 }, { 1, 0 } } } end, "same place as slots[1]")
    support.refuses(function() squad.go("fish") end, "a squad before a colon")
    support.refuses(function() world:count { squad = 1 } end, "a squad, true or false")
    local _, message = world:apply(support.square { formations = { far = { slots = { { 1e6, 0 } } } } })
    support.contains(message, "formations.far.slots[1].forward")
    assert.equal(hash, world:hash())
  end)
end)

describe("throng.formations", function()
  it("lays out any number, about the spacing apart", function()
    assert.equal(throng.formations, formations)
    for name, make in pairs(formations) do
      for _, count in ipairs { 1, 2, 3, 4, 7, 9, 50 } do
        local slots, least = make(count, 2).slots, math.huge
        assert.equal(count, #slots)
        for i = 2, count do
          for k = 1, i - 1 do
            least = math.min(least, math.sqrt((slots[i][1] - slots[k][1]) ^ 2 + (slots[i][2] - slots[k][2]) ^ 2))
          end
        end
        assert.is_true(count == 1 or (least > 1.73 and least < 2.01), name .. " of " .. count)
      end
    end
    assert.same({ { 0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, -0.5 }, { -0.5, 0.5 } }, formations.box(4, 1).slots)
    assert.same({ pattern = "box", width = 20 }, formations.box { width = 20 })
    support.refuses(function() formations.line(0) end, "count")
    support.refuses(function() formations.line { spaceing = 1 } end, "did you mean 'spacing'")
  end)
end)
