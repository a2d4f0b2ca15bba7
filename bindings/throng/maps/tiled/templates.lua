-- An object together with the template that it is made from, if any.
local errors = require "throng.checks.errors"
local files = require "throng.maps.files"
local inheritance = require "throng.maps.tiled.inheritance"
local primitives = require "throng.maps.tiled.primitives"
local properties = require "throng.maps.tiled.properties"

local templates = {}

---@class throng.maps.Object
---@field id integer
---@field name? string
---@field owner throng.maps.Owner
---@field x number as in the file
---@field y number
---@field width number
---@field height number
---@field rotation number degrees
---@field primitive throng.maps.Primitive about its position, and not yet turned
---@field gid integer 0 if it is no tile
---@field template? throng.maps.Node the file whose tileset `gid` counts in, if that is not the map

---@param node throng.maps.Node
---@param name string
---@param reading throng.maps.Reading
---@return { root: throng.maps.Node, object: throng.maps.Node, tags: throng.maps.Tags }
local function open(node, name, reading)
  local path = files.beside(node.path, name)
  if not reading.templates[path] then
    local root, reason = node:follow(name, "template", reading.job.budget)
    root = root or node:refuse("cannot read its template: %s", reason)
    local object = root:wrap(root.raw.object, "object")
    if object.raw.template then object:refuse("a template cannot be made from a template") end
    reading.templates[path] =
      { root = root, object = object, tags = properties.read(object, "object", reading.project) }
  end
  return reading.templates[path]
end

---@param node throng.maps.Node of an object; it gains a label
---@param reading throng.maps.Reading
---@return throng.maps.Object
function templates.resolve(node, reading)
  local id, budget = node:integer("id", 0, 2 ^ 32, 0), reading.job.budget
  local own_name = node:text("name")
  node.label = ("object %d%s"):format(id, own_name and " " .. errors.describe(own_name) or "")
  local template = node:text("template") and open(node, node.raw.template, reading)
  local base = template and template.object or node

  local function source(key) return node.raw[key] ~= nil and node or base end
  local width, height = source("width"):number("width", 0), source("height"):number("height", 0)
  return {
    id = id,
    name = own_name or base:text("name"),
    owner = inheritance.owner(node, "object", reading.project, nil, template and template.tags),
    x = node:number("x", 0),
    y = node:number("y", 0),
    width = width,
    height = height,
    rotation = source("rotation"):number("rotation", 0),
    primitive = primitives.read(primitives.form(node) and node or base, width, height, budget),
    gid = source("gid"):integer("gid", 0, 2 ^ 32 - 1, 0),
    template = template and node.raw.gid == nil and template.root or nil,
  }
end

return templates
