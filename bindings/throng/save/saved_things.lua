-- What calls have said of things, in a snapshot. C has the things themselves; these are the tables that the next call
-- changes, with their `data`.
local builtins = require "throng.scene.builtins"
local defs = require "throng.ffi.defs"
local renames = require "throng.ffi.renames"
local saved_values = require "throng.save.saved_values"

local saved_things = {}

local expect, is_table = saved_values.require, saved_values.is_table

---@param entry? table
---@return table?
local function without_code(entry)
  if not entry then return nil end
  local copy = {}
  for key, value in pairs(entry) do
    copy[key] = builtins.plain(value)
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
---@return table
function saved_things.save(world, labels)
  local saved = {}
  for sort, made in pairs(world._made) do
    for name, entry in pairs(made) do
      local scene = declared(world, sort, name)
      -- What is loaded no longer counts as built in, so its lengths must be in the scene's units by then.
      local in_units = sort == "kind" and builtins.in_units(entry, world._meter) or entry
      local own = { made = without_code(in_units), scene = without_code(scene) }
      own.own_script = entry.script and not defs.same(entry.script, scene and scene.script) or nil
      if own.own_script then world._saved_code[sort .. " " .. name] = entry.script end
      labels[own.made], labels[own.scene or own] = sort .. "s." .. name, sort .. "s." .. name
      saved[sort] = saved[sort] or {}
      saved[sort][name] = own
    end
  end
  return saved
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
function saved_things.restore(world, saved)
  for sort, old in pairs(world._made) do
    local made = {}
    renames.move(world, sort, saved[sort] or {})
    for name, own in pairs(saved[sort] or {}) do
      local scene, entry = declared(world, sort, name), own.made
      renames.rewrite(world, entry)
      if entry.script then
        local given = own.own_script and (world._saved_code[sort .. " " .. name] or (old[name] or {}).script)
        entry.script = given or (scene and scene.script)
      end
      if not scene or defs.same(without_code(scene), own.scene) then made[name] = entry end
    end
    world._made[sort] = made
  end
end

return saved_things
