-- Playbacks in a snapshot: where each stands, and the digest of its recording. They come last, if there are any.
local defs = require "throng.ffi.defs"
local faults = require "throng.scripting.faults"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local playbacks = require "throng.save.playbacks"
local saved_values = require "throng.save.saved_values"

local saved_playbacks = {}

---@class throng.SavedPlayback: throng.PlayOptions
---@field serial integer
---@field digest string
---@field seconds number

local expect, is_table = saved_values.expect, saved_values.is_table

local DEF_TYPES = {
  time = "number",
  speed = "number",
  angle = "number",
  x = "number",
  y = "number",
  loop = "boolean",
  paused = "boolean",
}

local def, id = defs.output("ThrongPlaybackDef"), ffi.new("ThrongPlaybackId[1]")

---@param writer throng.Encoder
function saved_playbacks.put(writer)
  local world, list = writer.world, {}
  if writer.hashing then return end
  for _, playback in ipairs(world._playbacks or {}) do
    if playback._id ~= 0 and lib.throng_playback_get(world._handle, playback._id, def) == 0 then
      local saved = { serial = playback._serial, digest = playback._recording._digest, seconds = playback.seconds }
      for key in pairs(DEF_TYPES) do
        saved[key] = def[key]
      end
      list[#list + 1], playback._is_saved = saved, true
    end
  end
  if #list == 0 then return end
  writer:put(list)
  writer:drain()
end

--- Raises unless `restore` can take them.
---@param reader throng.Decoder
---@return throng.SavedPlayback[]
function saved_playbacks.get(reader)
  if reader.word_at == reader.word_count then return {} end
  local list = reader:get()
  reader:drain()
  expect(is_table(list) and #list <= lib.THRONG_MAX_PLAYBACKS, "the list of playbacks")
  for _, saved in ipairs(list) do
    expect(is_table(saved) and type(saved.digest) == "string" and type(saved.seconds) == "number", "a playback")
    for key, lua_type in pairs(DEF_TYPES) do
      expect(type(saved[key]) == lua_type, "a playback")
    end
  end
  return list
end

--- Gives each saved playback the one that it was, or else another of the same recording.
---@param known throng.Playback[]
---@param list throng.SavedPlayback[]
---@return table<integer, throng.Playback> by_place in the list
---@return table<throng.Playback, true> taken
local function match(known, list)
  local by_place, taken = {}, {}
  for _, exactly in ipairs { true, false } do
    for place, saved in ipairs(list) do
      for _, playback in ipairs(known) do
        local fits = playback._recording._digest == saved.digest and (playback._serial == saved.serial or not exactly)
        local can_play = playback._id ~= 0 or playback._recording._handle ~= nil
        if fits and can_play and not by_place[place] and not taken[playback] then
          by_place[place], taken[playback] = playback, true
        end
      end
    end
  end
  return by_place, taken
end

---@param playback throng.Playback
---@param saved throng.SavedPlayback
---@return boolean
local function put_back(playback, saved)
  local handle = playback._world._handle
  for key in pairs(DEF_TYPES) do
    def[key] = saved[key]
  end
  playback._is_saved = true
  if playback._id ~= 0 then return lib.throng_playback_set(handle, playback._id, def) == 0 end
  if lib.throng_world_play(handle, playback._recording._handle, def, id) ~= 0 then return false end
  playback._id = id[0]
  return true
end

---@param world throng.World
---@param list throng.SavedPlayback[]
function saved_playbacks.restore(world, list)
  local known, lost = world._playbacks or {}, {}
  local by_place, taken = match(known, list)
  for _, playback in ipairs(known) do
    if playback._id ~= 0 and not taken[playback] then
      lib.throng_playback_stop(world._handle, playback._id)
      playback._id = 0
    end
  end
  for place, saved in ipairs(list) do
    if not (by_place[place] and put_back(by_place[place], saved)) then lost[#lost + 1] = saved end
  end
  playbacks.prune(world)
  for _, saved in ipairs(lost) do
    local message = "world:restore: a playback of %.1f s stood at %.1f s, and this world does not have its recording"
    faults.warn(world, message:format(saved.seconds, saved.time))
  end
end

return saved_playbacks
