-- Opens shared libraries: those that are shipped beside the binding first, even in a zipped LÖVE game.
require "throng.compiler"
local ffi = require "ffi"

local native = {}

--- The binding's folder, ending in a separator. Under LÖVE it may be a path in love.filesystem.
native.folder = debug.getinfo(1, "S").source:match("^@(.*[/\\])ffi[/\\][^/\\]*$") or "./"

local COPIES = "throng-libraries" -- in a LÖVE game's save directory

-- The registry outlives package.loaded, and a namespace that is collected unloads its library.
local registry = debug.getregistry()
registry["throng.native"] = registry["throng.native"] or {}
local opened = registry["throng.native"]

---@param path string
---@return boolean
function native.exists(path)
  local file = io.open(path, "rb")
  return file and file:close() or false
end

--- The system cannot load from an archive. All are copied, since each finds those that it needs beside itself.
---@param filesystem table love.filesystem
---@return string folder
local function copy_out(filesystem)
  local saves = filesystem.getSaveDirectory() .. "/"
  filesystem.createDirectory(COPIES)
  for _, name in ipairs(filesystem.getDirectoryItems(native.folder)) do
    local bytes, copy = name:find("^lib.*%.so[.%d]*$") and filesystem.read(native.folder .. name), COPIES .. "/" .. name
    if bytes and bytes ~= filesystem.read(copy) then
      -- By renaming, because another instance of the game may be running the old file, or writing the new one.
      local draft = ("%s.%p"):format(copy, opened)
      local done, reason = filesystem.write(draft, bytes)
      if done then
        done, reason = os.rename(saves .. draft, saves .. copy)
      end
      if not done then
        filesystem.remove(draft)
        error(("throng: cannot copy %s out of the game into %s: %s"):format(name, saves, reason), 0)
      end
    end
  end
  return saves .. COPIES .. "/"
end

--- The path on disk of a library that is shipped beside the binding, or beside a LÖVE game.
---@param name string such as "libthrong.so"
---@return string?
function native.shipped(name)
  local path, filesystem = native.folder .. name, package.loaded["love.filesystem"]
  if filesystem and filesystem.getInfo(path) then
    local on_disk = filesystem.getRealDirectory(path) .. "/" .. path
    return native.exists(on_disk) and on_disk or copy_out(filesystem) .. name
  end
  if native.exists(path) then return path end
  local beside_game = filesystem and filesystem.getSourceBaseDirectory() .. "/" .. name
  return beside_game and native.exists(beside_game) and beside_game or nil
end

--- A library that is shipped, or else the system's. It stays loaded.
---@param name string such as "libexpat.so.1"
---@return any? namespace
---@return string? reason
function native.open(name)
  if not opened[name] then
    local found, result = pcall(function() return ffi.load(native.shipped(name) or name) end)
    if not found then return nil, (tostring(result):gsub("^.-native%.lua:%d+: ", "")) end
    opened[name] = result
  end
  return opened[name]
end

return native
