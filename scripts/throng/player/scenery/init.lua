-- Draws a floor: its ground, the scene's props, and a plain version of every obstacle that no prop stands for.
local Pen = require "throng.player.graphics.pen"
local color = require "throng.player.graphics.color"
local ground = require "throng.player.scenery.ground"
local props = require "throng.player.props"

---@class throng.player.Scenery
---@field private level throng.player.Level
---@field private lay? throng.player.Laying
---@field private ground throng.player.Drawing
---@field private dressing throng.player.Drawing
---@field private dressed table<string, boolean> the shapes that props stand for
---@field private cued { prop: throng.player.Prop, drawing: throng.player.Drawing }[] those that come and go with a door
---@field private dressed_doors table<string, boolean> their shapes
---@field private last_walls? { key: string, drawing: throng.player.Drawing }
local Scenery = {}
Scenery.__index = Scenery

local WALL, DOOR = 0x76808f, 0xc9803a

---@param shape throng.Shape
---@return string
local function geometry(shape)
  local numbers = shape.points or { shape.x, shape.y, shape.w or shape.radius, shape.h }
  return ("%s %s %s"):format(shape.type, table.concat(numbers, " "), shape.width or 0)
end

---@param floor throng.player.Floor
---@param floors throng.player.Floor[] all, from the lowest
---@param projection throng.player.Projection
---@param look throng.player.Look
---@return throng.player.Scenery
function Scenery.new(floor, floors, projection, look)
  local level, lay, own_props = projection.level, projection:onto(floor), {}
  local pen, dressed, cued, dressed_doors = Pen.new():laying(lay), {}, {}, {}
  for _, prop in ipairs(look.props) do
    if (prop.floor or "ground") == floor.name then own_props[#own_props + 1] = prop end
  end
  for _, prop in ipairs(own_props) do
    local its_pen, stands_for = pen, dressed
    if prop.while_open or prop.while_shut then
      its_pen, stands_for = Pen.new():laying(lay), dressed_doors
      cued[#cued + 1] = { prop = prop, drawing = its_pen.drawing }
    end
    props.draw(its_pen, prop, level)
    for _, shape in ipairs(prop.shapes) do
      stands_for[geometry(shape)] = true
    end
  end
  local scenery =
    { level = level, dressing = pen.drawing, dressed = dressed, cued = cued, dressed_doors = dressed_doors }
  scenery.lay, scenery.ground = lay, ground.draw(floor, floors, projection, look.floors[floor.name] or look.ground)
  return setmetatable(scenery, Scenery)
end

--- Kept from one change of the level to the next, since there may be thousands and it is mostly doors that change.
---@private
---@param obstacles table[] as from world:obstacles
---@return throng.player.Drawing
function Scenery:walls(obstacles)
  local shapes, geometries = {}, {}
  for _, obstacle in ipairs(obstacles) do
    for _, shape in ipairs(obstacle.name and {} or obstacle.shapes) do
      local its_geometry = geometry(shape)
      if not self.dressed[its_geometry] then
        shapes[#shapes + 1], geometries[#geometries + 1] = shape, its_geometry
      end
    end
  end
  local key = table.concat(geometries, ",")
  if not self.last_walls or self.last_walls.key ~= key then
    local pen = Pen.new():laying(self.lay)
    props.wall(pen, self.level:outlines(shapes), WALL)
    self.last_walls = { key = key, drawing = pen.drawing }
  end
  return self.last_walls.drawing
end

--- Doors come and go, so only a prop that does likewise stands for one.
---@private
---@param obstacles table[] as from world:obstacles
---@return throng.player.Drawing
function Scenery:doors(obstacles)
  local pen = Pen.new():laying(self.lay)
  for _, obstacle in ipairs(obstacles) do
    local shapes = {}
    for _, shape in ipairs(obstacle.name and obstacle.shapes or {}) do
      if not self.dressed_doors[geometry(shape)] then shapes[#shapes + 1] = shape end
    end
    if obstacle.open then
      for _, piece in ipairs(self.level:outlines(shapes)) do
        pen:fill(piece, DOOR, 0.16)
        pen:edge(piece, color.tone(DOOR, -0.1), 0.03, 0.7)
      end
    elseif obstacle.name then
      props.wall(pen, self.level:outlines(shapes), DOOR)
    end
  end
  return pen.drawing
end

--- What lies under the people, and what hangs over them.
---@param obstacles throng.Listed[] on this floor
---@param all throng.Listed[] on any
---@param overlays throng.player.Drawing
---@return throng.player.Mark[] below
---@return throng.player.Mark[] above
function Scenery:marks(obstacles, all, overlays)
  local open, drawings = {}, { self.ground, self.dressing }
  for _, obstacle in ipairs(all) do
    if obstacle.name then open[obstacle.name] = obstacle.open end
  end
  for _, cued in ipairs(self.cued) do
    local prop = cued.prop
    local shown = (not prop.while_open or open[prop.while_open]) and not open[prop.while_shut]
    if shown then drawings[#drawings + 1] = cued.drawing end
  end
  for _, drawing in ipairs { self:walls(obstacles), self:doors(obstacles), overlays } do
    drawings[#drawings + 1] = drawing
  end
  local function stack(layers)
    local marks = {}
    for _, layer in ipairs(layers) do
      for _, drawing in ipairs(drawings) do
        for _, mark in ipairs(drawing[layer]) do
          marks[#marks + 1] = mark
        end
      end
    end
    return marks
  end
  return stack { "floor", "shadow", "solid" }, stack { "shade", "canopy" }
end

return Scenery
