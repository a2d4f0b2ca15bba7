-- Plays a recording in a window, with a timeline along the top of the status line.
local color = require "throng.player.graphics.color"
local frames = require "throng.player.frames"
local host = require "throng.player.host"
local throng = require "throng"

---@class throng.replay.Window
---@field private replay throng.Replay
---@field package viewer throng.player.Viewer
---@field package speed number
---@field package looping boolean
---@field package paused? boolean
---@field package helping? boolean
---@field package quit? boolean
---@field private scrubbing? boolean the mouse went down on the timeline
local Window = {}
Window.__index = Window

local LEAP, ZOOM_STEP = 5, 1.25
local SLOWEST, FASTEST = 1 / 16, 64
local TIMELINE_HEIGHT, TIMELINE_REACH = 5, 14 -- points
local PLAYED, TO_COME = color.ACCENT, 0x4a5160
local REPEATING = { Left = true, Right = true, [","] = true, ["."] = true } -- keys that act again while held

local function by(seconds)
  return function(_, replay) replay:seek(replay.time + seconds) end
end

local function by_ticks(ticks)
  return function(window, replay)
    window.paused = true
    replay:seek((math.floor(replay.time * throng.ticks_per_second + 0.5) + ticks) / throng.ticks_per_second)
  end
end

local function faster(factor)
  return function(window) window.speed = math.max(SLOWEST, math.min(window.speed * factor, FASTEST)) end
end

local function zoom(factor)
  return function(_, _, camera) camera:zoom(factor, camera.width / 2, camera.height / 2) end
end

local function change_floor(change)
  return function(window) window.viewer:change_floor(change) end
end

local function toggle_angle(window) window.viewer:set_angled(not window.viewer.building.angled) end

local function toggle(field)
  return function(window) window[field] = not window[field] end
end

local function pause(window, replay)
  if replay.time < replay.recording.seconds or window.looping then
    window.paused = not window.paused
  else
    window.paused = false
    replay:seek(0)
  end
end

---@alias throng.replay.Act fun(window: table, replay: throng.Replay, camera: throng.player.Camera)

---@type { keys: string[], help: string, act: throng.replay.Act }[]
local COMMANDS = {
  { keys = { "Space" }, help = "pause; at the end, play again", act = pause },
  { keys = { "Left" }, help = "5 seconds back", act = by(-LEAP) },
  { keys = { "Right" }, help = "5 seconds on", act = by(LEAP) },
  { keys = { "," }, help = "a tick back", act = by_ticks(-1) },
  { keys = { "." }, help = "a tick on", act = by_ticks(1) },
  { keys = { "Home" }, help = "to the start", act = by(-math.huge) },
  { keys = { "End" }, help = "to the end", act = by(math.huge) },
  { keys = { "[", "Down" }, help = "slower", act = faster(0.5) },
  { keys = { "]", "Up" }, help = "faster", act = faster(2) },
  { keys = { "L" }, help = "loop", act = toggle("looping") },
  { keys = { "+", "=", "Keypad +" }, help = "zoom in", act = zoom(ZOOM_STEP) },
  { keys = { "-", "Keypad -" }, help = "zoom out", act = zoom(1 / ZOOM_STEP) },
  { keys = { "0" }, help = "show the whole level", act = function(_, _, camera) camera:fit() end },
  { keys = { "Q" }, help = "a floor up", act = change_floor(1) },
  { keys = { "Z" }, help = "a floor down", act = change_floor(-1) },
  { keys = { "5", "F3" }, help = "all floors, from an angle", act = toggle_angle },
  { keys = { "H", "F1" }, help = "this page", act = toggle("helping") },
  { keys = { "Escape" }, help = "quit", act = function(window) window.quit = true end },
}

local HELP, ACTS = { { "Timeline", "click or drag to seek" }, { "Drag, wheel", "pan, zoom" } }, {}
for _, command in ipairs(COMMANDS) do
  HELP[#HELP + 1] = { command.keys[1], command.help }
  for _, key in ipairs(command.keys) do
    ACTS[key] = command.act
  end
end

---@param replay throng.Replay
---@param viewer throng.player.Viewer
---@param options { speed?: number, loop?: boolean }
---@return throng.replay.Window
function Window.new(replay, viewer, options)
  return setmetatable({ replay = replay, viewer = viewer, speed = options.speed or 1, looping = options.loop }, Window)
end

---@private
---@param event throng.player.Event
function Window:handle(event)
  local replay, camera, width, _, density = self.replay, self.viewer.camera, self.viewer.screen:size()
  if event.type == "down" then self.scrubbing = event.y * density >= camera.height - TIMELINE_REACH * density end
  local hud = self.viewer.hud
  if event.x then hud:point_at(event.x * density, event.y * density) end
  if event.type == "quit" then
    self.quit = true
  elseif event.type == "up" then
    local spot = not self.scrubbing and hud:hotspot_at(event.x * density, event.y * density, "release")
    if spot then spot.release() end
    self.scrubbing = false
  elseif self.scrubbing and (event.type == "down" or event.type == "drag") then
    replay:seek(event.x * density / width * replay.recording.seconds)
  elseif event.type == "drag" then
    camera:pan(event.dx * density, event.dy * density)
  elseif event.type == "wheel" then
    camera:zoom(ZOOM_STEP ^ event.steps, event.x * density, event.y * density)
  elseif ACTS[event.key] and (event.type == "press" or event.type == "repeat" and REPEATING[event.key]) then
    ACTS[event.key](self, replay, camera)
  end
end

---@param deadline number by `host.now`, for painting the level
---@param hint? string
function Window:draw(deadline, hint)
  local replay, viewer = self.replay, self.viewer
  local width, height, density = viewer.screen:size()
  local stats = replay:status_text()
    .. (self.speed ~= 1 and ("  ·  %g×"):format(self.speed) or "")
    .. (self.looping and "  ·  looping" or "")
    .. (self.paused and "  ·  paused" or "")
  viewer:draw(deadline, 1)
  viewer.hud:bar(replay.session.title, stats, hint)
  local top, share = height - viewer.hud:bar_height(), replay.time / math.max(replay.recording.seconds, 1e-9)
  viewer.screen:fill(0, top, width, TIMELINE_HEIGHT * density, TO_COME)
  viewer.screen:fill(0, top, width * share, TIMELINE_HEIGHT * density, PLAYED)
  if self.helping then viewer.hud:panel(HELP) end
end

--- Returns when the user quits, or once so much of the recording has been played.
---@param duration? number seconds
function Window:play(duration)
  local replay, screen, length = self.replay, self.viewer.screen, self.replay.recording.seconds
  self:draw(math.huge)
  local before, left = host.now(), duration or math.huge
  while not self.quit and left > 0 do
    local now = host.now()
    for event in host.poll do
      self:handle(event)
    end
    if not (self.paused or self.scrubbing) then
      local seconds = math.min(math.min(now - before, frames.LONGEST) * self.speed, left)
      left = left - seconds
      replay:seek(self.looping and length > 0 and (replay.time + seconds) % length or replay.time + seconds)
      if duration and replay.time == length then left = 0 end
    end
    before = now
    self:draw(frames.painting_deadline(), "H shows keys")
    frames.finish(screen, now)
  end
end

return Window
