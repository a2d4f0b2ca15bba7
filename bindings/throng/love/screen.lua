-- love.graphics, and what of a world it shows.
local errors = require "throng.checks.errors"

local screen = {}

---@param path string of the call that needs it
---@return table graphics
function screen.graphics(path)
  local graphics = package.loaded["love.graphics"]
  if not (graphics and graphics.isActive()) then errors.raise(path, "needs love.graphics and an open window") end
  return graphics
end

--- The part of the level that the current transform puts on the screen or canvas.
---@param graphics table
---@param world throng.World
---@param margin number added all round
---@param view throng.View gets the rectangle
---@return boolean any false if none of it is
function screen.view(graphics, world, margin, view)
  local target = graphics.getCanvas()
  local width, height = graphics.getDimensions()
  if type(target) == "table" then target = target[1] and target[1][1] or target[1] end
  if target then
    width, height = target:getDimensions()
  end
  local x1, y1 = graphics.inverseTransformPoint(0, 0)
  local x2, y2 = graphics.inverseTransformPoint(width, 0)
  local x3, y3 = graphics.inverseTransformPoint(0, height)
  local x4, y4 = graphics.inverseTransformPoint(width, height)
  if x4 ~= x4 then return false end -- a scale of 0 has no inverse
  local x, y, w, h = world:bounds()
  view.x = math.max(math.min(x1, x2, x3, x4) - margin, x)
  view.y = math.max(math.min(y1, y2, y3, y4) - margin, y)
  view.w = math.min(math.max(x1, x2, x3, x4) + margin, x + w) - view.x
  view.h = math.min(math.max(y1, y2, y3, y4) + margin, y + h) - view.y
  return view.w > 0 and view.h > 0
end

return screen
