-- What 10,000 scripts that mostly walk and wait add to a tick: all that follows C's part of it, their orders included.
local bt = require "throng.tree"
local throng = require "throng"

local COUNT, SIDE, WARM_UP, TICKS, LIMIT_MS = 10000, 200, 900, 900, 0.3

local walks = 0

--- Somewhere within 15 m, so that each walks for about 8 s and then waits for about 3.
local function nearby(agent, world)
  local x, y = agent:position()
  walks = walks + 1
  return {
    math.min(math.max(x + world:random(-15, 15), 1), SIDE - 1),
    math.min(math.max(y + world:random(-15, 15), 1), SIDE - 1),
  }
end

local behaviors = {
  coroutines = function(agent, world)
    while true do
      agent:walk(nearby(agent, world))
      agent:wait(world:random(1, 5))
    end
  end,
  trees = bt.loop { bt.walk(nearby), bt.wait { 1, 5 } },
}

--- Milliseconds of processor time a tick that go to scripts and the calls that they make.
local function measure(name)
  local world = throng.world({ size = { SIDE, SIDE }, behaviors = behaviors }, { threads = 1 })
  world:spawn { at = throng.rect(1, 1, SIDE - 2, SIDE - 2), count = COUNT, behavior = name }
  world:step(WARM_UP)
  local events, scripts = require "throng.scripting.events", require "throng.scripting.scripts"
  local dispatch, tick, spent, began = events.dispatch, scripts.tick, 0, 0
  function events.dispatch(...)
    began = os.clock()
    return dispatch(...)
  end
  function scripts.tick(...)
    tick(...)
    spent = spent + os.clock() - began
  end
  walks = 0
  world:step(TICKS)
  events.dispatch, scripts.tick = dispatch, tick
  world:close()
  return 1000 * spent / TICKS
end

local within = true
for _, name in ipairs { "coroutines", "trees" } do
  local ms = measure(name)
  within = within and ms < LIMIT_MS
  print(
    ("%d %-10s %.3f ms a tick (limit %.1f), %.0f walks begun a tick"):format(COUNT, name, ms, LIMIT_MS, walks / TICKS)
  )
end
os.exit(within)
