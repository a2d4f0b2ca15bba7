-- Plays one random program three ways: straight through, moved to a new world at random ticks, and rolled back.
local programs = require "tests.resume.programs"
local throng = require "throng"

local trial = {}

local TICKS = 120

local function generator(seed)
  local world = throng.world({ size = { 1, 1 }, seed = seed }, { threads = 1 })
  return function() return world:random() end
end

local function first_difference(expected, found)
  for i = 1, math.max(#expected, #found) do
    if expected[i] ~= found[i] then
      return ("effect %d is %q, not %q"):format(i, tostring(found[i]), tostring(expected[i]))
    end
  end
end

--- Writes the seed's scene to that path. Returns what went wrong, if anything did, and how many effects were made.
function trial.play(seed, path)
  local rng = generator(seed)
  local file = assert(io.open(path, "wb"))
  file:write(programs.write(rng))
  file:close()
  local options = { threads = 1, seed = seed, watchdog = seed % 2 == 0 and 10 }
  local plain, moved, rolled = throng.world(path, options), throng.world(path, options), throng.world(path, options)
  local fault
  for _ = 1, TICKS do
    if rng() < 0.15 then
      local bytes = moved:save()
      moved:close()
      moved = throng.world(path, options)
      assert(moved:restore(bytes))
      if moved:save() ~= bytes then
        fault = fault or ("at tick %d a restored world saves to other bytes"):format(moved:tick())
      end
    end
    if rng() < 0.3 then
      local bytes = rolled:save()
      rolled:step(1 + math.floor(4 * rng()))
      assert(rolled:restore(bytes))
    end
    for _, world in ipairs { plain, moved, rolled } do
      world:step()
    end
  end
  local log = plain.data.log
  fault = first_difference(log, moved.data.log) or first_difference(log, rolled.data.log) or fault
  for _, world in ipairs { plain, moved, rolled } do
    world:close()
  end
  return fault, #log
end

return trial
