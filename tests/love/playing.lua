-- What the scripts that play the example games share.
local throng = require "throng"

local playing = {}

love.math.setRandomSeed(tonumber(os.getenv("GAME_SEED")) or 1)

--- Calls `on_world` with each world that the game makes.
function playing.watch(on_world)
  local new_world = throng.world
  function throng.world(...)
    local world = new_world(...)
    on_world(world)
    return world
  end
end

function playing.photograph(name)
  local canvas = love.graphics.newCanvas()
  love.graphics.origin()
  canvas:renderTo(love.draw)
  local file = assert(io.open(name, "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
end

return playing
