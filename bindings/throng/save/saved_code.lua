-- What scripts hold beside plain data, in a snapshot: permanents by their paths, closures and the variables that they
-- share, tables with metatables, coroutines, and the frames of calls.
local bytecode = require "throng.coroutines.bytecode"
local core = require "throng.ffi.core"
local ffi = require "ffi"
local frames = require "throng.coroutines.frames"
local jit = require "jit"
local listeners = require "throng.scripting.listeners"
local new_table = require "table.new"
local permanents = require "throng.save.permanents"
local roots = require "throng.scripting.roots"
local saved_roots = require "throng.save.saved_roots"
local saved_values = require "throng.save.saved_values"
local sites = require "throng.coroutines.sites"
local stacks = require "throng.coroutines.stacks"
local util = require "jit.util"

local saved_code = {}

local CODE, expect = saved_values.CODE, saved_values.expect
local PERMANENT, CLOSURE, INSTANCE, BUILT_IN, THREAD = CODE, CODE + 1, CODE + 2, CODE + 3, CODE + 4
local UPVALUE, KNOWN_UPVALUE, PERMANENT_UPVALUE = CODE + 5, CODE + 6, CODE + 7
local CANCELLER, MATCHER, WRAPPER = 0, 1, 2 -- what `world:on`, `string.gmatch` and `coroutine.wrap` return
local MOST_VALUES = 7000 -- in a frame; a call takes 8,000

local MATCHER_ID, WRAPPER_ID = util.funcinfo((""):gmatch("")).ffid, util.funcinfo(coroutine.wrap(next)).ffid
local position = ffi.new("union { double number; uint64_t bits; }") --[[@as any]] -- where a matcher has got to

--- In the queue, these stand for a node whose contents are not those of a plain table.
local Contents = {}

-- ---- Writing ----

---@class throng.Encoder
---@field root? throng.Root of the script that is being written
---@field enclosing table<throng.Code, function>
---@field of_host table<throng.Code, boolean?> whether that is one of the host's functions

--- Tries the script's own root, its scene as it was and as it is, and the library.
---@generic T
---@param writer throng.Encoder
---@param look fun(root: throng.Root, subject: any, with_hosts?: boolean): T?
---@param subject any
---@param with_hosts? boolean
---@return T?
---@return throng.Root?
local function search(writer, look, subject, with_hosts)
  local own, scene = writer.root, writer.world._roots[roots.SCENE]
  for _, root in ipairs { own or scene, own and own.scene or scene, scene } do
    local found = look(root, subject, with_hosts)
    if found then return found, root end
  end
  if look == permanents.path then return look(permanents.library, subject), permanents.library end
end

---@param writer throng.Encoder
---@param value any
---@param with_hosts? boolean
---@return boolean
local function put_permanent(writer, value, with_hosts)
  local path, root = search(writer, permanents.path, value, with_hosts)
  if not (path and root) then return false end
  writer:word(PERMANENT, #path)
  if not writer.hashing then saved_roots.put(writer, root) end
  for _, key in ipairs(path) do
    writer:put(key)
  end
  writer:remember(value)
  return true
end

---@param writer throng.Encoder
---@param closure function
---@param with_hosts? boolean
---@return boolean
local function put_closure(writer, closure, with_hosts)
  local code = bytecode.of(closure)
  if code and not writer.enclosing[code] then
    writer.enclosing[code], writer.of_host[code] = search(writer, permanents.enclosing, code, with_hosts), with_hosts
  end
  local enclosing = writer.enclosing[code]
  if not (code and enclosing) then return false end
  writer:word(CLOSURE, code.upvalues)
  if not writer.hashing then writer:put(enclosing) end
  writer:put(code.digest)
  writer:remember(closure, closure)
  return true
end

---@param writer throng.Encoder
---@param closure function
---@return boolean
local function put_function(writer, closure)
  local id = not bytecode.of(closure) and util.funcinfo(closure).ffid
  if listeners.cancelled_by[closure] then
    writer:word(BUILT_IN, CANCELLER)
    writer:put(listeners.cancelled_by[closure])
  elseif id == WRAPPER_ID then
    writer:word(BUILT_IN, WRAPPER)
    writer:put((select(2, debug.getupvalue(closure, 1))))
  elseif id == MATCHER_ID then
    writer:word(BUILT_IN, MATCHER)
    writer:put((select(2, debug.getupvalue(closure, 1))))
    writer:put((select(2, debug.getupvalue(closure, 2))))
    position.number = select(2, debug.getupvalue(closure, 3))
    writer:put(tonumber(position.bits))
  else
    if put_closure(writer, closure) or put_permanent(writer, closure, true) then return true end
    if put_closure(writer, closure, true) then return true end
    local info = debug.getinfo(closure, "S")
    local place = info.linedefined > 0 and (" (%s:%d)"):format(info.short_src, info.linedefined) or ""
    writer:refuse(("a function%s that the scene's code does not lead to"):format(place))
    return true
  end
  writer:remember(closure)
  return true
end

--- One that a script has made, as an iterator perhaps. Until one has begun, nothing shows its function.
---@param writer throng.Encoder
---@param thread thread
---@return true
local function put_thread(writer, thread)
  local status = coroutine.status(thread)
  local list = status == "suspended" and debug.getinfo(thread, 0, "") and frames.capture(thread, stacks.address(thread))
  if status == "dead" or type(list) == "table" then
    writer:word(THREAD, list and 1 or 0)
    writer:remember(thread, list and setmetatable({ frames = list }, Contents) or nil)
  else
    writer:refuse(status == "suspended" and not list and "a coroutine that has not begun" or "a coroutine")
  end
  return true
end

---@param writer throng.Encoder
---@param value any
---@return boolean
local function put_code(writer, value)
  if put_permanent(writer, value) then return true end
  if type(value) == "function" then return put_function(writer, value) end
  if type(value) == "thread" then return put_thread(writer, value) end
  if type(value) ~= "table" then return false end
  local metatable = debug.getmetatable(value)
  if permanents.holds_script(value) and put_permanent(writer, value, true) then return true end
  if not metatable then return false end
  if metatable == core.World or rawget(value, "_world") then
    writer:refuse("an object of throng's that no snapshot holds")
  else
    writer:word(INSTANCE, 0)
    writer:remember(value, setmetatable({ instance = value }, Contents))
  end
  return true
end

---@param writer throng.Encoder
---@param id? number
---@param value any
local function put_upvalue(writer, id, value)
  if id and writer.numbers[id] then return writer:word(KNOWN_UPVALUE, writer.numbers[id]) end
  local contents = setmetatable({ value = value }, Contents)
  writer:word(UPVALUE, 0)
  writer:remember(id or contents, contents)
end

---@param writer throng.Encoder
---@param closure function
local function put_upvalues(writer, closure)
  local code = bytecode.of(closure) --[[@as throng.Code]]
  for i = 1, code.upvalues do
    local id = stacks.upvalue_id(closure, i)
    local permanent = not writer.numbers[id] and search(writer, permanents.upvalue, id, writer.of_host[code])
    if permanent then
      writer:word(PERMANENT_UPVALUE, 0)
      if not writer.hashing then writer:put(permanent[1]) end
      writer:put(permanent[2])
    else
      put_upvalue(writer, id, (select(2, debug.getupvalue(closure, i))))
    end
  end
end

---@param writer throng.Encoder
---@param node any
---@return boolean
local function put_contents(writer, node)
  if type(node) == "function" then
    put_upvalues(writer, node)
  elseif getmetatable(node) ~= Contents then
    return false
  elseif node.frames then
    saved_code.put_frames(writer, node.frames)
  elseif node.instance then
    local metatable = debug.getmetatable(node.instance)
    writer:put_items(node.instance)
    if writer.numbers[metatable] or not put_permanent(writer, metatable, true) then writer:put(metatable) end
  else
    writer:put(node.value)
  end
  return true
end

--- From here on the writer takes more than plain data.
---@param writer throng.Encoder
function saved_code.begin_writing(writer)
  writer.put_code, writer.put_code_contents, writer.enclosing, writer.of_host = put_code, put_contents, {}, {}
end

---@param writer throng.Encoder
---@param list throng.Frame[]
function saved_code.put_frames(writer, list)
  writer:number(#list)
  for i = 1, #list do
    local frame = list[i]
    local site = frame.site
    for loop = 1, site and #site.iterators or 0 do
      frames.list_keys_left(frame, site.iterators[loop])
    end
    if frame.count >= MOST_VALUES then writer:refuse("a call with too many arguments") end
    writer:put(frame.callee)
    writer:number(site and site.pc or 0)
    if site and not writer.hashing then writer:put(site.code.digest) end
    writer:number(frame.count)
    for place = 1, frame.count do
      local value = frame[place]
      if not (site and site.is_captured[place]) then
        writer:put(value)
      elseif value.users then
        put_upvalue(writer, stacks.upvalue_id(value.users[1], 1), value.users[1]())
      else
        put_upvalue(writer, value.id, value.value)
      end
    end
  end
end

-- ---- Reading ----

---@class throng.Decoder
---@field upvalues table<integer, throng.Upvalue> by number
---@field missing boolean something that was read since this was cleared has no counterpart in the scene
---@field incomplete table<any, true> the nodes that lead to such a thing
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
    if reader.incomplete[reader.upvalues[number]] then note_missing(reader) end
    return reader.upvalues[number]
  end
  expect(tag == UPVALUE, "a variable")
  local upvalue = { users = { new_variable(), 1 } }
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
    local list = saved_code.get_frames(reader)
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
function saved_code.begin_reading(reader)
  reader.get_code, reader.get_code_contents, reader.upvalues, reader.instances = get_code, get_contents, {}, {}
  reader.threads, reader.trees = {}, {}
  reader.missing, reader.incomplete, reader.roots, depth = false, { [absent] = true }, {}, 0
end

--- Tables get their metatables last, so that reading them runs no script, and coroutines go back to their yields.
---@param reader throng.Decoder
function saved_code.end_reading(reader)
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
  if reader.incomplete[reader.nodes[number]] then note_missing(reader) end
end

--- Ends the reading of one script. If the scene lacks some of what it holds, others that share that will lack it too.
---@param reader throng.Decoder
---@param first integer the number of its first node
---@return boolean whole
function saved_code.finish(reader, first)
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
---@return boolean shares whether closures may share its variables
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
  expect(
    count < MOST_VALUES and (not site or count == #site.slots or (count > #site.slots and site.code.has_varargs)),
    "a call"
  )
  local frame = new_table(count + 1, 3)
  frame.callee, frame.site, frame.count = callee, site, count
  for place = 1, count do
    local tag, number = reader:word()
    local is_upvalue, wanted = tag == UPVALUE or tag == KNOWN_UPVALUE, site and site.types[place]
    if is_upvalue then
      frame[place] = get_upvalue(reader, tag, number)
    else
      frame[place] = reader:value(tag, number)
    end
    expect(pc > 0 and not site or is_upvalue == (site and site.is_captured[place] or false), "a variable")
    expect(not wanted or (type(frame[place]) == wanted and not is_upvalue), "a loop or a table under way")
  end
  return frame, site and site.captured[1] ~= nil
end

---@param reader throng.Decoder
---@return throng.Frame[]
---@return boolean shares whether closures may share their variables
function saved_code.get_frames(reader)
  local list, any_shares = {}, false
  for i = 1, reader:count("the calls of a script") do
    local frame, shares = get_frame(reader)
    expect(i == 1 or reader.missing or not frames.is_call_to_repeat(frame), "a call")
    list[i], any_shares = frame, any_shares or shares
  end
  return list, any_shares
end

return saved_code
