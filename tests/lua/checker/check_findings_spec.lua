-- The checker, called as a game's own tests would call it.
local checker = require "throng.checker"
local faulty = require "tests.lua.checker.faulty_scenes"
local geometry = require "throng.checker.geometry"
local healthy = require "tests.lua.checker.healthy_scenes"
local manual = require "tests.lua.support.manual"
local seeds = require "tests.lua.support.seeds"
local support = require "tests.lua.support"
local throng = require "throng"
local rect = throng.rect

local SEED = seeds.vary(1)

local function findings_of(scene, seconds, options)
  options = options or {}
  options.seconds, options.seed, options.threads = seconds, SEED, options.threads or 1
  return checker.run(scene, options).findings
end

local function first(findings, name)
  for _, finding in ipairs(findings) do
    if finding.type == name then return finding end
  end
  error("no finding of " .. name)
end

local function case_of(how)
  for _, case in ipairs(faulty) do
    if case.how == how then return case end
  end
end

describe("the checker", function()
  after_each(support.clean)

  for _, case in ipairs(faulty) do
    it(("finds %s when %s, and nothing once its setting is changed"):format(case.finding, case.how), function()
      local findings = findings_of(case.build(), case.seconds)
      local finding = first(findings, case.finding)
      assert.same({ "folk", case.setting }, { finding.kind, finding.setting })
      if finding.type == "chokepoints" or finding.type == "unreachable goals" then
        assert.same({ finding }, findings)
      end
      assert.is_true(finding.count >= 1 and finding.time >= 0 and finding.time <= case.seconds)
      assert.is_true(geometry.is_near(case.place, finding.x, finding.y, 0), finding.x .. ", " .. finding.y)
      assert.same({}, findings_of(faulty.mended(case.build(), finding, case.mend), case.seconds + 10))
    end)
  end

  for _, case in ipairs(healthy) do
    it("passes " .. case.name, function() assert.same({}, findings_of(case.build(SEED))) end)
  end

  it("puts a chokepoint at its door, once, and first", function()
    local scene = case_of("a crowd has one narrow door").build()
    scene.kinds.moth = { steering = { seek = { 22, 3 } } }
    scene.spawners.moth = { kind = "moth", count = 1, at = { 20, 3 } }
    local findings = findings_of(scene, 40)
    assert.same({ "chokepoints", "oscillation" }, { findings[1].type, findings[2].type, findings[3] })
    support.near(15.2, 10, 0.8, findings[1].x, findings[1].y)
    support.contains(findings[1].problem, "0.9 m")
    assert.is_true(findings[1].count > 30)
  end)

  it("names the door that is too narrow and its width, past a crack that is narrower still", function()
    local function found(meter, walls)
      local function scaled(x, y, w, h) return rect(x * meter, y * meter, w * meter, h * meter) end
      local findings = findings_of({
        meter = meter,
        size = { 30 * meter, 20 * meter },
        obstacles = walls or {
          scaled(15, 0, 0.4, 3),
          scaled(15, 3.4, 0.4, 6.5),
          scaled(15, 10.1, 0.4, 9.9),
          hatch = { shape = scaled(15, 3, 0.4, 0.4), open = true },
        },
        goals = { east = scaled(26, 9, 2, 2) },
        spawners = { crowd = { at = scaled(2, 9, 4, 2), burst = 2, goal = "east" } },
      }, 1)
      assert.equal(1, #findings)
      support.near(15.2 * meter, 3.2 * meter, 0.3 * meter, findings[1].x, findings[1].y)
      return findings[1].problem
    end
    support.contains(found(1), "the door 'hatch', 0.4 m wide")
    support.contains(found(10), "the door 'hatch', 4 wide")
    support.contains(found(1, { throng.line { 15, 0, 15, 3 }, throng.line { 15, 3.4, 15, 20 } }), "0.4 m wide")
  end)

  it("gives one finding for each wall, and counts only those whom it stops", function()
    local scene = {
      size = { 30, 20 },
      obstacles = { rect(15, 0, 0.4, 20) },
      goals = { a = rect(26, 0, 4, 4), b = rect(26, 16, 4, 4), c = rect(0, 0, 4, 4) },
      kinds = { east = { routine = { visit = { "a", "b" } } }, west = { routine = { visit = "c" } } },
      spawners = {
        a = { kind = "east", at = rect(2, 6, 8, 8), burst = 3 },
        b = { kind = "east", at = rect(18, 6, 8, 8), burst = 10 },
        c = { kind = "west", at = rect(18, 6, 8, 8), burst = 1 },
      },
    }
    local findings = findings_of(scene, 2, { load = 1 })
    assert.same({ 1, 4, "have no way to 'a', 'b' or 'c'" }, { #findings, findings[1].count, findings[1].problem })
    scene.obstacles[2] = rect(15, 15, 15, 0.4)
    assert.equal(2, #findings_of(scene, 2))
  end)

  it("excuses only the shut doors that a script may open", function()
    local function blamed(cue)
      local scene = case_of("a door is never opened").build()
      scene.obstacles = { gate2 = scene.obstacles.gate, hatch = { shape = rect(0, 0, 1, 1) } }
      scene.on = { cue = cue }
      return (findings_of(scene, 5)[1] or {}).setting
    end
    local listed = { "hatch", "gate2" }
    assert.equal("obstacles.gate2.open", blamed(function(world) world:open("hatch") end))
    assert.is_nil(blamed(function(world) world:open("gate2") end))
    assert.is_nil(blamed(function(world, n) world:open("gate" .. n) end))
    assert.is_nil(blamed(function(world, n) world:open(("gate%d"):format(n)) end))
    assert.is_nil(blamed(function(world, n) world:open(listed[n]) end))
    assert.is_nil(blamed(function(world, name) world:open(name) end))
  end)

  it("blames the script that gave the steering, and not the kind", function()
    local function blamed(kind, start)
      local scene = { size = { 30, 20 }, kinds = { moth = kind }, start = start }
      return first(findings_of(scene, 40), "oscillation").setting
    end
    local function plain(world) world:spawn { kind = "moth", at = { 20, 3 } } end
    local function steer(agent) agent:set { steering = { seek = { 22, 3 } } } end
    assert.equal("kinds.moth.steering", blamed({ steering = { seek = { 22, 3 } } }, plain))
    assert.equal("kinds.moth.behavior", blamed({ behavior = steer }, plain))
    assert.equal("start", blamed({}, function(world) steer(world:spawn { kind = "moth", at = { 20, 3 } }) end))
  end)

  it("gives places in the scene's units, and tells far ones apart", function()
    local function start(world)
      for i = 1, 14 do
        world:spawn { at = i > 6 and { 1000, 200 } or { -100, 600 }, tier = i > 6 and "mid" or "background" }
      end
    end
    local findings = findings_of({ meter = 32, bounds = rect(-320, 0, 1600, 800), start = start }, 1)
    assert.equal(2, #findings)
    assert.same(
      { "stacked spawns", 1000, 200, 8 },
      { findings[1].type, findings[1].x, findings[1].y, findings[1].count }
    )
    assert.same({ "stacked spawns", -100, 600 }, { findings[2].type, findings[2].x, findings[2].y })
  end)

  it("finds a fault of a few in a crowd that it only samples", function()
    local report = checker.run({
      size = { 300, 300 },
      tiers = { budget_ms = 1000 },
      kinds = { moth = { steering = { seek = { 10, 10 } } } },
      spawners = {
        crowd = { count = 10000, at = rect(50, 50, 250, 250), prefill = true },
        moth = { kind = "moth", count = 1, at = { 8, 10 } },
      },
      player = { at = { 12, 14 } },
    }, { seconds = 12, threads = 1 })
    assert.equal(20001, report.agents)
    assert.is_true(report.watched < 5000)
    assert.equal("moth", first(report.findings, "oscillation").kind)
  end)

  it("does not change the run, nor let the budget change it #threads", function()
    local scene, hash = case_of("a stream outruns its door").build(), nil
    scene.tiers = { budget_ms = 0.0001 }
    findings_of(scene, 10, { threads = 2, on_end = function(world) hash = world:hash() end })
    local world = support.world(scene, { load = 2, seed = 1, shedding = false })
    world:step(300)
    assert.same({ hash, 0 }, { world:hash(), world:stats().shed_demoted })
  end)

  it("takes neither a sleep nor a few slow ticks for an overrun, but does take a slow script", function()
    local function scene(update) return { size = { 10, 10 }, tiers = { budget_ms = 1.5 }, update = update } end
    local function work()
      local done = os.clock() + 0.004
      repeat
      until os.clock() > done
    end
    local ffi = require "ffi"
    ffi.cdef 'int check_spec_sleep(unsigned microseconds) asm("usleep");'
    assert.same({}, findings_of(scene(function() ffi.C.check_spec_sleep(3000) end), 3))
    assert.same({}, findings_of(scene(function(world) return world:tick() % 10 == 0 and work() end), 3))
    assert.equal("budget overruns", findings_of(scene(work), 3)[1].type)
  end)

  it("plays on until a late spawner has had its turn", function()
    local scene = {
      size = { 9, 9 },
      obstacles = { rect(1, 1, 7, 7) },
      spawners = { late = { at = { 5, 5 }, burst = 3, after = 100 } },
    }
    local report = checker.run(scene)
    assert.same({ 130, "spawners.late.at" }, { report.seconds, report.findings[1].setting })
  end)

  it("refuses an unknown option", function()
    support.refuses(function() checker.run({ size = { 9, 9 } }, { lode = 3 }) end, "lode", "'load'")
  end)

  it("runs the example of its page", function()
    local code = manual.opening "docs/check.md"
    assert(load(code, "=docs/check.md"))()
  end)
end)

describe("a world's load", function()
  after_each(support.clean)

  it("multiplies counts, bursts, rates and spawned crowds, but no single character or capped hero", function()
    local all = rect(0, 0, 40, 40)
    local world = support.world({
      size = { 40, 40 },
      tiers = { max_hero = 5 },
      kinds = { kept = {}, burst = {}, slow = {}, drip = {}, alone = {}, cast = {}, started = {}, later = {} },
      spawners = {
        kept = { kind = "kept", at = all, count = 10 },
        burst = { kind = "burst", at = all, burst = 7 },
        slow = { kind = "slow", at = all, count = 100, rate = 2 },
        drip = { kind = "drip", at = all, burst = 1, every = 3 },
        alone = { kind = "alone", at = all, count = 1 },
      },
      start = function(world)
        world:spawn { kind = "started", at = all, count = 4 }
        world:spawn { kind = "cast", at = all, count = 4, tier = "hero" }
      end,
    }, { load = 3 })
    world:spawner("later", { kind = "later", at = all, count = 5 })
    world:spawner("later", { enabled = true })
    world:reload()
    world:step(150)
    local counts = { kept = 30, burst = 21, slow = 30, drip = 6, alone = 1, cast = 4, started = 12, later = 15 }
    for kind, count in pairs(counts) do
      assert.near(count, world:count { kind = kind }, kind == "slow" and 1 or 0, kind)
    end
  end)
end)

describe("the checker, on a map,", function()
  it("plays a scene that drops its door and its spawner", function()
    local scene = { map = "tests/maps/shop.tmx", obstacles = { gate = false }, spawners = { street = false } }
    assert.same({}, findings_of(scene))
  end)
end)

describe("a survey", function()
  after_each(support.clean)

  it("reads walls, neighbours and targets in the scene's units, and marks the dead", function()
    local world = support.world {
      meter = 10,
      size = { 200, 100 },
      spawners = { idle = { at = { 150, 50 }, count = 4, after = 9 } },
    }
    local walker = world:spawn { at = { 50, 4 }, goal = rect(100, 0, 10, 100) }
    local gone = world:spawn { at = { 90, 50 } }
    world:spawn { at = { 54, 4 } }
    gone:remove()
    local readings = world:survey { walker.id, gone.id }
    assert.same(
      { true, false, 1, 1 },
      { readings[0].alive, readings[1].alive, readings[0].neighbors, readings[0].touching }
    )
    support.near(1.5, 0.2, 0.01, readings[0].wall, readings[0].overlap)
    support.near(100, 4, 0.01, readings[0].target_x, readings[0].target_y)
    local info = world:spawner_info("idle")
    assert.same({ 0, 4, false, 150, 50 }, { info.population, info.missing, info.running, info.x, info.y })
    support.refuses(function() world:spawner_info("idel") end, "'idle'")
    support.refuses(function() world:survey { "one" } end, "world:survey")
  end)
end)
