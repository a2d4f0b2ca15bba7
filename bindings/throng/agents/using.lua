-- `agent:use`, and the script that a goal runs for each of its users.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"
local roots = require "throng.scripting.roots"
local schema = require "throng.checks.schema"
local scripts = require "throng.scripting.scripts"
local things = require "throng.scene.things"
local waits = require "throng.scripting.waits"

local using = {}

---@class throng.Goal
---@field script? throng.Behavior|false runs for each user, whose turn lasts until it ends

---@class throng.World
---@field _goal_scripts? table<number, throng.Script> by agent id, once the world has a scene
---@field _goal_roots table<table, throng.Root> weak: of the scripts that calls have given to goals, by entry
---@field _givers table<throng.Behavior, throng.Root> weak: the script that gave each of those, unless the host did
---@field _uses? "wanted"|"heard" whether it listens to how uses begin and end

table.insert(core.hooks.created, function(world)
  world._goal_roots, world._givers = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "kv" })
end)

local function quit(handle, id) return lib.throng_agent_quit_use(handle, id) end

--- Stops the goal's script for that agent, if one runs, without finishing the use.
---@param world throng.World
---@param id number
---@return boolean stopped
local function drop_script(world, id)
  local script = world._goal_scripts[id]
  if not script then return false end
  world._goal_scripts[id] = nil
  scripts.stop(script)
  return true
end

---@param world throng.World
---@param id number
function using.finish(world, id)
  if world._handle then lib.throng_agent_finish_use(world._handle, id) end
end

---@param script throng.Script
function using.end_with(script)
  local world, id = script.agent._world, script.agent.id
  if world._goal_scripts[id] ~= script then return end
  world._goal_scripts[id] = nil
  using.finish(world, id)
end

---@param goal string
---@return string
function using.script_name(goal) return ("goals.%s.script"):format(goal) end

--- That of the goal's script, if it has one.
---@param world throng.World
---@param goal string
---@return throng.Root?
function using.root(world, goal)
  local entry, declared = things.entry(world, "goal", goal), world._roots[using.script_name(goal)]
  local behavior = entry and entry.script
  if not (entry and behavior) then return nil end
  if declared and declared.behavior == behavior then return declared end
  world._goal_roots[entry] = world._goal_roots[entry] or roots.give(world, behavior, world._givers[behavior])
  return world._goal_roots[entry]
end

---@param world throng.World
---@param agent throng.Agent
---@param goal string
local function start_script(world, agent, goal)
  local root = using.root(world, goal)
  if not agent:alive() or agent:using() ~= goal then return end
  -- A snapshot may come from a world that had a script here.
  if not root then return using.finish(world, agent.id) end
  local script = scripts.start(agent, root, using.script_name(goal))
  world._goal_scripts[agent.id], script.on_end = script, using.end_with
end

---@param outcome throng.Outcome
---@return fun(world: throng.World, agent: throng.Agent, goal: string)
local function ending(outcome)
  return function(world, agent, goal)
    drop_script(world, agent.id)
    local wait = world._agent_waits[agent.id]
    while wait and not (wait.sort == "use" and wait.goal == goal) do
      wait = wait.below
    end
    if wait then waits.finish(world, wait, outcome) end
  end
end

--- Worlds with neither a goal's script nor a call of `use` never hear these events.
---@param world throng.World
function using.listen(world)
  if world._uses == "heard" then return end
  world._uses = world._goal_scripts and "heard" or "wanted"
  if not world._goal_scripts then return end
  events.subscribe(world, "using", start_script)
  events.subscribe(world, "used", ending("arrived"))
  events.subscribe(world, "gave_up", ending("timeout"))
end

table.insert(core.hooks.applied, function(world, plan)
  for name, goal in pairs(plan.declared.goal or {}) do
    if goal.script then roots.declare(world, using.script_name(name), goal.script, plan.fingerprint(goal.script)) end
  end
  world._goal_scripts = world._goal_scripts or {}
  if world._uses then using.listen(world) end
end)

things.keys.goal:add("script", function(def, value, path, world)
  if value == false then return end
  scripts.check(value, path)
  def.scripted, world._givers[value] = true, not world._plan and roots.running(world) or nil
  using.listen(world)
end)

-- The script's own orders are part of the use; anybody else's end it.
notices.on("ordered", function(world, id)
  if
    world._script ~= world._goal_scripts[id]
    and drop_script(world, id)
    and select(2, objects.get(world, id):using()) == "using"
  then
    notices.quietly(world, id, quit)
  end
end)

notices.on("resumed", drop_script)

---@class throng.Wait
---@field goal? string

waits.add("use", {
  saved = { "agent", "goal" },
  is_valid = function(wait) return objects.is_agent(wait.agent) end,
  cancel = function(wait, world)
    drop_script(world, wait.agent.id)
    notices.quietly(world, wait.agent.id, quit)
  end,
})

local use_keys = schema.new():field("timeout", check.limit)

---@class throng.Agent
local Agent = objects.Agent

--- Goes to the goal, waits for its turn and uses it. It returns "timeout" too when the agent runs out of patience,
--- or finds the goal closed.
---@param goal string
---@param options? { timeout?: number }
---@return throng.Outcome
function Agent:use(goal, options)
  local world = objects.world(self, "agent:use:")
  waits.enter(world, "agent:use:")
  local handle, wait = objects.enter(self, "agent:use:"), waits.new("use")
  wait.agent, wait.goal = self, check.name(goal, "agent:use: goal")
  if options ~= nil then use_keys:read(wait, options, "agent:use:", world) end
  if self ~= world._script.agent and not self:alive() then return waits.suspend(world, wait, "gone") end
  using.listen(world)
  objects.check(self, "agent:use:", lib.throng_agent_use(handle, self.id, goal))
  return waits.suspend(world, wait)
end

return using
