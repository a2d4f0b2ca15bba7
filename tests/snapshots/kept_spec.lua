local census = require "tests.snapshots.census"
local kept = require "tests.snapshots.kept"
local milestones = require "tests.snapshots.milestones"

-- A later release moves people differently, and a jam may last much longer, so it gets ten times as long.
local SECONDS, METRES = 450, 3

local function assert_none(problems)
  local first = table.concat(problems, "\n", 1, math.min(#problems, 20))
  assert(#problems == 0, ("%d in all:\n%s"):format(#problems, first))
end

local function open(path)
  local expected = kept.census_of(path)
  local world, waiting = kept.restore(expected.about.scene.path, kept.read(path))
  return world, expected, waiting
end

for _, path in ipairs(kept.list("tests/snapshots/*.snapshot")) do
  describe(path, function()
    local world, expected, waiting
    before_each(function()
      world, expected, waiting = open(path)
    end)
    after_each(function() world:close() end)

    it("opens whole", function()
      assert_none(census.differences(expected.state, census.take(world)))
      assert.same(expected.about.waiting, waiting)
    end)

    it("has its people go on to their goals", function()
      assert.is_not_nil(next(expected.milestones))
      local reached = milestones.watch(world, SECONDS, METRES, expected.milestones)
      assert_none(milestones.missed(expected.milestones, reached))
    end)
  end)
end

it("a snapshot of format 1 starts again a handler of the scene that an error has stopped", function()
  local scene, calls = dofile "tests/snapshots/village.lua", 0
  function scene.update()
    calls = calls + 1
    assert(calls > 1)
  end
  local world = require("throng").world(scene, { threads = 1, on_error = function() end })
  world:step(3)
  assert(world:restore(kept.read "tests/snapshots/version-1.snapshot"))
  world:step(3)
  world:close()
  assert.equal(4, calls)
end)

for _, path in ipairs(kept.list("tests/snapshots/*-alleys.snapshot")) do
  describe(path, function()
    local world
    before_each(function() world = open(path) end)
    after_each(function() world:close() end)

    it("keeps its heroes frozen, with their orders", function()
      local sleeper = world.data.sleeper
      world:step(90)
      assert.near(12, sleeper:position(), 0.5)
      world:thaw("hero")
      world:step(900)
      assert.near(22, sleeper:position(), 0.5)
    end)

    it("has those who were cut off set out once the door opens", function()
      local waiting = world:find { status = "unreachable" }
      assert.is_true(#waiting >= 6)
      world:open("bars")
      world:step(30 * 60)
      for _, agent in ipairs(waiting) do
        assert.equal("arrived", agent:status())
      end
    end)
  end)
end

for _, path in ipairs(kept.list("tests/snapshots/*-quests.snapshot")) do
  it(path .. " has its function go on where it was", function()
    local world = open(path)
    finally(function() world:close() end)
    world:step(90)
    assert.same({ begun = 1, earned = 16, rings = 5 }, world.data)
  end)
end

describe("a kept snapshot that loses", function()
  local function stop(filter)
    return function(world)
      for _, agent in ipairs(world:find(filter)) do
        agent:stop()
      end
    end
  end
  local LOSSES = {
    { "orders", "orders", stop {} },
    { "squads", "march", function(world) world:squads()[1]:stop() end },
    { "a queue", "spectacle", function(world) world:queue("baker")[1]:stop() end },
    { "a script", "spectacle", function(world) world.data.courier:set { behavior = false } end },
    { "steering", "steering", function(world) world:set({ kind = "sheep" }, { steering = false }) end },
    {
      "the beat of a timer",
      "spectacle",
      function(world)
        local scene = world:scene()
        scene.timers.bell.every = 7.1
        assert(world:apply(scene))
      end,
      unseen = true,
    },
  }
  for _, loss in ipairs(LOSSES) do
    it(loss[1] .. " is found out", function()
      local world, expected = open(("tests/snapshots/version-1-%s.snapshot"):format(loss[2]))
      finally(function() world:close() end)
      loss[3](world)
      if not loss.unseen then assert.is_true(#census.differences(expected.state, census.take(world)) > 0) end
      assert.is_true(#milestones.missed(expected.milestones, milestones.watch(world, 90, METRES)) > 0)
    end)
  end
end)

describe("the writer of kept files", function()
  local function shell(command)
    local run = assert(io.popen(("(%s) 2>&1; echo status $?"):format(command)))
    local output = run:read("*a")
    run:close()
    return output
  end

  it("overwrites one only when told to", function()
    local root = assert(shell("mktemp -d"):match("^(/%S+)\nstatus 0"))
    finally(function() shell("rm -r " .. root) end)
    shell(
      ('mkdir -p %s/tests/recordings && ln -s "$PWD"/tests/golden "$PWD"/tests/snapshots %s/tests'):format(root, root)
    )
    local write = ("cd %s && luajit tests/snapshots/write.lua recordings"):format(root)
    local path = root .. "/" .. assert(shell(write):match("^wrote (%S+)"))
    shell("printf released >" .. path)

    assert.matches("is kept.*status 1", shell(write))
    assert.equal("released", kept.read(path))
    assert.matches("status 0", shell(write .. " --overwrite"))
    assert.matches("THRREC", kept.read(path))
  end)
end)
