-- The `data` of goals, areas, doors and the like: the game's own table, which the simulation ignores.
local check = require "throng.check"
local core = require "throng.core"
local enums = require "throng.enums"
local errors = require "throng.errors"
local things = require "throng.things"

---@class throng.Obstacle
---@field data? table

---@class throng.Area
---@field data? table

---@class throng.Goal
---@field data? table

---@class throng.Spawner
---@field data? table

---@class throng.Path
---@field data? table

---@class throng.District
---@field data? table

---@class throng.World
local World = core.World

local SORTS = { "goal", "area", "obstacle", "spawner", "path", "district" }

for _, sort in ipairs(SORTS) do
  things.keys[sort]:add("data", function(_, data, path) check.table(data, path) end)
end

--- A copy of the `data` of the goal, or else the area, door, spawner, path or district of that name.
---@param name string
---@param sort? throng.Thing to look only among those
---@return table
function World:data_of(name, sort)
  local path, choices = "world:data_of:", {}
  core.enter(self, path)
  check.name(name, path)
  local sorts = sort == nil and SORTS or { sort }
  for _, sort_name in ipairs(sorts) do
    if core.find_thing(self, enums.thing.value(sort_name, path), name) then
      return things.data(self, sort_name, name) or {}
    end
  end
  for _, sort_name in ipairs(sorts) do
    for _, known in ipairs(self:names(sort_name)) do
      choices[#choices + 1] = known
    end
  end
  return errors.raise(
    path,
    "no %s is named %s%s",
    sort or "thing",
    errors.describe(name),
    errors.suggestion(name, choices)
  )
end
