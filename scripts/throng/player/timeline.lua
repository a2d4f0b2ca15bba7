-- The last minute of a session, as snapshots and the user's inputs. Any tick of it is reached by restoring the snapshot
-- before it, and playing on with the same inputs.
local host = require "throng.player.host"
local throng = require "throng"

--- Something that the user did after a tick. It may be done again in a world that has been restored.
---@alias throng.player.Input fun(world: throng.World)

---@class throng.player.Keyframe
---@field tick integer
---@field bytes string
---@field inputs_done integer of its tick's
---@field edition integer of the scene
---@field body? throng.Agent the player's

--- What a timeline needs of its session.
---@class throng.player.Played
---@field world throng.World
---@field body? throng.Agent
---@field settle fun(self: throng.player.Played) follows each tick, input and restore
---@field warn fun(self: throng.player.Played, words: string)

---@class throng.player.Timeline
---@field last integer the latest tick that has been played, and not forgotten
---@field target? integer the tick that a seek has yet to reach
---@field inputs table<integer, { [integer]: throng.player.Input, marked?: boolean }> by tick
---@field refusal? string why the world could not be saved
---@field private session throng.player.Played
---@field private keyframes throng.player.Keyframe[] oldest first
---@field private most_bytes number
---@field private spacing number ticks between keyframes
---@field private tried number the tick of the last keyframe, or of the last refusal
---@field private edition integer counts reloads
---@field private restoring? boolean
---@field private diverged? boolean the keyframes ahead are of a future that will not come again
local Timeline = {}
Timeline.__index = Timeline

local SECOND = throng.ticks_per_second
Timeline.LENGTH = 60 * SECOND

local MOST_BYTES = 128 * 2 ^ 20
local CLOSEST, FARTHEST = SECOND, 15 * SECOND -- ticks between keyframes
local SAVING_SHARE = 0.005 -- of the time, so that a scene that is slow to save is saved seldom

---@param session throng.player.Played
---@param most_bytes? number that the keyframes may hold together
---@return throng.player.Timeline
function Timeline.new(session, most_bytes)
  local timeline = { session = session, keyframes = {}, inputs = {}, last = session.world:tick(), edition = 0 }
  timeline.most_bytes, timeline.spacing, timeline.tried = most_bytes or MOST_BYTES, CLOSEST, -math.huge
  setmetatable(timeline, Timeline):save()
  return timeline
end

--- The earliest tick that can be reached, if any can.
---@return integer?
function Timeline:first() return self.keyframes[1] and math.max(self.keyframes[1].tick, self.last - Timeline.LENGTH) end

--- The tick that is shown, or is about to be.
---@return integer
function Timeline:tick() return self.target or self.session.world:tick() end

--- That the keyframes hold.
---@return number
function Timeline:bytes()
  local bytes = 0
  for _, keyframe in ipairs(self.keyframes) do
    bytes = bytes + #keyframe.bytes
  end
  return bytes
end

--- The number of the last keyframe up to that tick, or 0.
---@private
---@param tick number
---@return integer
function Timeline:index_at(tick)
  local index = #self.keyframes
  while index > 0 and self.keyframes[index].tick > tick do
    index = index - 1
  end
  return index
end

--- Drops what is too old, and then the keyframes that leave the shortest gaps, until the rest fit.
---@private
function Timeline:trim()
  local keyframes, start = self.keyframes, self.last - Timeline.LENGTH
  local too_old = start - 2 * FARTHEST -- even as the only one, in a world that has refused to be saved since
  while keyframes[2] and keyframes[2].tick <= start or keyframes[1] and keyframes[1].tick < too_old do
    table.remove(keyframes, 1)
  end
  while self:bytes() > self.most_bytes do
    local spare, least = 1, math.huge
    for i = 2, #keyframes - 1 do
      local gap = keyframes[i + 1].tick - keyframes[i - 1].tick
      if gap < least then
        spare, least = i, gap
      end
    end
    table.remove(keyframes, spare)
  end
  for tick in pairs(self.inputs) do
    if not keyframes[1] or tick < keyframes[1].tick then self.inputs[tick] = nil end
  end
end

--- Makes a keyframe of this moment. A world that refuses plays on, and is asked again later.
---@private
function Timeline:save()
  local world, began = self.session.world, host.now()
  local tick, saved, bytes = world:tick(), pcall(world.save, world)
  if saved and #bytes > self.most_bytes then
    saved, bytes =
      false, ("a snapshot takes %.0f MB, and the limit is %.0f"):format(#bytes / 2 ^ 20, self.most_bytes / 2 ^ 20)
  end
  local by_size = saved and Timeline.LENGTH * #bytes / self.most_bytes or 0
  self.spacing = math.min(math.max(CLOSEST, by_size, (host.now() - began) / SAVING_SHARE * SECOND), FARTHEST)
  self.tried = tick
  if saved then
    local index = self:index_at(tick)
    local keyframe = { tick = tick, bytes = bytes, inputs_done = #(self.inputs[tick] or {}), edition = self.edition }
    keyframe.body = self.session.body
    if index > 0 and self.keyframes[index].tick == tick then
      self.keyframes[index] = keyframe
    else
      table.insert(self.keyframes, index + 1, keyframe)
    end
  elseif not self.refusal then
    self.refusal = "Cannot rewind: " .. tostring(bytes):gsub("^.-world:save: ", "")
    self.session:warn(self.refusal)
  end
  self:trim()
end

--- The scene has changed, so the ticks from here on will differ from those that were played.
function Timeline:reloaded()
  self.edition, self.diverged, self.tried, self.refusal = self.edition + 1, true, -math.huge, nil
end

--- A script that restores the world, as at a checkpoint, begins a history of its own.
function Timeline:restored()
  if self.restoring then return end
  local tick = self.session.world:tick()
  self.keyframes, self.inputs, self.last, self.tried, self.target = {}, {}, tick, tick, nil
end

---@private
function Timeline:drop_later_keyframes()
  for index = #self.keyframes, self:index_at(self.session.world:tick()) + 1, -1 do
    self.keyframes[index] = nil
  end
  self.diverged = false
end

--- Makes this moment the present. Says whether anything came after it.
---@return boolean
function Timeline:forget_future()
  self:catch_up(math.huge)
  local now, last = self.session.world:tick(), self.last
  for tick = now + 1, last do
    self.inputs[tick] = nil
  end
  self:drop_later_keyframes()
  self.last = now
  return last > now
end

--- Notes what the user has just done. It takes the place of all that they did later.
---@param input throng.player.Input
---@param marked? boolean it is worth a mark on the timeline, as a step of a walk is not
function Timeline:add(input, marked)
  self:forget_future()
  local inputs = self.inputs[self.last] or {}
  inputs[#inputs + 1], inputs.marked, self.inputs[self.last] = input, inputs.marked or marked, inputs
end

--- What a reload has made impossible, such as opening a door that is gone, is passed over.
---@private
---@param done integer how many of this tick's inputs the world has had
function Timeline:replay_inputs(done)
  local inputs = self.inputs[self.session.world:tick()] or {}
  self.session:settle()
  for i = done + 1, #inputs do
    pcall(inputs[i], self.session.world)
    self.session:settle()
  end
end

--- Follows each tick that the world runs.
function Timeline:ticked()
  local tick = self.session.world:tick()
  if self.diverged and not self.target then self:drop_later_keyframes() end
  self.last = math.max(self.last, tick)
  self:replay_inputs(0)
  local before = self.keyframes[self:index_at(tick)]
  if before and before.tick > self.tried and self.tried >= 0 then self.tried = before.tick end
  if tick - self.tried >= self.spacing then self:save() end
end

--- Sets out for a tick, or for the nearest that it has. `catch_up` goes there.
---@param tick number
function Timeline:seek(tick)
  local now, newest = self.session.world:tick(), self.keyframes[#self.keyframes]
  local is_kept = newest and newest.tick == now and newest.inputs_done == #(self.inputs[now] or {})
  if tick < now and now == self.last and not (is_kept and newest.edition == self.edition) then self:save() end
  local first = self:first()
  if not first then return self.session:warn(self.refusal or "There is nothing to rewind yet") end
  self.target = math.max(first, math.min(math.floor(tick + 0.5), self.last))
end

---@private
---@param index integer
---@return boolean
function Timeline:restore(index)
  local keyframe, session = self.keyframes[index], self.session
  self.restoring = true
  local restored, message = session.world:restore(keyframe.bytes)
  self.restoring = false
  if not restored then
    session:warn("Cannot rewind that far: " .. tostring(message):gsub("^world:restore: ", ""))
    for _ = 1, index do
      table.remove(self.keyframes, 1)
    end
    return false
  end
  session.body, self.tried = keyframe.body, keyframe.tick
  self.diverged = self.diverged or keyframe.edition ~= self.edition
  self:replay_inputs(keyframe.inputs_done)
  return true
end

--- Works toward the target. What is left by the deadline waits for the next call.
---@param deadline number by `host.now`
function Timeline:catch_up(deadline)
  local world, target = self.session.world, self.target
  if not target then return end
  local index, now = self:index_at(target), world:tick()
  local is_on_the_way = now <= target and (index == 0 or self.keyframes[index].tick <= now)
  if not is_on_the_way and not (index > 0 and self:restore(index)) then self.target = nil end
  while self.target and world:tick() < target do
    world:step()
    self:ticked()
    if host.now() > deadline then break end
  end
  if world:tick() >= target then self.target = nil end
end

return Timeline
