-- Stands in for the game's main.lua, and plays it by the keys: pipe among the crowd, then run for the tent.
local playing = require "playing"

local held, world = {}, nil
function love.keyboard.isScancodeDown(key) return held[key] or false end

playing.watch(function(made) world = made end)
require "game"

local M, TRAIN = 28, tonumber(os.getenv("PIPER_TRAIN")) or 14

local function press_keys(game)
  local x, y = game.piper:position()
  local to_x, to_y = 20 * M, 4 * M
  local stroller, distance = world:nearest(game.piper, { kind = "stroller" })
  if game.fans < TRAIN then
    to_x, to_y = stroller:position()
  end
  local way = world:path({ x, y }, { to_x, to_y }, { radius = 0.6 * M }) or { x, y, to_x, to_y }
  local dx, dy = (way[3] or to_x) - x, (way[4] or to_y) - y
  local least = math.max(math.abs(dx), math.abs(dy)) * 0.4
  held = { left = dx < -least, right = dx > least, up = dy < -least, down = dy > least }
  held.space = game.fans < TRAIN and distance < 2.6 * M
end

function love.run()
  love.load()
  love.update(1 / 30)
  local game, caught, photographed = world.data, 0, false
  world:on("announced", function(_, text) caught = caught + (text:find("^Move") and 1 or 0) end)
  for _ = 1, 61 * 30 do
    press_keys(game)
    love.update(1 / 30)
    if game.fans == TRAIN - 1 and game.left < 50 and not photographed then
      photographed = true
      playing.photograph("piper.png")
    end
  end
  print(("score %d, caught %d, left %d, faults %d"):format(game.score, caught, game.left, #world:faults()))
  print("hash " .. world:hash())
  love.keypressed("return")
  print(("again: score %d, left %d"):format(world.data.score, world.data.left))
  return function() return 0 end
end
