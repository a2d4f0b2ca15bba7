local building = require "tests.lua.floors.building"
local support = require "tests.lua.support"
local throng = require "throng"

local rect, refuses, upstairs = throng.rect, support.refuses, building.upstairs

local function arrives(world, agent, seconds)
  return support.run_until(world, seconds, function() return agent:status() == "arrived" end)
end

describe("a link", function()
  after_each(support.clean)

  it("tells of each who gets on and off", function()
    local world, log = building.world(), {}
    for _, event in ipairs { "linking", "linked" } do
      world:on(event, function(_, agent, name) log[#log + 1] = { event, name, agent:floor() } end)
    end
    assert.is_true(arrives(world, world:spawn { at = { 10, 10 }, goal = upstairs(22, 10) }, 30))
    assert.same({ { "linking", "stairs", "stairs" }, { "linked", "stairs", "gallery" } }, log)
  end)

  it("is read back as a scene would write it", function()
    local world = building.world()
    world:link("lift", { type = "lift", shape = rect(24, 2, 2, 2), capacity = 3, by = "staff", data = { n = 1 } })
    world:link("drop", { type = "jump", from = { x = 21, y = 16, z = 4 }, to = { 18, 16 }, duration = 1, cost = 5 })
    local drop, lift, stairs = unpack(world:links())
    assert.same({ "drop", "lift", "stairs" }, world:names "link")
    assert.same({ upstairs(21, 16), { 18, 16, floor = "ground" } }, { drop.from, drop.to })
    assert.same({ "jump", 1, 5, false }, { drop.type, drop.duration, drop.cost, drop.both_ways })
    assert.same({ rect(24, 2, 2, 2), { "ground", "gallery" }, { "staff" } }, { lift.shape, lift.floors, lift.by })
    assert.same({ 3, 1.5, 0, 0 }, { lift.capacity, lift.speed, lift.riders, lift.waiting })
    assert.same({ n = 1 }, world:data_of "lift")
    assert.same({ building.stairs().to, true }, { stairs.to, stairs.open })
  end)

  it("is one of many that calls add, each of which works, and moves nobody", function()
    local world = building.world()
    local climber = world:spawn { at = { 10, 10 }, goal = upstairs(22, 10) }
    assert.is_true(support.run_until(world, 30, function() return climber:floor() == "stairs" end))
    local before = { climber:position() }
    for i = 1, 60 do
      local x, y = 22 + 2 * (i % 8), 2 + 2 * math.floor(i / 8)
      local def = i % 10 == 0 and { type = "lift", shape = rect(x - 1, y - 1, 1 + i / 40, 2) }
        or { type = "ladder", from = { x, y }, to = upstairs(x + 0.5, y), duration = 0.5 }
      def.by, def.open = "for" .. i % 3, false
      world:link((i % 2 == 0 and "a" or "z") .. i * 7 % 61, def)
    end
    local hash = world:hash()
    refuses(function() world:link("b", { type = "jump", from = { 5, 5 }, to = { 5, 900 } }) end, "off the map")
    assert.same({ hash, 61, before }, { world:hash(), #world:links(), { climber:position() } })
    assert.is_true(arrives(world, climber, 30))

    world:shut "stairs"
    world:link("m", { type = "ladder", from = { 19, 3 }, to = upstairs(21, 3), by = "staff" })
    local copy = building.world()
    assert(copy:restore(world:save()))
    for _, each in ipairs { world, copy } do
      each:link("n", { type = "portal", from = { 3, 3 }, to = { 3, 12 } })
      local guest = each:spawn { at = { 17, 5 }, goal = upstairs(21, 5) }
      assert.is_true(arrives(each, each:spawn { at = { 17, 3 }, tags = "staff", goal = upstairs(21, 7) }, 30))
      assert.equal("unreachable", guest:status())
    end
    assert.equal(world:hash(), copy:hash())
  end)

  it("leaves those who were on it on a floor, when it is moved from under them", function()
    for _, dy in ipairs { 2, 3.5, 5, 7, -5, -7.5 } do
      local world = building.world()
      world:link("a portal", { type = "portal", from = { 2, 2 }, to = { 4, 2 } })
      world:spawn { at = rect(8, 8, 3, 4), count = 12, goal = upstairs(22, 10) }
      world:step(150)
      world:link("stairs", { from = { 12, 8 + dy, 12, 12 + dy }, to = { 20, 8 + dy, 20, 12 + dy, floor = "gallery" } })
      assert.equal(12, select(2, world:instances()))
      for _, agent in ipairs(world:find()) do
        assert.is_true(arrives(world, agent, 60))
      end
    end
  end)

  it("shuts, opens, changes and goes", function()
    local world = building.world()
    local function has_way() return world:path({ 5, 10 }, upstairs(30, 10)) ~= nil end
    world:shut "stairs"
    world:link("stairs", { cost = 3 })
    assert.same({ false, false }, { world:is_open "stairs", has_way() })
    world:open "stairs"
    assert.same({ true, true }, { world:is_open "stairs", has_way() })
    world:link("stairs", { type = "escalator", speed = 0.7 })
    assert.is_nil(world:path(upstairs(30, 10), { 5, 10 }))
    world:link("stairs", { type = "ramp" })
    assert(world:reload())
    assert(world:restore(world:save()))
    assert.same({ "ramp", 3 }, { world:links()[1].type, world:links()[1].cost })
    world:link("stairs", false)
    assert.same({ {}, false }, { world:links(), has_way() })
  end)

  it("refuses what its type cannot take, and stays as it was", function()
    local world = building.world()
    local before = world:links()
    refuses(function() world:link("stairs", { type = "stair" }) end, "stairs.type", "did you mean 'stairs'")
    refuses(function() world:link("stairs", { capacity = 3 }) end, "stairs.capacity", "'stairs' has no such key")
    refuses(function() world:link("stairs", { from = { 1, 2 } }) end, "stairs.from", "an edge")
    refuses(function() world:link("stairs", { type = "jump" }) end, "stairs.from", "a point")
    refuses(function() world:link("stairs", { to = { 1, 2, 3, 4, flor = "a" } }) end, "stairs.to.flor")
    refuses(function() world:link("stairs") end, "a table")
    refuses(function() world:link("lift", { type = "lift" }) end, "lift.shape", "is missing")
    local crammed = { type = "lift", shape = rect(24, 2, 2, 2), capacity = 17 }
    refuses(function() world:link("lift", crammed) end, "lift.capacity", "at most 16, not 17")
    refuses(function() world:link("up", { from = { 1, 2 } }) end, "up.type", "is missing")
    refuses(function() world:link("stair", false) end, "did you mean 'stairs'")
    refuses(function() world:shut "stair" end, "did you mean 'stairs'")
    assert.same(before, world:links())
  end)
end)

describe("a link's script", function()
  after_each(support.clean)

  local function ladder(script)
    return { type = "ladder", from = { 18, 16 }, to = upstairs(21, 16), duration = 0.2, script = script }
  end

  local function climb(agent)
    for rung = 1, 3 do
      agent.data.rungs = (agent.data.rungs or "") .. rung
      agent:wait(1)
    end
  end

  local function on_ladder(world)
    local agent = world:spawn { at = { 17, 16 }, goal = upstairs(23, 16) }
    assert.is_true(support.run_until(world, 5, function() return agent:floor() == "ladder" end))
    return agent
  end

  it("holds the crossing until it ends, and then the order goes on", function()
    local world = building.world { links = { ladder = ladder(climb) } }
    local agent = on_ladder(world)
    world:step(85)
    assert.same({ "ladder", "123" }, { agent:floor(), agent.data.rungs })
    assert.is_true(arrives(world, agent, 5))
    assert.equal("gallery", agent:floor())
  end)

  it("runs beside the agent's own behaviour", function()
    local world = building.world { links = { ladder = ladder(throng.tree.wait(1)) } }
    local function errand(agent) agent.data.outcome = agent:walk(upstairs(23, 16)) end
    local agent = world:spawn { at = { 17, 16 }, behavior = errand }
    world:step(30 * 8)
    assert.equal("arrived", agent.data.outcome)
  end)

  for _, from in ipairs { "the scene", "a call" } do
    it("goes on through a reload and a save, when it comes from " .. from, function()
      local function new_world()
        local world = building.world { links = { ladder = from == "the scene" and ladder(climb) or nil } }
        if from == "a call" then world:link("ladder", ladder(climb)) end
        return world
      end
      local world, other = new_world(), new_world()
      local id = on_ladder(world).id
      world:step(40)
      assert(world:reload())
      local bytes = world:save()
      if from == "a call" then other = world end
      world:step(30 * 6)
      local hash = world:hash()
      assert(other:restore(bytes))
      assert.equal("12", other:agent(id).data.rungs)
      other:step(30 * 6)
      assert.same({ "123", "arrived", hash }, { other:agent(id).data.rungs, other:agent(id):status(), other:hash() })
    end)
  end

  it("lets the agent go when a save is restored under a scene without it", function()
    local world = building.world { links = { ladder = ladder(climb) } }
    local id = on_ladder(world).id
    local other = building.world { links = { ladder = ladder() } }
    assert(other:restore(world:save()))
    assert.is_true(arrives(other, other:agent(id), 4))
  end)

  it("ends the crossing when it fails", function()
    local messages = {}
    local world = building.world({ links = { ladder = ladder(function() error "slipped" end) } }, {
      on_error = function(message) messages[#messages + 1] = message end,
    })
    assert.is_true(arrives(world, on_ladder(world), 5))
    support.contains(messages[1], "slipped", "links.ladder.script")
  end)

  it("frees the link when its agent is removed", function()
    local world = building.world { links = { ladder = ladder(climb) } }
    on_ladder(world):remove()
    assert.is_true(arrives(world, on_ladder(world), 7))
  end)

  it("stops when its link is removed", function()
    local world = building.world { links = { ladder = ladder(climb) } }
    local agent = on_ladder(world)
    world:step(5)
    world:link("ladder", false)
    world:step(100)
    assert.equal("1", agent.data.rungs)
    assert.not_equal("ladder", agent:floor())
  end)
end)
