-- Scenes that rename their things, applied to a running crowd or on top of an older save.
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local OLD = {
  kind = "shopper",
  spawner = "crowd",
  goal = "stall",
  exit = "gate",
  area = "lawn",
  path = "lap",
  district = "docks",
  door = "door",
}
local NEW = {}
for role, name in pairs(OLD) do
  NEW[role] = "new_" .. name
end

local function market(names, edit)
  local scene = {
    size = { 40, 30 },
    obstacles = { [names.door] = rect(20, 0, 0.2, 2) },
    areas = { [names.area] = rect(16, 10, 6, 6) },
    goals = {
      [names.goal] = { shape = rect(30, 4, 2, 2), capacity = 1, duration = 2 },
      [names.exit] = rect(39, 24, 1, 6),
      well = rect(4, 20, 6, 6),
    },
    paths = { [names.path] = { points = { 2, 2, 12, 2, 12, 8 }, loop = true } },
    districts = { [names.district] = rect(0, 0, 40, 30) },
    kinds = {
      [names.kind] = {
        speed = 1.5,
        steering = { separation = 1, flockmates = names.kind },
        routine = { visit = { names.goal, "well" }, linger = 2 },
      },
    },
    spawners = {
      [names.spawner] = { kind = names.kind, at = rect(24, 2, 14, 14), count = 20, district = names.district },
    },
  }
  if edit then edit(scene) end
  return scene
end

local function with(changes)
  local names = {}
  for role, name in pairs(OLD) do
    names[role] = changes[role] or name
  end
  return names
end

local told

local function open(scene)
  told = {}
  return support.world(scene, { on_error = function(message) told[#told + 1] = message end })
end

local function ids(agents)
  local list = {}
  for i, agent in ipairs(agents) do
    list[i] = agent.id
  end
  return list
end

--- Two ways for a running world to meet a newer scene.
local WAYS = {
  ["a reload"] = function(world, scene) return assert(world:apply(scene)) and world end,
  ["an old save"] = function(world, scene)
    local fresh = open(scene)
    assert(fresh:restore(world:save()))
    return fresh
  end,
}

for way, meet in pairs(WAYS) do
  describe("renaming, in " .. way, function()
    after_each(support.clean)

    local function keeps_the_crowd(names, edit)
      local world = open(market(OLD))
      world:step(90)
      local before = ids(world:find())
      world = meet(world, market(names, edit))
      world:step(90)
      assert.equal(20, #before)
      assert.same(before, ids(world:find { kind = names.kind }))
      assert.same({ 20, 20, {} }, { world:count(), world:spawner_info(names.spawner).population, told })
    end

    for role in pairs(OLD) do
      it("keeps one crowd when it renames the " .. role, function() keeps_the_crowd(with { [role] = NEW[role] }) end)
    end

    it("keeps one crowd when it renames everything, and edits as well", function()
      keeps_the_crowd(NEW, function(scene)
        scene.kinds[NEW.kind] = { speed = 2, radius = 0.2 }
        scene.spawners[NEW.spawner].at = rect(2, 2, 8, 8)
        scene.goals[NEW.goal].shape = rect(30.5, 4, 2, 2)
      end)
    end)

    it("keeps orders, queues, overrides and what calls made or changed", function()
      local world = open(market(OLD))
      world:step(90)
      world:open(OLD.door)
      world:area(OLD.area, { cost = 7 })
      world:kind("dog", { avoid_areas = OLD.area, routine = { visit = { [OLD.goal] = 2 } } })
      world:spawner("extra", { kind = OLD.kind, at = OLD.goal, count = 1, enabled = false })
      local walker = world:spawn { at = { 2, 28 }, speed = 0.2, goal = OLD.goal, avoid_areas = OLD.area }
      local leaver = world:spawn { at = { 2, 26 }, speed = 0.2, steering = { flee = { kinds = OLD.kind } } }
      local runner = world:spawn { at = { 2, 3 }, follow = OLD.path }
      local squad = world:squad { members = { world:spawn { at = { 25, 27 }, speed = 0.5 } } }
      leaver:leave(OLD.exit)
      squad:go(OLD.exit)
      assert.is_true(support.run_until(world, 20, function() return #world:queue(OLD.goal) >= 2 end))
      local queue = ids(world:queue(OLD.goal))

      world = meet(world, market(NEW))
      walker, leaver, runner = world:agent(walker.id), world:agent(leaver.id), world:agent(runner.id)
      assert.same(queue, ids(world:queue(NEW.goal)))
      assert.is_true(world:is_open(NEW.door))
      assert.equal(7, world:areas()[1].cost)
      assert.same({ NEW.area }, walker:get("avoid_areas"))
      assert.same({ NEW.kind }, leaver:get("steering").flee.kinds)
      assert.same({ avoid_areas = NEW.area, routine = { visit = { [NEW.goal] = 2 } } }, world:kind("dog"))
      assert.same({ NEW.area }, world:spawn({ kind = "dog", at = { 2, 15 } }):get("avoid_areas"))
      world:spawner("extra", { enabled = true })
      world:step(30)
      assert.same({ NEW.goal, NEW.path, "moving" }, { walker:goal(), runner:goal(), leaver:status() })
      assert.same({ 21, {} }, { world:count { kind = NEW.kind }, told })
      assert.is_true(support.run_until(world, 60, function() return world:squad(squad.id):status() == "arrived" end))
      assert(world:restore(world:save()))
    end)

    it("keeps people in their seats, and a scare's exits", function()
      local function scene(bench, exit)
        local seats = { shape = rect(4, 4, 3, 1), spots = { { 5, 4.5, 0 } }, activity = "sit", duration = 1000 }
        return { size = { 40, 30 }, goals = { [bench] = seats, [exit] = rect(39, 20, 1, 6) } }
      end
      local world = open(scene("bench", "gate"))
      local sitter = world:spawn({ at = { 3, 7 }, routine = { steps = "bench" } }).id
      world:step(30 * 6)
      world:spawn { at = { 24, 23 } }
      world:scare({ 22, 23 }, { radius = 6, duration = 60, exits = "gate" })
      world = meet(world, scene("pew", "porch"))
      world:spawn { at = { 24, 21 } }
      world:step(30 * 15)
      assert.same({ 1, "sit", "pew" }, { world:count(), world:agent(sitter):activity(), (world:agent(sitter):using()) })
      assert(world:restore(world:save()))
    end)

    it("keeps a spawner that a call paused paused, and a district unloaded", function()
      local world = open(market(OLD))
      world:spawner(OLD.spawner, { enabled = false })
      world = meet(world, market(with { spawner = NEW.spawner }))
      world:spawner(NEW.spawner, { rate = 50 })
      world:step(30)
      assert.same({ 0, { NEW.spawner } }, { world:count(), world:names("spawner") })
      world:unload(OLD.district)
      assert.is_false(meet(world, market(NEW)):is_loaded(NEW.district))
    end)

    it("tells several apart, and repeats no burst, timer or behaviour", function()
      local function pay(agent, world)
        world.data.paid = (world.data.paid or 0) + 1
        agent:wait(1000)
      end
      local function scene(a, b, bell)
        return {
          size = { 40, 30 },
          kinds = { [a] = { behavior = pay }, [b] = {} },
          spawners = {
            [a .. "s"] = { kind = a, at = rect(2, 2, 5, 5), burst = 3 },
            [b .. "s"] = { kind = b, at = rect(22, 2, 5, 5), burst = 4 },
          },
          timers = { [bell] = { after = 0.5 } },
          on = { [bell] = function(world) world.data.rung = (world.data.rung or 0) + 1 end },
        }
      end
      local world = open(scene("ant", "bee", "bell"))
      world:step(45)
      local paid = world.data.paid
      world = meet(world, scene("zebra", "yak", "gong"))
      world:step(45)
      assert.same({ 3, 4, 7 }, { world:count { kind = "zebra" }, world:count { kind = "yak" }, world:count() })
      assert.same({ 3, 3, 1 }, { paid, world.data.paid, world.data.rung })
    end)

    it("tells the designer when a spawner is split, or a kind could be either of two", function()
      local world = open(market(OLD, function(scene) scene.kinds.cat = { speed = 1 } end))
      world:spawn { kind = "cat", at = { 2, 2 } }
      world:step(90)
      world = meet(
        world,
        market(OLD, function(scene)
          scene.kinds.tom, scene.kinds.tabby = { speed = 1 }, { speed = 1 }
          scene.spawners = {
            north = { kind = OLD.kind, at = rect(2, 2, 9, 9), count = 10 },
            south = { kind = OLD.kind, at = rect(2, 20, 9, 9), count = 10 },
          }
        end)
      )
      assert.same(told, world:faults())
      assert.equal(2, #told)
      support.contains(table.concat(told), "spawners.crowd: is gone", "kinds.cat: is gone")
    end)

    it("takes a burst elsewhere for a new wave, and a plain removal for no rename", function()
      local function scene(spawners) return { size = { 40, 30 }, spawners = spawners } end
      local world = open(scene { first = { at = rect(2, 2, 5, 5), burst = 3 } })
      world:step(30)
      world = meet(world, scene { second = { at = rect(22, 2, 5, 5), burst = 3 } })
      world:step(30)
      told = {}
      world = meet(world, scene {})
      assert.same({ 6, {} }, { world:count(), told })
    end)
  end)
end

describe("a reload that renames", function()
  after_each(support.clean)

  it("keeps the filters of handlers, and a script's use of a goal", function()
    local function shop(agent, world) world.data.outcome = agent:use(world.data.goal) end
    local world = open(market(OLD, function(scene) scene.spawners = {} end))
    local by_word = support.record(world, "removed", OLD.kind)
    local by_key = support.record(world, "removed", { kind = OLD.kind })
    world.data.goal = OLD.goal
    local agent = world:spawn { kind = OLD.kind, at = { 26, 5 }, behavior = shop }
    world:step(5)
    assert(world:apply(market(NEW, function(scene) scene.spawners = {} end)))
    support.run_until(world, 10, function() return world.data.outcome end)
    agent:remove()
    assert.same({ "arrived", 1, 1 }, { world.data.outcome, #by_word, #by_key })
  end)

  it("changes nothing if the scene is refused", function()
    local world = open(market(OLD))
    world:step(30)
    local hash = world:hash()
    assert.is_nil(world:apply(market(NEW, function(scene) scene.spawners[NEW.spawner].goal = "nowhere" end)))
    assert.equal(hash, world:hash())
  end)
end)
