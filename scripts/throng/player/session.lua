-- A scene being played: its world, its checked look, and the body that the user walks about with.
local Timeline = require "throng.player.timeline"
local errors = require "throng.checks.errors"
local look = require "throng.player.look"
local throng = require "throng"

---@class throng.player.Session: throng.player.Played
---@field file string
---@field name string the file's, without folder or ending
---@field title string
---@field world throng.World
---@field look throng.player.Look
---@field live? boolean it plays in a window, where a fault is shown and the world goes on
---@field stopping? fun(): boolean whether the window is to close
---@field timeline? throng.player.Timeline of a session that can be rewound
---@field notify? fun(words: string) shows them in the window
---@field time? number seconds into a recording, whose world never ticks
---@field records? boolean files are being written, in which time must not jump
---@field body? throng.Agent
---@field private open_world fun(): throng.World
local Session = {}
Session.__index = Session

local SLICE = 0.9 / throng.ticks_per_second -- seconds, in which at most one tick falls due
local MOST_TICKS = 8 -- in a frame, as in `world:update`
local NOT_WHILE_RECORDING = "Time cannot go back while a recording is made"

local OWN_FOLDER = debug.getinfo(1, "S").source:match("^@(.*)session[^/\\]*$")

--- The binding blames a mistake on its caller's line, which is no help when that is the player's.
---@param prefix string goes in its place
---@param action fun(): any
---@return any
local function blaming(prefix, action)
  local ok, result = pcall(action)
  if ok then return result end
  local ours = type(result) == "string" and result:sub(1, #OWN_FOLDER) == OWN_FOLDER
  error(ours and prefix .. errors.cause(result) or result, 0)
end

--- Makes the player's body, if the scene has one and the world has not.
---@private
function Session:place_player()
  local world, player = self.world, self.world:scene().player
  if not player or self.body then return end
  self.body = blaming(self.file .. ": player: ", function() return world:body { at = player.at } end)
  world:focus(self.body)
end

--- Takes the title, the look and the player from the scene as it is now. Raises if they are at fault.
---@package
function Session:follow_scene()
  self.title = self.world:scene().title or self.name
  self.look = look.read(self.world, self.file)
  self:place_player()
end

---@package
---@param world throng.World
function Session:adopt(world)
  self.world, self.body = world, nil
  self:follow_scene()
  world:on("restored", function()
    if self.timeline then self.timeline:restored() end
  end)
  world:on("reloaded", function()
    if self.timeline then self.timeline:reloaded() end
    self:follow_scene()
    if self.notify then self.notify("Reloaded") end
  end)
end

--- Raises if the scene is at fault, and so do its scripts until the session is `live`.
---@param file string it only names the scene, if the options hold that
---@param options { threads?: integer, seed?: integer, headless?: boolean, scene?: throng.Scene }
---@return throng.player.Session
function Session.open(file, options)
  local session = setmetatable({ file = file, name = file:match("([^/\\]*)$"):gsub("%.lua$", "") }, Session)
  local function on_error(message)
    if not session.live then error(message, 0) end
    io.stderr:write("throng: ", message, "\n")
  end
  local given = type(options.scene) == "table" and options.scene -- among a verb's arguments, it is the path
  local watch = not (options.headless or given)
  local settings = { threads = options.threads, seed = options.seed, watch = watch, on_error = on_error }
  function session.open_world()
    return blaming("", function() return throng.world(given or file, settings) end)
  end
  session:adopt(session.open_world())
  return session
end

--- From now on it plays in a window, and keeps its last minute.
---@param notify fun(words: string)
function Session:go_live(notify)
  self.live, self.notify = true, notify
  self.timeline = not self.records and Timeline.new(self) or nil
end

--- In the window, and in the terminal, where it can be read at leisure.
---@param words string
function Session:warn(words)
  io.stderr:write("throng: ", words, "\n")
  self.notify(words)
end

--- Makes the world anew from the scene's files as they are now. If they are at fault, the old one plays on.
function Session:restart()
  if not self.timeline then return self.notify(NOT_WHILE_RECORDING) end
  local old, body, title, old_look = self.world, self.body, self.title, self.look
  local started, message = pcall(function() self:adopt(self.open_world()) end)
  if not started then
    if self.world ~= old then self.world:close() end
    self.world, self.body, self.title, self.look = old, body, title, old_look
    return self:warn("Cannot restart: " .. tostring(message))
  end
  old:close()
  self.notify("Restarted")
  self.timeline = Timeline.new(self)
end

--- Sets out for a tick of the last minute.
---@param tick number
function Session:seek(tick)
  if not self.timeline then return self.notify(NOT_WHILE_RECORDING) end
  self.timeline:seek(tick)
end

--- Does something of the user's to the world, so that it is done again after a rewind. Raises what that raises.
---@param input throng.player.Input
---@param marked? boolean it shows on the timeline
function Session:act(input, marked)
  if self.timeline then self.timeline:catch_up(math.huge) end
  input(self.world)
  self:settle()
  if self.timeline then self.timeline:add(input, marked) end
end

--- The same, but what the world refuses is shown, and ends nothing.
---@param input throng.player.Input
---@return boolean done
function Session:try(input)
  local done, message = pcall(self.act, self, input, true)
  if not done then self.notify(errors.cause(message)) end
  return done
end

--- Keeps the focus on the player. A reload may have given the scene one since the tick that has been restored.
function Session:settle()
  pcall(self.place_player, self) -- a fault was told of when the scene was applied
  local body = self:player()
  if body then self.world:focus(body) end
end

---@private
function Session:ticked()
  if self.timeline then return self.timeline:ticked() end
  self:settle()
end

function Session:step()
  if self.timeline then self.timeline:catch_up(math.huge) end
  self.world:step()
  self:ticked()
end

--- Runs the ticks that are due one at a time, since inputs may be replayed after each. A paused world still reloads.
---@param seconds number of the scene's time
function Session:advance(seconds)
  local world = self.world
  local limit = world:tick() + MOST_TICKS
  repeat
    local tick, slice = world:tick(), math.min(seconds, SLICE)
    world:update(slice)
    seconds = seconds - slice
    if world:tick() ~= tick then self:ticked() end
  until seconds <= 0 or world:tick() >= limit
end

--- The player's body, unless the scene has none or a script has removed it.
---@return throng.Agent?
function Session:player() return self.body and self.body:alive() and self.body or nil end

--- Moves the player by so many metres.
---@param dx number
---@param dy number
function Session:walk(dx, dy)
  self:act(function(world) self:player():slide(dx * world:meter(), dy * world:meter()) end)
end

---@return string
function Session:status_text()
  local stats = self.world:stats()
  local threads = stats.threads == 1 and "1 thread" or stats.threads .. " threads"
  local clock = ("%d:%02d"):format(math.floor(stats.time / 60), math.floor(stats.time % 60))
  local walkers = stats.agents - stats.flyers
  local people = walkers == 1 and "1 person" or walkers .. " people"
  local birds = stats.flyers == 1 and "1 bird" or stats.flyers .. " birds"
  if stats.flyers > 0 then people = walkers == 0 and birds or people .. ", " .. birds end
  return ("%s  ·  %s  ·  %.2f ms a tick  ·  %s, %s"):format(people, clock, stats.tick_ms, stats.simd, threads)
end

return Session
