-- Reads a tile layer: the walls of its tiles and, if it has a class, the ground that it covers.
local cells = require "throng.maps.tiled.cells"
local entries = require "throng.maps.tiled.entries"
local outlines = require "throng.maps.outlines"
local primitives = require "throng.maps.tiled.primitives"
local stamps = require "throng.maps.tiled.stamps"
local tiles = require "throng.maps.tiled.tiles"
local tilesets = require "throng.maps.tiled.tilesets"

local tile_layers = {}

--- The shapes with which a tile blocks, when it lies on cell (0, 0).
---@param tile throng.maps.Tile
---@param gid integer
---@param layer throng.maps.Layer
---@param reading throng.maps.Reading
---@return throng.Shape[]
local function solid_shapes(tile, gid, layer, reading)
  local view, shapes = reading.view, {}
  local cell = { view.isometric and -view.tile_width / 2 or 0, 0, view.tile_width, view.tile_height }
  local box = { cell[1], view.tile_height - tile.height, tile.width, tile.height }
  if tile.tileset:text("tilerendersize") == "grid" then box = cell end
  local footprint = view.isometric and tiles.footprint(tile, gid, cell, view) or nil
  local blocks = tiles.verdict(nil, tile.tags.blocks, layer.tags.blocks)
  for _, primitive in ipairs(tiles.solid(tile, gid, box, blocks, reading, footprint)) do
    primitives.add_shapes(shapes, primitives.moved(primitive, layer.ground), reading, layer.place)
  end
  return shapes
end

--- Makes the function that gives the stamps of a tile id, or false. Ids with the same stamps get the same list, so
--- that they make one run.
---@param layer throng.maps.Layer
---@param cover? throng.maps.Stamp that every tile adds to
---@param reading throng.maps.Reading
---@return fun(gid: integer): throng.maps.Stamp[]|false
local function stamp_finder(layer, cover, reading)
  local lists, is_door = {}, entries.sort_of(layer.tags.class) == "door"
  return function(gid)
    reading.job.budget:spend("looks", 1, layer.place)
    if tilesets.is_empty(gid) then return false end
    local tile, list = tilesets.tile(tilesets.of(reading.root, reading), gid, layer.node, reading), { cover }
    local way = ("%p %d"):format(tile, gid / 2 ^ 29)
    if lists[way] ~= nil then return lists[way] end
    local key = {}
    for i, shape in ipairs(is_door and {} or solid_shapes(tile, gid, layer, reading)) do
      list[#list + 1] =
        stamps.shared(reading.stamps, shape, layer.place, entries.length(layer.node, "height", tile.tags, layer.tags))
      key[i] = tostring(list[#list])
    end
    local name = table.concat(key)
    lists[name] = lists[name] or (list[1] and list) or false
    lists[way] = lists[name]
    return lists[name]
  end
end

---@param block throng.maps.Block
---@param by_gid table<integer, throng.maps.Stamp[]|false>
---@param find fun(gid: integer): throng.maps.Stamp[]|false
---@param budget throng.maps.Budget
---@param place string
local function add_runs(block, by_gid, find, budget, place)
  local gids, width = block.gids, block.width
  for row = 0, block.height - 1 do
    local first, run = 0, false ---@type integer, any
    for column = 0, width do
      local list = false ---@type any
      if column < width then
        local gid = gids[row * width + column]
        list = by_gid[gid]
        if list == nil then
          list = find(gid)
          by_gid[gid] = list
        end
      end
      if list ~= run then
        for i = 1, run and #run or 0 do
          budget:spend("runs", 1, place)
          run[i]:add(block.x + first, block.y + row, column - first)
        end
        first, run = column, list
      end
    end
  end
end

---@param layer throng.maps.Layer
---@param reading throng.maps.Reading
function tile_layers.read(layer, reading)
  local node, view, class = layer.node, reading.view, layer.tags.class
  local left, top = layer.ground(0, 0)
  local cell = { type = "rect", x = left, y = top, w = view.cell_width, h = view.cell_height }
  local cover = class and class:lower() ~= "obstacle" and stamps.new(cell, layer.place) or nil
  local find, by_gid = stamp_finder(layer, cover, reading), {}
  local is_chunked = node.raw.chunks ~= nil or (reading.infinite and not tostring(node.raw.data or ""):find("%S"))
  reading.infinite = reading.infinite or is_chunked -- a Lua export does not say so
  for _, part in ipairs(is_chunked and node:list("chunks") or { node }) do
    local block = cells.read(part, node, reading)
    add_runs(block, by_gid, find, reading.job.budget, layer.place)
    local x, y = left + block.x * cell.w, top + block.y * cell.h
    reading.extent = outlines.box({ x, y, x + block.width * cell.w, y + block.height * cell.h }, reading.extent)
  end
  if not cover then return end
  local item = { name = layer.name, class = class, layer = layer.name, x = left, y = top, data = layer.tags.values }
  item.shapes = cover:shapes(reading)
  if item.shapes[1] then entries.add(reading, item, node) end
end

return tile_layers
