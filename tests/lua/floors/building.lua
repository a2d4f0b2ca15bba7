-- A hall with a gallery over its east side, which the specs of floors share.
local support = require "tests.lua.support"
local throng = require "throng"

local rect = throng.rect

local building = {}

function building.stairs()
  return { type = "stairs", from = { 12, 8, 12, 12 }, to = { 20, 8, 20, 12, floor = "gallery" } }
end

function building.lift() return { type = "lift", shape = rect(24, 2, 2.4, 2.4), floors = { "ground", "gallery" } } end

--- 40 x 20 m, with the gallery 4 m up from x = 20, and stairs to it. The given keys replace its own.
function building.scene(keys)
  local scene = {
    size = { 40, 20 },
    floors = { gallery = { z = 4, shape = rect(20, 0, 20, 20) } },
    goals = { door = rect(0, 8, 1, 4), cafe = { shape = rect(33, 13, 4, 4), floor = "gallery" } },
    links = { stairs = building.stairs() },
  }
  for key, value in pairs(keys or {}) do
    scene[key] = value
  end
  return scene
end

function building.world(keys, options) return support.world(building.scene(keys), options) end

function building.upstairs(x, y) return { x, y, floor = "gallery" } end

return building
