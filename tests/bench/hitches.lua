-- Single calls that could stall a frame, among 15,000 on routines:  luajit tests/bench/hitches.lua [PART_OF_NAME]
-- Each figure is the worst of 120 frames, call included. Beside it are that frame and the median one, in usual ticks.
-- A run repeats exactly, so each frame's quickest of several turns leaves out the machine's noise.
local clock = require "tests.trials.clock"
local limits = require "tests.bench.scenes.limits"
local throng = require "throng"
local rect = throng.rect

local AGENTS, SIDE, WARM_UP, FRAMES, TURNS = 15000, 240, 150, 120, 3
local FRAME_MS, LEVEL_RESTORE_LIMIT_MS = 1000 / 60, 5

local function town(wall, speed)
  local scene = { size = { SIDE, SIDE }, obstacles = {}, goals = {} }
  for i = 0, 63 do
    scene.obstacles["house" .. i] = rect(30 * (i % 8) + 8, 30 * math.floor(i / 8) + 8, 14, 14)
  end
  scene.obstacles.door = { shape = rect(112, 104, 16, 1), open = true }
  scene.obstacles.wall = wall and rect(52, 44, 16, 1) or nil
  local visits = {}
  for i = 1, 8 do
    visits[i] = "goal" .. i
    scene.goals[visits[i]] = rect(27 * i - 6, 30 * (3 * i % 7) + 25, 10, 10)
  end
  scene.goals.spare = rect(115, 55, 10, 10)
  scene.kinds = { citizen = { speed = speed or { 1.1, 1.6 }, routine = { visit = visits, linger = { 2, 10 } } } }
  scene.spawners = { all = { kind = "citizen", at = rect(0, 0, SIDE, SIDE), count = AGENTS, prefill = true } }
  return scene
end

local function some(world, count)
  local all, chosen = world:find(), {}
  for i = 1, count do
    chosen[i] = all[7 * i]
  end
  return chosen
end

--- Each prepares, and returns the call. One that takes the frame's number is made on every frame.
local hitches = {}
local function hitch(name, prepare) hitches[#hitches + 1] = { name = name, prepare = prepare } end
local function call(name, action)
  hitch(name, function(world)
    return function() action(world) end
  end)
end
local function to_2000(name, action)
  hitch(name, function(world)
    local agents = some(world, 2000)
    return function()
      for i, agent in ipairs(agents) do
        action(agent, i)
      end
    end
  end)
end

call("nothing", function() end)
call(
  "spawn 2,000 into 8 x 8 m",
  function(world) pcall(world.spawn, world, { at = rect(56, 56, 8, 8), count = 2000 }) end
)
call(
  "spawn 2,000 anywhere",
  function(world) world:spawn { kind = "citizen", at = rect(0, 0, SIDE, SIDE), count = 2000 } end
)
call(
  "spawn 2,000 in 45 x 45 m",
  function(world) world:spawn { kind = "citizen", at = rect(52, 52, 45, 45), count = 2000 } end
)
call("spawn 2,000 singly", function(world)
  local one = { kind = "citizen", at = rect(0, 0, SIDE, SIDE) }
  for _ = 1, 2000 do
    world:spawn(one)
  end
end)
call("save", function(world) world:save() end)
call("hash", function(world) world:hash() end)
call("save and restore", function(world) assert(world:restore(world:save())) end)
hitch("restore after a door was shut", function(world)
  local bytes = world:save()
  world:obstacle("door", { open = false })
  world:step(108)
  return function() assert(world:restore(bytes)) end
end)
call("a new routine for all", function(world) world:kind("citizen", { routine = { visit = { "goal1", "goal4" } } }) end)
call("reload, unchanged", function(world) assert(world:apply(town())) end)
call("reload with a wall", function(world) assert(world:apply(town(true))) end)
call("reload with a speed", function(world) assert(world:apply(town(false, 1.2))) end)
call("shut a door", function(world) world:obstacle("door", { open = false }) end)
to_2000("2,000 to a new goal", function(agent) agent:go "spare" end)
to_2000("2,000 to points of their own", function(agent, i) agent:go(i % 230 + 5, 30 * (i % 7) + 26 + i % 9) end)
to_2000("remove 2,000", function(agent) agent:remove() end)
hitch("move an obstacle on each frame", function(world)
  return function(frame) world:obstacle("cart", rect(60 + frame / 20, 59, 2, 1)) end, true
end)
hitch("move a costly area on each frame", function(world)
  return function(frame) world:area("mud", { shape = rect(60 + frame / 20, 57, 6, 6), cost = 3 }) end, true
end)

local function seconds_of(action, ...)
  local began = clock.processor()
  action(...)
  return clock.processor() - began
end

local function median(values)
  table.sort(values)
  return values[math.ceil(#values / 2)]
end

for _, each in ipairs(hitches) do
  if each.name:find(arg[1] or "", 1, true) then
    local before, frames, calling = {}, {}, math.huge
    for _ = 1, TURNS do
      local world = throng.world(town(), { threads = 1, watchdog = false })
      for tick = 1, WARM_UP do
        before[tick] = math.min(before[tick] or math.huge, seconds_of(world.step, world))
      end
      local action, repeats = each.prepare(world)
      collectgarbage()
      for frame = 1, FRAMES do
        local spent = (frame == 1 or repeats) and seconds_of(action, frame) or 0
        if frame == 1 then calling = math.min(calling, spent) end
        frames[frame] = math.min(frames[frame] or math.huge, spent + seconds_of(world.step, world))
      end
      world:close()
    end
    local usual, worst = median(before), math.max(unpack(frames))
    local what = ("%s: %.0f ticks, then %.1f"):format(each.name, worst / usual, median(frames) / usual)
    limits.at_most(what, 1e3 * worst, FRAME_MS, "ms")
    if each.name:find "^restore" then
      limits.at_most("  the call alone", 1e3 * calling, LEVEL_RESTORE_LIMIT_MS, "ms")
    end
  end
end
limits.exit()
