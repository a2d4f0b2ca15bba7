-- Faults in the shape of one agent's way: oscillation, circles, abrupt turns and wall hugging.
local Track = require "throng.checker.track"

local length, SAMPLE = Track.length, Track.SAMPLE

local motion = {}

local SEEKING = Track.behaviors_named("seek", "pursue", "follow_flow")
local SEPARATION = Track.behaviors_named("separation")
local ARRIVING = Track.behaviors_named("arrive")
local WANDERING = Track.behaviors_named("wander")
local ALONG_WALL = Track.behaviors_named("follow_wall")
local ALONG_PATH = Track.behaviors_named("follow_path")
local GUIDED = Track.behaviors_named("follow_wall", "follow_leader", "offset_pursuit", "interpose", "hide")
local FLOCKING = Track.behaviors_named("alignment", "cohesion")

local ALONE = 0.1 -- people a square metre, itself included

local OVERSHOOT = {
  setting = "{kind}steering",
  advice = "use arrive in place of seek, which never slows down, and add no pull the other way",
}
local STRONG_SEPARATION =
  { setting = "{kind}steering.separation", advice = "lower its weight or its radius", share = 0.4 }
local WEAK =
  { setting = "{kind}max_force", advice = "raise it, or lower the mass or the speed, so that they can turn and stop" }

---@param problem string
---@param remedy { setting: string, advice: string, share: number? }
---@return throng.checker.Cause
local function cause(problem, remedy)
  return { problem = problem, setting = remedy.setting, advice = remedy.advice, share = remedy.share }
end

---@param track throng.checker.Track
---@param world throng.World
---@return number people a square metre around it
local function density_at(track, world) return world:density(track:point(world:meter())) end

--- Whether separation may be what turns it: it has no target, or has others about it.
---@param track throng.checker.Track
---@param world throng.World
---@return boolean
local function has_strong_separation(track, world)
  return track:uses(SEPARATION) and (not track.has_target or density_at(track, world) > ALONE)
end

-- ---- Oscillation ----

local SHORTEST_SWING, SHORTEST_JOSTLED_SWING = 0.02, 0.3 -- m
local LONGEST_SWING, LONGEST_OVERSHOOT = 4, 8 -- seconds
local SLOWEST_SWING, SLOWEST_SEPARATION_SWING = 0.12, 0.35 -- m/s
local MILLING = 1.5 -- m from a target, where seekers who jostle swing in loops
local SWINGS = 8
local SWINGING = "swing to and fro, and get nowhere"
local SWING_CAUSES = {
  seeking = cause(SWINGING, OVERSHOOT),
  strong_separation = cause(SWINGING, STRONG_SEPARATION),
  arriving = cause(SWINGING, WEAK),
  steered = cause(
    SWINGING,
    { setting = "{kind}steering", advice = 'weaken one of the opposed pulls, or use mixer = "context"' }
  ),
  scripted = {
    problem = SWINGING,
    setting = "{kind}behavior",
    advice = "have the script keep to an order, or a push, until it is carried out",
    in_jams = true, -- at whose rim the best way keeps changing
  },
}

--- A swing ends at its farthest point along its axis, once the agent has come back from there.
---@type throng.checker.Detector
motion.oscillation = {
  name = "oscillation",
  weight = 3,
  begin = function(track)
    return { x = track.x, y = track.y, far_x = track.x, far_y = track.y, reach = 0, seconds = 0, swings = 0 }
  end,
  follow = function(swing, track, world)
    local reach = length(track.x - swing.x, track.y - swing.y)
    swing.seconds = swing.seconds + SAMPLE
    local longest = track.purpose == Track.STEERED and track.has_target and LONGEST_OVERSHOOT or LONGEST_SWING
    if swing.seconds > longest or track.arrived or track.purpose == Track.WAITING then
      swing.x, swing.y, swing.reach, swing.seconds, swing.swings = track.x, track.y, 0, 0, 0
    elseif reach >= swing.reach then
      swing.far_x, swing.far_y, swing.reach = track.x, track.y, reach
    elseif swing.reach - reach > (track.near > 1 and SHORTEST_JOSTLED_SWING or SHORTEST_SWING) then
      local back_x, back_y = swing.x - swing.far_x, swing.y - swing.far_y
      local since = length(track.x - swing.far_x, track.y - swing.far_y)
      local straight = (track.x - swing.far_x) * back_x + (track.y - swing.far_y) * back_y > 0.7 * since * swing.reach
      local milling = track:uses(SEEKING) and track.to_target < MILLING and track.target_still > swing.seconds
      local lively = swing.reach
        > (track:uses(SEPARATION) and SLOWEST_SEPARATION_SWING or SLOWEST_SWING) * swing.seconds
      swing.x, swing.y, swing.far_x, swing.far_y, swing.reach = swing.far_x, swing.far_y, track.x, track.y, since
      swing.seconds, swing.swings = 0, (straight or milling) and lively and swing.swings + 1 or 0
    end
    if swing.swings < SWINGS then return nil end
    if has_strong_separation(track, world) then return SWING_CAUSES.strong_separation end
    if track.purpose ~= Track.STEERED then return SWING_CAUSES.scripted end
    return SWING_CAUSES[track:uses(SEEKING) and "seeking" or track:uses(ARRIVING) and "arriving" or "steered"]
  end,
}

-- ---- Circles ----

local STRIDE = 0.15 -- m between two looks at the direction
local SHARPEST_BEND = 2.4 -- radians in a stride; more is a reversal
local LAPS = 3
local UNWINDING = math.pi -- of turning the other way, after which the count starts again
local TIGHT, WIDE = 3.5, 20 -- m across: nobody circles so tightly on purpose, or so widely by mistake
local TIGHT_PATH = 2 -- the same, for a loop that the scene has drawn
local HALTED, SLOWEST_LAP = 0.08, 0.2 -- of its free speed, at any time and on average
local JOSTLED = 3 -- others near it
local STILL_TARGET = 1 -- m that it may move
local CIRCLING, ORBITING = "go round and round", "orbit a target that they never reach"
local CIRCLE_CAUSES = {
  seeking = cause(ORBITING, OVERSHOOT),
  strong_separation = cause(CIRCLING, STRONG_SEPARATION),
  weak = cause(ORBITING, WEAK),
  path = cause(CIRCLING, { setting = "paths", advice = "widen the loop" }),
  wander = cause(CIRCLING, {
    setting = "{kind}steering.wander",
    advice = "give it a distance well above its radius, and a jitter of 2 or more",
    share = 0.25,
  }),
  steered = cause(
    CIRCLING,
    { setting = "{kind}steering", advice = "add a pull that leads somewhere, or widen the loop" }
  ),
  scripted = cause(
    CIRCLING,
    { setting = "{kind}behavior", advice = "have the script lead them somewhere, or widen the loop" }
  ),
}

---@param lap table
---@param track throng.checker.Track
---@return table lap
local function start_laps(lap, track)
  lap.turned, lap.most, lap.walked, lap.target_moved = 0, 0, 0, false
  lap.target_x, lap.target_y, lap.age = track.target_x, track.target_y, track.age
  return lap
end

---@param lap table
---@param track throng.checker.Track
---@param world throng.World
---@return throng.checker.Cause?
local function judge_laps(lap, track, world)
  local across = lap.walked / (LAPS * math.pi)
  if lap.walked < SLOWEST_LAP * track.free_speed * (track.age - lap.age) or track.near > JOSTLED then return nil end
  if track.purpose == Track.ON_PATH then return across < TIGHT_PATH and CIRCLE_CAUSES.path or nil end
  if has_strong_separation(track, world) then
    return across < TIGHT and not track:uses(FLOCKING) and CIRCLE_CAUSES.strong_separation or nil
  end
  if track.has_target and not lap.target_moved then
    return across < WIDE and CIRCLE_CAUSES[track:uses(SEEKING) and "seeking" or "weak"] or nil
  end
  if across > (track:uses(ALONG_PATH) and TIGHT_PATH or TIGHT) then return nil end
  if track.purpose ~= Track.STEERED then return CIRCLE_CAUSES.scripted end
  if track:uses(GUIDED) or track:uses(FLOCKING) and density_at(track, world) > ALONE then return nil end
  return track:uses(WANDERING) and CIRCLE_CAUSES.wander or CIRCLE_CAUSES.steered
end

---@type throng.checker.Detector
motion.circles = {
  name = "walking in circles",
  weight = 3,
  begin = function(track) return start_laps({ x = track.x, y = track.y, dx = 0, dy = 0 }, track) end,
  follow = function(lap, track, world)
    local halted = length(track.vx, track.vy) < HALTED * track.free_speed
    if halted or track.arrived or track.changed_floor or track.purpose == Track.LED then start_laps(lap, track) end
    local dx, dy = track.x - lap.x, track.y - lap.y
    local stride = length(dx, dy)
    if stride < STRIDE then return nil end
    local bend = math.atan2(lap.dx * dy - lap.dy * dx, lap.dx * dx + lap.dy * dy)
    lap.x, lap.y, lap.dx, lap.dy = track.x, track.y, dx, dy
    lap.turned, lap.walked = lap.turned + bend, lap.walked + stride
    lap.most = math.max(lap.most, math.abs(lap.turned))
    if length(track.target_x - lap.target_x, track.target_y - lap.target_y) > STILL_TARGET then
      lap.target_moved = true
    end
    local found = lap.most >= 2 * math.pi * LAPS and judge_laps(lap, track, world) or nil
    local too_wide = lap.walked > WIDE + (lap.target_moved and TIGHT or WIDE) * lap.most / 2
    local over = lap.most >= 2 * math.pi * LAPS or lap.most - math.abs(lap.turned) > UNWINDING
    if over or too_wide or math.abs(bend) > SHARPEST_BEND then start_laps(lap, track) end
    return found
  end,
}

-- ---- Abrupt turns ----

local ABRUPT = math.cos(math.rad(60)) -- between two samples
local BRISK, SLOWEST_BRISK = 0.5, 0.4 -- of its free speed, and in m/s
local TURNS, TURN_MEMORY = 3, 30 -- so many, each forgotten over so many seconds
local TURN_CAUSE = cause("whip round at full speed", {
  setting = "{kind}acceleration",
  advice = "lower it to about three times the speed, and max_force with it",
})

---@type throng.checker.Detector
motion.abrupt_turns = {
  name = "abrupt turns",
  weight = 1,
  begin = function() return { vx = 0, vy = 0, turns = 0 } end,
  follow = function(last, track)
    local speed, last_speed = length(track.vx, track.vy), length(last.vx, last.vy)
    local brisk = math.min(speed, last_speed) > math.max(BRISK * track.free_speed, SLOWEST_BRISK)
    last.turns = math.max(last.turns - SAMPLE / TURN_MEMORY, 0)
    if brisk and track.vx * last.vx + track.vy * last.vy < ABRUPT * speed * last_speed then
      local free = track.touching == 0 and track.wall > 0.05 and track.tier ~= Track.BACKGROUND
      last.turns = last.turns + (free and 1 or 0)
    end
    last.vx, last.vy =
      track.tier == Track.BACKGROUND and 0 or track.vx, track.tier == Track.BACKGROUND and 0 or track.vy
    return last.turns > TURNS - 0.5 and TURN_CAUSE or nil
  end,
}

-- ---- Wall hugging ----

local SCRAPING = 0.06 -- m from the body
local SCRAPED = 6 -- seconds of it, less a share of those away from walls
local FORGIVEN = 0.5
local HALF_HEEDED = 0.4 -- for one under orders, who may have begun there, or at the rim of a flock
local SIDE_CLEARANCE = 1 -- m beside the body
local HUGGING = "scrape along a wall, with room to spare"
local WALL_CAUSES = {
  along = cause(HUGGING, { setting = "{kind}steering.follow_wall", advice = "raise its distance to 0.5 m or more" }),
  steered = cause(HUGGING, {
    setting = "{kind}steering.avoid_obstacles",
    advice = "add it or raise its weight, or keep them off the edge with contain",
  }),
  path = cause(
    HUGGING,
    { setting = "{kind}steering.follow_path", advice = "move its points 0.5 m or more off the wall" }
  ),
  ordered = cause(HUGGING, { setting = "areas", advice = "add a strip along the wall with a cost of 2 or more" }),
}

---@type throng.checker.Detector
motion.wall_hugging = {
  name = "wall hugging",
  weight = 1.5,
  begin = function() return { seconds = 0 } end,
  follow = function(scrape, track, world)
    if track.wall > SCRAPING or track.tier == Track.BACKGROUND then
      scrape.seconds = math.max(scrape.seconds - FORGIVEN * SAMPLE, 0)
      return nil
    end
    local steered = track.purpose == Track.STEERED
    local sliding = length(track.dx, track.dy) > 0.2 * SAMPLE * math.max(track.free_speed, 0.5)
    if not (sliding or steered and track:uses(WANDERING)) then return nil end
    -- A crowd may press a walker to the wall.
    if not steered and density_at(track, world) > ALONE then return nil end
    local reach = track.radius + SIDE_CLEARANCE
    local left, right =
      track:clearance_toward(world, track.dy, -track.dx, reach),
      track:clearance_toward(world, -track.dy, track.dx, reach)
    local heeded = steered and not (track:uses(FLOCKING) and track.near > 0) and 1 or HALF_HEEDED
    if math.max(left, right) >= reach then scrape.seconds = scrape.seconds + heeded * SAMPLE end
    if scrape.seconds < SCRAPED then return nil end
    if track:uses(ALONG_WALL) then return WALL_CAUSES.along end
    if track:uses(ALONG_PATH) then return WALL_CAUSES.path end
    return track.behaviors ~= 0 and WALL_CAUSES.steered or WALL_CAUSES.ordered
  end,
}

return motion
