-- Overlays: why the crowd does what it does, as lines and shapes for any host to draw.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local drawing = require "throng.world.drawing"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local schema = require "throng.checks.schema"

---@class throng.World
---@field _marks_serial? integer calls so far
local World = core.World

--- A view's keys, and these.
---@class throng.OverlayOptions: throng.View
---@field agent? throng.Agent only this one
---@field kind? string only these
---@field pixel? number the scene's units in a pixel of the screen; a 1280th of the view's width by default
---@field max_agents? integer that an overlay looks at, from the view's middle outward; 1000
---@field max_marks? integer for each overlay; 30000

--- A ThrongMark, which throng.h describes.
---@class throng.Mark
---@field shape integer for `throng.overlays.shapes`
---@field overlay integer for `throng.overlays.names`, from 0
---@field entry integer of that overlay's legend, from 0
---@field x number
---@field y number
---@field x2 number
---@field y2 number
---@field x3 number
---@field y3 number
---@field radius number
---@field width number pixels
---@field color integer 0xRRGGBB
---@field opacity number
---@field text any a C string

---@alias throng.MarkShape "line"|"triangle"|"box"|"ring"|"disc"|"text"
---@alias throng.LegendEntry { label: string, color: integer }

local overlays = {
  --- From the bottom of a picture to its top.
  ---@type string[]
  names = {},
  --- By a mark's `shape`.
  ---@type table<integer, throng.MarkShape>
  shapes = { [0] = "line", "triangle", "box", "ring", "disc", "text" },
}

local numbers = {}
for number = 0, lib.THRONG_OVERLAY_COUNT - 1 do
  overlays.names[number + 1] = ffi.string(lib.throng_overlay_name(number))
  numbers[overlays.names[number + 1]] = number
end

---@param name any
---@param path string
---@return integer
local function number_of(name, path)
  if not numbers[check.name(name, path)] then
    errors.raise(path, "no overlay is named '%s'%s", name, errors.suggestion(name, overlays.names))
  end
  return numbers[name]
end

--- What an overlay's colours mean. A mark's `entry` plus one is its place in the list.
---@param name string
---@return throng.LegendEntry[]
function overlays.legend(name)
  local number, entries, color = number_of(name, "throng.overlays.legend:"), {}, ffi.new("uint32_t[1]")
  while true do
    local label = defs.read_name(lib.throng_overlay_legend(number, #entries, color))
    if not label then return entries end
    entries[#entries + 1] = { label = label, color = color[0] }
  end
end

--- The words of a mark that is text.
---@param mark throng.Mark
---@return string?
function overlays.text(mark) return defs.read_name(mark.text) end

local request = ffi.new("ThrongOverlayDef") --[[@as any]]
local view = ffi.new("ThrongViewDef") --[[@as any]]
local result = defs.output("ThrongMarks")
local NO_OPTIONS = {}

local option_keys = schema
  .new(drawing.view_keys)
  :add("agent", function(def, agent, path, world) def.agent = objects.id(agent, path, world) end)
  :field("kind", check.name)
  :field("pixel", check.positive)
  :field("max_agents", function(value, path) return check.integer(value, path, 0) end)
  :field("max_marks", function(value, path) return check.integer(value, path, 1) end)

---@param world throng.World
---@param path string
---@param names any
---@param options any
local function take_marks(world, path, names, options)
  local handle, bits = core.enter(world, path), 0
  options = options == nil and NO_OPTIONS or options
  for _, name in ipairs(check.names(names, path)) do
    bits = bit.bor(bits, bit.lshift(1, number_of(name, path)))
  end
  lib.throng_overlay_def_init(request, ffi.sizeof(request))
  lib.throng_view_def_init(view, ffi.sizeof(view))
  option_keys:read(request, options, path, world)
  drawing.view_keys:fill(view, options, path, world)
  view.whole = drawing.is_whole(options, path)
  request.overlays, request.view = bits, view
  world._marks_serial = (world._marks_serial or 0) + 1
  core.check(world, path, lib.throng_world_overlays(handle, request, result))
end

--- A C array, from 0, of the marks of some overlays.
---
--- They are in the order in which to draw them, and last until the next call, or the world's end.
---@param names string|string[]
---@param options? throng.OverlayOptions
---@return table<integer, throng.Mark> marks a C pointer: index it from 0 to count - 1
---@return integer count
---@return boolean cut_short a cap has left something out
function World:overlays(names, options)
  take_marks(self, "world:overlays:", names, options)
  return result.marks, result.count, result.cut_short ~= 0
end

--- Iterates over the marks of `overlays`.
---
--- Each comes with the name of its shape, and a text with its words.
---@param names string|string[]
---@param options? throng.OverlayOptions
---@return fun(): throng.MarkShape?, throng.Mark, string?
---@return throng.World state
function World:marks(names, options)
  take_marks(self, "world:marks:", names, options)
  local marks, count, serial, index = result.marks, result.count, self._marks_serial, -1
  local reference = core.weakly(self)
  return function()
    index = index + 1
    if index >= count then return nil, marks end
    if core.strongly(reference, "world:marks:")._marks_serial ~= serial then
      errors.raise("world:marks:", "its marks were replaced by a later call to 'overlays' or 'marks'")
    end
    local mark = marks[index]
    return overlays.shapes[mark.shape], mark, overlays.text(mark)
  end,
    self
end

return overlays
