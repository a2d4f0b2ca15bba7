-- Writes recordings from runtime/world/recording/README.md alone, so that specs can hold the reader to that page and
-- forge bad ones.
local bit = require "bit"
local ffi = require "ffi"

local chunks = {}

function chunks.u32(value) return ffi.string(ffi.new("int32_t[1]", bit.tobit(value)), 4) end

function chunks.f64(...) return ffi.string(ffi.new("double[?]", select("#", ...), { ... }), 8 * select("#", ...)) end

function chunks.numbers(...)
  local bytes = {}
  for _, value in ipairs { ... } do
    while value >= 128 do
      bytes[#bytes + 1], value = string.char(128 + value % 128), math.floor(value / 128)
    end
    bytes[#bytes + 1] = string.char(value)
  end
  return table.concat(bytes)
end

local function checksum(bytes)
  local remainder = -1
  for i = 1, #bytes do
    remainder = bit.bxor(remainder, bytes:byte(i))
    for _ = 1, 8 do
      remainder = bit.bxor(bit.rshift(remainder, 1), bit.band(0xEDB88320, -bit.band(remainder, 1)))
    end
  end
  return bit.bnot(remainder)
end

function chunks.chunk(tag, payload)
  local bytes = tag .. chunks.u32(#payload) .. payload
  return bytes .. chunks.u32(checksum(bytes))
end

--- Someone of the default kind, a metre east of the origin. The given numbers replace theirs.
function chunks.arrival(changes)
  local one = setmetatable(changes or {}, { __index = { gap = 0, kind = 1, radius = 250, tier = 2, x = 2000 } })
  return chunks.numbers(one.gap, 0, one.kind, one.radius, 0x123456, 0, 0, one.tier, 1, one.x)
end

function chunks.key_frame(tick, arrival)
  return chunks.chunk("KEYF", chunks.numbers(tick, 1, 0, 1, 0) .. (arrival or chunks.arrival()))
end

--- A level 20 m square about its origin at (10, 10), around these chunks.
function chunks.file(body, frames, notes)
  return "\137THRREC\n"
    .. chunks.u32(1)
    .. chunks.chunk("HEAD", chunks.numbers(10) .. chunks.f64(1, 10, 10) .. (notes or "") .. "\0")
    .. body
    .. chunks.chunk("DONE", chunks.u32(frames) .. chunks.f64(0, 0, 20, 20))
end

return chunks
