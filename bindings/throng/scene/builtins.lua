-- Ready-made kinds and steering, which may be used as they are or called with changes. They are plain tables in metres,
-- so this remembers which numbers are theirs, to turn just those into a scene's units.
local defs = require "throng.ffi.defs"
local lib = require "throng.ffi.library"

local builtins = {}

local LENGTHS = {}
for trait = 0, lib.THRONG_TRAIT_COUNT - 1 do
  local key = defs.read_name(lib.throng_trait_name(trait)) --[[@as string]]
  LENGTHS[key] = lib.throng_trait_is_length(trait)
end
local HOLDS_LENGTHS = { steering = true, separation = true }

--- For each built-in table, the lengths that it was made with.
---@type table<table, table<any, number>>
local in_metres = setmetatable({}, { __mode = "k" })

---@param keys table
---@param is_range? boolean
---@return table copied which counts as built in too
local function copy(keys, is_range)
  local copied, lengths = {}, {}
  for key, item in pairs(keys) do
    copied[key] = type(item) == "table" and copy(item, LENGTHS[key]) or item
    if type(item) == "number" and (is_range or LENGTHS[key]) then lengths[key] = item end
  end
  in_metres[copied] = lengths
  return copied
end

--- A built-in table without its metatable, which a snapshot cannot hold. Any other value is returned as it is.
---@param value any
---@return any
function builtins.plain(value) return in_metres[value] and getmetatable(value) and copy(value) or value end

--- Calling the result gives a copy of `keys` with the given ones in their place.
---@param name string for messages
---@param keys table
---@return any
function builtins.new(name, keys)
  return setmetatable(copy(keys), {
    __call = function(self, changes)
      if changes ~= nil and type(changes) ~= "table" then
        error(("%s: expected a table of keys to change, got %s"):format(name, type(changes)), 2)
      end
      local changed = copy(self)
      for key, value in pairs(changes or {}) do
        changed[key], in_metres[changed][key] = value, nil
      end
      return changed
    end,
  })
end

--- A kind's keys or a steering, with its built-in lengths in the scene's units; a copy if need be.
---@generic T
---@param keys T
---@param meter number
---@param depth? integer
---@return T
function builtins.in_units(keys, meter, depth)
  if meter == 1 or type(keys) ~= "table" or depth == 3 then return keys end
  local lengths, converted, changed = in_metres[keys] or {}, {}, false
  for key, item in pairs(keys) do
    if lengths[key] == item then
      converted[key] = item * meter
    elseif LENGTHS[key] or HOLDS_LENGTHS[key] then
      converted[key] = builtins.in_units(item, meter, (depth or 0) + 1)
    else
      converted[key] = item
    end
    changed = changed or converted[key] ~= item
  end
  return changed and converted or keys
end

return builtins
