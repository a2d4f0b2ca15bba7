-- `throng new DIR`: writes a starter scene, and the settings that give an editor completion from throng's annotations.
local files = require "throng.ffi.files"
local host = require "throng.player.host"
local json = require "dkjson"
local native = require "throng.ffi.native"
local samples = require "throng.samples"

local new = {}

local SEPARATOR = package.config:sub(1, 1)

---@param command any an argparse command
function new.declare(command)
  command:summary("Write a starter scene.")
  command:description("Writes scene.lua, and a .luarc.json for lua-language-server. It never overwrites a file.")
  command:argument("folder", "Where they go; it is made if need be."):argname("DIR")
end

--- With forward slashes, which Windows takes too, and none at the end.
---@param path string
---@return string
local function plain(path) return (path:gsub(SEPARATOR, "/"):gsub("/*$", "", 1)) end

---@param path string
---@return string
local function absolute(path) return plain(host.absolute_path(path)) end

--- throng's folders: one when it is installed, and two in a checkout.
---@return string[]
local function library_folders()
  local binding, scripts = absolute(native.folder), absolute(debug.getinfo(1, "S").source:match("^@(.*)cli[/\\]"))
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
  local path = assert(samples.path("starter"), "the bundled scenes are missing")
  return assert(files.read(path))
end

---@param folder string ending in a slash
local function make_folders(folder)
  local path = ""
  for part in folder:gmatch("[^/]*/") do
    path = path .. part
    host.make_folder(path)
  end
end

---@param path string
---@param text string
local function create(path, text)
  local created, reason = host.create_file(path)
  if not created then error("cannot write " .. reason, 0) end
  created, reason = files.write_file(path, text)
  if not created then
    os.remove(path)
    error(reason, 0)
  end
  print("Wrote " .. path)
end

--- As one word of a command, for this system's shells.
---@param path string
---@return string
local function quoted(path)
  if not path:find("[^%w_./-]") then return path end
  return SEPARATOR == "\\" and '"' .. path .. '"' or "'" .. path:gsub("'", [['\'']]) .. "'"
end

---@param arguments table
function new.perform(arguments)
  if arguments.folder == "" then error("the folder needs a name", 0) end
  local folder = plain(arguments.folder) .. "/"
  local scene, settings = folder .. "scene.lua", folder .. ".luarc.json"
  if files.exists(scene) then error(scene .. " is there already, so nothing was written", 0) end
  make_folders(folder)
  create(scene, starter_scene())
  if files.exists(settings) then
    print(("Kept %s. For completion it needs:\n%s"):format(settings, editor_settings()))
  else
    create(settings, editor_settings())
  end
  print("Play it, and edit it while it runs: throng run " .. quoted(scene))
end

return new
