-- Stands in for the game's main.lua, and plays it by the keys and the mouse. Its argument lists the seconds at which to
-- take pictures. After the last it stands still until the castle falls, and then skips to the dawn of a second game.
local playing = require "playing"
local throng = require "throng"

local input, world = { dx = 0, dy = 0, x = 80, y = 70 }, nil

function love.keyboard.isScancodeDown(key)
  local held =
    { left = input.dx < 0, right = input.dx > 0, up = input.dy < 0, down = input.dy > 0, space = input.build }
  return held[key] or false
end

function love.mouse.isDown(button) return (button == 1 and input.shoot) or (button == 2 and input.bomb) or false end

function love.mouse.getPosition()
  local x, y = world.data.hero:drawn()
  local width, height = love.graphics.getDimensions()
  return width / 2 + (input.x - x) * height / 40, height / 2 + (input.y - y) * height / 40
end

playing.watch(function(made) world = made end)
require "game"
local rules = require "rules"
local siege_player = require "siege_player"

function love.run()
  love.load()
  local game, counts = world.data, { breached = 0, exploded = 0, hurt = 0 }
  for name in pairs(counts) do
    world:on(name, function() counts[name] = counts[name] + 1 end)
  end
  local attackers, walls, most_walls, staggering = world:count(), #game.walls, 0, 0
  for seconds in arg[#arg]:gmatch "[%d.]+" do
    while world:time() < tonumber(seconds) and not rules.is_over(world) do
      input = siege_player.decide(world)
      love.update(1 / 30)
      most_walls = math.max(most_walls, #game.walls)
    end
    for record in world:visible() do
      staggering = staggering + (throng.activities[record.activity] == "stagger" and 1 or 0)
    end
    playing.photograph(("siege-%s.png"):format(seconds))
  end
  print(
    ("attackers %d, built %d, slain %d, staggering %d"):format(attackers, most_walls - walls, game.kills, staggering)
  )
  print(("health %d at %d s"):format(game.hero:get "health", world:time()))
  input = { dx = 0, dy = 0, x = 80, y = 70 }
  while not rules.is_over(world) do
    love.update(1 / 30)
  end
  playing.photograph("siege-end.png")
  print(("breached %d, exploded %d, hurt %d"):format(counts.breached, counts.exploded, counts.hurt))
  print(("%s at %d s, faults %d"):format(game.left > 0 and "fallen" or "dawn", world:time(), #world:faults()))
  love.keypressed("return")
  print(("again: slain %d, left %d"):format(world.data.kills, math.ceil(world.data.left)))
  world.data.left, input.shoot = 0.5, true
  for _ = 1, 60 do
    love.update(1 / 30)
  end
  local foe = world:nearest(world.data.hero, { tag = "foe" })
  print(("at dawn: %s, faults %d"):format(foe:activity(), #world:faults()))
  return function() return 0 end
end
