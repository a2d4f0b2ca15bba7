-- Behaviours as coroutines: the calls that wait, who is in control, and the events for areas.
local support = require "tests.lua.support"
local throng = require "throng"

local world, log

local function note(...) log[#log + 1] = select("#", ...) > 1 and { ... } or ... end

--- An agent at (5, 15) that runs the function.
local function actor(behavior, keys)
  log = {}
  keys = keys or {}
  keys.behaviors = { act = behavior }
  world = support.world(support.square(keys))
  return world:spawn { at = { 5, 15 }, behavior = "act" }
end

local function run_until_noted(count, seconds)
  assert.is_true(support.run_until(world, seconds or 30, function() return #log >= count end))
end

describe("a behaviour", function()
  after_each(support.clean)

  it("starts after the next tick, walks, and waits for whole ticks", function()
    local agent = actor(function(self, from)
      note(from:tick())
      note(self:walk("fish"))
      local arrived = from:tick()
      self:wait(0.1)
      note(from:tick() - arrived)
      self:wait(0)
      coroutine.yield()
      note(from:tick() - arrived)
    end)
    run_until_noted(4)
    assert.same({ 1, "arrived", 3, 5 }, log)
    assert.is_true(support.distance(agent, 20, 15) < 2)
    assert.equal("act", agent:get("behavior"))
  end)

  it("is told of each way that a walk can end", function()
    local agent = actor(function(self, from)
      note(self:walk("east", { timeout = 1 }), self:status())
      note(self:walk(35, 25), self:walk(35, 25))
      local other = from:spawn { at = { 25, 15 } }
      from:on("bell", function() other:remove() end)
      note(self:walk(other), self:walk(other), other:walk("fish"))
      note(self:walk({ 20, 15 }, { within = 5 }))
    end, {
      obstacles = { throng.line { 32, 22, 38, 22, 38, 28, 32, 28, 32, 22, width = 0.3 } },
      timers = { bell = { after = 6 } },
    })
    run_until_noted(4)
    assert.same({ { "timeout", "idle" }, { "unreachable", "unreachable" }, { "gone", "gone", "gone" }, "arrived" }, log)
    assert.near(5, support.distance(agent, 20, 15), 0.6)
  end)

  it("awaits events, and misses none of those that come together", function()
    local agent = actor(function(self)
      note(self:await("bell"))
      for _ = 1, 2 do
        note(self:await("price", { about = "fish" }))
      end
      note(self:await("never", { timeout = 0.5 }))
    end)
    world:step()
    world:emit("bell")
    world:emit("price", "bread", 1)
    world:emit("price", "fish", 2)
    world:emit("price", agent, "fish")
    world:step(15)
    assert.same({ true, { "fish", 2 }, { agent, "fish" }, { nil, "timeout" } }, log)
  end)

  it("awaits the events of another agent, until that one is gone", function()
    local other
    actor(function(self)
      note(self:await("entered", { about = other }))
      note(self:await("left", { about = other }))
      note(self:await("entered", { about = other }))
    end)
    other = world:spawn { at = { 10, 18 }, goal = "lawn" }
    run_until_noted(1)
    other:remove()
    world:step(2)
    assert.same({ { other, "lawn" }, { other, "lawn" }, { nil, "gone" } }, log)
  end)

  it("hears the answer to its own event, and a rally of them cannot hold up a tick", function()
    local function rally(mine, theirs)
      return function(self, from)
        while true do
          from:emit(mine)
          note(self:await(theirs))
        end
      end
    end
    actor(rally("ping", "pong"))
    world:spawn { at = { 8, 15 }, behavior = rally("pong", "ping") }
    world:step(2)
    assert.is_true(#log >= 4 and #log < 40)
  end)

  it("runs for those whom a spawner makes, oldest first, and ends with its agent", function()
    actor(function(self)
      while true do
        note(self.id)
        self:wait(1)
      end
    end, {
      kinds = { guard = { behavior = "act" } },
      spawners = { watch = { kind = "guard", at = "lawn", burst = 3, rate = 1000 } },
    })
    world:step()
    assert.same({ 1, 2, 3, 4 }, log)
    world:agent(2):remove()
    world:step(30)
    assert.same({ 1, 2, 3, 4, 1, 3, 4 }, log)
  end)

  it("is replaced by set, and without one the routine goes on", function()
    local agent = actor(function(self) note(self:walk("east")) end)
    agent:set { routine = { visit = "west", linger = 60 }, behavior = "act" }
    world:step(5)
    assert.equal("east", agent:goal())
    world:set(nil, { behavior = function(self) self:walk("fish") end })
    world:step()
    assert.equal("fish", agent:goal())
    agent:set { behavior = false }
    assert.same({ "west", {} }, { agent:goal(), log })
    assert.is_nil(agent:get("behavior"))
  end)

  it("goes no further than its next wait once it has replaced itself", function()
    local agent = actor(function(self)
      self:set { behavior = function() note("second") end }
      self:walk("east")
      note("first")
    end)
    world:step(5)
    assert.same({ { "second" }, "idle" }, { log, agent:status() })
  end)

  it("is suspended by an order from outside, until resume", function()
    local agent = actor(function(self)
      note(self:walk("east"))
      note(self:walk("fish"))
    end)
    world:step(5)
    agent:resume()
    assert.equal("east", agent:goal())
    agent:go("west")
    world:step(30 * 6)
    assert.same({ {}, "arrived" }, { log, agent:status() })
    agent:resume()
    run_until_noted(2)
    assert.same({ "interrupted", "arrived" }, log)
  end)

  it("is suspended by its own event's handler, a new routine, or another behaviour", function()
    local agent = actor(function(self, from)
      from:emit("alarm", self)
      while true do
        note(self:walk("east"))
      end
    end, { on = { alarm = function(_, who) who:go("west") end } })
    for _, case in ipairs {
      { "west", function() end },
      { "fish", function() agent:set { routine = { visit = "fish" } } end },
      {
        "lawn",
        function()
          world:spawn { at = { 30, 20 }, behavior = function() agent:walk("lawn") end }
        end,
      },
    } do
      case[2]()
      world:step(3)
      assert.equal(case[1], agent:goal())
      agent:resume()
      world:step()
      assert.equal("east", agent:goal())
    end
    assert.same({ "interrupted", "interrupted" }, log)
  end)

  it("goes on when its agent is released", function()
    local agent = actor(function(self) note(self:walk("east")) end)
    world:step()
    agent:pin()
    agent:go("west")
    world:step()
    agent:release()
    world:step()
    assert.same({ { "interrupted" }, "idle" }, { log, agent:status() })
  end)

  it("is refused when it is unknown, and so is a wait outside one", function()
    local agent = actor(function() end)
    support.refuses(function() agent:set { behavior = "acct" } end, "no behaviour is named 'acct'", "'act'")
    support.refuses(function() agent:set { behavior = 3 } end, "a function or a tree")
    support.refuses(function() agent:walk("fish") end, "agent:walk: only a behaviour can wait")
    support.refuses(
      function() throng.world(support.square { kinds = { a = { behavior = "x" } } }) end,
      "kinds.a.behavior"
    )
    support.refuses(function()
      agent:set { behavior = function(self) self:walk("fish", { timout = 1 }) end }
      world:step()
    end, "agent:walk: timout: unknown key")
  end)

  it("gives the same run at any frame rate, pipelined or not #threads", function()
    local function roam(self, from)
      while true do
        self:walk(from:random(2, 38), from:random(10, 20), { timeout = 2 })
        self:wait { 0, 1 }
      end
    end
    local hashes = {}
    for i, rate in ipairs { 30, 144 } do
      world = support.world(support.square(), { threads = i, pipelined = i == 2 })
      world:spawn { at = "lawn", count = 40, behavior = roam }
      for _ = 1, rate * 8 do
        world:update(1 / rate)
      end
      hashes[i] = world:tick() .. world:hash()
    end
    assert.equal(hashes[1], hashes[2])
  end)
end)

describe("an area", function()
  after_each(support.clean)

  for _, tier in ipairs { "hero", "mid", "background" } do
    it("tells once of one who enters and leaves it in the " .. tier .. " tier", function()
      world = support.world(support.square())
      local entered, left = support.record(world, "entered"), support.record(world, "left")
      local agent = world:spawn { at = { 2, 24 }, goal = { 18, 24 }, tier = tier }
      assert.is_true(support.run_until(world, 5, function() return entered[1] end))
      assert.near(5, agent:position(), 0.1)
      world:step(30 * 12)
      assert.same({ { { agent, "lawn" } }, { { agent, "lawn" } } }, { entered, left })
    end)
  end

  it("tells of the player's body, but not of those who were there before anyone listened", function()
    world = support.world(support.square())
    world:spawn { at = "lawn" }
    local player, entered = world:body { at = { 2, 2 } }, support.record(world, "entered")
    player:move(6, 21)
    world:step(2)
    assert.same({ { player, "lawn" } }, entered)
  end)
end)
