local building = require "tests.lua.floors.building"
local support = require "tests.lua.support"
local throng = require "throng"

local rect, upstairs = throng.rect, building.upstairs

local WAYS_UP = {
  stairs = building.stairs,
  lift = building.lift,
  ladder = function()
    return { type = "ladder", from = { 18, 10 }, to = upstairs(21, 10), both_ways = true, duration = 1 }
  end,
}

local function all(agents, holds)
  for _, agent in ipairs(agents) do
    if not holds(agent) then return false end
  end
  return true
end

local function spawn(world, count, keys)
  local agents = {}
  for i = 1, count do
    agents[i] = world:spawn(keys)
  end
  return agents
end

local function gap(agent, other) return support.distance(agent, other:position()) end

describe("a group", function()
  after_each(support.clean)

  for name, link in pairs(WAYS_UP) do
    for _, tier in ipairs { "mid", "background" } do
      it(("takes the %s and gathers again, in the %s tier"):format(name, tier), function()
        local world = building.world { links = { up = link() } }
        local members = spawn(world, 4, { at = rect(4, 8, 3, 3), tier = tier })
        local leader = members[1]
        world:group(members)
        for _, place in ipairs { "cafe", { 6, 15, floor = "ground" } } do
          leader:go(place)
          local function is_with_leader(member)
            return member:status() == "arrived" and member:floor() == leader:floor() and gap(member, leader) < 3.5
          end
          assert.is_true(support.run_until(world, 90, function() return all(members, is_with_leader) end))
          assert.equal(4, #leader:group())
        end
      end)
    end
  end

  it("stays close on the stairs", function()
    local world, widest = building.world(), 0
    local members = spawn(world, 3, { at = rect(4, 9, 2, 2) })
    world:group(members)
    members[1]:go "cafe"
    assert.is_true(support.run_until(world, 60, function()
      widest = math.max(widest, gap(members[1], members[2]), gap(members[1], members[3]))
      return members[1]:status() == "arrived"
    end))
    assert.is_true(widest < 3, widest)
  end)

  it("waits for those whom a small lift has left behind", function()
    local lift = building.lift()
    lift.capacity = 2
    local world = building.world { links = { lift = lift } }
    local members = spawn(world, 4, { at = rect(20, 8, 3, 3) })
    world:group(members)
    members[1]:go "cafe"
    local function is_there(member) return member:status() == "arrived" and member:floor() == "gallery" end
    assert.is_true(support.run_until(world, 120, function() return all(members, is_there) end))
    assert.equal(4, #members[1]:group())
  end)
end)

describe("a squad", function()
  after_each(support.clean)

  local function is_formed(squad, floor)
    return all(squad:members(), function(member)
      local x, y = squad:slot(member)
      return member:floor() == floor and support.distance(member, x, y) < 0.5
    end)
  end

  for name, link in pairs(WAYS_UP) do
    it(("takes the %s, and forms up again"):format(name), function()
      local world = building.world { links = { up = link() } }
      local squad = world:squad { members = spawn(world, 9, { at = rect(3, 7, 5, 5) }) }
      for _, point in ipairs { upstairs(33, 14), { 6, 15, floor = "ground" } } do
        squad:go(point)
        assert.is_true(support.run_until(world, 150, function() return squad:status() == "arrived" end))
        support.near(point[1], point[2], 0.3, squad:position())
        assert.is_true(is_formed(squad, point.floor))
        assert.same({ 9, point.floor }, { #squad:members(), squad:floor() })
      end
    end)

    it(("follows its leader up the %s"):format(name), function()
      local world = building.world { links = { up = link() } }
      local leader = world:spawn { at = { 8, 10 } }
      local squad = world:squad { members = spawn(world, 6, { at = rect(3, 7, 4, 5) }), leader = leader }
      leader:go "cafe"
      assert.is_true(
        support.run_until(world, 150, function() return leader:status() == "arrived" and squad:status() == "idle" end)
      )
      assert.is_true(is_formed(squad, "gallery"))
    end)
  end

  it("gathers members from two floors", function()
    local world = building.world()
    local members = spawn(world, 3, { at = "cafe" })
    members[4] = world:spawn { at = { 5, 10 } }
    local squad = world:squad { members = members }
    assert.is_true(support.run_until(world, 60, function() return is_formed(squad, "gallery") end))
  end)

  it("gives up on a floor to which there is no way", function()
    local world = building.world { links = {} }
    local squad = world:squad { members = spawn(world, 4, { at = rect(3, 7, 4, 5) }) }
    squad:go "cafe"
    assert.is_true(support.run_until(world, 5, function() return squad:status() == "unreachable" end))
  end)
end)

describe("an incident", function()
  after_each(support.clean)

  for _, sort in ipairs { "scare", "spectacle" } do
    it(("reaches only its own floor, as a %s of any radius"):format(sort), function()
      local world = building.world()
      local below = spawn(world, 5, { at = rect(26, 4, 8, 8), curiosity = 1, courage = 0 })
      local above = spawn(world, 5, { at = rect(26, 4, 8, 8), floor = "gallery", curiosity = 1, courage = 0 })
      local incident = world[sort](world, upstairs(30, 8), { radius = 300 })
      world:step(90)
      assert.is_true(all(below, function(agent) return agent:mood() == "calm" end))
      assert.is_true(all(above, function(agent) return agent:mood() ~= "calm" end))
      support.near(30, 8, 1e-3, incident:position())
    end)
  end

  it("scares those on the stairs that lead to it", function()
    local world = building.world()
    local climber = world:spawn { at = { 17, 10, floor = "stairs" }, courage = 0 }
    world:scare(upstairs(22, 10), { radius = 8 })
    world:step(30)
    assert.equal("scared", climber:mood())
    world:step(30 * 4)
    assert.is_true(climber:position() < 15)
  end)

  it("sends the scared down the stairs to its exits", function()
    local world = building.world()
    world:spawn { at = rect(24, 6, 8, 8), floor = "gallery", count = 12, courage = 0 }
    world:scare(upstairs(34, 10), { radius = 15, exits = "door" })
    assert.is_true(support.run_until(world, 40, function() return world:count() == 0 end))
  end)

  it("lets those who have run down the stairs come back", function()
    local world = building.world()
    local agent = world:spawn { at = upstairs(21, 10), courage = 0 }
    agent:go(upstairs(21.5, 10))
    world:step(30)
    world:scare(upstairs(23, 10), { radius = 16, duration = 12 })
    assert.is_true(support.run_until(world, 12, function() return agent:floor() == "ground" end))
    assert.is_true(
      support.run_until(world, 60, function() return agent:status() == "arrived" and agent:mood() == "calm" end)
    )
    assert.equal("gallery", agent:floor())
  end)
end)

describe("steering", function()
  after_each(support.clean)

  for _, flying in ipairs { false, { 1, 3 } } do
    it("takes no flockmates or targets from another floor, " .. (flying and "in the air" or "on foot"), function()
      local band = flying and { 1, 3, min_speed = 0 }
      local function place_after(steering, has_company)
        local world = building.world { kinds = { sheep = {} } }
        local agent = world:spawn { at = { 10, 19 }, heading = 0, kind = "sheep", flying = band, steering = steering }
        for x = 21, has_company and 39 or 0, 3 do
          world:spawn { at = upstairs(x, 1), kind = "sheep", flying = band }
          world:body { at = upstairs(x + 1, 1) }
        end
        world:step(45)
        return agent:position()
      end
      for name, behavior in pairs { cohesion = { radius = 20 }, seek = { kinds = "sheep", radius = 20 }, flee = {} } do
        local x, y = place_after({ [name] = behavior }, false)
        support.near(x, y, 1e-3, place_after({ [name] = behavior }, true))
      end
    end)
  end

  it("follows a flow up the stairs", function()
    local world = building.world()
    local agent = world:spawn { at = { 8, 10 }, steering = { follow_flow = "cafe" } }
    assert.is_true(
      support.run_until(world, 60, function() return agent:floor() == "gallery" and agent:position() > 32 end)
    )
  end)

  it("keeps to a line and a point that are on the agent's floor", function()
    local world = building.world()
    local seeker = world:spawn { at = "cafe", steering = { arrive = { 25, 5 } } }
    local patrol = world:spawn { at = "cafe", steering = { follow_path = { 35, 15, 35, 3 } } }
    world:step(30 * 20)
    assert.is_true(support.distance(seeker, 25, 5) < 0.5 and support.distance(patrol, 35, 3) < 1)
  end)

  it("gives back a target with its floor, after a save too", function()
    local world = building.world()
    local yard = { shape = rect(22, 2, 9, 9), floor = "gallery" }
    local agent = world:spawn { at = "cafe", steering = { seek = upstairs(25, 5), contain = yard } }
    assert(world:restore(world:save()))
    assert.same({ upstairs(25, 5), yard }, { agent:get("steering").seek.target, agent:get("steering").contain.target })
  end)
end)

describe("a flyer", function()
  after_each(support.clean)

  it("keeps its height above the floor that it is over, and stays over it", function()
    local world = building.world()
    local birds = spawn(world, 6, { at = "cafe", flying = { 1, 2 }, speed = 5, steering = { wander = 1 } })
    birds[7] = world:spawn { at = { 10, 10 }, heading = 0, flying = { 1, 2 }, speed = 5, steering = { wander = 0.1 } }
    for second = 1, 30 do
      world:step(30)
      for i, bird in ipairs(second > 2 and birds or {}) do
        local z, x = bird:altitude() - (i < 7 and 4 or 0), bird:position()
        assert.equal(i < 7 and "gallery" or "ground", bird:floor())
        assert.is_true(z > 0.5 and z < 3.5 and x >= 0 and x <= 40, z)
      end
    end
  end)

  it("cannot reach another floor", function()
    local world = building.world()
    local log = support.record(world, "unreachable")
    local prey = world:spawn { at = "cafe" }
    for i, place in ipairs { "cafe", upstairs(25, 5), prey } do
      local bird = world:spawn { at = { 30, 10 }, flying = { 1, 2 }, speed = 5, goal = place }
      world:step(30)
      assert.same({ "unreachable", "ground", i }, { bird:status(), bird:floor(), #log })
    end
  end)

  it("leaves by an exit of its own floor", function()
    local world = building.world()
    world:spawn({ at = upstairs(22, 2), flying = { 1, 2 }, speed = 5 }):leave { "door", "cafe" }
    assert.is_true(support.run_until(world, 15, function() return world:count() == 0 end))
  end)
end)

describe("upstairs", function()
  after_each(support.clean)

  it("people queue, sit and leave by their routines", function()
    local scene = building.scene()
    local line = throng.line { 30, 4, 24, 4 }
    scene.goals.till = { shape = rect(31, 3.5, 1, 1), queue = line, duration = 2, floor = "gallery" }
    scene.goals.bench = { spots = { { 36, 8, 0 }, { 36, 9, 0 } }, activity = "sit", duration = 2, floor = "gallery" }
    local world, used, queued = support.world(scene), {}, 0
    world:on("using", function(_, agent, goal)
      local x, y = agent:position()
      used[#used + 1] = agent:floor() == "gallery" and math.abs(x - (goal == "till" and 31.5 or 36)) < 1.5 and y < 10
    end)
    world:spawn { at = rect(4, 6, 5, 8), count = 6, routine = { steps = { "till", "bench" }, leave = "door" } }
    assert.is_true(support.run_until(world, 150, function()
      for _, agent in ipairs((world:queue "till")) do
        if agent:floor() == "gallery" and math.abs(select(2, agent:position()) - 4) < 0.5 then queued = queued + 1 end
      end
      return world:count() == 0
    end))
    assert.is_true(queued > 0 and #used == 12 and all(used, function(there) return there end))
  end)

  it("strangers find their goal, and explorers keep to open ground", function()
    local world = building.world { obstacles = { { shape = rect(28, 4, 0.4, 16), floor = "gallery" } } }
    local strangers = spawn(world, 5, { at = rect(4, 6, 5, 8), familiarity = 0, goal = "cafe" })
    local explorers = spawn(world, 5, { at = "cafe", routine = { explore = 20, leave = "door" } })
    assert.is_true(support.run_until(world, 200, function()
      return all(strangers, function(agent) return agent:status() == "arrived" and agent:floor() == "gallery" end)
        and all(explorers, function(agent) return not agent:alive() end)
    end))
  end)

  it("an area hears of nobody below it", function()
    local world = building.world { areas = { rug = { shape = rect(28, 0, 2, 20), floor = "gallery" } } }
    local entered, left = support.record(world, "entered"), support.record(world, "left")
    world:spawn { at = { 25, 10 }, goal = { 33, 10 } }
    local above = world:spawn { at = upstairs(25, 10), goal = { 33, 10 } }
    world:step(30 * 8)
    assert.same({ { { above, "rug" } }, { { above, "rug" } } }, { entered, left })
  end)

  it("a district loads and unloads its own people", function()
    local world = building.world {
      districts = { loft = { shape = rect(20, 0, 20, 20), floor = "gallery", load_within = 2 } },
      spawners = { guests = { at = "cafe", count = 4, district = "loft" } },
    }
    local below = world:spawn { at = { 35, 15 } }
    world:focus(upstairs(30, 10))
    world:step(90)
    assert.equal(4, world:count { floor = "gallery" })
    world:focus(2, 2)
    world:step(30)
    assert.same({ below }, world:find())
  end)

  it("a path is followed, also from downstairs", function()
    local world = building.world { paths = { round = { points = { 25, 4, 36, 4 }, floor = "gallery" } } }
    local agents = {
      world:spawn { at = "cafe", follow = "round" },
      world:spawn { at = { 8, 10 }, follow = "round" },
      world:spawn { at = "cafe", follow = { 30, 8, 36, 4 } },
    }
    assert.is_true(support.run_until(world, 60, function()
      return all(agents, function(agent) return agent:floor() == "gallery" and support.distance(agent, 36, 4) < 1.5 end)
    end))
  end)

  it("an order and a spawner are inspected in the scene's coordinates", function()
    local world = building.world { spawners = { one = { at = "cafe", count = 1 } } }
    local order = world:spawn({ at = { 5, 5 }, goal = upstairs(30, 6) }):order()
    assert.same({ 30, 6, "gallery", upstairs(30, 6) }, { order.x, order.y, order.floor, order.place })
    order = world:spawn({ at = { 5, 5 }, goal = "cafe" }):order()
    assert.same({ 33, 13, "gallery" }, { order.x, order.y, order.floor })
    support.near(35, 15, 2, world:spawner_info("one").x, world:spawner_info("one").y)
  end)
end)
