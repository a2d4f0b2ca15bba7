-- Behaviours in a snapshot. A tree goes on where it was, with all that it waits for; a coroutine starts from the top,
-- and so does a tree whose shape has changed since.
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local objects = require "throng.ffi.objects"
local renames = require "throng.ffi.renames"
local saved_values = require "throng.save.saved_values"
local scripts = require "throng.scripting.scripts"
local squads = require "throng.agents.squads"
local things = require "throng.scene.things"
local using = require "throng.agents.using"
local waits = require "throng.scripting.waits"

local saved_scripts = {}

local expect, is_count, is_table = saved_values.require, saved_values.is_count, saved_values.is_table

--- An agent's behaviour, or its use of a goal that has a script.
---@class throng.SavedScript
---@field agent throng.Agent
---@field part? string
---@field suspended? boolean
---@field serial? integer none while the scene had no such behaviour
---@field over? boolean
---@field failed? boolean
---@field shape? string of a tree
---@field state? table
---@field waits? throng.Wait[]
---@field ready? boolean

---@class throng.World
---@field _saved_code table<string, throng.Behavior> what calls gave, which no snapshot can hold

local REGISTRATION_KEYS = { index = true, below = true }

---@type table<table, string>
local shapes = setmetatable({}, { __mode = "k" })

--- What a tree's state depends on: its nodes, and which keys each has.
---@param behavior throng.Behavior
---@return string?
local function shape_of(behavior)
  if type(behavior) ~= "table" then return nil end
  if not shapes[behavior] then
    local parts = {}
    for key, value in pairs(behavior) do
      if type(key) == "string" then parts[#parts + 1] = key == "method" and tostring(value) or key end
    end
    table.sort(parts)
    for _, child in ipairs(behavior) do
      parts[#parts + 1] = getmetatable(child) == getmetatable(behavior) and shape_of(child) or ""
    end
    shapes[behavior] = "(" .. table.concat(parts, " ") .. ")"
  end
  return shapes[behavior]
end

---@param agent throng.Agent
---@param serial integer
---@return string
local function code_key(agent, serial) return ("script %.0f of %s"):format(serial, agent) end

-- ---- Saving ----

---@param saved throng.SavedScript
---@param script? throng.Script
---@param labels table<table, string>
---@param omitted table<table, table>
---@return throng.SavedScript
local function describe(saved, script, labels, omitted)
  if not script then return saved end
  saved.serial, saved.over, saved.failed = script.serial, script.stopped, script.failed
  saved.shape = shape_of(script.behavior)
  if script.stopped or not saved.shape then return saved end
  saved.state, saved.waits, saved.ready = script.state, script.waits, script.ready or script.running or nil
  labels[saved] = ("the behaviour %s of %s"):format(script.name, script.agent)
  for _, wait in ipairs(script.waits) do
    omitted[wait] = REGISTRATION_KEYS
  end
  return saved
end

---@param world throng.World
---@param labels table<table, string>
---@param omitted table<table, table>
---@return table
function saved_scripts.save(world, labels, omitted)
  local saved =
    { serial = world._serial, departed = world._departed, hears_uses = world._uses and true, parts = {}, uses = {} }
  for id, assignment in pairs(world._assignments) do
    local script = assignment.script
    saved.parts[id] = describe(
      { agent = assignment.agent, part = assignment.name, suspended = assignment.suspended or nil },
      script,
      labels,
      omitted
    )
    if script and not world._behaviors[assignment.name] then
      world._saved_code[code_key(assignment.agent, script.serial)] = script.behavior
    end
  end
  saved.listed = {}
  for _, serial in ipairs(world._ready) do
    saved.listed[serial] = world._scripts[serial] and true
  end
  for id, script in pairs(world._goal_scripts) do
    saved.uses[id] = describe({ agent = script.agent }, script, labels, omitted)
  end
  return saved
end

-- ---- Checking ----

---@param wait any
---@param serial integer
---@return boolean
local function is_wait(wait, serial)
  return is_table(wait)
    and waits.is_sort(wait.sort)
    and wait.script == serial
    and is_count(wait.serial)
    and (wait.due == nil or is_count(wait.due))
    and (objects.is_agent(wait.agent) or (wait.agent == nil and wait.sort ~= "walk" and wait.sort ~= "use"))
    and (wait.event == nil or (type(wait.event) == "string" and wait.sort == "await"))
    and wait.about == wait.about
    and (wait.sort ~= "squad_walk" or squads.is_squad(wait.squad))
end

local MOST_CHILDREN, MOST_DEPTH = 65536, 1000 -- of a tree's running nodes

--- A running node keeps its children's states under `child` and under their numbers, with false for none.
---@param state any
---@param seen table<any, true>
---@param depth integer
---@return boolean
local function is_state(state, seen, depth)
  if not state then return true end
  if not is_table(state) or seen[state] or depth > MOST_DEPTH then return false end
  seen[state] = true
  for key, child in pairs(state) do
    if type(key) == "number" and (key > MOST_CHILDREN or not is_state(child, seen, depth + 1)) then return false end
  end
  return is_state(state.child, seen, depth + 1)
end

---@param list any
---@param seen table<any, true> serials and waits
---@param last integer serial
local function check_list(list, seen, last)
  expect(is_table(list), "the list of behaviours")
  for id, saved in pairs(list) do
    expect(is_table(saved) and objects.is_agent(saved.agent) and saved.agent.id == id, "a behaviour's agent")
    local what, serial = "the behaviour of " .. tostring(saved.agent), saved.serial
    expect(serial == nil or (is_count(serial) and serial <= last and not seen[serial]), what)
    expect(saved.state ~= false and is_state(saved.state, {}, 1), what)
    expect(saved.waits == nil or is_table(saved.waits), what)
    seen[serial or saved] = true
    for _, wait in ipairs(saved.waits or {}) do
      expect(serial and is_wait(wait, serial) and not seen[wait], "a wait in " .. what)
      seen[wait] = true
    end
  end
end

--- Raises unless `restore` can take it. Returns the events that it waits for.
---@param saved any
---@return string[]
function saved_scripts.check(saved)
  expect(is_table(saved) and is_count(saved.serial) and is_table(saved.listed), "the count of behaviours")
  local seen, awaited = {}, {}
  check_list(saved.parts, seen, saved.serial)
  check_list(saved.uses, seen, saved.serial)
  for _, assignment in pairs(saved.parts) do
    expect(type(assignment.part) == "string", "the name of a behaviour")
  end
  expect(saved.departed == nil or is_table(saved.departed), "the list of removed agents")
  for item in pairs(seen) do
    if type(item) == "table" and type(item.event) == "string" then awaited[#awaited + 1] = item.event end
  end
  return awaited
end

-- ---- Restoring ----

--- Stops them without a word to C, whose agents are no longer theirs. One that is running goes no further.
---@param world throng.World
local function drop_all(world)
  for _, script in pairs(world._scripts) do
    script.stopped = true
    for _, wait in ipairs(script.waits) do
      wait.script = nil
    end
    script.waits = {}
  end
  for event in pairs(world._awaiting) do
    events.listen(world, event, -1)
  end
  waits.clear(world)
  world._agent_scripts, world._assignments, world._goal_scripts = {}, {}, {}
end

---@generic T
---@param list table<number, T>
---@return T[]
local function in_id_order(list)
  local sorted = {}
  for _, item in pairs(list) do
    sorted[#sorted + 1] = item
  end
  table.sort(sorted, function(a, b) return a.agent.id < b.agent.id end)
  return sorted
end

---@param saved throng.SavedScript
---@param behavior throng.Behavior
---@param options throng.ScriptOptions
---@param pending throng.Wait[] gets its waits
---@return throng.Script
---@return boolean? goes_on where it was
local function restore_script(saved, behavior, options, pending)
  options.serial = saved.serial
  local script = scripts.start(saved.agent, behavior, options)
  script.suspended = saved.suspended and true
  if not saved.serial or saved.shape ~= shape_of(behavior) then return script end
  if saved.over then
    script.failed = saved.failed and true
    scripts.stop(script)
  elseif saved.shape then
    script.state, script.ready = saved.state, saved.ready and true or false
    for i, wait in ipairs(saved.waits or {}) do
      wait.goal = renames.of(saved.agent._world, "place", wait.goal)
      script.waits[i], pending[#pending + 1] = wait, wait
    end
  end
  return script, script.stopped or script.state ~= nil
end

---@param world throng.World
---@param saved throng.SavedScript
---@param old? throng.Assignment
---@param pending throng.Wait[]
local function restore_assignment(world, saved, old, pending)
  local name, before = renames.of(world, "behavior", saved.part), old and old.script ---@cast name string
  local behavior = world._behaviors[name]
    or (saved.serial and world._saved_code[code_key(saved.agent, saved.serial)])
    or (old and old.name == name and before and before.behavior)
  local assignment = { agent = saved.agent, name = name, suspended = saved.suspended and true }
  world._assignments[saved.agent.id] = assignment
  if not behavior then return end
  local script, goes_on = restore_script(saved, behavior, { name = errors.describe(name) }, pending)
  assignment.script = script
  -- It will not set its handlers again.
  if goes_on and before and before.serial == script.serial then
    script.listeners, before.listeners = before.listeners, nil
  end
end

--- After C's state and the things' have been restored. It runs no script.
---@param world throng.World
---@param saved table that has been checked
function saved_scripts.restore(world, saved)
  local old_assignments, pending = world._assignments, {}
  drop_all(world)
  world._serial, world._departed = saved.serial, saved.departed
  if saved.hears_uses then using.listen(world) end
  for _, assignment in ipairs(in_id_order(saved.parts)) do
    restore_assignment(world, assignment, old_assignments[assignment.agent.id], pending)
  end
  for _, use in ipairs(in_id_order(saved.uses)) do
    local goal = use.agent:alive() and use.agent:using()
    local behavior = goal and (things.entry(world, "goal", goal) or {}).script
    if behavior then
      world._goal_scripts[use.agent.id] =
        restore_script(use, behavior, using.script_options(goal --[[@as string]]), pending)
    else
      using.finish(world, use.agent.id)
    end
  end
  for _, assignment in pairs(old_assignments) do
    if assignment.script then events.cancel_handlers_of(world, assignment.script) end
  end
  -- Starting has listed them all, and one that is listed runs a tick sooner if another wakes it.
  world._ready = {}
  for serial, script in pairs(world._scripts) do
    if saved.listed[serial] or script.ready then table.insert(world._ready, serial) end
  end
  waits.register_again(world, pending)
end

return saved_scripts
