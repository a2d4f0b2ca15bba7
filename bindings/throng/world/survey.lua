-- What a tool that judges a crowd reads of it.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local ffi = require "ffi"
local lib = require "throng.ffi.library"

---@class throng.World
---@field _survey? { ids: any, readings: any, capacity: integer }
local World = core.World

--- A ThrongReading, which throng.h describes.
---@class throng.Reading
---@field alive boolean
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field radius number
---@field free_speed number
---@field has_target boolean
---@field target_x number
---@field target_y number
---@field wall number
---@field overlap number
---@field neighbors integer
---@field touching integer
---@field kind integer
---@field behaviors integer
---@field purpose integer
---@field status integer
---@field tier integer
---@field flying boolean
---@field own_steering boolean
---@field floor integer as in a drawing record
---@field target_floor integer

--- A C array, from 0, with a `ThrongReading` of `throng.h` for each id.
---
--- It holds each one's purpose, target, wall and neighbours, and lasts until the next call.
---@param ids number[]
---@return table<integer, throng.Reading> readings a C array: index it from 0
function World:survey(ids)
  local handle, count = core.enter(self, "world:survey:"), #check.table(ids, "world:survey:")
  local buffers = self._survey
  if not buffers or buffers.capacity < count then
    buffers = { capacity = 2 * count }
    buffers.ids, buffers.readings =
      ffi.new("ThrongAgentId[?]", buffers.capacity), ffi.new("ThrongReading[?]", buffers.capacity)
    self._survey = buffers
  end
  for i = 1, count do
    buffers.ids[i - 1] = check.integer(ids[i], "world:survey: id", 0, 2 ^ 53)
  end
  core.check(self, "world:survey:", lib.throng_world_survey(handle, buffers.ids, count, buffers.readings))
  return buffers.readings
end

---@class throng.SpawnerInfo
---@field population integer of its own, alive now
---@field missing integer of its count or its bursts
---@field running boolean it is enabled and past `after`, and no district or `max_hero` holds it back
---@field replacing boolean it spawns at `enter` by now
---@field kind? string
---@field rate number most agents a second
---@field x number with y, near the middle of where it spawns
---@field y number
---@field floor string

local info = defs.output("ThrongSpawnerInfo")

--- A table of its `population`, `missing`, `running`, `replacing`, `kind`, `rate`, `x`, `y` and `floor`.
---@param name string
---@return throng.SpawnerInfo
function World:spawner_info(name)
  local handle = core.enter(self, "world:spawner_info:")
  local status = lib.throng_world_spawner_info(handle, check.name(name, "world:spawner_info:"), info)
  core.check(self, "world:spawner_info:", status)
  return {
    population = info.population,
    missing = info.missing,
    running = info.running,
    replacing = info.replacing,
    kind = defs.read_name(info.kind),
    rate = info.rate,
    x = info.x,
    y = info.y,
    floor = defs.read_name(info.floor),
  }
end
