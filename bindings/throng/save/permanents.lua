-- Names the functions, tables and variables that a scene was loaded with, by their path from a root. A snapshot holds
-- those names in place of code, and so can reach nothing that the scene's own code does not.
local bytecode = require "throng.coroutines.bytecode"
local core = require "throng.ffi.core"
local frames = require "throng.coroutines.frames"
local incidents = require "throng.agents.incidents"
local objects = require "throng.ffi.objects"
local squads = require "throng.agents.squads"
local stacks = require "throng.coroutines.stacks"

local permanents = {}

---@class throng.Root
---@field index? throng.RootIndex of what it was loaded with
---@field index_with_hosts? throng.RootIndex and of the host's globals and modules that its code mentions

---@class throng.RootIndex
---@field nodes table<any, throng.Fingerprint> by value, as are the next three
---@field parents table<any, any>
---@field keys table<any, any>
---@field children table<any, table<any, any>>
---@field upvalues table<number, any[]> a function and its upvalue's key, by id
---@field functions function[] in Lua

local METATABLE, GLOBAL = "(metatable)", "(global) "
local IS_KEY = { string = true, number = true, boolean = true }
local IS_PLAIN = { string = true, number = true, boolean = true, ["nil"] = true }

--- Its name, or its number in a function whose names were stripped.
---@param closure function
---@param index integer
---@return string|integer
local function upvalue_key(closure, index)
  local name = debug.getupvalue(closure, index)
  return name ~= "" and name or index
end

--- Whether it is a function in Lua, and not one of the binding's.
---@param value any
---@return boolean
local function is_script(value) return type(value) == "function" and bytecode.of(value) and not frames.is_own(value) end
permanents.is_script = is_script

---@param value any
---@return boolean
local function is_standard(value)
  for name, module in pairs(package.loaded) do
    if module == value and (name == "_G" or name == "package" or tostring(name):find("^throng%f[.%z]")) then
      return true
    end
  end
  return false
end

--- Whether a table is a module or a class, by its looks.
---@param items table
---@return boolean
function permanents.holds_script(items)
  for _, item in next, items do
    if is_script(item) then return true end
  end
  return false
end

--- Of what is the host's, only its Lua functions and the modules and classes that hold them have names.
---@param value any
---@return boolean
local function is_code(value)
  if type(value) ~= "table" then return is_script(value) end
  if rawget(value, "_world") ~= nil or getmetatable(value) == core.World then return false end
  return permanents.holds_script(value) and not is_standard(value)
end

--- What a value holds, as fingerprints by key: what it held when it was loaded or, if it is the host's, its code.
---@param node throng.Fingerprint
---@return table<any, any>
local function parts_of(node)
  local value, parts = node.value, { [METATABLE] = node.metatable }
  for key, part in pairs(node.parts or {}) do
    if not IS_PLAIN[type(part)] and IS_KEY[type(key)] then
      parts[node.code and upvalue_key(value, key) or key] = type(part) == "table" and part or { value = part }
    end
  end
  return parts
end

--- The same, for the code of the host's that a value leads to.
---@param node throng.Fingerprint
---@return table<any, any>
local function host_parts_of(node)
  local value, found = node.value, {}
  if not is_code(value) then return found end
  if type(value) == "function" then
    for _, name in ipairs(bytecode.of(value).globals) do
      found[GLOBAL .. name] = rawget(getfenv(value), name) or rawget(_G, name)
    end
    for i = 1, node.parts and 0 or bytecode.of(value).upvalues do
      found[upvalue_key(value, i)] = select(2, debug.getupvalue(value, i))
    end
  elseif not node.parts then
    for key, item in next, value do
      if type(key) == "string" then found[key] = item end
    end
    found[METATABLE] = debug.getmetatable(value)
  end
  for key, item in pairs(found) do
    found[key] = is_code(item) and { value = item } or nil
  end
  return found
end

local function comes_first(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  return type(a) == "boolean" and b and not a or type(a) ~= "boolean" and a < b
end

---@param index throng.RootIndex
---@param node throng.Fingerprint
local function add(index, node)
  local value = node.value
  index.nodes[value], index.children[value] = node, {}
  if not is_script(value) then return end
  table.insert(index.functions, value)
  for i = 1, bytecode.of(value).upvalues do
    local id = stacks.upvalue_id(value, i)
    index.upvalues[id] = index.upvalues[id] or { value, upvalue_key(value, i) }
  end
end

--- Breadth first, and by sorted keys, so that the same scene gives the same paths.
---@param index throng.RootIndex
---@param queue any[] values
---@param parts fun(node: throng.Fingerprint): table<any, any>
local function explore(index, queue, parts)
  for _, value in ipairs(queue) do
    local found, keys = parts(index.nodes[value]), {}
    for key in pairs(found) do
      keys[#keys + 1] = key
    end
    table.sort(keys, comes_first)
    for _, key in ipairs(keys) do
      local child = found[key].value
      index.children[value][key] = child
      if not index.nodes[child] then
        add(index, found[key])
        queue[#queue + 1], index.parents[child], index.keys[child] = child, value, key
      end
    end
  end
end

--- The two are kept apart, so that what is found never depends on what was looked for before.
---@param root throng.Root
---@param with_hosts? boolean
---@return throng.RootIndex
local function index_of(root, with_hosts)
  local key = with_hosts and "index_with_hosts" or "index"
  if root[key] then return root[key] end
  local index = { nodes = {}, parents = {}, keys = {}, children = {}, upvalues = {}, functions = {} }
  local queue = { root.fingerprint.value }
  add(index, root.fingerprint)
  explore(index, queue, parts_of)
  if with_hosts then explore(index, queue, host_parts_of) end
  root[key] = index
  return index
end

--- The keys that lead to a value from the root, if any do.
---@param root throng.Root
---@param value any
---@param with_hosts? boolean
---@return any[]?
function permanents.path(root, value, with_hosts)
  local index = index_of(root, with_hosts)
  if not index.nodes[value] then return nil end
  local path = {}
  while index.parents[value] ~= nil do
    table.insert(path, 1, index.keys[value])
    value = index.parents[value]
  end
  return path
end

---@param root throng.Root
---@param path any[]
---@return any value
---@return throng.Fingerprint? fingerprint
function permanents.find(root, path)
  for _, with_hosts in ipairs { false, true } do
    local index, value = index_of(root, with_hosts), root.fingerprint.value
    for _, key in ipairs(path) do
      value = value and index.children[value][key]
    end
    if value then return value, index.nodes[value] end
  end
end

--- All that the root was loaded with, by value.
---@param root throng.Root
---@return table<any, throng.Fingerprint>
function permanents.all(root) return index_of(root).nodes end

--- A function of the root's that has this variable as an upvalue, and its key there.
---@param root throng.Root
---@param id number
---@param with_hosts? boolean
---@return any[]?
function permanents.upvalue(root, id, with_hosts) return index_of(root, with_hosts).upvalues[id] end

---@param closure any
---@param key any
---@return integer?
function permanents.upvalue_index(closure, key)
  for i = 1, is_script(closure) and bytecode.of(closure).upvalues or 0 do
    if upvalue_key(closure, i) == key then return i end
  end
end

--- A function of the root's in which that code is written.
---@param root throng.Root
---@param code throng.Code
---@param with_hosts? boolean
---@return function?
function permanents.enclosing(root, code, with_hosts)
  for _, closure in ipairs(index_of(root, with_hosts).functions) do
    local outer = bytecode.of(closure) --[[@as throng.Code]]
    local spans = outer.first_line <= code.first_line and outer.first_line + outer.lines >= code.first_line
    if spans and bytecode.find(outer, code.digest) then return closure end
  end
end

-- ---- What every script may hold ----

local BASIC =
  "assert error ipairs next pairs pcall print rawequal select setmetatable tonumber tostring type unpack xpcall"
local OF_THRONG = "activities circle follower formations line overlays people polygon presets rect restartable tree"
local OPENS_FILES = { apply = true, reload = true, record = true, play = true } -- of the methods

---@param value any
---@param depth integer
---@param leave_out? table<string, true>
---@return throng.Fingerprint
local function listing(value, depth, leave_out)
  local node = { value = value, parts = {} }
  for key, item in next, type(value) == "table" and depth > 0 and value or node.parts do
    local is_public = type(key) == "string" and not key:find("^_") and not (leave_out and leave_out[key])
    if is_public and not IS_PLAIN[type(item)] then node.parts[key] = listing(item, depth - 1) end
  end
  return node
end

--- A class's methods, without the class.
---@param class table
---@return throng.Fingerprint
local function methods(class) return { value = {}, parts = listing(class, 1, OPENS_FILES).parts } end

--- Nothing in it runs a program or opens a file. Snapshots hold these names.
---@type throng.Root
permanents.library = { name = "library", fingerprint = { value = {}, parts = {} } }

---@param throng table
function permanents.add_library(throng)
  local parts = permanents.library.fingerprint.parts --[[@as table]]
  for name in BASIC:gmatch("%S+") do
    parts[name] = { value = _G[name] }
  end
  parts.math, parts.string, parts.table = listing(math, 1), listing(string, 1), listing(table, 1)
  parts.bit, parts.coroutine = listing(require "bit", 1), listing(coroutine, 1)
  parts.ipairs_next, parts.pairs_next = { value = ipairs {} }, { value = frames.next_left }
  parts.throng, parts.node = { value = {}, parts = {} }, listing(getmetatable(throng.tree.wait(0)), 2)
  for name in OF_THRONG:gmatch("%S+") do
    parts.throng.parts[name] = listing(throng[name], 1)
  end
  parts.agent, parts.world, parts.squad = methods(objects.Agent), methods(core.World), methods(squads.Squad)
  parts.incident = methods(incidents.Incident)
end

--- Whether it is a node of a tree. Unlike `scripts.is_tree`, it runs no metamethod.
---@param value table
---@return boolean
function permanents.is_node(value)
  local node = permanents.library.fingerprint.parts.node
  return debug.getmetatable(value) == node.value
end

return permanents
