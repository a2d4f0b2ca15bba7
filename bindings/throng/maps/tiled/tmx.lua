-- Gives Tiled's XML the layout of its JSON, so that one reader serves every format. Attributes stay strings.
local xml = require "throng.maps.xml"

local tmx = {}

local LAYER_TYPES = { layer = "tilelayer", objectgroup = "objectgroup", imagelayer = "imagelayer", group = "group" }

--- The list of its parent that an element joins.
local LISTS = {
  tileset = "tilesets",
  tile = "tiles",
  object = "objects",
  chunk = "chunks",
  property = "properties",
  item = "value",
  objecttype = "objecttypes",
}

--- Attributes that would be taken for what child elements make.
local RESERVED = { "layers", "tilesets", "tiles", "objects", "chunks", "properties", "data", "objecttypes" }

local function append(parent, key, node)
  if type(parent[key]) ~= "table" then parent[key] = {} end
  table.insert(parent[key], node)
end

--- The <tile> elements of a layer become CSV.
---@type throng.maps.Pruner
local function prune(parent, tag, attributes)
  if tag == "tile" and (parent == "data" or parent == "chunk") then return (attributes.gid or "0") .. "," end
end

---@param element throng.maps.Element
local function text_of(element) return table.concat(element.texts or {}) end

local convert

---@param node table
---@param element throng.maps.Element
---@param lines table<table, integer>
local function add_children(node, element, lines)
  for _, child in ipairs(element) do
    local tag, attributes = child.tag, child.attributes
    if tag == "properties" then
      add_children(node, child, lines)
    elseif tag == "data" then
      node.encoding, node.compression, node.data = attributes.encoding, attributes.compression, text_of(child)
      add_children(node, child, lines)
    elseif tag == "image" then
      node.imagewidth, node.imageheight = attributes.width, attributes.height
    elseif tag == "polygon" or tag == "polyline" then
      node[tag] = attributes.points or ""
    elseif LAYER_TYPES[tag] and element.tag ~= "tile" then
      attributes.type = LAYER_TYPES[tag]
      append(node, "layers", convert(child, lines))
    elseif not LISTS[tag] or element.tag == "template" then
      node[tag] = convert(child, lines)
    else
      append(node, LISTS[tag], convert(child, lines))
    end
  end
end

---@param element throng.maps.Element
---@param lines table<table, integer> gains the line of each table
---@return table
function convert(element, lines)
  local node = element.attributes --[[@as table]]
  lines[node] = element.line
  for _, key in ipairs(RESERVED) do
    node[key] = nil
  end
  add_children(node, element, lines)
  if element.tag == "chunk" then node.data = text_of(element) end
  if element.tag == "property" or element.tag == "item" then
    node.value = node.value or node.default or (node.type ~= "class" and node.type ~= "list" and text_of(element))
  end
  return node
end

---@param text string
---@param path string
---@param budget throng.maps.Budget
---@return table tree whose `type` is the root's tag
---@return table<table, integer> lines
function tmx.parse(text, path, budget)
  local root, lines = xml.parse(text, path, budget, prune), {}
  local tree = convert(root, lines)
  tree.type = root.tag
  return tree, lines
end

return tmx
