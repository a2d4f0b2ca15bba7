-- How a map's picture lies on the ground. Pixels here count from the top corner of tile (0, 0).
local errors = require "throng.checks.errors"
local limits = require "throng.maps.limits"

local views = {}

---@class throng.maps.View
---@field isometric boolean
---@field columns integer
---@field rows integer
---@field tile_width number pixels
---@field tile_height number
---@field cell_width number the scene's units
---@field cell_height number
---@field reach number the map's longer side, in the same
---@field project throng.maps.Move from an object's coordinates to pixels
---@field ground throng.maps.Move from pixels to the scene's units
---@field to_pixels throng.maps.Move from the scene's units to the whole picture
---@field from_pixels throng.maps.Move

--- On an isometric grid an object's x and y run along the diamond's sides, both in units of a tile's height.
---@param isometric boolean
---@param w number of a tile
---@param h number
---@return throng.maps.Move
function views.projection(isometric, w, h)
  if not isometric then
    return function(x, y) return x, y end
  end
  return function(x, y) return (x - y) * w / (2 * h), (x + y) / 2 end
end

---@param map throng.maps.Node
---@param tile number the scene's units in a tile's width
---@return throng.maps.View
function views.new(map, tile)
  local orientation = map:text("orientation") or "orthogonal"
  local isometric = orientation == "isometric"
  if not isometric and orientation ~= "orthogonal" then
    map:refuse("the map is %s, and only orthogonal and isometric maps can be read", errors.describe(orientation))
  end
  local w, h = map:integer("tilewidth", 1, limits.COORDINATE), map:integer("tileheight", 1, limits.COORDINATE)
  local columns, rows = map:integer("width", 0, limits.COORDINATE), map:integer("height", 0, limits.COORDINATE)
  local cell_height, origin = isometric and tile or tile * h / w, isometric and rows * w / 2 or 0

  local function ground(x, y)
    if isometric then return (y / h + x / w) * tile, (y / h - x / w) * tile end
    return x * tile / w, y * tile / w
  end
  local function to_pixels(x, y)
    if isometric then return origin + (x - y) * w / (2 * tile), (x + y) * h / (2 * tile) end
    return x * w / tile, y * w / tile
  end
  return {
    isometric = isometric,
    columns = columns,
    rows = rows,
    tile_width = w,
    tile_height = h,
    cell_width = tile,
    cell_height = cell_height,
    reach = math.max(columns * tile, rows * cell_height),
    project = views.projection(isometric, w, h),
    ground = ground,
    to_pixels = to_pixels,
    from_pixels = function(x, y) return ground(x - origin, y) end,
  }
end

return views
