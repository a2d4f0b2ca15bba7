-- Draws links, and the arrows on ground that is one way or that moves.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

local ways = {}

local STONE, STEEL, RAIL, COMB, WELL, SHUT = 0xcfc4ae, 0x8d97a3, 0x2c313b, 0xf0c93c, 0x3a3f4a, 0xd8362c
local LIFT, SHAFT, CROSSING, ONE_WAY, BELT = 0x3f8fc9, 0x33455a, 0xb0479c, 0x1f7a48, 0x66707d
local TREAD, MOST_TREADS = 0.42, 100 -- metres; wider than real ones, which would blur
local ARROW_PITCH, MOST_ARROWS_ACROSS = 1.3, 60 -- metres
local MARKER, HOPS = 0.4, 12

ways.CAR = 0xcfe8fa

--- A chevron that points along +x.
local function chevron(pen, size, rgb, opacity)
  pen:line({ -0.4 * size, -0.8 * size, 0.4 * size, 0, -0.4 * size, 0.8 * size }, rgb, 0.4 * size, opacity)
end

---@param pen throng.player.Pen
---@param link throng.player.Link
---@param projection throng.player.Projection
local function draw_flight(pen, link, projection)
  local sort, from, to = link.listed.type, link.from, link.to
  ---@cast from number[]
  ---@cast to number[]
  local function path(...) -- of pairs along and across it
    local points = { ... }
    for i = 1, #points, 2 do
      points[i], points[i + 1] = projection:place(link:point(points[i], points[i + 1]))
    end
    return points
  end
  local x1, y1, x2, y2 = unpack(path(0, 0.5, 1, 0.5))
  local length = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
  local treads = math.min(math.max(math.floor(length / TREAD), 3), MOST_TREADS)
  for tread = 0, treads - 1 do
    local near, far = tread / treads, math.min((tread + 1.3) / treads, 1)
    local height = from[5] == to[5] and 0.7 or from[5] < to[5] and near or 1 - near
    pen:fill(
      path(near, 0, near, 1, far, 1, far, 0),
      color.tone(sort == "escalator" and STEEL or STONE, 0.8 * height - 0.4)
    )
  end
  for tread = 0, sort == "ramp" and -1 or treads do
    pen:line(path(tread / treads, 0, tread / treads, 1), RAIL, 0.07, 0.55)
  end
  if sort == "escalator" then
    local arrows = math.max(math.floor(length / (1.5 * ARROW_PITCH)), 1)
    for arrow = 1, math.min(arrows, MOST_TREADS) do
      local along, reach = (arrow - 0.5) / math.min(arrows, MOST_TREADS), 0.22 / math.max(length, 1)
      pen:line(path(along - reach, 0.2, along + reach, 0.5, along - reach, 0.8), COMB, 0.17)
    end
  end
  for side = 0, 1 do
    pen:line(path(0, side, 1, side), RAIL, sort == "escalator" and 0.22 or 0.14)
    if sort == "escalator" then pen:line(path(side, 0, side, 1), COMB, 0.16) end
    if not link.listed.open then pen:line(path(side, 0, side, 1), SHUT, 0.3) end
  end
end

--- The shaft, with a triangle up and one down.
---@param pen throng.player.Pen on the floor
---@param link throng.player.Link
local function draw_lift(pen, link)
  for _, ring in ipairs(link.rings) do
    pen:edge(ring, link.listed.open and LIFT or SHUT, 0.36)
    pen:fill(ring, SHAFT)
  end
  local left, top, right, bottom = outline.bounds(link.rings[1])
  local size = 0.2 * math.min(right - left, bottom - top)
  for side = -1, 1, 2 do
    local triangle = { -size, 0.3 * side * size, size, 0.3 * side * size, 0, 1.6 * side * size }
    pen:at((left + right) / 2, (top + bottom) / 2):fill(triangle, ways.CAR)
  end
end

--- From this stop up to the next, whose floor hides the top of it.
---@param pen throng.player.Pen
---@param link throng.player.Link
---@param floor throng.player.Floor
---@param projection throng.player.Projection
local function draw_shaft(pen, link, floor, projection)
  local above = floor
  for i, stop in ipairs(link.floors) do
    if stop == floor then above = link.floors[i + 1] or floor end
  end
  local left, top, right, bottom = outline.bounds(link.rings[1])
  for x1, y1, x2, y2 in
    outline.edges(above ~= floor and outline.rect(left, top, right - left, bottom - top) or {}, true)
  do
    local side = { projection:place(x1, y1, floor.z) }
    side[3], side[4] = projection:place(x2, y2, floor.z)
    side[5], side[6] = projection:place(x2, y2, above.z)
    side[7], side[8] = projection:place(x1, y1, above.z)
    pen:fill(side, LIFT, 0.22)
    pen:line({ side[1], side[2], side[7], side[8] }, LIFT, 0.09)
  end
end

--- Two pads and, between them, an arc for a jump, rungs for a ladder, or dashes for a portal.
---@param pen throng.player.Pen
---@param link throng.player.Link
---@param projection throng.player.Projection
local function draw_crossing(pen, link, projection)
  local sort, rgb = link.listed.type, link.listed.open and CROSSING or SHUT
  local x1, y1 = projection:place(link:point(0, 0))
  local x2, y2 = projection:place(link:point(1, 0))
  local length = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
  local bow = sort == "jump" and (x2 >= x1 and -0.8 or 0.8) * length or 0
  pen = pen:at(x1, y1, math.atan2(y2 - y1, x2 - x1))
  for pad = 0, 1 do
    pen:fill(outline.oval(pad * length, 0, MARKER), color.WHITE, 0.85)
    pen:edge(outline.oval(pad * length, 0, MARKER), rgb, 0.12)
  end
  if sort == "ladder" then
    for side = -1, 1, 2 do
      pen:line({ -0.25, 0.22 * side, length + 0.25, 0.22 * side }, rgb, 0.08)
    end
    for x = -0.15, length + 0.25, math.max(0.3, length / MOST_TREADS) do
      pen:line({ x, -0.22, x, 0.22 }, rgb, 0.06)
    end
    return
  end
  for hop = 0, HOPS - 1 do
    local near, far = hop / HOPS, (hop + (sort == "jump" and 1 or 0.5)) / HOPS
    pen:line({ near * length, bow * near * (1 - near), far * length, bow * far * (1 - far) }, rgb, 0.1)
  end
  local head, turn = { 0.1, 0, -0.55, -0.3, -0.55, 0.3 }, math.atan2(bow, length)
  pen:at(length, 0, -turn):fill(head, rgb)
  if link.listed.both_ways then pen:at(0, 0, math.pi + turn):fill(head, rgb) end
end

--- A plan shows a link whole on each of its floors. From an angle it is drawn last with the highest, over all of them.
---@param pen throng.player.Pen that lays nothing on the floor
---@param link throng.player.Link
---@param floor throng.player.Floor one of its own
---@param projection throng.player.Projection
function ways.draw_link(pen, link, floor, projection)
  local laid, is_top = pen:laying(projection:onto(floor)), floor == link.floors[#link.floors]
  if link.listed.type == "lift" then
    if projection.angled then draw_shaft(pen:on("canopy"), link, floor, projection) end
    return draw_lift(laid:on("solid"), link)
  end
  if link.is_flight and projection.angled and floor:holds(link:point(0.5, 0.5)) then
    laid:fill(link.rings[1], WELL, is_top and 0.8 or 0.2)
  end
  if projection.angled and not is_top then return end
  return (link.is_flight and draw_flight or draw_crossing)(pen:on("solid"), link, projection)
end

--- Green chevrons where the ground is one way, and yellow ones on a belt where it moves.
---@param pen throng.player.Pen
---@param area throng.Listed
---@param level throng.player.Level
function ways.draw_area(pen, area, level)
  local way = area.carry or area.direction
  if not way then return end
  local turn = math.atan2(way[2], way[1])
  local cos, sin = math.cos(turn), math.sin(turn)
  for _, piece in ipairs(level:outlines(area.shapes)) do
    pen:fill(piece, area.carry and BELT or ONE_WAY, area.carry and 1 or 0.14)
    if area.carry then pen:edge(piece, RAIL, 0.1) end
    local left, top, right, bottom = outline.bounds(outline.turned(piece, -turn))
    local columns = math.min(math.ceil((right - left) / ARROW_PITCH), MOST_ARROWS_ACROSS)
    local rows = math.min(math.ceil((bottom - top) / (1.6 * ARROW_PITCH)), MOST_ARROWS_ACROSS)
    for i = 0, columns * rows - 1 do
      local along = left + (right - left) * (i % columns + 0.5) / columns
      local across = top + (bottom - top) * (math.floor(i / columns) + 0.5) / rows
      local x, y = along * cos - across * sin, along * sin + across * cos
      local size = math.min(0.42, 0.42 * (bottom - top))
      if outline.contains(piece, x, y) then chevron(pen:at(x, y, turn), size, area.carry and COMB or ONE_WAY, 0.9) end
    end
  end
end

return ways
