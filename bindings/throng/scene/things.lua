-- Obstacles, areas, goals, kinds and spawners: as a scene declares them, and as calls add, change and remove them.
local builtins = require "throng.scene.builtins"
local check = require "throng.checks.check"
local columns = require "throng.scene.columns"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local load = require "throng.scene.load"
local places = require "throng.scene.places"
local renames = require "throng.ffi.renames"
local scenes = require "throng.scene.scenes"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"
local tables = require "throng.tables"
local traits = require "throng.scene.traits"

local things = {}

---@class throng.Obstacle: throng.OnFloor
---@field shape? throng.Shapes
---@field open? boolean one with a name is a door, and starts shut without this
---@field debounce? number seconds from a change until flow fields follow it; 2 by default
---@field transparent? boolean it stops feet but not sight, shots, scares or spectacles, as water or a fence does
---@field passable? throng.Passable|boolean while it is shut, ways still lead through it, and people wait before it. It
--- is true, or a table

---@class throng.Passable
---@field cost? number how much longer such a way counts as; 20 m by default
---@field by? string|string[] only for those with one of these tags

---@class throng.Area: throng.OnFloor
---@field shape? throng.Shapes
---@field cost? number of a metre here, against 1 elsewhere: 0.1 to 100. By default it is 1 / `speed`, so that ways take
--- the quickest ground
---@field speed? number multiplies the pace here, as mud or water does: 0.05 to 4
---@field direction? number[]|false `{ dx, dy }`: nobody crosses it against that direction
---@field carry? number[]|false `{ vx, vy }`: the ground moves, as a moving walkway does

---@class throng.Goal: throng.OnFloor
---@field shape? throng.Shapes
---@field crowd_aware? boolean|number the ways to it shun jams and counterflow, with this weight; true is 1

---@class throng.Spawner: throng.OnFloor
---@field kind? string as for `world:spawn`
---@field at? throng.Place a place
---@field enter? throng.Place|false where replacements appear, once `count` has been reached
---@field goal? throng.Place|false as for `world:spawn`
---@field count? integer a population that is kept up
---@field burst? throng.Range in place of `count`: so many at a time, not replaced. It may be a range
---@field every? throng.Range seconds between bursts, or a range
---@field after? number seconds before it starts
---@field rate? number most agents a second; by default `count` fills in 2 s and a burst within 1 s, at 10 or more
---@field tier? throng.Tier as for `world:spawn`
---@field enabled? boolean false pauses it
---@field prefill? boolean place the first `count` at once, so that the scene opens on a full crowd

---@class throng.Scene
---@field obstacles? table<integer|string, throng.Shapes|throng.Obstacle> by name, as described below
---@field areas? table<string, throng.Shapes|throng.Area> by name, as described below
---@field goals? table<string, throng.Shapes|throng.Goal> by name, as described below
---@field kinds? table<string, throng.Kind> by name, as described below
---@field spawners? table<string, throng.Spawner> by name, as described below

---@class throng.World
---@field _declared table<string, table<string, table>> the scene's things, by sort and name
---@field _made table<string, table<string, table>> those that calls made or changed
local World = core.World

---@class throng.Sort
---@field read? throng.Reader fills one def from its table; by default through its schema in `things.keys`
---@field shaped? boolean a bare shape stands for `{ shape = ... }`
---@field nameless? boolean a scene may list some without names
---@field inherit? fun(old: table, changes: table, info: any) readies the old table for a call's changes
---@field in_units? fun(entry: table, meter: number): table readies a scene's entry to be read and kept
---@field find? fun(world: throng.World, name: string): any its state, for a sort that is no ThrongThing
---@field remove? fun(handle: any, name: string): integer likewise
---@field new_def? fun(count?: integer): any

---@type table<string, throng.Sort>
local sorts = {}

local LEAST_COST, MOST_COST = 0.1, 100 -- of an area

--- The keys of anything that has a shape on a floor.
---@return throng.Schema
function things.shaped_keys() return places.add_floor_keys(schema.new():add("shape", shapes.write)) end

--- Reads two numbers into the fields that end in _x and _y.
---@param field string
---@return throng.Reader
local function vector_reader(field)
  return function(def, value, path)
    if value == false then return end
    def[field .. "_x"], def[field .. "_y"] = places.vector(value, path)
  end
end

--- The cost follows it, so that ways take the quickest ground. `cost` is read later, and has the last word.
---@type throng.Reader
local function read_speed(def, speed, path)
  def.speed = check.positive(speed, path)
  def.cost = math.min(math.max(1 / speed, LEAST_COST), MOST_COST)
end

---@param value any
---@param path string
---@return number
local function weight_or_switch(value, path)
  if type(value) == "boolean" then return value and 1 or 0 end
  if type(value) ~= "number" then errors.expected(path, "true, false or a weight", value) end
  return value
end

local passable_keys = schema.new():field("cost", check.not_negative):field("by", defs.names)

---@type throng.Reader
local function read_passable(def, value, path)
  if type(value) == "table" then
    passable_keys:read(def, value, path)
  elseif type(value) ~= "boolean" then
    errors.expected(path, "true, false or { cost = ..., by = ... }", value)
  end
  def.passable = value ~= false
end

--- Reads a number into that field, or a range into it and the one for its high end.
---@param field string
---@param checker fun(value: any, path: string): number
---@return throng.Reader
local function range_reader(field, checker)
  return function(def, value, path)
    local low, high = value, 0
    if type(value) == "table" then
      low, high = check.range(value, path)
    end
    def[field], def[field .. "_high"] = checker(low, path), checker(high, path)
  end
end

--- Their readers fill the def of that sort.
things.keys = {
  obstacle = things
    .shaped_keys()
    :require("shape")
    :field("open", check.boolean)
    :field("debounce", check.not_negative)
    :field("transparent", check.boolean)
    :add("passable", read_passable),
  area = things
    .shaped_keys()
    :require("shape")
    :add("speed", read_speed)
    :field("cost", check.positive)
    :add("direction", vector_reader("direction"))
    :add("carry", vector_reader("carry")),
  goal = things.shaped_keys():field("crowd_aware", weight_or_switch),
  spawner = places
    .add_floor_keys(schema.new())
    :field("kind", defs.name)
    :add("at", places.reader("at"))
    :add("enter", places.reader("enter"))
    :add("goal", places.reader("goal"))
    :field("count", check.integer)
    :add("burst", range_reader("burst", check.integer))
    :add("every", range_reader("every", check.not_negative))
    :field("after", check.not_negative)
    :field("rate", check.not_negative)
    :field("tier", enums.tier.value)
    :field("enabled", check.boolean)
    :field("prefill", check.boolean)
    :require("at"),
}

---@param sort throng.Sort
---@param value any
---@param path string
---@return table
local function long_form(sort, value, path)
  if not sort.shaped then return check.table(value, path) end
  if shapes.is_shapes(value) then return { shape = value } end
  if type(value) ~= "table" or value[1] ~= nil then errors.expected(path, "a shape or { shape = ... }", value) end
  return value
end

--- Before they are read, which may take long.
---@param count integer
---@param most integer
---@param path string
function things.check_count(count, most, path)
  if count > most then errors.raise(path, "a world holds at most %d, not %d", most, count) end
end

--- Reading millions takes many seconds, so they are counted first. Each shape of a list counts.
---@param obstacles any the scene's
---@param others integer how many the level has besides
---@param path string
function things.check_obstacle_count(obstacles, others, path)
  local count = others
  for _, entry in pairs(type(obstacles) == "table" and obstacles or {}) do
    local list = type(entry) == "table" and (entry.shape or entry)
    count = count + math.max(type(list) == "table" and #list or 0, 1)
  end
  things.check_count(count, lib.THRONG_MAX_OBSTACLES, path)
end

--- The numbered entries in order, then the named ones.
---@param sort throng.Sort
---@param entries any
---@param path string
---@return (integer|string)[]
local function entry_keys(sort, entries, path)
  if shapes.is_shape(entries) then errors.raise(path, "expected a table of shapes, got one shape") end
  if not sort.nameless then return check.sorted_names(entries, path) end
  things.check_obstacle_count(entries, 0, path)
  local keys, named = {}, {}
  for key in pairs(check.table(entries, path)) do
    if type(key) == "number" then
      keys[#keys + 1] = key
    else
      named[key] = true
    end
  end
  table.sort(keys)
  for _, name in ipairs(check.sorted_names(named, path)) do
    keys[#keys + 1] = name
  end
  return keys
end

--- Adds the scene key for a sort: "goal" gives `goals`, which fills `goals` and `goal_count` of the scene's def.
---@param name string
---@param sort throng.Sort
function things.add_sort(name, sort)
  sorts[name], sort.new_def = sort, defs.maker(name)
  sort.read = sort.read or function(def, entry, path, world) things.keys[name]:read(def, entry, path, world) end
  scenes.keys:add(name .. "s", function(plan, entries, path, world)
    local keys, declared = entry_keys(sort, entries, path), {}
    local array = sort.new_def(#keys)
    for i, key in ipairs(keys) do
      local entry_path = errors.join(path, key)
      local entry = long_form(sort, entries[key], entry_path)
      if sort.in_units then entry = sort.in_units(entry, plan.def.meter) end
      sort.read(array[i - 1], entry, entry_path, world)
      if type(key) == "string" then
        array[i - 1].name, declared[key] = defs.name(key, path), tables.copy(entry)
      end
    end
    plan.def[name .. "s"], plan.def[name .. "_count"], plan.declared[name] = array, #keys, declared
  end)
end

things.add_sort("obstacle", {
  shaped = true,
  nameless = true,
  inherit = function(old, _, info) old.open = info.open end,
})
things.add_sort("area", { shaped = true })
things.add_sort("goal", {
  shaped = true,
  read = function(def, entry, path, world)
    things.keys.goal:read(def, entry, path, world)
    if entry.shape == nil and def.spot_count == 0 then errors.raise(errors.join(path, "shape"), "is missing") end
  end,
})
things.add_sort("kind", {
  read = function(def, entry, path, world)
    local kind = traits.new_def()
    traits.keys:read(kind, entry, path, world)
    columns.write(kind, columns.names(world).list, entry, path)
    def.traits = kind
  end,
  in_units = builtins.in_units,
})
things.add_sort("spawner", {
  read = function(def, entry, path, world)
    things.keys.spawner:read(def, entry, path, world)
    load.spawner(world, def, entry.tier)
  end,
  inherit = function(old, changes)
    if changes.burst then old.count = nil end
    if changes.count then
      old.burst, old.every = nil, nil
    end
  end,
})

table.insert(core.hooks.created, function(world)
  world._made, world._declared = {}, {}
  for name in pairs(sorts) do
    world._made[name] = {}
  end
end)

-- As in C, a scene that changes its mind about a thing overrules the calls that changed it.
table.insert(core.hooks.applied, function(world, plan)
  for sort_name, made in pairs(world._made) do
    local declared, before = plan.declared[sort_name] or {}, world._declared[sort_name] or {}
    renames.move(world, sort_name, made)
    renames.move(world, sort_name, before)
    for _, entry in pairs(made) do
      renames.rewrite(world, entry)
    end
    for name, entry in pairs(declared) do
      if made[name] and not tables.same(entry, before[name]) then made[name] = nil end
    end
  end
  world._declared = plan.declared
end)

--- The table that last defined a thing, be it the scene's or a call's.
---@param world throng.World
---@param sort_name string
---@param name string
---@return table?
function things.entry(world, sort_name, name)
  return world._made[sort_name][name] or (world._declared[sort_name] or {})[name]
end

--- What C says of a thing, if there is one of that name. It lasts until the next look-up.
---@param world throng.World
---@param sort_name any
---@param name string
---@param path string
---@return any? info a ThrongThingInfo, or a link's def
function things.info(world, sort_name, name, path)
  local find = sorts[sort_name] and sorts[sort_name].find
  if find then return find(world, name) end
  return core.find_thing(world, enums.thing.value(sort_name, path), name)
end

--- Looks for a name in each sort in turn, and raises if none has it.
---@param world throng.World
---@param path string
---@param name any
---@param sort_names string[]
---@param noun string for the message
---@return any info see `things.info`
---@return string sort_name
function things.find(world, path, name, sort_names, noun)
  core.enter(world, path)
  check.name(name, path)
  for _, sort_name in ipairs(sort_names) do
    local info = things.info(world, sort_name, name, path)
    if info then return info, sort_name end
  end
  local choices = {}
  for _, sort_name in ipairs(sort_names) do
    for _, known in ipairs(world:names(sort_name)) do
      choices[#choices + 1] = known
    end
  end
  ---@diagnostic disable-next-line: missing-return
  errors.raise(path, "no %s is named %s%s", noun, errors.describe(name), errors.suggestion(name, choices))
end

--- A copy of a thing's `data`, if it has any.
---@param world throng.World
---@param sort_name string
---@param name? string
---@return table?
function things.data(world, sort_name, name)
  local entry = name and things.entry(world, sort_name, name)
  return entry and tables.copy(entry.data)
end

--- An entry with the keys of another on top, and those of its `data` likewise.
---@param sort_name string
---@param old? table
---@param value any an entry, or a bare shape
---@param path string
---@param info? any the state of the thing, if it is in a world
---@return table
function things.overlay(sort_name, old, value, path, info)
  local sort, entry = sorts[sort_name], {}
  local changes = long_form(sort, value, path)
  for key, item in pairs(old or {}) do
    entry[key] = item
  end
  if changes.z then entry.floor = nil end -- which would have the last word
  if old and sort.inherit then sort.inherit(entry, changes, info or old) end
  local data = type(changes.data) == "table" and tables.copy(entry.data)
  for key, item in pairs(changes) do
    entry[key] = tables.copy(item)
  end
  for key, item in pairs(data or {}) do
    if entry.data[key] == nil then entry.data[key] = item end
  end
  return entry
end

--- By sort: what is called with the world and the name, once a call has added or changed a thing.
---@type table<string, fun(world: throng.World, name: string)>
things.after_set = {}

--- Adds, changes or removes one thing: the body of `world:goal` and its like.
---@param world throng.World
---@param sort_name string
---@param name any
---@param value any
function things.set(world, sort_name, name, value)
  local call, sort = "world:" .. sort_name .. ":", sorts[sort_name]
  local handle = core.enter(world, call)
  local path = errors.join(call, check.name(name, errors.join(call, "name")))
  local entry
  if value == false and sort.remove then
    core.check(world, call, sort.remove(handle, name))
  elseif value == false then
    core.check(world, call, lib.throng_world_remove_thing(handle, enums.thing.value(sort_name, ""), name))
  else
    local def, info = sort.new_def(), things.info(world, sort_name, name, call)
    entry = things.overlay(sort_name, info and things.entry(world, sort_name, name), value, path, info)
    sort.read(def, entry, path, world)
    def.name = defs.name(name, path)
    core.check(world, call, lib["throng_world_set_" .. sort_name](handle, def))
  end
  world._made[sort_name][name] = entry
  if entry and things.after_set[sort_name] then things.after_set[sort_name](world, name) end
  events.flush(world)
end

--- Adds it, changes the given keys of it, or with `false` removes it.
---@param name string
---@param obstacle throng.Shapes|throng.Obstacle|false
function World:obstacle(name, obstacle) things.set(self, "obstacle", name, obstacle) end

--- Adds it, changes the given keys of it, or with `false` removes it.
---@param name string
---@param area throng.Shapes|throng.Area|false
function World:area(name, area) things.set(self, "area", name, area) end

--- Adds it, changes the given keys of it, or with `false` removes it.
---@param name string
---@param goal throng.Shapes|throng.Goal|false
function World:goal(name, goal) things.set(self, "goal", name, goal) end

--- Adds it, changes the given keys of it, or with `false` removes it.
---@param name string
---@param spawner throng.Spawner|false
function World:spawner(name, spawner) things.set(self, "spawner", name, spawner) end

return things
