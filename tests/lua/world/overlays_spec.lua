-- Overlays as the library hands them out, and the calls that an inspector is made of.
local bt = require "throng.tree"
local manual = require "tests.lua.support.manual"
local support = require "tests.lua.support"
local throng = require "throng"

local rect = throng.rect
local ALL = throng.overlays.names

--- Copies of the marks of one overlay, each with its shape's name and its legend's label; or only those of one label.
local function marks_of(world, name, options, label)
  local list, legend = {}, throng.overlays.legend(name)
  for shape, mark, text in world:marks(name, options) do
    local copy = { shape = shape, text = text, label = legend[mark.entry + 1].label }
    assert(mark.color == legend[mark.entry + 1].color and ALL[mark.overlay + 1] == name)
    for _, key in ipairs { "x", "y", "x2", "y2", "x3", "y3", "radius", "color" } do
      copy[key] = mark[key]
    end
    if not label or copy.label == label then list[#list + 1] = copy end
  end
  return list
end

local function only(shape, marks)
  local list = {}
  for _, mark in ipairs(marks) do
    if mark.shape == shape then list[#list + 1] = mark end
  end
  return list
end

local function texts(marks)
  local list = {}
  for i, mark in ipairs(only("text", marks)) do
    list[i] = mark.text
  end
  return table.concat(list, "; ")
end

local function open(keys)
  keys.size = keys.size or { 30, 20 }
  return support.world(keys)
end

--- Something for every overlay to show.
local function busy_town(options)
  local scene = support.square {
    goals = {
      west = rect(0, 10, 1, 10),
      east = { shape = rect(39, 10, 1, 10), crowd_aware = true },
      baker = { shape = rect(19, 14, 1, 1), capacity = 1, duration = 2, queue = throng.line { 19.5, 16, 19.5, 24 } },
    },
    paths = { round = { points = { 3, 3, 14, 3, 14, 9 }, loop = true, width = 1 } },
    kinds = {
      shopper = { avoid_areas = "lawn", routine = { visit = { baker = 1, east = 2, west = 2 } } },
      goose = { steering = { separation = 2, cohesion = 1, alignment = 1, wander = 1, avoid_obstacles = 1 } },
      fox = { steering = { mixer = "context", seek = { 35, 25 }, follow_flow = "east" } },
      gull = { flying = { 4, 6 }, speed = 4, steering = { separation = 1, cohesion = 1, wander = 1 } },
    },
    tiers = { promote = 8 },
  }
  local world = support.world(scene, options)
  world:focus(20, 12)
  world:spawn { kind = "shopper", at = rect(2, 8, 36, 10), count = 30 }
  for _, kind in ipairs { "goose", "fox", "gull" } do
    world:spawn { kind = kind, at = rect(14, 8, 6, 4), count = 6, tier = "mid" }
  end
  world:spawn({ at = { 3, 3 } }):follow("round")
  local hero = world:spawn { at = { 16, 5 }, tier = "hero", goal = { 34, 5 } }
  world:squad({ members = { world:spawn { at = { 25, 25 } }, world:spawn { at = { 26, 25 } } } }):go("west")
  return world, hero
end

describe("overlays", function()
  after_each(support.clean)

  it("all have something to show, and never change the run #threads", function()
    local plain = busy_town()
    local watched, hero = busy_town { threads = 2 }
    local shown = {}
    for tick = 1, 150 do
      for _, world in ipairs { plain, watched } do
        if tick == 40 then world:open("gate") end
        if tick == 60 then world:scare(5, 14, { radius = 4, contagion = 2 }) end
        if tick == 70 then world:obstacle("cart", rect(22, 8, 1, 6)) end
        world:step()
      end
      local marks, count = watched:overlays(ALL, { x = tick % 7, y = 0, w = 40, h = 30, pixel = 0.2 })
      for i = 0, count - 1 do
        shown[marks[i].overlay + 1] = ALL[marks[i].overlay + 1]
      end
      watched:overlays(ALL, { agent = hero, pixel = 0.5 })
      for _, agent in ipairs(tick % 10 == 0 and watched:find() or {}) do
        agent:order()
        watched:overlays({ "forces", "routes", "context", "neighbors" }, { agent = agent })
      end
      assert.equal(plain:hash(), watched:hash())
    end
    assert.same(ALL, shown)
    assert.equal(plain:stats().fields, watched:stats().fields)
  end)

  it("go on after a restore, with the level and the trails of then", function()
    local world = busy_town()
    world:step(10)
    local saved, mesh = world:save(), marks_of(world, "navmesh")
    world:obstacle("cart", rect(22, 8, 1, 6))
    world:overlays(ALL)
    world:step(30)
    assert.not_same(mesh, marks_of(world, "navmesh"))
    assert.is_true(#marks_of(world, "trails") > 0)
    assert(world:restore(saved))
    assert.same({ mesh, {} }, { marks_of(world, "navmesh"), marks_of(world, "trails") })
  end)

  it("allocate nothing once they have been drawn", function()
    local world = busy_town()
    world:step(30)
    world:overlays(ALL)
    local before = world:stats().allocations
    world:overlays(ALL)
    assert.equal(before, world:stats().allocations)
  end)

  it("draw each force from its agent, in the usual colours and the way that it pulls", function()
    local world = open {}
    local steering = { separation = { radius = 2 }, cohesion = 1, alignment = 1, avoid_obstacles = 1 }
    local agent = world:spawn { at = { 29.5, 10 }, heading = 0, steering = steering }
    world:spawn { at = { 29.5, 11 }, goal = { 5, 11 } }
    world:step(4)
    local forces, x, y = agent:forces(), agent:position()
    local colors = { separation = 0xFF4545, cohesion = 0x4590FF, alignment = 0x3FE06A, avoid_obstacles = 0xFFE030 }
    for name, color in pairs(colors) do
      local shaft = marks_of(world, "forces", { agent = agent, pixel = 0.001 }, name)[1]
      assert.equal(color, shaft.color)
      support.near(x, y, 1e-4, shaft.x, shaft.y)
      assert.near(math.atan2(forces[name].y, forces[name].x), math.atan2(shaft.y2 - y, shaft.x2 - x), 1e-2)
    end
  end)

  it("show where a whisker meets a wall, and the danger in a context ring", function()
    local world = open { obstacles = { rect(11, 0, 1, 20) } }
    world:spawn { at = { 10, 5 }, heading = 0, steering = { avoid_obstacles = { whiskers = 5, distance = 1.2 } } }
    local chooser = world:spawn { at = { 10.4, 15 }, steering = { mixer = "context", seek = { 20, 15 } } }
    assert.equal(5, #marks_of(world, "whiskers", nil, "clear"))
    local touches = only("disc", marks_of(world, "whiskers"))
    assert.is_true(#touches >= 1 and #touches < 5)
    assert.near(10.75, touches[1].x, 0.02)
    world:step()
    local dangers = marks_of(world, "context", nil, "danger")
    assert.is_true(#dangers > 0)
    for _, spoke in ipairs(dangers) do
      assert.is_true(spoke.x2 > chooser:position())
    end
  end)

  it("draw radii and fields of view, and link one agent to those whom it heeds", function()
    local world = open {}
    local steering = { separation = { radius = 1.5 }, cohesion = { radius = 3, field_of_view = math.pi / 2 } }
    local agent = world:spawn { at = { 10, 10 }, heading = 0, steering = steering }
    world:spawn { at = { 12, 10.5 } }
    world:spawn { at = { 8, 10 } }
    assert.near(1.5, marks_of(world, "neighbors", nil, "separation")[1].radius, 1e-6)
    local links = 0
    for _, line in ipairs(marks_of(world, "neighbors", { agent = agent }, "cohesion")) do
      assert.is_true(math.abs(line.y2 - 10) <= line.x2 - 10 + 1e-3)
      if line.x2 == 12 then links = links + 1 end
    end
    assert.equal(1, links)
  end)

  it("point a flow field round a wall, and start none", function()
    local world = open { obstacles = { rect(15, 0, 1, 16) }, goals = { well = rect(27, 1, 2, 2) } }
    assert.same({ 0, 0 }, { #marks_of(world, "flow"), world:stats().fields })
    world:spawn { at = { 3, 3 }, goal = "well" }
    world:step(3)
    local view = { x = 12, y = 4, w = 2, h = 6, pixel = 0.03 }
    local arrows = only("line", marks_of(world, "flow", view))
    assert.is_true(#arrows == 0, "nobody in view follows a field")
    view.agent = world:find()[1]
    arrows = only("line", marks_of(world, "flow", view))
    assert.is_true(#arrows > 20)
    for _, arrow in ipairs(arrows) do
      assert.is_true(arrow.y2 - arrow.y > math.abs(arrow.x2 - arrow.x))
    end
    assert.equal("to well", texts(marks_of(world, "flow")))
  end)

  it("cover the open ground with the navmesh, as doors and a kind's areas stand", function()
    local world = open {
      obstacles = { gate = rect(10, 5, 10, 10) },
      areas = { lawn = rect(22, 0, 8, 20) },
      kinds = { guest = { avoid_areas = "lawn" } },
    }
    local function area(label, options)
      local sum = 0
      for _, t in ipairs(only("triangle", marks_of(world, "navmesh", options, label))) do
        sum = sum + math.abs((t.x2 - t.x) * (t.y3 - t.y) - (t.x3 - t.x) * (t.y2 - t.y)) / 2
      end
      return sum
    end
    assert.near(29.5 * 19.5 - 10.5 * 10.5, area("walkable"), 8)
    assert.near(7.75 * 19.5, area("barred", { kind = "guest" }), 8)
    world:open("gate")
    assert.near(29.5 * 19.5, area("walkable"), 8)
  end)

  it("lead a route and its corridor round a wall to the target", function()
    local world = open { obstacles = { rect(15, 0, 1, 14) } }
    world:spawn { at = { 5, 5 }, goal = { 25, 5 }, tier = "hero" }
    world:step(5)
    local route, lowest = marks_of(world, "routes", nil, "route"), 0
    for _, line in ipairs(only("line", route)) do
      assert.is_nil(world:raycast({ line.x, line.y }, { line.x2, line.y2 }))
      lowest = math.max(lowest, line.y2)
    end
    assert.is_true(lowest > 14 and #marks_of(world, "routes", nil, "its corridor") > 0)
    support.near(25, 5, 0.01, route[#route].x, route[#route].y)
  end)

  it("ring each slot of a formation, and count a queue", function()
    local baker = { shape = rect(20, 4, 1, 1), capacity = 1, duration = 60, queue = throng.line { 20, 6, 20, 12 } }
    local world, members = open { goals = { ["%s é"] = baker } }, {}
    for i = 1, 3 do
      members[i] = world:spawn { at = { 3 + i, 15 } }
      world:spawn({ at = { 18, 5 + i } }):set { routine = { steps = "%s é" } }
    end
    local squad = world:squad { formation = "wedge", members = members }
    world:step(240)
    local rings = only("ring", marks_of(world, "slots"))
    assert.equal(3, #rings)
    support.near(rings[2].x, rings[2].y, 1e-4, squad:slot(members[2]))
    assert.equal("%s é: 1 of 1, 2 waiting", texts(marks_of(world, "queues")))
    assert.equal(2, #only("ring", marks_of(world, "queues", nil, "waiting")))
  end)

  it("hatch only the ground that is barred, and cut a long name between letters", function()
    local name = ("é"):rep(80)
    local world = open { areas = { lawn = rect(5, 5, 10, 6) }, kinds = { ["x" .. name] = { avoid_areas = "lawn" } } }
    local marks = marks_of(world, "masks")
    assert.is_true(#only("line", marks) > 20)
    for _, line in ipairs(only("line", marks)) do
      assert.is_true(line.x >= 5 and line.x2 <= 15 and line.y >= 5 and line.y2 <= 11)
    end
    assert.equal("no x", (texts(marks):gsub("é", "")))
  end)

  it("colour agents by tier, inside the radii of each focus, in the scene's unit", function()
    local world = open { meter = 32, size = { 3200, 640 }, tiers = { promote = 320, demote = 480 } }
    world:focus(400, 320)
    world:spawn { at = { 420, 320 } }
    world:spawn { at = { 2000, 320 } }
    world:spawn({ at = { 3000, 320 } }):pin()
    world:step(10)
    for tier, x in pairs { mid = 420, background = 2000, hero = 3000 } do
      assert.near(x, marks_of(world, "tiers", nil, tier)[1].x, 0.1)
    end
    assert.near(320, marks_of(world, "tiers", nil, "promoted within")[1].radius, 1e-3)
    assert.near(480, marks_of(world, "tiers", nil, "demoted beyond")[1].radius, 1e-3)
  end)

  it("record trails once asked, and draw none across a teleport", function()
    local world = open {}
    local agent = world:spawn { at = { 2, 10 }, goal = { 28, 10 } }
    world:step(60)
    assert.equal(0, #marks_of(world, "trails"))
    local first = agent:position()
    world:step(90)
    local trail = marks_of(world, "trails")
    support.near(trail[1].x, trail[1].y, 1e-4, agent:position())
    assert.near(first, trail[#trail].x2, 0.4)
    agent:teleport(20, 3)
    world:step(30)
    for _, line in ipairs(marks_of(world, "trails", { agent = agent })) do
      assert.is_true(line.y2 < 6)
    end
  end)

  it("shade a crowd by its density, and leave empty ground alone", function()
    local world = open {}
    for i = 0, 143 do
      world:spawn { at = { 4 + i % 12 * 0.64, 4 + math.floor(i / 12) * 0.64 } }
    end
    local at_middle
    for _, box in ipairs(marks_of(world, "density")) do
      assert.is_true(box.x2 < 14)
      if box.x <= 7.5 and box.x2 > 7.5 and box.y <= 7.5 and box.y2 > 7.5 then at_middle = box.label end
    end
    assert.equal("2", at_middle) -- 2.44 per m²
  end)

  it("sample the density of a crowd that is too large to count, and say so", function()
    local world = open { size = { 800, 400 } }
    world:spawn { at = rect(0, 0, 400, 400), count = 125000, tier = "background" }
    world:step()
    assert.is_true(select(3, world:overlays("density")))
    local shaded = 0
    for _, box in ipairs(marks_of(world, "density")) do
      assert.is_true(box.x2 < 420)
      if box.label == "0.5" then shaded = shaded + (box.x2 - box.x) * (box.y2 - box.y) end -- 0.78 per m²
    end
    assert.is_true(shaded > 0.85 * 400 * 400, shaded)
  end)

  it("graph time per pass against the budget, in the corner of the view", function()
    local world, view = open { tiers = { budget_ms = 50 } }, { x = 1000, y = 0, w = 800, h = 600, pixel = 1 }
    world:spawn { at = rect(0, 0, 30, 20), count = 300, goal = { 15, 10 } }
    world:overlays("timing")
    world:step(20)
    local marks = marks_of(world, "timing", view)
    assert.matches("^mean %d+%.%d+ ms.*budget 50 ms$", texts(marks))
    for _, box in ipairs(only("box", marks)) do
      assert.is_true(box.x >= 1400 and box.x2 <= 1800 and box.y >= 400 and box.y2 <= 600)
    end
    world:apply { size = { 30, 20 } }
    local bars, count = {}, 0
    for _, box in ipairs(only("box", marks_of(world, "timing", view))) do
      if box.label ~= "" and not bars[box.x] then
        bars[box.x], count = true, count + 1
      end
    end
    assert.equal(19, count)
  end)

  it("keep to the view, the kind and their caps, and say when a cap has cut them short", function()
    local world = open { size = { 100, 100 }, kinds = { guard = {} } }
    world:spawn { at = rect(0, 0, 100, 100), count = 2000 }
    world:spawn { at = rect(0, 0, 100, 100), count = 7, kind = "guard" }
    assert.same({ 2007, false }, { select(2, world:overlays("tiers")) })
    assert.same({ 7, false }, { select(2, world:overlays("tiers", { kind = "guard" })) })
    assert.same({ 50, true }, { select(2, world:overlays("tiers", { max_marks = 50 })) })
    assert.same({ 0, false }, { select(2, world:overlays("neighbors", { x = 500, y = 0, w = 10, h = 10 })) })
    assert.is_true(select(3, world:overlays("neighbors", { max_agents = 40 })))
    world:overlays(throng.overlays.names, { max_agents = 0 })
    assert.equal(0, (select(2, world:overlays("neighbors", { max_agents = 0 }))))
    local nearest = marks_of(world, "neighbors", { max_agents = 40 })
    assert.equal(40, #nearest)
    for _, ring in ipairs(nearest) do
      assert.is_true(math.abs(ring.x - 50) < 12 and math.abs(ring.y - 50) < 12)
    end
    local sliver, strip = { w = 1e9, h = 1e-9, pixel = 1e-12 }, { x = -1e6, y = 0, w = 2e6, h = 9 }
    for _, view in ipairs { { w = 0, h = 0 }, sliver, strip } do
      assert.is_true(select(2, world:overlays(ALL, view)) < 40000)
    end
  end)

  it("refuse what makes no sense, and name it", function()
    local world = open {}
    local gone = world:spawn { at = { 5, 5 } }
    gone:remove()
    support.refuses(function() world:overlays("forses") end, "no overlay is named 'forses'", "'forces'")
    support.refuses(function() world:overlays("flow", { agnt = 1 }) end, "'agent'")
    support.refuses(function() world:overlays("flow", { x = 1 }) end, "'w' and 'h'")
    support.refuses(function() world:overlays("flow", { kind = "elf" }) end, "no kind is named 'elf'")
    support.refuses(function() world:overlays("flow", { pixel = 0 }) end, "pixel")
    support.refuses(function() world:overlays("flow", { agent = gone }) end, "gone")
    local next_mark = world:marks("navmesh")
    world:overlays("tiers")
    support.refuses(function() next_mark() end, "replaced")
  end)

  it("are drawn by the manual's example, which also inspects", function()
    local drawn, printed, world, hero = {}, {}, busy_town()
    world:step(30)
    local draw = setmetatable({}, {
      __index = function(_, shape)
        return function() drawn[shape] = true end
      end,
    })
    local globals = { world = world, agent = hero, draw = draw, print = function(...) printed = { ... } end }
    for _, example in ipairs(manual.examples("docs/overlays.md", "lua")) do
      assert(load(example.code, "=overlays.md", "t", setmetatable(globals, { __index = _G })))()
    end
    assert.same({ line = true, triangle = true, box = true, ring = true, disc = true, text = true }, drawn)
    assert.same({ "hero", "moving", "go", "route" }, printed)
    assert.near(1.6, world:find({ kind = "shopper" })[1]:get("speed"), 0.2)
  end)
end)

describe("inspection", function()
  after_each(support.clean)

  it("tells an agent's order, and how it finds its way", function()
    local world = support.world(support.square())
    local agent, other = world:spawn { at = { 5, 15 } }, world:spawn { at = { 5, 5 } }
    local function summary()
      world:step(9)
      local order = agent:order()
      return { order.type, order.place, order.guidance, order.routine }
    end
    assert.same({ "none", nil, "none", false }, summary())
    agent:go { 9, 15 }
    assert.same({ "go", { 9, 15 }, "straight", false }, summary())
    assert.near(1.4, agent:order().wish[1], 0.1)
    agent:go(other)
    assert.equal(other, summary()[2])
    agent:set { routine = { visit = "fish", linger = 20 } }
    assert.same({ "go", "fish", "field", true }, summary())
    assert.near(19, agent:order().x, 1e-4)
    assert.is_true(support.run_until(world, 30, function() return agent:order().lingers > 19 end))
    agent:leave { "west" }
    assert.equal("leave", summary()[1])
    world:squad { members = { agent } }
    assert.same({ "squad", nil, "squad", false }, summary())
  end)

  it("tells the line at which a coroutine waits, and what becomes of it", function()
    local line = debug.getinfo(1, "l").currentline
    local function errand(agent)
      agent:wait(1)
      agent:await("bell")
      error("dropped it")
    end
    local world = support.world(support.square { behaviors = { errand = errand } }, { on_error = function() end })
    local agent = world:spawn { at = { 5, 15 }, behavior = "errand" }
    assert.is_nil(world:spawn({ at = { 5, 5 } }):script())
    assert.equal("starting", agent:script().state)
    world:step(16)
    local script = agent:script()
    assert.same(
      { "errand", "running", line + 2, "wait", 0.5 },
      { script.name, script.state, script.line, script.waits, script.timeout }
    )
    assert.matches("overlays_spec.lua$", script.file)
    world:step(30)
    assert.same({ line + 3, "bell" }, { agent:script().line, agent:script().event })
    agent:stop()
    assert.equal("suspended", agent:script().state)
    agent:resume()
    world:emit("bell")
    world:step()
    assert.equal("failed", agent:script().state)
  end)

  it("tells a tree's running nodes", function()
    local line = debug.getinfo(1, "l").currentline
    local stroll = bt.parallel { bt.action(function() end), bt.timeout(60, bt.walk "fish") }
    local world = support.world(support.square { behaviors = { patrol = bt.loop { bt.wait(1), bt.try(stroll) } } })
    local agent = world:spawn { at = { 5, 15 }, behavior = "patrol" }
    local function path()
      local names = {}
      for i, node in ipairs(agent:script().nodes) do
        names[i] = node.name .. (node.argument and ":" .. node.argument or "")
      end
      return table.concat(names, " ")
    end
    world:step(5)
    assert.same({ "loop wait:1", line + 2 }, { path(), agent:script().line })
    world:step(40)
    assert.same({ "loop try parallel timeout:60 walk:fish", line + 1 }, { path(), agent:script().line })
  end)

  it("tunes a kind for those who live and those to come, until the scene's own is edited", function()
    local starts = 0
    local function idle(agent)
      starts = starts + 1
      agent:wait(100)
    end
    local function scene(speed, size)
      return { size = { size, 20 }, kinds = { guard = { speed = speed, radius = 0.3, behavior = idle } } }
    end
    local world = support.world(scene(1, 30))
    local agent = world:spawn { at = { 5, 15 }, kind = "guard" }
    world:step()
    assert.same({ 2, 0.3 }, { world:kind("guard", { speed = 2 }).speed, world:kind("guard").radius })
    world:step()
    assert.same({ 2, 1 }, { agent:get("speed"), starts })
    assert.equal(2, world:spawn({ at = { 9, 15 }, kind = "guard" }):get("speed"))
    support.refuses(function() world:kind("guard", { speed = 99 }) end, "speed")
    support.refuses(function() world:kind("guard", { sped = 1 }) end, "'speed'")
    local saved = world:save()
    world:kind("guard", { speed = 4 })
    assert(world:restore(saved))
    assert(world:apply(scene(1, 40)))
    assert.same({ 2, 2 }, { agent:get("speed"), world:kind("guard").speed })
    assert(world:apply(scene(3, 40)))
    assert.same({ 3, 3 }, { agent:get("speed"), world:kind("guard").speed })
    assert.is_nil(world:kind("elf"))
  end)
end)
