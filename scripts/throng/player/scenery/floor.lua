-- The ground of one floor, in metres from the level's top left corner.
local outline = require "throng.player.graphics.outline"

---@class throng.player.Floor
---@field name string
---@field z number its usual height
---@field low number
---@field high number
---@field rings throng.player.Outline[] clockwise round ground, and the other way round holes
---@field is_shaded? boolean by height, since it or another floor is uneven
---@field has_holes boolean
---@field box throng.player.Box
---@field is_box boolean it fills that
---@field heights? throng.Heights with its grid in metres, and its values as the scene has them
---@field private boxes { [integer]: number, is_hole?: boolean }[] of the rings
---@field private base number
---@field private meter number
local Floor = {}
Floor.__index = Floor

local SAMPLES = 24 -- along each side, for the range of its heights
local TRACING_STEP, MOST_TRACING_STEPS = 0.7, 400 -- metres
local CLIFF = 0.5 -- metres beyond the steepest slope, by which cells differ that are not one surface
local INSIDE = 1e-4 -- metres

--- The ground that lies at a point counts 1, and a hole -1.
---@private
---@param x number
---@param y number
---@return integer winding
---@return integer depth how many rings lie round it
function Floor:winding(x, y)
  local winding, depth = 0, 0
  for i, box in ipairs(self.boxes) do
    if x >= box[1] and y >= box[2] and x <= box[3] and y <= box[4] and outline.contains(self.rings[i], x, y) then
      winding, depth = winding + (box.is_hole and -1 or 1), depth + 1
    end
  end
  return winding, depth
end

--- Turns round each ring that lies within an odd number of others.
---@private
function Floor:find_holes()
  for i, ring in ipairs(self.rings) do
    local dx, dy = ring[3] - ring[1], ring[4] - ring[2]
    local inward = INSIDE / math.max(math.sqrt(dx * dx + dy * dy), INSIDE)
    local _, depth = self:winding(ring[1] + dx / 2 - dy * inward, ring[2] + dy / 2 + dx * inward)
    if depth > 0 and depth % 2 == 0 then
      self.rings[i], self.boxes[i].is_hole, self.has_holes = outline.reversed(ring), true, true
    end
  end
end

---@private
function Floor:survey_heights()
  local box, sum, count = self.box, 0, 0
  self.low, self.high = math.huge, -math.huge
  local function add(x, y)
    local z = self:height(x, y)
    self.low, self.high = math.min(self.low, z), math.max(self.high, z)
    return z
  end
  for _, ring in ipairs(self.rings) do
    for i = 1, #ring, 2 do
      add(ring[i], ring[i + 1])
    end
  end
  for i = 0, SAMPLES * SAMPLES - 1 do
    local x = box.left + (box.right - box.left) * (i % SAMPLES + 0.5) / SAMPLES
    local y = box.top + (box.bottom - box.top) * (math.floor(i / SAMPLES) + 0.5) / SAMPLES
    if self:holds(x, y) then
      sum, count = sum + add(x, y), count + 1
    end
  end
  self.z = count > 0 and sum / count or self.low
end

---@param listed throng.ListedFloor
---@param level throng.player.Level
---@return throng.player.Floor
function Floor.new(listed, level)
  local z, grid = listed.z / level.meter, listed.heights
  local floor = { name = listed.name, z = z, low = z, high = z, base = z, meter = level.meter, has_holes = false }
  floor.rings, floor.boxes = level:outlines(listed.shapes), {}
  floor.is_box = #listed.shapes == 1 and listed.shapes[1].type == "rect"
  local corners = {}
  for i, ring in ipairs(floor.rings) do
    floor.rings[i], floor.boxes[i] =
      outline.is_clockwise(ring) and ring or outline.reversed(ring), { outline.bounds(ring) }
    for k = 1, 4 do
      corners[4 * i - 4 + k] = floor.boxes[i][k]
    end
  end
  local left, top, right, bottom = outline.bounds(corners)
  floor.box = { left = left, top = top, right = right, bottom = bottom }
  setmetatable(floor, Floor)
  if listed.even_odd then floor:find_holes() end
  if grid then
    floor.heights = { cell = grid.cell / level.meter, columns = grid.columns, rows = grid.rows, values = grid.values }
    floor.heights.x, floor.heights.y = level:from_scene(grid.x, grid.y)
    floor:survey_heights()
  end
  return floor
end

---@param x number
---@param y number
---@return boolean
function Floor:holds(x, y) return self:winding(x, y) > 0 end

--- Whether it hides all of a box from above.
---@param box throng.player.Box
---@return boolean
function Floor:covers(box)
  local own, slack = self.box, 1e-6
  local across = own.left <= box.left + slack and own.right >= box.right - slack
  return self.is_box and across and own.top <= box.top + slack and own.bottom >= box.bottom - slack
end

---@param x number
---@param y number
---@return number
function Floor:height(x, y)
  local grid = self.heights
  if not grid then return self.base end
  local across = math.min(math.max((x - grid.x) / grid.cell - 0.5, 0), grid.columns - 1)
  local down = math.min(math.max((y - grid.y) / grid.cell - 0.5, 0), grid.rows - 1)
  local values, first = grid.values, math.floor(down) * grid.columns + math.floor(across) + 1
  local right, below = across % 1 > 0 and 1 or 0, down % 1 > 0 and grid.columns or 0
  local a, b, c, d = values[first], values[first + right], values[first + below], values[first + below + right]
  if math.max(a, b, c, d) - math.min(a, b, c, d) > (CLIFF + 2 * grid.cell) * self.meter then
    return self.base + values[first + (across % 1 > 0.5 and 1 or 0) + (down % 1 > 0.5 and below or 0)] / self.meter
  end
  local upper, lower = a + (b - a) * (across % 1), c + (d - c) * (across % 1)
  return self.base + (upper + (lower - upper) * (down % 1)) / self.meter
end

--- An outline with corners enough to follow the ground.
---@param points throng.player.Outline
---@param closed boolean
---@return throng.player.Outline
function Floor:traced(points, closed)
  if not self.heights then return points end
  local traced = {}
  for x1, y1, x2, y2 in outline.edges(points, closed) do
    local length = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
    local steps = math.min(math.ceil(length / TRACING_STEP), MOST_TRACING_STEPS)
    for step = 0, steps - 1 do
      traced[#traced + 1], traced[#traced + 2] = x1 + (x2 - x1) * step / steps, y1 + (y2 - y1) * step / steps
    end
  end
  if not (closed and traced[1]) then
    traced[#traced + 1], traced[#traced + 2] = points[#points - 1], points[#points]
  end
  return traced
end

return Floor
