-- Reads an object layer: its walls, and each object as the scene may want it.
local entries = require "throng.maps.tiled.entries"
local primitives = require "throng.maps.tiled.primitives"
local properties = require "throng.maps.tiled.properties"
local templates = require "throng.maps.tiled.templates"
local tiles = require "throng.maps.tiled.tiles"
local tilesets = require "throng.maps.tiled.tilesets"

local object_layers = {}

--- Where a tile object's image lies about its position.
---@param object throng.maps.Object
---@param tile throng.maps.Tile
---@param view throng.maps.View
---@return number[] # left, top, w, h
local function image_box(object, tile, view)
  local w, h = object.width ~= 0 and object.width or tile.width, object.height ~= 0 and object.height or tile.height
  local anchor = tile.tileset:text("objectalignment") or "unspecified"
  if anchor == "unspecified" then anchor = view.isometric and "bottom" or "bottomleft" end
  local across = anchor:find("left") and 0 or anchor:find("right") and 1 or 0.5
  local down = anchor:find("top") and 0 or anchor:find("bottom") and 1 or 0.5
  return { -across * w, -down * h, w, h }
end

--- In pixels about its position, and not yet turned.
---@param object throng.maps.Object
---@param tile? throng.maps.Tile
---@param blocks? boolean
---@param reading throng.maps.Reading
---@return throng.maps.Primitive whole
---@return throng.maps.Primitive[] solid
local function primitives_of(object, tile, blocks, reading)
  if not tile then
    local whole = primitives.moved(object.primitive, reading.view.project)
    return whole, { blocks and whole or nil }
  end
  local box = image_box(object, tile, reading.view)
  return tiles.footprint(tile, object.gid, box, reading.view), tiles.solid(tile, object.gid, box, blocks, reading)
end

--- Gives the object's tags what they inherit, and says whether it blocks. A layer that blocks does not make walls of
--- the goals and areas on it, nor does it lend its properties to objects of another class.
---@param tags throng.maps.Tags
---@param tile? throng.maps.Tile
---@param layer throng.maps.Layer
---@param budget throng.maps.Budget
---@return boolean? blocks
local function inherit(tags, tile, layer, budget)
  local own = tags.blocks
  if tile then properties.inherit(tags, tile.tags, budget, layer.place) end
  local marked, class = tags.blocks, layer.tags.class
  if class and (tags.class or class):lower() == class:lower() then
    properties.inherit(tags, layer.tags, budget, layer.place)
  end
  local sort = entries.sort_of(tags.class)
  if sort then return sort == "door" or marked or false end
  return tiles.verdict(own, tile and tile.tags.blocks, layer.tags.blocks)
end

---@param node throng.maps.Node
---@param layer throng.maps.Layer
---@param reading throng.maps.Reading
local function read_object(node, layer, reading)
  local object, tile = templates.resolve(node, reading), nil
  if not tilesets.is_empty(object.gid) then
    tile = tilesets.tile(tilesets.of(object.template or reading.root, reading), object.gid, node, reading)
  end
  local tags, place = object.tags, node:place()
  local whole, solid = primitives_of(object, tile, inherit(tags, tile, layer, reading.job.budget), reading)
  local placing = primitives.placing(object.rotation, reading.view.project(object.x, object.y))
  local function to_ground(x, y) return layer.ground(placing(x, y)) end
  local function shapes_of(list)
    local shapes = {}
    for _, primitive in ipairs(list) do
      primitives.add_shapes(shapes, primitives.moved(primitive, to_ground), reading, place)
    end
    for _, shape in ipairs(shapes) do
      if shape.type == "line" then shape.width = entries.length(node, "width", tags, layer.tags) end
    end
    return shapes
  end

  local item = { id = object.id, name = object.name, class = tags.class, layer = layer.name, data = tags.values }
  item.x, item.y = to_ground(0, 0)
  item.shapes = shapes_of { whole }
  local walls = solid[1] == whole and item.shapes or shapes_of(solid)
  if entries.sort_of(tags.class) == "door" then
    item.shapes, walls = walls, {}
  end
  for _, shape in ipairs(walls) do
    table.insert(
      reading.walls,
      { shape = shape, height = entries.length(node, "height", tags, layer.tags), place = place }
    )
  end
  entries.add(reading, item, node, primitives.moved(whole, to_ground))
end

---@param layer throng.maps.Layer
---@param reading throng.maps.Reading
function object_layers.read(layer, reading)
  reading.job.budget:spend("objects", #layer.node:child("objects").raw, layer.place)
  for _, node in ipairs(layer.node:list("objects")) do
    read_object(node, layer, reading)
  end
end

return object_layers
