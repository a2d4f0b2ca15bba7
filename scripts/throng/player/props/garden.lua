-- Trees, planters, fountains and lamps.
local color = require "throng.player.graphics.color"
local materials = require "throng.player.scenery.materials"
local outline = require "throng.player.graphics.outline"
local wares = require "throng.player.props.wares"

local types = {}

local LEAF, STONE, IRON = 0x5c9444, 0xdad3c3, 0x33373f

local function clump(x, y, radius, lobes)
  return outline.around(x, y, lobes * 6, function(angle)
    local reach = radius * (0.86 + 0.14 * math.abs(math.sin(angle * lobes / 2)))
    return reach * math.cos(angle), reach * math.sin(angle)
  end)
end

types.tree = {
  keys = { "color" },
  fit = function(pen, w, h, prop)
    pen = pen:on("canopy")
    local radius, base = math.min(w, h) / 2, prop.color or LEAF
    pen:shadow(clump(0, 0, radius, 13), radius * 1.1, radius * 1.1)
    pen:block(clump(0, 0, radius, 13), color.tone(base, -0.3))
    -- Each tier of leaves is smaller, lighter and nearer the sun.
    for tier = 0, 3 do
      local spread, shift = radius * (0.66 - 0.1 * tier), -radius * 0.06 * tier
      for i = 1, 16 do
        local angle, distance = i * 2.4 + tier, spread * math.sqrt(i / 16)
        local size = radius * (0.32 - 0.07 * tier) * pen:random(0.8, 1.15)
        local leaves = clump(shift + distance * math.cos(angle), shift + distance * math.sin(angle), size, 7)
        pen:fill(leaves, color.mix(color.tone(base, -0.14), 0xd9e880, tier * 0.13))
      end
    end
  end,
}

types.planter = {
  keys = { "color", "facing" },
  fit = function(pen, w, h, prop)
    local box, beds = outline.rect(-w / 2, -h / 2, w, h), math.ceil(w / h / 2)
    pen:shadow(box, 0.5)
    pen:block(box, prop.color or STONE)
    local inner = w - 0.2 * math.min(w, h)
    for bed = 0.5, beds do
      wares.by_name.flowers(pen:at((bed / beds - 0.5) * inner, 0), inner / beds, 0.76 * h)
    end
  end,
}

types.fountain = {
  keys = { "color" },
  fit = function(pen, w, h, prop)
    local radius, stone = math.min(w, h) / 2, prop.color or STONE
    local function disc(part) return outline.oval(0, 0, part * radius) end
    pen:shadow(disc(1), 0.6)
    pen:block(disc(1), stone, 0.03)
    for joint = 1, 16 do
      pen:at(0, 0, joint * math.pi / 8):line({ 0.8 * radius, 0, radius, 0 }, color.tone(stone, -0.22), 0.025)
    end
    pen:pave(disc(0.82), materials.paving("water", 0x4aa9b8))
    pen:edge(disc(0.8), 0x1d4f60, 0.05 * radius, 0.5)
    for ripple = 0, 2 do
      pen:edge(disc(0.5 + 0.09 * ripple), color.WHITE, 0.03, 0.45 - 0.13 * ripple)
    end
    pen:fill(outline.oval(0.08 * radius, 0.1 * radius, 0.32 * radius), color.INK, 0.25)
    pen:block(disc(0.32), stone, 0.02)
    pen:fill(disc(0.25), 0x8ed3da)
    for jet = 1, 10 do
      local turned = pen:at(0, 0, jet * math.pi / 5)
      turned:fill(outline.oval(0.3 * radius, 0, 0.2 * radius, 0.014 * radius), color.WHITE, 0.8)
      turned:fill(clump(0.52 * radius, 0, 0.045 * radius, 5), color.WHITE, 0.8)
    end
    pen:block(disc(0.08), stone, 0.015)
  end,
}

types.lamp = {
  keys = {},
  fit = function(pen, w, h)
    local radius = math.min(w, h) / 2
    pen:shadow(outline.oval(0, 0, radius / 3), 2.6)
    pen:shadow(outline.oval(0, 0, radius), 3.1, 2.6)
    pen = pen:on("canopy")
    pen:block(outline.oval(0, 0, radius * 1.1), 0xffe7a0, 0.03)
    pen:fill(outline.oval(0, 0, radius * 0.65), IRON)
  end,
}

return { types = types }
