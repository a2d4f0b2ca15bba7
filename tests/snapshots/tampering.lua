-- Takes snapshots apart, and changes them behind a good checksum.
local ffi = require "ffi"

local tampering = {}

ffi.cdef [[
typedef struct { uint8_t *bytes; size_t size; } TamperedSnapshot;
size_t snapshot_drop_cache(TamperedSnapshot snapshot);
void snapshot_change_stamp(TamperedSnapshot snapshot);
void snapshot_mutate(TamperedSnapshot snapshot, uint64_t seed);
]]

local helpers = ffi.load(assert(package.searchpath("libfuzzing", package.cpath)))

local function changed(bytes, change, ...)
  local copy = ffi.new("uint8_t[?]", #bytes)
  ffi.copy(copy, bytes, #bytes)
  return ffi.string(copy, change({ copy, #bytes }, ...) or #bytes)
end

function tampering.without_cache(bytes) return changed(bytes, helpers.snapshot_drop_cache) end
function tampering.with_other_stamp(bytes) return changed(bytes, helpers.snapshot_change_stamp) end
function tampering.mutated(bytes, seed) return changed(bytes, helpers.snapshot_mutate, seed) end

local function number_at(bytes, at)
  local a, b, c, d = bytes:byte(at, at + 3)
  return a + 2 ^ 8 * b + 2 ^ 16 * c + 2 ^ 24 * d
end

--- The 32-bit FNV-1a of a name, in hex.
function tampering.tag(name)
  local hash = 0x811C9DC5
  for i = 1, #name do
    hash = tonumber(ffi.cast("uint32_t", ffi.cast("int64_t", bit.bxor(hash, name:byte(i))) * 0x01000193))
  end
  return bit.tohex(hash)
end

--- Nil for bytes that are values, and no run of entries. A hash is seldom as small as a count or a length.
local function entries(bytes)
  local list, at = {}, 1
  while at + 7 <= #bytes do
    local tag, size = number_at(bytes, at), number_at(bytes, at + 4)
    if tag < 2 ^ 20 then return nil end
    list[#list + 1] = { tag = bit.tohex(tag), bytes = bytes:sub(at + 8, at + 7 + size) }
    at = at + 8 + size
  end
  return at == #bytes + 1 and list or nil
end

--- The contents of a snapshot's entry of that name.
function tampering.section(bytes, name)
  for _, entry in ipairs(entries(bytes:sub(25))) do
    if entry.tag == tampering.tag(name) then return entry.bytes end
  end
end

--- The set of the paths of tags in a section. A lone entry with no bytes is taken for a value of 8 bytes.
function tampering.paths(section, prefix, paths)
  paths = paths or {}
  for _, entry in ipairs(#section > 8 and entries(section) or {}) do
    if entry.tag ~= tampering.tag("padding") then
      paths[prefix .. "/" .. entry.tag] = true
      tampering.paths(entry.bytes, prefix .. "/" .. entry.tag, paths)
    end
  end
  return paths
end

return tampering
