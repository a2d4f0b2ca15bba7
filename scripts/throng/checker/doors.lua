-- Tells the doors that the scene works on purpose from those that were merely left shut.
local fingerprints = require "throng.scripting.fingerprints"

---@class throng.checker.Doors
---@field private world throng.World
---@field private version? integer of the level, at the last look
---@field private first_version integer
---@field private was_open table<string, boolean> as the scene declares it, or as it was first seen
---@field private worked table<string, true>
---@field private scripted? boolean
local Doors = {}
Doors.__index = Doors

local OPEN_CONSTANT = "\9open" -- as LuaJIT's bytecode spells the name of a call or a key
local HELD_WITHIN = 6 -- m

---@param world throng.World
---@return throng.checker.Doors
function Doors.new(world)
  local doors = setmetatable({ world = world, was_open = {}, worked = {} }, Doors)
  for name, door in pairs(world:scene().obstacles or {}) do
    if type(name) == "string" then doors.was_open[name] = door.open == true end
  end
  doors:look()
  doors.first_version = doors.version
  return doors
end

--- After every tick.
function Doors:look()
  local world = self.world
  if self.version == world:level_version() then return end
  for _, name in ipairs(world:names("obstacle")) do
    local open = world:is_open(name)
    if self.was_open[name] == nil then self.was_open[name] = open or self.version ~= nil end
    if open ~= self.was_open[name] then self.worked[name] = true end
  end
  self.version = world:level_version()
end

--- Whether the scene has opened or shut it, or has a script that opens doors and may only be waiting for its cue.
---@param name string
---@return boolean
function Doors:is_meant(name)
  if self.scripted == nil then
    self.scripted = false
    fingerprints.each_function(fingerprints.fingerprinter()(self.world:scene()), function(script)
      if string.dump(script, true):find(OPEN_CONSTANT, 1, true) then self.scripted = true end
    end)
  end
  return self.worked[name] or self.scripted
end

--- Whether nothing has changed during the run, and no door waits to be opened.
---@return boolean
function Doors:is_level_fixed()
  for _, name in ipairs(self.world:names("obstacle")) do
    if not self.world:is_open(name) and self:is_meant(name) then return false end
  end
  return self.version == self.first_version
end

--- Whether the agent stands before a door that is shut on purpose.
---@param id number
---@return boolean
function Doors:hold(id)
  local world = self.world
  for _, name in ipairs(world:names("obstacle")) do
    if not world:is_open(name) and self:is_meant(name) then
      local near = { within = world:shape(name, "obstacle"), radius = HELD_WITHIN * world:meter() }
      local all = world:count(near)
      near.except = world:agent(id)
      if world:count(near) < all then return true end
    end
  end
  return false
end

return Doors
