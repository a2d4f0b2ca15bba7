-- Each bad map is refused with its file, the place and the cause, and the world stays as it was.
local samples = require "tests.lua.maps.map_samples"
local support = require "tests.lua.support"

local tmx, objects = samples.tmx, samples.objects

local function data(attributes, text, size)
  return tmx(('<layer name="L" %s><data %s>%s</data></layer>'):format(size or 'width="2" height="2"', attributes, text))
end

local function packed(method, text) return data(('encoding="base64" compression="%s"'):format(method), text) end

local function json(rest) return '{ "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8,\n' .. rest .. " }" end

local JSON_OBJECTS = [[
"layers": [{ "type": "tilelayer", "name": "{", "data": [0, 0,
0, 0] }, { "type": "objectgroup", "objects": [
{ "id": 3 },
{ "id": 4, "x": [] }] }] ]]
local LAUGHS = '<!DOCTYPE map [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;&a;&a;&a;&a;">]>'
local PILE = {} -- they differ, since a level keeps one of each shape
for i = 1, 2000 do
  PILE[i] = ('<object class="obstacle" width="%d" height="39000"/>'):format(37000 + i)
end
local ZLIB_ZEROS = "eNrtwQENAAAAwqD3T20ON6AAAAAAAAAAAADg3wAnEAAB" -- 10,000 of them
local ZSTD_ZEROS = "KLUv/WAQJk0AABAAAAEAC4cHWA=="

local CASES = {
  { "a.png", "", "a.png: a map's name must end in .tmx" },
  { "a.tmx", "", "a.tmx:1: the XML is broken" },
  { "a.tmx", tmx(""):sub(1, -7), "a.tmx:3", "ends before its elements are closed" },
  { "a.tmx", tmx("<layer></group>"), "a.tmx:2", "mismatched tag" },
  { "a.tmx", LAUGHS .. tmx("&b;"), "a.tmx:1", "declares entities" },
  { "a.tmx", tmx(("<group>"):rep(1e5)), "a.tmx:2", "more than 100 levels" },
  { "a.tmx", "<tileset/>", "it is a 'tileset', not a Tiled map" },
  { "a.tmx", "\255\254<\0m\0", "UTF-16" },
  { "a.tmx", tmx("", 'version="2.0"'), "'2.0', is newer" },
  { "a.tmx", tmx("", 'orientation="staggered"'), "'staggered'" },
  { "a.tmx", tmx("", 'tilewidth="0"'), "'tilewidth' must be a whole number from 1" },
  { "a.tmx", tmx("", 'width="1000000"'), "must be at most 20000", "a.tmx" },
  { "a.tmx", data('encoding="csv"', "1", 'width="99999" height="99999"'), "a.tmx:2: layer 'L'", "limit is 16777216" },
  { "a.tmx", data('encoding="csv"', "1,1,1"), "a.tmx:2: layer 'L'", "2 x 2 = 4 tiles, but its data has only 3" },
  { "a.tmx", data('encoding="csv"', "1,1,1,1,1"), "its data has more" },
  { "a.tmx", data('encoding="csv"', "1,1,x,1"), "tile 3 of its data", "'x,1'" },
  { "a.tmx", data('encoding="csv"', "1,1 1,1"), "tile 2 of its data" },
  { "a.tmx", data('encoding="csv"', "1,1,1,4294967296"), "tile 4 of its data" },
  {
    "a.tmj",
    json [["layers": [{ "type": "objectgroup", "objects": [{ "id": 1, "type": "goal", "name": "a\u0000", "width": 4,
      "height": 4 }] }] ]],
    "a.tmj:2",
    "'name' must be text without a NUL",
  },
  { "a.tmx", data('encoding="hex"', "1"), "'encoding' must be csv or base64" },
  { "a.tmx", data('encoding="base64"', "AA!A"), "not base64 at '!A'" },
  { "a.tmx", packed("lzma", "AAAA"), "'lzma' is none of" },
  { "a.tmx", packed("zlib", "AAAAAAAA"), "layer 'L': the zlib data is corrupt" },
  { "a.tmx", packed("gzip", "H4sIAAAA"), "the gzip data is corrupt: it is cut short" },
  { "a.tmx", packed("zstd", "AAAAAAAAAAAAAAAA"), "the zstd data is corrupt" },
  { "a.tmx", packed("zlib", ZLIB_ZEROS), "its data has more" },
  { "a.tmx", packed("zstd", ZSTD_ZEROS), "its data has more" },
  { "a.tmx", tmx('<tileset firstgid="5"/>' .. samples.layer("", { "4" })), "the tile 4 is in no tileset" },
  { "a.tmx", tmx('<tileset source="gone.tsx"/>'), "a.tmx:2: cannot read its tileset", "gone.tsx" },
  { "a.tmx", tmx('<tileset source="a.tmx"/>'), "'a.tmx' is no tileset" },
  { "a.tmx", tmx('<tileset source="loop.tsx"/>'), "loop.tsx: a tileset's file cannot refer to another" },
  { "a.tmx", tmx(objects('<object template="loop.tx"/>')), "loop.tx:1: a template cannot be made from a template" },
  { "a.tmx", tmx(objects('<object id="4" x="1,5"/>')), "a.tmx:2: object 4: 'x' must be a number", "'1,5'" },
  { "a.tmx", tmx(objects('<object id="4" y="nan"/>')), "object 4: 'y' must be a number" },
  { "a.tmx", tmx(objects('<object id="4" class="obstacle" x="1e9" width="9" height="9"/>')), "a.tmx:2: object 4" },
  { "a.tmx", tmx(objects('<object id="4" class="door"/>')), "object 4: a door needs a size" },
  { "a.tmx", tmx(objects('<object id="4" class="path"/>')), "object 4: a path must be a polyline" },
  { "a.tmx", tmx(objects(('<object name="%s"/>'):format(("x"):rep(1001)))), "'name' must be 1000 bytes at most" },
  {
    "a.tmx",
    tmx(objects(table.concat(PILE)), 'width="4000" height="4000"'),
    "a.tmx:2: object",
    "cells under its walls",
  },
  { "a.tmj", json('"layers": [{'), "a.tmj:2: the JSON is broken" },
  { "a.tmj", json('"layers": []') .. "x", "a.tmj:2: expected the end of the file" },
  { "a.tmj", json('"layers": NaN, "a": {}'), "a.tmj:2: the JSON is broken", [[at 'NaN, "a": {} }']] },
  { "a.tmj", ("["):rep(1e5), "a.tmj:1", "more than 100 levels" },
  { "a.tmj", json('"layers": [7]'), "'layers' must be made of tables, not 7" },
  { "a.tmj", json('"layers": [{ "name": "L", "type": "tilelayer", "data": [1, 1, -1, 1] }]'), "layer 'L': tile 3" },
  { "a.tmj", json(JSON_OBJECTS), "a.tmj:5: object 4: 'x' must be a number" },
  { "a.json", '{ "name": "package" }', "it is no Tiled map" },
  { "a.lua", "while true do end", "a.lua:1: expected 'return'" },
  { "a.lua", "return {\n width = os.exit() }", "a.lua:2", "holds no code", "'os.exit() }'" },
  { "a.lua", 'return { a = ("x"):rep(2^30) }', "holds no code" },
  { "a.lua", "return { a = function() end }", "holds no code" },
  { "a.lua", 'return { a = "x" .. "y" }', "expected ',' or '}'" },
  { "a.lua", "return { a = { 1, 2", "not the end of the file" },
  { "a.lua", string.dump(function() return {} end), "bytecode" },
  { "a.lua", "return " .. ("{"):rep(1e5), "more than 100 levels" },
  { "a.wkt", "", "a.wkt:1: expected POLYGON" },
  { "a.wkt", "LINESTRING (0 0, 1 1)", "'LINESTRING" },
  { "a.wkt", "POLYGON EMPTY", "no ground to walk on" },
  { "a.wkt", "POLYGON ((0 0, 4 0,\n4 4", "a.wkt:2: expected ',' or ')', not the end of the file" },
  { "a.wkt", "POLYGON ((0 0, 4 0, 0 0))", "at least 3 corners" },
  { "a.wkt", "POLYGON ((0 0, 4 0 4 4, 0 4))", "has 4 numbers, but its ring's first has 2" },
  { "a.wkt", "POLYGON ((0,5 0,5, 4 0, 4 4))", "expected a number" },
  { "a.wkt", "POLYGON ((0 0, 1e999 0, 4 4))", "'1e999" },
  { "a.wkt", ("GEOMETRYCOLLECTION("):rep(1e4), "more than 100 levels" },
}

describe("a bad map", function()
  after_each(support.clean)

  for _, case in ipairs(CASES) do
    it(("is refused: %s, %s"):format(case[1], case[#case]), function()
      local others = {
        ["loop.tsx"] = '<tileset source="loop.tsx"/>',
        ["loop.tx"] = '<template><object template="loop.tx"/></template>',
      }
      samples.assert_refused(samples.scene(case[1], case[2], {}, others), unpack(case, 3))
    end)
  end

  it("is refused if it is missing or too large", function()
    samples.assert_refused({ map = "tests/maps/gone.tmx" }, "cannot read the map", "gone.tmx")
    samples.assert_refused(samples.scene("a.wkt", (" "):rep(2 ^ 26 + 1)), "a.wkt: it is too large")
  end)

  it("is refused if a small file stands for too many shapes", function()
    local tile = '<tile id="0"><objectgroup><object width="1" height="1"/></objectgroup></tile>'
    local text = tmx(samples.TILESET:format(tile) .. samples.layer("", { ("1"):rep(1e6 + 1) }))
    samples.assert_refused(samples.scene("a.tmx", text), "a.tmx:2", "the limit is 1000000 shapes")
  end)
end)
