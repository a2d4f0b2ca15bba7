-- A scene's `behaviors`, the `behavior` key of a kind, and who is in control of an agent that has one.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local fingerprints = require "throng.scripting.fingerprints"
local lib = require "throng.ffi.library"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"
local orders = require "throng.agents.orders"
local scenes = require "throng.scene.scenes"
local scripts = require "throng.scripting.scripts"
local traits = require "throng.scene.traits"

---@class throng.Scene
---@field behaviors? table<string, throng.Behavior> a function, which runs as a coroutine, or a tree

---@class throng.Kind
---@field behavior? string|throng.Behavior|false the name of one of the scene's, or one of its own

---@class throng.Plan
---@field behaviors? table<string, throng.Behavior> with those that kinds give in place, by their paths

--- The part that an agent has been given. It outlives its script, which a reload may start again.
---@class throng.Part
---@field agent throng.Agent
---@field name string
---@field script? throng.Script none while the scene has no behaviour of that name
---@field suspended? boolean

---@class throng.World
---@field _behaviors table<string, throng.Behavior>
---@field _behavior_marks table<string, throng.Fingerprint>
---@field _parts table<number, throng.Part> by agent id
---@field _given? throng.Behavior the last that a call gave in place of a name

local GIVEN = "(given by a call)"

table.insert(core.hooks.created, function(world)
  world._behaviors, world._behavior_marks, world._parts = {}, {}, {}
  lib.throng_world_watch_behaviors(world._handle)
end)

scenes.keys:add("behaviors", function(plan, behaviors, path)
  plan.behaviors = plan.behaviors or {}
  for _, name in ipairs(check.sorted_names(behaviors, path)) do
    plan.behaviors[name] = scripts.check(behaviors[name], errors.join(path, name))
  end
end)

---@param value any
---@param path string
---@param world throng.World
---@return string
local function to_c(value, path, world)
  local plan = world._plan
  if value == false then return "" end
  if type(value) == "string" then
    local known = world._behaviors
    if plan then known = check.table(plan.scene.behaviors or {}, "behaviors") end
    if known[value] == nil then
      local suggestion = errors.suggestion(value, check.sorted_names(known, "behaviors"))
      errors.raise(path, "no behaviour is named %s%s", errors.describe(value), suggestion)
    end
    return defs.name(value, path)
  end
  if not plan then
    world._given = scripts.check(value, path)
    scenes.expose(world._limit, fingerprints.taker()(value))
    return GIVEN
  end
  plan.behaviors = plan.behaviors or {}
  plan.behaviors[path] = scripts.check(value, path)
  return defs.name(path, path)
end

traits.add_field("behavior", to_c, function(name)
  name = defs.read_name(name)
  return name ~= "" and name or nil
end)

local function resume(handle, id) return lib.throng_agent_resume(handle, id) end

--- Starts the part from the top. Without a behaviour, the agent goes back to its routine.
---@param world throng.World
---@param part throng.Part
---@param behavior? throng.Behavior
local function play(world, part, behavior)
  local old = part.script
  local was_in_control = old and not (old.stopped or part.suspended)
  if old then
    scripts.stop(old)
    events.cancel_those_of(world, old)
  end
  part.script = behavior and scripts.start(part.agent, behavior, { name = errors.describe(part.name) })
  if part.script then part.script.suspended = part.suspended end
  -- So that a routine is not left suspended by the orders of a script that is no more.
  if was_in_control and old and not old.running and (old.thread or old.state) then
    notices.quietly(world, part.agent.id, resume)
  end
end

---@param world throng.World
---@param id number
---@param name? string
local function cast(world, id, name)
  local part = world._parts[id] or { agent = objects.get(world, id) }
  world._parts[id], part.name = name and part, name or part.name
  play(world, part, name == GIVEN and world._given or world._behaviors[name])
end

notices.on("traits", function(world, id, behavior)
  local name, part = defs.read_name(behavior), world._parts[id]
  if name ~= (part and part.name) then cast(world, id, name) end
end)

notices.on("behavior_set", function(world, id, behavior)
  local name = defs.read_name(behavior)
  if world._parts[id] then world._parts[id].suspended = false end
  if name then cast(world, id, name) end
end)

notices.on("removed", function(world, id) world._parts[id] = nil end)

---@param world throng.World
---@param id number
---@return boolean
local function is_own_call(world, id) return world._script ~= nil and world._script.agent.id == id end

notices.on("ordered", function(world, id)
  local part = world._parts[id]
  if not part or is_own_call(world, id) then return end
  part.suspended = true
  if part.script then part.script.suspended = true end
end)

---@param world throng.World
---@param id number
local function let_go_on(world, id)
  local part = world._parts[id]
  if not part then return end
  part.suspended = false
  if part.script then scripts.resume(part.script) end
end

notices.on("resumed", let_go_on)

function orders.resumes_behavior(agent)
  local world, id = agent._world, agent.id
  local part = world._parts[id]
  if not (part and part.script) or part.script.stopped or is_own_call(world, id) then return false end
  local in_control = not part.suspended
  let_go_on(world, id) -- C says nothing of one that a new routine took over
  return in_control
end

--- In id order.
---@param world throng.World
---@param wanted fun(part: throng.Part): boolean?
---@return throng.Part[]
local function parts_where(world, wanted)
  local list = {}
  for _, part in pairs(world._parts) do
    if wanted(part) then list[#list + 1] = part end
  end
  table.sort(list, function(a, b) return a.agent.id < b.agent.id end)
  return list
end

-- A behaviour starts again if its own code has changed, or if it has failed and anything has changed.
table.insert(core.hooks.applied, function(world, plan)
  local behaviors, marks, same = plan.behaviors or {}, {}, {}
  for name, behavior in pairs(behaviors) do
    marks[name] = plan.mark(behavior)
    same[name] = fingerprints.same(world._behavior_marks[name], marks[name])
    if same[name] and not plan.changed then
      behaviors[name], marks[name] = world._behaviors[name], world._behavior_marks[name]
    end
    scenes.expose(world._limit, marks[name])
  end
  same[GIVEN], world._behaviors, world._behavior_marks = true, behaviors, marks
  local must_start = core.uncompiled(function(part)
    local script = part.script
    if not same[part.name] or (plan.changed and script and script.failed) then return true end
    -- A tree goes on with its new functions, which share their variables with the new handlers.
    if script and not script.thread then script.behavior = behaviors[part.name] or script.behavior end
  end)
  for _, part in ipairs(parts_where(world, must_start)) do
    play(world, part, part.name == GIVEN and part.script.behavior or behaviors[part.name])
  end
end)
