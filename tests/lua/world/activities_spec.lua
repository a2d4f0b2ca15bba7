local support = require "tests.lua.support"
local throng = require "throng"
local rect, line = throng.rect, throng.line

local function records(world)
  local by_id = {}
  for record in world:visible { alpha = 1 } do
    by_id[record.id % 2 ^ 46] = { throng.activities[record.activity], record.tint, record.animation }
  end
  return by_id
end

--- Each activity in turn that the agent shows in that time, with `each_tick` called before every tick.
local function sequence(world, agent, seconds, each_tick)
  local seen = {}
  for tick = 1, seconds * 30 do
    if each_tick then each_tick(tick) end
    world:step()
    assert.equal(agent:activity(), records(world)[agent.id][1])
    if seen[#seen] ~= agent:activity() then seen[#seen + 1] = agent:activity() end
  end
  return (table.concat(seen, " "):gsub("^stand ", ""))
end

describe("an activity", function()
  after_each(support.clean)

  it("is the same on every tick, pipelined or not", function()
    local seen = {}
    for i, pipelined in ipairs { false, true } do
      local world = support.world({ size = { 20, 10 } }, { pipelined = pipelined })
      local agent = world:spawn { at = { 5, 5 } }
      agent:go { 7, 5 }
      seen[i] = {}
      for tick = 1, 120 do
        world:update(1 / 30)
        seen[i][tick] = agent:activity()
      end
    end
    assert.same({ "walk", "stand" }, { seen[1][20], seen[1][120] })
    assert.same(seen[1], seen[2])
  end)

  for _, tier in ipairs { "hero", "mid", "background" } do
    it("follows the speed, whatever the unit, in the tier " .. tier, function()
      local world = support.world { size = { 4000, 1000 }, meter = 100 }
      local walker = world:spawn { at = { 200, 200 }, tier = tier }
      assert.equal("stand", walker:activity())
      walker:go { 900, 200 }
      assert.equal("walk stand", sequence(world, walker, 10))
      walker:set { speed = 400 }
      walker:go { 3500, 200 }
      assert.matches("run .*stand$", sequence(world, walker, 12))
    end)

    it("does not flicker at a speed that hovers, in the tier " .. tier, function()
      for speed, expected in pairs { [0.25] = "^walk$", [2.3] = "^w?a?l?k? ?run$" } do
        local world = support.world { size = { 100, 10 } }
        local agent = world:spawn { at = { 2, 5 }, tier = tier, goal = { 98, 5 }, speed = 1.3 * speed }
        world:step(60)
        local seen = sequence(world, agent, 12, function(tick)
          if tick % 30 == 0 then agent:set { speed = speed * (tick % 60 == 0 and 1.1 or 0.9) } end
        end)
        assert.matches(expected, seen)
      end
    end)

    it("shows a queue, a use, a scare and a spectacle in the tier " .. tier, function()
      local till = { shape = rect(14, 2, 2, 1), duration = 6, queue = line { 15, 4.5, 15, 10 } }
      local world = support.world {
        size = { 60, 40 },
        goals = { till = till },
        kinds = { customer = { curiosity = 1, routine = { steps = "till", stops = 1 } } },
      }
      world:spawn { kind = "customer", at = { 15, 4 }, tier = tier }
      local second = world:spawn { kind = "customer", at = { 15, 10 }, tier = tier }
      assert.matches("walk.* queue.* use", sequence(world, second, 20))
      local other = world:spawn { at = { 40, 25 }, tier = tier, curiosity = 1 }
      world:scare(38, 25, { duration = 12 })
      assert.matches("^flee.* watch$", sequence(world, other, 11))
      world:step(30 * 30)
      world:spectacle(40, 32)
      assert.matches("^walk.* watch$", sequence(world, other, 15))
    end)

    it("comes with the tint and the animation of a kind or an agent in the tier " .. tier, function()
      local scene = support.square { kinds = { guard = { tint = 0xFFFFFF, animation = 255 } } }
      local world = support.world(scene)
      local guard = world:spawn { kind = "guard", at = { 5, 5 }, tier = tier }
      local plain = world:spawn { at = { 7, 5 }, tier = tier }
      assert.same({ "stand", 0xFFFFFF, 255 }, records(world)[guard.id])
      assert.same({ "stand", plain:get("tint"), 0 }, records(world)[plain.id])
      plain:set { tint = 0, animation = 3 }
      assert(world:restore(world:save()))
      assert.same({ "stand", 0, 3 }, records(world)[plain.id])
      scene.kinds.guard.tint = 0x123456
      assert(world:apply(scene))
      assert.same({ "stand", 0x123456, 255 }, records(world)[guard.id])
    end)
  end

  it("says whether a tint was set, in a recording too", function()
    local world = support.world(support.square {})
    local recorder = world:record {}
    local set = world:spawn { at = { 5, 5 }, tint = 0x123456 }
    world:spawn { at = { 8, 8 } }
    world:step(6)
    world:play(assert(throng.recording((recorder:finish()))), { paused = true }):seek(0.1)
    local tinted = {}
    for record in world:visible() do
      tinted[#tinted + 1] = tostring(record.tinted)
      if record.flags == 1 then assert.same({ set.id, 0x123456 }, { record.id % 2 ^ 46, record.tint }) end
    end
    table.sort(tinted)
    assert.same({ "false", "false", "true", "true" }, tinted)
  end)

  it("refuses a tint or an animation that is not one whole number in range", function()
    local agent = support.world(support.square()):spawn { at = { 5, 5 } }
    support.refuses(function() agent:set { tint = 0x1000000 } end, "tint")
    support.refuses(function() agent:set { tint = { 1, 5 } } end, "tint", "one whole number")
    support.refuses(function() agent:set { animation = 1.5 } end, "animation", "one whole number")
    support.refuses(function() agent:set { animation = 256 } end, "animation")
  end)

  it("is the same in a replay and after a restore", function()
    local world = support.world(support.square())
    world:spawn { at = rect(5, 8, 10, 10), count = 40, goal = "fish", speed = { 0.2, 3 } }
    local recorder, live = assert(world:record { rate = 30 }), {}
    for tick = 0, 149 do
      if tick == 40 then world:scare(10, 12, { radius = 4 }) end
      world:find()[1]:set { tint = tick, animation = tick }
      live[tick] = records(world)
      world:step()
    end
    local twin = support.world(support.square())
    assert(twin:restore(world:save()))
    assert.same(records(world), records(twin))
    local stage = support.world(support.square())
    local playback = assert(stage:play((recorder:finish()), { paused = true }))
    for tick = 0, 149, 7 do
      playback:seek(tick / 30)
      assert.same(live[tick], records(stage))
    end
  end)

  it("follows the speed in a recording of format 1", function()
    local stage = support.world(support.square())
    assert(stage:play("tests/recordings/version-1.rec", { paused = true, time = 1 }))
    local walkers = 0
    for record in stage:visible() do
      assert.equal(record.speed < 0.085, throng.activities[record.activity] == "stand")
      walkers = walkers + (throng.activities[record.activity] == "walk" and 1 or 0)
    end
    assert.is_true(walkers > 0)
  end)
end)
