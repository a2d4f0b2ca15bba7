local support = require "tests.lua.support"
local throng = require "throng"
local rect, refuses = throng.rect, support.refuses

local function scene(columns, kinds)
  return {
    size = { 40, 30 },
    columns = columns or { health = 100, coins = 0 },
    kinds = kinds or { imp = { health = 10, tags = "evil" }, ogre = { health = { 200, 300 }, speed = 2 } },
  }
end

describe("a column", function()
  after_each(support.clean)

  it("has the scene's default, the kind's value, or the agent's own", function()
    local world = support.world(scene())
    assert.equal(100, world:spawn({ at = { 1, 1 } }):get "health")
    assert.equal(100, world:body({ at = { 9, 9 } }):get "health")
    assert.equal(10, world:spawn({ at = { 2, 1 }, kind = "imp" }):get "health")
    local rich = world:spawn { at = { 3, 1 }, kind = "imp", coins = 7 }
    assert.same({ 10, 7 }, { rich:get "health", rich:get "coins" })
    world:spawn { at = rect(0, 10, 40, 20), kind = "ogre", count = 200 }
    assert.equal(200, world:count { kind = "ogre", above = { health = 199.9 }, below = { health = 300.1 } })
    assert.near(100, world:count { kind = "ogre", below = { health = 250 } }, 35)
  end)

  it("starts afresh for a newcomer in a dead agent's slot", function()
    local world = support.world(scene())
    world:spawn({ at = { 1, 1 }, health = 3 }):remove()
    assert.equal(100, world:spawn({ at = { 1, 1 } }):get "health")
  end)

  for _, tier in ipairs { "hero", "mid", "background" } do
    it("takes what is added to those who match, in the " .. tier .. " tier", function()
      local world = support.world(scene())
      local near = world:spawn { at = { 5, 5 }, tier = tier }
      local imp = world:spawn { at = { 6, 5 }, tier = tier, kind = "imp" }
      local far = world:spawn { at = { 25, 5 }, tier = tier }
      local body = world:body { at = { 5, 6 } }
      world:step()
      assert.equal(2, world:add({ within = { 5, 5 }, radius = 3 }, { health = -10, coins = 0.5 }))
      assert.equal(1, world:add({ tag = "evil" }, { health = -1 }))
      assert.equal(3, world:add(nil, { coins = 1 }))
      body:add { health = -40 }
      assert.same({ 90, -1, 100, 60 }, { near:get "health", imp:get "health", far:get "health", body:get "health" })
      assert.same({ imp }, world:find { below = { health = 0 } })
      assert.same({ near }, world:find { above = { health = 0, coins = 1 } })
      assert.equal(0, world:count { below = { health = -1 } })
      assert.equal(far, (world:nearest({ 0, 0 }, { above = { health = 90 } })))
    end)
  end

  it("is filtered by kind among more profiles than the first pass knows", function()
    local world = support.world(scene())
    for i = 1, 200 do
      world:spawn { at = rect(0, 0, 40, 30), kind = i % 4 == 0 and "imp" or "ogre", mass = i }
    end
    world:step()
    assert.equal(50, world:add({ kind = "imp" }, { coins = 1 }))
    assert.equal(50, world:count { tag = "evil", above = { coins = 0 } })
  end)

  it("changes nobody's motion", function()
    local places = {}
    for _, meddles in ipairs { false, true } do
      local world = support.world(scene())
      world:spawn { at = rect(0, 0, 8, 8), count = 30, goal = { 30, 20 } }
      world:spawn { at = rect(0, 0, 8, 8), count = 30, goal = { 30, 20 }, tier = "background" }
      for tick = 1, 60 do
        world:step()
        if meddles then world:set(nil, { health = tick }) end
      end
      places[meddles] = {}
      for i, agent in ipairs(world:find()) do
        places[meddles][i] = { agent:position() }
      end
    end
    assert.same(places[false], places[true])
  end)

  it("follows a reload, or another kind, until it is set or added to", function()
    local world = support.world(scene())
    local fresh, hurt = world:spawn { at = { 1, 1 } }, world:spawn { at = { 2, 1 } }
    local imp = world:spawn { at = { 3, 1 }, kind = "imp", coins = 5 }
    hurt:add { health = -30 }
    local hash = world:hash()
    assert(world:apply(scene()))
    assert.equal(hash, world:hash())

    assert(world:apply(scene({ armor = 2, health = 150 }, { imp = { health = 20, armor = 1 } })))
    assert.same({ 150, 70, 20 }, { fresh:get "health", hurt:get "health", imp:get "health" })
    assert.same({ 2, 1 }, { hurt:get "armor", imp:get "armor" })
    refuses(function() imp:get "coins" end, "unknown key 'coins'")
    world:set(nil, { kind = "imp" })
    world:kind("imp", { health = 25 })
    assert.same({ 25, 70 }, { fresh:get "health", hurt:get "health" })

    assert(world:apply(scene()))
    assert.equal(0, imp:get "coins")
  end)

  it("is saved and hashed, in four bytes for each agent", function()
    local world, plain = support.world(scene()), support.world(scene({}, {}))
    for _, each in ipairs { world, plain } do
      each:spawn { at = rect(0, 0, 40, 30), count = 1000 }
    end
    local hash = world:hash()
    world:set(nil, { coins = { 0, 9 }, health = { 1, 99 } })
    assert.not_equal(hash, world:hash())
    assert.is_true(#world:save() - #plain:save() < 2 * 4 * 1000 + 1500)

    local ogre = world:spawn { at = { 5, 5 }, kind = "ogre", coins = 3 }
    local health, bytes = ogre:get "health", world:save()
    local other = support.world(scene())
    assert(other:restore(bytes))
    assert.equal(world:hash(), other:hash())
    assert.equal(health, other:agent(ogre.id):get "health")
    assert.is_true(other:spawn({ at = { 5, 5 }, kind = "ogre" }):get "health" >= 200)

    local patched = support.world(scene({ coins = 1, health = 1, mana = 4 }, { ogre = { health = 500 } }))
    assert(patched:restore(bytes))
    ogre = patched:agent(ogre.id)
    assert.same({ 3, 500, 4 }, { ogre:get "coins", ogre:get "health", ogre:get "mana" })
  end)

  it("keeps its name while the world frees those that are out of use", function()
    local world = support.world(scene())
    for i = 1, 3000 do
      world:count { tag = "tag " .. i }
      if i % 100 == 0 then world:step() end
    end
    assert.equal(10, world:spawn({ at = { 1, 1 }, kind = "imp", coins = 2 }):get "health")
    assert.equal(1, world:count { above = { coins = 1 } })
  end)

  it("refuses bad input by its key, and changes nothing", function()
    local world = support.world(scene())
    local agent = world:spawn { at = { 1, 1 } }
    local hash = world:hash()
    refuses(function() agent:set { helth = 1 } end, "helth", "health")
    refuses(function() agent:set { coins = 1, health = "full" } end, "health")
    refuses(function() agent:set { health = 1e31 } end, "health")
    refuses(function() world:add(nil, { coins = 1, helth = 1 }) end, "helth", "health")
    refuses(function() world:add(nil, { coins = 1, health = 1 / 0 }) end, "health")
    refuses(function() world:add(nil, { speed = 1 }) end, "speed")
    refuses(function() world:add {} end, "amounts")
    refuses(function() world:count { below = { health = 0 / 0 } } end, "below.health")
    refuses(function() world:count { above = { 5 } } end, "above")
    local many = {}
    for i = 1, 65 do
      many["c" .. i] = 0
    end
    for key, columns in pairs { speed = { speed = 1 }, at = { at = 1 }, hp = { hp = true }, ["64"] = many } do
      support.contains(select(2, world:apply(scene(columns, {}))), "columns", key)
    end
    support.contains(select(2, world:apply(scene { coins = 0 })), "kinds.imp.health")
    assert.equal(hash, world:hash())
    assert.equal(100, agent:get "health")
  end)
end)

describe("agent:unset", function()
  after_each(support.clean)

  it("gives back the kind's value of every key that `set` takes", function()
    local given = {
      health = 1,
      tier = "hero",
      radius = 0.4,
      speed = 3,
      acceleration = 1,
      priority = 0.1,
      age = 70,
      tags = "odd",
      areas = "lawn",
      avoid_areas = "lawn",
      steering = { wander = 1 },
      mass = 3,
      max_force = 9,
      routine = { visit = "lawn" },
      role = "tank",
      behavior = function(agent) agent:wait(9) end,
      avoidance = "orca",
      contacts = false,
      flying = { 2, 4 },
    }
    local keys = scene()
    keys.areas = { lawn = rect(0, 0, 9, 9) }
    local world = support.world(keys)
    local agent = world:spawn { at = { 5, 5 }, kind = "ogre" }
    for key, value in pairs(given) do
      local before = agent:get(key)
      agent:set { [key] = value }
      assert.not_same(before, agent:get(key), key)
      agent:unset(key)
      assert.same(before, agent:get(key), key)
    end
    assert.is_nil(agent:script())
    for _, key in ipairs(require("throng.scene.traits").keys:keys()) do
      agent:unset(key)
    end
  end)

  it("leaves the other overrides, and lets the key follow the kind again", function()
    local world = support.world(scene())
    local agent = world:spawn { at = { 5, 5 }, kind = "imp", speed = 0.5, health = 1, coins = 2, goal = { 35, 5 } }
    agent:unset("speed", "health")
    world:kind("imp", { speed = 3, health = 12 })
    assert.same({ 3, 12, 2 }, { agent:get "speed", agent:get "health", agent:get "coins" })
    world:step(60)
    assert.near(3, agent:velocity(), 0.1)
    refuses(function() agent:unset("coins", "sped") end, "sped", "speed")
    refuses(function() agent:unset "kind" end, "kind")
    refuses(function() agent:unset() end, "a name")
    assert.equal(2, agent:get "coins")
  end)
end)
