-- A square town of walled houses, 8 m across and 12 m apart, each with a door to the south and a goal inside.
local throng = require "throng"

local town = {}

local PITCH = 12

function town.goal(house) return "house_" .. house end

function town.middle(houses, house)
  local across = math.ceil(math.sqrt(houses))
  return { 8 + (house - 1) % across * PITCH, 8 + math.floor((house - 1) / across) * PITCH }
end

function town.scene(houses)
  local side = math.ceil(math.sqrt(houses)) * PITCH + 4
  local scene = { size = { side, side }, obstacles = {}, goals = {} }
  for house = 1, houses do
    local x, y = unpack(town.middle(houses, house))
    local west, east, north, south = x - 4, x + 4, y - 4, y + 4
    scene.obstacles[house] =
      throng.line { x - 0.6, south, west, south, west, north, east, north, east, south, x + 0.6, south, width = 0.3 }
    scene.goals[town.goal(house)] = throng.rect(x - 3, y - 3, 6, 6)
  end
  return scene
end

return town
