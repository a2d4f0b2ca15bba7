-- A pen adds marks to a layer of a drawing. Lengths are metres, and each pen has its own origin and turn.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

--- A piece of an SVG path, or a line of text.
---@class throng.player.Mark
---@field left number
---@field top number
---@field right number
---@field bottom number
---@field style string SVG attributes; neighbours of one style are painted as their union
---@field path string
---@field paving? throng.player.Paving a pattern that fills it
---@field text? { words: string, x: number, y: number, height: number, color: integer }

--- From the bottom up; people walk between "solid" and "shade".
---@alias throng.player.Layer "floor"|"shadow"|"solid"|"shade"|"canopy"
---@alias throng.player.Drawing table<throng.player.Layer, throng.player.Mark[]>

--- From the level to the picture.
---@alias throng.player.Laying fun(points: throng.player.Outline, closed: boolean): throng.player.Outline

---@class throng.player.Pen
---@field drawing throng.player.Drawing
---@field private marks throng.player.Mark[]
---@field private rng { state: number }
---@field private x number
---@field private y number
---@field private turn number
---@field private lay? throng.player.Laying
local Pen = {}
Pen.__index = Pen

local SHADOW_X, SHADOW_Y = 0.26, 0.34 -- for each metre of height
local SHADOW_COLOR, SHADOW_OPACITY = 0x1c1838, 0.26
local LAID_LETTERS = 0.8 -- of their height, since they stay upright on a sign that does not
local RNG_MODULUS = 2 ^ 31 - 1

--- A pen on the floor of an empty drawing.
---@return throng.player.Pen
function Pen.new()
  local drawing = { floor = {}, shadow = {}, solid = {}, shade = {}, canopy = {} }
  return setmetatable({ drawing = drawing, marks = drawing.floor, rng = { state = 4711 }, x = 0, y = 0, turn = 0 }, Pen)
end

---@private
---@return throng.player.Pen
function Pen:copy()
  local copy = {}
  for key, value in pairs(self) do
    copy[key] = value
  end
  return setmetatable(copy, Pen)
end

---@param layer throng.player.Layer
---@return throng.player.Pen
function Pen:on(layer)
  local pen = self:copy()
  pen.marks = self.drawing[layer]
  return pen
end

--- A pen whose marks are laid into the picture by that. They have no patterns, which would not lie with them.
---@param lay? throng.player.Laying
---@return throng.player.Pen
function Pen:laying(lay)
  local pen = self:copy()
  pen.lay = lay
  return pen
end

--- A pen whose origin is at that point, turned clockwise.
---@param x number
---@param y number
---@param turn? number
---@return throng.player.Pen
function Pen:at(x, y, turn)
  local pen = self:copy()
  pen.x, pen.y = unpack(self:placed { x, y })
  pen.turn = self.turn + (turn or 0)
  return pen
end

--- The same numbers on every run, and none taken from the scene's scripts.
---@param low number
---@param high number
---@return number
function Pen:random(low, high)
  self.rng.state = self.rng.state * 48271 % RNG_MODULUS
  return low + (high - low) * self.rng.state / RNG_MODULUS
end

---@generic T
---@param choices T[]
---@return T
function Pen:pick(choices) return choices[math.floor(self:random(1, #choices + 1))] end

--- The colour of a face that slopes down toward a heading.
---@param base integer
---@param heading number
---@param contrast number 0 to 1
---@return integer
function Pen:lit(base, heading, contrast)
  return color.tone(base, -contrast * math.cos(heading + self.turn - math.atan2(SHADOW_Y, SHADOW_X)))
end

---@private
---@param points throng.player.Outline
---@return throng.player.Outline
function Pen:placed(points)
  local placed, cos, sin = {}, math.cos(self.turn), math.sin(self.turn)
  for i = 1, #points, 2 do
    placed[i] = self.x + points[i] * cos - points[i + 1] * sin
    placed[i + 1] = self.y + points[i] * sin + points[i + 1] * cos
  end
  return placed
end

---@param points throng.player.Outline
---@param closed boolean
---@return string
local function path_of(points, closed)
  local corners = {}
  for i = 1, #points / 2 do
    corners[i] = ("%.3f %.3f"):format(points[2 * i - 1], points[2 * i])
  end
  return "M" .. table.concat(corners, "L") .. (closed and "Z" or "")
end

--- Closed outlines all run clockwise, so that where they overlap they add up.
---@private
---@param style string
---@param placed throng.player.Outline
---@param closed boolean
---@param margin number
---@return throng.player.Mark
function Pen:add(style, placed, closed, margin)
  placed = self.lay and self.lay(placed, closed) or placed
  local left, top, right, bottom = outline.bounds(placed)
  local mark = {
    style = style,
    path = path_of(closed and not outline.is_clockwise(placed) and outline.reversed(placed) or placed, closed),
    left = left - margin,
    top = top - margin,
    right = right + margin,
    bottom = bottom + margin,
  }
  self.marks[#self.marks + 1] = mark
  return mark
end

local function fill_style(rgb, opacity) return ('fill="#%06x" fill-opacity="%.3f"'):format(rgb, opacity or 1) end

local function stroke_style(rgb, width, opacity)
  local style = 'fill="none" stroke="#%06x" stroke-width="%.3f" stroke-opacity="%.3f" stroke-linejoin="round"'
  return style:format(rgb, width, opacity or 1)
end

---@param points throng.player.Outline
---@param rgb integer
---@param opacity? number
function Pen:fill(points, rgb, opacity) self:add(fill_style(rgb, opacity), self:placed(points), true, 0) end

---@param points throng.player.Outline
---@param paving throng.player.Paving
function Pen:pave(points, paving)
  self:add(fill_style(paving.color), self:placed(points), true, 0).paving = not self.lay and paving or nil
end

--- Fills outlines together, so that those which run anticlockwise are holes.
---@param rings throng.player.Outline[]
---@param rgb integer
---@param opacity? number
---@param paving? throng.player.Paving
function Pen:region(rings, rgb, opacity, paving)
  local mark = { style = fill_style(rgb, opacity), paving = not self.lay and paving or nil }
  local paths, left, top, right, bottom = {}, math.huge, math.huge, -math.huge, -math.huge
  for i, ring in ipairs(rings) do
    ring = self.lay and self.lay(self:placed(ring), true) or self:placed(ring)
    local x1, y1, x2, y2 = outline.bounds(ring)
    left, top, right, bottom = math.min(left, x1), math.min(top, y1), math.max(right, x2), math.max(bottom, y2)
    paths[i] = path_of(ring, true)
  end
  mark.path, mark.left, mark.top, mark.right, mark.bottom = table.concat(paths), left, top, right, bottom
  self.marks[#self.marks + 1] = paths[1] and mark
end

--- An open line through the points.
---@param points throng.player.Outline
---@param rgb integer
---@param width number
---@param opacity? number
function Pen:line(points, rgb, width, opacity)
  self:add(stroke_style(rgb, width, opacity), self:placed(points), false, width)
end

--- A closed one.
---@param points throng.player.Outline
---@param rgb integer
---@param width number
---@param opacity? number
function Pen:edge(points, rgb, width, opacity)
  self:add(stroke_style(rgb, width, opacity), self:placed(points), true, width)
end

--- A fill inside a darker rim.
---@param points throng.player.Outline
---@param rgb integer
---@param rim? number its width
function Pen:block(points, rgb, rim)
  self:edge(points, color.tone(rgb, -0.42), 2 * (rim or 0.025))
  self:fill(points, rgb)
end

--- The shadow of something that reaches from one height to another. A high one falls on people too.
---@param points throng.player.Outline
---@param top number
---@param bottom? number the ground by default
function Pen:shadow(points, top, bottom)
  bottom = bottom or 0
  local pen = self:on(self.marks == self.drawing.canopy and "shade" or "shadow")
  local style, placed, cast = fill_style(SHADOW_COLOR, SHADOW_OPACITY), self:placed(points), {}
  local far_x, far_y, near_x, near_y = SHADOW_X * top, SHADOW_Y * top, SHADOW_X * bottom, SHADOW_Y * bottom
  local clockwise = outline.is_clockwise(placed)
  for x1, y1, x2, y2 in outline.edges(placed, true) do
    cast[#cast + 1] = x1 + near_x
    cast[#cast + 1] = y1 + near_y
    if top > bottom and ((y2 - y1) * SHADOW_X > (x2 - x1) * SHADOW_Y) == clockwise then
      local swept =
        { x1 + near_x, y1 + near_y, x2 + near_x, y2 + near_y, x2 + far_x, y2 + far_y, x1 + far_x, y1 + far_y }
      pen:add(style, swept, true, 0)
    end
  end
  pen:add(style, cast, true, 0)
end

--- Upright, and centred on the point.
---@param words string
---@param x number
---@param y number
---@param height number
---@param rgb integer
function Pen:text(words, x, y, height, rgb)
  local placed = self:placed { x, y }
  local mark = self:add("text", placed, false, height * (#words / 2 + 1))
  if self.lay then
    placed, height = self.lay(placed, false), LAID_LETTERS * height
  end
  mark.text = { words = words, x = placed[1], y = placed[2], height = height, color = rgb }
  mark.path = mark.path .. words
end

return Pen
