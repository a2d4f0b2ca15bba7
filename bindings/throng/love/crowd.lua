-- Draws a world's agents with one instanced mesh, and the game's own sprites among them.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local drawing = require "throng.world.drawing"
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local look = require "throng.love.look"
local screen = require "throng.love.screen"
local shaders = require "throng.love.shaders"

local crowd = {}

--- Anything of the game's that stands among the crowd.
---@class throng.love.Sprite
---@field y number of its foot
---@field draw fun(self: throng.love.Sprite)

---@class throng.love.Crowd
---@field private world throng.World
---@field private graphics table
---@field private settings table
---@field private shader any
---@field private quad any
---@field private margin number how far outside the view an agent may still show
---@field private kinds string[] that the shader knows of
---@field private view throng.View
---@field private capacity integer records that the next three hold
---@field private mesh any
---@field private data any the ByteData that is uploaded
---@field private staged any its records
---@field private kept any room for a frame's records, while sprites are drawn
---@field private order integer[] indices of sprites, top to bottom
local Crowd = {}
Crowd.__index = Crowd

local DRAW = "crowd:draw:"
local RECORD_SIZE = ffi.sizeof("ThrongInstance") --[[@as integer]]
local LEAST_CAPACITY = 256
local SPARE, GROWTH = 1.2, 1.3 -- times the count; the library writes in place only with room to spare
local FIGURE_REACH = 2 -- metres; a wing of the widest likely bird
local CLOCK_TICKS = 2 ^ 17 -- the shader's clock wraps after some 73 minutes, while a float still tells ticks apart
local CORNERS = { { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } }

--- Makes what draws a world's agents. Call it once, with a window open.
---@param world throng.World
---@param options? throng.love.Look
---@return throng.love.Crowd
function crowd.new(world, options)
  local path = "throng.love.crowd:"
  if getmetatable(world) ~= core.World then errors.expected(path, "a world", world) end
  local graphics, settings = screen.graphics(path), look.read(options, path)
  if not graphics.getSupported().instancing then errors.raise(path, "this graphics driver has no instancing") end
  local atlas, meter = settings.atlas, world:meter()
  local shader = graphics.newShader(atlas and shaders.ATLAS or shaders.FIGURES)
  local quad = graphics.newMesh(CORNERS, "strip", "static")
  local reach = atlas and look.send_atlas(graphics, shader, atlas, meter) or FIGURE_REACH * meter
  if atlas then quad:setTexture(atlas.image) end
  if settings.sort == nil then settings.sort = atlas ~= nil and atlas.facing ~= nil end
  shader:send("meter", meter)
  return setmetatable({
    world = world,
    graphics = graphics,
    settings = settings,
    shader = shader,
    quad = quad,
    margin = reach * settings.scale * settings.largest,
    kinds = look.send_styles(graphics, shader, settings, world),
    view = { origin = { 0, 0 } },
    capacity = 0,
    order = {},
  }, Crowd)
end

--- Moves the records into larger buffers.
---@private
---@param records any
---@param count integer
function Crowd:grow(records, count)
  local old_mesh, old_data = self.mesh, self.data
  self.capacity = math.max(math.ceil(count * GROWTH), LEAST_CAPACITY)
  -- With "stream", LÖVE would upload the whole buffer for every run between two sprites.
  self.mesh = self.graphics.newMesh(shaders.FORMAT, self.capacity, "points", "dynamic")
  self.data = require("love.data").newByteData(self.capacity * RECORD_SIZE)
  self.staged, self.kept = ffi.cast("ThrongInstance *", self.data:getFFIPointer()), nil
  ffi.copy(self.staged, records, count * RECORD_SIZE)
  for _, name in ipairs(shaders.ATTRIBUTES) do
    self.quad:attachAttribute(name, self.mesh, "perinstance")
  end
  if old_mesh then
    old_mesh:release()
    old_data:release()
  end
end

--- Puts the records of everybody in view at `staged`.
---@private
---@param sorted boolean
---@param alpha? number
---@param floor_name? string
---@return integer count
function Crowd:gather(sorted, alpha, floor_name)
  local world, view = self.world, self.view
  local floor, is_alone = screen.floor(world, floor_name, DRAW)
  view.floor = not is_alone and floor.name or nil
  if self.settings.atlas then self.shader:send("ground", floor.z) end
  if look.has_other_kinds(self.kinds, world) then
    self.kinds = look.send_styles(self.graphics, self.shader, self.settings, world)
  end
  if not screen.view(self.graphics, world, self.margin, view) then return 0 end
  self.shader:send("clock", world._tick % CLOCK_TICKS / lib.THRONG_TICKS_PER_SECOND)
  view.sort, view.alpha = sorted and "y" or nil, alpha
  view.origin[1], view.origin[2] = screen.anchor(world)
  local records, count = drawing.take_instances(world, DRAW, view, self.staged, self.capacity)
  if count * SPARE > self.capacity then self:grow(records, count) end
  return count
end

--- Draws the first records at `staged`.
---@private
---@param count integer
function Crowd:submit(count)
  if count == 0 then return end
  local graphics = self.graphics
  local games_shader = graphics.getShader()
  self.mesh:setVertices(self.data, 1, count)
  screen.push(graphics, self.world, "transform")
  graphics.setShader(self.shader)
  graphics.drawInstanced(self.quad, count)
  graphics.setShader(games_shader)
  graphics.pop()
end

--- By insertion, since last frame's order is nearly right, and sprites that are level keep theirs.
---@param order integer[]
---@param sprites throng.love.Sprite[]
local function sort_sprites(order, sprites)
  for i = 1, #sprites do
    local sprite = sprites[i]
    if type(sprite) ~= "table" or not sprite.draw or type(sprite.y) ~= "number" then
      errors.expected(errors.join("crowd:draw: sprites", i), "a table with a number 'y' and a method 'draw'", sprite)
    end
  end
  if #order ~= #sprites then
    for i = math.max(#order, #sprites), 1, -1 do
      order[i] = sprites[i] and i
    end
    table.sort(order, function(a, b) return sprites[a].y < sprites[b].y or (sprites[a].y == sprites[b].y and a < b) end)
  end
  for i = 2, #order do
    local index, at = order[i], i
    while at > 1 and sprites[order[at - 1]].y > sprites[index].y do
      order[at], at = order[at - 1], at - 1
    end
    order[at] = index
  end
end

---@private
---@param count integer
---@param sprites throng.love.Sprite[]
function Crowd:submit_among(count, sprites)
  self.kept = self.kept or ffi.new("ThrongInstance[?]", self.capacity)
  local records, order, first = self.kept, self.order, 0
  if count > 0 then ffi.copy(records, self.staged, count * RECORD_SIZE) end
  for i = 1, #order + 1 do
    local sprite, last = sprites[order[i]], first
    while last < count and (not sprite or self.view.origin[2] + records[last].y < sprite.y) do
      last = last + 1
    end
    if last > first then ffi.copy(self.staged, records + first, (last - first) * RECORD_SIZE) end
    self:submit(last - first)
    first = last
    if sprite then sprite:draw() end
  end
end

--- Draws whoever the current transform puts on the screen or canvas, in the current colour and blend mode.
---@param sprites? throng.love.Sprite[] in any order; each is drawn over those above it, and under those below
---@param alpha? number for a game that calls `step`: 0 is the tick before last and 1 the last
---@param floor? string "ground" by default; those on its links are drawn too
---@return integer count of agents drawn
function Crowd:draw(sprites, alpha, floor)
  if getmetatable(self) ~= Crowd then errors.expected(DRAW, "a crowd before a colon", self) end
  core.peek(self.world, DRAW)
  if sprites then sort_sprites(self.order, check.table(sprites, "crowd:draw: sprites")) end
  local count = self:gather(sprites ~= nil or self.settings.sort, alpha, floor)
  if sprites then
    self:submit_among(count, sprites)
  else
    self:submit(count)
  end
  return count
end

return crowd
