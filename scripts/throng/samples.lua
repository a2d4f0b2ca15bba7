-- Finds the scenes that come with throng, in a checkout and wherever it is installed.
local files = require "throng.ffi.files"
local native = require "throng.ffi.native"

local samples = {}

--- From the binding's folder: in a checkout, after `make install`, and in a LuaRocks tree.
local FOLDERS = { "../../content/", "../../../throng/content/", "../throng-content/" }

--- The file of a bundled scene, such as "harbor".
---@param name string
---@return string?
function samples.path(name)
  for _, folder in ipairs(FOLDERS) do
    local path = native.folder .. folder .. name:gsub("%.lua$", "") .. ".lua"
    if files.exists(path) then return path end
  end
end

--- What a user typed for a scene: their own file if there is one, or else the bundled scene of that name.
---@param path string
---@return string
function samples.resolve(path) return not (path:find("[/\\]") or files.exists(path)) and samples.path(path) or path end

return samples
