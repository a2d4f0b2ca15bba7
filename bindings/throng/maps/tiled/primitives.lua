-- The geometry of Tiled's objects, on its way from pixels to the scene's shapes.
local cos_sin = require "throng.maps.cos_sin"
local outlines = require "throng.maps.outlines"
local sweep = require "throng.maps.sweep"

local primitives = {}

--- An ellipse is its centre and the ends of two half axes, so that every primitive moves by moving its points.
---@class throng.maps.Primitive
---@field form "polygon"|"polyline"|"ellipse"|"point"
---@field points number[]

---@alias throng.maps.Move fun(x: number, y: number): number, number

local ROUNDNESS = 0.005 -- metres that an ellipse's polygon may fall short by
local FEWEST_SIDES, MOST_SIDES, CAP_SIDES = 24, 256, 12

---@param node throng.maps.Node
---@param key "polygon"|"polyline"
---@param budget throng.maps.Budget
---@return number[]
local function read_points(node, key, budget)
  local points = {}
  local function add(point)
    budget:spend("points", 1, node.path)
    points[#points + 1], points[#points + 2] = point:number("x"), point:number("y")
  end
  if type(node.raw[key]) == "string" then
    budget:spend("steps", #node.raw[key] / 16, node.path)
    for pair in node.raw[key]:gmatch("%S+") do
      local x, y = pair:match("^([^,]*),?(.*)")
      add(node:wrap({ x = x, y = y }, key))
    end
  else
    for _, point in ipairs(node:list(key)) do
      add(point)
    end
  end
  return points
end

---@param w number
---@param h number
---@return number[]
local function capsule(w, h)
  local points, radius = {}, math.min(w, h) / 2
  for cap = 0, 1 do
    local x, y = cap == 0 and w - radius or radius, cap == 0 and h - radius or radius
    for i = 0, CAP_SIDES do
      local cos, sin = cos_sin((cap + i / CAP_SIDES - (w > h and 0.5 or 0)) * 180)
      points[#points + 1], points[#points + 2] = x + radius * cos, y + radius * sin
    end
  end
  return points
end

--- Nil for a rectangle, which no format needs to mark.
---@param node throng.maps.Node of an object
---@return string?
function primitives.form(node)
  for _, form in ipairs { "polygon", "polyline", "ellipse", "capsule", "point", "text" } do
    if node.raw[form] or node.raw.shape == form then return form end
  end
end

--- About the object's own position, and not yet turned.
---@param node throng.maps.Node that has the form
---@param w number
---@param h number
---@param budget throng.maps.Budget
---@return throng.maps.Primitive
function primitives.read(node, w, h, budget)
  local form = primitives.form(node)
  if form == "polygon" or form == "polyline" then
    local points = read_points(node, form, budget)
    if points[1] then return { form = form, points = points } end
  elseif form == "ellipse" then
    return { form = "ellipse", points = { w / 2, h / 2, w, h / 2, w / 2, h } }
  elseif form ~= "point" and form ~= "text" then
    return { form = "polygon", points = form == "capsule" and capsule(w, h) or outlines.corners(0, 0, w, h) }
  end
  return { form = "point", points = { 0, 0 } }
end

---@param primitive throng.maps.Primitive
---@param move throng.maps.Move
---@return throng.maps.Primitive
function primitives.moved(primitive, move)
  local points = {}
  for i = 1, #primitive.points, 2 do
    points[i], points[i + 1] = move(primitive.points[i], primitive.points[i + 1])
  end
  return { form = primitive.form, points = points }
end

--- Turns clockwise about the origin, and then takes the origin to a point.
---@param degrees number
---@param to_x number
---@param to_y number
---@return throng.maps.Move
function primitives.placing(degrees, to_x, to_y)
  local cos, sin = cos_sin(degrees)
  return function(x, y) return to_x + x * cos - y * sin, to_y + x * sin + y * cos end
end

--- A circle, or else the points of a polygon.
---@param points number[] of an ellipse
---@param meter number
---@return throng.Shape? circle
---@return number[] points
local function round(points, meter)
  local x, y = points[1], points[2]
  local ax, ay, bx, by = points[3] - x, points[4] - y, points[5] - x, points[6] - y
  local a2, b2 = ax * ax + ay * ay, bx * bx + by * by
  local radius, outline = math.sqrt(math.max(a2, b2)), {}
  if radius > ROUNDNESS * meter and math.abs(a2 - b2) + math.abs(ax * bx + ay * by) <= 1e-9 * a2 then
    return { type = "circle", x = x, y = y, radius = radius }, outline
  end
  local sides = 4 * math.ceil(math.pi * math.sqrt(radius / (2 * ROUNDNESS * meter)) / 4)
  sides = math.min(math.max(sides, FEWEST_SIDES), MOST_SIDES)
  for i = 1, sides do
    local cos, sin = cos_sin(360 * i / sides)
    outline[2 * i - 1], outline[2 * i] = x + ax * cos + bx * sin, y + ay * cos + by * sin
  end
  return nil, outline
end

--- None for a point, and several for a polygon that crosses itself.
---@param primitive throng.maps.Primitive in the scene's units
---@param lineage throng.maps.Lineage which gives a line its width
---@param reading throng.maps.Reading
---@param place string
---@return throng.Shape[]
function primitives.shapes(primitive, lineage, reading, place)
  local points, meter, budget = primitive.points, reading.job.meter, reading.job.budget
  local list, pieces, circle = {}, { points }, nil
  if primitive.form == "ellipse" then
    circle, pieces[1] = round(points, meter)
  elseif primitive.form == "polygon" then
    pieces = sweep.untangle(points, budget, place)
  end
  budget:spend("points", (#points + #(pieces[1] or points)) / 4, place)
  for _, piece in ipairs(primitive.form == "point" and {} or pieces) do
    budget:spend("shapes", 1, place)
    list[#list + 1] = circle
      or (primitive.form == "polyline" and outlines.line(piece, meter))
      or outlines.shape(piece, meter, reading.view.reach)
  end
  for _, shape in ipairs(list) do
    if shape.type == "line" then shape.width = lineage:length("width") end
  end
  return list
end

return primitives
