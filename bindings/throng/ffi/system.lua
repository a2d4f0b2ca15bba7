-- What finding and loading a library asks of the system, before the library is there to do it. On Windows, Lua's own
-- calls and `ffi.load` take paths in the ANSI code page, which cannot spell every folder.
local ffi = require "ffi"

---@class throng.System
---@field exists fun(path: string): boolean
---@field load fun(path: string): any the library's namespace; it raises the system's reason
---@field linked fun(name: string): any where to look for the symbols of a library that the host is linked with
---@field rename fun(from: string, to: string): boolean?, string? replaces what is there

---@type throng.System
local posix = {
  exists = function(path)
    local file = io.open(path, "rb")
    return file and file:close() or false
  end,
  -- Without a slash, the system would search its own folders.
  load = function(path) return ffi.load(path:find("/") and path or "./" .. path) end,
  linked = function() return ffi.C end,
  rename = os.rename,
}

if ffi.os ~= "Windows" then return posix end

-- Under names of our own, since the host may have declared the same functions with other types.
ffi.cdef [[
int throng_win_widen(unsigned page, uint32_t flags, const char *text, int size, uint16_t *wide, int room)
  asm("MultiByteToWideChar");
uint32_t throng_win_full_path(const uint16_t *path, uint32_t room, uint16_t *full, void *name) asm("GetFullPathNameW");
uint32_t throng_win_attributes(const uint16_t *path) asm("GetFileAttributesW");
int throng_win_move(const uint16_t *from, const uint16_t *to, uint32_t flags) asm("MoveFileExW");
void *throng_win_load(const uint16_t *path) asm("LoadLibraryW");
void *throng_win_module(const char *name) asm("GetModuleHandleA");
uint32_t throng_win_error(void) asm("GetLastError");
]]

local C = ffi.C --[[@as any]]
local ANSI, UTF_8, REFUSE_INVALID, REPLACE_EXISTING, NO_FILE = 0, 65001, 8, 1, 0xFFFFFFFF

-- LuaJIT keeps the last error across its own work, but not across looking a symbol up.
local last_error = C.throng_win_error

--- The absolute path in UTF-16. LÖVE's paths are UTF-8, and those that luajit.exe takes from the system are ANSI.
---@param path string
---@return any
local function wide(path)
  local text = ffi.new("uint16_t[?]", #path + 1)
  if C.throng_win_widen(UTF_8, REFUSE_INVALID, path, #path, text, #path) == 0 then
    C.throng_win_widen(ANSI, 0, path, #path, text, #path)
  end
  local room = C.throng_win_full_path(text, 0, nil, nil)
  local full = ffi.new("uint16_t[?]", room + 1)
  C.throng_win_full_path(text, room, full, nil)
  return full
end

---@type throng.System
return {
  exists = function(path) return C.throng_win_attributes(wide(path)) ~= NO_FILE end,

  -- Once a DLL is loaded, its bare name finds it.
  load = function(path)
    if C.throng_win_load(wide(path)) == nil then error(("Windows gives error %d"):format(last_error()), 0) end
    return ffi.load(path:match("[^/\\]*$"))
  end,

  linked = function(name) return C.throng_win_module(name) ~= nil and ffi.load(name) or ffi.C end,

  rename = function(from, to)
    if C.throng_win_move(wide(from), wide(to), REPLACE_EXISTING) ~= 0 then return true end
    return nil, ("Windows gives error %d"):format(last_error())
  end,
}
