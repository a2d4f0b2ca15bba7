-- What happens in the market besides shopping: the shops take turns to close, and now and then a pirate comes ashore.
local day = {}

local SHOPS = { "Bakery", "Draper", "Cheese", "Potter" }
local STREETS = { "west", "east", "lane" }

--- A shop is a goal at its windows, and a door.
local function set_open(world, shop, open)
  world:goal(shop, { open = open })
  world:obstacle(shop .. " door", { open = open })
end

local function close_next_shop(world)
  local last = world.data.closed_shop
  if last then set_open(world, SHOPS[last], true) end
  world.data.closed_shop = (last or 0) % #SHOPS + 1
  set_open(world, SHOPS[world.data.closed_shop], false)
end

--- Adds them to the market's scene. `crowds` names the spawners that stop while the pirate is about.
function day.add_to(scene, crowds)
  local function let_people_in(world, enabled)
    for _, name in ipairs(crowds) do
      world:spawner(name, { enabled = enabled })
    end
  end

  scene.kinds.pirate = {
    radius = 0.32,
    priority = 1,
    courage = 1,
    avoid_areas = "restricted",
    routine = { steps = "fountain", linger = 8, leave = "ferry" },
  }
  scene.look.kinds.pirate = { color = 0x16161a, hat = "scarf", carries = "none" }
  scene.timers = { break_time = { every = 40 }, pirate = { after = 300, every = 600 } }
  scene.on = {
    break_time = close_next_shop,
    pirate = function(world)
      -- Only a few see him. The rest catch the fright from those, and all run for the streets.
      local pirate = world:spawn { kind = "pirate", at = { 39.8, 37.5 }, tier = "hero" }
      world.data.panic = world:scare(pirate, { radius = 6, duration = 60, contagion = 3.5, exits = STREETS })
      let_people_in(world, false)
    end,
    removed = function(world, agent)
      if agent:kind() ~= "pirate" then return end
      if world.data.panic then world.data.panic:stop() end
      let_people_in(world, true)
    end,
  }
  return scene
end

return day
