-- Tells the doors and links that the scene works on purpose from those that were merely left shut.
local script_strings = require "throng.checker.script_strings"

---@class throng.checker.Doors
---@field private world throng.World
---@field private version? integer of the level, at the last look
---@field private first_version integer
---@field private was_open table<string, boolean> as the scene declares it, or as it was first seen
---@field private directions table<string, string> of areas, as first seen
---@field private turned table<string, true> the areas whose direction has changed
---@field private worked table<string, true>
---@field private scripted? table<string, true> those that a script may open
local Doors = {}
Doors.__index = Doors

local HELD_WITHIN = 6 -- m

---@param world throng.World
---@return string[]
local function doors_and_links(world)
  local names = world:names("obstacle")
  for _, name in ipairs(world:names("link")) do
    names[#names + 1] = name
  end
  return names
end

---@param world throng.World
---@return throng.checker.Doors
function Doors.new(world)
  local doors = setmetatable({ world = world, was_open = {}, worked = {}, directions = {}, turned = {} }, Doors)
  for name, door in pairs(world:scene().obstacles or {}) do
    if type(name) == "string" and door then doors.was_open[name] = door.open == true end
  end
  for name, link in pairs(world:scene().links or {}) do
    if link and link.open ~= nil then doors.was_open[name] = link.open end
  end
  doors:look()
  doors.first_version = doors.version
  return doors
end

--- After every tick.
function Doors:look()
  local world = self.world
  if self.version == world:level_version() then return end
  for _, name in ipairs(doors_and_links(world)) do
    local open = world:is_open(name)
    if self.was_open[name] == nil then self.was_open[name] = open or self.version ~= nil end
    if open ~= self.was_open[name] then self.worked[name] = true end
  end
  for _, area in ipairs(world:areas()) do
    local direction = table.concat(area.direction or {}, " ")
    self.directions[area.name] = self.directions[area.name] or direction
    if direction ~= self.directions[area.name] then self.turned[area.name] = true end
  end
  self.version = world:level_version()
end

--- For a copy of the level in which nothing that the scene works on purpose is in the way.
---@param changes table others, which come first
---@return throng.checker.Changes
function Doors:excused(changes)
  local function is_meant(name) return self:is_meant(name) end
  local function either(own, usual)
    return function(name) return own ~= nil and own(name) or usual(name) end
  end
  changes.opens, changes.opens_link = either(changes.opens, is_meant), either(changes.opens_link, is_meant)
  changes.doubles_area = either(changes.doubles_area, function(name) return self.turned[name] or false end)
  return changes
end

--- Whether a script could make the name from the text: as it is, by adding a number or a word, or by `format`.
---@param text string
---@param name string
---@return boolean
local function spells(text, name)
  local stem = text:match "^[^%%]*"
  if stem == "" or name:sub(1, #stem) ~= stem then return false end
  return name == text or stem ~= text or stem:find "%W$" ~= nil or name:sub(#stem + 1):find "^%d+$" ~= nil
end

---@param names string[]
---@param sets table<string, true>[]
---@return string[]? nil for none
local function spelled_by(names, sets)
  local spelled = {}
  for _, set in ipairs(sets) do
    for text in pairs(set) do
      for _, name in ipairs(names) do
        if spells(text, name) then spelled[#spelled + 1] = name end
      end
    end
  end
  return spelled[1] and spelled
end

--- A function that opens things opens those that it names. If it names none, it is given the name: by another script
--- if any has one, and else by the game, which may give any.
---@param world throng.World
---@return table<string, true>
local function scripted_doors(world)
  local names, sets, scripted = doors_and_links(world), script_strings.of(world:scene()), {}
  local openable = world:names("goal")
  for _, name in ipairs(names) do
    openable[#openable + 1] = name
  end
  for _, set in ipairs(sets) do
    for _, name in ipairs(set.open and (spelled_by(openable, { set }) or spelled_by(names, sets) or names) or {}) do
      scripted[name] = true
    end
  end
  return scripted
end

--- Whether the scene has opened or shut it, or has a script that opens it and may only be waiting for its cue.
---@param name string
---@return boolean
function Doors:is_meant(name)
  self.scripted = self.scripted or scripted_doors(self.world)
  return self.worked[name] or self.scripted[name] or false
end

--- Whether nothing has changed during the run, and no door waits to be opened.
---@return boolean
function Doors:is_level_fixed()
  for _, name in ipairs(doors_and_links(self.world)) do
    if not self.world:is_open(name) and self:is_meant(name) then return false end
  end
  return self.version == self.first_version
end

--- Whether the agent stands before a door that is shut on purpose.
---@param id number
---@return boolean
function Doors:hold(id)
  local world = self.world
  for _, door in ipairs(world:names("obstacle")[1] and world:obstacles() or {}) do
    if door.name and not door.open and self:is_meant(door.name) then
      local near = { within = { shape = door.shapes, floor = door.floor }, radius = HELD_WITHIN * world:meter() }
      local all = world:count(near)
      near.except = world:agent(id)
      if world:count(near) < all then return true end
    end
  end
  return false
end

return Doors
