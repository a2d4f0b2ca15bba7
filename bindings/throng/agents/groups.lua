-- The groups that people walk in, and blending in.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local things = require "throng.scene.things"

---@class throng.Spawner
---@field groups? number[]|false the shares of groups of one, two, three and so on

things.keys.spawner:add("groups", function(def, shares, path)
  if shares == false then return end
  local count = #check.list(shares, path, "the shares of groups of one, two, three...")
  local numbers = defs.doubles(count)
  for size = 1, count do
    numbers[size - 1] = check.not_negative(shares[size], errors.join(path, size))
  end
  def.groups, def.group_count = numbers, count
end)

local count, blending = ffi.new("int32_t[1]"), ffi.new("bool[1]")

---@class throng.World
local World = core.World

--- Has the others keep beside the first, wherever it is sent.
---
--- Each leaves the group that it was in.
---@param members throng.Agent[]
function World:group(members)
  local handle = core.enter(self, "world:group:")
  local ids = objects.new_ids(#check.list(members, "world:group:", "a list of agents"))
  for i, member in ipairs(members) do
    ids[i - 1] = objects.id(member, errors.join("world:group: members", i), self)
  end
  core.check(self, "world:group:", lib.throng_group_create(handle, ids, #members))
  events.flush(self)
end

--- Whether an agent or a body has two or more people close by who move as it does.
---@param agent throng.Agent
---@return boolean blending
---@return integer count
function World:blending(agent)
  local handle = core.enter(self, "world:blending:")
  local id = objects.id(agent, "world:blending:", self)
  objects.check(agent, "world:blending:", lib.throng_agent_blending(handle, id, blending, count))
  return blending[0], count[0]
end

---@class throng.Agent
local Agent = objects.Agent

--- Its group with the leader first, or the agent alone.
---@return throng.Agent[]
function Agent:group()
  local handle = objects.enter(self, "agent:group:")
  local ids = objects.new_ids(lib.THRONG_MAX_GROUP)
  objects.check(self, "agent:group:", lib.throng_agent_group(handle, self.id, ids, count))
  return objects.list(self._world, ids, 0, count[0])
end
