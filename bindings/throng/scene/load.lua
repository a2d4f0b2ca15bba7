-- The option `load`, which multiplies a scene's crowds.
local core = require "throng.ffi.core"
local lib = require "throng.ffi.library"

local load = {}

---@class throng.World
---@field _load number

table.insert(core.hooks.created, function(world, options) world._load = options.load or 1 end)

--- Heroes under `max_hero` are a cast that the scene has counted, and one too many would be an error.
---@param world throng.World
---@param tier? throng.Tier
---@return number
local function factor(world, tier)
  if tier ~= "hero" then return world._load end
  local tiers = (world._plan and world._plan.scene or world._scene).tiers
  return type(tiers) == "table" and tiers.max_hero and 1 or world._load
end

--- A count that is out of range stays so, to be refused.
---@param count integer
---@param by number
---@return integer
local function times(count, by)
  if count < 1 or count > lib.THRONG_MAX_AGENTS then return count end
  return math.min(math.max(1, math.floor(count * by + 0.5)), lib.THRONG_MAX_AGENTS)
end

--- A count of one is a character, not a crowd.
---@param world throng.World
---@param count integer
---@param tier? throng.Tier
---@return integer
function load.count(world, count, tier) return count == 1 and 1 or times(count, factor(world, tier)) end

---@param world throng.World
---@param def any a ThrongSpawnerDef
---@param tier? throng.Tier
function load.spawner(world, def, tier)
  local by = factor(world, tier)
  def.count, def.rate = load.count(world, def.count, tier), def.rate * by
  local is_crowd = def.every > 0 or def.burst_high > 0
  def.burst = is_crowd and times(def.burst, by) or load.count(world, def.burst, tier)
  def.burst_high = times(def.burst_high, by)
end

return load
