-- How people move on stairs, lifts and special ground.
local building = require "tests.lua.floors.building"
local support = require "tests.lua.support"
local throng = require "throng"

local rect, upstairs = throng.rect, building.upstairs

after_each(support.clean)

local function crowd(world, count, at, goal, keys)
  local def = { count = count, at = at, goal = goal }
  for key, value in pairs(keys or {}) do
    def[key] = value
  end
  return world:spawn(def)
end

local function place_of(agent)
  local x, y = agent:position()
  return { x, y, (agent:altitude()) }
end

local function distance(a, b) return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2) end

describe("stairs", function()
  for _, tier in ipairs { "hero", "mid", "background" } do
    it("are walked with no jump in the " .. tier .. " tier, at the height of their slope", function()
      local world = building.world()
      local agent = world:spawn { at = { 4, 3 }, goal = "cafe", tier = tier }
      local last, activities = place_of(agent), {}
      assert.is_true(support.run_until(world, 60, function()
        local now = place_of(agent)
        assert.is_true(distance(last, now) < 0.08)
        assert.near(agent:floor() == "ground" and 0 or math.min((now[1] - 12) / 2, 4), now[3], 0.01)
        last, activities[agent:floor()] = now, activities[agent:floor()] or agent:activity()
        return agent:status() == "arrived"
      end))
      assert.same({ "climb", "walk" }, { activities.stairs, activities.gallery })
    end)
  end

  for _, width in ipairs { 0.9, 3 } do
    it(("let two crowds pass at %g m wide, and nobody walks through another at a seam"):format(width), function()
      local stairs =
        { type = "stairs", from = { 12, 8, 12, 8 + width }, to = { 20, 8, 20, 8 + width, floor = "gallery" } }
      local world = building.world { links = { stairs = stairs } }
      crowd(world, 20, rect(2, 2, 8, 16), "cafe")
      crowd(world, 20, { shape = rect(24, 2, 8, 16), floor = "gallery" }, "door")
      local agents, least = world:find {}, math.huge
      assert.is_true(support.run_until(world, 240, function()
        local near = {}
        for _, agent in ipairs(world:tick() % 6 == 0 and agents or {}) do
          local at = place_of(agent)
          if math.abs(math.abs(at[1] - 16) - 4) < 1 then table.insert(near, at) end
          for i = 1, near[#near] == at and #near - 1 or 0 do
            least = math.min(least, distance(near[i], at))
          end
        end
        return world:count { status = "arrived" } == #agents
      end))
      assert.is_true(least > 0.3, least)
    end)
  end

  it("may lie above each other, and over an obstacle that was drawn under them", function()
    local scene = { size = { 20, 10 }, floors = {}, links = {}, obstacles = { rect(8, 2, 4, 2) } }
    for i = 1, 3 do
      scene.floors["f" .. i] = { z = 3 * i }
      local below = i > 1 and "f" .. i - 1 or "ground"
      scene.links["s" .. i] =
        { type = "stairs", from = { 8, 2, 8, 4, floor = below }, to = { 12, 2, 12, 4, floor = "f" .. i } }
    end
    local world = support.world(scene)
    local agent = world:spawn { at = { 2, 8 }, goal = { 18, 8, floor = "f3" } }
    assert.is_true(support.all_arrive(world, 90))
    assert.equal("f3", agent:floor())
    assert.is_false(world:walkable { 10, 3, floor = "f1" })
  end)

  it("end at a shut door for those who come over the seam", function()
    local world =
      building.world { obstacles = { door = { shape = rect(20, 7, 0.2, 6), floor = "gallery", open = true } } }
    local agent = world:spawn { at = { 10, 10 }, goal = "cafe" }
    assert.is_true(support.run_until(world, 30, function() return agent:position() > 19.3 end))
    world:shut "door"
    world:step(150)
    assert.same({ "stairs", "unreachable" }, { agent:floor(), agent:status() })
    assert.is_true(agent:position() < 19.8)
  end)

  it("are only for those with the tag, however they are pushed", function()
    local stairs = building.stairs()
    stairs.by = "staff"
    local world = building.world { links = { stairs = stairs } }
    local staff, guest =
      world:spawn { at = { 4, 9 }, goal = "cafe", tags = "staff" }, world:spawn { at = { 10, 11 }, goal = "cafe" }
    world:step(30)
    assert.equal("unreachable", guest:status())
    guest:stop()
    guest:push(5, 0)
    world:step(1500)
    assert.same({ "gallery", true }, { staff:floor(), guest:position() < 12.3 })
  end)
end)

it("an escalator carries people at its speed, and only its own way", function()
  local escalator = building.stairs()
  escalator.type = "escalator"
  local world = building.world { links = { up = escalator } }
  local on, off = support.record(world, "linking"), support.record(world, "linked")
  local rider, other =
    world:spawn { at = { 10, 10 }, goal = "cafe" }, world:spawn { at = upstairs(30, 5), goal = "door" }
  support.run_until(world, 10, function() return #on > 0 end)
  local began = world:time()
  support.run_until(world, 30, function() return #off > 0 end)
  assert.near(math.sqrt(8 ^ 2 + 4 ^ 2) / 0.5, world:time() - began, 1.5)
  assert.same({ "gallery", "unreachable" }, { rider:floor(), other:status() })
end)

describe("a lift", function()
  local function lift(capacity)
    local def = building.lift()
    def.capacity = capacity
    return def
  end

  it("takes everybody both ways, and never more than it holds", function()
    local world = building.world { links = { lift = lift(5) } }
    crowd(world, 14, rect(10, 2, 8, 16), "cafe")
    crowd(world, 8, { shape = rect(30, 2, 8, 8), floor = "gallery" }, "door")
    local most = 0
    assert.is_true(support.run_until(world, 200, function()
      most = math.max(most, world:count { floor = "lift" })
      return world:count { status = "arrived" } == 22
    end))
    assert.equal(5, most)
  end)

  it("loses custom to stairs as its queue grows", function()
    local function by_each(count)
      local world = building.world {
        links = {
          lift = lift(4),
          stairs = { type = "stairs", from = { 12, 16, 12, 19 }, to = { 20, 16, 20, 19, floor = "gallery" } },
        },
        goals = { cafe = { shape = rect(32, 0, 8, 8), floor = "gallery" } },
        spawners = { comers = { at = rect(36, 1, 3, 10), burst = count, rate = 2, goal = "cafe" } },
      }
      local counts = { lift = 0, stairs = 0 }
      world:on("linked", function(_, _, name) counts[name] = counts[name] + 1 end)
      assert.is_true(support.run_until(world, 240, function() return counts.lift + counts.stairs == count end))
      return counts
    end
    assert.same({ lift = 3, stairs = 0 }, by_each(3))
    local many = by_each(60)
    assert.is_true(many.lift >= 8 and many.stairs >= 15, many.lift)
  end)

  it("goes on bit for bit after a restore in another world, at any moment of its round", function()
    local world, other = building.world { links = { lift = lift(3) } }, building.world { links = { lift = lift(3) } }
    crowd(world, 7, rect(16, 2, 6, 6), "cafe")
    for _ = 1, 12 do
      other:restore(world:save())
      world:step(71)
      other:step(71)
      assert.equal(world:hash(), other:hash())
    end
  end)

  it("puts its riders out when it is removed", function()
    local world = building.world { links = { lift = lift(3), stairs = building.stairs() } }
    local agent = world:spawn { at = { 27, 3 }, goal = upstairs(30, 3) }
    assert.is_true(support.run_until(world, 30, function() return agent:altitude() > 1 end))
    world:link("lift", false)
    assert.equal("ground", agent:floor())
    assert.is_true(support.all_arrive(world, 90))
  end)
end)

describe("a link that misses its floor", function()
  local function stairs_to(x)
    return {
      links = { stairs = { type = "stairs", from = { 12, 8, 12, 12 }, to = { x, 8, x, 12, floor = "gallery" } } },
    }
  end

  it("by a little is bridged", function()
    for _, x in ipairs { 19.985, 19.95, 19.8, 19.52 } do
      local world = building.world(stairs_to(x))
      crowd(world, 10, rect(2, 2, 8, 16), "cafe")
      assert.is_true(support.all_arrive(world, 80), x)
    end
  end)

  it("by more is refused", function()
    local world, lift = building.world(), building.lift()
    lift.shape = rect(10, 2, 2, 2)
    support.contains(
      select(2, world:apply(building.scene(stairs_to(19)))),
      "links.stairs.to",
      "1 off the floor 'gallery'"
    )
    support.contains(select(2, world:apply(building.scene { links = { lift = lift } })), "links.lift.shape", "9 off")
  end)
end)

describe("a gaze", function()
  it("at a point or a person on another floor goes toward where that is, as seen from above", function()
    local world = building.world()
    for _, place in ipairs { upstairs(30, 15), world:spawn { at = upstairs(30, 15) } } do
      local agent = world:spawn { at = { 30, 18 } }
      agent:face(place)
      world:step(60)
      assert.near(-1, math.sin(agent:heading()), 0.01)
      agent:remove()
    end
  end)
end)

describe("a chaser", function()
  for _, tier in ipairs { "mid", "background" } do
    it("follows someone who takes a lift, in the " .. tier .. " tier", function()
      local world = building.world { links = { lift = building.lift() } }
      local thief = world:spawn { at = { 22, 3 }, goal = upstairs(38, 18), tier = tier }
      local guard, failures = world:spawn { at = { 1, 18 }, tier = tier }, support.record(world, "unreachable")
      guard:go(thief, { within = 1 })
      assert.is_true(support.run_until(world, 90, function() return guard:status() == "arrived" end))
      assert.same({ 0, "gallery" }, { #failures, guard:floor() })
    end)
  end
end)

describe("a partial order to a floor with no way to it", function()
  it("ends below its target", function()
    local world = building.world { links = {} }
    local agent = world:spawn { at = { 4, 3 } }
    agent:go(upstairs(30, 15), { partial = true })
    world:step(40 * 30)
    assert.near(0, distance({ 30, 15, 0 }, place_of(agent)), 0.4)
    assert.equal("unreachable", agent:status())
  end)
end)

describe("a crowd", function()
  it("takes the escalator, and the stairs beside it too once there is a queue", function()
    local function by_stairs(count)
      local escalator = { type = "escalator", from = { 12, 13, 12, 14 }, to = { 20, 13, 20, 14, floor = "gallery" } }
      local stairs = { type = "stairs", from = { 12, 4, 12, 7 }, to = { 20, 4, 20, 7, floor = "gallery" } }
      local world, climbers = building.world { links = { stairs = stairs, escalator = escalator } }, 0
      world:on("linked", function(_, _, name) climbers = climbers + (name == "stairs" and 1 or 0) end)
      crowd(world, count, rect(0, 10, 9, 10), nil, { routine = { leave = "cafe" } })
      assert.is_true(support.run_until(world, 240, function() return world:count() == 0 end))
      return climbers
    end
    assert.equal(0, by_stairs(3))
    assert.is_true(by_stairs(150) > 30)
  end)
end)

describe("an area", function()
  local function corridor(area)
    area.shape = area.shape or rect(10, 0, 10, 4)
    return support.world {
      size = { 30, 4 },
      areas = { it = area },
      goals = { west = rect(0, 0, 1, 4), east = rect(29, 0, 1, 4) },
    }
  end

  local function seconds_across(area, tier)
    local world = corridor(area)
    local agent = world:spawn { at = { 5, 2 }, goal = "east", speed = 1, tier = tier }
    support.run_until(world, 60, function() return agent:position() > 11 end)
    local began = world:time()
    support.run_until(world, 60, function() return agent:position() > 19 end)
    return world:time() - began
  end

  for _, tier in ipairs { "mid", "background" } do
    it("changes the pace, or carries, in the " .. tier .. " tier", function()
      assert.near(16, seconds_across({ speed = 0.5 }, tier), 0.8)
      assert.near(4, seconds_across({ carry = { 1, 0 } }, tier), 0.4)
    end)
  end

  for _, thickness in ipairs { 0.1, 10 } do
    it(("is one way at %g m thick, by a field and by a route"):format(thickness), function()
      local world = corridor { shape = rect(10, 0, thickness, 4), direction = { 1, 0 } }
      local with = { world:spawn { at = { 5, 1 }, goal = "east" }, world:spawn { at = { 5, 3 }, goal = { 27, 3 } } }
      local against =
        { world:spawn { at = { 25, 0.5 }, goal = "west" }, world:spawn { at = { 25, 3.5 }, goal = { 2, 3 } } }
      local pushed = world:spawn { at = { 22, 2 } }
      pushed:push(-5, 0)
      world:step(900)
      for i = 1, 2 do
        assert.same({ "arrived", "unreachable" }, { with[i]:status(), against[i]:status() })
      end
      assert.is_true(pushed:position() > 10)
    end)
  end

  it("is walked round by those who are bound the other way", function()
    local world =
      support.world { size = { 30, 30 }, areas = { it = { shape = rect(12, 12, 6, 6), direction = { 0, -1 } } } }
    local way = world:path({ 15, 10 }, { 15, 20 })
    assert.is_true(math.abs(way[3] - 15) > 2.9)
  end)
end)

describe("a reload", function()
  it(
    "keeps people, their orders and what calls made on a floor that grows, and moves those of one that goes",
    function()
      local world = building.world()
      world:obstacle("crate", { shape = rect(30, 9, 2, 2), floor = "gallery" })
      local agent = world:spawn { at = upstairs(25, 10), goal = upstairs(38, 10) }
      world:step(30)
      local before = place_of(agent)
      world:apply(building.scene { size = { 70, 60 }, floors = { gallery = { z = 4, shape = rect(20, 0, 50, 60) } } })
      assert.near(0, distance(before, place_of(agent)), 0.01)
      assert.is_false(world:walkable(upstairs(31, 10)))
      assert.is_true(support.all_arrive(world, 20))
      assert.near(0, distance({ 38, 10, 4 }, place_of(agent)), 0.3)
      world:apply { size = { 70, 60 } }
      assert.near(0, distance({ 38, 10, 0 }, place_of(agent)), 0.3)
      assert.is_true(world:walkable { 31, 10 })
    end
  )

  it("of the same scene changes nothing", function()
    local world = building.world { links = { lift = building.lift(), stairs = building.stairs() } }
    crowd(world, 10, rect(2, 2, 20, 4), "cafe")
    world:step(300)
    local hash = world:hash()
    world:apply(building.scene { links = { lift = building.lift(), stairs = building.stairs() } })
    assert.equal(hash, world:hash())
  end)
end)

it("tiers go by real distance, so the floor above a focus is near", function()
  local world = building.world { tiers = { promote = 8 } }
  local above, far = world:spawn { at = upstairs(30, 10) }, world:spawn { at = { 2, 2 } }
  world:focus { 30, 10 }
  world:step(12)
  assert.same({ "mid", "background" }, { above:tier(), far:tier() })
end)

it("things that overhang their floor stay off every other", function()
  local world =
    building.world { obstacles = { rect(36, -500, 1, 1000) }, areas = { all = rect(-500, -500, 1000, 1000) } }
  world:spawn { at = upstairs(30, 10) }
  assert.is_true(world:walkable(upstairs(36.5, 10)))
  assert.equal(0, world:count { within = "all" })
end)
