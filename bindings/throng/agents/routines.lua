-- The `routine` key of a kind: visit goals, linger at each, leave.
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local schema = require "throng.checks.schema"
local traits = require "throng.scene.traits"

local routines = {}

---@class throng.Routine
---@field visit? table<string, number>|string[]|string goals to draw from: `{ fish = 3, baker = 1 }` by weight, or a
--- list. The same may come up twice running, unless it is used in turn
---@field steps? string[]|string goals to take in order, in place of `visit`
---@field stops? throng.Range visits before leaving; by default one for each goal, or no end of them without `leave`
---@field linger? throng.Range seconds at each stop
---@field explore? throng.Range seconds of roaming before the first stop; with nothing else, no end of it
---@field leave? throng.Names exits: it takes the nearest that it can reach, and is removed there

---@class throng.Kind
---@field routine? throng.Routine|false what it does when it has no order

local new_def = defs.maker("routine")

---@type throng.Reader
local function read_visit(def, value, path)
  if type(value) ~= "table" or value[1] ~= nil then
    def.goals = defs.names(value, path)
    return
  end
  local names = check.sorted_names(value, path)
  local weights = defs.doubles(#names)
  for i, name in ipairs(names) do
    weights[i - 1] = check.not_negative(value[name], errors.join(path, name))
  end
  def.goals, def.weights = defs.names(names, path), weights
end

---@type throng.Reader
local function read_steps(def, value, path)
  if def.goals ~= nil then errors.raise(path, "a routine has either 'visit' or 'steps', not both") end
  def.goals, def.in_order = defs.names(value, path), true
end

---@param field string
---@return throng.Reader
local function range_reader(field)
  return function(def, value, path)
    def[field].low, def[field].high = check.range(value, path)
  end
end

--- Its readers fill a ThrongRoutineDef.
routines.keys = schema
  .new()
  :add("visit", read_visit)
  :add("steps", read_steps)
  :add("stops", range_reader("stops"))
  :add("linger", range_reader("linger"))
  :add("explore", range_reader("explore"))
  :field("leave", defs.names, "exits")

---@param value any
---@param path string
---@param world throng.World
---@return any
local function to_c(value, path, world)
  local def = new_def()
  if value ~= false then routines.keys:read(def, value, path, world) end
  return def
end

---@param range any a ThrongRange
---@return throng.Range?
local function read_range(range)
  if range.high == 0 then return nil end
  return range.low == range.high and range.low or { range.low, range.high }
end

---@param def any
---@return throng.Routine?
local function from_c(def)
  if def == nil then return nil end
  local goals, exits = defs.read_names(def.goals), defs.read_names(def.exits)
  if #goals + #exits == 0 and def.explore.high == 0 then return nil end
  local routine = { stops = read_range(def.stops), linger = read_range(def.linger), leave = exits[1] and exits }
  routine.explore = read_range(def.explore)
  if def.in_order then
    routine.steps = goals
  elseif goals[1] then
    routine.visit = {}
    for i, goal in ipairs(goals) do
      routine.visit[goal] = (routine.visit[goal] or 0) + (def.weights ~= nil and def.weights[i - 1] or 1)
    end
  end
  return routine
end

traits.add_field("routine", to_c, from_c)

return routines
