-- One floor on the screen: its scenery in two sheets, under the people and over them, and its labels.
local Pen = require "throng.player.graphics.pen"
local Scenery = require "throng.player.scenery"
local Sheet = require "throng.player.graphics.sheet"
local color = require "throng.player.graphics.color"
local ground = require "throng.player.scenery.ground"
local outline = require "throng.player.graphics.outline"
local regions = require "throng.player.scenery.regions"
local ways = require "throng.player.scenery.ways"

--- What the world lists, read once for all floors.
---@alias throng.player.Things table<"obstacles"|"areas"|"goals", throng.Listed[]>

---@class throng.player.FloorView
---@field below throng.player.Sheet
---@field above throng.player.Sheet
---@field labels throng.player.Label[] in the picture
---@field things? throng.player.Things that it shows
---@field private floor throng.player.Floor
---@field private building throng.player.Building
---@field private look throng.player.Look
---@field private scenery throng.player.Scenery
local FloorView = {}
FloorView.__index = FloorView

local LINK_LABEL = 0x3c4350

---@param screen throng.player.Screen
---@param floor throng.player.Floor
---@param building throng.player.Building
---@return throng.player.FloorView
function FloorView.new(screen, floor, building)
  local projection = building.projection
  local view = { floor = floor, building = building, labels = {} }
  view.below = Sheet.new(screen, projection, ground.fills_picture(floor, projection))
  view.above = Sheet.new(screen, projection, false)
  return setmetatable(view, FloorView)
end

---@private
---@param pen throng.player.Pen
---@param named boolean
function FloorView:draw_links(pen, named)
  local floor, projection = self.floor, self.building.projection
  for _, link in ipairs(self.building.links) do
    local ends_here = link:ends_on(floor)
    if ends_here then ways.draw_link(pen, link, floor, projection) end
    if ends_here and named and not projection.angled then
      local left, top, right = outline.bounds(link.rings[1] or { link.from[1], link.from[2] - 0.5 })
      table.insert(self.labels, { words = link.name, x = (left + right) / 2, y = top - 0.5, color = LINK_LABEL })
    end
  end
end

--- Brings the drawing up to date.
---@param look throng.player.Look
---@param things throng.player.Things
---@param tinted table<string, boolean> whether each sort of region is shown
function FloorView:follow(look, things, tinted)
  if self.things == things then return end
  local floor, projection = self.floor, self.building.projection
  if self.look ~= look then
    self.look, self.scenery = look, Scenery.new(floor, self.building.floors, projection, look)
  end
  local pen, own = Pen.new(), {}
  local laid = pen:laying(projection:onto(floor))
  for sort, list in pairs(things) do
    own[sort] = {}
    for _, thing in ipairs(list) do
      if thing.floor == floor.name then table.insert(own[sort], thing) end
    end
  end
  self.things, self.labels = things, {}
  for _, area in ipairs(own.areas) do
    ways.draw_area(laid, area, projection.level)
  end
  for _, sort in ipairs(regions) do
    for _, label in ipairs(tinted[sort.name] and sort.draw(laid, own[sort.name], projection.level) or {}) do
      label.x, label.y = projection:place(label.x, label.y, floor:height(label.x, label.y))
      table.insert(self.labels, label)
    end
  end
  self:draw_links(pen, tinted.areas)
  if projection.angled and not floor.is_shaded then
    local x, y = projection:place(floor.box.left, floor.box.top, floor.z)
    table.insert(self.labels, 1, { words = floor.name, x = x, y = y, color = color.PANEL })
  end
  self.below.marks, self.above.marks = self.scenery:marks(own.obstacles, things.obstacles, pen.drawing)
end

function FloorView:release()
  self.below:release()
  self.above:release()
end

return FloorView
