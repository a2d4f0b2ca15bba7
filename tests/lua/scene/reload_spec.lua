-- Reloading into a running crowd, watching files, and faults in scripts.
local scene_files = require "throng.scene_files"
local support = require "tests.lua.support"

local SCENE = [[
local throng, bt, tuning = require "throng", require "throng.tree", require "tuning"
local PAUSE, bells = 1, 0
local function count(world, key) world.data[key] = (world.data[key] or 0) + 1 end
return {
  size = { 40, 30 },
  goals = { west = throng.rect(0, 0, 3, 30), east = throng.rect(37, 0, 3, 30) },
  kinds = {
    walker = { speed = tuning.speed, routine = { visit = { "west", "east" } } },
    courier = { behavior = "deliver" },
    guard = { behavior = "patrol" },
  },
  behaviors = {
    deliver = function(agent, world)
      count(world, "deliveries")
      while true do
        agent:walk({ world:random(5, 35), world:random(5, 25) }, { timeout = 2 })
        agent:wait(PAUSE) -- deliver
      end
    end,
    patrol = bt.sequence {
      function(_, world) count(world, "patrols") end,
      bt.loop { bt.timeout(3, bt.walk "east"), bt.wait(0.5) },
    },
  },
  timers = { bell = { every = 1 } },
  on = { bell = function(world) count(world, "bells"); bells = bells + 1; world:focus(bells % 40, 0) end },
}
]]

local world, folder, errors

local function edited(from, to, text)
  local start, finish = (text or SCENE):find(from, 1, true)
  return (text or SCENE):sub(1, assert(start) - 1) .. to .. (text or SCENE):sub(finish + 1)
end

local function save(text, name) support.write(folder .. "/" .. (name or "scene.lua"), text) end

local function reload(text)
  save(text)
  return world:reload()
end

local function open(text, options)
  errors, options = {}, options or {}
  folder = support.folder { ["scene.lua"] = text or SCENE, ["tuning.lua"] = "return { speed = 1 }" }
  options.on_error = function(message) errors[#errors + 1] = message end
  world = support.world(folder .. "/scene.lua", options)
  local ground = require("throng").rect(5, 5, 30, 20)
  world:spawn { at = ground, kind = "walker", count = 190 }
  world:spawn { at = ground, kind = "courier", count = 5 }
  world:spawn { at = ground, kind = "guard", count = 5 }
  world:step(10)
  return world:agent(1)
end

local function census()
  local all = {}
  for i, agent in ipairs(world:find()) do
    all[i] = { tostring(agent), agent:position() }
  end
  return all
end

describe("a reload", function()
  after_each(support.clean)

  it("keeps count, handles, positions and data, whatever the edit, and names the line of a failure", function()
    local walker = open()
    walker.data.purse = 3
    walker:pin("witness")
    local function survives(text, line)
      local before = census()
      local ok, message = reload(text)
      assert.equal(line == nil, ok == true)
      if line then support.contains(message, "scene.lua:" .. line .. ":") end
      assert.same(before, census())
      assert.same({ 200, 3, true }, { #before, walker.data.purse, walker == world:agent(1) })
      assert.equal(walker, world:pinned("witness"))
      world:step(30)
    end
    survives(SCENE)
    survives(edited("tuning.speed", "2"))
    assert.same({ 2, 2 }, { walker:get("speed"), world.data.bells })
    survives(edited("on = {", "-- {"))
    assert.equal(2, world.data.bells)
    survives(edited("size = {", "size = = {"), 5)
    survives(edited("timers = {", "timers = tuning.a.b or {", edited("tuning.speed", "3")), 25)
    assert.same({ 1, 2, {} }, { walker:get("speed"), world.data.bells, errors })
  end)

  it("of an unchanged scene leaves the hash and the next 300 ticks as they would have been", function()
    local runs = {}
    for run = 1, 2 do
      open()
      runs[run] = {}
      for tick = 1, 380 do
        if run == 2 and (tick == 80 or tick == 81) then assert.is_true(world:reload()) end
        runs[run][tick] = world:hash()
        world:step()
      end
    end
    assert.same(runs[1], runs[2])
  end)

  for _, row in ipairs {
    { "nothing when lines move", "-- A comment.\n\n" .. SCENE, 5, 5 },
    { "nothing when other code changes", edited("every = 1", "every = 2"), 5, 5 },
    { "a coroutine whose code changes", edited("timeout = 2", "timeout = 3"), 10, 5 },
    { "a coroutine whose constant changes", edited("PAUSE, bells = 1", "PAUSE, bells = 2"), 10, 5 },
    { "a tree that changes", edited("bt.wait(0.5)", "bt.wait(0.6)"), 5, 10 },
    { "both when a function that they call changes", edited("or 0) + 1", "or 0) - -1"), 10, 10 },
  } do
    it("restarts " .. row[1], function()
      open()
      assert.is_true(reload(row[2]))
      world:step()
      assert.same({ row[3], row[4] }, { world.data.deliveries, world.data.patrols })
    end)
  end

  it("of a table restarts nothing for what the scripts have since done to their own variables", function()
    local starts, seen = 0, {}
    local function scene()
      local own = seen
      local function act(agent)
        starts = starts + 1
        own[#own + 1] = agent:await("never")
      end
      return support.square { behaviors = { act = act } }
    end
    world = support.world(scene())
    world:spawn { at = "lawn", behavior = "act" }
    world:step()
    seen[1] = "changed"
    assert.is_true(world:apply(scene()))
    world:step()
    assert.equal(1, starts)
  end)

  it("lets go of a behaviour that a kind has lost, and starts one that it has gained", function()
    open()
    local guard = world:find({ kind = "guard" })[1]
    assert.is_true(
      reload(edited('{ behavior = "patrol" }', "{}", edited("speed = tuning.speed", 'behavior = "deliver"')))
    )
    world:step()
    assert.same({ "idle", 195, {} }, { guard:status(), world.data.deliveries, errors })
  end)

  it("doubles no handler that a restarted behaviour had set, and ends a walk to a goal that is gone", function()
    local heard, outcomes = {}, {}
    local function scene(version, goals)
      local function act(agent, from)
        from:on("bell", function() heard[#heard + 1] = version end)
        outcomes[#outcomes + 1] = agent:walk("east")
      end
      return support.square { behaviors = { act = act }, goals = goals }
    end
    world = support.world(scene(1))
    world:spawn { at = "lawn", behavior = "act" }
    for _, next_scene in ipairs { scene(2), scene(2, {}) } do
      world:step()
      assert.is_true(world:apply(next_scene))
    end
    world:step()
    world:emit("bell")
    assert.same({ { 2 }, { "gone" } }, { heard, outcomes })
  end)

  it("that fails puts back the globals that it set", function()
    open("RELOAD_SPEC = 1\n" .. SCENE)
    finally(function() rawset(_G, "RELOAD_SPEC", nil) end)
    assert.is_nil(reload("RELOAD_SPEC = 2\n" .. edited("size", "sise")))
    assert.equal(1, getfenv(world:scene().on.bell).RELOAD_SPEC)
  end)

  it("a thousand times, a third of them broken, loses no agent and leaks no memory", function()
    open()
    local function held()
      collectgarbage()
      collectgarbage()
      return world:stats().bytes, collectgarbage("count")
    end
    local broken, bytes, kilobytes =
      { SCENE:sub(1, 500), edited("size", "sise"), edited("deliver = ", "lost = ") }, 0, 0
    local refusals = 0
    jit.off() -- or its traces, and those that branch off old ones, would count as growth
    jit.flush()
    finally(jit.on)
    for i = 1, 1000 do
      local text = edited("PAUSE, bells = 1", "PAUSE, bells = " .. i / 1000, edited("tuning.speed", 1 + i / 1000))
      refusals = refusals + (reload(i % 3 == 0 and broken[i / 3 % 3 + 1] or text) and 0 or 1)
      world:step()
      if i == 200 then
        bytes, kilobytes = held()
      end
    end
    local last_bytes, last_kilobytes = held()
    assert.same({ 200, 333, {} }, { world:count(), refusals, errors })
    assert.is_true(last_bytes - bytes < 20000, "the library has grown")
    assert.is_true(last_kilobytes - kilobytes < 40, "Lua has grown")
  end)
end)

describe("watching", function()
  after_each(support.clean)

  local function play(frames, dt)
    for _ = 1, frames or 15 do
      world:update(dt or 1 / 60)
    end
  end

  it("applies a saved scene or module once, within a quarter of a second, paused or not", function()
    local walker = open(nil, { watch = true })
    local reloads = support.record(world, "reloaded")
    play(60)
    for i, frames in ipairs { { 15, 1 / 60 }, { 15, 0 }, { 1, 0.25 } } do
      save(("return { speed = %d }"):format(i + 1), "tuning.lua")
      play(unpack(frames))
      assert.equal(i + 1, walker:get("speed"))
    end
    save(edited("tuning.speed", "5"))
    world:step(7)
    play(60)
    assert.same({ 5, 4, {} }, { walker:get("speed"), #reloads, errors })
  end)

  it("survives editors that save by renaming, or in two writes", function()
    local walker = open(nil, { watch = true })
    local text = edited("tuning.speed", "2")
    os.rename(folder .. "/scene.lua", folder .. "/scene.lua~")
    play(3)
    save(text:sub(1, 300))
    play(3)
    save(text, "new.lua")
    os.rename(folder .. "/new.lua", folder .. "/scene.lua")
    play()
    assert.same({ 2, {} }, { walker:get("speed"), errors })
  end)

  it("tells once of a broken save, runs on, and takes the module that mends it", function()
    local walker = open(nil, { watch = true })
    save(edited("tuning.speed", 'require "pace"'))
    play(60)
    assert.same({ 1, 40, errors }, { #errors, world:tick(), world:faults() })
    support.contains(errors[1], "scene.lua:8:", "'pace' not found")
    save("return 3", "pace.lua")
    play()
    assert.same({ 3, 1, {} }, { walker:get("speed"), #errors, world:faults() })
  end)

  it("takes a saved map, whose new wall puts people aside", function()
    local function map(middle) return "type octile\nheight 3\nwidth 3\nmap\n...\n." .. middle .. ".\n...\n" end
    folder = support.folder { ["scene.lua"] = 'return { map = "yard.map" }', ["yard.map"] = map(".") }
    world = support.world(folder .. "/scene.lua", { watch = true })
    local agent = world:spawn { at = { 1.5, 1.5 } }
    save(map("@"), "yard.map")
    play()
    assert.same({ false, true }, { world:walkable(1.5, 1.5), world:walkable(agent) })
  end)

  it("reads through the host's own reader", function()
    local read, files = scene_files.host.read, { ["zipped/scene.lua"] = "return { size = { 5, 5 } }" }
    finally(function() scene_files.host.read = read end)
    scene_files.host.read = function(path) return files[path] end
    world = support.world("zipped/scene.lua", { watch = true })
    files["zipped/scene.lua"] = "return { size = { 6, 5 } }"
    play()
    assert.equal(6, select(3, world:bounds()))
  end)
end)

describe("a fault", function()
  after_each(support.clean)

  for _, row in ipairs {
    { "a coroutine", "agent:wait(PAUSE)", "agent:wiat(PAUSE)", 17, "deliveries", 5 },
    { "a tree", 'bt.walk "east"', 'bt.walk "eest"', 22, "patrols", 5 },
    { "a handler", "world:focus", "world:focsu", 26, "bells", 1 },
  } do
    it("in " .. row[1] .. " stops it, is told once, and is mended by a fix", function()
      local text = edited(row[2], row[3])
      open(text)
      world:step(100)
      assert.is_true(reload(text))
      world:step(100)
      assert.same({ 1, errors, row[6], 210 }, { #errors, world:faults(), world.data[row[5]], world:tick() })
      support.contains(errors[1], "scene.lua:" .. row[4] .. ":", "stack traceback")
      assert.is_true(reload(SCENE))
      world:step(30)
      assert.same({ 1, {}, 2 * row[6] }, { #errors, world:faults(), world.data[row[5]] })
    end)
  end

  it("is mended by a fix elsewhere in the scene", function()
    local text = edited('bt.walk "east"', 'bt.walk "well"')
    open(text)
    assert.is_true(reload(edited("goals = {", "goals = { well = throng.circle(9, 9, 1),", text)))
    world:step()
    assert.equal("well", world:find({ kind = "guard" })[1]:goal())
  end)

  it("without on_error is raised once, but a refused save never is", function()
    folder = support.folder { ["scene.lua"] = 'return { size = { 5, 5 }, update = function() error("cracked") end }' }
    world = support.world(folder .. "/scene.lua", { watch = true })
    assert.error_matches(function() world:step(3) end, "cracked")
    save("return {")
    world:step(9)
    assert.equal(10, world:tick())
    support.contains(table.concat(world:faults()), "scene.lua:1: unexpected symbol", "cracked")
  end)
end)

describe("an endless loop", function()
  after_each(support.clean)

  local QUICK = 0.06

  for _, row in ipairs {
    { "a behaviour that many share", 'count(world, "deliveries")', "while true do end", 14 },
    { "a tree's action", 'count(world, "patrols")', "repeat world:count() until false", 21 },
    { "a handler", 'count(world, "bells")', "while true do pcall(function() while true do end end) end", 26 },
    { "loaded code", 'count(world, "bells")', "loadstring('while true do end', '@scene.lua')()", 1 },
    {
      "one that emits",
      'count(world, "patrols")',
      "world:on('a', function() end) for _ = 1, 1e99 do world:emit 'a' end",
      21,
    },
  } do
    it("in " .. row[1] .. " is stopped, with its line", function()
      open(edited(row[2], row[3]), { watchdog = QUICK })
      world:step(60)
      assert.same({ 1, 70 }, { #errors, world:tick() })
      support.contains(errors[1], "scene.lua:" .. row[4] .. ": this looks like an endless loop")
      assert.is_nil(debug.gethook())
    end)
  end

  it("in a module refuses the reload", function()
    open(nil, { watchdog = QUICK })
    save("\nwhile true do end", "tuning.lua")
    support.contains(select(2, world:reload()), "tuning.lua:2: this looks like an endless loop")
  end)

  it("in a function that start or a host's handler calls is stopped", function()
    local function spin()
      repeat
      until false
    end
    local options = { watchdog = QUICK }
    local scene = support.square { start = function() spin() end }
    assert.error_matches(function() support.world(scene, options) end, "endless loop")
    world = support.world(support.square(), options)
    world:on("bell", function() spin() end)
    assert.error_matches(function() world:emit("bell") end, "endless loop")
  end)

  it("in a table's handler spares the behaviour that set it off, and the host's hook goes on", function()
    local lines, done = 0, false
    local function spin()
      while true do
      end
    end
    local scene = support.square { on = { bell = function() spin() end } }
    errors = {}
    world = support.world(scene, { watchdog = QUICK, on_error = function(text) errors[#errors + 1] = text end })
    world:spawn {
      at = "lawn",
      behavior = function()
        world:emit("bell")
        done = true
      end,
    }
    local function hook(event) lines = lines + (event == "line" and 1 or math.huge) end
    debug.sethook(hook, "l")
    world:step()
    local after = { debug.gethook() }
    debug.sethook()
    assert.same({ { hook, "l", 0 }, 1, true }, { after, #errors, done })
    assert.is_true(lines > 10000 and lines < math.huge)
  end)
end)
