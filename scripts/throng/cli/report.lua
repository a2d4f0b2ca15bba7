-- What a verb prints when it has finished.
local json = require "dkjson"

local report = {}

--- Keeps standard output for the report: from now on, what a scene prints goes to standard error.
function report.reserve_output()
  io.output(io.stderr)
  rawset(_G, "print", function(...)
    local words = {}
    for i = 1, select("#", ...) do
      words[i] = tostring((select(i, ...)))
    end
    io.stderr:write(table.concat(words, "\t"), "\n")
  end)
end

local function all_keys(value, keys)
  for key, item in pairs(value) do
    if type(key) == "string" then keys[key] = true end
    if type(item) == "table" then all_keys(item, keys) end
  end
  return keys
end

--- One line, with its keys in alphabetical order.
---@param value table
function report.json(value)
  local order = {}
  for key in pairs(all_keys(value, {})) do
    order[#order + 1] = key
  end
  table.sort(order)
  io.stdout:write(json.encode(value, { keyorder = order }), "\n")
end

--- Raises unless all of it was written.
---@param path string
---@param bytes string
function report.write_file(path, bytes)
  local file, reason = io.open(path, "wb")
  if not file then error("cannot write " .. reason, 0) end
  local written, write_reason = file:write(bytes)
  local closed, close_reason = file:close()
  if not (written and closed) then error(("cannot write %s: %s"):format(path, write_reason or close_reason), 0) end
end

return report
