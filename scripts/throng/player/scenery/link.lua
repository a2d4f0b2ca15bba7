-- Where a link lies, in metres from the level's top left corner.
local outline = require "throng.player.graphics.outline"

---@class throng.player.Link
---@field name string
---@field listed throng.ListedLink
---@field floors throng.player.Floor[] that it ends on, from the lowest
---@field from? number[] x, y, x2, y2 and z. The two ends of an edge lie on the same sides as those of `to`
---@field to? number[]
---@field rings throng.player.Outline[] the ground that a flight or a lift takes up
---@field is_flight boolean stairs, a ramp or an escalator
---@field low number
---@field high number
local Link = {}
Link.__index = Link

---@param place throng.LinkEnd
---@param floor throng.player.Floor
---@param level throng.player.Level
---@return number[]
local function end_of(place, floor, level)
  local x, y = level:from_scene(place[1], place[2])
  local x2, y2 = level:from_scene(place[3] or place[1], place[4] or place[2])
  return { x, y, x2, y2, floor:height((x + x2) / 2, (y + y2) / 2) }
end

---@param listed throng.ListedLink
---@param floors table<string, throng.player.Floor>
---@param level throng.player.Level
---@return throng.player.Link
function Link.new(listed, floors, level)
  local link = { name = listed.name, listed = listed, floors = {}, rings = {}, is_flight = false }
  for i, name in ipairs(listed.floors or { listed.from.floor or "ground", listed.to.floor or "ground" }) do
    link.floors[i] = floors[name]
  end
  if listed.shape then
    link.rings = level:outlines(listed.shape[1] and listed.shape or { listed.shape })
  else
    local from, to = end_of(listed.from, link.floors[1], level), end_of(listed.to, link.floors[2], level)
    if (from[3] - from[1]) * (to[3] - to[1]) + (from[4] - from[2]) * (to[4] - to[2]) < 0 then
      to = { to[3], to[4], to[1], to[2], to[5] }
    end
    link.from, link.to, link.is_flight = from, to, listed.from[3] ~= nil
    link.low, link.high = math.min(from[5], to[5]), math.max(from[5], to[5])
    link.rings[1] = link.is_flight and { from[1], from[2], from[3], from[4], to[3], to[4], to[1], to[2] } or nil
  end
  table.sort(link.floors, function(a, b) return a.z < b.z end)
  return setmetatable(link, Link)
end

---@param floor throng.player.Floor
---@return boolean
function Link:ends_on(floor)
  for _, stop in ipairs(self.floors) do
    if stop == floor then return true end
  end
  return false
end

--- A point of a flight.
---@param along number 0 at `from` and 1 at `to`
---@param across number 0 to 1
---@return number x
---@return number y
---@return number z
function Link:point(along, across)
  local function mixed(i) return self.from[i] + (self.to[i] - self.from[i]) * along end
  return mixed(1) + (mixed(3) - mixed(1)) * across, mixed(2) + (mixed(4) - mixed(2)) * across, mixed(5)
end

---@param x number
---@param y number
---@return boolean
function Link:holds(x, y) return self.is_flight and outline.contains(self.rings[1], x, y) end

--- Of a flight.
---@param x number
---@param y number
---@return number
function Link:height(x, y)
  local function distance(edge)
    return math.abs((x - edge[1]) * (edge[4] - edge[2]) - (y - edge[2]) * (edge[3] - edge[1]))
      / math.sqrt((edge[3] - edge[1]) ^ 2 + (edge[4] - edge[2]) ^ 2)
  end
  local behind, ahead = distance(self.from), distance(self.to)
  return self.from[5] + (self.to[5] - self.from[5]) * behind / (behind + ahead)
end

return Link
