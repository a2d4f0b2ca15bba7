local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"

local math = math
local FLOCKING = { separation = { radius = 1.5 }, alignment = { radius = 6 }, cohesion = { weight = 0.6, radius = 9 } }

local function sky(keys, options)
  local scene = { size = { 200, 100 }, seed = 2 }
  scene.kinds =
    { bird = { speed = 8, flying = { 5, 15 } }, flocker = { speed = 8, flying = { 5, 15 }, steering = FLOCKING } }
  for key, value in pairs(keys or {}) do
    scene[key] = value
  end
  return support.world(scene, options)
end

local function bird(world, x, y, keys)
  keys = keys or {}
  keys.kind, keys.at, keys.heading = keys.kind or "bird", { x, y }, keys.heading or 0
  return world:spawn(keys)
end

local function each_tick(world, seconds, look)
  for _ = 1, seconds * 30 do
    world:step()
    look()
  end
end

local function polarization(birds)
  local x, y = 0, 0
  for _, agent in ipairs(birds) do
    x, y = x + math.cos(agent:heading()), y + math.sin(agent:heading())
  end
  return math.sqrt(x * x + y * y) / #birds
end

describe("a flyer", function()
  after_each(support.clean)

  it("is an agent to queries, instances and statistics", function()
    local world = sky()
    local walker, gull = world:spawn { at = { 50, 50 } }, bird(world, 20, 50, { tags = "loud" })
    assert.same({ gull }, world:find { within = throng.circle(20, 50, 1) })
    world:step(30)
    support.near(28, 50, 0.01, gull:position())
    assert.same({ gull }, world:find { within = throng.circle(28, 50, 1), tag = "loud" })
    assert.equal(gull, (world:nearest { 30, 50 }))
    assert.equal(walker, (world:nearest({ 30, 50 }, { except = gull })))
    assert.same({ 2, 2, 1, 0 }, { world:count(), world:stats().mid, world:stats().flyers, world:density { 28, 50 } })
    local heights = {}
    for instance in world:visible { alpha = 1 } do
      heights[instance.id] = instance.z
    end
    assert.same({ [walker.id] = 0, [gull.id] = gull:altitude() }, heights)
    assert.is_true(gull:altitude() >= 5 and gull:altitude() <= 15)
    gull:remove()
    assert.same({ walker }, world:find {})
  end)

  it("changes nothing for those on the ground", function()
    local function cross(birds)
      local world = sky { tiers = { max_mid = 1 } }
      local walker = world:spawn { at = { 10, 50 }, goal = { 20, 50 } }
      world:spawn { kind = "bird", at = throng.rect(9, 49, 10, 2), count = birds, speed = 0, flying = { 0, 0.5 } }
      world:step(150)
      return { walker:tier(), walker:position() }
    end
    assert.same(cross(0), cross(100))
  end)

  it("turns about within its limits, and banks into the turn", function()
    local world = sky()
    local gull = bird(world, 100, 50, { flying = { 5, 15, min_speed = 6, turn_rate = 1 }, goal = { 20, 60 } })
    local heading, steepest = 0, 0
    each_tick(world, 5, function()
      local turn = ((gull:heading() - heading + math.pi) % (2 * math.pi) - math.pi) * 30
      local instance = world:instances({ alpha = 1 })[0]
      assert.is_true(math.abs(turn) <= 1.003 and support.speed(gull) > 5.999 and support.speed(gull) < 8.001)
      assert.near(math.atan(support.speed(gull) * turn / 9.81), instance.bank, 3e-3)
      heading, steepest = gull:heading(), math.max(steepest, instance.bank)
    end)
    assert.is_true(steepest > 0.5 and math.abs(heading) > 2.8)
  end)

  it("takes off at its rate of climb, and lands clear of walls", function()
    local world = sky { obstacles = { throng.rect(60, 40, 20, 20) } }
    local duck = world:spawn { at = { 20, 50 }, speed = 5, heading = 0 }
    duck:set { flying = { low = 10, high = 12, climb_rate = 2 } }
    assert.same({ 10, 12, turn_rate = 2, climb_rate = 2 }, duck:get "flying")
    each_tick(world, 10, function() assert.is_true(select(2, duck:altitude()) <= 2.001) end)
    assert.near(11, duck:altitude(), 1)
    assert.is_false(world:walkable(duck))
    duck:set { flying = false }
    assert.same({ 0, false, true }, { (duck:altitude()), duck:get "flying", world:walkable(duck) })
    duck:go { 100, 50 }
    assert.is_true(support.run_until(world, 30, function() return duck:status() == "arrived" end))
  end)

  it("passes over what is lower than itself, and may be born there", function()
    local world =
      sky { obstacles = { throng.rect(40, 0, 10, 100), { shape = throng.rect(70, 0, 1, 100), height = 4.9 } } }
    local gull = bird(world, 45, 50)
    world:step(30 * 5)
    support.near(85, 50, 0.01, gull:position())
    gull:teleport { 45, 20 }
    support.near(45, 20, 1e-4, gull:position())
  end)

  it("never enters what is taller, nor leaves the level, however fast and clumsy", function()
    local wall = { shape = throng.line { 100, 0, 100, 100 }, height = math.huge }
    local world = sky { obstacles = { wall, { shape = throng.rect(40, 40, 20, 20), height = 10 } } }
    local clumsy = { 5, 15, min_speed = 40, turn_rate = 0.2 }
    world:spawn { kind = "flocker", at = throng.rect(1, 1, 98, 98), count = 60, speed = 40, flying = clumsy }
    world:spawn { kind = "flocker", at = throng.rect(1, 1, 98, 98), count = 60 }
    local over = 0
    each_tick(world, 20, function()
      for at in world:visible { alpha = 1 } do
        local roofed = math.abs(at.x - 50) < 10 and math.abs(at.y - 50) < 10
        over = over + (roofed and 1 or 0)
        if
          not (at.x >= 0 and at.x < 100 and at.y >= 0 and at.y <= 100 and at.z >= (roofed and 10 or 5) and at.z <= 15)
        then
          error(("one is at %g, %g, %g"):format(at.x, at.y, at.z))
        end
        if at.speed < 3.99 then error "one has stalled" end
      end
    end)
    assert.is_true(over > 0)
  end)

  it("is put clear of a tower that appears around it, and flies through an open door", function()
    local world = sky()
    local gull = bird(world, 50, 50)
    world:obstacle("tower", { shape = throng.circle(50, 50, 10), height = 30 })
    world:step()
    assert.is_true(support.distance(gull, 50, 50) > 10)
    world:open "tower"
    gull:go { 50, 50 }
    assert.is_true(support.run_until(world, 10, function() return gull:status() == "arrived" end))
  end)

  it("obeys orders, circles where it has arrived, and keeps a routine", function()
    local world = sky {
      goals = { pier = throng.rect(150, 70, 10, 10), sea = throng.rect(0, 0, 2, 100) },
      paths = { lap = { points = { 30, 20, 100, 20, 100, 80 } } },
      obstacles = { { shape = throng.circle(90, 50, 8), height = 50 } },
    }
    local arrivals, gull = support.record(world, "arrived"), bird(world, 20, 50, { goal = { 160, 50 } })
    world:step(30 * 22)
    each_tick(
      world,
      10,
      function() assert.is_true(support.distance(gull, 160, 50) < 9 and support.speed(gull) > 3.9) end
    )
    assert.same({ 1, "arrived" }, { #arrivals, gull:status() })
    gull:teleport { 25, 20 }
    gull:follow "lap"
    assert.is_true(support.run_until(world, 10, function() return support.distance(gull, 70, 20) < 2 end))
    assert.is_true(support.run_until(world, 20, function() return gull:status() == "arrived" end))
    support.near(100, 80, 4, gull:position())
    gull:set { routine = { steps = { "pier" }, linger = 2, leave = "sea" } }
    assert.is_true(support.run_until(world, 60, function() return not gull:alive() end))
    assert.same({ "pier", 0 }, { arrivals[3][2], world:stats().fields })
  end)

  it("flies on when the one that it goes to is removed", function()
    local world = sky()
    local quarry, gull = world:spawn { at = { 180, 50 } }, bird(world, 20, 50)
    gull:go(quarry)
    world:step(30)
    assert.equal("moving", gull:status())
    quarry:remove()
    world:step(30)
    assert.are_not.equal("moving", gull:status())
    assert.is_true(support.speed(gull) > 3.9)
  end)

  it("goes along with a squad, and has no need to queue", function()
    seeds.pin "now and then a bird has not reached a small goal after a minute"
    local world = sky {
      formations = { vee = { slots = { { 0, 0 }, { -3, -3 }, { -3, 3 } } } },
      goals = {
        feeder = {
          shape = throng.rect(30, 20, 2, 2),
          capacity = 1,
          duration = 2,
          queue = throng.line { 31, 23, 31, 30 },
        },
      },
    }
    local geese = { bird(world, 20, 50), bird(world, 17, 47), bird(world, 17, 53) }
    local squad = world:squad { formation = "vee", members = geese }
    squad:go { 170, 70 }
    world:step(30 * 45)
    assert.equal(3, world:count { within = throng.circle(170, 70, 20) })
    squad:disband()
    world:set({}, { routine = { steps = { "feeder" }, leave = "feeder" } })
    assert.is_true(support.run_until(world, 60, function() return world:count() == 0 end))
  end)

  it("stays in the air when pinned or given a tier, and holds still with the mid tier", function()
    local world = sky()
    local gull = bird(world, 20, 50, { tier = "background" })
    gull:pin "jonathan"
    world:focus(190, 90)
    world:step(30)
    assert.same({ "mid", gull, 0 }, { gull:tier(), world:pinned "jonathan", world:stats().hero })
    world:freeze "mid"
    world:step(30)
    support.near(28, 50, 0.01, gull:position())
    world:thaw "mid"
    world:step(30)
    support.near(36, 50, 0.01, gull:position())
  end)

  it("speaks in the scene's unit", function()
    local function flown(meter)
      local tower = { shape = throng.circle(50 * meter, 51 * meter, 5 * meter), height = 20 * meter }
      local world = support.world { size = { 200 * meter, 100 * meter }, meter = meter, obstacles = { tower } }
      local flying = { 5 * meter, 15 * meter, min_speed = 5 * meter }
      local gull = world:spawn { at = { 20 * meter, 50 * meter }, heading = 0, speed = 8 * meter, flying = flying }
      world:step(200)
      local x, y = gull:position()
      return { x / meter, y / meter, gull:altitude() / meter }
    end
    assert.same(flown(1), flown(32))
  end)

  it("is refused with a band or limits that make no sense", function()
    local world = sky()
    support.refuses(function() bird(world, 5, 5, { flying = { 9, 3 } }) end, "flying.high", "at least low")
    support.refuses(function() bird(world, 5, 5, { flying = { 9 } }) end, "high", "missing")
    support.refuses(function() bird(world, 5, 5, { flying = true }) end, "{ low, high }")
    support.refuses(function() bird(world, 5, 5, { flying = { 1, 2, turnrate = 1 } }) end, "turn_rate")
    support.refuses(function() world:obstacle("mast", { shape = throng.circle(9, 9, 1), height = -1 }) end, "height")
    assert.equal(0, world:count())
  end)
end)

describe("a flock in flight", function()
  after_each(support.clean)

  it("measures its neighbours in three dimensions", function()
    local function forces_with_mate_at(altitude, steering)
      local world = sky()
      bird(world, 53, 50, { flying = { altitude, altitude } })
      return bird(world, 50, 50, { flying = { 10, 10 }, steering = steering }):forces().cohesion.x
    end
    -- Its speed, times the offset over the radius, times cohesion's gain of a half, times its rate of 3 a second.
    assert.near(8 * 3 / 6 * 0.5 * 3, forces_with_mate_at(14, { cohesion = { radius = 6 } }), 1e-3)
    assert.equal(0, forces_with_mate_at(16, { cohesion = { radius = 6 } }))
    assert.equal(0, forces_with_mate_at(14, { cohesion = { radius = 6, field_of_view = 1.5 } }))
    assert.equal(0, forces_with_mate_at(14, { cohesion = { radius = 6, kinds = "flocker" } }))
  end)

  it("falls into line from a random start, and keeps its depth and its spacing", function()
    local world = sky { size = { 600, 600 } }
    local steering = { separation = { radius = 2 }, alignment = { radius = 12 }, cohesion = { radius = 20 } }
    world:spawn { kind = "bird", at = throng.circle(300, 300, 12), count = 150, steering = steering }
    local birds = world:find {}
    assert.is_true(polarization(birds) < 0.2)
    world:step(30 * 15)
    assert.is_true(polarization(birds) > 0.9)
    local instances, closest, lowest, highest = world:instances(), math.huge, math.huge, 0
    for i = 0, #birds - 1 do
      local a = instances[i]
      lowest, highest = math.min(lowest, a.z), math.max(highest, a.z)
      for j = 0, i - 1 do
        local b = instances[j]
        closest = math.min(closest, math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2))
      end
    end
    assert.is_true(closest > 0.5 and highest - lowest > 3, closest .. " " .. highest - lowest)
  end)

  it("splits round a tower and rejoins", function()
    local world = sky { size = { 300, 100 }, obstacles = { { shape = throng.circle(70, 50, 3), height = 40 } } }
    world:spawn { kind = "flocker", at = throng.circle(30, 50, 7), count = 200, heading = 0, goal = { 290, 50 } }
    local sides = { 0, 0 }
    each_tick(world, 8, function()
      sides[1] = sides[1] + world:count { within = throng.rect(69.8, 0, 0.4, 50) }
      sides[2] = sides[2] + world:count { within = throng.rect(69.8, 50, 0.4, 50) }
    end)
    assert.is_true(sides[1] > 50 and sides[2] > 50, sides[1] .. " " .. sides[2])
    world:step(30 * 12)
    assert.is_true(world:count { within = throng.rect(100, 47, 200, 6) } > 60)
  end)

  it("scatters from the nearest of a kind, which pursues it", function()
    local world = sky { kinds = { dove = { speed = 8, flying = { 5, 6 } }, hawk = { speed = 5, flying = { 5, 6 } } } }
    world:spawn { kind = "dove", at = throng.circle(60, 50, 3), count = 50, heading = 0 }
    world:set({ kind = "dove" }, { steering = { evade = { kinds = "hawk", radius = 20 } } })
    local hawk = bird(world, 100, 50, { kind = "hawk", steering = { pursue = { kinds = "dove", radius = 50 } } })
    each_tick(world, 7, function() assert.equal(0, world:count { kind = "dove", within = hawk, radius = 2 }) end)
    assert.is_true(hawk:position() < 100)
  end)

  it("is the same on any threads and back end, pipelined or not #threads", function()
    local function flown(options)
      local world = sky({ obstacles = { { shape = throng.circle(70, 50, 9), height = 12 } } }, options)
      world:spawn { kind = "flocker", at = throng.rect(10, 10, 100, 80), count = 1200 }
      for tick = 1, 90 do
        world:update(1 / 30)
        world:instances()
        if tick % 10 == 0 then world:nearest({ 50, 50 }):remove() end
      end
      return world:hash()
    end
    assert.equal(flown { simd = "scalar" }, flown { threads = 3, pipelined = true })
  end)

  it("of gulls keeps to the harbour, and scatters from the player", function()
    local world = support.world("content/harbor.lua")
    local function mean_within(seconds, place)
      local total = 0
      each_tick(world, seconds, function() total = total + world:count { kind = "gull", within = place } end)
      return total / (seconds * 30)
    end
    local quayside = throng.circle(23.5, 32.3, 4)
    assert.is_true(mean_within(20, throng.rect(0, 26, 45, 14)) > 9)
    local undisturbed = mean_within(20, quayside)
    world:body { at = { 23.5, 32.3 } }
    world:step(90)
    assert.is_true(mean_within(20, quayside) < undisturbed / 5, undisturbed)
  end)
end)

describe("a flyer's way", function()
  after_each(support.clean)
  local rect = throng.rect

  local function walls(height, ...) return { { shape = { ... }, height = height } } end
  local function reaches(world, agent, status, seconds, look)
    assert.is_true(support.run_until(world, seconds, function()
      if look then look() end
      return agent:status() == status
    end))
  end
  local CUP = { rect(100, 20, 2, 60), rect(50, 20, 50, 2), rect(50, 78, 50, 2) }
  local YARD = { rect(140, 30, 40, 2), rect(140, 68, 40, 2), rect(140, 30, 2, 40), rect(178, 30, 2, 40) }

  for name, obstacles in pairs {
    ["out of a deep courtyard"] = walls(50, unpack(CUP)),
    ["along a wall that joins the level's edge"] = walls(50, rect(100, 0, 2, 85)),
    ["through a maze"] = walls(50, rect(75, 0, 2, 80), rect(100, 20, 2, 80), rect(125, 0, 2, 80)),
    ["over walls that its band clears"] = walls(12, unpack(YARD)),
  } do
    for _, flying in ipairs { { 5, 15 }, { 5, 15, min_speed = 0 } } do
      it(("leads %s, at a least speed of %s"):format(name, flying.min_speed or "half"), function()
        local world = sky { obstacles = obstacles, seed = seeds.vary(2) }
        for y = 30, 70, 10 do
          bird(world, 60, y, { flying = flying, heading = y }):go { 160, 50 }
        end
        for _, agent in ipairs(world:find()) do
          reaches(world, agent, "arrived", 280)
        end
      end)
    end
  end

  it("is the same after a restore", function()
    local world = sky { obstacles = walls(50, unpack(CUP)) }
    bird(world, 60, 50):go { 160, 50 }
    world:step(450)
    local twin = sky { obstacles = walls(50, unpack(CUP)) }
    assert(twin:restore(world:save()))
    world:step(300)
    twin:step(300)
    assert.equal(world:hash(), twin:hash())
  end)

  it("is given up where there is none, until the level changes", function()
    local world = sky { obstacles = { yard = walls(50, unpack(YARD))[1] } }
    local agent = bird(world, 60, 50)
    agent:go { 160, 50 }
    reaches(world, agent, "unreachable", 400)
    world:open("yard")
    reaches(world, agent, "arrived", 60)
  end)

  it("goes round the areas that it avoids", function()
    local world = sky { areas = { smoke = rect(80, 20, 40, 60) } }
    local agent = bird(world, 20, 50, { avoid_areas = "smoke" })
    agent:go { 160, 50 }
    reaches(world, agent, "arrived", 90, function() assert.equal(0, world:count { within = "smoke" }) end)
  end)

  it("leads into its own areas, and stays there", function()
    local world = sky { areas = { bay = rect(100, 20, 60, 60), smoke = rect(90, 10, 30, 80) } }
    for y = 10, 90, 10 do
      bird(world, 20, y, { kind = "flocker", areas = "bay", avoid_areas = "smoke" })
    end
    world:step(30 * 30)
    each_tick(world, 30, function() assert.equal(9, world:count { within = rect(119.9, 19.9, 40.2, 60.2) }) end)
  end)

  it("is not bound by the areas of a kind that walks", function()
    local world = sky { areas = { pond = rect(80, 0, 40, 100) }, kinds = { hen = { speed = 8, avoid_areas = "pond" } } }
    local agent = bird(world, 20, 50, { kind = "hen", flying = { 5, 15 } })
    agent:go { 160, 50 }
    reaches(world, agent, "arrived", 30)
  end)
end)
