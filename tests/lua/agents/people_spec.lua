local support = require "tests.lua.support"
local throng = require "throng"
local rect, line = throng.rect, throng.line
local people, presets = throng.people, throng.presets
local math = math

local function open_ground(kinds, seed)
  return support.world {
    size = { 60, 30 },
    seed = seed or 6,
    goals = { west = rect(0, 0, 1, 30), east = rect(59, 0, 1, 30) },
    kinds = kinds,
  }
end

--- The mean speed of twelve of that kind, each on a line of their own.
local function pace(kind)
  local world, sum = open_ground { walker = kind }, 0
  for i = 1, 12 do
    world:spawn { kind = "walker", at = { 2, 2.3 * i }, goal = { 58, 2.3 * i } }
  end
  world:step(4 * 30)
  for _, agent in ipairs(world:find()) do
    sum = sum + support.speed(agent)
  end
  return sum / 12
end

--- How far each of two leaves their line when they meet head-on.
local function swerves(first, second, seed)
  local world = open_ground({ first = first, second = second }, seed)
  local a = world:spawn { kind = "first", at = { 20, 15 }, goal = { 40, 15 } }
  local b = world:spawn { kind = "second", at = { 40, 15 }, goal = { 20, 15 } }
  local most_a, most_b = 0, 0
  for _ = 1, 150 do
    world:step(3)
    most_a = math.max(most_a, math.abs(select(2, a:position()) - 15))
    most_b = math.max(most_b, math.abs(select(2, b:position()) - 15))
  end
  return most_a, most_b
end

--- Six of that kind come to a goal that is never free. Returns the line after that many seconds.
local function line_after(kind, seconds)
  local world = open_ground { customer = kind }
  world:goal("till", { shape = rect(10, 2, 1, 1), duration = 1000, queue = line { 10.5, 5, 10.5, 25 } })
  world:spawn { kind = "customer", at = rect(12, 5, 4, 8), count = 6, routine = { steps = "till", leave = "east" } }
  world:step(seconds * 30)
  return (world:queue("till"))
end

--- From the west, a crooked 1.6 m alley leads to the museum, and so does a broad avenue that is much longer.
--- Returns the share that took the alley, their mean walk, and their mean number of stops.
local function cross_town(kind)
  local world = support.world {
    size = { 70, 44 },
    seed = 8,
    obstacles = { rect(20, 0, 30, 11), rect(20, 12.6, 30, 17.4), rect(54, 8, 1, 8) },
    goals = { museum = rect(62, 10, 4, 4) },
    kinds = { visitor = kind },
  }
  world:spawn { kind = "visitor", at = rect(2, 6, 8, 12), count = 16, goal = "museum" }
  local agents, in_alley, moving, walked, stops = world:find(), {}, {}, 0, 0
  for _ = 1, 2 * 400 do
    world:step(15)
    for _, agent in ipairs(agents) do
      local speed = agent:status() == "arrived" and 1 or support.speed(agent)
      walked = walked + (agent:status() == "arrived" and 0 or speed / 2)
      stops, moving[agent] = stops + (moving[agent] and speed < 0.1 and 1 or 0), speed >= 0.1
    end
    for _, agent in ipairs(world:find { within = rect(33, 11, 4, 1.6) }) do
      in_alley[agent] = true
    end
    if world:count { status = "arrived" } == 16 then break end
  end
  assert.equal(16, world:count { status = "arrived" })
  local count = 0
  for _ in pairs(in_alley) do
    count = count + 1
  end
  return count / 16, walked / 16, stops / 16
end

--- The share of a district of nine blocks, in 4 m squares, that each of eight sees in two minutes, and how many move.
local function coverage(kind)
  local blocks = {}
  for i = 0, 8 do
    blocks[i + 1] = rect(4 + i % 3 * 16, 4 + math.floor(i / 3) * 16, 12, 12)
  end
  local world = support.world { size = { 52, 52 }, seed = 9, obstacles = blocks, kinds = { roamer = kind } }
  world:spawn { kind = "roamer", at = rect(0, 16, 52, 4), count = 8 }
  local seen, squares, moving = {}, 0, 0
  for _ = 1, 120 do
    world:step(30)
    for i, agent in ipairs(world:find()) do
      local x, y = agent:position()
      local square = i * 1000 + math.floor(x / 4) * 13 + math.floor(y / 4)
      squares, seen[square] = squares + (seen[square] and 0 or 1), true
      moving = moving + (support.speed(agent) > 0.3 and 1 or 0)
    end
  end
  return squares / 8, moving / (8 * 120)
end

local function onlookers(kind)
  local world, count = open_ground { passer = kind }, 0
  world:spawn { kind = "passer", at = rect(20, 5, 20, 20), count = 60 }
  world:spectacle(30, 15)
  world:step(5 * 30)
  for _, agent in ipairs(world:find()) do
    count = count + (agent:mood() == "watching" and 1 or 0)
  end
  return count / 60
end

describe("the trait", function()
  after_each(support.clean)

  it("age sets the pace as RiMEA's table does", function()
    for age, speed in pairs { [20] = 1.62, [30] = 1.54, [50] = 1.41, [70] = 1.07 } do
      assert.near(speed, pace { speed = 1.54, age = age }, 0.03)
    end
    assert.is_true(pace { age = 5 } < 1 and pace { age = 90 } < 0.8)
  end)

  it("assertiveness quickens the pace, and decides who gives way unless priority does", function()
    assert.near(1.2, pace { assertiveness = 1 } / pace { assertiveness = 0 }, 0.04)
    local bold, meek = swerves({ assertiveness = 0.9 }, { assertiveness = 0.1 })
    assert.is_true(bold < 0.1 and meek > 0.4)
    bold, meek = swerves({ assertiveness = 0.9, priority = 0 }, { assertiveness = 0.1, priority = 1 })
    assert.is_true(meek < 0.1 and bold > 0.4)
  end)

  it("personal_space widens the gaps in a queue, and makes one give way", function()
    for space, gap in pairs { [0] = 0.75, [0.6] = 1.35 } do
      local waiting = line_after({ personal_space = space }, 25)
      assert.near(gap, support.distance(waiting[3], waiting[4]:position()), 0.12)
    end
    local close, distant = swerves({}, { personal_space = 0.6 })
    assert.is_true(distant > 1.5 * close, distant / close)
  end)

  it("familiarity picks the best way over the widest, and curiosity how often a stranger stops", function()
    local alley, walk, stops = cross_town { familiarity = 1 }
    local strangers_alley, strangers_walk, few_stops = cross_town { familiarity = 0, curiosity = 0 }
    local _, _, many_stops = cross_town { familiarity = 0, curiosity = 1 }
    assert.equal(1, alley)
    assert.is_true(strangers_alley <= 0.25, strangers_alley)
    assert.is_true(strangers_walk > 1.2 * walk and strangers_walk < 3 * walk, strangers_walk / walk)
    assert.is_true(many_stops > 2 + math.max(stops, few_stops), many_stops)
  end)

  it("can be changed on a living agent, and is refused out of range", function()
    local world = open_ground()
    local agent = world:spawn { at = { 2, 15 }, goal = "east", age = 70 }
    agent:set { age = 30, assertiveness = 0.5 }
    world:step(90)
    assert.near(1.4, support.speed(agent), 0.02)
    assert.same({ 30, 1 }, { agent:get("age"), agent:get("familiarity") })
    support.refuses(function() agent:set { curiosity = 2 } end, "curiosity")
  end)
end)

describe("a stranger", function()
  after_each(support.clean)

  it("who is told the same again and again still finds the way out of a dead end", function()
    local world = support.world {
      size = { 70, 50 },
      obstacles = { line { 20, 15, 40, 15, 40, 35, 20, 35, width = 0.3 } },
      goals = { inn = rect(62, 24, 2, 2) },
    }
    local lost = world:spawn { at = { 25, 25 }, goal = "inn", familiarity = 0 }
    assert.is_true(support.run_until(world, 180, function()
      lost:go "inn"
      return support.distance(lost, 63, 25) < 2
    end))
  end)

  it("gets out of a dead end that points at its goal, and learns that a goal cannot be reached", function()
    local world = support.world {
      size = { 70, 50 },
      obstacles = { line { 20, 15, 40, 15, 40, 35, 20, 35, width = 0.3 }, line { 60, 0, 60, 8, 70, 8, width = 0.3 } },
      goals = { inn = rect(62, 24, 2, 2), vault = rect(64, 2, 2, 2) },
    }
    local lost = world:spawn { at = { 25, 25 }, goal = "inn", familiarity = 0 }
    local barred = world:spawn { at = { 5, 5 }, goal = "vault", familiarity = 0 }
    assert.is_true(support.run_until(world, 180, function() return lost:status() == "arrived" end))
    assert.equal("unreachable", barred:status())
  end)
end)

describe("the built-in kind", function()
  after_each(support.clean)

  it("commuter is the quickest, is given way to, will not queue for long, and ignores a spectacle", function()
    assert.is_true(pace(people.commuter) > 1.15 * pace(people.shopper))
    local margin = 0 -- over many meetings, since each draws its traits from ranges
    for seed = 1, 20 do
      local commuter, shopper = swerves(people.commuter, people.shopper, seed)
      margin = margin + shopper - commuter
    end
    assert.is_true(margin > 0)
    assert.equal(0, #line_after(people.commuter, 60))
    assert.is_true(onlookers(people.commuter) < 0.15)
  end)

  it("shopper knows the way, queues, and stops for about every other spectacle", function()
    assert.equal(1, (cross_town(people.shopper)))
    assert.equal(5, #line_after(people.shopper, 60))
    assert.near(0.5, onlookers(people.shopper), 0.15)
  end)

  it("tourist is slow, keeps to the avenue, stops to look, and gathers at anything", function()
    assert.is_true(pace(people.tourist) < 0.9 * pace(people.shopper))
    local alley, _, stops = cross_town(people.tourist)
    assert.is_true(alley <= 0.25 and stops > 3, alley .. " " .. stops)
    assert.is_true(onlookers(people.tourist) > 0.8)
  end)

  it("wanderer keeps drifting, and explorer sees far more of the place at the same speed", function()
    local wandered, drifting = coverage(people.wanderer { speed = 1.2 })
    local explored = coverage(people.explorer { speed = 1.2 })
    assert.is_true(drifting > 0.9, drifting)
    assert.is_true(explored > 1.2 * wandered, explored .. " " .. wandered)
  end)

  it("explorer goes on with the rest of its routine afterwards", function()
    local world = open_ground { explorer = people.explorer { routine = { explore = 20, leave = "west" } } }
    local agent = world:spawn { kind = "explorer", at = { 2, 15 } }
    world:step(19 * 30)
    assert.same({ explore = 20, leave = { "west" } }, agent:get("routine"))
    assert.is_true(support.run_until(world, 90, function() return not agent:alive() end))
  end)

  it("follows the scene's meter, however it is given, and leaves the caller's own figures alone", function()
    local function figures(meter)
      local edited = people.pedestrian()
      edited.radius = 0.3 * meter
      local kinds = {
        edited = edited,
        own = people.pedestrian { radius = 0.2 * meter, speed = { 0.5 * meter, 0.6 * meter } },
        flocking = { steering = presets.street { cohesion = 1 } },
      }
      for name, kind in pairs(people) do
        kinds[name] = kind
      end
      local world, at = support.world { size = { 30 * meter, 30 * meter }, meter = meter, kinds = kinds }, { 0, 0 }
      world:kind("tourist", { curiosity = 1 })
      world:kind("late", people.commuter)
      for _, name in ipairs(world:names("kind")) do
        world:spawn { kind = name, at = at }
      end
      world:spawn(people.shopper { at = at })
      world:spawn({ at = at }):set { steering = presets.stadium }
      world:spawn({ at = at }):steer(presets.panic)
      local found = {}
      for _, agent in ipairs(world:find()) do
        table.insert(found, ((agent:get("steering").separation or {}).radius or 0) / meter)
        for _, key in ipairs { "speed", "radius", "acceleration", "personal_space" } do
          table.insert(found, agent:get(key) / meter)
        end
      end
      return found
    end
    local metres, pixels = figures(1), figures(32)
    assert.equal(13 * 5, #pixels)
    for i, figure in ipairs(metres) do
      assert.near(figure, pixels[i], 1e-4)
    end
  end)

  it("is copied when it is called, and can be required", function()
    people.tourist({ age = 9 }).speed[1] = 5
    assert.same({ 1.0, 1.25 }, people.tourist.speed)
    assert.equal(people, require "throng.people")
    assert.equal(presets, require "throng.presets")
  end)
end)

describe("the presets", function()
  after_each(support.clean)

  it("pack a walking crowd ever tighter, from street to panic", function()
    local gaps = {}
    for i, name in ipairs { "street", "market", "stadium", "panic" } do
      local world, sum = open_ground { walker = { steering = presets[name], speed = { 1.2, 1.5 } } }, 0
      world:spawn { kind = "walker", at = rect(2, 10, 10, 10), count = 100, goal = "east" }
      world:step(20 * 30)
      for _, agent in ipairs(world:find()) do
        sum = sum + select(2, world:nearest(agent, { except = agent }))
      end
      gaps[i] = sum / 100
      assert.is_true(i == 1 or gaps[i] < gaps[i - 1], table.concat(gaps, " "))
    end
  end)

  it("have the weights that the manual gives", function()
    local file = assert(io.open("docs/people.md"))
    local manual = file:read("*a")
    file:close()
    for name, preset in pairs(presets) do
      local separation = preset.separation
      local row = "| `%s` | %g | %g m | %g | %g |"
      support.contains(
        manual,
        row:format(name, separation.weight, separation.radius, preset.alignment, preset.cohesion)
      )
    end
  end)
end)

describe("strangers on dear ground", function()
  after_each(support.clean)

  local function seconds_on_the_lawn(cost)
    local world = support.world {
      size = { 80, 40 },
      areas = { lawn = { shape = throng.rect(20, 12, 30, 16), cost = cost } },
      goals = { gate = throng.rect(78, 18, 2, 4) },
    }
    world:spawn { at = throng.rect(2, 14, 6, 12), count = 12, familiarity = 0, goal = "gate" }
    local seconds = 0
    assert.is_true(support.run_until(world, 200, function()
      seconds = seconds + world:count { within = "lawn" } / 30
      return world:count { status = "arrived" } == 12
    end))
    return seconds
  end

  it("keep off it where they can", function() assert.is_true(seconds_on_the_lawn(8) < 0.2 * seconds_on_the_lawn(1)) end)

  it("cross it where they must", function()
    local world = support.world {
      size = { 60, 40 },
      areas = { road = { shape = throng.rect(20, 0, 8, 40), cost = 20 } },
      goals = { gate = throng.rect(58, 18, 2, 4) },
    }
    world:spawn { at = throng.rect(2, 14, 6, 12), count = 12, familiarity = 0, curiosity = 0, goal = "gate" }
    assert.is_true(support.run_until(world, 90, function() return world:count { status = "arrived" } == 12 end))
  end)
end)
