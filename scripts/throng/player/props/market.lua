-- Counters, awnings and what else a market puts up in the morning.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"
local wares = require "throng.player.props.wares"

local types = {}

local CANVAS, RED, TIMBER = 0xf7efdd, 0xcf4a3e, 0xa5774a
local STRIPE, TRAY, FLAG = 0.34, 0.75, 0.45

types.counter = {
  keys = { "wares", "color", "facing" },
  fit = function(pen, w, h, prop)
    local top, trays = outline.rect(-w / 2, -h / 2, w, h), math.max(math.floor(w / TRAY + 0.5), 1)
    pen:shadow(top, 0.8)
    pen:block(top, prop.color or TIMBER)
    for tray = 1, prop.wares and trays or 0 do
      local fill = wares.by_name[prop.wares[(tray - 1) % #prop.wares + 1]]
      fill(pen:at(((tray - 0.5) / trays - 0.5) * w, 0), 0.88 * w / trays, 0.8 * h)
    end
  end,
}

types.awning = {
  keys = { "color", "trim", "facing" },
  fit = function(pen, w, h, prop)
    pen = pen:on("canopy")
    local stripes = 2 * math.floor(w / STRIPE / 2) + 1
    local width, ridge, cloth = w / stripes, -0.14 * h, outline.rect(-w / 2, -h / 2, w, h)
    pen:shadow(cloth, 1.3)
    pen:block(cloth, prop.color or RED, 0.02)
    for stripe = 1, stripes do
      local left, base = (stripe - 1) * width - w / 2, stripe % 2 == 1 and (prop.color or RED) or prop.trim or CANVAS
      local front = pen:lit(base, math.pi / 2, 0.13)
      pen:block(outline.oval(left + width / 2, h / 2, width / 2 - 0.01, 0.15), color.tone(front, -0.08), 0.01)
      pen:fill(outline.rect(left, -h / 2, width, h), front)
      pen:fill(outline.rect(left, -h / 2, width, ridge + h / 2), pen:lit(base, -math.pi / 2, 0.13))
    end
    pen:line({ -w / 2, ridge, w / 2, ridge }, color.INK, 0.03, 0.2)
  end,
}

types.parasol = {
  keys = { "color", "trim" },
  fit = function(pen, w, h, prop)
    pen = pen:on("canopy"):at(0, 0, pen:random(0, 1))
    local radius, step = math.min(w, h) / 2, math.pi / 5
    local rim = outline.around(0, 0, 10, function(angle) return radius * math.cos(angle), radius * math.sin(angle) end)
    pen:shadow(rim, 1.5, 1.5)
    pen:block(rim, prop.color or RED, 0.02)
    for panel = 1, 10 do
      local base, turned = panel % 2 == 0 and (prop.color or RED) or prop.trim or CANVAS, pen:at(0, 0, panel * step)
      turned:fill(
        { 0, 0, radius, 0, radius * math.cos(step), radius * math.sin(step) },
        turned:lit(base, step / 2, 0.14)
      )
    end
    pen:block(outline.oval(0, 0, 0.06), TIMBER, 0.01)
  end,
}

local FLAG_COLORS = { 0xe04b3f, 0xf4c542, 0x3f86c6, 0xf7efdd, 0x4fa868 }

types.bunting = {
  keys = {},
  along = function(pen, length)
    pen = pen:on("canopy")
    local cord, flags = {}, math.max(math.floor(length / FLAG), 1)
    for flag = 0, flags do
      local along = flag / flags
      local x, sag = along * length, 0.16 * length * along * (1 - along)
      cord[2 * flag + 1], cord[2 * flag + 2] = x, sag
      local cloth = { x - 0.15, sag, x + 0.15, sag, x + pen:random(-0.05, 0.05), sag + 0.32 }
      if flag > 0 and flag < flags then
        pen:shadow(cloth, 2, 2)
        pen:fill(cloth, FLAG_COLORS[flag % #FLAG_COLORS + 1])
      end
    end
    pen:line(cord, 0x4a4040, 0.025)
  end,
}

return { types = types }
