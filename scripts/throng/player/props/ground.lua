-- Surfaces, walls and signs.
local color = require "throng.player.graphics.color"
local materials = require "throng.player.scenery.materials"
local outline = require "throng.player.graphics.outline"

local ground = { types = {} }

local WALL_HEIGHT = 1.1

--- Rims go down before any fill, so that pieces which touch become one.
---@param pen throng.player.Pen
---@param pieces throng.player.Outline[]
---@param rgb integer
function ground.wall(pen, pieces, rgb)
  pen = pen:on("solid")
  for _, piece in ipairs(pieces) do
    pen:shadow(piece, WALL_HEIGHT)
    pen:edge(piece, color.tone(rgb, -0.45), 0.07)
  end
  for _, piece in ipairs(pieces) do
    pen:fill(piece, rgb)
  end
end

ground.types.surface = {
  keys = { "material", "color", "trim" },
  cover = function(pen, pieces, prop)
    for _, piece in ipairs(prop.trim and pieces or {}) do
      pen:edge(piece, color.tone(prop.trim, -0.3), 0.46)
    end
    for _, piece in ipairs(prop.trim and pieces or {}) do
      pen:edge(piece, prop.trim, 0.38)
    end
    for _, piece in ipairs(pieces) do
      pen:pave(piece, materials.paving(prop.material or "plain", prop.color))
    end
  end,
}

ground.types.wall = {
  keys = { "color" },
  cover = function(pen, pieces, prop) ground.wall(pen, pieces, prop.color or 0xe6dcc6) end,
}

ground.types.sign = {
  keys = { "text", "color" },
  fit = function(pen, _, h, prop)
    local letters, characters = h / 1.6, select(2, prop.text:gsub("[^\128-\191]", ""))
    local width = letters * (0.64 * characters + 1)
    pen = pen:on("canopy")
    pen:block(outline.rounded(-width / 2, -h / 2, width, h, h / 5), prop.color or 0x3d4b5c)
    pen:text(prop.text, 0, 0, letters, 0xfff6dd)
  end,
}

ground.types.rug = {
  keys = { "color", "trim", "facing" },
  fit = function(pen, w, h, prop)
    local base, trim = prop.color or 0xa23f3a, prop.trim or 0xe8c77d
    pen = pen:on("floor")
    pen:fill(outline.rect(-w / 2, -h / 2, w, h), base)
    pen:edge(outline.rect(-0.42 * w, -0.4 * h, 0.84 * w, 0.8 * h), trim, 0.05)
    pen:fill({ -0.3 * w, 0, 0, -0.28 * h, 0.3 * w, 0, 0, 0.28 * h }, trim)
    pen:fill({ -0.2 * w, 0, 0, -0.18 * h, 0.2 * w, 0, 0, 0.18 * h }, color.tone(base, -0.35))
  end,
}

return ground
