-- `make promise`.
local ledger = require "tests.promise.baseline"

local refused = false
for _, name in ipairs { "c_interface", "lua_interface", "command_line" } do
  local count, complaint = ledger.add(ledger.path(name), require("tests.promise." .. name).facts())
  print(ledger.path(name) .. ": " .. (complaint or count .. " lines added"))
  refused = refused or not count
end
os.exit(refused and 1 or 0)
