-- Which part of the level is on the screen. It works in metres from the top left corner of the level's picture.
local follower = require "throng.follower"

---@alias throng.player.Box { left: number, top: number, right: number, bottom: number }

---@class throng.player.Camera
---@field scale number pixels a metre
---@field x number what is in the middle of the view
---@field y number
---@field width integer of the view, in pixels
---@field height integer
---@field projection throng.player.Projection
---@field private fitted boolean shows the whole level, and goes on doing so when the window changes
---@field private glide throng.Follower
local Camera = {}
Camera.__index = Camera

local CLOSEST = 200 -- pixels a metre
local LONGEST_DRAWING = 3.5e5 -- pixels; SDL2_image paints up to 2^21, and shapes may reach well beyond the level
local FOLLOW_MARGIN = 0.3 -- of the view, on each side
local GLIDE = { time = 0.5, precision = 0.005 }

---@param projection throng.player.Projection
---@return throng.player.Camera
function Camera.new(projection)
  local camera = { projection = projection, scale = 1, x = 0, y = 0, width = 1, height = 1, fitted = true }
  camera.glide = follower.point({ 0, 0 }, GLIDE)
  return setmetatable(camera, Camera)
end

---@private
---@return number
function Camera:fitting_scale()
  return math.min(self.width / self.projection.width, self.height / self.projection.height)
end

---@private
---@param scale number
---@return number
function Camera:allowed_scale(scale)
  local fitting = self:fitting_scale()
  local closest = math.min(CLOSEST, LONGEST_DRAWING / math.max(self.projection.width, self.projection.height))
  return math.min(math.max(scale, fitting / 2), closest)
end

--- Shows the whole level.
function Camera:fit()
  self:look_at(self.projection.width / 2, self.projection.height / 2, self:fitting_scale())
  self.fitted = true
end

---@param x number
---@param y number
---@param scale number
function Camera:look_at(x, y, scale)
  self.x, self.y = math.min(math.max(x, 0), self.projection.width), math.min(math.max(y, 0), self.projection.height)
  self.scale, self.fitted = self:allowed_scale(scale), false
  self.glide:jump(self.x, self.y)
end

--- What is in the middle of the view at that height stays there.
---@param projection throng.player.Projection
---@param z number metres
function Camera:project(projection, z)
  local x, y = self.projection:unplace(self.x, self.y, z)
  self.projection = projection
  if self.fitted then return self:fit() end
  x, y = projection:place(x, y, z)
  self:look_at(x, y, self.scale)
end

---@param width integer
---@param height integer
function Camera:resize(width, height)
  self.width, self.height = width, height
  if self.fitted then self:fit() end
end

--- Drags the level by so many pixels.
---@param dx number
---@param dy number
function Camera:pan(dx, dy) self:look_at(self.x - dx / self.scale, self.y - dy / self.scale, self.scale) end

--- What is under the pixel stays there.
---@param factor number
---@param pixel_x number
---@param pixel_y number
function Camera:zoom(factor, pixel_x, pixel_y)
  local scale = self:allowed_scale(self.scale * factor)
  local shift = 1 / self.scale - 1 / scale
  self:look_at(self.x + (pixel_x - self.width / 2) * shift, self.y + (pixel_y - self.height / 2) * shift, scale)
end

--- Sets off toward keeping a point away from the view's edges, but no further than the level's own edge.
---@param x number
---@param y number
function Camera:follow(x, y)
  if self.fitted then return end
  local function toward(middle, point, pixels, extent)
    local reach = pixels / 2 / self.scale
    local slack = reach * (1 - 2 * FOLLOW_MARGIN)
    local least, most = math.min(point - slack, extent - reach), math.max(point + slack, reach)
    return math.min(math.max(middle, least), most)
  end
  self.glide:arrive(
    toward(self.x, x, self.width, self.projection.width),
    toward(self.y, y, self.height, self.projection.height)
  )
end

--- Sets off toward having a point in the middle of the view, or so many pixels to the left of it.
---@param x number
---@param y number
---@param shift number
function Camera:track(x, y, shift)
  self.fitted = false
  self.glide:arrive(x + shift / self.scale, y)
end

--- Glides on toward where `follow` sent it.
---@param seconds number
function Camera:advance(seconds)
  local x, y = self.glide:update(seconds)
  self.x, self.y = x, y --[[@as number]]
end

--- The pixel of the level's top left corner: a whole one, so that tiles stay sharp.
---@return integer x
---@return integer y
function Camera:origin()
  return math.floor(self.width / 2 - self.x * self.scale + 0.5), math.floor(self.height / 2 - self.y * self.scale + 0.5)
end

--- The scene's point under a pixel.
---@param x number
---@param y number
---@param z? number at this height of the scene
---@return number, number
function Camera:to_scene(x, y, z)
  x, y = self:to_picture(x, y)
  return self.projection:to_scene(x, y, z)
end

---@param x number a pixel
---@param y number
---@return number, number
function Camera:to_picture(x, y)
  local origin_x, origin_y = self:origin()
  return (x - origin_x) / self.scale, (y - origin_y) / self.scale
end

--- The pixel at a point of the scene.
---@param x number
---@param y number
---@param z? number
---@return number, number
function Camera:from_scene(x, y, z)
  local origin_x, origin_y = self:origin()
  x, y = self.projection:from_scene(x, y, z)
  return origin_x + x * self.scale, origin_y + y * self.scale
end

--- Pixels in one of the scene's units.
---@return number
function Camera:unit() return self.scale / self.projection.level.meter end

--- The part of the level that is in view.
---@return throng.player.Box
function Camera:visible()
  local x, y = self:origin()
  return {
    left = math.max(-x / self.scale, 0),
    top = math.max(-y / self.scale, 0),
    right = math.min((self.width - x) / self.scale, self.projection.width),
    bottom = math.min((self.height - y) / self.scale, self.projection.height),
  }
end

--- Where a part of the level is on the screen.
---@param part throng.player.Box
---@return integer x
---@return integer y
---@return integer width
---@return integer height
function Camera:pixels(part)
  local function rounded(metres) return math.floor(metres * self.scale + 0.5) end
  local left, top, x, y = rounded(part.left), rounded(part.top), self:origin()
  return x + left, y + top, rounded(part.right) - left, rounded(part.bottom) - top
end

return Camera
