-- Where a level's things lie and how large they are, in the scene's units.
local geometry = {}

---@param shapes throng.Shapes
---@return table[]
local function listed(shapes) return shapes[1] and shapes or { shapes } end

---@param shape table
---@return number left
---@return number top
---@return number right
---@return number bottom
local function box_of(shape)
  local points, radius = shape.points, shape.radius or (shape.width or 0) / 2
  if not points then
    return shape.x - radius, shape.y - radius, shape.x + (shape.w or radius), shape.y + (shape.h or radius)
  end
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for i = 1, #points, 2 do
    left, right = math.min(left, points[i]), math.max(right, points[i])
    top, bottom = math.min(top, points[i + 1]), math.max(bottom, points[i + 1])
  end
  return left - radius, top - radius, right + radius, bottom + radius
end

--- The middle of the box round the first shape.
---@param shapes throng.Shapes
---@param floor? string
---@return throng.Coordinates
function geometry.middle(shapes, floor)
  local left, top, right, bottom = box_of(listed(shapes)[1])
  return { (left + right) / 2, (top + bottom) / 2, floor = floor }
end

--- That of the boxes round the shapes, which is never too little.
---@param shapes throng.Shapes
---@return number
function geometry.area(shapes)
  local area = 0
  for _, shape in ipairs(listed(shapes)) do
    local left, top, right, bottom = box_of(shape)
    area = area + (right - left) * (bottom - top)
  end
  return area
end

--- Whether the point is in the box round any of the shapes, or that near to one.
---@param shapes throng.Shapes
---@param x number
---@param y number
---@param within number
---@return boolean
function geometry.is_near(shapes, x, y, within)
  for _, shape in ipairs(listed(shapes)) do
    local left, top, right, bottom = box_of(shape)
    if math.max(left - x, x - right, top - y, y - bottom) <= within then return true end
  end
  return false
end

--- The goal of that name, or else the area.
---@param world throng.World
---@param name? string
---@return { shapes: throng.Shape[], floor: string }?
function geometry.named(world, name)
  for _, list in ipairs(name and { world.goals, world.areas } or {}) do
    for _, thing in ipairs(list(world)) do
      if thing.name == name then return thing end
    end
  end
end

--- Whether it is stairs, a ramp or an escalator.
---@param link? throng.Link
---@return boolean
function geometry.is_flight(link) return link ~= nil and link.from ~= nil and link.from[3] ~= nil end

--- That of the narrower end.
---@param flight throng.Link
---@return number
function geometry.width(flight)
  local function width(edge) return math.sqrt((edge[3] - edge[1]) ^ 2 + (edge[4] - edge[2]) ^ 2) end
  return math.min(width(flight.from), width(flight.to))
end

--- The middle of an end of a link, or of a lift's car.
---@param link throng.Link
---@param key? "from"|"to" "from"
---@return throng.Coordinates
function geometry.link_end(link, key)
  local edge = link[key or "from"]
  if not edge then return geometry.middle(link.shape, link.floors[1]) end
  return { (edge[1] + (edge[3] or edge[1])) / 2, (edge[2] + (edge[4] or edge[2])) / 2, floor = edge.floor }
end

return geometry
