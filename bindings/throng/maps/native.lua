-- Loads the C libraries that only some maps need, or says which package is missing.
local ffi = require "ffi"
local open = require("throng.ffi.native").open
local refusal = require "throng.maps.refusal"

local native = {}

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
  local namespace, reason = open(library[ffi.os] or library.Linux)
  if namespace then return namespace end
  local message = "reading it needs %s: install the package %s, or ship the library beside throng's Lua files (%s)"
  return refusal.raise(place, message, name, library.package, reason)
end

return native
