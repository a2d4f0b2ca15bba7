-- The market's quest, in content/harbor_quest.lua.
local support = require "tests.lua.support"
local throng = require "throng"

local ALLEY, YARD = throng.rect(37.8, 3.2, 1.6, 2.1), throng.rect(32, 0, 7.4, 3.2)

describe("the market's quest", function()
  after_each(support.clean)

  it("escorts a passer-by through the gate and the alley, holds a cutscene, and lets them go", function()
    local world = support.world("content/harbor.lua")
    local questioned = support.record(world, "questioned")
    local function soon(seconds, done) assert.is_true(support.run_until(world, seconds, done)) end

    assert.is_false(world:is_open("gate"))
    soon(25, function() return world:pinned("witness") end)
    local witness = world:pinned("witness")
    soon(100, function() return world:count { within = ALLEY, pinned = true } == 1 end)
    assert.equal(5, #witness:squad():members())
    assert.is_true(world:reload())

    soon(30, function() return questioned[1] end)
    assert.same({ { witness } }, questioned)
    assert.equal(5, world:count { within = YARD })
    local stood = { witness:position() }
    world:step(90)
    assert.same(stood, { witness:position() })

    soon(60, function() return not world:is_open("gate") end)
    assert.same({ 0, 4, 0 }, { world:count { pinned = true }, world:count { within = YARD }, #world:squads() })
  end)
end)
