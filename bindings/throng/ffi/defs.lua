-- Scratch memory for the structs that one call hands to C, and the way back from C's strings.
--
-- A C pointer keeps nothing alive, so whatever a def points to lives here until the next `defs.reset`. No script may
-- run between building a def and passing it, because its own calls would reuse the memory.
local check = require "throng.checks.check"
local clear_table = require "table.clear"
local ffi = require "ffi"
local lib = require "throng.ffi.library"

local defs = {}

local BLOCK_WORDS, FEW_ANCHORS = 4096, 8
local block = ffi.new("double[?]", BLOCK_WORDS)
local state = { used_words = 0, anchor_count = 0, anchors = {} }

--- It has no loop, which would split the compiled code of every call.
function defs.reset()
  if state.anchor_count > FEW_ANCHORS then
    state.anchors = {}
  elseif state.anchor_count > 0 then
    clear_table(state.anchors)
  end
  state.used_words, state.anchor_count = 0, 0
end

---@generic T
---@param value T
---@return T
local function anchor(value)
  state.anchor_count = state.anchor_count + 1
  state.anchors[state.anchor_count] = value
  return value
end

--- Makes the function that gives arrays of a C type, which are not cleared.
---@param type_name string
---@return fun(count: integer): any
function defs.array_of(type_name)
  local pointer, size = ffi.typeof(type_name .. " *"), ffi.sizeof(type_name)
  return function(count)
    local words, used = math.ceil(count * size / 8), state.used_words
    if used + words > BLOCK_WORDS then return ffi.cast(pointer, anchor(ffi.new("double[?]", words))) end
    state.used_words = used + words
    return ffi.cast(pointer, block + used)
  end
end

--- Makes the function that gives a def, or an array of them, holding its defaults.
---@param name string "spawn" for ThrongSpawnDef, which throng_spawn_def_init fills
---@return fun(count?: integer): any
function defs.maker(name)
  local type_name = "Throng" .. ("_" .. name):gsub("_(%l)", string.upper) .. "Def"
  local new_array, size, init = defs.array_of(type_name), ffi.sizeof(type_name), "throng_" .. name .. "_def_init"
  return function(count)
    local array = new_array(count or 1)
    if not count then
      lib[init](array, size)
      return array
    end
    for i = 0, count - 1 do
      lib[init](array + i, size)
    end
    return array
  end
end

--- A struct for C to fill, with its `size` set.
---@param type_name string
---@return any
function defs.output(type_name)
  local struct = ffi.new(type_name) --[[@as any]]
  struct.size = ffi.sizeof(type_name)
  return struct
end

defs.doubles = defs.array_of("double")
local new_strings = defs.array_of("const char *")

--- Checks a name that goes into a def.
---@param value any
---@param path string
---@return string
function defs.name(value, path) return anchor(check.name(value, path)) end

--- Checks one name or several, and gives C's list of them.
---@param value any
---@param path string
---@return any
function defs.names(value, path)
  if type(value) == "string" then -- which need make no garbage
    local list = new_strings(2)
    list[0], list[1] = defs.name(value, path), nil
    return list
  end
  local names = anchor(check.names(value, path))
  local list = new_strings(#names + 1)
  for i = 1, #names + 1 do
    list[i - 1] = names[i]
  end
  return list
end

---@param pointer any a C string, or NULL
---@return string?
function defs.read_name(pointer) return pointer ~= nil and ffi.string(pointer) or nil end

---@param list any a C list of names, or NULL
---@return string[]
function defs.read_names(list)
  local names = {}
  while list ~= nil and list[#names] ~= nil do
    names[#names + 1] = ffi.string(list[#names])
  end
  return names
end

return defs
