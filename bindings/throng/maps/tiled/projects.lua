-- The classes of a Tiled project. A map holds only what differs from their defaults, and does not name its project.
local disk = require "throng.ffi.files"
local errors = require "throng.checks.errors"
local files = require "throng.maps.files"
local limits = require "throng.maps.limits"
local nodes = require "throng.maps.tiled.nodes"
local properties = require "throng.maps.tiled.properties"
local refusal = require "throng.maps.refusal"
local scene_files = require "throng.scene_files"

local projects = {}

local ENDING = ".tiled-project"
local FOLDERS_ABOVE = 4
local OBJECT_TYPE_USES = { "object", "tile" }

--- It is looked for when a class is first met.
---@class throng.maps.Project
---@field budget throng.maps.Budget
---@field depth integer classes that are being read, one within the other
---@field private job throng.maps.Job
---@field private classes? table<string, throng.maps.Node> by use and name
---@field private read table<throng.maps.Node, throng.maps.Tags|false>
local Project = {}
Project.__index = Project

--- The one beside the map, or else in the nearest folder above it.
---@param job throng.maps.Job
---@return string? path
local function find(job)
  for above = 0, FOLDERS_ABOVE do
    local folder = files.beside(job.path, ("../"):rep(above) .. ".")
    local names = scene_files.host.list(folder == "" and "." or folder, ENDING)
    table.sort(names)
    while names[1] and names[1]:find("^%._") do -- macOS leaves these beside files that it copies
      table.remove(names, 1)
    end
    if names[2] then
      local message = "it could belong to the project %s or %s; name one as the map's 'project'"
      refusal.raise(job.path, message, errors.describe(names[1]), errors.describe(names[2]))
    end
    if names[1] then return files.beside(job.path, ("../"):rep(above) .. names[1]) end
  end
end

--- A class that does not say what it is for, as in Tiled 1.8, is for everything.
---@param classes table<string, throng.maps.Node>
---@param node throng.maps.Node
---@param uses any[]
local function add_class(classes, node, uses)
  local name = node:text("name") or ""
  node.label = "class " .. errors.describe(name)
  for _, use in ipairs(uses[1] and uses or { "any" }) do
    classes[tostring(use) .. " " .. name] = node
  end
end

---@param job throng.maps.Job
---@return table<string, throng.maps.Node>
local function read_classes(job)
  local path, classes = job.project, {}
  if path == nil then path = find(job) end
  if not path then return classes end
  local text, reason = files.read(path, job.budget)
  -- A host that has replaced only `read` cannot see what was listed on the disk.
  if not (text or job.project or scene_files.host.read == disk.read) then return classes end
  text = text or refusal.raise(job.path, "cannot read its project: %s", reason)
  -- A project without classes need not make a Lua export depend on a JSON parser.
  if not (text:find('"members"') or text:find('"objectTypesFile"%s*:%s*"[^"]')) then return classes end
  local root = nodes.open(path, text, "project", job.budget)
  if root:text("objectTypesFile") then -- before Tiled 1.9, the classes of objects and tiles were kept apart
    local types = root:follow(root.raw.objectTypesFile, "objecttypes", job.budget)
    local list = types and (types.raw.objecttypes or types.raw[1] and types.raw)
    for _, node in ipairs(types and types:wrap({ objecttypes = list }, "objecttypes"):list("objecttypes") or {}) do
      add_class(classes, node, OBJECT_TYPE_USES)
    end
  end
  for _, node in ipairs(root:list("propertyTypes")) do
    if node.raw.members then add_class(classes, node, node:child("useAs").raw) end
  end
  return classes
end

--- The members of a class, if the project has it for that use.
---@param name? string
---@param use string such as "object" or "property"
---@return throng.maps.Tags?
function Project:defaults(name, use)
  if not name then return nil end
  self.classes = self.classes or read_classes(self.job)
  local node = self.classes[use .. " " .. name] or self.classes["any " .. name]
  if node and self.read[node] == nil then
    if self.depth >= limits.NESTING then node:refuse("the class %s", limits.TOO_DEEP) end
    self.read[node], self.depth = false, self.depth + 1 -- so a class that holds itself ends there
    local tags = properties.read(node, "class", self)
    self.read[node], self.depth, tags.are_defaults = tags, self.depth - 1, true
  end
  return node and self.read[node] or nil
end

---@param job throng.maps.Job
---@return throng.maps.Project
function projects.new(job) return setmetatable({ job = job, budget = job.budget, depth = 0, read = {} }, Project) end

return projects
