local support = require "tests.lua.support"
local throng = require "throng"
local record, refuses = support.record, support.refuses

local world, log

local function note(text) log[#log + 1] = text end

before_each(function()
  world, log = support.world(support.square()), {}
end)
after_each(support.clean)

describe("events", function()
  it("of a call are delivered before it returns, with the data in place", function()
    world:on("spawned", function(from, agent) note { from == world, agent.data.name } end)
    world:on("removed", function(_, agent, reason) note { reason, agent:alive(), agent:kind(), agent:position() } end)
    local agent = world:spawn { kind = "guard", at = { 5, 6 }, data = { name = "Ada" } }
    assert.same({ { true, "Ada" } }, log)
    agent:remove()
    assert.same({ "removed", false, "guard", 5, 6 }, log[2])
  end)

  it("caused by a handler follow it in order", function()
    world:on("spawned", function(_, agent)
      note("spawned " .. agent:kind())
      if agent:kind() == "guard" then
        world:spawn { kind = "shopper", at = "lawn" }
        agent:remove()
        note("done")
      end
    end)
    world:on("removed", function(_, agent) note("removed " .. agent:kind()) end)
    world:spawn { kind = "guard", at = "lawn" }
    assert.same({ "spawned guard", "done", "spawned shopper", "removed guard" }, log)
  end)

  it("say who arrived where, and who cannot", function()
    world:obstacle("wall", throng.rect(35, 0, 0.5, 30))
    local arrived, unreachable = record(world, "arrived"), record(world, "unreachable")
    local first, second = world:spawn { at = { 3, 15 }, goal = "west" }, world:spawn { at = { 25, 15 }, goal = "east" }
    world:step(30 * 6)
    assert.same({ 1, 1 }, { #arrived, #unreachable })
    assert.same({ first.id, "west" }, { arrived[1][1].id, arrived[1][2] })
    assert.same({ second.id, "east" }, { unreachable[1][1].id, unreachable[1][2] })
  end)

  it("say who is blocked", function()
    local walls = { throng.rect(10, 0, 4, 4.5), throng.rect(10, 5.5, 4, 4.5) }
    world = support.world { size = { 24, 10 }, obstacles = walls }
    world:body { at = { 12, 5 }, radius = 0.45 }
    local blocked = record(world, "blocked")
    local agent = world:spawn { at = { 8, 5 }, goal = { 20, 5 } }
    assert.is_true(support.run_until(world, 20, function() return #blocked > 0 end))
    assert.same({ agent.id, "blocked" }, { blocked[1][1].id, agent:status() })
  end)

  it("are dropped for an agent that an earlier handler removed", function()
    world:spawn { at = { 3, 12 }, goal = "west" }
    world:spawn { at = { 3, 18 }, goal = "west" }
    for _ = 1, 2 do
      world:on("arrived", function(_, agent)
        note(agent:status())
        for _, other in ipairs(world:find()) do
          other:remove()
        end
      end)
    end
    world:step(30 * 5)
    assert.same({ "arrived" }, log)
  end)

  it("are filtered by kind or tag", function()
    local lists = {
      record(world, "removed", "guard"),
      record(world, "removed", "civilian"),
      record(world, "spawned", { kind = { "guard", "shopper" } }),
      record(world, "spawned", { kind = "guard", tag = "civilian" }),
      record(world, "wave", { tag = "armed" }),
    }
    for _, kind in ipairs { "guard", "shopper", "shopper" } do
      local agent = world:spawn { kind = kind, at = "lawn" }
      world:emit("wave", agent)
      agent:remove()
    end
    world:spawn { at = "lawn" }
    world:emit("wave", "not an agent")
    assert.same({ 1, 2, 3, 0, 1 }, { #lists[1], #lists[2], #lists[3], #lists[4], #lists[5] })
  end)

  it("of a script's own run at once, with every value", function()
    world:on("bell", function(_, ...) note { select("#", ...), ... } end)
    world:emit("bell", 1, nil, "three")
    world:emit("unheard")
    assert.same({ { 3, 1, nil, "three" } }, log)
  end)

  it("stop for a handler that is cancelled, even part-way through a delivery", function()
    local cancel_first, cancel_second
    cancel_first = world:on("spawned", function()
      note("first")
      cancel_first()
      cancel_second()
      world:on("spawned", function() note("new") end)
    end)
    cancel_second = world:on("spawned", function() note("second") end)
    world:on("spawned", function() note("third") end)
    world:spawn { at = "lawn" }
    cancel_first()
    world:spawn { at = "lawn" }
    assert.same({ "first", "third", "third", "new" }, log)
  end)

  it("are not queued while nobody listens", function()
    world:on("spawned", function() end)()
    world:spawn { at = "lawn", count = 5 }
    assert.equal(0, require("throng.ffi.library").throng_world_event_count(world._handle))
    local spawned = record(world, "spawned")
    world:step()
    assert.equal(0, #spawned)
  end)

  it("refuse bad handlers and filters", function()
    refuses(function() world:on("arrived") end, "world:on: handler", "nil")
    refuses(function() world:on(5, print) end, "world:on: event", "5")
    refuses(function() world:on("arrived", print, { kind = "gaurd" }) end, "filter.kind", "did you mean 'guard'")
    refuses(function() world:emit() end, "world:emit", "nil")
  end)
end)

describe("an error in a script", function()
  local function faulty(options)
    local scene = support.square {
      timers = { bell = { after = 0.1 } },
      on = { bell = function() error("cracked") end },
      update = function(from) note(from:tick()) end,
    }
    world = support.world(scene, options)
    world:on("bell", function() note("second handler") end)
  end

  it("is raised from step once the tick's other scripts have run, and the world goes on", function()
    faulty()
    assert.error_matches(function() world:step(10) end, "cracked")
    world:step()
    assert.same({ 1, 2, "second handler", 3, 4 }, log)
  end)

  it("about one agent leaves the handler on for the others, and is told once", function()
    local told = 0
    local on = { spawned = function(_, agent) note(agent.data.purse.gold) end }
    world = support.world(support.square { on = on }, { on_error = function() told = told + 1 end })
    for _, purse in ipairs { { gold = 1 }, false, { gold = 2 }, false } do
      world:spawn { at = { 5, 5 }, data = { purse = purse } }
    end
    assert.same({ { 1, 2 }, 1 }, { log, told })
  end)

  it("stops its handler in a restored run too, but not in one from before it", function()
    local calls = 0
    local function bell()
      calls = calls + 1
      assert(calls > 1, "cracked")
    end
    world = support.world(support.square { on = { bell = bell } }, { on_error = function() end })
    local before = world:save()
    world:emit("bell")
    local after = world:save()
    for expected, bytes in ipairs { after, before } do
      assert(world:restore(bytes))
      world:emit("bell")
      assert.equal(expected, calls)
    end
  end)

  it("goes to on_error with its line and a traceback", function()
    local messages = {}
    faulty { on_error = function(message) messages[#messages + 1] = message end }
    world:step(10)
    assert.same({ 1, 10 }, { #messages, world:tick() })
    support.contains(messages[1], "events_spec.lua:", "cracked", "stack traceback")
  end)

  it("in on_error itself is raised", function()
    faulty { on_error = function() error("worse") end }
    assert.error_matches(function() world:step(10) end, "worse")
  end)

  it("outside a tick is raised from the call that caused the event", function()
    world:on("spawned", function() error("no entry") end)
    world:on("bell", function() error("cracked") end)
    assert.error_matches(function() world:spawn { at = "lawn" } end, "no entry")
    assert.error_matches(function() world:emit("bell") end, "cracked")
    world:step()
    assert.equal(1, world:count())
  end)

  it("in start is raised from throng.world", function()
    local scene = support.square { start = function() error("false start") end }
    assert.error_matches(function() throng.world(scene) end, "false start")
  end)

  it("is what advancing the world from inside it gives", function()
    world:on("bell", function() world:step() end)
    assert.error_matches(function() world:emit("bell") end, "inside its own scripts")
    assert.equal(0, world:tick())
  end)

  it("does no harm to a world driven from a coroutine with forced collections", function()
    world:spawn { at = throng.rect(2, 10, 3, 10), count = 20, goal = "west" }
    world:on("arrived", function(_, agent)
      collectgarbage()
      note(agent.id)
      agent:remove()
    end)
    world:on("removed", function() assert(#log < 5, "from the fifth on") end)
    local failures = 0
    coroutine.wrap(function()
      for _ = 1, 30 * 15 do
        failures = failures + (pcall(world.step, world) and 0 or 1)
      end
    end)()
    assert.same({ 20, 1, 0 }, { #log, failures, world:count() })
  end)
end)
