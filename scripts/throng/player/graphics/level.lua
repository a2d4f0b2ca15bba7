-- The player draws in metres from the level's top left corner. This converts from and to the scene's own units.
local outline = require "throng.player.graphics.outline"

---@class throng.player.Level
---@field width number metres
---@field height number
---@field meter number units in a metre
---@field private left number units
---@field private top number
local Level = {}
Level.__index = Level

local THINNEST_LINE = 0.08 -- metres; a wall with no width must still show

---@param world throng.World
---@return throng.player.Level
function Level.new(world)
  local level = setmetatable({}, Level)
  level:follow(world)
  return level
end

---@param world throng.World
---@return boolean resized
function Level:follow(world)
  local old_width, old_height, meter, left, top, width, height = self.width, self.height, world:meter(), world:bounds()
  self.meter, self.left, self.top, self.width, self.height = meter, left, top, width / meter, height / meter
  return self.width ~= old_width or self.height ~= old_height
end

---@param x number
---@param y number
---@return number, number
function Level:from_scene(x, y) return (x - self.left) / self.meter, (y - self.top) / self.meter end

---@param x number
---@param y number
---@return number, number
function Level:to_scene(x, y) return self.left + x * self.meter, self.top + y * self.meter end

---@param shape throng.Shape in the scene's units
---@return throng.Shape
function Level:shape(shape)
  local converted = { type = shape.type }
  for _, key in ipairs { "w", "h", "radius", "width" } do
    converted[key] = shape[key] and shape[key] / self.meter
  end
  if shape.points then
    local points = {}
    for i = 1, #shape.points, 2 do
      points[i], points[i + 1] = self:from_scene(shape.points[i], shape.points[i + 1])
    end
    converted.points, converted.width = points, math.max(converted.width or 0, THINNEST_LINE)
  else
    converted.x, converted.y = self:from_scene(shape.x, shape.y)
  end
  return converted
end

---@param shapes throng.Shape[] in the scene's units
---@return throng.player.Outline[]
function Level:outlines(shapes)
  local outlines = {}
  for _, shape in ipairs(shapes) do
    for _, piece in ipairs(outline.of_shape(self:shape(shape))) do
      outlines[#outlines + 1] = piece
    end
  end
  return outlines
end

return Level
