-- The piper: charm the crowd, and lead it into the tent before the constables break it up. `make love` plays it.
---@diagnostic disable: duplicate-set-field -- each game defines the same callbacks
local rules = require "rules"
local scenery = require "scenery"
local throng = require "throng"

local graphics, down = love.graphics, love.keyboard.isScancodeDown
local HELP = "Arrows or WASD to run. Hold Space to pipe. Lead your followers to the red carpet: "
  .. "long trains pay best, but draw the constables."
local GOLD = { 1, 0.80, 0.15 }
local LOOK = {
  scale = 1.15,
  body = { color = { 0.90, 0.10, 0.15 }, scale = 1.3 },
  kinds = {
    fan = { color = GOLD },
    guest = { color = GOLD },
    constable = { color = { 0.05, 0.12, 0.55 }, scale = 1.1 },
  },
}

local world, crowd, trees, notice, fault, started
local best, small, large = 0, graphics.newFont(14), graphics.newFont(26)

local function begin()
  if world then world:close() end
  world = throng.world("fair.lua", {
    watch = true,
    seed = love.math.random(2 ^ 30),
    on_error = function(message) fault = message end,
  })
  crowd, trees, notice, started = throng.love.crowd(world, LOOK), scenery.trees(world), nil, false
  world:on("announced", function(_, text, x, y) notice = { text = text, x = x, y = y, at = world:time() } end)
  world:on("reloaded", function()
    trees, fault = scenery.trees(world), nil
  end)
end

love.load = begin

function love.keypressed(key)
  if key == "escape" then love.event.quit() end
  if key == "return" and world.data.left == 0 then begin() end
end

local function axis(less, more) return (more and 1 or 0) - (less and 1 or 0) end

function love.update(dt)
  local game = world.data
  game.dx, game.dy = axis(down("left", "a"), down("right", "d")), axis(down("up", "w"), down("down", "s"))
  game.piping = down("space") and game.dazed == 0 and game.left > 0
  started = started or game.piping or game.dx ~= 0 or game.dy ~= 0
  if not started then game.left = rules.SECONDS end
  world:update(dt)
  best = math.max(best, game.score)
end

--- Centred on x, over a dark plate.
local function label(text, font, x, y, color)
  local width = font:getWidth(text)
  graphics.setColor(0.10, 0.08, 0.10, 0.8)
  graphics.rectangle("fill", x - width / 2 - 10, y - 4, width + 20, font:getHeight() + 8, 6)
  graphics.setColor(color or { 1, 1, 1 })
  graphics.print(text, font, math.floor(x - width / 2), math.floor(y))
end

local function draw_tune(game)
  local x, y = game.piper:drawn()
  graphics.setLineWidth(3)
  graphics.setColor(1, 1, 1, 0.9)
  graphics.circle("line", x, y, 0.7 * rules.METER)
  for wave = 1, game.piping and 3 or 0 do
    local spread = (world:time() + wave / 3) % 1
    graphics.setColor(GOLD[1], GOLD[2], GOLD[3], 1 - spread * spread)
    graphics.circle("line", x, y, rules.TUNE_REACH * spread)
  end
end

local function draw_words(game, width, height)
  for _, constable in ipairs(world:find { kind = "constable" }) do
    local x, y = constable:drawn()
    label(constable.data.chasing and "Halt!" or "Constable", small, x, y - 42, constable.data.chasing and GOLD or nil)
  end
  local age = notice and world:time() - notice.at
  if notice and age < 1.5 then label(notice.text, large, notice.x, notice.y + 20 - 20 * age, GOLD) end
  label(("%d coins"):format(game.score), large, 90, 14, GOLD)
  label(("%d s"):format(math.ceil(game.left)), large, width - 50, 14)
  if game.fans > 0 then
    label(("%d following, worth %d"):format(game.fans, rules.takings(game.fans)), small, 290, 20)
  end
  if game.left == 0 then
    label(("You took %d coins. Best: %d. Enter plays again."):format(game.score, best), large, width / 2, height / 2)
  end
  if fault or not started then label(fault or HELP, small, width / 2, height - 26) end
end

function love.draw()
  local _, _, width, height = world:bounds()
  local scale = math.min(graphics.getWidth() / width, graphics.getHeight() / height)
  graphics.translate((graphics.getWidth() - width * scale) / 2, (graphics.getHeight() - height * scale) / 2)
  graphics.scale(scale)
  scenery.draw_ground(world)
  draw_tune(world.data)
  graphics.setColor(1, 1, 1)
  crowd:draw(trees)
  draw_words(world.data, width, height)
end
