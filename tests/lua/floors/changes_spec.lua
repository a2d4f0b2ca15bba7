local building = require "tests.lua.floors.building"
local support = require "tests.lua.support"
local throng = require "throng"

local rect, upstairs = throng.rect, building.upstairs

local function gallery(shape) return { gallery = { z = 4, shape = shape } } end

local function restores_alike(world, keys)
  local other = building.world(keys)
  assert(other:restore(world:save()))
  assert.equal(world:hash(), other:hash())
end

describe("a level with floors", function()
  after_each(support.clean)

  it("restores alike after a call has made a link", function()
    local world = building.world()
    world:link("drop", { type = "jump", from = upstairs(21, 3), to = { 18, 3 } })
    assert(world:reload())
    restores_alike(world)
  end)

  it("restores alike whatever size it had before", function()
    local keys = { spawners = { guests = { at = rect(30, 2, 4, 4), floor = "gallery", count = 3 } } }
    local world = building.world { size = { 60, 50 } }
    assert(world:apply(building.scene(keys)))
    restores_alike(world, keys)
  end)

  it("leaves a spawner alone when a reload follows a call that has replaced stairs", function()
    local world = building.world { spawners = { guests = { at = rect(2, 2, 16, 16), count = 3 } } }
    world:spawner("guests", { count = 5 })
    world:link("stairs", building.lift())
    local hash = world:hash()
    assert(world:reload())
    assert.equal(hash, world:hash())
  end)

  it("keeps away a link that a call has removed, until the scene changes it", function()
    local world, other = building.world(), building.world()
    world:link("stairs", false)
    assert(other:restore(world:save()))
    assert(other:reload())
    assert.same({}, other:links())
    assert.equal(world:hash(), other:hash())
    assert(other:apply(building.scene { links = { stairs = building.lift() } }))
    assert.equal("lift", other:links()[1].type)
  end)

  it("saves someone whose path leaves their floor", function()
    local world = building.world()
    world:spawn({ at = upstairs(30, 4) }):follow { points = { 30, 4, 2, 4, 2, 16, 30, 16 } }
    world:step()
    restores_alike(world)
  end)

  it("keeps on a floor that shrinks those who were on it", function()
    local world = building.world { floors = gallery(rect(0, 0, 40, 20)), links = {} }
    local agents = { world:spawn { at = upstairs(2, 4), flying = { 1, 2 } } }
    for x = 1, 19 do
      agents[#agents + 1] = world:spawn { at = upstairs(x, 10) }
    end
    assert(world:apply(building.scene { links = {} }))
    world:step()
    for i, agent in ipairs(agents) do
      assert.equal("gallery", agent:floor())
      assert.is_true(agent:position() > (i == 1 and 16 or 20), i)
    end
  end)

  it("puts nobody behind the wall round a floor", function()
    local world = building.world()
    local placed, agent = pcall(world.spawn, world, { at = upstairs(2, 4) })
    assert.is_true(not (placed and agent) or agent:position() > 20)
  end)
end)
