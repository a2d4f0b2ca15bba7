-- Records for a level that lies too far from the origin for floats, as one in projected coordinates does. Their bytes
-- are those of ThrongInstance, since hosts hand them to C, but in Lua their `x` and `y` are doubles that lie apart.
local ffi = require "ffi"

local far_records = {}

local FARTHEST = 2 ^ 14 -- metres; beyond that, floats are 2 mm apart
local GROWTH = 1.5
local RECORD_SIZE = ffi.sizeof("ThrongInstance") --[[@as integer]]

---@class throng.FarRecords
---@field capacity integer
---@field storage any ThrongInstance[capacity]
---@field address number of that
---@field places number[] x and y of each, from 0
---@field pointer any to the storage, as FarRecords

---@type throng.FarRecords[]
local buffers, most = setmetatable({}, { __mode = "v" }), 0

local function address_of(data) return tonumber(ffi.cast("uintptr_t", ffi.cast("const void *", data))) end

local AXES = { x = 0, y = 1 }
local FarRecord = ffi.metatype(ffi.typeof("struct { ThrongInstance record; }"), {
  __index = function(far, key)
    for i = 1, AXES[key] and most or 0 do
      local buffer = buffers[i]
      local index = buffer and (address_of(far) - buffer.address) / RECORD_SIZE
      if index and index >= 0 and index < buffer.capacity then return buffer.places[2 * index + AXES[key]] end
    end
    return far.record[key]
  end,
})
local FarPointer = ffi.typeof("const $ *", FarRecord)

--- The point to ask for records about, or 0, 0 for a level that needs none.
---@param world throng.World
---@return number x
---@return number y
function far_records.anchor(world)
  local x, y, w, h = world:bounds()
  x, y = x + w / 2, y + h / 2
  if math.max(math.abs(x), math.abs(y)) <= FARTHEST * world:meter() then return 0, 0 end
  return x, y
end

---@param capacity integer
---@return throng.FarRecords
local function new_buffer(capacity)
  local storage, slot = ffi.new("ThrongInstance[?]", capacity), 1
  local buffer = { capacity = capacity, storage = storage, address = address_of(storage) }
  buffer.places, buffer.pointer = ffi.new("double[?]", 2 * capacity), ffi.cast(FarPointer, storage)
  while buffers[slot] do
    slot = slot + 1
  end
  buffers[slot], most = buffer, math.max(most, slot)
  return buffer
end

--- Copies records that count from a point, and puts them in the scene's coordinates.
---@param buffer? throng.FarRecords that of the last frame
---@param records any
---@param count integer
---@param x number
---@param y number
---@return throng.FarRecords
function far_records.copy(buffer, records, count, x, y)
  if not buffer or buffer.capacity < count then buffer = new_buffer(math.ceil(GROWTH * count) + 1) end
  local storage, places = buffer.storage, buffer.places
  if count > 0 then ffi.copy(storage, records, count * RECORD_SIZE) end
  for i = 0, count - 1 do
    local record = storage[i]
    places[2 * i], places[2 * i + 1] = x + record.x, y + record.y
    record.x, record.y = places[2 * i], places[2 * i + 1]
  end
  return buffer
end

return far_records
