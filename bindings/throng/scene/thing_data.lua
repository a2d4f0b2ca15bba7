-- The `data` of goals, areas, doors and the like: the game's own table, which the simulation ignores.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local things = require "throng.scene.things"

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

---@class throng.Link
---@field data? table

---@class throng.World
local World = core.World

local SORTS = { "goal", "area", "obstacle", "spawner", "path", "district", "link" }

for _, sort in ipairs(SORTS) do
  things.keys[sort]:add("data", function(_, data, path) check.table(data, path) end)
end

--- A copy of the `data` of a named thing.
---
--- It looks among goals, areas, doors, spawners, paths, districts and links, in that order.
---@param name string
---@param sort? throng.Thing|"link" to look only among those
---@return table
function World:data_of(name, sort)
  local _, found = things.find(self, "world:data_of:", name, sort == nil and SORTS or { sort }, sort or "thing")
  return things.data(self, found, name) or {}
end
