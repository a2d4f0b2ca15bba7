-- Runs the examples of docs/embedding.md, which the spec has put beside it.
local throng = require "throng"

local world, drawn
local new_crowd = throng.love.crowd
function throng.love.crowd(its_world, ...)
  local crowd = new_crowd(its_world, ...)
  world = its_world
  function crowd.draw(...) drawn = getmetatable(crowd).draw(...) end
  return crowd
end

function love.run()
  love.window.setMode(800, 600)
  require "game"
  for _ = 1, 100 do
    love.update(1 / 30)
  end
  love.draw()
  local first = drawn

  love.image.newImageData(64, 288):encode("png", "people.png")
  local crowd = love.filesystem.load("dressed.lua")(throng, world)
  love.filesystem.load("among.lua")(crowd, love.graphics.newImage("people.png"))
  print(("drew %d, then %d"):format(first, drawn))
  return function() return 0 end
end
