-- Where Tiled draws a tile, and which parts of it block.
local inheritance = require "throng.maps.tiled.inheritance"
local outlines = require "throng.maps.outlines"
local primitives = require "throng.maps.tiled.primitives"

local tiles = {}

local FLIP_X, FLIP_Y, FLIP_DIAGONAL = 2 ^ 31, 2 ^ 30, 2 ^ 29

local function has(gid, flag) return gid % (2 * flag) >= flag end

--- From the pixels of the tile's image to those of the picture, when it is drawn in a box.
---@param tile throng.maps.Tile
---@param gid integer
---@param box number[] left, top, w, h
---@return throng.maps.Move
local function drawing(tile, gid, box)
  local left, top, w, h = unpack(box)
  local scale_x, scale_y, offset = w / tile.width, h / tile.height, tile.tileset:child("tileoffset")
  if tile.tileset:text("fillmode") == "preserve-aspect-fit" then
    scale_x = math.min(scale_x, scale_y)
    scale_y = scale_x
  end
  local turned = has(gid, FLIP_DIAGONAL)
  -- A tile that lies on its side keeps its bottom left corner.
  local shift = turned and (h - w) / 2 or 0
  local middle_x = left + w / 2 + offset:number("x", 0) * scale_x + shift
  local middle_y = top + h / 2 + offset:number("y", 0) * scale_y + shift
  local sign_x, sign_y = has(gid, FLIP_X) and -1 or 1, has(gid, FLIP_Y) and -1 or 1
  return function(x, y)
    x, y = (x - tile.width / 2) * scale_x, (y - tile.height / 2) * scale_y
    return middle_x + sign_x * (turned and y or x), middle_y + sign_y * (turned and x or y)
  end
end

--- The ground that a tile takes up: all of its image, or on an isometric map the diamond that it stands on.
---@param tile throng.maps.Tile
---@param gid integer
---@param box number[] left, top, w, h
---@param view throng.maps.View
---@return throng.maps.Primitive in the picture's pixels
function tiles.footprint(tile, gid, box, view)
  if not view.isometric then
    local image = { form = "polygon", points = outlines.corners(0, 0, tile.width, tile.height) }
    return primitives.moved(image, drawing(tile, gid, box))
  end
  local left, w, bottom = box[1], box[3], box[2] + box[4]
  local h = math.min(box[4], w * view.tile_height / view.tile_width)
  local x, y = left + w / 2, bottom - h / 2
  return { form = "polygon", points = { x, bottom - h, left + w, y, x, bottom, left, y } }
end

--- A part of a tile that matters, where it is placed.
---@class throng.maps.Piece
---@field primitive throng.maps.Primitive in the picture's pixels
---@field lineage throng.maps.Lineage
---@field blocks? boolean
---@field thing? string the class of a collision shape that is a thing of its own
---@field name? string of that shape

---@class throng.maps.Placement
---@field tile throng.maps.Tile
---@field gid integer
---@field box number[] left, top, w, h
---@field footprint throng.maps.Primitive
---@field object? throng.maps.Owner
---@field layer throng.maps.Owner
---@field blocks fun(lineage: throng.maps.Lineage): boolean?

--- A tile that blocks does so with its collision shapes, or else with its footprint. If nothing says whether it
--- does, its collision shapes count, unless the scene lists the layers that do.
---@param placement throng.maps.Placement
---@param reading throng.maps.Reading
---@return throng.maps.Piece[] pieces at least one of which is no thing of its own
function tiles.pieces(placement, reading)
  local tile, pieces, has_outline = placement.tile, {}, false
  local move = tile.shapes[1] and drawing(tile, placement.gid, placement.box)
  for i, shape in ipairs(tile.shapes) do
    local lineage = inheritance.lineage(placement.object, shape.owner, tile.owner, placement.layer)
    local piece = { primitive = primitives.moved(shape.primitive, move), lineage = lineage }
    if inheritance.thing_class(shape.owner.class) and lineage.thing ~= "path" then
      piece.thing, piece.name = lineage.thing, shape.name
      piece.blocks = piece.thing ~= "door" and inheritance.is_marked(shape.owner)
    else
      has_outline, piece.blocks = true, placement.blocks(lineage)
      if piece.blocks == nil then piece.blocks = not reading.job.obstacles[1] end
    end
    pieces[i] = piece
  end
  if not has_outline then
    local lineage = inheritance.lineage(placement.object, nil, tile.owner, placement.layer)
    pieces[#pieces + 1] = { primitive = placement.footprint, lineage = lineage, blocks = placement.blocks(lineage) }
  end
  return pieces
end

return tiles
