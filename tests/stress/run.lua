-- luajit tests/stress/run.lua FIRST_SEED SEEDS [SECONDS]: plays random calls, and cuts each failure down for so many
-- seconds. With TRACE=1 it prints every call as it returns, which is the way to find one that crashes.
require "tests.lua.support.compiler"
local round = require "tests.stress.round"

local first, seeds, cutting = tonumber(arg[1]), tonumber(arg[2]), tonumber(arg[3]) or 20
local LENGTH = 600

local function trace(step, results) print(step.text, results.message and "-- " .. results.message or "") end

io.stdout:setvbuf "line"
local failures = 0
for seed = first, first + seeds - 1 do
  io.stderr:write(("seed %d\r"):format(seed))
  local plan = round.write(seed, LENGTH)
  local fault, failed_at = round.play(plan, {}, os.getenv "TRACE" and trace)
  if fault then
    failures = failures + 1
    print(cutting > 0 and round.explain(plan, fault, failed_at, cutting) or ("seed %d: %s"):format(seed, fault))
  end
end
local version = ("%s with its compiler %s"):format(jit.version, jit.status() and "on" or "off")
print(("%d of %d seeds failed, at %d steps each, on %s"):format(failures, seeds, LENGTH, version))
os.exit(failures == 0 and 0 or 1)
