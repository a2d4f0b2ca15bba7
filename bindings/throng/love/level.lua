-- A plain picture of a level, for a game that has no art for it yet.
local core = require "throng.ffi.core"
local screen = require "throng.love.screen"

local level = {}

local FLOOR = { 0.80, 0.76, 0.68 }
local AREA = { 0.45, 0.60, 0.35, 0.2 }
local GOAL = { 0.25, 0.50, 0.75, 0.25 }
local WALL = { 0.33, 0.30, 0.30 }
local OPEN_DOOR = { 0.33, 0.30, 0.30, 0.2 }
local THINNEST_LINE = 0.08 -- metres
local CIRCLE_SIDES = 40

--- By world: its things as they were at a `level_version`.
local pictures = setmetatable({}, { __mode = "k" })

--- Counts the shape's coordinates from a point.
---@param shape throng.Shape
---@param x number
---@param y number
local function shift(shape, x, y)
  shape.x, shape.y = shape.x and shape.x - x, shape.y and shape.y - y
  for i, number in ipairs(shape.points or {}) do
    shape.points[i] = number - (i % 2 == 1 and x or y)
  end
end

---@param world throng.World
---@return table
local function picture_of(world)
  local picture = { version = world:level_version() }
  for _, layer in ipairs { { world:areas(), AREA }, { world:goals(), GOAL }, { world:obstacles(), WALL } } do
    for _, thing in ipairs(layer[1]) do
      for _, shape in ipairs(thing.shapes) do
        shift(shape, screen.anchor(world))
        picture[#picture + 1] = { shape = shape, color = thing.open and OPEN_DOOR or layer[2] }
        if shape.type == "polygon" then
          -- LÖVE fills only convex outlines, and cannot cut up one that touches itself. That one is left hollow.
          local cut, triangles = pcall(require("love.math").triangulate, shape.points)
          picture[#picture].triangles = cut and triangles
        end
      end
    end
  end
  return picture
end

---@param graphics table
---@param item table
---@param meter number
local function fill(graphics, item, meter)
  local shape = item.shape
  if shape.type == "rect" then return graphics.rectangle("fill", shape.x, shape.y, shape.w, shape.h) end
  if shape.type == "circle" then return graphics.circle("fill", shape.x, shape.y, shape.radius, CIRCLE_SIDES) end
  graphics.setLineWidth(math.max(shape.width or 0, THINNEST_LINE * meter))
  if shape.type == "line" then return graphics.line(shape.points) end
  if not item.triangles then return graphics.polygon("line", shape.points) end
  for _, triangle in ipairs(item.triangles) do
    graphics.polygon("fill", triangle)
  end
end

--- Draws the floor, areas, goals and obstacles in flat colours.
---@param world throng.World
function level.draw(world)
  local path = "throng.love.draw_level:"
  core.peek(world, path)
  local graphics, meter = screen.graphics(path), world:meter()
  if not pictures[world] or pictures[world].version ~= world:level_version() then
    pictures[world] = picture_of(world)
  end
  local anchor_x, anchor_y = screen.push(graphics, world, "all")
  local x, y, w, h = world:bounds()
  graphics.setLineStyle("rough")
  graphics.setLineJoin("bevel")
  graphics.setColor(FLOOR)
  graphics.rectangle("fill", x - anchor_x, y - anchor_y, w, h)
  for _, item in ipairs(pictures[world]) do
    graphics.setColor(item.color)
    fill(graphics, item, meter)
  end
  graphics.pop()
end

return level
