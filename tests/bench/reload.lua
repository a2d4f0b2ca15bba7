-- Reloading the market, from reading its files to the end of the tick that follows.
local scene_files = require "throng.scene_files"
local throng = require "throng"

local FILE, ROUNDS = "content/harbor.lua", 41

local read = scene_files.host.read
local original = assert(read(FILE))
local text = original
function scene_files.host.read(path)
  if path == FILE then return text end
  return read(path)
end

local world = throng.world(FILE, { threads = 1 })
world:step(300)

--- The median and the worst, in milliseconds of processor time, of saving with that number changed.
local function measure(pattern, number, step)
  local times = {}
  for round = 1, ROUNDS do
    local count
    text, count = original:gsub(pattern:gsub("%p", "%%%0") .. number, pattern .. number + step * round, 1)
    assert(count == 1, "the market no longer has " .. pattern .. number)
    local began = os.clock()
    assert(world:reload())
    world:step()
    times[round] = 1000 * (os.clock() - began)
    world:step(75)
  end
  table.sort(times)
  return times[(ROUNDS + 1) / 2], times[ROUNDS]
end

local within = true
for _, case in ipairs {
  { "a change of weights", 5, "separation = { weight = ", 2.5, 0.01 },
  { "moving a stall", 50, 'stall("produce", ', 17.4, -0.02 },
} do
  local median, worst = measure(unpack(case, 3))
  within = within and median < case[2]
  print(("%-20s median %.2f ms, worst %.2f ms (limit %d)"):format(case[1], median, worst, case[2]))
end
os.exit(within)
