-- Scripts across a save: what goes on, what starts again, and what is refused.
local bt = require "throng.tree"
local support = require "tests.lua.support"
local throng = require "throng"

local function square(keys, options) return support.world(support.square(keys), options) end

local function pay(_, world) world.data.gold = (world.data.gold or 0) + 1 end

--- A world with one agent of that behaviour, ten ticks on.
local function playing(behavior, options)
  local world = square({ behaviors = { quest = behavior } }, options)
  local agent = world:spawn { at = { 5, 5 }, behavior = "quest" }
  world:step(10)
  return world, agent
end

local function quest(agent, world)
  pay(agent, world)
  agent:wait(1)
  world.data.done = world:tick()
end

describe("a function that is saved", function()
  after_each(support.clean)

  it("tells where it waits, in a new world", function()
    local world, agent = playing(quest)
    local loaded = square { behaviors = { quest = quest } }
    assert(loaded:restore(world:save()))
    assert.same(agent:script(), loaded:agent(agent.id):script())
  end)

  it("makes the call that it was held at once it is resumed", function()
    local scene = {
      behaviors = {
        quest = function(agent, world)
          world:emit("halt", agent)
          world.data.outcome = agent:walk(8, 5, { within = 1 })
        end,
      },
      on = { halt = function(_, agent) agent:stop() end },
    }
    local world, loaded = square(scene), square(scene)
    local id = world:spawn({ at = { 5, 5 }, behavior = "quest" }).id
    world:step(3)
    assert(loaded:restore(world:save()))
    loaded:agent(id):script()
    assert(loaded:restore(loaded:save()))
    loaded:agent(id):resume()
    loaded:step(150)
    assert.equal("arrived", loaded.data.outcome)
  end)

  it("starts again, with an event, if its code or a helper's has changed", function()
    local function with_helper(helper)
      return function(agent, world)
        quest(agent, world)
        helper(agent)
      end
    end
    local world, agent = playing(with_helper(function(walker) walker:wait(1) end))
    for gold, helper in ipairs { function(walker) walker:wait(1) end, function(walker) walker:wait(2) end } do
      local loaded = square { behaviors = { quest = with_helper(helper) } }
      local restarted = support.record(loaded, "restarted")
      assert(loaded:restore(world:save()))
      loaded:step(5)
      assert.equal(gold, loaded.data.gold)
      assert.same(gold == 2 and { { loaded:agent(agent.id), "quest" } } or {}, restarted)
    end
  end)

  it("stays dead after an error, until the scene is mended", function()
    local function broken(agent, world)
      pay(agent, world)
      error "no errand"
    end
    local quiet = { on_error = function() end }
    local bytes = playing(broken, quiet):save()
    for gold, behavior in ipairs { broken, quest } do
      local loaded = square({ behaviors = { quest = behavior } }, quiet)
      assert(loaded:restore(bytes))
      loaded:step(5)
      assert.equal(gold, loaded.data.gold)
    end
  end)

  local function with_thread(agent, world)
    pay(agent, world)
    local thread = coroutine.create(pay)
    agent:wait(1)
    return coroutine.status(thread)
  end
  local WAITING_LINE = debug.getinfo(with_thread, "S").linedefined + 3

  it("is refused, by name and line, if it cannot be resumed", function()
    local world = playing(with_thread)
    local before = world:hash()
    support.refuses(
      function() world:save() end,
      "'quest'",
      "a coroutine that has not begun",
      "_spec.lua:" .. WAITING_LINE,
      "throng.restartable"
    )
    assert.equal(before, world:hash())
    world = playing(function(agent)
      return setmetatable({}, { __index = function() agent:wait(1) end }).key .. ""
    end)
    support.refuses(function() world:save() end, "'quest'", "metamethod")
  end)

  it("is not refused for a variable that it will not read again", function()
    local world = playing(function(agent, world)
      local thread = coroutine.create(pay)
      coroutine.resume(thread, agent, world)
      agent:wait(1)
    end)
    assert(world:restore(world:save()))
    world:step(5)
    assert.equal(1, world.data.gold)
  end)

  it("starts again in that case if it is marked, and otherwise goes on", function()
    for gold, behavior in ipairs { function(...) quest(...) end, function(...) with_thread(...) end } do
      local world = playing(throng.restartable(behavior))
      local restarted = support.record(world, "restarted")
      assert(world:restore(world:save()))
      world:step(5)
      assert.same({ gold, gold - 1 }, { world.data.gold, #restarted })
    end
  end)

  it("cannot be made to call what the scene's code does not lead to", function()
    local world = playing(function(agent) os.getenv(agent:wait(1) or "HOME") end)
    support.refuses(function() world:save() end, "a function that the scene's code does not lead to")
  end)

  it("goes on inside a module of the host's", function()
    package.loaded.errands = { run = quest }
    finally(function() package.loaded.errands = nil end)
    local errands = require "errands"
    local world = playing(function(agent, world) errands.run(agent, world) end)
    assert(world:restore(world:save()))
    world:step(30)
    assert.same({ gold = 1, done = 31 }, world.data)
  end)

  it("goes on as a goal's script", function()
    local scene = { goals = { well = { shape = throng.rect(4, 4, 2, 2), script = quest } } }
    scene.behaviors = { thirst = function(agent, world) world.data.outcome = agent:use "well" end }
    local world, loaded = square(scene), square(scene)
    world:spawn { at = { 5, 5 }, behavior = "thirst" }
    assert.is_true(support.run_until(world, 5, function() return world.data.gold end))
    assert(loaded:restore(world:save()))
    world:step(60)
    loaded:step(60)
    assert.same({ 1, "arrived" }, { loaded.data.gold, loaded.data.outcome })
    assert.equal(world:hash(), loaded:hash())
  end)
end)

describe("a tree that is saved", function()
  after_each(support.clean)

  for _, node in ipairs { "sequence", "parallel" } do
    it("comes back from 1,000 levels of " .. node .. ", and is refused with more", function()
      local tree = bt.wait(5)
      for _ = 2, 1000 do
        tree = bt[node] { tree }
      end
      local world = playing(tree)
      local hash = world:hash()
      assert(world:restore(world:save()))
      assert.equal(hash, world:hash())
      local deeper = playing(bt[node] { tree })
      support.refuses(function() deeper:save() end, "over 1000 levels")
    end)
  end
end)

describe("what a script gives or sets", function()
  after_each(support.clean)

  local function scene()
    local cancel_first
    return {
      timers = { bell = { every = 0.5 }, hush = { after = 1.2 } },
      on = { hush = function() cancel_first() end },
      start = function(world)
        local rings = 0
        cancel_first = world:on("bell", function() rings = rings + 1 end)
        world:on("bell", function() world.data.rings = rings end)
        world:goal("well", { shape = throng.rect(4, 4, 2, 2), script = function(...) quest(...) end })
        world:spawn { at = { 5, 5 }, behavior = bt.sequence { bt.wait(0.8), bt.use "well", pay } }
        world:spawn {
          at = { 9, 5 },
          behavior = function(agent)
            world:on("bell", function() pay(agent, world) end)
            agent:wait(1.6)
            world.data.heard = rings
          end,
        }
      end,
    }
  end

  it("comes back in a new world, once, and shares its variables as before", function()
    local world, loaded = square(scene()), square(scene())
    world:step(20)
    assert(loaded:restore(world:save()))
    world:step(100)
    loaded:step(100)
    assert.same({ 2, 2, 10 }, { loaded.data.rings, loaded.data.heard, loaded.data.gold })
    assert.equal(world:hash(), loaded:hash())
    assert.same({}, loaded:faults())
  end)

  it("is undone by a rollback to before it, while the host's handlers stay", function()
    local world = square {
      behaviors = {
        quest = function(agent, world)
          world:on("bell", function() pay(agent, world) end)
        end,
      },
    }
    world:spawn { at = { 5, 5 }, behavior = "quest" }
    local bytes, heard = world:save(), support.record(world, "bell")
    world:step(2)
    assert(world:restore(bytes))
    world:emit "bell"
    assert.same({ 1 }, { #heard, world.data.gold })
  end)

  it("is refused if it holds what cannot be saved", function()
    local world = square {
      start = function(world)
        local thread = coroutine.create(pay)
        world:on("bell", function() coroutine.resume(thread) end)
      end,
    }
    support.refuses(function() world:save() end, "the handler of 'bell'", "a coroutine that has not begun")
  end)

  it("ends with its agent", function()
    local world, agent = playing(function(agent, world)
      world:on("removed", function() pay(agent, world) end)
    end)
    agent:remove()
    world:spawn({ at = { 5, 5 } }):remove()
    assert.equal(1, world.data.gold)
  end)
end)

describe("a behaviour that the host gives in place", function()
  after_each(support.clean)

  it("is the very same after a rollback, though its agent was removed", function()
    local world, entities = square(), { {}, {} }
    for i, entity in ipairs(entities) do
      local function errand(agent)
        agent:wait(0.5)
        entity.done = agent.id
      end
      entity.id = world:spawn({ at = { 5 * i, 5 }, behavior = errand }).id
    end
    world:step(5)
    local bytes = world:save()
    for _, agent in ipairs(world:find()) do
      agent:remove()
    end
    collectgarbage()
    assert(world:restore(bytes))
    world:step(20)
    assert.same({ entities[1].id, entities[2].id }, { entities[1].done, entities[2].done })
  end)

  it("goes on in a new world that has been given it, and is told of in any other", function()
    local told = {}
    local world, given, other = square(), square(), square({}, { on_error = function(text) told[#told + 1] = text end })
    world:spawn { at = { 5, 5 }, behavior = quest }
    given:spawn { at = { 5, 5 }, behavior = quest }
    world:step(10)
    assert(given:restore(world:save()))
    assert(other:restore(world:save()))
    given:step(30)
    assert.same({ gold = 1, done = 31 }, given.data)
    assert.same(told, other:faults())
    support.contains(told[1], "given in place", "name it in the scene's behaviors")
  end)

  it("is let go of once it is only in old saves", function()
    local world, held = square(), setmetatable({}, { __mode = "k" })
    for _ = 1, 10 do
      local entity = { 9 }
      local agent = world:spawn { at = { 5, 5 }, behavior = function(agent) agent:wait(entity[1]) end }
      held[entity] = true
      world:save()
      agent:remove()
      world:step(61 * 30)
    end
    collectgarbage()
    collectgarbage()
    local count = 0
    for _ in pairs(held) do
      count = count + 1
    end
    assert.is_true(count <= 5, count .. " are kept")
  end)

  it("is found for a goal, though another restore has taken the goal away", function()
    local world, loaded = square(), square()
    local without = loaded:save()
    for _, each in ipairs { world, loaded } do
      each:goal("till", { shape = throng.rect(7, 4, 2, 2), spots = { { 8, 5 } }, script = pay })
    end
    assert(loaded:restore(without))
    assert(loaded:restore(world:save()))
    loaded:spawn { at = { 5, 5 }, behavior = function(agent) agent:use "till" end }
    loaded:step(10 * 30)
    assert.equal(1, loaded.data.gold)
  end)
end)

describe("a save from inside a script", function()
  after_each(support.clean)

  --- Every script notes that it ran, may save, and notes that it went on. The save is made at the nth chance.
  local function scene(control)
    local function chance(world, where)
      table.insert(world.data.log, where .. " " .. world:tick())
      control.chances = control.chances + 1
      if control.chances == control.save_at then control.bytes = world:save() end
      table.insert(world.data.log, world:random())
    end
    local function noting(where)
      return function(world) chance(world, where) end
    end
    return {
      size = { 20, 10 },
      areas = { yard = throng.rect(0, 0, 6, 10) },
      timers = { bell = { every = 0.1 }, drum = { every = 0.1 } },
      kinds = { visitor = {} },
      spawners = { door = { kind = "visitor", at = "yard", burst = 2, every = 0.1 } },
      on = {
        spawned = noting "spawned",
        removed = function(world, agent) chance(world, "removed " .. agent:kind() .. tostring(agent.data.mark)) end,
        bell = function(world)
          world:emit("echo", 1, nil)
          chance(world, "bell")
        end,
        echo = noting "echo",
        drum = noting "drum",
      },
      update = noting "update",
      behaviors = {
        crier = function(agent, world)
          for _ = 1, 2 do
            chance(world, "crier")
            local visitor = world:spawn { kind = "visitor", at = { 10, 5 }, data = { mark = 1 } }
            world:emit("news", visitor)
            visitor:remove()
            agent:wait(0)
          end
          agent:remove()
          chance(world, "gone")
        end,
        hearer = function(agent, world)
          while true do
            chance(world, "heard " .. agent:await("news").id)
            chance(world, "echoed " .. agent:await "echo")
          end
        end,
        tree = bt.loop {
          function(_, world) chance(world, "action") end,
          function(_, world) world:emit("echo", 2) end,
          times = 3,
        },
      },
      start = function(world)
        world.data.log = {}
        for _, event in ipairs { "echo", "news", "spawned" } do
          world:on(event, function() chance(world, "second " .. event) end)
        end
        for i, behavior in ipairs { "hearer", "hearer", "crier", "tree" } do
          world:spawn { kind = "visitor", at = { 10 + i, 2 }, behavior = behavior }
        end
      end,
    }
  end

  it("goes on exactly as the unsaved run does, wherever it is made", function()
    local control = { chances = 0 }
    local plain = support.world(scene(control))
    local in_start = control.chances
    plain:step(4)
    assert.is_true(control.chances > 50)
    for save_at = 1, control.chances do
      local saving = { chances = 0, save_at = save_at }
      local played = support.world(scene(saving))
      played:step(4)
      assert.equal(plain:hash(), played:hash())
      local loaded = support.world(scene { chances = 0 })
      assert(loaded:restore(saving.bytes))
      assert.equal(save_at <= in_start, loaded:tick() == 0)
      loaded:step(4 - loaded:tick())
      assert.same(plain.data.log, loaded.data.log, "saved at chance " .. save_at)
      assert.equal(plain:hash(), loaded:hash(), "saved at chance " .. save_at)
      played:close()
      loaded:close()
    end
  end)

  it("lets a handler try something and take it back", function()
    local world = square {
      update = function(world)
        local bytes = world:save()
        world.data.tried = true
        assert(world:restore(bytes))
        pay(nil, world)
      end,
    }
    world:step(3)
    assert.same({ gold = 3 }, world.data)
  end)

  it("can be written straight to a file", function()
    local path = support.folder {} .. "/autosave"
    local keys = { timers = { autosave = { after = 0.1 }, wages = { after = 0.1 } }, on = {} }
    function keys.on.autosave(world)
      local file = assert(io.open(path, "wb"))
      file:write(world:save())
      file:close()
    end
    function keys.on.wages(world) pay(nil, world) end
    square(keys):step(5)
    local loaded, file = square(keys), assert(io.open(path, "rb"))
    assert(loaded:restore(file:read "*a"))
    file:close()
    assert.same({ 3, 1 }, { loaded:tick(), loaded.data.gold })
  end)
end)

describe("a table of the scene's that is put in data", function()
  after_each(support.clean)

  it("stays the one that the scene's code has", function()
    local function scene()
      local state, CALM = { gold = 0 }, { "calm" }
      return {
        start = function(world)
          world.data.state, world.data.mood = state, CALM
        end,
        update = function(world) state.gold = state.gold + (world.data.mood == CALM and 1 or 0) end,
      }
    end
    local world, loaded = square(scene()), square(scene())
    world:step(5)
    assert(loaded:restore(world:save()))
    loaded:step(5)
    assert.equal(10, loaded.data.state.gold)
  end)
end)

describe("the hash", function()
  after_each(support.clean)

  local function hash(change)
    local world = square {
      timers = { closing = { after = change.closing or 60 } },
      behaviors = {
        stay = bt.wait(change.stay or 600),
        count = function(agent, world)
          local left = world.data.laps
          world.data.laps = nil
          agent:wait(600)
          return left
        end,
      },
    }
    world.data.gold, world.data.laps = change.gold, change.laps or 1
    world:spawn { at = { 5, 5 }, data = { health = change.health }, behavior = change.behavior or "stay" }
    world:spawn { at = { 9, 5 }, behavior = "count" }
    world:step(3)
    return world:hash()
  end

  for key, value in pairs { gold = 5, health = 1, behavior = "count", closing = 2, stay = 5, laps = 2 } do
    it("tells of a difference in " .. key, function() assert.are_not.equal(hash {}, hash { [key] = value }) end)
  end

  it("is not changed by looking at data, and takes what no save could", function()
    local world = square()
    local agent = world:spawn { at = { 5, 5 } }
    world.data.by, world.data.print = { [{}] = 1, [{}] = 2 }, print
    local before = world:hash()
    assert.same({}, agent.data)
    assert.equal(before, world:hash())
  end)
end)
