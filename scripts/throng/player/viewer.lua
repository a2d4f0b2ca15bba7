-- Draws a session on a screen, be it a window or a picture in memory.
local Camera = require "throng.player.camera"
local Hud = require "throng.player.hud"
local Level = require "throng.player.level"
local Pen = require "throng.player.pen"
local People = require "throng.player.people"
local Scenery = require "throng.player.scenery"
local Sheet = require "throng.player.sheet"
local overlays = require "throng.player.overlays"

---@class throng.player.Viewer
---@field screen throng.player.Screen
---@field level throng.player.Level
---@field camera throng.player.Camera
---@field hud throng.player.Hud
---@field private session throng.player.Session
---@field private look? throng.player.Look that the scenery and the people show
---@field private world throng.World
---@field private scenery throng.player.Scenery
---@field private people throng.player.People
---@field private below throng.player.Sheet
---@field private above throng.player.Sheet
---@field private shown table<throng.player.Overlay, boolean>
---@field private labels throng.player.Label[]
---@field private level_version? integer that the sheets show
local Viewer = {}
Viewer.__index = Viewer

local BACKDROP = 0x20252e
local MOST_LABELS = 100 -- more would hide what they name

---@param screen throng.player.Screen
---@param session throng.player.Session
---@param view? number[] x and y of the middle, and the width, in the scene's units; the whole level by default
---@return throng.player.Viewer
function Viewer.new(screen, session, view)
  local world = session.world
  local level = Level.new(world)
  local viewer = setmetatable({
    screen = screen,
    session = session,
    world = world,
    level = level,
    camera = Camera.new(level),
    hud = Hud.new(screen),
    people = People.new(screen, world, level),
    below = Sheet.new(screen, level, true),
    above = Sheet.new(screen, level, false),
    shown = {},
  }, Viewer)
  for _, overlay in ipairs(overlays) do
    viewer.shown[overlay] = overlay.plain and #session.look.props == 0
  end
  viewer:measure()
  if view then
    local x, y = level:from_scene(view[1], view[2])
    viewer.camera:look_at(x, y, viewer.camera.width * level.meter / view[3])
  end
  return viewer
end

---@private
function Viewer:measure()
  local width, height = self.screen:size()
  self.camera:resize(width, math.max(height - self.hud:bar_height(), 1))
end

---@param overlay throng.player.Overlay
function Viewer:toggle(overlay)
  self.shown[overlay], self.level_version = not self.shown[overlay], nil
end

--- For a scene that is new, or has been reloaded.
---@private
function Viewer:follow_look()
  local level = self.level
  if level:follow(self.world) then
    self.below, self.above = Sheet.new(self.screen, level, true), Sheet.new(self.screen, level, false)
  end
  self.look, self.level_version = self.session.look, nil
  self.scenery = Scenery.new(level, self.look)
  self.people:dress(self.look.kinds)
end

---@private
function Viewer:redraw_level()
  local pen = Pen.new()
  self.labels = {}
  for _, overlay in ipairs(overlays) do
    for _, label in ipairs(self.shown[overlay] and overlay.draw(pen, self.world, self.level) or {}) do
      self.labels[#self.labels + 1] = label
    end
  end
  self.below.marks, self.above.marks = self.scenery:marks(self.world, pen.drawing)
  self.level_version = self.world:level_version()
end

---@private
function Viewer:draw_labels()
  local camera, part, drawn = self.camera, self.camera:visible(), 0
  local origin_x, origin_y = camera:origin()
  for _, label in ipairs(self.labels) do
    if label.x >= part.left and label.x <= part.right and label.y >= part.top and label.y <= part.bottom then
      self.hud:label(label.words, origin_x + label.x * camera.scale, origin_y + label.y * camera.scale, label.color)
      drawn = drawn + 1
      if drawn == MOST_LABELS then return end
    end
  end
end

--- Everything but the line of figures.
---@param deadline number by `host.now`, for painting the level; what is left waits for later frames
---@param alpha? number between the last two ticks; the world's clock by default
function Viewer:draw(deadline, alpha)
  local screen, camera = self.screen, self.camera
  if self.look ~= self.session.look then self:follow_look() end
  self:measure()
  self.hud:sweep()
  if self.level_version ~= self.world:level_version() then self:redraw_level() end
  screen:fill(0, 0, camera.width, camera.height, BACKDROP)
  self.below:draw(camera, deadline)
  self.people:draw(camera, alpha, function() self.above:draw(camera, deadline) end)
  screen:clip()
  self:draw_labels()
end

return Viewer
