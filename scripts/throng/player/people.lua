-- Draws the crowd. The instances go to C as they are; Lua only says what each kind wears.
local atlas = require "throng.player.atlas"
local ffi = require "ffi"
local host = require "throng.player.host"
local outfits = require "throng.player.outfits"

---@class throng.player.People
---@field private screen throng.player.Screen
---@field private world throng.World
---@field private level throng.player.Level
---@field private texture throng.player.Texture
---@field private wardrobes table<integer, userdata>
local People = {}
People.__index = People

local BODY_KIND = -1
local BODY_DRESS = { colors = { 0xe5352b }, hats = { "straw" }, carries = { "none" }, ringed = true }
local MARGIN = 1.5 -- metres beyond the view, from which a shadow or a load may reach in

---@param screen throng.player.Screen
---@param world throng.World
---@param level throng.player.Level
---@return throng.player.People
function People.new(screen, world, level)
  return setmetatable({ screen = screen, world = world, level = level, texture = atlas.texture(screen) }, People)
end

---@param dresses table<string, throng.player.Dress> by kind
function People:dress(dresses)
  local function make_wardrobe(wardrobes, kind)
    local dress = kind == BODY_KIND and BODY_DRESS or dresses[self.world:kind_name(kind)] or {}
    wardrobes[kind] = host.wardrobe(outfits.details(dress), dress.colors or {})
    return wardrobes[kind]
  end
  self.wardrobes = setmetatable({}, { __index = make_wardrobe })
end

---@param camera throng.player.Camera
---@param alpha? number between the last two ticks; the world's clock by default
function People:draw(camera, alpha)
  local level, part = self.level, camera:visible()
  local left, top = level:to_scene(part.left - MARGIN, part.top - MARGIN)
  local right, bottom = level:to_scene(part.right + MARGIN, part.bottom + MARGIN)
  local instances, count = self.world:instances { x = left, y = top, w = right - left, h = bottom - top, alpha = alpha }
  local address = tonumber(ffi.cast("uintptr_t", instances)) --[[@as number]]
  local origin_x, origin_y = camera:origin()
  local x, y = level:to_scene(-origin_x / camera.scale, -origin_y / camera.scale)
  host.draw_people(self.screen, self.texture, self.wardrobes, address, count, x, y, camera.scale / level.meter)
end

return People
