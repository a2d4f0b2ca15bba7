-- Writing recordings and trajectories; docs/recordings.md.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local schema = require "throng.checks.schema"

---@class throng.World
local World = core.World

---@class throng.RecordOptions
---@field file? string written whole or not at all; without one, `finish` gives the bytes
---@field format? "recording"|"trajectories" the second is the text that PedPy loads
---@field rate? integer frames a second, a divisor of 30; 10 for a recording and 30 for trajectories
---@field notes? string any text of yours, which a recording keeps
---@field max_bytes? integer it takes no frame that would go past this

---@class throng.RecorderInfo
---@field frames integer
---@field seconds number
---@field bytes integer
---@field full boolean it has reached `max_bytes`, and ends there

---@class throng.Recorder
---@field private _world throng.World
---@field private _id integer
local Recorder = {}
Recorder.__index = Recorder

local formats = enums.new("format", "THRONG_FORMAT_", { "recording", "trajectories" })

local new_def = defs.maker("recorder")
local info = defs.output("ThrongRecorderInfo")
local id = ffi.new("ThrongRecorderId[1]")

local keys = schema
  .new()
  :field("file", function(value, path)
    if type(value) ~= "string" then errors.expected(path, "a path", value) end
    return defs.name(value, path)
  end)
  :field("format", formats.value)
  :field("rate", function(value, path) return check.integer(value, path, 1, lib.THRONG_TICKS_PER_SECOND) end)
  :field("notes", function(value, path) return value ~= "" and defs.name(check.string(value, path), path) or nil end)
  :field("max_bytes", function(value, path) return check.integer(value, path, 1, 2 ^ 53) end)

--- What is nobody's mistake is given back as a message, and the rest is raised.
---@param world throng.World
---@param path string
---@param status integer
---@return string?
local function failure_message(world, path, status)
  if status == lib.THRONG_ERROR_FILE then return ffi.string(lib.throng_world_error(world._handle)) end
  core.check(world, path, status)
end

--- Starts a recording when the next tick begins.
---@param options? throng.RecordOptions|string a string is the file
---@return throng.Recorder? recorder
---@return string? message why the file cannot be written
function World:record(options)
  local handle, def = core.enter(self, "world:record:"), new_def()
  if options ~= nil then
    keys:read(def, type(options) == "string" and { file = options } or options, "world:record:")
  end
  local message = failure_message(self, "world:record:", lib.throng_world_record(handle, def, id))
  if message then return nil, message end
  return setmetatable({ _world = self, _id = id[0] }, Recorder), nil
end

---@private
---@param path string
---@return throng.World
function Recorder:_owner(path)
  if getmetatable(self) ~= Recorder then errors.expected(path, "a recorder before a colon", self) end
  return self._world
end

---@return throng.RecorderInfo
local function read_info()
  return { frames = info.frames, seconds = info.seconds, bytes = info.byte_count, full = info.full }
end

--- How far it has come.
---@return throng.RecorderInfo? info
---@return string? message why its file could not be written
function Recorder:info()
  local world = Recorder._owner(self, "recorder:info:")
  local handle = core.peek(world, "recorder:info:")
  local message = failure_message(world, "recorder:info:", lib.throng_recorder_info(handle, self._id, info))
  if message then return nil, message end
  return read_info()
end

--- Ends it, and gives the file its name. Closing the world does so too, but cannot tell of a failure.
---@return string|true|nil result the bytes if it has no file, or true; nil if the file could not be written
---@return throng.RecorderInfo|string info or else the message
function Recorder:finish()
  local world = Recorder._owner(self, "recorder:finish:")
  local handle = core.enter(world, "recorder:finish:")
  local message = failure_message(world, "recorder:finish:", lib.throng_recorder_finish(handle, self._id, info))
  if message then return nil, message end
  return info.bytes == nil or ffi.string(info.bytes, info.byte_count), read_info()
end

--- Ends it and keeps nothing. On one that has ended it does nothing.
function Recorder:discard()
  local handle = Recorder._owner(self, "recorder:discard:")._handle
  if handle then lib.throng_recorder_discard(handle, self._id) end
end
