-- Reads a function's LuaJIT bytecode, and writes the copy of it that starts at one of its calls.
--
-- A dump is a header and its prototypes, each after those that it defines. A prototype is its counts, instructions,
-- upvalue descriptors, constants and debug information; see lj_bcdump.h in LuaJIT.
local bit = require "bit"
local ffi = require "ffi"
local jit = require "jit"
local lib = require "throng.ffi.library"
local util = require "jit.util"

local band, rshift, char = bit.band, bit.rshift, string.char

local bytecode = {}

-- stylua: ignore
bytecode.ops = {
  ISTC = 12, ISFC = 13, LAST_TEST = 15, CAT = 38, KNIL = 44, UCLO = 50, FNEW = 51, TNEW = 52, TDUP = 53, GGET = 54,
  TSETM = 63,
  CALLM = 65, CALL = 66, CALLMT = 67, CALLT = 68, ITERC = 69, ITERN = 70, VARG = 71, ISNEXT = 72, RETM = 73, RET = 74,
  RET0 = 75, RET1 = 76, FORI = 77, FORL = 79, ITERL = 82, LOOP = 85, JMP = 88,
}
local ops = bytecode.ops

bytecode.JUMP_BIAS = 0x8000

local OF_A_SLOT = 0x8000
local HAS_CHILDREN, VARARG = 1, 2
local CHILD = "\0" -- a constant that is a prototype; the reader takes the last one before it

---@class throng.Instruction
---@field op integer
---@field a integer
---@field b integer
---@field c integer
---@field d integer
---@field modes integer of its operands, as `jit.util.funcbc` gives them

--- What all closures of one function share.
---@class throng.Code
---@field [integer] throng.Instruction
---@field digest string the same in every process, whatever its lines, its names and what stands round it
---@field children table<integer, throng.Code> by constant
---@field captures integer[] the slots of its parent that it closes over
---@field bindings string where its parent has each of its upvalues, which is part of the parent's digest
---@field outer_upvalues integer how many its parent must have
---@field make? fun(): function see `bytecode.maker`
---@field globals string[] those that it and its descendants read
---@field sites table<integer, throng.Site|false> by instruction
---@field header string of the dump
---@field descendants string their part of the dump
---@field own string its own part
---@field flags integer
---@field has_varargs boolean
---@field parameters integer
---@field slots integer
---@field upvalues integer
---@field objects integer constants that are collected
---@field numbers integer
---@field descriptors string of the upvalues
---@field constants string
---@field debug string lines, then the names of upvalues, then those of locals
---@field first_line integer
---@field lines integer

---@param text string
---@param at integer
---@return integer number
---@return integer after
local function read_uleb(text, at)
  local number, scale = 0, 1
  repeat
    local byte = text:byte(at)
    number, scale, at = number + byte % 128 * scale, scale * 128, at + 1
  until byte < 128
  return number, at
end

---@param number integer
---@return string
local function uleb(number)
  return number < 128 and char(number) or char(128 + number % 128) .. uleb(math.floor(number / 128))
end

---@param op integer
---@param a integer
---@param d integer
---@return string
local function encode(op, a, d) return char(op, a, d % 256, rshift(d, 8)) end

---@param text string
---@return string
function bytecode.hash(text) return bit.tohex(lib.throng_hash_bytes(text, #text)) end

local double = ffi.new("double[1]")

--- A boolean, number or string as text that no other has.
---@param value any
---@return string?
function bytecode.constant_text(value)
  if type(value) == "string" then return #value .. '"' .. value end
  if type(value) == "boolean" or value ~= value then return value == true and "t" or value and "?" or "f" end
  if type(value) ~= "number" then return nil end
  double[0] = value
  return "n" .. ffi.string(double, 8)
end

--- A table among the constants is in no fixed order in a dump, so the digest takes them from the prototype.
---@param constant any
---@return string
local function constant_text(constant)
  if type(constant) ~= "table" then return bytecode.constant_text(constant) or tostring(constant) end
  local items = {}
  for key, item in pairs(constant) do
    if item ~= constant then items[#items + 1] = constant_text(key) .. constant_text(item) end
  end
  table.sort(items)
  return "{" .. table.concat(items) .. "}"
end

--- The interpreter turns ISNEXT and ITERN into JMP and ITERC when `next` is not the iterator, so all are read as those.
---@param code throng.Code
---@param prototype any
---@param text string
local function read_instructions(code, prototype, text)
  local plain = {}
  for pc = 1, #text / 4 do
    local op, a, c, b = text:byte(4 * pc - 3, 4 * pc)
    op = op == ops.ISNEXT and ops.JMP or op == ops.ITERN and ops.ITERC or op
    code[pc] = { op = op, a = a, b = b, c = c, d = 256 * b + c, modes = select(2, util.funcbc(prototype, pc)) }
    plain[pc] = char(op, a, c, b)
    if op == ops.GGET then table.insert(code.globals, util.funck(prototype, -1 - code[pc].d)) end
  end
  code.outer_upvalues, code.bindings = 0, ""
  local parts = { table.concat(plain), char(code.parameters, code.upvalues, band(code.flags, VARARG)) }
  for i = 1, #code.descriptors, 2 do
    local low, high = code.descriptors:byte(i, i + 1)
    if band(256 * high, OF_A_SLOT) ~= 0 then
      table.insert(code.captures, low)
    else
      code.outer_upvalues = math.max(code.outer_upvalues, low + 1)
    end
    code.bindings = code.bindings .. char(low, band(256 * high, OF_A_SLOT) / 256)
  end
  for index = -code.objects, code.numbers - 1 do
    local child = code.children[-1 - index]
    parts[#parts + 1] = child and child.digest .. child.bindings or constant_text(util.funck(prototype, index))
  end
  code.digest = bytecode.hash(table.concat(parts))
end

---@param prototype any
---@param header string
---@param dump string
---@param at integer where its descendants begin
---@return throng.Code
---@return integer after
local function read_code(prototype, header, dump, at)
  local from = at
  local size, count, debug_size
  local code = { header = header, children = {}, captures = {}, globals = {}, sites = {}, first_line = 0, lines = 0 }
  for index = 0, util.funcinfo(prototype).gcconsts - 1 do
    local constant = util.funck(prototype, -1 - index)
    if type(constant) == "proto" then
      code.children[index], at = read_code(constant, header, dump, at)
      table.move(code.children[index].globals, 1, #code.children[index].globals, #code.globals + 1, code.globals)
    end
  end
  local own_from = at
  size, at = read_uleb(dump, at)
  local after = at + size
  code.descendants, code.own = dump:sub(from, own_from - 1), dump:sub(own_from, after - 1)
  code.flags, code.parameters, code.slots, code.upvalues = dump:byte(at, at + 3)
  code.has_varargs = band(code.flags, VARARG) ~= 0
  code.objects, at = read_uleb(dump, at + 4)
  code.numbers, at = read_uleb(dump, at)
  count, at = read_uleb(dump, at)
  debug_size, at = read_uleb(dump, at)
  if debug_size > 0 then
    code.first_line, at = read_uleb(dump, at)
    code.lines, at = read_uleb(dump, at)
  end
  local descriptors_at = at + 4 * count
  local constants_at = descriptors_at + 2 * code.upvalues
  code.descriptors = dump:sub(descriptors_at, constants_at - 1)
  code.constants, code.debug = dump:sub(constants_at, after - debug_size - 1), dump:sub(after - debug_size, after - 1)
  read_instructions(code, prototype, dump:sub(at, descriptors_at - 1))
  return code, after
end

---@type table<any, throng.Code|false> by function, and by prototype
local codes = setmetatable({}, { __mode = "k" })

---@param closure function
---@return throng.Code|false
local function look_up(closure)
  local info = util.funcinfo(closure)
  local prototype = info.linedefined and info.linedefined >= 0 and info.proto
  if prototype and not codes[prototype] then
    local dump = string.dump(closure)
    local name_size, at = read_uleb(dump, select(2, read_uleb(dump, 5)))
    codes[prototype] = read_code(prototype, dump:sub(1, at + name_size - 1), dump, at + name_size)
  end
  return prototype and codes[prototype] or false
end

--- False for one of LuaJIT's own, or one that is written in C.
---@param closure function
---@return throng.Code|false
function bytecode.of(closure)
  if codes[closure] == nil then codes[closure] = look_up(closure) end
  return codes[closure]
end

--- The code itself, or one that it defines, that has this digest.
---@param code throng.Code
---@param digest any
---@return throng.Code?
function bytecode.find(code, digest)
  if code.digest == digest then return code end
  for index = 0, code.objects - 1 do
    local found = code.children[index] and bytecode.find(code.children[index], digest)
    if found then return found end
  end
end

--- A function that makes closures of one prototype. Each of their upvalues must then be joined to another's.
---
--- They stay in the interpreter. The compiler expects a loop to be entered at its top, and takes what it knows of a
--- variable, such as that it is never assigned, from the function that declared it.
---@param code throng.Code
---@param own string in place of its own part of the dump
---@return fun(): function
function bytecode.maker(code, own)
  local slots, upvalues = math.max(0, unpack(code.captures)) + 1, code.outer_upvalues
  local outer = table.concat {
    char(HAS_CHILDREN, slots, slots, upvalues, 1, 0, 3, 0),
    encode(ops.FNEW, 0, 0) .. encode(ops.UCLO, 0, bytecode.JUMP_BIAS) .. encode(ops.RET1, 0, 2),
    ("\0\0"):rep(upvalues) .. CHILD,
  }
  local make = assert(loadstring(code.header .. code.descendants .. own .. uleb(#outer) .. outer .. "\0"))
  jit.off(make, true)
  return make
end

--- A new closure, whose upvalues have yet to be joined.
---@param code throng.Code
---@param environment table
---@return function
function bytecode.new_closure(code, environment)
  code.make = code.make or bytecode.maker(code, code.own)
  local closure = setfenv(code.make(), environment)
  codes[closure] = code
  return closure
end

bytecode.PROLOGUE = 3 -- instructions before those of the original, in a copy

--- With the prologue on the line of the call, one more upvalue, and the locals that much later.
---@param code throng.Code
---@param pc integer
---@return string
local function debug_with_prologue(code, pc)
  if code.debug == "" then return "" end
  local text, width = code.debug, code.lines < 256 and 1 or code.lines < 65536 and 2 or 4
  local lines, at = text:sub(width * (pc - 1) + 1, width * pc):rep(bytecode.PROLOGUE), width * #code + 1
  for _ = 1, code.upvalues do
    at = text:find("\0", at, true) + 1
  end
  text, at = text:sub(1, at - 1) .. "\0" .. text:sub(at), at + 1
  local LAST_BUILT_IN_NAME = 6 -- such as "(for index)", which take one byte
  if text:byte(at) == 0 then return lines .. text end
  at = text:byte(at) <= LAST_BUILT_IN_NAME and at + 1 or text:find("\0", at, true) + 1
  local start, after = read_uleb(text, at)
  return lines .. text:sub(1, at - 1) .. uleb(start + bytecode.PROLOGUE) .. text:sub(after)
end

--- For `bytecode.maker`: a copy that takes the slots below the call at `pc`, then a function to call in its place, then
--- any varargs. That function is given a closure whose upvalues are the slots in `captured`. The copy has one more
--- upvalue than the original, which it does not use.
---@param code throng.Code
---@param pc integer
---@param captured integer[]
---@return string
function bytecode.starting_at(code, pc, captured)
  local call, following = code[pc], code[pc + 1]
  local slots, descriptors = math.max(code.slots, call.a + 3), {}
  -- UCLO is the one jump across which a debug hook keeps a call's many results.
  local closes = following.op == ops.UCLO
  local instructions = {
    encode(ops.FNEW, call.a + 2, code.objects),
    char(ops.CALL, call.a, 2, call.b),
    encode(ops.UCLO, closes and following.a or slots, closes and pc + 1 + following.d or bytecode.JUMP_BIAS + pc),
  }
  for _, at in ipairs(code) do
    instructions[#instructions + 1] = char(at.op, at.a, at.op == ops.VARG and call.a + 1 or at.c, at.b)
  end
  for i, slot in ipairs(captured) do
    descriptors[i] = char(slot, OF_A_SLOT / 256)
  end
  local closure = char(0, 0, 1, #captured, 0, 0, 1, 0) .. encode(ops.RET0, 0, 1) .. table.concat(descriptors)
  local debug = debug_with_prologue(code, pc)
  local own = table.concat {
    char(bit.bor(code.flags, HAS_CHILDREN), call.a + 1, slots, code.upvalues + 1),
    uleb(code.objects + 1) .. uleb(code.numbers) .. uleb(#instructions) .. uleb(#debug),
    debug ~= "" and uleb(code.first_line) .. uleb(code.lines) or "",
    table.concat(instructions),
    code.descriptors .. char(0, OF_A_SLOT / 256),
    CHILD .. code.constants,
    debug,
  }
  return uleb(#closure) .. closure .. uleb(#own) .. own
end

return bytecode
