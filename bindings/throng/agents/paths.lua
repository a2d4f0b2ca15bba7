-- Paths that a designer draws, following them, and finding the shortest way.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local new_table = require "table.new"
local objects = require "throng.ffi.objects"
local orders = require "throng.agents.orders"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"
local spawning = require "throng.agents.spawning"
local tables = require "throng.tables"
local things = require "throng.scene.things"

---@class throng.Path: throng.OnFloor only one of the scene's; any other is on its follower's floor
---@field points number[] x1, y1, x2, y2, ...
---@field loop? boolean true joins its end to its start
---@field width? number over which its followers spread; 0 by default

---@alias throng.Followed string|throng.Path|number[] the name of one of the scene's paths, a path, or just its points

---@class throng.Scene
---@field paths? table<string, throng.Path> by name, as described below

---@class throng.Spawn
---@field follow? throng.Followed a path to follow, in place of `goal`

---@class throng.Spawner
---@field follow? throng.Followed as for `world:spawn`

---@class throng.World
local World = core.World

---@class throng.Agent
local Agent = objects.Agent

local new_places = defs.array_of("ThrongPlace")
local new_query = defs.maker("path_query")
local way = defs.output("ThrongWay")

local function line_keys()
  return schema
    .new()
    :add("points", shapes.points_reader(2))
    :field("loop", check.boolean)
    :field("width", check.not_negative)
    :require("points")
end

local path_keys = line_keys():add("data", function(_, data, path) check.table(data, path) end)
things.keys.path = places.add_floor_keys(line_keys())

things.add_sort("path", {})

---@param value any
---@param path string
---@return throng.Shape
local function as_line(value, path)
  if type(value) ~= "table" then errors.expected(path, "a path, or the name of one", value) end
  if value.type == "line" then return value end
  local read = {}
  path_keys:read(read, value[1] ~= nil and { points = value } or value, path)
  local points = tables.copy(value.points or value)
  if read.loop then
    points[#points + 1], points[#points + 2] = points[1], points[2]
  end
  return { type = "line", points = points, width = read.width }
end

---@param place any a ThrongPlace
---@param value any
---@param path string
local function write_path(place, value, path)
  ffi.fill(place, ffi.sizeof("ThrongPlace") --[[@as integer]])
  place.type = lib.THRONG_PLACE_PATH
  if type(value) == "string" then
    place.name = defs.name(value, path)
  else
    shapes.write(place, as_line(value, path), path)
  end
end

---@type throng.Reader
local function read_follow(def, value, path)
  if value == false then return end
  if def.goal.type ~= lib.THRONG_PLACE_NONE then errors.raise(path, "give either 'goal' or 'follow', not both") end
  write_path(def.goal, value, path)
end

spawning.keys:add("follow", read_follow)
things.keys.spawner:add("follow", read_follow)

--- Walks along the path from its nearest point: round and round a loop, or to the end.
---@param path throng.Followed
function Agent:follow(path)
  local handle = objects.enter(self, "agent:follow:")
  local place = new_places(1)
  write_path(place, path, "agent:follow:")
  orders.given(self, "agent:follow:", lib.throng_agent_go(handle, self.id, place, 0))
end

local query_keys = schema.new():field("radius", check.positive):field("kind", defs.name)

--- The shortest way as `{ x1, y1, x2, y2, ... }`, or `nil, "unreachable"`.
---
--- Its length is as seen from above.
---@param from throng.Point
---@param to throng.Point
---@param options? { radius?: number, kind?: string } a kind gives its radius and areas
---@return number[]? points x1, y1, x2, y2, ...
---@return number|"unreachable" length as seen from above
---@return number[]? heights the z of each point
---@overload fun(self: throng.World, x: number, y: number, ...): number[]?, number|string, number[]?
function World:path(from, to, options, fourth)
  local handle = core.enter(self, "world:path:")
  local query = new_query()
  to, options = places.take_into(query.from, self, "world:path: from", from, to, options, fourth)
  places.write_point(query.to, to, "world:path: to", self)
  if options ~= nil then query_keys:read(query, options, "world:path:") end
  core.check(self, "world:path:", lib.throng_world_path(handle, query, way))
  if way.point_count == 0 then return nil, "unreachable" end
  local points, heights = new_table(2 * way.point_count, 0), new_table(way.point_count, 0)
  for i = 1, way.point_count do
    points[2 * i - 1], points[2 * i], heights[i] = way.points[2 * i - 2], way.points[2 * i - 1], way.heights[i - 1]
  end
  return points, way.length, heights
end
