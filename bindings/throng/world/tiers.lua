-- The scene's `tiers`, quest pins and cutscenes.
local agents = require "throng.agents.agents"
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local events = require "throng.scripting.events"
local lib = require "throng.ffi.library"
local objects = require "throng.ffi.objects"
local orders = require "throng.agents.orders"
local queries = require "throng.agents.queries"
local scenes = require "throng.scene.scenes"
local schema = require "throng.checks.schema"

---@class throng.Tiers
---@field promote? number nearer a focus than this, an agent joins the mid tier; 12 m, and the nearest 2,000 too
---@field demote? number farther from all than this, it joins the background; half as far again
---@field max_hero? integer
---@field max_mid? integer
---@field rates? { hero?: number, mid?: number, background?: number } decisions a second; 30, 10 and 2
---@field budget_ms? number for one tick

---@class throng.Scene
---@field tiers? throng.Tiers who gets how much attention

---@class throng.Filter
---@field pinned? boolean those who are pinned, or with false those who are not

---@class throng.World
---@field _sheds boolean
local World = core.World

---@class throng.Agent
local Agent = objects.Agent

local new_def = defs.maker("tiers")

local rate_keys = schema
  .new()
  :field("hero", check.positive, "hero_rate")
  :field("mid", check.positive, "mid_rate")
  :field("background", check.positive, "background_rate")

local tier_keys = schema
  .new()
  :field("promote", check.not_negative)
  :field("demote", check.not_negative)
  :field("max_hero", check.integer)
  :field("max_mid", check.integer)
  :add("rates", function(def, rates, path) rate_keys:read(def, rates, path) end)
  :field("budget_ms", check.not_negative)

table.insert(core.hooks.created, function(world, options) world._sheds = options.shedding ~= false end)

scenes.keys:add("tiers", function(plan, tiers, path, world)
  local def = new_def()
  tier_keys:read(def, tiers, path)
  if not world._sheds then def.budget_ms = 0 end
  plan.def.tiers = def
end)

queries.filter_keys:add("pinned", function(def, pinned, path)
  def.by_pin, def.pinned = true, check.boolean(pinned, path)
end)

events.add("promoted")
events.add("demoted")

--- Makes it a hero whom no routine or district removes, until `release`.
---@param name? string by which `world:pinned` finds it
function Agent:pin(name)
  local handle = objects.enter(self, "agent:pin:")
  name = name ~= nil and defs.name(name, "agent:pin:") or nil
  orders.given(self, "agent:pin:", lib.throng_agent_pin(handle, self.id, name))
end

--- Takes its pin out, and resumes it.
function Agent:release()
  orders.given(self, "agent:release:", lib.throng_agent_release(objects.enter(self, "agent:release:"), self.id))
  if self:alive() and self:get("behavior") then self:resume() end
end

--- Whether it is pinned, and by what name.
---@return boolean pinned
---@return string? name
function Agent:pinned()
  local info = agents.info(self, "agent:pinned:")
  return info.pinned, defs.read_name(info.pin)
end

--- Whoever bears that pin, or nil.
---@param name string
---@return throng.Agent?
function World:pinned(name)
  local handle = core.enter(self, "world:pinned:")
  local id = tonumber(lib.throng_world_pinned(handle, check.name(name, "world:pinned:"))) --[[@as number]]
  return id ~= 0 and objects.get(self, id) or nil
end

---@param world throng.World
---@param path string
---@param tier? throng.Tier
---@param frozen boolean
local function set_frozen(world, path, tier, frozen)
  local handle = core.enter(world, path)
  core.check(
    world,
    path,
    lib.throng_world_freeze(handle, enums.tier.value(tier == nil and "hero" or tier, path), frozen)
  )
end

--- Stops or starts one tier, by default the heroes, while the others go on.
---@param tier? throng.Tier "hero" by default
function World:freeze(tier) set_frozen(self, "world:freeze:", tier, true) end

--- Stops or starts one tier, by default the heroes, while the others go on.
---@param tier? throng.Tier "hero" by default
function World:thaw(tier) set_frozen(self, "world:thaw:", tier, false) end
