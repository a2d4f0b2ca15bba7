-- Has the scripts' handlers and waits follow a rename, and tells the designer of one that is unclear.
local faults = require "throng.scripting.faults"
local renames = require "throng.ffi.renames"

local renaming = {}

local UNCLEAR = "%ss.%s: is gone from the scene, and no new %s is plainly the same one, so its agents stay %s."
  .. " To rename it, change only its name in one save"
local FATES = { kind = "as they were", spawner = "besides those of the new spawners" }

--- A filter that is one word may mean a tag too, and goes on meaning that.
---@param world throng.World
---@param listener throng.Listener
local function rename_filter(world, listener)
  if listener.kinds then renames.move(world, "kind", listener.kinds) end
  local word = listener.kind_or_tag
  if not word or word == renames.of(world, "kind", word) then return end
  listener.kind_or_tag, listener.tags = renames.of(world, "kind", word), listener.tags or {}
  listener.tags[word] = true
end

---@param world throng.World
local function rename_in_scripts(world)
  for _, listeners in pairs(world._listeners) do
    for _, listener in ipairs(listeners) do
      rename_filter(world, listener)
    end
  end
  for _, wait in pairs(world._agent_waits) do
    repeat
      wait.goal, wait = renames.of(world, "place", wait.goal), wait.below
    until not wait
  end
end

--- After a scene has been applied, or a snapshot restored under one. It runs `on_error`.
---@param world throng.World
function renaming.finish(world)
  if next(world._renames) then rename_in_scripts(world) end
  for _, gone in ipairs(world._unclear_renames) do
    faults.warn(world, UNCLEAR:format(gone.sort, gone.name, gone.sort, FATES[gone.sort]))
  end
end

return renaming
