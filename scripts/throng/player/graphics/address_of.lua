-- The FFI's pointers reach the player's C only as numbers.
local ffi = require "ffi"

---@param pointer any
---@return number
return function(pointer)
  return tonumber(ffi.cast("uintptr_t", ffi.cast("const void *", pointer))) --[[@as number]]
end
