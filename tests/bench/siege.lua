-- The siege's whole frame outside LÖVE's drawing: the rules, the tick with its events, and the records for the view and
-- for the map. It plays a whole game at 60 frames a second, so every other frame has a tick.
package.path = "content/siege/?.lua;" .. package.path
local clock = require "tests.trials.clock"
local rules = require "rules"
local siege_player = require "tests.love.siege_player"
local throng = require "throng"

local FRAME, LIMIT_MS = 1 / 60, 8 -- of the mean, which leaves half of each frame to drawing

local function play(threads)
  local world, times = throng.world("content/siege/castle.lua", { threads = threads, seed = 1 }), {}
  world:step()
  while not rules.is_over(world) do
    world.data.input = siege_player.decide(world)
    local began = clock.wall()
    rules.run(world, FRAME)
    world:update(FRAME)
    local x, y = world.data.hero:drawn()
    world:instances { x = x - 34, y = y - 21, w = 68, h = 42 }
    world:instances()
    times[#times + 1] = 1000 * (clock.wall() - began)
  end
  local seconds, kills = world:time(), world.data.kills
  world:close()
  return times, seconds, kills
end

local within = true
print("threads  seconds  slain  ms a frame: mean  99th pct  worst")
for _, threads in ipairs { 1, 2 } do
  local times, seconds, kills = play(threads)
  local total = 0
  for _, time in ipairs(times) do
    total = total + time
  end
  table.sort(times)
  local high = times[math.ceil(#times * 0.99)]
  within = within and total / #times < LIMIT_MS
  print(("%7d %8d %6d %17.2f %9.2f %6.2f"):format(threads, seconds, kills, total / #times, high, times[#times]))
end
os.exit(within)
