-- What holds for something on a Tiled map, of all that its object, tile, layers and their classes say. Every property
-- is looked up here, so each means the same wherever it is set. docs/maps.md gives the order.
local nodes = require "throng.maps.tiled.nodes"
local properties = require "throng.maps.tiled.properties"

local inheritance = {}

--- The classes that make named things, and the sorts of those.
inheritance.SORTS =
  { goal = "goal", area = "area", spawner = "spawner", door = "obstacle", path = "path", district = "district" }

--- The class in lower case, if it is one of ours that makes a named thing.
---@param class? string
---@return string?
function inheritance.thing_class(class)
  return class and #class < 16 and inheritance.SORTS[class:lower()] and class:lower() or nil
end

--- An object, a collision shape, a tile, a tileset, a layer or the map.
---@class throng.maps.Owner
---@field class? string
---@field own throng.maps.Tags[] its own, and its template's
---@field defaults? throng.maps.Tags of its class
---@field rest throng.maps.Tags[] the defaults of its class, and then what its tileset or its groups say

local NOBODY = { own = {}, rest = {} }

local function append(list, items)
  for _, item in ipairs(items) do
    list[#list + 1] = item
  end
  return list
end

---@param list throng.maps.Tags[]
---@return boolean? blocks
local function first_mark(list)
  for _, tags in ipairs(list) do
    if tags.blocks ~= nil then return tags.blocks end
  end
end

---@param node throng.maps.Node
---@param use "object"|"tile"|"tileset"|"layer"|"map"
---@param project throng.maps.Project
---@param parent? throng.maps.Owner its tileset or its group
---@param template? throng.maps.Tags
---@return throng.maps.Owner
function inheritance.owner(node, use, project, parent, template)
  local own = { properties.read(node, use, project), template }
  local class = own[1].class or template and template.class
  local defaults = project:defaults(class, use)
  if class and class:lower() == "obstacle" and not (defaults and defaults.blocks == false) then
    own[#own + 1] = { node = node, values = {}, weight = 0, blocks = true }
  end
  -- A tileset's class is mostly the game's word for the set, and says nothing of each tile.
  if parent and (use == "layer" or inheritance.thing_class(parent.class)) then class = class or parent.class end
  parent = parent or NOBODY
  return { class = class, own = own, defaults = defaults, rest = append(append({ defaults }, parent.own), parent.rest) }
end

--- Whether it is marked itself, or by its class.
---@param owner throng.maps.Owner
---@return boolean
function inheritance.is_marked(owner)
  local mark = first_mark(owner.own)
  return mark or mark == nil and owner.defaults ~= nil and owner.defaults.blocks == true
end

--- Something as it is placed on the map.
---@class throng.maps.Lineage
---@field class? string
---@field thing? string its class in lower case, if that makes a named thing
---@field marked? boolean its `collidable`, whatever its layer says; nil if nothing says
---@field blocks? boolean the same, with its layer
---@field opts_out boolean it is a collision shape that says that it does not block
---@field private chain throng.maps.Tags[] from the nearest
local Lineage = {}
Lineage.__index = Lineage

---@param object? throng.maps.Owner
---@param shape? throng.maps.Owner a collision shape of the tile
---@param tile? throng.maps.Owner
---@param layer throng.maps.Owner
---@return throng.maps.Lineage
function inheritance.lineage(object, shape, tile, layer)
  object, shape, tile = object or NOBODY, shape or NOBODY, tile or NOBODY
  local of_shape, of_layer = append(append({}, shape.own), shape.rest), append(append({}, layer.own), layer.rest)
  local chain = append(append(append({}, object.own), of_shape), tile.own)
  local is_objects = first_mark(object.own) ~= nil or (first_mark(chain) == nil and first_mark(object.rest) ~= nil)
  append(append(chain, object.rest), tile.rest)

  -- An object has the last word, but for a shape that opts out. Else a "no" outweighs a "yes".
  local marked = first_mark(chain)
  local opts_out = first_mark(of_shape) == false
  if opts_out then marked = false end
  local blocks = marked
  if marked == nil or (marked and not is_objects and first_mark(of_layer) == false) then
    blocks = first_mark(of_layer)
  end

  local class = inheritance.thing_class(shape.class) or object.class or tile.class or layer.class
  local thing, layers_thing = inheritance.thing_class(class), inheritance.thing_class(layer.class)
  -- What a layer of goals says is not meant for an area among them.
  if not (thing and layers_thing and thing ~= layers_thing) then append(chain, of_layer) end
  local lineage = { class = class, thing = thing, marked = marked, blocks = blocks, opts_out = opts_out, chain = chain }
  return setmetatable(lineage, Lineage)
end

--- Empty text, which is how Tiled saves what is not set, does not count.
---@param key string
---@return any value
---@return throng.maps.Node node on which it is written
function Lineage:find(key)
  for _, tags in ipairs(self.chain) do
    local value = tags.values[key]
    if value ~= nil and value ~= "" then return value, tags.node end
  end
  return nil, self.chain[1].node
end

---@param key string
---@return number?
function Lineage:length(key)
  local value, node = self:find(key)
  local number = nodes.to_number(value)
  if value ~= nil and not (number and number >= 0) then node:expected(key, "a number that is 0 or more", value) end
  return number
end

--- The keys of a wall that has no name, or nil if it sets none.
---@return throng.maps.WallKeys?
function Lineage:wall_keys()
  local value, node = self:find("transparent")
  local height, transparent = self:length("height"), properties.switch(node, "transparent", value)
  if height or transparent then return { height = height, transparent = transparent } end
end

--- All of its properties, in a new table.
---@param budget throng.maps.Budget
---@return table<string, any>
function Lineage:values(budget)
  local values = {}
  for i, tags in ipairs(self.chain) do
    if i > 1 then budget:spend("values", tags.weight, tags.node.path) end
    for name, value in pairs(tags.values) do
      if values[name] == nil or tags.are_defaults then values[name] = properties.completed(values[name], value) end
    end
  end
  return values
end

return inheritance
