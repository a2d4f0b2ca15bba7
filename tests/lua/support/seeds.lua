-- THRONG_SEED=n runs the specs on other random numbers. It shifts each seed that a spec chooses, and 1 shifts none.
local seeds = {}

local STRIDE = 1000 -- more than any spec's range of seeds, so that two runs share none

local chosen = tonumber(os.getenv "THRONG_SEED" or 1)
assert(chosen and chosen >= 1 and chosen % 1 == 0, "THRONG_SEED must be a whole number from 1 up")
local shift = (chosen - 1) * STRIDE

function seeds.vary(seed) return seed + shift end

--- A copy of a world's options, with the seed shifted. The seed in a scene's file stays unless there is a shift.
function seeds.options(scene, options)
  local varied = {}
  for key, value in pairs(options or {}) do
    varied[key] = value
  end
  if shift > 0 then varied.seed = seeds.vary(varied.seed or type(scene) == "table" and scene.seed or 0) end
  return varied
end

--- For a test that a known fault of the crowd's motion fails on some seeds. It shifts no seed until that test ends.
function seeds.pin(reason)
  assert(type(reason) == "string", "say why the test is pinned")
  local busted, subscription = require "busted", nil
  shift = 0
  subscription = busted.subscribe({ "test", "end" }, function()
    shift = (chosen - 1) * STRIDE
    busted.unsubscribe(subscription.id, { "test", "end" })
    return nil, true -- which lets the other subscribers run
  end)
end

return seeds
