-- Points and places, in each of the forms that scripts may write them.
local check = require "throng.checks.check"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local shapes = require "throng.scene.shapes"

local places = {}

---@alias throng.Point number[]|{ x: number, y: number }|throng.Agent
---@alias throng.Place throng.Point|throng.Shapes|string a point, a shape, or the name of a goal or an area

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

---@param place any a ThrongPlace
---@param value any
---@param path string
---@param world throng.World
local function write(place, value, path, world)
  ffi.fill(place, ffi.sizeof("ThrongPlace") --[[@as integer]])
  if type(value) == "string" then
    place.type, place.name = lib.THRONG_PLACE_NAME, defs.name(value, path)
  elseif objects.is_agent(value) then
    place.type, place.agent = lib.THRONG_PLACE_AGENT, objects.id(value, path, world)
    if not value:alive() then errors.raise(path, "%s is gone", value) end
  elseif shapes.is_shapes(value) then
    place.type = lib.THRONG_PLACE_SHAPES
    shapes.write(place, value, path)
  else
    place.type = lib.THRONG_PLACE_POINT
    place.x, place.y = coordinates(value, path, "a point, a shape, or the name of a goal or an area")
  end
end

--- Fills a ThrongPlace that is zeroed with a point or an agent, and refuses any other place.
---@param place any
---@param value any
---@param path string
---@param world throng.World
function places.write_point(place, value, path, world)
  if objects.is_agent(value) then
    place.type, place.agent = lib.THRONG_PLACE_AGENT, objects.id(value, path, world)
    if not value:alive() then errors.raise(path, "%s is gone", value) end
  else
    place.type = lib.THRONG_PLACE_POINT
    place.x, place.y = coordinates(value, path, "a point")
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
  place.type, place.x, place.y = lib.THRONG_PLACE_POINT, check.number(first, path), check.number(second, path)
  return third, fourth, fifth
end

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
    write(place, { places.take_point(world, path, first, second) }, path, world)
    return place, third
  end
  write(place, first, path, world)
  return place, second
end

return places
