local bt = require "throng.tree"
local support = require "tests.lua.support"

local world, agent, log

local function say(word, result)
  return function(_, from)
    log[#log + 1] = word .. from:tick()
    return result
  end
end

local function plant(tree)
  log = {}
  world = support.world(support.square { kinds = { actor = { behavior = tree } } })
  agent = world:spawn { at = { 5, 15 }, kind = "actor" }
end

--- What the tree says in so many ticks, followed by how it ended, if it did.
local function play(tree, ticks)
  plant(bt.selector { bt.sequence { tree, say("yes") }, say("no") })
  world:step(ticks or 30)
  return table.concat(log, " ")
end

describe("a tree", function()
  after_each(support.clean)

  local never = bt.condition(function() return nil end)
  for _, row in ipairs {
    { "sequence", bt.sequence { say("a"), bt.wait(0.1), say("b", false), say("c") }, "a1 b4 no4" },
    { "sequence of arguments", require("throng").tree.sequence(say("a"), say("b")), "a1 b1 yes1" },
    { "selector", bt.selector { never, say("a", false), say("b"), say("c") }, "a1 b1 yes1" },
    { "parallel", bt.parallel { bt.sequence { bt.wait(0.2), say("a") }, say("b") }, "b1 a7 yes7" },
    { "failing parallel", bt.parallel { bt.sequence { bt.wait(0.2), say("a") }, never }, "no1" },
    { "race", bt.parallel { bt.sequence { bt.wait(0.2), say("a") }, bt.wait(0.1), race = true }, "yes4" },
    { "counted loop", bt.loop { say("a"), bt.wait(0.1), times = 3 }, "a1 a4 a7 yes10" },
    { "loop of no waits", bt.loop { say("a", false), say("b"), times = 3 }, "a1 a2 a3 yes3" },
    { "loop until failure", bt.loop { say("a"), never, until_failure = true }, "a1 yes1" },
    { "timeout that comes", bt.timeout(0.1, bt.sequence { bt.wait(0.2), say("a") }), "no4" },
    { "timeout that does not", bt.timeout(0.5, bt.wait(0.1)), "yes4" },
    { "invert and try", bt.sequence { bt.invert(never), bt.try(never), bt.invert(say("a")) }, "a1 no1" },
    { "await that times out", bt.await("bell", { timeout = function() return 0.1 end }), "no4" },
    { "action that waits", bt.action(function(self) return self:walk("east", { timeout = 0.1 }) end), "no4" },
  } do
    it("runs a " .. row[1], function() assert.equal(row[3], play(row[2])) end)
  end

  it("calls a running action on every tick, with its own memory", function()
    local function count(_, _, memory)
      memory.calls = (memory.calls or 0) + 1
      return memory.calls < 3 and "running"
    end
    assert.equal("no5", play(bt.selector { count, count }))
  end)

  it("draws a child by weight", function()
    plant(bt.loop(bt.random { say("a"), say("b"), say("c"), weights = { 3, 0, 1 } }))
    world:step(400)
    local text = table.concat(log)
    assert.near(300, select(2, text:gsub("a", "")), 30)
    assert.same({ 400, 0 }, { #log, select(2, text:gsub("b", "")) })
  end)

  it("is interrupted by an event, and the walk that it gave up stops", function()
    local about_me = { "alarm", about = function(self) return self end }
    assert.equal("", play(bt.interrupt(about_me, bt.walk "east", say("ducks"))))
    world:emit("alarm", "someone else")
    assert.equal("moving", agent:status())
    world:emit("alarm", agent)
    assert.same({ { "ducks30", "yes30" }, "idle" }, { log, agent:status() })
  end)

  it("keeps what it awaited in the agent's data", function()
    play(bt.sequence { bt.await("order", { into = "dish" }), bt.walk(function(self) return self.data.dish end) })
    world:emit("order", "fish")
    assert.equal("fish", agent:goal())
  end)

  it("takes its walk up again after an order from outside", function()
    plant(bt.loop { bt.walk "west", bt.walk "fish", say("there") })
    assert.is_true(support.run_until(world, 10, function() return agent:goal() == "fish" end))
    agent:stop()
    world:step(30)
    assert.equal("idle", agent:status())
    agent:resume()
    world:step()
    assert.equal("fish", agent:goal())
    assert.is_true(support.run_until(world, 20, function() return log[1] end))
  end)

  it("goes no further once an action has removed its agent", function()
    assert.equal("", play(bt.sequence { function(self) self:remove() end, bt.wait(0), say("a") }))
  end)

  it("holds nothing but plain data and agents in its state", function()
    play(bt.interrupt("alarm", bt.parallel { bt.timeout(9, bt.walk "east"), bt.loop(bt.wait(0.3)) }))
    local values = 0
    local function inspect(value)
      values = values + 1
      assert.is_truthy(("number string boolean table"):find(type(value)))
      if type(value) ~= "table" or value == agent then return end
      assert.is_nil(getmetatable(value))
      for _, item in pairs(value) do
        inspect(item)
      end
    end
    inspect(select(2, next(world._scripts)).state)
    assert.is_true(values > 20)
  end)

  it("names the line of a node that is wrong", function()
    support.refuses(function() bt.sequence { bt.wait(1), "fish" } end, "bt.sequence: expected a node or a function")
    support.refuses(function() bt.loop { bt.wait(1), time = 3 } end, "bt.loop", "'time' (did you mean 'times'?)")
    support.refuses(function() bt.walk("fish", { withn = 1 }) end, "bt.walk", "did you mean 'within'?")
    support.refuses(function() bt.interrupt({ "bell", abot = 1 }, bt.wait(1)) end, "did you mean 'about'?")
    support.refuses(function() bt.random { bt.wait(1), weights = { 1, 2 } } end, "one weight")
    support.refuses(function() bt.wait(-1) end, "bt.wait: expected seconds")
    support.refuses(function() play(bt.walk "fsh") end, "no goal or area is named 'fsh' (did you mean 'fish'?)")
    support.refuses(function()
      play(function(self) self:wait(1) end)
    end, "must return the call that waits")
  end)
end)
