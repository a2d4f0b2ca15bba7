-- Each of these was once broken by some sequence of calls.
local support = require "tests.lua.support"
local throng = require "throng"
local bt, rect = throng.tree, throng.rect

describe("a world's first goal with a script", function()
  after_each(support.clean)

  local function booth() return { shape = rect(10, 10, 1, 1), script = bt.wait(0.2) } end

  it("may come with a later scene", function()
    local world = support.world(support.square())
    assert(world:apply(support.square { goals = { booth = booth(), exit = rect(0, 0, 1, 9) } }))
    assert.same({ "booth", "exit" }, world:names "goal")
  end)

  it("may come by a call", function()
    local world, def = support.world(support.square()), booth()
    def.queue = throng.line { 10, 12, 10, 16 }
    world:goal("booth", def)
    assert.equal(10, world:shape("booth").x)
  end)

  it("is not upset by a game's own event named 'used'", function()
    local world = support.world(support.square { goals = { booth = booth() } })
    local used = support.record(world, "used")
    world:emit("used", "a potion")
    world:emit "using"
    assert.same({ { "a potion" } }, used)
  end)

  it("holds nobody for ever in a world that has its snapshot but not its code", function()
    local world, restored_world = support.world(support.square()), support.world(support.square())
    world:goal("booth", booth())
    world:spawn { at = { 8, 10 }, routine = { steps = "booth", leave = "west" } }
    assert(restored_world:restore(world:save()))
    assert.is_true(support.run_until(restored_world, 20, function() return restored_world:count() == 0 end))
  end)

  it("still serves when the behaviour that made it has ended", function()
    local behaviors = { build = function(_, world) world:goal("booth", booth()) end, visit = bt.use "booth" }
    local world = support.world(support.square { behaviors = behaviors })
    local builder, used = world:spawn { at = { 3, 3 }, behavior = "build" }, support.record(world, "used")
    world:step(2)
    builder:remove()
    world:spawn { at = { 9, 10 }, behavior = "visit" }
    assert.is_true(support.run_until(world, 10, function() return #used > 0 end))
  end)
end)

describe("a flyer", function()
  after_each(support.clean)

  it("is on the map as soon as that shrinks", function()
    local world = support.world { size = { 40, 30 } }
    local bird = world:spawn { at = { 35, 25 }, flying = { 2, 3 } }
    assert(world:apply { size = { 20, 20 } })
    assert.is_true(world:walkable(bird))
  end)
end)

describe("a spawn that finds no room", function()
  after_each(support.clean)

  it("leaves no field for its goal behind", function()
    local world = support.world(support.square { obstacles = { rect(10, 5, 20, 8) } })
    local hash = world:hash()
    support.refuses(function() world:spawn { at = { 20, 9 }, goal = "east" } end, "no free spot")
    assert.equal(hash, world:hash())
  end)
end)

describe("a spawner whose goal has been removed", function()
  after_each(support.clean)

  it("makes people who say so, and who can be saved at once", function()
    local spawners = { few = { at = { 5, 5 }, goal = "fish", burst = 3, tier = "mid" } }
    local world = support.world(support.square { spawners = spawners })
    local verdicts = support.record(world, "unreachable")
    world:goal("fish", false)
    world:freeze "mid"
    assert.is_true(support.run_until(world, 3, function() return world:count() == 3 end))
    assert(world:restore(world:save()))
    assert.equal(3, #verdicts)
  end)
end)

describe("a table in place of a name", function()
  after_each(support.clean)

  it("is refused in the same words each time", function()
    local world, tables = support.world(support.square()), {}
    local function refusal(tier) return (select(2, pcall(world.freeze, world, tier))) end
    for i = 1, 300 do
      tables[i] = {}
      assert.equal(refusal(tables[1]), refusal(tables[i]))
    end
  end)
end)

describe("an unreachable order that is repeated on every tick", function()
  after_each(support.clean)

  local orders = {
    point = function(agent) agent:go { 35, 5 } end,
    goal = function(agent) agent:go "east" end,
    shape = function(agent) agent:go(rect(33, 3, 2, 2)) end,
    agent = function(agent, other) agent:go(other) end,
    exit = function(agent) agent:leave "east" end,
  }
  for name, give in pairs(orders) do
    for _, tier in ipairs { "mid", "background" } do
      it(("is reported once: %s, %s"):format(name, tier), function()
        local world = support.world(support.square { obstacles = { rect(20, 0, 1, 30) } })
        local agent, other = world:spawn { at = { 5, 5 }, tier = tier }, world:spawn { at = { 30, 20 } }
        local verdicts = support.record(world, "unreachable")
        support.run_until(world, 8, function() give(agent, other) end)
        assert.same({ 1, "unreachable" }, { #verdicts, agent:status() })
      end)
    end
  end
end)

describe("odd geometry", function()
  after_each(support.clean)

  it("has a small body's way clear a sharp corner beside cheap ground", function()
    local world = support.world {
      size = { 12, 1.80116 },
      obstacles = { throng.polygon { -9, 1.28896, 9.82681, 1.28916, 4.01646, 0.57033 } },
      areas = { road = { cost = 0.1, shape = throng.line { 11.03373, 1.28058, 6.5001, 0.9999, width = 0.25 } } },
    }
    local way = assert(world:path({ 6, 1.4 }, { 3.9, 0.3 }, { radius = 0.05 }))
    for i = 1, #way - 3, 2 do
      assert.is_nil(world:raycast({ way[i], way[i + 1] }, { way[i + 2], way[i + 3] }))
    end
  end)

  it("costs a field nothing for what lies far outside the level", function()
    local world = support.world { size = { 12, 12 }, goals = { east = rect(11, 0, 1, 12) } }
    for i = 1, 20 do
      world:obstacle("rail" .. i, { shape = throng.line { 2, 11 + i / 40, 90000, 900 * i }, debounce = 0 })
    end
    world:step()
    world:spawn { at = { 2, 2 }, goal = "east" }
    world:step(10)
    assert.same({ 1, 0 }, { world:stats().fields, world:stats().fields_pending })
  end)
end)
