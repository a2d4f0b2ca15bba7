-- Turns the stairs, lifts and the like of a map that has floors into a scene's links.
local entries = require "throng.maps.tiled.entries"
local errors = require "throng.checks.errors"
local floors = require "throng.maps.tiled.floors"
local outlines = require "throng.maps.outlines"

local links = {}

--- One object, or tile layer, as it is made into a link.
---@class throng.maps.LinkJob
---@field source throng.maps.Source
---@field type string
---@field floor string that it is drawn on
---@field reading throng.maps.Reading
---@field index table<integer|string, throng.maps.Source> objects by id and by name

local USUAL_WIDTH = { stairs = 2, ramp = 2, escalator = 1 } -- metres, of one that is drawn as a line

---@param job throng.maps.LinkJob
---@param key string
---@return any
local function property(job, key)
  local value = job.source.item.data[key]
  if value == "" or key == "to" and value == 0 then return nil end -- as Tiled saves what is not set
  return value
end

---@param value any a list, or text with commas
---@return any
local function names_in(value)
  if type(value) ~= "string" then return value end
  local names = {}
  for name in value:gmatch("[^,%s][^,]*") do
    names[#names + 1] = name:match("^.*%S")
  end
  return names
end

--- Its name in the world.
---@param job throng.maps.LinkJob
---@param name any
---@return string?
local function floor_named(job, name)
  local floor = floors.named(job.reading, tostring(name))
  return floor and floor.name or name == "ground" and name or nil
end

---@param job throng.maps.LinkJob
---@param key string
---@param name any
local function refuse_floor(job, key, name)
  local labels = {}
  for i, floor in ipairs(job.reading.floors) do
    labels[i] = floor.label
  end
  job.source.node:refuse("'%s' names no floor: %s%s", key, errors.describe(name), errors.suggestion(name, labels))
end

--- Where its `to` leads: a floor, or an object and the floor of that. By default it is the next floor up.
---@param job throng.maps.LinkJob
---@return string floor
---@return throng.maps.Source? object
local function destination(job)
  local to, node = property(job, "to"), job.source.node
  if to == nil then
    return floors.above(job.reading, job.floor) or node:refuse("no floor lies above it, so it needs a 'to'")
  end
  local floor, object = floor_named(job, to), job.index[to]
  if floor and not (object and type(to) == "number") then return floor end
  if not object and type(to) == "number" then node:refuse("'to' refers to object %s, which is gone", to) end
  if not object then refuse_floor(job, "to", to) end
  return object.item.floor or "ground", object
end

---@param source throng.maps.Source
---@return number[]? points of a polyline
local function line_of(source)
  return source.primitive and source.primitive.form == "polyline" and source.primitive.points or nil
end

--- The edges across the two ends of a line.
---@param job throng.maps.LinkJob
---@param points number[]
---@return throng.LinkEnd from
---@return throng.LinkEnd to
local function edges_of_line(job, points)
  local x, y, x2, y2 = unpack(points, 1, 4)
  local length = #points == 4 and math.sqrt((x2 - x) ^ 2 + (y2 - y) ^ 2) or 0
  if length == 0 then job.source.node:refuse("a flight is straight, so its line must have two points") end
  local width = job.source.item.shapes[1] and job.source.item.shapes[1].width
  local reach = (width or USUAL_WIDTH[job.type] * job.reading.job.meter) / 2 / length
  local dx, dy = (y - y2) * reach, (x2 - x) * reach
  return { x - dx, y - dy, x + dx, y + dy }, { x2 - dx, y2 - dy, x2 + dx, y2 + dy }
end

--- The side of a shape of four corners that its `direction` points at, and the one opposite.
---@param job throng.maps.LinkJob
---@return throng.LinkEnd from
---@return throng.LinkEnd to
local function edges_of_shape(job)
  local node, shapes = job.source.node, job.source.item.shapes
  local shape = #shapes == 1 and shapes[1] or {}
  local corners = shape.type == "rect" and outlines.corners(shape.x, shape.y, shape.x + shape.w, shape.y + shape.h)
    or shape.points
  if not corners or #corners ~= 8 then
    node:refuse("a flight must be a rectangle, a polygon of four corners or a line")
  end
  local direction = entries.direction(property(job, "direction"), node)
    or node:refuse("it needs a 'direction', such as 'north', in which it leads away from this floor")
  ---@cast corners number[]
  local function corner(i) return corners[i % 4 * 2 + 1], corners[i % 4 * 2 + 2] end
  local function edge(i, j)
    local x, y = corner(i)
    return { x, y, corner(j) }
  end
  local most, from, to = -math.huge, {}, {}
  for i = 0, 3 do
    local near, far = edge(i, i + 1), edge(i + 3, i + 2)
    local dx, dy = far[1] + far[3] - near[1] - near[3], far[2] + far[4] - near[2] - near[4]
    local along = (dx * direction[1] + dy * direction[2]) / math.sqrt(dx * dx + dy * dy)
    if along > most then
      most, from, to = along, near, far
    end
  end
  return from, to
end

---@param job throng.maps.LinkJob
---@return table
local function flight(job)
  local points = line_of(job.source)
  local from, to = (points and edges_of_line or edges_of_shape)(job, points or {})
  from.floor, to.floor = job.floor, destination(job)
  return { from = from, to = to }
end

---@param job throng.maps.LinkJob
---@return table
local function lift(job)
  local shapes, named, stops = job.source.item.shapes, names_in(property(job, "floors")), nil
  if not shapes[1] then job.source.node:refuse("a lift needs a size") end
  if named ~= nil and type(named) ~= "table" then job.source.node:expected("floors", "names with commas", named) end
  for i, name in ipairs(named or {}) do
    stops = stops or {}
    stops[i] = floor_named(job, name) or refuse_floor(job, "floors", name)
  end
  return { shape = shapes, floors = stops or property(job, "to") and { job.floor, (destination(job)) } }
end

---@param source throng.maps.Source
---@param floor string
---@return table
local function middle_of(source, floor)
  local item = source.item
  if not item.shapes[1] then return { item.x, item.y, floor = floor } end
  local x, y = entries.middle(item.shapes[1])
  return { x, y, floor = floor }
end

--- A line leads from its first point to its last. Anything else leads to the object of its `to`, or up or down.
---@param job throng.maps.LinkJob
---@return table
local function crossing(job)
  local points, floor, object = line_of(job.source), job.floor, nil
  if not points or job.type == "ladder" or property(job, "to") then
    floor, object = destination(job)
  end
  local from = points and { points[1], points[2], floor = job.floor } or middle_of(job.source, job.floor)
  local to = points and { points[#points - 1], points[#points], floor = floor }
  return { from = from, to = to or middle_of(object or job.source, floor) }
end

local CROSSING = { make = crossing, "duration", "both_ways" }

--- By class: what makes its geometry, and its keys beside those of every link.
local TYPES = {
  stairs = { make = flight },
  ramp = { make = flight },
  escalator = { make = flight, "speed" },
  lift = { make = lift, "capacity", "speed" },
  jump = CROSSING,
  ladder = CROSSING,
  portal = CROSSING,
}

---@param job throng.maps.LinkJob
---@return table
local function entry_of(job)
  local entry = TYPES[job.type].make(job)
  entry.type, entry.by = job.type, names_in(property(job, "by"))
  for _, key in ipairs { "cost", "open", unpack(TYPES[job.type]) } do
    entry[key] = entries.from_text(property(job, key))
  end
  return entry
end

--- Lifts of one name are one, which stops wherever it is drawn.
---@param entry table
---@param first string the floor on which it was first drawn
---@param floor string
local function add_stop(entry, first, floor)
  entry.floors = entry.floors or { first }
  for _, stop in ipairs(entry.floors) do
    if stop == floor then return end
  end
  table.insert(entry.floors, floor)
end

--- In a map without floors these classes are the game's own, and make nothing.
---@param reading throng.maps.Reading
---@return table<string, table>? links as a scene would declare them
---@return table<string, string> places where each is drawn
function links.entries(reading)
  local made, places, first_floors, jobs, ends = {}, {}, {}, {}, {}
  local index = entries.index(reading.floors[1] and reading.sources or {})
  for _, source in ipairs(reading.floors[1] and reading.sources or {}) do
    local class = (source.item.class or ""):lower()
    class = class == "elevator" and "lift" or class
    if TYPES[class] then
      local job = { source = source, type = class, floor = source.item.floor or "ground", reading = reading }
      job.index, jobs[#jobs + 1] = index, job
      if property(job, "to") then ends[select(2, destination(job)) or ends] = true end
    end
  end
  for i, job in ipairs(jobs) do
    local item = job.source.item
    local name = item.name or ("%s_%d"):format(job.type, item.id or i)
    if name:find("\0", 1, true) then job.source.node:expected("name", "text without a NUL", name) end
    if job.type == "lift" and made[name] and made[name].type == "lift" and first_floors[name] ~= job.floor then
      add_stop(made[name], first_floors[name], job.floor)
    elseif property(job, "to") or not ends[job.source] then
      if made[name] or floor_named(job, name) then name = ("%s_%d"):format(name, item.id or i) end
      made[name], places[name], first_floors[name] = entry_of(job), job.source.node:place(), job.floor
    end
  end
  return next(made) and made, places
end

return links
