-- Finds the tile that a global id stands for, in embedded and external tilesets. Images are never read.
local files = require "throng.maps.files"
local inheritance = require "throng.maps.tiled.inheritance"
local primitives = require "throng.maps.tiled.primitives"
local properties = require "throng.maps.tiled.properties"
local templates = require "throng.maps.tiled.templates"
local views = require "throng.maps.tiled.views"

local tilesets = {}

local ID_RANGE = 2 ^ 28 -- the bits above are flags

---@class throng.maps.Tileset
---@field node throng.maps.Node
---@field owner throng.maps.Owner
---@field described table<integer, throng.maps.Node> the tiles that it says something about, by id
---@field tiles table<integer|string, throng.maps.Tile> those that have been asked for

---@class throng.maps.Tile
---@field tileset throng.maps.Node
---@field width number pixels
---@field height number
---@field owner throng.maps.Owner
---@field node throng.maps.Node
---@field name string its tileset's, and its id
---@field shapes throng.maps.CollisionShape[]

---@class throng.maps.CollisionShape
---@field primitive throng.maps.Primitive in the pixels of the tile's image
---@field owner throng.maps.Owner
---@field name? string

---@alias throng.maps.Tilesets { first: integer, tileset: throng.maps.Tileset }[]

--- Before Tiled 1.2, JSON had tiles by id, and their properties apart.
---@param node throng.maps.Node
---@return throng.maps.Node[]
local function tile_nodes(node)
  local tiles, apart, list = node:child("tiles").raw, node:child("tileproperties").raw, {}
  if tiles[1] then return node:list("tiles") end
  for id in pairs(apart) do
    tiles[id] = tiles[id] or {}
  end
  for id, raw in pairs(tiles) do
    list[#list + 1] = node:wrap(raw, "tiles")
    raw.id, raw.properties = id, apart[id]
  end
  return list
end

---@param node throng.maps.Node
---@param reading throng.maps.Reading
---@return throng.maps.Tileset
local function read_tileset(node, reading)
  local described = {}
  for _, tile in ipairs(tile_nodes(node)) do
    local id = tile:integer("id", 0, ID_RANGE)
    described[id], tile.label = tile, ("tile %d"):format(id)
  end
  local owner = inheritance.owner(node, "tileset", reading.project)
  return { node = node, owner = owner, described = described, tiles = {} }
end

--- A Lua export names the tileset's own file, and may also name an export of it, or hold all that it says.
---@param node throng.maps.Node
---@param reading throng.maps.Reading
---@return throng.maps.Tileset
local function open(node, reading)
  local source = node:text("source") or (not node.raw.tilewidth and node:text("filename"))
  if not source then return read_tileset(node, reading) end
  local path, export = files.beside(node.path, source), node:text("exportfilename")
  if not reading.tilesets[path] then
    local root, reason = export and export:find("%.lua$") and node:follow(export, "tileset", reading.job.budget), nil
    if not root then
      root, reason = node:follow(source, "tileset", reading.job.budget)
    end
    root = root or node:refuse("cannot read its tileset: %s", reason)
    if root.raw.source then root:refuse("a tileset's file cannot refer to another") end
    reading.tilesets[path] = read_tileset(root, reading)
  end
  return reading.tilesets[path]
end

--- Those of a map or a template, in the order of their ids.
---@param owner throng.maps.Node
---@param reading throng.maps.Reading
---@return throng.maps.Tilesets
function tilesets.of(owner, reading)
  if reading.tilesets[owner] then return reading.tilesets[owner] end
  local list = {}
  for i, node in ipairs(owner.raw.tileset and { owner:child("tileset") } or owner:list("tilesets")) do
    local first = node:integer("firstgid", 1, ID_RANGE, 1)
    list[i] = { first = first, order = i, tileset = open(node, reading) }
  end
  table.sort(list, function(a, b) return a.first < b.first or (a.first == b.first and a.order < b.order) end)
  reading.tilesets[owner] = list
  return list
end

--- A tileset with an isometric grid has them drawn on a diamond at the foot of the image.
---@param node throng.maps.Node of the tile
---@param tile throng.maps.Tile
---@param reading throng.maps.Reading
local function add_shapes(node, tile, reading)
  local grid = tile.tileset:child("grid")
  local isometric, w, h = grid:text("orientation") == "isometric", 0, tile.height
  if isometric then
    w, h = grid:integer("width", 1, ID_RANGE), grid:integer("height", 1, ID_RANGE)
  end
  local project = views.projection(isometric, w, h)
  local group = node:child(node.raw.objectGroup and "objectGroup" or "objectgroup")
  -- Tiled moves the group's properties to the tile, as its exports show.
  table.insert(tile.owner.own, 1, properties.read(group, "layer", reading.project))
  for _, child in ipairs(group:list("objects")) do
    local object = templates.resolve(child, reading)
    if object.primitive.form ~= "point" or inheritance.thing_class(object.owner.class) then
      local x, y = project(object.x, object.y)
      local placing = primitives.placing(object.rotation, x + w / 2, y + tile.height - h)
      local primitive = primitives.moved(primitives.moved(object.primitive, project), placing)
      table.insert(tile.shapes, { primitive = primitive, owner = object.owner, name = object.name })
    end
  end
end

---@param tileset throng.maps.Tileset
---@param node throng.maps.Node of the tile
---@param reading throng.maps.Reading
---@return throng.maps.Tile
local function read_tile(tileset, node, reading)
  local function side(name, default)
    local size = node:number(name, node:number("image" .. name, tileset.node:number("tile" .. name, 0)))
    return size >= 1 and size or default
  end
  local tile = {
    tileset = tileset.node,
    width = side("width", reading.view.tile_width),
    height = side("height", reading.view.tile_height),
    node = node,
    name = (tileset.node:text("name") or "tiles") .. (node.raw.id and ("_%d"):format(node:number("id")) or ""),
    owner = inheritance.owner(node, "tile", reading.project, tileset.owner),
    shapes = {},
  }
  add_shapes(node, tile, reading)
  return tile
end

---@param list throng.maps.Tilesets
---@param gid integer not 0, with its flags
---@param user throng.maps.Node
---@param reading throng.maps.Reading
---@return throng.maps.Tile
function tilesets.tile(list, gid, user, reading)
  local id, low, high = gid % ID_RANGE, 0, #list
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if list[middle].first <= id then
      low = middle
    else
      high = middle - 1
    end
  end
  -- Programs write maps without tilesets.
  if not list[1] then list[1] = { first = 1, tileset = read_tileset(user:wrap({}, ""), reading) } end
  local found = list[math.max(low, 1)]
  if id < found.first then user:refuse("the tile %d is in no tileset", id) end
  local tileset = found.tileset
  local node = tileset.described[id - found.first]
  local key = node and id - found.first or "plain"
  tileset.tiles[key] = tileset.tiles[key] or read_tile(tileset, node or tileset.node:wrap({}, ""), reading)
  return tileset.tiles[key]
end

--- Whether the id is 0 but for its flags.
---@param gid integer
---@return boolean
function tilesets.is_empty(gid) return gid % ID_RANGE == 0 end

return tilesets
