-- A world's life: made from a scene, given new ones, closed.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local faults = require "throng.scripting.faults"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local new_table = require "table.new"
local renaming = require "throng.scene.renaming"
local roots = require "throng.scripting.roots"
local scene_files = require "throng.scene_files"
local scenes = require "throng.scene.scenes"
local schema = require "throng.checks.schema"
local scripts = require "throng.scripting.scripts"
local watchdog = require "throng.scripting.watchdog"

local worlds = {}

local WORLD_FIELDS = 128

---@class throng.World
local World = core.World

---@class throng.Options
---@field threads? integer the caller's included; by default one for each core, up to 8
---@field seed? integer in place of the scene's
---@field simd? throng.Simd "scalar", "sse2", "avx2", "avx512", "neon" or, by default, "best". All give the same bits
---@field host_def? lightuserdata|ffi.cdata* points to a C host's `ThrongWorldDef`, for its threads, allocator and job
--- system
---@field pipelined? boolean leave the last tick of an `update` running while the game draws
---@field on_error? fun(message: string, world: throng.World) takes the errors of scripts, which are otherwise raised
---@field watch? boolean reload when the scene's file, a module that it requires or its map is saved
---@field watchdog? number|false seconds after which a script counts as an endless loop; 1 by default
---@field load? number multiplies the scene's crowds; 1 by default
---@field shedding? boolean false ignores `tiers.budget_ms`, so that the run repeats

---@param value any
---@param path string
---@return any def
local function check_host_def(value, path)
  local is_pointer = type(value) == "userdata" and not getmetatable(value) or ffi.istype("ThrongWorldDef", value)
  local def = is_pointer and ffi.cast("const ThrongWorldDef *", value) --[[@as any]]
  if def and def ~= nil and def.size >= ffi.sizeof "uint32_t" then return def end
  return errors.expected(path, "a pointer to a ThrongWorldDef that throng_world_def_init has filled", value)
end

--- Its readers fill the table that `core.hooks.created` get.
local option_keys = schema
  .new()
  :field("threads", function(value, path) return check.integer(value, path, 0, lib.THRONG_MAX_THREADS) end)
  :field("seed", scenes.check_seed)
  :field("simd", function(value, path) return enums.simd.value(value, path) and value end)
  :field("host_def", check_host_def)
  :field("pipelined", check.boolean)
  :field("on_error", check.callback)
  :field("watch", check.boolean)
  :field("load", check.positive)
  :field("shedding", check.boolean)
  :field("watchdog", function(value, path) return value and check.positive(value, path) end)

local new_def = defs.maker("world")

---@param options throng.Options
---@param scene throng.Scene
---@return any handle
local function create_handle(options, scene)
  defs.reset()
  local def, created = new_def(), ffi.new("ThrongWorld *[1]")
  local host = options.host_def --[[@as any]]
  if host then
    local size = def.size
    ffi.copy(def, host, math.min(size, host.size))
    def.size, def.seed = size, 0
  end
  -- A bad seed in the scene is reported, with its file and line, when the scene is applied.
  local seed = options.seed or (pcall(scenes.check_seed, scene.seed, "seed") and scene.seed)
  if seed then def.seed = ffi.cast("int64_t", seed) end
  def.threads, def.simd = options.threads or def.threads, enums.simd.value(options.simd or "best", "")
  local status = lib.throng_world_create(def, created)
  if status == lib.THRONG_ERROR_UNSUPPORTED then
    errors.raise("throng.world: simd", "this processor has no '%s' back end", options.simd)
  elseif status ~= 0 then
    local why = lib.throng_world_def_error(def)
    errors.raise("throng.world:", "%s", ffi.string(why ~= nil and why or lib.throng_status_text(status)))
  end
  return ffi.gc(created[0], lib.throng_world_destroy)
end

---@param world throng.World
local function destroy(world)
  local handle = world._handle
  if not handle then return end
  world._handle, world._event = nil, nil
  lib.throng_world_destroy(ffi.gc(handle, nil))
end

---@param world throng.World
---@param script? function
local function start(world, script)
  events.dispatch(world)
  if script then
    watchdog.expose(script, world._limit)
    local owner = { root = world._roots[roots.SCENE], serial_of_start = 0 }
    local ok, message = faults.try(world, faults.setting_up_limit(world._limit), owner, script, world)
    if not ok then
      faults.report(world, message --[[@as string]])
    end
  end
  events.dispatch(world)
  faults.raise(world)
end

--- Makes a world from a scene, or from the path of a file that returns one.
---@param scene_or_path throng.Scene|string
---@param options? throng.Options
---@return throng.World
function worlds.new(scene_or_path, options)
  local settings = {}
  if options ~= nil then option_keys:read(settings, options, "throng.world: options") end
  -- With room for all its fields, since compiled code that reads a table is of no more use once that has grown.
  local world = setmetatable(new_table(0, WORLD_FIELDS), World)
  world.data = {}
  local create = core.uncompiled(function(files)
    local source = scenes.load(scene_or_path, "throng.world:", files)
    world._handle = create_handle(settings, source.scene)
    for _, hook in ipairs(core.hooks.created) do
      hook(world, settings)
    end
    return scenes.apply(world, source)
  end)
  local ok, result = scene_files.try(faults.setting_up_limit(faults.limit(settings)), nil, create)
  if ok then
    ok, result = pcall(start, world, result.start)
  end
  if not ok then
    destroy(world)
    error(result, 0)
  end
  return world
end

--- Changes the world to match a scene. Agents stay, and so does what calls did to any thing that the scene has not
--- changed.
---@param scene_or_path throng.Scene|string
---@return true? ok
---@return string? message why it was refused, with the world untouched
function World:apply(scene_or_path)
  core.enter(self, "world:apply:")
  local ok, message, files = scene_files.try(
    faults.setting_up_limit(self._limit),
    self._scene_path,
    core.uncompiled(function(files) scenes.apply(self, scenes.load(scene_or_path, "world:apply:", files)) end)
  )
  if not ok then
    self._files_tried = files
    return nil, tostring(message)
  end
  renaming.finish(self)
  events.dispatch(self)
  scripts.emit_restarts(self)
  events.emit(self, "reloaded")
  faults.raise(self)
  return true
end

--- Applies the scene's file again or, if it never had one, its table.
---@return true? ok
---@return string? message why it was refused, with the world untouched
function World:reload(mistake)
  core.enter(self, "world:reload:")
  if mistake ~= nil then errors.raise("world:reload:", "takes no argument; give another scene to world:apply") end
  return self:apply(self._scene_path or self._scene)
end

--- Frees the world and its threads now.
---
--- Closing it again does nothing. Close a world that you are done with, rather than wait for it to be collected: LuaJIT
--- keeps the functions that it has compiled, and so any world that one of yours closes over.
function World:close()
  if getmetatable(self) == World and not self._handle then return end
  core.peek(self, "world:close:")
  if self._join then self._join(self) end
  destroy(self)
  faults.raise(self)
end

return worlds
