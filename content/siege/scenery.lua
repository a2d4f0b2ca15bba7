-- The castle's art, and the flashes and stains of the fight. It draws in metres.
local rules = require "rules"

local graphics, random = love.graphics, love.math.random
local scenery = {}

local PIXELS = 16 -- of the ground, in a metre
local ground, glow, flashes

local function box(x, y, w, h, ...)
  graphics.setColor(...)
  graphics.rectangle("fill", x, y, w, h)
end

local function disc(x, y, radius, ...)
  graphics.setColor(...)
  graphics.circle("fill", x, y, radius, 32)
end

--- Whatever is painted on the ground stays there, and costs nothing more.
local function paint(draw, ...)
  graphics.push("all")
  graphics.origin()
  graphics.setCanvas(ground)
  graphics.scale(PIXELS)
  draw(...)
  graphics.pop()
end

local function tiles(shape, w, h, gap, red, green, blue)
  for y = shape.y, shape.y + shape.h - h, h do
    for x = shape.x, shape.x + shape.w - w, w do
      local shade = 0.8 + 0.28 * love.math.noise(x / 9, y / 9) + 0.1 * random()
      box(x + gap, y + gap, w - 2 * gap, h - 2 * gap, red * shade, green * shade, blue * shade)
    end
  end
end

local function paint_castle(look, width, height)
  tiles({ x = 0, y = 0, w = width, h = height }, 1, 1, 0, 0.19, 0.18, 0.15)
  box(look.yard.x, look.yard.y, look.yard.w, look.yard.h, 0.4, 0.38, 0.35)
  tiles(look.yard, 1, 1, 0.05, 0.56, 0.53, 0.48)
  for _, ford in ipairs(look.fords) do
    tiles(ford, 0.5, 0.5, 0.04, 0.45, 0.38, 0.28)
  end
  for _, bridge in ipairs(look.bridges) do
    local across = bridge.w > bridge.h
    tiles(bridge, across and bridge.w or 0.5, across and 0.5 or bridge.h, 0.04, 0.55, 0.39, 0.23)
  end
end

local function splash(x, y, spread, count, ...)
  for _ = 1, count do
    disc(x + love.math.randomNormal(spread), y + love.math.randomNormal(spread), spread * (0.3 + random()), ...)
  end
end

local function light(x, y, radius, ...)
  graphics.setColor(...)
  graphics.draw(glow, x, y, 0, radius / 32, radius / 32, 32, 32)
end

--- `draw` gets the share of its time that is left.
local function flash(seconds, draw) table.insert(flashes, { seconds = seconds, left = seconds, draw = draw }) end

---@param world throng.World
function scenery.watch(world)
  local _, _, width, height = world:bounds()
  local spot = love.image.newImageData(64, 64)
  spot:mapPixel(function(x, y) return 1, 1, 1, math.max(1 - ((x - 31.5) ^ 2 + (y - 31.5) ^ 2) / 1000, 0) ^ 3 end)
  ground, glow, flashes = ground or graphics.newCanvas(width * PIXELS, height * PIXELS), graphics.newImage(spot), {}
  paint(paint_castle, world:scene().look, width, height)
  world:on("fell", function(_, x, y) paint(splash, x, y, 0.17, 3, 0.3, 0.12, 0.11, 0.25) end)
  world:on("breached", function(_, x, y) paint(splash, x, y, 0.45, 12, 0.3, 0.28, 0.27, 0.8) end)
  world:on("shot", function(_, x, y, to_x, to_y)
    flash(0.12, function(left)
      graphics.setColor(1, 0.85, 0.4, left)
      graphics.line(to_x + left * (x - to_x), to_y + left * (y - to_y), to_x, to_y)
      light(x, y, 1.6, 1, 0.7, 0.3, 0.3 * left)
      light(to_x, to_y, 0.9, 1, 0.7, 0.3, left)
    end)
  end)
  world:on("exploded", function(_, x, y)
    paint(light, x, y, 3.5, 0.19, 0.16, 0.14, 0.5)
    flash(0.55, function(left)
      light(x, y, 2 * rules.BOMB_RADIUS, 1, 0.4, 0.1, 0.7 * left)
      light(x, y, rules.BOMB_RADIUS * (1 - 0.5 * left), 1, 0.85, 0.5, left * left)
      graphics.setColor(1, 0.9, 0.7, left)
      graphics.circle("line", x, y, rules.BOMB_RADIUS * (1 - left ^ 3), 48)
    end)
  end)
end

function scenery.update(dt)
  for i = #flashes, 1, -1 do
    flashes[i].left = flashes[i].left - dt
    if flashes[i].left <= 0 then table.remove(flashes, i) end
  end
end

local function draw_water(water, time)
  box(water.x, water.y, water.w, water.h, 0.1, 0.22, 0.34)
  for n = 1, water.w * water.h / 3 do
    local x, y = (n * 0.618 + water.y / 7) % 1 * (water.w - 0.9), (n * n * 0.414 + water.x / 3) % 1 * (water.h - 0.2)
    box(water.x + x, water.y + y, 0.9, 0.08, 0.6, 0.8, 1, 0.15 + 0.15 * math.sin(2 * time + n))
  end
end

---@param world throng.World
function scenery.draw_ground(world)
  local look = world:scene().look --[[@as table]]
  graphics.setColor(1, 1, 1)
  graphics.draw(ground, 0, 0, 0, 1 / PIXELS)
  for _, water in ipairs(look.moat) do
    draw_water(water, world:time())
  end
  for hour, ford in ipairs(look.fords) do
    if not world:is_open("ford " .. hour) then draw_water(ford, world:time()) end
  end
  for _, tower in ipairs(look.towers) do
    disc(tower.x + 0.3, tower.y + 0.4, tower.radius, 0, 0, 0, 0.35)
    disc(tower.x, tower.y, tower.radius, 0.72, 0.69, 0.63)
    disc(tower.x, tower.y, tower.radius - 0.35, 0.3, 0.28, 0.27)
    disc(tower.x, tower.y, 0.4, 1, 0.65, 0.2)
  end
  for _, wall in ipairs(world.data.walls) do
    local whole = wall.health / rules.WALL_HEALTH
    box(wall.x, wall.y, rules.WALL + 0.12, rules.WALL + 0.18, 0.15, 0.13, 0.13)
    for stone = 0, rules.WALL ^ 2 - 1 do
      local x, y = wall.x + stone % rules.WALL, wall.y + math.floor(stone / rules.WALL)
      box(x + 0.07, y + 0.07, 0.86, 0.86, 0.6 + 0.33 * whole, 0.25 + 0.63 * whole, 0.2 + 0.56 * whole)
    end
  end
end

--- Over the crowd: the night, bombs in the air, and all that shines.
---@param world throng.World
function scenery.draw_lights(world)
  local _, _, width, height = world:bounds()
  local dawn = math.max(1 - world.data.left / 60, 0)
  box(0, 0, width, height, 0.02 + dawn, 0.03 + 0.6 * dawn, 0.14 + 0.2 * dawn, 0.3 - 0.2 * dawn)
  for _, bomb in ipairs(world.data.bombs) do
    local share = (world:time() - bomb.thrown) / rules.BOMB_FLIGHT
    local x, y = bomb.from[1] + share * (bomb.to[1] - bomb.from[1]), bomb.from[2] + share * (bomb.to[2] - bomb.from[2])
    disc(x, y, 0.3, 0, 0, 0, 0.4)
    disc(x, y - 10 * share * (1 - share), 0.35, 1, 0.6, 0.15)
  end
  graphics.setBlendMode("add")
  for i, tower in ipairs(world:scene().look.towers) do
    light(tower.x, tower.y, 13, 1, 0.6, 0.25, 0.25 + 0.06 * love.math.noise(4 * world:time(), i + 0.5))
  end
  for _, each in ipairs(flashes) do
    each.draw(each.left / each.seconds)
  end
  graphics.setBlendMode("alpha")
end

return scenery
