local support = require "tests.lua.support"
local throng = require "throng"

local math = math
local MODELS = { "default", "orca", "social_force", "none" }

local function floor(options) return support.world({ size = { 40, 30 }, seed = 3 }, options) end

local function walker(world, keys, from, to)
  local def = { at = from, goal = to, tier = "mid" }
  for key, value in pairs(keys) do
    def[key] = value
  end
  return world:spawn(def)
end

--- Two change places along y = 15. Returns their least distance, and how far each left the line.
local function head_on(first_keys, second_keys)
  local world = floor()
  local pair = { walker(world, first_keys, { 10, 15 }, { 30, 15 }), walker(world, second_keys, { 30, 15 }, { 10, 15 }) }
  local least, strayed = math.huge, { 0, 0 }
  assert.is_true(support.run_until(world, 30, function()
    least = math.min(least, support.distance(pair[1], pair[2]:position()))
    for i, agent in ipairs(pair) do
      strayed[i] = math.max(strayed[i], math.abs(select(2, agent:position()) - 15))
    end
    return world:count { status = "arrived" } == 2
  end))
  return least, strayed[1], strayed[2]
end

--- Eighty cross a circle, with each of the models in turn.
local function mixed_circle(options)
  local world = floor(options)
  for i = 1, 80 do
    local x, y = 13 * math.cos(i * math.pi / 40), 13 * math.sin(i * math.pi / 40)
    walker(world, { avoidance = MODELS[i % 4 + 1], contacts = i % 9 > 0 }, { 20 + x, 15 + y }, { 20 - x, 15 - y })
  end
  return world
end

describe("avoidance", function()
  after_each(support.clean)

  it("is a key of a kind, which an agent may override and read back", function()
    local world = support.world { size = { 9, 9 }, kinds = { robot = { avoidance = "orca", contacts = false } } }
    local robot, person = world:spawn { at = { 2, 2 }, kind = "robot" }, world:spawn { at = { 5, 5 } }
    assert.same({ "orca", false }, { robot:get "avoidance", robot:get "contacts" })
    assert.same({ "default", true }, { person:get "avoidance", person:get "contacts" })
    robot:set { avoidance = "default", contacts = true }
    assert.same({ "default", true }, { robot:get "avoidance", robot:get "contacts" })
    support.refuses(function() robot:set { avoidance = "orka" } end, "avoidance", "orca")
    support.refuses(function() robot:set { contacts = 0 } end, "contacts", "true or false")
  end)

  it("by ORCA shares the detour equally, and just clears the other", function()
    local keys = { avoidance = "orca", contacts = false }
    local least, first, second = head_on(keys, keys)
    assert.near(0.56, least, 0.05)
    assert.near(first, second, 0.05)
  end)

  it("by ORCA leaves the whole detour to the lower priority", function()
    local least, first = head_on({ avoidance = "orca", priority = 0.9 }, { avoidance = "orca", priority = 0.1 })
    assert.is_true(least > 0.5 and first < 0.1, least .. " " .. first)
  end)

  it("by ORCA clears someone who avoids nobody", function()
    local least, _, second = head_on({ avoidance = "orca" }, { avoidance = "none", contacts = false })
    assert.is_true(least > 0.48 and second < 1e-3, least .. " " .. second)
  end)

  it("by social force pushes as its potential says", function()
    local world = floor()
    world:spawn { at = { 20, 15 }, tier = "mid" }
    local function sets_off_at(x)
      local agent = walker(world, { avoidance = "social_force", acceleration = 1000 }, { x, 15 }, { 39, 15 })
      assert.is_true(support.run_until(world, 1, function() return agent:velocity() > 0 end))
      local speed = agent:velocity()
      agent:remove()
      return speed
    end
    local push = 0.5 * 2.1 / 0.3 * math.exp(-0.75 / 0.3) -- m/s: the force, for the relaxation time
    assert.near(1.4 - push, sets_off_at(19.25), 0.002)
    assert.near(1.4 + push / 2, sets_off_at(20.75), 0.002) -- someone behind weighs half
  end)

  for _, model in ipairs { "orca", "social_force" } do
    it("by " .. model .. " goes round a body, and through a door that barely fits", function()
      local world = support.world {
        size = { 20, 8 },
        obstacles = { throng.rect(12, 0, 0.2, 3.65), throng.rect(12, 4.35, 0.2, 3.65) },
      }
      world:body { at = { 6, 4 } }
      local least = math.huge
      local agent = walker(world, { avoidance = model }, { 1, 4 }, { 18, 4 })
      assert.is_true(support.run_until(world, 20, function()
        least = math.min(least, support.distance(agent, 6, 4))
        return agent:status() == "arrived"
      end))
      assert.is_true(least > 0.45, least)
    end)
  end

  it("of none walks straight through those without contacts", function()
    local least, first, second = head_on({ avoidance = "none" }, { avoidance = "none", contacts = false })
    assert.is_true(least < 0.1 and first + second < 1e-3)
  end)

  it("of none still shoulders past those with contacts", function()
    local world = floor()
    local stander = world:spawn { at = { 15, 15.1 }, tier = "mid" }
    local agent, least = walker(world, { avoidance = "none" }, { 10, 15 }, { 20, 15 }), math.huge
    assert.is_true(support.run_until(world, 15, function()
      least = math.min(least, support.distance(agent, stander:position()))
      return agent:status() == "arrived"
    end))
    assert.near(0.47, least, 0.07)
  end)

  it("lets those without contacts overlap, until they take contacts up again", function()
    local world = floor()
    local pair = { walker(world, { contacts = false }, { 5, 5 }), walker(world, { contacts = false }, { 5.1, 5 }) }
    world:step(30)
    assert.near(0.1, support.distance(pair[1], pair[2]:position()), 1e-4)
    world:set({}, { contacts = true })
    world:step(60)
    assert.is_true(support.distance(pair[1], pair[2]:position()) > 0.48)
  end)

  it("mixes all the models in one crowd, alike on any threads and back end #threads", function()
    local world, other = mixed_circle(), mixed_circle { threads = 3, simd = "scalar" }
    world:step(450)
    other:step(450)
    assert.equal(world:hash(), other:hash())
    assert.is_true(support.run_until(world, 45, function() return world:count { status = "arrived" } == 80 end))
  end)
end)
