-- Where Tiled draws a tile, and which parts of it block.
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
function tiles.drawing(tile, gid, box)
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
    return primitives.moved(image, tiles.drawing(tile, gid, box))
  end
  local left, w, bottom = box[1], box[3], box[2] + box[4]
  local h = math.min(box[4], w * view.tile_height / view.tile_width)
  local x, y = left + w / 2, bottom - h / 2
  return { form = "polygon", points = { x, bottom - h, left + w, y, x, bottom, left, y } }
end

--- An object has the last word. Else a "no" from its tile or its layer outweighs a "yes" from the other.
---@param of_object? boolean
---@param of_tile? boolean
---@param of_layer? boolean
---@return boolean? blocks nil if none of them says
function tiles.verdict(of_object, of_tile, of_layer)
  if of_object ~= nil then return of_object end
  if of_tile == false or of_layer == false then return false end
  return of_tile or of_layer
end

--- A tile that blocks does so with its collision shapes, or else with its footprint. If nothing says whether it
--- does, its collision shapes count, unless the scene lists the layers that do.
---@param tile throng.maps.Tile
---@param gid integer
---@param box number[] left, top, w, h
---@param blocks? boolean
---@param reading throng.maps.Reading
---@param footprint? throng.maps.Primitive in place of the usual one
---@return throng.maps.Primitive[] in the picture's pixels
function tiles.solid(tile, gid, box, blocks, reading, footprint)
  if blocks and not tile.primitives[1] then return { footprint or tiles.footprint(tile, gid, box, reading.view) } end
  local solid, by_default = {}, blocks or not reading.job.obstacles[1]
  if blocks == false or not tile.primitives[1] then return solid end
  reading.job.budget:spend("steps", #tile.primitives, tile.tileset.path)
  local move = tiles.drawing(tile, gid, box)
  for _, primitive in ipairs(tile.primitives) do
    if primitive.blocks or (primitive.blocks == nil and by_default) then
      solid[#solid + 1] = primitives.moved(primitive, move)
    end
  end
  return solid
end

return tiles
