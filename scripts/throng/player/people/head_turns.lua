-- Turns people's heads toward a body that comes near them. It changes the picture alone.
local ffi = require "ffi"
local follower = require "throng.follower"

---@class throng.player.HeadTurns
---@field private reach number in the scene's units
---@field private heads table<number, throng.Follower> by id, for those whose head is not straight
---@field private seen table<number, number> by id, when each of them was last in view
---@field private turns any radians from its heading, for each instance
---@field private capacity integer of `turns`
---@field private time? number of the last frame
local HeadTurns = {}
HeadTurns.__index = HeadTurns

local REACH = 3.5 -- metres
local FIELD, MOST_TURN = 2, 1.2 -- radians to either side: where they notice, and how far a neck goes
local NECK = { time = 0.45, speed = 5, precision = 0.01 }
local BODY_KIND = -1
local MOST_BODIES = 8

---@param meter number units in a metre
---@return throng.player.HeadTurns
function HeadTurns.new(meter)
  return setmetatable({ reach = REACH * meter, heads = {}, seen = {}, capacity = 0 }, HeadTurns)
end

local function bodies_among(instances, count)
  local bodies = {}
  for i = 0, count - 1 do
    if instances[i].kind == BODY_KIND and #bodies < MOST_BODIES then bodies[#bodies + 1] = i end
  end
  return bodies
end

--- Toward the nearest body that the person notices, or 0.
local function wanted_turn(instances, index, bodies, reach)
  local person, least, wanted = instances[index], reach * reach, 0
  for i = 1, person.kind ~= BODY_KIND and not person.flying and #bodies or 0 do
    local dx, dy = instances[bodies[i]].x - person.x, instances[bodies[i]].y - person.y
    if dx * dx + dy * dy < least then
      local turn = (math.atan2(dy, dx) - person.heading + math.pi) % (2 * math.pi) - math.pi
      if math.abs(turn) < FIELD then
        least, wanted = dx * dx + dy * dy, math.max(-MOST_TURN, math.min(turn, MOST_TURN))
      end
    end
  end
  return wanted
end

--- Moves the heads on to that time. In the first frame they are already turned.
---@param instances any
---@param count integer
---@param time number seconds
---@return any? turns a float for each instance, or nil when every head is straight
function HeadTurns:follow(instances, count, time)
  local heads, seen, before, bodies = self.heads, self.seen, self.time, bodies_among(instances, count)
  self.time = time
  if #bodies == 0 and next(heads) == nil then return nil end
  if self.capacity < count then
    self.capacity, self.turns = 2 * count, ffi.new("float[?]", 2 * count)
  end
  for i = 0, count - 1 do
    local id, wanted = instances[i].id, wanted_turn(instances, i, bodies, self.reach)
    local head = heads[id] or wanted ~= 0 and follower.angle(before and 0 or wanted, NECK)
    self.turns[i] = 0
    if head then
      head:arrive(wanted)
      self.turns[i], heads[id], seen[id] = head:update(time - (before or time)), head, time
    end
  end
  for id, head in pairs(heads) do
    if seen[id] ~= time or (head:settled() and head:value() == 0) then
      heads[id], seen[id] = nil, nil
    end
  end
  return self.turns
end

return HeadTurns
