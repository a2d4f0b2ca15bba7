-- A handcart plies between the lane and the quay. Where it crosses the sidewalk, lights hold people back.
local throng = require "throng"
local rect, circle = throng.rect, throng.circle

local cart = {}

local LIGHTS = { { name = "west light", x = 27.9 }, { name = "east light", x = 32.1 } }
local APPROACH = rect(27, 2.5, 6, 10)

local function stop_line(x, width) return rect(x - width / 2, 5.7, width, 3.4) end

--- A light turns red only when nobody is on its line.
local function switch_lights(world)
  local green = world:count { kind = "cart", within = APPROACH } == 0
  for _, light in ipairs(LIGHTS) do
    if green then
      world:open(light.name)
    elseif world:count { within = stop_line(light.x, 0.6) } == 0 then
      world:shut(light.name)
    end
  end
end

--- Adds them to the market's scene, which has its timers by then.
function cart.add_to(scene)
  local props = scene.look.props
  for x = 28.25, 31.5, 0.8 do
    props[#props + 1] = { type = "surface", shape = rect(x, 6, 0.4, 2.7), material = "plain", color = 0xf7f3e8 }
  end
  for _, light in ipairs(LIGHTS) do
    local name, bar, lamp = light.name, stop_line(light.x, 0.1), circle(light.x, 6, 0.22)
    -- So cheap that those who are on the sidewalk wait, and do not go round the planter.
    scene.obstacles[name] = { shape = bar, open = true, transparent = true, passable = { cost = 1 } }
    props[#props + 1] = { type = "wall", shape = bar, color = 0xf1ead8, while_shut = name }
    props[#props + 1] = { type = "wall", shape = lamp, color = 0xf0352b, while_shut = name }
    props[#props + 1] = { type = "wall", shape = lamp, color = 0x35c759, while_open = name }
  end

  scene.areas.depot, scene.areas.landing = rect(29.2, 1, 1.6, 0.8), rect(35.5, 27.5, 1.5, 1.5)
  scene.kinds.cart = {
    radius = 0.75,
    speed = 1.2,
    turn_rate = 0.9,
    priority = 0.95,
    courage = 1,
    avoid_areas = { "restricted", "seats" },
    routine = { steps = { "depot", "landing" }, linger = 5 },
  }
  scene.spawners.cart = { kind = "cart", count = 1, at = { 30, 13 }, prefill = true }
  scene.look.kinds.cart = { figure = "cart", color = 0x3d5f8f }
  scene.timers.lights = { every = 0.5 }
  scene.on.lights = switch_lights
  return scene
end

return cart
