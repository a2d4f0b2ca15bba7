-- Reads a Tiled map, in any of its formats, layer by layer.
local entries = require "throng.maps.tiled.entries"
local errors = require "throng.checks.errors"
local floors = require "throng.maps.tiled.floors"
local inheritance = require "throng.maps.tiled.inheritance"
local links = require "throng.maps.tiled.links"
local nodes = require "throng.maps.tiled.nodes"
local object_layers = require "throng.maps.tiled.object_layers"
local outlines = require "throng.maps.outlines"
local projects = require "throng.maps.tiled.projects"
local tile_layers = require "throng.maps.tiled.tile_layers"
local tilesets = require "throng.maps.tiled.tilesets"
local views = require "throng.maps.tiled.views"

local map = {}

local LAYER_READERS = { tilelayer = tile_layers.read, objectgroup = object_layers.read }
local MOST_SUGGESTIONS = 200
local MARGIN = 1 -- tiles round a thing that lies beyond the tiles of an infinite map

--- What has been found so far.
---@class throng.maps.Reading
---@field job throng.maps.Job
---@field root throng.maps.Node
---@field project throng.maps.Project
---@field view throng.maps.View
---@field infinite boolean
---@field extent? number[] left, top, right and bottom of the tile layers
---@field tilesets table by path, and their lists by the node that has them
---@field templates table by path
---@field stamps throng.maps.Stamp[]
---@field walls throng.maps.Wall[]
---@field sources throng.maps.Source[]
---@field listed table<string, boolean> the scene's blocking layers, and whether each has been met
---@field names string[] of layers
---@field floors throng.maps.Floor[]
---@field floor? throng.maps.Floor whose layers are being read
---@field has_loose_layers? boolean outside every floor
---@field has_loose_tiles? boolean likewise
---@field gids? any room for the tiles of one layer

--- With what its groups give it.
---@class throng.maps.Layer
---@field node throng.maps.Node
---@field name? string
---@field place string
---@field owner throng.maps.Owner
---@field x number its offset, in pixels
---@field y number
---@field ground throng.maps.Move from its pixels to the scene's units
---@field route table<string, integer> the listed names that lead into it, and the byte at which each goes on

--- Whether the scene lists the layer, by its name or as "group/name".
---@param name string
---@param route table<string, integer> that of its group
---@param reading throng.maps.Reading
---@return boolean listed
---@return table<string, integer> route for the layers in it
local function match_listed(name, route, reading)
  local listed, onward = reading.listed[name] ~= nil, {}
  if listed then reading.listed[name] = true end
  for whole, at in pairs(route) do
    local rest = whole:sub(at)
    if rest == name then
      listed, reading.listed[whole] = true, true
    elseif rest:sub(1, #name + 1) == name .. "/" then
      onward[whole] = at + #name + 1
    end
  end
  return listed, onward
end

---@param group throng.maps.Layer
---@param reading throng.maps.Reading
local function read_layers(group, reading)
  reading.job.budget:spend("objects", #group.node:child("layers").raw, group.node:place())
  for _, node in ipairs(group.node:list("layers")) do
    local name = node:text("name")
    node.label = "layer " .. errors.describe(name or "")
    if #reading.names < MOST_SUGGESTIONS then reading.names[#reading.names + 1] = name end
    local owner, place = inheritance.owner(node, "layer", reading.project, group.owner), node:place()
    local listed, route = match_listed(name or "", group.route, reading)
    if listed then table.insert(owner.own, 1, { node = node, values = {}, weight = 0, blocks = true }) end
    local x, y = group.x + node:number("offsetx", 0), group.y + node:number("offsety", 0)
    local layer = { node = node, name = name, place = place, owner = owner, x = x, y = y, route = route }
    function layer.ground(pixel_x, pixel_y) return reading.view.ground(x + pixel_x, y + pixel_y) end
    local sort = node:text("type") or node:expected("type", "", nil)
    if sort == "imagelayer" and inheritance.is_marked(owner) then
      node:refuse("an image layer cannot block, since images are never read; draw its walls on an object layer")
    end
    if sort == "group" then
      local outer = reading.floor
      reading.floor = floors.of_group(layer, reading) or outer
      read_layers(layer, reading)
      reading.floor = outer
    elseif LAYER_READERS[sort] then
      reading.has_loose_layers = reading.has_loose_layers or not reading.floor
      LAYER_READERS[sort](layer, reading)
    end
  end
end

--- An infinite map reaches as far as its chunks, and the things that lie beyond them.
---@param reading throng.maps.Reading
---@return number[] # x, y, w, h
local function bounds_of(reading)
  local view = reading.view
  local box = reading.infinite and reading.extent
    or { 0, 0, view.columns * view.cell_width, view.rows * view.cell_height }
  local margin = MARGIN * view.cell_width
  for _, source in ipairs(reading.infinite and reading.sources or {}) do
    if source.primitive and (source.is_ground or inheritance.thing_class(source.item.class)) then
      local left, top, right, bottom = unpack(outlines.box(source.primitive.points))
      if left < box[1] or top < box[2] or right > box[3] or bottom > box[4] then
        outlines.box({ left - margin, top - margin, right + margin, bottom + margin }, box)
      end
    end
  end
  if box[1] == box[3] or box[2] == box[4] then reading.root:refuse("the map has no tiles across, or none down") end
  return { box[1], box[2], box[3] - box[1], box[4] - box[2] }
end

---@param reading throng.maps.Reading
---@return throng.MapContents
local function contents_of(reading)
  local objects, view = {}, reading.view
  for _, source in ipairs(reading.sources) do
    if not source.is_part then objects[#objects + 1] = source.item end
  end
  local owner = inheritance.owner(reading.root, "map", reading.project)
  local data = inheritance.lineage(nil, nil, nil, owner):values(reading.job.budget)
  return { objects = objects, data = data, to_pixels = view.to_pixels, from_pixels = view.from_pixels }
end

---@param text string
---@param job throng.maps.Job
---@return throng.maps.Level
function map.read(text, job)
  local root = nodes.open(job.path, text, "map", job.budget)
  if not (root.raw.layers or root.raw.tilewidth) then root:refuse("it is no Tiled map: it has no layers") end
  ---@type throng.maps.Reading
  local reading = {
    job = job,
    root = root,
    project = projects.new(job),
    view = views.new(root, job.tile),
    infinite = root.raw.infinite == true or root.raw.infinite == "1",
    tilesets = {},
    templates = {},
    stamps = {},
    walls = {},
    sources = {},
    listed = {},
    names = {},
    floors = {},
  }
  local route = {}
  for _, name in ipairs(job.obstacles) do
    reading.listed[name], route[name] = false, 1
  end
  tilesets.of(root, reading)
  ---@diagnostic disable-next-line: missing-fields
  read_layers({ node = root, x = 0, y = 0, route = route }, reading)
  for _, name in ipairs(job.obstacles) do
    if not reading.listed[name] then
      root:refuse("no layer is named %s%s", errors.describe(name), errors.suggestion(name, reading.names))
    end
  end

  local walls = reading.walls
  for _, stamp in ipairs(reading.stamps) do
    stamp:count(reading)
  end
  for _, stamp in ipairs(reading.stamps) do
    for _, shape in ipairs(stamp:shapes(reading)) do
      walls[#walls + 1] = { shape = shape, keys = stamp.keys, place = stamp.place }
    end
  end
  local level = { walls = walls, things = entries.things(reading), floors = floors.entries(reading) }
  level.links, level.link_places = links.entries(reading)
  level.bounds, level.contents = bounds_of(reading), contents_of(reading)
  return level
end

return map
