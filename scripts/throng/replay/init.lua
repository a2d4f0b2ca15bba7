-- A recording on show: an empty world with its level, in which its crowd stands at whatever time is asked for.
local Level = require "throng.player.graphics.level"
local Session = require "throng.player.session"
local errors = require "throng.checks.errors"
local look = require "throng.player.look"
local notes = require "throng.replay.notes"
local outline = require "throng.player.graphics.outline"
local props = require "throng.player.props"
local throng = require "throng"

---@class throng.Replay
---@field recording throng.Recording
---@field session throng.player.Session
---@field time number seconds
---@field private playback throng.Playback
---@field private since number the level on show is that from this time
---@field private till number
local Replay = {}
Replay.__index = Replay

local MOST_DRESSING = 2e5 -- m², counting each prop as a square of its width and height together
local FARTHEST_PROP = 5e4 -- m

--- A prop takes work to draw in step with its size, and those of a recording are anybody's.
---@param world throng.World
---@param checked throng.player.Look
local function check_dressing(world, checked)
  local level, total = Level.new(world), 0
  for _, prop in ipairs(checked.props) do
    for _, piece in ipairs(level:outlines(prop.shapes)) do
      local left, top, right, bottom = outline.bounds(piece)
      if math.max(-left, -top, right, bottom) > FARTHEST_PROP then error("a prop is far outside the level", 0) end
      total = total + (props.by_name[prop.type].cover and 1 or (1 + right - left + bottom - top) ^ 2)
    end
  end
  if total > MOST_DRESSING then error("its props are too many or too large", 0) end
end

--- The look is only dressing, so one that this release cannot draw is left out.
---@param world throng.World
---@param file string
---@return throng.player.Look
local function read_look(world, file)
  local ok, result = pcall(function()
    local checked = look.read(world, "its look")
    check_dressing(world, checked)
    return checked
  end)
  if ok then return result end
  io.stderr:write(("throng: %s is drawn plain: %s\n"):format(file, (tostring(result):gsub("%c", " "))))
  world:scene().look = nil
  return look.read(world, file)
end

---@param file string
---@param time number
---@param message any of the binding, which blames a line of ours
local function refuse_level(file, time, message)
  local cause = errors.cause(message):gsub("%c", " ")
  error(("%s: the level at %.1f s is corrupt: %s"):format(file, time, cause), 0)
end

--- Raises if the file is refused.
---@param file string
---@return throng.Replay
function Replay.open(file)
  local recording, message = throng.recording(file)
  if not recording then error(message, 0) end
  local noted, scene, since, till = notes.decode(recording.notes), recording:scene()
  scene.look = noted.look
  local ok, world = pcall(throng.world, scene, { threads = 1 })
  if not ok then refuse_level(file, 0, world) end
  local name = file:match("([^/\\]*)$"):gsub("%.[^.]*$", "")
  local session =
    { file = file, name = name, title = noted.title or name, world = world, look = read_look(world, file) }
  return setmetatable({
    recording = recording,
    session = setmetatable(session, Session),
    playback = world:play(recording, { paused = true }),
    time = 0,
    since = since,
    till = till,
  }, Replay)
end

---@param time number seconds; it stops at either end
function Replay:seek(time)
  self.time = math.max(0, math.min(time, self.recording.seconds))
  self.playback:seek(self.time)
  self.session.time = self.time
  if self.time >= self.since and self.time < self.till then return end
  local scene
  scene, self.since, self.till = self.recording:scene(self.time)
  local ok, message = self.session.world:apply(scene)
  if not ok then refuse_level(self.session.file, self.time, message) end
end

--- Everybody on show, but for bodies.
---@return integer agents
---@return integer flyers among them
function Replay:count()
  local instances, count = self.session.world:instances()
  local agents, flyers = 0, 0
  for i = 0, count - 1 do
    agents, flyers = agents + (instances[i].kind >= 0 and 1 or 0), flyers + (instances[i].flying and 1 or 0)
  end
  return agents, flyers
end

local function clock(seconds)
  local tenths = math.floor(seconds * 10 + 0.5)
  return ("%d:%04.1f"):format(math.floor(tenths / 600), tenths % 600 / 10)
end

---@return string
function Replay:status_text()
  return ("%d on show  ·  %s of %s"):format((self:count()), clock(self.time), clock(self.recording.seconds))
end

return Replay
