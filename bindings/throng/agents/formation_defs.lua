-- Formations as scripts write them: the scene's `formations`, and the `role` of a kind.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local lib = require "throng.ffi.library"
local scenes = require "throng.scene.scenes"
local schema = require "throng.checks.schema"
local tables = require "throng.tables"
local traits = require "throng.scene.traits"

local formation_defs = {}

---@alias throng.Pattern "line"|"column"|"wedge"|"box"|"circle"

--- `{ forward, right }` of the anchor.
---@class throng.Slot
---@field [integer] number
---@field role? string who has first claim to it

--- Either slots or a pattern.
---@class throng.Formation
---@field slots? throng.Slot[]
---@field pattern? throng.Pattern it fits any number
---@field spacing? number between neighbours; 1.2 m, and more for large members
---@field width? integer members abreast in a line, column or box
---@field front? throng.Names roles that go to the front when no slot names them; "tank"
---@field center? throng.Names likewise; "medic"
---@field rear? throng.Names likewise; "ranged"

---@class throng.Scene
---@field formations? table<string, throng.Formation|fun(): throng.Formation> shapes for squads, by name

---@class throng.Kind
---@field role? string|false decides its slot in a formation

---@class throng.World
---@field _formation_names string[] the scene's

---@class throng.Plan
---@field formation_names? string[]

local PATTERNS = { "line", "column", "wedge", "box", "circle" }
local pattern = enums.new("pattern", "THRONG_PATTERN_", PATTERNS)
local new_def = defs.maker("formation")
local new_slots = defs.array_of("ThrongSlot")

traits.add_field("role", function(role, path) return role == false and "" or defs.name(role, path) end, function(role)
  local name = defs.read_name(role)
  return name ~= "" and name or nil
end)

---@param slot any a ThrongSlot
---@param given any
---@param path string
local function read_slot(slot, given, path)
  if type(given) ~= "table" or #given ~= 2 then errors.expected(path, "{ forward, right }", given) end
  for key in pairs(given) do
    if key ~= 1 and key ~= 2 and key ~= "role" then
      errors.raise(errors.join(path, key), "unknown key%s", errors.suggestion(key, { "role" }))
    end
  end
  slot.forward, slot.right = check.number(given[1], errors.join(path, 1)), check.number(given[2], errors.join(path, 2))
  slot.role = given.role and defs.name(given.role, errors.join(path, "role")) or nil
end

---@type throng.Reader
local function read_slots(def, list, path)
  local slots = new_slots(#check.list(list, path, "a list of slots"))
  for i, slot in ipairs(list) do
    read_slot(slots[i - 1], slot, errors.join(path, i))
  end
  def.slots, def.slot_count = slots, #list
end

local keys = schema
  .new()
  :add("slots", read_slots)
  :field("pattern", pattern.value)
  :field("spacing", check.positive)
  :field("width", function(width, path) return check.integer(width, path, 1, lib.THRONG_MAX_SQUAD) end)
  :field("front", defs.names)
  :field("center", defs.names)
  :field("rear", defs.names)

--- The functions of `throng.formations`, which stand for their patterns when they are not called.
---@type table<function, throng.Formation>
local by_maker = {}

---@param def any a ThrongFormationDef
---@param formation any
---@param path string
local function fill(def, formation, path) keys:read(def, by_maker[formation] or formation, path) end

--- A formation that is given to a squad.
---@param formation any
---@param path string
---@param world throng.World
---@return string? name
---@return any? def a ThrongFormationDef
function formation_defs.take(formation, path, world)
  formation = by_maker[formation] and by_maker[formation].pattern or formation
  if type(formation) == "table" then
    local def = new_def()
    fill(def, formation, path)
    return nil, def
  end
  if type(formation) ~= "string" then errors.expected(path, "a formation or the name of one", formation) end
  local choices = { unpack(PATTERNS) }
  for i, name in ipairs(world._formation_names) do
    choices[#PATTERNS + i] = name
  end
  for _, name in ipairs(choices) do
    if name == formation then return defs.name(name, path), nil end
  end
  errors.raise(path, "no formation is named %s%s", errors.describe(formation), errors.suggestion(formation, choices))
end

scenes.keys:add("formations", function(plan, formations, path)
  local names = check.sorted_names(formations, path)
  local list = new_def(#names)
  for i, name in ipairs(names) do
    list[i - 1].name = defs.name(name, path)
    fill(list[i - 1], formations[name], errors.join(path, name))
  end
  plan.def.formations, plan.def.formation_count, plan.formation_names = list, #names, names
end)

table.insert(core.hooks.applied, function(world, plan) world._formation_names = plan.formation_names or {} end)

--- The pattern's slots for that many.
---@param def any a ThrongFormationDef
---@param count integer
---@param path string
---@return throng.Slot[]
local function lay_out(def, count, path)
  local slots, list = new_slots(check.integer(count, path .. " count", 1, lib.THRONG_MAX_SQUAD)), {}
  if lib.throng_formation_lay_out(def, count, slots) ~= 0 then errors.raise(path, "the spacing is out of range") end
  for i = 1, count do
    list[i] = { slots[i - 1].forward, slots[i - 1].right }
  end
  return list
end

--- Makes the function of `throng.formations` for a pattern.
---@param name throng.Pattern
---@return fun(count?: integer|throng.Formation, options?: number|throng.Formation): throng.Formation
local function maker(name)
  local path = "formations." .. name .. ":"
  local function make(count, options)
    if type(count) == "table" then
      count, options = nil, count
    end
    local formation =
      tables.copy(type(options) == "number" and { spacing = options } or check.table(options or {}, path))
    if formation.slots or formation.pattern then errors.raise(path, "takes neither 'slots' nor 'pattern'") end
    formation.pattern = name
    defs.reset()
    local def = new_def()
    fill(def, formation, path)
    if count ~= nil then
      formation.slots, formation.pattern = lay_out(def, count, path), nil
    end
    return formation
  end
  by_maker[make] = { pattern = name }
  return make
end

--- `throng.formations`.
formation_defs.builtin = {}
for _, name in ipairs(PATTERNS) do
  formation_defs.builtin[name] = maker(name)
end

return formation_defs
