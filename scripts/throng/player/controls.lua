-- What the keys and the mouse do.
local overlays = require "throng.player.overlays"

---@class throng.player.Controls
---@field quit boolean
---@field paused boolean
---@field helping boolean
---@field private session throng.player.Session
---@field private viewer throng.player.Viewer
---@field private held table<string, boolean> by position on the keyboard
local Controls = {}
Controls.__index = Controls

local WALK, RUN = 2.2, 5 -- metres a second
local PAN = 700 -- pixels a second
local ZOOM_STEP = 1.25

local function zoom(camera, factor) camera:zoom(factor, camera.width / 2, camera.height / 2) end

---@type { keys: string[], help: string, act: fun(controls: throng.player.Controls, viewer: throng.player.Viewer) }[]
local COMMANDS = {
  { keys = { "+", "=", "Keypad +" }, help = "zoom in", act = function(_, viewer) zoom(viewer.camera, ZOOM_STEP) end },
  { keys = { "-", "Keypad -" }, help = "zoom out", act = function(_, viewer) zoom(viewer.camera, 1 / ZOOM_STEP) end },
  { keys = { "Home", "0" }, help = "show the whole level", act = function(_, viewer) viewer.camera:fit() end },
  { keys = { "Space" }, help = "pause", act = function(controls) controls.paused = not controls.paused end },
  { keys = { "H", "F1" }, help = "this page", act = function(controls) controls.helping = not controls.helping end },
  { keys = { "Escape" }, help = "quit", act = function(controls) controls.quit = true end },
}
for _, overlay in ipairs(overlays) do
  local function toggle(_, viewer) viewer:toggle(overlay) end
  table.insert(COMMANDS, #COMMANDS - 1, { keys = { overlay.key }, help = "show " .. overlay.help, act = toggle })
end

---@param session throng.player.Session
---@param viewer throng.player.Viewer
---@return throng.player.Controls
function Controls.new(session, viewer)
  local controls = { session = session, viewer = viewer, held = {}, quit = false, paused = false, helping = false }
  return setmetatable(controls, Controls)
end

--- Each key and what it does.
---@return string[][]
function Controls:help()
  local rows = {
    { "Arrows, WASD", self.session:player() and "walk; with Shift, run" or "pan" },
    { "Drag", "pan" },
    { "Wheel", "zoom" },
  }
  for _, command in ipairs(COMMANDS) do
    rows[#rows + 1] = { command.keys[1], command.help }
  end
  return rows
end

---@private
---@param key string
function Controls:press(key)
  for _, command in ipairs(COMMANDS) do
    for _, its_key in ipairs(command.keys) do
      if its_key == key then command.act(self, self.viewer) end
    end
  end
end

---@param event throng.player.Event
function Controls:handle(event)
  local camera, density = self.viewer.camera, select(3, self.viewer.screen:size())
  if event.type == "quit" then
    self.quit = true
  elseif event.type == "drag" then
    camera:pan(event.dx * density, event.dy * density)
  elseif event.type == "wheel" then
    camera:zoom(ZOOM_STEP ^ event.steps, event.x * density, event.y * density)
  else
    self.held[event.position] = event.type == "press"
    if event.type == "press" then self:press(event.key) end
  end
end

--- The way that the held keys point, of length 1 or 0.
---@private
---@return number, number
function Controls:direction()
  local function either(key, other) return (self.held[key] or self.held[other]) and 1 or 0 end
  local x, y = either("Right", "D") - either("Left", "A"), either("Down", "S") - either("Up", "W")
  local length = math.max(math.sqrt(x * x + y * y), 1)
  return x / length, y / length
end

--- Acts on the keys that are held: they walk the player, or pan when there is none to walk.
---@param seconds number
function Controls:advance(seconds)
  local player, camera, x, y = self.session:player(), self.viewer.camera, self:direction()
  local steering = x ~= 0 or y ~= 0
  if player and not self.paused then
    local distance = seconds * ((self.held["Left Shift"] or self.held["Right Shift"]) and RUN or WALK)
    self.session:walk(x * distance, y * distance)
    if steering then camera:follow(self.viewer.level:from_scene(player:drawn())) end
    camera:advance(seconds)
  elseif steering then
    camera:pan(-x * PAN * seconds, -y * PAN * seconds)
  end
end

return Controls
