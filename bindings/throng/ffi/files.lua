-- Whole files, through the library. Its paths are UTF-8 everywhere, and those of Lua's io are not on Windows.
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"

local files = {}

local PIECE_BYTES, MESSAGE_BYTES = 65536, 512

local file = ffi.new("ThrongFile") --[[@as any]]
local piece, count, message = ffi.new("char[?]", PIECE_BYTES), ffi.new("size_t[1]"), ffi.new("char[?]", MESSAGE_BYTES)

---@param path string
---@return nil
---@return string reason
local function failure(path) return nil, ("%s: %s"):format(path, ffi.string(message)) end

--- What `read` returns for a file that is over its limit.
---@param path string
---@param most_bytes number
---@param size? number unknown for a pipe or a device
---@return nil
---@return string reason
function files.too_large(path, most_bytes, size)
  if not size then return nil, ("%s: it is too large: the limit is %.0f bytes"):format(path, most_bytes) end
  return nil, ("%s: it is too large: %.0f bytes, and the limit is %.0f"):format(path, size, most_bytes)
end

---@param path string
---@param most_bytes number
---@return string? text
---@return string? reason
local function read_within(path, most_bytes)
  local pieces, total, size = {}, 0, tonumber(file.size)
  if size > most_bytes then return files.too_large(path, most_bytes, size) end
  while total <= most_bytes do
    core.fence()
    local room = math.min(PIECE_BYTES, most_bytes + 1 - total)
    if lib.throng_file_read(file, piece, room, count, message, MESSAGE_BYTES) ~= 0 then return failure(path) end
    local text = ffi.string(piece, count[0])
    if text == "" then return table.concat(pieces) end
    pieces[#pieces + 1], total = text, total + #text
  end
  return files.too_large(path, most_bytes)
end

---@param path string
---@param most_bytes? number a longer file is refused, without being read
---@return string? text
---@return string? reason which begins with the path
function files.read(path, most_bytes)
  lib.throng_file_close(file) -- in case an error has cut the last call short
  if lib.throng_file_open(path, file, message, MESSAGE_BYTES) ~= 0 then return failure(path) end
  local text, reason = read_within(path, most_bytes or math.huge)
  lib.throng_file_close(file)
  return text, reason
end

--- Whether there is a file that can be read. A folder is none.
---@param path string
---@return boolean
function files.exists(path)
  lib.throng_file_close(file)
  local status = lib.throng_file_open(path, file, nil, 0)
  lib.throng_file_close(file)
  return status == 0
end

--- The names in a folder that have the ending, in any order; or none, if they take over 64 kB.
---@param folder string
---@param ending string
---@return string[]
function files.list(folder, ending)
  local names, size = {}, tonumber(lib.throng_folder_list(folder, ending, piece, PIECE_BYTES))
  for name in ffi.string(piece, size <= PIECE_BYTES and size or 0):gmatch("%Z+") do
    names[#names + 1] = name
  end
  return names
end

---@param path any
---@param key string
local function check_path(path, key)
  if type(path) ~= "string" or path:find("%z") then errors.expected(key, "a path", path) end
end

--- For the two calls below. A host with a folder of its own for saves replaces both.
files.saves = { read = files.read, locate = function(path) return path end }

--- The bytes of a file.
---
--- Every path that throng takes is UTF-8, which that of `io.open` is not on Windows.
---@param path string in UTF-8
---@return string? bytes
---@return string? message
function files.read_file(path)
  check_path(path, "throng.read_file: path")
  return files.saves.read(path)
end

--- Replaces a file, such as a saved game, whole or not at all.
---@param path string in UTF-8
---@param bytes string
---@return true? done
---@return string? message
function files.write_file(path, bytes)
  check_path(path, "throng.write_file: path")
  if type(bytes) ~= "string" then errors.expected("throng.write_file: bytes", "a string", bytes) end
  if lib.throng_file_write(files.saves.locate(path), bytes, #bytes, message, MESSAGE_BYTES) == 0 then return true end
  return nil, ffi.string(message)
end

return files
