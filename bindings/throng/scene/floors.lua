-- A scene's `floors` and the `seams` between them, and reading them back.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local lib = require "throng.ffi.library"
local new_table = require "table.new"
local places = require "throng.scene.places"
local scenes = require "throng.scene.scenes"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"
local things = require "throng.scene.things"

local floors = {}

---@class throng.Floor
---@field z? number 0 by default
---@field shape? throng.Shapes nobody walks off it; the whole level by default
---@field even_odd? boolean the shapes are outlines, so that one inside another is a hole
---@field heights? throng.Heights|false

--- Uneven ground: heights above the floor's `z` at the centres of square cells, row by row.
---@class throng.Heights
---@field x number the grid's corner
---@field y number
---@field cell number
---@field columns integer
---@field rows integer
---@field values number[]

--- Where two floors are one surface: `{ x, y, x2, y2 }`, from wall to wall.
---@class throng.Seam
---@field [integer] number
---@field left string a floor, looking from the first point to the second
---@field right string
---@field depth? number for which each has a copy of the other's ground; 1.5 m

---@class throng.Scene
---@field floors? table<string, throng.Floor> by name
---@field seams? throng.Seam[] a list of the edges at which two floors are one surface

---@class throng.World
local World = core.World

local new_floors, new_seams, new_floats = defs.maker("floor"), defs.maker("seam"), defs.array_of("float")
local listed, seam_info = defs.output("ThrongFloorDef"), defs.output("ThrongSeamDef")
local surface = defs.output("ThrongSurface")

local function check_side(value, path) return check.integer(value, path, 1, lib.THRONG_MAX_HEIGHTS) end

---@type throng.Reader
local function read_values(def, values, path)
  local count = def.columns * def.rows
  if count > lib.THRONG_MAX_HEIGHTS then
    errors.raise(path, "a floor holds at most %d, not %.0f", lib.THRONG_MAX_HEIGHTS, count)
  end
  if #check.table(values, path) ~= count then
    errors.raise(path, "expected %d numbers, for %d columns and %d rows, got %d", count, def.columns, def.rows, #values)
  end
  local heights = new_floats(count)
  for i = 1, count do
    local height = values[i]
    if type(height) ~= "number" or height - height ~= 0 then check.number(height, errors.join(path, i)) end
    heights[i - 1] = height
  end
  def.heights = heights
end

local height_keys = schema
  .new()
  :field("x", check.number, "grid_x")
  :field("y", check.number, "grid_y")
  :field("cell", check.positive)
  :field("columns", check_side)
  :field("rows", check_side)
  :add("values", read_values)
for _, key in ipairs(height_keys:keys()) do
  height_keys:require(key)
end

local floor_keys = schema
  .new()
  :field("z", check.number)
  :add("shape", shapes.write)
  :field("even_odd", check.boolean)
  :add("heights", function(def, heights, path)
    if heights ~= false then height_keys:read(def, heights, path) end
  end)

scenes.keys:add("floors", function(plan, entries, path)
  local names = check.sorted_names(entries, path)
  things.check_count(#names + (entries.ground and 0 or 1), lib.THRONG_MAX_FLOORS, path)
  local array = new_floors(#names)
  plan.declared.floor = { ground = true }
  for i, name in ipairs(names) do
    local entry, entry_path = entries[name], errors.join(path, name)
    if shapes.is_shapes(entry) then errors.expected(entry_path, "{ z = ..., shape = ... }", entry) end
    floor_keys:read(array[i - 1], entry, entry_path)
    array[i - 1].name, plan.declared.floor[name] = defs.name(name, path), true
  end
  plan.def.floors, plan.def.floor_count = array, #names
end)

local COORDINATES = { "x", "y", "x2", "y2" }

--- Reads a table that begins with so many coordinates, and goes on with keys.
---@param def any
---@param value any
---@param path string
---@param count 2|4
---@param keys throng.Schema
function floors.read_placed(def, value, path, count, keys)
  if type(value) ~= "table" or #value ~= count then
    errors.expected(path, count == 2 and "a point, { x, y }" or "an edge, { x, y, x2, y2 }", value)
  end
  local named = {}
  for key, item in pairs(value) do
    named[key] = item
  end
  for i = 1, count do
    def[COORDINATES[i]], named[i] = check.number(value[i], errors.join(path, i)), nil
  end
  keys:read(def, named, path)
end

local seam_keys = schema
  .new()
  :field("left", defs.name)
  :field("right", defs.name)
  :field("depth", check.positive)
  :require("left")
  :require("right")

local SEAM_DEPTH = 1.5 -- m

scenes.keys:add("seams", function(plan, seams, path)
  things.check_count(#check.list(seams, path, "a list of seams"), lib.THRONG_MAX_LINKS, path)
  local array = new_seams(#seams)
  for i, seam in ipairs(seams) do
    array[i - 1].depth = SEAM_DEPTH * plan.def.meter
    floors.read_placed(array[i - 1], seam, errors.join(path, i), 4, seam_keys)
  end
  plan.def.seams, plan.def.seam_count = array, #seams
end)

--- A floor's def as a scene would write it.
---@param def any a ThrongFloorDef
---@return throng.Floor
function floors.entry(def)
  local entry = { z = def.z, shape = def.shape_count > 0 and shapes.read(def) or nil, even_odd = def.even_odd }
  if def.heights == nil then return entry end
  local values = new_table(def.columns * def.rows, 0)
  for i = 1, def.columns * def.rows do
    values[i] = def.heights[i - 1]
  end
  entry.heights =
    { x = def.grid_x, y = def.grid_y, cell = def.cell, columns = def.columns, rows = def.rows, values = values }
  return entry
end

---@class throng.ListedFloor
---@field name string
---@field z number
---@field shapes throng.Shape[]
---@field even_odd boolean
---@field heights? throng.Heights

--- The floors: "ground", and then the others by `z`.
---@return throng.ListedFloor[]
function World:floors()
  local handle, list = core.peek(self, "world:floors:"), {}
  for i = 1, lib.throng_world_floor_count(handle) do
    core.check(self, "world:floors:", lib.throng_world_floor_at(handle, i - 1, listed))
    local entry, x, y, w, h = floors.entry(listed), self:bounds()
    list[i] = { name = defs.read_name(listed.name), z = entry.z, even_odd = entry.even_odd, heights = entry.heights }
    list[i].shapes = entry.shape or { { type = "rect", x = x, y = y, w = w, h = h } }
  end
  return list
end

--- The seams as a scene would write them, with those of its map.
---@return throng.Seam[]
function World:seams()
  local handle, list = core.peek(self, "world:seams:"), {}
  for i = 1, lib.throng_world_seam_count(handle) do
    core.check(self, "world:seams:", lib.throng_world_seam_at(handle, i - 1, seam_info))
    list[i] = { seam_info.x, seam_info.y, seam_info.x2, seam_info.y2, depth = seam_info.depth }
    list[i].left, list[i].right = defs.read_name(seam_info.left), defs.read_name(seam_info.right)
  end
  return list
end

function core.names_by_sort.floor(world)
  local names = {}
  for i = 1, lib.throng_world_floor_count(world._handle) do
    core.check(world, "", lib.throng_world_floor_at(world._handle, i - 1, listed))
    names[i] = defs.read_name(listed.name)
  end
  table.sort(names)
  return names
end

--- The floor or link that a point is on, and the height there.
---@param point throng.Point
---@return string name
---@return number z
---@overload fun(self: throng.World, x: number, y: number): string, number
function World:surface(point, second)
  local handle = core.enter(self, "world:surface:")
  places.take_into(places.scratch, self, "world:surface:", point, second)
  core.check(self, "world:surface:", lib.throng_world_surface(handle, places.scratch, surface))
  return defs.read_name(surface.floor) or "ground", surface.z
end

return floors
