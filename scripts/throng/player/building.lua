-- The floors and links of a level, which of them are on show, and what lies under a point of the picture.
local Floor = require "throng.player.scenery.floor"
local Link = require "throng.player.scenery.link"
local Projection = require "throng.player.graphics.projection"
local tables = require "throng.tables"

---@class throng.player.Building
---@field floors throng.player.Floor[] from the lowest
---@field links throng.player.Link[]
---@field shown throng.player.Floor
---@field angled boolean all floors show, from an angle
---@field projection throng.player.Projection a new one whenever the level must be drawn anew
---@field is_flat boolean it has one level floor
---@field private level throng.player.Level
---@field private listed? throng.ListedFloor[]
---@field private by_name table<string, throng.player.Floor>
---@field private links_by_name table<string, throng.player.Link>
local Building = {}
Building.__index = Building

local SAME_STOREY = 0.5 -- metres
local PROBE_STEP, MOST_PROBES = 0.05, 4000 -- metres of height

---@param world throng.World
---@param level throng.player.Level
---@return throng.player.Building
function Building.new(world, level)
  local building = setmetatable({ level = level, angled = false }, Building)
  building:follow(world, true)
  return building
end

--- After a change of the level. The floor on show stays, if it still can.
---@param world throng.World
---@param resized boolean
function Building:follow(world, resized)
  local listed = world:floors()
  local is_new = resized or not tables.same(listed, self.listed)
  if is_new then
    self.listed, self.floors, self.by_name = listed, {}, {}
    local is_uneven = false
    for _, entry in ipairs(listed) do
      is_uneven = is_uneven or entry.heights ~= nil
    end
    for i, entry in ipairs(listed) do
      self.floors[i] = Floor.new(entry, self.level)
      self.by_name[entry.name], self.floors[i].is_shaded = self.floors[i], is_uneven
    end
    table.sort(self.floors, function(a, b) return a.z < b.z or a.z == b.z and a.name < b.name end)
    self.shown = self.by_name[self.shown and self.shown.name] or self.by_name.ground
    self.is_flat = #listed == 1 and not is_uneven
  end
  self.links, self.links_by_name = {}, {}
  for i, entry in ipairs(world:links()) do
    self.links[i] = Link.new(entry, self.by_name, self.level)
    self.links_by_name[entry.name] = self.links[i]
  end
  if is_new then self:set_angled(self.angled) end
end

---@param angled boolean
function Building:set_angled(angled)
  self.angled = angled
  self.projection = angled and Projection.oblique(self.level, self.floors, self.links) or Projection.plan(self.level)
end

---@param name string
---@return throng.player.Floor?
function Building:floor(name) return self.by_name[name] end

--- On a link, that of the nearer end.
---@param agent throng.Agent
---@return throng.player.Floor
function Building:floor_of(agent)
  local name, z, nearest = agent:floor(), agent:altitude() / self.level.meter, nil
  for _, floor in ipairs(self.links_by_name[name] and self.links_by_name[name].floors or { self.by_name[name] }) do
    if not nearest or math.abs(floor.z - z) < math.abs(nearest.z - z) then nearest = floor end
  end
  return nearest or self.shown
end

--- The next floor up or down, or at either end the one on show.
---@param change 1|-1
---@return throng.player.Floor
function Building:next_floor(change)
  for i, floor in ipairs(self.floors) do
    if floor == self.shown then return self.floors[i + change] or floor end
  end
  return self.shown
end

---@param floor throng.player.Floor
---@return boolean
function Building:is_dimmed(floor) return not self.angled and floor.z < self.shown.z - SAME_STOREY end

--- From the lowest. A plan leaves out those above the one on show, and those that another hides.
---@return throng.player.Floor[]
function Building:drawn()
  if self.angled then return self.floors end
  local drawn = {}
  for _, floor in ipairs(self.floors) do
    if floor.z > self.shown.z + SAME_STOREY then break end
    for i = #drawn, 1, -1 do
      if drawn[i] ~= self.shown and floor:covers(drawn[i].box) then table.remove(drawn, i) end
    end
    drawn[#drawn + 1] = floor
  end
  return drawn
end

--- Where the line of sight through a point of the picture first meets a floor or a flight.
---@private
---@param surface throng.player.Floor|throng.player.Link
---@param picture_x number
---@param picture_y number
---@return number? x
---@return number y
function Building:meeting(surface, picture_x, picture_y)
  local step = math.max(PROBE_STEP, (surface.high - surface.low) / MOST_PROBES)
  for z = surface.high, self.angled and surface.low or surface.high, -step do
    local x, y = self.projection:unplace(picture_x, picture_y, z)
    if (not self.angled or math.abs(surface:height(x, y) - z) <= 2 * step) and surface:holds(x, y) then return x, y end
  end
  return nil, 0
end

--- What shows at a point of the picture. Beside every floor it is that point of the one on show.
---@param picture_x number
---@param picture_y number
---@return { [1]: number, [2]: number, floor: string } point of the scene; its floor may be a flight
---@return throng.player.Floor floor with which that is drawn
function Building:point_at(picture_x, picture_y)
  local drawn = self:drawn()
  local function point(surface, x, y)
    x, y = self.level:to_scene(x, y)
    return { x, y, floor = surface.name }
  end
  for i = #drawn, 1, -1 do
    local floor, surfaces = drawn[i], {}
    for _, link in ipairs(self.links) do
      local ends_here = link.floors[2] == floor or not self.angled and link.floors[1] == floor
      surfaces[#surfaces + 1] = link.is_flight and ends_here and link or nil
    end
    surfaces[#surfaces + 1] = floor
    for _, surface in ipairs(surfaces) do
      local x, y = self:meeting(surface, picture_x, picture_y)
      if x then return point(surface, x, y), floor end
    end
  end
  return point(self.shown, self.projection:unplace(picture_x, picture_y, self.shown.z)), self.shown
end

return Building
