-- The narrowest spot on a way, and how wide it should be.
local Track = require "throng.checker.track"
local geometry = require "throng.checker.geometry"

local length = Track.length

local gaps = {}

--- A point of a way, in the scene's units, with the way's direction.
---@alias throng.checker.Spot { [1]: number, [2]: number, z: number, dx: number, dy: number }

--- In the scene's units.
---@class throng.checker.Gap
---@field at throng.Coordinates
---@field width number
---@field flight? throng.ListedLink

gaps.STEP = 0.1 -- m between spots
local RAYS, FINE_RAYS, FINE_REACH = 24, 120, 1.5 -- the last in metres; the end of a thin wall is easily missed
local AS_NARROW = 0.8 -- of a flight's width; a gap before it that is no narrower is not to blame
local AT_DOOR = 0.5 -- m
local ROUND_GAP = 8 -- m
local TWO_ABREAST = 1.5 -- m
local A_METRE_TAKES, A_METRE_OF_FLIGHT_TAKES = 30, 16 -- people, in the time for which they may be held up

--- The spots of the shortest way, for up to `longest` metres; none if there is no way.
---@param world throng.World
---@param from throng.Point
---@param to throng.Point
---@param options table of `world:path`
---@param longest number
---@return throng.checker.Spot[] spots
---@return boolean whole whether they reach its end
function gaps.way(world, from, to, options, longest)
  local spots, step = {}, gaps.STEP * world:meter()
  local points, _, heights = world:path(from, to, options)
  if not (points and heights) then return spots, false end
  for i = 2, #heights do
    local x, y, z = points[2 * i - 3], points[2 * i - 2], heights[i - 1]
    local dx, dy, dz = points[2 * i - 1] - x, points[2 * i] - y, heights[i] - z
    local run = length(dx, dy)
    for along = step / 2, run, step do
      if #spots * gaps.STEP >= longest then return spots, false end
      local share = along / run
      spots[#spots + 1] = { x + share * dx, y + share * dy, z = z + share * dz, dx = dx / run, dy = dy / run }
    end
  end
  return spots, true
end

--- The nearest points of wall on the left and on the right.
---@param world throng.World
---@param spot throng.checker.Spot
---@param reach number
---@return number[]? left
---@return number[]? right
local function walls_beside(world, spot, reach)
  local nearest, rays = {}, reach < FINE_REACH * world:meter() and FINE_RAYS or RAYS
  for ray = 1, rays do
    local cos, sin = math.cos((ray - 0.5) * 2 * math.pi / rays), math.sin((ray - 0.5) * 2 * math.pi / rays)
    local x, y = world:raycast(
      spot,
      spot[1] + reach * (cos * spot.dx - sin * spot.dy),
      spot[2] + reach * (sin * spot.dx + cos * spot.dy)
    )
    local side, distance = sin > 0 and 1 or 2, x and length(x - spot[1], y - spot[2])
    if distance and distance > 0 and not (nearest[side] and nearest[side].distance <= distance) then
      nearest[side] = { x, y, distance = distance }
    end
  end
  return nearest[1], nearest[2]
end

--- Whether the way, near that spot, passes between two points. Those of one wall or corner it does not.
---@param spots throng.checker.Spot[]
---@param index integer
---@param left number[]
---@param right number[]
---@return boolean
local function passes_between(spots, index, left, right)
  local dx, dy = right[1] - left[1], right[2] - left[2]
  local function side(spot) return (spot[1] - left[1]) * dy - (spot[2] - left[2]) * dx > 0 end
  for i = math.max(index - 4, 1), math.min(index + 4, #spots - 1) do
    if side(spots[i]) ~= side(spots[i + 1]) then
      local share = ((spots[i][1] - left[1]) * dx + (spots[i][2] - left[2]) * dy) / (dx * dx + dy * dy)
      return share > 0 and share < 1
    end
  end
  return false
end

--- Among the first `count` spots, if any is narrower than `widest`.
---@param world throng.World
---@param spots throng.checker.Spot[]
---@param count integer
---@param widest number
---@return throng.checker.Gap?
function gaps.narrowest(world, spots, count, widest)
  local links, least, gap = {}, widest, nil
  for _, link in ipairs(world:links()) do
    links[link.name] = link
  end
  for i = 1, math.min(count, #spots) do
    local floor = world:surface(spots[i])
    local link = links[floor]
    if not link then
      local left, right = walls_beside(world, spots[i], least)
      local width = left and right and length(left[1] - right[1], left[2] - right[2]) or math.huge
      if left and right and width < least and passes_between(spots, i, left, right) then
        least = width
        gap = { at = { (left[1] + right[1]) / 2, (left[2] + right[2]) / 2, floor = floor }, width = width }
      end
    elseif geometry.is_flight(link) and AS_NARROW * geometry.width(link) < least then
      least, gap = AS_NARROW * geometry.width(link), gaps.of_flight(link)
    end
  end
  return gap
end

---@param flight throng.ListedLink
---@return throng.checker.Gap
function gaps.of_flight(flight)
  return { at = geometry.link_end(flight), width = geometry.width(flight), flight = flight }
end

---@param world throng.World
---@param gap throng.checker.Gap
---@return string
local function name_of(world, gap)
  if gap.flight then return ("the %s '%s'"):format(gap.flight.type, gap.flight.name) end
  for _, door in ipairs(world:names("obstacle")[1] and world:obstacles() or {}) do
    local is_here = door.name and door.floor == gap.at.floor
    if is_here and geometry.is_near(door.shapes, gap.at[1], gap.at[2], AT_DOOR * world:meter()) then
      return ("%s '%s'"):format(door.open and "the door" or "the gap beside", door.name)
    end
  end
  return "the gap here"
end

--- Puts a subject at the gap, with the details {gap}, {setting} and {widen}. One with a `rank` was seen to jam there.
---@param subject table
---@param world throng.World
---@param gap throng.checker.Gap
---@param radius? number of those who must pass, in the scene's units
---@return throng.checker.Subject subject
function gaps.blame(subject, world, gap, radius)
  local meter, flight, details = world:meter(), gap.flight, subject.details or {}
  local function distance(value) return meter == 1 and ("%g m"):format(value) or ("%.4g"):format(value * meter) end
  local width = math.floor(10 * gap.width / meter + 0.5) / 10
  subject.x, subject.y, subject.floor = gap.at[1] / meter, gap.at[2] / meter, gap.at.floor
  subject.culprit, subject.details = flight and "links." .. flight.name, details
  details.gap = ("%s, %s wide"):format(name_of(world, gap), distance(width))
  details.setting = subject.culprit or "obstacles"
  local crowd = subject.rank and world:count { within = gap.at, radius = ROUND_GAP * meter } or 0
  function details.widen(count)
    count = math.max(count, crowd) -- not all of whom have been held up for long enough yet
    local least = math.ceil(2 * math.max(TWO_ABREAST, 6 * (radius or 0) / meter)) / 2
    local needed = math.ceil(2 * (width + count / (flight and A_METRE_OF_FLIGHT_TAKES or A_METRE_TAKES))) / 2
    local widen = flight and "widen both of its ends to " or "widen the gap to "
    if subject.rank or needed <= least then return widen .. distance(math.max(least, needed)) end
    return ("%s%s, or to %s if so many come at once"):format(widen, distance(least), distance(needed))
  end
  return subject
end

return gaps
