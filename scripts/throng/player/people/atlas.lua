-- The sprites that people are made of, painted into one texture. They face +x, and lengths are body radii.
-- White takes a part's colour, and the greys shade it.
local host = require "throng.player.host"
local svg = require "throng.player.graphics.svg"

local atlas = {}

local LARGEST_CELL, SIZES, COLUMNS = 128, 5, 8 -- pixels; as SPRITE_SIZES in runtime/player/appearance.h
local RIM = ' stroke="#4a4650" stroke-width="0.07" stroke-linejoin="round"'

local function oval(x, y, reach_x, reach_y, fill, more)
  return ('<ellipse cx="%g" cy="%g" rx="%g" ry="%g" fill="%s"%s/>'):format(x, y, reach_x, reach_y, fill, more or "")
end

local function disc(x, y, radius, fill, more) return oval(x, y, radius, radius, fill, more) end

local function path(data, fill, more) return ('<path d="%s" fill="%s"%s/>'):format(data, fill, more or "") end

local function line(data, stroke, width)
  return path(data, "none", (' stroke="%s" stroke-width="%g" stroke-linecap="round"'):format(stroke, width))
end

local function box(x, y, w, h, radius, fill, more)
  return ('<rect x="%g" y="%g" width="%g" height="%g" rx="%g" fill="%s"%s/>'):format(
    x,
    y,
    w,
    h,
    radius,
    fill,
    more or ""
  )
end

local function soft_shadow()
  local rings = {}
  for i = 1, 14 do
    rings[i] = oval(0, 0, 1.5 - i * 0.065, 1.2 - i * 0.055, "#ffffff", ' fill-opacity="0.036"')
  end
  return '<g transform="rotate(52)">' .. table.concat(rings) .. "</g>"
end

local SHOULDERS =
  "M0 -1.02C.42 -1.02 .6 -.55 .6 0C.6 .55 .42 1.02 0 1.02C-.4 1.02 -.64 .6 -.64 0C-.64 -.6 -.4 -1.02 0 -1.02Z"
local TORSO = path(SHOULDERS, "#dadada", RIM) .. oval(0.02, 0, 0.44, 0.9, "#ffffff")
local NECK = oval(0.02, 0, 0.52, 0.54, "#000000", ' fill-opacity="0.16"')
local CROP =
  path("M.26 -.36C.42 -.15 .42 .15 .26 .36C-.05 .58 -.5 .36 -.5 0C-.5 -.36 -.05 -.58 .26 -.36Z", "#dcdcdc", RIM)
local SHINE = oval(-0.05, -0.04, 0.27, 0.24, "#ffffff")

local WING = "M.5 .15C.75 .7 .78 1.1 .55 1.5C.3 2 -.1 2.4 -.55 2.62C-.35 2.1 -.2 1.7 -.22 1.3C-.35 .9 -.4 .5 -.35 .15Z"
local WING_TIP = "M.22 2C0 2.28 -.27 2.48 -.55 2.62C-.45 2.36 -.36 2.12 -.3 1.9Z"
local TRUNK = "M1.15 0C1.1 .26 .8 .2 .6 .3C.1 .42 -.5 .25 -.8 .17"
  .. "L-1.45 .36V-.36L-.8 -.17C-.5 -.25 .1 -.42 .6 -.3C.8 -.2 1.1 -.26 1.15 0Z"
local FINE_RIM = ' stroke="#5a5866" stroke-width="0.04" stroke-linejoin="round"'
local RIGHT_WING = path(WING, "#e4e7ec", FINE_RIM) .. path(WING_TIP, "#45444c")

local function mirrored(drawing) return '<g transform="scale(1 -1)">' .. drawing .. "</g>" end

local SILHOUETTE = path(WING, "#ffffff") .. mirrored(path(WING, "#ffffff")) .. path(TRUNK, "#ffffff")

local function flash()
  local corners = {}
  for i = 0, 13 do
    local angle, radius = i * math.pi / 7, i % 2 == 0 and 2.2 or 1.25
    corners[i + 1] = ("%.2f %.2f"):format(radius * math.cos(angle), radius * math.sin(angle))
  end
  return path(
    "M" .. table.concat(corners, "L") .. "Z",
    "#fff3b0",
    ' fill-opacity="0.8" stroke="#f0a030" stroke-width="0.1"'
  )
end

local BUBBLE = "M-.5 -.65H.5C1.2 -.65 1.2 .55 .5 .55H-.05L-.6 1.05L-.5 .55C-1.2 .55 -1.2 -.65 -.5 -.65Z"

--- By name: how far the cell reaches from its middle, then what is in it.
local SPRITES = {
  shadow = { 1.6, soft_shadow() },
  ring = { 2.4, disc(0, 0, 1.95, "#ffffff", ' fill-opacity="0.3" stroke="#ffffff" stroke-width="0.34"') },
  flash = { 2.4, flash() },
  streaks = { 3.2, '<g opacity="0.7">', line("M-1 -.75H-2.5M-1.7 0H-3M-1 .75H-2.5", "#fffaec", 0.2), "</g>" },
  speech = {
    1.25,
    path(BUBBLE, "#ffffff", RIM),
    disc(-0.45, -0.05, 0.13, "#4a4650") .. disc(0, -0.05, 0.13, "#4a4650") .. disc(0.45, -0.05, 0.13, "#4a4650"),
  },
  alarm = { 0.9, disc(0, 0, 0.72, "#e5352b", RIM), line("M0 -.38V.05M0 .4V.41", "#ffffff", 0.24) },
  dot = { 1.3, disc(0, 0, 1.1, "#d0d0d0") },
  bird = { 2.8, SILHOUETTE },
  bird_shadow = { 2.8, '<g opacity="0.2">' .. SILHOUETTE .. "</g>" },
  left_wing = { 2.8, mirrored(RIGHT_WING) },
  right_wing = { 2.8, RIGHT_WING },
  trunk = { 1.6, path(TRUNK, "#ffffff", FINE_RIM) },
  beak = { 0.3, path("M-.15 -.08L.22 0L-.15 .08Z", "#ffffff") },
  shoe = { 0.5, oval(0, 0, 0.38, 0.2, "#ffffff", RIM) },
  leg = { 0.75, oval(0, 0, 0.6, 0.27, "#ffffff", RIM) },
  hand = { 0.3, oval(0, 0, 0.21, 0.17, "#ffffff", RIM) },
  sleeve = { 0.65, oval(0, 0, 0.5, 0.26, "#e2e2e2", RIM) },
  shirt = { 1.25, TORSO, NECK },
  jersey = { 1.25, TORSO, line("M-.38 -.76H.36M-.54 -.46H.5M-.38 .76H.36M-.54 .46H.5", "#a8a8a8", 0.11), NECK },
  coat = { 1.25, oval(-0.18, 0, 0.66, 0.84, "#b4b4b4", RIM), TORSO, disc(-0.06, 0, 0.56, "#b8b8b8"), NECK },
  head = { 0.75, oval(0.5, 0, 0.11, 0.09, "#e6e6e6", RIM), oval(0.04, 0, 0.47, 0.41, "#ffffff", RIM) },
  short_hair = { 0.7, CROP, SHINE },
  long_hair = {
    1,
    path(
      "M.3 -.38L.36 0L.3 .38C0 .62 -.5 .56 -.76 .3C-.86 .1 -.86 -.1 -.76 -.3C-.5 -.56 0 -.62 .3 -.38Z",
      "#dcdcdc",
      RIM
    ),
    SHINE,
    line("M.3 0H-.2M-.35 -.22L-.68 -.16M-.35 .22L-.68 .16", "#a4a4a4", 0.04),
  },
  bun = { 1, CROP, SHINE, disc(-0.56, 0, 0.22, "#eeeeee", RIM) },
  thin_hair = { 0.7, line("M.08 -.38C-.55 -.42 -.55 .42 .08 .38", "#e6e6e6", 0.18) },
  cap = { 1, oval(0.4, 0, 0.36, 0.36, "#c4c4c4", RIM), disc(0, 0, 0.48, "#ffffff", RIM), disc(0, 0, 0.07, "#a0a0a0") },
  brim = { 0.9, disc(0, 0, 0.72, "#ececec", RIM), disc(0, 0, 0.45, "#8a6a5c"), disc(0, 0, 0.36, "#ffffff") },
  scarf = { 1, path("M-.4 0L-.85 -.22L-.7 0L-.85 .22Z", "#dcdcdc", RIM), CROP, SHINE },
  backpack = { 0.7, box(-0.3, -0.52, 0.6, 1.04, 0.22, "#dcdcdc", RIM), box(-0.2, -0.36, 0.3, 0.72, 0.12, "#ffffff") },
  bag = { 0.7, box(-0.5, -0.22, 1, 0.44, 0.12, "#ffffff", RIM), line("M-.26 0H.26", "#6a6468", 0.08) },
  basket = {
    0.8,
    oval(0, 0, 0.62, 0.44, "#d1a560", RIM),
    oval(0, 0, 0.49, 0.31, "#7c5630"),
    disc(-0.26, 0.02, 0.19, "#d9452f") .. disc(0.26, -0.02, 0.2, "#7fb542") .. disc(0, 0.08, 0.18, "#f2b632"),
    line("M0 -.42V.42", "#e3bf80", 0.1),
  },
  cart = {
    1.2,
    box(0, -0.74, 0.72, 0.13, 0.06, "#3a302c") .. box(0, 0.61, 0.72, 0.13, 0.06, "#3a302c"),
    line("M-.2 -.4H-.72M-.2 .4H-.72", "#7d5636", 0.07),
    box(-0.28, -0.58, 1.28, 1.16, 0.05, "#9a7040", ' stroke="#5a3f26" stroke-width="0.06"'),
    box(-0.16, -0.47, 0.52, 0.5, 0.03, "#d8b47c") .. box(0.42, 0, 0.48, 0.46, 0.03, "#c79c62"),
    oval(0.1, 0.28, 0.27, 0.19, "#e9e1cd") .. disc(0.66, -0.26, 0.22, "#6b4a30") .. disc(0.66, -0.26, 0.16, "#a5774a"),
  },
  carter = { 1.2, '<g transform="translate(-.74 0) scale(.36)">', TORSO, "</g>" },
  carters_head = { 1.2, disc(-0.7, 0, 0.2, "#ecd493") .. disc(-0.7, 0, 0.11, "#d4b565") },
  crate = { 0.9, box(-0.5, -0.72, 1, 1.44, 0.05, "#ffffff", RIM), line("M-.17 -.7V.7M.17 -.7V.7", "#a09890", 0.05) },
}

local names = {}
for name in pairs(SPRITES) do
  names[#names + 1] = name
end
table.sort(names)

local WIDTH, HEIGHT = COLUMNS * LARGEST_CELL * 1.5, math.ceil(#names / COLUMNS) * LARGEST_CELL

--- Each sprite's smaller sizes are stacked beside its largest.
---@param index integer from 1
---@param size integer from 0, the largest
---@return integer x
---@return integer y
---@return integer side
local function cell(index, size)
  local x, y = (index - 1) % COLUMNS * LARGEST_CELL * 1.5, math.floor((index - 1) / COLUMNS) * LARGEST_CELL
  local side = LARGEST_CELL / 2 ^ size
  if size == 0 then return x, y, side end
  return x + LARGEST_CELL, y + LARGEST_CELL - 2 * side, side
end

---@type table<string, { reach: number, cells: table[] }>
atlas.sprites = {}
for index, name in ipairs(names) do
  local cells = {}
  for size = 0, SIZES - 1 do
    local x, y, side = cell(index, size)
    cells[size + 1] = { x = x / WIDTH, y = y / HEIGHT, w = side / WIDTH, h = side / HEIGHT }
  end
  atlas.sprites[name] = { reach = SPRITES[name][1], cells = cells }
end

---@param screen throng.player.Screen
---@return throng.player.Texture
function atlas.texture(screen)
  local groups = {}
  for index, name in ipairs(names) do
    for size = 0, SIZES - 1 do
      local x, y, side = cell(index, size)
      local placing = ("translate(%g %g) scale(%g)"):format(x + side / 2, y + side / 2, side / 2 / SPRITES[name][1])
      groups[#groups + 1] = ('<g transform="%s">%s</g>'):format(placing, table.concat(SPRITES[name], "", 2))
    end
  end
  local image = host.svg(svg.document(WIDTH, HEIGHT, table.concat(groups)))
  local texture = screen:texture(image)
  image:release()
  return texture
end

return atlas
