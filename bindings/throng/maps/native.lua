-- Loads the C libraries that only some maps need, or says which package is missing.
local ffi = require "ffi"
local libraries = require "throng.ffi.native"
local refusal = require "throng.maps.refusal"

local native = {}

-- A game's folder carries all three in this one file.
local MAP_READERS = "libmapreaders" .. libraries.EXTENSION

local LIBRARIES = {
  expat = { Linux = "libexpat.so.1", OSX = "libexpat.1.dylib", Windows = "libexpat.dll", package = "libexpat1" },
  zlib = { Linux = "libz.so.1", OSX = "libz.1.dylib", Windows = "zlib1.dll", package = "zlib1g" },
  zstd = { Linux = "libzstd.so.1", OSX = "libzstd.1.dylib", Windows = "libzstd.dll", package = "libzstd1" },
}

---@param name "expat"|"zlib"|"zstd"
---@param place string what needs it
---@return any namespace
function native.load(name, place)
  local library = LIBRARIES[name]
  local namespace, reason = libraries.open(MAP_READERS, true)
  if not (namespace or reason) then
    namespace, reason = libraries.open(library[ffi.os] or library.Linux)
  end
  if namespace then return namespace end
  local message = "reading it needs %s: install the package %s, or ship %s beside throng's Lua files (%s)"
  return refusal.raise(place, message, name, library.package, MAP_READERS, reason)
end

return native
