-- Has scenes, their modules and their maps read through love.filesystem, and from the disk when they are not there.
-- Saved games go to its save directory.
local files = require "throng.ffi.files"
local scene_files = require "throng.scene_files"

local filesystem = package.loaded["love.filesystem"]
local host = scene_files.host
local read_disk, list_disk, search_disk = host.read, host.list, host.search

--- love.filesystem refuses "." and "..", with which maps name their tilesets.
---@param path string
---@return string? path nil if it leads out of the game
local function plain(path)
  local parts = {}
  for part in path:gmatch("[^/\\]+") do
    if part == ".." then
      if not table.remove(parts) then return nil end
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return table.concat(parts, "/")
end

---@param path string
---@return boolean
local function is_absolute(path) return (path:find("^[/\\]") or path:find("^%a:")) ~= nil end

---@param path string
---@param most_bytes? number
---@return string? text
---@return string? reason
local function read(path, most_bytes)
  local inside = plain(path)
  local info = inside and filesystem.getInfo(inside)
  if not info then return read_disk(path, most_bytes) end
  if most_bytes and (info.size or 0) > most_bytes then return scene_files.too_large(path, most_bytes, info.size) end
  local text, reason = filesystem.read(inside)
  return text, not text and reason or nil
end

--- What lies round the game on a player's disk is no part of it.
---@param folder string
---@param ending string
---@return string[]
local function list(folder, ending)
  local inside, names = plain(folder), {}
  if is_absolute(folder) or (inside and inside ~= "" and not filesystem.getInfo(inside)) then
    return list_disk(folder, ending)
  end
  for _, name in ipairs(inside and filesystem.getDirectoryItems(inside) or {}) do
    if name:sub(-#ending) == ending then names[#names + 1] = name end
  end
  return names
end

---@param name string
---@return string? path
local function search(name)
  for pattern in filesystem.getRequirePath():gmatch("[^;]+") do
    local path = pattern:gsub("%?", function() return (name:gsub("%.", "/")) end)
    if filesystem.getInfo(path) then return path end
  end
  return search_disk(name)
end

--- LÖVE makes its save directory only when it first writes there.
---@param path string
---@return string
local function locate(path)
  filesystem.createDirectory ""
  return is_absolute(path) and path or filesystem.getSaveDirectory() .. "/" .. path
end

host.read, host.list, host.search = read, list, search
files.saves.read, files.saves.locate = read, locate
