-- Checks a scene and applies it, whole or not at all.
--
-- A module adds a key with `scenes.keys:add`. Its reader only fills the plan, since a later key or C may still refuse
-- the scene; what the key does to the world goes in `core.hooks.applied`.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local fingerprints = require "throng.scripting.fingerprints"
local lib = require "throng.ffi.library"
local listeners = require "throng.scripting.listeners"
local places = require "throng.scene.places"
local renames = require "throng.ffi.renames"
local roots = require "throng.scripting.roots"
local scene_files = require "throng.scene_files"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"

local scenes = {}

---@class throng.Scene
---@field size? number[] `{ width, height }` from (0, 0). The edge is a wall
---@field bounds? throng.Shape a rectangle, in place of `size`
---@field meter? number units in a metre; 1 by default. With 32, every length and speed, in or out, is in pixels. It
--- cannot change later
---@field seed? integer a whole number, read when the world is made
---@field player? { at: throng.Point } `{ at = point }`: where `throng run` puts the body that you drive
---@field title? string for whoever draws the scene; the simulation ignores it
---@field look? table for whoever draws the scene; the simulation ignores it
---@field start? fun(world: throng.World) `function(world)`, run once and not on reload
---@field on? table<string, throng.Handler> a handler for each event, by name

--- A scene that has been read, but not yet applied.
---@class throng.Plan
---@field def any a ThrongSceneDef, in scratch memory
---@field scene throng.Scene
---@field declared table<string, table<string, any>> its things, by sort and name
---@field bounds? number[]
---@field start? fun(world: throng.World)
---@field on? table<string, throng.Handler>
---@field files? throng.Files that it was made from; like the next two, once C has accepted it
---@field changed? boolean false if it is the last scene again: the same table, or files that hold the same
---@field fingerprint? fun(value: any): any takes a fingerprint

---@class throng.Source
---@field scene throng.Scene
---@field files throng.Files
---@field path? string
---@field locator? fun(message: string): string

---@class throng.World
---@field _scene throng.Scene
---@field _scene_path? string
---@field _files throng.Files of the scene that `reload` applies
---@field _files_tried throng.Files of the last scene that was refused
---@field _plan? throng.Plan while a scene is being read
---@field _handlers { on?: table, update?: function, fingerprint: table } of the scene
---@field _bounds number[]
---@field _meter number
local World = core.World

local new_def = defs.maker("scene")

---@param value any
---@param path string
---@return integer
function scenes.check_seed(value, path) return check.integer(value, path, 1 - 2 ^ 53, 2 ^ 53 - 1) end

---@type throng.Reader
local function read_size(plan, size, path)
  if #check.list(size, path, "{ width, height }") ~= 2 then errors.expected(path, "{ width, height }", size) end
  plan.bounds = { 0, 0, check.positive(size[1], errors.join(path, 1)), check.positive(size[2], errors.join(path, 2)) }
end

---@type throng.Reader
local function read_bounds(plan, rect, path)
  if plan.bounds then errors.raise(path, "a scene has either 'size' or 'bounds', not both") end
  if not shapes.is_shape(rect) or rect.type ~= "rect" then errors.expected(path, "a rect", rect) end
  shapes.write({}, rect, path)
  plan.bounds = { rect.x, rect.y, rect.w, rect.h }
end

---@type throng.Reader
local function read_handlers(plan, handlers, path)
  plan.on = {}
  for _, name in ipairs(check.sorted_names(handlers, path)) do
    plan.on[name] = check.callback(handlers[name], errors.join(path, name))
  end
end

--- Its readers only check.
scenes.player_keys = schema
  .new()
  :add("at", function(_, at, path, world) places.write_point(places.scratch, at, path, world) end)
  :require("at")

--- Its readers fill a throng.Plan.
scenes.keys = schema
  .new()
  :add("size", read_size)
  :add("bounds", read_bounds)
  :add("meter", function(plan, value, path) plan.def.meter = check.positive(value, path) end)
  :field("seed", scenes.check_seed)
  :add("player", function(_, player, path, world) scenes.player_keys:read({}, player, path, world) end)
  :field("title", check.string)
  :field("look", check.table)
  :field("start", check.callback)
  :add("on", read_handlers)

table.insert(
  core.hooks.applied,
  function(world, plan) listeners.set_scene_handlers(world, plan.on or {}, world._roots[roots.SCENE], plan.changed) end
)

--- Takes a scene, or runs the file of one. Inside `scene_files.try`; raises.
---@param scene_or_path any
---@param path string of the call
---@param files throng.Files
---@return throng.Source
function scenes.load(scene_or_path, path, files)
  if type(scene_or_path) == "table" then return { scene = scene_or_path, files = files } end
  if type(scene_or_path) ~= "string" then errors.expected(path, "a scene or the path of one", scene_or_path) end
  local scene, locator = scene_files.load(check.name(scene_or_path, path))
  return { scene = scene, files = files, path = scene_or_path, locator = locator }
end

---@alias throng.Wrapper fun(plan: throng.Plan, scene: throng.Scene, proceed: fun(scene: throng.Scene))

---@type throng.Wrapper
local wrapper = function(_, scene, proceed) proceed(scene) end

--- Lets a module stand round the reading of a scene, and have another table read in its place.
---@param outer throng.Wrapper
function scenes.wrap(outer)
  local inner = wrapper
  wrapper = function(plan, scene, proceed)
    outer(plan, scene, core.uncompiled(function(changed) inner(plan, changed, proceed) end))
  end
end

--- Raises, with the world untouched. It leaves `world._plan` for the caller to clear.
---@param world throng.World
---@param scene throng.Scene
---@return throng.Plan
function scenes.hand_to_c(world, scene)
  local handle = core.enter(world, "world:apply:")
  local def = new_def()
  ---@type throng.Plan
  local plan = { def = def, scene = scene, declared = {} }
  world._plan = plan
  local read = core.uncompiled(function(whole)
    scenes.keys:read(plan, whole, "", world)
    if not plan.bounds then errors.raise("size", "is missing: a scene needs 'size' or 'bounds'") end
    def.x, def.y, def.w, def.h = unpack(plan.bounds)
    core.check(world, "", lib.throng_world_apply(handle, def), plan.declared)
  end)
  wrapper(plan, scene, read)
  renames.take(world)
  return plan
end

---@param world throng.World
---@param source throng.Source
---@return boolean
local function has_changed(world, source)
  if not source.path then return source.scene ~= world._scene end
  for path, text in pairs(source.files) do
    if source.path ~= world._scene_path or world._files[path] ~= text then return true end
  end
  return false
end

--- A scene that has not changed keeps the functions that are running, and so what their variables hold.
---@param world throng.World
---@param plan throng.Plan
local function take_handlers(world, plan)
  local handlers, old = { on = plan.on, update = plan.update }, world._handlers
  local fingerprint = plan.fingerprint(handlers)
  if not plan.changed and fingerprints.same(old.fingerprint, fingerprint) then
    plan.on, plan.update = old.on, old.update
    return
  end
  world._handlers = { on = plan.on, update = plan.update, fingerprint = fingerprint }
  roots.expose(world._limit, fingerprint)
end

--- Runs no script. Raises, with the world untouched.
---@param world throng.World
---@param source throng.Source
---@return throng.Plan
function scenes.apply(world, source)
  local ok, plan = errors.located(source.locator, scenes.hand_to_c, world, source.scene)
  world._plan = nil
  if not ok then error(plan, 0) end
  plan.files, plan.changed, plan.fingerprint = source.files, has_changed(world, source), fingerprints.fingerprinter()
  take_handlers(world, plan)
  local start, globals = plan.fingerprint(plan.start), plan.fingerprint(scene_files.globals())
  roots.begin_scene(world, { handlers = world._handlers.fingerprint, start = start, globals = globals })
  if source.path or not world._scene_path then world._files = source.files end
  world._scene, world._scene_path = source.scene, source.path or world._scene_path
  world._bounds, world._meter = plan.bounds, plan.def.meter
  for _, hook in ipairs(core.hooks.applied) do
    hook(world, plan)
  end
  return plan
end

--- The table that was last applied.
---@return throng.Scene
function World:scene()
  core.peek(self, "world:scene:")
  return self._scene
end

--- The level's rectangle.
---@return number x
---@return number y
---@return number w
---@return number h
function World:bounds()
  core.peek(self, "world:bounds:")
  return self._bounds[1], self._bounds[2], self._bounds[3], self._bounds[4]
end

--- How many of the scene's units make a metre.
---@return number
function World:meter()
  core.peek(self, "world:meter:")
  return self._meter
end

return scenes
