-- What a host reads every frame: instances to draw, and statistics. None of it waits for a pipelined tick.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local far_records = require "throng.world.far_records"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local schema = require "throng.checks.schema"

local drawing = {}

---@class throng.World
---@field _instances any the pointer that was last handed out, kept because boxing a new one allocates
---@field _instances_low? integer its address, in two halves
---@field _instances_high? integer
---@field _far_records? throng.FarRecords
---@field _instances_serial? integer calls so far
local World = core.World

--- A rectangle, or none for everybody.
---@class throng.View
---@field x? number only those who reach into this rectangle
---@field y? number only those who reach into this rectangle
---@field w? number only those who reach into this rectangle
---@field h? number only those who reach into this rectangle
---@field floor? string only those on that floor, and on the links that end there
---@field sort? "y" "y" sorts them from top to bottom, for depth
---@field alpha? number 0 is the tick before last and 1 the last; by default it follows the clock
---@field origin? number[] the point that the records count from, for C or a shader, which get floats. In Lua, `x` and
--- `y` are exact without it

--- A ThrongInstance, which throng.h describes.
---@class throng.Instance
---@field id number as the agent is drawn
---@field kind integer for `world:kind_name`; 0 for none, and -1 for a body
---@field x number as the agent is drawn
---@field y number as the agent is drawn
---@field z number the height of its feet
---@field floor integer one less than its place in `world:floors()`; on a link, that of the nearer end
---@field flying boolean whether it is in the air
---@field heading number as the agent is drawn
---@field bank number of a flyer; positive with the right wing down
---@field speed number as the agent is drawn
---@field radius number as the agent is drawn
---@field phase number of the stride, 0 to 1
---@field variant integer 0 to 255, drawn for the agent's life
---@field accessory integer 0 to 255, drawn for the agent's life
---@field tint integer 0xRRGGBB, drawn for the agent's life
---@field tinted boolean whether the key `tint` has set that
---@field level integer of detail: 0 near to 3 horizon
---@field tier integer 1 hero, 2 mid, 3 background
---@field activity integer an index into `throng.activities`
---@field animation integer the kind's key of that name

local VIEW_SIZE = ffi.sizeof("ThrongViewDef")
local view_def = ffi.new("ThrongViewDef") --[[@as any]]
local count = ffi.new("int32_t[1]")
local instances = ffi.new("const ThrongInstance *[2]") -- the second pads a 32-bit pointer to two halves
local address = ffi.cast("uint32_t *", instances)

--- Its readers fill a ThrongViewDef.
drawing.view_keys = schema
  .new()
  :field("x", check.number)
  :field("y", check.number)
  :field("w", check.not_negative)
  :field("h", check.not_negative)
  :field("floor", check.name)
  :add("type", function(_, shape, path)
    if shape ~= "rect" then errors.expected(path, "'rect'", shape) end
  end)
  :add("sort", function(def, sort, path)
    if sort ~= "y" and sort ~= false then errors.expected(path, "'y'", sort) end
    def.sort_y = sort == "y"
  end)
  :add("alpha", function(def, alpha, path)
    if check.number(alpha, path) < 0 or alpha > 1 then errors.expected(path, "a number from 0 to 1", alpha) end
    def.alpha = alpha
  end)
  :add("origin", function(def, origin, path)
    if #check.table(origin, path) ~= 2 then errors.expected(path, "{ x, y }", origin) end
    def.origin_x, def.origin_y = check.number(origin[1], path), check.number(origin[2], path)
  end)

--- Whether a view gives no rectangle. Raises if it gives half of one.
---@param view table
---@param path string
---@return boolean
function drawing.is_whole(view, path)
  local whole = not (view.x or view.y or view.w or view.h)
  if not (whole or (view.w and view.h)) then errors.raise(path, "a view's rectangle needs 'w' and 'h'") end
  return whole
end

---@param world throng.World
---@param path string
---@param view any
---@param buffer? any the host's own records, which are filled if there is room in them
---@param capacity? integer
---@return any
---@return integer
local function take_instances(world, path, view, buffer, capacity)
  local handle = core.peek(world, path)
  lib.throng_view_def_init(view_def, VIEW_SIZE)
  view_def.whole, view_def.buffer, view_def.capacity = true, buffer, capacity or 0
  local x, y = far_records.anchor(world)
  view_def.origin_x, view_def.origin_y = x, y
  if view ~= nil then
    drawing.view_keys:read(view_def, view, path, world)
    view_def.whole = drawing.is_whole(view, path)
  end
  core.check(world, path, lib.throng_world_instances(handle, view_def, instances, count))
  if address[0] ~= world._instances_low or address[1] ~= world._instances_high then
    world._instances, world._instances_low, world._instances_high = instances[0], address[0], address[1]
  end
  world._instances_serial = (world._instances_serial or 0) + 1
  if (x == 0 and y == 0) or (view and view.origin) then return world._instances, count[0] end
  world._far_records = far_records.copy(world._far_records, world._instances, count[0], x, y)
  return world._far_records.pointer, count[0]
end
drawing.take_instances = take_instances

--- A C array, from 0, of everybody who reaches into the view, bodies included. It allocates nothing.
---
--- The records last until the next call to this or to `visible`, or until the world is freed.
---@param view? throng.View
---@return table<integer, throng.Instance> records a C pointer: index it from 0 to count - 1
---@return integer count
function World:instances(view) return take_instances(self, "world:instances:", view) end

--- Iterates over the records of `instances`.
---@param view? throng.View
---@return fun(): throng.Instance?
---@return throng.World state
function World:visible(view)
  local records, total = take_instances(self, "world:visible:", view)
  local reference, serial, index = core.weakly(self), self._instances_serial, -1
  return function()
    index = index + 1
    if index >= total then return nil end
    if core.strongly(reference, "world:visible:")._instances_serial ~= serial then
      errors.raise("world:visible:", "its records were replaced by a later call to 'instances' or 'visible'")
    end
    return records[index]
  end,
    self
end

--- The name behind a record's `kind`, or nil.
---@param kind integer
---@return string?
function World:kind_name(kind)
  local handle = core.peek(self, "world:kind_name:")
  return defs.read_name(lib.throng_world_kind_name(handle, check.integer(kind, "world:kind_name:", -1)))
end

local stats = defs.output("ThrongStats")

--- The numbers of ThrongStats that `world:stats` copies.
-- stylua: ignore
local STAT_NAMES = {
  "agents", "hero", "mid", "background", "bodies", "flyers", "fields", "fields_pending", "routes_pending",
  "shedding", "shed_demoted", "shed_skipped", "threads", "bytes", "allocations",
  "tick_ms", "admit_ms", "sort_ms", "aim_ms", "avoid_ms", "move_ms", "background_ms", "flight_ms", "report_ms",
}

--- A table of `tick`, `time`, `agents`, `hero`, `mid`, `background`, `bodies`, `fields`, `flyers`, `fields_pending`,
--- `routes_pending`, `shedding`, `shed_demoted`, `shed_skipped`, `threads`, `simd`, `bytes`, `allocations`, `tick_ms`,
--- and by pass `admit_ms`, `sort_ms`, `aim_ms`, `avoid_ms`, `move_ms`, `background_ms`, `flight_ms` and `report_ms`.
---@return { [string]: number, simd: throng.Simd }
function World:stats()
  core.check(self, "world:stats:", lib.throng_world_stats(core.peek(self, "world:stats:"), stats))
  local result = { tick = self._tick, time = self._tick / lib.THRONG_TICKS_PER_SECOND }
  result.simd = enums.simd.names[stats.simd]
  for _, name in ipairs(STAT_NAMES) do
    result[name] = stats[name]
  end
  return result
end

return drawing
