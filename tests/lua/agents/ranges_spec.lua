-- `{ low, high }` in place of a number.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local function extremes(values) return math.min(unpack(values)), math.max(unpack(values)) end

--- The size of that behaviour's force on each of 40 who stand close together.
local function forces(name, options, keys)
  keys = keys or {}
  keys.steering, keys.max_force = { [name] = options }, 1e6
  local world = support.world { size = { 60, 40 }, kinds = { moth = keys } }
  world:spawn { kind = "moth", at = rect(10, 10, 6, 6), count = 40 }
  local sizes = {}
  for i, agent in ipairs(world:find()) do
    local force = agent:forces()[name]
    sizes[i] = math.sqrt(force.x ^ 2 + force.y ^ 2)
  end
  return sizes, world
end

describe("a range in steering", function()
  after_each(support.clean)

  for name, target in pairs { seek = { 55, 20 }, cohesion = false, wander = false } do
    it("gives each agent a weight of its own for " .. name, function()
      local whole, weights = forces(name, { target = target or nil }), {}
      for i, size in ipairs((forces(name, { target = target or nil, weight = { 0.25, 1 } }))) do
        weights[i] = size / whole[i]
      end
      local least, most = extremes(weights)
      assert.is_true(least > 0.249 and least < 0.5 and most > 0.75 and most < 1.001, least .. " to " .. most)
    end)
  end

  -- A tick may miss the outer fringe of some radii, but not of 6 m.
  it("is what a flock moves by, weights and radii alike", function()
    for _, options in ipairs { { weight = { 0.3, 1 }, radius = 6 }, { weight = 1, radius = { 1, 6 } } } do
      local sizes, world = forces("cohesion", options, { avoidance = "none", contacts = false })
      world:set({}, { tier = "hero" })
      world:step()
      local ratios = {}
      for i, agent in ipairs(world:find()) do
        local vx, vy = agent:velocity()
        if sizes[i] > 0.3 then ratios[#ratios + 1] = math.sqrt(vx ^ 2 + vy ^ 2) / sizes[i] end
      end
      local least, most = extremes(ratios)
      assert.is_true(#ratios > 10 and most < 1.02 * least, least .. " to " .. most)
    end
  end)

  it("gives each its own sight, in the scene's unit", function()
    local world = support.world { size = { 600, 400 }, meter = 10 }
    local steering = { flee = { target = { 100, 200 }, radius = { 50, 350 } } }
    world:spawn { at = rect(295, 150, 10, 100), count = 12, steering = steering }
    world:spawn { at = rect(195, 100, 20, 200), count = 30, steering = steering }
    local fleeing = 0
    for _, agent in ipairs(world:find()) do
      if agent:forces().flee.x > 0 then fleeing = fleeing + 1 end
    end
    assert.is_true(fleeing > 10 and fleeing < 41, tostring(fleeing))
  end)

  it("may stand alone where no target could, is read back, and is saved", function()
    local world = support.world { size = { 20, 20 } }
    local agent = world:spawn { at = { 5, 5 }, steering = { wander = { 0.5, 2 }, seek = { 1, 2 } } }
    local bytes = world:save()
    world:step(30)
    local hash = world:hash()
    assert(world:restore(bytes))
    world:step(30)
    assert.equal(hash, world:hash())
    assert.same({ wander = { weight = { 0.5, 2 } }, seek = { weight = 1, target = { 1, 2 } } }, agent:get("steering"))
  end)

  it("is refused when it runs backward or too far", function()
    local world = support.world { size = { 20, 20 } }
    local agent = world:spawn { at = { 5, 5 } }
    support.refuses(function() agent:steer { wander = { 2, 1 } } end, "wander", "the lower first")
    support.refuses(function() agent:steer { cohesion = { radius = { 1, 21 } } } end, "cohesion.radius", "20")
  end)
end)

describe("a range for a body's radius", function()
  after_each(support.clean)

  it("is drawn from, or refused whole", function()
    local world, radii = support.world { size = { 100, 20 } }, {}
    for i = 1, 30 do
      radii[i] = world:body({ at = { 3 * i, 5 }, radius = { 0.3, 0.9 } }):get("radius")
    end
    local least, most = extremes(radii)
    assert.is_true(least > 0.299 and least < 0.55 and most > 0.65 and most < 0.901)
    support.refuses(function() world:body { at = { 1, 1 }, radius = { 0.01, 1 } } end, "radius")
    support.refuses(function() world:body { at = { 1, 1 }, radius = { 1, 9 } } end, "radius")
    assert.equal(30, world:stats().bodies)
  end)
end)

describe("ranges for a spawner's bursts", function()
  after_each(support.clean)

  it("are drawn from for each burst, through a restore", function()
    local waves = { at = rect(2, 2, 36, 26), burst = { 2, 5 }, every = { 1, 3 }, rate = 1000 }
    local world, sizes, gaps, last = support.world { size = { 40, 30 }, spawners = { waves = waves } }, {}, {}, nil
    while #sizes < 40 do
      world:step(3)
      local wave = world:find()
      if wave[1] then
        sizes[#sizes + 1], gaps[#gaps + 1], last = #wave, last and world:time() - last, world:time()
        for _, agent in ipairs(wave) do
          agent:remove()
        end
        assert(world:restore(world:save()))
      end
    end
    local shortest, longest = extremes(gaps)
    assert.same({ 2, 5 }, { extremes(sizes) })
    assert.is_true(shortest > 0.89 and shortest < 1.5 and longest > 2.5 and longest < 3.11, shortest .. " " .. longest)
  end)
end)

describe("a range for a timer", function()
  after_each(support.clean)

  it("is drawn from for each interval, the first included", function()
    local world, gaps, last = support.world { size = { 9, 9 }, timers = { bell = { every = { 1, 3 } } } }, {}, 0
    world:on("bell", function()
      gaps[#gaps + 1], last = world:time() - last, world:time()
    end)
    world:step(30 * 100)
    local shortest, longest = extremes(gaps)
    assert.is_true(shortest > 0.99 and shortest < 1.5 and longest > 2.5 and longest < 3.01, shortest .. " " .. longest)
  end)
end)
