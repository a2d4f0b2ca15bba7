-- Stuck agents: they have somewhere to go, and get nowhere.
local Track = require "throng.checker.track"

local length, SAMPLE = Track.length, Track.SAMPLE

local ROAMING = Track.behaviors_named("wander", "follow_path", "follow_wall")
local STUCK_SECONDS, STUCK_IN_CROWD_SECONDS = 12, 50
local LEEWAY = 0.75 -- m that it may shuffle about
local LEEWAY_SECONDS = 4 -- or as far as a slow one walks in so long
local FLOW_CELL, FLOW_ROW, FLOW_MEMORY = 2.5, 2 ^ 26, 6 -- m, cells and seconds
local BUSY = 0.15 -- m/s; one who walks so much by itself is not stuck, wherever that leads
local FAR = 1.5 -- m from its target
local WALL_AHEAD = 2 -- m
local STUCK_CAUSES = {
  still = { problem = "have somewhere to go, and no speed", setting = "{kind}speed", advice = "raise it" },
  walled = {
    problem = "are steered straight at a wall",
    setting = "{kind}steering",
    advice = "use follow_flow or an order, which find a way round, in place of seek or arrive",
  },
  cornered = {
    problem = "are steered into a corner",
    setting = "{kind}steering.avoid_obstacles",
    advice = "add it or raise its weight",
  },
  opposed = {
    problem = "are held back by their own steering",
    setting = "{kind}steering",
    advice = "weaken the pull that opposes the way to their target",
  },
  blind = { problem = "walk into others, and never pass", setting = "{kind}avoidance", advice = 'set it to "default"' },
  blocked = {
    problem = "have made no headway for a long time",
    setting = "obstacles",
    advice = "widen the way here, or move whoever stands in it",
    in_jams = true,
  },
}

---@param stand table
---@param track throng.checker.Track
---@return table stand
local function start_standing(stand, track)
  stand.x, stand.y, stand.seconds, stand.walked = track.x, track.y, 0, 0
  return stand
end

--- One who is only steered may be meant to stand, unless a wall is what stops it.
---@param track throng.checker.Track
---@param world throng.World
---@return throng.checker.Cause?
local function why_steering_stalls(track, world)
  if not track.has_target then
    return track:uses(ROAMING) and track.wall < 0.05 and track.free_speed > 0 and STUCK_CAUSES.cornered or nil
  end
  local reach = math.min(track.to_target, track.radius + WALL_AHEAD)
  local clearance = track:clearance_toward(world, track.target_x - track.x, track.target_y - track.y, reach)
  return clearance < reach and STUCK_CAUSES.walled or nil
end

---@param track throng.checker.Track
---@param world throng.World
---@return throng.checker.Cause?
local function why_stuck(track, world)
  if track.purpose == Track.STEERED then return why_steering_stalls(track, world) end
  if track.free_speed < 0.05 then
    local halted = world:agent(track.id) -- or else it waits for its group
    return halted and halted:get("speed") < 0.05 * world:meter() and STUCK_CAUSES.still or STUCK_CAUSES.blocked
  end
  if track.behaviors ~= 0 and track.near == 0 then return STUCK_CAUSES.opposed end
  local agent = track.touching > 0 and world:agent(track.id)
  return agent and agent:get("avoidance") ~= "default" and STUCK_CAUSES.blind or STUCK_CAUSES.blocked
end

---@param track throng.checker.Track
---@return number
local function cell_of(track) return math.floor(track.x / FLOW_CELL) + FLOW_ROW * math.floor(track.y / FLOW_CELL) end

--- Whether it stands in a crowd that is moving, and may hope for its turn.
---@param flow table<number, number> by cell, when someone in a crowd last made progress there
---@param track throng.checker.Track
---@param now number
---@return boolean
local function is_in_flow(flow, track, now)
  for around = 0, 8 do
    local last = flow[cell_of(track) + around % 3 - 1 + FLOW_ROW * (math.floor(around / 3) - 1)]
    if last and now - last < FLOW_MEMORY then return track.free_speed > 0 and track.purpose ~= Track.STEERED end
  end
  return false
end

---@type throng.checker.Detector
return {
  name = "stuck agents",
  weight = 5,
  at_doors = true,
  begin = function(track, shared) return start_standing({ flows = shared }, track) end,
  follow = function(stand, track, world)
    local trying = (track:is_under_way() or track.purpose == Track.STEERED) and track.to_target > FAR
    local leeway = math.min(LEEWAY, math.max(LEEWAY_SECONDS * track.free_speed, track.radius))
    local moved = length(track.x - stand.x, track.y - stand.y) > leeway
    local flow = stand.flows[track.floor_number] or {}
    stand.flows[track.floor_number] = flow
    if moved and track.near > 0 then flow[cell_of(track)] = world:time() end
    if moved or not trying then start_standing(stand, track) end
    stand.seconds, stand.walked = stand.seconds + SAMPLE, stand.walked + length(track.dx, track.dy)
    if stand.seconds < STUCK_SECONDS then return nil end
    if stand.seconds < STUCK_IN_CROWD_SECONDS and is_in_flow(flow, track, world:time()) then return nil end
    local busy = track.purpose ~= Track.STEERED and track.near == 0 and stand.walked > BUSY * stand.seconds
    start_standing(stand, track)
    return not busy and why_stuck(track, world) or nil
  end,
}
