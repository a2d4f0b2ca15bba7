-- Which floor or link an agent or a finding is on.
local geometry = require "throng.checker.geometry"

---@class throng.checker.Links
---@field private world throng.World
---@field private version? integer of the level, when the next two were read
---@field private by_name table<string, throng.ListedLink>
---@field private has_floors boolean or links
local Links = {}
Links.__index = Links

---@param world throng.World
---@return throng.checker.Links
function Links.new(world)
  local links = setmetatable({ world = world }, Links)
  links:look()
  return links
end

--- After every tick.
function Links:look()
  local world = self.world
  if self.version == world:level_version() then return end
  self.version, self.by_name = world:level_version(), {}
  for _, link in ipairs(world:links()) do
    self.by_name[link.name] = link
  end
  self.has_floors = next(self.by_name) ~= nil or world:names("floor")[2] ~= nil
end

--- Gives a track that has just been read its floor.
---@param track throng.checker.Track
function Links:locate(track)
  local agent = self.has_floors and self.world:agent(track.id)
  if not agent then return end
  local floor = agent:floor()
  track.changed_floor, track.floor = track.floor ~= floor, floor
  track.carried = self.by_name[floor] ~= nil and not geometry.is_flight(self.by_name[floor])
end

--- The floor that a finding on a link is put on: the one that the link starts from.
---@param name? string of a floor or a link
---@return string?
function Links:floor_under(name)
  local link = self.by_name[name]
  if not link then return self.has_floors and (name or "ground") or nil end
  return link.from and link.from.floor or link.floors[1]
end

return Links
