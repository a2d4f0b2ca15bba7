-- A scene being played: its world, its checked look, and the body that the user walks about with.
local look = require "throng.player.look"
local throng = require "throng"

---@class throng.player.Session
---@field file string
---@field name string the file's, without folder or ending
---@field title string
---@field world throng.World
---@field look throng.player.Look
---@field live? boolean it plays in a window, where a fault is shown and the world goes on
---@field stopping? fun(): boolean whether the window is to close
---@field private body? throng.Agent
local Session = {}
Session.__index = Session

local OWN_FOLDER = debug.getinfo(1, "S").source:match("^@(.*)session[^/\\]*$")

--- The binding blames a mistake on its caller's line, which is no help when that is the player's.
---@param prefix string goes in its place
---@param action fun(): any
---@return any
local function blaming(prefix, action)
  local ok, result = pcall(action)
  if ok then return result end
  local ours = type(result) == "string" and result:sub(1, #OWN_FOLDER) == OWN_FOLDER
  error(ours and prefix .. result:match("%.lua:%d+: (.*)", #OWN_FOLDER) or result, 0)
end

--- Takes the title, the look and the player from the scene as it is now. Raises if they are at fault.
---@package
function Session:follow_scene()
  local world, scene = self.world, self.world:scene()
  self.title = scene.title or self.name
  self.look = look.read(world, self.file)
  if scene.player and not self.body then
    self.body = blaming(self.file .. ": player: ", function() return world:body { at = scene.player.at } end)
    world:focus(self.body:position())
  end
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
  session.world = blaming("", function() return throng.world(given or file, settings) end)
  session:follow_scene()
  session.world:on("reloaded", function() session:follow_scene() end)
  return session
end

--- The player's body, unless the scene has none or a script has removed it.
---@return throng.Agent?
function Session:player() return self.body and self.body:alive() and self.body or nil end

--- Moves the player by so many metres, and the focus with it.
---@param dx number
---@param dy number
function Session:walk(dx, dy)
  local body, meter = self:player(), self.world:meter()
  if not body then return end
  if dx ~= 0 or dy ~= 0 then body:slide(dx * meter, dy * meter) end
  self.world:focus(body:position())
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
