-- Feeds a map reader seeded mutations of good files:  luajit tests/fuzz/maps.lua wkt|movingai|tiled SEED SECONDS
-- A finding is any outcome but a level or a refusal that names the file, or a slow case. Its files are written out.
local fuzzer = require "tests.fuzz.map_fuzzer"

local reader, seed, seconds = arg[1], tonumber(arg[2] or 1), tonumber(arg[3] or 10)
if not (fuzzer.SAMPLES[reader] and seed and seconds) then
  io.stderr:write("usage: luajit tests/fuzz/maps.lua wkt|movingai|tiled [SEED] [SECONDS]\n")
  os.exit(2)
end

local deadline = os.time() + seconds
local tally = fuzzer.run(reader, seed, function() return os.time() < deadline end)
for _, finding in ipairs(tally.findings) do
  local folder = ("%s/fuzz-%s-%d-%d"):format(os.getenv("THRONG_BUILD") or "build", reader, seed, finding.case)
  require("lfs").mkdir(folder)
  for name, text in pairs(finding.files) do
    require("tests.lua.support").write(folder .. "/" .. name, text)
  end
  print(("%s/%s: %s"):format(folder, finding.file, finding.message))
end
local summary = "%s, seed %d: %d levels, %d refusals, %d findings; the slowest took %.2f s"
print(summary:format(reader, seed, tally.levels, tally.refusals, #tally.findings, tally.slowest))
os.exit(tally.findings[1] and 1 or 0)
