-- A tree's state in a snapshot, and the waits of trees and coroutines.
local bit = require "bit"
local saved_values = require "throng.save.saved_values"
local waits = require "throng.scripting.waits"

local saved_trees = {}

local band, expect = bit.band, saved_values.expect
local NO_KEYS = {}

-- ---- Waits ----

---@param writer throng.Encoder
---@param wait throng.Wait
function saved_trees.put_wait(writer, wait)
  writer:put(wait.sort)
  writer:number(wait.script and wait.serial or 0) -- 0 once it is over
  writer:put(wait.script and wait.due or wait.result)
  local keys = waits.sort(wait.sort).saved or NO_KEYS
  for i = 1, #keys do
    writer:put(wait[keys[i]])
  end
end

---@class throng.Decoder
---@field waits throng.Wait[] those of the script in hand

---@param reader throng.Decoder
---@param serial integer of its script
---@return throng.Wait
function saved_trees.get_wait(reader, serial)
  local name, own_serial, outcome = reader:get(), reader:count("a wait"), reader:get()
  local sort = waits.sort(name)
  expect(sort and (own_serial == 0 or outcome == nil or type(outcome) == "number" and outcome == outcome), "a wait")
  local wait, keys = waits.new(name), sort and sort.saved or NO_KEYS
  if own_serial > 0 then
    wait.script, wait.serial, wait.due = serial, own_serial, outcome
  else
    wait.result = outcome
  end
  for i = 1, #keys do
    wait[keys[i]] = reader:get()
  end
  reader.waits[#reader.waits + 1] = wait
  return wait
end

-- ---- States ----

local CHILD, WAIT, MEMORY, ROUNDS, SIDE_BY_SIDE, BROKEN, RETURNED_WAIT, FRESH, ACTING = 1, 2, 4, 8, 16, 32, 64, 128, 256
local MOST_LEVELS, MOST_CHILDREN = saved_values.MOST_LEVELS, saved_values.MOST_CHILDREN

---@param writer throng.Encoder
---@param state table
---@param depth integer
---@param acting? table the state whose action is running
function saved_trees.put_state(writer, state, depth, acting)
  while state do
    if depth > MOST_LEVELS and not writer.hashing then
      return writer:refuse(("a tree of over %d levels"):format(MOST_LEVELS))
    end
    writer:number(
      (state.child and CHILD or 0)
        + (state.wait and WAIT or 0)
        + (state.memory and MEMORY or 0)
        + (state.rounds and ROUNDS or 0)
        + (state.over and SIDE_BY_SIDE or 0)
        + (state.broken and BROKEN or 0)
        + (state.returned_wait and RETURNED_WAIT or 0)
        + (state.fresh and FRESH or 0)
        + (state == acting and ACTING or 0)
    )
    writer:number(state.at or 0)
    if state.wait then saved_trees.put_wait(writer, state.wait) end
    if state.memory then writer:put(state.memory) end
    if state.rounds then writer:number(state.rounds) end
    if state.over then
      local count = math.max(table.maxn(state), table.maxn(state.over))
      while count > 0 and not (state[count] or state.over[count]) do
        count = count - 1
      end
      if count > MOST_CHILDREN and not writer.hashing then
        return writer:refuse(("a parallel of over %d children"):format(MOST_CHILDREN))
      end
      writer:number(count)
      for i = 1, count do
        writer:put(state.over[i] or state[i] and true or false)
        if state[i] and not state.over[i] then saved_trees.put_state(writer, state[i], depth + 1, acting) end
      end
    end
    state, depth = state.child, depth + 1
  end
end

---@param reader throng.Decoder
---@param state table
---@param script throng.Script
---@param depth integer
local function get_children(reader, state, script, depth)
  local count = reader:count("a tree")
  expect(count <= MOST_CHILDREN, "a tree")
  state.over = {}
  for i = 1, count do
    local status = reader:get()
    state.over[i] = status == "success" and status
    state[i] = status == true and saved_trees.get_state(reader, script, depth + 1)
  end
end

---@param reader throng.Decoder
---@param script throng.Script
---@param depth integer
---@return table
function saved_trees.get_state(reader, script, depth)
  local first, parent
  repeat
    local flags, at = reader:count("a tree"), reader:count("a tree")
    expect(depth <= MOST_LEVELS, "a tree")
    local state = at == 0 and { child = false, wait = false } or { at = at, child = false, wait = false, rounds = nil }
    if band(flags, WAIT) ~= 0 then state.wait = saved_trees.get_wait(reader, script.serial) end
    if band(flags, MEMORY) ~= 0 then state.memory = reader:get() end
    if band(flags, ROUNDS) ~= 0 then state.rounds = reader:count("a tree") end
    if flags >= SIDE_BY_SIDE then
      if band(flags, SIDE_BY_SIDE) ~= 0 then get_children(reader, state, script, depth) end
      state.broken, state.fresh = band(flags, BROKEN) ~= 0, band(flags, FRESH) ~= 0
      state.returned_wait = band(flags, RETURNED_WAIT) ~= 0
      if band(flags, ACTING) ~= 0 then script.acting = state end
    end
    if parent then parent.child = state end
    first, parent, depth = first or state, state, depth + 1
  until band(flags, CHILD) == 0
  return first
end

return saved_trees
