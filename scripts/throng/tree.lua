-- Behaviour trees. A tree is shared by all who follow it, and each keeps its place in it as plain data.
-- docs/scripting.md is the reference.
local check = require "throng.checks.check"
local clear_table = require "table.clear"
local errors = require "throng.checks.errors"

---@class throng.tree
local bt = {}

---@alias throng.tree.Status "success"|"failure"|"running"
---@alias throng.tree.Function fun(agent: throng.Agent, world: throng.World, memory: table): any
---@alias throng.tree.Child throng.Tree|throng.tree.Function a function is an action

--- A node's state holds what it waits for under `wait`, and its running child's state under `child`, or the child's
--- number if several can run at once. The binding's tree_edits.lua and saved_trees.lua know these keys too.
---@alias throng.tree.Step fun(node, state, agent: throng.Agent, world: throng.World, script: throng.Script): string

---@class throng.Tree: throng.StateMachine
---@field step throng.tree.Step
---@field [integer] throng.Tree
local Tree = {}
Tree.__index = Tree

local SUCCESS, FAILURE, RUNNING = "success", "failure", "running"
local OPTIONS = { "about", "timeout", "within" }
local SUCCEEDS = { arrived = true, heard = true }

function Tree:advance(state, agent, world, script)
  local status = self:step(state, agent, world, script)
  if status ~= RUNNING then state.finished = status end
  return status ~= RUNNING
end

-- ---- Building ----

--- The line that called into this module, as in "town.lua:12: ".
---@return string
local function caller()
  local level, own = 2, debug.getinfo(1, "S").source
  while debug.getinfo(level, "S").source == own do
    level = level + 1
  end
  return errors.place(debug.getinfo(level, "Sl"))
end

---@param name string
---@param wanted string
---@param value any
local function refuse(name, wanted, value)
  local got = type(value) == "string" and "'" .. value .. "'" or type(value) == "table" and "a table" or tostring(value)
  error(("%sbt.%s: expected %s, got %s"):format(caller(), name, wanted, got), 0)
end

---@param name string
---@param key any
---@param keys table<string, any> those that the node takes
local function refuse_key(name, key, keys)
  local suggestion = errors.suggestion(key, check.sorted_names(keys, name))
  error(("%sbt.%s: unknown key %s%s"):format(caller(), name, errors.describe(key), suggestion), 0)
end

---@param step throng.tree.Step
---@param fields table
---@return throng.Tree
local function node_of(step, fields)
  fields.step = step
  return setmetatable(fields, Tree)
end

---@param name string
---@param child any
---@return throng.Tree
local function child_of(name, child)
  if type(child) == "function" then return bt.action(child) end
  if getmetatable(child) ~= Tree then refuse(name, "a node or a function", child) end
  return child
end

--- A copy of a list of children, with its options.
---@param name string
---@param list any a lone child stands for a list of one
---@param options? table<string, string> the Lua type of each
---@param ... any further children, when they are not given in a list
---@return table
local function children_of(name, list, options, ...)
  if ... ~= nil then list = { list, ... } end
  if type(list) ~= "table" or getmetatable(list) == Tree then return { child_of(name, list) } end
  local fields = {}
  for i = 1, math.max(table.maxn(list), 1) do
    fields[i] = child_of(name, list[i])
  end
  for key, value in pairs(list) do
    if not fields[key] then
      local wanted = options and options[key]
      if not wanted then refuse_key(name, key, options or {}) end
      if type(value) ~= wanted then refuse(name, ("a %s for '%s'"):format(wanted, key), value) end
      fields[key] = value
    end
  end
  return fields
end

-- ---- Running ----

---@type table? that of the last child to end, for the next to use while it is in the cache
local spare_state

--- Steps one child, which has a state only while it is running.
---@return throng.tree.Status
local function step_child(node, index, state, agent, world, script, key)
  if not script:active() then return RUNNING end
  key = key or "child"
  local own = state[key]
  if not own then
    own, spare_state = spare_state or { wait = false }, nil
    state[key] = own
  end
  local status = node[index]:step(own, agent, world, script)
  if status ~= RUNNING then
    clear_table(own)
    state[key], spare_state = false, own
  end
  return status
end

--- An argument may be a function that gives it.
local function given(value, agent, world)
  if type(value) ~= "function" then return value end
  return value(agent, world)
end

local function all_given(options, agent, world)
  local values = {}
  -- In order, since a function may draw random numbers.
  for _, key in ipairs(OPTIONS) do
    values[key] = given(options[key], agent, world)
  end
  return values
end

--- Makes one of the agent's calls that wait, and blames its errors on the line where the node was written.
---@return throng.Wait
local function begin(node, agent, world, script)
  local options = node.options and all_given(node.options, agent, world)
  local argument = given(node.argument, agent, world)
  script.blamed = node.written_at
  agent[node.method](agent, argument, options)
  script.blamed = nil
  return script:take_wait()
end

--- A node that makes such calls.
---@param step throng.tree.Step
---@param fields table
---@return throng.Tree
local function waiting_node(step, fields)
  fields.written_at = caller()
  return node_of(step, fields)
end

local function pause(state, agent, script)
  if script:active() then
    agent:wait(0)
    state.wait = script:take_wait()
  end
  return RUNNING
end

--- Whether it is still pausing.
---@param state table<string, any>
local function is_pausing(state)
  if state.wait and state.wait.result then state.wait = false end
  return state.wait
end

-- ---- Composites ----

---@param going_on throng.tree.Status
---@return throng.tree.Step
local function in_turn(going_on)
  return function(node, state, agent, world, script)
    for index = state.at or 1, #node do
      state.at = index
      local status = step_child(node, index, state, agent, world, script)
      if status ~= going_on then return status end
    end
    return going_on
  end
end

local step_sequence, step_selector = in_turn(SUCCESS), in_turn(FAILURE)

--- Runs its children in turn, and fails as soon as one does.
---@param children throng.tree.Child[]
---@return throng.Tree
function bt.sequence(children, ...) return node_of(step_sequence, children_of("sequence", children, nil, ...)) end

--- Tries its children in turn, and succeeds as soon as one does.
---@param children throng.tree.Child[]
---@return throng.Tree
function bt.selector(children, ...) return node_of(step_selector, children_of("selector", children, nil, ...)) end

---@type throng.tree.Step
local function step_parallel(node, state, agent, world, script)
  local running = false
  state.over = state.over or {}
  for index = 1, #node do
    local status = state.over[index] or step_child(node, index, state, agent, world, script, index)
    if status == FAILURE or (status == SUCCESS and node.race) then
      script:abort(state)
      return status
    end
    state.over[index], running = status == SUCCESS and status, running or status == RUNNING
  end
  return running and RUNNING or SUCCESS
end

--- Runs its children side by side until all have succeeded or one has failed. With `race`, the first to end decides.
---@param children { [integer]: throng.tree.Child, race?: boolean }
---@return throng.Tree
function bt.parallel(children, ...)
  local fields = children_of("parallel", children, { race = "boolean" }, ...)
  return node_of(step_parallel, fields)
end

---@type throng.tree.Step
local function step_loop(node, state, agent, world, script)
  if is_pausing(state) then return RUNNING end
  state.rounds = state.rounds or 0
  while state.rounds < (node.times or math.huge) do
    state.fresh = state.fresh or not state.at
    local status, fresh = step_sequence(node, state, agent, world, script), state.fresh
    state.fresh = false
    if status == RUNNING then return RUNNING end
    if status == FAILURE and node.until_failure then return SUCCESS end
    state.at, state.rounds = false, state.rounds + 1
    -- A round that took no time would otherwise be followed by no end of them.
    if fresh and state.rounds < (node.times or math.huge) then return pause(state, agent, script) end
  end
  return SUCCESS
end

--- Runs its children in turn, over and over. A failure ends the round or, with `until_failure`, the loop.
---@param children { [integer]: throng.tree.Child, times?: integer, until_failure?: boolean }
---@return throng.Tree
function bt.loop(children, ...)
  return node_of(step_loop, children_of("loop", children, { times = "number", until_failure = "boolean" }, ...))
end

---@type throng.tree.Step
local function step_random(node, state, agent, world, script)
  if not state.at then
    local left = world:random(node.total)
    for index, weight in ipairs(node.weights) do
      if weight > 0 and left >= 0 then state.at = index end
      left = left - weight
    end
  end
  return step_child(node, state.at, state, agent, world, script)
end

--- Runs one of its children, drawn with the world's random numbers.
---@param children { [integer]: throng.tree.Child, weights?: number[] }
---@return throng.Tree
function bt.random(children, ...)
  local fields, weights, total = children_of("random", children, { weights = "table" }, ...), {}, 0
  for i = 1, math.max(#fields, #(fields.weights or {})) do
    local weight = not fields.weights and 1 or fields.weights[i]
    if not (fields[i] and type(weight) == "number" and weight >= 0 and weight < math.huge) then
      refuse("random", "one weight of 0 or more for each child", weight)
    end
    weights[i], total = weight, total + weight
  end
  if total == 0 then refuse("random", "some weight above 0", 0) end
  fields.weights, fields.total = weights, total
  return node_of(step_random, fields)
end

-- ---- Decorators ----

---@type throng.tree.Step
local function step_mapped(node, state, agent, world, script)
  local status = step_child(node, 1, state, agent, world, script)
  return node[status] or status
end

--- Swaps its child's success and failure.
---@param child throng.tree.Child
---@return throng.Tree
function bt.invert(child)
  return node_of(step_mapped, { child_of("invert", child), [SUCCESS] = FAILURE, [FAILURE] = SUCCESS })
end

--- Succeeds however its child ends.
---@param child throng.tree.Child
---@return throng.Tree
function bt.try(child) return node_of(step_mapped, { child_of("try", child), [FAILURE] = SUCCESS }) end

--- Runs the first child until a wait ends, and then the second, if there is one.
---@type throng.tree.Step
local function step_guarded(node, state, agent, world, script)
  if not state.broken then
    state.wait = state.wait or begin(node, agent, world, script)
    state.broken = state.wait.result == node.breaks
    local status = state.broken and FAILURE or step_child(node, 1, state, agent, world, script)
    if status ~= RUNNING then script:abort(state) end
    if not state.broken then return status end
  end
  return node[2] and step_child(node, 2, state, agent, world, script) or FAILURE
end

---@param name string
---@param seconds any
local function check_seconds(name, seconds)
  local kind = type(seconds)
  if not (kind == "function" or kind == "table" or (kind == "number" and seconds >= 0)) then
    refuse(name, "seconds, { low, high } or a function", seconds)
  end
  return seconds
end

---@param name string
---@param options any
local function check_options(name, options)
  if options ~= nil and type(options) ~= "table" then refuse(name, "a table of options", options) end
  return options
end

--- Stops its child and fails, if that is still running after so long.
---@param seconds throng.Range|throng.tree.Function
---@param child throng.tree.Child
---@return throng.Tree
function bt.timeout(seconds, child)
  local fields = { method = "wait", argument = check_seconds("timeout", seconds), breaks = "timeout" }
  fields[1] = child_of("timeout", child)
  return waiting_node(step_guarded, fields)
end

--- Stops its child when the event comes, and then runs the reaction, or else fails.
---@param event string|{ [1]: string, about?: any }
---@param child throng.tree.Child
---@param reaction? throng.tree.Child
---@return throng.Tree
function bt.interrupt(event, child, reaction)
  local fields = { child_of("interrupt", child), reaction and child_of("interrupt", reaction) }
  fields.method, fields.argument, fields.breaks = "await", event, "heard"
  if type(event) == "table" then
    for key in pairs(event) do
      if key ~= 1 and key ~= "about" then refuse_key("interrupt", key, { about = true }) end
    end
    fields.argument, fields.options = event[1], { about = event.about }
  end
  if type(fields.argument) ~= "string" then refuse("interrupt", "the name of an event", fields.argument) end
  return waiting_node(step_guarded, fields)
end

-- ---- Leaves ----

---@param wait throng.Wait
---@return throng.tree.Status
local function outcome(wait)
  if not wait.result then return RUNNING end
  return (wait.sort == "wait" or SUCCEEDS[wait.result]) and SUCCESS or FAILURE
end

---@type throng.tree.Step
local function step_action(node, state, agent, world, script)
  if state.returned_wait then return outcome(state.wait) end
  if is_pausing(state) then return RUNNING end
  state.memory = state.memory or {}
  local result = script:act(state, node.action, agent, world, state.memory)
  local wait = script:take_wait()
  if wait then
    if result ~= wait then
      local info = debug.getinfo(node.action, "S")
      error(("%s:%d: an action must return the call that waits"):format(info.short_src, info.linedefined), 0)
    end
    state.wait, state.returned_wait = wait, true
    return RUNNING
  end
  if result == RUNNING then return pause(state, agent, script) end
  return (result == false or result == FAILURE) and FAILURE or SUCCESS
end

--- Calls `action(agent, world, memory)`. It fails if that returns false, and calls it again on the next tick if it
--- returns "running". If it returns a call that waits, such as `agent:walk(...)`, the node waits for that.
---@param action throng.tree.Function
---@return throng.Tree
function bt.action(action)
  if type(action) ~= "function" then refuse("action", "a function", action) end
  return node_of(step_action, { action = action })
end

---@type throng.tree.Step
local function step_condition(node, _, agent, world) return node.test(agent, world) and SUCCESS or FAILURE end

--- Succeeds if `test(agent, world)` holds, and fails if not.
---@param test throng.tree.Function
---@return throng.Tree
function bt.condition(test)
  if type(test) ~= "function" then refuse("condition", "a function", test) end
  return node_of(step_condition, { test = test })
end

--- An order from outside only puts the call off: it is made again once the tree is resumed.
---@type throng.tree.Step
local function step_call(node, state, agent, world, script)
  local wait = state.wait
  if not wait or wait.result == "interrupted" then
    state.wait = begin(node, agent, world, script)
    return RUNNING
  end
  if node.into and wait.values then agent.data[node.into] = wait.values[1] end
  local status = outcome(wait)
  if status ~= RUNNING then script:drop(wait) end
  return status
end

---@param method string
---@param wanted string
---@param keys table<string, true> its options
---@return fun(argument: any, options?: table): throng.Tree
local function call_maker(method, wanted, keys)
  return function(argument, options)
    if argument == nil or type(argument) == "number" then refuse(method, wanted, argument) end
    local fields = { method = method, argument = argument, options = check_options(method, options) and {} }
    for key, value in pairs(options or {}) do
      if not keys[key] then refuse_key(method, key, keys) end
      local target = key == "into" and fields or fields.options
      target[key] = value
    end
    return waiting_node(step_call, fields)
  end
end

--- `agent:walk`, which succeeds on arrival. Here and below, a function may stand for any argument or option.
---@type fun(place: throng.Place|throng.tree.Function, options?: { within?: any, timeout?: any }): throng.Tree
bt.walk = call_maker("walk", "a place", { within = true, timeout = true })

--- `agent:use`, which succeeds once the agent has been served.
---@type fun(goal: string|throng.tree.Function, options?: { timeout?: any }): throng.Tree
bt.use = call_maker("use", "the name of a goal", { timeout = true })

--- `agent:await`, which succeeds when the event comes, and keeps its first value in `agent.data[into]`.
---@type fun(event: string|throng.tree.Function, options?: { about?: any, timeout?: any, into?: string }): throng.Tree
bt.await = call_maker("await", "the name of an event", { about = true, timeout = true, into = true })

--- `agent:wait`.
---@param seconds throng.Range|throng.tree.Function
---@return throng.Tree
function bt.wait(seconds)
  local fields = { method = "wait", argument = check_seconds("wait", seconds) }
  return waiting_node(step_call, fields)
end

-- ---- Looking in ----

--- A snapshot names the steps of a tree that a script has built by these.
Tree.steps = {
  sequence = step_sequence,
  selector = step_selector,
  parallel = step_parallel,
  loop = step_loop,
  random = step_random,
  action = step_action,
  condition = step_condition,
  mapped = step_mapped,
  guarded = step_guarded,
  call = step_call,
}

local STEP_NAMES = {}
for name, step in pairs(Tree.steps) do
  STEP_NAMES[step] = name
end

--- As in `bt.walk`.
---@return string
function Tree:kind()
  local node = self --[[@as table]]
  if node.step == step_mapped then return node[SUCCESS] and "invert" or "try" end
  if node.step == step_guarded then return node.method == "wait" and "timeout" or "interrupt" end
  return node.method or STEP_NAMES[node.step]
end

--- The nodes that are running, from the root down. Of a parallel's children it takes the first that is.
---@param state table
---@return throng.RunningNode[]
function Tree:running_nodes(state)
  local nodes, node = {}, self --[[@as any]]
  while node and state do
    local entry = { name = node:kind(), argument = type(node.argument) ~= "function" and node.argument or nil }
    local file, line = (node.written_at or ""):match("^(.*):(%d+): $")
    if node.action then
      local info = debug.getinfo(node.action, "S")
      file, line = info.source:match("^@(.*)") or info.short_src, info.linedefined
    end
    nodes[#nodes + 1], entry.file, entry.line = entry, file, tonumber(line)
    local index, child = state.at or state.broken and 2 or 1, state.child
    for i = node.step == step_parallel and #node or 0, 1, -1 do
      if state[i] then
        index, child = i, state[i]
      end
    end
    node, state = node[index], child
  end
  return nodes
end

return bt
