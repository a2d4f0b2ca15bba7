local support = require "tests.lua.support"
local throng = require "throng"
local rect, refuses, square = throng.rect, support.refuses, support.square

describe("shapes", function()
  it("are plain tables", function()
    assert.same({ type = "rect", x = 1, y = 2, w = 3, h = 4 }, rect(1, 2, 3, 4))
    assert.same({ type = "circle", x = 1, y = 2, radius = 3 }, throng.circle(1, 2, 3))
    assert.same({ type = "polygon", points = { 0, 0, 4, 0, 0, 4 } }, throng.polygon { 0, 0, 4, 0, 0, 4 })
    assert.same({ type = "line", points = { 0, 0, 4, 0 }, width = 0.2 }, throng.line { 0, 0, 4, 0, width = 0.2 })
  end)

  it("refuse bad numbers on the line that makes them", function()
    refuses(function() rect(0, 0, -3, 1) end, "throng.rect: w", "-3")
    refuses(function() rect(0, 0, 1) end, "throng.rect: h", "missing")
    refuses(function() throng.circle(0 / 0, 0, 1) end, "throng.circle: x", "nan")
    refuses(function() throng.polygon { 0, 0, 1, 1 } end, "throng.polygon", "3 or more points")
    refuses(function() throng.polygon { 0, 0, 1, 1, math.huge, 0 } end, "points[5]", "inf")
    refuses(function() throng.line { 0, 0, 1, 1, widht = 2 } end, "widht", "did you mean 'width'")
  end)
end)

describe("a scene", function()
  after_each(support.clean)

  it("builds walls of every shape, in either winding", function()
    local world = support.world {
      size = { 30, 20 },
      obstacles = {
        rect(1, 1, 2, 2),
        throng.circle(8, 2, 1),
        throng.polygon { 12, 1, 16, 1, 12, 5 },
        throng.polygon { 20, 1, 20, 5, 24, 1 },
        throng.line { 1, 10, 9, 10, width = 0.4 },
        { rect(12, 10, 1, 1), rect(15, 10, 1, 1) },
      },
    }
    for _, point in ipairs { { 2, 2 }, { 8, 2.9 }, { 13, 2 }, { 21, 2 }, { 5, 10.15 }, { 15.5, 10.5 }, { -1, 5 } } do
      assert.is_false(world:walkable(point))
    end
    for _, point in ipairs { { 8.9, 2.9 }, { 15, 4 }, { 23, 4 }, { 5, 10.3 }, { 14, 10.5 } } do
      assert.is_true(world:walkable(point))
    end
  end)

  it("may have bounds anywhere", function()
    local world = support.world { bounds = rect(-100, 500, 20, 10) }
    assert.same({ -100, 500, 20, 10 }, { world:bounds() })
    support.near(-90, 505, 1e-4, world:spawn({ at = { -90, 505 } }):position())
    assert.is_false(world:walkable(5, 5))
  end)

  it("runs alike in pixels and in metres", function()
    local function walked(meter)
      local world = support.world { size = { 20 * meter, 10 * meter }, meter = meter }
      assert.equal(meter, world:meter())
      local agent = world:spawn { at = { 2 * meter, 5 * meter }, goal = { 18 * meter, 5 * meter }, heading = 0 }
      world:step(90)
      return agent:position() / meter, agent:get("speed") / meter
    end
    local x, speed = walked(1)
    assert.is_true(x > 5)
    support.near(x, speed, 1e-3, walked(32))
  end)

  it("is seeded by the options, or else by itself", function()
    local function first(own, given) return support.world(square { seed = own }, { seed = given }):random() end
    assert.equal(first(5), first(5))
    assert.not_equal(first(5), first(6))
    assert.equal(first(6), first(5, 6))
  end)

  it("passes title, look and player through", function()
    local scene = square { title = "Square", look = { anything = { 1, 2 } }, player = { at = { 5, 5 } } }
    assert.equal(scene, support.world(scene):scene())
  end)

  it("runs start once, and update after every tick", function()
    local log = {}
    local scene = square {
      start = function(world) log[#log + 1] = "start at " .. world:tick() end,
      update = function(world, dt) log[#log + 1] = ("%d by %.4f"):format(world:tick(), dt) end,
    }
    local world = support.world(scene)
    world:step(2)
    assert.is_true(world:apply(scene))
    assert.same({ "start at 0", "1 by 0.0333", "2 by 0.0333" }, log)
  end)

  it("fires timers on exact ticks, and keeps their time across an apply", function()
    local timers = { once = { after = 0.1 }, often = { every = 0.25 }, late = { after = 0.5, every = 0.2 } }
    local world, ticks = support.world(square { timers = timers }), { once = {}, often = {}, late = {} }
    for name, list in pairs(ticks) do
      world:on(name, function() list[#list + 1] = world:tick() end)
    end
    world:step(10)
    assert.is_true(world:apply(square { timers = timers }))
    world:step(20)
    assert.same({ once = { 3 }, often = { 8, 15, 23, 30 }, late = { 15, 21, 27 } }, ticks)
  end)

  it("fires a timer that an apply moved into the past", function()
    local world = support.world(square { timers = { closing = { after = 600 } } })
    local fired = support.record(world, "closing")
    world:step(60)
    world:apply(square { timers = { closing = { after = 1 } } })
    world:step(5)
    assert.equal(1, #fired)
  end)

  for _, row in ipairs {
    { { obstacle = {} }, "obstacle: unknown key", "did you mean 'obstacles'" },
    { { kinds = { a = { sped = 1 } } }, "kinds.a.sped", "did you mean 'speed'" },
    { { kinds = { a = { speed = "fast" } } }, "kinds.a.speed", "'fast'" },
    { { kinds = { a = { speed = { 2, 1 } } } }, "kinds.a.speed", "{ 2, 1 }" },
    { { kinds = { a = { radius = -1 } } }, "kinds.a.radius", "-1" },
    { { kinds = { a = { steering = { separation = { wieght = 1 } } } } }, "steering.separation.wieght", "'weight'" },
    { { kinds = { a = { routine = { visit = { fsh = 1 } } } } }, "kinds.a.routine", "did you mean 'fish'" },
    { { kinds = { a = { routine = { visit = "fish", steps = "fish" } } } }, "kinds.a.routine.steps", "not both" },
    { { kinds = { a = { avoid_areas = { "lwan" } } } }, "kinds.a.avoid_areas", "did you mean 'lawn'" },
    { { kinds = { {} } }, "kinds[1]", "needs a name" },
    { { spawners = { s = { kind = "shoper", at = "lawn", count = 1 } } }, "spawners.s.kind", "mean 'shopper'" },
    { { spawners = { s = { at = "lawn", count = 1.5 } } }, "spawners.s.count", "1.5" },
    { { spawners = { s = { count = 1 } } }, "spawners.s.at", "missing" },
    { { obstacles = { rect(1, 1, 1, 1), { 1, 2, 3, 4 } } }, "obstacles[2]", "expected a shape" },
    { { obstacles = rect(1, 1, 1, 1) }, "obstacles", "one shape" },
    { { goals = { g = { shape = rect(1, 1, 1, 1), shap = 1 } } }, "goals.g.shap", "'shape'" },
    { { size = { 10, -1 } }, "size[2]", "-1" },
    { { size = { math.huge, 10 } }, "size[1]", "inf" },
    { { bounds = rect(0, 0, 5, 5) }, "bounds", "not both" },
    { { meter = 0 }, "meter", "0" },
    { { seed = 0.5 }, "seed", "0.5" },
    { { timers = { t = {} } }, "timers.t", "'after' or 'every'" },
    { { on = { arrived = true } }, "on.arrived", "a function" },
    { { player = { at = "here" } }, "player.at", "'here'" },
  } do
    it("is refused for " .. row[2] .. ", with " .. row[3], function()
      refuses(function() throng.world(square(row[1])) end, row[2], row[3])

      local world = support.world(square())
      world:spawn { at = { 5, 5 }, goal = "east" }
      local scene, hash = world:scene(), world:hash()
      local ok, message = world:apply(square(row[1]))
      assert.is_nil(ok)
      support.contains(message, row[2], row[3])
      assert.equal(hash, world:hash())
      assert.equal(scene, world:scene())
    end)
  end

  it("needs a size", function()
    refuses(function() throng.world {} end, "'size' or 'bounds'")
    refuses(function() throng.world(12) end, "throng.world", "12")
  end)

  it("swaps its handlers on apply, and leaves those of world:on", function()
    local log = {}
    local function scene(word)
      return square { on = { bell = word and function() log[#log + 1] = word end } }
    end
    local world = support.world(scene("old"))
    world:on("bell", function() log[#log + 1] = "host" end)
    local reloads = support.record(world, "reloaded")
    world:emit("bell")
    world:apply(scene("new"))
    world:emit("bell")
    world:apply(scene())
    world:emit("bell")
    assert.same({ "old", "host", "new", "host", "host" }, log)
    assert.equal(2, #reloads)
  end)
end)

describe("a scene file", function()
  after_each(support.clean)

  local SCENE = [[
local tuning = require "tuning"
return {
  size = { 20, 10 },
  -- kinds = {},
  kinds = {
    guard = { radius = 0.3 },
    walker = {
      radius = tuning.radius,
      speed = tuning.speed,
    },
  },
}
]]

  local function open()
    local folder = support.folder { ["scene.lua"] = SCENE, ["tuning.lua"] = "return { speed = 1 }" }
    local world = support.world(folder .. "/scene.lua")
    return world, world:spawn { kind = "walker", at = { 5, 5 } }, folder
  end

  it("requires the modules beside it, afresh on each reload", function()
    local world, agent, folder = open()
    assert.equal(1, agent:get("speed"))
    support.write(folder .. "/tuning.lua", "return { speed = 2 }")
    assert.is_true(world:reload())
    assert.equal(2, agent:get("speed"))
    assert.is_nil(package.loaded.tuning)
  end)

  it("is not reloaded when reload is given a scene or a path, which are for apply", function()
    local world, agent, folder = open()
    support.write(folder .. "/tuning.lua", "return { speed = 2 }")
    for _, scene in ipairs { { size = { 9, 9 } }, folder .. "/scene.lua" } do
      support.refuses(function() world:reload(scene) end, "world:reload: takes no argument", "world:apply")
    end
    assert.equal(1, agent:get("speed"))
  end)

  for _, row in ipairs {
    { "an unknown key", "scene.lua", SCENE:gsub("speed =", "sped ="), "scene.lua:9: kinds.walker.sped: unknown key" },
    { "a value out of range", "tuning.lua", "return { radius = 99 }", "scene.lua:8: kinds.walker.radius" },
    { "a syntax error", "scene.lua", "return {\n size = = 1 }", "scene.lua:2:" },
    { "an error in a module", "tuning.lua", "\n\nerror('no tuning')", "tuning.lua:3: no tuning" },
    { "a bad shape", "tuning.lua", "\nrequire('throng').rect(0, 0, -1, 1)", "tuning.lua:2: throng.rect: w" },
    { "a missing module", "tuning.lua", "require 'absent'", "tuning.lua:1: require: module 'absent' not found" },
    { "a module that requires itself", "tuning.lua", "require 'tuning'", "requires itself" },
    { "an empty file", "scene.lua", "", "scene.lua: a scene file must return a table" },
  } do
    it("names file and line for " .. row[1] .. ", and leaves the world alone", function()
      local world, agent, folder = open()
      local hash = world:hash()
      support.write(folder .. "/" .. row[2], row[3])
      local ok, message = world:reload()
      assert.is_nil(ok)
      support.contains(message, row[#row])
      assert.same({ hash, 1 }, { world:hash(), agent:get("speed") })
      support.contains(select(2, pcall(throng.world, folder .. "/scene.lua")), row[#row])
    end)
  end

  it("that cannot be read says why", function()
    local folder = support.folder {}
    refuses(function() throng.world(folder .. "/absent.lua") end, "absent.lua", "No such file")
    refuses(function() throng.world(folder) end, folder, "directory")
  end)
end)
