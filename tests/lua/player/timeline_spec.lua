-- Rewinding and restarting a session, without a window.
local Session = require "throng.player.session"
local Timeline = require "throng.player.timeline"
local host = require "throng.player.host"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"

local SCENE = [[local t, pace = require "throng", require "pace"
local rung = 0
return { size = { 30, 20 }, player = { at = { 15, 10 } },
  obstacles = { gate = t.rect(14, 0, 1, 8) },
  goals = { west = t.rect(0, 0, 2, 20), east = t.rect(28, 0, 2, 20) },
  kinds = {
    walker = { speed = pace, routine = { visit = { "west", "east" } } },
    ringer = { behavior = function(agent, world)
      for rounds = 1, math.huge do
        agent:await("bell")
        agent:walk { world:random(2, 28), 3 + rounds % 15 }
      end
    end },
  },
  spawners = { street = { kind = "walker", at = "west", count = 20, rate = 2 } },
  start = function(world) world.data.ringer = world:spawn { kind = "ringer", at = { 5, 5 } } end,
  on = { count = function(world) rung = rung + 1 world.data.rung = rung end },
}]]

describe("a session in a window", function()
  local folder, session, notices, warnings

  local function open(text)
    folder = support.folder { ["scene.lua"] = text or SCENE, ["pace.lua"] = "return 1" }
    session, notices, warnings = Session.open(folder .. "/scene.lua", { threads = 1, seed = seeds.vary(1) }), {}, {}
    function session.warn(_, words) warnings[#warnings + 1] = words end
    session:go_live(function(words) notices[#notices + 1] = words end)
  end

  local function play(ticks)
    for _ = 1, ticks do
      session:step()
    end
  end

  local function seek(tick)
    session:seek(tick)
    session.timeline:catch_up(math.huge)
    return session.world:tick()
  end

  local function save(name, text)
    support.write(folder .. "/" .. name, text)
    for _ = 1, 12 do
      session:advance(0)
    end
  end

  local function paces()
    local least, most = math.huge, 0
    for _, walker in ipairs(session.world:find { kind = "walker" }) do
      least, most = math.min(least, walker:get("speed")), math.max(most, walker:get("speed"))
    end
    return { least, most }
  end

  --- Plays 200 ticks with inputs of each sort, and gives the hash after each tick's.
  local function play_with_inputs()
    local inputs, hashes =
      {
        [0] = function(world) world:emit("bell") end,
        [30] = function(world) world:open("gate") end,
        [47] = function(world) world:scare { 4, 10 } end,
        [100] = function(world) world.data.ringer:go { 20, 18 } end,
        [200] = function(world) world:kind("walker", { speed = 2 }) end,
      }, {}
    for tick = 0, 200 do
      if inputs[tick] then assert.is_true(session:try(inputs[tick])) end
      if tick > 55 and tick < 95 then session:walk(-0.1, 0.02) end
      hashes[tick] = session.world:hash()
      if tick < 200 then play(1) end
    end
    return hashes
  end

  before_each(function()
    stub(host, "now", 0) -- the program's clock
  end)
  after_each(function()
    host.now:revert()
    session.world:close()
    support.clean()
  end)

  it("comes to the same state at any tick, going back or on", function()
    open()
    local hashes = play_with_inputs()
    for _, tick in ipairs { 199, 198, 47, 46, 0, 30, 29, 60, 61, 150, 100, 200, 1, 200 } do
      assert.equal(tick, seek(tick))
      assert.equal(hashes[tick], session.world:hash(), tick)
    end
    assert.same({ 0, 200 }, { seek(-50), seek(math.huge) })
  end)

  it("does again what the user did, when it plays on from the past at any frame rate", function()
    open()
    local hashes = play_with_inputs()
    for _, frame in ipairs { 1 / 144, 0.11 } do
      seek(10)
      repeat
        session:advance(frame)
        assert.equal(hashes[session.world:tick()], session.world:hash())
      until session.world:tick() > 190
    end
  end)

  it("forgets what came later, once the user does something else", function()
    open()
    play_with_inputs()
    seek(20)
    session:walk(1, 0)
    assert.equal(20, seek(200))
    play(100)
    assert.is_false(session.world:is_open("gate"))
    local hash = session.world:hash()
    assert.same({ 5, 120, hash }, { seek(5), seek(120), session.world:hash() })
  end)

  it("spreads a long way over frames", function()
    open()
    local hashes = play_with_inputs()
    session:seek(59)
    session.timeline:catch_up(-1)
    assert.same({ 31, 59 }, { session.world:tick(), session.timeline:tick() })
    session.timeline:catch_up(math.huge)
    assert.same({ hashes[59] }, { session.world:hash(), session.timeline.target })
  end)

  it("keeps a minute, in no more memory than it is given", function()
    open()
    play(400)
    local most_bytes, hashes, oldest_input = 6 * #session.world:save(), {}, math.huge
    session.timeline = Timeline.new(session, most_bytes)
    for _ = 1, 30 do
      play(100)
      session:walk(0.1, 0)
      hashes[session.world:tick()] = session.world:hash()
      seek(session.world:tick() - 1) -- which saves the present
      seek(math.huge)
      assert.is_true(session.timeline:bytes() <= most_bytes)
    end
    assert.equal(3400 - 1800, seek(0))
    assert.equal(hashes[1600], session.world:hash())
    for tick in pairs(session.timeline.inputs) do
      oldest_input = math.min(oldest_input, tick)
    end
    assert.is_true(oldest_input > 600)
  end)

  it("rewinds across a reload, into the scene as it is now", function()
    open()
    play_with_inputs()
    seek(150)
    save("pace.lua", "return 1.5")
    save("scene.lua", (SCENE:gsub("gate = ", "")))
    assert.same({ 20, { 1.5, 1.5 } }, { seek(20), paces() })
    local hashes = {}
    for tick = 21, 190 do
      play(1)
      hashes[tick] = session.world:hash()
    end
    assert.near(11.1, session:player():position(), 1.5, "the walk is done again, though the gate is gone")
    for _, tick in ipairs { 189, 125, 61 } do
      assert.equal(hashes[seek(tick)], session.world:hash(), tick)
    end
    assert.same({}, warnings)
  end)

  it("has one player before and after the reload that brought it", function()
    open((SCENE:gsub("player = %b{},", "")))
    play(50)
    save("scene.lua", SCENE)
    play(50)
    for _, tick in ipairs { 10, 80, 40, 100 } do
      seek(tick)
      assert.same({ 1, 15, 10 }, { session.world:stats().bodies, session:player():position() })
    end
  end)

  it("begins anew when a script restores the world", function()
    local checkpoint = [[update = function(world)
      if world:tick() == 10 then kept = kept or world:save() end
      if world:tick() == 100 and not gone_back then gone_back = true world:restore(kept) end
    end, on = {]]
    open((SCENE:gsub("local rung", "local kept, gone_back\nlocal rung"):gsub("on = {", checkpoint)))
    play(50)
    session:walk(1, 0)
    play(130)
    assert.same({ 90, 15, 10 }, { session.world:tick(), session:player():position() })
    assert.same({ 60, 90 }, { seek(60), seek(math.huge) })
  end)

  it("says once why a scene cannot be saved, and plays on", function()
    open((SCENE:gsub("world.data.ringer =", "world.data.pen = io.stdout world.data.ringer =")))
    play(100)
    assert.equal(1, #warnings)
    support.contains(warnings[1], "Cannot rewind", "data.pen")
    assert.equal(100, seek(50))
    session.world.data.pen = nil
    play(100)
    assert.equal(150, seek(150))
  end)

  it("restarts with the files as they are, and their variables afresh", function()
    open()
    local first = session.world:hash()
    play_with_inputs()
    session.world:emit("count")
    session:restart()
    assert.same({ first, 0 }, { session.world:hash(), session.timeline.last })
    session.world:emit("count")
    assert.equal(1, session.world.data.rung)
    support.write(folder .. "/pace.lua", "return 1.5")
    session:restart()
    play(60)
    assert.same({ 1.5, 1.5 }, paces())
    save("pace.lua", "return 2")
    assert.same({ 2, 2 }, paces())
  end)

  it("plays on when the scene is too broken to restart", function()
    open()
    play(40)
    for _, text in ipairs { "return {", (SCENE:gsub("size =", "look = { ground = 'lava' }, size =")) } do
      support.write(folder .. "/scene.lua", text)
      session:restart()
      support.contains(table.remove(warnings), "Cannot restart", "scene.lua")
      assert.same({ 40, 15, 10 }, { session.world:tick(), session:player():position() })
    end
  end)

  it("keeps time from jumping in a recording", function()
    open()
    session.records = true
    session:go_live(session.notify)
    play(40)
    session:seek(0)
    session:restart()
    assert.same({ 40, 2 }, { session.world:tick(), #notices })
    support.contains(notices[1], "recording")
  end)

  it("knows the scene's own events", function()
    open((SCENE:gsub("on = {", "timers = { noon = { after = 9 } }, on = { arrived = print, restored = print,")))
    session.world:on("gone", print)()
    play(1)
    assert.same({ "bell", "count", "noon" }, session.world:event_names())
  end)
end)
