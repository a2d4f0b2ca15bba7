local support = require "tests.lua.support"
local throng = require "throng"
local rect, refuses, square = throng.rect, support.refuses, support.square

local function busy_square(options)
  local scene = square {
    kinds = { shopper = { routine = { visit = { "fish" }, linger = { 0.2, 1 }, leave = { "west", "east" } } } },
    spawners = { crowd = { kind = "shopper", at = rect(12, 10, 16, 10), count = 40, prefill = true } },
  }
  return support.world(scene, options)
end

--- Runs Lua in a process of its own, and gives what it prints.
local function output_of(code)
  local folder = support.folder { ["main.lua"] = code }
  local pipe = assert(io.popen("luajit " .. folder .. "/main.lua 2>&1; echo status $?"))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

describe("the binding", function()
  after_each(support.clean)

  it("has declarations that match throng.h", function()
    local fresh = support.folder {} .. "/declarations.lua"
    os.execute("luajit bindings/generate_declarations.lua runtime/include/throng.h " .. fresh)
    local stale = "the declarations are stale: run luajit bindings/generate_declarations.lua"
    assert(dofile(fresh).text == require("throng.ffi.declarations").text, stale)
  end)

  it("sets no global, and survives being required twice with a world running #threads", function()
    local output = output_of [[
      setmetatable(_G, { __newindex = function(_, name) error("sets the global " .. name) end })
      local function start()
        local world = require("throng").world({ size = { 20, 20 } }, { threads = 2, pipelined = true })
        world:spawn { at = { 5, 5 }, count = 20, goal = { 15, 15 } }
        world:update(0.1)
        return world
      end
      local first = start()
      for name in pairs(package.loaded) do
        if name:find("^throng") then package.loaded[name] = nil end
      end
      collectgarbage()
      local second = start()
      collectgarbage()
      first:step(30)
      second:step(30)
      print(first:count(), first:hash() == second:hash())
      first:update(0.1) -- and exits with a tick in flight
    ]]
    assert.equal("20\ttrue\nstatus 0\n", output)
  end)

  it("refuses a library older than itself", function()
    local output = output_of 'require("throng.ffi.declarations").abi_version = 999; require "throng"'
    support.contains(output, "ABI version", "999", "status 1")
  end)

  it("destroys a world that is collected #threads", function()
    local function threads()
      local file = assert(io.open("/proc/self/status"))
      local count = tonumber(file:read("*a"):match("Threads:%s*(%d+)"))
      file:close()
      return count
    end
    collectgarbage()
    local holder = { throng.world(square(), { threads = 9 }) }
    holder[1]:on("arrived", function() end)
    holder[1]:spawn { at = { 5, 5 }, data = { world = holder[1] } }
    holder[1]:step()
    local with_world = threads()
    holder[1] = nil
    collectgarbage()
    collectgarbage()
    assert.is_true(threads() < with_world)
  end)

  it("lets go of a world whose iterators were compiled", function()
    local output = output_of [[
      local function draw(world)
        world:spawn { at = require("throng").rect(1, 1, 38, 38), count = 1000 }
        local drawn = 0
        for _ in world:visible() do drawn = drawn + 1 end
        for _ in world:marks("tiers") do drawn = drawn + 1 end
        return drawn
      end
      local worlds = { require("throng").world { size = { 40, 40 } } }
      local drawn, left = draw(worlds[1]), setmetatable({ worlds[1] }, { __mode = "v" })
      worlds[1] = nil
      collectgarbage()
      collectgarbage()
      print(drawn >= 2000, #left)
    ]]
    assert.equal("true\t0\nstatus 0\n", output)
  end)

  -- Which functions LuaJIT compiles is partly chance, so this reads the bytecode.
  it("keeps every other closure over a world from the compiler", function()
    local util, holders, found = require "jit.util", { world = true, self = true, plan = true }, 0
    local function inspect(path, lines, proto, depth)
      local info = util.funcinfo(proto)
      for i = 0, depth > 1 and info.upvalues - 1 or -1 do
        if holders[util.funcuvname(proto, i)] then
          found = found + 1
          assert(lines[info.linedefined]:find("core.uncompiled(", 1, true), path .. ":" .. info.linedefined)
        end
      end
      for i = -1, -info.gcconsts, -1 do
        if type(util.funck(proto, i)) == "proto" then inspect(path, lines, util.funck(proto, i), depth + 1) end
      end
    end
    for path in io.popen("find bindings/throng -name maps -prune -o -name '*.lua' -print"):lines() do
      local lines = {}
      for line in io.lines(path) do
        lines[#lines + 1] = line
      end
      inspect(path, lines, assert(loadfile(path)), 0)
    end
    assert.is_true(found > 0)
  end)
end)

describe("a world", function()
  after_each(support.clean)

  it("takes options, and refuses bad ones #threads", function()
    local stats = support.world(square(), { threads = 3, simd = "scalar" }):stats()
    assert.same({ 3, "scalar" }, { stats.threads, stats.simd })
    refuses(function() throng.world(square(), { thread = 2 }) end, "options.thread", "did you mean 'threads'")
    refuses(function() throng.world(square(), { x = 1, y = 1, b = 1, z = 1, m = 1 }) end, "options.b:")
    refuses(function() throng.world(square(), { threads = 1.5 }) end, "options.threads", "1.5")
    refuses(function() throng.world(square(), { simd = "avx" }) end, "'avx'", "did you mean 'avx2'")
    local foreign = jit.arch == "x64" and "neon" or "sse2"
    refuses(function() throng.world(square(), { simd = foreign }) end, "simd", foreign)
  end)

  it("counts ticks and time", function()
    local world = support.world(square())
    world:step()
    world:step(0)
    world:step(14)
    assert.same({ 15, 0.5 }, { world:tick(), world:time() })
    world:update(0.02)
    assert.equal(15, world:tick())
    world:update(0.05)
    assert.equal(17, world:tick())
    refuses(function() world:step(-1) end, "world:step", "-1")
    refuses(function() world:step(1.5) end, "world:step", "1.5")
    refuses(function() world:update(math.huge) end, "world:update", "inf")
    refuses(function() world.step(1) end, "world:step", "colon")
  end)

  it("has a hash of 16 hex digits that follows its state", function()
    local world = busy_square()
    local hash = world:hash()
    assert.matches("^" .. ("%x"):rep(16) .. "$", hash)
    world:step()
    assert.not_equal(hash, world:hash())
  end)

  it("draws random numbers over the whole of a range and no further", function()
    local world, seen, least, most = support.world(square()), {}, math.huge, -math.huge
    for _ = 1, 500 do
      seen[world:integer(-1, 1)], seen[10 * world:integer(2)] = true, true
      local number = world:random(2, 4)
      least, most = math.min(least, number), math.max(most, number)
      assert.is_true(world:random() < 1 and world:random(0.5) < 0.5)
    end
    assert.same({ [-1] = true, [0] = true, [1] = true, [10] = true, [20] = true }, seen)
    assert.is_true(least >= 2 and least < 2.1 and most > 3.9 and most < 4)
    refuses(function() world:integer(3, 1) end, "world:integer", "3")
    refuses(function() world:integer(1.5) end, "world:integer", "1.5")
    refuses(function() world:random(0, 0 / 0) end, "world:random", "nan")
  end)

  it("says so once it is closed", function()
    local world = support.world(square())
    local agent = world:spawn { at = { 5, 5 }, data = { name = "Ada" } }
    local cancel = world:on("arrived", function() end)
    world:close()
    world:close()
    cancel()
    refuses(function() world:step() end, "world:step", "closed")
    refuses(function() world:instances() end, "world:instances", "closed")
    refuses(function() agent:position() end, "agent:position", "closed")
    assert.same({ false, "Ada" }, { agent:alive(), agent.data.name })
  end)

  it("may be closed by its own handler", function()
    local world, calls = support.world(square()), 0
    world:on("spawned", function()
      calls = calls + 1
      world:close()
    end)
    world:spawner("crowd", { at = "lawn", burst = 20, rate = 1000 })
    world:step(10)
    assert.equal(1, calls)
  end)

  it("allocates nothing in Lua on a steady frame, compiled or not #threads", function()
    local world, view = busy_square { pipelined = true }, { x = 0, y = 0, w = 40, h = 30, sort = "y" }
    world:on("blocked", function() end, "nobody")
    world:spawner("crowd", { enabled = false })
    world:set({}, { routine = false })
    local function kilobytes_in_frames()
      local before = collectgarbage("count")
      for _ = 1, 200 do
        world:update(1 / 30)
        world:instances(view)
        world:step()
      end
      return collectgarbage("count") - before
    end
    finally(function()
      jit.on()
      collectgarbage("restart")
    end)
    collectgarbage("stop")
    local least = math.huge -- the compiler allocates while it is still making traces
    for _ = 1, 20 do
      least = math.min(least, kilobytes_in_frames())
    end
    assert.equal(0, least)
    jit.off()
    jit.flush()
    kilobytes_in_frames()
    assert.equal(0, kilobytes_in_frames())
  end)
end)

describe("a pipelined world", function()
  after_each(support.clean)

  local function scripted_run(options, rate)
    local world, log = busy_square(options), {}
    local scene = world:scene()
    scene.timers = { bell = { every = 1 } }
    scene.update = function() log[#log + 1] = world:tick() .. " " .. world:hash() end
    scene.on = {
      bell = function() world:spawn { at = "lawn", goal = { world:random(40), 15 } } end,
      arrived = function(_, agent, goal) log[#log + 1] = ("%d at %s"):format(agent.id, goal) end,
    }
    assert(world:apply(scene))
    for _ = 1, 12 * rate do
      world:update(1 / rate)
      world:instances()
    end
    assert.equal(360, world:tick())
    return log
  end

  it("runs the same scripts on the same states as a plain one #threads", function()
    local plain = scripted_run({}, 30)
    assert.is_true(#plain > 360)
    assert.same(plain, scripted_run({ pipelined = true, threads = 2 }, 144))
    assert.same(plain, scripted_run({ pipelined = true }, 10))
  end)

  it("draws without joining the tick in flight, and joins it for anything else #threads", function()
    local updates = 0
    local scene = square { update = function() updates = updates + 1 end }
    local world = support.world(scene, { pipelined = true, threads = 2 })
    local agent = world:spawn { at = { 5, 5 } }
    world:update(0.11)
    assert.equal(1, select(2, world:instances()))
    support.near(5, 5, 1e-4, agent:drawn())
    assert.same({ 2, 2, 2 }, { #world:obstacles(), world:stats().tick, updates })
    agent:position()
    assert.equal(3, updates)
    world:step()
    assert.equal(4, updates)
  end)

  it("keeps an error from a joined tick for the next update #threads", function()
    local scene = square { update = function(world) assert(world:tick() > 1, "first tick") end }
    local world = support.world(scene, { pipelined = true })
    world:update(0.04)
    assert.equal(0, world:count())
    assert.error_matches(function() world:update(0) end, "first tick")
    world:step()
  end)
end)

describe("drawing", function()
  after_each(support.clean)

  local world, guard, body
  before_each(function()
    world = support.world(square())
    guard = world:spawn { kind = "guard", at = { 5, 15 }, goal = "east" }
    body = world:body { at = { 30, 10 } }
    world:step(30)
  end)

  it("gives a record for everybody, sorted on request", function()
    local records, count = world:instances { sort = "y", alpha = 1 }
    assert.same({ 2, body.id, guard.id }, { count, records[0].id, records[1].id })
    assert.equal("guard", world:kind_name(records[1].kind))
    assert.is_nil(world:kind_name(records[0].kind))
    support.near(records[1].x, records[1].y, 1e-4, guard:position())
    support.near(0.3, 1.4, 0.1, records[1].radius, records[1].speed)
  end)

  it("leaves out those beyond the view", function()
    local ids = {}
    for record in world:visible(rect(0, 0, 20, 30)) do
      ids[#ids + 1] = record.id
    end
    assert.same({ guard.id }, ids)
    assert.equal(0, select(2, world:instances { x = 100, y = 100, w = 1, h = 1 }))
  end)

  it("interpolates between ticks by the clock", function()
    local before = guard:position()
    world:update(1.5 / 30)
    local halfway = (before + guard:position()) / 2
    assert.near(halfway, guard:drawn(), 1e-3)
    assert.near(halfway, world:instances({ sort = "y" })[1].x, 1e-3)
  end)

  it("refuses a bad view, and an iterator whose records are gone", function()
    refuses(function() world:instances { sort = "x" } end, "world:instances: sort", "'x'")
    refuses(function() world:instances { alpha = 2 } end, "alpha", "2")
    refuses(function() world:visible { x = 0, y = 0, w = 5 } end, "world:visible", "'h'")
    local next_record = world:visible()
    world:instances()
    refuses(function() next_record() end, "world:visible", "later call")
  end)

  it("comes with statistics", function()
    local stats = world:stats()
    assert.same({ 1, 1, 1, 30 }, { stats.agents, stats.mid, stats.bodies, stats.tick })
    assert.is_true(stats.bytes > 0 and stats.tick_ms > 0)
  end)
end)
