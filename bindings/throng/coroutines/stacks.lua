-- Reads, from LuaJIT's own memory, the two things that `debug` does not tell: at which instruction each function on a
-- stack stands, and which upvalues are open on it. It writes nothing there.
--
-- The offsets are those of LuaJIT 2.1 with 64-bit references; see lj_obj.h and lj_frame.h. A stack may move at any
-- allocation, so each read starts again from the pointer to it.
local bit = require "bit"
local ffi = require "ffi"

local stacks = {}

stacks.readable = ffi.abi("gc64") and ffi.abi("le")

-- Bytes into a lua_State, a GCupval and a GCfunc.
local BASE, BOTTOM, OPEN_UPVALUES = 32, 56, 64
local NEXT, VALUE = 0, 32
local INSTRUCTIONS = 32
local SLOT, FRAME = 8, 16 -- bytes; a frame begins with its function and its link
local CONTINUATION, VARARG = 2, 3 -- sorts of link

-- Indexing these makes no object, even in the interpreter.
local words, bytes = ffi.cast("const uint32_t *", 0), ffi.cast("const uint8_t *", 0)
local address_type = ffi.typeof("uintptr_t")

--- Without the tag that a value has in its upper 17 bits.
---@param address number
---@return number
local function pointer_at(address) return words[address / 4] + bit.band(words[address / 4 + 1], 0x7fff) * 2 ^ 32 end

--- The same for all closures that share that upvalue.
---@param closure function
---@param index integer
---@return number
function stacks.upvalue_id(closure, index)
  return tonumber(ffi.cast(address_type, debug.upvalueid(closure, index))) --[[@as number]]
end

--- A place on a stack, from which to go down it.
---@class throng.Cursor
---@field anchor number the address of a pointer into the stack
---@field upvalues number the address of a pointer to the topmost open upvalue
---@field bottom? number the address of a pointer to the stack's start
---@field offset integer bytes from the anchor to the first slot of the function in hand

--- Puts the cursor on the innermost function of a coroutine that is not running.
---@param cursor throng.Cursor
---@param address number of the coroutine
function stacks.seek_coroutine(cursor, address)
  cursor.anchor, cursor.upvalues, cursor.offset = address + BASE, address + OPEN_UPVALUES, 0
  cursor.bottom = address + BOTTOM
end

--- Puts it on a running function, whose first slot is the closure's one upvalue.
---@param cursor throng.Cursor
---@param closure function
function stacks.seek_running(cursor, closure)
  local upvalue = stacks.upvalue_id(closure, 1)
  cursor.anchor, cursor.upvalues, cursor.offset, cursor.bottom = upvalue + VALUE, upvalue + NEXT, 0, nil
end

---@param thread thread
---@return number
function stacks.address(thread)
  return tonumber(("%p"):format(thread)) --[[@as number]]
end

--- Moves to the caller, as the next level of `debug.getinfo` does. On a running stack there must be one.
---@param cursor throng.Cursor
---@return number? address of the instruction that the caller goes on at, or 0 unless it is Lua; nil at the bottom
function stacks.go_down(cursor)
  local anchor, offset = cursor.anchor, cursor.offset
  local link = pointer_at(pointer_at(anchor) + offset - SLOT)
  if link % 8 == VARARG then
    offset = offset - (link - VARARG)
    link = pointer_at(pointer_at(anchor) + offset - SLOT)
  end
  local sort, address = link % 8, 0
  if sort % 4 == 0 then
    address, cursor.offset = link, offset - FRAME - SLOT * bytes[link - 3]
  else
    if sort == CONTINUATION then address = pointer_at(pointer_at(anchor) + offset - FRAME - SLOT) end
    cursor.offset = offset - (link - sort)
  end
  if cursor.bottom and pointer_at(anchor) + cursor.offset <= pointer_at(cursor.bottom) + FRAME then return nil end
  return address
end

--- That of the function in hand.
---@param cursor throng.Cursor
---@return number
function stacks.callee_address(cursor) return pointer_at(pointer_at(cursor.anchor) + cursor.offset - FRAME) end

--- The number of the instruction before that address, in the Lua function in hand.
---@param cursor throng.Cursor
---@param address number
---@return integer
function stacks.instruction(cursor, address)
  return (address - pointer_at(stacks.callee_address(cursor) + INSTRUCTIONS)) / 4 - 1
end

--- The id of the upvalue that is open on a slot of the function in hand.
---@param cursor throng.Cursor
---@param slot integer
---@return number?
function stacks.open_upvalue(cursor, slot)
  local upvalue = pointer_at(cursor.upvalues)
  while upvalue ~= 0 do
    local above = pointer_at(upvalue + VALUE) - (pointer_at(cursor.anchor) + cursor.offset + SLOT * slot)
    if above <= 0 then return above == 0 and upvalue or nil end
    upvalue = pointer_at(upvalue + NEXT)
  end
end

return stacks
