-- Keeps the compiler off every loop over `pairs` in the tests and in their tools, since a crash must be throng's own;
-- see docs/faults.md. tests/run.sh requires it before busted, which reads a spec with `loadfile`.
local compiler = require "throng.compiler"

compiler.exclude_in_all_modules()

local loadfile = loadfile
rawset(_G, "loadfile", function(...)
  local chunk, reason = loadfile(...)
  if not chunk then return nil, reason end
  compiler.exclude_traversals(chunk)
  return chunk
end)
