-- A scene being played: its world, its checked look, and the body that the user walks about with.
local look = require "throng.player.look"
local throng = require "throng"

---@class throng.player.Session
---@field file string
---@field name string the file's, without folder or ending
---@field title string
---@field world throng.World
---@field look throng.player.Look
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

---@param message string
local function raise(message) error(message, 0) end

--- Raises if the scene is at fault.
---@param file string
---@param options { threads?: integer, seed?: integer }
---@return throng.player.Session
function Session.open(file, options)
  local world = blaming(
    "",
    function() return throng.world(file, { threads = options.threads, seed = options.seed, on_error = raise }) end
  )
  local scene, name = world:scene(), file:match("([^/\\]*)$"):gsub("%.lua$", "")
  local session = { file = file, name = name, title = scene.title or name, world = world }
  session.look = look.read(world, file)
  if scene.player then
    session.body = blaming(file .. ": player: ", function() return world:body { at = scene.player.at } end)
    world:focus(session.body:position())
  end
  return setmetatable(session, Session)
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
function Session:figures()
  local stats = self.world:stats()
  local threads = stats.threads == 1 and "1 thread" or stats.threads .. " threads"
  local clock = ("%d:%02d"):format(math.floor(stats.time / 60), math.floor(stats.time % 60))
  local people = stats.agents == 1 and "1 person" or stats.agents .. " people"
  return ("%s  ·  %s  ·  %.2f ms a tick  ·  %s, %s"):format(people, clock, stats.tick_ms, stats.simd, threads)
end

return Session
