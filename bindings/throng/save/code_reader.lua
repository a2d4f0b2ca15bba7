-- Reads what code_writer.lua has written, and notes what of it the scene no longer has. It runs no script.
local bytecode = require "throng.coroutines.bytecode"
local ffi = require "ffi"
local frames = require "throng.coroutines.frames"
local jit = require "jit"
local listeners = require "throng.scripting.listeners"
local new_table = require "table.new"
local permanents = require "throng.save.permanents"
local saved_roots = require "throng.save.saved_roots"
local saved_values = require "throng.save.saved_values"
local sites = require "throng.coroutines.sites"

local code_reader = {}

local expect = saved_values.expect
local PERMANENT, CLOSURE, INSTANCE, BUILT_IN, THREAD, UPVALUE, KNOWN_UPVALUE, PERMANENT_UPVALUE =
  unpack(saved_values.CODE_TAGS)
local _, MATCHER, WRAPPER = unpack(saved_values.BUILT_INS)

local position = ffi.new("union { double number; uint64_t bits; }") --[[@as any]] -- where a matcher has got to

--- In the queue, these stand for a node whose contents are not those of a plain table.
local Contents = {}

---@class throng.Decoder
---@field upvalues table<integer, throng.Upvalue> by number
---@field missing boolean something that was read since this was cleared has no counterpart in the scene
---@field incomplete table<any, true> the nodes that lead to such a thing
---@field holders table<integer, throng.SavedScript> by the number of a node; see `watch_for_sharing`
---@field instances table[] tables, each with the metatable that it is to have
---@field trees table[] the behaviours that must turn out to be trees
---@field threads table[] coroutines, each with the frames that it is to enter

--- A table has this metatable until it gets its own, so that no check takes it for a plain one.
local Unfinished = {}

--- Stands for what the scene no longer has.
local function absent() error("this is no longer in the scene", 2) end

---@param reader throng.Decoder
---@return function
local function note_missing(reader)
  reader.missing = true
  return absent
end

---@param reader throng.Decoder
---@param length integer
---@return any
local function get_permanent(reader, length)
  local root, path = saved_roots.get(reader).root, {}
  for i = 1, length do
    path[i] = reader:get()
    expect(path[i] ~= nil, "a path")
  end
  return reader:remember(root and root.fingerprint and permanents.find(root, path) or note_missing(reader))
end

---@param reader throng.Decoder
---@param count integer of its upvalues
---@return function
local function get_closure(reader, count)
  local enclosing, digest = reader:get(), reader:get()
  local outer = type(enclosing) == "function" and permanents.is_script(enclosing) and bytecode.of(enclosing)
  local code = outer and bytecode.find(outer, digest)
  local closure = code and code.upvalues == count and bytecode.new_closure(code, getfenv(enclosing))
    or note_missing(reader)
  return reader:remember(closure, setmetatable({ closure = closure, count = count }, Contents))
end

---@param reader throng.Decoder
---@return function
local function get_matcher(reader)
  local text, pattern = reader:get(), reader:get()
  position.bits = reader:count("a place in a string")
  expect(type(text) == "string" and type(pattern) == "string" and position.bits <= #text + 1, "a place in a string")
  local matcher = text:gmatch(pattern)
  debug.setupvalue(matcher, 3, position.number)
  return reader:remember(matcher)
end

---@param reader throng.Decoder
---@param sort integer
---@return function
local function get_built_in(reader, sort)
  if sort == MATCHER then return get_matcher(reader) end
  local subject = reader:get()
  if subject == absent then return reader:remember(absent) end
  expect(type(subject) == (sort == WRAPPER and "thread" or "number"), "a function")
  if sort ~= WRAPPER then return reader:remember(listeners.canceller(reader.world, subject)) end
  local wrapper = coroutine.wrap(next)
  debug.setupvalue(wrapper, 1, subject)
  return reader:remember(wrapper)
end

---@param reader throng.Decoder
---@param is_alive boolean
---@return thread
local function get_thread(reader, is_alive)
  local thread = coroutine.create(is_alive and frames.resume or type)
  if not is_alive then coroutine.resume(thread, thread) end
  return reader:remember(thread, is_alive and setmetatable({ thread = thread }, Contents) or nil)
end

local depth = 0 -- of values that are read as part of another

---@param reader throng.Decoder
---@param tag integer
---@param count integer
---@return any
local function get_code(reader, tag, count)
  if tag == INSTANCE then
    local instance = setmetatable({}, Unfinished)
    return reader:remember(instance, setmetatable({ instance = instance }, Contents))
  end
  if tag == THREAD then return get_thread(reader, count > 0) end
  expect(tag <= BUILT_IN and depth < 50, "a type of value")
  depth = depth + 1
  local value = tag == PERMANENT and get_permanent(reader, count)
    or tag == CLOSURE and get_closure(reader, count)
    or get_built_in(reader, count)
  depth = depth - 1
  return value
end

---@return function whose one upvalue is a new variable
local function new_variable(value)
  return function() return value end
end
jit.off(new_variable, true)

---@param reader throng.Decoder
---@param tag integer
---@param number integer
---@return throng.Upvalue
local function get_upvalue(reader, tag, number)
  if tag == KNOWN_UPVALUE then
    expect(reader.upvalues[number], "a variable")
    if reader.on_known then reader:on_known(number) end
    return reader.upvalues[number]
  end
  expect(tag == UPVALUE, "a variable")
  local upvalue = { users = { new_variable(), 1 }, number = reader.node_count + 1 }
  reader:remember(nil, setmetatable({ upvalue = upvalue }, Contents))
  reader.upvalues[reader.node_count] = upvalue
  return upvalue
end

---@param reader throng.Decoder
---@param closure function
---@param count integer
local function get_upvalues(reader, closure, count)
  for i = 1, count do
    local tag, number = reader:word()
    local holder, index
    if tag == PERMANENT_UPVALUE then
      holder = reader:get()
      index = permanents.upvalue_index(holder, reader:get())
    else
      local users = get_upvalue(reader, tag, number).users --[[@as any[] ]]
      holder, index = users[1], 1
      if closure ~= absent then
        users[#users + 1], users[#users + 2] = closure, i
      end
    end
    if not index then
      reader.missing, reader.incomplete[closure] = true, true
    elseif closure ~= absent then
      debug.upvaluejoin(closure, i, holder, index)
    end
  end
end

---@param reader throng.Decoder
---@param node any
---@return boolean
local function get_contents(reader, node)
  if getmetatable(node) ~= Contents then return false end
  if node.closure then
    get_upvalues(reader, node.closure, node.count)
  elseif node.thread then
    local list = code_reader.get_frames(reader)
    reader.incomplete[node.thread] = reader.missing or nil
    if not reader.missing then table.insert(reader.threads, { node.thread, list }) end
  elseif node.upvalue then
    debug.setupvalue(node.upvalue.users[1], 1, reader:get())
  else
    reader:get_items(node.instance)
    local metatable = reader:get()
    expect(
      metatable == absent or (type(metatable) == "table" and rawget(node.instance, "_world") == nil),
      "a metatable"
    )
    if metatable == absent then
      reader.incomplete[node.instance] = true
    else
      table.insert(reader.instances, { node.instance, metatable })
    end
  end
  return true
end

---@param reader throng.Decoder
function code_reader.begin(reader)
  reader.get_code, reader.get_code_contents, reader.upvalues, reader.instances = get_code, get_contents, {}, {}
  reader.threads, reader.trees, reader.holders, reader.past_scenes = {}, {}, {}, {}
  reader.missing, reader.incomplete, reader.roots, depth = false, { [absent] = true }, {}, 0
end

--- Tables get their metatables last, so that reading them runs no script, and coroutines go back to their yields.
---@param reader throng.Decoder
function code_reader.finish_all(reader)
  for _, pair in ipairs(reader.instances) do
    setmetatable(pair[1], pair[2])
  end
  for _, tree in ipairs(reader.trees) do
    expect(permanents.is_node(tree) or reader.incomplete[tree], "a tree")
  end
  for _, pair in ipairs(reader.threads) do
    coroutine.resume(pair[1], pair[2], coroutine.yield)
  end
end

---@param node any
---@param incomplete table<any, true>
---@return boolean
local function holds_any(node, incomplete)
  for key, value in next, type(node) == "table" and node or {} do
    if incomplete[key] or incomplete[value] then return true end
  end
  for i = 1, type(node) == "function" and debug.getinfo(node, "u").nups or 0 do
    if incomplete[select(2, debug.getupvalue(node, i)) or false] then return true end
  end
  return false
end

---@param reader throng.Decoder
---@param number integer
local function on_known(reader, number)
  if reader.incomplete[reader.nodes[number] or reader.upvalues[number]] then note_missing(reader) end
  if reader.holders[number] then reader.holders[number].shares = true end
end

--- Marks a script whose frames have variables that closures share, once anything else refers to what it holds.
---@param reader throng.Decoder
---@param first integer the number of its first node
---@param saved throng.SavedScript
function code_reader.watch_for_sharing(reader, first, saved)
  for number = first, reader.node_count do
    reader.holders[number] = saved
  end
  reader.on_known = on_known
end

--- Ends the reading of one script. If the scene lacks some of what it holds, others that share that will lack it too.
---@param reader throng.Decoder
---@param first integer the number of its first node
---@return boolean whole
function code_reader.finish(reader, first)
  reader:drain()
  if not reader.missing then return true end
  for number = reader.node_count, first, -1 do
    local upvalue = reader.upvalues[number]
    local node = upvalue or reader.nodes[number]
    if holds_any(upvalue and upvalue.users[1] or node, reader.incomplete) then reader.incomplete[node] = true end
  end
  reader.missing, reader.on_known = false, on_known
  return false
end

---@param reader throng.Decoder
---@return throng.Frame
---@return number oldest the lowest number of a variable in it that closures may share
local function get_frame(reader)
  local callee, pc = reader:get(), reader:count("a place in a function")
  expect(type(callee) == "function", "a call")
  local code, site = pc > 0 and bytecode.of(callee), false ---@type throng.Code|false, throng.Site|false
  if pc > 0 and reader:get() == (code and code.digest) and code and permanents.is_script(callee) then
    site = code.sites[pc] or sites.at(code, pc)
    expect(site, "a place in a function")
  elseif pc > 0 then
    note_missing(reader)
  end
  local count = reader:count("a call")
  local fits = not site or count == #site.slots or (count > #site.slots and site.code.has_varargs)
  expect(fits and count < frames.MOST_VALUES, "a call")
  local frame, oldest = new_table(count + 1, 3), math.huge
  frame.callee, frame.site, frame.count = callee, site, count
  for place = 1, count do
    local tag, number = reader:word()
    local is_upvalue, wanted = tag == UPVALUE or tag == KNOWN_UPVALUE, site and site.types[place]
    if is_upvalue then
      frame[place] = get_upvalue(reader, tag, number)
      oldest = math.min(oldest, frame[place].number)
    else
      frame[place] = reader:value(tag, number)
    end
    expect(pc > 0 and not site or is_upvalue == (site and site.is_captured[place] or false), "a variable")
    expect(not wanted or (type(frame[place]) == wanted and not is_upvalue), "a loop or a table under way")
  end
  return frame, oldest
end

---@param reader throng.Decoder
---@return throng.Frame[]
---@return number oldest the lowest number of a variable in them that closures may share
function code_reader.get_frames(reader)
  local list, oldest = {}, math.huge
  for i = 1, reader:count("the calls of a script") do
    local frame, number = get_frame(reader)
    expect(i == 1 or reader.missing or not frames.is_call_to_repeat(frame), "a call")
    list[i], oldest = frame, math.min(oldest, number)
  end
  return list, oldest
end

return code_reader
