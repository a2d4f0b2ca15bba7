-- 100,000 in the mid tier who stand, against as many who walk, and what their ticks allocate. One thread.
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"

local COUNT, SIDE = 100000, 450 -- m: one person to 2 m²
local WARM_UP, TIMED = 150, 150 -- ticks

local function run(world, ticks)
  for _ = 1, ticks do
    world:update(1 / 30)
  end
end

--- Seconds, allocations in C, and bytes in Lua.
local function ticks_after(prepare)
  local goals = { west = throng.rect(0, 0, 2, SIDE), east = throng.rect(SIDE + 38, 0, 2, SIDE) }
  local world = throng.world({ size = { SIDE + 40, SIDE }, goals = goals }, { threads = 1 })
  world:spawn { at = throng.rect(20, 0, SIDE, SIDE), count = COUNT, tier = "mid" }
  for i, agent in ipairs(world:find()) do
    prepare(agent, i)
  end
  collectgarbage()
  collectgarbage "stop"
  run(world, WARM_UP)
  local allocations, started = world:stats().allocations, clock.processor()
  jit.off() -- the compiler's own records count as garbage
  local kilobytes = collectgarbage "count"
  run(world, TIMED)
  kilobytes = collectgarbage "count" - kilobytes
  jit.on()
  local seconds = clock.processor() - started
  collectgarbage "restart"
  allocations = world:stats().allocations - allocations
  world:close()
  return seconds, allocations, 1024 * kilobytes
end

local walking, allocations, bytes = ticks_after(function(agent, i) agent:go(i % 2 == 0 and "east" or "west") end)
limits.at_most("allocations in C while they walk", allocations, 0, "blocks")
limits.at_most("allocations in Lua while they walk", bytes, 0, "bytes")
limits.at_most("with no order, against walking", ticks_after(function() end) / walking, 0.25, "times")
local arrived = ticks_after(function(agent) agent:go { agent:position() } end)
limits.at_most("each arrived at a point, against walking", arrived / walking, 0.25, "times")
local passed = ticks_after(function(agent, i) return i % 1000 == 0 and agent:go "east" end)
print(("with one in a thousand walking through: %.3f times"):format(passed / walking))
limits.exit()
