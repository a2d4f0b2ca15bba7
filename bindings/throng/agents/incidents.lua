-- Spectacles that people gather round, and scares that they run from.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"

local incidents = {}

--- A spectacle or a scare. Its methods may be called after it is over.
---@class throng.Incident
---@field id integer
---@field _world throng.World
local Incident = {}
Incident.__index = Incident
incidents.Incident = Incident

function Incident:__tostring() return ("incident %d"):format(self.id) end

---@class throng.World
---@field _incidents table<integer, throng.Incident> weak
local World = core.World

table.insert(core.hooks.created, function(world) world._incidents = setmetatable({}, { __mode = "v" }) end)

---@param world throng.World
---@param id integer
---@return throng.Incident
function incidents.get(world, id)
  local incident = world._incidents[id] or setmetatable({ id = id, _world = world }, Incident)
  world._incidents[id] = incident
  return incident
end

---@param value any
---@return boolean
function incidents.is_incident(value) return getmetatable(value) == Incident end

---@class throng.Scare
---@field radius? number within which it is noticed; 10 m
---@field duration? number 5 s; it may be `math.huge`
---@field contagion? number whoever sees a scared person this near takes fright too
---@field exits? throng.Names the scared leave by the nearest of these goals

---@class throng.Spectacle
---@field radius? number within which it is noticed; 15 m
---@field duration? number 30 s; it may be `math.huge`
---@field ring? number the radius that onlookers leave free; 2 m
---@field capacity? integer the most onlookers

local function shared_keys()
  return schema.new():field("radius", check.positive):field(
    "duration",
    function(value, path) return value == math.huge and value or check.positive(value, path) end
  )
end

local keys = {
  scare = shared_keys():field("contagion", check.not_negative):field("exits", defs.names),
  spectacle = shared_keys()
    :field("ring", check.positive)
    :field("capacity", function(value, path) return check.integer(value, path, 1) end),
}
local types = enums.new("incident", "THRONG_INCIDENT_", { "spectacle", "scare" })
local new_def = defs.maker("incident")
local new_id = ffi.new("ThrongIncidentId[1]")
local info = defs.output("ThrongIncidentInfo")

---@param world throng.World
---@param name "spectacle"|"scare"
---@return throng.Incident
local function add(world, name, ...)
  local path = "world:" .. name .. ":"
  local handle = core.enter(world, path)
  local place, options = places.take(world, path, ...)
  local def = new_def()
  def.type, def.place = types.value(name, path), place[0]
  if options ~= nil then keys[name]:read(def, options, path, world) end
  core.check(world, path, lib.throng_incident_create(handle, def, new_id))
  return incidents.get(world, new_id[0])
end

--- The curious who can see the place gather round it.
---
--- They go on afterwards. An agent as the place is followed.
---@param place throng.Place
---@param options? throng.Spectacle
---@return throng.Incident
---@overload fun(self: throng.World, x: number, y: number, options?: throng.Spectacle): throng.Incident
function World:spectacle(place, options, third) return add(self, "spectacle", place, options, third) end

--- People near the place run from it.
---
--- They watch from a safe distance, and go on afterwards. An agent as the place is followed.
---@param place throng.Place
---@param options? throng.Scare
---@return throng.Incident
---@overload fun(self: throng.World, x: number, y: number, options?: throng.Scare): throng.Incident
function World:scare(place, options, third) return add(self, "scare", place, options, third) end

---@param incident any
---@param path string
---@return any handle
local function enter(incident, path)
  if not incidents.is_incident(incident) then
    errors.expected(path, "a spectacle or a scare before a colon", incident)
  end
  return core.enter(incident._world, path)
end

--- Ends it now, with its contagion, and calls back those who are on their way to its exits.
function Incident:stop()
  local handle = enter(self, "incident:stop:")
  core.check(self._world, "incident:stop:", lib.throng_incident_stop(handle, self.id))
end

--- An agent is followed, until the next move.
---@param place throng.Place
---@overload fun(self: throng.Incident, x: number, y: number)
function Incident:move(place, second)
  local handle = enter(self, "incident:move:")
  local to = places.take(self._world, "incident:move:", place, second)
  core.check(self._world, "incident:move:", lib.throng_incident_move(handle, self.id, to))
end

---@param incident throng.Incident
---@param path string
---@return any info a ThrongIncidentInfo, which lasts until the next call
local function info_of(incident, path)
  local handle = enter(incident, path)
  core.check(incident._world, path, lib.throng_incident_info(handle, incident.id, info))
  return info
end

---@return boolean
function Incident:alive()
  if incidents.is_incident(self) and not self._world._handle then return false end
  return info_of(self, "incident:alive:").alive
end

--- How many watch it, or are scared by it.
---@return integer
function Incident:count() return info_of(self, "incident:count:").count end

--- Nothing once it is over.
---@return number? x
---@return number? y
function Incident:position()
  if not info_of(self, "incident:position:").alive then return nil end
  return info.x, info.y
end

--- Ends every spectacle and scare now.
function World:calm() core.check(self, "world:calm:", lib.throng_world_calm(core.enter(self, "world:calm:"))) end

---@alias throng.Mood "calm"|"watching"|"scared"
local moods = enums.new("mood", "THRONG_MOOD_", { "calm", "watching", "scared" })
events.add("mood")
local mood = ffi.new("ThrongMood[1]")

---@class throng.Agent
local Agent = objects.Agent

--- "calm", "watching" or "scared".
---@return throng.Mood
function Agent:mood()
  objects.check(self, "agent:mood:", lib.throng_agent_mood(objects.enter(self, "agent:mood:"), self.id, mood))
  return moods.names[mood[0]]
end

return incidents
