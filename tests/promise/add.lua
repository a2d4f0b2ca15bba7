-- `make promise`.
local baseline = require "tests.promise.baseline"

local refused = false
for _, name in ipairs { "c_interface", "lua_interface", "command_line" } do
  local count, complaint = baseline.add(baseline.path(name), require("tests.promise." .. name).facts())
  print(baseline.path(name) .. ": " .. (complaint or count .. " lines added"))
  refused = refused or not count
end
os.exit(refused and 1 or 0)
