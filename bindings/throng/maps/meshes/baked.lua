-- Reads a baked level, which runtime/baker/README.md describes and runtime/baker/level_file.cpp writes.
local new_table = require "table.new"
local outlines = require "throng.maps.outlines"
local refusal = require "throng.maps.refusal"

local baked = {}

local MAGIC, VERSION = "THRONGLV", 1
local MOST_FLOORS, MOST_SEAMS, MOST_CORNERS, MOST_HEIGHTS = 256, 4096, 1e6, 16e6
local MOST_MILLIMETRES, LONGEST_NUMBER = 2e11, 7 -- the second in bytes

---@class throng.maps.BakedReader
---@field bytes string
---@field at integer
---@field path string
---@field meter number
---@field corners_left integer
---@field heights_left integer
local Reader = {}
Reader.__index = Reader

---@param what string
---@param low number
---@param high number
---@return integer
function Reader:integer(what, low, high)
  local value, scale = 0, 1
  for at = self.at, self.at + LONGEST_NUMBER - 1 do
    local byte = self.bytes:byte(at) or refusal.raise(self.path, "the level is cut short")
    value, scale = value + byte % 128 * scale, scale * 128
    if byte < 128 then
      value = value % 2 == 0 and value / 2 or -(value + 1) / 2
      if value < low or value > high then break end
      self.at = at + 1
      return value
    end
  end
  local message = "the level is damaged: %s at byte %d is not from %.0f to %.0f"
  return refusal.raise(self.path, message, what, self.at - 1, low, high)
end

--- In the scene's units.
---@return number
function Reader:length() return self:integer("a length", -MOST_MILLIMETRES, MOST_MILLIMETRES) * self.meter / 1000 end

---@return throng.Shape
function Reader:outline()
  local count, points = self:integer("a count of corners", 3, self.corners_left), {}
  self.corners_left = self.corners_left - count
  for i = 1, 2 * count do
    points[i] = self:length()
  end
  return { type = "polygon", points = points }
end

--- The values stay as runs, which `expand` fills in once the file is known to be whole.
---@return table?
function Reader:heights()
  local columns = self:integer("a count of columns", 0, self.heights_left)
  if columns == 0 then return nil end
  local rows = self:integer("a count of rows", 1, math.floor(self.heights_left / columns))
  local x, y = self:length(), self:length()
  local cell, left, runs = self:integer("a cell's size", 1, 1e9) * self.meter / 1e6, columns * rows, {}
  self.heights_left = self.heights_left - left
  while left > 0 do
    local count = self:integer("a run of heights", 1, left)
    runs[#runs + 1], runs[#runs + 2] = count, self:integer("a change of height", -1e7, 1e7)
    left = left - count
  end
  return { x = x, y = y, cell = cell, columns = columns, rows = rows, values = runs }
end

---@param heights table
---@param meter number
local function expand(heights, meter)
  local runs, values, filled, millimetres = heights.values, new_table(heights.columns * heights.rows, 0), 0, 0
  for i = 1, #runs, 2 do
    millimetres = millimetres + runs[i + 1]
    for at = filled + 1, filled + runs[i] do
      values[at] = millimetres * meter / 1000
    end
    filled = filled + runs[i]
  end
  heights.values = values
end

---@return table
function Reader:floor()
  local floor = { z = self:length(), shape = {}, even_odd = true }
  for i = 1, self:integer("a count of outlines", 1, MOST_CORNERS) do
    floor.shape[i] = self:outline()
  end
  floor.heights = self:heights()
  return floor
end

---@param names string[]
---@return table
function Reader:seam(names)
  local seam = { self:length(), self:length(), self:length(), self:length() }
  seam.left = names[1 + self:integer("a floor", 0, #names - 1)]
  seam.right = names[1 + self:integer("a floor", 0, #names - 1)]
  seam.depth = self:length()
  return seam
end

--- Adler-32.
function Reader:checksum()
  local bytes, low, high = self.bytes, 1, 0
  for at = 1, self.at - 1 do
    low = (low + bytes:byte(at)) % 65521
    high = (high + low) % 65521
  end
  if self:integer("the checksum", 0, 2 ^ 32) ~= high * 65536 + low or self.at <= #bytes then
    refusal.raise(self.path, "the level is damaged: its checksum is wrong")
  end
end

--- Out to whole decimetres.
---@param floors table<string, table>
---@param seams table[]
---@param meter number
---@return number[]
local function bounds_of(floors, seams, meter)
  local box = outlines.box {}
  for _, floor in pairs(floors) do
    for _, shape in ipairs(floor.shape) do
      outlines.box(shape.points, box)
    end
  end
  for _, seam in ipairs(seams) do
    outlines.box(seam, box)
  end
  for i, round in ipairs { math.floor, math.floor, math.ceil, math.ceil } do
    box[i] = round(box[i] / meter * 10) * meter / 10
  end
  return { box[1], box[2], box[3] - box[1], box[4] - box[2] }
end

---@param bytes string
---@param job throng.maps.Job
---@return throng.maps.Level
function baked.read(bytes, job)
  if bytes:sub(1, #MAGIC) ~= MAGIC then refusal.raise(job.path, "it is not a level that `throng bake` wrote") end
  local reader = { bytes = bytes, at = #MAGIC + 1, path = job.path, meter = job.meter }
  reader.corners_left, reader.heights_left = MOST_CORNERS, MOST_HEIGHTS
  setmetatable(reader, Reader)
  local version = reader:integer("the version", 1, 2 ^ 31)
  if version > VERSION then
    refusal.raise(job.path, "the level has version %d, and this throng reads up to %d", version, VERSION)
  end
  local names, floors, seams = {}, {}, {}
  for i = 1, reader:integer("the count of floors", 1, MOST_FLOORS) do
    names[i] = i == 1 and "ground" or "floor" .. i - 1
    floors[names[i]] = reader:floor()
  end
  for i = 1, reader:integer("the count of seams", 0, MOST_SEAMS) do
    seams[i] = reader:seam(names)
  end
  reader:checksum()
  for _, floor in pairs(floors) do
    if floor.heights then expand(floor.heights, job.meter) end
  end
  return { bounds = bounds_of(floors, seams, job.meter), walls = {}, floors = floors, seams = seams }
end

return baked
