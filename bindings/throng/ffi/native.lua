-- Opens shared libraries: those that are shipped beside the binding first, even in a zipped LÖVE game.
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local system = require "throng.ffi.system"

local native = {}

--- The binding's folder, ending in a separator. Under LÖVE it may be a path in love.filesystem.
native.folder = debug.getinfo(1, "S").source:match("^@(.*[/\\])ffi[/\\][^/\\]*$") or "./"

--- How the names of this system's libraries end.
native.EXTENSION = ({ Windows = ".dll", OSX = ".dylib" })[ffi.os] or ".so"

local COPIES = "throng-libraries" -- in a LÖVE game's save directory

-- The registry outlives package.loaded, and a namespace that is collected unloads its library.
local registry = debug.getregistry()
registry["throng.native"] = registry["throng.native"] or {}
local opened = registry["throng.native"]

--- By renaming, because another instance of the game may be running the old file, or writing the new one.
---@param filesystem table love.filesystem
---@param path string in the save directory
---@param bytes string
---@return boolean? done
---@return string? reason
local function replace(filesystem, path, bytes)
  local saves, draft = filesystem.getSaveDirectory() .. "/", ("%s.%p"):format(path, opened)
  local done, reason = filesystem.write(draft, bytes)
  if done then
    done = system.rename(saves .. draft, saves .. path) or filesystem.read(path) == bytes
    -- Windows lets a DLL that is in use be moved, though not replaced.
    if not done then
      system.rename(saves .. path, saves .. path .. ".old")
      done, reason = system.rename(saves .. draft, saves .. path)
    end
  end
  filesystem.remove(draft)
  return done, reason
end

--- The system cannot load from an archive.
---@param filesystem table love.filesystem
---@param name string
---@return string path on disk
local function copy_out(filesystem, name)
  local saves, copy = filesystem.getSaveDirectory() .. "/", COPIES .. "/" .. name
  local bytes, reason = filesystem.read(native.folder .. name)
  local done = bytes ~= nil ---@type boolean?
  filesystem.remove(copy .. ".old")
  if done and bytes ~= filesystem.read(copy) then
    filesystem.createDirectory(COPIES)
    done, reason = replace(filesystem, copy, bytes)
  end
  if not done then error(("throng: cannot copy %s out of the game into %s: %s"):format(name, saves, reason), 0) end
  return saves .. copy
end

--- love.filesystem, if the binding was loaded through it.
---@return table?
local function game_files()
  local filesystem = package.loaded["love.filesystem"]
  return filesystem and filesystem.getInfo(native.folder .. "ffi/native.lua") and filesystem or nil
end

---@param name string
---@return string? path
local function beside_binding(name)
  local path, filesystem = native.folder .. name, game_files()
  if not filesystem then return system.exists(path) and path or nil end
  if not filesystem.getInfo(path) then return nil end
  local on_disk = filesystem.getRealDirectory(path) .. "/" .. path
  return system.exists(on_disk) and on_disk or copy_out(filesystem, name)
end

---@param name string
---@return string? path
local function beside_game(name)
  local filesystem = package.loaded["love.filesystem"]
  local path = filesystem and filesystem.getSourceBaseDirectory() .. "/" .. name
  return path and system.exists(path) and path or nil
end

--- On macOS too, the patterns of package.cpath end in ".so".
---@param name string
---@return string? path
local function along_cpath(name)
  local stem = name:match("^([^.]*)%" .. native.EXTENSION .. "$")
  for pattern in (stem and package.cpath or ""):gmatch("[^;]*%?[^;]*") do
    local path = pattern:gsub("%?", stem):gsub("%.so$", native.EXTENSION)
    if system.exists(path) then return path end
  end
end

--- Beside the binding, beside a LÖVE game, or along package.cpath. Where one folder serves several processors, the
--- file for any but x86-64 has the processor in its name, as libthrong-arm64.so does.
---@param name string such as "libthrong.so"
---@return string? path on disk
function native.find(name)
  local own = name:gsub("%.", "-" .. ffi.arch .. ".", 1)
  return beside_binding(own) or beside_game(own) or beside_binding(name) or beside_game(name) or along_cpath(name)
end

-- The manual promises that a checkout and an installed tree need only package.path. Paths start at the binding.
local TREES = {
  { landmark = "../generate_declarations.lua", libraries = "../../build/" },
  { landmark = "../../../../share/lua/5.1/throng/init.lua", libraries = "../../../../lib/lua/5.1/" },
}

---@param name string of a library of throng's own
---@return string? path
function native.find_in_tree(name)
  for _, tree in ipairs(game_files() and {} or TREES) do
    local path = native.folder .. tree.libraries .. name
    if system.exists(native.folder .. tree.landmark) and system.exists(path) then return path end
  end
end

--- A library that `find` finds, or else the system's. It stays loaded.
---@param name string such as "libexpat.so.1"
---@param is_ours? boolean the system has none, so if none is found this gives nil and no reason
---@return any? namespace
---@return string? reason
function native.open(name, is_ours)
  if not opened[name] then
    local found, result = pcall(function()
      local path = native.find(name) or is_ours and native.find_in_tree(name)
      if path then return system.load(path) end
      return not is_ours and ffi.load(name) or nil
    end)
    if not found then return nil, errors.cause(result) end
    opened[name] = result
  end
  return opened[name]
end

return native
