-- Draws the crowd. The instances go to C as they are; Lua only says what each kind wears.
local HeadTurns = require "throng.player.people.head_turns"
local address_of = require "throng.player.graphics.address_of"
local atlas = require "throng.player.people.atlas"
local host = require "throng.player.host"
local outfits = require "throng.player.people.outfits"

---@class throng.player.People
---@field private screen throng.player.Screen
---@field private world throng.World
---@field private level throng.player.Level
---@field private texture throng.player.Texture
---@field private appearances table<integer, userdata>
---@field private dresses table<string, throng.player.Dress>
---@field private kind_names table<integer, string?> as they were when each was dressed
---@field private plumages table<integer, userdata>
---@field private head_turns throng.player.HeadTurns
---@field private birds_shadow number how far the longest fell in the last frame, in metres
local People = {}
People.__index = People

local BODY_KIND = -1
local BODY_DRESS = { colors = { 0xe5352b }, hats = { "straw" }, carries = { "none" }, ringed = true }
local BIRD_COLORS = { 0xfafafa }
local MARGIN = 1.5 -- metres beyond the view, from which a shadow or a load may reach in
local HEAD_TURN_SCALE = 14 -- pixels a metre; any smaller, and no one could see a head turn

---@param screen throng.player.Screen
---@param world throng.World
---@param level throng.player.Level
---@return throng.player.People
function People.new(screen, world, level)
  local people = { screen = screen, world = world, level = level, texture = atlas.texture(screen) }
  people.head_turns, people.birds_shadow = HeadTurns.new(level.meter), 0
  return setmetatable(people, People)
end

---@param dresses table<string, throng.player.Dress> by kind
function People:dress(dresses)
  local function make_appearance(appearances, kind)
    self.kind_names[kind] = self.world:kind_name(kind)
    local dress = kind == BODY_KIND and BODY_DRESS or dresses[self.world:kind_name(kind)] or {}
    appearances[kind] = host.appearance(outfits.details(dress), dress.colors or {}, outfits.postures(dress))
    return appearances[kind]
  end
  local function make_plumage(plumages, kind)
    self.kind_names[kind] = self.world:kind_name(kind)
    local dress = dresses[self.world:kind_name(kind)] or {}
    plumages[kind] = host.appearance(outfits.plumage(), dress.colors or BIRD_COLORS, {})
    return plumages[kind]
  end
  self.appearances = setmetatable({}, { __index = make_appearance })
  self.plumages = setmetatable({}, { __index = make_plumage })
  self.dresses, self.kind_names = dresses, {}
end

function People:release() self.texture:release() end

--- A new kind may have taken the number of one that is gone.
---@private
function People:follow_kinds()
  for kind, name in pairs(self.kind_names) do
    if self.world:kind_name(kind) ~= name then return self:dress(self.dresses) end
  end
end

---@param camera throng.player.Camera
---@param alpha number? between the last two ticks; the world's clock by default
---@param time number seconds of the scene, by which people gesture
---@param draw_roofs fun() draws what is above the people and below the birds
function People:draw(camera, alpha, time, draw_roofs)
  self:follow_kinds()
  local level, part = self.level, camera:visible()
  local left, top = level:to_scene(part.left - MARGIN - self.birds_shadow, part.top - MARGIN - self.birds_shadow)
  local right, bottom = level:to_scene(part.right + MARGIN, part.bottom + MARGIN)
  local view = { x = left, y = top, w = right - left, h = bottom - top, alpha = alpha, origin = { left, top } }
  local instances, count = self.world:instances(view)
  local address, scale = address_of(instances), camera:unit()
  local head_turns = camera.scale >= HEAD_TURN_SCALE and self.head_turns:follow(instances, count, host.now()) or nil
  local x, y = camera:to_scene(0, 0)
  x, y = x - left, y - top
  local turns = address_of(head_turns)
  host.draw_people(self.screen, self.texture, self.appearances, address, count, x, y, scale, turns, time)
  draw_roofs()
  local shadow = host.draw_birds(self.screen, self.texture, self.plumages, address, count, x, y, scale, level.meter)
  self.birds_shadow = shadow / level.meter
end

return People
