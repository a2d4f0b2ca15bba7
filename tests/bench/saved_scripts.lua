-- Saving 10,000 scripted agents, and restoring them: a few ticks later in the same world, and in a new one.
local bt = require "throng.tree"
local clock = require "tests.trials.clock"
local throng = require "throng"

local COUNT, SIDE, ROUNDS, LIMIT_MS = 10000, 200, 15, 30

local function nearby(agent, world)
  local x, y = agent:position()
  return {
    math.min(math.max(x + world:random(-15, 15), 1), SIDE - 1),
    math.min(math.max(y + world:random(-15, 15), 1), SIDE - 1),
  }
end

local function errand(agent, world)
  local outcome = agent:walk(nearby(agent, world), { timeout = 30 })
  agent:wait(world:random(1, 5))
  return outcome
end

local scene = {
  size = { SIDE, SIDE },
  behaviors = {
    functions = function(agent, world)
      local arrivals = 0
      for _ = 1, 1000 do
        if errand(agent, world) == "arrived" then arrivals = arrivals + 1 end
      end
    end,
    trees = bt.loop { bt.timeout(30, bt.walk(nearby)), bt.wait { 1, 5 } },
  },
}

local within = true
for _, name in ipairs { "functions", "trees" } do
  local world, times =
    throng.world(scene, { threads = 1 }), { save = {}, restore = {}, hash = {}, ["in a new world"] = {} }
  local function timed(what, action, ...)
    local began = clock.processor()
    local result = assert(action(...))
    table.insert(times[what], 1000 * (clock.processor() - began))
    return result
  end
  world:spawn { at = throng.rect(1, 1, SIDE - 2, SIDE - 2), count = COUNT, behavior = name }
  world:step(300)
  local bytes
  for _ = 1, ROUNDS do
    timed("hash", world.hash, world)
    bytes = timed("save", world.save, world)
    world:step(4)
    timed("restore", world.restore, world, bytes)
    world:step(4)
  end
  world:close()
  -- Once more without a restore, after which a function is a coroutine again only when it has run.
  world, times.save = throng.world(scene, { threads = 1 }), {}
  world:spawn { at = throng.rect(1, 1, SIDE - 2, SIDE - 2), count = COUNT, behavior = name }
  world:step(300)
  for _ = 1, ROUNDS do
    world:step()
    bytes = timed("save", world.save, world)
    local new = throng.world(scene, { threads = 1 })
    timed("in a new world", new.restore, new, bytes)
    new:close()
  end
  world:close()
  print(("%d %s in %d bytes"):format(COUNT, name, #bytes))
  for _, what in ipairs { "save", "restore", "in a new world", "hash" } do
    table.sort(times[what])
    local median = times[what][(ROUNDS + 1) / 2]
    within = within and median < LIMIT_MS
    print(("  %-15s median %.1f ms, worst %.1f ms (limit %d)"):format(what, median, times[what][ROUNDS], LIMIT_MS))
  end
end
os.exit(within)
