local samples = require "tests.lua.maps.map_samples"
local scene_files = require "throng.scene_files"
local support = require "tests.lua.support"
local throng = require "throng"

local tmx, layer, objects, properties = samples.tmx, samples.layer, samples.objects, samples.properties
local BLOCKS, PASSES, assert_walls = samples.BLOCKS, samples.PASSES, samples.assert_walls

local function open(body, keys, attributes) return samples.world("a.tmx", tmx(body, attributes), keys) end

local function box(attributes, inner, x)
  return ('<object x="%d" y="0" width="10" height="10" %s>%s</object>'):format(x or 0, attributes, inner or "")
end

local function only_wall(world)
  assert.equal(1, #world:obstacles())
  return world:obstacles()[1].shapes[1]
end

after_each(support.clean)

describe("the walls of a Tiled map", function()
  local TILES = samples.TILESET:format(
    ([[
    <tile id="1" class="Obstacle"/> <tile id="2">%s</tile> <tile id="3">%s</tile>
    <tile id="4"><objectgroup><object x="2" y="3" width="6" height="4"/></objectgroup></tile>]]):format(
      BLOCKS,
      PASSES
    )
  )
  local ROW = { "12345." }

  it(
    "are the tiles that are marked, or have collision shapes",
    function() assert_walls({ ".##.#." }, open(TILES .. layer("", ROW))) end
  )

  it("are the tiles of a layer or group that is marked, hidden or not, but for those that opt out", function()
    assert_walls({ "###.#." }, open(TILES .. layer('visible="0"', ROW, BLOCKS)))
    assert_walls({ "###.#." }, open(TILES .. layer('class="obstacle"', ROW)))
    assert_walls({ "###.#." }, open(TILES .. layer("", ROW, properties("collidable", "true"))))
    assert_walls({ "###.#." }, open(TILES .. "<group>" .. BLOCKS .. "<group>" .. layer("", ROW) .. "</group></group>"))
    assert_walls({ "......" }, open(TILES .. "<group>" .. BLOCKS .. layer("", ROW, PASSES) .. "</group>"))
  end)

  it("are the layers that the scene lists, by name or path, and what is marked", function()
    local body = TILES
      .. '<group name="G">'
      .. layer('name="A"', ROW)
      .. "</group>"
      .. layer('name="B"', { "......", ROW[1] })
    for _, name in ipairs { "A", "G", "G/A" } do
      assert_walls({ "###.#.", ".##..." }, open(body, { map = { obstacles = { name } } }))
    end
    samples.assert_refused(
      samples.scene("a.tmx", tmx(body), { map = { obstacles = "b" } }),
      "no layer is named 'b'",
      "'B'"
    )
  end)

  it("are the objects that are marked, and those of a marked layer that are not goals", function()
    local row = box("") .. box('type="obstacle"', "", 10) .. box("", BLOCKS, 20) .. box("", PASSES, 30)
    row = row .. box('class="goal"', "", 40) .. box('class="goal"', BLOCKS, 50) .. box('class="tree"', "", 60)
    assert_walls({ ".##..#." }, open(objects(row)))
    assert_walls({ "###..##" }, open(objects(BLOCKS .. row)))
  end)

  it("merge across tiles, layers and chunks", function()
    local body = TILES .. layer("", { "12..", "21.." }, BLOCKS) .. layer("", { ".111", ".112" }, BLOCKS)
    assert.same(throng.rect(0, 0, 4, 2), only_wall(open(body)))
    local chunk = '<chunk x="%d" y="-1" width="2" height="1">1,1</chunk>'
    body = '<layer class="obstacle"><data encoding="csv">' .. chunk:format(0) .. chunk:format(-2) .. "</data></layer>"
    assert.same(throng.rect(-2, -1, 4, 1), only_wall(open(TILES .. body, {}, 'infinite="1"')))
  end)

  it("leave no way between tiles that touch at corners", function()
    local world = open(TILES .. layer("", { "...1", "..1.", ".1..", "1..." }, BLOCKS), {}, 'width="4" height="4"')
    assert.equal("unreachable", select(2, world:path({ 0.5, 0.5 }, { 3.5, 3.5 }, { radius = 0.05 })))
    local agent = world:spawn { at = { 1.5, 1.5 }, radius = 0.05, steering = { seek = { 2.5, 2.5 } } }
    world:step(60)
    local x, y = agent:position()
    assert.is_true(x + y < 4 and x + y > 3.5)
  end)

  it("lie where the editor shows a flipped tile object's collision shape, on an offset layer in a group", function()
    local shape = objects('<object x="1" y="2" width="3" height="4"/>')
    local tiles = samples.TILESET:format('<tile id="0">' .. shape .. "</tile>")
    local object = '<object gid="2147483649" x="20" y="40" width="20" height="10"/>'
    local body = '<group offsetx="10" offsety="5">' .. objects(object, 'offsetx="5" offsety="10"') .. "</group>"
    local wall = only_wall(open(tiles .. body))
    support.near(4.7, 4.7, 1e-6, wall.x, wall.y)
    support.near(0.6, 0.4, 1e-6, wall.w, wall.h)
  end)

  it("follow a tileset's isometric grid", function()
    local tiles =
      [[<tileset firstgid="1" tilewidth="64" tileheight="80"><grid orientation="isometric" width="64" height="32"/>
      <tile id="0"><objectgroup><object x="8" y="0" width="16" height="8"/></objectgroup></tile></tileset>]]
    local world = open(tiles .. layer("", { "..", ".1" }), {}, 'orientation="isometric" tilewidth="64" tileheight="32"')
    assert.same(throng.rect(1.25, 1, 0.5, 0.25), only_wall(world))
    assert.same({ 352, 48 }, { world:map().to_pixels(2, 1) })
    assert.same({ 2, 1 }, { world:map().from_pixels(352, 48) })
  end)

  it("follow a tileset that draws at the grid's size, and a capsule", function()
    local tiles =
      '<tileset firstgid="1" tilewidth="40" tileheight="20" tilerendersize="grid" fillmode="preserve-aspect-fit"/>'
    assert.same(throng.rect(0, 0.25, 1, 0.5), only_wall(open(tiles .. layer("", { "1" }, BLOCKS))))
    local world = open(objects(BLOCKS .. '<object x="0" y="0" width="90" height="50"><capsule/></object>'))
    assert_walls({ ".#######.", "#########" }, world)
  end)

  it("take `tile` and `meter`, and keep the shape of tiles that are not square", function()
    local world = open(
      TILES:gsub('tileheight="10"', 'tileheight="5"') .. layer("", { ".2" }),
      { meter = 32, map = { tile = 0.5 } },
      'tileheight="5"'
    )
    assert.same({ 0, 0, 160, 80 }, { world:bounds() })
    assert.same(throng.rect(16, 0, 16, 8), only_wall(world))
  end)

  it("take a line's `width`, and a `height` for flyers", function()
    local line = '<object x="0" y="50">'
      .. properties("width", "2", "height", "9")
      .. '<polyline points="0,0 100,0"/></object>'
    local world = open(objects(BLOCKS .. line))
    assert.equal(2, only_wall(world).width)
    local bird = world:spawn { at = { 5, 1 }, flying = { 5, 6 }, steering = { seek = { 5, 9 } } }
    assert.is_false(support.run_until(world, 10, function() return select(2, bird:position()) > 5 end))
  end)

  it("are read from each compression, at Tiled's own coordinates on an infinite map", function()
    local world = support.world { map = "tests/maps/endless.tmx" }
    assert.same({ -8, -4, 16, 4 }, { world:bounds() })
    assert.equal(12, #world:obstacles())
    for x = -8, 4, 4 do
      assert.same(
        { false, true, false },
        { world:walkable(x + 1.5, -3.5), world:walkable(x + 2.5, -3.5), world:walkable(x + 3.5, -0.5) }
      )
    end
  end)
end)

describe("the things of a Tiled map", function()
  it("have a spot on each object that asks for one", function()
    local function chair(x, heading, ...)
      return box('name="pew" class="goal"', properties("spots", heading, "activity", "sit", "duration", "60", ...), x)
    end
    local world = open(objects(chair(20, "south") .. chair(50, "180")))
    local left = world:spawn { at = { 1, 5 }, routine = { steps = "pew" } }
    local right = world:spawn { at = { 8, 5 }, routine = { steps = "pew" } }
    world:step(12 * 30)
    support.near(2.5, 0.5, 0.15, left:position())
    support.near(5.5, 0.5, 0.15, right:position())
    support.near(math.pi / 2, math.pi, 0.1, left:heading(), math.abs(right:heading()))
    assert.equal("sit", left:activity())
    assert.is_false(open(objects(chair(20, "true", "open", "false"))):is_open("pew"))
    samples.assert_refused(samples.scene("a.tmx", tmx(objects(chair(20, "up")))), "spots", "north")
  end)

  for _, format in ipairs { "tmx", "tmj", "lua" } do
    it("come from its objects and their properties, in " .. format, function()
      local world = support.world { map = "tests/maps/shop." .. format }
      assert.same(throng.rect(10, 0.5, 1, 1), world:shape("baker"))
      assert.same(throng.circle(3, 1, 1), world:shape("mud"))
      assert.same({ price = 2.5, vegan = true, motto = "Fresh & warm,\ncafé too" }, world:data_of("baker"))
      assert.same({ { "baker", "urn" }, { "round" } }, { world:names("goal"), world:names("path") })
      assert.same(
        { { sells = "tea" }, { key = "brass" }, {} },
        { world:data_of("urn"), world:data_of("gate"), world:data_of("mud") }
      )
      assert.same({ 3, true, "waltz" }, { world:areas()[1].cost, world:is_open("gate"), world:map().data.music })
      local start =
        { id = 8, name = "start", class = "player", layer = "Things", x = 1.5, y = 5.5, shapes = {}, data = {} }
      assert.same(start, world:map().objects[8])
      assert.is_true(support.run_until(world, 30, function() return world:count { within = "baker" } > 0 end))
      assert.equal(4, world:count())
      world:set({}, { routine = { steps = "baker" } })
      for _, agent in ipairs(world:find {}) do
        agent:resume()
      end
      assert.is_true(support.run_until(world, 30, function() return #world:queue("baker") == 3 end))
    end)
  end

  it("are changed, dropped and added to by the scene", function()
    local scene = {
      map = "tests/maps/shop.tmx",
      goals = { baker = { capacity = 4, data = { price = 3 } }, urn = false, back = throng.rect(0, 0, 1, 1) },
      areas = { mud = throng.rect(1, 1, 2, 2) },
      obstacles = { throng.rect(0, 5, 1, 1), gate = { open = false } },
      kinds = { buyer = { routine = { steps = "baker" } } },
      spawners = { street = { kind = "buyer", goal = false, burst = 2 } },
    }
    local world = support.world(scene)
    assert.same({ "back", "baker" }, world:names("goal"))
    assert.same({ 3, true }, { world:data_of("baker").price, world:data_of("baker").vegan })
    assert.same({ throng.rect(1, 1, 2, 2), 3 }, { world:shape("mud"), world:areas()[1].cost })
    assert.is_false(world:is_open("gate") or world:walkable(0.5, 5.5))
    world:open("gate")
    assert.is_true(support.run_until(world, 30, function() return #select(2, world:queue("baker")) == 2 end))
    assert.equal(2, world:count())
    assert.is_true(world:reload() and world:scene() == scene and scene.goals.baker.shape == nil)
    world:goal("baker", { data = { stale = true } })
    assert.same({ 3, true }, { world:data_of("baker").price, world:data_of("baker", "goal").stale })
    support.refuses(function() world:data_of("bakr") end, "no thing is named 'bakr'", "'baker'")
  end)

  it("take their class and properties from a template, or from a layer", function()
    local template = '<template><object name="well" class="area" width="10" height="10">'
      .. properties("cost", "2", "wet", "very")
    local body = objects('<object template="t.tx" x="20" y="0">' .. properties("wet", "a bit") .. "<ellipse/></object>")
      .. objects(properties("floor", "1") .. box('name="desk"') .. box('name="bin" class="area"'), 'class="goal"')
      .. layer('name="mud" class="area"', { "..", "11" }, properties("cost", "5"))
    local world = samples.world("a.tmx", tmx(body), {}, { ["t.tx"] = template .. "</object></template>" })
    assert.same({ throng.circle(2.5, 0.5, 0.5), throng.rect(0, 1, 2, 1) }, { world:shape("well"), world:shape("mud") })
    assert.same({ { wet = "a bit" }, {} }, { world:data_of("well"), world:data_of("bin") })
    assert.same({ floor = "1" }, world:goals()[1].data)
  end)

  it("are one thing for each name, and are named by their ids without one", function()
    local exits = box('name="exit" class="goal"') .. box('name="exit" class="goal"', properties("capacity", "2"), 90)
    local world = open(objects(exits .. '<object id="7" class="goal" x="50" y="50"><point/></object>'))
    assert.same({ throng.rect(0, 0, 1, 1), throng.rect(9, 0, 1, 1) }, world:shape("exit"))
    assert.same(throng.circle(5, 5, 0.25), world:shape("goal_7"))
    exits = exits .. "\n" .. box('id="9" name="exit" class="goal"', properties("capacity", "3"))
    samples.assert_refused(
      samples.scene("a.tmx", tmx(objects(exits))),
      "a.tmx:3: object 9 'exit'",
      "'capacity'",
      "a.tmx:2"
    )
  end)

  it("keep classes and lists among their properties, in every format", function()
    local expected = { stock = { loaves = 3, oven = { hot = true } }, days = { 1, "two" } }
    local world = open(
      objects(
        box(
          'name="g" class="goal"',
          [[<properties><property name="stock" type="class"><properties>
      <property name="loaves" type="int" value="3"/><property name="oven" type="class"><properties>
      <property name="hot" type="bool" value="true"/></properties></property></properties></property>
      <property name="days" type="list"><item type="int" value="1"/><item value="two"/></property></properties>]]
        )
      )
    )
    assert.same(expected, world:data_of("g"))
    world = samples.world(
      "a.tmj",
      [[{ "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [], "properties": [
      { "name": "stock", "type": "class", "value": { "loaves": 3, "oven": { "hot": true } } },
      { "name": "days", "type": "list", "value": [{ "type": "int", "value": 1 }, { "value": "two" }] } ] }]]
    )
    assert.same(expected, world:map().data)
  end)

  it("are blamed on their objects when a key is wrong", function()
    local function refused(class, key, value, ...)
      local body = objects(box(('id="3" name="it" class="%s"'):format(class), properties(key, value)))
      samples.assert_refused(samples.scene("a.tmx", tmx(body)), "a.tmx:2: object 3 'it'", ...)
    end
    refused("goal", "capacity", "many", "goals.it.capacity", "'many'")
    refused("goal", "duration", "1,5", "goals.it.duration", "'1,5'")
    refused("area", "cost", "1000", "areas.it.cost")
    refused("spawner", "kind", "ghost", "'ghost'")
    refused("door", "collidable", "perhaps", "'perhaps'")
  end)
end)

describe("a Tiled map's files", function()
  local host_read = scene_files.host.read
  after_each(function() scene_files.host.read = host_read end)

  it("are read through the host by plain paths, however they were saved, and are watched", function()
    local function tileset(mark) return '\239\187\191{ "tiles": [{ "id": 0, "type": "' .. mark .. '" }] }\r\n' end
    local function template(w)
      return ('<template><object class="obstacle" width="%d" height="10"/></template>'):format(w)
    end
    local body = '<tileset firstgid="1" source="..\\sets/./Été 1.TSJ"/>' .. layer("", { "1" })
    local files = {
      ["game/scene.lua"] = 'return { map = "../game/my maps/Café.TMX" }',
      ["game/my maps/Café.TMX"] = "\239\187\191"
        .. tmx(body .. objects('<object template="../../t.tx" x="20"/>')):gsub("\n", "\r\n"),
      ["game/sets/Été 1.TSJ"] = tileset("floor"),
      ["t.tx"] = template(10),
    }
    scene_files.host.read = function(path) return files[path], "no " .. path end
    local world = support.world("game/scene.lua", { watch = true })
    local function after_saving(path, text, row)
      files[path] = text
      for _ = 1, 10 do
        world:update(1 / 30)
      end
      assert_walls({ row }, world)
    end
    after_saving("other", "", "..#.")
    after_saving("game/sets/Été 1.TSJ", tileset("obstacle"), "#.#.")
    after_saving("t.tx", "<templ", "#.#.")
    after_saving("t.tx", template(20), "#.##")
  end)

  it("may be JSON of before Tiled 1.2, or a Lua export with an exported tileset", function()
    local old = [[{ "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "version": 1,
      "tilesets": [{ "firstgid": 1, "tileproperties": { "1": { "collidable": "true" } } }],
      "layers": [{ "type": "tilelayer", "data": [1.0, 2.0], "properties": { "a": "b" } }] }]]
    assert_walls({ ".#" }, samples.world("a.json", old))
    local export = [==[--[[ saved ]] return { width = 2, height = 1, tilewidth = 8, tileheight = 8; -- tiles
      tilesets = { { firstgid = 1, filename = "gone.tsx", exportfilename = 'set.lua' } },
      properties = { ["a b"] = [[long]], c = "\"\065\n", d = -1.5e+2 },
      layers = { { type = "tilelayer", encoding = "lua", data = { 2, 1, } } } }]==]
    local world = samples.world(
      "a.lua",
      export,
      {},
      { ["set.lua"] = 'return { tiles = { { id = 1, class = "obstacle" } } }' }
    )
    assert_walls({ "#." }, world)
    assert.same({ ["a b"] = "long", c = '"A\n', d = -150 }, world:map().data)
  end)

  it("give the same level under a locale with a decimal comma", function()
    local folder = support.folder {
      ["comma"] = 'LC_NUMERIC\ndecimal_point "<U002C>"\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n',
      ["read.lua"] = [[
        local function walls(name) return require("throng").world({ map = "tests/maps/" .. name }):obstacles() end
        local names, plain = { "hall.wkt", "shop.tmx", "shop.tmj", "shop.lua" }, {}
        for i, name in ipairs(names) do plain[i] = walls(name) end
        assert(os.setlocale("de", "numeric"))
        local same = require("throng.tables").same
        for i, name in ipairs(names) do io.write(tostring(same(plain[i], walls(name))), " ") end
        io.write(require("throng").map("tests/maps/shop.tmj").objects[1].data.price)]],
    }
    local command = "localedef -c -i F/comma F/de >/dev/null 2>&1; LOCPATH=F luajit F/read.lua 2>&1; rm -r F/de"
    local pipe = assert(io.popen((command:gsub("F", folder))))
    assert.equal("true true true true 2.5", pipe:read("*a"))
    pipe:close()
  end)

  it("need only the parsers that they use, and name one that is missing", function()
    local script = [[
      local throng = require "throng"
      require("throng.ffi.native").open = function(name) return nil, name .. " is not there" end
      package.preload.dkjson = error
      for _, name in ipairs { "shop.lua", "hall.wkt", "shop.tmx", "shop.tmj" } do
        print(select(2, pcall(throng.world, { map = "tests/maps/" .. name }, { threads = 1 })))
      end]]
    local pipe = assert(io.popen("luajit " .. support.folder { ["bare.lua"] = script } .. "/bare.lua 2>&1"))
    local output = pipe:read("*a")
    pipe:close()
    support.contains(
      output,
      "throng world\nthrong world\n",
      "shop.tmx: reading it needs expat",
      "libexpat1",
      "lua-dkjson"
    )
  end)
end)

describe("the manual's example", function()
  local page = scene_files.host.read("docs/maps.md")

  it("of a scene sends customers to the baker", function()
    local scene = assert(load(page:match("```lua\n(.-)```")))()
    scene.map.file = "tests/maps/" .. scene.map.file
    local world = support.world(scene)
    assert.is_true(support.run_until(world, 30, function() return #select(2, world:queue("baker")) == 2 end))
  end)

  it(
    "of WKT is a room with a pillar",
    function()
      assert.same(throng.rect(5, 3, 2, 2), only_wall(samples.world("a.wkt", page:match("```\n(POLYGON.-)```"))))
    end
  )
end)

describe("the market that is drawn in Tiled", function()
  it("has the walls of its twin, and a crowd that shops", function()
    local drawn, written, differing = support.world("content/harbor_tiled.lua"), support.world("content/harbor.lua"), 0
    for i = 0, 120 * 80 - 1 do
      local x, y = i % 120 / 2 + 0.23, math.floor(i / 120) / 2 + 0.27
      if drawn:walkable(x, y) ~= written:walkable(x, y) then differing = differing + 1 end
    end
    assert.is_true(differing < 30, differing) -- the pier is whole tiles wide
    local arrivals = support.record(drawn, "arrived")
    drawn:step(30 * 10)
    assert.is_true(drawn:count() > 380 and #arrivals > 30, #arrivals)
  end)
end)
