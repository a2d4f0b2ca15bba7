local census = require "tests.snapshots.census"
local kept = require "tests.snapshots.kept"
local throng = require "throng"

describe("the kept recording", function()
  local paths = kept.list("tests/recordings/*.rec")
  assert(#paths > 0, "there are no kept recordings")
  for _, path in ipairs(paths) do
    it(path .. " opens whole", function()
      local recording = assert(throng.recording(path))
      finally(function() recording:close() end)
      assert.same({}, census.differences(kept.census_of(path).state, kept.describe_recording(recording)))
    end)
  end
end)
