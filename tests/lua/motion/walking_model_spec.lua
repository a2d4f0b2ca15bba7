-- What recorded crowds do, in scenes small enough to read. docs/validation.md has the comparison itself.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

after_each(support.clean)

--- Two walk toward each other along an axis, on lines that far apart. Gives the gap between their lines when they are
--- 2.5 m from drawing level and when they do, and the fastest that either went sideways.
local function meet(axis, apart)
  local function point(along, across) return axis == "x" and { along, across } or { across, along } end
  local function split(x, y) return unpack(point(x, y)) end
  local world = support.world { size = { 40, 40 } }
  local one = world:spawn { at = point(10, 19.9), goal = point(39, 19.9) }
  local other = world:spawn { at = point(30, 19.9 + apart), goal = point(1, 19.9 + apart) }
  local early, passing, sideways = nil, nil, 0
  assert(support.run_until(world, 15, function()
    local along, across = split(one:position())
    local other_along, other_across = split(other:position())
    passing = math.abs(other_across - across)
    early = early or other_along - along < 2.5 and passing
    sideways = math.max(sideways, math.abs(select(2, split(one:velocity()))))
    return other_along <= along
  end))
  return early, passing, sideways
end

describe("two who meet", function()
  for _, axis in ipairs { "x", "y" } do
    it("head-on veer early and slightly, along " .. axis, function()
      local early, passing, sideways = meet(axis, 0)
      assert.is_true(early > 0.2, early)
      assert.is_true(passing > 0.54 and passing < 0.9, passing)
      assert.is_true(sideways < 0.35, sideways)
    end)

    it(
      "keep their lines if they would pass anyway, along " .. axis,
      function() assert.near(0.9, select(2, meet(axis, 0.9)), 0.02) end
    )
  end
end)

describe("two who run at each other", function()
  for _, speed in ipairs { 3, 6 } do
    it("pass without running into one another at " .. speed .. " m/s, whenever they meet", function()
      for later = 0, 5 do
        local world = support.world { size = { 60, 10 } }
        local one = world:spawn { at = { 10, 5 }, goal = { 59, 5 }, speed = speed }
        local other = world:spawn { at = { 40 + later * speed / 15, 5 }, goal = { 1, 5 }, speed = speed }
        local nearest = math.huge
        assert(support.run_until(world, 10, function()
          local x, y = one:position()
          local other_x, other_y = other:position()
          nearest = math.min(nearest, math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2))
          return other_x < x - 1
        end))
        assert.is_true(nearest > 0.45, nearest)
      end
    end)
  end
end)

describe("a walker", function()
  it("begins to turn within a tenth of a second of a new order, whenever that comes", function()
    for later = 0, 5 do
      local world = support.world { size = { 40, 40 } }
      local walker = world:spawn { at = { 5, 11 }, goal = { 39, 11 } }
      world:step(60 + later)
      walker:go { 8, 39 }
      world:step(3)
      assert.is_true(select(2, walker:velocity()) > 0.1, later)
    end
  end)

  it("hardly sways before a body that plugs its door", function()
    local world = support.world { size = { 30, 20 }, obstacles = { rect(15, 0, 0.4, 9.5), rect(15, 10.5, 0.4, 9.5) } }
    world:body { at = { 15.2, 10 }, radius = 0.7 }
    world:spawn { at = rect(8, 8, 4, 4), count = 3, goal = { 28, 10 } }
    local walkers = world:find {}
    world:step(15 * 30)
    local speed = 0
    for _ = 1, 600 do
      world:step(3)
      for _, walker in ipairs(walkers) do
        local vx, vy = walker:velocity()
        speed = speed + math.sqrt(vx * vx + vy * vy) / 600 / #walkers
      end
    end
    assert.is_true(speed < 0.36, speed)
  end)

  it("keeps off the wall that it walks along", function()
    local world = support.world { size = { 30, 4 }, goals = { out = rect(29, 0, 1, 4) } }
    local walker = world:spawn { at = { 1, 0.26 }, goal = "out" }
    world:step(6 * 30)
    local _, y = walker:position()
    assert.is_true(y > 0.4 and y < 0.7, y)
  end)

  it("turns to go with whoever pushes it along, and does not slide backwards", function()
    local world = support.world { size = { 30, 0.6 } }
    local walker = world:spawn { at = { 6, 0.3 }, goal = { 1, 0.3 }, speed = 0.3 }
    local cart = world:body { at = { 4, 0.3 } }
    local backwards = 0
    for tick = 1, 5 * 30 do
      local x = walker:position()
      cart:move(4 + 0.6 * tick / 30, 0.3)
      world:step()
      backwards = backwards + math.max(0, (x - walker:position()) * math.cos(walker:heading()))
    end
    assert.is_true(walker:position() > 7)
    assert.is_true(backwards < 0.35, backwards)
  end)
end)

--- 90 leave a corridor by a door. Gives the flow through it, and the density 1 to 3 m before it meanwhile.
local function drain(width, door, seed)
  local post = (width - door) / 2
  local length = 45 / width
  local world = support.world {
    seed = seed,
    size = { length + 4, width },
    obstacles = { rect(length, 0, 0.2, post), rect(length, width - post, 0.2, post) },
    goals = { out = rect(length + 3, 0, 1, width) },
  }
  world:spawn { count = 90, at = rect(0, 0, length, width), speed = { 1.3, 1.7 }, routine = { leave = "out" } }
  local times, heads, samples = {}, 0, 0
  world:on("removed", function() times[#times + 1] = world:time() end)
  assert(support.run_until(world, 90, function()
    if #times >= 20 and #times < 60 then
      heads, samples = heads + world:count { within = rect(length - 3, 0, 2, width) }, samples + 1
    end
    return #times >= 80
  end))
  return 70 / (times[80] - times[10]), heads / samples / (2 * width)
end

describe("a door", function()
  for _, real in ipairs { { 1.8, 0.7, flow = 1.61 }, { 2.4, 1.3, flow = 2.72 }, { 3, 2, flow = 3.85 } } do
    it(
      ("of %g m passes people at the real rate"):format(real[2]),
      function() assert.near(real.flow, drain(real[1], real[2]), 0.2 * real.flow) end
    )
  end

  it("is not taken for a meeting of two crowds by those who wait at its posts", function()
    for seed = 1, 8 do
      assert.is_true(drain(1.8, 0.7, seed) > 1.1)
    end
  end)

  it("has a crowd before it that is not packed solid", function()
    local _, density = drain(3, 2)
    assert.is_true(density < 2.8, density)
  end)
end)
