-- `--walk` and `--emit`: what a user would do at the keyboard, in a run without a window.
local geometry = require "throng.checker.geometry"
local throng = require "throng"

---@class throng.cli.Autopilot
---@field private session throng.player.Session
---@field private stops { name: string, point: throng.Coordinates }[] that are still to come
---@field private events { name: string, tick: integer }[]
---@field private ahead number[][] x, y and z of each corner of the way to the next stop
---@field private version? integer of the level, when that way was found
local Autopilot = {}
Autopilot.__index = Autopilot

local STEP = 1.4 / throng.ticks_per_second -- m

---@param text string
---@return { name: string, tick: integer }?
---@return string? complaint
local function read_event(text)
  local name, time = text:match "^(.*)@([^@]*)$"
  local seconds = tonumber(time or 0)
  if name == "" or text == "" or not (seconds and seconds >= 0) then
    return nil, ("--emit needs NAME or NAME@SECONDS, not '%s'"):format(text)
  end
  return { name = name or text, tick = math.floor(seconds * throng.ticks_per_second + 0.5) }
end

---@param command any an argparse command
function Autopilot.declare(command)
  command
    :option("--walk", "Headless, walk the player to a goal, an area or X,Y[,FLOOR]. Repeat it for more stops.")
    :argname("PLACE")
    :count("*")
  command
    :option("--emit", "Headless, fire an event, at the start or after so many seconds. It may be repeated.")
    :argname("NAME[@SECONDS]")
    :count("*")
    :convert(read_event)
end

---@param world throng.World
---@param text string
---@return throng.Coordinates
local function read_stop(world, text)
  local thing = geometry.named(world, text)
  if thing then return geometry.middle(thing.shapes, thing.floor) end
  local x, y, floor = text:match "^([^,]+),([^,]+),?(.*)$"
  local point = { tonumber(x), tonumber(y), floor = floor ~= "" and floor or nil }
  if point[1] and point[2] and pcall(world.surface, world, point) then return point end
  error(("--walk: '%s' is no goal or area of the scene, and no X,Y or X,Y,FLOOR in it"):format(text), 0)
end

--- Raises if the scene has no such player or place.
---@param session throng.player.Session
---@param arguments table
---@return throng.cli.Autopilot
function Autopilot.new(session, arguments)
  local stops = {}
  for i, text in ipairs(arguments.walk) do
    if not session:player() then error("--walk: the scene has no `player`", 0) end
    stops[i] = { name = text, point = read_stop(session.world, text) }
  end
  return setmetatable({ session = session, stops = stops, events = arguments.emit, ahead = {} }, Autopilot)
end

--- With no way, the player stands until the level changes.
---@private
---@param player throng.Agent
function Autopilot:plan(player)
  local world = self.session.world
  local points, _, heights = world:path(player, self.stops[1].point, { radius = player:get("radius") })
  self.ahead, self.version = {}, world:level_version()
  for i, z in ipairs(heights or {}) do
    ---@cast points number[]
    self.ahead[i] = { points[2 * i - 1], points[2 * i], z }
  end
end

--- The first corner moves toward the second, and the player with it.
---@private
---@param player throng.Agent
function Autopilot:walk(player)
  local world = self.session.world
  if self.version ~= world:level_version() then self:plan(player) end
  local here, corner = self.ahead[1], self.ahead[2] or self.ahead[1]
  if not here then return end
  local length = math.sqrt((corner[1] - here[1]) ^ 2 + (corner[2] - here[2]) ^ 2 + (corner[3] - here[3]) ^ 2)
  local share = math.min(STEP * world:meter() / length, 1)
  for i = 1, 3 do
    here[i] = here[i] + share * (corner[i] - here[i])
  end
  self.session:act(function() player:move { here[1], here[2], z = here[3] } end)
  if share == 1 then table.remove(self.ahead, 1) end
  if self.ahead[2] then return end
  table.remove(self.stops, 1)
  self.version = nil
end

--- Before every tick.
function Autopilot:act()
  local session = self.session
  for _, event in ipairs(self.events) do
    if event.tick == session.world:tick() then session:act(function(world) world:emit(event.name) end) end
  end
  local player = self.stops[1] and session:player()
  if player then self:walk(player) end
end

--- Tells of what the run was too short for, or had no way to.
function Autopilot:finish()
  local stop = self.stops[1]
  if stop then
    local why = self.version and not self.ahead[1] and "has no way to" or "has not yet come to"
    io.stderr:write(("throng: the player %s '%s'\n"):format(why, stop.name))
  end
  for _, event in ipairs(self.events) do
    if event.tick >= self.session.world:tick() then
      io.stderr:write(("throng: the run ended before '%s' was due\n"):format(event.name))
    end
  end
end

return Autopilot
