-- Gathers the observations that detectors leave into findings: one for each fault, cause, kind of agent and place.

---@class throng.checker.Fault
---@field name string
---@field weight number of one agent's having it, in ranking
---@field least? integer agents in one place, for it to count; 1
---@field of_place? boolean whoever comes has it, so kinds are not told apart
---@field is_jam? boolean it explains what happens `in_jams` near it

--- The texts may hold {kind} for the path of the kind's keys, and {name} for each of an observation's details.
---@class throng.checker.Cause
---@field problem string
---@field setting string
---@field advice string
---@field details? table<string, string> for an observation that has none
---@field share? number of the kind that must have it, since a few always will
---@field in_jams? boolean any jam brings it about

--- Whom or what an observation is about. A track is one.
---@class throng.checker.Subject
---@field x number metres
---@field y number
---@field floor? string or link; nil on a level that has neither
---@field kind? string
---@field count? integer of agents; 1
---@field time? number now, by default
---@field details? table<string, any> texts, or functions that make one from the number of agents at the place
---@field rank? number of two subjects, the lower says better where the fault lies; with none, it says nothing
---@field culprit? string the key of a thing, which only the weightiest finding need name

---@class throng.checker.Observation: throng.checker.Subject
---@field count integer
---@field time number
---@field rank number

---@class throng.checker.Finding
---@field type string the fault's name
---@field x number in the scene's units
---@field y number
---@field floor? string on a level with floors or links
---@field time number seconds, when it was first seen there
---@field kind? string of the agents, or of most of them
---@field count integer of agents
---@field other_places integer with the same finding and fewer agents, who are included in `count`
---@field problem string
---@field setting string the path of a key of the scene
---@field advice string what to do with it

---@class throng.checker.Group
---@field fault throng.checker.Fault
---@field cause throng.checker.Cause
---@field observations throng.checker.Observation[]

---@class throng.checker.Findings
---@field private world throng.World
---@field private groups throng.checker.Group[]
---@field private by_key table<string, table>
local Findings = {}
Findings.__index = Findings

local CELL = 4 -- m; observations in neighbouring cells are in one place
local ROW = 2 ^ 26 -- cells
local MOST_PLACES = 3
local JAM_REACH = 12 -- m from its head

---@param world throng.World
---@return throng.checker.Findings
function Findings.new(world) return setmetatable({ world = world, groups = {}, by_key = {} }, Findings) end

---@param fault throng.checker.Fault
---@param cause throng.checker.Cause
---@param subject throng.checker.Subject|throng.checker.Track
---@param apart? string observations that differ in this are never one finding
function Findings:observe(fault, cause, subject, apart)
  local key = ("%s %p %q %q"):format(fault.name, cause, not fault.of_place and subject.kind or "", apart or "")
  local group = self.by_key[key]
  if not group then
    group = { fault = fault, cause = cause, observations = {} }
    self.by_key[key], self.groups[#self.groups + 1] = group, group
  end
  table.insert(group.observations, {
    x = subject.x,
    y = subject.y,
    floor = subject.floor,
    kind = subject.kind,
    count = subject.count or 1,
    time = subject.time or self.world:time(),
    details = subject.details,
    rank = subject.rank or math.huge,
    culprit = subject.culprit,
  })
end

---@param observations throng.checker.Observation[] of one floor
---@return table[] cells in the order of their first observations
---@return table<number, table> by_index
local function bin(observations)
  local cells, by_index = {}, {}
  for _, observation in ipairs(observations) do
    local index = math.floor(observation.x / CELL) + ROW * math.floor(observation.y / CELL)
    if not by_index[index] then
      by_index[index] = { index = index }
      table.insert(cells, by_index[index])
    end
    table.insert(by_index[index], observation)
  end
  return cells, by_index
end

--- Takes the cell, and all that are joined to it, out of `by_index`.
---@param first table
---@param by_index table<number, table>
---@return table[] cells
local function take_joined(first, by_index)
  local joined = { first }
  by_index[first.index] = nil
  for _, cell in ipairs(joined) do
    for around = 0, 8 do
      local index = cell.index + around % 3 - 1 + ROW * (math.floor(around / 3) - 1)
      joined[#joined + 1], by_index[index] = by_index[index], nil
    end
  end
  return joined
end

--- The observation that stands for a place: in its fullest cell, the middle one by rank.
---@param cells table[]
---@return { observation: throng.checker.Observation, kind: string?, count: integer, time: number, order: integer? }
local function sum_up(cells)
  local place, fullest, by_kind = { count = 0, time = math.huge }, cells[1], {}
  for _, cell in ipairs(cells) do
    cell.weight = 0
    for _, observation in ipairs(cell) do
      cell.weight = cell.weight + (observation.rank < math.huge and ROW or 1)
      place.count, place.time = place.count + observation.count, math.min(place.time, observation.time)
      by_kind[observation.kind or false] = (by_kind[observation.kind or false] or 0) + 1
      if by_kind[observation.kind or false] > (by_kind[place.kind or false] or 0) then place.kind = observation.kind end
    end
    if cell.weight > fullest.weight then fullest = cell end
  end
  table.sort(fullest, function(a, b) return a.rank < b.rank or a.rank == b.rank and a.x < b.x end)
  place.observation = fullest[math.ceil((fullest.weight >= ROW and math.floor(fullest.weight / ROW) or #fullest) / 2)]
  return place
end

--- The fullest first.
---@param observations throng.checker.Observation[]
---@param least integer
---@param links throng.checker.Links
---@return table[]
local function places_of(observations, least, links)
  local places, floors = {}, {}
  for _, observation in ipairs(observations) do
    local name = links:floor_under(observation.floor) or "ground"
    if not floors[name] then
      floors[name] = {}
      table.insert(floors, floors[name])
    end
    table.insert(floors[name], observation)
  end
  for _, on_floor in ipairs(floors) do
    local cells, by_index = bin(on_floor)
    for _, cell in ipairs(cells) do
      local place = by_index[cell.index] and sum_up(take_joined(cell, by_index))
      if place and place.count >= least then
        place.order, places[#places + 1] = #places, place
      end
    end
  end
  table.sort(places, function(a, b) return a.count > b.count or a.count == b.count and a.order < b.order end)
  return places
end

---@param text string
---@param place table
---@param cause throng.checker.Cause
---@return string
local function filled_in(text, place, cause)
  return (
    text:gsub("{(%l+)}", function(name)
      if name == "kind" then return place.kind and ("kinds.%s."):format(place.kind) or "" end
      local detail = (place.observation.details or {})[name] or (cause.details or {})[name] or ""
      return type(detail) == "function" and detail(place.count) or detail
    end)
  )
end

---@param number number
---@return number
local function tenths(number) return math.floor(number * 10 + 0.5) / 10 end

--- Whether the first place has the cause of what is seen at the second.
---@param place table
---@param other table
---@return boolean
local function explains(place, other)
  local here, there = place.observation, other.observation
  if there.culprit and here.culprit == there.culprit then
    local weight, other_weight = place.group.fault.weight, other.group.fault.weight
    return weight > other_weight or weight == other_weight and place.order < other.order
  end
  local is_vague = other.group.cause.in_jams or other.group.fault.is_jam and there.rank == math.huge
  local is_near = (here.x - there.x) ^ 2 + (here.y - there.y) ^ 2 < JAM_REACH ^ 2
    and (here.floor == there.floor or here.culprit ~= nil and here.culprit:find "^links" ~= nil)
  return is_vague and is_near and place.group.fault.is_jam and place.count > other.count or false
end

--- The places of each group, the fullest first, without those that another explains.
---@private
---@param links throng.checker.Links
---@return table[]
function Findings:places(links)
  local places, causes, kept = {}, {}, {}
  for _, group in ipairs(self.groups) do
    local share, kind = group.cause.share, group.observations[1].kind
    local common = not share or #group.observations >= share * self.world:count { kind = kind }
    for _, place in ipairs(common and places_of(group.observations, group.fault.least or 1, links) or {}) do
      place.group, place.order, places[#places + 1] = group, #places, place
      place.observation.floor = links:floor_under(place.observation.floor)
      causes[#causes + 1] = (group.fault.is_jam or place.observation.culprit) and place or nil
    end
  end
  for _, place in ipairs(places) do
    local is_explained = false
    for _, cause in ipairs(causes) do
      is_explained = is_explained or explains(cause, place)
    end
    kept[#kept + 1] = not is_explained and place or nil
  end
  return kept
end

--- The worst first.
---@param links throng.checker.Links
---@return throng.checker.Finding[]
function Findings:list(links)
  local findings, scores, orders, counts, meter = {}, {}, {}, {}, self.world:meter()
  for _, place in ipairs(self:places(links)) do
    local group = place.group
    counts[group] = (counts[group] or 0) + 1
    if counts[group] <= MOST_PLACES then
      findings[#findings + 1] = {
        type = group.fault.name,
        x = tenths(place.observation.x * meter),
        y = tenths(place.observation.y * meter),
        floor = place.observation.floor,
        time = tenths(place.time),
        kind = place.kind,
        count = 0,
        other_places = 0,
        problem = filled_in(group.cause.problem, place, group.cause),
        setting = filled_in(group.cause.setting, place, group.cause),
        advice = filled_in(group.cause.advice, place, group.cause),
      }
    end
    local finding = findings[#findings]
    finding.count, finding.other_places = finding.count + place.count, math.max(counts[group] - MOST_PLACES, 0)
    scores[finding], orders[finding] = scores[finding] or group.fault.weight * math.sqrt(place.count), #findings
  end
  table.sort(
    findings,
    function(a, b) return scores[a] > scores[b] or scores[a] == scores[b] and orders[a] < orders[b] end
  )
  return findings
end

return Findings
