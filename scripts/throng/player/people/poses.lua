-- How people hold themselves in each activity. Lengths are body radii, with x ahead and y to the right.
local throng = require "throng"

local poses = {}

--- What a part moves with, numbered as `Joint` in runtime/player/appearance.h. A right limb follows its left.
poses.joints = { trunk = 0, head = 1, arm = 2, hand = 4, leg = 6, foot = 8 }

---@class throng.player.Limb
---@field [1] number where its hand or foot is, ahead
---@field [2] number and out to its own side
---@field swing? number how far the stride takes it ahead
---@field sway? number how far the clock does

---@class throng.player.Pose
---@field lean? number of the trunk, ahead
---@field hands throng.player.Limb[] the left and the right, or one for both
---@field feet? throng.player.Limb
---@field beat? number sways a second
---@field rock? number radians that the whole body turns with them
---@field under? string a sprite on the ground, which turns with them
---@field sign? string one over their head, which stays upright
---@field sign_share? number of the time that it shows

local RUNNERS_FEET = { -0.3, 0.32, swing = 1.1 }

--- Those who stand, walk or climb have none.
---@type table<string, throng.player.Pose>
local POSES = {
  run = { lean = 0.4, hands = { { 0.8, 0.85, swing = -0.6 } }, feet = RUNNERS_FEET, under = "streaks" },
  flee = {
    lean = 0.4,
    hands = { { 1.55, 1.3, swing = -0.25 } },
    feet = RUNNERS_FEET,
    under = "streaks",
    sign = "alarm",
  },
  stagger = {
    lean = -0.35,
    hands = { { 0.1, 2, sway = 0.5 } },
    feet = { 1.1, 0.75, sway = -0.3 },
    beat = 2.5,
    rock = 0.3,
    under = "flash",
  },
  sit = { lean = -0.3, hands = { { 0.62, 0.62 } }, feet = { 1.5, 0.4 } },
  talk = {
    hands = { { 0.3, 0.98 }, { 1.1, 0.7, sway = 0.2 } },
    beat = 1.1,
    rock = 0.05,
    sign = "speech",
    sign_share = 0.35,
  },
  watch = { lean = 0.1, hands = { { 0.95, 0.22, sway = 0.06 } }, beat = 2 },
  queue = { hands = { { -0.75, 0.25 } } },
  use = { lean = 0.15, hands = { { 1.15, 0.48, sway = 0.15 } }, beat = 1 },
}

local SHOULDER, HIP, NECK = 0.8, 0.32, 1.6 -- the head leans that many times as far as the trunk
local ARM, LEG = 0.85, 1.05 -- as long as their sprites, without what overlaps
local USUAL_FEET = { 0.28, 0.34, swing = 1 }

--- Gives the joint of the limb, which reaches from a point of the body, and that of its end.
local function reach(limb, side, from_x, from_y, length)
  local dx, dy = limb[1] - from_x, side * (limb[2] - from_y)
  local swing, sway, turn = -side * (limb.swing or 0), side * (limb.sway or 0), math.atan2(dy, dx)
  local stretch = math.max(math.sqrt(dx * dx + dy * dy) / length, 1)
  local middle = { forward = from_x + dx * 0.45, right = side * from_y + dy * 0.45, turn = turn, stretch = stretch }
  middle.swing, middle.sway = swing * 0.55, sway * 0.6
  return middle, { forward = limb[1], right = side * limb[2], swing = swing, sway = sway, stretch = 1 }
end

---@param pose throng.player.Pose
---@return table[]
local function joints_of(pose)
  local lean, list, at = pose.lean or 0, {}, poses.joints
  for joint, forward in pairs { [at.trunk] = lean, [at.head] = NECK * lean } do
    list[joint + 1] = { forward = forward, stretch = 1 }
  end
  for i, side in ipairs { -1, 1 } do
    list[at.arm + i], list[at.hand + i] = reach(pose.hands[i] or pose.hands[1], side, lean, SHOULDER, ARM)
    list[at.leg + i], list[at.foot + i] = reach(pose.feet or USUAL_FEET, side, -0.1, HIP, LEG)
  end
  return list
end

--- By activity, as `Posture` in runtime/player/appearance.h.
---@param part fun(sprite: string, placing: throng.player.Part): throng.player.Part
---@return table[]
function poses.postures(part)
  local postures = {}
  for number, name in ipairs(throng.activities) do
    local pose = POSES[name] or {}
    postures[number] = {
      joints = pose.hands and joints_of(pose) or {},
      beat = pose.beat,
      rock = pose.rock,
      under = { pose.under and part(pose.under, { color = 0xffffff }) },
      sign = { pose.sign and part(pose.sign, { color = 0xffffff, forward = 0.7, right = -1.9 }) },
      sign_share = pose.sign_share or 1,
    }
  end
  return postures
end

return poses
