-- A recorded crowd in a living world; docs/recordings.md.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local places = require "throng.scene.places"
local recordings = require "throng.save.recordings"
local schema = require "throng.checks.schema"

local playbacks = {}

---@class throng.World
---@field _playbacks? throng.Playback[] those that play, and the last few stopped ones that a snapshot holds
local World = core.World

---@class throng.PlayOptions
---@field time? number seconds into the recording; 0
---@field speed? number 1; a negative one plays backward
---@field loop? boolean without it, the last frame stays on show
---@field paused? boolean
---@field offset? throng.Point moves the crowd by this much
---@field angle? number first turns it about the middle of the recording's level

---@class throng.Playback
---@field seconds number the recording's length
---@field _world throng.World
---@field _id integer C's, or 0 once it is stopped
---@field _serial integer what snapshots know it by
---@field _recording throng.Recording
---@field _owns_recording boolean
---@field _is_saved? boolean
local Playback = {}
Playback.__index = Playback

local MOST_STOPPED = 8 -- whose recordings are kept for a restore

local def = defs.output("ThrongPlaybackDef")
local id = ffi.new("ThrongPlaybackId[1]")

local keys = schema
  .new()
  :field("time", check.number)
  :field("speed", check.number)
  :field("loop", check.boolean)
  :field("paused", check.boolean)
  :field("angle", check.number)
  :add("offset", function(target, value, path, world)
    target.x, target.y = places.point(value, path, world)
  end)

--- Adds a recorded crowd to what `instances` gives.
---
--- It follows the world's clock, and is only a picture.
---@param recording throng.Recording|string or a path, or a recording's bytes
---@param options? throng.PlayOptions
---@return throng.Playback? playback
---@return string? message why the path or the bytes were refused
function World:play(recording, options)
  core.enter(self, "world:play:")
  lib.throng_playback_def_init(def, def.size)
  if options ~= nil then keys:read(def, options, "world:play: options", self) end
  local opened = recording
  if type(recording) == "string" then
    local result, message = recordings.open(recording)
    if not result then return nil, message end
    opened = result
  end
  ---@cast opened throng.Recording
  local status = lib.throng_world_play(self._handle, recordings.handle(opened, "world:play:"), def, id)
  if status ~= 0 and opened ~= recording then opened:close() end
  core.check(self, "world:play:", status)
  local playback = setmetatable({ seconds = opened.seconds, _world = self, _id = id[0], _serial = id[0] }, Playback)
  playback._recording, playback._owns_recording = opened, opened ~= recording
  self._playbacks = self._playbacks or {}
  table.insert(self._playbacks, playback)
  return playback, nil
end

--- Reads it into `def`.
---@param playback throng.Playback
---@param path string
---@return any handle
local function fetch(playback, path)
  if getmetatable(playback) ~= Playback then errors.expected(path, "a playback before a colon", playback) end
  local handle = core.peek(playback._world, path)
  core.check(playback._world, path, lib.throng_playback_get(handle, playback._id, def))
  return handle
end

---@param playback throng.Playback
---@param path string
---@param changes any
local function change(playback, path, changes)
  local handle = fetch(playback, path)
  keys:read(def, changes, path, playback._world)
  core.check(playback._world, path, lib.throng_playback_set(handle, playback._id, def))
end

--- Changes the given options, and keeps the others.
---@param changes throng.PlayOptions
function Playback:set(changes) change(self, "playback:set:", changes) end

---@param time number seconds; beyond either end it stops there, or goes round if it loops
function Playback:seek(time) change(self, "playback:seek:", { time = check.number(time, "playback:seek:") }) end

function Playback:pause() change(self, "playback:pause:", { paused = true }) end

function Playback:resume() change(self, "playback:resume:", { paused = false }) end

--- Seconds into the recording.
---@return number
function Playback:time()
  fetch(self, "playback:time:")
  return def.time
end

--- Whether it has come to the end that it was heading for. One that loops never does.
---@return boolean
function Playback:finished()
  fetch(self, "playback:finished:")
  return not def.loop and def.time == (def.speed < 0 and 0 or self.seconds)
end

--- Lets go of the stopped playbacks that no snapshot holds, and of all but the newest few that one does.
---@param world throng.World
function playbacks.prune(world)
  local list, stopped = world._playbacks or {}, 0
  for i = #list, 1, -1 do
    local playback = list[i]
    if playback._id == 0 and playback._is_saved then stopped = stopped + 1 end
    if playback._id == 0 and (stopped > MOST_STOPPED or not playback._is_saved) then
      if playback._owns_recording then playback._recording:close() end
      table.remove(list, i)
    end
  end
end

--- Takes the crowd away. Stopping it again does nothing.
function Playback:stop()
  if getmetatable(self) ~= Playback then errors.expected("playback:stop:", "a playback before a colon", self) end
  if self._world._handle and self._id ~= 0 then lib.throng_playback_stop(self._world._handle, self._id) end
  self._id = 0
  playbacks.prune(self._world)
end

return playbacks
