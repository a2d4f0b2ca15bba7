-- Roofs and furniture.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

local types = {}

local SMALLEST_TILE, MOST_TILES_ACROSS = 0.3, 60
local TIMBER = 0x9a6b42

--- The face of a hipped roof that runs down from the ridge toward +y.
local function roof_face(pen, width, depth, base)
  local lit, reach = pen:lit(base, math.pi / 2, 0.24), width / 2
  pen:fill({ -reach + depth, 0, reach - depth, 0, reach, depth, -reach, depth }, lit)
  local tile = math.max(SMALLEST_TILE, width / MOST_TILES_ACROSS)
  local rows = math.ceil(depth / tile)
  local row_depth = depth / rows
  for row = 1, rows do
    local y, half = row * row_depth, reach - depth + (row - 1) * row_depth
    for x = -half + row % 2 * tile / 2, half - tile, tile do
      local tone = pen:pick { 0, 0, 0, 0, 0.05, -0.05, 0.1, -0.08 }
      if tone ~= 0 then pen:fill(outline.rect(x, y - row_depth, tile, row_depth), color.tone(lit, tone)) end
    end
    pen:line({ -half - row_depth, y, half + row_depth, y }, color.tone(lit, -0.22), 0.04)
  end
end

local function chimney(pen)
  pen:fill({ -0.3, 0.3, 0.3, -0.3, 0.62, 0.12, 0.62, 0.72, 0.02, 0.72 }, color.INK, 0.25)
  pen:block(outline.rect(-0.3, -0.3, 0.6, 0.6), 0xd9ccb8)
  pen:fill(outline.rect(-0.16, -0.16, 0.32, 0.32), 0x3a3436)
end

types.roof = {
  keys = { "color", "facing" },
  fit = function(pen, w, h, prop)
    local base, turn = prop.color or 0xbf6446, h > w and math.pi / 2 or 0
    pen, w, h = pen:on("canopy"):at(0, 0, turn), math.max(w, h), math.min(w, h)
    local eaves, ridge = outline.rect(-w / 2, -h / 2, w, h), (w - h) / 2
    pen:shadow(eaves, 2.6)
    pen:block(eaves, base, 0.04)
    for side = 0, 3 do
      local hip = side % 2 == 1
      roof_face(pen:at(0, 0, side * math.pi / 2):at(0, hip and ridge or 0), hip and h or w, h / 2, base)
    end
    for _, stroke in ipairs { { -0.35, 0.2 }, { 0.16, 0.12 } } do
      for side = -1, 1, 2 do
        local hips = { side * w / 2, -h / 2, side * ridge, 0, -side * ridge, 0, side * ridge, 0, side * w / 2, h / 2 }
        pen:line(hips, color.tone(base, stroke[1]), stroke[2])
      end
    end
    if h > 2.5 then chimney(pen:at(pen:random(-ridge, ridge), pen:pick { -0.22, 0.2 } * h, -turn)) end
  end,
}

types.table = {
  keys = { "color" },
  fit = function(pen, w, h, prop)
    local radius, start = math.min(w, h) / 2, pen:random(0, 2)
    for stool = 1, 3 do
      local seat = pen:at(0, 0, start + stool * 2.1)
      seat:shadow(outline.oval(radius * 0.8, 0, radius * 0.2), 0.3)
      seat:block(outline.oval(radius * 0.8, 0, radius * 0.2), color.tone(TIMBER, -0.15))
    end
    pen:shadow(outline.oval(0, 0, radius * 0.56), 0.6)
    pen:block(outline.oval(0, 0, radius * 0.56), prop.color or TIMBER)
    for plate = 1, 2 do
      pen:at(0, 0, start + plate * 2.1):block(outline.oval(radius * 0.3, 0, radius * 0.13), 0xf4efe4, 0.008)
    end
  end,
}

types.bench = {
  keys = { "color", "facing" },
  fit = function(pen, w, h, prop)
    local base = prop.color or TIMBER
    pen:shadow(outline.rect(-w / 2, -h / 2, w, h), 0.45)
    pen:fill(outline.rect(-w * 0.46, -h / 2, w * 0.92, h), 0x3c3638)
    for slat = 0, 3 do
      pen:fill(outline.rect(-w / 2, h * (slat / 4 - 0.5), w, h * 0.21), color.tone(base, slat == 0 and -0.12 or 0.08))
    end
  end,
}

return { types = types }
