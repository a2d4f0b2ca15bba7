-- Gives Tiled's XML the layout of its JSON, so that one reader serves every format. Attributes stay strings.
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
}

--- Attributes that would be taken for what child elements make.
local RESERVED = { "layers", "tilesets", "tiles", "objects", "chunks", "properties", "data" }

local function append(parent, key, node)
  if type(parent[key]) ~= "table" then parent[key] = {} end
  table.insert(parent[key], node)
end

--- The text of <data> or <chunk>, or the ids of its <tile> elements as CSV.
---@param element throng.maps.Element
---@return string
local function cells(element)
  local gids = {}
  for _, child in ipairs(element) do
    if child.tag == "tile" then gids[#gids + 1] = child.attributes.gid or "0" end
  end
  return gids[1] and table.concat(gids, ",") or table.concat(element.texts or {})
end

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
      node.encoding, node.compression, node.data = attributes.encoding, attributes.compression, cells(child)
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
    elseif tag ~= "tile" or element.tag == "tileset" then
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
  if element.tag == "chunk" then node.data = cells(element) end
  if element.tag == "property" or element.tag == "item" then
    node.value = node.value or (node.type ~= "class" and node.type ~= "list" and table.concat(element.texts or {}))
  end
  return node
end

---@param root throng.maps.Element
---@return table tree whose `type` is the root's tag
---@return table<table, integer> lines
function tmx.convert(root)
  local lines = {}
  local tree = convert(root, lines)
  tree.type = root.tag
  return tree, lines
end

return tmx
