local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

--- A wall across x = 20 with a gate in its middle. With `detour`, it is open at the far end, about 28 m more to walk.
local function yard(gate, detour, keys)
  gate.shape = gate.shape or rect(19.8, 8, 0.4, 4)
  local scene = {
    size = { 40, 40 },
    obstacles = { rect(19.8, 0, 0.4, 8), rect(19.8, 12, 0.4, detour and 19 or 28), gate = gate },
    goals = { east = rect(34, 6, 5, 8), west = rect(1, 6, 5, 8) },
    kinds = { thief = { tags = "thief" }, visitor = { routine = { steps = { "east" }, linger = 900 } } },
  }
  for key, value in pairs(keys or {}) do
    scene[key] = value
  end
  return support.world(scene)
end

local START = rect(6, 6, 6, 8)

local function spawn(world, count, tier, keys)
  keys.at, keys.count, keys.tier = START, count, tier
  world:spawn(keys)
  return world:find { within = START }
end

local function length_of_path(world, from, to, kind) return (select(2, world:path(from, to, { kind = kind }))) end

--- Each sends people east by another means of finding the way, and returns them.
local MEANS = {
  ["a whole field"] = function(world, tier) return spawn(world, 20, tier, { goal = "east" }) end,
  tables = function(world, tier)
    local people = spawn(world, 12, tier, {})
    for i, agent in ipairs(people) do
      agent:go(rect(34, 4 + i, 1, 0.9))
    end
    return people
  end,
  routes = function(world, tier)
    local people = spawn(world, 12, tier, {})
    for i, agent in ipairs(people) do
      agent:go(35, 4 + i)
    end
    return people
  end,
  chasing = function(world, tier) return spawn(world, 20, tier, { goal = world:body { at = { 35, 10 } } }) end,
  routines = function(world, tier) return spawn(world, 12, tier, { kind = "visitor" }) end,
  groups = function(world, tier)
    local people = {}
    for i = 1, 3 do
      people[i] = world:spawn { at = { 8, 9 + 0.7 * i }, tier = tier }
    end
    world:group(people)
    people[1]:go "east"
    return people
  end,
  squads = function(world, tier)
    local people = spawn(world, 6, tier ~= "background" and tier or nil, {})
    world:squad({ members = people, formation = "wedge" }):go "east"
    return people
  end,
}

local function yard_for(means, gate, detour)
  return yard(gate, detour, means == "tables" and { size = { 40, 4000 } } or nil)
end

local function count(people, test)
  local found = 0
  for _, agent in ipairs(people) do
    found = found + (test(agent) and 1 or 0)
  end
  return found
end

local function is_waiting(agent) return agent:status() == "waiting" end
local function is_east(agent) return agent:position() > 27 end

local function all_get_east(world, people, seconds)
  return support.run_until(world, seconds, function() return count(people, is_east) == #people end)
end

describe("a passable obstacle", function()
  after_each(support.clean)

  for _, means in ipairs { "a whole field", "tables", "routes", "chasing", "routines", "groups", "squads" } do
    local send = MEANS[means]
    for _, tier in ipairs { "hero", "mid", "background" } do
      it(("is waited at until it opens, by %s: %s"):format(means, tier), function()
        local world = yard_for(means, { passable = { cost = 5 } }, true)
        local waiting, troubles = support.record(world, "waiting"), support.record(world, "blocked")
        world:on("unreachable", function() troubles[#troubles + 1] = true end)
        local people = send(world, tier)
        world:step(45 * 30)
        assert.equal(#people, count(people, is_waiting))
        assert.equal(#people, #waiting)
        assert.equal("gate", waiting[1][2])
        assert.equal(0, #troubles)
        for _, agent in ipairs(people) do
          local x, vx, vy = agent:position(), agent:velocity()
          assert.is_true(x > 12 and x < 19.8, x)
          assert.is_true(math.abs(vx) + math.abs(vy) < 0.1)
        end
        world:open "gate"
        world:step(45)
        assert.equal(0, count(people, is_waiting))
        assert.is_true(all_get_east(world, people, 30))
        assert.equal(#people, #waiting)
      end)
    end

    it("is walked round where that is cheaper, by " .. means, function()
      local world = yard_for(means, { passable = { cost = 45 } }, true)
      local waiting = support.record(world, "waiting")
      assert.is_true(all_get_east(world, send(world, "mid"), 80))
      assert.equal(0, #waiting)
    end)
  end

  it("costs what it says, at any thickness and angle", function()
    local shapes = {
      throng.line { 20, 7, 20, 13 },
      rect(17, 7, 6, 6),
      throng.circle(20, 10, 2.5),
      throng.polygon { 17, 10, 20, 7, 23, 10, 20, 13 },
    }
    for _, shape in ipairs(shapes) do
      local detour = length_of_path(yard({ shape = shape }, true), { 10, 10 }, { 30, 10 }) - 20
      for _, case in ipairs { { 0.85, true }, { 1.15, false } } do
        local world = yard({ shape = shape, passable = { cost = case[1] * detour } }, true, {
          goals = { east = rect(30, 9.9, 0.2, 0.2) },
        })
        assert.equal(case[2], length_of_path(world, { 10, 10 }, { 30, 10 }) < 21)
        local walker = world:spawn { at = { 10, 10 }, goal = "east" }
        world:step(12 * 30)
        assert.equal(case[2], is_waiting(walker))
      end
    end
  end)

  it("is a wall to those without one of its tags, until they are given one", function()
    local world = yard { passable = { by = { "guard", "thief" } } }
    local thief = world:spawn { at = { 10, 9 }, kind = "thief", goal = "east" }
    local other = world:spawn { at = { 10, 11 }, goal = "east" }
    world:step(12 * 30)
    assert.same({ "waiting", "unreachable" }, { thief:status(), other:status() })
    assert.is_nil(world:path({ 10, 10 }, { 30, 10 }))
    assert.near(20, length_of_path(world, { 10, 10 }, { 30, 10 }, "thief"), 0.5)
    other:set { tags = "guard" }
    world:step(12 * 30)
    assert.equal("waiting", other:status())
    world:obstacle("gate", { passable = { by = "guard" } })
    world:step(5 * 30)
    assert.same({ "unreachable", "waiting" }, { thief:status(), other:status() })
  end)

  for _, means in ipairs { "a whole field", "tables", "routes" } do
    it("leaves the fields alone when it keeps switching, and traps nobody, by " .. means, function()
      local world = yard_for(means, { shape = rect(18, 8, 4, 4), passable = { cost = 5 } }, true)
      local troubles, people = support.record(world, "blocked"), MEANS[means](world, "mid")
      local lagging = 0
      for tick = 1, 60 * 30 do
        if tick % 120 == 0 then world[world:is_open "gate" and "shut" or "open"](world, "gate") end
        world:step()
        lagging = lagging + (tick > 20 * 30 and means == "a whole field" and world:stats().fields_pending or 0)
        assert.equal(#people, count(people, function(agent) return world:walkable(agent) end))
      end
      assert.equal(#people, count(people, is_east))
      assert.same({ 0, 0 }, { lagging, #troubles })
    end)
  end

  it("is waited at again each time that it shuts, as a door that people open", function()
    local world = yard { passable = true }
    local events = 0
    world:on("waiting", function(_, _, door)
      events = events + 1
      world:open(door)
    end)
    world:on("arrived", function(_, agent, goal)
      world:shut "gate"
      agent:go(goal == "east" and "west" or "east")
    end)
    world:spawn { at = { 10, 10 }, goal = "east" }
    world:step(60 * 30)
    assert.equal(3, events)
  end)

  for _, size in ipairs { 40, 120 } do
    for _, tier in ipairs { "mid", "background" } do
      it(("lets a horde wait at a ring of walls, and pour through a breach: %s, %d m"):format(tier, size), function()
        local world = support.world { size = { size, size } }
        local player = world:body { at = { 20, 20 } }
        world:spawn { at = rect(2, 12, 8, 16), count = 150, goal = player, tier = tier }
        local horde = world:find()
        for i = 0, 9 do
          for side, at in ipairs { { 15 + i, 15 }, { 25, 15 + i }, { 16 + i, 25 }, { 15, 16 + i } } do
            world:obstacle(side .. ":" .. i, { shape = rect(at[1], at[2], 1, 1), passable = { cost = 30 } })
          end
        end
        local troubles, arrivals = support.record(world, "blocked"), support.record(world, "arrived")
        local function play(seconds)
          for _ = 1, seconds * 30 do
            player:move(20.5 + 2 * math.sin(world:time()), 20.5)
            world:step()
          end
        end
        play(25)
        assert.same({ 150, 0, 0 }, { count(horde, is_waiting), #troubles, #arrivals })
        world:obstacle("4:4", false)
        play(40)
        assert.is_true(world:count { within = rect(16, 16, 9, 9) } > 30)
        assert.is_true(count(horde, is_waiting) < 15)
      end)
    end
  end

  it("keeps those who wait through a save, with no second event", function()
    local world, other = yard { passable = { by = "thief" } }, yard { passable = { by = "thief" } }
    spawn(world, 20, nil, { kind = "thief", goal = "east" })
    world:spawn { at = { 15, 10 }, kind = "thief", goal = { 30, 10 } }
    world:step(8 * 30)
    assert(other:restore(world:save()))
    local logs = { support.record(world, "waiting"), support.record(other, "waiting") }
    for _, each in ipairs { world, other } do
      each:step(10 * 30)
      each:open "gate"
      each:step(5 * 30)
    end
    assert.equal(world:hash(), other:hash())
    assert.equal(#logs[1], #logs[2])
  end)

  it("follows meter, and is listed", function()
    local world = support.world {
      size = { 400, 400 },
      meter = 10,
      obstacles = { gate = { shape = rect(198, 0, 4, 300), passable = { cost = 100, by = "a" } } },
      kinds = { a = { tags = "a" } },
    }
    assert.same({ cost = 100, by = { "a" } }, world:obstacles()[1].passable)
    assert.near(200, length_of_path(world, { 100, 100 }, { 300, 100 }, "a"), 5)
    assert.is_true(length_of_path(world, { 100, 280 }, { 300, 280 }, "a") > 203)
  end)

  it("refuses bad input, and changes nothing", function()
    local world = yard {}
    for i = 1, 55 do
      world:obstacle("door" .. i, { shape = rect(1, 20, 1, 1), passable = { by = "key" .. i } })
    end
    local hash = world:hash()
    support.refuses(function() world:obstacle("gate", { passable = { cost = -1 } }) end, "gate.passable.cost")
    support.refuses(function() world:obstacle("gate", { passable = { for_ = 1 } }) end, "gate.passable.for_")
    support.refuses(function() world:obstacle("gate", { passable = 20 }) end, "gate.passable")
    support.refuses(function() world:obstacle("gate", { passable = { by = "one more" } }) end, "passable.by", "55")
    assert.equal(hash, world:hash())
  end)
end)
