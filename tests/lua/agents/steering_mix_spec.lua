-- Mixers, flocks, a script's own force, and how steering gets on with orders and with the rest of the world.
local support = require "tests.lua.support"
local throng = require "throng"

local math = math
local distance, rect, circle = support.distance, throng.rect, throng.circle

local function size_of(x, y) return math.sqrt(x * x + y * y) end

local world

before_each(function() world = support.world(support.square()) end)
after_each(support.clean)

describe("mass and max_force", function()
  it("cap the acceleration, in either tier and for a flock too", function()
    for i, tier in ipairs { "hero", "mid" } do
      for j, steering in ipairs { { seek = { 39, 10 } }, { cohesion = { weight = 10, radius = 20 } } } do
        world = support.world(support.square())
        world:spawn { at = { 15, 10 } }
        local agent = world:spawn { at = { 2, 10 }, tier = tier, mass = 80, max_force = 40, steering = steering }
        assert.near(40, select(2, agent:forces()).x, 1e-3)
        world:step(60)
        assert.near(2 * 40 / 80, agent:velocity(), i == 1 and 0.01 or 0.13, j)
      end
    end
  end)

  it("are drawn from ranges, and have defaults", function()
    local a, b = world:spawn { at = "lawn", mass = { 2, 4 } }, world:spawn { at = "lawn", mass = { 2, 4 } }
    assert.near(3, a:get("mass"), 1)
    assert.not_equal(a:get("mass"), b:get("mass"))
    local plain = world:spawn { at = "lawn", acceleration = 5 }
    assert.same({ 1, 5 }, { plain:get("mass"), plain:get("max_force") })
  end)
end)

describe("the mixers", function()
  local function before_a_wall(mixer, priorities)
    world = support.world { size = { 40, 40 }, obstacles = { rect(20, 14, 1, 12) } }
    local whiskers = { distance = 1, weight = 0.5 }
    local steering = { seek = { 30, 20 }, avoid_obstacles = whiskers, mixer = mixer, priorities = priorities }
    return world:spawn { at = { 19.25, 20 }, heading = 0, steering = steering }
  end

  it("weighted adds the forces up, and seek cancels avoidance", function()
    local forces, total = before_a_wall("weighted"):forces()
    support.near(forces.seek.x + forces.avoid_obstacles.x, forces.avoid_obstacles.y, 1e-4, total.x, total.y)
    assert.is_true(forces.avoid_obstacles.x < -2 and total.x > 0)
  end)

  it("priority keeps the avoidance force whole, and gives seek what is left", function()
    local agent = before_a_wall("priority")
    local forces, total = agent:forces()
    local left = agent:get("max_force") - size_of(unpack(forces.avoid_obstacles))
    assert.equal(1, forces.avoid_obstacles.share)
    assert.near(left / forces.seek.x, forces.seek.share, 1e-4)
    support.near(forces.avoid_obstacles.x + left, forces.avoid_obstacles.y, 1e-4, total.x, total.y)
    assert.is_true(total.x < 0)
  end)

  it("priority takes an order of the script's", function()
    local forces = before_a_wall("priority", { "seek" }):forces()
    assert.near(1, forces.seek.share, 1e-5)
    assert.near(0, forces.avoid_obstacles.share, 1e-5)
  end)

  it("context gets round a wall that the sum sticks to", function()
    for mixer, gets_there in pairs { weighted = false, context = true } do
      local agent = before_a_wall(mixer)
      agent:teleport(10, 20.3)
      assert.equal(gets_there, support.run_until(world, 40, function() return distance(agent, 30, 20) < 0.5 end))
    end
  end)

  it("context gets round walls at any angle, and comes to rest beside one", function()
    for turn = 0, 3, 0.25 do
      local x, y = math.cos(turn), math.sin(turn)
      local wall = throng.line { 20 - 6 * y, 20 + 6 * x, 20 + 6 * y, 20 - 6 * x, width = 0.3 }
      world = support.world { size = { 40, 40 }, obstacles = { wall } }
      local steering = { arrive = { 20 + 0.6 * x, 20 + 0.6 * y }, mixer = "context" }
      local agent = world:spawn { at = { 20 - 8 * x, 20 - 8 * y }, steering = steering }
      world:step(30 * 40)
      assert.is_true(distance(agent, unpack(steering.arrive)) < 0.1, turn)
    end
  end)

  it("context passes a threat that lies before its goal, where the sum stalls", function()
    for mixer, gets_there in pairs { weighted = false, context = true } do
      local steering = { seek = { 35, 12 }, flee = { target = { 20, 12 }, radius = 4 }, mixer = mixer }
      local agent, least = world:spawn { at = { 5, 12 }, heading = 0, steering = steering }, math.huge
      local arrived = support.run_until(world, 40, function()
        least = math.min(least, distance(agent, 20, 12))
        return distance(agent, 35, 12) < 0.5
      end)
      assert.same({ gets_there, true }, { arrived, least > 2.5 })
      agent:remove()
    end
  end)
end)

describe("a flock from a random start", function()
  --- Its polarisation and its rotation about its centre, each 0 to 1, after 40 s.
  local function order_of(seed, kind)
    world = support.world { size = { 200, 200 }, seed = seed, kinds = { boid = kind } }
    local count = world:spawn { kind = "boid", count = 100, at = circle(100, 100, 7) }
    world:step(30 * 40)
    local centre_x, centre_y, sum_x, sum_y, spin = 0, 0, 0, 0, 0
    for _, agent in ipairs(world:find()) do
      local x, y = agent:position()
      centre_x, centre_y = centre_x + x / count, centre_y + y / count
    end
    for _, agent in ipairs(world:find()) do
      local x, y = agent:position()
      local vx, vy = agent:velocity()
      local speed = size_of(vx, vy)
      assert.is_true(speed > 0.2)
      sum_x, sum_y = sum_x + vx / speed, sum_y + vy / speed
      spin = spin + ((x - centre_x) * vy - (y - centre_y) * vx) / speed / distance(agent, centre_x, centre_y)
    end
    return size_of(sum_x, sum_y) / count, math.abs(spin) / count
  end

  it("polarises", function()
    for seed = 1, 3 do
      local steering = { separation = 1, alignment = { radius = 4 }, cohesion = { radius = 6 } }
      assert.is_true(order_of(seed, { steering = steering }) > 0.9)
    end
  end)

  it("mostly mills, with other weights", function()
    local FLOCKS, milling = 21, 0
    for seed = 1, FLOCKS do
      local steering = { separation = { radius = 1.2 }, alignment = { weight = 0.4, radius = 0.8 }, wander = 0.5 }
      steering.cohesion = { weight = 3, radius = 12, field_of_view = 4.5 }
      local polarisation, rotation = order_of(seed, { steering = steering, avoidance = "none", contacts = false })
      if polarisation < 0.35 and rotation > 0.75 then milling = milling + 1 end
    end
    assert.is_true(milling > FLOCKS / 2, milling .. " mill")
  end)
end)

describe("push", function()
  it("accelerates by force over mass until it is taken away", function()
    local agent = world:spawn { at = { 5, 10 }, tier = "hero", mass = 2 }
    agent:push(1, 0)
    support.near(1, 0, 1e-6, unpack(agent:forces().push))
    world:step(60)
    support.near(1, 0, 1e-3, agent:velocity())
    agent:push { 0, 0 }
    world:step(60)
    assert.same({ {}, 0, 0 }, { agent:forces(), agent:velocity() })
  end)

  it("goes to all who match, as one force or from a field, and not to the next in a slot", function()
    local left, right = world:spawn { kind = "guard", at = { 10, 10 } }, world:spawn { kind = "guard", at = { 30, 10 } }
    local other = world:spawn { at = { 20, 10 } }
    assert.equal(2, world:push({ kind = "guard" }, 0, 1))
    support.near(0, 1, 1e-6, unpack(right:forces().push))
    world:push({ kind = "guard" }, function(x) return (20 - x) / 10, 0 end)
    world:step(30)
    assert.is_true(left:velocity() > 0.8 and right:velocity() < -0.8 and other:velocity() == 0)
    assert.equal(2, world:push(nil, function() left:remove() end))
    right:push(1, 1)
    right:remove()
    assert.same({}, (world:spawn({ at = { 5, 5 } }):forces()))
  end)
end)

describe("beside an order", function()
  it("adds to it, and leaves the agent where it arrives", function()
    local twin_world = support.world(world:scene())
    local wanderer = { at = { 5, 10 }, goal = { 35, 10 }, steering = { wander = 0.5 } }
    local agent, unpushed = world:spawn(wanderer), twin_world:spawn(wanderer)
    agent:push(0, 0.5)
    world:step(90)
    twin_world:step(90)
    assert.is_true(select(2, agent:position()) > select(2, unpushed:position()) + 0.05 and agent:forces().order ~= nil)
    agent:push(0, 0)
    assert.is_true(support.run_until(world, 40, function() return agent:status() == "arrived" end))
    world:step(150)
    assert.is_true(distance(agent, 35, 10) < 0.3)
  end)

  it("takes over when it is given after the order is done", function()
    local agent = world:spawn { at = { 5, 10 }, goal = { 6, 10 } }
    world:step(120)
    agent:steer { arrive = { 10, 10 } }
    world:step(300)
    assert.is_true(distance(agent, 10, 10) < 0.1)
    agent:go(5, 10)
    agent:steer(false)
    assert.is_true(support.run_until(world, 10, function() return agent:status() == "arrived" end))
  end)

  it("lets someone who has arrived flee, and come back", function()
    local agent = world:spawn { at = { 9, 10 }, goal = { 10, 10 }, steering = { flee = { radius = 3 } } }
    world:step(120)
    local threat = world:body { at = { 11, 10 } }
    world:step(120)
    assert.is_true(distance(agent, 11, 10) > 2.4)
    threat:remove()
    world:step(240)
    assert.is_true(distance(agent, 10, 10) < 0.2)
  end)

  it("never lets flocking keep anyone from a goal, or move one who is stopped", function()
    world:spawn { at = circle(5, 10, 2), count = 15 }
    local steering = { cohesion = { weight = 50, radius = 20 }, alignment = 50 }
    local agent = world:spawn { at = { 9, 10 }, steering = steering, routine = { steps = { "fish" }, linger = 100 } }
    assert.is_true(support.run_until(world, 30, function() return agent:status() == "arrived" end))
    agent:stop()
    world:step(90)
    assert.same({ 0, 0 }, { agent:velocity() })
  end)

  it("rests while its tier is frozen", function()
    local agent = world:spawn { at = { 20, 20 }, tier = "hero", steering = { wander = 1 } }
    world:step(30)
    world:freeze()
    world:step(60)
    assert.same({ 0, 0 }, { agent:velocity() })
    world:thaw()
    world:step(30)
    assert.is_true(size_of(agent:velocity()) > 1)
  end)
end)

describe("steering", function()
  local function everything(leader)
    return {
      separation = { weight = 2, radius = 1, field_of_view = 4, kinds = { "guard" } },
      alignment = { weight = 1 },
      seek = { weight = 0.5, target = "fish" },
      flee = { weight = 1, target = circle(30, 20, 1), radius = 4 },
      pursue = { weight = 1, kinds = { "shopper" }, lookahead = 1 },
      wander = { weight = 1, jitter = 3, distance = 1 },
      avoid_obstacles = { weight = 1, whiskers = 5 },
      follow_path = { weight = 1, points = { 5, 5, 30, 10, 10, 25 }, loop = true },
      follow_wall = { weight = 0.25, side = "left" },
      follow_flow = { weight = 1, target = "east" },
      offset_pursuit = { weight = 1, target = leader, offset = { -1, 2 } },
      interpose = { weight = 1, target = leader, other = { 3, 4 } },
      hide = { weight = 1, target = leader },
      mixer = "priority",
      priorities = { "wander", "seek" },
    }
  end

  it("reads back as it was given", function()
    local leader, agent = world:spawn { at = { 5, 5 } }, world:spawn { at = { 8, 5 } }
    agent:steer(everything(leader))
    assert.same(everything(leader), agent:get("steering"))
  end)

  it("gives the same bits on any threads and back end, whether or not forces are read #threads", function()
    local function hash(options, reads)
      world = support.world(support.square(), options)
      local leader = world:spawn { kind = "shopper", at = { 5, 5 }, goal = { 21, 5 }, steering = { wander = 0.2 } }
      for _, mixer in ipairs { "weighted", "priority", "context" } do
        local steering = everything(leader)
        steering.mixer = mixer
        world:spawn { kind = "guard", at = rect(1, 8, 38, 20), count = 20, steering = steering }
      end
      world:spawn { at = rect(1, 1, 38, 28), count = 1200, radius = 0.1, steering = { alignment = 1, separation = 1 } }
      for _ = 1, 6 do
        world:step(10)
        for _, agent in ipairs(reads and world:find { kind = { "guard", "shopper" } } or {}) do
          agent:forces()
        end
      end
      return world:hash()
    end
    assert.equal(hash { simd = "scalar" }, hash({ threads = 3 }, true))
  end)

  it("keeps to the areas where its kind may walk", function()
    for _, steering in ipairs { { wander = 1 }, { alignment = 1 }, { seek = { 30, 10 } } } do
      world:spawn {
        at = rect(8, 22, 4, 4),
        count = 3,
        areas = "lawn",
        avoidance = "none",
        contacts = false,
        steering = steering,
      }
    end
    for _ = 1, 120 do
      world:step(15)
      assert.equal(9, world:count { within = "lawn" })
    end
    assert.is_true(size_of(world:find()[1]:velocity()) > 0.3)
  end)

  it("can be given anew on every tick without growing", function()
    local agent = world:spawn { at = { 5, 10 } }
    local function chase(ticks)
      for i = 1, ticks do
        agent:steer { seek = { 30, 10 + i / 100 }, contain = rect(0, 0, 39, 20 + i / 100), follow_flow = "east" }
        world:step()
      end
      return world:stats().bytes
    end
    assert.equal(chase(30), chase(300))
    assert.is_true(agent:position() > 15)
  end)

  it("follows a scene's path by name, through a reload, in the scene's unit", function()
    local function scene(y)
      local paths = { beat = { points = { 64, y, 1200, y } } }
      local guard = { steering = { follow_path = "beat" }, max_force = 64 }
      return { size = { 1280, 640 }, meter = 32, paths = paths, kinds = { guard = guard } }
    end
    world = support.world(scene(100))
    local agent = world:spawn { kind = "guard", at = { 64, 200 } }
    assert.near(64, size_of(unpack((select(2, agent:forces())))), 1e-3)
    for _, y in ipairs { 100, 300 } do
      assert(world:apply(scene(y)))
      world:step(330)
      assert.near(y, select(2, agent:position()), 3)
    end
  end)

  it("keeps the gallery's agents in their pens, and most of them going", function()
    world = support.world("content/gallery.lua")
    local pens, going = {}, 0
    local function pen_of(x, y) return math.floor(x / 14) + 6 * math.floor(y / 12) end
    for _, agent in ipairs(world:find()) do
      pens[agent] = pen_of(agent:position())
    end
    world:step(30 * 40)
    for agent, pen in pairs(pens) do
      assert.equal(pen, pen_of(agent:position()))
      going = going + (size_of(agent:velocity()) > 0.2 and 1 or 0)
    end
    assert.is_true(going > 0.7 * world:count())
  end)

  it("refuses what makes no sense, and keeps what it had", function()
    local agent = world:spawn { at = { 5, 10 }, steering = { wander = 2 } }
    for _, case in ipairs {
      { { seak = 1 }, "seak", "'seek'" },
      { { seek = "fsh" }, "seek.target", "fsh" },
      { { seek = { target = { 1, 2 }, jitter = 1 } }, "seek.jitter" },
      { { seek = { 0 / 0, 1 } }, "seek", "finite" },
      { { wander = { 1, 2, 3 } }, "wander" },
      { { wander = -1 }, "wander.weight" },
      { { cohesion = { radius = 50 } }, "cohesion.radius" },
      { { cohesion = 1, flockmates = "gaurd" }, "gaurd" },
      { { avoid_obstacles = { whiskers = 2 } }, "whiskers" },
      { { follow_path = { 1, 2 } }, "follow_path", "two or more" },
      { { follow_path = "fish" }, "no path is named 'fish'" },
      { { follow_flow = 1 }, "follow_flow.target" },
      { { interpose = { 1, 2 } }, "interpose.other" },
      { { mixer = "sum" }, "mixer", "weighted" },
      { { priorities = { "flea" } }, "priorities[1]", "'flee'" },
    } do
      support.refuses(function() agent:steer(case[1]) end, unpack(case, 2))
    end
    support.refuses(function() agent:set { mass = 0 } end, "mass")
    support.refuses(function() agent:push(1 / 0, 0) end, "agent:push", "finite")
    support.refuses(function() world:body({ at = { 9, 9 } }):push(1, 0) end, "body")
    support.refuses(function() agent:push(agent) end, "agent:push", "two numbers")
    support.refuses(function() world:push(nil, agent) end, "world:push", "two numbers")
    support.refuses(function() world:body({ at = { 9, 9 } }):slide(agent) end, "body:slide", "two numbers")
    assert.same({ wander = { weight = 2 } }, agent:get("steering"))
  end)
end)

describe("a tick, which steers eight at a time,", function()
  it("gives everybody the force that `forces` works out for them alone", function()
    local rocks = {}
    for i = 0, 24 do
      rocks[i + 1] = circle(6 + 12 * (i % 5), 6 + 12 * math.floor(i / 5), 1)
    end
    local function kind(steering) return { speed = 2, avoidance = "none", contacts = false, steering = steering } end
    world = support.world {
      size = { 60, 60 },
      obstacles = rocks,
      kinds = {
        sheep = kind { wander = 1, avoid_obstacles = 1, evade = { kinds = "wolf", radius = 8 }, flee = { radius = 6 } },
        goat = kind {
          wander = { 0.5, 1 },
          avoid_obstacles = { field_of_view = { 1, 6 }, whiskers = 5 },
          seek = { kinds = "goat", radius = { 3, 12 } },
        },
        wolf = kind { pursue = { kinds = { "sheep", "goat" }, radius = 30 }, avoid_obstacles = 1, mixer = "priority" },
      },
    }
    for _, herd in ipairs { { "sheep", 300 }, { "goat", 60 }, { "wolf", 5 } } do
      world:spawn { kind = herd[1], at = rect(0, 0, 60, 60), count = herd[2], tier = "hero" }
    end
    world:body { at = { 25, 25 } }
    local felt = { avoid_obstacles = 0, evade = 0, flee = 0, seek = 0, pursue = 0 }
    for _ = 1, 8 do
      world:step(10)
      local expected = {}
      for _, agent in ipairs(world:find()) do
        local forces, total = agent:forces()
        local x, y = agent:position()
        local vx, vy = agent:velocity()
        local off_walls = math.min(x, y, 60 - x, 60 - y) > 0.5 and size_of(x % 12 - 6, y % 12 - 6) > 1.5
        if off_walls then expected[agent] = { vx + total.x / 30, vy + total.y / 30 } end
        for name in pairs(felt) do
          if off_walls and forces[name] and forces[name].x ~= 0 then felt[name] = felt[name] + 1 end
        end
      end
      world:step()
      for agent, velocity in pairs(expected) do
        support.near(velocity[1], velocity[2], 1e-3, agent:velocity())
      end
    end
    for name, count in pairs(felt) do
      assert.is_true(count > 10, name)
    end
  end)
end)
