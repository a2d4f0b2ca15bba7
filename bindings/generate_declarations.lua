-- Turns throng.h into the declarations that LuaJIT's FFI reads. From the project's root:
--   luajit bindings/generate_declarations.lua [HEADER [OUTPUT]]
local header_path = arg[1] or "runtime/include/throng.h"
local output_path = arg[2] or "bindings/throng/ffi/declarations.lua"

local TEMPLATE = [=[
-- Generated from throng.h by bindings/generate_declarations.lua. Do not edit.
return {
  abi_version = %d,
  text = [[
%s
]],
}
]=]

---@param header string
---@return string
local function declarations_of(header)
  local text = header:gsub("/%*.-%*/", ""):gsub("#ifdef __cplusplus.-#endif", ""):gsub("#[^\n]*", "")
  text = text:gsub("THRONG_API%s+", "")
  -- LuaJIT boxes a value of an enum type, where an int32_t is a plain number.
  text = text:gsub("typedef enum [%w_]+ (%b{}) ([%w_]+);", "enum %1;\ntypedef int32_t %2;")
  local lines = {}
  for line in text:gmatch("[^\n]*%S") do
    lines[#lines + 1] = line
  end
  return table.concat(lines, "\n")
end

local input = assert(io.open(header_path, "rb"))
local header = input:read("*a")
input:close()

local abi_version = assert(header:match("THRONG_ABI_VERSION = (%d+)"), header_path .. " gives no ABI version")
local output = assert(io.open(output_path, "wb"))
assert(output:write(TEMPLATE:format(abi_version, declarations_of(header))))
assert(output:close())
