-- Where a script's code came from: a part of the scene, or a call. A snapshot names functions and constants by their
-- path from such a root, since it can hold no code.
local core = require "throng.ffi.core"
local fingerprints = require "throng.scripting.fingerprints"
local watchdog = require "throng.scripting.watchdog"

local roots = {}

---@class throng.Root
---@field name string
---@field fingerprint any
---@field behavior? throng.Behavior
---@field scene? throng.Root the whole of the scene that it is part of
---@field given? boolean by a call
---@field giver? throng.Root that of the script that made the call; none for the host
---@field given_roots? table<throng.Behavior, throng.Root> weak: of what its scripts have given

---@class throng.World
---@field _roots table<string, throng.Root> the scene's
---@field _past_scenes table<throng.Root, true> weak: those whose scripts may still be running
---@field _given_roots table<throng.Behavior, throng.Root> weak: of what the host has given
---@field _given_names table<throng.Behavior, string> weak: the same
---@field _given_count integer of those names. No restore turns it back, so that no two get the same

local WEAK = { __mode = "kv" }

roots.SCENE = "scene"
roots.GIVEN = "(given by a call)" -- what C knows such a behaviour as

table.insert(core.hooks.created, function(world)
  world._past_scenes, world._given_names = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
  world._given_roots, world._given_count = setmetatable({}, WEAK), 0
end)

--- Lets the watchdog see a script that no scene file has loaded.
---@param limit number
---@param fingerprint any
function roots.expose(limit, fingerprint)
  fingerprints.each_function(fingerprint, function(script) watchdog.expose(script, limit) end)
end

--- Begins the roots of a new scene.
---@param world throng.World
---@param parts table<string, any> fingerprints of what belongs to no behaviour
function roots.begin_scene(world, parts)
  local scene = { name = roots.SCENE, fingerprint = { value = {}, parts = parts } }
  world._roots, world._past_scenes[scene] = { [roots.SCENE] = scene }, true
end

---@param world throng.World
---@param name string
---@param behavior throng.Behavior
---@param fingerprint any
---@return throng.Root
function roots.declare(world, name, behavior, fingerprint)
  local scene = world._roots[roots.SCENE]
  world._roots[name] = { name = name, behavior = behavior, fingerprint = fingerprint, scene = scene }
  scene.fingerprint.parts[name] = fingerprint
  roots.expose(world._limit, fingerprint)
  return world._roots[name]
end

--- That of the script that is running. There is none for the host, or for a handler of the host's.
---@param world throng.World
---@return throng.Root?
function roots.running(world)
  local task = world._tasks[world._task_count]
  local root = task and (task.sort == "call" or task.sort == "script") and task.subject.root
  return root and (root.giver or root) or nil
end

--- For a behaviour that a call gives in place of a name.
---@param world throng.World
---@param behavior throng.Behavior
---@param giver? throng.Root
---@return throng.Root
function roots.give(world, behavior, giver)
  if giver then giver.given_roots = giver.given_roots or setmetatable({}, WEAK) end
  local known = giver and giver.given_roots or world._given_roots
  local root = known[behavior]
  if root then return root end
  if not (giver or world._given_names[behavior]) then
    world._given_count = world._given_count + 1
    world._given_names[behavior] = ("given %d"):format(world._given_count)
  end
  root = { name = world._given_names[behavior] or "", behavior = behavior, given = true, giver = giver }
  root.fingerprint, known[behavior] = fingerprints.fingerprinter()(behavior), root
  roots.expose(world._limit, root.fingerprint)
  return root
end

return roots
