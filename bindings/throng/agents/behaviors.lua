-- A scene's `behaviors`, the `behavior` key of a kind, and who is in control of an agent that has one.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local errors = require "throng.checks.errors"
local fingerprints = require "throng.scripting.fingerprints"
local lib = require "throng.ffi.library"
local listeners = require "throng.scripting.listeners"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"
local orders = require "throng.agents.orders"
local renames = require "throng.ffi.renames"
local roots = require "throng.scripting.roots"
local scenes = require "throng.scene.scenes"
local scripts = require "throng.scripting.scripts"
local traits = require "throng.scene.traits"
local tree_edits = require "throng.scripting.tree_edits"
local waits = require "throng.scripting.waits"

---@class throng.Scene
---@field behaviors? table<string, throng.Behavior> scripts for agents by name: a function, which runs as a coroutine,
--- or a tree

---@class throng.Kind
---@field behavior? string|throng.Behavior|false its script: the name of one of the scene's, or one of its own

---@class throng.Plan
---@field behaviors? table<string, throng.Behavior> with those that kinds give in place, by their paths

--- The behaviour that an agent has been given. It outlives its script, which a reload may start again.
---@class throng.Assignment
---@field agent throng.Agent
---@field name string
---@field script? throng.Script none while the scene has no behaviour of that name
---@field suspended? boolean

---@class throng.World
---@field _behaviors table<string, throng.Root>
---@field _assignments table<number, throng.Assignment> by agent id
---@field _given? throng.Root the last that a call gave in place of a name

local GIVEN = roots.GIVEN

table.insert(core.hooks.created, function(world)
  world._behaviors, world._assignments = {}, {}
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
    world._given = roots.give(world, scripts.check(value, path), roots.running(world))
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

--- Starts the behaviour from the top. Without a behaviour, the agent goes back to its routine.
---@param world throng.World
---@param assignment throng.Assignment
---@param root? throng.Root
local function restart(world, assignment, root)
  local old = assignment.script
  local was_in_control = old and not (old.stopped or assignment.suspended)
  if old then
    scripts.stop(old)
    listeners.remove_those_of(world, old.agent.id, old.serial) -- or it would double them
  end
  assignment.script = root and scripts.start(assignment.agent, root, errors.describe(assignment.name))
  if assignment.script then assignment.script.suspended = assignment.suspended end
  -- So that a routine is not left suspended by the orders of a script that is no more.
  if was_in_control and old and not old.running and (old.thread or old.state or old.frames) then
    notices.quietly(world, assignment.agent.id, resume)
  end
end

---@param world throng.World
---@param id number
---@param name? string
local function assign(world, id, name)
  local assignment = world._assignments[id] or { agent = objects.get(world, id) }
  world._assignments[id], assignment.name = name and assignment, name or assignment.name
  restart(world, assignment, name == GIVEN and world._given or world._behaviors[name])
end

notices.on("traits", function(world, id, behavior)
  local name, assignment = defs.read_name(behavior), world._assignments[id]
  if name ~= (assignment and assignment.name) then assign(world, id, name) end
end)

notices.on("behavior_set", function(world, id, behavior)
  local name = defs.read_name(behavior)
  if world._assignments[id] then world._assignments[id].suspended = false end
  if name then assign(world, id, name) end
end)

notices.on("removed", function(world, id) world._assignments[id] = nil end)

---@param world throng.World
---@param id number
---@return boolean
local function is_own_call(world, id) return world._script ~= nil and world._script.agent.id == id end

notices.on("ordered", function(world, id)
  local assignment = world._assignments[id]
  if not assignment or is_own_call(world, id) then return end
  assignment.suspended = true
  if assignment.script then assignment.script.suspended = true end
end)

---@param world throng.World
---@param id number
local function resume_script(world, id)
  local assignment = world._assignments[id]
  if not assignment then return end
  assignment.suspended = false
  if assignment.script then scripts.resume(assignment.script) end
end

notices.on("resumed", resume_script)

function orders.resumes_behavior(agent)
  local world, id = agent._world, agent.id
  local assignment = world._assignments[id]
  if not (assignment and assignment.script) or assignment.script.stopped or is_own_call(world, id) then return false end
  local in_control = not assignment.suspended
  resume_script(world, id) -- C says nothing of one that a new routine took over
  return in_control
end

--- In id order.
---@param world throng.World
---@param wanted fun(assignment: throng.Assignment): boolean?
---@return throng.Assignment[]
local function assignments_where(world, wanted)
  local list = {}
  for _, assignment in pairs(world._assignments) do
    if wanted(assignment) then list[#list + 1] = assignment end
  end
  table.sort(list, function(a, b) return a.agent.id < b.agent.id end)
  return list
end

--- How the old tree became the new one, if both are trees.
---@param old throng.Root
---@param new? throng.Root
---@param edits table<throng.Root, throng.Edit> those that are known
---@return throng.Edit?
local function edit_between(old, new, edits)
  if not (new and type(old.behavior) == "table" and type(new.behavior) == "table") then return nil end
  edits[old] = edits[old]
    or tree_edits.compare(tree_edits.outline(old.fingerprint, true), tree_edits.outline(new.fingerprint, true))
  return edits[old]
end

--- Has a tree that has gained or lost nodes go on where it was.
---@param assignment throng.Assignment
---@param root throng.Root
---@param edit throng.Edit
---@return boolean goes_on
local function carry_over(assignment, root, edit)
  local script = assignment.script --[[@as throng.Script]]
  local state = script.state
  if not state or script.running or tree_edits.starts_again(edit, state) then return false end
  if state.finished and state.finished ~= "success" then return false end
  if script.stopped and tree_edits.extends(edit, state) then
    script = scripts.start(script.agent, root, script.name, script.serial)
    script.state, script.suspended, assignment.script = state, assignment.suspended, script
  end
  script.root, script.behavior = root, root.behavior
  if not script.stopped then
    tree_edits.carry_over(edit, script)
    waits.wake(script.agent._world, script)
  end
  return true
end

-- A behaviour starts again if its own code has changed, or if it has failed and anything has changed.
table.insert(core.hooks.applied, function(world, plan)
  local declared, same, edits = {}, { [GIVEN] = true }, {}
  renames.move(world, "behavior", world._behaviors)
  for name, behavior in pairs(plan.behaviors or {}) do
    local old, fingerprint = world._behaviors[name], plan.fingerprint(behavior)
    same[name] = old and fingerprints.same(old.fingerprint, fingerprint)
    if same[name] and not plan.changed then
      behavior, fingerprint = old.behavior, old.fingerprint
    end
    declared[name] = roots.declare(world, "behaviors." .. name, behavior --[[@as throng.Behavior]], fingerprint)
  end
  world._behaviors = declared
  local is_outdated = core.uncompiled(function(assignment)
    assignment.name = renames.of(world, "behavior", assignment.name)
    local script, root = assignment.script, declared[assignment.name]
    if not same[assignment.name] or (plan.changed and script and script.failed) then return true end
    -- A tree goes on with its new functions, which share their variables with the new handlers.
    if script and root and type(script.behavior) == "table" then
      script.root, script.behavior = root, root.behavior
    end
  end)
  for _, assignment in ipairs(assignments_where(world, is_outdated)) do
    local old = assignment.script
    local root = assignment.name == GIVEN and old and old.root or declared[assignment.name]
    local edit = old and not old.failed and edit_between(old.root, root, edits)
    if not (edit and carry_over(assignment, root, edit)) then
      restart(world, assignment, root)
      if old and root then scripts.note_restart(assignment.script) end
    end
  end
end)
