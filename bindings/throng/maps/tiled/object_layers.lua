-- Reads an object layer: its walls, and each object as the scene may want it.
local entries = require "throng.maps.tiled.entries"
local floors = require "throng.maps.tiled.floors"
local inheritance = require "throng.maps.tiled.inheritance"
local primitives = require "throng.maps.tiled.primitives"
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

--- A layer that blocks does not make walls of the goals and areas on it.
---@param lineage throng.maps.Lineage
---@return boolean?
local function blocks(lineage)
  if lineage.thing then return lineage.thing == "door" and not lineage.opts_out or lineage.marked or false end
  return lineage.blocks
end

--- In pixels about its position, and not yet turned.
---@param object throng.maps.Object
---@param tile? throng.maps.Tile
---@param lineage throng.maps.Lineage
---@param layer throng.maps.Layer
---@param reading throng.maps.Reading
---@return throng.maps.Primitive whole
---@return throng.maps.Piece[] pieces
local function pieces_of(object, tile, lineage, layer, reading)
  if not tile then
    local whole = primitives.moved(object.primitive, reading.view.project)
    return whole, { { primitive = whole, lineage = lineage, blocks = blocks(lineage) } }
  end
  local box = image_box(object, tile, reading.view)
  local placement = { tile = tile, gid = object.gid, box = box, object = object.owner, layer = layer.owner }
  placement.footprint, placement.blocks = tiles.footprint(tile, object.gid, box, reading.view), blocks
  return placement.footprint, tiles.pieces(placement, reading)
end

---@param node throng.maps.Node
---@param object throng.maps.Object
---@param tile? throng.maps.Tile
---@param layer throng.maps.Layer
---@param reading throng.maps.Reading
local function place_object(node, object, tile, layer, reading)
  local lineage, place = inheritance.lineage(object.owner, nil, tile and tile.owner, layer.owner), node:place()
  local whole, pieces = pieces_of(object, tile, lineage, layer, reading)
  local placing = primitives.placing(object.rotation, reading.view.project(object.x, object.y))
  local function to_ground(x, y) return layer.ground(placing(x, y)) end

  local item = { id = object.id, name = object.name, class = lineage.class, layer = layer.name }
  local source = { item = item, node = node, primitive = primitives.moved(whole, to_ground), parts = {} }
  item.x, item.y = to_ground(0, 0)
  item.data, item.shapes =
    entries.data(lineage, reading.job), primitives.shapes(source.primitive, lineage, reading, place)
  entries.add(reading, source)
  source.is_ground = reading.floor and (lineage.class or ""):lower() == "floor"
  for _, shape in ipairs(source.is_ground and item.shapes or {}) do
    table.insert(reading.floor.shapes, shape)
  end
  local outline = {}
  for _, piece in ipairs(pieces) do
    local primitive, shapes = primitives.moved(piece.primitive, to_ground), item.shapes
    if piece.primitive ~= whole and (piece.thing or piece.blocks) then
      shapes = primitives.shapes(primitive, piece.lineage, reading, place)
    end
    if piece.thing then
      local name = piece.name or object.name or ("%s_%d"):format(piece.thing, object.id)
      local spot = shapes[1] and shapes or { entries.spot(primitive.points[1], primitive.points[2], reading.job) }
      entries.add_part(reading, piece.thing, name, spot, node, { { lineage = piece.lineage, node = node } })
    else
      table.insert(source.parts, { lineage = piece.lineage, node = node })
    end
    local is_door = lineage.thing == "door" and not piece.thing
    for _, shape in ipairs(piece.blocks and shapes or {}) do
      if is_door then
        outline[#outline + 1] = shape
      else
        table.insert(reading.walls, { shape = shape, keys = floors.wall_keys(piece.lineage, reading), place = place })
      end
    end
  end
  if lineage.thing == "door" then item.shapes = outline end
end

---@param layer throng.maps.Layer
---@param reading throng.maps.Reading
function object_layers.read(layer, reading)
  reading.job.budget:spend("objects", #layer.node:child("objects").raw, layer.place)
  local list, objects, tiles_of = layer.node:list("objects"), {}, {}
  for i, node in ipairs(list) do -- all are counted before any is placed, which costs far more
    local object = templates.resolve(node, reading)
    objects[i] = object
    if not tilesets.is_empty(object.gid) then
      tiles_of[i] = tilesets.tile(tilesets.of(object.template or reading.root, reading), object.gid, node, reading)
      reading.job.budget:spend("pieces", #tiles_of[i].shapes, layer.place)
    end
  end
  for i, node in ipairs(list) do
    place_object(node, objects[i], tiles_of[i], layer, reading)
  end
end

return object_layers
