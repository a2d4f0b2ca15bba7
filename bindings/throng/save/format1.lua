-- Reads the binding's part of a snapshot of format 1. It has no place for a coroutine, which starts from the top.
--
-- It is the contents of each table, agent and squad in the order in which they are first mentioned. A table is keys and
-- values up to a nil, and an agent or a squad is its `data`. A value is one of the bytes below and, unless that says
-- all, a double: the number, length, place or id.
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local objects = require "throng.ffi.objects"
local roots = require "throng.scripting.roots"
local saved_scripts = require "throng.save.saved_scripts"
local saved_values = require "throng.save.saved_values"
local scripts = require "throng.scripting.scripts"
local tasks = require "throng.scripting.tasks"
local waits = require "throng.scripting.waits"

local format1 = {}

format1.SIGNATURE = "throng.lua\n"

local END, FALSE, TRUE, NUMBER, STRING, KNOWN, TABLE, AGENT, SQUAD = 0, 1, 2, 3, 4, 5, 6, 7, 8

local expect, is_count, is_table = saved_values.expect, tasks.is_count, saved_values.is_table
local double = ffi.new("double[1]")

---@class throng.Format1Decoder: throng.Decoded
---@field world throng.World
---@field bytes any
---@field size integer
---@field at integer

---@param decoder throng.Format1Decoder
---@param cause string
local function refuse(decoder, cause)
  error(("the snapshot is corrupt: scripts' data, before its byte %d: %s"):format(decoder.at, cause), 0)
end

---@param decoder throng.Format1Decoder
---@param size number
---@return any pointer
local function take(decoder, size)
  local at = decoder.at
  if not (size >= 0 and size % 1 == 0 and size <= decoder.size - at) then
    refuse(decoder, "a value runs past the end")
  end
  decoder.at = at + size
  return decoder.bytes + at
end

---@param decoder throng.Format1Decoder
---@return any
local function get(decoder)
  local tag = take(decoder, 1)[0]
  if tag == END then return nil end
  if tag == FALSE or tag == TRUE then return tag == TRUE end
  if tag > SQUAD then refuse(decoder, "there is no type of value " .. tag) end
  local node = tag == TABLE and {}
  if not node then
    -- LuaJIT takes some NaNs for pointers, so none is loaded.
    local bytes = take(decoder, 8)
    local is_special = bytes[7] % 128 == 127 and bytes[6] >= 240
    if is_special and ffi.string(bytes, 7) ~= "\0\0\0\0\0\0\240" then
      if tag == NUMBER then return 0 / 0 end
      refuse(decoder, "a count is no number")
    end
    ffi.copy(double, bytes, 8)
    local number = double[0]
    if tag == NUMBER then return number end
    if tag == STRING then return ffi.string(take(decoder, number), number) end
    if tag == KNOWN then return decoder.queue[number] or refuse(decoder, "a reference leads nowhere") end
    local sort = saved_values.objects[tag == AGENT and 1 or 2]
    if not (number >= 1 and number < sort.most_id and number % 1 == 0) then refuse(decoder, "an id is out of range") end
    node = sort.get(decoder.world, number)
  end
  decoder.queue[#decoder.queue + 1] = node
  return node
end

--- Raises if the bytes make no sense. The root is the first of the queue.
---@param world throng.World
---@param bytes any a pointer
---@param size integer
---@return throng.Decoded
function format1.decode(world, bytes, size)
  ---@type throng.Format1Decoder
  local decoder = { world = world, queue = { {} }, data = {}, bytes = bytes, size = size, at = 0 }
  for _, node in ipairs(decoder.queue) do
    if getmetatable(node) then
      decoder.data[node] = get(decoder)
    else
      local key = get(decoder)
      while key ~= nil do
        if key ~= key then refuse(decoder, "a key is not a number") end
        node[key] = get(decoder)
        key = get(decoder)
      end
    end
  end
  return decoder
end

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

local MOST_LEVELS, MOST_CHILDREN = saved_values.MOST_LEVELS, saved_values.MOST_CHILDREN

--- A running node keeps its children's states under `child` and under their numbers, with false for none.
---@param state any
---@param seen table<any, true>
---@param depth integer
---@return boolean
local function is_state(state, seen, depth)
  if not state then return true end
  if not is_table(state) or seen[state] or depth > MOST_LEVELS then return false end
  seen[state] = true
  for key, child in pairs(state) do
    if type(key) == "number" and (key > MOST_CHILDREN or not is_state(child, seen, depth + 1)) then return false end
  end
  return is_state(state.child, seen, depth + 1)
end

--- A tree goes on if it has the same nodes.
---@param plan throng.SavedScripts
---@param old table
---@param root? throng.Root
---@param name string for messages
---@param seen table<any, true> serials
---@return throng.SavedScript
local function read_script(plan, old, root, name, seen)
  local serial, list = old.serial, old.waits or {}
  expect(serial == nil or (is_count(serial) and serial <= plan.serial and not seen[serial]), "a behaviour")
  expect(old.state ~= false and is_state(old.state, {}, 1) and is_table(list), "a behaviour")
  seen[serial or old] = true
  local saved = { agent = old.agent, name = old.part, suspended = old.suspended and true, serial = serial, root = root }
  saved.restarts, saved.lost = serial ~= nil, not old.over
  if
    not (root and serial and (not root.behavior or old.shape == shape_of(root.behavior)))
    or old.failed
    or not (old.over or old.shape)
  then
    return saved
  end
  for _, wait in ipairs(list) do
    expect(is_table(wait) and waits.sort(wait.sort) and wait.script == serial and is_count(wait.serial), "a wait")
    local keys = { sort = true, script = true, serial = true, due = is_count(wait.due) }
    for _, key in ipairs(waits.sort(wait.sort).saved or {}) do
      keys[key] = true
    end
    for key in pairs(wait) do
      if not keys[key] then wait[key] = nil end
    end
  end
  local script = scripts.new(old.agent, root, name, serial)
  script.suspended, script.stopped, script.state = saved.suspended, old.over and true, old.state
  saved.script, script.ready = script, old.ready and true or false
  if script.ready then table.insert(plan.ready, serial) end
  saved_scripts.add_waits(plan, old.over and {} or list)
  return saved
end

--- Raises unless it can be put in place.
---@param world throng.World
---@param old any the root's `scripts`
---@return throng.SavedScripts
function format1.scripts(world, old)
  expect(
    is_table(old) and is_table(old.listed) and is_table(old.parts) and is_table(old.uses),
    "the list of behaviours"
  )
  local plan, seen =
    saved_scripts.new_plan({ serial = old.serial, ready = {}, woken = {}, departed = old.departed }, 0), {}
  plan.hears_uses = old.hears_uses
  for serial in pairs(old.listed) do
    if is_count(serial) then table.insert(plan.ready, serial) end
  end
  for _, list in ipairs { old.parts, old.uses } do
    for id, entry in pairs(list) do
      expect(is_table(entry) and objects.is_agent(entry.agent) and entry.agent.id == id, "a behaviour's agent")
    end
  end
  for i, id in ipairs(saved_values.sorted_numbers(old.parts)) do
    local entry, before = old.parts[id], world._assignments[id]
    expect(type(entry.part) == "string", "the name of a behaviour")
    local given = entry.part == roots.GIVEN and before and before.name == entry.part and before.script
    local root = world._behaviors[entry.part] or given and given.root or nil
    plan.assignments[i] = read_script(plan, entry, root, errors.describe(entry.part), seen)
  end
  -- Which goal each is using is known only once C's state is in place, so a tree takes its root then.
  for i, id in ipairs(saved_values.sorted_numbers(old.uses)) do
    local entry = old.uses[id]
    local saved = read_script(plan, entry, entry.shape and { name = "" } or nil, "", seen)
    plan.uses[i], saved.fits = saved, function(root) return shape_of(root.behavior) == entry.shape end
  end
  return plan
end

return format1
