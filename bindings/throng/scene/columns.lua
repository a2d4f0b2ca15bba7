-- A scene's `columns`: numbers that every agent has, whose names serve as keys of kinds and agents.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local scenes = require "throng.scene.scenes"

local columns = {}

---@class throng.Scene
---@field columns? table<string, throng.Range> numbers that every agent has, such as `{ health = 100 }`. Each name then
--- serves as a key of a kind

---@alias throng.Amounts table<string, number> by column

--- The names of some columns: as a sorted list, and as the keys of a set.
---@class throng.ColumnNames
---@field list string[]
---@field set table<string, true>

---@class throng.Plan
---@field columns? throng.ColumnNames

---@class throng.World
---@field _columns throng.ColumnNames

---@type throng.ColumnNames
local NONE = { list = {}, set = {} }

local new_columns = defs.array_of("ThrongColumn")
local new_amounts = defs.array_of("ThrongColumnAmount")

--- The schemas that take columns beside their own keys, which no column may therefore be named after.
---@type throng.Schema[]
columns.schemas = {}

--- Those of the scene that is being read, or else of the last.
---@param world throng.World
---@return throng.ColumnNames
function columns.names(world)
  if world._plan then return world._plan.columns or NONE end
  return world._columns
end

--- Fills `columns` and `column_count` of a def with the values that `input` has for those names.
---@param def any
---@param names string[]
---@param input table
---@param path string
function columns.write(def, names, input, path)
  if #names == 0 then return end
  local array, count = new_columns(#names), 0
  for i = 1, #names do
    local name = names[i]
    if input[name] ~= nil then
      local column = array[count]
      column.name, count = defs.name(name, path), count + 1
      column.value.low, column.value.high = check.range(input[name], errors.join(path, name))
    end
  end
  def.columns, def.column_count = array, count
end

---@param input any
---@param path string
---@param names throng.ColumnNames
local function refuse_unknown(input, path, names)
  for key in pairs(check.table(input, path)) do
    if not names.set[key] then
      for _, name in ipairs(check.sorted_names(input, path)) do
        if not names.set[name] then
          errors.raise(errors.join(path, name), "the scene has no such column%s", errors.suggestion(name, names.list))
        end
      end
    end
  end
end

---@param input any
---@param path string
---@param world throng.World
---@return any amounts an array of ThrongColumnAmount
---@return integer count
function columns.amounts(input, path, world)
  local names = columns.names(world)
  refuse_unknown(input, path, names)
  local array, count = new_amounts(#names.list), 0
  for i = 1, #names.list do
    local name = names.list[i]
    local amount = input[name]
    if amount ~= nil then
      if type(amount) ~= "number" or amount ~= amount then
        errors.expected(errors.join(path, name), "a number", amount)
      end
      array[count].column, array[count].amount, count = name, amount, count + 1
    end
  end
  return array, count
end

scenes.keys:add("columns", function(plan, defaults, path)
  local names = { list = check.sorted_names(defaults, path), set = {} }
  for _, name in ipairs(names.list) do
    names.set[name] = true
  end
  for _, schema in ipairs(columns.schemas) do
    for _, key in ipairs(schema:keys()) do
      if names.set[key] then errors.raise(errors.join(path, key), "is a key of agents already") end
    end
  end
  columns.write(plan.def, names.list, defaults, path)
  plan.columns = names
end)

table.insert(core.hooks.created, function(world) world._columns = NONE end)
table.insert(core.hooks.applied, function(world, plan) world._columns = plan.columns or NONE end)

return columns
