-- Plays a scene for a long time, and sums up each period: its memory, its traffic, and whoever got nowhere.
local lib = require "throng.ffi.library"

local Monitor = {}
Monitor.__index = Monitor

local LOOK_SECONDS = 10
local LEEWAY = 1 -- m that one who gets nowhere may shuffle about
local ON_THE_WAY = { [lib.THRONG_PURPOSE_ORDER] = true, [lib.THRONG_PURPOSE_PATH] = true }

function Monitor.new(world)
  local monitor = setmetatable({ world = world, stands = {}, born = {}, left = 0 }, Monitor)
  world:on("spawned", function(_, agent) monitor.born[agent.id] = world:time() end)
  world:on("removed", function(_, agent)
    monitor.born[agent.id], monitor.left = nil, monitor.left + 1
  end)
  return monitor
end

local function note_longest(longest, seconds, world, id)
  if seconds <= longest.seconds then return end
  local agent = world:agent(id)
  local x, y = agent:position()
  longest.seconds = seconds
  longest.who = ("a %s at %.1f, %.1f on %s, %s"):format(agent:kind(), x, y, agent:floor(), agent:status())
end

function Monitor:look(period)
  local world, ids, stands = self.world, {}, {}
  for i, agent in ipairs(world:find()) do
    ids[i] = agent.id
  end
  local readings, now = world:survey(ids), world:time()
  for i, id in ipairs(ids) do
    local reading, stand = readings[i - 1], self.stands[id]
    local x, y = reading.x, reading.y
    local is_clear = reading.flying and x + y == x + y or world:walkable(world:agent(id))
    if not is_clear then period.walled = period.walled + 1 end
    if ON_THE_WAY[reading.purpose] then
      local stays = stand and (x - stand.x) ^ 2 + (y - stand.y) ^ 2 < LEEWAY ^ 2
      stands[id] = stays and stand or { x = x, y = y, since = now }
      note_longest(period.stall, now - stands[id].since, world, id)
    end
    period.speeds = period.speeds + math.sqrt(reading.vx ^ 2 + reading.vy ^ 2)
  end
  self.stands, period.readings = stands, period.readings + #ids
end

--- `lifetime` is the age of the oldest whose routine has a way out: nobody may wait, or go round in circles, for ever.
function Monitor:play(seconds)
  local world, started = self.world, os.clock()
  local period = { walled = 0, speeds = 0, readings = 0, stall = { seconds = 0 }, lifetime = { seconds = 0 } }
  self.left = 0
  for _ = 1, seconds / LOOK_SECONDS do
    world:step(LOOK_SECONDS * lib.THRONG_TICKS_PER_SECOND)
    self:look(period)
  end
  for id, born in pairs(self.born) do
    local routine = world:kind(world:agent(id):kind()).routine
    if routine and routine.leave then note_longest(period.lifetime, world:time() - born, world, id) end
  end
  collectgarbage()
  collectgarbage()
  local stats = world:stats()
  period.c_bytes, period.lua_bytes, period.agents = stats.bytes, 1024 * collectgarbage("count"), stats.agents
  period.left, period.speed, period.cpu = self.left, period.speeds / period.readings, os.clock() - started
  return period
end

return Monitor
