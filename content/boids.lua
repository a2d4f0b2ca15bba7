-- Ten thousand starlings over a park. They split round the towers, pass over the trees, and scatter from a falcon.
local throng = require "throng"
local rect, circle, line = throng.rect, throng.circle, throng.line

local WIDTH, HEIGHT = 300, 200
local obstacles, props = {}, {}

local function show(type, shape, details)
  details.type, details.shape = type, shape
  props[#props + 1] = details
end

--- Higher than anything flies.
local function tower(x, y, radius, color)
  obstacles[#obstacles + 1] = { shape = circle(x, y, radius), height = 60 }
  show("surface", circle(x, y, radius + 4), { material = "plain", color = 0xddd5bf })
  show("wall", circle(x, y, radius), { color = 0xb9b2a2 })
  show("parasol", circle(x, y, radius - 0.8), { color = color, trim = color + 0x181410 })
end

--- Lower than the flock.
local function tree(x, y, radius)
  obstacles[#obstacles + 1] = { shape = circle(x, y, radius), height = 9 }
  show("tree", circle(x, y, radius), { color = 0x8bab6a })
end

local walks = { line { 0, 70, 85, 62, 160, 112, 228, 66, 300, 84, width = 3 }, line { 160, 112, 132, 200, width = 3 } }
show("surface", walks, { material = "plain", color = 0xddd5bf })
show("surface", { circle(238, 152, 22), circle(214, 163, 16) }, { material = "plain", color = 0x9cc6d6 })
tower(85, 62, 9, 0xb5553c)
tower(160, 112, 12, 0x5a6f8f)
tower(228, 66, 9, 0xb5553c)
tower(74, 146, 7, 0x4d8274)
for i = 1, 14 do
  tree(12 + i * 19.5, 14 + i * 37 % 17, 3.5 + i * 7 % 3)
  if i <= 5 then tree(8 + i * 21, 176 + i * 29 % 13, 3.5 + i * 5 % 3) end
end

return {
  title = "Starlings",
  size = { WIDTH, HEIGHT },
  seed = 3,
  obstacles = obstacles,
  areas = { sky = rect(25, 25, WIDTH - 50, HEIGHT - 50) },
  kinds = {
    starling = {
      radius = 0.2,
      speed = { 11, 12 },
      flying = { 12, 36, min_speed = 8 },
      steering = {
        evade = { weight = 6, kinds = "falcon", radius = 16 },
        separation = { weight = 0.8, radius = 2.6 },
        alignment = { weight = 0.6, radius = 5, field_of_view = 5.2, kinds = "starling" },
        cohesion = { weight = 1.1, radius = 6, field_of_view = 5.2, kinds = "starling" },
        contain = { weight = 0.25, target = "sky" },
      },
    },
    falcon = {
      radius = 0.8,
      speed = 16,
      flying = { 20, 30, min_speed = 10, turn_rate = 1.2 },
      steering = { pursue = { kinds = "starling", radius = 40 }, contain = { weight = 2, target = "sky" } },
    },
  },
  spawners = {
    starlings = { kind = "starling", count = 10000, at = "sky", prefill = true },
    falcon = { kind = "falcon", count = 1, at = { 20, 100 }, prefill = true },
  },
  look = {
    ground = { material = "plain", color = 0xc3d2a4 },
    props = props,
    kinds = { starling = { color = { 0x23222e, 0x2e2a3c, 0x1f2a2e } }, falcon = { color = 0xc4652a } },
  },
}
