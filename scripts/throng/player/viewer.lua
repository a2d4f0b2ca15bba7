-- Draws a session on a screen, be it a window or a picture in memory.
local Camera = require "throng.player.graphics.camera"
local Hud = require "throng.player.ui.hud"
local Inspector = require "throng.player.ui.inspector"
local Level = require "throng.player.graphics.level"
local Overlays = require "throng.player.ui.overlays"
local Pen = require "throng.player.graphics.pen"
local People = require "throng.player.people"
local Scenery = require "throng.player.scenery"
local Sheet = require "throng.player.graphics.sheet"
local color = require "throng.player.graphics.color"
local regions = require "throng.player.scenery.regions"

---@class throng.player.Viewer
---@field screen throng.player.Screen
---@field level throng.player.Level
---@field camera throng.player.Camera
---@field hud throng.player.Hud
---@field inspector throng.player.Inspector
---@field help? throng.player.HelpRow[][] the page of keys, while it is open
---@field shows_incidents? boolean since the user has dropped one, which nothing else would show
---@field private overlays throng.player.Overlays
---@field private session throng.player.Session
---@field private look? throng.player.Look that the scenery and the people show
---@field private world throng.World
---@field private scenery throng.player.Scenery
---@field private people throng.player.People
---@field private below throng.player.Sheet
---@field private above throng.player.Sheet
---@field private tinted table<string, boolean> whether each sort of region is shown
---@field private labels throng.player.Label[]
---@field private level_version? integer that the sheets show
local Viewer = {}
Viewer.__index = Viewer

local BACKDROP = 0x20252e
local VEIL, GROUND_VEIL, TOP_VEIL = 0x0d1119, 0.5, 0.16 -- overlays show best on a level that is dimmed
local SMALLEST_PEOPLE = 7 -- pixels a metre; any smaller and they are specks, which would only hide the heat map
local MOST_LABELS = 100 -- more would hide what they name

--- The names that `show` takes.
---@type string[]
Viewer.showable = {}
for _, list in ipairs { Overlays.list, regions } do
  for _, overlay in ipairs(list) do
    table.insert(Viewer.showable, overlay.name)
  end
end

---@param screen throng.player.Screen
---@param session throng.player.Session
---@param view? number[] x and y of the middle, and the width, in the scene's units; the whole level by default
---@return throng.player.Viewer
function Viewer.new(screen, session, view)
  local level = Level.new(session.world)
  local viewer = setmetatable({
    screen = screen,
    session = session,
    level = level,
    camera = Camera.new(level),
    hud = Hud.new(screen),
    below = Sheet.new(screen, level, true),
    above = Sheet.new(screen, level, false),
    tinted = {},
  }, Viewer)
  viewer:follow_world()
  for _, sort in ipairs(regions) do
    viewer.tinted[sort.name] = #session.look.props == 0
  end
  viewer:measure()
  if view then
    local x, y = level:from_scene(view[1], view[2])
    viewer.camera:look_at(x, y, viewer.camera.width * level.meter / view[3])
  end
  return viewer
end

--- For a session that is new, or has been restarted. The view and the overlays stay.
function Viewer:follow_world()
  local world, shown = self.session.world, self.overlays and self:shown() or {}
  self.world, self.look = world, nil
  if self.people then
    self.people:release()
    self.inspector:select(nil)
  end
  self.people = People.new(self.screen, world, self.level)
  self.overlays, self.inspector = Overlays.new(world, self.hud), Inspector.new(self.session, self.hud)
  for _, name in ipairs(shown) do
    self:show(name, true)
  end
end

---@private
function Viewer:measure()
  local width, height = self.screen:size()
  self.camera:resize(width, math.max(height - self.hud:bar_height(), 1))
end

---@param name string of an overlay, or "areas" or "goals"
---@return boolean
function Viewer:is_shown(name) return self.tinted[name] or self.overlays:is_shown(name) end

---@return string[]
function Viewer:shown()
  local names = {}
  for _, name in ipairs(Viewer.showable) do
    names[#names + 1] = self:is_shown(name) and name or nil
  end
  return names
end

---@param name string
---@param shown boolean
function Viewer:show(name, shown)
  if self.tinted[name] == nil then return self.overlays:show(name, shown) end
  self.tinted[name], self.level_version = shown, nil
end

--- Has the overlays that look back begin to record, for a run of which only the last frame is drawn.
function Viewer:record() self.overlays:record(self.camera) end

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
  for _, sort in ipairs(regions) do
    for _, label in ipairs(self.tinted[sort.name] and sort.draw(pen, self.world, self.level) or {}) do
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

---@private
---@param agent throng.Agent
---@param alpha? number
function Viewer:draw_selection(agent, alpha)
  local x, y = self.camera:from_scene((alpha == 1 and agent.position or agent.drawn)(agent))
  local radius = agent:get("radius") * self.camera:unit() * 1.3 + 4 * self.hud:density()
  self.hud:disc(x, y, radius, color.PANEL, 4.5)
  self.hud:disc(x, y, radius, color.WHITE, 2.2)
end

---@private
function Viewer:draw_panels()
  local camera, top = self.camera, self.hud:faults_height(self.world:faults())
  self.overlays:draw_timing(camera.width - self.inspector:width(), camera.height)
  self.overlays:draw_legend(top)
  self.inspector:draw(top, camera.height)
  if self.help then self.hud:panel(unpack(self.help)) end
end

--- Everything but the status line and the faults.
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
  local veiled, selected = self.overlays:cover_level(), self.inspector:agent()
  if veiled then screen:fill(0, 0, camera.width, camera.height, VEIL, GROUND_VEIL) end
  if camera.scale >= SMALLEST_PEOPLE then self.overlays:draw_density(camera) end
  local time = self.session.time or self.world:time()
  self.people:draw(camera, alpha, time, function() self.above:draw(camera, deadline) end)
  if veiled then screen:fill(0, 0, camera.width, camera.height, VEIL, TOP_VEIL) end
  screen:clip()
  if camera.scale < SMALLEST_PEOPLE then self.overlays:draw_density(camera) end
  self.overlays:draw(camera, alpha, selected, self.inspector.alone)
  if self.shows_incidents then self.overlays:draw_incidents(camera) end
  if selected then self:draw_selection(selected, alpha) end
  self:draw_labels()
  self:draw_panels()
end

return Viewer
