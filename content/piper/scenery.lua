-- The fairground's art, from the shapes in its scene.
local rules = require "rules"

local graphics, M = love.graphics, rules.METER
local scenery = {}

local AWNINGS = { { 0.30, 0.55, 0.35 }, { 0.55, 0.36, 0.62 }, { 0.85, 0.55, 0.20 }, { 0.25, 0.48, 0.68 } }

local function awning(shape, color)
  graphics.setColor(0, 0, 0, 0.2)
  graphics.rectangle("fill", shape.x + 5, shape.y + 6, shape.w, shape.h + 6, 6)
  local stripe = M / 2
  for i = 0, shape.w / stripe - 1 do
    graphics.setColor(i % 2 == 0 and color or { 0.97, 0.94, 0.86 })
    graphics.rectangle("fill", shape.x + i * stripe, shape.y, stripe, shape.h - stripe / 4)
    graphics.circle("fill", shape.x + (i + 0.5) * stripe, shape.y + shape.h - stripe / 4, stripe / 2)
  end
  graphics.setColor(0, 0, 0, 0.1)
  graphics.rectangle("fill", shape.x, shape.y, shape.w, shape.h / 2)
end

local function disc(x, y, radius, ...)
  graphics.setColor(...)
  graphics.circle("fill", x, y, radius, 40)
end

---@param world throng.World
function scenery.draw_ground(world)
  local look = world:scene().look --[[@as table]]
  local _, _, width, height = world:bounds()
  for y = 0, height / M - 1 do
    for x = 0, width / M - 1 do
      local shade = 0.035 * love.math.noise(x * 0.7 + 0.3, y * 0.7 + 0.3)
      graphics.setColor(0.76 + shade, 0.71 + shade, 0.61 + shade)
      graphics.rectangle("fill", x * M, y * M, M, M)
    end
  end
  local show = world:shape("show") --[[@as throng.Shape]]
  local pool = look.fountain
  graphics.setColor(0.70, 0.16, 0.16, 0.75 + 0.15 * math.sin(world:time() * 4))
  graphics.rectangle("fill", show.x, show.y, show.w, show.h, 8)
  awning(look.tent, { 0.78, 0.20, 0.20 })
  for i, stall in ipairs(look.stalls) do
    awning(stall, AWNINGS[(i - 1) % #AWNINGS + 1])
  end
  disc(pool.x, pool.y, pool.radius, 0.56, 0.55, 0.53)
  disc(pool.x, pool.y, pool.radius - 7, 0.38, 0.62, 0.75)
  local ripple = world:time() / 2 % 1
  disc(pool.x, pool.y, (pool.radius - 7) * ripple, 1, 1, 1, 0.35 * (1 - ripple))
  disc(pool.x, pool.y, 9, 0.70, 0.69, 0.66)
end

local function draw_tree(tree)
  graphics.push("all")
  graphics.setColor(0.40, 0.28, 0.18)
  graphics.rectangle("fill", tree.x - 6, tree.y - 34, 12, 40, 4)
  disc(tree.x, tree.y - 48, 31, 0.22, 0.42, 0.24)
  disc(tree.x - 6, tree.y - 54, 22, 0.30, 0.53, 0.28)
  disc(tree.x - 11, tree.y - 60, 10, 0.40, 0.62, 0.32)
  graphics.pop()
end

--- Sprites for `crowd:draw`, so that people pass behind the trees and in front of them.
---@param world throng.World
---@return throng.love.Sprite[]
function scenery.trees(world)
  local sprites = {}
  for i, tree in ipairs(world:scene().look.trees) do
    sprites[i] = { x = tree[1] * M, y = tree[2] * M, draw = draw_tree }
  end
  return sprites
end

return scenery
