-- Boats, cargo and the rest of a waterfront.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

local types = {}

local DECK, TIMBER, IRON, ROPE = 0xd2ad78, 0xb5864f, 0x3a3f48, 0xdcc698
local CABIN_LENGTH, MAST_LENGTH = 9, 5.5 -- the shortest boats that have one

--- Pointed at +y and square at the stern.
local function hull(beam, length)
  local points, steps = {}, 14
  for i = -steps, steps do
    local along = 1 - math.abs(i) / steps
    local fullness = along > 0.4 and 1 - ((along - 0.4) / 0.6) ^ 2.6 or 1 - 0.28 * (1 - along / 0.4) ^ 2
    points[#points + 1] = (i < 0 and -1 or 1) * beam / 2 * fullness
    points[#points + 1] = (along - 0.5) * length
  end
  return points
end

local function cabin(pen, beam, length, paint)
  local roof = outline.rounded(-0.3 * beam, -0.36 * length, 0.6 * beam, 0.46 * length, 0.25)
  pen:at(0.15, 0.15):fill(roof, color.INK, 0.25)
  pen:block(roof, 0xf3efe4)
  pen:edge(outline.rounded(-0.25 * beam, -0.345 * length, 0.5 * beam, 0.43 * length, 0.15), paint, 0.07)
  pen:block(outline.rect(-0.17 * beam, 0.01 * length, 0.34 * beam, 0.045 * length), 0x8cc3d6, 0.02)
  pen:block(outline.oval(0, -0.1 * length, 0.12 * beam, 0.16 * beam), 0xe0a232)
  pen:fill(outline.oval(0, -0.1 * length, 0.07 * beam, 0.11 * beam), color.INK)
  pen:edge(outline.oval(0, -0.26 * length, 0.2), 0xe8562f, 0.13)
  for row = 0, 2 do
    pen:block(outline.rect(-0.19 * beam, (0.15 + 0.06 * row) * length, 0.38 * beam, 0.025 * length), 0x8a5c38, 0.015)
  end
end

local function mast(pen, beam, length, paint)
  pen:block(outline.rounded(-0.24 * beam, -0.4 * length, 0.48 * beam, 0.3 * length, 0.12), color.tone(DECK, -0.35))
  pen:block(outline.rounded(-0.22 * beam, -0.04 * length, 0.44 * beam, 0.24 * length, 0.2), color.tone(paint, 0.6))
  for _, stay in ipairs { { 0, 0.48 }, { -0.46, 0.02 }, { 0.46, 0.02 } } do
    pen:line({ 0, 0.14 * length, stay[1] * beam, stay[2] * length }, IRON, 0.02, 0.7)
  end
  pen:at(0, 0.14 * length, 0.1):block(outline.oval(0, -0.29 * length, 0.13, 0.29 * length), 0xf6f0e0, 0.015)
  pen:block(outline.oval(0, 0.14 * length, 0.1), 0x7a5230)
end

local function thwarts(pen, beam, length)
  for _, along in ipairs { -0.33, -0.05, 0.2 } do
    pen:block(outline.rect(-0.38 * beam, along * length, 0.76 * beam, 0.07 * length), TIMBER, 0.012)
  end
  pen:line({ -0.2 * beam, -0.38 * length, 0.1 * beam, 0.3 * length }, 0xecdcb4, 0.06)
end

types.boat = {
  keys = { "color", "facing" },
  fit = function(pen, beam, length, prop)
    local paint, outside = prop.color or 0x2f5f95, hull(beam, length)
    pen:on("floor"):edge(outside, color.WHITE, 0.3, 0.18)
    pen:shadow(outside, 0.5 + beam / 5)
    pen:block(outside, paint, 0.03)
    local inside = hull(beam * 0.8, length - beam * 0.3)
    pen:edge(inside, 0xf3efe4, 0.08)
    pen:fill(inside, length < MAST_LENGTH and color.tone(DECK, -0.25) or DECK)
    for seam = -3, 3 do
      local x = seam * beam * 0.09
      pen:line({ x, -0.45 * length, x, (0.45 - 0.06 * math.abs(seam)) * length }, color.INK, 0.02, 0.2)
    end
    local fit_out = length >= CABIN_LENGTH and cabin or length >= MAST_LENGTH and mast or thwarts
    fit_out(pen, beam, length, paint)
  end,
}

types.crates = {
  keys = { "color", "facing" },
  fit = function(pen, w, h, prop)
    local columns, rows = math.ceil(w / 0.95), math.ceil(h / 0.95)
    local reach_x, reach_y = 0.46 * w / columns, 0.46 * h / rows
    local lid = outline.rect(-reach_x, -reach_y, 2 * reach_x, 2 * reach_y)
    for row = 0.5, rows do
      for column = 0.5, columns do
        local crate = pen:at((column / columns - 0.5) * w, (row / rows - 0.5) * h, pen:random(-0.07, 0.07))
        local base = color.tone(prop.color or TIMBER, pen:random(-0.15, 0.25))
        crate:shadow(lid, 0.8)
        crate:block(lid, base, 0.02)
        crate:fill(
          outline.rect(-0.76 * reach_x, -0.76 * reach_y, 1.52 * reach_x, 1.52 * reach_y),
          color.tone(base, -0.18)
        )
        crate:line({ -0.8 * reach_x, -0.8 * reach_y, 0.8 * reach_x, 0.8 * reach_y }, base, 0.24 * reach_x)
      end
    end
  end,
}

types.barrel = {
  keys = { "color" },
  fit = function(pen, w, h, prop)
    local radius, base = math.min(w, h) / 2, prop.color or 0x9c6a3e
    pen:shadow(outline.oval(0, 0, radius), 0.8)
    pen:block(outline.oval(0, 0, radius), base, 0.015)
    pen:fill(outline.oval(0, 0, 0.76 * radius), color.tone(base, 0.2))
    pen:edge(outline.oval(0, 0, 0.8 * radius), IRON, 0.1 * radius)
    pen = pen:at(0, 0, pen:random(0, 3))
    for seam = -1, 1 do
      pen:line({ seam * 0.36 * radius, -0.66 * radius, seam * 0.36 * radius, 0.66 * radius }, base, 0.02)
    end
  end,
}

types.bollard = {
  keys = {},
  fit = function(pen, w, h)
    local radius = math.min(w, h) / 2
    pen:shadow(outline.oval(0, 0, radius), 0.5)
    pen:block(outline.oval(0, 0, radius), IRON, 0.015)
    pen:fill(outline.oval(-0.2 * radius, -0.2 * radius, 0.45 * radius), color.tone(IRON, 0.28))
  end,
}

types.rope = {
  keys = { "color" },
  along = function(pen, length, prop) pen:line({ 0, 0, length, 0 }, prop.color or ROPE, 0.05) end,
}

types.gull = {
  keys = { "facing" },
  fit = function(pen, span)
    pen = pen:on("canopy")
    for side = -span / 2, span / 2, span do
      local wing =
        { 0, 0.08 * span, 0.45 * side, 0.17 * span, side, -0.04 * span, 0.42 * side, 0.02 * span, 0, -0.08 * span }
      pen:shadow(wing, 3, 3)
      pen:fill(wing, 0xeef1f4)
      pen:fill({ 0.76 * side, 0.052 * span, side, -0.04 * span, 0.72 * side, -0.011 * span }, IRON)
    end
    pen:fill(outline.oval(0, 0.22 * span, 0.015 * span, 0.05 * span), 0xf0a830)
    pen:fill(outline.oval(0, 0, 0.055 * span, 0.22 * span), color.WHITE)
  end,
}

return { types = types }
