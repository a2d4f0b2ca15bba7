local samples = require "tests.lua.maps.map_samples"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"

local DATA = os.getenv("THRONG_TEST_DATA")

local function in_ring(ring, x, y)
  local inside, x0, y0 = false, ring:match("(%S+) (%S+)$")
  for x1, y1 in ring:gmatch("([%d.e-]+) ([%d.e-]+)") do
    if (y0 - y > 0) ~= (y1 - y > 0) and x < x0 + (y - y0) / (y1 - y0) * (x1 - x0) then inside = not inside end
    x0, y0 = x1, y1
  end
  return inside
end

--- By counting crossings, for text whose points have two numbers.
local function assert_ground(text)
  local world = samples.world("a.wkt", text)
  local left, top, w, h = world:bounds()
  for i = 0, 30 * 30 - 1 do
    local x, y, expected = left + (i % 30 + 0.4142) * w / 30, top + (math.floor(i / 30) + 0.7321) * h / 30, false
    for polygon in text:gmatch("%((%([^(].-%))%)") do
      local inside
      for ring in polygon:gmatch("%((.-)%)") do
        inside = inside == nil and in_ring(ring, x, y) or (inside and not in_ring(ring, x, y)) or false
      end
      expected = expected or inside
    end
    assert(world:walkable(x, y) == expected, ("%s at %g, %g"):format(text, x, y))
  end
end

describe("a WKT map", function()
  after_each(support.clean)

  it("keeps its coordinates, and has few walls", function()
    local world = support.world { map = "tests/maps/hall.wkt" }
    assert.same({ -4, -2, 12, 11 }, { world:bounds() })
    assert.same({ true, false, false }, { world:walkable(0, -1), world:walkable(0, 0.5), world:walkable(7, 5) })
    assert.is_true(#world:obstacles() <= 6)
    world = support.world { map = { file = "tests/maps/hall.wkt", tile = 0.5 }, meter = 10 }
    assert.same({ -20, -10, 60, 55 }, { world:bounds() })
  end)

  it("may have islands, overlaps, heights, empty parts and an SRID", function()
    local world = support.world { map = "tests/maps/islands.wkt" }
    assert.is_true(world:walkable(10, 9) and not world:walkable(6, 9) and not world:walkable(25, 2))
    assert.is_table(world:path({ 2, 2 }, { 29, 9 }))
  end)

  it("has no wall where polygons meet, and keeps one that is a hair thick", function()
    local world = samples.world("a.wkt", "POLYGON((0 0,3 0,4 3,0 3))\nPOLYGON((3 0,8 0,8 3,4 3,3.333333 0.999999))")
    assert.same({}, world:obstacles())
    world = samples.world("a.wkt", "POLYGON((0 0,8 0,8 3,0 3),(4 0,4.00005 0,4.00005 3,4 3))")
    assert.near(4, world:raycast(1, 1, 7, 1), 1e-3)
  end)

  it("is read in any case, with a byte order mark, far from the origin", function()
    local text = "\239\187\191 polygonZM\r\n((5e5 +5600000.5 1 2,500010 5600000.5 1 2,500000 5600010.5 1 2))\r\n"
    local world = samples.world("A.WKT", text)
    assert.same({ 500000, 5600000.5, 10, 10 }, { world:bounds() })
    assert.is_true(world:walkable(500002, 5600002) and not world:walkable(500008, 5600008))
  end)

  it("may have heights that are not known", function()
    local world =
      samples.world("a.wkt", "POLYGON ZM ((0 0 NaN 1, 12 0 -nan inf, 12 8 1 -1.79769313486232e+308, 0 8 NULL 1))")
    assert.same({ 0, 0, 12, 8 }, { world:bounds() })
    samples.assert_refused(samples.scene("a.wkt", "POLYGON ((0 0, 12 NaN, 12 8))"), "expected a number", "NaN")
  end)

  it("is refused if it is in degrees, unless `tile` says how long one is", function()
    local square = "POLYGON ((-73.9860 40.7570, -73.9845 40.7570, -73.9845 40.7590, -73.9860 40.7590))"
    samples.assert_refused(samples.scene("a.wkt", square), "a.wkt", "degrees", "project it to metres")
    samples.assert_refused(samples.scene("a.wkt", "SRID=4326;POLYGON ((6 47, 15 47, 15 55, 6 55))"), "degrees")
    assert.near(222, select(4, samples.world("a.wkt", square, { map = { tile = 111000 } }):bounds()), 0.01)
    assert.same({ 0, 0, 9, 8 }, { samples.world("a.wkt", "SRID=4326;POLYGON ((0 0, 9 0, 9 8, 0 8))"):bounds() })
  end)

  it("can be walked exactly on its polygons, however they cross", function()
    assert_ground( -- rounding would cross the sides of a wall at its tip
      "MULTIPOLYGON (((7 1, 6 5, 7 8, 6 8, 7 5), (6 7, 4 2, 6 2, 2 7, 7 4, 5 3, 7 3, 2 1, 5 7), "
        .. "(8 3, 4 1, 1 3, 7 2, 3 3, 2 2, 8 3, 4 3)), ((7 3, 8 5, 7 1)))"
    )
    math.randomseed(seeds.vary(6))
    local function ring(on_grid)
      local points = {}
      for i = 1, math.random(3, 9) do
        points[i] = on_grid and ("%d %d"):format(math.random(8), math.random(8))
          or ("%.5f %.5f"):format(8 * math.random(), 8 * math.random())
      end
      return "(" .. table.concat(points, ", ") .. ")"
    end
    for i = 1, 30 do
      local grid = i % 2 == 0
      assert_ground(("MULTIPOLYGON ((%s, %s, %s), (%s))"):format(ring(grid), ring(grid), ring(grid), ring(grid)))
    end
  end)

  it("of a measured crowd can be walked exactly on its polygon", function()
    if not DATA then return pending("THRONG_TEST_DATA is not set") end
    for _, name in ipairs { "bi_corr_400", "bottleneck-c56", "uo-180" } do
      assert_ground(require("throng.scene_files").host.read(("%s/pedestrians/%s.wkt"):format(DATA, name)))
    end
  end)
end)
