-- A grid of streets with 0.7 people to the m², some crossing the city and some on errands, for benchmarks.
local throng = require "throng"
local rect = throng.rect

local DENSITY, STREET_SHARE = 0.7, 0.2 -- people per m² of street, and a street's share of the pitch
local FOCUS_SPEED = 5 -- m/s
local TRADES = { "baker", "butcher", "tailor", "tavern" }

local city = {}

--- `people` (1,000,000) sets the size, and `pitch` (100) is the metres from block to block. Of the people, `mid` (1 in
--- 100) are in the mid tier and `heroes` (1 in 10,000) are heroes. `radius` (0.25) may be a range.
function city.plan(options)
  local plan = { people = 1000000, pitch = 100, radius = 0.25 }
  for key, value in pairs(options or {}) do
    plan[key] = value
  end
  local density = DENSITY * (1 - (1 - STREET_SHARE) ^ 2)
  plan.blocks = math.floor(math.sqrt(plan.people / density) / plan.pitch + 0.5)
  plan.side, plan.street = plan.blocks * plan.pitch, STREET_SHARE * plan.pitch
  plan.mid, plan.heroes = plan.mid or math.floor(plan.people / 100), plan.heroes or math.floor(plan.people / 10000)
  plan.promote = 1.05 * math.sqrt(plan.mid / density / math.pi)
  plan.middle = math.floor(plan.blocks / 2) * plan.pitch -- a crossroads
  return plan
end

--- The scene, without its people. The door is called "gate", and bars a street beside the middle.
function city.scene(plan)
  local side, street, block, middle = plan.side, plan.street, plan.pitch - plan.street, plan.middle
  local obstacles = { gate = { shape = rect(middle + plan.pitch / 2, middle - street / 2, 0.5, street), open = true } }
  local goals = {
    north = rect(0, 0, side, 2),
    south = rect(0, side - 2, side, 2),
    west = rect(0, 0, 2, side),
    east = rect(side - 2, 0, 2, side),
    square = rect(middle - street / 2, middle - street / 2 - plan.pitch, street, street),
    station = rect(plan.pitch - street / 2, plan.pitch - street / 2, street, street),
  }
  local visits = {}
  for _, trade in ipairs(TRADES) do
    goals[trade], visits[trade] = {}, 1
  end
  for row = 0, plan.blocks - 1 do
    for column = 0, plan.blocks - 1 do
      local x, y = column * plan.pitch + street / 2, row * plan.pitch + street / 2
      table.insert(obstacles, rect(x, y, block, block))
      if (row + column) % 2 == 0 then
        local trade = TRADES[1 + math.floor(column / 2) % 2 + 2 * (math.floor(row / 2) % 2)]
        table.insert(goals[trade], rect(x + 0.2 * block, y + block + 0.5, 0.6 * block, 2))
      end
    end
  end
  local function kind(routine) return { radius = plan.radius, speed = { 1.1, 1.5 }, routine = routine } end
  return {
    size = { side, side },
    seed = 1,
    obstacles = obstacles,
    goals = goals,
    kinds = {
      traveller = kind(nil),
      commuter = kind { visit = { north = 1, south = 1, west = 1, east = 1, square = 0.1, station = 0.1 }, linger = 5 },
      shopper = kind { visit = visits, linger = { 4, 20 } },
    },
    tiers = { promote = plan.promote, demote = 1.15 * plan.promote, max_mid = plan.mid },
  }
end

--- Where the focus is after so many seconds: it goes up and down the street through the middle.
function city.focus(plan, seconds)
  local reach = plan.side / 4
  return plan.middle, plan.middle + math.abs((FOCUS_SPEED * seconds + 3 * reach) % (4 * reach) - 2 * reach) - reach
end

--- A square about the focus that holds about that many people. Fills `view`, so that a frame allocates nothing.
function city.view(plan, seconds, count, view)
  local side = plan.side * math.sqrt(count / plan.people)
  local x, y = city.focus(plan, seconds)
  view.x, view.y, view.w, view.h = x - side / 2, y - side / 2, side, side
  return view
end

--- A world with everybody in it, before its first tick. `options` are those of `throng.world`.
function city.open(plan, options)
  local world = throng.world(city.scene(plan), options)
  local everywhere, share = rect(0, 0, plan.side, plan.side), math.floor((plan.people - plan.heroes) / 10)
  world:focus(city.focus(plan, 0))
  local near = city.view(plan, 0, plan.mid, {})
  world:spawn { at = rect(near.x, near.y, near.w, near.h), kind = "shopper", count = plan.heroes, tier = "hero" }
  for _, goal in ipairs { "north", "south", "west", "east" } do
    world:spawn { at = everywhere, kind = "traveller", count = share, goal = goal }
  end
  world:spawn { at = everywhere, kind = "commuter", count = 3 * share }
  world:spawn { at = everywhere, kind = "shopper", count = plan.people - plan.heroes - 7 * share }
  return world
end

return city
