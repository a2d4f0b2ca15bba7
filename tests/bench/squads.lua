-- An army of 2,000 on one thread: in squads, against the same units sent one by one; then the cost of one big squad.
local throng = require "throng"

local UNITS, SIDE, TICKS, ORDER_EVERY = 2000, 300, 1800, 600
local SHAPES = { "wedge", "box", "line", "column", "circle" }

local function battlefield()
  local obstacles = {}
  for x = 15, SIDE - 20, 30 do
    for y = 15, SIDE - 20, 30 do
      obstacles[#obstacles + 1] = throng.rect(x, y, 4 + (x + 2 * y) % 11, 4 + (2 * x + y) % 13)
    end
  end
  return throng.world({ size = { SIDE, SIDE }, seed = 1, obstacles = obstacles }, { threads = 1 })
end

local function open_ground(world)
  while true do
    local x, y = world:random(10, SIDE - 10), world:random(10, SIDE - 10)
    if world:walkable(x, y) then return { x, y } end
  end
end

--- Milliseconds of processor time a tick, orders included: the mean, and the 99th percentile.
local function campaign(size, in_squads)
  local world, groups = battlefield(), {}
  for i = 1, UNITS / size do
    local at, members = open_ground(world), {}
    for k = 1, size do
      members[k] = world:spawn { at = throng.circle(at[1], at[2], math.sqrt(size)) }
    end
    groups[i] = in_squads and { world:squad { formation = SHAPES[i % #SHAPES + 1], members = members } } or members
  end
  world:step()
  local times, total = {}, 0
  for tick = 1, TICKS do
    local began = os.clock()
    for i, group in ipairs(groups) do
      local to = (tick + 3 * i) % ORDER_EVERY == 0 and open_ground(world)
      for k = 1, to and #group or 0 do
        group[k]:go(to)
      end
    end
    world:step()
    times[tick] = 1000 * (os.clock() - began)
    total = total + times[tick]
  end
  world:close()
  table.sort(times)
  return total / TICKS, times[math.ceil(0.99 * TICKS)]
end

for _, size in ipairs { 10, 50 } do
  for _, in_squads in ipairs { true, false } do
    local label = ("%d %s of %d"):format(UNITS / size, in_squads and "squads" or "loose groups", size)
    print(("%-24s %.3f ms a tick, %.3f at the 99th percentile"):format(label, campaign(size, in_squads)))
  end
end

local function milliseconds(action)
  local began = os.clock()
  action()
  return 1000 * (os.clock() - began)
end

for _, size in ipairs { 60, 250, 1000 } do
  local world, squad = throng.world({ size = { SIDE, SIDE } }, { threads = 1 }), nil
  world:spawn { at = throng.circle(150, 150, math.sqrt(size)), count = size }
  local forming = milliseconds(function() squad = world:squad { members = world:find() } end)
  world:step(600)
  local loss = milliseconds(function() squad:remove(world:nearest(150, 150)) end)
  squad:go(20, 60)
  local turning = milliseconds(function() world:step(3) end)
  print(("one squad of %-4d %7.2f ms to form, %.2f for a loss, %.2f to set off"):format(size, forming, loss, turning))
  world:close()
end
