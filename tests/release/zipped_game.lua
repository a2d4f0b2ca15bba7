-- Stands in for LÖVE on Windows, of which Debian has no build: zipped_game.lua FOLDER SAVES [stay]
-- The files of FOLDER/throng can be reached only through love.filesystem, as in a zipped or fused game. SAVES is a
-- file that holds the save directory's path, since luajit.exe's arguments cannot spell every one.
local ffi = require "ffi"

ffi.cdef [[
int MultiByteToWideChar(unsigned page, uint32_t flags, const char *text, int size, uint16_t *wide, int room);
void *_wfopen(const uint16_t *path, const uint16_t *mode);
int _wmkdir(const uint16_t *path);
int _wremove(const uint16_t *path);
size_t fread(void *bytes, size_t size, size_t count, void *file);
size_t fwrite(const void *bytes, size_t size, size_t count, void *file);
int fclose(void *file);
]]

local C, UTF_8, MOST_BYTES = ffi.C, 65001, 2 ^ 24
local archive, saves = arg[1] .. "/", assert(io.open(arg[2], "rb")):read "*a"
local buffer = ffi.new("char[?]", MOST_BYTES)

local function wide(text)
  local result = ffi.new("uint16_t[?]", #text + 1)
  C.MultiByteToWideChar(UTF_8, 0, text, #text, result, #text)
  return result
end

local function read_disk(path)
  local file = C._wfopen(wide(path), wide "rb")
  if file == nil then return nil end
  local bytes = ffi.string(buffer, C.fread(buffer, 1, MOST_BYTES, file))
  C.fclose(file)
  return bytes
end

local filesystem = {}

function filesystem.read(path) return read_disk(saves .. "/" .. path) or read_disk(archive .. path) end
function filesystem.getInfo(path) return filesystem.read(path) and { type = "file" } end
function filesystem.getRealDirectory() return saves .. "\\a game.exe" end
function filesystem.getSourceBaseDirectory() return saves end
function filesystem.getSaveDirectory() return saves end
function filesystem.getDirectoryItems() return {} end -- no folder here has a Tiled project
function filesystem.getRequirePath() return "?.lua;?/init.lua" end
function filesystem.createDirectory(path) return C._wmkdir(wide(saves .. "/" .. path)) == 0 end
function filesystem.remove(path) return C._wremove(wide(saves .. "/" .. path)) == 0 end

function filesystem.write(path, bytes)
  print("writes " .. path:match "lib%a+%.dll")
  local file = C._wfopen(wide(saves .. "/" .. path), wide "wb")
  return C.fwrite(bytes, 1, #bytes, file) == #bytes and C.fclose(file) == 0
end

package.loaded["love.filesystem"], package.path = filesystem, ""
table.insert(package.loaders, 2, function(name)
  for pattern in filesystem.getRequirePath():gmatch "[^;]+" do
    local path = pattern:gsub("%?", (name:gsub("%.", "/")))
    local text = filesystem.read(path)
    if text then return assert(loadstring(text, "@" .. path)) end
  end
end)

print(#require("throng").world({ map = "endless.tmx" }, { threads = 2 }):obstacles() .. " obstacles")

-- The game runs on, with its libraries loaded, until its input ends.
io.stdout:flush()
if arg[3] == "stay" then io.read "*a" end
