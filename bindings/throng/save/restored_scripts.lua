-- Puts the scripts of a snapshot in place. Each goes on where it was, unless its code has changed.
local errors = require "throng.checks.errors"
local faults = require "throng.scripting.faults"
local listeners = require "throng.scripting.listeners"
local new_table = require "table.new"
local renames = require "throng.ffi.renames"
local roots = require "throng.scripting.roots"
local scripts = require "throng.scripting.scripts"
local thing_scripts = require "throng.agents.thing_scripts"
local tree_edits = require "throng.scripting.tree_edits"
local waits = require "throng.scripting.waits"

local restored_scripts = {}

--- Stops them without a word to C, whose agents are no longer theirs. One that is running goes no further.
---@param world throng.World
---@param room integer for so many new ones
local function drop_all(world, room)
  for depth = 1, world._task_count do
    local script = world._tasks[depth].sort == "script" and world._tasks[depth].subject
    for _, wait in ipairs(script and script.waits or {}) do
      wait.script = nil
    end
    if script then
      script.stopped, script.waits = true, {}
    end
  end
  for event in pairs(world._awaiting) do
    listeners.count(world, event, -1)
  end
  waits.clear(world, room)
  world._agent_scripts, world._assignments = new_table(0, room), new_table(0, room)
  world._thing_scripts = { goal = {}, link = {} }
end

--- Starts from the top one that cannot go on, or that the scene did not have.
---@param saved throng.SavedScript
---@param root? throng.Root
---@param name string
---@return throng.Script?
local function start_again(saved, root, name)
  local script = root and scripts.start(saved.agent, root, name, saved.serial)
  if not script then return nil end
  script.suspended = saved.suspended
  if saved.restarts then scripts.note_restart(script) end
  return script
end

---@param world throng.World
---@param saved throng.SavedScript
---@param lost throng.Agent[]
local function restore_assignment(world, saved, lost)
  local script = saved.script
  saved.name = renames.of(world, "behavior", saved.name)
  if not script then
    local root = world._behaviors[saved.name] or saved.root
    saved.script = start_again(saved, root, errors.describe(saved.name))
    if saved.lost and not root and saved.name == roots.GIVEN then lost[#lost + 1] = saved.agent end
  elseif not script.stopped then
    scripts.add(script)
  end
  world._assignments[saved.agent.id] = saved
end

---@param world throng.World
---@param runner throng.ThingScripts
---@param saved throng.SavedScript
local function restore_thing_script(world, runner, saved)
  local name = saved.agent:alive() and runner.thing_of(saved.agent)
  local root, script = name and runner:root(world, name), saved.script
  if script and root and not script.stopped and (not saved.fits or saved.fits(root)) then
    if saved.fits then
      script.root, script.behavior, script.name = root, root.behavior, runner:script_name(name --[[@as string]])
    end
    scripts.add(script)
  else
    script = start_again(saved, root or nil, runner:script_name(name or ""))
  end
  saved.script = script
  runner:adopt(saved.agent, script)
end

--- Enters its frames now if others can reach its variables, and carries its state over to an edited tree.
---@param world throng.World
---@param saved throng.SavedScript
local function settle(world, saved)
  local script, edit = saved.script, saved.edit
  saved.edit, saved.root = nil, nil
  if script and saved.shares then scripts.enter_frames(script) end
  if not (script and edit) then return end
  if script.stopped then
    if not tree_edits.extends(edit, script.state) then return end
    local state = script.state
    script = scripts.start(saved.agent, script.root, script.name, script.serial)
    saved.script, script.state, script.suspended = script, state, saved.suspended
  end
  if tree_edits.carry_over(edit, script) then waits.wake(world, script) end
  if not script.state then scripts.note_restart(script) end
end

--- After C's state and the things' have been restored. It runs no script.
---@param world throng.World
---@param plan throng.SavedScripts
---@param earliest integer the first tick that may still end a wait
function restored_scripts.install(world, plan, earliest)
  drop_all(world, #plan.assignments)
  world._serial, world._departed, world._ready, world._woken = plan.serial, plan.departed, plan.ready, plan.woken
  if plan.hears_uses then thing_scripts.goal:listen(world) end
  if plan.hears_links then thing_scripts.link:listen(world) end
  local lost = {}
  for _, saved in ipairs(plan.assignments) do
    restore_assignment(world, saved, lost)
  end
  for _, saved in ipairs(plan.uses) do
    restore_thing_script(world, thing_scripts.goal, saved)
  end
  for _, saved in ipairs(plan.crossings) do
    restore_thing_script(world, thing_scripts.link, saved)
  end
  for _, serial in ipairs(next(world._renames) and plan.wait_serials or {}) do
    plan.waits[serial].goal = renames.of(world, "place", plan.waits[serial].goal)
  end
  waits.register_again(world, plan.waits, plan.wait_serials, earliest)
  for _, list in ipairs { plan.assignments, plan.uses, plan.crossings } do
    for _, saved in ipairs(list) do
      if saved.shares or saved.edit then settle(world, saved) end
    end
  end
  if not lost[1] then return end
  local message = "world:restore: %s%s had a behaviour that was given in place, and this world does not have it; "
    .. "name it in the scene's behaviors"
  faults.warn(world, message:format(lost[1], #lost > 1 and (" and %d more"):format(#lost - 1) or ""))
end

return restored_scripts
