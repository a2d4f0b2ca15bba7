-- Points and places, in each of the forms that scripts may write them.
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"

local places = {}

--- Where a thing is, if not on "ground".
---@class throng.OnFloor
---@field floor? string|false
---@field z? number|false in place of `floor`: on the surface that is nearest to this height

---@class throng.FloorShapes: throng.OnFloor
---@field shape throng.Shapes

---@alias throng.Coordinates { [integer]: number, x?: number, y?: number, floor?: string, z?: number }
---@alias throng.Point number[]|throng.Coordinates|throng.Agent
--- A point, a shape, or the name of a goal or an area.
---@alias throng.Place throng.Point|throng.Shapes|throng.FloorShapes|string

local new_places = defs.array_of("ThrongPlace")
local position = ffi.new("double[2]")

---@param value any
---@param path string
---@param wanted string
---@return number x
---@return number y
local function coordinates(value, path, wanted)
  if type(value) ~= "table" or shapes.is_shape(value) or value[3] ~= nil then errors.expected(path, wanted, value) end
  local x, y = value[1], value[2]
  if x == nil and y == nil then
    x, y = value.x, value.y
  end
  if type(x) ~= "number" or type(y) ~= "number" then errors.expected(path, wanted, value) end
  if x - x ~= 0 or y - y ~= 0 then errors.expected(path, "finite coordinates", { x, y }) end
  return x, y
end

--- Two numbers that are no place, such as a velocity.
---@param value any
---@param path string
---@return number x
---@return number y
function places.vector(value, path) return coordinates(value, path, "two numbers") end

--- From the fields of a C struct that end in _x and _y; nil if both are 0.
---@param struct any
---@param field string
---@return number[]?
function places.read_vector(struct, field)
  local x, y = struct[field .. "_x"], struct[field .. "_y"]
  return (x ~= 0 or y ~= 0) and { x, y } or nil
end

--- Without its floor.
---@param value any
---@param path string
---@param world throng.World
---@return number x
---@return number y
function places.point(value, path, world)
  if not objects.is_agent(value) then return coordinates(value, path, "a point") end
  local id = objects.id(value, path, world)
  objects.check(value, path, lib.throng_agent_position(world._handle, id, position))
  return position[0], position[1]
end

--- Takes a point, or two numbers, off the front of a call's arguments.
---@param world throng.World
---@param path string
---@return number x
---@return number y
---@return any ... the arguments that follow
function places.take_point(world, path, first, second, third, fourth)
  if type(first) == "number" then
    return check.number(first, errors.join(path, "x")), check.number(second, errors.join(path, "y")), third, fourth
  end
  local x, y = places.point(first, path, world)
  return x, y, second, third
end

--- A vector from a call's arguments, as two numbers or as one table.
---@param path string
---@return number x
---@return number y
function places.take_vector(path, first, second)
  if type(first) ~= "number" then return places.vector(first, path) end
  return check.number(first, errors.join(path, "x")), check.number(second, errors.join(path, "y"))
end

--- Adds `floor` and `z` to the keys of a def that has a ThrongFloorRef.
---@param keys throng.Schema
---@return throng.Schema
function places.add_floor_keys(keys)
  return keys
    :add("floor", function(def, name, path) def.floor.name = name and defs.name(name, path) or nil end)
    :add("z", function(def, z, path)
      if z then
        def.floor.z, def.floor.by_z = check.number(z, path), true
      end
    end)
end

local ON_FLOOR =
  { [lib.THRONG_PLACE_POINT] = lib.THRONG_PLACE_FLOOR_POINT, [lib.THRONG_PLACE_SHAPES] = lib.THRONG_PLACE_FLOOR_SHAPES }

--- Puts a point or a shape that says no floor on the one that a table's `floor` or `z` says, if it has either.
---@param place any a ThrongPlace
---@param keys throng.OnFloor
---@param path string of that table
function places.put_on_floor(place, keys, path)
  local name, z = keys.floor, keys.z
  if type(name) == "function" then name = nil end -- a method of the game's own vectors
  if not (name or z) then return end
  if name then defs.name(name, errors.join(path, "floor")) end
  if z then check.number(z, errors.join(path, "z")) end
  if ON_FLOOR[place.type] then
    place.type, place.name, place.z = ON_FLOOR[place.type], name or nil, z or 0
  end
end

local function unread() end

--- For a table whose `floor` and `z` go to `put_on_floor`.
---@param keys throng.Schema
---@return throng.Schema
function places.allow_floor_keys(keys) return keys:add("floor", unread):add("z", unread) end

local shape_keys = places.allow_floor_keys(schema.new():add("shape", shapes.write))

---@param place any a ThrongPlace
---@param value any
---@param path string
---@param wanted string
local function write_coordinates(place, value, path, wanted)
  place.type, place.name, place.z = lib.THRONG_PLACE_POINT, nil, 0
  place.x, place.y = coordinates(value, path, wanted)
  places.put_on_floor(place, value, path)
end

---@param place any a ThrongPlace
---@param agent throng.Agent
---@param path string
---@param world throng.World
local function write_agent(place, agent, path, world)
  place.type, place.agent = lib.THRONG_PLACE_AGENT, objects.id(agent, path, world)
  if not agent:alive() then errors.raise(path, "%s is gone", agent) end
end

---@param place any a ThrongPlace
---@param value any
---@param path string
---@param world throng.World
local function write(place, value, path, world)
  ffi.fill(place, ffi.sizeof("ThrongPlace") --[[@as integer]])
  if type(value) == "string" then
    place.type, place.name = lib.THRONG_PLACE_NAME, defs.name(value, path)
  elseif objects.is_agent(value) then
    write_agent(place, value, path, world)
  elseif shapes.is_shapes(value) then
    place.type = lib.THRONG_PLACE_SHAPES
    shapes.write(place, value, path)
  elseif type(value) == "table" and value[1] == nil and value.x == nil and value.shape ~= nil then
    place.type = lib.THRONG_PLACE_SHAPES
    shape_keys:read(place, value, path)
    places.put_on_floor(place, value, path)
  else
    write_coordinates(place, value, path, "a point, a shape, or the name of a goal or an area")
  end
end

--- Fills a ThrongPlace with a point or an agent, and refuses any other place.
---@param place any
---@param value any
---@param path string
---@param world throng.World
function places.write_point(place, value, path, world)
  if objects.is_agent(value) then return write_agent(place, value, path, world) end
  write_coordinates(place, value, path, "a point")
end

--- A place as a script would write it, or nil for none.
---@param place any a ThrongPlace
---@param world throng.World
---@return throng.Place?
function places.read(place, world)
  local place_type = place.type
  if place_type == lib.THRONG_PLACE_NAME then return defs.read_name(place.name) end
  if place_type == lib.THRONG_PLACE_AGENT then return objects.from_c(world, place.agent) end
  if place_type == lib.THRONG_PLACE_POINT then return { place.x, place.y } end
  if place_type == lib.THRONG_PLACE_SHAPES then return shapes.read_one_or_list(place) end
  local floor = defs.read_name(place.name)
  local z = not floor and place.z or nil
  if place_type == lib.THRONG_PLACE_FLOOR_POINT then return { place.x, place.y, floor = floor, z = z } end
  if place_type == lib.THRONG_PLACE_FLOOR_SHAPES then
    return { shape = shapes.read_one_or_list(place), floor = floor, z = z }
  end
end

--- Takes a point, or two numbers, off the front of a call's arguments, into such a place.
---@param place any
---@param world throng.World
---@param path string
---@return any ... the arguments that follow
function places.take_into(place, world, path, first, second, third, fourth, fifth)
  if type(first) ~= "number" then
    places.write_point(place, first, path, world)
    return second, third, fourth
  end
  if first - first ~= 0 or type(second) ~= "number" or second - second ~= 0 then
    places.take_point(world, path, first, second) -- which words the error
  end
  place.type, place.name, place.z, place.x, place.y = lib.THRONG_PLACE_POINT, nil, 0, first, second
  return third, fourth, fifth
end

--- For the one point of a call that has no def to hold it.
places.scratch = ffi.new("ThrongPlace") --[[@as any]]

--- Makes the reader for a key that fills one of a def's places. `false` leaves it empty.
---@param field string
---@return throng.Reader
function places.reader(field)
  return function(def, value, path, world)
    if value ~= false then write(def[field], value, path, world) end
  end
end

--- Takes a place, or two numbers, off the front of a call's arguments.
---@param world throng.World
---@param path string
---@return any place a pointer to a ThrongPlace
---@return any following the next argument
function places.take(world, path, first, second, third)
  local place = new_places(1)
  if type(first) == "number" then
    ffi.fill(place, ffi.sizeof("ThrongPlace") --[[@as integer]])
    places.take_into(place, world, path, first, second)
    return place, third
  end
  write(place, first, path, world)
  return place, second
end

return places
