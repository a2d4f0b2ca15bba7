-- Finds libthrong, declares its interface and returns its namespace, once for each Lua state.
local declarations = require "throng.ffi.declarations"
local ffi = require "ffi"
local native = require "throng.ffi.native"

-- The registry outlives package.loaded. It keeps the library mapped, and C types cannot be declared twice.
local registry = debug.getregistry()
registry["throng.library"] = registry["throng.library"] or {}
local loaded = registry["throng.library"]

local FILE_NAME = "libthrong" .. (({ Windows = ".dll", OSX = ".dylib" })[ffi.os] or ".so")

-- From the binding's folder. The manual promises that a checkout and an installed tree need only package.path.
local CHECKOUT_BUILD, INSTALLED_LIBRARIES = "../../build/", "../../../../lib/lua/5.1/"

--- Beside the binding, then along package.cpath, then in the checkout or the prefix that the binding lies in.
---@return string?
local function find_file()
  local path = native.shipped(FILE_NAME) or package.searchpath("libthrong", package.cpath)
  if path then return path:find("[/\\]") and path or "./" .. path end
  for _, folder in ipairs { CHECKOUT_BUILD, INSTALLED_LIBRARIES } do
    if native.exists(native.folder .. folder .. FILE_NAME) then return native.folder .. folder .. FILE_NAME end
  end
end

---@param library any
---@return boolean
local function is_throng(library)
  return (pcall(function() return library.throng_abi_version end))
end

--- A host that is linked with the library has chosen its copy, which comes before any other.
---@return any
local function open()
  if is_throng(ffi.C) then return ffi.C end
  local path = find_file()
  if not path then
    error(("throng: cannot find %s; add its folder to package.cpath, which is %q"):format(FILE_NAME, package.cpath), 0)
  end
  local found, library = pcall(ffi.load, path)
  if not found then error(("throng: cannot load %s: %s"):format(path, library), 0) end
  return library
end

if not loaded.declarations then
  ffi.cdef(declarations.text)
  loaded.declarations = declarations.text
elseif loaded.declarations ~= declarations.text then
  error("throng: another version of the binding is already loaded in this Lua state", 0)
end

loaded.library = loaded.library or open()

local abi_version = loaded.library.throng_abi_version()
if abi_version < declarations.abi_version then
  local message = "throng: %s has ABI version %d, but these Lua files need %d or later"
  error(message:format(FILE_NAME, abi_version, declarations.abi_version), 0)
end

return loaded.library
