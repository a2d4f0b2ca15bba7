-- An outline is a list of x1, y1, x2, y2, ... Everything that the player paints is made of them.
local outline = {}

---@alias throng.player.Outline number[]

---@param x number left
---@param y number top
---@param w number
---@param h number
---@return throng.player.Outline
function outline.rect(x, y, w, h) return { x, y, x + w, y, x + w, y + h, x, y + h } end

--- A closed curve about a point.
---@param x number
---@param y number
---@param count integer of corners
---@param offset fun(angle: number): number, number
---@return throng.player.Outline
function outline.around(x, y, count, offset)
  local points = {}
  for i = 1, count do
    local dx, dy = offset(2 * math.pi * i / count)
    points[2 * i - 1], points[2 * i] = x + dx, y + dy
  end
  return points
end

---@param x number
---@param y number
---@param reach_x number
---@param reach_y? number a circle without it
---@return throng.player.Outline
function outline.oval(x, y, reach_x, reach_y)
  reach_y = reach_y or reach_x
  local count = math.min(math.ceil(8 + 36 * math.sqrt(math.max(reach_x, reach_y))), 720)
  return outline.around(x, y, count, function(angle) return reach_x * math.cos(angle), reach_y * math.sin(angle) end)
end

---@param x number left
---@param y number top
---@param w number
---@param h number
---@param radius number of the corners
---@return throng.player.Outline
function outline.rounded(x, y, w, h, radius)
  radius = math.min(radius, w / 2, h / 2)
  local points, steps = {}, radius < 0.15 and 3 or 6
  for corner = 0, 3 do
    local middle_x = (corner == 0 or corner == 3) and x + w - radius or x + radius
    local middle_y = corner < 2 and y + h - radius or y + radius
    for step = 0, steps do
      local angle = (corner + step / steps) * math.pi / 2
      points[#points + 1] = middle_x + radius * math.cos(angle)
      points[#points + 1] = middle_y + radius * math.sin(angle)
    end
  end
  return points
end

---@param points throng.player.Outline
---@return number left
---@return number top
---@return number right
---@return number bottom
function outline.bounds(points)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for i = 1, #points, 2 do
    left, right = math.min(left, points[i]), math.max(right, points[i])
    top, bottom = math.min(top, points[i + 1]), math.max(bottom, points[i + 1])
  end
  return left, top, right, bottom
end

--- Iterates over x1, y1, x2, y2 of each edge.
---@param points throng.player.Outline
---@param closed boolean
---@return fun(): number, number, number, number
function outline.edges(points, closed)
  local i, last = -1, #points - (closed and 1 or 3)
  return function()
    i = i + 2
    if i > last then return nil end ---@diagnostic disable-line: return-type-mismatch, missing-return-value
    local following = (i + 1) % #points + 1
    return points[i], points[i + 1], points[following], points[following + 1]
  end
end

---@param points throng.player.Outline
---@return number positive if it runs clockwise
function outline.area(points)
  local area = 0
  for x1, y1, x2, y2 in outline.edges(points, true) do
    area = area + x1 * y2 - x2 * y1
  end
  return area / 2
end

---@param points throng.player.Outline
---@return boolean
function outline.is_clockwise(points) return outline.area(points) >= 0 end

---@param points throng.player.Outline
---@return throng.player.Outline
function outline.reversed(points)
  local reversed = {}
  for i = 1, #points, 2 do
    reversed[i], reversed[i + 1] = points[#points - i], points[#points - i + 1]
  end
  return reversed
end

--- Clockwise about the origin.
---@param points throng.player.Outline
---@param turn number
---@return throng.player.Outline
function outline.turned(points, turn)
  local turned, cos, sin = {}, math.cos(turn), math.sin(turn)
  for i = 1, #points, 2 do
    turned[i], turned[i + 1] = points[i] * cos - points[i + 1] * sin, points[i] * sin + points[i + 1] * cos
  end
  return turned
end

--- The part of a closed outline where sign * (coordinate - limit) is not negative.
---@param points throng.player.Outline
---@param axis 0|1 x or y
---@param limit number
---@param sign 1|-1
---@return throng.player.Outline
function outline.cut(points, axis, limit, sign)
  local kept = {}
  for i = 1, #points, 2 do
    local j = (i + 1) % #points + 1
    local depth, next_depth = sign * (points[i + axis] - limit), sign * (points[j + axis] - limit)
    if depth >= 0 then
      kept[#kept + 1], kept[#kept + 2] = points[i], points[i + 1]
    end
    if (depth >= 0) ~= (next_depth >= 0) then
      local share = depth / (depth - next_depth)
      kept[#kept + 1] = points[i] + (points[j] - points[i]) * share
      kept[#kept + 1] = points[i + 1] + (points[j + 1] - points[i + 1]) * share
    end
  end
  return kept
end

--- The outlines whose union is the shape.
---@param shape throng.Shape
---@return throng.player.Outline[]
function outline.of_shape(shape)
  if shape.type == "rect" then return { outline.rect(shape.x, shape.y, shape.w, shape.h) } end
  if shape.type == "circle" then return { outline.oval(shape.x, shape.y, shape.radius) } end
  if shape.type == "polygon" then return { shape.points } end
  local pieces, reach = {}, (shape.width or 0) / 2
  for x1, y1, x2, y2 in outline.edges(shape.points, false) do
    if #pieces > 0 then pieces[#pieces + 1] = outline.oval(x1, y1, reach) end
    local heading = math.atan2(y2 - y1, x2 - x1)
    local dx, dy = -math.sin(heading) * reach, math.cos(heading) * reach
    pieces[#pieces + 1] = { x1 - dx, y1 - dy, x2 - dx, y2 - dy, x2 + dx, y2 + dy, x1 + dx, y1 + dy }
  end
  return pieces
end

---@param points throng.player.Outline closed
---@param x number
---@param y number
---@return boolean
function outline.contains(points, x, y)
  local inside, x1, y1 = false, points[#points - 1], points[#points]
  for i = 1, #points, 2 do
    local x2, y2 = points[i], points[i + 1]
    if (y1 > y) ~= (y2 > y) and x < x1 + (y - y1) / (y2 - y1) * (x2 - x1) then inside = not inside end
    x1, y1 = x2, y2
  end
  return inside
end

--- How far a point is from a closed outline; 0 inside it.
---@param points throng.player.Outline
---@param x number
---@param y number
---@return number
function outline.distance(points, x, y)
  local least = math.huge
  for x1, y1, x2, y2 in outline.edges(points, true) do
    local dx, dy = x2 - x1, y2 - y1
    local share = math.min(math.max(((x - x1) * dx + (y - y1) * dy) / math.max(dx * dx + dy * dy, 1e-18), 0), 1)
    least = math.min(least, math.sqrt((x1 + share * dx - x) ^ 2 + (y1 + share * dy - y) ^ 2))
  end
  return outline.contains(points, x, y) and 0 or least
end

return outline
