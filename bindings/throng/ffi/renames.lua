-- What the last scene that C took has renamed, for the modules that keep names of their own.
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local lib = require "throng.ffi.library"

local renames = {}

---@class throng.World
---@field _renames table<string, table<string, string>> new names by old, for each sort and for "place" and "behavior"
---@field _unclear_renames { sort: string, name: string }[] kinds and spawners that have left agents behind

local IS_PLACE = { goal = true, area = true, path = true }

local info = defs.output("ThrongRenameInfo")

---@param world throng.World
function renames.clear(world)
  world._renames, world._unclear_renames = {}, {}
end

---@param world throng.World
---@param sort string
---@param from string
---@param to string
local function add(world, sort, from, to)
  world._renames[sort] = world._renames[sort] or {}
  world._renames[sort][from] = to
end

---@param kind string
---@return string name of the behaviour that a scene's kind gives in place
local function behavior_in(kind) return errors.join(errors.join("kinds", kind), "behavior") end

--- Once C has accepted a scene.
---@param world throng.World
function renames.take(world)
  renames.clear(world)
  for index = 0, lib.throng_world_rename_count(world._handle) - 1 do
    core.check(world, "", lib.throng_world_rename_at(world._handle, index, info))
    local sort, to = enums.thing.names[tonumber(info.thing)], defs.read_name(info.to)
    local from = defs.read_name(info.from) --[[@as string]]
    if to then
      add(world, sort, from, to)
      if IS_PLACE[sort] and not core.find_thing(world, lib.THRONG_THING_GOAL, from) then
        add(world, "place", from, to)
      end
      if sort == "kind" then add(world, "behavior", behavior_in(from), behavior_in(to)) end
    else
      table.insert(world._unclear_renames, { sort = sort, name = from })
    end
  end
end

--- What something is called now. Any other value is returned as it is.
---@generic T
---@param world throng.World
---@param sort string
---@param name T
---@return T
function renames.of(world, sort, name)
  local named = world._renames[sort]
  return named and named[name] or name
end

--- Moves the items of a table by name to their new names.
---@param world throng.World
---@param sort string
---@param by_name table<string, any>
function renames.move(world, sort, by_name)
  for from, to in pairs(world._renames[sort] or {}) do
    if by_name[from] ~= nil then
      by_name[to], by_name[from] = by_name[from], nil
    end
  end
end

--- The keys of kinds and spawners under which names stand, and their sorts. False holds none.
local NAMING_KEYS = {
  kind = "kind",
  kinds = "kind",
  flockmates = "kind",
  district = "district",
  areas = "area",
  avoid_areas = "area",
  follow = "path",
  at = "place",
  enter = "place",
  goal = "place",
  routine = "place",
  steering = "place",
  mixer = false,
  priorities = false,
  side = false,
  type = false,
}

---@param world throng.World
---@param items table
---@param sort? string of the names in it
local function rename_within(world, items, sort)
  for key, item in pairs(items) do
    local own = NAMING_KEYS[key]
    if own == nil then own = sort end
    if own and type(item) == "table" and not getmetatable(item) then
      rename_within(world, item, own)
      if key == "visit" then renames.move(world, own, item) end
    elseif own then
      items[key] = renames.of(world, own, item)
    end
  end
end

--- Puts the new names into the binding's own copy of a thing's table.
---@param world throng.World
---@param entry table
function renames.rewrite(world, entry)
  if next(world._renames) then rename_within(world, entry) end
end

return renames
