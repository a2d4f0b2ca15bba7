-- Measures lists of points, and makes of an outline the plainest shape that the level accepts.
local outlines = {}

local NO_WIDTH = 1e-5 -- metres; rounding in the file
local THIN = 2e-4 -- metres; the level takes no polygon that is much thinner
local FLOAT_STEP = 2 ^ -22 -- of a coordinate, in the level

--- Grows a box to hold the points.
---@param points number[] x1, y1, x2, y2, ...
---@param box? number[] left, top, right, bottom
---@return number[] box
function outlines.box(points, box)
  box = box or { math.huge, math.huge, -math.huge, -math.huge }
  for i = 1, #points, 2 do
    box[1], box[2] = math.min(box[1], points[i]), math.min(box[2], points[i + 1])
    box[3], box[4] = math.max(box[3], points[i]), math.max(box[4], points[i + 1])
  end
  return box
end

--- Clockwise from the top left.
---@param left number
---@param top number
---@param right number
---@param bottom number
---@return number[]
function outlines.corners(left, top, right, bottom) return { left, top, right, top, right, bottom, left, bottom } end

---@param points number[]
---@return number area
---@return number perimeter
local function measure(points)
  local twice_area, perimeter, x0, y0 = 0, 0, points[#points - 1] - points[1], points[#points] - points[2]
  for i = 1, #points, 2 do
    local x, y = points[i] - points[1], points[i + 1] - points[2]
    twice_area, perimeter = twice_area + x0 * y - x * y0, perimeter + math.sqrt((x - x0) ^ 2 + (y - y0) ^ 2)
    x0, y0 = x, y
  end
  return math.abs(twice_area) / 2, perimeter
end

--- A line, or nil if it has no length.
---@param points number[]
---@param meter number
---@return throng.Shape?
function outlines.line(points, meter)
  local box = outlines.box(points)
  if math.max(box[3] - box[1], box[4] - box[2]) < THIN * meter then return nil end
  return { type = "line", points = points }
end

--- A rect or a polygon; or a line, if it is too thin for those; or nil.
---@param points number[] an outline that does not cross itself
---@param meter number
---@param reach number how far it may lie from the level's centre
---@return throng.Shape?
---@return boolean has_width
function outlines.shape(points, meter, reach)
  local area, perimeter = measure(points)
  if 2 * area <= math.max(THIN * meter, FLOAT_STEP * reach) * perimeter then
    local closed = { points[#points - 1], points[#points] }
    for i, number in ipairs(points) do
      closed[i + 2] = number
    end
    return outlines.line(closed, meter), 2 * area > NO_WIDTH * meter * perimeter
  end
  local left, top, right, bottom = unpack(outlines.box(points))
  local w, h = right - left, bottom - top
  if area >= w * h * (1 - 1e-12) then return { type = "rect", x = left, y = top, w = w, h = h }, true end
  return { type = "polygon", points = points }, true
end

return outlines
