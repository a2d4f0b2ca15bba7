-- What calls have said of things, in a snapshot. C has the things themselves; these are the tables that the next call
-- changes, with their `data`.
local builtins = require "throng.scene.builtins"
local code_reader = require "throng.save.code_reader"
local errors = require "throng.checks.errors"
local faults = require "throng.scripting.faults"
local renames = require "throng.ffi.renames"
local saved_roots = require "throng.save.saved_roots"
local saved_values = require "throng.save.saved_values"
local tables = require "throng.tables"
local thing_scripts = require "throng.agents.thing_scripts"
local things = require "throng.scene.things"

local saved_things = {}

local expect, is_table = saved_values.expect, saved_values.is_table

---@param entry? table
---@return table?
local function without_code(entry)
  if not entry then return nil end
  local copy = {}
  for key, value in pairs(entry) do
    copy[key] = tables.copy(builtins.plain(value)) -- so that equal things give equal bytes, whatever they share
  end
  if copy.script then copy.script = true end
  if copy.behavior and type(copy.behavior) ~= "string" then copy.behavior = true end
  return copy
end

---@param world throng.World
---@param sort string
---@param name string
---@return table?
local function declared(world, sort, name) return (world._declared[sort] or {})[name] end

---@param world throng.World
---@param labels table<table, string>
---@param hashing boolean of which C has all but `data` and scripts
---@return table
function saved_things.save(world, labels, hashing)
  local saved = {}
  for sort, made in pairs(world._made) do
    for name, entry in pairs(made) do
      local scene = declared(world, sort, name)
      -- What is loaded no longer counts as built in, so its lengths must be in the scene's units by then.
      local in_units = sort == "kind" and builtins.in_units(entry, world._meter) or entry
      local own = hashing and { made = { data = tables.copy(entry.data) } }
        or { made = without_code(in_units), scene = without_code(scene) }
      own.own_script = entry.script and not tables.same(entry.script, scene and scene.script) or nil
      labels[own.made], labels[own.scene or own] = sort .. "s." .. name, sort .. "s." .. name
      if not hashing or own.own_script or not tables.same(entry.data, scene and scene.data) then
        saved[sort] = saved[sort] or {}
        saved[sort][name] = own
      end
    end
  end
  return saved
end

--- The names of the things of one sort whose scripts were given by calls, in order.
---@param named? table<string, table>
---@return string[]
local function with_own_scripts(named)
  local names = {}
  for name, own in pairs(named or {}) do
    if own.own_script then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---@param writer throng.Encoder
---@param saved table what `save` gave
function saved_things.put_scripts(writer, saved)
  for _, runner in ipairs(thing_scripts) do
    for _, name in ipairs(with_own_scripts(saved[runner.sort])) do
      local root = runner:root(writer.world, name) --[[@as throng.Root]]
      writer.root = root.giver or root
      saved_roots.put(writer, root)
      writer:drain()
      if writer.refusal and not writer.hashing then
        errors.raise("world:save:", "%s, given by a call, holds %s", runner:script_name(name), writer.refusal.what)
      end
    end
  end
  writer.root, writer.refusal = nil, nil
end

---@alias throng.GivenScripts table<string, table<string, throng.Root>> by sort and name

---@param reader throng.Decoder
---@param saved table that has been checked
---@return throng.GivenScripts
function saved_things.get_scripts(reader, saved)
  local given = {}
  for _, runner in ipairs(thing_scripts) do
    given[runner.sort] = {}
    for _, name in ipairs(with_own_scripts(saved[runner.sort])) do
      local first = reader.node_count + 1
      local source = saved_roots.get(reader)
      if not code_reader.finish(reader, first) then source.root = nil end
      given[runner.sort][name] = source.root and source.root.behavior and source.root
    end
  end
  return given
end

--- Raises unless `restore` can take it.
---@param saved any
function saved_things.check(saved)
  expect(is_table(saved), "the list of things")
  for _, named in pairs(saved) do
    expect(is_table(named), "the list of things")
    for name, own in pairs(named) do
      expect(type(name) == "string" and is_table(own) and is_table(own.made), "a thing")
    end
  end
end

--- As in a reload, a scene that has changed its mind about a thing overrules the calls that changed it.
---@param world throng.World
---@param saved table that has been checked
---@param given throng.GivenScripts
---@return table<string, string[]> scriptless by sort: the things that have lost their scripts
function saved_things.restore(world, saved, given)
  local scriptless = {}
  for sort, old in pairs(world._made) do
    local made, roots, names = {}, given[sort] or {}, {}
    renames.move(world, sort, roots)
    renames.move(world, sort, saved[sort] or {})
    for name, own in pairs(saved[sort] or {}) do
      local scene, entry = declared(world, sort, name), own.made
      renames.rewrite(world, entry)
      local had_script = entry.script
      if had_script then
        local root = own.own_script and roots[name] or nil
        local script = root and root.behavior or own.own_script and (old[name] or {}).script
        entry.script, world._thing_roots[entry] = script or (scene and scene.script), root
        if own.own_script and not script then
          local message = "world:restore: %ss.%s.script was given by a call, and this world does not have it"
          faults.warn(world, message:format(sort, name))
        end
      end
      if not scene or tables.same(without_code(scene), own.scene) then made[name] = entry end
      if had_script and made[name] and not entry.script then names[#names + 1] = name end
    end
    table.sort(names)
    world._made[sort], scriptless[sort] = made, names
  end
  return scriptless
end

--- Makes plain goals and links of them, whose turns would otherwise take no time. Handlers may run.
---@param world throng.World
---@param scriptless table<string, string[]> what `restore` gave
function saved_things.unscript(world, scriptless)
  for _, runner in ipairs(thing_scripts) do
    for _, name in ipairs(scriptless[runner.sort]) do
      local ok, message = pcall(things.set, world, runner.sort, name, { script = false })
      if not ok then faults.warn(world, "world:restore: " .. tostring(message)) end
    end
  end
end

return saved_things
