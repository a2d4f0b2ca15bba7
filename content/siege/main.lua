-- The siege: hold the castle until dawn against 20,000. `make siege` plays it.
---@diagnostic disable: duplicate-set-field -- each game defines the same callbacks
local rules = require "rules"
local scenery = require "scenery"
local throng = require "throng"

local graphics, down = love.graphics, love.keyboard.isScancodeDown
local HELP = "WASD or arrows to run. Left button to shoot, right button to bomb, Space to build at the pointer."
local METRES_HIGH, MAP_SIDE = 40, 170 -- of the view; pixels
local GOLD, RED, WHITE = { 1, 0.8, 0.2 }, { 0.9, 0.25, 0.2 }, { 1, 1, 1 }
local ORCISH = { 0.62, 0.9, 0.55 } -- over the whole crowd, skin and all
local LOOK = {
  scale = 1.15,
  body = { scale = 0 },
  kinds = {
    grunt = { color = { 0.55, 0.7, 0.4 } },
    runner = { color = { 1.5, 0.9, 0.3 } },
    brute = { color = { 1.4, 0.25, 0.3 } },
    slain = { color = { 0.7, 0.1, 0.15 } },
  },
}

local world, crowd, dots, notice, fault, started, shake, pain
local best, small, large = 0, graphics.newFont(14), graphics.newFont(26)

local function begin()
  if world then world:close() end
  world = throng.world("castle.lua", {
    watch = true,
    seed = love.math.random(2 ^ 30),
    on_error = function(message) fault = message end,
  })
  world:step() -- in which the horde gathers
  crowd, dots = throng.love.crowd(world, LOOK), throng.love.crowd(world, { scale = 2.5, kinds = LOOK.kinds })
  notice, started, shake, pain = nil, false, 0, 0
  scenery.watch(world)
  world:on("announced", function(_, text) notice = { text = text, at = world:time() } end)
  world:on("exploded", function() shake = 0.4 end)
  world:on("hurt", function() pain = 0.35 end)
  world:on("reloaded", function() fault = nil end)
end

love.load = begin

function love.keypressed(key)
  if key == "escape" then love.event.quit() end
  if key == "return" and rules.is_over(world) then begin() end
end

--- From metres to the window, with the hero in the middle.
local function camera()
  local x, y = world.data.hero:drawn()
  local scale = graphics.getHeight() / METRES_HIGH
  return love.math.newTransform(graphics.getWidth() / 2, graphics.getHeight() / 2, 0, scale, scale, x, y)
end

local function axis(less, more) return (more and 1 or 0) - (less and 1 or 0) end

function love.update(dt)
  local input = world.data.input
  input.dx, input.dy = axis(down("left", "a"), down("right", "d")), axis(down("up", "w"), down("down", "s"))
  input.shoot, input.bomb, input.build = love.mouse.isDown(1), love.mouse.isDown(2), down("space")
  input.x, input.y = camera():inverseTransformPoint(love.mouse.getPosition())
  started = started or input.shoot or input.bomb or input.build or input.dx ~= 0 or input.dy ~= 0
  rules.run(world, dt)
  world:update(started and dt or 0)
  scenery.update(dt)
  best, shake, pain = math.max(best, world.data.kills), math.max(shake - dt, 0), math.max(pain - dt, 0)
end

--- Centred on x, over a dark plate.
local function label(text, font, x, y, color)
  local width = font:getWidth(text)
  graphics.setColor(0.06, 0.05, 0.08, 0.85)
  graphics.rectangle("fill", x - width / 2 - 10, y - 4, width + 20, font:getHeight() + 8, 6)
  graphics.setColor(color or WHITE)
  graphics.print(text, font, math.floor(x - width / 2), math.floor(y))
end

local function gauge(text, row, share, color)
  local y = 12 + 30 * row
  graphics.setColor(0.06, 0.05, 0.08, 0.85)
  graphics.rectangle("fill", 12, y, 220, 26, 6)
  graphics.setColor(color[1], color[2], color[3], 0.6)
  graphics.rectangle("fill", 15, y + 3, 214 * math.max(share, 0), 20)
  graphics.setColor(WHITE)
  graphics.print(text, small, 22, y + 5)
end

local function draw_hero(game)
  local x, y = game.hero:drawn()
  graphics.push()
  graphics.translate(x, y)
  graphics.rotate(math.atan2(game.input.y - y, game.input.x - x))
  graphics.setColor(0.15, 0.45, 1)
  graphics.ellipse("fill", -0.05, 0, 0.36, 0.55, 16)
  graphics.setColor(WHITE)
  graphics.rectangle("fill", 0, -0.07, 1, 0.14)
  graphics.circle("fill", 0, 0, 0.24, 16)
  graphics.setColor(1, 1, 1, 0.4)
  graphics.circle("line", 0, 0, 1, 32)
  graphics.pop()
  local site_x, site_y, allowed = rules.site(world)
  graphics.setColor(1, 1, 1, allowed and 0.8 or 0.2)
  graphics.rectangle("line", site_x, site_y, rules.WALL, rules.WALL)
end

--- The whole horde, in a corner.
local function draw_map(game)
  local _, _, side = world:bounds()
  local x, y = game.hero:drawn()
  graphics.push("all")
  graphics.translate(graphics.getWidth() - MAP_SIDE - 12, 12)
  graphics.scale(MAP_SIDE / side)
  graphics.setColor(0.06, 0.05, 0.08)
  graphics.rectangle("fill", -3, -3, side + 6, side + 6, 6)
  graphics.setColor(ORCISH)
  dots:draw()
  graphics.setColor(WHITE)
  graphics.circle("fill", x, y, 2.5)
  graphics.pop()
end

local function draw_words(game, width, height)
  local health, left = game.hero:get "health", math.ceil(game.left)
  gauge("Health", 0, health / rules.HEALTH, RED)
  gauge("Bomb", 1, 1 - game.reload / rules.BOMB_SECONDS, GOLD)
  gauge(("%d stones"):format(game.stones), 2, game.stones / rules.MOST_STONES, { 0.6, 0.6, 0.6 })
  label(("Dawn in %d:%02d"):format(left / 60, left % 60), large, 122, height - 50)
  label(("%d slain"):format(game.kills), large, width - 100, height - 50, GOLD)
  if notice and world:time() - notice.at < 3 then label(notice.text, large, width / 2, height / 4, GOLD) end
  if rules.is_over(world) then
    local verdict = health > 0 and "Dawn! The castle stands." or "The castle has fallen."
    label(("%s %d slain; best %d. Enter plays again."):format(verdict, game.kills, best), large, width / 2, height / 3)
  end
  if fault or not started then label(fault or HELP, small, width / 2, height - 34) end
end

function love.draw()
  local width, height = graphics.getDimensions()
  graphics.push("all")
  graphics.translate(25 * shake ^ 2 * math.sin(90 * shake), 25 * shake ^ 2 * math.cos(70 * shake))
  graphics.applyTransform(camera())
  graphics.setLineStyle("rough")
  graphics.setLineWidth(0.1)
  scenery.draw_ground(world)
  graphics.setColor(ORCISH)
  crowd:draw()
  scenery.draw_lights(world)
  draw_hero(world.data)
  graphics.pop()
  graphics.setColor(RED[1], RED[2], RED[3], pain * 0.6)
  graphics.rectangle("fill", 0, 0, width, height)
  draw_map(world.data)
  draw_words(world.data, width, height)
end
