-- Copies and comparisons that look inside plain tables.
local new_table = require "table.new"

local tables = {}

--- A deep copy of plain tables. Those with a metatable, such as agents, are shared.
---@generic T
---@param value T
---@param copies? table those made so far, so that cycles end
---@return T
function tables.copy(value, copies)
  if type(value) ~= "table" or getmetatable(value) then return value end
  copies = copies or {}
  if copies[value] then return copies[value] end
  local copy = new_table(#value, 0)
  copies[value] = copy
  for key, item in pairs(value) do
    copy[key] = type(item) == "table" and tables.copy(item, copies) or item
  end
  return copy
end

--- Whether two values are equal, looking inside plain tables.
---@param a any
---@param b any
---@param compared? table pairs met so far, so that cycles end
---@return boolean
function tables.same(a, b, compared)
  compared = compared or {}
  if a == b or (b ~= nil and compared[a] == b) then return true end
  if type(a) ~= "table" or type(b) ~= "table" or getmetatable(a) or getmetatable(b) then return false end
  compared[a] = b
  for key, item in pairs(a) do
    if not tables.same(item, b[key], compared) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

return tables
