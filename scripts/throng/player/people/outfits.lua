-- Puts the atlas's sprites together into people, for each level of detail.
local atlas = require "throng.player.people.atlas"
local poses = require "throng.player.people.poses"

local outfits = {}

local NEAR, MID, FAR, HORIZON = 0, 1, 2, 3
local JOINTS = poses.joints
local BODIES, ACCESSORIES = 61, 32 -- 61 shares no factor with the lists below, so that they mix well

local SKINS = { 0xf3cfb0, 0xe3b48c, 0xc68f62, 0xefc29c, 0x96623c, 0x6d452b, 0xdba67c }
local HAIR_COLORS = { 0x35261f, 0x5f3d24, 0x24222a, 0xd9b15f, 0x7d5230, 0x40302a, 0xa9502a, 0xc9c6c2, 0x2b2320 }
local HAIRS = { "short_hair", "long_hair", "short_hair", "bun", "short_hair", "long_hair", "short_hair", "thin_hair" }
local TOPS = { "shirt", "coat", "shirt", "jersey", "shirt" }
local TROUSERS = { 0x39445e, 0x54483c, 0x2f2f38, 0x6d7380 }
local TRIMS = { 0x2f4668, 0xb5483a, 0xe9e1cd, 0x4d6b48, 0x8a6240 }
local SHOE, STRAW, TIMBER, SHADOW, MARKER = 0x3a302c, 0xecd493, 0xc79c62, 0x16122c, 0xffd23f

---@class throng.player.Part as in runtime/player/appearance.h
---@field color? integer the person's own without it
---@field forward? number
---@field right? number
---@field swing? number
---@field twist? number
---@field flap? number
---@field side? number
---@field joint? integer the trunk by default
---@field reach? number
---@field cells? table[]

---@param sprite string
---@param placing throng.player.Part
---@return throng.player.Part
local function part(sprite, placing)
  placing.reach, placing.cells = atlas.sprites[sprite].reach, atlas.sprites[sprite].cells
  return placing
end

local function cycle(list, index) return list[index % #list + 1] end

local function body(index, level)
  if level == HORIZON then return { part("dot", {}) } end
  local parts, skin = {}, cycle(SKINS, index)
  local function pair(sprite, joint, rgb, forward, right, swing)
    for side = -1, 1, 2 do
      parts[#parts + 1] = part(sprite, { color = rgb, forward = forward, right = side * right, swing = -side * swing })
      parts[#parts].joint = joint + (side + 1) / 2
    end
  end
  if level <= MID then pair("shoe", JOINTS.foot, SHOE, 0.28, 0.34, 1) end
  if level == NEAR then
    pair("leg", JOINTS.leg, cycle(TROUSERS, index), 0, 0.34, 0.55)
    pair("hand", JOINTS.hand, skin, 0.3, 0.98, -0.72)
  end
  if level <= MID then pair("sleeve", JOINTS.arm, nil, 0.02, 0.92, -0.36) end
  parts[#parts + 1] = part(cycle(TOPS, index), { twist = -0.13 })
  if level <= MID then parts[#parts + 1] = part("head", { color = skin, forward = 0.1, joint = JOINTS.head }) end
  parts[#parts + 1] = part(
    level == FAR and "short_hair" or cycle(HAIRS, index),
    { color = cycle(HAIR_COLORS, index), forward = 0.1, joint = JOINTS.head }
  )
  return parts
end

--- The cart and its carter fill the body's circle between them.
local function cart(_, level)
  if level == HORIZON then return { part("dot", {}) } end
  return { part("cart", { color = 0xffffff }), part("carter", {}), part("carters_head", { color = 0xffffff }) }
end

---@type table<string, fun(index: integer, level: integer): throng.player.Part[]>
outfits.figures = { person = body, cart = cart }

---@type table<string, fun(trim: integer): throng.player.Part?>
outfits.hats = {
  none = function() end,
  cap = function(trim) return part("cap", { color = trim, forward = 0.1, joint = JOINTS.head }) end,
  straw = function() return part("brim", { color = STRAW, forward = 0.08, joint = JOINTS.head }) end,
  scarf = function(trim) return part("scarf", { color = trim, forward = 0.12, joint = JOINTS.head }) end,
}

---@type table<string, fun(trim: integer): throng.player.Part?>
outfits.loads = {
  none = function() end,
  bag = function(trim) return part("bag", { color = trim, forward = 0.2, right = 1.28, swing = 0.45 }) end,
  basket = function() return part("basket", { color = 0xffffff, forward = 0.3, right = -1.3, swing = -0.3 }) end,
  backpack = function(trim) return part("backpack", { color = trim, forward = -0.82, twist = -0.13 }) end,
  crate = function() return part("crate", { color = TIMBER, forward = 1.15, twist = -0.05 }) end,
}

local USUAL_HATS = { "none", "none", "cap", "none", "none", "straw", "none", "none", "none", "scarf", "none" }
local USUAL_LOADS = { "none", "bag", "none", "none", "backpack", "none", "none" }

local function accessories(index, level, dress)
  local parts = {}
  if level <= MID and dress.figure ~= "cart" then
    parts[#parts + 1] = outfits.loads[cycle(dress.carries or USUAL_LOADS, index)](cycle(TRIMS, index + 2))
    parts[#parts + 1] =
      outfits.hats[cycle(dress.hats or USUAL_HATS, index + math.floor(index / 8))](cycle(TRIMS, index))
  end
  return parts
end

local function shadow(level, ringed)
  local parts = { ringed and part("ring", { color = MARKER }) or nil }
  if level <= FAR then parts[#parts + 1] = part("shadow", { color = SHADOW, forward = 0.4, right = 0.52 }) end
  return parts
end

--- What `host.appearance` takes.
---@param dress throng.player.Dress
---@return table[]
function outfits.details(dress)
  local details = {}
  for level = NEAR, HORIZON do
    local detail = { shadow = shadow(level, dress.ringed), bodies = {}, accessories = {} }
    for index = 1, BODIES do
      detail.bodies[index] = outfits.figures[dress.figure or "person"](index, level)
    end
    for index = 1, ACCESSORIES do
      detail.accessories[index] = accessories(index, level, dress)
    end
    details[level + 1] = detail
  end
  return details
end

--- And its postures, which only a person has.
---@param dress throng.player.Dress
---@return table[]
function outfits.postures(dress) return (dress.figure or "person") == "person" and poses.postures(part) or {} end

local BEAK, FLAP = 0xf0a830, 0.75

local function bird(level)
  if level >= FAR then return { part("bird", { flap = FLAP }) } end
  return {
    part("left_wing", { flap = FLAP, side = -1 }),
    part("right_wing", { flap = FLAP, side = 1 }),
    part("beak", { color = BEAK, forward = 1.25 }),
    part("trunk", {}),
  }
end

--- The same for those who fly.
---@return table[]
function outfits.plumage()
  local details = {}
  for level = NEAR, HORIZON do
    local cast = { level < HORIZON and part("bird_shadow", { color = SHADOW, flap = FLAP }) or nil }
    details[level + 1] = { shadow = cast, bodies = { bird(level) }, accessories = {} }
  end
  return details
end

return outfits
