-- love.graphics, and what of a world it shows.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local far_records = require "throng.world.far_records"
local ffi = require "ffi"

local screen = {}

local ORIGIN = { x = 0, y = 0 }
local origins = setmetatable({}, { __mode = "k" }) -- by world
local floors = setmetatable({}, { __mode = "k" }) -- likewise, as they were at a `level_version`
local floats = ffi.new("float[2]") --[[@as number[] ]]

--- Says which point of the scene is at (0, 0) of the game's transform. LÖVE's transforms are floats, so a camera that
--- moves over projected coordinates goes in steps if it uses `translate`.
---@param world throng.World
---@param x number
---@param y number
function screen.set_origin(world, x, y)
  local path = "throng.love.set_origin:"
  core.peek(world, path)
  local origin = origins[world] or {}
  origin.x, origin.y = check.number(x, path), check.number(y, path)
  origins[world] = origin
end

--- The point that all is drawn relative to, so that LÖVE's floats hold only small numbers. A float holds it exactly.
---@param world throng.World
---@return number x
---@return number y
function screen.anchor(world)
  floats[0], floats[1] = far_records.anchor(world)
  return floats[0], floats[1]
end

--- Pushes a transform whose origin is the anchor. The caller pops it.
---@param graphics table
---@param world throng.World
---@param stack "all"|"transform"
---@return number x of the anchor
---@return number y
function screen.push(graphics, world, stack)
  local origin, x, y = origins[world] or ORIGIN, screen.anchor(world)
  graphics.push(stack)
  graphics.translate(x - origin.x, y - origin.y)
  return x, y
end

---@param path string of the call that needs it
---@return table graphics
function screen.graphics(path)
  local graphics = package.loaded["love.graphics"]
  if not (graphics and graphics.isActive()) then errors.raise(path, "needs love.graphics and an open window") end
  return graphics
end

--- The floor that a call names, or else "ground".
---@param world throng.World
---@param name any
---@param path string
---@return throng.ListedFloor floor
---@return boolean is_alone the level has no other
function screen.floor(world, name, path)
  local known = floors[world]
  if not known or known.version ~= world:level_version() then
    known = { version = world:level_version(), list = world:floors(), by_name = {} }
    for _, floor in ipairs(known.list) do
      known.by_name[floor.name] = floor
    end
    floors[world] = known
  end
  local floor = known.by_name[name == nil and "ground" or check.name(name, path)]
  if not floor then
    errors.raise(path, "no floor is named %s%s", errors.describe(name), errors.suggestion(name, world:names("floor")))
  end
  return floor, known.list[2] == nil
end

--- The part of the level that the current transform puts on the screen or canvas.
---@param graphics table
---@param world throng.World
---@param margin number added all round
---@param view throng.View gets the rectangle
---@return boolean any false if none of it is
function screen.view(graphics, world, margin, view)
  local target = graphics.getCanvas()
  local width, height = graphics.getDimensions()
  if type(target) == "table" then target = target[1] and target[1][1] or target[1] end
  if target then
    width, height = target:getDimensions()
  end
  local anchor_x, anchor_y = screen.push(graphics, world, "transform")
  local x1, y1 = graphics.inverseTransformPoint(0, 0)
  local x2, y2 = graphics.inverseTransformPoint(width, 0)
  local x3, y3 = graphics.inverseTransformPoint(0, height)
  local x4, y4 = graphics.inverseTransformPoint(width, height)
  graphics.pop()
  if x4 ~= x4 then return false end -- a scale of 0 has no inverse
  local x, y, w, h = world:bounds()
  view.x = math.max(anchor_x + math.min(x1, x2, x3, x4) - margin, x)
  view.y = math.max(anchor_y + math.min(y1, y2, y3, y4) - margin, y)
  view.w = math.min(anchor_x + math.max(x1, x2, x3, x4) + margin, x + w) - view.x
  view.h = math.min(anchor_y + math.max(y1, y2, y3, y4) + margin, y + h) - view.y
  return view.w > 0 and view.h > 0
end

return screen
