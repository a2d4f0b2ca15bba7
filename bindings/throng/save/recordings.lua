-- Reading a recording; docs/recordings.md.
local bit = require "bit"
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local floors = require "throng.scene.floors"
local lib = require "throng.ffi.library"
local links = require "throng.scene.links"
local places = require "throng.scene.places"
local scene_files = require "throng.scene_files"
local shapes = require "throng.scene.shapes"
local tables = require "throng.tables"

local recordings = {}

--- Checked from end to end, and tied to no world.
---@class throng.Recording
---@field seconds number
---@field frames integer
---@field rate integer frames a second
---@field people integer the most at once
---@field kinds string[]
---@field bounds throng.Shape
---@field meter number
---@field notes string
---@field version integer of the format
---@field _handle any nil once closed
---@field _digest string of its bytes, by which a snapshot names it
---@field package _things? table[]
local Recording = {}
Recording.__index = Recording

local SIGNATURE_START = "\137THR"
local MESSAGE_BYTES = 512

local new_def = defs.maker("recording")
local info, thing = defs.output("ThrongRecordingInfo"), defs.output("ThrongRecordedThing")
local layout = defs.output("ThrongRecordedFloors")
local opened, message = ffi.new("ThrongRecording *[1]"), ffi.new("char[?]", MESSAGE_BYTES)

--- Bytes that are cut short or damaged must not pass for a path.
---@param source string
---@return boolean
local function is_bytes(source)
  return source:sub(1, #SIGNATURE_START) == SIGNATURE_START:sub(1, #source) or source:find("\0", 1, true) ~= nil
end

---@param handle any
---@return throng.Recording
local function describe(handle)
  lib.throng_recording_info(handle, info)
  local recording = { _handle = handle, kinds = {}, people = info.most_people, notes = ffi.string(info.notes) }
  for _, key in ipairs { "seconds", "frames", "rate", "meter", "version" } do
    recording[key] = info[key]
  end
  for i = 1, info.kind_count do
    recording.kinds[i] = ffi.string(info.kinds[i - 1])
  end
  recording.bounds = { type = "rect", x = info.x, y = info.y, w = info.w, h = info.h }
  return setmetatable(recording, Recording)
end

--- Opens a recording from its path or its bytes.
---@param source string the path of a file, or a recording's bytes
---@return throng.Recording? recording
---@return string? message the file, the place and the cause
function recordings.open(source)
  if type(source) ~= "string" then errors.expected("throng.recording:", "a path or a recording's bytes", source) end
  local name, bytes = "recording", source ---@type string, string?
  if not is_bytes(source) then
    local reason
    name, bytes, reason = source, scene_files.read(source, {}, lib.THRONG_MAX_RECORDING_BYTES)
    if not bytes then return nil, "cannot read the recording: " .. tostring(reason) end
  end
  defs.reset()
  local def = new_def()
  def.bytes, def.byte_count = bytes, #bytes
  if lib.throng_recording_open(def, opened, message, MESSAGE_BYTES) ~= 0 then
    return nil, ("%s: %s"):format(name, ffi.string(message))
  end
  local recording = describe(ffi.gc(opened[0], lib.throng_recording_close))
  recording._digest = bit.tohex(lib.throng_hash_bytes(bytes, #bytes))
  return recording, nil
end

---@param recording any
---@param path string
---@return any handle
function recordings.handle(recording, path)
  if getmetatable(recording) ~= Recording then errors.expected(path, "a recording", recording) end
  return recording._handle or errors.raise(path, "the recording is closed")
end

---@param handle any
---@return table[]
local function read_things(handle)
  local things = {}
  lib.throng_recording_info(handle, info)
  for i = 1, info.thing_count do
    lib.throng_recording_thing_at(handle, i - 1, thing)
    local name, def, key = defs.read_name(thing.name), { shape = shapes.read(thing) }, "goals"
    if thing.thing == lib.THRONG_THING_OBSTACLE then
      key, def.open = "obstacles", thing.open
    elseif thing.thing == lib.THRONG_THING_AREA then
      key, def.cost, def.speed = "areas", thing.cost, thing.speed ~= 1 and thing.speed or nil
      def.direction, def.carry = places.read_vector(thing, "direction"), places.read_vector(thing, "carry")
    end
    local floor = ffi.string(thing.floor)
    def.floor = floor ~= "ground" and floor or nil
    def = (name or def.floor) and def or def.shape
    things[i] = { key = key, name = name, def = def, begins = thing.begins, ends = thing.ends }
  end
  return things
end

--- A later library's defs may be longer than these.
---@param array any
---@param index integer from 0
---@return any def
local function def_at(array, index)
  return ffi.cast(ffi.typeof(array), ffi.cast("const char *", array) + index * array.size)
end

--- Gives the scene those of `layout`.
---@param scene throng.Scene
local function add_floors(scene)
  if layout.floor_count == 0 then return end
  scene.floors, scene.seams, scene.links = {}, {}, {}
  for i = 0, layout.floor_count - 1 do
    local def = def_at(layout.floors, i)
    scene.floors[ffi.string(def.name)] = floors.entry(def)
  end
  for i = 0, layout.seam_count - 1 do
    local def = def_at(layout.seams, i)
    scene.seams[i + 1] =
      { def.x, def.y, def.x2, def.y2, left = ffi.string(def.left), right = ffi.string(def.right), depth = def.depth }
  end
  for i = 0, layout.link_count - 1 do
    local def = def_at(layout.links, i)
    scene.links[ffi.string(def.name)] = links.entry(def)
  end
end

--- The level as it was at that time, with the kinds and nobody in it: a scene for `throng.world` or `world:apply`.
---@param time? number seconds; 0
---@return throng.Scene scene
---@return number since when the level last changed
---@return number till when it next does, which may be infinite
function Recording:scene(time)
  local handle = recordings.handle(self, "recording:scene:")
  time = time == nil and 0 or check.not_negative(time, "recording:scene: time")
  self._things = self._things or read_things(handle)
  local scene =
    { bounds = tables.copy(self.bounds), meter = self.meter, obstacles = {}, areas = {}, goals = {}, kinds = {} }
  lib.throng_recording_floors(handle, time, layout)
  add_floors(scene)
  local since, till = layout.begins, layout.ends
  for _, one in ipairs(self._things) do
    if one.begins <= time and time < one.ends then
      local list = scene[one.key]
      list[one.name or #list + 1] = tables.copy(one.def)
      since, till = math.max(since, one.begins), math.min(till, one.ends)
    elseif one.ends <= time then
      since = math.max(since, one.ends)
    else
      till = math.min(till, one.begins)
    end
  end
  for _, kind in ipairs(self.kinds) do
    scene.kinds[kind] = {}
  end
  return scene, since, till
end

--- Lets go of it now, rather than when it is collected. Where it is playing, it plays on.
function Recording:close()
  if getmetatable(self) == Recording and not self._handle then return end
  lib.throng_recording_close(ffi.gc(recordings.handle(self, "recording:close:"), nil))
  self._handle, self._things = nil, nil
end

return recordings
