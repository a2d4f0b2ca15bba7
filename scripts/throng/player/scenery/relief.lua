-- Shades uneven ground by its height and its slope, in flat facets.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

local relief = {}

local HEIGHT_COLORS = { 0x6c9c6a, 0x9dbb74, 0xdad48c, 0xe3b478, 0xe2bfa4, 0xf3e9dc } -- from the lowest
local LEAST_RANGE, HEIGHT_STEPS = 3, 48 -- metres, and colours in that
local CONTRAST, LIGHT_STEP = 0.3, 0.04 -- tone, at a slope of 1
local MOST_FACETS, OVERLAP = 40000, 0.6 -- in a floor's box; of a facet, so that no crack shows between two
local SMALLEST_FACET, FLATNESS, STEP = 0.2, 0.02, 0.45 -- metres

--- The plane through a point of the ground, and its colour.
---@alias throng.player.Facet { x: number, y: number, z: number, east: number, south: number, rgb: integer }

---@param rings throng.player.Outline[]
---@param axis 0|1
---@param low number
---@param high number
---@return throng.player.Outline[]
local function between(rings, axis, low, high)
  local kept = {}
  for _, ring in ipairs(rings) do
    local piece = outline.cut(outline.cut(ring, axis, low, 1), axis, high, -1)
    kept[#kept + 1] = #piece >= 6 and piece or nil
  end
  return kept
end

--- From the rises on both sides of a point. One that is more than a step is to another surface.
---@param before number
---@param after number
---@param side number
---@return number
local function slope_of(before, after, side)
  local is_before, is_after = math.abs(before) < STEP + side, math.abs(after) < STEP + side
  return (is_before and is_after and (before + after) / 2 or is_before and before or is_after and after or 0) / side
end

---@param pen throng.player.Pen
---@param rings throng.player.Outline[]
---@param facet throng.player.Facet
---@param projection throng.player.Projection
---@param least number m²; the heights of a mere corner lie off the floor, and its neighbours cover it
local function draw_facet(pen, rings, facet, projection, least)
  local area = 0
  for _, ring in ipairs(rings) do
    area = area + outline.area(ring)
    for i = 1, #ring, 2 do
      local z = facet.z + facet.east * (ring[i] - facet.x) + facet.south * (ring[i + 1] - facet.y)
      ring[i], ring[i + 1] = projection:place(ring[i], ring[i + 1], z)
    end
  end
  if area > least then pen:region(rings, facet.rgb) end
end

--- Cuts the floor into rows, from the back, and those into runs of one plane and colour.
---@param pen throng.player.Pen that lays nothing on the floor
---@param floor throng.player.Floor
---@param low number the height of the lowest ground in the level
---@param high number
---@param projection throng.player.Projection
function relief.draw(pen, floor, low, high, projection)
  local box = floor.box
  local side = math.max(SMALLEST_FACET, math.sqrt((box.right - box.left) * (box.bottom - box.top) / MOST_FACETS))
  local function facet_at(x, y)
    local z = floor:height(x, y)
    local east = slope_of(z - floor:height(x - side, y), floor:height(x + side, y) - z, side)
    local south = slope_of(z - floor:height(x, y - side), floor:height(x, y + side) - z, side)
    local light = math.floor(CONTRAST * math.min(math.max(east + south, -1), 1) / LIGHT_STEP + 0.5) * LIGHT_STEP
    local share = (z - low) / math.max(high - low, LEAST_RANGE)
    local rgb = color.tone(color.gradient(HEIGHT_COLORS, share, HEIGHT_STEPS), light)
    return { x = x, y = y, z = z, east = east, south = south, rgb = rgb }
  end
  local function is_like(run, facet)
    local off = math.abs(run.z + run.east * (facet.x - run.x) - facet.z) + side * math.abs(run.south - facet.south)
    return run.rgb == facet.rgb and off < FLATNESS
  end
  for y = box.top, box.bottom, side do
    local row, run = between(floor.rings, 1, y, y + (1 + OVERLAP) * side), nil
    for x = box.left, row[1] and box.right + 2 * side or box.left - 1, side do
      local facet = x <= box.right and facet_at(x + side / 2, y + side / 2) or nil
      if not (run and facet and is_like(run, facet)) then
        if run then
          draw_facet(pen, between(row, 0, run.x - side / 2, x + OVERLAP * side), run, projection, side * side / 2)
        end
        run = facet
      end
    end
  end
end

return relief
