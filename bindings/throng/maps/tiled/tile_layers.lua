-- Reads a tile layer: the walls of its tiles, and the things that it or its tiles are.
local cells = require "throng.maps.tiled.cells"
local entries = require "throng.maps.tiled.entries"
local floors = require "throng.maps.tiled.floors"
local inheritance = require "throng.maps.tiled.inheritance"
local outlines = require "throng.maps.outlines"
local primitives = require "throng.maps.tiled.primitives"
local stamps = require "throng.maps.tiled.stamps"
local tiles = require "throng.maps.tiled.tiles"
local tilesets = require "throng.maps.tiled.tilesets"

local tile_layers = {}

--- The cells of one layer that make a thing.
---@class throng.maps.Cover
---@field class string
---@field name? string
---@field stamps throng.maps.Stamp[]
---@field parts throng.maps.Part[]

--- One tile layer, as it is read.
---@class throng.maps.Painting
---@field layer throng.maps.Layer
---@field reading throng.maps.Reading
---@field cell throng.Shape (0, 0)
---@field whole? throng.maps.Cover all of its tiles, if it has a class
---@field covers table those of its tiles and collision shapes that have classes, in order and by class and name

---@param painting throng.maps.Painting
---@param class string
---@param name string
---@return throng.maps.Cover
local function cover_named(painting, class, name)
  local covers, key = painting.covers, class .. " " .. name
  if not covers[key] then
    covers[key] = { class = class, name = name, stamps = {}, parts = {} }
    covers[#covers + 1] = covers[key]
  end
  return covers[key]
end

--- The thing that a painted tile is a part of, if any. Tiles cannot be in order, so they make no path.
---@param tile throng.maps.Tile
---@param painting throng.maps.Painting
---@return throng.maps.Cover?
local function cover_of(tile, painting)
  local class, whole = inheritance.thing_class(tile.owner.class), painting.whole
  local layers_class = whole and inheritance.thing_class(whole.class)
  if class and class ~= "path" and class ~= layers_class then
    return cover_named(painting, class, class .. "_" .. tile.name)
  end
  return layers_class and layers_class ~= "path" and whole or nil
end

---@param tile throng.maps.Tile
---@param gid integer
---@param painting throng.maps.Painting
---@return throng.maps.Piece[] as they lie on cell (0, 0)
local function pieces_of(tile, gid, painting)
  local view = painting.reading.view
  painting.reading.job.budget:spend("looks", #tile.shapes / 4, painting.layer.place)
  local cell = { view.isometric and -view.tile_width / 2 or 0, 0, view.tile_width, view.tile_height }
  local box = { cell[1], view.tile_height - tile.height, tile.width, tile.height }
  if tile.tileset:text("tilerendersize") == "grid" then box = cell end
  return tiles.pieces({
    tile = tile,
    gid = gid,
    box = box,
    footprint = tiles.footprint(tile, gid, view.isometric and cell or box, view),
    layer = painting.layer.owner,
    blocks = function(lineage) return lineage.blocks end,
  }, painting.reading)
end

--- Those that a tile adds to, wherever it is painted.
---@param tile throng.maps.Tile
---@param gid integer
---@param painting throng.maps.Painting
---@return throng.maps.Stamp[]
local function stamps_of(tile, gid, painting)
  local layer, reading, list = painting.layer, painting.reading, {}
  local function stamp(known, shape, keys) list[#list + 1] = stamps.shared(known, shape, layer.place, keys) end
  local cover = cover_of(tile, painting)
  if reading.floor then stamp(reading.floor.stamps, painting.cell) end
  reading.has_loose_tiles = reading.has_loose_tiles or not reading.floor
  if painting.whole then stamp(painting.whole.stamps, painting.cell) end
  if cover and cover ~= painting.whole then stamp(cover.stamps, painting.cell) end
  for _, piece in ipairs(pieces_of(tile, gid, painting)) do
    local primitive = primitives.moved(piece.primitive, layer.ground)
    local shapes = (piece.thing or piece.blocks) and primitives.shapes(primitive, piece.lineage, reading, layer.place)
      or {}
    local part = { lineage = piece.lineage, node = tile.node.raw.id and tile.node or layer.node }
    if piece.thing then
      local own = cover_named(painting, piece.thing, piece.name or piece.thing .. "_" .. tile.name)
      table.insert(own.parts, part)
      shapes[1] = shapes[1] or entries.spot(primitive.points[1], primitive.points[2], reading.job)
      for _, shape in ipairs(shapes) do
        stamp(own.stamps, shape)
      end
    elseif cover then
      table.insert(cover.parts, part)
      if cover == painting.whole and cover.class:lower() == "area" then
        part.cost = piece.lineage:length("cost")
        part.cover = cover_named(painting, "area", ("%s_%s"):format(layer.name or "area", part.cost or 1))
        stamp(part.cover.stamps, painting.cell)
      end
    end
    local is_door = not piece.thing and cover and cover.class:lower() == "door"
    for _, shape in ipairs(piece.blocks and not is_door and shapes or {}) do
      stamp(reading.stamps, shape, floors.wall_keys(piece.lineage, reading))
    end
  end
  return list
end

--- Makes the function that gives the stamps of a tile id, or false. Ids with the same stamps get the same list, so
--- that they make one run.
---@param painting throng.maps.Painting
---@return fun(gid: integer): throng.maps.Stamp[]|false
local function stamp_finder(painting)
  local lists, layer, reading = {}, painting.layer, painting.reading
  return function(gid)
    reading.job.budget:spend("looks", 1, layer.place)
    if tilesets.is_empty(gid) then return false end
    local tile = tilesets.tile(tilesets.of(reading.root, reading), gid, layer.node, reading)
    local way = ("%p %d"):format(tile, gid / 2 ^ 29)
    if lists[way] ~= nil then return lists[way] end
    local list, key = stamps_of(tile, gid, painting), {}
    for i, stamp in ipairs(list) do
      key[i] = tostring(stamp)
    end
    local name = table.concat(key)
    lists[name] = lists[name] or (list[1] and list) or false
    lists[way] = lists[name]
    return lists[name]
  end
end

--- Where the tiles of a layer of class "area" differ in cost, the layer has the least, and each higher cost is an area
--- on top of it. Where areas overlap, the dearest counts.
---@param parts throng.maps.Part[]
local function spread_costs(parts)
  local least = math.huge
  for _, part in ipairs(parts) do
    least = math.min(least, part.cost or 1)
  end
  for _, part in ipairs(parts) do
    if (part.cost or 1) > least then
      table.insert(part.cover.parts, { lineage = part.lineage, node = part.node })
      part.without = "cost"
    end
  end
end

---@param painting throng.maps.Painting
local function add_things(painting)
  local layer, reading, whole = painting.layer, painting.reading, painting.whole
  if whole and whole.stamps[1] then
    spread_costs(whole.class:lower() == "area" and whole.parts or {})
    local lineage = inheritance.lineage(nil, nil, nil, layer.owner)
    local item =
      { name = layer.name, class = whole.class, layer = layer.name, x = painting.cell.x, y = painting.cell.y }
    item.shapes, item.data = stamps.add_shapes(whole.stamps, reading, {}), entries.data(lineage, reading.job)
    if lineage.thing ~= "path" and not whole.parts[1] then whole.parts[1] = { lineage = lineage, node = layer.node } end
    entries.add(reading, { item = item, node = layer.node, parts = whole.parts })
  end
  for _, cover in ipairs(painting.covers) do
    if cover.parts[1] then
      local shapes = stamps.add_shapes(cover.stamps, reading, {})
      entries.add_part(reading, cover.class, cover.name, shapes, layer.node, cover.parts)
    end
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
  local node, view, class = layer.node, reading.view, layer.owner.class
  local left, top = layer.ground(0, 0)
  local cell = { type = "rect", x = left, y = top, w = view.cell_width, h = view.cell_height }
  local painting = { layer = layer, reading = reading, cell = cell, covers = {} }
  if class and class:lower() ~= "obstacle" then painting.whole = { class = class, stamps = {}, parts = {} } end
  local find, by_gid = stamp_finder(painting), {}
  local is_chunked = node.raw.chunks ~= nil or (reading.infinite and not tostring(node.raw.data or ""):find("%S"))
  reading.infinite = reading.infinite or is_chunked -- a Lua export does not say so
  for _, part in ipairs(is_chunked and node:list("chunks") or { node }) do
    local block = cells.read(part, node, reading)
    add_runs(block, by_gid, find, reading.job.budget, layer.place)
    local x, y = left + block.x * cell.w, top + block.y * cell.h
    reading.extent = outlines.box({ x, y, x + block.width * cell.w, y + block.height * cell.h }, reading.extent)
  end
  add_things(painting)
end

return tile_layers
