-- Snapshots of the golden scenes, with their cache and without it.
local census = require "tests.snapshots.census"
local kept = require "tests.snapshots.kept"
local lib = require "throng.ffi.library"
local milestones = require "tests.snapshots.milestones"
local tampering = require "tests.snapshots.tampering"
local throng = require "throng"

-- The first of each scene's ticks is also followed to its people's goals.
local TICKS = {
  orders = { 960, 130, 1500 },
  market = { 391, 286, 700 },
  squads = { 623, 40, 1817 },
  steering = { 300, 1, 600 },
  station = { 700, 2, 200 },
  town = { 501, 90, 1000 },
}

local function saves_of(path, ticks)
  local world, saves, sorted = throng.world(path, kept.OPTIONS), {}, { unpack(ticks) }
  table.sort(sorted)
  for _, tick in ipairs(sorted) do
    world:step(tick - world:tick())
    saves[tick] = { bytes = world:save(), hash = world:hash(), census = census.take(world) }
  end
  world:close()
  return saves
end

--- Coroutines start again after a restore, so they would part two runs.
local function step_without_scripts(world, ticks)
  assert.equal(lib.THRONG_OK, tonumber(lib.throng_world_step(world._handle, ticks)))
end

local function speed(agent)
  local vx, vy = agent:velocity()
  return math.sqrt(vx ^ 2 + vy ^ 2)
end

--- Runs it for two seconds. Gives the events that only repeat an agent's status, those that say that it is cut off,
--- and the sum of all speeds after a third of a second.
local function first_moments(path, bytes)
  local world = kept.restore(path, bytes)
  local statuses, events, speeds = {}, {}, 0
  for _, agent in ipairs(world:find {}) do
    statuses[agent] = agent:status()
  end
  for _, event in ipairs { "arrived", "blocked", "unreachable" } do
    world:on(event, function(_, agent)
      if statuses[agent] == event or event == "unreachable" then events[("%s #%d"):format(event, agent.id)] = true end
    end)
  end
  for tick = 1, 60 do
    world:step()
    for agent, status in pairs(statuses) do
      if not agent:alive() or agent:status() ~= status and tick > 6 then statuses[agent] = nil end
      if tick == 10 and agent:alive() then speeds = speeds + speed(agent) end
    end
  end
  world:close()
  return events, speeds
end

for _, name in ipairs { "orders", "market", "squads", "steering", "station", "town" } do
  local path, ticks = ("tests/golden/scenes/%s.lua"):format(name), TICKS[name]

  describe("a snapshot of " .. name, function()
    local saves
    lazy_setup(function() saves = saves_of(path, ticks) end)

    it("goes on bit for bit with its cache", function()
      for tick, save in pairs(saves) do
        local world = kept.restore(path, save.bytes)
        assert.equal(save.hash, world:hash(), "at tick " .. tick)
        world:step(40)
        local twin = kept.restore(path, world:save())
        step_without_scripts(world, 150)
        step_without_scripts(twin, 150)
        assert.equal(world:hash(), twin:hash(), "from tick " .. tick)
        world:close()
        twin:close()
      end
    end)

    it("opens whole without its cache, and alike with another stamp", function()
      for _, save in pairs(saves) do
        local world = kept.restore(path, tampering.without_cache(save.bytes))
        local other = kept.restore(path, tampering.with_other_stamp(save.bytes))
        assert.same({}, census.differences(save.census, census.take(world)))
        assert.not_equal(save.hash, world:hash())
        assert.equal(world:hash(), other:hash())
        world:close()
        other:close()
      end
    end)

    it("walks on at once without its cache, and reports nothing twice or falsely", function()
      for tick, save in pairs(saves) do
        local true_events, true_speeds = first_moments(path, save.bytes)
        local events, speeds = first_moments(path, tampering.without_cache(save.bytes))
        for event in pairs(events) do
          assert(true_events[event], event .. " after tick " .. tick)
        end
        assert(speeds >= 0.9 * true_speeds, ("%g against %g after tick %d"):format(speeds, true_speeds, tick))
      end
    end)

    it("has its people go on to their goals without its cache", function()
      local bytes = saves[ticks[1]].bytes
      local expected = kept.describe_snapshot(path, bytes).milestones
      assert.is_not_nil(next(expected))
      local world = kept.restore(path, tampering.without_cache(bytes))
      finally(function() world:close() end)
      assert.same({}, milestones.missed(expected, milestones.watch(world, 450, 3, expected)))
    end)
  end)
end
