-- Finds and reads the files that a map is made from.
local limits = require "throng.maps.limits"
local refusal = require "throng.maps.refusal"
local scene_files = require "throng.scene_files"

local files = {}

--- In lower case, without the dot. That of a .tiled-project is "project".
---@param path string
---@return string
function files.ending(path) return (path:sub(-16):gsub("%.tiled%-", "."):match("%.(%w+)$") or ""):lower() end

--- The path of a file that another names. It has no "." or inner "..", which LÖVE's file system refuses.
---@param referrer string the path of that other file, or of its folder with a slash
---@param name string
---@return string
function files.beside(referrer, name)
  local path = name:gsub("\\", "/")
  if not (path:find("^/") or path:find("^%a:/")) then path = (referrer:gsub("\\", "/"):match("^.*/") or "") .. path end
  local parts = {}
  for part in path:gmatch("[^/]+") do
    if part == ".." and #parts > 0 and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return path:match("^/*") .. table.concat(parts, "/")
end

--- Through the scene's reader, so that the file is watched.
---@param path string
---@param budget throng.maps.Budget
---@param most_bytes number
---@return string? bytes
---@return string? reason if it is missing or too large
function files.read_bytes(path, budget, most_bytes)
  local bytes, reason = scene_files.read(path, nil, most_bytes)
  if not bytes then return nil, tostring(reason) end
  budget:spend("files", 1, path)
  budget:spend("bytes", #bytes, path)
  return bytes
end

--- Without its byte order mark. It must be UTF-8.
---@param bytes string
---@param path string
---@return string
function files.as_text(bytes, path)
  local reason = scene_files.wrong_encoding(bytes)
  if reason then refusal.raise(path, "%s", reason) end
  return bytes:find("^\239\187\191") and bytes:sub(4) or bytes
end

---@param path string
---@param budget throng.maps.Budget
---@return string? text
---@return string? reason if it is missing or too large
function files.read(path, budget)
  local bytes, reason = files.read_bytes(path, budget, limits.FILE_BYTES)
  return bytes and files.as_text(bytes, path), reason
end

return files
