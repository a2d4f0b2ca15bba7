local movingai = require "throng.maps.movingai"
local samples = require "tests.lua.maps.map_samples"
local support = require "tests.lua.support"

local SMALL = "type octile\nheight 3\nwidth 5\nmap\n@@..T\n@@G.W\n.OS..\n"
local SMALL_MAP = { size = { 5, 3 }, obstacles = { { 0, 0, 2, 2 }, { 4, 0, 1, 2 }, { 1, 2, 1, 1 } } }

local function refusal(text)
  local map, message = movingai.read(text)
  assert.is_nil(map)
  return message
end

local function file_of(rows)
  return ("type octile\nheight %d\nwidth %d\nmap\n%s"):format(#rows, #rows[1], table.concat(rows, "\n"))
end

describe("the Moving AI reader", function()
  after_each(support.clean)

  it(
    "knows every terrain letter, and merges tiles into rects",
    function() assert.same(SMALL_MAP, movingai.read(SMALL)) end
  )

  it("scales by the tile", function()
    local map = movingai.read(SMALL, 0.5)
    assert.same({ 2.5, 1.5 }, map.size)
    assert.same({ 2, 0, 0.5, 1 }, map.obstacles[2])
  end)

  it("reads a file however it was saved", function()
    for _, text in ipairs {
      (SMALL:gsub("\n", "\r\n")),
      (SMALL:gsub("\n", "\r")),
      (SMALL:gsub("\n", " \t\n")),
      SMALL:sub(1, -2),
      "\n" .. SMALL .. "\n\n",
      (SMALL:gsub("height 3\nwidth 5", "Width\t5\nHEIGHT  3")),
    } do
      assert.same(SMALL_MAP, movingai.read(text))
    end
  end)

  it("is given UTF-8 without its byte order mark, and a tile above 0", function()
    samples.assert_walls({ "##..#", "##..#", ".#..." }, samples.world("a.map", "\239\187\191" .. SMALL))
    assert.error_matches(function() samples.world("a.map", "\255\254t\0") end, "UTF%-16")
    assert.error_matches(function() samples.world("a.map", SMALL, { map = { tile = 0 } }) end, "map%.tile")
  end)

  it("covers each blocked tile once, and no open one", function()
    local rows = {}
    for y = 1, 40 do
      rows[y] = (".")
        :rep(50)
        :gsub("().", function(x) return (x * x + math.floor(y / 3) * x + y % 2) % 7 < 3 and "@" end)
    end
    local drawn = {}
    for y = 1, #rows do
      drawn[y] = ("."):rep(50)
    end
    for _, rect in ipairs(movingai.read(file_of(rows)).obstacles) do
      local x, w = rect[1], rect[3]
      for y = rect[2] + 1, rect[2] + rect[4] do
        assert.equal(("."):rep(w), drawn[y]:sub(x + 1, x + w))
        drawn[y] = drawn[y]:sub(1, x) .. ("@"):rep(w) .. drawn[y]:sub(x + w + 1)
      end
    end
    assert.same(rows, drawn)
  end)

  it("names the line and the fault", function()
    for _, case in ipairs {
      { "G", "x", "line 6, column 3: 'x' is not a terrain letter (. G S @ O T W)" },
      { "G", "\0", "line 6, column 3: '\\x00' is not a terrain letter (. G S @ O T W)" },
      { "G", "", "line 6: the row has 4 tiles, but the width is 5" },
      { "height 3", "height 4", "the file ends after 3 of its 4 rows" },
      { "height 3", "height 2", "line 7: more rows than the height of 2" },
      { "height 3", "height 2.5", "line 2: the height must be a whole number from 1 to 4096, not '2.5'" },
      { "width 5", "width 4097", "line 3: the width must be a whole number from 1 to 4096, not '4097'" },
      { "width 5\n", "", "line 3: the header gives no width" },
      { "width 5", "height 5", "line 3: the height is given twice" },
      { "map\n", "", "line 4: expected 'type', 'height', 'width' or 'map', not '@@..T'" },
    } do
      assert.equal(case[3], refusal((SMALL:gsub(case[1], case[2]))))
    end
    assert.equal("the file ends before its 'map' line", refusal(""))
  end)

  it("refuses a map of too many obstacles", function()
    local rows = {}
    for y = 1, 500 do
      rows[y] = (y % 2 == 0 and ".@" or "@."):rep(2048)
    end
    assert.matches("^line 493: the map needs more than 1000000 obstacles", refusal(file_of(rows)))
  end)
end)
