-- A plain picture of a level, for a game that has no art for it yet.
local core = require "throng.ffi.core"
local screen = require "throng.love.screen"

local level = {}

local FLOOR = { 0.80, 0.76, 0.68 }
local AREA = { 0.45, 0.60, 0.35, 0.2 }
local GOAL = { 0.25, 0.50, 0.75, 0.25 }
local WALL = { 0.33, 0.30, 0.30 }
local OPEN_DOOR = { 0.33, 0.30, 0.30, 0.2 }
local LINK = { 0.62, 0.66, 0.72 }
local THINNEST_LINE, TREAD, PAD = 0.08, 0.4, 0.3 -- metres
local CIRCLE_SIDES, MOST_TREADS = 40, 100

--- By the floors that `screen.floor` gives, which are new at each `level_version`.
local pictures = setmetatable({}, { __mode = "k" })

--- A copy whose coordinates count from a point.
---@param shape throng.Shape
---@param x number
---@param y number
---@return throng.Shape
local function shifted(shape, x, y)
  local copy = { type = shape.type, w = shape.w, h = shape.h, radius = shape.radius, width = shape.width }
  copy.x, copy.y, copy.points = shape.x and shape.x - x, shape.y and shape.y - y, shape.points and {}
  for i, number in ipairs(shape.points or {}) do
    copy.points[i] = number - (i % 2 == 1 and x or y)
  end
  return copy
end

---@alias throng.love.Add fun(shape: table, color: number[]) takes a shape, or one of the type "convex"

--- Trapezoids between one corner's y and the next, since LÖVE cannot fill an outline with holes.
---@param shapes throng.Shape[] outlines
---@param add throng.love.Add
local function add_even_odd(shapes, add)
  local edges, ys = {}, {}
  for _, shape in ipairs(shapes) do
    local x, y, w, h = shape.x, shape.y, shape.w, shape.h
    local points = shape.points or w and { x, y, x + w, y, x + w, y + h, x, y + h } or {}
    for side = 1, shape.radius and CIRCLE_SIDES or 0 do
      local angle = 2 * math.pi * side / CIRCLE_SIDES
      points[2 * side - 1], points[2 * side] = x + shape.radius * math.cos(angle), y + shape.radius * math.sin(angle)
    end
    for i = 1, #points, 2 do
      local j = (i + 1) % #points + 1
      edges[#edges + 1], ys[#ys + 1] = { points[i], points[i + 1], points[j], points[j + 1] }, points[i + 1]
    end
  end
  table.sort(ys)
  for i = 2, #ys do
    local top, bottom, sides = ys[i - 1], ys[i], {}
    for _, edge in ipairs(top < bottom and edges or {}) do
      local x, y, x2, y2 = unpack(edge)
      if math.min(y, y2) <= top and math.max(y, y2) >= bottom then
        local slope = (x2 - x) / (y2 - y)
        sides[#sides + 1] = { x + slope * (top - y), x + slope * (bottom - y) }
      end
    end
    table.sort(sides, function(a, b) return a[1] + a[2] < b[1] + b[2] end)
    for k = 2, #sides, 2 do
      local left, right = sides[k - 1], sides[k]
      add({ type = "convex", points = { left[1], top, right[1], top, right[2], bottom, left[2], bottom } }, FLOOR)
    end
  end
end

--- A flight with its treads, a lift's shaft, or a line from point to point.
---@param link throng.ListedLink
---@param meter number
---@param add throng.love.Add
local function add_link(link, meter, add)
  local from, to, color = link.from, link.to, link.open and LINK or WALL
  for _, shape in ipairs(link.shape and (link.shape[1] and link.shape or { link.shape }) or {}) do
    add(shape, color)
  end
  if not (from and to) then return end
  if not from[3] then
    add({ type = "circle", x = from[1], y = from[2], radius = PAD * meter }, color)
    add({ type = "circle", x = to[1], y = to[2], radius = PAD * meter }, color)
    if from[1] ~= to[1] or from[2] ~= to[2] then
      add({ type = "line", points = { from[1], from[2], to[1], to[2] } }, color)
    end
    return
  end
  if (from[3] - from[1]) * (to[3] - to[1]) + (from[4] - from[2]) * (to[4] - to[2]) < 0 then
    to = { to[3], to[4], to[1], to[2] }
  end
  add({ type = "convex", points = { from[1], from[2], from[3], from[4], to[3], to[4], to[1], to[2] } }, color)
  local length = math.sqrt((to[1] - from[1]) ^ 2 + (to[2] - from[2]) ^ 2)
  local treads = link.type ~= "ramp" and math.min(math.ceil(length / (TREAD * meter)), MOST_TREADS) or 0
  for tread = 1, treads - 1 do
    local points = {}
    for i = 1, 4 do
      points[i] = from[i] + (to[i] - from[i]) * tread / treads
    end
    add({ type = "line", points = points }, WALL)
  end
end

---@param world throng.World
---@param floor throng.ListedFloor
---@return table
local function picture_of(world, floor)
  local picture, x, y = {}, screen.anchor(world)
  local function add(shape, color)
    local item = { shape = shifted(shape, x, y), color = color }
    if shape.type == "polygon" then
      -- LÖVE fills only convex outlines, and cannot cut up one that touches itself. That one is left hollow.
      local cut, triangles = pcall(require("love.math").triangulate, item.shape.points)
      item.triangles = cut and triangles
    end
    picture[#picture + 1] = item
  end
  if floor.even_odd then add_even_odd(floor.shapes, add) end
  for _, shape in ipairs(floor.even_odd and {} or floor.shapes) do
    add(shape, FLOOR)
  end
  for _, layer in ipairs { { world:areas(), AREA }, { world:goals(), GOAL }, { world:obstacles(), WALL } } do
    for _, thing in ipairs(layer[1]) do
      for _, shape in ipairs(thing.floor == floor.name and thing.shapes or {}) do
        add(shape, thing.open and layer[2] == WALL and OPEN_DOOR or layer[2])
      end
    end
  end
  for _, link in ipairs(world:links()) do
    for _, name in ipairs(link.floors or { link.from.floor, link.to.floor }) do
      if name == floor.name then add_link(link, world:meter(), add) end
    end
  end
  return picture
end

---@param graphics table
---@param item table
---@param meter number
local function fill(graphics, item, meter)
  local shape = item.shape
  if shape.type == "rect" then return graphics.rectangle("fill", shape.x, shape.y, shape.w, shape.h) end
  if shape.type == "circle" then return graphics.circle("fill", shape.x, shape.y, shape.radius, CIRCLE_SIDES) end
  if shape.type == "convex" then return graphics.polygon("fill", shape.points) end
  graphics.setLineWidth(math.max(shape.width or 0, THINNEST_LINE * meter))
  if shape.type == "line" then return graphics.line(shape.points) end
  if not item.triangles then return graphics.polygon("line", shape.points) end
  for _, triangle in ipairs(item.triangles) do
    graphics.polygon("fill", triangle)
  end
end

--- Draws one floor in flat colours, with its areas, goals, obstacles and links.
---@param world throng.World
---@param floor_name? string "ground" by default
function level.draw(world, floor_name)
  local path = "throng.love.draw_level:"
  core.peek(world, path)
  local graphics, meter, floor = screen.graphics(path), world:meter(), screen.floor(world, floor_name, path)
  pictures[floor] = pictures[floor] or picture_of(world, floor)
  screen.push(graphics, world, "all")
  graphics.setLineStyle("rough")
  graphics.setLineJoin("bevel")
  for _, item in ipairs(pictures[floor]) do
    graphics.setColor(item.color)
    fill(graphics, item, meter)
  end
  graphics.pop()
end

return level
