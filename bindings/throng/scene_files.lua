-- Runs a scene file, with the modules beside it, and finds the line on which a key stands.
local errors = require "throng.errors"

local scene_files = {}

--- A host with a file system of its own may replace this.
---@param path string
---@return string? text
---@return string? reason
function scene_files.read(path)
  local file, reason = io.open(path, "rb")
  if not file then return nil, reason end
  local text
  text, reason = file:read("*a")
  file:close()
  return text, not text and ("%s: %s"):format(path, reason) or nil
end

---@param text string
---@param path string
---@param environment table
---@return any
local function run(text, path, environment, ...)
  local chunk, reason = load(text, "@" .. path, "bt", environment)
  if not chunk then error(reason, 0) end
  return chunk(...)
end

--- The usual globals, with a `require` that looks in the scene's folder first. It keeps what it finds there out of
--- package.loaded, so that each load of the scene reads its modules afresh and two scenes never mix theirs up.
---@param folder string "" or ending in a slash
---@return table
local function environment_in(folder)
  local environment, modules, loading = {}, {}, {}

  function environment.require(name)
    if modules[name] ~= nil then return modules[name] end
    if loading[name] then errors.raise("require:", "the module '%s' requires itself, or failed to load", name) end
    if type(name) == "string" and not package.loaded[name] and not name:find("^throng%f[.%z]") then
      for _, ending in ipairs { ".lua", "/init.lua" } do
        local path = folder .. name:gsub("%.", "/") .. ending
        local text = scene_files.read(path)
        if text then
          loading[name] = true
          local module = run(text, path, environment, name)
          modules[name] = module == nil or module
          return modules[name]
        end
      end
    end
    local found, module = pcall(require, name)
    if not found then errors.raise("require:", "%s", tostring(module)) end
    return module
  end

  return setmetatable(environment, { __index = _G, __newindex = _G })
end

--- Follows a key path such as "kinds.guard.speed" down the table constructors of the text, as far as it can.
---@param text string
---@param key_path string
---@return integer? line
local function line_of(text, key_path)
  text = text:gsub("%-%-%[(=*)%[(.-)%]%1%]", function(_, comment) return (comment:gsub("[^\n]", "")) end)
  text = text:gsub("%-%-[^\n]*", "")
  local found, from, to = nil, 1, #text
  for key in key_path:match("^[^%[]*"):gmatch("[^.]+") do
    local start, finish = text:find("%f[%w_]" .. key:gsub("%p", "%%%0") .. "[\"']?%]?%s*=%s*", from)
    if not start or start > to then break end
    found, from = start, finish + 1
    to = select(2, text:find("^%b{}", from)) or 0
  end
  return found and select(2, text:sub(1, found):gsub("\n", "")) + 1
end

--- Raises whatever the file does.
---@param path string
---@return table scene
---@return fun(message: string): string locator for `errors.located`
function scene_files.load(path)
  local text, reason = scene_files.read(path)
  if not text then errors.raise("", "cannot read the scene: %s", reason) end
  ---@cast text string
  local scene = run(text, path, environment_in(path:match("^.*[/\\]") or ""))
  if type(scene) ~= "table" then
    error(("%s: a scene file must return a table, but this one returns %s"):format(path, errors.describe(scene)), 0)
  end
  return scene,
    function(message)
      local line = line_of(text, message:match("^(.-): ") or "")
      return line and ("%s:%d: "):format(path, line) or path .. ": "
    end
end

return scene_files
