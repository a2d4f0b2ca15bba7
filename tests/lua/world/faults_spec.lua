-- Trouble that comes from around a world. The suites in tests/c/base have the kinds that Lua cannot make.
local lfs = require "lfs"
local seeds = require "tests.lua.support.seeds"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local throng = require "throng"

local BUSY = ([[{ seed = %d, size = { 90, 90 }, goals = { far = require("throng").rect(88, 0, 1, 90) },
  spawners = { all = { at = require("throng").rect(1, 1, 80, 88), count = 3000, prefill = true, goal = "far" } },
}]]):format(seeds.vary(0))

local function clean()
  support.clean()
  shell.clean()
end

describe("a world with a tick in flight #threads", function()
  after_each(clean)

  local function threads()
    local count = 0
    for _ in lfs.dir "/proc/self/task" do
      count = count + 1
    end
    return count
  end

  --- A thread that has been joined may still be listed for a moment.
  local function assert_threads_come_down_to(count)
    for _ = 1, 200 do
      if threads() > count then shell.run "sleep 0.02" end
    end
    assert.equal(count, threads())
  end

  local function in_flight(file)
    local world = throng.world(loadstring("return " .. BUSY)(), { threads = 3, pipelined = true })
    assert(world:record { file = file })
    world:update(0.1)
    return world
  end

  for how, finish in pairs { closed = function(world) world:close() end, collected = function() end } do
    it("may be " .. how .. ", which ends its threads and finishes its recording", function()
      local file = shell.folder() .. "/a.rec"
      in_flight(file):close() -- a sanitizer starts a thread of its own with the first
      os.remove(file)
      shell.run "sleep 0.05"
      local before = threads()
      finish(in_flight(file))
      require("jit").flush() -- a trace may hold it as a constant
      for _ = 1, 3 do
        collectgarbage()
      end
      assert_threads_come_down_to(before)
      assert.near(0.1, throng.recording(file).seconds, 1e-6)
    end)
  end

  for _, ending in ipairs { "", "os.exit(0)", "os.exit(0, true)" } do
    it("lets the program end: " .. ending, function()
      local script = "local world = require('throng').world(%s, { threads = 3, pipelined = true }) world:update(0.1) %s"
      assert.same({ "", 0 }, { shell.try("luajit -e %s", script:format(BUSY, ending)) })
    end)
  end
end)

describe("a locale with a decimal comma", function()
  after_each(clean)

  it("changes no run, snapshot, trajectory or message #threads", function()
    local folder = shell.folder()
    support.write(
      folder .. "/comma",
      'LC_NUMERIC\ndecimal_point "<U002C>"\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    )
    shell.try("localedef -c -i %s %s", folder .. "/comma", folder .. "/de")
    local script = [[
      local function outcome()
        local world = require("throng").world({ size = { 9.5, 9.5 } }, { threads = 2 })
        local recorder = world:record { format = "trajectories" }
        world:spawn { at = { 1.5, 1.5 }, goal = { 7.25, 7.25 }, data = { share = 0.5 } }
        world:step(9)
        local _, message = pcall(world.spawn, world, { at = { 2, 2 }, radius = 7.5 })
        return world:hash() .. world:save() .. recorder:finish() .. message, message
      end
      local ffi, plain = require "ffi", outcome()
      assert(os.setlocale("de", "numeric"))
      local comma, message = outcome()
      io.write(tostring(comma == plain), " ", message, " ")
      io.flush()
      ffi.cdef "int printf(const char *, ...)"
      ffi.C.printf("the host keeps %.1f", 0.5)]]
    local output = shell.run("LOCPATH=%s luajit -e %s", folder, script)
    support.contains(output, "true ", "not 7.5", "the host keeps 0,5")
  end)
end)

describe("a disk that fills while a game records", function()
  after_each(clean)

  it("fails the recorder alone, and keeps the older file", function()
    local folder = shell.folder()
    support.write(folder .. "/a.rec", "older")
    local script = ([[
      local throng = require "throng"
      local world, twin = throng.world(%s, { threads = 1 }), throng.world(%s, { threads = 1 })
      local recorder = assert(world:record { file = "a.rec" })
      world:step(30)
      twin:step(30)
      print(world:hash() == twin:hash(), recorder:finish())]]):format(BUSY, BUSY)
    local output = shell.run("cd %s; trap '' XFSZ; ulimit -f 8; luajit -e %s; cat a.rec; ls -A", folder, script)
    assert.matches("^true\tnil\t.*cannot write a.rec: File too large\noldera.rec\n$", output)
  end)
end)

describe("Ctrl-C", function()
  after_each(clean)

  local SCENE = [[local ffi = require "ffi"
    ffi.cdef "int raise(int)"
    return { size = { 20, 20 }, spawners = { few = { at = { 9, 9 }, count = 9 } },
      update = function(world) if world:tick() == 40 then ffi.C.raise(2) end end }]]

  for _, command in ipairs { "check scene.lua --picture a.png", "run scene.lua --headless --screenshot a.png" } do
    it("ends `throng " .. command .. "` at once, with no verdict and no file", function()
      local folder = shell.folder()
      support.write(folder .. "/scene.lua", SCENE)
      local line = "cd %s; env --default-signal=INT %s " .. command .. " --seconds 9; echo code $?; ls -A"
      assert.equal("code 130\nscene.lua\n", shell.run(line, folder, os.getenv "THRONG_PLAYER"))
    end)
  end

  it("leaves a world in plain LuaJIT usable when it strikes a script #threads", function()
    local script = ([[
      local world = require("throng").world(%s, { threads = 2, pipelined = true, watchdog = false })
      local ffi = require "ffi"
      ffi.cdef "int raise(int)"
      local cancel
      cancel = world:on("spawned", function() cancel() ffi.C.raise(2) for _ = 1, 9 do tostring(world) end end)
      print(pcall(world.spawn, world, { at = { 85, 5 } }))
      world:step(2)
      print(world:count(), world:tick())]]):format(BUSY)
    assert.matches("^false\t.*interrupted!.*\n3001\t2\n$", shell.run("luajit -e %s", script))
  end)
end)
