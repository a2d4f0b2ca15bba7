-- The `watch` option: reloads when a file that the scene was made from has changed.
--
-- It compares what the files hold, so it needs nothing but a reader, and neither a coarse time stamp nor a save by
-- renaming can fool it. It keeps time by what the host feeds the world.
local core = require "throng.ffi.core"
local faults = require "throng.scripting.faults"
local scene_files = require "throng.scene_files"

local file_watch = {}

---@class throng.Watch
---@field tried throng.Files as they were at the last attempt
---@field seen? throng.Files at the last look, if they differed
---@field seconds number since the last look
---@field unread table<string, number> seconds for which a large file has been passed over

---@class throng.World
---@field _watch? throng.Watch

local PERIOD = 0.05 -- seconds between looks
local BYTES_PER_SECOND = 1e7 -- that one file is read at, so that a large mesh does not slow every frame
local LONG_GAP = 0.125 -- seconds; after a longer gap, a change is not given a second look to settle
local PAUSED_FRAME = 1 / 60 -- seconds that a call without any counts for

table.insert(core.hooks.created, function(world, options)
  if options.watch then world._watch = { tried = {}, seconds = 0, unread = {} } end
end)

table.insert(core.hooks.applied, function(world, plan)
  if world._watch and plan.files == world._files then
    world._watch.tried, world._watch.seen = {}, nil
  end
end)

---@param a throng.Files
---@param b throng.Files
---@return boolean
local function are_same(a, b)
  for path, text in pairs(a) do
    if b[path] ~= text then return false end
  end
  return true
end

---@param world throng.World
---@param watch throng.Watch
---@return throng.Files
local function read_files(world, watch)
  -- Each time, since a script may require a module long after the scene was loaded.
  for path, text in pairs(world._files) do
    if watch.tried[path] == nil then watch.tried[path] = text end
  end
  local now = {}
  for path, text in pairs(watch.tried) do
    local unread = (watch.unread[path] or 0) + watch.seconds
    local is_due = watch.seen or not text or #text <= unread * BYTES_PER_SECOND
    watch.unread[path], now[path] = is_due and 0 or unread, text
    if is_due then now[path] = scene_files.read_again(path) or false end
  end
  return now
end

--- Looks at the files if it is time to, and reloads once a change has settled.
---@param world throng.World
---@param seconds number that the host is about to run
function file_watch.poll(world, seconds)
  local watch = world._watch --[[@as throng.Watch]]
  watch.seconds = watch.seconds + (seconds > 0 and seconds or PAUSED_FRAME)
  if watch.seconds < PERIOD then return end
  local now = read_files(world, watch)
  local settled = watch.seconds >= LONG_GAP or (watch.seen and are_same(now, watch.seen))
  watch.seconds, watch.seen = 0, not are_same(now, watch.tried) and now or nil
  if not (watch.seen and settled) then return end
  watch.tried, watch.seen = now, nil
  local ok, message = world:reload()
  if ok then return end
  for path, text in pairs(world._files_tried) do
    watch.tried[path] = text
  end
  world._reload_error = message
  -- It is never raised: a slip in the editor must not end the game.
  if world._on_error then
    faults.notify(world, message --[[@as string]])
  end
end

return file_watch
