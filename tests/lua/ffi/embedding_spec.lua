-- Faults that hosts of other crowd libraries report.
local seeds = require "tests.lua.support.seeds"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

local WANDERERS = [[
local throng = require "throng"
local world = throng.world({
  size = { 60, 60 },
  seed = tonumber(arg[2]),
  obstacles = { throng.circle(30, 30, 4) },
  kinds = { wanderer = { radius = 0.3, speed = 1.4, steering = { wander = 1, avoid_obstacles = 1 } } },
}, { threads = tonumber(arg[1]) })
world:spawn { kind = "wanderer", count = 1000, at = throng.rect(1, 1, 58, 58) }
assert(world:stats().threads == tonumber(arg[1]))
for _ = 1, 3600 do
  world:step()
  print(world:hash())
end
for _, agent in ipairs(world:find()) do
  assert(world:walkable(agent))
end
world:close()
]]

describe("a host", function()
  after_each(support.clean)

  it("gets the same hash on each of 3,600 ticks of 1,000 wanderers, in processes of 1, 2 and 8 threads", function()
    local program, first = support.folder { ["wander.lua"] = WANDERERS } .. "/wander.lua", {}
    for _, threads in ipairs { 1, 2, 8 } do
      local tick = 0
      for hash in shell.run("luajit %s %s %s", program, threads, seeds.vary(11)):gmatch "[^\n]+" do
        tick = tick + 1
        first[tick] = first[tick] or hash
        if hash ~= first[tick] then error(("%d threads differ at tick %d"):format(threads, tick)) end
        assert(hash ~= first[tick - 1], "the hash stands still")
      end
      assert.equal(3600, tick)
    end
  end)

  it("has each of 2,000 scripts and handlers run once, on its own thread, though one raises #threads", function()
    local ffi = require "ffi"
    local symbol = ffi.os == "Windows" and "GetCurrentThreadId" or "pthread_self"
    ffi.cdef(('unsigned long embedding_thread(void) __asm__("%s");'):format(symbol))
    local thread, scripts, handlers, errors = ffi.C.embedding_thread(), {}, {}, {}
    local function note(runs, agent)
      runs[agent.id] = (runs[agent.id] or 0) + (ffi.C.embedding_thread() == thread and 1 or math.huge)
    end
    local world = support.world({
      size = { 120, 120 },
      kinds = { runner = { radius = 0.3, behavior = "errand" } },
      behaviors = {
        errand = function(agent)
          local x, y = agent:position()
          agent:walk { x + 1.5, y }
          note(scripts, agent)
          agent:await "never"
        end,
      },
    }, { threads = 4, on_error = function(message) errors[#errors + 1] = message end })
    world:on("arrived", function() error "a slip" end)
    world:on("arrived", function(_, agent) note(handlers, agent) end)
    world:spawn { kind = "runner", count = 2000, at = require("throng").rect(2, 2, 110, 116) }

    local frame = coroutine.wrap(function()
      while true do
        coroutine.yield(world:update(0.2))
      end
    end)
    for _ = 1, 60 do
      frame()
      collectgarbage()
    end

    for _, agent in ipairs(world:find()) do
      assert.same({ 1, 1 }, { scripts[agent.id], handlers[agent.id] })
    end
    assert.equal(1, #errors)
    support.contains(errors[1], "a slip")
    world:spawn { at = { 60, 60 } }
    world:step()
    assert.equal(2001, world:count())
  end)

  it("may give its own job system to a world that is made in Lua", function()
    local program = [[
      jit.off() -- these callbacks stand in for a C host's
      local throng, ffi, lib = require "throng", require "ffi", require "throng.ffi.library"
      local def, tasks = ffi.new "ThrongWorldDef", 0
      lib.throng_world_def_init(def, ffi.sizeof(def))
      def.threads, def.finish_task = 5, function() os.exit(1) end
      function def.enqueue_task(_, task, argument)
        tasks = tasks + 1
        task(argument)
      end
      local function play(options)
        local world = throng.world({ size = { 30, 10 } }, options)
        world:spawn { at = throng.rect(1, 1, 8, 8), count = 20, goal = { 25, 5 } }
        for _ = 1, 10 do world:update(0.1) end
        local hash, threads = world:hash(), world:stats().threads
        world:close()
        return hash, threads
      end
      local hash, threads = play { host_def = def, pipelined = true }
      print(hash == play { threads = 1 }, threads, tasks >= 10)
    ]]
    assert.equal("true\t5\ttrue\n", shell.run("luajit %s", support.folder { ["host.lua"] = program } .. "/host.lua"))
    for _, wrong in ipairs { {}, io.stdout, require("ffi").new "ThrongWorldDef" } do
      support.refuses(function() require("throng").world({ size = { 5, 5 } }, { host_def = wrong }) end, "host_def")
    end
  end)

  it("may require the binding again while a world is running #threads", function()
    local program = [[
      local function running_world()
        local throng = require "throng"
        local scene = { size = { 30, 10 }, goals = { east = throng.rect(20, 0, 10, 10) } }
        local world = throng.world(scene, { threads = 3, pipelined = true })
        world:spawn { at = throng.rect(1, 1, 8, 8), count = 20, goal = "east" }
        world:on("arrived", function(_, agent) agent:remove() end)
        world:update(0.1)
        return world
      end
      local old = running_world()
      for name in pairs(package.loaded) do
        if name:find "^throng" then package.loaded[name] = nil end
      end
      collectgarbage()
      local new = running_world()
      collectgarbage()
      assert(getmetatable(old) ~= getmetatable(new))
      old:step(100)
      new:step(100)
      assert(old:hash() == new:hash())
      old:step(1000)
      new:step(1000)
      print(old:count(), new:count())
    ]]
    assert.equal("0\t0\n", shell.run("luajit -e %s", program))
  end)
end)
