-- Estimates what the level's index of walls will hold, since a small file can pile up thousands of vast walls.
local outlines = require "throng.maps.outlines"

local SMALLEST_CELL, MOST_CELLS = 2, 300000 -- metres and a count, as in runtime/level/index.c
local ENTRIES_ALONG, CELLS_INSIDE = 3, 4 -- entries for each cell of outline; cells of ground for each entry

--- Of its box and its outline, with no side longer than the level's.
---@param shape throng.Shape
---@param longest number
---@return number area
---@return number length
local function measure(shape, longest)
  local points = shape.points
  if not points then
    local diameter = 2 * (shape.radius or 0)
    local w, h = math.min(shape.w or diameter, longest), math.min(shape.h or diameter, longest)
    return w * h, 2 * (w + h)
  end
  local length = 0
  for i = 3, #points, 2 do
    local side = math.max(math.abs(points[i] - points[i - 2]), math.abs(points[i + 1] - points[i - 1]))
    length = length + math.min(side, longest)
  end
  if shape.type == "line" then
    local width = math.min(shape.width or 0, longest)
    return width * (length + width * #points / 2), length + width * #points
  end
  local box = outlines.box(points)
  return math.min(box[3] - box[1], longest) * math.min(box[4] - box[2], longest), length
end

--- Refuses a level whose walls and doors would take too long to index.
---@param level throng.maps.Level
---@param job throng.maps.Job
return function(level, job)
  local w, h = level.bounds[3], level.bounds[4]
  local cell = math.max(SMALLEST_CELL * job.meter, math.sqrt(w * h / MOST_CELLS))
  local function add(shape, place)
    local area, length = measure(shape, math.max(w, h))
    job.budget:spend(
      "cells",
      math.min(area, w * h) / (CELLS_INSIDE * cell * cell) + ENTRIES_ALONG * length / cell,
      place
    )
  end
  for _, wall in ipairs(level.walls) do
    add(wall.shape, wall.place)
  end
  for _, thing in ipairs(level.things or {}) do
    for _, shape in ipairs(thing.sort == "obstacle" and thing.entry.shape or {}) do
      add(shape, thing.place)
    end
  end
end
