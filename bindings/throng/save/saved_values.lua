-- What value_writer.lua and value_reader.lua agree on, and the checks of what was read. runtime/world/save/README.md
-- has the format.
local incidents = require "throng.agents.incidents"
local objects = require "throng.ffi.objects"
local squads = require "throng.agents.squads"
local tasks = require "throng.scripting.tasks"

local saved_values = {}

-- A word is a tag in its low four bits, and a count above them. Those who use these lists name their items.
saved_values.PLAIN_TAGS = { 0, 1, 2, 3, 4, 5, 6 }
saved_values.CODE_TAGS = { 7, 8, 9, 10, 11, 12, 13, 14 }
saved_values.CONSTANTS = { 0, 1, 2, 3, 4, 5 }
saved_values.BUILT_INS = { 0, 1, 2 } -- what `world:on`, `string.gmatch` and `coroutine.wrap` return
saved_values.HEADER_BYTES = 8 -- the counts of words and of doubles
saved_values.MOST_LEVELS, saved_values.MOST_CHILDREN = 1000, 65536 -- of a tree, and of a `parallel` in it

--- A sort of object that is saved as its `id` and its `data`.
---@class throng.SavedObject
---@field is fun(value: any): boolean
---@field get fun(world: throng.World, id: number): table whether or not it is alive
---@field most_id number

---@class throng.World
---@field _saved_squads table<integer, throng.Squad> weak: so that one that is disbanded comes back as the same object

---@type throng.SavedObject[] snapshots hold their places
local OBJECTS = {
  { is = objects.is_agent, get = objects.get, most_id = 2 ^ 46 },
  {
    is = squads.is_squad,
    get = function(world, id) return world._squads[id] or world._saved_squads[id] or squads.new_object(world, id) end,
    most_id = 2 ^ 31,
  },
  { is = incidents.is_incident, get = incidents.get, most_id = 2 ^ 32 },
}
saved_values.objects = OBJECTS

---@param value table
---@return integer?
function saved_values.object_sort(value)
  if not rawget(value, "_world") then return nil end
  for sort, object in ipairs(OBJECTS) do
    if object.is(value) then return sort end
  end
end

--- The keys of a table by agent id or by serial, in order.
---@param items table<number, any>
---@return number[]
function saved_values.sorted_numbers(items)
  local keys, count = {}, 0
  for key in next, items do
    count = count + 1
    keys[count] = key
  end
  table.sort(keys)
  return keys
end

---@param condition any
---@param what string
function saved_values.expect(condition, what)
  if not condition then error(("the snapshot is corrupt: scripts' data: %s makes no sense"):format(what), 0) end
end

saved_values.is_table = tasks.is_table

return saved_values
