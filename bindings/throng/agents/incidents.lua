-- Spectacles that people gather round, and scares that they run from.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"

---@class throng.Scare
---@field radius? number within which it is noticed; 10 m for a scare, 15 m for a spectacle
---@field duration? number 5 s and 30 s

---@class throng.Spectacle: throng.Scare
---@field ring? number the radius that onlookers leave free; 2 m

local function scare_keys() return schema.new():field("radius", check.positive):field("duration", check.positive) end

local keys = { scare = scare_keys(), spectacle = scare_keys():field("ring", check.positive) }
local types = enums.new("incident", "THRONG_INCIDENT_", { "spectacle", "scare" })
local new_def = defs.maker("incident")

---@param world throng.World
---@param name "spectacle"|"scare"
local function add(world, name, ...)
  local path = "world:" .. name .. ":"
  local handle = core.enter(world, path)
  local x, y, options = places.take_point(world, path, ...)
  local def = new_def()
  def.type, def.x, def.y = types.value(name, path), x, y
  if options ~= nil then keys[name]:read(def, options, path, world) end
  core.check(world, path, lib.throng_world_add_incident(handle, def))
end

---@class throng.World
local World = core.World

--- The curious who can see the point gather round it, and go on afterwards.
---@param point throng.Point
---@param options? throng.Spectacle
---@overload fun(self: throng.World, x: number, y: number, options?: throng.Spectacle)
function World:spectacle(point, options, third) add(self, "spectacle", point, options, third) end

--- People near the point run from it, watch from a safe distance, and go on afterwards.
---@param point throng.Point
---@param options? throng.Scare
---@overload fun(self: throng.World, x: number, y: number, options?: throng.Scare)
function World:scare(point, options, third) add(self, "scare", point, options, third) end

--- Ends every spectacle and scare now.
function World:calm() core.check(self, "world:calm:", lib.throng_world_calm(core.enter(self, "world:calm:"))) end

---@alias throng.Mood "calm"|"watching"|"scared"
local moods = enums.new("mood", "THRONG_MOOD_", { "calm", "watching", "scared" })
local mood = ffi.new("ThrongMood[1]")

---@class throng.Agent
local Agent = objects.Agent

---@return throng.Mood
function Agent:mood()
  objects.check(self, "agent:mood:", lib.throng_agent_mood(objects.enter(self, "agent:mood:"), self.id, mood))
  return moods.names[mood[0]]
end
