local support = require "tests.lua.support"
local throng = require "throng"
local rect, circle = throng.rect, throng.circle
local TIERS = { "hero", "mid", "background" }

local function in_mood(world, mood, filter)
  local count = 0
  for _, agent in ipairs(world:find(filter)) do
    count = count + (agent:mood() == mood and 1 or 0)
  end
  return count
end

local function field(tier, count)
  local world = support.world {
    size = { 60, 40 },
    goals = { west = rect(0, 15, 1, 10), east = rect(59, 15, 1, 10), stage = circle(30, 20, 1) },
    kinds = { idler = { curiosity = 1 } },
  }
  world:spawn { kind = "idler", at = rect(20, 12, 20, 16), count = count or 40, tier = tier }
  return world
end

describe("the handle of an incident", function()
  after_each(support.clean)

  for _, tier in ipairs(TIERS) do
    it("moves a spectacle with its onlookers, up to its capacity, and stops it: " .. tier, function()
      local world = field(tier)
      local show = world:spectacle("stage", { capacity = 12, duration = math.huge })
      world:step(15 * 30)
      assert.same({ 12, 12 }, { in_mood(world, "watching"), show:count() })
      assert.equal(12, in_mood(world, "watching", { within = circle(30, 20, 4) }))
      show:move(48, 20)
      world:step(30 * 30)
      assert.same({ 48, 20 }, { show:position() })
      assert.equal(12, in_mood(world, "watching", { within = circle(48, 20, 5.5) }))
      assert.equal(0, world:count { within = circle(48, 20, 1.8) })
      show:move(48, 20.9)
      world:step(3 * 30)
      for _, agent in ipairs(world:find { within = circle(48, 20, 5.5) }) do
        local x, y = agent:position()
        assert.is_true(math.cos(agent:heading() - math.atan2(20.9 - y, 48 - x)) > 0.99)
      end
      show:stop()
      assert.is_false(show:alive())
      world:step(8 * 30)
      assert.equal(40, in_mood(world, "calm"))
      show:move(30, 20)
      show:stop()
      assert.is_nil(show:position())
    end)

    it("follows an agent, who takes no fright, and those whom it has passed calm down: " .. tier, function()
      local world = field(tier)
      local wolf = world:spawn { at = { 4, 20 }, goal = { 57, 20 }, speed = 1.2 }
      local scare, nearest, most = world:scare(wolf, { radius = 5, duration = math.huge }), math.huge, 0
      for _ = 1, 70 * 30 do
        world:step()
        assert.equal("calm", wolf:mood())
        if wolf:position() < 45 then nearest = math.min(nearest, select(2, world:nearest(wolf, { kind = "idler" }))) end
        most = math.max(most, scare:count())
      end
      support.near(57, 20, 0.3, scare:position())
      assert.is_true(most >= 8 and nearest > 1.5, most .. " " .. nearest)
      assert.equal(0, in_mood(world, "scared", { within = rect(0, 0, 38, 40) }))
      wolf:remove()
      world:step()
      assert.is_true(scare:alive())
    end)
  end

  it("stops only its own, and comes back from a save in `data`", function()
    local world = field()
    world.data.shows = { world:spectacle(25, 20, { radius = 5 }), world:spectacle(36, 20, { radius = 5 }) }
    local first = world.data.shows[1]
    world:step(5 * 30)
    local bytes = world:save()
    first:stop()
    assert(world:restore(bytes))
    assert.equal(first, world.data.shows[1])
    local other = field()
    assert(other:restore(bytes))
    other.data.shows[1]:stop()
    assert.same({ true, false, true }, { first:alive(), other.data.shows[1]:alive(), other.data.shows[2]:alive() })
  end)

  it("is not made of options that make no sense", function()
    local world = field()
    local before = world:hash()
    support.refuses(function() world:scare(5, 5, { exits = "wset" }) end, "exits", "wset")
    support.refuses(function() world:scare(5, 5, { contagion = -1 }) end, "contagion")
    support.refuses(function() world:scare(5, 5, { contagion = 51 }) end, "contagion")
    support.refuses(function() world:scare(5, 5, { capacity = 3 }) end, "capacity")
    support.refuses(function() world:spectacle(5, 5, { capacity = 0 }) end, "capacity")
    support.refuses(function() world:spectacle("nowhere") end, "nowhere")
    assert.equal(before, world:hash())
    local scare = world:scare(5, 5)
    support.refuses(function() scare:move(500, 5) end, "incident:move:")
    support.refuses(function() scare.stop() end, "colon")
  end)
end)

describe("a scare", function()
  after_each(support.clean)

  --- A street that turns a corner, and a closed room along it.
  local function corner(tier)
    local world = support.world {
      size = { 30, 40 },
      obstacles = { rect(0, 5, 25, 0.2), rect(24.8, 5, 0.2, 35) },
      goals = { south = rect(25, 39, 5, 1) },
      kinds = { near = {}, round = {}, shut_in = {} },
    }
    world:spawn { kind = "near", at = rect(12, 0.5, 17, 4), count = 30, tier = tier }
    world:spawn { kind = "round", at = rect(25.5, 6, 4, 20), count = 40, tier = tier }
    world:spawn { kind = "shut_in", at = rect(14, 5.6, 10.5, 1), count = 10, tier = tier }
    return world
  end

  for _, tier in ipairs(TIERS) do
    it("spreads round a corner by contagion, not through a wall, and dies out: " .. tier, function()
      for _, contagion in ipairs { 0, 3 } do
        local world, caught = corner(tier), { near = 0, round = 0, shut_in = 0 }
        world:on("mood", function(_, agent, mood)
          if mood == "scared" then caught[agent:kind()] = caught[agent:kind()] + 1 end
        end)
        world:scare(11, 2, { radius = 5, contagion = contagion })
        world:step(30)
        assert.equal(0, caught.round)
        world:step(35 * 30)
        assert.same({ contagion > 0 and 40 or 0, 0 }, { caught.round, caught.shut_in })
        assert.equal(80, in_mood(world, "calm"))
      end
    end)

    it("has the scared run out by its exits, long after its end: " .. tier, function()
      local world = field(tier)
      local far, left = world:spawn { at = { 30, 38 }, tier = tier }, 0
      world:on("removed", function(_, agent, reason)
        assert(reason == "left" and math.abs(agent:position() - 30) > 28)
        left = left + 1
      end)
      world:scare(30, 20, { radius = 14, duration = 1, exits = { "west", "east" } })
      world:step(4 * 30)
      for _, agent in ipairs(world:find { kind = "idler" }) do
        assert.same({ "scared", "flee" }, { agent:mood(), agent:activity() })
      end
      world:step(16 * 30)
      assert.same({ 40, { far } }, { left, world:find() })
    end)
  end

  it("moves nobody whose courage is 1, and about half of those with 0.5", function()
    local world = support.world { size = { 40, 40 }, kinds = { guard = { courage = 1 }, other = { courage = 0.5 } } }
    world:spawn { kind = "guard", at = circle(20, 20, 8), count = 20 }
    world:spawn { kind = "other", at = circle(20, 20, 8), count = 200 }
    world:scare(20, 20, { contagion = 3 })
    world:step(3 * 30)
    assert.equal(0, in_mood(world, "scared", { kind = "guard" }))
    assert.near(100, in_mood(world, "scared"), 30)
  end)

  it("dies out though newcomers keep coming", function()
    local world = support.world {
      size = { 30, 6 },
      goals = { east = rect(29, 0, 1, 6) },
      kinds = { walker = { routine = { leave = "east" } } },
      spawners = { gate = { kind = "walker", at = rect(0, 0, 2, 6), burst = 2, every = 1 } },
    }
    world:step(15 * 30)
    world:scare(15, 3, { radius = 3, contagion = 6 })
    world:step(40 * 30)
    assert.equal(0, in_mood(world, "scared"))
  end)

  it("gives people their orders back when it is stopped, or its exits cannot be reached, also across a save", function()
    for _, walled in ipairs { false, true } do
      local world = field(nil, 1)
      if walled then world:obstacle("wall", rect(2, 0, 1, 40)) end
      local walker = world:spawn { at = { 30, 10 }, goal = { 50, 5 } }
      world:step(3 * 30)
      local unreachable = support.record(world, "unreachable")
      local scare = world:scare(35, 10, { exits = "west" })
      world:step(3 * 30)
      local hash = world:hash()
      assert(world:restore(world:save()))
      assert.equal(hash, world:hash())
      assert.equal("scared", walker:mood())
      if not walled then scare:stop() end
      world:step(45 * 30)
      support.near(50, 5, 0.3, walker:position())
      assert.same({}, unreachable)
    end
  end)

  it("keeps an exit that is renamed", function()
    local scene = { size = { 40, 20 }, goals = { gate = rect(0, 5, 1, 10) } }
    local world = support.world(scene)
    world:spawn { at = { 30, 10 } }
    world:scare(34, 10, { exits = "gate", duration = 30 })
    world:step(2 * 30)
    scene.goals = { arch = scene.goals.gate }
    assert(world:apply(scene))
    world:spawn { at = { 30, 10 } }
    assert(support.run_until(world, 20, function() return world:count() == 0 end))
  end)

  it("reports each change of mood once, with what ends it", function()
    local world = support.world { size = { 40, 40 } }
    local agent, moods = world:spawn { at = { 20, 20 }, curiosity = 1 }, {}
    world:on("mood", function(_, who, mood)
      assert.same({ agent, mood }, { who, who:mood() })
      moods[#moods + 1] = mood
    end)
    local show = world:spectacle(24, 20)
    world:step(5 * 30)
    world:scare(24, 20)
    show:stop()
    world:step(40 * 30)
    world:scare(22, 20)
    world:step(30)
    agent:stop()
    assert.same({ "watching", "scared", "calm", "scared", "calm" }, moods)
  end)
end)
