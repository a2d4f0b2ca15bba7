-- What the checker knows of a level's floors and links, in metres.
local Track = require "throng.checker.track"

---@class throng.checker.Links
---@field private world throng.World
---@field private findings throng.checker.Findings
---@field private version? integer of the level, when the next three were read
---@field private list throng.ListedLink[]
---@field private by_name table<string, throng.ListedLink>
---@field private has_floors boolean or links
---@field private lines table<string, { since: number, found: boolean? }> the links at which too many wait
local Links = {}
Links.__index = Links

local AT_FLIGHT = 2.5 -- m from one of its ends
local LONG_LINE, LOADS, LONG_WAIT = 15, 2, 45 -- people, lifts full of them, and seconds
local LINE_FAULT = { name = "chokepoints", weight = 3, of_place = true }
local LINE_CAUSES = {
  lift = {
    problem = "wait for the lift '{link}', whose queue has not shrunk below {least} in 45 s",
    setting = "links.{link}.capacity",
    advice = "raise it, with a car to match, or add stairs or another lift, with crowd_aware on the goal",
  },
  flight = {
    problem = "wait their turn at the {type} '{link}', where two cannot pass",
    setting = "links.{link}",
    advice = "widen both of its ends, or add another flight beside it, with crowd_aware on the goal",
  },
  crossing = {
    problem = "wait their turn at the {type} '{link}', whose queue has not shrunk below {least} in 45 s",
    setting = "links.{link}.duration",
    advice = "shorten it, or add stairs or another {type}, with crowd_aware on the goal",
  },
}

---@param link throng.ListedLink
---@return boolean
local function is_flight(link) return link.from ~= nil and link.from[3] ~= nil end

---@param world throng.World
---@param findings throng.checker.Findings
---@return throng.checker.Links
function Links.new(world, findings)
  local links = setmetatable({ world = world, findings = findings, lines = {} }, Links)
  links:follow_level()
  return links
end

---@private
function Links:follow_level()
  local world = self.world
  if self.version == world:level_version() then return end
  self.version, self.list, self.by_name = world:level_version(), world:links(), {}
  for _, link in ipairs(self.list) do
    self.by_name[link.name] = link
  end
  self.has_floors = self.list[1] ~= nil or world:names("floor")[2] ~= nil
end

--- Gives a track that has just been read its floor.
---@param track throng.checker.Track
function Links:locate(track)
  local agent = self.has_floors and self.world:agent(track.id)
  if not agent then return end
  local floor = agent:floor()
  track.changed_floor, track.floor = track.floor ~= floor, floor
  track.carried = self.by_name[floor] ~= nil and not is_flight(self.by_name[floor])
end

---@param edge throng.LinkEnd
---@param x number in the scene's units
---@param y number
---@return number
local function distance_to(edge, x, y)
  local dx, dy = edge[3] - edge[1], edge[4] - edge[2]
  local share = math.min(math.max(((x - edge[1]) * dx + (y - edge[2]) * dy) / (dx * dx + dy * dy), 0), 1)
  return Track.length(edge[1] + share * dx - x, edge[2] + share * dy - y)
end

--- The flight that it is on, or at the end of.
---@param track throng.checker.Track
---@return throng.ListedLink? flight
---@return number width
function Links:flight_at(track)
  local meter, nearest = self.world:meter(), self.by_name[track.floor]
  local least = AT_FLIGHT * meter
  for _, link in ipairs(not nearest and self.list or {}) do
    for _, edge in ipairs(is_flight(link) and { link.from, link.type ~= "escalator" and link.to or nil } or {}) do
      local distance = edge.floor == track.floor and distance_to(edge, track.x * meter, track.y * meter) or math.huge
      if distance < least then
        nearest, least = link, distance
      end
    end
  end
  if not (nearest and is_flight(nearest)) then return nil, 0 end
  local function width(edge) return Track.length(edge[3] - edge[1], edge[4] - edge[2]) / meter end
  return nearest, math.min(width(nearest.from), width(nearest.to))
end

--- The floor that a finding on a link is put on: the one that the link starts from.
---@param name? string of a floor or a link
---@return string?
function Links:floor_under(name)
  local link = self.by_name[name]
  if not link then return self.has_floors and (name or "ground") or nil end
  return link.from and link.from.floor or link.floors[1]
end

---@private
---@param link throng.ListedLink
---@param least integer
---@param since number
function Links:report_line(link, least, since)
  local meter, shape = self.world:meter(), link.shape and (link.shape[1] or link.shape) or {}
  local place = link.from or shape.points or { shape.x + (shape.w or 0) / 2, shape.y + (shape.h or 0) / 2 }
  self.findings:observe(LINE_FAULT, LINE_CAUSES[link.type] or LINE_CAUSES[is_flight(link) and "flight" or "crossing"], {
    x = place[1] / meter,
    y = place[2] / meter,
    floor = link.name,
    count = link.waiting,
    time = since,
    details = { link = link.name, type = link.type, least = tostring(least) },
  }, link.name)
end

--- After every tick.
function Links:look()
  local world = self.world
  self:follow_level()
  for _, link in ipairs(self.list[1] and world:tick() % (10 * Track.SAMPLE_TICKS) == 0 and world:links() or {}) do
    local line, least =
      self.lines[link.name] or { since = world:time() }, math.max(LONG_LINE, LOADS * (link.capacity or 1))
    self.lines[link.name] = line
    if link.waiting < least or not link.open then line.since = world:time() end
    if not line.found and world:time() - line.since >= LONG_WAIT then
      line.found = true
      self:report_line(link, least, line.since)
    end
  end
end

return Links
