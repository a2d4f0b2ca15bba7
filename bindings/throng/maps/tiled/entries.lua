-- Turns objects of our classes into a scene's entries: their properties into keys, and the rest into `data`.
local errors = require "throng.checks.errors"
local limits = require "throng.maps.limits"
local nodes = require "throng.maps.tiled.nodes"
local properties = require "throng.maps.tiled.properties"

local entries = {}

local SORTS =
  { goal = "goal", area = "area", spawner = "spawner", door = "obstacle", path = "path", district = "district" }
local POINT_RADIUS = 0.25 -- metres, of a goal or an area that is drawn as a point

--- Keys that hold a name, which may look like a number.
local NAMES = { kind = true, tier = true }
--- Keys that may refer to another object, and the classes that they can then call by name.
local REFERENCES = {
  enter = { goal = true, area = true },
  goal = { goal = true, area = true },
  follow = { path = true },
  district = { district = true },
  queue = {},
}

---@class throng.maps.Source
---@field item throng.MapObject
---@field node throng.maps.Node
---@field primitive? throng.maps.Primitive as it was drawn, in the scene's units

--- The class in lower case, if it is one of ours that makes a named thing.
---@param class? string
---@return string?
function entries.sort_of(class) return class and #class < 16 and SORTS[class:lower()] and class:lower() or nil end

--- A length among the properties of an object or a tile, or else of its layer.
---@param node throng.maps.Node
---@param key string
---@param tags throng.maps.Tags
---@param layer_tags throng.maps.Tags
---@return number?
function entries.length(node, key, tags, layer_tags)
  local value = tags.values[key] or layer_tags.values[key]
  local number = nodes.to_number(value)
  if value ~= nil and not (number and number >= 0) then node:expected(key, "a number that is 0 or more", value) end
  return number
end

---@param reading throng.maps.Reading
---@param item throng.MapObject
---@param node throng.maps.Node
---@param primitive? throng.maps.Primitive
function entries.add(reading, item, node, primitive)
  table.insert(reading.sources, { item = item, node = node, primitive = primitive })
end

---@param item throng.MapObject
---@return string
local function name_of(item) return item.name or ("%s_%d"):format(entries.sort_of(item.class), item.id or 0) end

--- Text stands for a number, true or false, or for numbers with commas or blanks between them.
---@param value any
---@return any
local function from_text(value)
  if type(value) ~= "string" or #value > limits.WORD_BYTES then return value end
  if properties.BOOLEANS[value] ~= nil then return properties.BOOLEANS[value] end
  if value:find("^%d+,%d+$") then return value end -- 1,5 could be a fraction
  local numbers = {}
  for word in value:gmatch("[^%s,{}]+") do
    if not tonumber(word) then return value end
    numbers[#numbers + 1] = tonumber(word)
  end
  return numbers[2] and numbers or numbers[1] or value
end

---@param source throng.maps.Source
---@param job throng.maps.Job
---@return throng.Place
local function place_of(source, job)
  local shapes = source.item.shapes
  for _, shape in ipairs(shapes) do
    job.budget:spend("points", shape.points and #shape.points / 2 or 4, job.path) -- since the level copies them
  end
  return shapes[2] and shapes or shapes[1] or { source.item.x, source.item.y }
end

--- An object's id or name gives the name of the thing that it is, or else its shape. Other names are the scene's.
---@param key string
---@param value any
---@param node throng.maps.Node
---@param index table<integer|string, throng.maps.Source>
---@param job throng.maps.Job
---@return any
local function resolve(key, value, node, index, job)
  local target = index[value]
  if not target and type(value) == "number" then node:refuse("'%s' refers to object %s, which is gone", key, value) end
  if not target then return from_text(value) end
  if REFERENCES[key][entries.sort_of(target.item.class)] then return name_of(target.item) end
  if type(value) == "string" and key == "district" then return value end
  return place_of(target, job)
end

--- The keys that its geometry gives.
---@param source throng.maps.Source
---@param class string
---@param meter number
---@return table
local function geometry(source, class, meter)
  local item, primitive = source.item, source.primitive
  if class == "path" then
    if not primitive or primitive.form == "point" or primitive.form == "ellipse" or not item.shapes[1] then
      source.node:refuse("a path must be a polyline or a polygon")
    end
    ---@cast primitive throng.maps.Primitive
    return { points = primitive.points, loop = primitive.form == "polygon" or nil }
  end
  if not item.shapes[1] and class == "door" then source.node:refuse("a door needs a size") end
  local shapes = { item.shapes[1] or { type = "circle", x = item.x, y = item.y, radius = POINT_RADIUS * meter } }
  for i, shape in ipairs(item.shapes) do
    shapes[i] = shape
  end
  return { [class == "spawner" and "at" or "shape"] = shapes }
end

---@param source throng.maps.Source
---@param class string
---@param index table<integer|string, throng.maps.Source>
---@param job throng.maps.Job
---@return table
local function entry_of(source, class, index, job)
  local entry, keys = geometry(source, class, job.meter), job.keys[SORTS[class]]
  entry.data = {}
  for key, value in pairs(source.item.data) do
    if not keys[key] then
      entry.data[key] = value
    elseif value ~= "" and not (REFERENCES[key] and value == 0) then -- as Tiled saves one that is not set
      entry[key] = REFERENCES[key] and resolve(key, value, source.node, index, job)
        or NAMES[key] and value
        or from_text(value)
    end
  end
  if type(entry.passable) == "number" then entry.passable = { cost = entry.passable } end
  return entry
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  return #a == #b
end

--- Objects of one class and name are one thing, with all of their shapes.
---@param thing throng.maps.Thing
---@param entry table
---@param source throng.maps.Source
local function unite(thing, entry, source)
  local first = thing.entry
  for key, value in pairs(entry) do
    if key == "data" then
      for name, item in pairs(value) do
        if first.data[name] == nil then first.data[name] = item end
      end
    elseif first[key] == nil then
      first[key] = value
    elseif key == "shape" or key == "at" then
      for _, shape in ipairs(value) do
        table.insert(first[key], shape)
      end
    elseif not same(first[key], value) then
      local message = "the %s %s has another '%s' at %s; give them the same, or different names"
      source.node:refuse(message, source.item.class, errors.describe(thing.name), key, thing.place)
    end
  end
end

---@param sources throng.maps.Source[]
---@param job throng.maps.Job
---@return throng.maps.Thing[]
function entries.things(sources, job)
  local things, named, index = {}, {}, {}
  for i = #sources, 1, -1 do
    local item = sources[i].item
    if item.id then index[item.id] = sources[i] end
    if item.name and (entries.sort_of(item.class) or not index[item.name]) then index[item.name] = sources[i] end
  end
  for _, source in ipairs(sources) do
    local class = entries.sort_of(source.item.class)
    if class then
      local name, entry = name_of(source.item), entry_of(source, class, index, job)
      if name:find("\0", 1, true) then source.node:expected("name", "text without a NUL", name) end
      local key = class .. " " .. name
      if named[key] then
        unite(named[key], entry, source)
      else
        named[key] = { sort = SORTS[class], name = name, entry = entry, place = source.node:place() }
        things[#things + 1] = named[key]
      end
    end
  end
  return things
end

return entries
