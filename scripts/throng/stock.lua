-- Ready-made tables that may be used as they are, or called with changes.
local stock = {}

---@generic T
---@param value T
---@return T
local function copy(value)
  if type(value) ~= "table" then return value end
  local copied = {}
  for key, item in pairs(value) do
    copied[key] = copy(item)
  end
  return copied
end

--- Calling the result gives a copy of `keys` with the given ones in their place.
---@param name string for messages
---@param keys table
---@return any
function stock.new(name, keys)
  return setmetatable(keys, {
    __call = function(_, changes)
      if changes ~= nil and type(changes) ~= "table" then
        error(("%s: expected a table of keys to change, got %s"):format(name, type(changes)), 2)
      end
      local changed = copy(keys)
      for key, value in pairs(changes or {}) do
        changed[key] = value
      end
      return changed
    end,
  })
end

return stock
