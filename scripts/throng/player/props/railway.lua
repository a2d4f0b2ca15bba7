-- Track, carriages and the machines of a station.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

local types = {}

local SLEEPER_PITCH, SEAT_PITCH, MOST_REPEATS = 0.65, 0.62, 400
local STEEL = 0xaab2ba

--- A pen on that layer with the longer side along x, then that side and the shorter.
local function lengthwise(pen, layer, w, h)
  return pen:on(layer):at(0, 0, h > w and math.pi / 2 or 0), math.max(w, h), math.min(w, h)
end

--- Iterates over the middles of even parts of a length about 0, and gives their size too.
local function repeats(length, pitch)
  local count, part = math.min(math.max(math.floor(length / pitch), 1), MOST_REPEATS), 0
  return function()
    part = part + 1
    if part <= count then return length * ((part - 0.5) / count - 0.5), length / count end
  end
end

types.track = {
  keys = { "facing" },
  fit = function(pen, w, h)
    pen, w, h = lengthwise(pen, "floor", w, h)
    for x in repeats(w, SLEEPER_PITCH) do
      pen:fill(outline.rect(x - 0.12, -0.36 * h, 0.24, 0.72 * h), color.tone(0x5d4a3a, pen:pick { 0, 0.08, -0.08 }))
    end
    for side = -1, 1, 2 do
      local rail = { -w / 2, side * 0.21 * h, w / 2, side * 0.21 * h }
      pen:line(rail, 0x3a3436, 0.15)
      pen:line(rail, STEEL, 0.07)
    end
  end,
}

--- With its roof lifted off: seats along the back, and doors to the front.
types.carriage = {
  keys = { "color", "trim", "facing" },
  fit = function(pen, w, h, prop)
    local livery, seats, skin = prop.color or 0xc23b32, prop.trim or 0x33598f, math.min(0.24, h / 8, w / 8)
    pen = pen:on("floor")
    pen:block(outline.rounded(-w / 2, -h / 2, w, h, 2 * skin), livery, 0.05)
    pen:fill(outline.rounded(skin - w / 2, skin - h / 2, w - 2 * skin, h - 2 * skin, skin), 0xcfd3d6)
    for x, width in repeats(w - 4 * skin, SEAT_PITCH) do
      pen:block(outline.rounded(x - 0.44 * width, skin - h / 2, 0.88 * width, 0.17 * h, skin / 3), seats, 0.02)
    end
    for x, width in repeats(w - 4 * skin, 3 * SEAT_PITCH) do
      pen:fill(outline.rect(x - 0.38 * width, 0.25 * skin - h / 2, 0.76 * width, 0.5 * skin), 0xa9d6ea)
    end
  end,
}

types.machine = {
  keys = { "color", "facing" },
  fit = function(pen, w, h, prop)
    local body = outline.rounded(-w / 2, -h / 2, w, h, math.min(w, h) / 5)
    pen:shadow(body, 1.1)
    pen:block(body, prop.color or STEEL)
    pen:fill(outline.rect(-0.3 * w, 0.1 * h, 0.6 * w, 0.28 * h), 0x23303a)
    pen:fill(outline.rect(-0.22 * w, 0.16 * h, 0.44 * w, 0.16 * h), 0x6fe0b0)
  end,
}

return { types = types }
