-- What the ground can be made of. Each material paints one square that repeats without a seam.
local Pen = require "throng.player.graphics.pen"
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

local materials = {}

local SIDE = 6 -- metres
local WHOLE = outline.rect(-1, -1, SIDE + 2, SIDE + 2)

---@class throng.player.Paving
---@field color integer what it looks like from far away
---@field side number metres
---@field marks throng.player.Mark[]

--- Draws around a point, and again wherever that spills over an edge of the square.
---@param pen throng.player.Pen
---@param x number
---@param y number
---@param reach number
---@param draw fun(pen: throng.player.Pen)
local function wrapped(pen, x, y, reach, draw)
  for shifted_x = x - SIDE, x + SIDE + 1, SIDE do
    for shifted_y = y - SIDE, y + SIDE + 1, SIDE do
      local outside = math.max(-shifted_x, shifted_x - SIDE, -shifted_y, shifted_y - SIDE)
      if outside < reach then draw(pen:at(shifted_x, shifted_y)) end
    end
  end
end

--- Rows of stones or boards, each row starting somewhere else.
---@param style { rows: integer, length: number, joint: number, round: number, mottle: number, gloom: number }
---@return fun(pen: throng.player.Pen, base: integer)
local function courses(style)
  return function(pen, base)
    local height, tones = SIDE / style.rows, {}
    for step = -3, 3 do
      tones[#tones + 1] = color.tone(base, step / 3 * style.mottle * (step > 0 and 1.6 or 1))
    end
    tones[#tones + 1] = color.mix(base, 0xb98a62, style.mottle * 1.6)
    pen:fill(WHOLE, color.tone(base, -style.gloom))
    for row = 0, style.rows - 1 do
      local start, laid = pen:random(0, SIDE), 0
      while laid < SIDE do
        local length = style.length * pen:random(0.7, 1.3)
        if SIDE - laid - length < style.length / 2 then length = SIDE - laid end
        local stone =
          outline.rounded(style.joint / 2, style.joint / 2, length - style.joint, height - style.joint, style.round)
        local tone = pen:pick(tones)
        wrapped(pen, (start + laid) % SIDE, row * height, length + height, function(at) at:fill(stone, tone) end)
        laid = laid + length + 1e-9
      end
    end
  end
end

local function tiles(pen, base)
  local side = SIDE / 12
  for row = 0, 11 do
    for column = row % 2, 11, 2 do
      pen:fill(outline.rect(column * side, row * side, side, side), color.tone(base, -0.12))
    end
  end
end

local function water(pen, base)
  for i = 1, 110 do
    local glint = i > 84
    local reach = glint and pen:random(0.15, 0.45) or pen:random(0.4, 1.1)
    local thickness = glint and 0.022 or reach * 0.13
    local ripple = outline.around(0, 0, 28, function(angle)
      local along = math.cos(angle)
      return reach * along, thickness * math.sin(angle) ^ 3 + 0.06 * reach * math.sin(along * 4 + i)
    end)
    local tone = glint and 0xdff6f2 or i % 2 == 0 and color.mix(base, 0x9fe3dc, 0.5) or color.tone(base, -0.4)
    wrapped(
      pen,
      pen:random(0, SIDE),
      pen:random(0, SIDE),
      reach,
      function(at) at:fill(ripple, tone, glint and 0.3 or 0.14) end
    )
  end
end

---@param reach_x number of a fleck
---@param reach_y number
---@return fun(pen: throng.player.Pen, base: integer)
local function flecks(reach_x, reach_y)
  local fleck = outline.oval(0, 0, reach_x, reach_y)
  return function(pen, base)
    for i = 1, 900 do
      local tone, turn = color.tone(base, i > 450 and 0.12 or -0.1), pen:random(-0.6, 0.6)
      wrapped(
        pen,
        pen:random(0, SIDE),
        pen:random(0, SIDE),
        reach_y,
        function(at) at:at(0, 0, turn):fill(fleck, tone) end
      )
    end
  end
end

local function grid(pen, base)
  for line = 0, SIDE do
    pen:line({ line, 0, line, SIDE }, color.tone(base, -0.06), 0.04)
    pen:line({ 0, line, SIDE, line }, color.tone(base, -0.06), 0.04)
  end
end

local by_name = {
  cobbles = {
    0xbdb09b,
    courses { rows = 22, length = 0.36, joint = 0.035, round = 0.08, mottle = 0.055, gloom = 0.13 },
  },
  flagstones = { 0xd8cdb6, courses { rows = 8, length = 1, joint = 0.03, round = 0.04, mottle = 0.05, gloom = 0.2 } },
  bricks = { 0xc49a7c, courses { rows = 30, length = 0.42, joint = 0.025, round = 0.02, mottle = 0.06, gloom = 0.14 } },
  planks = { 0xae8558, courses { rows = 24, length = 2.6, joint = 0.028, round = 0.01, mottle = 0.08, gloom = 0.42 } },
  tiles = { 0xdcc9a6, tiles },
  water = { 0x2f8496, water },
  grass = { 0x7d9f55, flecks(0.018, 0.09) },
  gravel = { 0xc9b68f, flecks(0.03, 0.04) },
  grid = { 0xe4dfd3, grid },
  plain = { 0xe4dfd3, function() end },
}

---@type table<string, any>
materials.by_name = by_name

local made = {}

---@param name string
---@param base? integer the material's own colour by default
---@return throng.player.Paving
function materials.paving(name, base)
  base = base or by_name[name][1]
  local key = name .. base
  if not made[key] then
    local pen = Pen.new()
    pen:fill(WHOLE, base)
    by_name[name][2](pen, base)
    made[key] = { color = base, side = SIDE, marks = pen.drawing.floor }
  end
  return made[key]
end

return materials
