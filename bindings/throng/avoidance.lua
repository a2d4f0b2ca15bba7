-- The `avoidance` and `contacts` keys of a kind.
local check = require "throng.check"
local enums = require "throng.enums"
local lib = require "throng.library"
local traits = require "throng.traits"

---@alias throng.Avoidance "default"|"orca"|"social_force"|"none"
local models = enums.new("avoidance model", "THRONG_AVOIDANCE_", { "default", "orca", "social_force", "none" })

---@class throng.Kind
---@field avoidance? throng.Avoidance how it gets round others
---@field contacts? boolean whether it pushes others and is pushed; true by default

traits.add_field("avoidance", models.value, function(model) return models.names[tonumber(model)] end)
traits.add_field(
  "contacts",
  function(value, path) return check.boolean(value, path) and lib.THRONG_SWITCH_ON or lib.THRONG_SWITCH_OFF end,
  function(switch) return switch == lib.THRONG_SWITCH_ON end
)
