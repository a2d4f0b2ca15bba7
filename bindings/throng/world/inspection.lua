-- What an inspector reads and tunes: an agent's order, where its script has got to, and the keys of a kind.
local builtins = require "throng.scene.builtins"
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local lib = require "throng.ffi.library"
local listeners = require "throng.scripting.listeners"
local objects = require "throng.ffi.objects"
local scripts = require "throng.scripting.scripts"
local tables = require "throng.tables"
local things = require "throng.scene.things"

---@class throng.Agent
local Agent = objects.Agent

---@class throng.World
local World = core.World

---@class throng.Order
---@field type "none"|"go"|"follow"|"leave"|"squad"
---@field place? string|throng.Agent|number[] a name, an agent or a point
---@field x? number where it goes; of a shape, the nearest point
---@field y? number
---@field floor? string
---@field guidance "none"|"straight"|"field"|"route"|"path"|"squad" how it finds its way
---@field routine boolean its routine is in control
---@field lingers number seconds until its routine goes on, or 0
---@field wish number[] the velocity that it would take alone, as of its last decision
---@field dodge number[] what avoiding others adds to that

---@class throng.RunningNode
---@field name string as in `bt.walk`
---@field argument? any unless a function gives it
---@field file? string where it was written; composites have none
---@field line? integer

---@class throng.ScriptInfo
---@field name string of the behaviour
---@field state "starting"|"running"|"suspended"|"finished"|"failed"|"missing"
---@field file? string where a coroutine waits, or the innermost running node of a tree was written
---@field line? integer
---@field nodes? throng.RunningNode[] of a tree, from the root down
---@field waits? string the call that it waits in: "walk", "wait", "await" or "use"
---@field event? string that it awaits
---@field timeout? number seconds until that wait runs out

local order_types = enums.new("order", "THRONG_ORDER_", { "none", "go", "follow", "leave", "squad" })
local guidances = enums.new("guidance", "THRONG_GUIDANCE_", { "none", "straight", "field", "route", "path", "squad" })
local info = defs.output("ThrongOrderInfo")

--- What it has been told to do, and how it goes about it.
---@return throng.Order
function Agent:order()
  objects.check(self, "agent:order:", lib.throng_agent_order_info(objects.enter(self, "agent:order:"), self.id, info))
  local order = {
    type = order_types.names[tonumber(info.type)],
    guidance = guidances.names[tonumber(info.guidance)],
    routine = info.on_routine,
    lingers = info.lingers,
    wish = { info.wish_x, info.wish_y },
    dodge = { info.dodge_x, info.dodge_y },
  }
  if order.type == "none" or order.type == "squad" then return order end
  local followed = info.agent ~= 0 and objects.from_c(self._world, info.agent)
  order.x, order.y, order.floor = info.x, info.y, defs.read_name(info.floor)
  local is_flat = lib.throng_world_floor_count(self._world._handle) == 1
  order.place = defs.read_name(info.name) or followed or { info.x, info.y, floor = not is_flat and order.floor or nil }
  return order
end

--- The innermost frame that is not the binding's.
---@param thread thread
---@return string? file
---@return integer? line
local function waiting_place(thread)
  for level = 0, math.huge do
    local frame = debug.getinfo(thread, level --[[@as integer]], "Sl")
    if not frame then return nil end
    if frame.currentline > 0 and not errors.is_own(frame.source) then
      return frame.source:match("^@(.*)") or frame.short_src, frame.currentline
    end
  end
end

---@param script throng.Script
---@return string
local function state_of(script)
  if script.stopped then return script.failed and "failed" or "finished" end
  if script.suspended then return "suspended" end
  return (script.thread or script.state) and "running" or "starting"
end

--- Where its behaviour has got to, or nil if it has none.
---@return throng.ScriptInfo?
function Agent:script()
  local world = objects.world(self, "agent:script:")
  local name = self:get("behavior")
  local part = world._assignments[self.id]
  local script = part and part.script
  if not script then return name and { name = name, state = part and "missing" or "starting" } end
  scripts.enter_frames(script)
  local found, behavior, wait =
    { name = part.name, state = state_of(script) }, script.behavior, script.waits[#script.waits]
  if script.stopped then return found end
  if script.thread then
    found.file, found.line = waiting_place(script.thread)
  end
  local tree = type(behavior) == "table" and behavior --[[@as throng.Tree]]
  if script.state and tree and tree.running_nodes then
    found.nodes = tree:running_nodes(script.state)
    for _, node in ipairs(found.nodes) do
      found.file, found.line = node.file or found.file, node.line or found.line
    end
  end
  if wait then
    found.waits, found.event = wait.sort, wait.event
    found.timeout = wait.due and (wait.due - world:tick()) / lib.THRONG_TICKS_PER_SECOND
  end
  return found
end

local BINDINGS_EVENTS = { reloaded = true, restored = true, restarted = true }

--- The game's own events: its timers, and those that scripts are waiting for.
---
--- They are sorted.
---@return string[]
function World:event_names()
  core.enter(self, "world:event_names:")
  local found, names = {}, {}
  for _, timer in ipairs(self._timers) do
    found[timer.name] = true
  end
  for name, list in pairs(self._listeners) do
    found[name] = found[name] or #list > list.cancelled
  end
  for name, subjects in pairs(self._awaiting) do
    found[name] = found[name] or next(subjects) ~= nil
  end
  for name, is_found in pairs(found) do
    if is_found and not (listeners.event_types[name] or BINDINGS_EVENTS[name]) then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

--- Adds a kind or changes the given keys of one, and returns a copy of its table. `false` removes it.
---
--- The change reaches all its agents, and lasts until the scene's own kind is next edited. With no changes it only
--- reads.
---@param name string
---@param changes? throng.Kind|false false removes it, and its agents stay as they are; its `behavior` must be a name
---@return throng.Kind? kind a copy of its table as it now stands, or nil if there is none
function World:kind(name, changes)
  core.enter(self, "world:kind:")
  check.name(name, "world:kind: name")
  if changes == false then
    things.set(self, "kind", name, false)
    return nil
  elseif changes ~= nil then
    local path, own = errors.join("world:kind:", name), {}
    for key, value in pairs(builtins.in_units(check.table(changes, path), self._meter)) do
      own[key] = value
    end
    if own.behavior then check.name(own.behavior, errors.join(path, "behavior")) end
    local behavior = (things.entry(self, "kind", name) or own).behavior
    if own.behavior == nil and behavior and type(behavior) ~= "string" then
      own.behavior = errors.join(errors.join("kinds", name), "behavior") -- the name that the scene gave it
    end
    things.set(self, "kind", name, own)
  end
  return tables.copy(things.entry(self, "kind", name))
end
