-- Tier flicker: an agent that changes tier, and soon changes back, again and again.
local Track = require "throng.checker.track"

local SHORT_STAY = 4 -- seconds
local SHORT_STAYS = 3 -- in a row
local NARROW_BAND = 1 -- m from promote to demote; with less, one short stay is enough
local NO_BAND = 0.25 -- with less, any step of a player, back and forth, will show
local PROMOTE, DEMOTE_FACTOR = 12, 1.5 -- the defaults, in metres

local PROBLEM = "change tier back and forth, as they or a player move"
local CAUSES = {
  band = { problem = PROBLEM, setting = "tiers.demote", advice = "raise it to half as much again as promote, or more" },
  cap = { problem = PROBLEM, setting = "tiers.max_mid", advice = "raise it, so that all within promote have a place" },
  scripted = {
    problem = PROBLEM,
    setting = "tier",
    advice = "have the script that sets it, or pins them, do so less often",
  },
}

--- In metres.
---@param world throng.World
---@return number
local function band_of(world)
  local tiers, meter = world:scene().tiers or {}, world:meter()
  local promote = tiers.promote
    or (tiers.demote and math.min(tiers.demote / DEMOTE_FACTOR, PROMOTE * meter))
    or PROMOTE * meter
  return ((tiers.demote or DEMOTE_FACTOR * promote) - promote) / meter
end

---@param track throng.checker.Track
---@param world throng.World
---@param fixed boolean
---@return throng.checker.Cause
local function why(track, world, fixed)
  local agent, cap = world:agent(track.id), (world:scene().tiers or {}).max_mid
  if fixed or agent and agent:get("tier") ~= "auto" then return CAUSES.scripted end
  return cap and world:stats().mid >= cap and band_of(world) >= NARROW_BAND and CAUSES.cap or CAUSES.band
end

---@type throng.checker.Detector
return {
  name = "tier flicker",
  weight = 1,
  begin = function(track) return { tier = track.tier, since = -math.huge, stays = 0 } end,
  follow = function(stay, track, world)
    if track.tier == stay.tier then return nil end
    local was_hero = math.min(stay.tier, track.tier) == Track.HERO
    stay.stays = track.age - stay.since < SHORT_STAY and stay.stays + 1 or 0
    stay.tier, stay.since = track.tier, track.age
    local band = was_hero and math.huge or band_of(world)
    if stay.stays >= (band < NARROW_BAND and 1 or SHORT_STAYS) then return why(track, world, was_hero) end
    return band < NO_BAND and why(track, world, was_hero) == CAUSES.band and CAUSES.band or nil
  end,
}
