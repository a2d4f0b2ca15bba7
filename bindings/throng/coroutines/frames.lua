-- Takes the calls that a script is inside as data, and enters them again.
--
-- Each function is entered by a copy of its own bytecode, which takes its slots as arguments and begins with the call
-- that it was in. Nothing of a snapshot becomes code.
local bytecode = require "throng.coroutines.bytecode"
local errors = require "throng.checks.errors"
local jit = require "jit"
local new_table = require "table.new"
local sites = require "throng.coroutines.sites"
local stacks = require "throng.coroutines.stacks"
local util = require "jit.util"

local getinfo, getlocal = debug.getinfo, debug.getlocal

local frames = {}

frames.MOST_VALUES = 7000 -- in a frame; a call takes 8,000

--- A call that has not returned. It lists the values of its site's slots, and then its varargs. Without a site it is
--- `pcall`, or `xpcall` with its handler, or else a call to make again with these arguments.
---@class throng.Frame
---@field callee function
---@field site throng.Site|false
---@field count integer of values
---@field [integer] any a throng.Upvalue for each slot that closures may share

--- A variable that closures share. One that was captured has `id` and `value`, and one that was read has the rest.
---@class throng.Upvalue
---@field id? number
---@field value? any
---@field number? integer in the snapshot
---@field users? any[] a closure and the index of its upvalue, for each. The first closure returns the value

--- Where a `pairs` loop stands, as data: a table that is built again has another order.
---@class throng.KeysLeft
---@field [1] table
---@field [integer] any the keys that are left, the next one last

---@param left throng.KeysLeft
---@return any key
---@return any value
function frames.next_left(left)
  while #left > 1 do
    local key = table.remove(left)
    local value = rawget(left[1], key)
    if value ~= nil then return key, value end
  end
end

--- `next` also takes the control value that LuaJIT keeps in a loop over `pairs`, which is no key.
---@param frame throng.Frame
---@param place integer of the loop's iterator
function frames.list_keys_left(frame, place)
  if (frame[place] ~= next and frame[place] ~= frames.next_left) or type(frame[place + 1]) ~= "table" then return end
  local items, keys = frame[place + 1], {}
  if frame[place] == next then
    local key = next(items, frame[place + 2])
    while key ~= nil do
      keys[#keys + 1], key = key, next(items, key)
    end
  elseif type(rawget(items, 1)) == "table" then
    for i = #items, 2, -1 do
      if rawget(items[1], items[i]) ~= nil then keys[#keys + 1] = items[i] end
    end
    items = items[1]
  else
    return
  end
  local left = { items }
  for i = #keys, 1, -1 do
    left[#left + 1] = keys[i]
  end
  frame[place], frame[place + 1], frame[place + 2] = frames.next_left, left, nil
end

-- ---- Capturing ----

--- A copy's last upvalue is its original. Kept here, an original that closes over the world would keep both for ever.
---@type table<function, throng.Site> where each copy starts
local starts = setmetatable({}, { __mode = "k" })

---@class throng.Code
---@field is_own? boolean it is the binding's

---@param callee function
---@return boolean
local function is_own(callee)
  local code = not starts[callee] and bytecode.of(callee)
  if code and code.is_own == nil then code.is_own = errors.is_own(getinfo(callee, "S").source) end
  return code and code.is_own or false
end
frames.is_own = is_own

---@param thread? thread
---@param level integer for the running one, as its caller counts
---@param index integer
---@return string? name
---@return any value
local function local_at(thread, level, index)
  if thread then return getlocal(thread, level, index) end
  local name, value = getlocal(level + 1, index)
  return name, value
end

---@param cursor throng.Cursor
---@param thread? thread
---@param level integer for the running one, as this function counts
---@param callee function
---@param address number
---@return throng.Frame?
local function take_frame(cursor, thread, level, callee, address)
  if callee == pcall then return { callee = callee, site = false, count = 0 } end
  if callee == xpcall then
    return { select(2, local_at(thread, level, 1)), callee = callee, site = false, count = 1 }
  end
  local start, pc = starts[callee], address > 0 and stacks.instruction(cursor, address)
  local site = start and pc <= bytecode.PROLOGUE and start ---@type throng.Site|false
  if start then
    callee, pc = select(2, debug.getupvalue(callee, start.code.upvalues + 1)), pc - bytecode.PROLOGUE
  end
  local code = pc and bytecode.of(callee)
  site = site or (code and (code.sites[pc] or sites.at(code, pc)))
  if not site then return nil end
  local slots = site.slots
  local frame = new_table(#slots + 1, 3)
  frame.callee, frame.site, frame.count = callee, site, #slots
  for place = 1, #slots do
    local _, value = local_at(thread, level, slots[place] + 1)
    frame[place] = site.is_captured[place] and { id = stacks.open_upvalue(cursor, slots[place]), value = value }
      or value
  end
  while site.code.has_varargs do
    local name, value = local_at(thread, level, #slots - frame.count - 1)
    if not name then break end
    frame.count = frame.count + 1
    frame[frame.count] = value
  end
  return frame
end

---@param thread? thread
---@param level integer
---@param callee function
---@return string
local function obstacle(thread, level, callee)
  local info = thread and getinfo(thread, level, "Sl") or getinfo(level + 1, "Sl")
  if bytecode.of(callee) then return errors.place(info) .. "it is inside a metamethod" end
  return "it is inside a function that is written in C"
end

--- Calls a script, and marks on the stack where its frames begin.
---@param script function
---@return any
function frames.call(script, ...)
  local result = script(...)
  return result
end

--- The frames of one script, the innermost first, or else why they cannot be resumed.
---@alias throng.Frames throng.Frame[]|string

---@param thread thread
---@param level integer
---@return throng.Frame
local function call_to_repeat(thread, level)
  local info = getinfo(thread, level, "fu")
  local frame = { callee = info.func, site = false, count = info.nparams }
  for i = 1, frame.count do
    frame[i] = select(2, getlocal(thread, level, i))
  end
  return frame
end

local cursor = { anchor = 0, upvalues = 0, bottom = 0, offset = 0 }

---@type table<number, function> by address, since `debug.getinfo` makes a large table
local callees = setmetatable({}, { __mode = "v" })

--- The function at the cursor, unless that has gone past the bottom of the running stack.
---@param thread? thread
---@param level integer for the running one, as its caller counts
---@return function?
local function callee_at(thread, level)
  if not thread then
    local info = getinfo(level + 1, "f")
    return info and info.func
  end
  local address = stacks.callee_address(cursor)
  local callee = callees[address] or getinfo(thread, level, "f").func
  callees[address] = callee
  return callee
end

--- Goes down to the next `frames.call`, or to the bottom, past the binding's frames that the script has called.
---@param thread? thread
---@param level integer of the cursor; on the running stack, as this function counts
---@param again? boolean begin with that call into the binding
---@return throng.Frames
---@return integer? level unless it is at the bottom
local function take_script(thread, level, again)
  local list, reason, called_at = {}, nil, nil
  while true do
    local address = stacks.go_down(cursor)
    level = level + 1
    local callee = address and callee_at(thread, level)
    if not callee or callee == frames.call then
      if again and called_at then
        table.insert(list, 1, call_to_repeat(thread --[[@as thread]], called_at))
      end
      return reason or list, callee and level or nil
    end
    local within = thread and level or level + 1
    if not is_own(callee) then
      local frame = take_frame(cursor, thread, within, callee, address --[[@as number]])
      list[#list + 1], reason = frame, reason or not frame and obstacle(thread, within, callee) or nil
    else
      called_at = level
      for i = #list, 1, -1 do
        if list[i].site then reason = reason or "it is inside a function that throng has called" end
        list[i] = nil
      end
    end
  end
end

local UNREADABLE = "this LuaJIT was built without 64-bit references"

--- Those of a coroutine that waits.
---@param thread thread
---@param address number see `stacks.address`
---@param again? boolean its call into the binding has yet to do anything, and is to be made again
---@return throng.Frames
function frames.capture(thread, address, again)
  if not stacks.readable then return UNREADABLE end
  stacks.seek_coroutine(cursor, address)
  return (take_script(thread, 0, again))
end

--- Adds those of each script that is on a stack, the innermost first, until the list has so many.
---@param scripts throng.Frames[]
---@param count integer
---@param thread? thread that is suspended, or else the running one
function frames.capture_all(scripts, count, thread)
  local level = stacks.readable and (thread and 0 or 2) or nil ---@type integer?
  if level and thread then stacks.seek_coroutine(cursor, stacks.address(thread)) end
  if level and not thread then stacks.seek_running(cursor, function() return scripts end) end
  while #scripts < count do
    local list = stacks.readable and "it is inside a coroutine of its own" or UNREADABLE ---@type throng.Frames
    if level then
      list, level = take_script(thread, level)
    end
    scripts[#scripts + 1] = list
  end
end
jit.off(frames.capture_all)

-- ---- Entering ----

---@type table<function, table<throng.Site, function>>
local copies = setmetatable({}, { __mode = "k" })
local WEAK_VALUES, NO_COPIES = { __mode = "v" }, {}

---@param callee function
---@param site throng.Site
---@return function
local function copy_of(callee, site)
  copies[callee] = copies[callee] or setmetatable({}, WEAK_VALUES)
  local copy = copies[callee][site]
  if copy then return copy end
  site.make_copy = site.make_copy or bytecode.maker(site.code, bytecode.starting_at(site.code, site.pc, site.captured))
  copy = setfenv(site.make_copy(), getfenv(callee))
  for i = 1, site.code.upvalues do
    debug.upvaluejoin(copy, i, callee, i)
  end
  debug.setupvalue(copy, site.code.upvalues + 1, callee)
  copies[callee][site], starts[copy] = copy, site
  return copy
end

--- Has closures share the frame's slots, and so the copies by which some have been entered already.
---@param frame throng.Frame
---@param captor function whose upvalues they are
local function join_upvalues(frame, captor)
  local index = 0
  for place = 1, #frame.site.slots do
    if frame.site.is_captured[place] then
      index = index + 1
      local users = frame[place].users
      for i = 1, #users, 2 do
        debug.upvaluejoin(users[i], users[i + 1], captor, index)
        for _, copy in pairs(copies[users[i]] or NO_COPIES) do
          debug.upvaluejoin(copy, users[i + 1], captor, index)
        end
      end
    end
  end
end

--- Every call here is a tail call, so the stack ends up as it was.
---@param list throng.Frame[]
---@param index integer
---@param innermost fun(): ...
---@return any ...
local function enter(list, index, innermost)
  local frame = list[index]
  if not frame or (index == 1 and frames.is_call_to_repeat(frame)) then return innermost() end
  local site = frame.site
  local function inner(captor)
    if site then join_upvalues(frame, captor) end
    return enter(list, index - 1, innermost)
  end
  if not site then return frame.callee(inner, frame[1]) end
  local arguments, count = {}, site.base + 1
  for place, slot in ipairs(site.slots) do
    local value = frame[place]
    if site.is_captured[place] then value = value.users[1]() end
    -- Where LuaJIT has integers, as on ARM, a loop's three numbers must be of one type. A quotient is a double.
    if site.types[place] == "number" then value = value / 1 end
    arguments[slot + 1] = value
  end
  arguments[count] = inner
  for place = #site.slots + 1, frame.count do
    count = count + 1
    arguments[count] = frame[place]
  end
  return copy_of(frame.callee, site)(unpack(arguments, 1, count))
end
jit.off(enter, true)

---@param frame? throng.Frame
---@return boolean
function frames.is_call_to_repeat(frame)
  return frame ~= nil and not frame.site and frame.callee ~= pcall and frame.callee ~= xpcall
end

--- Where they stand, as in "town.lua:12, called from town.lua:30".
---@param list throng.Frame[]
---@return string
function frames.places(list)
  local places = {}
  for _, frame in ipairs(list) do
    local info = frame.site and util.funcinfo(frame.callee, frame.site.pc)
    if info and #places < 8 then
      places[#places + 1] = ("%s:%d"):format(info.source:gsub("^[@=]", ""), info.currentline)
    end
  end
  return table.concat(places, ", called from ")
end

--- What a call returns that has one result or none.
---@param result any
---@return any ...
function frames.results(result)
  if result ~= nil then return result end
end

--- Enters the frames, and then calls a function in place of the call that the innermost was in.
---@param list throng.Frame[]
---@param innermost fun(): ...
---@return any ... what the outermost returns
function frames.resume(list, innermost) return enter(list, #list, innermost) end

return frames
