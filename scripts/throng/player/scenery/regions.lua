-- The named parts of the level, tinted. Unlike overlays they are painted with the level, whenever that changes.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

--- Words at a point of the level, the same size at any zoom.
---@alias throng.player.Label { words: string, x: number, y: number, color: integer }

---@class throng.player.Regions
---@field key string
---@field name string
---@field draw fun(pen: throng.player.Pen, things: throng.Listed[], level: throng.player.Level): throng.player.Label[]

local AREA_COLORS = { 0x4f8fd0, 0x9a72c9, 0xd1a23a, 0x3aa7b0, 0xcf6f8c }
local GOAL_COLORS = { 0x3a9e5c }

--- Tints each thing's shapes, and names it in the middle of the first.
local function draw_named(pen, things, level, colors, opacity)
  local labels = {}
  for i, thing in ipairs(things) do
    local rgb, pieces = colors[(i - 1) % #colors + 1], level:outlines(thing.shapes)
    for _, piece in ipairs(pieces) do
      pen:fill(piece, rgb, opacity)
    end
    for _, piece in ipairs(pieces) do
      pen:edge(piece, rgb, 0.05, 0.6)
    end
    local left, top, right, bottom = outline.bounds(pieces[1])
    labels[i] = { words = thing.name, x = (left + right) / 2, y = (top + bottom) / 2, color = color.tone(rgb, -0.3) }
  end
  return labels
end

---@type throng.player.Regions[]
return {
  {
    key = "M",
    name = "areas",
    draw = function(pen, areas, level) return draw_named(pen, areas, level, AREA_COLORS, 0.16) end,
  },
  {
    key = "G",
    name = "goals",
    draw = function(pen, goals, level) return draw_named(pen, goals, level, GOAL_COLORS, 0.28) end,
  },
}
