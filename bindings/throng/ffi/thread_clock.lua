-- Milliseconds of this thread's processor time, to which other programs do not add. On Windows it is real time.
local lib = require "throng.ffi.library"

---@return number ms
return function() return lib.throng_thread_milliseconds() end
