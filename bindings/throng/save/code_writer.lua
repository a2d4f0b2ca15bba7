-- Writes what scripts hold beside plain data: permanents by their paths, closures and the variables that they share,
-- tables with metatables, coroutines, and the frames of calls.
local bytecode = require "throng.coroutines.bytecode"
local core = require "throng.ffi.core"
local ffi = require "ffi"
local frames = require "throng.coroutines.frames"
local listeners = require "throng.scripting.listeners"
local permanents = require "throng.save.permanents"
local roots = require "throng.scripting.roots"
local saved_roots = require "throng.save.saved_roots"
local saved_values = require "throng.save.saved_values"
local stacks = require "throng.coroutines.stacks"
local util = require "jit.util"

local code_writer = {}

local PERMANENT, CLOSURE, INSTANCE, BUILT_IN, THREAD, UPVALUE, KNOWN_UPVALUE, PERMANENT_UPVALUE =
  unpack(saved_values.CODE_TAGS)
local CANCELLER, MATCHER, WRAPPER = unpack(saved_values.BUILT_INS)

local MATCHER_ID, WRAPPER_ID = util.funcinfo((""):gmatch("")).ffid, util.funcinfo(coroutine.wrap(next)).ffid
local position = ffi.new("union { double number; uint64_t bits; }") --[[@as any]] -- where a matcher has got to

--- In the queue, these stand for a node whose contents are not those of a plain table.
local Contents = {}

---@class throng.Encoder
---@field root? throng.Root of the script that is being written
---@field enclosing table<throng.Code, function>
---@field paths table<any, table<any, any[]>> of the permanents that have been hashed, by root and value
---@field of_host table<throng.Code, boolean?> whether that is one of the host's functions

--- Tries the script's own root, its scene as it was and as it is, those that a restore has drawn on, and the library.
---@generic T
---@param writer throng.Encoder
---@param look fun(root: throng.Root, subject: any, with_hosts?: boolean): T?
---@param subject any
---@param with_hosts? boolean
---@return T?
---@return throng.Root?
local function search(writer, look, subject, with_hosts)
  local own, scene = writer.root, writer.world._roots[roots.SCENE]
  local root = own or scene ---@type throng.Root|false
  while root do
    local found = look(root, subject, with_hosts)
    if found then return found, root end
    root = root.scene or root ~= scene and scene
  end
  for _, past in ipairs(writer.world._restored_scenes) do
    local found = look(past, subject, with_hosts)
    if found then return found, past end
  end
  if look == permanents.path then return look(permanents.library, subject), permanents.library end
end

---@param writer throng.Encoder
---@return table<any, any[]>
local function paths_of(writer)
  local root = writer.root or writer
  writer.paths[root] = writer.paths[root] or {}
  return writer.paths[root]
end

--- The hash has a permanent's path each time. After a reload a script still has the old scene's, and after a restore
--- the new one's, so which scripts share one is no part of the state.
---@param writer throng.Encoder
---@param value any
---@return boolean known
local function put_hashed_path(writer, value)
  local path = paths_of(writer)[value]
  if not path then return false end
  writer:word(PERMANENT, #path)
  for i = 1, #path do
    writer:put(path[i])
  end
  return true
end

---@param writer throng.Encoder
---@param value any
---@param with_hosts? boolean
---@return boolean
local function put_permanent(writer, value, with_hosts)
  local path, root = search(writer, permanents.path, value, with_hosts)
  if not (path and root) then return false end
  if writer.hashing then
    paths_of(writer)[value] = path
    return put_hashed_path(writer, value)
  end
  writer:word(PERMANENT, #path)
  saved_roots.put(writer, root)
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
  if (writer.hashing and put_hashed_path(writer, value)) or put_permanent(writer, value) then return true end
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
    code_writer.put_frames(writer, node.frames)
  elseif node.instance then
    local metatable = debug.getmetatable(node.instance)
    writer:put_items(node.instance)
    if writer.hashing and put_hashed_path(writer, metatable) then return true end
    if writer.numbers[metatable] or not put_permanent(writer, metatable, true) then writer:put(metatable) end
  else
    writer:put(node.value)
  end
  return true
end

--- From here on the writer takes more than plain data.
---@param writer throng.Encoder
function code_writer.begin(writer)
  writer.put_code, writer.put_code_contents = put_code, put_contents
  writer.enclosing, writer.of_host, writer.paths = {}, {}, {}
end

---@param writer throng.Encoder
---@param list throng.Frame[]
function code_writer.put_frames(writer, list)
  writer:number(#list)
  for i = 1, #list do
    local frame = list[i]
    local site = frame.site
    if site and site.iterators[1] then
      for _, place in ipairs(site.iterators) do
        frames.list_keys_left(frame, place)
      end
    end
    if frame.count >= frames.MOST_VALUES then writer:refuse("a call with too many arguments") end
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

return code_writer
