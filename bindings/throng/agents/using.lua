-- `agent:use`, and the script that a goal runs for each of its users.
local check = require "throng.checks.check"
local lib = require "throng.ffi.library"
local notices = require "throng.ffi.notices"
local objects = require "throng.ffi.objects"
local schema = require "throng.checks.schema"
local thing_scripts = require "throng.agents.thing_scripts"
local waits = require "throng.scripting.waits"

---@class throng.Goal
---@field script? throng.Behavior|false runs for each user, whose turn lasts until it ends

local function quit(handle, id) return lib.throng_agent_quit_use(handle, id) end

local goal_scripts = thing_scripts.goal

---@param outcome throng.Outcome
---@return fun(world: throng.World, agent: throng.Agent, goal: string)
local function ending(outcome)
  return function(world, agent, goal)
    goal_scripts:drop(world, agent.id)
    local wait = world._agent_waits[agent.id]
    while wait and not (wait.sort == "use" and wait.goal == goal) do
      wait = wait.below
    end
    if wait then waits.finish(world, wait, outcome) end
  end
end

goal_scripts.endings = { used = ending("arrived"), gave_up = ending("timeout") }

-- The script's own orders are part of the use; anybody else's end it.
notices.on("ordered", function(world, id)
  if
    world._script ~= world._thing_scripts.goal[id]
    and goal_scripts:drop(world, id)
    and select(2, objects.get(world, id):using()) == "using"
  then
    notices.quietly(world, id, quit)
  end
end)

notices.on("resumed", function(world, id) goal_scripts:drop(world, id) end)

---@class throng.Wait
---@field goal? string

waits.add("use", {
  saved = { "agent", "goal" },
  is_valid = function(wait) return objects.is_agent(wait.agent) end,
  cancel = function(wait, world)
    goal_scripts:drop(world, wait.agent.id)
    notices.quietly(world, wait.agent.id, quit)
  end,
})

local use_keys = schema.new():field("timeout", check.limit)

---@class throng.Agent
local Agent = objects.Agent

--- Goes to the goal, waits for its turn and uses it.
---
--- It returns "timeout" too when the agent runs out of patience, or finds the goal closed.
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
  goal_scripts:listen(world)
  objects.check(self, "agent:use:", lib.throng_agent_use(handle, self.id, goal))
  return waits.suspend(world, wait)
end
