-- The .level format. tests/maps/gallery.level is of version 1, and every later release must open it.
local meshes = require "tests.lua.meshes.meshes"
local samples = require "tests.lua.maps.map_samples"
local support = require "tests.lua.support"
local throng = require "throng"

local KEPT = assert(throng.read_file "tests/maps/gallery.level")

describe("a baked level", function()
  after_each(support.clean)

  it("of version 1 opens with its floors, seam and heights", function()
    local world = samples.world("a.level", KEPT)
    assert.equal(2, #world:floors())
    assert.near(2, select(2, world:surface { 15, 9.5, z = 2 }), 0.1)
    meshes.walk(world, { 25, 3, 0 }, { 25, 3, 4 })
  end)

  it("lets somebody reach a point just beyond a floor's copy of the ramp", function()
    local world = samples.world("a.level", KEPT)
    local edge = 11
    while world:walkable { edge, 9.5, floor = "ground" } do
      edge = edge + 0.1
    end
    local walker = world:spawn { at = { 8, 9.5 } }
    walker:go { edge, 9.5, floor = "ground" }
    support.run_until(world, 15, function() return walker:status() == "arrived" end)
    assert.is_true(support.distance(walker, edge, 9.5) < 0.5)
  end)

  it("is refused if it is cut short, damaged, newer or something else", function()
    local function refused(bytes, ...) samples.assert_refused(samples.scene("a.level", bytes), "a.level", ...) end
    refused(KEPT:sub(1, -2), "cut short")
    refused(KEPT .. "\0", "checksum")
    refused(KEPT:sub(1, 10) .. "\2" .. KEPT:sub(12), "checksum")
    refused("THRONGLV\4", "version 2")
    refused("THRONGLV\2\2\0\2\254\255\255\127", "a count of corners", "byte 12")
    refused("v 0 0 0", "`throng bake`")
    samples.assert_refused(samples.scene("a.level", KEPT, { map = { step = 1 } }), "takes no 'step'")
  end)
end)
