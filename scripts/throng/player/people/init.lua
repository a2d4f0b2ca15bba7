-- Draws the crowd. The instances go to C as they are; Lua only says what each kind wears.
local HeadTurns = require "throng.player.people.head_turns"
local address_of = require "throng.player.graphics.address_of"
local atlas = require "throng.player.people.atlas"
local host = require "throng.player.host"
local outfits = require "throng.player.people.outfits"
local outline = require "throng.player.graphics.outline"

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

--- The part of the scene whose people may show, at heights between those of the building.
---@private
---@param camera throng.player.Camera
---@param building throng.player.Building
---@return throng.View
function People:view(camera, building)
  local part, floors, corners = camera:visible(), building.floors, {}
  local low, high = floors[1].low, floors[1].high
  for _, floor in ipairs(floors) do
    low, high = math.min(low, floor.low), math.max(high, floor.high)
  end
  local frame = outline.rect(part.left, part.top, part.right - part.left, part.bottom - part.top)
  for _, z in ipairs { low, high } do
    for x, y in outline.edges(frame, true) do
      corners[#corners + 1], corners[#corners + 2] = camera.projection:unplace(x, y, z)
    end
  end
  corners = { outline.bounds(corners) }
  local reach = MARGIN + self.birds_shadow
  local left, top = self.level:to_scene(corners[1] - reach, corners[2] - reach)
  local right, bottom = self.level:to_scene(corners[3] + MARGIN, corners[4] + MARGIN)
  return { x = left, y = top, w = math.max(right - left, 0), h = math.max(bottom - top, 0), origin = { left, top } }
end

--- Those on one floor, and on its links.
---@param camera throng.player.Camera
---@param building throng.player.Building
---@param floor throng.player.Floor
---@param frame { alpha: number?, time: number } between the last two ticks, and the seconds by which people gesture
---@param draw_roofs fun() draws what is above the people and below the birds
function People:draw(camera, building, floor, frame, draw_roofs)
  self:follow_kinds()
  local meter, view, is_shown = self.level.meter, self:view(camera, building), floor == building.shown
  view.alpha, view.floor = frame.alpha, building.floors[2] and floor.name or nil
  local instances, count = self.world:instances(view)
  local turns_heads = is_shown and camera.scale >= HEAD_TURN_SCALE
  local turns = address_of(turns_heads and self.head_turns:follow(instances, count, host.now()) or nil)
  local projection, address, x, y = camera.projection, address_of(instances), camera:from_scene(view.x, view.y)
  local placing = { x = x, y = y, scale = camera:unit(), ground = floor.z * meter }
  placing.shear, placing.squash, placing.rise = projection.shear, projection.squash, projection.rise
  host.draw_people(self.screen, self.texture, self.appearances, address, count, placing, turns, frame.time)
  draw_roofs()
  local shadow = host.draw_birds(self.screen, self.texture, self.plumages, address, count, placing, meter)
  if is_shown then self.birds_shadow = shadow / meter end
end

return People
