-- Faults in getting on: stuck agents, and chokepoints.
local Track = require "throng.checker.track"

local length, SAMPLE = Track.length, Track.SAMPLE

local progress = {}

-- ---- Stuck agents ----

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
progress.stuck = {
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

-- ---- Chokepoints ----

local INTERVAL = 1 -- seconds over which progress is measured
local CRAWL = 0.3 -- of its free speed
local JAM = 4 -- others near it
local HELD_SECONDS = 15
local WIDEST = 8 -- m; walls farther apart than this are not what holds a crowd up
local CLEAR_HEADING = 0.25 -- m in an interval; less is shuffling, and does not show which way is across
local AT_GOAL = 3 -- m; a throng at a goal is there on purpose
local AS_NARROW = 0.8 -- of a flight's width; a gap before it that is no narrower is not to blame
local JAM_CAUSE = {
  problem = "are held up in a jam for 15 s or more{gap}",
  setting = "{setting}",
  advice = "{remedy}, with crowd_aware on the goal; or lower the spawner's rate",
  details = { setting = "obstacles", remedy = "widen the way here or add another" },
}

---@param flight throng.ListedLink
---@param width number
---@return table<string, string>
local function flight_details(flight, width)
  return {
    gap = (", at the %s '%s', %.1f m wide"):format(flight.type, flight.name, width),
    setting = "links." .. flight.name,
    remedy = "widen both of its ends, or add another flight beside it",
  }
end

--- Counts the seconds for which it has crawled in a jam, less those for which it has walked.
---@param jam table
---@param track throng.checker.Track
local function time_jam(jam, track)
  if track.age < jam.age + INTERVAL - SAMPLE / 2 then return end
  local crawls = length(track.x - jam.x, track.y - jam.y) < CRAWL * track.free_speed * INTERVAL
  jam.held = crawls and track.near >= JAM and track:is_under_way() and track.to_target > AT_GOAL
  jam.seconds = math.min(math.max(jam.seconds + (jam.held and INTERVAL or -INTERVAL), 0), HELD_SECONDS)
  jam.dx, jam.dy, jam.x, jam.y, jam.age = track.x - jam.x, track.y - jam.y, track.x, track.y, track.age
end

--- Crowds that meet on open ground are slow too, but no part of the level is to blame.
---@param track throng.checker.Track
---@param world throng.World
---@return boolean
local function is_among_walls(track, world)
  for angle = 0, 6, math.pi / 4 do
    if track:clearance_toward(world, math.cos(angle), math.sin(angle), WIDEST) < WIDEST then return true end
  end
  return false
end

---@type throng.checker.Detector
progress.chokepoints = {
  name = "chokepoints",
  weight = 3,
  least = 15,
  of_place = true,
  at_doors = true,
  begin = function(track) return { x = track.x, y = track.y, dx = 0, dy = 0, age = track.age, seconds = 0 } end,
  follow = function(jam, track, world)
    time_jam(jam, track)
    if jam.seconds < HELD_SECONDS then return nil end
    if is_among_walls(track, world) then return JAM_CAUSE end
    jam.seconds = jam.seconds - INTERVAL
  end,
  -- The fault lies at the head of the jam, so the observation goes along, to the narrowest spot on the way out.
  refine = function(jam, track, world, observation, links)
    if jam.over then return end
    time_jam(jam, track)
    jam.over = jam.seconds < HELD_SECONDS - 5
    if jam.held and observation.rank == math.huge then
      observation.x, observation.y, observation.floor = track.x, track.y, track.floor
    end
    -- A flight carries fewer than a gap of its width, and those on it are no longer held.
    local flight, flight_width = links:flight_at(track)
    if flight and AS_NARROW * flight_width < observation.rank then
      observation.x, observation.y, observation.floor = track.x, track.y, track.floor
      observation.rank, observation.details = AS_NARROW * flight_width, flight_details(flight, flight_width)
    end
    if flight or length(jam.dx, jam.dy) < CLEAR_HEADING then return end
    local width = track:clearance_toward(world, jam.dy, -jam.dx, WIDEST)
      + track:clearance_toward(world, -jam.dy, jam.dx, WIDEST)
    if width < math.min(observation.rank, WIDEST) then
      observation.x, observation.y, observation.rank = track.x, track.y, width
      observation.floor = track.floor
      observation.details = { gap = (", at a gap of about %.1f m"):format(width) }
    end
  end,
}

return progress
