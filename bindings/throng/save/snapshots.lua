-- `save` and `restore`. C holds the simulation, and carries the scripts' state as its extra bytes.
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local faults = require "throng.scripting.faults"
local ffi = require "ffi"
local incidents = require "throng.agents.incidents"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local renames = require "throng.ffi.renames"
local renaming = require "throng.scene.renaming"
local saved_scripts = require "throng.save.saved_scripts"
local saved_things = require "throng.save.saved_things"
local saved_values = require "throng.save.saved_values"
local scene_timers = require "throng.scene.timers"
local scenes = require "throng.scene.scenes"
local squads = require "throng.agents.squads"

---@class throng.World
---@field _saved_squads table<integer, throng.Squad> weak: so that one that is disbanded comes back as the same object
local World = core.World

local SIGNATURE = "throng.lua\n" -- a C host's extra bytes are its own

local expect, is_table = saved_values.require, saved_values.is_table
local info = defs.output("ThrongSnapshotInfo")
local saved_bytes, saved_size = ffi.new("const void *[1]"), ffi.new("size_t[1]")
local byte_pointer = ffi.typeof("const uint8_t *")

table.insert(core.hooks.created, function(world)
  world._saved_code, world._saved_squads = {}, setmetatable({}, { __mode = "v" })
end)

-- ---- Saving ----

---@param world throng.World
---@param extra string
---@return string
local function save_with(world, extra)
  core.check(world, "world:save:", lib.throng_world_save(world._handle, extra, #extra, saved_bytes, saved_size))
  return ffi.string(saved_bytes[0], saved_size[0])
end

--- The whole world as a string: its agents, squads, things, timers, trees and `data`. Raises if some `data` holds
--- anything but plain values, tables, agents and squads.
---@return string
function World:save()
  core.enter(self, "world:save:")
  local root, labels, omitted = { data = self.data, agents = {}, squads = self._squads, timers = {} }, {}, {}
  labels[root] = "world"
  for id, agent in pairs(self._held) do
    if rawget(agent, "data") ~= nil then root.agents[id] = agent end
  end
  for id, squad in pairs(self._squads) do
    self._saved_squads[id] = squad
  end
  for _, timer in ipairs(self._timers) do
    root.timers[timer.name] = { ticks = timer.ticks, fired = timer.fired, after = timer.after, every = timer.every }
  end
  root.things, root.scripts = saved_things.save(self, labels), saved_scripts.save(self, labels, omitted)
  return save_with(self, SIGNATURE .. saved_values.encode(self, root, labels, omitted))
end

-- ---- Restoring ----

---@param world throng.World
---@param status integer
local function check_status(world, status)
  if status ~= 0 then error(ffi.string(lib.throng_world_error(world._handle)), 0) end
end

---@param world throng.World
---@param bytes string which `info` is about
---@return throng.Decoded
local function decode(world, bytes)
  local extra, size = ffi.cast(byte_pointer, info.extra), tonumber(info.extra_size) --[[@as integer]]
  if size < #SIGNATURE or ffi.string(extra, #SIGNATURE) ~= SIGNATURE then
    local root =
      { data = {}, squads = {}, timers = {}, things = {}, scripts = { serial = 0, listed = {}, parts = {}, uses = {} } }
    return { root = root, nodes = { root }, data = {} }
  end
  local offset = tonumber(extra - ffi.cast(byte_pointer, bytes)) + #SIGNATURE
  local find = core.uncompiled(function(is_agent, id, is_incident)
    if is_incident then return incidents.get(world, id) end
    if is_agent then return objects.get(world, id) end
    return world._squads[id] or world._saved_squads[id] or squads.new_object(world, id)
  end)
  return saved_values.decode(extra + #SIGNATURE, size - #SIGNATURE, offset, find)
end

--- Raises unless all of it can be put in place. Returns the events that its trees wait for.
---@param root table
---@return string[]
local function check(root)
  expect(is_table(root.squads) and is_table(root.timers), "the list of squads or of timers")
  for id, squad in pairs(root.squads) do
    expect(squads.is_squad(squad) and squad.id == id, "a squad")
  end
  for _, timer in pairs(root.timers) do
    expect(is_table(timer) and saved_values.is_count(timer.ticks), "a timer")
  end
  saved_things.check(root.things)
  return saved_scripts.check(root.scripts)
end

--- Raises, with the world as it was.
---@param world throng.World
---@param bytes string
---@param same_scene boolean
local function restore_c(world, bytes, same_scene)
  local way_back = not same_scene and save_with(world, "")
  check_status(world, lib.throng_world_restore(world._handle, bytes, #bytes))
  renames.clear(world)
  if not way_back then return end
  local ok, message = pcall(scenes.hand_to_c, world, world._scene)
  world._plan = nil
  if ok then return end
  check_status(world, lib.throng_world_restore(world._handle, way_back, #way_back))
  error("the scene does not fit the snapshot: " .. tostring(message), 0)
end

--- A `data` table stays the same table, since scripts keep it in their variables.
---@param world throng.World
---@param decoded throng.Decoded
local function restore_data(world, decoded)
  local kept, taken = {}, {}
  local function keep(old, fresh)
    if not (is_table(old) and is_table(fresh)) or kept[fresh] or taken[old] then return end
    kept[fresh], taken[old] = old, true
  end
  keep(world.data, decoded.root.data)
  for _, node in ipairs(decoded.nodes) do
    if getmetatable(node) then keep(rawget(node, "data"), decoded.data[node]) end
  end
  saved_values.move_into(decoded, kept)
  world.data = decoded.root.data

  for _, agent in pairs(world._agents) do
    rawset(agent, "data", nil)
  end
  for owner, data in pairs(decoded.data) do
    rawset(owner, "data", data)
  end
  world._squads = decoded.root.squads
  for id, agent in pairs(world._agents) do
    if rawget(agent, "data") ~= nil then objects.hold(agent) end
    if world._held[id] and not agent:alive() then objects.release(world, id) end
  end
end

---@param world throng.World
---@param decoded throng.Decoded
local function restore_scripts(world, decoded)
  local root = decoded.root
  local timers, things, scripts = root.timers, root.things, root.scripts
  world._tick = tonumber(lib.throng_world_tick(world._handle)) --[[@as integer]]
  world._restore_count = world._restore_count + 1
  world._removed_in_dispatch, world._event = nil, nil
  scene_timers.take_over(world._timers, timers)
  restore_data(world, decoded)
  saved_things.restore(world, things)
  saved_scripts.restore(world, scripts)
end

---@param world throng.World
---@param bytes any
---@return throng.Decoded
---@return string[] awaited
---@return boolean same_scene
local function read(world, bytes)
  if type(bytes) ~= "string" then error("expected the string of a snapshot, got " .. errors.describe(bytes), 0) end
  check_status(world, lib.throng_world_inspect_snapshot(world._handle, bytes, #bytes, info))
  local same_scene, decoded = info.same_scene, decode(world, bytes)
  return decoded, check(decoded.root), same_scene
end

---@param world throng.World
---@param names string[]
---@param change integer
local function listen(world, names, change)
  for _, name in ipairs(names) do
    events.listen(world, name, change)
  end
end

--- Puts the world back as `save` found it, and applies its current scene on top. Agents and squads keep their objects,
--- those born since are gone, and coroutines start from the top.
---@param bytes string
---@return true? ok
---@return string? message why it was refused, with the world untouched
function World:restore(bytes)
  core.enter(self, "world:restore:")
  local readable, decoded, awaited, same_scene = pcall(read, self, bytes)
  if not readable then return nil, "world:restore: " .. tostring(decoded) end
  -- C keeps track of who is in which area only while somebody listens.
  listen(self, awaited, 1)
  local ok, message = pcall(restore_c, self, bytes, same_scene)
  if ok then restore_scripts(self, decoded) end
  listen(self, awaited, -1)
  if not ok then return nil, "world:restore: " .. tostring(message) end
  renaming.report(self)
  events.dispatch(self)
  events.emit(self, "restored")
  faults.raise(self)
  return true
end
