-- Which of a function's slots matter while it is in one of its calls. The rest hold stale values, which differ from run
-- to run.
local bit = require "bit"
local bytecode = require "throng.coroutines.bytecode"

require("jit").off(true, true) -- it runs once for each call

local ops = bytecode.ops

local sites = {}

--- A call in a function.
---@class throng.Site
---@field code throng.Code
---@field pc integer
---@field base integer how many slots lie below the call
---@field slots integer[] those that are read again, or that a closure may share
---@field captured integer[] the latter
---@field is_captured table<integer, true> by place in `slots`, as are the next two
---@field types table<integer, string> what the interpreter takes for granted
---@field iterators integer[] each is followed by its state and its control value
---@field make_copy? fun(): function see `bytecode.starting_at`

local WRITES, READS = 1, 3 -- operand modes

---@param at throng.Instruction
---@param pc integer
---@return integer
local function jump_target(at, pc) return pc + 1 + at.d - bytecode.JUMP_BIAS end

--- Where the interpreter may go next.
---@param at throng.Instruction
---@param pc integer
---@return integer?
---@return integer?
local function successors(at, pc)
  local op = at.op
  if op <= ops.LAST_TEST then return pc + 1, pc + 2 end
  if op == ops.JMP or op == ops.UCLO then return jump_target(at, pc) end
  if op == ops.FORI or op == ops.FORL or op == ops.ITERL then return pc + 1, jump_target(at, pc) end
  if op == ops.CALLMT or op == ops.CALLT or (op >= ops.RETM and op <= ops.RET1) then return nil end
  return pc + 1
end

--- Its function or one of its arguments. The slot between them is for the frame's link.
---@param at throng.Instruction
---@param slot integer
---@param last integer slots after the function
---@return boolean
local function is_in_call(at, slot, last) return slot >= at.a and slot ~= at.a + 1 and slot <= at.a + last end

--- Whether an instruction that works on a run of slots reads this one, and whether it writes it.
---@type table<integer, fun(at: throng.Instruction, slot: integer): boolean, boolean?>
local RUNS = {
  [ops.CAT] = function(at, slot) return slot >= at.b and slot <= at.c, slot == at.a end,
  [ops.KNIL] = function(at, slot) return false, slot >= at.a and slot <= at.d end,
  [ops.TSETM] = function(at, slot) return slot == at.a - 1 end,
  [ops.CALLM] = function(at, slot) return is_in_call(at, slot, at.c + 1), slot >= at.a end,
  [ops.CALL] = function(at, slot) return is_in_call(at, slot, at.c), slot >= at.a end,
  [ops.CALLMT] = function(at, slot) return is_in_call(at, slot, at.d + 1) end,
  [ops.CALLT] = function(at, slot) return is_in_call(at, slot, at.d) end,
  [ops.ITERC] = function(at, slot) return slot >= at.a - 3 and slot < at.a, slot >= at.a end,
  [ops.VARG] = function(at, slot) return false, slot >= at.a end,
  [ops.RETM] = function(at, slot) return slot >= at.a and slot < at.a + at.d end,
  [ops.RET] = function(at, slot) return slot >= at.a and slot < at.a + at.d - 1 end,
  [ops.RET0] = function() return false end,
  [ops.RET1] = function(at, slot) return slot == at.a end,
  [ops.FORI] = function(at, slot) return slot >= at.a and slot <= at.a + 2, slot == at.a + 3 end,
  [ops.ITERL] = function(at, slot) return slot == at.a end,
  [ops.LOOP] = function() return false end,
}
RUNS[ops.FORL], RUNS[ops.JMP] = RUNS[ops.FORI], RUNS[ops.LOOP]

---@param code throng.Code
---@param at throng.Instruction
---@param slot integer
---@return boolean
local function captures(code, at, slot)
  for _, captured in ipairs(at.op == ops.FNEW and code.children[at.d].captures or {}) do
    if captured == slot then return true end
  end
  return false
end

---@param code throng.Code
---@param at throng.Instruction
---@param slot integer
---@return boolean reads
---@return boolean? writes
local function use_of(code, at, slot)
  if RUNS[at.op] then return RUNS[at.op](at, slot) end
  local a, b, c = bit.band(at.modes, 7), bit.band(at.modes / 8, 15), bit.band(bit.rshift(at.modes, 7), 15)
  local reads = (a == READS and at.a == slot)
    or (b == READS and at.b == slot)
    or (c == READS and (b == 0 and at.d or at.c) == slot)
  local writes = a == WRITES and at.a == slot
  return reads or (captures(code, at, slot) and not writes), writes -- a function may close over itself
end

--- Follows every way on from some instructions.
---@param open integer[] those to start at
---@param visit fun(pc: integer): boolean?, integer?, integer? whether it is found there, or else where to go on
---@return boolean found
local function search(open, visit)
  local seen = {}
  while open[1] do
    local pc = table.remove(open)
    if not seen[pc] then
      seen[pc] = true
      local found, one, other = visit(pc)
      if found then return true end
      open[#open + 1] = one
      open[#open + 1] = other
    end
  end
  return false
end

---@param code throng.Code
---@param call integer
---@param slot integer
---@return boolean
local function is_read_again(code, call, slot)
  return search({ call + 1 }, function(pc)
    local at = code[pc]
    local reads, writes = use_of(code, at, slot)
    if reads or not writes then return reads, successors(at, pc) end
    -- These copy only where they go on to their jump.
    return false, (at.op == ops.ISTC or at.op == ops.ISFC) and pc + 2 or nil
  end)
end

---@param code throng.Code
---@param call integer
---@param slot integer
---@return boolean
local function is_captured(code, call, slot)
  local closures = {}
  for pc, at in ipairs(code) do
    if captures(code, at, slot) then table.insert(closures, pc) end
  end
  return search(closures, function(pc)
    local at = code[pc]
    if at.op == ops.UCLO and at.a <= slot then return false end
    return pc == call, successors(at, pc)
  end)
end

--- Finds the loops and the table constructors that the call lies in.
---@param site throng.Site
---@param place_of table<integer, integer> in `site.slots`, by slot
local function find_surroundings(site, place_of)
  local code, call = site.code, site.pc
  for pc = call + 1, #code do
    local at = code[pc]
    if at.op == ops.FORL and jump_target(at, pc) <= call and place_of[at.a] then
      for slot = at.a, at.a + 2 do
        site.types[place_of[slot]] = "number"
      end
    elseif at.op == ops.ITERL and jump_target(at, pc) <= call and place_of[at.a - 2] then
      table.insert(site.iterators, place_of[at.a - 3])
    elseif at.op == ops.TSETM and place_of[at.a - 1] then
      local made = pc
      repeat
        made = made - 1
      until (code[made].op == ops.TNEW or code[made].op == ops.TDUP) and code[made].a == at.a - 1
      if made < call then site.types[place_of[at.a - 1]] = "table" end
    end
  end
end

---@param code throng.Code
---@param pc integer
---@return throng.Site
local function analyse(code, pc)
  local site = { code = code, pc = pc, base = code[pc].a, slots = {}, captured = {} }
  site.is_captured, site.types, site.iterators = {}, {}, {}
  local place_of = {}
  for slot = 0, site.base - 1 do
    local shared = is_captured(code, pc, slot)
    if shared or is_read_again(code, pc, slot) then
      table.insert(site.slots, slot)
      place_of[slot], site.is_captured[#site.slots] = #site.slots, shared or nil
      if shared then table.insert(site.captured, slot) end
    end
  end
  find_surroundings(site, place_of)
  return site
end

--- False unless that instruction is a call that returns.
---@param code throng.Code
---@param pc any
---@return throng.Site|false
function sites.at(code, pc)
  local op = type(pc) == "number" and code[pc] and code[pc].op
  if op ~= ops.CALL and op ~= ops.CALLM and op ~= ops.ITERC then return false end
  code.sites[pc] = code.sites[pc] or analyse(code, pc)
  return code.sites[pc]
end

return sites
