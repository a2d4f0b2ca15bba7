-- The market's cost, a freeze, a budget under five times its load, and an unreachable target; on one thread.
local clock = require "tests.trials.clock"
local pillar_room = require "tests.lua.world.pillar_room"
local throng = require "throng"
local rect = throng.rect

local within = true

local function report(what, value, limit, unit)
  within = within and value < limit
  print(("%-64s %9.4f %s (limit %g)"):format(what, value, unit, limit))
end

--- Of processor time.
local function milliseconds(action, ...)
  local started = clock.processor()
  action(...)
  return (clock.processor() - started) * 1000
end

local function play(world, frames)
  for _ = 1, frames do
    world:update(1 / 60)
  end
end

local function market()
  local world = throng.world("content/harbor.lua", { threads = 1 })
  world:focus(30, 25.5)
  world:step(900)
  report("the market, a frame at 60 Hz", milliseconds(play, world, 7200) / 7200, 0.05, "ms")
  local spent = 0
  for _ = 1, 200 do
    spent = spent + milliseconds(world.freeze, world)
    world:step()
    world:thaw()
  end
  report(("a freeze of %d heroes"):format(world:stats().hero), spent / 200, 0.01, "ms")
  world:close()
end

--- One person to 2 m², to and fro between the four sides, and all near enough to the focus for the mid tier.
local function plaza(count, budget_ms)
  local side = math.sqrt(2 * count)
  local world = throng.world({
    size = { side, side },
    goals = {
      n = rect(0, 0, side, 2),
      s = rect(0, side - 2, side, 2),
      w = rect(0, 0, 2, side),
      e = rect(side - 2, 0, 2, side),
    },
    tiers = { promote = side, budget_ms = budget_ms },
  }, { threads = 1 })
  world:focus(side / 2, side / 2)
  for _, goal in ipairs { "n", "s", "w", "e" } do
    world:spawn { at = rect(0, 0, side, side), count = math.floor(count / 4), goal = goal }
  end
  world:step(30)
  return world
end

local function budget()
  local sample = plaza(10000)
  local fits = math.floor(10000 * 2 / (milliseconds(sample.step, sample, 150) / 150))
  sample:close()
  local world, frames = plaza(5 * fits, 2), {}
  for frame = 1, 1200 do
    frames[frame] = milliseconds(play, world, 1)
  end
  table.sort(frames)
  local what = ("2 ms for %d people, %d kept mid: 99%% of frames"):format(5 * fits, world:stats().mid)
  report(what, frames[0.99 * #frames], 2.5, "ms")
  world:close()
end

local function pillar_room_cost(order, open)
  local world = throng.world(pillar_room.scene(1, open), { threads = 1 })
  local ms = milliseconds(pillar_room.play, world, pillar_room.spawn(world), order, 600)
  world:close()
  return ms
end

market()
budget()
for _, order in ipairs(pillar_room.ORDERS) do
  report(
    "sealed against open, for " .. order.name,
    pillar_room_cost(order, false) / pillar_room_cost(order, true),
    2,
    "times"
  )
end
os.exit(within)
