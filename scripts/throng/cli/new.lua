-- `throng new DIR`: writes a starter scene, and the settings that give an editor completion from throng's annotations.
local ffi = require "ffi"
local json = require "dkjson"
local native = require "throng.ffi.native"
local samples = require "throng.samples"

-- Under names of their own, so that they cannot clash with a scene's declarations.
ffi.cdef [[
int throng_new_mkdir(const char *path, unsigned mode) __asm__("mkdir");
char *throng_new_realpath(const char *path, char *resolved) __asm__("realpath");
]]

local new = {}

local PATH_MAX = 4096
local ANYONE = tonumber("777", 8) -- less the umask

---@param command any an argparse command
function new.declare(command)
  command:summary("Write a starter scene.")
  command:description("Writes scene.lua, and a .luarc.json for lua-language-server. It never overwrites a file.")
  command:argument("folder", "Where they go; it is made if need be."):argname("DIR")
end

---@param path string
---@return string
local function absolute(path)
  local resolved = ffi.new("char[?]", PATH_MAX)
  return ffi.C.throng_new_realpath(path, resolved) ~= nil and ffi.string(resolved) or path
end

--- throng's folders: one when it is installed, and two in a checkout.
---@return string[]
local function library_folders()
  local binding, scripts = absolute(native.folder), absolute(debug.getinfo(1, "S").source:match("^@(.*)cli/"))
  return { binding, scripts ~= binding and scripts or nil }
end

---@return string
local function editor_settings()
  local settings = {
    ["runtime.version"] = "LuaJIT",
    ["workspace.library"] = library_folders(),
    ["workspace.checkThirdParty"] = false,
  }
  local order = { "runtime.version", "workspace.library", "workspace.checkThirdParty" }
  return json.encode(settings, { indent = true, keyorder = order }) .. "\n"
end

---@return string
local function starter_scene()
  local file = assert(io.open(assert(samples.path("starter"), "the bundled scenes are missing"), "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

--- A failure shows when a file is written there, with its cause.
---@param folder string ending in a slash
local function make_folders(folder)
  local path = ""
  for part in folder:gmatch("[^/]*/") do
    path = path .. part
    ffi.C.throng_new_mkdir(path, ANYONE)
  end
end

---@param path string
---@param text string
local function create(path, text)
  ---@diagnostic disable-next-line: param-type-mismatch
  local file, reason = io.open(path, "wx") -- "x" refuses whatever is there, a dangling link too
  if not file then error("cannot write " .. reason, 0) end
  local written, write_reason = file:write(text)
  local closed, close_reason = file:close()
  if not (written and closed) then
    os.remove(path)
    error(("cannot write %s: %s"):format(path, write_reason or close_reason), 0)
  end
  print("Wrote " .. path)
end

---@param arguments table
function new.perform(arguments)
  if arguments.folder == "" then error("the folder needs a name", 0) end
  local folder = arguments.folder:gsub("/*$", "", 1) .. "/"
  local scene, settings = folder .. "scene.lua", folder .. ".luarc.json"
  if native.exists(scene) then error(scene .. " is there already, so nothing was written", 0) end
  make_folders(folder)
  create(scene, starter_scene())
  if native.exists(settings) then
    print(("Kept %s. For completion it needs:\n%s"):format(settings, editor_settings()))
  else
    create(settings, editor_settings())
  end
  local word = scene:find("[^%w_./-]") and "'" .. scene:gsub("'", [['\'']]) .. "'" or scene
  print("Play it, and edit it while it runs: throng run " .. word)
end

return new
