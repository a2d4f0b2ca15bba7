-- A day of the market and of the station, an hour to a line:  luajit tests/soak/run.lua HOURS [ONLY]
-- It fails if memory or saves grow, if anyone is stuck or in a wall, or if the last hours differ from the first.
-- A third world makes and removes one of every named thing each second.
local Churn = require "tests.soak.churn"
local Monitor = require "tests.soak.monitor"
local throng = require "throng"

local HOUR, SETTLING_HOURS = 3600, 2
local LONGEST_STALL, LONGEST_LIFE = 90, HOUR -- seconds
local SECONDS_BETWEEN_SAVES = 20
local MOST_GROWTH, MOST_DRIFT = 1.1, 0.1

local hours, only, sound = tonumber(arg[1] or 24), arg[2] or "", true

local function require_that(condition, message, ...)
  if condition then return end
  sound = false
  print("      FAULT: " .. message:format(...))
end

--- `play` gives an hour's figures. Those that `bounded` names may not grow, nor those of `steady` drift.
local function soak(play, bounded, steady)
  local settled
  for number = 1, hours do
    io.write(("%4d"):format(number))
    local hour = play()
    for _, key in ipairs(settled and bounded or {}) do
      require_that(hour[key] <= MOST_GROWTH * settled[key], "%s has grown from %d", key, settled[key])
    end
    for _, key in ipairs(settled and steady or {}) do
      require_that(math.abs(hour[key] / settled[key] - 1) <= MOST_DRIFT, "%s has drifted from %g", key, settled[key])
    end
    if number == SETTLING_HOURS then settled = hour end
  end
end

--- The `event` shows that the scene's scripts still run.
local function soak_scene(path, event)
  local world = throng.world(path, { threads = 1 })
  local monitor, events = Monitor.new(world), 0
  world:on(event, function() events = events + 1 end)
  local function play()
    events = 0
    local hour = monitor:play(HOUR)
    local line = "  %6d  %5d  %6d  %.3f  %7d  %8d  %6d  %6d  %5.1f"
    local stall, oldest, c_kb, lua_kb =
      hour.stall.seconds, hour.lifetime.seconds, hour.c_bytes / 1e3, hour.lua_bytes / 1e3
    print(line:format(hour.agents, hour.left, events, hour.speed, stall, oldest, c_kb, lua_kb, hour.cpu))
    require_that(hour.walled == 0, "somebody was in a wall %d times", hour.walled)
    require_that(stall <= LONGEST_STALL, "%s, got nowhere", hour.stall.who)
    require_that(oldest <= LONGEST_LIFE, "%s, never leaves", hour.lifetime.who)
    require_that(events > 0, "no event '%s' has come", event)
    return hour
  end
  print("hour  agents   left  events  m/s    stall s  oldest s  C kB    Lua kB  CPU s")
  soak(play, { "c_bytes", "lua_bytes" }, { "left", "speed", "agents" })
  world:close()
end

local function soak_churn()
  local world = throng.world(Churn.scene(true), { threads = 1 })
  local churn = Churn.new(world)
  local function play()
    for second = 1, HOUR do
      churn:advance()
      world:step(throng.ticks_per_second)
      if second % SECONDS_BETWEEN_SAVES == 0 then world:save() end
    end
    local sizes = churn:sizes()
    print(("  %6d  %6d  %7d"):format(sizes.c / 1e3, sizes.lua / 1e3, sizes.save / 1e3))
    return sizes
  end
  print("hour  C kB    Lua kB  save kB")
  soak(play, { "c", "lua", "save" }, {})
  world:close()
end

local SOAKS = {
  { "market", soak_scene, "content/harbor.lua", "questioned" },
  { "station", soak_scene, "content/station.lua", "all_clear" },
  { "churn", soak_churn },
}

local picked = {}
for _, entry in ipairs(SOAKS) do
  if entry[1]:find(only, 1, true) then table.insert(picked, entry) end
end
if not (hours and hours > SETTLING_HOURS and picked[1]) then
  io.stderr:write("usage: luajit tests/soak/run.lua [HOURS, at least 3] [market|station|churn]\n")
  os.exit(2)
end

io.stdout:setvbuf "line"
for _, entry in ipairs(picked) do
  print("== " .. entry[1])
  entry[2](unpack(entry, 3))
end
os.exit(sound)
