-- Finds libthrong, declares its interface and returns its namespace, once for each Lua state.
local bit = require "bit"
local declarations = require "throng.ffi.declarations"
local ffi = require "ffi"
local native = require "throng.ffi.native"
local system = require "throng.ffi.system"

-- The registry outlives package.loaded. It keeps the library mapped, and C types cannot be declared twice.
local registry = debug.getregistry()
registry["throng.library"] = registry["throng.library"] or {}
local loaded = registry["throng.library"]

local FILE_NAME = "libthrong" .. native.EXTENSION

---@param library any
---@return boolean
local function is_throng(library)
  return (pcall(function() return library.throng_abi_version end))
end

--- A host that is linked with the library has chosen its copy, which comes before any other.
---@return any
local function open()
  local linked = system.linked(FILE_NAME)
  if is_throng(linked) then return linked end
  if not ffi.abi "64bit" and ffi.os == "Windows" then
    error("throng: this is a 32-bit program, and throng needs a 64-bit one", 0)
  end
  local path = native.find(FILE_NAME) or native.find_in_tree(FILE_NAME)
  if not path then
    error(("throng: cannot find %s; add its folder to package.cpath, which is %q"):format(FILE_NAME, package.cpath), 0)
  end
  local found, library = pcall(system.load, path)
  if not found then error(("throng: cannot load %s: %s"):format(path, library), 0) end
  return library
end

--- Lets Lua read a record's flags as fields.
local function name_flags()
  ---@type table<string, any>
  local flags = { tinted = ffi.C.THRONG_INSTANCE_TINTED, flying = ffi.C.THRONG_INSTANCE_FLYING }
  ffi.metatype("ThrongInstance", {
    __index = function(record, key)
      if not flags[key] then error(("a drawing record has no field '%s'"):format(tostring(key)), 2) end
      return bit.band(record.flags, flags[key]) ~= 0
    end,
  })
end

if not loaded.declarations then
  ffi.cdef(declarations.text)
  name_flags()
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
