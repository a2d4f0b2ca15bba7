-- The C enums, which scripts know as strings.
local errors = require "throng.checks.errors"
local ffi = require "ffi"
local lib = require "throng.ffi.library"

local enums = {}

---@class throng.Enum
---@field value fun(name: any, path: string): integer checks a name, and gives its constant
---@field names table<integer, string> by constant

--- Each name stands for the constant that is the prefix and the name in capitals.
---@param noun string what messages call one
---@param prefix string
---@param names string[]
---@return throng.Enum
function enums.new(noun, prefix, names)
  local values, enum = {}, { names = {} }
  for _, name in ipairs(names) do
    values[name] = lib[prefix .. name:upper()]
    enum.names[values[name]] = name
  end
  function enum.value(name, path)
    local value = values[name]
    if not value then
      errors.raise(path, "unknown %s %s%s", noun, errors.describe(name), errors.suggestion(name, names))
    end
    return value
  end
  return enum
end

---@alias throng.Tier "auto"|"hero"|"mid"|"background"
enums.tier = enums.new("tier", "THRONG_TIER_", { "auto", "hero", "mid", "background" })

---@alias throng.Status "idle"|"moving"|"arrived"|"blocked"|"unreachable"|"waiting"
enums.status =
  enums.new("status", "THRONG_AGENT_", { "idle", "moving", "arrived", "blocked", "unreachable", "waiting" })

---@alias throng.Activity "stand"|"walk"|"run"|"queue"|"use"|"sit"|"talk"|"watch"|"flee"|"stagger"|"climb"
local activities = {}
for constant = 1, lib.THRONG_ACTIVITY_COUNT - 1 do
  activities[constant] = ffi.string(lib.throng_activity_name(constant))
end
enums.activity = enums.new("activity", "THRONG_ACTIVITY_", activities)

---@alias throng.Simd "best"|"scalar"|"sse2"|"avx2"|"neon"|"avx512"
enums.simd = enums.new("back end", "THRONG_SIMD_", { "best", "scalar", "sse2", "avx2", "neon", "avx512" })

---@alias throng.Thing "obstacle"|"area"|"goal"|"kind"|"spawner"|"path"|"district"
enums.thing =
  enums.new("sort of thing", "THRONG_THING_", { "obstacle", "area", "goal", "kind", "spawner", "path", "district" })

return enums
