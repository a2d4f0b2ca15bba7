-- What scripts hold across a save: closures and their variables, the host's code, and what the hash makes of them.
local permanents = require "throng.save.permanents"
local support = require "tests.lua.support"
local throng = require "throng"

local function square(keys, options) return support.world(support.square(keys), options) end

--- A world with one agent of that behaviour, two ticks on.
local function playing(behavior, options)
  local world = square({ behaviors = { quest = behavior } }, options)
  world:spawn { at = { 5, 5 }, behavior = "quest" }
  world:step(2)
  return world
end

local function data_after_rollback(behavior, options)
  local world = playing(behavior, options)
  assert(world:restore(world:save()))
  world:step(30)
  return world.data
end

describe("a variable that closures share", function()
  after_each(support.clean)

  it("is not taken for a constant by the compiler after a restore", function()
    local function counter()
      local count = 0
      return function()
        count = count + 1
        return count
      end
    end
    local data = data_after_rollback(function(agent, world)
      local count = counter()
      agent:wait(0.5)
      for _ = 1, 5000 do
        world.data.count = count()
      end
    end, { watchdog = false })
    assert.equal(5000, data.count)
  end)

  it("is still shared with an iterator that is a coroutine", function()
    local data = data_after_rollback(function(agent, world)
      local price = 1
      for asked in
        coroutine.wrap(function()
          for _ = 1, 4 do
            coroutine.yield(price)
          end
        end)
      do
        table.insert(world.data, asked)
        agent:wait(0.1)
        price = 2 * price
      end
    end)
    assert.same({ 1, 2, 4, 8 }, data)
  end)

  it("is shared with the closures that a handler makes before its own script goes on", function()
    local data = data_after_rollback(function(agent, world)
      local count = 0
      world:on("restored", function()
        world:on("bell", function() count = count + 1 end)
      end)
      agent:wait(0.5)
      world:emit "bell"
      world.data.count = count
    end)
    assert.equal(1, data.count)
  end)

  it("does not keep a world that has been dropped", function()
    local function quest(agent, world)
      local function rest() world.data.rested = agent:wait(9) end
      rest()
    end
    local bytes, held = playing(quest):save(), setmetatable({}, { __mode = "k" })
    for _ = 1, 5 do
      local world = throng.world(support.square { behaviors = { quest = quest } }, { threads = 1 })
      assert(world:restore(bytes))
      held[world] = true
      world:close()
    end
    for _ = 1, 4 do
      jit.flush() -- a trace may have a world among its constants
      collectgarbage()
    end
    assert.is_true(next(held) == nil)
  end)

  it("is no reason to save what was in its slot before it", function()
    local data = data_after_rollback(function(agent, world)
      do
        local thread = coroutine.create(type)
        world.data.status = coroutine.status(thread)
        agent:wait(0.1)
      end
      local function sum(n) return n > 0 and n + sum(n - 1) or 0 end
      world.data.sum = sum(3)
    end)
    assert.equal(6, data.sum)
  end)
end)

describe("a table of the host's functions", function()
  after_each(support.clean)

  it("is the same one at every hash, and after a restore", function()
    local errands = { done = 0 }
    function errands:run(agent)
      agent:wait(0.5)
      self.done = self.done + 1
    end
    local world = playing(setfenv(loadstring "Errands:run(...)", { Errands = errands }))
    local bytes = world:save()
    assert.equal(bytes, world:save())
    assert(world:restore(bytes))
    world:step(30)
    assert.equal(1, errands.done)
  end)
end)

describe("a behaviour that is given in place", function()
  after_each(support.clean)

  it("is not mistaken for the one that a rollback has undone", function()
    local world = square()
    local agent = world:spawn { at = { 5, 5 } }
    local before, saves = world:save(), {}
    for order = 1, 4 do
      assert(world:restore(before))
      agent:set { behavior = function() world.data.order = order end }
      saves[order] = world:save()
    end
    for order = 4, 2, -1 do
      assert(world:restore(saves[order]))
      world:step()
      assert.equal(order, world.data.order)
    end
  end)

  it("has the same hash whenever the collector runs", function()
    local function hash(collect)
      local function flee(agent) agent:wait(9) end
      local ways = { flee = flee }
      local world = square {
        behaviors = {
          one = function(agent) agent:set { behavior = flee } end,
          other = function(agent) agent:set { behavior = ways.flee } end,
        },
      }
      collectgarbage "stop"
      world:spawn { at = { 5, 5 }, behavior = "one" }
      world:step(2)
      world:find()[1]:set { behavior = "other" }
      world:spawn { at = { 9, 5 }, behavior = function() end }
      if collect then collectgarbage() end
      world:step(2)
      collectgarbage "restart"
      return world:hash()
    end
    assert.equal(hash(false), hash(true))
  end)
end)

describe("a link's script that a replaced scene gave", function()
  after_each(support.clean)

  local function level(keys)
    keys.obstacles = { throng.rect(10, 0, 1, 30) }
    return support.square(keys)
  end
  local function fence(leap) return { type = "jump", from = { 9, 5 }, to = { 12, 5 }, duration = 2, script = leap } end
  local vault = throng.tree.wait(4)

  local function played()
    local world = support.world(level { on = { bell = function(own) own:link("fence", fence(vault)) end } })
    world:emit "bell"
    assert(world:apply(level {}))
    collectgarbage()
    return world, world:spawn { at = { 8, 5 }, goal = "east" }
  end

  local function seconds_on_fence(world)
    local agent, ticks = world:find()[1], 0
    support.run_until(world, 12, function() ticks = ticks + (agent:floor() == "fence" and 1 or 0) end)
    return ticks / throng.ticks_per_second
  end

  it("goes on in a new world whose host has given the same code", function()
    local world, agent = played()
    assert.is_true(support.run_until(world, 8, function() return agent:floor() == "fence" end))
    world:step(30)
    local fresh = support.world(level {})
    fresh:link("fence", fence(vault))
    assert(fresh:restore(world:save()))
    assert.equal(world:hash(), fresh:hash())
    assert.equal(seconds_on_fence(world), seconds_on_fence(fresh))
    assert.equal(world:hash(), fresh:hash())
  end)

  it("is reported by a world that lacks it, where the link then takes its own time", function()
    local told = {}
    local fresh = support.world(level {}, { on_error = function(message) told[#told + 1] = message end })
    assert(fresh:restore(played():save()))
    support.contains(told[1], "links.fence.script", "this world does not have it")
    assert.near(2, seconds_on_fence(fresh), 0.1)
    assert.equal(1, #told)
  end)
end)

describe("the hashes of peers", function()
  after_each(support.clean)

  it("agree on a table that has other tables as both its keys and its values", function()
    local function hash()
      local world, set = square(), {}
      for i = 1, 20 do
        set[i] = { i }
        set[set[i]] = i
      end
      world.data.set = set
      return world:hash()
    end
    assert.equal(hash(), hash())
  end)

  local function peers(behaviors)
    local one, other = square { behaviors = behaviors }, square { behaviors = behaviors }
    return one, other, function(action, ...)
      action(one, ...)
      action(other, ...)
    end
  end

  it("agree once a wait has ended between ticks, though only one has restored", function()
    local one, other, both = peers { listen = function(agent) agent:await "bell" end, idle = function(a) a:wait(9) end }
    both(one.spawn, { at = { 5, 5 }, behavior = "listen" })
    both(one.spawn, { at = { 7, 5 }, behavior = "idle" })
    both(one.step, 2)
    both(one.emit, "bell")
    assert(one:restore(one:save()))
    both(function(world) world:find()[2]:remove() end)
    assert.equal(one:hash(), other:hash())
  end)

  it("agree once a key is taken out of a table that a restored script goes through", function()
    local one, other, both = peers {
      rounds = function(agent, world)
        world.data.stops = { 1, 2, 3 }
        for _ in pairs(world.data.stops) do
          agent:wait(9)
        end
      end,
    }
    both(one.spawn, { at = { 5, 5 }, behavior = "rounds" })
    both(one.step, 2)
    assert(one:restore(one:save()))
    both(function(world) world.data.stops[3] = nil end)
    assert.equal(one:hash(), other:hash())
  end)
end)

describe("a patch", function()
  after_each(support.clean)

  local SCENE = [[
    local STOPS = { 1, 2 }
    local function pay(world, key) world.data[key] = (world.data[key] or 0) + 1 end
    function rest(agent) agent:wait(0.5) end
    local function quest(agent, world)
      pay(world, "quest")
      for _ in ipairs(STOPS) do rest(agent) end
    end
    return { size = { 9, 9 }, behaviors = { quest = quest }, start = function(world)
      world:spawn { at = { 2, 2 }, behavior = "quest" }
      world:spawn { at = { 4, 2 }, behavior = function(agent)
        for _ in ipairs(STOPS) do agent:wait(0.25) end
        pay(world, "given")
      end }
    end }]]

  --- The world that has played the scene for five ticks, and a new one of the patched scene.
  local function patched(old, new)
    local path = support.folder { ["scene.lua"] = SCENE } .. "/scene.lua"
    local world = support.world(path)
    world:step(5)
    support.write(path, (SCENE:gsub(old, new)))
    return world, support.world(path)
  end

  it("that adds a local to the file restarts nothing, on a restore or a reload", function()
    local world, loaded = patched("local STOPS", "local unused = {} local STOPS")
    assert(loaded:restore(world:save()))
    assert(world:reload())
    for _, each in ipairs { world, loaded } do
      each:step(60)
      assert.same({ quest = 1, given = 1 }, each.data)
    end
  end)

  it("restarts a behaviour that start gives in place, if it has rewritten it", function()
    local world, loaded = patched("0.25", "0.3")
    local restarted = support.record(loaded, "restarted")
    assert(loaded:restore(world:save()))
    loaded:step(60)
    assert.same({ { quest = 1, given = 1 }, 1, {} }, { loaded.data, #restarted, loaded:faults() })
  end)

  it("does not keep the scene before it through a global", function()
    local world = patched("0%.5", "0.6")
    local held = setmetatable({ [rawget(_G, "rest")] = true }, { __mode = "k" })
    assert(world:reload())
    support.clean()
    for _ = 1, 4 do
      jit.flush()
      collectgarbage()
    end
    assert.is_true(next(held) == nil)
  end)

  it("that has been reloaded leaves the hash the same across a restore", function()
    local world = patched("0%.5", "0.6")
    assert(world:reload())
    local before = world:hash()
    assert(world:restore(world:save()))
    assert.equal(before, world:hash())
    assert(world:restore(world:save()))
  end)
end)

describe("a save in a handler", function()
  after_each(support.clean)

  it("holds the rest of the event's handlers, whichever the host has set", function()
    local scene = {
      timers = { bell = { after = 0.2 } },
      behaviors = {
        clerk = function(_, world)
          world:on("bell", function() world.data.paid = (world.data.paid or 0) + 1 end)
        end,
      },
    }
    local world, bytes = square(scene), nil
    world:on("bell", function() bytes = world:save() end)
    local heard_later = support.record(world, "bell")
    world:spawn { at = { 5, 5 }, behavior = "clerk" }
    world:step(10)
    assert(world:restore(bytes))
    assert.same({ 1, 2 }, { world.data.paid, #heard_later })
    local loaded = square(scene)
    assert(loaded:restore(bytes))
    assert.equal(1, loaded.data.paid)
  end)

  it("in start counts the handlers that it goes on to set as its own", function()
    local bytes
    local scene = {
      start = function(world)
        world:on("bell", type)
        bytes = world:save()
        world:on("drum", type)
      end,
    }
    local plain, loaded = square(scene), square(scene)
    assert(loaded:restore(bytes))
    assert.equal(plain:hash(), loaded:hash())
  end)
end)

describe("a forged snapshot", function()
  after_each(support.clean)

  it("is refused where a list of the binding's has a metatable", function()
    local forger, world = square(), square()
    forger._departed = setmetatable({}, { __index = error })
    local restored, message = world:restore(forger:save())
    assert.is_nil(restored)
    support.contains(message, "the list of removed agents")
  end)

  it("can name no function of throng's that opens a file", function()
    local world = square()
    for _, name in ipairs { "world", "recording", "map", "read_file", "write_file" } do
      assert.is_nil(permanents.path(permanents.library, throng[name]), name)
    end
    for _, name in ipairs { "apply", "reload", "record", "play" } do
      assert.is_nil(permanents.path(permanents.library, world[name]), name)
    end
  end)
end)
