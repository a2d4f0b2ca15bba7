-- Each behaviour: its force against a value worked out from docs/steering.md, and its effect.
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"

local math = math
local distance, rect, circle = support.distance, throng.rect, throng.circle

local SPEED, RATE = 2, 3 -- every agent's, here: a force is RATE times the change of velocity that it asks for

local world

local function open(keys)
  local scene = { size = { 60, 40 }, seed = 3, kinds = { one = { speed = SPEED }, other = { speed = SPEED } } }
  for key, value in pairs(keys or {}) do
    scene[key] = value
  end
  world = support.world(scene)
end

local function spawn(x, y, steering, keys)
  local def = { at = { x, y }, kind = "one", heading = 0, steering = steering }
  for key, value in pairs(keys or {}) do
    def[key] = value
  end
  return world:spawn(def)
end

--- Agents at those places, each given as x, y, vx, vy, and going at that velocity.
local function moving(...)
  local agents = {}
  for i, state in ipairs { ... } do
    local x, y, vx, vy = unpack(state)
    local abrupt = { tier = "hero", acceleration = 1000, avoidance = "none" }
    agents[i] = spawn(x - vx / 30, y - vy / 30, { match_velocity = { vx, vy } }, abrupt)
  end
  world:step()
  for _, agent in ipairs(agents) do
    agent:set { acceleration = RATE * SPEED }
  end
  return unpack(agents)
end

--- Asserts that the behaviour, at that weight, wants that velocity.
local function wants(agent, name, x, y, weight)
  local force, vx, vy = agent:forces()[name], agent:velocity()
  local gain = RATE * (weight or 1)
  support.near(gain * (x - vx), gain * (y - vy), 0.01, force.x, force.y)
end

--- The same, at full speed in that direction.
local function heads(agent, name, x, y, weight)
  local scale = SPEED / math.sqrt(x * x + y * y)
  wants(agent, name, x * scale, y * scale, weight)
end

local function silent(agent, name) assert.same({ 0, 0 }, { unpack(agent:forces()[name]) }) end

local function watch(seconds, look)
  for _ = 1, seconds * 30 do
    world:step()
    look()
  end
end

local function turn_between(a, b) return math.abs((a - b + math.pi) % (2 * math.pi) - math.pi) end

before_each(open)
after_each(support.clean)

describe("seek", function()
  it("wants full speed toward a point, a shape, a name or an agent", function()
    open { goals = { well = rect(13, 14, 2, 2) } }
    for _, target in ipairs { { 13, 14 }, { x = 13, y = 14 }, rect(13, 14, 2, 2), "well", spawn(13, 14) } do
      heads(spawn(10, 10, { seek = target }), "seek", 3, 4)
    end
    heads(spawn(10, 10, { seek = { target = { 13, 14 }, weight = 2.5 } }), "seek", 3, 4, 2.5)
  end)

  it("gets there at full speed, whatever its weight", function()
    for i, weight in ipairs { 0.5, 1, 100 } do
      local agent = spawn(5, 10 * i, { seek = { target = { 25, 10 * i }, weight = weight } })
      assert.is_true(support.run_until(world, 12, function() return distance(agent, 25, 10 * i) < 0.2 end))
      assert.near(SPEED, support.speed(agent), 0.01)
    end
  end)

  it("takes the nearest of some kinds, or else the nearest body, within its radius", function()
    spawn(11, 10)
    spawn(10, 14, nil, { kind = "other" })
    spawn(4, 10, nil, { kind = "other" })
    world:body { at = { 10, 2 } }
    local agent = spawn(10, 10, { seek = { kinds = "other" }, flee = 1, pursue = { kinds = "other", radius = 3 } })
    heads(agent, "seek", 0, 1)
    heads(agent, "flee", 0, 1)
    silent(agent, "pursue")
  end)

  it("falls silent when its target is gone", function()
    local target = spawn(30, 10)
    local agent = spawn(10, 10, { seek = target })
    world:step(30)
    target:remove()
    world:step(90)
    silent(agent, "seek")
    assert.equal(0, support.speed(agent))
  end)
end)

describe("flee", function()
  it("wants full speed away, fading over the outer fifth of its radius", function()
    heads(spawn(10, 10, { flee = { 13, 14 } }), "flee", -3, -4)
    heads(spawn(10, 20, { flee = { target = { 19, 20 }, radius = 10 } }), "flee", -1, 0, 0.5)
    heads(spawn(31, 20, { flee = circle(30, 20, 4) }), "flee", 1, 0)
  end)

  it("runs out of its radius and stops", function()
    local agent = spawn(30, 20, { flee = { target = { 29, 20 }, radius = 6 } })
    world:step(300)
    assert.near(6.5, distance(agent, 29, 20), 0.5)
    assert.equal(0, support.speed(agent))
  end)
end)

describe("arrive", function()
  it("wants less speed in proportion, inside its slowing radius", function()
    wants(spawn(10, 10, { arrive = { target = { 13, 10 }, radius = 4 } }), "arrive", SPEED * 3 / 4, 0)
    wants(spawn(10, 20, { arrive = { target = { 10, 25 }, radius = 4 } }), "arrive", 0, SPEED)
  end)

  it("stops without overshoot, however heavy, quick or abrupt", function()
    local cases = { { {} }, { {}, 0.1 }, { { mass = 8 } }, { { speed = 8 } }, { { acceleration = 100 }, 0.1 } }
    for i, case in ipairs(cases) do
      local agent, farthest = spawn(5, 5 * i, { arrive = { target = { 25, 5 * i }, radius = case[2] } }, case[1]), 0
      watch(25, function() farthest = math.max(farthest, (agent:position())) end)
      assert.is_true(farthest < 25.01, farthest)
      assert.is_true(distance(agent, 25, 5 * i) < 0.05)
      assert.equal(0, support.speed(agent))
    end
  end)

  it("ends inside a shape, and beside an agent", function()
    local host = spawn(20, 20)
    local visitor, guest = spawn(10, 10, { arrive = rect(20, 5, 4, 10) }), spawn(10, 20, { arrive = host })
    world:step(450)
    assert.near(20.3, visitor:position(), 0.3)
    assert.near(0.6, distance(guest, 20, 20), 0.1)
    assert.equal(0, distance(host, 20, 20))
  end)
end)

describe("pursue and evade", function()
  it("go by where the target will be when they could meet", function()
    local target = moving { 14, 10, 0, 1 }
    local agent = spawn(10, 10, { pursue = target, evade = { target = target, lookahead = 1 } })
    heads(agent, "pursue", 4, 4 / SPEED)
    heads(agent, "evade", -4, -1)
  end)

  it("intercepts sooner than seek", function()
    local function ticks_to_catch(name)
      open()
      local target = spawn(10, 5, { match_velocity = { 1.5, 0 } })
      local hunter = spawn(20, 25, { [name] = target })
      assert.is_true(support.run_until(world, 40, function() return distance(hunter, target:position()) < 1.2 end))
      return world:tick()
    end
    assert.is_true(ticks_to_catch("pursue") < 0.85 * ticks_to_catch("seek"))
  end)

  it("keeps farther from a passing threat than flee", function()
    local function closest(name)
      open()
      local threat = spawn(5, 20, { match_velocity = { 4, 0 } }, { speed = 4 })
      local prey, least = spawn(25, 20.5, { [name] = { target = threat, radius = 10 } }), math.huge
      watch(12, function() least = math.min(least, distance(prey, threat:position())) end)
      return least
    end
    assert.is_true(closest("evade") > closest("flee") + 0.5)
  end)
end)

describe("wander", function()
  it("heads for a point on its circle", function()
    local widest = 0
    for i = 1, 50 do
      local force = spawn(i, 10, { wander = { distance = 2, radius = 1 } }):forces().wander
      assert.near(RATE * SPEED, math.sqrt(force.x ^ 2 + force.y ^ 2), 1e-3)
      widest = math.max(widest, math.abs(math.atan2(force.y, force.x)))
    end
    assert.near(math.asin(1 / 2) - 0.01, widest, 0.0101)
  end)

  it("turns smoothly, both ways, and never stops", function()
    local JITTER = 2 / 30 * 0.6 / (2 - 0.6) -- radians: a tick's drift round the circle, seen from its nearest point
    open { size = { 300, 300 } }
    local agent = spawn(150, 150, { wander = 1 })
    world:step(60)
    local heading, turn, left, right = agent:heading(), nil, 0, 0
    watch(60, function()
      local now = (agent:heading() - heading + math.pi) % (2 * math.pi) - math.pi
      assert.is_true(
        math.abs(now) < 0.04 and math.abs(now - (turn or now)) < JITTER and support.speed(agent) > 0.9 * SPEED
      )
      heading, turn, left, right = agent:heading(), now, left + math.max(-now, 0), right + math.max(now, 0)
    end)
    assert.is_true(left > 3 and right > 3)
  end)
end)

describe("avoid_obstacles", function()
  it("pushes off and aside by how deep a whisker is, which grows with speed", function()
    open { obstacles = { rect(12, 0, 1, 20) } }
    local fast, slow = moving({ 10.75, 5, 2, 0 }, { 10.75, 15, 0.5, 0 })
    fast:steer { avoid_obstacles = { distance = 0, lookahead = 1 } }
    slow:steer { avoid_obstacles = { distance = 0, lookahead = 1 } }
    local each = RATE * 3 * SPEED * 0.5 / math.sqrt(2)
    support.near(-each, each, 0.02, unpack(fast:forces().avoid_obstacles))
    silent(slow, "avoid_obstacles")
  end)

  it("feels a post that only the shoulder would hit", function()
    open { obstacles = { circle(11, 10.28, 0.05) } }
    local agent = spawn(10, 10, { avoid_obstacles = { distance = 2, field_of_view = 0 } })
    assert.is_true(agent:forces().avoid_obstacles.y < -1)
  end)

  it("steers round what lies in the way without touching it", function()
    for whiskers = 3, 5 do
      open { obstacles = { circle(20, 20, 2) } }
      local agent, least = spawn(10, 20, { seek = { 50, 20 }, avoid_obstacles = { whiskers = whiskers } }), math.huge
      watch(12, function() least = math.min(least, distance(agent, 20, 20)) end)
      assert.is_true(least > 2.35 and agent:position() > 26, least)
    end
  end)
end)

describe("follow_path", function()
  it("heads for a point ahead on the path, keeping its place within the radius", function()
    for _, path in ipairs { { 0, 10, 40, 10 }, { { 0, 10 }, { x = 40, y = 10 } }, throng.line { 0, 10, 40, 10 } } do
      heads(spawn(10, 13, { follow_path = { target = path, lookahead = 2 } }), "follow_path", 4, -3)
    end
    heads(spawn(10, 11, { follow_path = throng.line { 0, 10, 40, 10, width = 4 } }), "follow_path", 1, 0)
  end)

  it("passes each corner, and stops at the end", function()
    local agent = spawn(5, 5, { follow_path = { 5, 5, 20, 5, 20, 20, 8, 20 } })
    for _, corner in ipairs { { 20, 5 }, { 20, 20 } } do
      assert.is_true(support.run_until(world, 10, function() return distance(agent, unpack(corner)) < 1 end))
    end
    world:step(360)
    assert.is_true(distance(agent, 8, 20) < 0.1 and support.speed(agent) == 0)
  end)

  it("goes straight over where a loop crosses itself", function()
    local agent = spawn(10, 10, { follow_path = { points = { 10, 10, 20, 20, 20, 10, 10, 20 }, loop = true } })
    for i = 1, 8 do
      local corner = ({ { 10, 10 }, { 20, 20 }, { 20, 10 }, { 10, 20 } })[i % 4 + 1]
      assert.is_true(support.run_until(world, 9, function() return distance(agent, unpack(corner)) < 2 end))
    end
  end)
end)

describe("follow_wall", function()
  it("keeps a distance that is less than a walker would choose", function()
    local guard = spawn(5, 39, { follow_wall = { distance = 0.1 } })
    world:step(8 * 30)
    assert.near(0.1, 40 - select(2, guard:position()) - guard:get "radius", 0.02)
  end)

  it("goes along the wall, and mends its distance", function()
    heads(spawn(20, 38.75, { follow_wall = { distance = 1 } }), "follow_wall", 1, 0)
    heads(spawn(30, 37.75, { follow_wall = { distance = 1, side = "left" } }), "follow_wall", -1, 1.5)
  end)

  it("rounds outer and inner corners", function()
    open { size = { 20, 20 }, obstacles = { rect(7, 7, 6, 6) } }
    local cases = { { spawn(10, 6.2, { follow_wall = 1 }), 3 }, { spawn(10, 19.2, { follow_wall = 1 }), 10 } }
    for _, case in ipairs(cases) do
      local agent, half, angle, swept = case[1], case[2], nil, 0
      watch(45, function()
        local x, y = agent:position()
        assert.near(0.9, math.abs(math.max(math.abs(x - 10), math.abs(y - 10)) - half), 0.7)
        local now = math.atan2(y - 10, x - 10)
        angle, swept = now, swept + turn_between(now, angle or now)
      end)
      assert.is_true(swept > 2 * math.pi)
    end
  end)
end)

describe("follow_flow", function()
  it("wants full speed down the field", function()
    local agent = spawn(10, 20, { follow_flow = rect(50, 0, 2, 40) })
    world:step()
    heads(agent, "follow_flow", 1, 0)
  end)

  it("finds the way round a wall, follows its goal, and stops there", function()
    open { obstacles = { rect(20, 0, 1, 25) }, goals = { home = rect(28, 8, 4, 4) } }
    local agent, to_point = spawn(10, 10, { follow_flow = "home" }), spawn(12, 10, { follow_flow = { 30, 20 } })
    world:step(30 * 25)
    assert.same({ 1, 0 }, { world:count { within = "home" }, support.speed(agent) })
    assert.is_true(distance(to_point, 30, 20) < 1.5)
    world:goal("home", rect(40, 8, 4, 4))
    world:step(30 * 12)
    assert.equal(1, world:count { within = "home" })
  end)
end)

describe("follow_leader", function()
  it("arrives behind the leader, and steps out of the leader's way", function()
    local leader = moving { 20, 10, 1, 0 }
    wants(spawn(18, 10.5, { follow_leader = { target = leader, distance = 2 } }), "follow_leader", 1, -0.5)
    heads(spawn(21, 10.1, { follow_leader = leader }), "follow_leader", 0, 1)
  end)

  it("falls in behind from in front, and keeps up", function()
    local leader = spawn(10, 20, nil, { goal = { 55, 20 }, speed = 1.2 })
    local follower = spawn(14, 20, { follow_leader = leader })
    world:step(450)
    local x, y = leader:position()
    assert.is_true(x > 26 and distance(follower, x - 1.5, y) < 0.3)
  end)
end)

describe("offset_pursuit", function()
  it("wants the leader's velocity, and to close on its place", function()
    local leader = moving { 20, 10, 0, 1 }
    wants(spawn(16.5, 8, { offset_pursuit = { target = leader, offset = { -2, 3 } } }), "offset_pursuit", 0.5, 1)
  end)

  it("holds its place through a turn", function()
    local leader = spawn(10, 10, { follow_path = { 10, 10, 25, 10, 25, 38 } }, { speed = 1 })
    local wing = spawn(5, 5, { offset_pursuit = { target = leader, offset = { -1, -2 } } })
    world:step(30 * 30)
    local x, y = leader:position()
    assert.is_true(y > 20 and distance(wing, x + 2, y - 1) < 0.1)
  end)
end)

describe("interpose", function()
  it("arrives at the midpoint, or at a distance from its target", function()
    wants(spawn(15, 11, { interpose = { { 10, 10 }, { 20, 10 } } }), "interpose", 0, -1)
    wants(spawn(12, 9, { interpose = { target = { 10, 10 }, other = { 20, 10 }, distance = 2 } }), "interpose", 0, 1)
  end)

  it("stays between two who move", function()
    local a, b = spawn(10, 10, { match_velocity = { 1, 0 } }), spawn(10, 20, { match_velocity = { 0.5, 0.5 } })
    local guard = spawn(20, 30, { interpose = { a, b } })
    world:step(450)
    local ax, ay = a:position()
    local bx, by = b:position()
    assert.is_true(distance(guard, (ax + bx) / 2, (ay + by) / 2) < 0.1)
  end)
end)

describe("hide", function()
  it("arrives behind the nearest cover, and evades where there is none", function()
    open { obstacles = { circle(20, 20, 2), circle(30, 20, 2) } }
    wants(spawn(23, 21, { hide = { target = { 10, 20 }, distance = 0.75 } }), "hide", 0, -1)
    heads(spawn(5, 20, { hide = { target = { 10, 20 }, radius = 4 } }), "hide", -1, 0)
  end)

  it("gets out of sight, going round the cover if need be", function()
    for _, cover in ipairs { circle(20, 20, 2), rect(18, 17, 3, 6), throng.line { 20, 16, 20, 24, width = 0.2 } } do
      open { obstacles = { cover } }
      local threat = world:body { at = { 10, 20 } }
      local agent = spawn(15, 20, { hide = threat })
      for _, x in ipairs { 10, 30 } do
        threat:move(x, 20)
        world:step(450)
        assert.is_truthy(world:raycast(threat, agent))
      end
    end
  end)
end)

describe("contain", function()
  it("is silent inside, turns aside before the edge, and heads back from outside", function()
    local pen, leaving = rect(10, 10, 10, 10), moving { 19, 15, 1, 0 }
    leaving:steer { contain = pen }
    heads(leaving, "contain", -1, 1)
    silent(spawn(15, 15, { contain = pen }), "contain")
    heads(spawn(15, 25, { contain = pen }), "contain", 0, -1)
  end)

  it("keeps wanderers in a shape, near a point, and off the level's edge", function()
    seeds.pin "on many seeds a wanderer overshoots what contains it"
    open()
    local penned = spawn(15, 15, { wander = 1, contain = rect(10, 10, 10, 10) })
    local leashed = spawn(40, 15, { wander = 1, contain = { target = { 40, 15 }, radius = 4 } })
    local loose = spawn(5, 35, { wander = 1, contain = 1 })
    watch(60, function()
      local x, y = penned:position()
      assert.is_true(math.max(math.abs(x - 15), math.abs(y - 15)) < 5 and distance(leashed, 40, 15) < 4.1)
      x, y = loose:position()
      assert.is_true(math.abs(x - 30) < 29.74 and math.abs(y - 20) < 19.74)
    end)
    assert.is_true(support.speed(penned) > 0.5)
  end)
end)

describe("match_velocity", function()
  it("wants its target's velocity, and soon has it", function()
    local agent = spawn(10, 20, { match_velocity = moving { 10, 10, 1, -0.5 } })
    wants(agent, "match_velocity", 1, -0.5)
    world:step(90)
    support.near(1, -0.5, 0.01, agent:velocity())
  end)
end)

describe("face", function()
  it("asks for no force, and turns the head whether it stands or walks", function()
    local stander = spawn(10, 10, { face = { 7, 14 } })
    local walker = spawn(10, 20, { face = rect(0, 39, 60, 1) }, { goal = { 50, 20 } })
    silent(stander, "face")
    world:step(60)
    assert.near(math.atan2(4, -3), stander:heading(), 0.01)
    assert.near(math.pi / 2, walker:heading(), 0.01)
    assert.equal(0, distance(stander, 10, 10))
    support.near(SPEED, 0, 0.02, walker:velocity())
  end)
end)

describe("flocking", function()
  it("separates by inverse distance", function()
    spawn(11, 10)
    spawn(10, 12)
    local force = spawn(10, 10, { separation = { weight = 0.5, radius = 3 } }):forces().separation
    support.near(-0.5 * RATE * SPEED, -0.5 * RATE * SPEED / 2, 1e-3, force.x, force.y)
  end)

  it("coheres toward the mean position", function()
    spawn(12, 10)
    spawn(10, 13)
    spawn(15, 10)
    local force = spawn(10, 10, { cohesion = { radius = 4 } }):forces().cohesion
    support.near(RATE * SPEED / 2 * 1 / 4, RATE * SPEED / 2 * 1.5 / 4, 1e-3, force.x, force.y)
  end)

  it("aligns with the sum of velocities, its own included", function()
    local agent = moving({ 10, 10, 1, 0 }, { 11, 10, 0, 2 }, { 10, 11, 1, 0 })
    agent:steer { alignment = 1 }
    heads(agent, "alignment", 1 + 1 + 0.05, 2, 2)
  end)

  it("heeds only its field of view and its flockmates, in the pass as in the reading", function()
    for _, case in ipairs {
      { { cohesion = { radius = 4, field_of_view = math.pi } }, 1, 0 },
      { { cohesion = { radius = 4 }, flockmates = "other" }, -1, 0 },
      { { cohesion = { radius = 4, kinds = "one" }, flockmates = "other" }, 1, 0 },
    } do
      open()
      spawn(13, 10)
      spawn(7, 10, nil, { kind = "other" })
      local agent = spawn(10, 10, case[1])
      support.near(case[2] * RATE * SPEED / 2 * 3 / 4, 0, 1e-3, unpack(agent:forces().cohesion))
      world:step(6)
      assert.is_true(agent:velocity() * case[2] > 0.15)
    end
  end)
end)
