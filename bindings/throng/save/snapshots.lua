-- `save`, `restore` and `hash`. C holds the simulation, and carries the scripts' state as its extra bytes.
local bit = require "bit"
local code_reader = require "throng.save.code_reader"
local code_writer = require "throng.save.code_writer"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local faults = require "throng.scripting.faults"
local ffi = require "ffi"
local format1 = require "throng.save.format1"
local lib = require "throng.ffi.library"
local listeners = require "throng.scripting.listeners"
local renames = require "throng.ffi.renames"
local renaming = require "throng.scene.renaming"
local restored_scripts = require "throng.save.restored_scripts"
local saved_data = require "throng.save.saved_data"
local saved_handlers = require "throng.save.saved_handlers"
local saved_playbacks = require "throng.save.saved_playbacks"
local saved_roots = require "throng.save.saved_roots"
local saved_scripts = require "throng.save.saved_scripts"
local saved_tasks = require "throng.save.saved_tasks"
local saved_things = require "throng.save.saved_things"
local scenes = require "throng.scene.scenes"
local scripts = require "throng.scripting.scripts"
local tasks = require "throng.scripting.tasks"
local value_reader = require "throng.save.value_reader"
local value_writer = require "throng.save.value_writer"

---@class throng.World
local World = core.World

local SIGNATURE = "throng.lua 2\n" -- a C host's extra bytes are its own

local info = defs.output("ThrongSnapshotInfo")
local saved_bytes, saved_size = ffi.new("const void *[1]"), ffi.new("size_t[1]")
local byte_pointer = ffi.typeof("const uint8_t *")

-- ---- Saving ----

---@param world throng.World
---@param extra any
---@param size integer
---@return string
local function save_with(world, extra, size)
  core.check(world, "world:save:", lib.throng_world_save(world._handle, extra, size, saved_bytes, saved_size))
  return ffi.string(saved_bytes[0], saved_size[0])
end

--- Writes all of the scripts' state. Raises at what cannot be saved, unless it is for the hash.
---@param world throng.World
---@param in_hand? throng.TasksInHand none for the hash
---@return any bytes
---@return integer size
local function write(world, in_hand)
  local writer, running = value_writer.new(world, not in_hand), in_hand and in_hand.script
  local things = saved_data.put(writer)
  code_writer.begin(writer)
  writer.running = running and { [running] = in_hand and in_hand.frames } or {}
  saved_things.put_scripts(writer, things)
  saved_scripts.put(writer, running and running.stopped and running or nil)
  saved_handlers.put(writer)
  if in_hand then saved_tasks.put(writer, in_hand) end
  saved_playbacks.put(writer)
  return writer:finish(SIGNATURE)
end

--- On the host's stack.
---@param world throng.World
---@param thread? thread of the behaviour that is running
---@return string
local function save(world, thread)
  local in_hand = saved_tasks.capture(world, thread)
  saved_roots.count_save(world)
  local extra, size = write(world, in_hand)
  lib.throng_world_set_unhandled_events(world._handle, events.unhandled(world))
  local bytes = save_with(world, extra, size)
  lib.throng_world_set_unhandled_events(world._handle, 0)
  saved_tasks.note_save(world, bytes)
  return bytes
end

--- The whole world as a string.
---
--- That is its agents, squads, things, timers, scripts and `data`. It raises if some `data` holds anything but plain
--- values, tables and throng's objects, or if a script could not be resumed.
---@return string
function World:save()
  core.enter(self, "world:save:")
  local running = saved_tasks.running_function(self)
  if not running or running.thread ~= coroutine.running() then return save(self) end
  local ok, result
  scripts.step_aside(core.uncompiled(function(thread)
    ok, result = pcall(save, self, thread)
  end))
  if not ok then error(result, 0) end
  return result
end

--- 16 hex digits that are equal for equal runs.
---
--- That holds at any thread count and frame rate. It covers all that `save` does.
---@return string hash 16 hex digits
function World:hash()
  local crowd = lib.throng_world_hash(core.enter(self, "world:hash:"))
  return bit.tohex(bit.bxor(crowd, lib.throng_hash_bytes(write(self))))
end

-- ---- Restoring ----

--- The scripts' state, read and checked, and not yet in place.
---@class throng.Snapshot
---@field same_scene boolean
---@field data throng.SavedData
---@field given_scripts throng.GivenScripts
---@field scripts throng.SavedScripts
---@field past_scenes? throng.Root[]
---@field handlers? throng.SavedHandlers
---@field unfinished? throng.SavedTask
---@field playbacks? throng.SavedPlayback[]
---@field scriptless? table<string, string[]> see `saved_things.restore`

---@param world throng.World
---@param status integer
local function check_status(world, status)
  if status ~= 0 then error(ffi.string(lib.throng_world_error(world._handle)), 0) end
end

--- What follows a signature in the extra bytes that `info` has, if they begin with it.
---@param signature string
---@return any? bytes
---@return integer size
local function extra_after(signature)
  local extra, size = ffi.cast(byte_pointer, info.extra), tonumber(info.extra_size) --[[@as integer]]
  if size < #signature or ffi.string(extra, #signature) ~= signature then return nil, 0 end
  return extra + #signature, size - #signature
end

--- Raises unless all of it can be put in place.
---@param world throng.World
---@param bytes any
---@return throng.Snapshot
local function read(world, bytes)
  if type(bytes) ~= "string" then error("expected the string of a snapshot, got " .. errors.describe(bytes), 0) end
  check_status(world, lib.throng_world_inspect_snapshot(world._handle, bytes, #bytes, info))
  local snapshot, extra, size = { same_scene = info.same_scene, given_scripts = {} }, extra_after(SIGNATURE)
  if extra then
    local reader = value_reader.new(world, extra, size)
    snapshot.data = saved_data.get(reader)
    code_reader.begin(reader)
    snapshot.given_scripts = saved_things.get_scripts(reader, snapshot.data.root.things)
    snapshot.scripts = saved_scripts.get(reader, snapshot.same_scene)
    snapshot.handlers = saved_handlers.get(reader, snapshot.scripts.awaited)
    snapshot.unfinished = saved_tasks.get(reader, snapshot.scripts, bytes)
    snapshot.playbacks = saved_playbacks.get(reader)
    code_reader.finish_all(reader)
    snapshot.past_scenes = reader.past_scenes
    return snapshot
  end
  extra, size = extra_after(format1.SIGNATURE)
  local empty = { data = {}, squads = {}, timers = {}, things = {} }
  snapshot.data =
    saved_data.check(world, extra and format1.decode(world, extra, size) or { queue = { empty }, data = {} })
  snapshot.scripts = extra and format1.scripts(world, snapshot.data.root.scripts)
    or saved_scripts.new_plan({ serial = 0, ready = {}, woken = {} }, 0)
  return snapshot
end

--- Raises, with the world as it was.
---@param world throng.World
---@param bytes string
---@param same_scene boolean
local function restore_c(world, bytes, same_scene)
  local way_back = not same_scene and save_with(world, "", 0)
  check_status(world, lib.throng_world_restore(world._handle, bytes, #bytes))
  renames.clear(world)
  if not way_back then return end
  local ok, message = pcall(scenes.hand_to_c, world, world._scene)
  world._plan = nil
  if ok then return end
  check_status(world, lib.throng_world_restore(world._handle, way_back, #way_back))
  error("the scene does not fit the snapshot: " .. tostring(message), 0)
end

---@param world throng.World
---@param snapshot throng.Snapshot
local function restore_scripts(world, snapshot)
  local unfinished, things = snapshot.unfinished, snapshot.data.root.things
  world._tick = tonumber(lib.throng_world_tick(world._handle)) --[[@as integer]]
  world._restore_count, world._restored_scenes = world._restore_count + 1, snapshot.past_scenes or {}
  world._removed_in_dispatch, world._event, world._restarted, world._unfinished = nil, nil, nil, unfinished
  if unfinished then unfinished.decoded = snapshot.data end -- with the `data` of those whose `removed` is still to come
  saved_data.restore(world, snapshot.data)
  snapshot.scriptless = saved_things.restore(world, things, snapshot.given_scripts)
  restored_scripts.install(
    world,
    snapshot.scripts,
    world._tick + (unfinished and unfinished.before_behaviors and 0 or 1)
  )
  saved_handlers.restore(world, snapshot.handlers, snapshot.same_scene)
  if snapshot.playbacks then saved_playbacks.restore(world, snapshot.playbacks) end
end

---@param world throng.World
---@param names string[]
---@param change integer
local function listen(world, names, change)
  for _, name in ipairs(names) do
    listeners.count(world, name, change)
  end
end

--- Puts the world back as `save` found it, and applies its current scene on top.
---
--- Agents and squads keep their objects, those born since are gone, and scripts go on where they were.
---@param bytes string
---@return true? ok
---@return string? message why it was refused, with the world untouched
function World:restore(bytes)
  core.enter(self, "world:restore:")
  local readable, snapshot = pcall(read, self, bytes)
  if not readable then return nil, "world:restore: " .. tostring(snapshot) end
  -- C keeps track of who is in which area only while somebody listens.
  listen(self, snapshot.scripts.awaited, 1)
  local ok, message = pcall(restore_c, self, bytes, snapshot.same_scene)
  if ok then restore_scripts(self, snapshot) end
  listen(self, snapshot.scripts.awaited, -1)
  if not ok then return nil, "world:restore: " .. tostring(message) end
  renaming.finish(self)
  saved_things.unscript(self, snapshot.scriptless)
  events.dispatch(self)
  scripts.emit_restarts(self)
  events.emit(self, "restored")
  if self._task_count == 0 and self._unfinished then tasks.resume_unfinished(self) end
  faults.raise(self)
  return true
end
