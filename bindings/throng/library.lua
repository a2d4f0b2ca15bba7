-- Finds libthrong, declares its interface and returns its namespace, once for each Lua state.
local declarations = require "throng.declarations"
local ffi = require "ffi"

-- The registry outlives package.loaded. It keeps the library mapped, and C types cannot be declared twice.
local registry = debug.getregistry()
registry["throng.library"] = registry["throng.library"] or {}
local loaded = registry["throng.library"]

local FILE_NAME = "libthrong" .. (({ Windows = ".dll", OSX = ".dylib" })[ffi.os] or ".so")

--- Where else the library may be: linked into the host, beside these files, in a checkout's build, or on the system.
---@return (fun(): any)[]
local function fallbacks()
  local here = debug.getinfo(1, "S").source:match("^@(.*[/\\])") or "./"
  local loaders = { function() return ffi.C end }
  local names = { here .. FILE_NAME, here .. "../" .. FILE_NAME, here .. "../../build/" .. FILE_NAME, "throng" }
  for _, name in ipairs(names) do
    loaders[#loaders + 1] = function() return ffi.load(name) end
  end
  return loaders
end

---@return any
local function open()
  local path = package.searchpath("libthrong", package.cpath)
  if path then return ffi.load(path:find("[/\\]") and path or "./" .. path) end
  for _, loader in ipairs(fallbacks()) do
    local found, library = pcall(loader)
    if found and pcall(function() return library.throng_abi_version end) then return library end
  end
  error(("throng: cannot find %s; add its folder to package.cpath, which is %q"):format(FILE_NAME, package.cpath), 0)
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
