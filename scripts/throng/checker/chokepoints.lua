-- Jams, and what lies at the head of each: a gap, a flight, or a goal that is too small.
local Track = require "throng.checker.track"
local gaps = require "throng.checker.gaps"
local small_goals = require "throng.checker.small_goals"

local INTERVAL = 1 -- seconds over which progress is measured
local CRAWL = 0.3 -- of its free speed
local JAM = 4 -- others near it
local HELD_SECONDS = 15
local WIDEST = 8 -- m; walls farther apart than this are not what holds a crowd up
local AT_GOAL = 3 -- m; a throng at a goal is there on purpose
local LONGEST_JAM, PAST_HEAD = 40, 3 -- m
local DENSE = 1 -- people a square metre
local SAME_CELL, SAME_SECONDS = 2, 10 -- m; those who are so near, with one target, are in one jam

local CAUSE = {
  problem = "{problem}{gap}",
  setting = "{setting}",
  advice = "{widen}{otherwise}",
  details = {
    problem = "are held up in a jam for 15 s or more",
    setting = "obstacles",
    widen = "make more room here, or add another way, with crowd_aware on the goal",
  },
}

--- Counts the seconds for which it has crawled in a jam, less those for which it has walked.
---@param jam table
---@param track throng.checker.Track
local function time_jam(jam, track)
  if track.age < jam.age + INTERVAL - Track.SAMPLE / 2 then return end
  local crawls = Track.length(track.x - jam.x, track.y - jam.y) < CRAWL * track.free_speed * INTERVAL
  local held = crawls and track.near >= JAM and track:is_under_way() and track.to_target > AT_GOAL
  jam.seconds = math.min(math.max(jam.seconds + (held and INTERVAL or -INTERVAL), 0), HELD_SECONDS)
  jam.x, jam.y, jam.age = track.x, track.y, track.age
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

--- How many spots of the way lie in the jam. A door may cut it, but not for long.
---@param world throng.World
---@param spots throng.checker.Spot[]
---@return integer
local function jammed_spots(world, spots)
  local last = 1
  for i, spot in ipairs(spots) do
    if (i - last) * gaps.STEP > PAST_HEAD / 2 then break end
    if world:density(spot) >= DENSE then last = i end
  end
  return last
end

--- What is at the head of the jam that it is in.
---@param track throng.checker.Track
---@param world throng.World
---@return throng.checker.Subject?
local function culprit_of(track, world)
  local agent, meter = assert(world:agent(track.id)), world:meter()
  local order = agent:order()
  if not order.x then return nil end
  local walker = { radius = track.radius * meter, kind = agent:kind() }
  local spots, whole = gaps.way(world, agent, { order.x, order.y, floor = order.floor }, walker, LONGEST_JAM)
  local jammed = jammed_spots(world, spots)
  local goal = whole and (#spots - jammed) * gaps.STEP < 1 and small_goals.blame(world, agent:goal())
  if goal then return goal end
  local gap = gaps.narrowest(world, spots, jammed + PAST_HEAD / gaps.STEP, WIDEST * meter)
  if not gap then return nil end
  local details = {
    problem = "are held up for 15 s or more at ",
    otherwise = ", or add as much beside it, with crowd_aware on the goal",
  }
  return gaps.blame({ rank = gap.width / meter, details = details }, world, gap, walker.radius)
end

---@type throng.checker.Detector
return {
  name = "chokepoints",
  weight = 3,
  least = 15,
  of_place = true,
  is_jam = true,
  at_doors = true,
  begin = function(track, shared) return { x = track.x, y = track.y, age = track.age, seconds = 0, known = shared } end,
  follow = function(jam, track, world)
    time_jam(jam, track)
    if jam.seconds < HELD_SECONDS then return nil end
    local key = ("%d %d %d %d %d"):format(
      track.x / SAME_CELL,
      track.y / SAME_CELL,
      track.floor_number,
      track.target_x / WIDEST,
      track.target_y / WIDEST
    )
    local known = jam.known[key]
    if not known or world:time() > known.time + SAME_SECONDS then
      known = { time = world:time(), culprit = culprit_of(track, world) }
      jam.known[key] = known
    end
    local is_goal = known.culprit and known.culprit.rank == 0
    if is_goal or is_among_walls(track, world) then return CAUSE, known.culprit end
    jam.seconds = jam.seconds - INTERVAL
  end,
}
