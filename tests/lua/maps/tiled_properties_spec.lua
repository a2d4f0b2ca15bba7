-- Every property, in every place where Tiled lets it be set, in TMX and in Tiled's own exports of that.
local pictures = require "tests.lua.maps.tiled_pictures"
local readers = require "throng.maps.readers"
local samples = require "tests.lua.maps.map_samples"
local support = require "tests.lua.support"
local things = require "throng.scene.things"
local throng = require "throng"

local tmx, layer, objects, properties = samples.tmx, samples.layer, samples.objects, samples.properties

-- One with a `class` belongs to that thing, and the others to a wall.
local PROPERTIES = {
  { name = "collidable", type = "bool", value = true },
  { name = "collidable", type = "bool", value = false },
  { name = "height", type = "float", value = 40 },
  { name = "width", type = "float", value = 0.5 },
  { name = "transparent", type = "bool", value = true },
  { name = "cost", type = "float", value = 3, class = "area" },
  { name = "capacity", type = "int", value = 2, class = "goal" },
  { name = "open", type = "bool", value = true, class = "door" },
  { name = "motto", type = "string", value = "fresh", class = "spawner", is_data = true },
}
local KEYS = { area = { cost = true }, goal = { capacity = true }, obstacle = { open = true }, spawner = {} }

local OF_TILE = "tileset, tileset class, tile, tile class, shape, shape template, shape class, "
local OF_OBJECT, OF_LAYER = "template, object, object class, ", "layer, layer class, group, group class"
local PLACES = {
  ["painted tile"] = OF_TILE .. OF_LAYER,
  ["tile object"] = OF_TILE .. OF_OBJECT .. OF_LAYER,
  ["line"] = OF_OBJECT .. OF_LAYER,
}

local CASES = {}
for _, property in ipairs(PROPERTIES) do
  for _, carrier in ipairs { "painted tile", "tile object", "line" } do
    for place in PLACES[carrier]:gmatch "%a[%a ]*" do
      CASES[#CASES + 1] = { property = property, carrier = carrier, place = place }
    end
  end
end

--- The tileset and the layers of a case, whose wall or thing lies in its own row. Adds to `files` and `classes`.
local function elements_of(case, row, files, classes)
  local property, says, class_of = case.property, {}, {}
  local text = ('<property name="%s" type="%s" value="%s"/>'):format(property.name, property.type, property.value)
  local classed = case.place:match "(.*) class"
  if classed then
    -- The project knows "Area", and not "area".
    class_of[classed] = property.class and property.class:gsub("^.", string.upper) or "Class" .. row
    local member = { name = property.name, type = property.type, value = property.value }
    classes[class_of[classed]] = { type = "class", id = row, name = class_of[classed], members = { member } }
  else
    says[case.place], class_of.layer = text, property.class
  end
  -- A wall is marked on the outermost group, where anything can overrule it.
  local mark = not property.class and not (property.name == "collidable" and property.value) and samples.BLOCKS or ""

  local function inner(place) -- Tiled 1.8 has no class for layers and tilesets, but keeps a property of that name
    local class = class_of[place] and not (place == "tile" or place == "shape" or place == "object")
    class = class and ('<property name="class" value="%s"/>'):format(class_of[place]) or ""
    return "<properties>" .. (says[place] or "") .. class .. "</properties>"
  end
  local function object(place, template, attributes, form)
    local name = ("%s%d.tx"):format(place, row)
    if says[template] then files[name] = "<template><object>" .. inner(template) .. "</object></template>" end
    attributes = ('%s type="%s" %s'):format(
      attributes,
      class_of[place] or "",
      files[name] and 'template="' .. name .. '"' or ""
    )
    return ('<object id="%d" %s>%s%s</object>'):format(row, attributes, inner(place), form)
  end

  local line, y = '<polyline points="0,0 8,0"/>', 10 * (row - 1)
  local tileset = '<tileset firstgid="%d" name="set%d" tilewidth="10" tileheight="10" tilecount="1" columns="0">%s'
    .. '<tile id="0" type="%s">%s<objectgroup>%s</objectgroup></tile></tileset>'
  local shape = object("shape", "shape template", 'x="1" y="5"', line)
  tileset = tileset:format(row, row, inner "tileset", class_of.tile or "", inner "tile", shape)
  local body = '<layer name="layer%d" offsety="%d" width="1" height="1">%s<data encoding="csv">%d</data></layer>'
  body = body:format(row, y, inner "layer", row)
  if case.carrier ~= "painted tile" then
    local at = case.carrier == "line" and 'x="1" y="%d"' or 'x="0" y="%d" width="10" height="10" gid="' .. row .. '"'
    at = at:format(y + (case.carrier == "line" and 5 or 10))
    body = objects(inner "layer" .. object("object", "template", at, case.carrier == "line" and line or ""))
  end
  return tileset, ("<group>%s<group>%s%s</group></group>"):format(mark, inner "group", body)
end

local function by_row(list, shape_of)
  local rows = {}
  for _, item in ipairs(list) do
    local shape = shape_of(item)
    rows[math.floor((shape.y or shape.points[2]) + 0.01) + 1] = item
  end
  return rows
end

local function found_for(property, wall, thing)
  if property.class then return thing and (property.is_data and thing.entry.data or thing.entry)[property.name] end
  if property.name == "collidable" then return wall ~= nil end
  return wall and (property.name == "width" and wall.shape or wall.keys or {})[property.name]
end

after_each(support.clean)

describe("a property of a Tiled map", function()
  for _, format in ipairs { "tmx", "tmj", "lua" } do
    it("means the same in every place, in " .. format, function()
      local files, classes, tilesets, layers, project = {}, {}, {}, {}, {}
      for row, case in ipairs(CASES) do
        tilesets[row], layers[row] = elements_of(case, row, files, classes)
      end
      for _, class in pairs(classes) do
        project[#project + 1] = class
      end
      files["game.tiled-project"] = require("dkjson").encode { propertyTypes = project }
      files["a.tmx"] =
        tmx(table.concat(tilesets) .. table.concat(layers) .. '<group name="none"/>', 'width="1" height="1"')
      local folder = support.folder(files) .. "/"
      if format ~= "tmx" then pictures.export(folder .. "a.tmx", folder .. "a." .. format) end

      -- With a layer listed, collision shapes block only where something says so.
      local level = assert(readers.read(folder, { file = "a." .. format, obstacles = { "none" } }, 1, KEYS))
      local walls = by_row(level.walls, function(wall) return wall.shape end)
      local made = by_row(level.things, function(thing) return (thing.entry.shape or thing.entry.at)[1] end)
      local wrong = {}
      for row, case in ipairs(CASES) do
        local found = found_for(case.property, walls[row], made[row])
        if found ~= case.property.value then
          wrong[#wrong + 1] = ("%s on the %s of a %s is %s"):format(case.property.name, case.place, case.carrier, found)
        end
      end
      assert.same({}, wrong)
    end)
  end

  it("can be any key of a wall", function()
    local keys = things.keys.obstacle:keys()
    table.sort(keys) -- a new one belongs in Lineage:wall_keys and above, unless only doors have it
    assert.same({ "data", "debounce", "floor", "height", "open", "passable", "shape", "transparent", "z" }, keys)
  end)

  it("is that of the nearest place that sets it", function()
    local ORDER = { "object", "template", "shape", "tile", "class", "tileset", "layer", "group" }
    for first = 1, #ORDER do
      local says = setmetatable({}, { __index = function() return "" end })
      for i = first, #ORDER do
        says[ORDER[i]] = properties("width", tostring(i))
      end
      local shape = objects('<object x="0" y="5">' .. says.shape .. '<polyline points="0,0 9,0"/></object>')
      local body = samples.TILESET:format(says.tileset .. '<tile id="0">' .. says.tile .. shape .. "</tile>")
      local object = '<object template="t.tx" gid="1" class="Fence" y="50">' .. says.object .. "</object>"
      local member = says.class ~= "" and '{ "name": "width", "type": "int", "value": 5 }' or ""
      local world = samples.world(
        "a.tmx",
        tmx(body .. "<group>" .. says.group .. objects(says.layer .. object) .. "</group>"),
        {},
        {
          ["t.tx"] = "<template><object>" .. says.template .. "</object></template>",
          ["p.tiled-project"] = '{ "propertyTypes": [{ "name": "Fence", "members": [' .. member .. "] }] }",
        }
      )
      assert.equal(first, world:obstacles()[1].shapes[1].width)
    end
  end)

  it("is blamed on the place that sets it", function()
    local tiles =
      samples.TILESET:format('\n<tile id="0" class="obstacle">' .. properties("height", "tall") .. "</tile>")
    samples.assert_refused(samples.scene("a.tmx", tmx(tiles .. layer("", { "1" }))), "a.tmx:3: tile 0", "'tall'")
    samples.assert_refused(
      samples.scene("a.tmx", tmx('<imagelayer name="Art">' .. samples.BLOCKS .. "</imagelayer>")),
      "layer 'Art'",
      "an image layer cannot block"
    )
  end)

  it("keeps its classes, lists and references in every format", function()
    local expected = { loot = { id = 7, data = {} }, shop = { prices = { 3, 5 } }, data = { 3, 5 }, exit = 4 }
    local json = [[{ "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [], "properties": [
      { "name": "loot", "type": "class", "value": { "id": 7, "data": [] } },
      { "name": "exit", "type": "object", "value": 4 },
      { "name": "shop", "type": "class", "value": { "prices": [{ "type": "int", "value": 3 }, { "value": 5 }] } },
      { "name": "data", "type": "list", "value": [{ "type": "int", "value": 3 }, { "type": "int", "value": 5 }] } ] }]]
    assert.same(expected, samples.world("a.tmj", json):map().data)
    local lua = [[return { width = 2, height = 2, tilewidth = 8, tileheight = 8, layers = {}, properties = {
      ["loot"] = { ["id"] = 7 }, ["shop"] = { ["prices"] = { 3, 5 } }, ["data"] = { 3, 5 }, ["exit"] = { id = 4 } } }]]
    expected.loot.data = nil
    assert.same(expected, samples.world("a.lua", lua):map().data)
  end)
end)

describe("painted tiles", function()
  local function tile(id, attributes, inner) return ('<tile id="%d" %s>%s</tile>'):format(id, attributes, inner) end
  local function open(tiles, body) return samples.world("a.tmx", tmx(samples.TILESET:format(tiles) .. body)) end
  local function costs(world)
    local found = {}
    for _, area in ipairs(world:areas()) do
      found[area.name] = { area.cost, unpack(area.shapes) }
    end
    return found
  end

  it("make things of their own classes", function()
    local world = open(tile(0, 'class="area"', properties("cost", "3")), layer("", { "1121" }))
    assert.same({ area_tiles_0 = { 3, throng.rect(0, 0, 2, 1), throng.rect(3, 0, 1, 1) } }, costs(world))
    assert.same({}, world:map().objects)
  end)

  it("each cost what they say, on a layer that is an area", function()
    local world =
      open(tile(0, "", properties("cost", "8")), layer('name="bog" class="area"', { "1123" }, properties("cost", "2")))
    assert.same({ bog = { 2, throng.rect(0, 0, 4, 1) }, bog_8 = { 8, throng.rect(0, 0, 2, 1) } }, costs(world))
  end)

  it("are refused if they disagree about the goal that their layer is", function()
    local tiles = tile(0, "", properties("capacity", "1")) .. tile(1, "", properties("capacity", "2"))
    local body = samples.TILESET:format(tiles) .. layer('name="desk" class="goal"', { "12" })
    samples.assert_refused(samples.scene("a.tmx", tmx(body)), "tile 1", "'capacity'", "tile 0")
  end)

  it("make no path, and a goal of a collision shape that has that class", function()
    local shapes =
      objects '<object width="10" height="5"/><object name="till" class="goal" x="5" y="8"><point/></object>'
    local world = open(tile(0, "", shapes), layer('class="Path"', { "1" }))
    assert.same({ {}, throng.circle(0.5, 0.8, 0.25) }, { world:names "path", world:shape "till" })
    assert.same({ throng.rect(0, 0, 1, 0.5) }, world:obstacles()[1].shapes)
    assert.equal(1, #world:obstacles())
  end)
end)

describe("a Tiled project", function()
  local MAP = tmx(objects [[<object class="Stall" width="10" height="10"><properties><property name="stock" type="class"
    propertytype="Stock"><properties><property name="buns" type="int" value="9"/></properties></property></properties>
    </object>]])
  local PROJECT = [[{ "propertyTypes": [
    { "name": "Stock", "type": "class", "useAs": ["property"], "members": [
      { "name": "buns", "type": "int", "value": 1 }, { "name": "pies", "type": "int", "value": 2 },
      { "name": "more", "type": "class", "propertyType": "Stock", "value": {} } ] },
    { "name": "Stall", "type": "class", "useAs": ["layer"], "members": [{ "name": "wrong", "value": "use" }] },
    { "name": "Stall", "type": "class", "useAs": ["object"], "members": [{ "name": "sells", "value": "tea" }] },
    { "name": "Mood", "type": "enum", "values": ["calm"] } ] }]]
  local DATA = { sells = "tea", stock = { buns = 9, pies = 2, more = {} } }

  local function data_with(files, map)
    local world = samples.world("a.tmx", MAP, { map = map }, files)
    return world:map().objects[1].data
  end

  it("is found beside the map or above it, and gives classes their defaults", function()
    assert.same(DATA, data_with { ["Café.tiled-project"] = PROJECT })
    local folder = support.folder { ["game.tiled-project"] = PROJECT }
    assert(require("lfs").mkdir(folder .. "/maps"))
    finally(function() os.remove(folder .. "/maps/a.tmx") end)
    support.write(folder .. "/maps/a.tmx", MAP)
    assert.same(DATA, throng.map(folder .. "/maps/a.tmx").objects[1].data)
  end)

  it("may be named or turned off, and must be named if there are two", function()
    local files = { ["a.tiled-project"] = "{}", ["b.tiled-project"] = PROJECT }
    samples.assert_refused(
      samples.scene("a.tmx", MAP, {}, files),
      "'a.tiled-project' or 'b.tiled-project'",
      "'project'"
    )
    assert.same({ stock = { buns = 9 } }, data_with(files, { project = false }))
    assert.same(DATA, data_with({}, { project = support.folder(files) .. "/b.tiled-project" }))
  end)

  it("may keep its object types in a file, as before Tiled 1.9", function()
    for name, text in pairs {
      ["t.xml"] = '<objecttypes><objecttype name="Stall"><property name="price" type="int" default="3"/>'
        .. '<property name="unset" type="int"/></objecttype></objecttypes>',
      ["t.json"] = '[{ "name": "Stall", "properties": [{ "name": "price", "type": "int", "value": 3 }] }]',
    } do
      local files = { [name] = text, ["p.tiled-project"] = ('{ "objectTypesFile": "%s" }'):format(name) }
      assert.same({ price = 3, stock = { buns = 9 } }, data_with(files))
    end
  end)

  it("is refused if it is broken, or if its classes hold each other beyond measure", function()
    local files = { ["p.tiled-project"] = PROJECT:sub(1, -20) }
    samples.assert_refused(samples.scene("a.tmx", MAP, {}, files), "p.tiled-project", "the JSON is broken")
    local classes = {}
    for i = 0, 60 do
      local member = '{ "name": "%s", "type": "class", "propertyType": "C' .. i + 1 .. '", "value": {} }'
      local name = i == 0 and "Stock" or "C" .. i
      classes[i + 1] = ('{ "name": "%s", "members": [%s, %s] }'):format(name, member:format "a", member:format "b")
    end
    files["p.tiled-project"] = '{ "propertyTypes": [' .. table.concat(classes, ",") .. "] }"
    samples.assert_refused(samples.scene("a.tmx", MAP, {}, files), "too large")
  end)
end)
