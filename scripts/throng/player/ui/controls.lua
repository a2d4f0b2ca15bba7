-- What the keys do, and how fast time runs.
local EventPrompt = require "throng.player.ui.event_prompt"
local Overlays = require "throng.player.ui.overlays"
local Pointer = require "throng.player.ui.pointer"
local Scrubber = require "throng.player.ui.scrubber"
local regions = require "throng.player.scenery.regions"
local throng = require "throng"

---@class throng.player.Controls
---@field quit boolean
---@field paused boolean
---@field wants_picture? boolean of the next frame
---@field prompt throng.player.EventPrompt
---@field scrubber throng.player.Scrubber
---@field private pace integer of PACES
---@field private session throng.player.Session
---@field private viewer throng.player.Viewer
---@field private pointer throng.player.Pointer
---@field private player_floor? string|false in the last frame
---@field private held table<string, boolean> by position on the keyboard
local Controls = {}
Controls.__index = Controls

local WALK, RUN = 2.2, 5 -- metres a second
local PAN = 700 -- points a second
local LEAP = 5 * throng.ticks_per_second
local PACES, USUAL_PACE = { 0.1, 0.25, 0.5, 1, 2, 4, 8 }, 4

---@class throng.player.Command
---@field keys string[]
---@field help string
---@field act? fun(controls: throng.player.Controls, viewer: throng.player.Viewer) none for what is only explained
---@field repeats? boolean while its key is held
---@field pointed? boolean it acts at the pointer, so its row on the help page takes no click
---@field shows? string the overlay that it turns on and off

local function zoom(factor)
  return function(_, viewer) viewer.camera:zoom(factor, viewer.camera.width / 2, viewer.camera.height / 2) end
end

local function show_all(_, viewer)
  viewer.inspector.following = false
  viewer.camera:fit()
end

local function change_floor(change)
  return function(_, viewer) viewer:change_floor(change) end
end

local function toggle_angle(_, viewer) viewer:set_angled(not viewer.building.angled) end

local function change_pace(change)
  return function(controls) controls.pace = math.min(math.max(controls.pace + change, 1), #PACES) end
end

local function step(controls)
  if controls.paused then controls.session:step() end
  controls.paused = true
end

local function seek_by(ticks)
  return function(controls)
    local session = controls.session
    session:seek((session.timeline or session.world):tick() + ticks)
  end
end

local function step_back(controls)
  controls.paused = true
  seek_by(-1)(controls)
end

local function forget_future(controls, viewer)
  local timeline = controls.session.timeline
  if timeline and timeline:forget_future() then viewer.hud:notify("This is the present now") end
end

local function restart(controls, viewer)
  local old = controls.session.world
  controls.session:restart()
  if controls.session.world == old then return end
  controls.paused = false
  viewer:follow_world()
end

---@param incident "scare"|"spectacle"
local function drop(incident)
  return function(controls, viewer)
    local point = controls.pointer:place()
    viewer.shows_incidents = true
    controls.session:try(function(world) world[incident](world, point) end)
  end
end

local function calm(controls)
  controls.session:try(function(world) world:calm() end)
end

local function send(controls, viewer) viewer.inspector:send(controls.pointer:place()) end

local function inspector_does(method)
  return function(_, viewer) viewer.inspector[method](viewer.inspector) end
end

local function toggle_help(controls, viewer) viewer.help = not viewer.help and controls:help() or nil end

local function back_out(controls, viewer)
  if viewer.help then
    viewer.help = nil
  elseif viewer.inspector:agent() then
    viewer.inspector:select(nil)
  else
    controls.quit = true
  end
end

local function hide_overlays(_, viewer)
  for _, overlay in ipairs(Overlays.list) do
    viewer:show(overlay.name, false)
  end
end

---@alias throng.player.Section { title: string, column: integer, [integer]: throng.player.Command }

---@type throng.player.Section
local OVERLAYS = { title = "Overlays", column = 2 }

---@type throng.player.Section[]
local SECTIONS = {
  {
    title = "View",
    column = 1,
    { keys = { "Arrows, WASD" }, help = "walk (Shift runs), or pan" },
    { keys = { "Drag, wheel" }, help = "pan, zoom" },
    { keys = { "+", "=", "Keypad +" }, help = "zoom in", act = zoom(Pointer.ZOOM_STEP), repeats = true },
    { keys = { "-", "Keypad -" }, help = "zoom out", act = zoom(1 / Pointer.ZOOM_STEP), repeats = true },
    { keys = { "Home", "0" }, help = "show the whole level", act = show_all },
    { keys = { "Q" }, help = "a floor up", act = change_floor(1), repeats = true },
    { keys = { "Z" }, help = "a floor down", act = change_floor(-1), repeats = true },
    { keys = { "5", "F3" }, help = "all floors, from an angle", act = toggle_angle },
    { keys = { "F12" }, help = "save a picture", act = function(controls) controls.wants_picture = true end },
    { keys = { "H", "F1" }, help = "this page", act = toggle_help },
    { keys = { "Escape" }, help = "close a panel, or quit", act = back_out },
  },
  {
    title = "Time",
    column = 1,
    { keys = { "Space" }, help = "pause", act = function(controls) controls.paused = not controls.paused end },
    { keys = { "." }, help = "one tick on", act = step, repeats = true },
    { keys = { "[", "PageDown" }, help = "slower", act = change_pace(-1) },
    { keys = { "]", "PageUp" }, help = "faster", act = change_pace(1) },
    { keys = { "," }, help = "one tick back", act = step_back, repeats = true },
    { keys = { "F6" }, help = "5 seconds back", act = seek_by(-LEAP), repeats = true },
    { keys = { "F7" }, help = "5 seconds on again", act = seek_by(LEAP), repeats = true },
    { keys = { "End" }, help = "return to the present", act = seek_by(math.huge) },
    { keys = { "Delete" }, help = "make this the present", act = forget_future },
    { keys = { "Timeline" }, help = "drag through the last minute" },
    { keys = { "F5" }, help = "restart the scene", act = restart },
  },
  {
    title = "Inspector",
    column = 1,
    { keys = { "Click" }, help = "inspect; open or shut a door" },
    { keys = { "Right click" }, help = "send them there" },
    { keys = { "4" }, help = "send them to the pointer", act = send, pointed = true },
    { keys = { "Return" }, help = "let them resume", act = inspector_does("resume") },
    { keys = { "Tab" }, help = "follow them", act = inspector_does("toggle_following") },
    { keys = { "P" }, help = "pin or release them", act = inspector_does("toggle_pin") },
    { keys = { "I" }, help = "overlays for them alone", act = inspector_does("toggle_alone") },
  },
  OVERLAYS,
  {
    title = "Events",
    column = 2,
    { keys = { "/", "F2" }, help = "fire an event by name", act = function(controls) controls.prompt:open() end },
    { keys = { "1" }, help = "a scare at the pointer", act = drop("scare"), pointed = true },
    { keys = { "2" }, help = "a spectacle at the pointer", act = drop("spectacle"), pointed = true },
    { keys = { "3" }, help = "end them all", act = calm },
  },
}
for _, list in ipairs { Overlays.list, regions } do
  for _, overlay in ipairs(list) do
    local name = overlay.name
    local function toggle(_, viewer)
      local hidden = viewer.building.angled and list == Overlays.list and name ~= "timing"
      if hidden then viewer:set_angled(false) end
      viewer:show(name, hidden or not viewer:is_shown(name))
    end
    local help = (overlay.title or name):lower()
    table.insert(OVERLAYS, { keys = { overlay.key }, help = help, act = toggle, shows = name })
  end
end
table.insert(OVERLAYS, { keys = { "Backspace" }, help = "hide the overlays", act = hide_overlays })

---@param session throng.player.Session
---@param viewer throng.player.Viewer
---@return throng.player.Controls
function Controls.new(session, viewer)
  local controls = { session = session, viewer = viewer, held = {}, quit = false, paused = false, pace = USUAL_PACE }
  controls.pointer, controls.prompt = Pointer.new(session, viewer), EventPrompt.new(session, viewer)
  controls.scrubber = Scrubber.new(session, viewer.hud)
  return setmetatable(controls, Controls)
end

--- The scene's seconds in one real second.
---@return number
function Controls:speed()
  local timeline = self.session.timeline
  return (self.paused or self.scrubber.held or timeline and timeline.target) and 0 or PACES[self.pace]
end

---@private
---@return boolean
function Controls:shifted() return self.held["Left Shift"] or self.held["Right Shift"] or false end

--- The rows of the help page, by column.
---@return throng.player.HelpRow[][]
function Controls:help()
  local columns, viewer = { {}, {} }, self.viewer
  for _, section in ipairs(SECTIONS) do
    local rows = columns[section.column]
    rows[#rows + 1] = { section.title }
    for _, command in ipairs(section) do
      rows[#rows + 1] = {
        command.keys[1],
        command.help,
        is_on = command.shows and function() return viewer:is_shown(command.shows) end,
        act = command.act and not command.pointed and function() command.act(self, viewer) end,
      }
    end
  end
  return columns
end

---@private
---@param key string
---@param repeated boolean
function Controls:press(key, repeated)
  for _, section in ipairs(SECTIONS) do
    for _, command in ipairs(section) do
      for _, its_key in ipairs(command.keys) do
        if its_key == key and command.act and (command.repeats or not repeated) then command.act(self, self.viewer) end
      end
    end
  end
end

---@param event throng.player.Event
function Controls:handle(event)
  if event.type == "quit" then
    self.quit = true
  elseif event.x then
    self.pointer:handle(event)
  else
    if event.key then self.held[event.position] = event.type ~= "release" end
    if self.prompt.is_open and event.key ~= "F12" then return self.prompt:handle(event, self:shifted()) end
    if event.key and event.type ~= "release" then self:press(event.key, event.type == "repeat") end
  end
end

--- The way that the held keys point, of length 1 or 0.
---@private
---@return number, number
function Controls:direction()
  if self.prompt.is_open then return 0, 0 end
  local function either(key, other) return (self.held[key] or self.held[other]) and 1 or 0 end
  local x, y = either("Right", "D") - either("Left", "A"), either("Down", "S") - either("Up", "W")
  local length = math.max(math.sqrt(x * x + y * y), 1)
  return x / length, y / length
end

--- Acts on what is held: keys walk the player, or pan when there is none to walk. It also moves the camera on.
---@param seconds number of real time
function Controls:advance(seconds)
  self.pointer:slide()
  local viewer, player, x, y = self.viewer, self.session:player(), self:direction()
  local camera, inspector, steering = viewer.camera, viewer.inspector, x ~= 0 or y ~= 0
  local floor = player and not viewer.building.is_flat and viewer.building:floor_of(player).name
  if player and floor and floor ~= (self.player_floor or floor) then viewer:find(player) end
  self.player_floor = floor
  if player and not self.paused then
    local distance = seconds * self:speed() * (self:shifted() and RUN or WALK)
    if steering and distance > 0 then self.session:walk(x * distance, y * distance) end
    if steering then camera:follow(viewer:find(player)) end
  elseif steering then
    inspector.following = false
    camera:pan(-x * PAN * seconds * viewer.hud:density(), -y * PAN * seconds * viewer.hud:density())
  end
  local followed = inspector.following and inspector:agent()
  if followed then
    local level_x, level_y = viewer:find(followed)
    camera:track(level_x, level_y, math.min(inspector:width(), camera.width / 2) / 2)
  end
  camera:advance(seconds * math.max(self:speed(), 1))
end

return Controls
