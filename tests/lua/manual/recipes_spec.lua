-- Each of the manual's recipes does what its page says. love_spec plays the one for LÖVE.
local manual = require "tests.lua.support.manual"
local support = require "tests.lua.support"

local function example(name, number)
  local block = manual.examples(("docs/recipes/%s.md"):format(name), "lua")[number]
  return assert(load(block.code, "=" .. block.place))()
end

local function world_of(name) return support.world(example(name, 1)) end

local function empties(world, seconds)
  return support.run_until(world, seconds, function() return world:count() == 0 end)
end

describe("the recipe", function()
  after_each(support.clean)

  it("for a horde reaches the player, hurts them, and is thinned by the grenade", function()
    local world = world_of "horde"
    world:step(30 * 75)
    assert.is_true(world.data.hero:get "health" < 100)
    assert.is_true(world:count() < 290 and world:count { within = world.data.hero, radius = 12 } > 0.9 * world:count())
  end)

  it("for a selection takes a box drawn any way round or a click, and leaves no empty squad", function()
    local world = world_of "selection"
    local sent = #world.data.selected
    assert.is_true(sent > 40 and sent < 80)
    assert.is_true(
      support.run_until(world, 90, function() return world:count { within = { 42, 15 }, radius = 8 } == sent end)
    )
    local x, y = world.data.selected[1]:position()
    world:emit("select", x + 0.1, y, x + 0.1, y)
    assert.equal(1, #world.data.selected)
    world:emit("select", 50, 30, 0, 0)
    world:emit("send", 10, 15)
    assert.same({ 90, 1 }, { #world.data.selected, #world:squads() })
  end)

  it("for a town has people at work by day and at home by night", function()
    local world = world_of "town"
    local function at(a, b) return world:count { within = a, radius = 1 } + world:count { within = b, radius = 1 } end
    for _ = 1, 2 do
      world:step(30 * 110)
      assert.is_true(at("market", "mill") > 60 and at("inn", "homes") < 10)
      world:step(30 * 120)
      assert.is_true(at("market", "mill") < 20 and at("inn", "homes") > 50)
      world:step(30 * 10)
    end
  end)

  it("for a queue seats its guests, and closes", function()
    local world = world_of "queue"
    assert.is_true(support.run_until(world, 120, function() return #select(2, world:queue "tables") >= 3 end))
    assert.is_true(empties(world, 400))
  end)

  it("for an evacuation empties the hall, and times it", function()
    local world = world_of "evacuation"
    world:step(30 * 5)
    assert.is_true(empties(world, 240))
    assert.near(world:time() - 10, world.data.seconds, 0.1)
  end)

  it("for stealth catches a player who stands alone, and not one who stands among others", function()
    local function catches(hides)
      local world = world_of "stealth"
      local caught, player = support.record(world, "caught"), world.data.player
      local x, y = player:position()
      for i = 1, hides and 6 or 0 do
        world:spawn { at = { x + 0.7 * math.cos(i), y + 0.7 * math.sin(i) } }
      end
      world:step(30 * 90)
      return #caught > 0
    end
    assert.same({ true, false }, { catches(false), catches(true) })
  end)

  it("for a building takes visitors upstairs and out again", function()
    local world = world_of "building"
    local left, linked, used = support.record(world, "removed"), {}, 0
    world:on("linked", function(_, _, name)
      used, linked[name] = used + (linked[name] and 0 or 1), true
    end)
    world:step(30 * 240)
    assert.is_true(#left > 60 and used >= 2)
  end)

  it("for rollback ends where a peer with no lag does", function()
    local hashes = {}
    for _, lag in ipairs { 0, 4 } do
      local world, step, inputs = world_of "rollback", example("rollback", 2), {}
      for tick = 0, 59 do
        local arrived = tick - lag
        if arrived >= 0 and arrived < 50 then inputs[arrived] = { 0.05, math.sin(arrived) / 10 } end
        step(world, inputs, arrived >= 0 and arrived or nil)
      end
      hashes[#hashes + 1] = world:hash()
    end
    assert.equal(hashes[1], hashes[2])
  end)
end)
