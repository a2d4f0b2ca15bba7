-- The plaza with 10,000 people under each avoidance model, against DetourCrowd.
local report = require "tests.trials.report"

local function plaza(engine, model)
  io.write(("%-13s"):format(model or ""))
  return report.speed(engine, 10000, { seeds = { 1 }, tier = "mid", threads = 1, peer_hz = 10, avoidance = model })
end

local detour = plaza("detour")
for _, model in ipairs { "default", "orca", "social_force", "none" } do
  print(("%s is %.1f times as fast as DetourCrowd"):format(model, detour / plaza("throng", model)))
end
