-- The script that a goal runs for each of its users, and a link for each who crosses it.
local core = require "throng.ffi.core"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local roots = require "throng.scripting.roots"
local scripts = require "throng.scripting.scripts"
local things = require "throng.scene.things"

---@class throng.World
---@field _thing_scripts table<string, table<number, throng.Script>> by sort and agent id, once the world has a scene
---@field _thing_roots table<table, throng.Root> weak: of the scripts that calls have given to things, by entry
---@field _givers table<throng.Behavior, throng.Root> weak: the script that gave each of those, unless the host did
---@field _hears table<string, "wanted"|"heard"> by sort: whether it listens to how turns begin and end

--- Runs the scripts of one sort of thing. An agent's *turn* is its use of a goal, or its crossing of a link.
---@class throng.ThingScripts
---@field sort string
---@field beginning string the event with which a turn begins
---@field endings table<string, throng.Handler> by the events with which it ends
---@field thing_of fun(agent: throng.Agent): string? the name of that at which it has its turn
---@field finish fun(handle: any, id: number): integer ends a turn in C
---@field on_beginning throng.Handler
---@field on_end fun(script: throng.Script)
local ThingScripts = {}
ThingScripts.__index = ThingScripts

table.insert(core.hooks.created, function(world)
  world._thing_roots, world._givers = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "kv" })
  world._hears = {}
end)

---@param name string
---@return string
function ThingScripts:script_name(name) return ("%ss.%s.script"):format(self.sort, name) end

--- That of the thing's script, if it has one.
---@param world throng.World
---@param name string
---@return throng.Root?
function ThingScripts:root(world, name)
  local entry, declared = things.entry(world, self.sort, name), world._roots[self:script_name(name)]
  local behavior = entry and entry.script
  if not (entry and behavior) then return nil end
  if declared and declared.behavior == behavior then return declared end
  world._thing_roots[entry] = world._thing_roots[entry] or roots.give(world, behavior, world._givers[behavior])
  return world._thing_roots[entry]
end

--- Stops the script for that agent, if one runs, without finishing its turn.
---@param world throng.World
---@param id number
---@return boolean stopped
function ThingScripts:drop(world, id)
  local running = world._thing_scripts[self.sort]
  local script = running[id]
  if not script then return false end
  running[id] = nil
  scripts.stop(script)
  return true
end

--- Has the agent's turn last until that script ends. Without one it is over: a snapshot may come from a world that
--- had a script here.
---@param agent throng.Agent
---@param script? throng.Script
function ThingScripts:adopt(agent, script)
  local world = agent._world
  world._thing_scripts[self.sort][agent.id] = script
  if script then
    script.on_end = self.on_end
  elseif world._handle then
    self.finish(world._handle, agent.id)
  end
end

--- A world that has no use for these events never hears them.
---@param world throng.World
function ThingScripts:listen(world)
  if world._hears[self.sort] == "heard" then return end
  world._hears[self.sort] = world._thing_scripts and "heard" or "wanted"
  if not world._thing_scripts then return end
  events.subscribe(world, self.beginning, self.on_beginning)
  for event, handler in pairs(self.endings) do
    events.subscribe(world, event, handler)
  end
end

---@param agent throng.Agent
---@param name string
function ThingScripts:begin(agent, name)
  local root = self:root(agent._world, name)
  if not agent:alive() or self.thing_of(agent) ~= name then return end
  self:drop(agent._world, agent.id)
  self:adopt(agent, root and scripts.start(agent, root, self:script_name(name)))
end

--- Gives that sort of thing the key `script`, which sets `scripted` in its def.
---@param fields table
---@return throng.ThingScripts
local function new(fields)
  local runner = setmetatable(fields, ThingScripts) --[[@as throng.ThingScripts]]
  function runner.on_beginning(_, agent, name) runner:begin(agent, name) end
  function runner.on_end(script)
    local agent = script.agent
    if agent._world._thing_scripts[runner.sort][agent.id] == script then runner:adopt(agent, nil) end
  end
  things.keys[runner.sort]:add("script", function(def, value, path, world)
    if value == false then return end
    scripts.check(value, path)
    def.scripted, world._givers[value] = true, not world._plan and roots.running(world) or nil
    -- So that a restore finds it, even after another restore has taken the thing away.
    if not (world._plan or world._givers[value]) then roots.give(world, value) end
    runner:listen(world)
  end)
  -- The root holds on to the giver, whose scene may be replaced before anybody has a turn.
  things.after_set[runner.sort] = function(world, name)
    if world._thing_scripts then runner:root(world, name) end
  end
  return runner
end

local goal = new {
  sort = "goal",
  beginning = "using",
  thing_of = function(agent) return (agent:using()) end,
  finish = function(handle, id) return lib.throng_agent_finish_use(handle, id) end,
}

local link = new {
  sort = "link",
  beginning = "linking",
  thing_of = function(agent) return agent:floor() end,
  finish = function(handle, id) return lib.throng_agent_finish_link(handle, id) end,
}
link.endings = { linked = function(world, agent) link:drop(world, agent.id) end }

--- In the order in which a snapshot holds them.
---@type { [integer]: throng.ThingScripts, goal: throng.ThingScripts, link: throng.ThingScripts }
local thing_scripts = { goal, link, goal = goal, link = link }

table.insert(core.hooks.applied, function(world, plan)
  world._thing_scripts = world._thing_scripts or { goal = {}, link = {} }
  for _, runner in ipairs(thing_scripts) do
    for name, entry in pairs(plan.declared[runner.sort] or {}) do
      local script = entry.script
      if script then roots.declare(world, runner:script_name(name), script, plan.fingerprint(script)) end
    end
    if world._hears[runner.sort] then runner:listen(world) end
  end
end)

return thing_scripts
