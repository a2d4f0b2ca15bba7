-- Decompresses into a buffer of the size that is expected, so that a bomb stops at its end.
local ffi = require "ffi"
local native = require "throng.maps.native"
local refusal = require "throng.maps.refusal"

-- Under names of our own, since the host may have declared the same functions with other types.
ffi.cdef [[
int throng_zlib_begin(void *stream, int window_bits, const char *version, int stream_size) asm("inflateInit2_");
int throng_zlib_run(void *stream, int flush) asm("inflate");
int throng_zlib_end(void *stream) asm("inflateEnd");
size_t throng_zstd_run(void *to, size_t room, const void *from, size_t size) asm("ZSTD_decompress");
unsigned throng_zstd_failed(size_t result) asm("ZSTD_isError");
const char *throng_zstd_reason(size_t result) asm("ZSTD_getErrorName");
]]

local Stream = ffi.typeof [[struct {
  const void *next_in; unsigned avail_in; unsigned long total_in;
  void *next_out; unsigned avail_out; unsigned long total_out;
  const char *msg; void *state, *zalloc, *zfree, *opaque;
  int data_type; unsigned long adler, reserved;
}]]

local ZLIB_OR_GZIP, FINISH, STREAM_END = 15 + 32, 4, 1

--- Each gives the count of bytes that it wrote, or nil and the reason.
---@type table<string, fun(from: any, size: integer, to: any, capacity: integer, place: string): integer?, string?>
local methods = {}

function methods.zlib(from, size, to, capacity, place)
  local zlib, stream = native.load("zlib", place), Stream() --[[@as any]]
  if zlib.throng_zlib_begin(stream, ZLIB_OR_GZIP, "1", ffi.sizeof(Stream)) ~= 0 then return nil, "zlib cannot start" end
  stream.next_in, stream.avail_in, stream.next_out, stream.avail_out = from, size, to, capacity
  local status = zlib.throng_zlib_run(stream, FINISH)
  local reason = stream.msg ~= nil and ffi.string(stream.msg)
  zlib.throng_zlib_end(stream)
  if status == STREAM_END or (stream.avail_out == 0 and not reason) then return capacity - stream.avail_out end
  return nil, reason or "it is cut short"
end

methods.gzip = methods.zlib

function methods.zstd(from, size, to, capacity, place)
  local zstd = native.load("zstd", place)
  local result = zstd.throng_zstd_run(to, capacity, from, size)
  if zstd.throng_zstd_failed(result) == 0 then return tonumber(result) end
  local reason = ffi.string(zstd.throng_zstd_reason(result)):lower()
  if reason:find("too small") then return capacity end
  return nil, reason
end

---@param method string "zlib", "gzip" or "zstd"
---@param from any bytes
---@param size integer
---@param to any
---@param capacity integer bytes
---@param place string
---@return integer written the capacity, if there is more
return function(method, from, size, to, capacity, place)
  if not methods[method] then
    refusal.raise(place, "the compression %s is none of zlib, gzip and zstd", refusal.quote(method))
  end
  local written, reason = methods[method](from, size, to, capacity, place)
  return written or refusal.raise(place, "the %s data is corrupt: %s", method, reason)
end
