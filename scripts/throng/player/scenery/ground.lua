-- Draws the ground of a floor: paved, or on a level with uneven ground shaded, and with its edges.
local Pen = require "throng.player.graphics.pen"
local color = require "throng.player.graphics.color"
local materials = require "throng.player.scenery.materials"
local outline = require "throng.player.graphics.outline"
local relief = require "throng.player.scenery.relief"

local ground = {}

local RIM, RIM_WIDTH = 0x4a505c, 0.3 -- metres, of which the outer half shows
local SLAB, SLAB_DEPTH = 0x59606d, 0.55
local WALL, SHADED_WALL, WALL_OPACITY = 0x9a9389, 0x77726c, 0.85 -- those behind a wall show faintly
local SHADOW_X, SHADOW_Y = 0.7, 0.9
local INSIDE, BESIDE = 0.15, 0.6 -- metres from an edge, at which heights are read
local HIGHEST_WALL, HIGHEST_BASE = 16, 7 -- metres, with ground at its foot and without
local STEP, BEYOND = 0.5, 0.1 -- metres: ground this near in height, this far past an edge, goes on from there

--- The height of the highest ground at a point that is no higher than a limit.
---@param floors throng.player.Floor[]
---@param x number
---@param y number
---@param limit number
---@return number
local function ground_under(floors, x, y, limit)
  local highest = -math.huge
  for _, floor in ipairs(floors) do
    local z = floor:height(x, y)
    if z <= limit and z > highest and floor:holds(x, y) then highest = z end
  end
  return highest
end

--- What an edge of uneven ground stands on. That is a wall if no ground lies under it, and it is not too high.
---@param floors throng.player.Floor[]
---@param edge number[]
---@param z number
---@param low number the height of the lowest ground
---@return number? foot of the wall
---@return boolean goes_on as another floor, at a seam
local function survey_edge(floors, edge, z, low)
  local dx, dy = edge[3] - edge[1], edge[4] - edge[2]
  local x, y, length = edge[1] + dx / 2, edge[2] + dy / 2, math.max(math.sqrt(dx * dx + dy * dy), 1e-9)
  local function probe(outward, limit)
    return ground_under(floors, x + dy / length * outward, y - dx / length * outward, limit)
  end
  if math.min(probe(BEYOND, z + STEP), probe(3 * BEYOND, z + STEP)) > z - STEP then return nil, true end
  local foot, highest = probe(BESIDE, z - STEP), HIGHEST_WALL
  if foot == -math.huge then
    foot, highest = low - SLAB_DEPTH, HIGHEST_BASE
  end
  local is_wall = z - foot > SLAB_DEPTH + STEP and z - foot < highest and probe(-BESIDE, z - STEP) < foot - STEP
  return is_wall and foot or nil, false
end

--- Under the ground itself, which hides the rims between its pieces and the sides that face away.
---@param pen throng.player.Pen that lays nothing on the floor
---@param floor throng.player.Floor
---@param floors throng.player.Floor[]
---@param projection throng.player.Projection
---@param low? number the height of the lowest ground, if any is uneven
local function draw_edge(pen, floor, floors, projection, low)
  local rims, sides = {}, { [SLAB] = {}, [WALL] = {}, [SHADED_WALL] = {} }
  for _, ring in ipairs(floor.rings) do
    for x1, y1, x2, y2 in outline.edges(floor:traced(ring, true), true) do
      local inward = INSIDE / math.max(math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2), 1e-9)
      local function height(x, y) return floor:height(x + (y1 - y2) * inward, y + (x2 - x1) * inward) end
      local z, z1, z2 = height((x1 + x2) / 2, (y1 + y2) / 2), height(x1, y1), height(x2, y2)
      local foot, goes_on
      if low then
        foot, goes_on = survey_edge(floors, { x1, y1, x2, y2 }, z, low)
      end
      local rgb = not foot and SLAB or math.abs(x2 - x1) > math.abs(y2 - y1) and WALL or SHADED_WALL
      z1, z2 = math.abs(z1 - z) < 2 * STEP and z1 or z, math.abs(z2 - z) < 2 * STEP and z2 or z
      x1, y1 = projection:place(x1, y1, z1)
      x2, y2 = projection:place(x2, y2, z2)
      rims[#rims + 1] = not goes_on and { x1, y1, x2, y2 } or nil
      if projection.angled and x2 < x1 and not goes_on then
        local depth1, depth2 = foot and z1 - foot or SLAB_DEPTH, foot and z2 - foot or SLAB_DEPTH
        table.insert(sides[rgb], { x1, y1, x2, y2, x2, y2 + depth2, x1, y1 + depth1 })
      end
    end
  end
  for _, rgb in ipairs { SLAB, SHADED_WALL, WALL } do
    for _, side in ipairs(sides[rgb]) do
      pen:fill(side, rgb, rgb == SLAB and 1 or WALL_OPACITY)
    end
  end
  for _, rim in ipairs(rims) do
    pen:line(rim, RIM, RIM_WIDTH)
  end
end

---@param floor throng.player.Floor
---@param floors throng.player.Floor[] all, from the lowest
---@param projection throng.player.Projection
---@param style { material: string, color?: integer }
---@return throng.player.Drawing
function ground.draw(floor, floors, projection, style)
  local pen, level, paving = Pen.new(), projection.level, materials.paving(style.material, style.color)
  if ground.fills_picture(floor, projection) then
    pen:pave(outline.rect(-1, -1, level.width + 2, level.height + 2), paving)
    return pen.drawing
  end
  local pieces = { floor.rings }
  for i, ring in ipairs(floor.has_holes and {} or floor.rings) do
    pieces[i] = { ring }
  end
  local low, high = math.huge, -math.huge
  for _, other in ipairs(floors) do
    low, high = math.min(low, other.low), math.max(high, other.high)
  end
  local casts_shadow = not (projection.angled or floor.is_shaded) and floor.z > floors[1].z
  for _, rings in ipairs(casts_shadow and pieces or {}) do
    pen:at(SHADOW_X, SHADOW_Y):region(rings, color.INK, 0.35)
  end
  draw_edge(pen, floor, floors, projection, floor.is_shaded and low or nil)
  if floor.is_shaded then relief.draw(pen, floor, low, high, projection) end
  pen = pen:laying(projection:onto(floor))
  for _, rings in ipairs(floor.is_shaded and {} or pieces) do
    pen:region(rings, paving.color, nil, paving)
  end
  return pen.drawing
end

--- Whether it is paved from edge to edge of the picture.
---@param floor throng.player.Floor
---@param projection throng.player.Projection
---@return boolean
function ground.fills_picture(floor, projection)
  local whole = { left = 0, top = 0, right = projection.width, bottom = projection.height }
  return not (projection.angled or floor.is_shaded) and floor:covers(whole)
end

return ground
