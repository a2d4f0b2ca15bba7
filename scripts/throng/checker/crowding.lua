-- Faults in how near agents are to each other: clumping, overlap and stacked spawns.
local Track = require "throng.checker.track"

local SAMPLE = Track.SAMPLE

local crowding = {}

local SEPARATION = Track.behaviors_named("separation")

-- ---- Clumping ----

local COHESION = Track.behaviors_named("cohesion")
local GATHERING = Track.behaviors_named("cohesion", "seek", "pursue", "follow_leader")
local NEAR, TOUCHING, TOUCHING_APART = 4, 2, 3 -- others; the last for a flock that has separation
local PACKED_SECONDS, LOOSENING = 8, 0.5 -- less that share of the time apart
local COHESION_RATIO = 2
local CLUMP_CAUSE = {
  problem = "are drawn into a tight knot",
  setting = "{kind}steering.separation",
  advice = "add it or raise its weight and radius, or weaken the pull that gathers them",
}

--- Walkers bunch up by themselves, so cohesion is to blame only where it outweighs separation.
---@param agent? throng.Agent
---@return boolean
local function coheres(agent)
  local steering = agent and agent:get("steering") or {}
  local function weight(options)
    local given = options and options.weight or 0
    return type(given) == "table" and (given[1] + given[2]) / 2 or given
  end
  return weight(steering.cohesion) > COHESION_RATIO * math.max(weight(steering.separation), 0.5)
end

---@type throng.checker.Detector
crowding.clumping = {
  name = "clumping",
  weight = 2,
  least = 4,
  begin = function() return { seconds = 0 } end,
  follow = function(knot, track, world)
    local walking = track:is_under_way()
    local drawn = walking and track:uses(COHESION) or track.purpose == Track.STEERED and track:uses(GATHERING)
    local touching = track:uses(SEPARATION) and TOUCHING_APART or TOUCHING
    local packed = drawn and track.near >= NEAR and track.touching >= touching and track.tier ~= Track.BACKGROUND
    knot.seconds = math.max(knot.seconds + (packed and SAMPLE or -LOOSENING * SAMPLE), 0)
    if knot.seconds < PACKED_SECONDS then return nil end
    knot.seconds = 0
    return (not walking or coheres(world:agent(track.id))) and CLUMP_CAUSE or nil
  end,
}

-- ---- Overlap ----

local SUNK, THROUGH = 0.3, 0.6 -- of both radii together
local SUNK_SECONDS = 3
local THROUGH_WEIGHT = 10 -- a moment of walking through someone shows as much as a long squeeze, but in a flock
local FORGIVEN = 0.1
local SETTLING = 2 -- seconds after a spawn or a teleport
local OVERLAP_CAUSES = {
  no_contacts = {
    problem = "pass through each other",
    setting = "{kind}contacts",
    advice = "set it to true, or keep them apart with avoidance or separation",
  },
  blind = { problem = "press into each other", setting = "{kind}avoidance", advice = 'set it to "default"' },
  crushed = {
    problem = "press into each other",
    setting = "{kind}steering.separation",
    advice = "add it or raise its weight, weaken the pull that presses them, or give them more room",
    in_jams = true,
  },
}

---@type throng.checker.Detector
crowding.overlap = {
  name = "overlap",
  weight = 2,
  least = 2,
  begin = function(track) return { seconds = 0, from = track.age + SETTLING } end,
  follow = function(squeeze, track, world)
    if track.overlap < SUNK or track.age < squeeze.from then
      squeeze.seconds = math.max(squeeze.seconds - FORGIVEN * SAMPLE, 0)
      return nil
    end
    squeeze.seconds = squeeze.seconds
      + SAMPLE * (track.overlap > THROUGH and not track:uses(SEPARATION) and THROUGH_WEIGHT or 1)
    local agent = squeeze.seconds >= SUNK_SECONDS and world:agent(track.id)
    if not agent then return nil end
    if not agent:get("contacts") then return OVERLAP_CAUSES.no_contacts end
    return agent:get("avoidance") ~= "default" and OVERLAP_CAUSES.blind or OVERLAP_CAUSES.crushed
  end,
}

-- ---- Stacked spawns ----

local STACKED = 0.5 -- of both radii together
local STACK_CAUSE = {
  problem = "appear on top of others",
  setting = "at",
  advice = "give world:spawn a shape with room for them all, in place of one point or a small one",
}

crowding.stacked_spawns = { name = "stacked spawns", weight = 2, least = 3 }

--- Overlap is not measured in the background, so there it goes by those who were born on the same spot.
---@param track throng.checker.Track of an agent that has yet to take a step
---@param spots table<string, true> of those who were born with it
---@return throng.checker.Cause?
function crowding.stacked_spawns.judge(track, spots)
  local cell = track.radius / 2
  local spot = ("%d %d %s"):format(math.floor(track.x / cell), math.floor(track.y / cell), track.floor)
  local taken = spots[spot]
  spots[spot] = true
  return (taken or track.overlap > STACKED) and STACK_CAUSE or nil
end

return crowding
