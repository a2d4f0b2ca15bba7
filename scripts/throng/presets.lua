-- Steering by setting: `steering = throng.presets.market`, or `throng.presets.market { cohesion = 0 }`.
local builtins = require "throng.scene.builtins"

---@alias throng.Preset throng.Steering|fun(changes?: throng.Steering): throng.Steering

---@param name string
---@param separation number
---@param radius number m, of separation
---@param alignment number
---@param cohesion number
---@return throng.Preset
local function preset(name, separation, radius, alignment, cohesion)
  return builtins.new("throng.presets." .. name, {
    separation = { weight = separation, radius = radius },
    alignment = alignment,
    cohesion = cohesion,
  })
end

return {
  market = preset("market", 2.5, 0.8, 1, 0.3),
  street = preset("street", 3, 1.4, 0.6, 0),
  station = preset("station", 1.5, 0.9, 2, 0.1),
  stadium = preset("stadium", 0.8, 0.65, 2.5, 1),
  panic = preset("panic", 0.2, 0.55, 3, 2),
}
