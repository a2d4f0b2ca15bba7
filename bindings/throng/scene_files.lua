-- Runs a scene file, with the modules beside it.
local disk = require "throng.ffi.files"
local errors = require "throng.checks.errors"
local key_lines = require "throng.checks.key_lines"
local watchdog = require "throng.scripting.watchdog"

local scene_files = {}

--- What files held, by path; false for one that was looked for in vain.
---@alias throng.Files table<string, string|false>

--- One attempt to load and apply a scene.
---@class throng.Attempt
---@field files throng.Files
---@field sources { path: string, text: string }[] the code among them, in the order of loading
---@field globals table<any, { value: any }> what they held before the scene's files set them
---@field limit number the watchdog's
---@field path? string of the scene's file

---@type throng.Attempt?
local attempt

---@type table<string, number?>
local limits = {} -- bytes, by path

--- A host with a file system of its own replaces `read`, `list` and `search`.
scene_files.host = { read = disk.read, list = disk.list }

--- What `host.read` returns for a file that is over its limit.
scene_files.too_large = disk.too_large

--- The file of a module that is not beside the scene.
---@param name string as `require` takes it
---@return string? path
function scene_files.host.search(name)
  for pattern in package.path:gmatch("[^;]+") do
    local path = pattern:gsub("%?", function() return (name:gsub("%.", "/")) end)
    if disk.exists(path) then return path end
  end
end

--- Reads a file that the scene in hand is made from, which `watch` then watches.
---@param path string
---@param files? throng.Files those of a scene that was loaded earlier
---@param most_bytes? number a longer file is refused, without being read
---@return string? text
---@return string? reason
function scene_files.read(path, files, most_bytes)
  local text, reason = scene_files.host.read(path, most_bytes)
  files = files or (attempt and attempt.files)
  if files then files[path] = text or false end
  limits[path] = most_bytes
  return text, reason
end

--- Why a file's text cannot be read, if it is a recording or was saved as what Windows calls Unicode.
---@param text string
---@return string? reason
function scene_files.wrong_encoding(text)
  if text:find("^\137THRREC\n") then return "the file is a recording, which `throng play` plays" end
  if text:find("^\255\254%z%z") or text:find("^%z%z\254\255") then return "the file is UTF-32; save it as UTF-8" end
  for _, start in ipairs { "^\255\254", "^\254\255", "^%Z%z%Z%z", "^%z%Z%z%Z" } do
    if text:find(start) then return "the file is UTF-16; save it as UTF-8" end
  end
end

--- For `watch`: under the same limit as before, or a file that was too large would seem to change at every look.
---@param path string
---@return string? text
function scene_files.read_again(path) return (scene_files.host.read(path, limits[path])) end

--- pcall for an action that loads and applies a scene. If it fails, the globals that the scene set are put back.
---@param limit number seconds that a file may run for
---@param path? string of the world's scene, beside which the map of a table is looked for
---@param action fun(files: throng.Files): any
---@return boolean ok
---@return any result
---@return throng.Files files that it read
function scene_files.try(limit, path, action)
  local outer, this = attempt, { files = {}, sources = {}, globals = {}, limit = limit, path = path }
  attempt = this
  local ok, result = pcall(action, this.files)
  attempt = outer
  for name, before in pairs(ok and {} or this.globals) do
    rawset(_G, name, before.value)
  end
  this.globals = {} -- or each scene would keep the one before it, through the functions that it has replaced
  return ok, result, this.files
end

--- That of the scene in hand: "" or ending in a slash.
---@return string
function scene_files.folder() return attempt and attempt.path and attempt.path:match("^.*[/\\]") or "" end

--- The globals that the scene in hand has set, by name.
---@return table
function scene_files.globals()
  local globals = {}
  for name in pairs(attempt and attempt.globals or globals) do
    globals[name] = rawget(_G, name)
  end
  return globals
end

local function set_global(_, name, value)
  if attempt and not attempt.globals[name] then attempt.globals[name] = { value = rawget(_G, name) } end
  _G[name] = value
end

--- Gives the environment loaders whose code shares it, and is seen by the watchdog.
---@param environment table
---@param scene throng.Attempt
local function add_loaders(environment, scene)
  function environment.load(chunk, name, mode, own_environment)
    local loaded, reason = load(chunk, name, mode, own_environment or environment)
    if loaded then watchdog.expose(loaded, scene.limit) end
    local path = loaded and scene == attempt and type(chunk) == "string" and (name or ""):match("^@(.*)")
    if path then table.insert(scene.sources, { path = path, text = chunk }) end
    return loaded, reason
  end
  environment.loadstring = environment.load

  function environment.loadfile(path, mode, own_environment)
    local text, reason = scene_files.read(path, scene.files)
    if not text then return nil, "cannot open " .. tostring(reason) end
    reason = scene_files.wrong_encoding(text)
    if reason then return nil, ("%s: %s"):format(path, reason) end
    return environment.load(text, "@" .. path, mode, own_environment)
  end

  function environment.dofile(path, ...)
    local chunk, reason = environment.loadfile(path)
    if not chunk then error(reason, 0) end
    return chunk(...)
  end
end

--- Beside the scene, or else along package.path. Nil for throng's own, and for those that the host has loaded.
---@param name any
---@param folder string
---@param files throng.Files
---@return string?
local function module_path(name, folder, files)
  if type(name) ~= "string" or package.loaded[name] or package.preload[name] or name:find("^throng%f[.%z]") then
    return nil
  end
  local parent = package.loaded[name:match("^(.*)[./]")]
  if parent and parent == package.loaded.throng then return nil end -- as "lib.throng.tree" is
  for _, ending in ipairs { ".lua", "/init.lua" } do
    local path = folder .. name:gsub("%.", "/") .. ending
    if scene_files.read(path, files) then return path end
  end
  local path = scene_files.host.search(name)
  return path and scene_files.read(path, files) and path
end

--- The usual globals, with a `require` that looks in the scene's folder first. It keeps what it loads out of
--- package.loaded, so that each load of the scene reads its modules afresh and two scenes never mix theirs up.
---@param folder string "" or ending in a slash
---@param scene throng.Attempt
---@return table
local function environment_in(folder, scene)
  local environment, modules, loading = {}, {}, {}
  add_loaders(environment, scene)

  function environment.require(name)
    if modules[name] ~= nil then return modules[name] end
    if loading[name] then errors.raise("require:", "the module '%s' requires itself, or failed to load", name) end
    local path = module_path(name, folder, scene.files)
    if path then
      loading[name] = true
      local module = environment.dofile(path, name)
      modules[name] = module == nil or module
      return modules[name]
    end
    local found, module = pcall(require, name)
    if not found then errors.raise("require:", "%s", tostring(module)) end
    return module
  end

  return setmetatable(environment, { __index = _G, __newindex = set_global })
end

--- Inside `scene_files.try`. Raises whatever the file does.
---@param path string
---@return table scene
---@return fun(message: string): string locator for `errors.located`
function scene_files.load(path)
  local text, reason = scene_files.read(path)
  if not text then errors.raise("", "cannot read the scene: %s", reason) end
  ---@cast text string
  ---@cast attempt throng.Attempt
  attempt.path, reason = path, scene_files.wrong_encoding(text)
  if reason then error(("%s: %s"):format(path, reason), 0) end
  local chunk, fault = environment_in(scene_files.folder(), attempt).load(text, "@" .. path)
  if not chunk then error(fault, 0) end
  watchdog.enter(attempt.limit)
  local ran, scene = pcall(chunk)
  watchdog.leave()
  if not ran then
    -- A call such as `throng.line` knows only its caller's line, and after a tail call not even that.
    local message, key = tostring(scene):match("^.-:%d+: (throng[%w._]*: ([%w_]+): unknown key.*)")
    local file, line = key_lines.find_only(key and attempt.sources or {}, key)
    if line then error(("%s:%d: %s"):format(file, line, message), 0) end
    local is_located = type(scene) == "string" and scene:find(":%d+:")
    error(is_located and scene or ("%s: %s"):format(path, tostring(scene)), 0)
  end
  if type(scene) ~= "table" then
    error(("%s: a scene file must return a table, but this one returns %s"):format(path, errors.describe(scene)), 0)
  end
  local sources = attempt.sources
  return scene,
    function(message)
      local file, line = key_lines.find(sources, scene, message)
      return line and ("%s:%d: "):format(file, line) or path .. ": "
    end
end

return scene_files
