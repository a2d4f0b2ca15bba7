-- Turns objects of our classes into a scene's entries: their properties into keys, and the rest into `data`.
local cos_sin = require "throng.maps.cos_sin"
local errors = require "throng.checks.errors"
local inheritance = require "throng.maps.tiled.inheritance"
local limits = require "throng.maps.limits"
local properties = require "throng.maps.tiled.properties"
local tables = require "throng.tables"

local entries = {}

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

--- One of the tiles or collision shapes that give a thing its properties; or else its object.
---@class throng.maps.Part
---@field lineage throng.maps.Lineage
---@field node throng.maps.Node
---@field without? string a key that it does not give
---@field cost? number on a layer of class "area"
---@field cover? throng.maps.Cover the tiles of that layer that cost the same

---@class throng.maps.Source
---@field item throng.MapObject
---@field node throng.maps.Node
---@field parts throng.maps.Part[] none if it makes no thing
---@field primitive? throng.maps.Primitive as it was drawn, in the scene's units
---@field is_part? boolean of a layer or an object, and so not among the map's objects
---@field is_ground? boolean of its floor

--- What a point stands for.
---@param x number
---@param y number
---@param job throng.maps.Job
---@return throng.Shape
function entries.spot(x, y, job) return { type = "circle", x = x, y = y, radius = POINT_RADIUS * job.meter } end

--- All of its properties but its mark.
---@param lineage throng.maps.Lineage
---@param job throng.maps.Job
---@return table<string, any>
function entries.data(lineage, job)
  local values = lineage:values(job.budget)
  values.collidable = nil
  return values
end

--- Puts it on the floor that is being read.
---@param reading throng.maps.Reading
---@param source throng.maps.Source
function entries.add(reading, source)
  source.item.floor = reading.floor and reading.floor.name
  table.insert(reading.sources, source)
end

--- Adds a thing that some tiles of a layer make, or a collision shape. Each floor has its own.
---@param reading throng.maps.Reading
---@param class string
---@param name string
---@param shapes throng.Shape[]
---@param node throng.maps.Node
---@param parts throng.maps.Part[]
function entries.add_part(reading, class, name, shapes, node, parts)
  if reading.floor and reading.floor.name ~= "ground" then name = name .. "_" .. reading.floor.name end
  local item = { name = name, class = class, shapes = shapes }
  entries.add(reading, { item = item, node = node, parts = parts, is_part = true })
end

---@param item throng.MapObject
---@return string
local function name_of(item) return item.name or ("%s_%d"):format(inheritance.thing_class(item.class), item.id or 0) end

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
entries.from_text = from_text

local COMPASS = { east = 0, south = 90, west = 180, north = -90 } -- degrees
local SCREEN = { right = "east", down = "south", left = "west", up = "north" }

--- From a word, from degrees clockwise from east, or from two numbers.
---@param value any
---@param node throng.maps.Node
---@return number[]?
function entries.direction(value, node)
  if value == nil then return nil end
  local word = type(value) == "string" and value:lower() or nil
  local given = COMPASS[SCREEN[word] or word] or from_text(word and word:gsub(",", ", ") or value)
  if type(given) == "number" and given - given == 0 then return { cos_sin(given) } end
  local x, y = unpack(type(given) == "table" and #given == 2 and given or {})
  if type(x) ~= "number" or type(y) ~= "number" or x * x + y * y == 0 then
    node:expected("direction", "a word such as 'north', degrees, or two numbers", value)
  end
  return given
end

--- An area's `carry` may be a speed along its direction.
---@param entry table
---@param node throng.maps.Node
local function orient(entry, node)
  entry.direction = entries.direction(entry.direction, node)
  if type(entry.carry) ~= "number" then return end
  if entry.carry ~= 0 and not entry.direction then node:refuse("a 'carry' of one number needs a 'direction'") end
  local x, y = unpack(entry.direction or { 1, 0 })
  local share = entry.carry / math.sqrt(x * x + y * y)
  entry.carry = { x * share, y * share }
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
  if REFERENCES[key][inheritance.thing_class(target.item.class)] then return name_of(target.item) end
  if type(value) == "string" and key == "district" then return value end
  local place, floor = place_of(target, job), key ~= "queue" and target.item.floor
  if not floor then return place end
  return target.item.shapes[1] and { shape = place, floor = floor } or { place[1], place[2], floor = floor }
end

--- The keys that its geometry gives.
---@param source throng.maps.Source
---@param class string
---@param job throng.maps.Job
---@return table
local function geometry(source, class, job)
  local item, primitive = source.item, source.primitive
  if class == "path" then
    if not primitive or primitive.form == "point" or primitive.form == "ellipse" or not item.shapes[1] then
      source.node:refuse("a path must be a polyline or a polygon")
    end
    ---@cast primitive throng.maps.Primitive
    return { points = primitive.points, loop = primitive.form == "polygon" or nil }
  end
  if not item.shapes[1] and class == "door" then source.node:refuse("a door needs a size") end
  local shapes = { item.shapes[1] or entries.spot(item.x, item.y, job) }
  for i, shape in ipairs(item.shapes) do
    shapes[i] = shape
  end
  return { [class == "spawner" and "at" or "shape"] = shapes }
end

--- The keys that its properties give.
---@param part throng.maps.Part
---@param class string
---@param index table<integer|string, throng.maps.Source>
---@param job throng.maps.Job
---@return table
local function keys_of(part, class, index, job)
  local entry, keys = { data = {} }, job.keys[inheritance.SORTS[class]]
  for key, value in pairs(entries.data(part.lineage, job)) do
    local found, node = part.lineage:find(key)
    if not keys[key] then
      entry.data[key] = value
    elseif found ~= nil and key ~= part.without and not (REFERENCES[key] and found == 0) then -- 0 refers to nothing
      entry[key] = REFERENCES[key] and resolve(key, found, node, index, job) or NAMES[key] and found or from_text(found)
    end
  end
  if class == "area" then orient(entry, part.node) end
  if type(entry.passable) == "number" then entry.passable = { cost = entry.passable } end
  return entry
end

---@param shape throng.Shape
---@return number x
---@return number y
function entries.middle(shape)
  if not shape.points then return shape.x + (shape.w or 0) / 2, shape.y + (shape.h or 0) / 2 end
  local x, y, points = 0, 0, shape.points --[[@as number[] ]]
  for i = 1, #points, 2 do
    x, y = x + points[i], y + points[i + 1]
  end
  return 2 * x / #points, 2 * y / #points
end

--- The property `spots` makes the middle of each of a goal's shapes a spot, and may give its heading.
---@param value any
---@param shapes throng.Shape[]
---@param node throng.maps.Node
---@return throng.Spot[]?
local function spots_of(value, shapes, node)
  if not value then return nil end
  local degrees, spots = COMPASS[value] or value, {}
  local heading = type(degrees) == "number" and math.rad(degrees) or nil
  if not heading and value ~= true then node:expected("spots", "true, degrees, or a word such as 'north'", value) end
  for i, shape in ipairs(shapes) do
    local x, y = entries.middle(shape)
    spots[i] = { x, y, heading }
  end
  return spots
end

--- Objects of one class and name are one thing, with all of their shapes.
---@param thing throng.maps.Thing
---@param entry table
---@param node throng.maps.Node
---@param class string
local function unite(thing, entry, node, class)
  local first = thing.entry
  for key, value in pairs(entry) do
    if key == "data" then
      for name, item in pairs(value) do
        if first.data[name] == nil then first.data[name] = item end
      end
    elseif first[key] == nil then
      first[key], thing.places[key] = value, node:place()
    elseif key == "shape" or key == "at" or key == "spots" then
      for _, shape in ipairs(value) do
        table.insert(first[key], shape)
      end
    elseif not tables.same(first[key], value) then
      local message = "the %s %s has another '%s' at %s; give them the same, or different names"
      if key == "floor" then message = "the %s %s is on another %s at %s; give them different names" end
      node:refuse(message, class, errors.describe(thing.name), key, thing.places[key])
    end
  end
end

--- By id and by name.
---@param sources throng.maps.Source[]
---@return table<integer|string, throng.maps.Source>
function entries.index(sources)
  local index = {}
  for i = #sources, 1, -1 do
    local item = sources[i].item
    if item.id then index[item.id] = sources[i] end
    if item.name and (inheritance.thing_class(item.class) or not index[item.name]) then
      index[item.name] = sources[i]
    end
  end
  return index
end

---@param reading throng.maps.Reading
---@return throng.maps.Thing[]
function entries.things(reading)
  local things, named, index, job = {}, {}, entries.index(reading.sources), reading.job
  for _, source in ipairs(reading.sources) do
    local class = inheritance.thing_class(source.item.class)
    if class and source.parts[1] then
      local name = name_of(source.item)
      if name:find("\0", 1, true) then source.node:expected("name", "text without a NUL", name) end
      local key = class .. " " .. name
      if not named[key] then
        local sort, place = inheritance.SORTS[class], source.node:place()
        named[key] = { sort = sort, name = name, entry = { data = {} }, place = place, places = {} }
        things[#things + 1] = named[key]
      end
      local drawn, spots = geometry(source, class, job), nil
      for _, part in ipairs(source.parts) do
        local entry = keys_of(part, class, index, job)
        spots, entry.spots = spots or spots_of(entry.spots, drawn.shape, part.node), nil
        unite(named[key], entry, part.node, class)
      end
      drawn.spots, drawn.floor = spots, reading.floors[1] and (source.item.floor or "ground")
      unite(named[key], drawn, source.node, class)
    end
  end
  return things
end

return entries
