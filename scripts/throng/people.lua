-- Built-in kinds: `throng.people.tourist` as it is, or `throng.people.tourist { routine = ... }`.
local builtins = require "throng.scene.builtins"
local presets = require "throng.presets"

---@alias throng.BuiltinKind throng.Kind|fun(changes?: throng.Kind): throng.Kind

---@param name string
---@param kind throng.Kind
---@return throng.BuiltinKind
local function person(name, kind) return builtins.new("throng.people." .. name, kind) end

return {
  --- As slim and as slow to start as a real walker, for RiMEA's tests in docs/validation.md.
  pedestrian = person("pedestrian", { radius = 0.2, speed = { 1.1, 1.65 }, acceleration = 2.5 }),
  --- Hurries by the best way, is given way to, and stops for next to nothing.
  commuter = person("commuter", {
    speed = { 1.45, 1.7 },
    age = { 22, 55 },
    assertiveness = { 0.6, 0.95 },
    patience = { 15, 45 },
    curiosity = 0.05,
    steering = presets.station(),
  }),
  --- Knows the place, takes its time, and will queue.
  shopper = person("shopper", {
    speed = { 1.2, 1.45 },
    age = { 18, 70 },
    assertiveness = { 0.3, 0.6 },
    patience = { 60, 180 },
    curiosity = 0.5,
    steering = presets.market(),
  }),
  --- A stranger: keeps to wide ways, stops to look, gives way, and gathers at anything.
  tourist = person("tourist", {
    speed = { 1.0, 1.25 },
    age = { 18, 70 },
    assertiveness = { 0.15, 0.4 },
    personal_space = { 0.05, 0.2 },
    patience = { 90, 240 },
    familiarity = 0,
    curiosity = 0.9,
  }),
  --- Drifts about with nowhere to go.
  wanderer = person("wanderer", {
    speed = { 0.7, 1.0 },
    assertiveness = { 0.1, 0.4 },
    patience = { 30, 120 },
    curiosity = 0.7,
    steering = { wander = 1, avoid_obstacles = 2, separation = { weight = 1, radius = 1 } },
  }),
  --- Seeks out wherever it has not been.
  explorer = person("explorer", {
    speed = { 1.2, 1.45 },
    patience = { 10, 30 },
    familiarity = 0,
    curiosity = 0.4,
    routine = { explore = { 120, 240 } },
  }),
}
