-- Plays a recorded run with the default walker. A track tells it only when and where someone comes in, where they
-- leave and, in a street, how fast they walk.
local throng = require "throng"
local tracks = require "tests.validation.tracks"

local MEAN_SPEED, SPEED_DEVIATION = 1.5, 0.18 -- m/s, as in the sparsest corridors
local ROOM_TO_ENTER = 0.25 -- m
local RUN_UP = { frames = 3, acceleration = 20 } -- for one who was already walking when first seen

local function laboratory_speed(world)
  local sum = world:random(-1, 1) + world:random(-1, 1) + world:random(-1, 1)
  return MEAN_SPEED + SPEED_DEVIATION * sum
end

local function send_to_nearest_exit(agent, exits, x, y)
  local function distance(exit) return tracks.length(exit.x + exit.w / 2 - x, exit.y + exit.h / 2 - y) end
  local nearest = 1
  for i, exit in ipairs(exits) do
    if distance(exit) < distance(exits[nearest]) then nearest = i end
  end
  agent:go("exit" .. nearest)
end

local function enter(world, floor, recorded)
  local x, y = recorded.x[recorded.first], recorded.y[recorded.first]
  local last_x, last_y = recorded.x[recorded.last], recorded.y[recorded.last]
  local speeds = tracks.sorted_speeds(recorded)
  local speed = floor.exits and laboratory_speed(world) or speeds[math.ceil(0.85 * #speeds)]
  local agent = world:spawn { at = { x, y }, speed = speed, tier = "mid" }
  if floor.exits then
    send_to_nearest_exit(agent, floor.exits, last_x, last_y)
  else -- 2 m farther on, so that it does not slow down in view
    local onward = 2 / tracks.length(last_x - x, last_y - y)
    agent:go({ last_x + (last_x - x) * onward, last_y + (last_y - y) * onward }, { within = 1 })
  end
  local acceleration = agent:get "acceleration"
  if recorded.speed[recorded.from] > 0.5 then agent:set { acceleration = RUN_UP.acceleration } end
  return { agent = agent, acceleration = acceleration }
end

--- Returns whether it is still under way.
local function observe(walker)
  local agent, track = walker.agent, walker.track
  tracks.append(track, agent:position())
  if track.last == track.first + RUN_UP.frames then agent:set { acceleration = walker.acceleration } end
  if agent:status() ~= "arrived" then return true end
  agent:remove()
end

local function keep(list, test)
  local kept = {}
  for _, item in ipairs(list) do
    if test(item) then kept[#kept + 1] = item end
  end
  return kept
end

--- Returns a track for each recorded one. Those who find no room within twice the real time get an empty one.
return function(floor, recorded, seed)
  local goals, first, last, played = {}, math.huge, 0, {}
  for i, exit in ipairs(floor.exits or {}) do
    goals["exit" .. i] = exit
  end
  for _, track in ipairs(recorded) do
    first, last = math.min(first, track.first), math.max(last, track.last)
  end
  local scene = { bounds = floor.bounds, obstacles = floor.walls, goals = goals }
  local world, outside, inside = throng.world(scene, { threads = 1, seed = seed }), recorded, {}
  for frame = first, 2 * last - first do
    outside = keep(outside, function(track)
      if frame < track.first then return true end
      if world:nearest({ track.x[track.first], track.y[track.first] }, { radius = ROOM_TO_ENTER }) then return true end
      local walker = enter(world, floor, track)
      walker.track = tracks.new(frame)
      inside[#inside + 1], played[#played + 1] = walker, walker.track
    end)
    inside = keep(inside, observe)
    if #outside + #inside == 0 then break end
    world:step(throng.ticks_per_second / tracks.RATE)
  end
  world:close()
  for i = 1, #recorded do
    played[i] = tracks.finish(played[i] or tracks.new(0))
  end
  return played
end
