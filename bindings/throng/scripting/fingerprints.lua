-- Tells whether a script is the same after a reload: its bytecode without line numbers, and what it closes over.
--
-- A fingerprint is taken before the script runs, so what the script later does to its own variables is no change.
local bytecode = require "throng.coroutines.bytecode"
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"

-- Every reload brings new functions, and compiling for them anew would take a fifth of its time.
require("jit").off(true, true)

local fingerprints = {}

--- That of anything but a table or a function is the value itself.
---@class throng.Fingerprint
---@field value any a table or a function
---@field parts? table<any, any> by key, or by the number of the upvalue. Without them only the same value is the same
---@field metatable? throng.Fingerprint
---@field code? string
---@field source? string
---@field digests? table<boolean, string>

---@class throng.Traversal
---@field taken table<any, throng.Fingerprint>
---@field values_left integer
---@field modules table<any, true>

-- A script may close over a whole game. Beyond these, things count as themselves.
local MOST_VALUES, DEEPEST = 500000, 200
local TREES = "%f[%w]throng[/\\]tree%.lua$"

local take

---@param fingerprint throng.Fingerprint
---@param traversal throng.Traversal
---@param depth integer
local function take_function(fingerprint, traversal, depth)
  local script = fingerprint.value
  local info = debug.getinfo(script, "Su")
  if info.what == "C" or info.linedefined < 0 or errors.is_own(info.source) or info.source:find(TREES) then return end
  fingerprint.code, fingerprint.source, fingerprint.parts = string.dump(script, true), info.source, {}
  for i = 1, info.nups do
    fingerprint.parts[i] = take(select(2, debug.getupvalue(script, i)), traversal, depth + 1)
  end
end

---@param fingerprint throng.Fingerprint
---@param traversal throng.Traversal
---@param depth integer
local function take_table(fingerprint, traversal, depth)
  local items = fingerprint.value
  local metatable = debug.getmetatable(items)
  if traversal.modules[items] or metatable == core.World or rawget(items, "_world") then return end
  if metatable and rawget(metatable, "__mode") then return end
  fingerprint.parts, fingerprint.metatable = {}, take(metatable, traversal, depth + 1)
  for key, item in next, items do
    -- A tree's node knows its line, and moving a line is no change.
    if key ~= "written_at" then fingerprint.parts[key] = take(item, traversal, depth + 1) end
  end
end

---@param value any
---@param traversal throng.Traversal
---@param depth integer
---@return any
function take(value, traversal, depth)
  local lua_type = type(value)
  traversal.values_left = traversal.values_left - 1
  if lua_type ~= "table" and lua_type ~= "function" then return value end
  if traversal.taken[value] then return traversal.taken[value] end
  local fingerprint = { value = value }
  traversal.taken[value] = fingerprint
  if traversal.values_left > 0 and depth < DEEPEST then
    (lua_type == "table" and take_table or take_function)(fingerprint, traversal, depth)
  end
  return fingerprint
end

--- Makes the function that takes fingerprints, which share the work on what their values share.
---@return fun(value: any): any
function fingerprints.fingerprinter()
  local traversal = { taken = {}, values_left = MOST_VALUES, modules = {} }
  for _, module in pairs(package.loaded) do
    traversal.modules[module] = true
  end
  return function(value) return take(value, traversal, 0) end
end

--- Whether two functions share that upvalue, so that the old one already sees what the new one does.
---@param a throng.Fingerprint
---@param b throng.Fingerprint
---@param index any
---@return boolean
local function share(a, b, index)
  return a.code ~= nil and debug.upvalueid(a.value, index) == debug.upvalueid(b.value, index)
end

--- Dumps also differ where a local has been added to the file, and so are only the quick way to tell.
---@param a throng.Fingerprint
---@param b throng.Fingerprint
---@return boolean
local function same_code(a, b)
  if a.code == b.code or not (a.code and b.code) then return a.code == b.code end
  return bytecode.of(a.value).digest == bytecode.of(b.value).digest
end

---@param a any
---@param b any
---@param compared? table pairs met so far, so that cycles end
---@return boolean
function fingerprints.same(a, b, compared)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b or (a ~= a and b ~= b) end
  compared = compared or {}
  if rawequal(a.value, b.value) or compared[a] == b then return true end
  if not (a.parts and b.parts) or not same_code(a, b) then return false end
  compared[a] = b
  for key, part in pairs(a.parts) do
    if not (share(a, b, key) or fingerprints.same(part, b.parts[key], compared)) then return false end
  end
  for key in pairs(b.parts) do
    if a.parts[key] == nil and not share(a, b, key) then return false end
  end
  return fingerprints.same(a.metatable, b.metatable, compared)
end

---@param fingerprint any
---@param constants boolean
---@param texts string[]
---@param seen table<any, true>
local function describe(fingerprint, constants, texts, seen)
  if type(fingerprint) ~= "table" or not fingerprint.parts or seen[fingerprint] then return end
  seen[fingerprint] = true
  local code, plain = fingerprint.code and bytecode.of(fingerprint.value), {}
  for key, part in pairs(fingerprint.parts) do
    describe(part, constants, texts, seen)
    if constants and bytecode.constant_text(key) then
      plain[#plain + 1] = bytecode.constant_text(key) .. (bytecode.constant_text(part) or "")
    end
  end
  table.sort(plain)
  local text = (code and code.digest or "") .. table.concat(plain)
  if not seen[text] then
    texts[#texts + 1], seen[text] = text, true
  end
  describe(fingerprint.metatable, constants, texts, seen)
end

--- What a snapshot tells code by: the same in every process, for the same functions.
---@param fingerprint throng.Fingerprint
---@param constants? boolean with the plain values that they close over
---@return string
function fingerprints.digest(fingerprint, constants)
  local digests, texts = fingerprint.digests or {}, {}
  fingerprint.digests = digests
  constants = constants == true
  if not digests[constants] then
    describe(fingerprint, constants, texts, { [""] = true })
    table.sort(texts)
    digests[constants] = bytecode.hash(table.concat(texts, "\0"))
  end
  return digests[constants]
end

--- Calls back for the functions in a value, and for those from the same file that they close over.
---@param fingerprint any
---@param visit fun(script: function)
---@param source? string
---@param seen? table
function fingerprints.each_function(fingerprint, visit, source, seen)
  seen = seen or {}
  if
    type(fingerprint) ~= "table"
    or not fingerprint.parts
    or seen[fingerprint]
    or (source and fingerprint.code and fingerprint.source ~= source)
  then
    return
  end
  seen[fingerprint] = true
  if fingerprint.code then visit(fingerprint.value) end
  for _, part in pairs(fingerprint.parts) do
    fingerprints.each_function(part, visit, fingerprint.source or source, seen)
  end
end

return fingerprints
