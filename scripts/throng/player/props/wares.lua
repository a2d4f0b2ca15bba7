-- What lies on a counter. Each ware fills one tray, centred on the pen.
local color = require "throng.player.graphics.color"
local outline = require "throng.player.graphics.outline"

--- Calls `draw` with a pen on each spot of a loose grid.
local function scatter(pen, w, h, step_x, step_y, draw)
  local columns, rows = math.max(math.floor(w / step_x), 1), math.max(math.floor(h / step_y), 1)
  for row = 0.5, rows do
    for column = 0.5, columns do
      local x, y = (column / columns - 0.5) * w, (row / rows - 0.5) * h
      draw(pen:at(x + pen:random(-0.012, 0.012), y + pen:random(-0.012, 0.012), pen:random(-0.25, 0.25)))
    end
  end
end

local function heap_of(radius, colors)
  local ball, gleam = outline.oval(0, 0, radius), outline.oval(-radius / 4, -radius / 4, radius * 0.42)
  return function(pen, w, h)
    local base = pen:pick(colors)
    pen:fill(outline.rect(-w / 2, -h / 2, w, h), color.tone(base, -0.45))
    scatter(pen, w, h, radius * 1.8, radius * 1.8, function(spot)
      spot:fill(ball, color.tone(base, spot:random(-0.08, 0.08)))
      spot:fill(gleam, color.tone(base, 0.28))
    end)
  end
end

local function fish(pen, w, h)
  local base = pen:pick { 0x6f93ad, 0x8aa2ae, 0xe2836a, 0x51718f }
  pen:fill(outline.rect(-w / 2, -h / 2, w, h), 0xe4f1f4)
  scatter(pen, w, h, 0.15, 0.6, function(spot)
    spot:fill({ 0, -0.14, -0.07, -0.29, 0.07, -0.29 }, color.tone(base, -0.2))
    spot:fill(outline.oval(0, 0.04, 0.065, 0.23), base)
    spot:fill(outline.oval(-0.015, 0.04, 0.025, 0.17), color.tone(base, 0.5))
    spot:fill(outline.oval(0.01, 0.19, 0.013), color.INK)
  end)
end

local function bread(pen, w, h)
  local base, long = pen:pick { 0xdda253, 0xc98842, 0xe8bb72 }, pen:pick { true, false }
  pen:fill(outline.rect(-w / 2, -h / 2, w, h), 0x6e4a2c)
  scatter(pen, w, h, long and 0.15 or 0.25, long and 0.6 or 0.25, function(spot)
    local reach = long and 0.28 or 0.11
    spot:block(outline.oval(0, 0, long and 0.06 or 0.11, reach), base, 0.008)
    for cut = -1, 1 do
      spot:line({ -0.04, cut * reach / 2 + 0.02, 0.04, cut * reach / 2 - 0.02 }, 0xf7e3b2, 0.02)
    end
  end)
end

local function cheese(pen, w, h)
  scatter(pen, w, h, 0.3, 0.3, function(spot)
    spot:block(outline.oval(0, 0, 0.14), spot:pick { 0xf2c94c, 0xf5df9a, 0xe8a33c, 0xc9483a }, 0.01)
    spot:at(0, 0, spot:random(0, 6)):fill({ 0, 0, 0.135, -0.05, 0.135, 0.05 }, 0xfff3c4)
  end)
end

local function flowers(pen, w, h)
  local base = pen:pick { 0xf06c9b, 0xfbd34a, 0xb583e0, 0xf8f4ec, 0xe8483f, 0xf7963c }
  local bloom = outline.around(0, 0, 20, function(angle)
    local reach = 0.085 + 0.02 * math.cos(5 * angle)
    return reach * math.cos(angle), reach * math.sin(angle)
  end)
  pen:fill(outline.rect(-w / 2, -h / 2, w, h), 0x4b7f45)
  scatter(pen, w, h, 0.16, 0.16, function(spot)
    spot:fill(bloom, color.tone(base, spot:random(-0.1, 0.2)))
    spot:fill(outline.oval(0, 0, 0.022), 0xd99a1e)
  end)
end

local function cloth(pen, w, h)
  scatter(pen, w, h, 0.19, h, function(spot)
    local base = spot:pick { 0xc2415b, 0x3a6fb0, 0xe9b840, 0x2f9a8a, 0x8455a8, 0xf0e8d8 }
    spot:block(outline.rounded(-0.085, -h / 2, 0.17, h, 0.04), base, 0.008)
    spot:line({ -0.02, 0.03 - h / 2, -0.02, h / 2 - 0.03 }, color.tone(base, 0.3), 0.045)
  end)
end

local function bowls_of(rims, contents)
  return function(pen, w, h)
    scatter(pen, w, h, 0.29, 0.29, function(spot)
      local inside = spot:pick(contents)
      spot:block(outline.oval(0, 0, 0.135), spot:pick(rims), 0.008)
      spot:fill(outline.oval(0, 0, 0.1), inside)
      spot:fill(outline.oval(-0.02, -0.02, 0.05), color.tone(inside, 0.18))
    end)
  end
end

---@type table<string, fun(pen: throng.player.Pen, w: number, h: number)>
local by_name = {
  fruit = heap_of(0.07, { 0xd8382e, 0xf58f22, 0xf4d03a, 0x9ac43c, 0x7b3f86, 0xe65a3a }),
  greens = heap_of(0.11, { 0x5da23c, 0x8cc152, 0x3e7d3a, 0xe98528, 0xb9d07c }),
  fish = fish,
  bread = bread,
  cheese = cheese,
  flowers = flowers,
  cloth = cloth,
  spices = bowls_of({ 0xdcc79a }, { 0xc3391f, 0xe9a80f, 0x7a4422, 0x7f8f34, 0xdd6b1a }),
  pottery = bowls_of({ 0xcb7446, 0x3d72ad, 0xf0ebe0 }, { 0x5e3c2c, 0xdfe8ee, 0x2c4e7c }),
}

return { by_name = by_name }
