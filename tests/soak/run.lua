-- A day of the market, an hour to a line:  luajit tests/soak/run.lua HOURS
-- It fails if memory or saves grow, if anyone is stuck or in a wall, or if the last hours differ from the first.
-- Beside the market, a second world makes and removes one of every named thing each second.
local Churn = require "tests.soak.churn"
local Monitor = require "tests.soak.monitor"
local throng = require "throng"

local HOUR, SETTLING_HOURS = 3600, 2
local LONGEST_STALL, LONGEST_LIFE = 90, HOUR -- seconds
local SECONDS_BETWEEN_SAVES = 20
local MOST_GROWTH, MOST_DRIFT = 1.1, 0.1

local hours = tonumber(arg[1] or 24)
if not (hours and hours > SETTLING_HOURS) then
  io.stderr:write("usage: luajit tests/soak/run.lua [HOURS, at least 3]\n")
  os.exit(2)
end

local world = throng.world("content/harbor.lua", { threads = 1 })
local monitor, hearings, settled, sound = Monitor.new(world), 0, nil, true
world:on("questioned", function() hearings = hearings + 1 end)

local yard = throng.world({ size = { 12, 12 }, on = { left = function() end } }, { threads = 1 })
local churn = Churn.new(yard, 2, 2)

local function play_churn(seconds)
  for second = 1, seconds do
    churn:advance()
    yard:step(throng.ticks_per_second)
    if second % SECONDS_BETWEEN_SAVES == 0 then yard:save() end
  end
  return churn:sizes()
end

local function require_that(condition, message, ...)
  if condition then return end
  sound = false
  print("      FAULT: " .. message:format(...))
end

local function judge(hour)
  require_that(hour.walled == 0, "somebody was in a wall %d times", hour.walled)
  require_that(hour.stall.seconds <= LONGEST_STALL, "%s, got nowhere", hour.stall.who)
  require_that(hour.lifetime.seconds <= LONGEST_LIFE, "%s, never leaves", hour.lifetime.who)
  require_that(hearings > 0, "the watch has questioned nobody")
  if not settled then return end
  for _, key in ipairs { "c_bytes", "lua_bytes", "churn_c_bytes", "churn_save_bytes" } do
    require_that(hour[key] <= MOST_GROWTH * settled[key], "%s have grown from %d", key, settled[key])
  end
  for _, key in ipairs { "left", "speed", "agents" } do
    require_that(math.abs(hour[key] / settled[key] - 1) <= MOST_DRIFT, "%s has drifted from %g", key, settled[key])
  end
end

io.stdout:setvbuf "line"
print("hour  agents   left  hearings  m/s    stall s  oldest s  C kB    Lua kB  CPU s  churn: C kB  save kB")
for number = 1, hours do
  hearings = 0
  local sizes = play_churn(HOUR)
  local hour = monitor:play(HOUR)
  hour.churn_c_bytes, hour.churn_save_bytes = sizes.c, sizes.save
  local line = "%4d  %6d  %5d  %8d  %.3f  %7d  %8d  %6d  %6d  %5.1f"
  local stall, oldest, c_kb, lua_kb =
    hour.stall.seconds, hour.lifetime.seconds, hour.c_bytes / 1e3, hour.lua_bytes / 1e3
  io.write(line:format(number, hour.agents, hour.left, hearings, hour.speed, stall, oldest, c_kb, lua_kb, hour.cpu))
  print(("  %11d  %7d"):format(sizes.c / 1e3, sizes.save / 1e3))
  judge(hour)
  if number == SETTLING_HOURS then settled = hour end
end
os.exit(sound)
