-- Floors from the groups of a Tiled map, and links from its objects.
local samples = require "tests.lua.maps.map_samples"
local support = require "tests.lua.support"

local layer, objects, properties = samples.layer, samples.objects, samples.properties
local TILES = samples.TILESET:format('<tile id="1" class="obstacle"/><tile id="2" class="area"/>')

local function scene(body, keys) return samples.scene("a.tmx", samples.tmx(TILES .. body, 'width="20"'), keys) end
local function open(body, keys) return support.world(scene(body, keys)) end
local function group(attributes, ...) return ("<group %s>%s</group>"):format(attributes, table.concat { ... }) end

--- In tiles.
local function object(attributes, x, y, w, h, inner)
  local text = '<object %s x="%g" y="%g" width="%g" height="%g">%s</object>'
  return text:format(attributes, 10 * x, 10 * y, 10 * w, 10 * h, inner or "")
end

local function heights(world)
  local found = {}
  for _, floor in ipairs(world:floors()) do
    found[floor.name] = floor.z
  end
  return found
end

local function links_of(world)
  local found = {}
  for _, link in ipairs(world:links()) do
    found[link.name] = link
  end
  return found
end

--- A street with those objects, and a gallery over its east half with those.
local function house(below, above)
  local ground = object('class="floor"', 10, 0, 10, 10)
  return group('name="Street" class="floor"', objects(below))
    .. group('name="Gallery" class="Floor"', objects(ground .. (above or "")))
end

after_each(support.clean)

describe("the floors of a Tiled map", function()
  it("are the groups of that class, or with a z or a floor, and the first at 0 is the ground", function()
    local body = group('name="Cellar"', properties("floor", "-1"))
      .. group('name="Street"', properties("z", "0"))
      .. group('name="Upstairs" class="floor"')
      .. group('name="x"', properties("floor", "roof", "z", "9.5"))
      .. group('name="Sky"', properties("z", "20", "floor", "false"))
    assert.same({ Cellar = -4, ground = 0, Upstairs = 4, roof = 9.5 }, heights(open(body)))
    assert.same({ ground = 0, Up = 4 }, heights(open(layer("", { "1" }) .. group('name="Up" class="floor"'))))
  end)

  it("have ground where they have tiles or floor objects, and their own walls and things", function()
    local things = object('class="floor"', 0, 5, 3, 3) .. object('class="goal" name="bed"', 0, 5, 1, 1)
    local upper = group('name="Up" class="floor"', layer("", { "112.", "13.." }), group("", objects(things)))
    local world = open(layer("", { "1211", "3111" }) .. upper, { goals = { bed = { capacity = 2 } } })
    local function walkable(floor)
      local text = ""
      for _, point in ipairs { { 0.5, 0.5 }, { 1.5, 0.5 }, { 2.5, 0.5 }, { 3.5, 0.5 }, { 1, 7 }, { 9, 9 } } do
        text = text .. (world:walkable { point[1], point[2], floor = floor } and "." or "#")
      end
      return text
    end
    assert.same({ ".#....", "..##.#" }, { walkable("ground"), walkable("Up") })
    assert.equal("Up", world:goals()[1].floor)
    assert.same({ "ground", "Up" }, { world:areas()[1].floor, world:areas()[2].floor })
    assert.equal("Up", world:map().objects[1].floor)
  end)

  it("are joined by stairs that people take, drawn as a rectangle or as a line", function()
    local flights = {
      object('class="stairs" name="a"', 4, 4, 6, 2, properties("direction", "east")),
      object('class="stairs" name="a" rotation="90"', 10, 4, 2, 6, properties("direction", "0", "to", "Gallery")),
      object('class="stairs" name="a"', 4, 5, 0, 0, '<polyline points="0,0 60,0"/>'),
    }
    for _, flight in ipairs(flights) do
      local world = open(house(flight, object('class="goal" name="cafe"', 16, 2, 2, 2)))
      local link = links_of(world).a
      assert.same({ 4, 4, 10, "ground" }, { link.from[1], link.from[3], link.from[2] + link.from[4], link.from.floor })
      assert.same(
        { 10, 10, 2, "Gallery" },
        { link.to[1], link.to[3], math.abs(link.to[2] - link.to[4]), link.to.floor }
      )
      local agent = world:spawn { at = { 1, 5 }, goal = "cafe" }
      assert.is_true(support.run_until(world, 40, function() return agent:status() == "arrived" end))
      assert.equal("Gallery", agent:floor())
    end
  end)

  it("take lifts, ladders, jumps, portals and escalators, with their keys", function()
    local below = object('class="lift" name="up"', 17, 7, 2, 2, properties("capacity", "3", "by", "staff, cook"))
      .. object('class="ladder" id="7"', 12, 1, 1, 1, properties("both_ways", "true", "open", "false"))
      .. object('class="portal" name="gate"', 1, 1, 0, 0, properties("to", "exit") .. "<point/>")
    local above = object('class="lift" name="up"', 17, 7, 2, 2)
      .. object('class="portal" name="exit"', 14, 2, 2, 2)
      .. object('class="jump" name="leap"', 11, 9, 0, 0, properties("to", "Street") .. '<polyline points="0,0 -30,0"/>')
      .. object(
        'class="escalator" name="down"',
        4,
        4,
        6,
        1,
        properties("direction", "west", "to", "Street", "speed", 1)
      )
    local links = links_of(open(house(below, above), { links = { leap = { duration = 2 } } }))
    assert.same({ { "ground", "Gallery" }, 3, 2 }, { links.up.floors, links.up.capacity, #links.up.by })
    assert.same({ 12.5, 1.5, floor = "Gallery" }, links.ladder_7.to)
    assert.same({ true, false }, { links.ladder_7.both_ways, links.ladder_7.open })
    assert.same({ { 15, 3, floor = "Gallery" } }, { links.gate.to, links.exit })
    assert.same({ { 8, 9, floor = "ground" }, 2 }, { links.leap.to, links.leap.duration })
    assert.same({ 10, "Gallery", 1 }, { links.down.from[1], links.down.from.floor, links.down.speed })
  end)

  it("leave a map without floors as it was", function()
    local portal = object('class="portal"', 1, 1, 1, 1, properties("to", "level2.tmx"))
    local rug = object('class="area" name="rug"', 3, 3, 1, 1, properties("floor", "wood", "z", "2"))
    local world = open(group('name="Floor"', objects(portal .. rug .. object('class="floor"', 0, 0, 2, 2))))
    assert.same({ { ground = 0 }, {} }, { heights(world), world:links() })
    assert.same({ floor = "wood", z = "2" }, world:data_of("rug"))
    assert.is_true(world:walkable(15, 5))
  end)

  it("give areas a speed, a direction and a carry", function()
    local belt = object('class="area" name="a"', 0, 0, 4, 2, properties("direction", "South", "carry", "0.5"))
    local mud = object('class="area" name="b"', 5, 0, 4, 2, properties("speed", "0.5", "carry", "1, -1"))
    local areas = open(objects(belt .. mud)):areas()
    assert.same({ { 0, 1 }, { 0, 0.5 } }, { areas[1].direction, areas[1].carry })
    assert.same({ 0.5, { 1, -1 } }, { areas[2].speed, areas[2].carry })
  end)

  it("are refused with the place and the cause", function()
    local function stairs(...) return object('class="stairs"', 4, 4, 6, 2, properties(...)) end
    local goal = object('class="goal" name="exit"', 12, 1, 1, 1)
    for cause, body in pairs {
      ["needs a 'direction'"] = house(stairs()),
      ["'direction'"] = house(stairs("direction", "upstairs")),
      ["'Gallery'"] = house(stairs("direction", "east", "to", "Galery")),
      ["no floor lies above"] = house("", stairs("direction", "east")),
      ["is on another floor"] = house(goal, goal),
      ["'z'"] = group('name="a"', properties("z", "high")),
      ["another height"] = group('name="a"', properties("z", "1")) .. group('name="a"', properties("z", "2")),
    } do
      samples.assert_refused(scene(body), "a.tmx:2", cause)
    end
  end)
end)
