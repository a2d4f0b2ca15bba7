-- Shapes are plain tables. This makes them, checks them, and carries them to C and back.
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local new_table = require "table.new"
local schema = require "throng.checks.schema"

local shapes = {}

---@class throng.Shape
---@field type "rect"|"circle"|"polygon"|"line"
---@field x? number a rectangle's left, or a circle's centre
---@field y? number a rectangle's top, or a circle's centre
---@field w? number
---@field h? number
---@field radius? number
---@field points? number[] x1, y1, x2, y2, ... of a polygon or a line
---@field width? number of a line

---@alias throng.Shapes throng.Shape|throng.Shape[] one shape, or the union of several

local shape_type = enums.new("shape", "THRONG_SHAPE_", { "rect", "circle", "polygon", "line" })
local new_shapes = defs.array_of("ThrongShape")

---@param least integer
---@return throng.Reader
function shapes.points_reader(least)
  local wanted = ("x1, y1, x2, y2, ... for %d or more points"):format(least)
  return function(shape, points, path)
    local count = #check.list(points, path, wanted)
    if count % 2 ~= 0 or count < 2 * least then errors.expected(path, wanted, points) end
    local numbers = defs.doubles(count)
    for i = 1, count do
      local number = points[i]
      if type(number) ~= "number" or number - number ~= 0 then check.number(number, errors.join(path, i)) end
      numbers[i - 1] = number
    end
    shape.points, shape.point_count = numbers, count / 2
  end
end

local function typed() return schema.new():field("type", shape_type.value) end

local function placed() return typed():field("x", check.number):field("y", check.number):require("x"):require("y") end

local keys_by_type = {
  rect = placed():field("w", check.positive):field("h", check.positive):require("w"):require("h"),
  circle = placed():field("radius", check.positive):require("radius"),
  polygon = typed():add("points", shapes.points_reader(3)):require("points"),
  line = typed():add("points", shapes.points_reader(2)):field("width", check.not_negative):require("points"),
}

---@param value any
---@return boolean
function shapes.is_shape(value) return type(value) == "table" and keys_by_type[value.type] ~= nil end

--- Whether it is a shape, or looks like a list of them.
---@param value any
---@return boolean
function shapes.is_shapes(value) return type(value) == "table" and shapes.is_shape(value[1] or value) end

---@param target any a ThrongShape
---@param shape any
---@param path string
local function write_one(target, shape, path)
  if not shapes.is_shape(shape) then errors.expected(path, "a shape", shape) end
  ffi.fill(target, ffi.sizeof("ThrongShape") --[[@as integer]])
  keys_by_type[shape.type]:read(target, shape, path)
end

--- Reads one shape or a list into the `shapes` and `shape_count` of a def or a place.
---@param target any
---@param value any
---@param path string
function shapes.write(target, value, path)
  local single = shapes.is_shape(value)
  local wanted = "a shape or a list of shapes"
  if not shapes.is_shapes(value) then errors.expected(path, wanted, value) end
  local count = single and 1 or #check.list(value, path, wanted)
  local array = new_shapes(count)
  for i = 1, count do
    write_one(array + (i - 1), single and value or value[i], single and path or errors.join(path, i))
  end
  target.shapes, target.shape_count = array, count
end

---@param source any a ThrongShape
---@return throng.Shape
local function read_one(source)
  local shape = { type = shape_type.names[source.type] }
  for _, key in ipairs(keys_by_type[shape.type]:keys()) do
    if key == "points" then
      shape.points = {}
      for i = 1, 2 * source.point_count do
        shape.points[i] = source.points[i - 1]
      end
    elseif key ~= "type" then
      shape[key] = source[key]
    end
  end
  return shape
end

---@param source any a C struct with `shapes` and `shape_count`
---@return throng.Shape[]
function shapes.read(source)
  local list = {}
  for i = 1, source.shape_count do
    list[i] = read_one(source.shapes[i - 1])
  end
  return list
end

--- One shape comes bare, and several as a list.
---@param source any
---@return throng.Shapes
function shapes.read_one_or_list(source)
  local list = shapes.read(source)
  return #list == 1 and list[1] or list
end

local unwanted = {}

--- A shape is checked where it is made too, so that a mistake is reported at its own line.
---@param shape throng.Shape
---@return throng.Shape
local function checked(shape)
  defs.reset()
  keys_by_type[shape.type]:read(unwanted, shape, "throng." .. shape.type .. ":")
  return shape
end

--- Splits `{ x1, y1, x2, y2, width = 1 }` into a shape's points and its other keys.
---@param name "polygon"|"line"
---@param outline any
---@return throng.Shape
local function from_outline(name, outline)
  local shape = { type = name, points = new_table(#check.table(outline, "throng." .. name .. ":"), 0) }
  for key, value in pairs(outline) do
    (type(key) == "number" and shape.points or shape)[key] = value
  end
  shape.type = name
  return checked(shape)
end

--- A rectangle, from its top left corner.
---@param x number left
---@param y number top
---@param w number
---@param h number
---@return throng.Shape
function shapes.rect(x, y, w, h) return checked { type = "rect", x = x, y = y, w = w, h = h } end

--- A circle, from its centre.
---@param x number
---@param y number
---@param radius number
---@return throng.Shape
function shapes.circle(x, y, radius) return checked { type = "circle", x = x, y = y, radius = radius } end

--- Any simple outline `{ x1, y1, x2, y2, ... }`, in either winding.
---@param outline number[] x1, y1, x2, y2, ...
---@return throng.Shape
function shapes.polygon(outline) return from_outline("polygon", outline) end

--- A line `{ x1, y1, x2, y2, ..., width = }`. It blocks even at the default width of 0.
---
--- It is flat at its ends and round at its bends.
---@param outline { [integer]: number, width?: number } x1, y1, x2, y2, ...
---@return throng.Shape
function shapes.line(outline) return from_outline("line", outline) end

return shapes
