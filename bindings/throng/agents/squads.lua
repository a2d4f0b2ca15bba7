-- Squads: agents who keep a formation. One Lua object for each, held until it is disbanded.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local formation_defs = require "throng.agents.formation_defs"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local places = require "throng.scene.places"
local queries = require "throng.agents.queries"
local schema = require "throng.checks.schema"
local waits = require "throng.scripting.waits"

local squads = {}

---@class throng.World
---@field _squads table<integer, throng.Squad>
local World = core.World

---@class throng.Agent
local Agent = objects.Agent

---@class throng.Squad
---@field id integer the same on every peer
---@field data table the script's own
---@field _world throng.World
local Squad = {}
Squad.__index = Squad
squads.Squad = Squad

---@param squad throng.Squad
function Squad.__tostring(squad) return ("squad %d"):format(squad.id) end

---@alias throng.Facing number|throng.Place a heading, or something to look at

---@class throng.SquadOptions
---@field formation? string|throng.Formation|function the scene's by name, a built-in one, or its own; "box" by default
---@field members? throng.Agent[]
---@field leader? throng.Agent stands on the anchor. One who is not a member is followed wherever it goes
---@field facing? throng.Facing by default, whichever way moves the members least
---@field data? table

---@class throng.SquadOrder
---@field facing? throng.Facing at the end; by default, the way they came
---@field within? number how near the anchor has to come

---@class throng.Filter
---@field squad? throng.Squad|boolean those in this squad; true for any, and false for none

local new_def = defs.maker("squad")
local new_order = defs.maker("squad_order")
local info = defs.output("ThrongSquadInfo")
local squad_id = ffi.new("ThrongSquadId[1]")
local numbers = ffi.new("double[4]")
local SHAPES = { [lib.THRONG_SQUAD_COMPRESSED] = "compressed", [lib.THRONG_SQUAD_FILE] = "file" }

table.insert(core.hooks.created, function(world) world._squads = {} end)

---@param value any
---@return boolean
function squads.is_squad(value) return getmetatable(value) == Squad end

---@param world throng.World
---@param id integer
---@return throng.Squad
function squads.new_object(world, id) return setmetatable({ id = id, data = {}, _world = world }, Squad) end

---@param world throng.World
---@param id integer of a living squad
---@return throng.Squad
function squads.get(world, id)
  world._squads[id] = world._squads[id] or squads.new_object(world, id)
  return world._squads[id]
end

--- `core.enter`, for a squad's method.
---@param squad throng.Squad
---@param path string
---@return any handle
local function enter(squad, path)
  if getmetatable(squad) ~= Squad then errors.expected(path, "a squad before a colon", squad) end
  return core.enter(squad._world, path)
end

--- Ends a call that has changed a squad.
---@param squad throng.Squad
---@param path string
---@param status integer
local function changed(squad, path, status)
  core.check(squad._world, path, status)
  events.flush(squad._world)
end

--- The struct lasts until the next call.
---@param squad throng.Squad
---@param path string
---@return any info a ThrongSquadInfo
local function info_of(squad, path)
  local handle = enter(squad, path)
  core.check(squad._world, path, lib.throng_squad_info(handle, squad.id, info))
  return info
end

local read_facing_place = places.reader("facing")

---@type throng.Reader
local function read_facing(def, facing, path, world)
  if type(facing) ~= "number" then return read_facing_place(def, facing, path, world) end
  def.heading = check.number(facing, path)
end

local squad_keys = schema
  .new()
  :add("formation", function(def, formation, path, world)
    def.formation, def.own_formation = formation_defs.take(formation, path, world)
  end)
  :add("members", function(def, members, path, world)
    def.members, def.member_count = objects.ids(members, path, world)
  end)
  :add("leader", function(def, leader, path, world) def.leader = leader and objects.id(leader, path, world) or 0 end)
  :add("facing", read_facing)
  :add("data", function(_, data, path) check.table(data, path) end)

--- Makes a squad, whose members form up where they are. Given an id, it finds that squad.
---@param options throng.SquadOptions
---@return throng.Squad
---@overload fun(self: throng.World, id: integer): throng.Squad?
function World:squad(options)
  local handle = core.enter(self, "world:squad:")
  if type(options) == "number" then
    local id = check.integer(options, "world:squad: id")
    return lib.throng_squad_alive(handle, id) and squads.get(self, id) or nil
  end
  local def = new_def()
  squad_keys:read(def, options, "world:squad:", self)
  core.check(self, "world:squad:", lib.throng_squad_create(handle, def, squad_id))
  local squad = squads.get(self, squad_id[0])
  squad.data = options.data or squad.data
  return events.flush(self, squad)
end

--- All squads, in id order.
---@return throng.Squad[]
function World:squads()
  local handle, list = core.enter(self, "world:squads:"), {}
  local id = lib.throng_world_next_squad(handle, 0)
  while id ~= 0 do
    list[#list + 1] = squads.get(self, id)
    id = lib.throng_world_next_squad(handle, id)
  end
  return list
end

--- Its squad, or nil.
---@return throng.Squad?
function Agent:squad()
  objects.check(self, "agent:squad:", lib.throng_agent_squad(objects.enter(self, "agent:squad:"), self.id, squad_id))
  return squad_id[0] ~= 0 and squads.get(self._world, squad_id[0]) or nil
end

queries.filter_keys:add("squad", function(def, squad, path, world)
  if type(squad) == "boolean" then
    def.squad = squad and lib.THRONG_ANY_SQUAD or lib.THRONG_NO_SQUAD
    return
  end
  if not squads.is_squad(squad) then errors.expected(path, "a squad, true or false", squad) end
  if squad._world ~= world then errors.raise(path, "%s belongs to another world", squad) end
  def.squad = squad.id
end)

local go_keys = schema.new():add("facing", read_facing):field("within", check.not_negative)
local walk_keys = schema.new(go_keys):field("timeout", check.limit)

---@param squad throng.Squad
---@param path string
---@param wait? throng.SquadWait takes the keys that only `walk` has
local function send(squad, path, wait, ...)
  local handle, world = enter(squad, path), squad._world
  local place, options = places.take(world, path, ...)
  local order = new_order()
  order.place = place[0]
  if options ~= nil and wait then
    walk_keys:read(wait, options, path, world)
    go_keys:fill(order, options, path, world)
  elseif options ~= nil then
    go_keys:read(order, options, path, world)
  end
  core.check(world, path, lib.throng_squad_go(handle, squad.id, order))
end

--- Sends the squad's anchor to the place.
---
--- An agent as the place is followed while it moves.
---@param place throng.Place
---@param options? throng.SquadOrder
---@overload fun(self: throng.Squad, x: number, y: number, options?: throng.SquadOrder)
function Squad:go(place, options, third)
  send(self, "squad:go:", nil, place, options, third)
  events.flush(self._world)
end

---@class throng.SquadWait: throng.Wait
---@field squad throng.Squad
---@field orders? integer the squad's count of them, with this one
---@field target? throng.Agent

--- How a walk has ended, if it has.
---@param wait throng.SquadWait
---@param world throng.World
---@return throng.Outcome?
local function outcome(wait, world)
  if lib.throng_squad_info(world._handle, wait.squad.id, info) ~= 0 or info.member_count == 0 then return "gone" end
  if wait.target and not lib.throng_agent_alive(world._handle, wait.target.id) then return "gone" end
  if wait.orders and wait.orders ~= info.orders then return "interrupted" end
  if info.status == lib.THRONG_AGENT_ARRIVED then return "arrived" end
  return info.status == lib.THRONG_AGENT_UNREACHABLE and "unreachable" or nil
end

waits.add("squad_walk", {
  poll = outcome,
  saved = { "squad", "target", "orders" },
  is_valid = function(wait)
    ---@cast wait throng.SquadWait
    return squads.is_squad(wait.squad) and (wait.target == nil or objects.is_agent(wait.target))
  end,
  cancel = function(wait, world)
    ---@cast wait throng.SquadWait
    if not outcome(wait, world) then lib.throng_squad_stop(world._handle, wait.squad.id) end
  end,
})

--- `go` in a behaviour, which waits for the outcome.
---
--- On a timeout the squad stops.
---@param place throng.Place
---@param options? { facing?: throng.Facing, within?: number, timeout?: number }
---@return throng.Outcome
---@overload fun(self: throng.Squad, x: number, y: number, options?: table): throng.Outcome
function Squad:walk(place, options, third)
  enter(self, "squad:walk:")
  local world = self._world
  waits.enter(world, "squad:walk:")
  local wait = { sort = "squad_walk", squad = self, target = objects.is_agent(place) and place or nil }
  if outcome(wait, world) == "gone" then return waits.suspend(world, wait, "gone") end
  send(self, "squad:walk:", wait, place, options, third)
  wait.orders = info_of(self, "squad:walk:").orders
  return waits.suspend(world, wait)
end

--- Halts, and forms up where it is.
function Squad:stop() changed(self, "squad:stop:", lib.throng_squad_stop(enter(self, "squad:stop:"), self.id)) end

--- Takes them from their orders, and from any other squad.
---@param agents throng.Agent|throng.Agent[]
function Squad:add(agents)
  local handle = enter(self, "squad:add:")
  local ids, count = objects.ids(agents, "squad:add:", self._world)
  changed(self, "squad:add:", lib.throng_squad_add(handle, self.id, ids, count))
end

--- Takes it out. It stands until its next order, or `resume`.
---
--- Removing one who is not in the squad does nothing.
---@param agent throng.Agent
function Squad:remove(agent)
  local handle = enter(self, "squad:remove:")
  local id = objects.id(agent, "squad:remove:", self._world)
  changed(self, "squad:remove:", lib.throng_squad_remove(handle, self.id, id))
end

--- Its members, in the order in which they joined.
---@return throng.Agent[]
function Squad:members()
  local count, world = info_of(self, "squad:members:").member_count, self._world
  local ids = objects.new_ids(count)
  core.check(world, "squad:members:", lib.throng_squad_members(world._handle, self.id, ids, count))
  return objects.list(world, ids, 0, count)
end

--- Changes the leader if one is given, and returns it.
---
--- `false` is none.
---@param leader? throng.Agent|false
---@return throng.Agent?
function Squad:leader(leader)
  local handle = enter(self, "squad:leader:")
  if leader ~= nil then
    local id = leader and objects.id(leader, "squad:leader:", self._world) or 0
    core.check(self._world, "squad:leader:", lib.throng_squad_set_leader(handle, self.id, id))
  end
  local id = tonumber(info_of(self, "squad:leader:").leader) --[[@as number]]
  return id ~= 0 and objects.get(self._world, id) or nil
end

--- Changes the formation if one is given, and returns its name or "custom".
---@param formation? string|throng.Formation|function
---@return string
function Squad:formation(formation)
  local handle = enter(self, "squad:formation:")
  if formation ~= nil then
    local name, def = formation_defs.take(formation, "squad:formation:", self._world)
    core.check(self._world, "squad:formation:", lib.throng_squad_set_formation(handle, self.id, name, def))
  end
  return defs.read_name(info_of(self, "squad:formation:").formation) or "custom"
end

--- The formation's name while it has room; otherwise "compressed", or "file" for single file.
---@return string
function Squad:shape() return SHAPES[info_of(self, "squad:shape:").shape] or self:formation() end

--- Where the agent should be now, and its slot.
---
--- The slot is that in the full shape. It gives nil for one who is not in the squad.
---@param agent throng.Agent
---@return number? x
---@return number? y
---@return number? forward
---@return number? right
function Squad:slot(agent)
  local handle = enter(self, "squad:slot:")
  local status = lib.throng_squad_slot(handle, self.id, objects.id(agent, "squad:slot:", self._world), numbers)
  if status == lib.THRONG_ERROR_STATE then return nil end
  core.check(self._world, "squad:slot:", status)
  return numbers[0], numbers[1], numbers[2], numbers[3]
end

--- That of its anchor.
---@return number x
---@return number y
function Squad:position()
  local now = info_of(self, "squad:position:")
  return now.x, now.y
end

--- That of its anchor.
---@return string
function Squad:floor() return ffi.string(info_of(self, "squad:floor:").floor) end

--- That of its anchor.
---@return number
function Squad:heading() return info_of(self, "squad:heading:").heading end

--- As `agent:status`. It has "arrived" when everyone is in place.
---@return throng.Status
function Squad:status() return enums.status.names[info_of(self, "squad:status:").status] end

--- False once it has been disbanded, or its world closed.
---@return boolean
function Squad:alive()
  if getmetatable(self) == Squad and not self._world._handle then return false end
  return lib.throng_squad_alive(enter(self, "squad:alive:"), self.id)
end

--- Ends the squad.
---
--- The members stand until their next order, or `resume`. Disbanding it again does nothing.
function Squad:disband()
  local status = lib.throng_squad_disband(enter(self, "squad:disband:"), self.id)
  self._world._squads[self.id] = nil
  changed(self, "squad:disband:", status)
end

return squads
