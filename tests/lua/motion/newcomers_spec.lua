-- In a large crowd, a few who are new or have been moved are put into their rows without a sort.
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"

describe("in a large crowd that stands", function()
  local world, people, body

  local function anywhere() return { 5 + 50 * math.random(), 5 + 20 * math.random() } end

  local function disturb(ticks, after_tick)
    math.randomseed(seeds.vary(1))
    for tick = 1, ticks do
      local spawned = world:spawn { at = anywhere(), tier = tick % 7 == 0 and "hero" or nil }
      people[tick]:teleport(anywhere())
      if tick % 3 == 0 then spawned:remove() end
      body:move(5 + tick / 2, 10 + tick / 8)
      world:step()
      if after_tick then after_tick() end
    end
  end

  before_each(function()
    world = support.world { size = { 60, 30 } }
    world:spawn { count = 900, at = throng.rect(0, 0, 60, 30) }
    people = world:find {}
    body = world:body { at = { 5, 10 }, radius = 0.4 }
    world:step(30)
  end)
  after_each(support.clean)

  it("everybody is found where they are, after each spawn, teleport and move of a body", function()
    disturb(60, function()
      for _, agent in ipairs(world:find {}) do
        local _, distance = world:nearest({ agent:position() }, { radius = 0.01 })
        assert(distance == 0)
      end
    end)
    assert.equal(940, world:count())
  end)

  it("a newcomer parts from whoever it is put on, on either side of a row's edge", function()
    for _, y in ipairs { 9.95, 10.05, 15 } do
      people[1]:teleport { 30, y + 0.1 }
      world:step(30)
      local x = people[1]:position()
      local newcomer = world:spawn { at = { x, select(2, people[1]:position()) - 0.2 }, radius = 0.6 }
      world:step(30)
      assert.is_true(support.distance(newcomer, people[1]:position()) > 0.8)
      newcomer:remove()
    end
  end)

  it("a save with newcomers goes on as the run did", function()
    world:spawn { at = { 30, 15 } }
    body:move(40, 20)
    local saved = world:save()
    disturb(40)
    local hash = world:hash()
    assert(world:restore(saved))
    disturb(40)
    assert.equal(hash, world:hash())
  end)
end)
