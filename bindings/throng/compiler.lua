-- Keeps LuaJIT's compiler off those of throng's functions that use `pairs` or `next`; docs/faults.md says why.
-- It takes effect as it is first required, for the modules that are loading then and for all that follow.
local bit = require "bit"
local jit = require "jit"
local util = require "jit.util"

local compiler = {}

local TRAVERSALS = { pairs = true, next = true }
local OWN_MODULE = "^throng%f[.%z]"

local function opcode(instruction) return bit.band(instruction, 255) end

-- Opcodes differ between versions of LuaJIT.
local GET_GLOBAL = opcode(util.funcbc(function() return _G end, 1))

---@param code any a function or a prototype
---@param info table its `funcinfo`
---@return boolean
local function traverses(code, info)
  for index = 0, info.upvalues - 1 do
    if TRAVERSALS[util.funcuvname(code, index)] then return true end
  end
  for at = 1, info.bytecodes - 1 do
    local instruction = util.funcbc(code, at)
    local constant = -1 - bit.rshift(instruction --[[@as integer]], 16)
    if opcode(instruction) == GET_GLOBAL and TRAVERSALS[util.funck(code, constant)] then return true end
  end
  return false
end

--- Has the interpreter run the function, and each that it defines, if that one names `pairs` or `next`.
---@param code any a function or a prototype
function compiler.exclude_traversals(code)
  local info = util.funcinfo(code)
  if not info.bytecodes then return end -- it is written in C
  if traverses(code, info) then jit.off(code) end
  for index = 1, info.children and info.gcconsts or 0 do
    local constant = util.funck(code, -index)
    if type(constant) == "proto" then compiler.exclude_traversals(constant) end
  end
end
jit.off(true, true) -- it runs once, which would not repay compiling

local registry = debug.getregistry() -- it outlives package.loaded

--- Does the same for every module that is required from now on. This is for a process that is throng's own.
function compiler.exclude_in_all_modules() registry["throng.all_modules"] = true end

local searching = false -- LuaRocks' searcher also asks all the others

--- Finds throng's modules through the other searchers.
---@param name string
---@return function? loader
local function searcher(name)
  if searching or not (registry["throng.all_modules"] or name:find(OWN_MODULE)) then return nil end
  for _, other in ipairs(package.loaders) do
    searching = true
    local ok, loader = pcall(other, name)
    searching = false
    if not ok then error(loader, 0) end
    if type(loader) == "function" then
      compiler.exclude_traversals(loader)
      return loader
    end
  end
end

-- On arm64 the compiler may fuse a multiply and an add, which then round otherwise than in the interpreter and on
-- other processors. Before 2023 it always did, and had no switch for that alone.
if jit.arch == "arm64" and jit.opt and not pcall(jit.opt.start, "-fma") then jit.opt.start("-fuse") end

if not registry["throng.searcher"] then
  registry["throng.searcher"] = searcher
  table.insert(package.loaders, 1, searcher)
end

-- A module that is loading was called by `require`, whose first slot holds its name.
local level = 2
while debug.getinfo(level, "") do
  local _, name = debug.getlocal(level, 1)
  if debug.getinfo(level, "S").what == "C" and type(name) == "string" and name:find(OWN_MODULE) then
    compiler.exclude_traversals(debug.getinfo(level - 1, "f").func)
  end
  level = level + 1
end

return compiler
