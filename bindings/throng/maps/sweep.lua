-- Cuts a region that is bounded by any rings, be they nested, touching or crossing, into simple outlines.
--
-- A line sweeps down from corner to corner and crossing to crossing. Between two stops the region is a row of
-- trapezoids, each of which lengthens the piece above it if they meet along their whole width.
local outlines = require "throng.maps.outlines"

local sweep = {}

--- A shell and then its holes, each as x1, y1, x2, y2, ...
---@alias throng.maps.Polygon number[][]

local NOISE = 1e-10 -- of the region's size
local NARROWEST_WAIST = 1e-5 -- of the same; at a narrower one, floats could make a piece's sides cross

--- Adds the sides that are not level. Ground counts `weight` where it is inside the shell and in no hole.
---@param edges table[]
---@param polygon throng.maps.Polygon
---@param weight integer
local function add_edges(edges, polygon, weight)
  local owner = { depth = 0, weight = weight }
  for index, points in ipairs(polygon) do
    local ring, x0, y0 = { owner = owner, step = index == 1 and 1 or -1 }, points[#points - 1], points[#points]
    for i = 1, #points, 2 do
      local x1, y1 = points[i], points[i + 1]
      if y0 ~= y1 then
        local edge = { x0 = x0, y0 = y0, x1 = x1, y1 = y1, ring = ring, order = #edges, top = 0, bottom = 0 }
        if y0 > y1 then
          edge.x0, edge.y0, edge.x1, edge.y1 = x1, y1, x0, y0
        end
        edges[#edges + 1] = edge
      end
      x0, y0 = x1, y1
    end
  end
end

local function starts_sooner(a, b)
  if a.y0 ~= b.y0 then return a.y0 < b.y0 end
  if a.x0 ~= b.x0 then return a.x0 < b.x0 end
  return a.order < b.order
end

local function x_at(edge, y)
  if y == edge.y1 then return edge.x1 end
  return edge.x0 + (edge.x1 - edge.x0) * ((y - edge.y0) / (edge.y1 - edge.y0))
end

--- Puts the edges in order from the left just below `top`, and finds how far down that order holds.
---@return number bottom
---@return integer steps
local function order_edges(active, top, bottom, noise)
  local steps, clear = #active, bottom
  for i = 1, #active do
    local edge, place = active[i], i
    edge.top, edge.bottom = x_at(edge, top), x_at(edge, bottom)
    while place > 1 do
      local lead = active[place - 1].top - edge.top
      if lead < -noise or (lead <= noise and active[place - 1].bottom <= edge.bottom) then break end
      active[place], place = active[place - 1], place - 1
    end
    active[place], steps = edge, steps + i - place
  end
  for i = 2, #active do
    local before, after = active[i].top - active[i - 1].top, active[i - 1].bottom - active[i].bottom
    if after > noise then
      local share = before > 0 and before / (before + after) or 0
      clear = math.min(clear, top + math.max((bottom - top) * share, noise))
    end
  end
  for i = 1, clear < bottom and #active or 0 do
    active[i].bottom = x_at(active[i], clear)
  end
  return clear, steps
end

--- Takes one side of a piece down to the foot of an edge.
local function lengthen(side, edge, x, y)
  local count = side.edge == edge and #side - 2 or #side
  side.edge, side[count + 1], side[count + 2] = edge, x, y
end

--- Adds one row of trapezoids to the pieces.
---@return table[] # the pieces that reach its foot, from the left
local function add_row(state, active, above, top, bottom)
  local noise, here, candidate, cover, left = state.noise, {}, 1, 0, nil
  for _, edge in ipairs(active) do
    local ring = edge.ring
    local owner = ring.owner
    if owner.depth == 1 then cover = cover - owner.weight end
    owner.depth, ring.step = owner.depth + ring.step, -ring.step
    if owner.depth == 1 then cover = cover + owner.weight end
    if cover == 1 then
      left = left or edge
    elseif left then
      if edge.top - left.top > noise or edge.bottom - left.bottom > noise then
        while above[candidate] and above[candidate].x0 < left.top - noise do
          candidate = candidate + 1
        end
        local piece = above[candidate]
        local meets = piece and math.abs(piece.x0 - left.top) + math.abs(piece.x1 - edge.top) <= 2 * noise
        if meets and (edge.top - left.top > state.waist or (piece.left.edge == left and piece.right.edge == edge)) then
          candidate = candidate + 1
        else
          piece = { left = { math.min(left.top, edge.top), top }, right = { edge.top, top } }
          state.pieces[#state.pieces + 1] = piece
        end
        lengthen(piece.left, left, math.min(left.bottom, edge.bottom), bottom) -- lest rounding cross them at a tip
        lengthen(piece.right, edge, edge.bottom, bottom)
        piece.x0, piece.x1, here[#here + 1] = left.bottom, edge.bottom, piece
      end
      left = nil
    end
  end
  return here
end

local function outline_of(piece)
  local points, left = piece.right, piece.left
  points.edge = nil
  for i = #left - 1, 1, -2 do
    points[#points + 1], points[#points + 2] = left[i], left[i + 1]
  end
  return points
end

---@param edges table[]
---@param box number[] that holds the region
---@param budget throng.maps.Budget
---@param place string
---@return number[][] outlines
---@return boolean crossed whether any sides do
local function cut(edges, box, budget, place)
  local size = math.max(box[3] - box[1], box[4] - box[2])
  local farthest = math.max(-box[1], -box[2], box[3], box[4])
  local state = { pieces = {}, noise = NOISE * size + 2 ^ -50 * farthest, waist = NARROWEST_WAIST * size }
  table.sort(edges, starts_sooner)
  local active, above, waiting, top, crossed = {}, {}, 1, edges[1] and edges[1].y0, false
  while edges[waiting] or active[1] do
    while edges[waiting] and edges[waiting].y0 <= top do
      active[#active + 1], waiting = edges[waiting], waiting + 1
      budget:spend("steps", #active / 16, place) -- ahead of the sorting, which takes up to as many
    end
    local corner = edges[waiting] and edges[waiting].y0 or math.huge
    for _, edge in ipairs(active) do
      corner = math.min(corner, edge.y1)
    end
    local bottom, steps = order_edges(active, top, corner, state.noise)
    local count = #state.pieces
    above, top, crossed = add_row(state, active, above, top, bottom), bottom, crossed or bottom < corner
    budget:spend("steps", steps * (bottom < corner and 5 or 1) + 10 + 100 * (#state.pieces - count), place)
    local kept = 0
    for i = 1, #active do
      local edge = active[i]
      active[i] = nil
      if edge.y1 > top then
        active[kept + 1], kept = edge, kept + 1
      end
    end
  end
  for i, piece in ipairs(state.pieces) do
    state.pieces[i] = outline_of(piece)
  end
  return state.pieces, crossed
end

--- What the polygons leave uncovered of a box that holds them.
---@param polygons throng.maps.Polygon[]
---@param box number[] left, top, right, bottom
---@param budget throng.maps.Budget
---@param place string
---@return number[][] outlines
function sweep.outside(polygons, box, budget, place)
  local edges = {}
  add_edges(edges, { outlines.corners(unpack(box)) }, 1)
  for _, polygon in ipairs(polygons) do
    add_edges(edges, polygon, -1)
  end
  return (cut(edges, box, budget, place))
end

--- The outline itself; or if it crosses itself, the parts that it goes round an odd number of times.
---@param points number[]
---@param budget throng.maps.Budget
---@param place string
---@return number[][] outlines
function sweep.untangle(points, budget, place)
  local edges = {}
  add_edges(edges, { points }, 1)
  local pieces, crossed = cut(edges, outlines.box(points), budget, place)
  return crossed and pieces or { points }
end

return sweep
