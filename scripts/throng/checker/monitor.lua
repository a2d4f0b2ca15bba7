-- Chooses whom to follow, reads them ten times a second, and shows each to the detectors.
local Track = require "throng.checker.track"
local chokepoints = require "throng.checker.chokepoints"
local crowding = require "throng.checker.crowding"
local flicker = require "throng.checker.flicker"
local motion = require "throng.checker.motion"
local probes = require "throng.checker.probes"
local script_strings = require "throng.checker.script_strings"
local stuck = require "throng.checker.stuck"
local throng = require "throng"

--- A fault that shows in the track of one agent.
---@class throng.checker.Detector: throng.checker.Fault
--- Gives its state for an agent that is new, or has jumped. `shared` is its own for the whole run.
---@field begin fun(track: throng.checker.Track, shared: table): table
---@field at_doors? boolean it is no fault before a door that is shut on purpose
--- Takes a sample, and gives a cause once the agent shows the fault, with its place if that is not the agent's.
---@field follow fun(state: table, track: throng.checker.Track, world: throng.World): throng.checker.Cause?, table?

---@class throng.checker.Monitor
---@field most_agents integer
---@field most_watched integer
---@field least_radius number m, of those who were followed
---@field starts throng.checker.Trip[] where each kind was first seen on each floor, by both and in order
---@field visited table<string, true> floors and links
---@field private links throng.checker.Links
---@field private world throng.World
---@field private findings throng.checker.Findings
---@field private doors throng.checker.Doors
---@field private scripted_causes table<string, throng.checker.Cause>
---@field private ids number[]
---@field private tracks throng.checker.Track[] in the same order
---@field private known table<number, true>
---@field private shared table[] by detector
---@field private population integer
local Monitor = {}
Monitor.__index = Monitor

---@type throng.checker.Detector[]
local DETECTORS = {
  motion.oscillation,
  motion.circles,
  motion.abrupt_turns,
  motion.wall_hugging,
  crowding.clumping,
  crowding.overlap,
  stuck,
  chokepoints,
  flicker,
}

local MOST_WATCHED = 4000
local BACKGROUND_PLACES = 0.25 -- of those, in a larger crowd, where the rest go to the tiers that players see
local JUMP = 1 -- m in a sample, beyond what its speed explains: a teleport

---@param world throng.World
---@param findings throng.checker.Findings
---@param doors throng.checker.Doors
---@param links throng.checker.Links
---@return throng.checker.Monitor
function Monitor.new(world, findings, doors, links)
  local monitor = { world = world, findings = findings, doors = doors, ids = {}, tracks = {}, known = {}, shared = {} }
  monitor.links, monitor.scripted_causes, monitor.starts, monitor.visited = links, {}, {}, {}
  monitor.population, monitor.most_agents, monitor.most_watched, monitor.least_radius = 0, 0, 0, math.huge
  setmetatable(monitor, Monitor):admit(true)
  return monitor
end

---@private
---@param track throng.checker.Track
function Monitor:begin(track)
  for i, detector in ipairs(DETECTORS) do
    self.shared[i] = self.shared[i] or {}
    track.states[i] = detector.begin(track, self.shared[i])
  end
end

--- The same agents every time, and evenly among kinds and places.
---@param id number
---@return number 0 to 1
local function hash_fraction(id) return id * 0.6180339887498949 % 1 end

--- Those who are not followed yet, but should be.
---@private
---@return number[] ids
function Monitor:newcomers()
  local stats = self.world:stats()
  local records, count = self.world:instances()
  local near_share, far_share = 1, 1
  if stats.agents - stats.flyers > MOST_WATCHED then
    local near = stats.hero + stats.mid - stats.flyers
    local far_places = math.min(stats.background, math.max(BACKGROUND_PLACES * MOST_WATCHED, MOST_WATCHED - near))
    near_share, far_share = (MOST_WATCHED - far_places) / near, far_places / stats.background
  end
  self.population, self.most_agents = stats.agents, math.max(self.most_agents, stats.agents)
  local ids, free_places = {}, 2 * MOST_WATCHED - #self.ids
  for i = 0, count - 1 do
    local record = records[i]
    local share = record.tier == Track.BACKGROUND and far_share or near_share
    if
      hash_fraction(record.id) < share
      and record.kind >= 0
      and not record.flying
      and not self.known[record.id]
      and #ids < free_places
    then
      ids[#ids + 1] = record.id
    end
  end
  table.sort(ids)
  return ids
end

---@private
---@param track throng.checker.Track that is new
function Monitor:note_start(track)
  local key = track.floor and ("%q %q"):format(track.kind or "", track.floor)
  if not key or self.starts[key] or track.carried then return end
  self.starts[key], self.visited[track.floor] =
    probes.trip_of(self.world:agent(track.id) --[[@as throng.Agent]], {}), true
  table.insert(self.starts, self.starts[key])
end

---@private
---@param newborn boolean whether they have yet to take a step
function Monitor:admit(newborn)
  local world, ids = self.world, self:newcomers()
  local readings, meter, spots = world:survey(ids), world:meter(), {}
  for i, id in ipairs(ids) do
    local reading = readings[i - 1]
    local track = Track.new(id, reading.x / meter, reading.y / meter)
    track:read(reading, meter)
    track.kind = world:kind_name(reading.kind)
    self.links:locate(track)
    self:note_start(track)
    self.least_radius = math.min(self.least_radius, track.radius)
    self:begin(track)
    table.insert(self.ids, id)
    table.insert(self.tracks, track)
    self.known[id] = true
    local cause = newborn and not reading.flying and crowding.stacked_spawns.judge(track, spots)
    if cause then self.findings:observe(crowding.stacked_spawns, cause, track) end
  end
  self.most_watched = math.max(self.most_watched, #self.ids)
end

--- The key of the scene whose script gives steering: the kind's behaviour if that does, and else the first that does.
---@param scene throng.Scene
---@param kind? string
---@return string
local function steering_giver(scene, kind)
  local behavior, keys = ((scene.kinds or {})[kind] or {}).behavior, {}
  if script_strings.include(behavior, "steering") then return "{kind}behavior" end
  for key, value in pairs(scene) do
    if script_strings.include(value, "steering") then keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys[1] or "{kind}behavior"
end

--- A cause in the kind's steering is in a script, for one whose steering a script has replaced.
---@private
---@param cause throng.checker.Cause
---@param track throng.checker.Track
---@return throng.checker.Cause
function Monitor:attribute(cause, track)
  local key = track.own_steering and cause.setting:match "^{kind}(steering.*)"
  if not key then return cause end
  local known = ("%p %s"):format(cause, track.kind or "")
  self.scripted_causes[known] = self.scripted_causes[known]
    or {
      problem = cause.problem,
      setting = steering_giver(self.world:scene(), track.kind),
      advice = ("in the %s that a script gives them, %s"):format(key, cause.advice),
      share = cause.share,
      in_jams = cause.in_jams,
    }
  return self.scripted_causes[known]
end

---@private
---@param track throng.checker.Track
---@param kind_number integer
function Monitor:show(track, kind_number)
  local world, states, observed = self.world, track.states, track.observed
  for i, detector in ipairs(DETECTORS) do
    if not observed[i] then
      local cause, place = detector.follow(states[i], track, world)
      if cause and detector.at_doors and self.doors:hold(track.id) then
        states[i] = detector.begin(track, self.shared[i])
      elseif cause then
        observed[i], track.kind = true, world:kind_name(kind_number)
        local subject = place and setmetatable({ kind = track.kind }, { __index = place }) or track
        self.findings:observe(detector, self:attribute(cause, track), subject)
      end
    end
  end
end

---@private
function Monitor:sample()
  local ids, tracks, meter = self.ids, self.tracks, self.world:meter()
  local readings, count, kept = self.world:survey(ids), #ids, 0
  for i = 1, count do
    local reading, track = readings[i - 1], tracks[i]
    if reading.alive and not reading.flying then
      track.age = track.age + Track.SAMPLE
      track:read(reading, meter)
      self.links:locate(track)
      if track.changed_floor then self.visited[track.floor] = true end
      if track.carried or Track.length(track.dx, track.dy) > JUMP + 2 * track.free_speed * Track.SAMPLE then
        self:begin(track)
      else
        self:show(track, reading.kind)
      end
      kept = kept + 1
      ids[kept], tracks[kept] = track.id, track
    else
      self.known[track.id] = nil
    end
  end
  for i = count, kept + 1, -1 do
    ids[i], tracks[i] = nil, nil
  end
end

--- After every tick. A small crowd is searched for newcomers each time, so that they are seen where they were put.
function Monitor:look()
  local tick, small = self.world:tick(), self.population <= MOST_WATCHED
  if tick % Track.SAMPLE_TICKS == 0 then self:sample() end
  if small or tick % throng.ticks_per_second == 1 then self:admit(small) end
end

--- The middle of the crowd, and its commonest kind.
---@return throng.checker.Subject
function Monitor:busiest()
  local world = self.world
  local records, count = world:instances()
  local left, top, width, height = world:bounds()
  local x, y, counts, commonest = left + width / 2, top + height / 2, { [0] = 0 }, 0
  for i = 0, count - 1 do
    local record = records[i]
    x, y = x + (record.x - x) / (i + 1), y + (record.y - y) / (i + 1)
    counts[record.kind] = (counts[record.kind] or 0) + 1
    if counts[record.kind] > counts[commonest] then commonest = record.kind end
  end
  return { x = x / world:meter(), y = y / world:meter(), kind = world:kind_name(commonest), count = self.most_agents }
end

return Monitor
