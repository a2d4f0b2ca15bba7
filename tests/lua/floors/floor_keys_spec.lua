local building = require "tests.lua.floors.building"
local support = require "tests.lua.support"
local throng = require "throng"

local rect, refuses, upstairs = throng.rect, support.refuses, building.upstairs

describe("floors", function()
  after_each(support.clean)

  it("refuse a place that lies wholly off their shape, and take one that reaches onto it", function()
    local world, off = building.world(), "off the floor 'gallery'"
    local beside, on = { shape = rect(2, 2, 3, 3), floor = "gallery" }, rect(30, 2, 3, 3)
    refuses(function() world:goal("top", beside) end, "top.shape", "3.5, 3.5", off)
    refuses(function() world:area("top", beside) end, "top.shape", off)
    refuses(function() world:goal("top", { spots = { { 30, 5 }, { 3, 5 } }, floor = "gallery" }) end, "top.spots", off)
    local queue = throng.line { 3, 3, 3, 9 }
    refuses(function() world:goal("top", { shape = on, queue = queue, floor = "gallery" }) end, "top.queue", off)
    refuses(function() world:spawner("top", { at = beside, count = 1 }) end, "top.at", off)
    refuses(function() world:spawner("top", { at = on, enter = { 3, 3 }, floor = "gallery" }) end, "top.enter", off)
    refuses(function() world:spawner("top", { at = on, goal = upstairs(3, 3), count = 1 }) end, "top.goal", off)
    refuses(function() world:spawn { at = upstairs(3, 3) } end, "at: at 3, 3", off)
    refuses(function() world:body { at = upstairs(3, 3) } end, "at: at 3, 3", off)
    for _, shape in ipairs { rect(0, 2, 21, 3), rect(-90, -9, 140, 40), throng.line { 10, 15, 25, -3, width = 0.2 } } do
      world:goal("top", { shape = shape, floor = "gallery" })
    end
    world:obstacle("wall", beside)
    local yard = { gallery = { z = 4, shape = { rect(20, 0, 20, 20), rect(25, 1, 12, 8) }, even_odd = true } }
    world = building.world { floors = yard }
    refuses(function() world:area("top", { shape = on, floor = "gallery" }) end, off)
  end)

  it("are the one floor 'ground' on a flat level", function()
    local world = support.world(support.square())
    local agent = world:spawn { at = { 5, 5, z = 9 } }
    assert.same({ "ground", 0 }, { agent:floor(), (agent:altitude()) })
    assert.same({ { name = "ground", z = 0, even_odd = false, shapes = { rect(0, 0, 40, 30) } } }, world:floors())
    assert.same({}, world:links())
    assert.same({ "ground", 0 }, { world:surface(3, 3) })
    assert.equal("ground", world:goals()[1].floor)
    assert.equal(1, world:count { floor = "ground" })
    assert.same({ 0, 0 }, select(3, world:path({ 1, 1 }, { 2, 2 })))
  end)

  it("take a game's own vectors, whose floor is a method", function()
    local world = support.world(support.square())
    local vector = setmetatable({ x = 5, y = 6 }, { __index = { floor = math.floor } })
    support.near(5, 6, 1e-4, world:spawn({ at = vector }):position())
  end)

  it("are read back with their things", function()
    local heights = { x = 0, y = 0, cell = 20, columns = 2, rows = 1, values = { 0.5, 0.5 } }
    local scene = building.scene { areas = { rug = { shape = rect(30, 2, 2, 2), z = 3.8 } } }
    scene.floors.cellar = { z = -3, heights = heights }
    local world = support.world(scene)
    local floors = world:floors()
    assert.same({ "ground", "cellar", "gallery" }, { floors[1].name, floors[2].name, floors[3].name })
    assert.same(heights, floors[2].heights)
    assert.same({ rect(20, 0, 20, 20) }, floors[3].shapes)
    assert.same({ "cellar", "gallery", "ground" }, world:names "floor")
    assert.same({ "gallery", rect(30, 2, 2, 2) }, { world:areas()[1].floor, world:shape "rug" })
    assert.same({ "cellar", -2.5 }, { world:surface { 5, 5, z = -9 } })
    local name, z = world:surface { 16, 10, z = 2 }
    assert.equal("stairs", name)
    assert.near(2, z, 0.01)
  end)

  it("take people by a key, a point, a shape, a height or an agent", function()
    local world = building.world()
    local first = world:spawn { at = { 30, 5 }, floor = "gallery" }
    for _, agent in ipairs {
      first,
      world:spawn { at = upstairs(30, 7) },
      world:spawn { at = { x = 30, y = 9, z = 5 } },
      world:spawn { at = rect(25, 15, 3, 3), z = 3 },
      world:spawn { at = { shape = rect(25, 15, 3, 3), floor = "gallery" }, floor = "ground" },
      world:spawn { at = "cafe" },
      world:spawn { at = first },
      world:body { at = { 38, 2 }, floor = "gallery" },
      world:body { at = first },
    } do
      assert.same({ "gallery", 4 }, { agent:floor(), (agent:altitude()) })
    end
    assert.equal("ground", world:spawn({ at = { 30, 5 } }):floor())
    support.near(30, 5, 1e-3, first:position())
  end)

  it("fill from a spawner", function()
    local world =
      building.world { spawners = { up = { at = rect(25, 2, 9, 9), floor = "gallery", count = 9, prefill = true } } }
    world:step()
    assert.same({ 9, 0 }, { world:count { floor = "gallery" }, world:count { floor = "ground" } })
  end)

  it("keep an agent on its own in a teleport or a move, unless the point says another", function()
    local world = building.world()
    local agent, body = world:spawn { at = upstairs(30, 5) }, world:body { at = upstairs(35, 5) }
    agent:teleport(32, 8)
    body:move(36, 6)
    assert.same({ "gallery", "gallery" }, { agent:floor(), body:floor() })
    agent:teleport { 32, 8, floor = "ground" }
    body:move(agent)
    assert.same({ "ground", "ground" }, { agent:floor(), body:floor() })
    support.near(32, 8, 1e-3, agent:position())
  end)

  it("keep queries apart", function()
    local world = building.world { obstacles = { { shape = rect(36, 0, 1, 9), floor = "gallery" } } }
    local below, above = world:spawn { at = { 30, 5 } }, world:spawn { at = upstairs(30.2, 5) }
    assert.same({ below, above }, world:find { within = rect(29, 4, 2, 2) })
    assert.same({ above }, world:find { within = rect(29, 4, 2, 2), floor = "gallery" })
    assert.same({ above }, world:find { within = upstairs(30, 5), radius = 300 })
    assert.same({ above }, world:find { within = above, radius = 3 })
    assert.same({ above }, world:find { sees = upstairs(33, 5), radius = 9 })
    assert.equal(below, (world:nearest { 30.3, 5, floor = "ground" }))
    assert.equal(above, (world:nearest(upstairs(29, 5), { radius = 2 })))
    assert.equal(above, (world:nearest(29, 5, { floor = "gallery" })))
    assert.is_nil(world:nearest(above, { except = above }))
    assert.equal(world:density(30, 5), world:density(upstairs(30.2, 5)))
    assert.same({ true, false }, { world:walkable(36.5, 3), world:walkable(upstairs(36.5, 3)) })
    assert.is_false(world:walkable(upstairs(5, 3)))
    assert.is_nil(world:raycast(30, 5, 39, 5))
    support.near(36, 5, 1e-3, world:raycast(above, { 39, 5 }))
    assert.equal(above, select(3, world:cast(upstairs(25, 5), { 35, 5 })))
    support.near(36, 5, 1e-3, world:cast(above, { 39, 5 }))
    assert.equal(1, world:blast(upstairs(29, 5), { radius = 90, speed = 2 }))
    world:step(5)
    assert.is_true(support.distance(above, 30.2, 5) > 0.05 and support.distance(below, 30, 5) < 1e-3)
  end)

  it("show one at a time in a view", function()
    local world = building.world()
    world:spawn { at = { 30, 5 } }
    local above = world:spawn { at = upstairs(30, 5), tint = 0x123456 }
    assert.equal(2, select(2, world:instances()))
    local records, count = world:instances { floor = "gallery", x = 28, y = 3, w = 4, h = 4 }
    local record = records[0]
    assert.same({ 1, above.id, 1, 4 }, { count, record.id, record.floor, record.z })
    assert.same({ false, true }, { record.flying, record.tinted })
    support.near(30, 5, 1e-3, record.x, record.y)
  end)

  it("give a way its heights, and its length from above", function()
    local points, length, heights = building.world():path({ 2, 10 }, upstairs(30, 10))
    assert.near(28, length, 0.3) -- 29 along the slope
    assert.same({ #points / 2, 0, 4 }, { #heights, heights[1], heights[#heights] })
    support.near(30, 10, 1e-3, points[#points - 1], points[#points])
  end)

  it("tell a removed agent's handlers where it was", function()
    local world, floor = building.world(), nil
    world:on("removed", function(_, agent) floor = agent:floor() end)
    world:spawn({ at = "cafe" }):remove()
    assert.equal("gallery", floor)
  end)

  it("move a thing that a call gives a height", function()
    local world = building.world()
    world:goal("cafe", { z = 0 })
    assert.equal("ground", world:spawn({ at = "cafe" }):floor())
  end)

  it("follow the scene's unit", function()
    local world = support.world {
      size = { 400, 200 },
      meter = 10,
      floors = { gallery = { z = 40, shape = rect(200, 0, 200, 200) } },
      links = { up = { type = "ramp", from = { 120, 80, 120, 120 }, to = { 200, 80, 200, 120, z = 40 } } },
    }
    local agent = world:spawn { at = { 100, 100 }, goal = upstairs(230, 100) }
    assert.is_true(support.run_until(world, 30, function() return agent:status() == "arrived" end))
    assert.near(40, agent:altitude(), 1e-3)
    assert.near(40, world:floors()[2].z, 1e-3)
  end)

  it("join at a seam", function()
    local world = support.world {
      size = { 20, 4 },
      floors = { ground = { shape = rect(0, 0, 11.5, 4) }, east = { shape = rect(8.5, 0, 11.5, 4) } },
      seams = { { 10, 0, 10, 4, left = "east", right = "ground" } },
    }
    local agent = world:spawn { at = { 6, 2 }, goal = { 14, 2, floor = "east" } }
    assert.is_true(support.run_until(world, 10, function() return agent:status() == "arrived" end))
    assert.equal("east", agent:floor())
  end)

  it("refuse a wrong name or height, with the key and the line", function()
    local world = building.world()
    refuses(function() world:spawn { at = { 30, 5 }, floor = "galery" } end, "'galery'", "did you mean 'gallery'")
    refuses(function() world:spawn { at = { 30, 5, floor = 2 } } end, "at.floor", "a name")
    refuses(function() world:spawn { at = { 30, 5 }, z = "high" } end, "z", "a finite number")
    refuses(function() world:spawn { at = { shape = rect(1, 1, 2, 2), flor = "gallery" } } end, "at.flor")
    refuses(function() world:count { floor = "roof" } end, "floor", "'roof'")
    refuses(function() world:instances { floor = "roof" } end, "floor", "'roof'")
    refuses(function() world:area("rug", { shape = rect(1, 1, 2, 2), floor = "roof" }) end, "floor", "'roof'")
    assert.equal(0, world:count())
  end)

  it("name the line of a scene's mistake", function()
    local function refusal(lines)
      local folder = support.folder { ["hall.lua"] = "return {\nsize = { 9, 9 },\n" .. lines .. "}" }
      return select(2, pcall(throng.world, folder .. "/hall.lua"))
    end
    local square = "{ type = 'rect', x = 1, y = 1, w = 2, h = 2 }"
    support.contains(
      refusal("floors = { top = { z = 3 } },\ngoals = { a = { shape = " .. square .. ",\nfloor = 'tpo' } }"),
      "hall.lua:5: goals.a.floor",
      "did you mean 'top'"
    )
    support.contains(refusal "floors = { top = {\nzz = 3 } }", "hall.lua:4: floors.top.zz")
    support.contains(
      refusal "floors = { top = { heights = { x = 0, y = 0, cell = 1, columns = 2, rows = 2,\nvalues = { 1 } } } }",
      "hall.lua:4: floors.top.heights.values: expected 4 numbers"
    )
    support.contains(
      refusal "seams = { { 1, 1, 1, 5, left = 'ground',\nright = 'top' } }",
      "hall.lua:4: seams[1].right"
    )
    support.contains(
      refusal "links = { up = { type = 'jump', from = { 1, 1 }, to = { 2, 2,\nfloor = 'top' } } }",
      "hall.lua:4: links.up.to.floor"
    )
  end)
end)

describe("an area", function()
  after_each(support.clean)

  it("costs as much as its speed makes it, unless it says", function()
    local world = support.world(support.square { areas = { mud = { shape = rect(10, 5, 6, 9), speed = 0.25 } } })
    assert.same({ 0.25, 4 }, { world:areas()[1].speed, world:areas()[1].cost })
    world:area("mud", { speed = 2, direction = { 0, 1 }, carry = { x = 0, y = 0.5 } })
    local area = world:areas()[1]
    assert.same({ 0.5, { 0, 1 }, { 0, 0.5 } }, { area.cost, area.direction, area.carry })
    world:area("mud", { cost = 3, direction = false, carry = false })
    area = world:areas()[1]
    assert.same({ 3, 2 }, { area.cost, area.speed, area.direction, area.carry })
    refuses(function() world:area("mud", { speed = 900 }) end, "speed")
    refuses(function() world:area("mud", { carry = 2 }) end, "mud.carry", "two numbers")
  end)
end)
