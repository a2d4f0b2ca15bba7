-- luajit tests/resume/run.lua FIRST_SEED SEEDS FOLDER: plays random behaviours, and keeps those that fail there.
local trial = require "tests.resume.trial"

local first, seeds, failures, effects = tonumber(arg[1]), tonumber(arg[2]), 0, 0
for seed = first, first + seeds - 1 do
  local path = ("%s/behaviors-%d.lua"):format(arg[3], seed)
  local ran, fault, count = pcall(trial.play, seed, path)
  effects = effects + (count or 0)
  if ran and not fault then
    os.remove(path)
  else
    failures = failures + 1
    print(("%s: %s"):format(path, fault))
  end
end
print(("%d of %d programs failed, with %d effects, on %s"):format(failures, seeds, effects, jit.version))
os.exit(failures == 0)
