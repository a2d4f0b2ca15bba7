-- Other crowds than the plaza's, beside the probe: packed, sparse and of mixed sizes. One thread, 10,000 people.
-- DetourCrowd is left out, as the sparse crowd's paths are too long for it.
local limits = require "tests.bench.scenes.limits"

local COUNT = 10000
local CROWDS = {
  { name = "packed, 4 to the m²", density = 4, radii = { 0.2 } },
  { name = "sparse, 0.01 to the m²", density = 0.01 },
  { name = "radii from 0.15 to 0.6 m", radii = { 0.15, 0.2, 0.25, 0.25, 0.3, 0.35, 0.6 } },
}

for _, crowd in ipairs(CROWDS) do
  local function cost(engine) return limits.plaza(engine, COUNT, "mid", crowd) end
  local ratio = limits.median(3, function() return cost "probe" / cost "throng" end)
  print(("%s: %.2f times as fast as the probe"):format(crowd.name, ratio))
end
