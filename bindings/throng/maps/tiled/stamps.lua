-- One shape, repeated on many cells. A rect that spans its cell merges with its neighbours, on any layer.
local limits = require "throng.maps.limits"
local rects = require "throng.maps.rects"

local stamps = {}

local SHIFT = 4 * limits.COORDINATE -- a run is kept as its first column times this, plus its length
local SPANS = 1 - 1e-9 -- of a cell

---@class throng.maps.Stamp
---@field shape throng.Shape as it lies on cell (0, 0)
---@field keys? throng.maps.WallKeys
---@field place string
---@field private rows table<integer, number[]>
---@field private ys integer[]
---@field private rects? integer[][] its cells, once they have been counted
local Stamp = {}
Stamp.__index = Stamp

---@param x integer
---@param y integer
---@param length integer
function Stamp:add(x, y, length)
  local row = self.rows[y]
  if not row then
    row = {}
    self.rows[y], self.ys[#self.ys + 1] = row, y
  end
  row[#row + 1] = x * SHIFT + length
end

--- Its cells, each once.
---@private
---@param budget throng.maps.Budget
---@return integer[][] rects
function Stamp:merged(budget)
  local merged, counted = rects.new(), 0
  table.sort(self.ys)
  for _, y in ipairs(self.ys) do
    local row, first, beyond = self.rows[y], nil, -math.huge
    for i = 2, #row do
      if row[i] < row[i - 1] then
        table.sort(row)
        break
      end
    end
    for _, run in ipairs(row) do
      local x = math.floor(run / SHIFT)
      if x > beyond then
        if first then merged:add(first, y, beyond - first) end
        first = x
      end
      beyond = math.max(beyond, x + run % SHIFT)
    end
    merged:add(first --[[@as integer]], y, beyond - first)
    budget:spend("shapes", #merged.list - counted, self.place)
    counted = #merged.list
  end
  return merged.list
end

---@param shape throng.Shape
---@param dx number
---@param dy number
---@return throng.Shape
local function shifted(shape, dx, dy)
  if not shape.points then
    return { type = shape.type, x = shape.x + dx, y = shape.y + dy, w = shape.w, h = shape.h, radius = shape.radius }
  end
  local points = {}
  for i, number in ipairs(shape.points) do
    points[i] = number + (i % 2 == 1 and dx or dy)
  end
  return { type = shape.type, points = points, width = shape.width }
end

--- Whether copies of the shape join up across, and down.
---@private
---@param view throng.maps.View
---@return boolean
---@return boolean
function Stamp:spans(view)
  return (self.shape.w or 0) >= SPANS * view.cell_width, (self.shape.h or 0) >= SPANS * view.cell_height
end

--- Refuses too many shapes before any is made. No cell may be added afterwards.
---@param reading throng.maps.Reading
function Stamp:count(reading)
  if self.rects then return end
  local budget, spans_x, spans_y = reading.job.budget, self:spans(reading.view)
  self.rects = self:merged(budget)
  for _, rect in ipairs(self.rects) do
    local copies = (spans_x and 1 or rect[3]) * (spans_y and 1 or rect[4])
    budget:spend("shapes", copies - 1, self.place)
    if self.shape.points then budget:spend("points", copies * #self.shape.points / 2, self.place) end
  end
end

---@param reading throng.maps.Reading
---@return throng.Shape[]
function Stamp:shapes(reading)
  local shape, shapes, spans_x, spans_y = self.shape, {}, self:spans(reading.view)
  local cell_width, cell_height = reading.view.cell_width, reading.view.cell_height
  self:count(reading)
  for _, rect in ipairs(self.rects) do
    local x, y, w, h = rect[1], rect[2], rect[3], rect[4]
    local columns, rows = spans_x and 1 or w, spans_y and 1 or h
    for i = 0, columns * rows - 1 do
      local copy = shifted(shape, (x + i % columns) * cell_width, (y + math.floor(i / columns)) * cell_height)
      if spans_x then copy.w = copy.w + (w - 1) * cell_width end
      if spans_y then copy.h = copy.h + (h - 1) * cell_height end
      shapes[#shapes + 1] = copy
    end
  end
  return shapes
end

--- Appends the shapes of them all.
---@param list throng.maps.Stamp[]
---@param reading throng.maps.Reading
---@param shapes throng.Shape[]
---@return throng.Shape[] shapes
function stamps.add_shapes(list, reading, shapes)
  for _, stamp in ipairs(list) do
    for _, shape in ipairs(stamp:shapes(reading)) do
      shapes[#shapes + 1] = shape
    end
  end
  return shapes
end

--- The wall's stamp among those of the map, which gain it if they have none like it.
---@param known table stamps in order, and by their keys
---@param shape throng.Shape
---@param place string
---@param keys? throng.maps.WallKeys
---@return throng.maps.Stamp
function stamps.shared(known, shape, place, keys)
  local wall = keys or {}
  local words = { shape.type, ("%s %s %s %q"):format(shape.width, wall.height, wall.transparent, wall.floor or "") }
  for i, number in ipairs(shape.points or { shape.x, shape.y, shape.w or shape.radius, shape.h }) do
    words[i + 2] = ("%.0f"):format(math.floor(number * 1e9 + 0.5))
  end
  local key = table.concat(words, " ")
  if not known[key] then
    known[key] = setmetatable({ shape = shape, place = place, keys = keys, rows = {}, ys = {} }, Stamp)
    known[#known + 1] = known[key]
  end
  return known[key]
end

return stamps
