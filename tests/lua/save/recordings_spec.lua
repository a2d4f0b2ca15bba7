local chunks = require "tests.lua.save.chunks"
local lfs = require "lfs"
local manual = require "tests.lua.support.manual"
local scene_files = require "throng.scene_files"
local support = require "tests.lua.support"
local throng = require "throng"

local SERIES = 2 ^ 46
local FIELDS = { "x", "y", "z", "heading", "bank", "speed", "radius", "phase", "tint", "variant", "accessory", "tier" }

local function read(path) return (assert(scene_files.host.read(path))) end

local function files_in(folder)
  local names = {}
  for name in lfs.dir(folder) do
    if name ~= "." and name ~= ".." then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

--- Everybody on show, by the id that they were recorded with.
local function picture(world, view)
  local people, count = {}, 0
  for record in world:visible(view) do
    local person = { kind = record.kind < 0 and "body" or world:kind_name(record.kind) }
    for _, field in ipairs(FIELDS) do
      person[field] = record[field]
    end
    people[record.id % SERIES], count = person, count + 1
  end
  return people, count
end

local function assert_alike(expected, actual, reach)
  local function apart(a, b, turn) return math.abs((a - b + turn / 2) % turn - turn / 2) end
  for id in pairs(actual) do
    assert(expected[id], "someone was not there")
  end
  for id, was in pairs(expected) do
    local is = assert(actual[id], "someone is missing")
    assert(math.abs(was.x - is.x) < reach and math.abs(was.y - is.y) < reach and math.abs(was.z - is.z) < reach)
    assert(was.kind == is.kind and was.tint == is.tint and was.variant == is.variant and was.tier == is.tier)
    assert(was.accessory == is.accessory and math.abs(was.radius - is.radius) < reach)
    assert(apart(was.heading, is.heading, 2 * math.pi) < 0.007 and math.abs(was.bank - is.bank) < 0.007)
    assert(math.abs(was.speed - is.speed) < 10 * reach and apart(was.phase, is.phase, 1) < 0.005)
  end
end

--- People who come and go in each tier, birds, and a body.
local function busy_world(options)
  local scene = support.square {
    spawners = {
      near = { kind = "shopper", at = throng.rect(30, 10, 5, 10), count = 15, goal = "east" },
      far = { kind = "guard", at = throng.rect(2, 10, 5, 10), count = 10, goal = "fish", tier = "background" },
      birds = { kind = "gull", at = "lawn", count = 4 },
    },
    on = { arrived = function(_, agent) agent:remove() end },
  }
  scene.kinds.gull = { speed = 6, flying = { 4, 9 }, steering = { wander = 1 } }
  local world = support.world(scene, options)
  world:body { at = { 20, 25 } }
  return world
end

--- One person who walks east from (5, 15) for four seconds.
local function walk(meter)
  meter = meter or 1
  local world = support.world { size = { 40 * meter, 30 * meter }, meter = meter }
  local walker = world:spawn { at = { 5 * meter, 15 * meter }, speed = meter, acceleration = 1000 * meter }
  walker:go { 35 * meter, 15 * meter }
  local recorder = world:record()
  world:step(120)
  return assert(throng.recording((recorder:finish())))
end

local function only_x(world, view)
  local records, count = world:instances(view)
  assert.equal(1, count)
  return records[0].x, records[0].y, records[0].heading
end

describe("a recording", function()
  after_each(support.clean)

  it("holds everybody at every frame, whichever way one seeks", function()
    local world, pictures = busy_world(), {}
    local recorder, removed = world:record(), support.record(world, "removed")
    for tick = 0, 400 do
      pictures[tick] = (tick % 3 == 0 or tick == 400) and picture(world)
      if tick == 200 then world:set({ kind = "guard" }, { kind = "shopper", radius = 0.2 }) end
      if tick < 400 then world:step() end
    end
    local bytes, info = recorder:finish()
    assert.same({ frames = 135, seconds = 400 / 30, bytes = #bytes, full = false }, info)
    assert.is_true(#removed > 20 and #bytes < 10 * 30 * 135)

    local recording = assert(throng.recording(bytes))
    local stage = support.world((recording:scene()))
    local playback = stage:play(recording)
    for tick = 0, 399, 3 do
      assert_alike(pictures[tick], picture(stage), 0.001)
      stage:step(3)
    end
    for _, tick in ipairs { 400, 0, 96, 93, 99, 399, 192, 189, 3, 300 } do
      playback:seek(tick / 30)
      assert_alike(pictures[tick], picture(stage), 0.001)
    end
  end)

  it("changes nothing in the run, and is the same at any thread count, pipelined or not #threads", function()
    local function run(options, records)
      local world = busy_world(options)
      local recorder = records and world:record()
      world:focus(30, 15)
      for _ = 1, 90 do
        world:update(1 / 30)
      end
      return world:hash(), recorder and recorder:finish()
    end
    local hash, bytes = run({}, true)
    local other_hash, other_bytes = run({ threads = 2, pipelined = true }, true)
    assert.same({ run {}, hash }, { hash, other_hash })
    assert.is_true(bytes == other_bytes)
  end)

  it("carries the level, and its changes", function()
    local world = support.world(support.square())
    world:obstacle("fence", { shape = throng.line { 1, 1, 9, 2, width = 0.3 } })
    world:area("pond", { shape = { throng.circle(30, 25, 2), throng.polygon { 1, 5, 4, 5, 2, 8 } }, cost = 3 })
    local function level_of(some)
      local level = {}
      for sort, things in pairs { obstacle = some:obstacles(), area = some:areas(), goal = some:goals() } do
        for _, thing in ipairs(things) do
          level[sort .. (thing.name or "")] = thing
        end
      end
      return level
    end
    local recorder, before = world:record(), level_of(world)
    world:step(30)
    world:open("gate")
    world:obstacle("fence", false)
    world:goal("fish", { shape = throng.rect(10, 10, 1, 1) })
    world:step(30)
    local recording = throng.recording((recorder:finish()))
    assert.same(before, level_of(support.world((recording:scene(0.9)))))
    assert.same(level_of(world), level_of(support.world((recording:scene(1)))))
    assert.same({ 0, 1 }, { select(2, recording:scene(0.9)) })
    assert.same({ 1, math.huge }, { select(2, recording:scene(1.5)) })
    assert.same({ "guard", "shopper" }, recording.kinds)
  end)

  it("goes on through a restore that brings other kinds and another origin", function()
    local old = support.world { size = { 20, 20 }, kinds = { porter = {} } }
    old:spawn { kind = "porter", at = { 5, 6 } }
    local world = support.world { size = { 60, 40 }, kinds = { guard = {}, porter = {} } }
    world:spawn { kind = "guard", at = { 50, 30 } }
    local recorder, pictures = world:record(), { (picture(world)) }
    world:step(3)
    assert(world:restore(old:save()))
    world:step(3)
    pictures[2] = picture(world)
    local recording = throng.recording((recorder:finish()))
    local stage = support.world((recording:scene()))
    local playback = stage:play(recording)
    assert_alike(pictures[1], picture(stage), 0.001)
    playback:seek(0.2)
    assert_alike(pictures[2], picture(stage), 0.001)
  end)

  it("ends whole at its limit", function()
    local world = busy_world()
    local recorder = world:record { max_bytes = 5000, notes = "first take" }
    world:step(300)
    local bytes, info = recorder:finish()
    local recording = assert(throng.recording(bytes))
    assert.is_true(info.full and #bytes <= 5000 and #bytes > 4000)
    assert.same({ info.seconds, "first take" }, { recording.seconds, recording.notes })
  end)

  it("goes to its file whole, or not at all, and allocates nothing once steady", function()
    local folder, world = support.folder { ["a b é.rec"] = "old" }, support.world(support.square())
    local path = folder .. "/a b é.rec"
    world:spawn { at = "lawn", count = 100, steering = { wander = 1 } }
    local recorder = world:record(path)
    world:step(900)
    local allocations = world:stats().allocations
    world:step(300)
    assert.is_true(world:stats().allocations <= allocations + 1) -- a frame may once outgrow the buffer
    assert.equal("old", read(path))
    recorder:discard()
    assert.same({ { "a b é.rec" }, "old" }, { files_in(folder), read(path) })
    support.refuses(function() recorder:finish() end, "has ended")

    assert(lfs.link(path, folder .. "/link", true))
    world:record(folder .. "/link")
    world:step(10)
    world:close()
    assert.equal(10 / 30, throng.recording(path).seconds)
    assert.same({ "a b é.rec", "link" }, files_in(folder))
  end)

  it("refuses a path at once, and says so if its folder goes", function()
    local folder, world = support.folder {}, support.world(support.square())
    assert.same({ nil, "cannot write " .. folder .. ": Is a directory" }, { world:record(folder) })
    support.contains(select(2, world:record(folder .. "/no/a.rec")), "/no/a.rec: No such file")
    support.contains(select(2, world:record(folder .. "/" .. ("x"):rep(300))), "too long")
    os.execute("mkfifo " .. folder .. "/pipe")
    support.contains(select(2, world:record(folder .. "/pipe")), "not an ordinary file")
    support.refuses(function() world:record { rate = 7 } end, "rate", "7")
    support.refuses(function() world:record { fiel = "a" } end, "'file'")

    local recorder = world:record(folder .. "/a.rec")
    os.remove(folder .. "/" .. files_in(folder)[1])
    support.contains(select(2, recorder:finish()), "cannot write", "a.rec")
  end)

  it("is read through the host's file system", function()
    local own = scene_files.host.read
    finally(function() scene_files.host.read = own end)
    function scene_files.host.read(path) return path == "packed.rec" and chunks.file(chunks.key_frame(0), 1) end
    assert.equal(1, throng.recording("packed.rec").people)
  end)

  it("of format version 1 still opens", function()
    local recording = assert(throng.recording("tests/recordings/version-1.rec"))
    assert.same(
      { 1, 4, 41, 10, 32 },
      { recording.version, recording.seconds, recording.frames, recording.rate, recording.meter }
    )
    local stage = support.world((recording:scene(4)))
    stage:play(recording, { time = 4 })
    local lines = {}
    for one in stage:visible { sort = "y" } do
      local kind = one.kind < 0 and "body" or stage:kind_name(one.kind) or "plain"
      lines[#lines + 1] = ("%s %.1f %.1f %.1f %.2f"):format(kind, one.x, one.y, one.z, one.heading)
    end
    assert.same({
      "gull 284.5 128.4 126.7 2.34",
      "walker 202.8 160.0 0.0 0.00",
      "plain 211.5 204.8 0.0 0.01",
      "body 200.0 250.0 0.0 0.00",
    }, lines)
    assert.is_true(stage:is_open("gate"))
  end)

  it("plays as the manual's example says", function()
    local code = manual.opening "docs/recordings.md"
    local world = support.world { size = { 200, 100 } }
    assert(load(code, "=example", "t", setmetatable({ world = world }, { __index = _G })))()
    world:step(30 * 100)
    assert.same({ 0, 3 * 200 }, { world:count(), select(2, world:instances()) })
  end)
end)

describe("trajectories", function()
  after_each(support.clean)

  it("are in metres whatever the unit and however far the origin, without bodies", function()
    local world = support.world { bounds = throng.rect(-32 * 5e6, -320, 640, 640), meter = 32 }
    local walker = world:spawn { at = { -32 * 5e6 + 40, -16 }, goal = { -32 * 5e6 + 600, 200 } }
    world:body { at = { -32 * 5e6 + 40, 300 } }
    local recorder = world:record { format = "trajectories", rate = 15 }
    world:step(60)
    local x, y = walker:position()
    world:step()
    local text = recorder:finish()
    local head = ("# framerate: 15 fps\n# id frame x/m y/m z/m\n%d 0 -4999998.750 -0.500 0.000\n"):format(walker.id)
    assert.equal(head, text:sub(1, #head))
    assert.equal(2 + 31, select(2, text:gsub("\n", "")))
    local last_x, last_y = text:match(" 30 (%S+) (%S+) 0.000\n$")
    support.near(x / 32, y / 32, 0.001, tonumber(last_x), tonumber(last_y))
  end)
end)

describe("a playback", function()
  after_each(support.clean)

  it("follows the clock, and seeks, pauses, loops, reverses and stops", function()
    local world = support.world { size = { 40, 30 } }
    local playback = world:play(walk(), { speed = 2 })
    local function expect(time)
      assert.near(time, playback:time(), 1e-9)
      assert.near(5 + time, only_x(world), 0.12)
    end
    world:step(31)
    expect(62 / 30)
    assert.near(2 / 30, only_x(world) - only_x(world, { alpha = 0 }), 0.005)
    playback:pause()
    world:step(30)
    expect(62 / 30)
    playback:resume()
    assert.is_false(playback:finished())
    world:step(60)
    expect(4)
    assert.is_true(playback:finished())
    playback:set { time = 3, loop = true, speed = 1 }
    world:step(60)
    expect(1)
    playback:set { speed = -1 }
    world:step(45)
    expect(3.5)
    playback:stop()
    playback:stop()
    assert.equal(0, select(2, world:instances()))
    support.refuses(function() playback:seek(1) end, "stopped")
  end)

  it("is moved, turned and brought to the world's unit", function()
    local world = support.world { size = { 1000, 1000 }, meter = 10 }
    local playback = world:play(walk(32), { offset = { 100, 200 } })
    support.near(150, 350, 0.02, only_x(world))
    playback:set { angle = math.pi / 2, time = 2 }
    local x, y, heading = only_x(world)
    support.near(300, 220, 1.2, x, y)
    assert.near(math.pi / 2, heading, 0.02)
    assert.equal(0, select(2, world:instances { x = 0, y = 0, w = 280, h = 1000 }))
  end)

  it("stands where it stood after a restore, whatever was stopped, changed or begun since", function()
    local world = support.world { size = { 40, 30 } }
    local bare, recording = world:save(), walk()
    world:step(20)
    local playback = world:play(recording, { offset = { 3, 0 } })
    world:step(30)
    local saved, x = world:save(), only_x(world)
    for _, change in ipairs { "stop", "pause", "resume" } do
      playback:set { time = 3, speed = -1, offset = { 0, 0 } }
      playback[change](playback)
      local later = world:play(recording)
      world:step(10)
      assert(world:restore(saved))
      assert.same({ 1, x }, { playback:time(), (only_x(world)) })
      support.refuses(function() later:time() end, "stopped")
      world:step(15)
      assert.near(1.5, playback:time(), 1e-9)
    end
    assert(world:restore(bare))
    assert.equal(0, select(2, world:instances()))
    assert(world:restore(saved))
    assert.equal(x, (only_x(world)))
  end)

  it("comes back in a new world that has played its recording, and is reported in one that has not", function()
    local world, told = support.world { size = { 40, 30 } }, {}
    world:play(walk(), { time = 2, paused = true })
    local other = support.world({ size = { 40, 30 } }, { on_error = function(message) told[#told + 1] = message end })
    assert(other:restore(world:save()))
    assert.equal(1, #told)
    assert.matches("a playback of 4.0 s", told[1])
    other:play(walk(32))
    local playback = other:play(walk())
    assert(other:restore(world:save()))
    assert.same({ 2, only_x(world), 1 }, { playback:time(), (only_x(other)), #told })
  end)

  it("is in no hash, and goes back with a rollback", function()
    local world = support.world { size = { 40, 30 } }
    local bare = world:hash()
    local playback = world:play(walk())
    assert.equal(bare, world:hash())
    world:step(30)
    local saved, x = world:save(), only_x(world)
    world:step(45)
    assert(world:restore(saved))
    assert.same({ 1, x }, { playback:time(), (only_x(world)) })
  end)

  it("shows a teleport as one", function()
    local world = support.world { size = { 40, 30 } }
    local person, recorder = world:spawn { at = { 5, 5 } }, world:record()
    world:step(2)
    person:teleport(35, 5)
    world:step(4)
    person:teleport(35, 5)
    local stage = support.world { size = { 40, 30 } }
    stage:play((recorder:finish()), { time = 0.05 })
    assert.near(5, only_x(stage), 0.01)
  end)

  it("is only a picture, of which there may be many", function()
    local world, twin, recording = busy_world(), busy_world(), walk()
    for i = 1, 127 do
      world:play(recording, { offset = { 0, i / 10 }, time = i, loop = true })
    end
    support.refuses(function() world:play(recording) end, "127")
    recording:close()
    local recorder = world:record()
    world:step(30)
    twin:step(30)
    assert.same({ twin:hash(), twin:count() }, { world:hash(), world:count() })
    local ids, played, last_y = {}, 0, -math.huge
    for record in world:visible { sort = "y" } do
      assert(not ids[record.id] and record.y >= last_y)
      ids[record.id], played, last_y = true, played + (world:agent(record.id) and 0 or 1), record.y
    end
    assert.equal(127, played)
    assert.is_true(throng.recording((recorder:finish())).people <= 30)
  end)
end)

describe("a bad recording", function()
  after_each(support.clean)

  local chunk, numbers, key = chunks.chunk, chunks.numbers, chunks.key_frame(0)

  it("is refused wherever it is cut or a bit is turned, and the world stays as it was", function()
    local bytes, world = read("tests/recordings/version-1.rec"), support.world(support.square())
    for i = 1, #bytes do
      local turned = bytes:sub(1, i - 1)
        .. string.char(require("bit").bxor(bytes:byte(i), 2 ^ (i % 8)))
        .. bytes:sub(i + 1)
      for _, damaged in ipairs { bytes:sub(1, i - 1), turned } do
        local playback, message = world:play(damaged)
        assert(not playback and message:find("^recording: byte %d+: "), message)
      end
    end
    assert.equal(0, select(2, world:instances()))
  end)

  it("is told from a good one that is forged in the same way, whose unknown lower-case chunks are skipped", function()
    local world, move = support.world { size = { 20, 20 } }, chunk("MOVE", numbers(3, 1, 0, 0, 1, 2, 199))
    assert(world:play(chunks.file(key .. chunk("tune", "la") .. move, 2), { time = 1 }))
    support.near(11, 9.9, 1e-4, only_x(world))
  end)

  local function thing(name, shape)
    return chunk("THNG", numbers(0, 0) .. name .. "\0\0" .. chunks.f64(0) .. "\1" .. shape)
  end
  local unkeyed = {}
  for tick = 1, 256 do
    unkeyed[tick] = chunk("MOVE", numbers(tick, 0))
  end
  for cause, body in pairs {
    ["frames are missing"] = "",
    ["must be a key frame"] = chunk("MOVE", numbers(0, 0)),
    ["time runs backward"] = key .. key,
    ["over a year"] = key .. chunks.key_frame(2e9),
    ["without a key frame"] = key .. table.concat(unkeyed),
    ["more items than it holds"] = chunk("KEYF", numbers(0, 4e9)),
    ["more people than it holds"] = chunk("KEYF", numbers(0, 900) .. ("\0"):rep(1000)),
    ["more people leave"] = key .. chunk("MOVE", numbers(3, 1, 2, 0, 1, 0)),
    ["more people stay"] = key .. chunk("MOVE", numbers(3, 1, 1, 0, 1, 0)),
    ["out of order"] = key .. chunk("MOVE", numbers(3, 2, 0, 1, 1) .. chunks.arrival() .. "\0"),
    ["id is out of range"] = chunks.key_frame(0, chunks.arrival { gap = 2 ^ 24 }),
    ["has not been named"] = chunks.key_frame(0, chunks.arrival { kind = 2 }),
    ["radius is over"] = chunks.key_frame(0, chunks.arrival { radius = 1e6 }),
    ["unknown tier"] = chunks.key_frame(0, chunks.arrival { tier = 9 }),
    ["100 km away"] = chunks.key_frame(0, chunks.arrival { x = 2 ^ 32 - 1 }),
    ["number is too long"] = chunk("KEYF", ("\255"):rep(9)),
    ["left over"] = chunk("KEYF", numbers(0, 0, 0)),
    ["name has no end"] = chunk("KIND", "guard"),
    ["no such thing"] = chunk("GONE", numbers(0, 0)),
    ["not finite"] = thing("well", "\1" .. chunks.f64(1, 0 / 0, 1)),
    ["circle is empty"] = thing("well", "\1" .. chunks.f64(1, 1, -1)),
    ["newer throng"] = chunk("HOLO", ""),
  } do
    it("is refused behind its checksums: " .. cause, function()
      local path = support.folder { ["bad.rec"] = chunks.file(body, 1) } .. "/bad.rec"
      support.contains(select(2, throng.recording(path)), path .. ": byte ", cause)
    end)
  end

  it("is refused if it is newer, something else, missing or oversized", function()
    local good = chunks.file(key, 1)
    local folder = support.folder { newer = good:sub(1, 8) .. "\3" .. good:sub(10), text = "return {}", huge = good }
    local huge = assert(io.open(folder .. "/huge", "r+b"))
    huge:seek("set", 2e9)
    huge:write("x")
    huge:close()
    for name, cause in pairs {
      newer = "version 3",
      text = "not a throng recording",
      none = "No such",
      huge = "2000000000",
    } do
      support.contains(select(2, throng.recording(folder .. "/" .. name)), folder .. "/" .. name, cause)
    end
    support.contains(select(2, throng.recording(good .. "x")), "follow its end")
    support.refuses(function() throng.recording(5) end, "a path or")
  end)
end)
