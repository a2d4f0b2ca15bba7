-- Why trips have no way. Each is tried again in copies of the level, with one thing changed at a time.
local gaps = require "throng.checker.gaps"
local geometry = require "throng.checker.geometry"
local probes = require "throng.checker.probes"
local unusable_links = require "throng.checker.unusable_links"

local blame = {}

local CAUSES = {
  door = {
    problem = "have no way to {goal}, since the door '{name}' never opens",
    setting = "obstacles.{name}.open",
    advice = "set it to true, or have a script open it",
  },
  doors = {
    problem = "have no way to {goal}, since the doors on it never open",
    setting = "obstacles",
    advice = "give them open = true, or have a script open them",
  },
  shut_link = {
    problem = "have no way to {goal}, since the link '{name}' never opens",
    setting = "links.{name}.open",
    advice = "set it to true, or have a script open it",
  },
  reserved_link = {
    problem = "have no way to {goal}, since the link '{name}' is for others",
    setting = "links.{name}.by",
    advice = "add one of their tags, or leave it out",
  },
  escalator = {
    problem = "have no way to {goal}, since the escalator '{name}' runs the other way",
    setting = "links",
    advice = "add stairs, or an escalator with `from` and `to` exchanged",
  },
  one_way_link = {
    problem = "have no way to {goal}, since the link '{name}' leads only the other way",
    setting = "links.{name}.both_ways",
    advice = "set it to true, or add stairs",
  },
  one_way_area = {
    problem = "have no way to {goal}, since the area '{name}' leads only the other way",
    setting = "areas.{name}.direction",
    advice = "turn it round or leave it out, or add a way back beside it",
  },
  links = {
    problem = "have no way to {goal}, since several links or areas on it are shut, one way or for others",
    setting = "links",
    advice = "open them to these people, or add stairs",
  },
  barred = {
    problem = "have no way to {goal} over ground where they may walk",
    setting = "{kind}{mask}",
    advice = "let them onto the ground that lies between, or move the goal",
  },
  gap = {
    problem = "have no way to {goal}, since they are too wide for {gap}",
    setting = "{setting}",
    advice = "{widen}",
  },
  narrow = {
    problem = "have no way to {goal} that is wide enough",
    setting = "{kind}radius",
    advice = "lower it, or widen the way to 0.1 m more than a body",
  },
  unlinked = {
    problem = "have no way to {goal}, since no link joins '{own}' to '{floor}'",
    setting = "links",
    advice = "add stairs between the two, or a lift for a small crowd",
  },
  level_link = {
    problem = "have no way to {goal}, since both ends of the {type} '{name}' are on '{own}'",
    setting = "links.{name}.{key}.floor",
    advice = 'set it to "{floor}"',
  },
  off_floor = {
    problem = "have no way to {goal}, which lies off the floor '{floor}'",
    setting = "floors.{floor}.shape",
    advice = "send them to a point inside it, or give their order the `floor` that is meant",
  },
  walled = {
    problem = "have no way to {goal}",
    setting = "obstacles",
    advice = "leave a gap in the walls that lie between, or move the goal",
  },
}
local MOST_SUSPECTS = 16 -- of each sort, that are tried one by one
local THINNEST = 0.05 -- m of radius
local HALVINGS = 5 -- in the search for the largest body that has a way
local LONGEST_WAY = 2000 -- m
local SAME_GAP = 1.5 -- m

--- What bars the way. Trips that one thing stops get the same table.
---@class throng.checker.Verdict
---@field cause throng.checker.Cause
---@field subject table its `details`, and its `culprit` and place if it has them

---@alias throng.checker.Sentence fun(trip: throng.checker.Refusal, verdict: throng.checker.Verdict)

---@param cause throng.checker.Cause
---@param details? table
---@return throng.checker.Verdict
local function verdict_of(cause, details) return { cause = cause, subject = { details = details } } end

--- Links and areas that keep somebody out: a cause, the name, and the change that lets them through.
---@param world throng.World
---@param doors throng.checker.Doors
---@return { [1]: throng.checker.Cause, [2]: string, [3]: string }[]
local function suspect_ways(world, doors)
  local suspects = {}
  local function suspect(cause, name, change) suspects[#suspects + 1] = { cause, name, change } end
  local links = world:links()
  -- Flights come first, since they carry the most.
  table.sort(links, function(a, b)
    if geometry.is_flight(a) ~= geometry.is_flight(b) then return geometry.is_flight(a) end
    return a.name < b.name
  end)
  for _, link in ipairs(links) do
    if not link.open and not doors:is_meant(link.name) then suspect(CAUSES.shut_link, link.name, "opens_link") end
    if link.by then suspect(CAUSES.reserved_link, link.name, "frees") end
    if link.type == "escalator" then suspect(CAUSES.escalator, link.name, "doubles") end
    if link.both_ways == false then suspect(CAUSES.one_way_link, link.name, "doubles") end
  end
  for _, area in ipairs(world:areas()) do
    if area.direction then suspect(CAUSES.one_way_area, area.name, "doubles_area") end
  end
  return suspects
end

--- For each floor and link, a name that it shares with all that links and seams join it to.
---@param world throng.World
---@return fun(name: string): string
local function components_of(world)
  local parents = {}
  local function root(name)
    while parents[name] do
      name = parents[name]
    end
    return name
  end
  local function join(a, b)
    if root(a) ~= root(b) then parents[root(a)] = root(b) end
  end
  for _, link in ipairs(world:links()) do
    for _, floor in ipairs(link.floors or { link.from.floor, link.to.floor }) do
      join(link.name, floor)
    end
  end
  for _, seam in ipairs(world:seams()) do
    join(seam.left, seam.right)
  end
  return root
end

--- For two floors that nothing joins.
---@param world throng.World
---@param root fun(name: string): string
---@param own string
---@param floor string
---@return throng.checker.Verdict
local function why_unlinked(world, root, own, floor)
  for _, link in ipairs(world:links()) do
    for _, misplaced in ipairs(unusable_links.ends_without_floor(world, link)) do
      local a, b = root(misplaced.own), root(misplaced.floor)
      if a == root(own) and b == root(floor) or a == root(floor) and b == root(own) then
        return { cause = CAUSES.level_link, subject = unusable_links.subject_at(world, link, misplaced) }
      end
    end
  end
  return verdict_of(CAUSES.unlinked, { own = own, floor = floor })
end

--- Judges the trips that lead off a floor's shape, or to a floor that nothing joins to theirs.
---@param world throng.World
---@param trips throng.checker.Refusal[]
---@param sentence throng.checker.Sentence
---@return throng.checker.Refusal[] rest
local function explain_by_floors(world, trips, sentence)
  local root, rest, shapes, known = components_of(world), {}, {}, {}
  for _, floor in ipairs(world:names("floor")[2] and world:floors() or {}) do
    shapes[floor.name] = floor.shapes
  end
  for _, trip in ipairs(trips) do
    local own, floor, point = trip.from.floor or "ground", trip.floor or trip.from.floor or "ground", trip.point
    if point and shapes[floor] and not geometry.is_near(shapes[floor], point[1], point[2], world:meter()) then
      known[floor] = known[floor] or verdict_of(CAUSES.off_floor, { floor = floor })
      sentence(trip, known[floor])
    elseif root(own) ~= root(floor) then
      local there, back = root(own) .. "\0" .. root(floor), root(floor) .. "\0" .. root(own)
      known[there] = known[there] or known[back] or why_unlinked(world, root, own, floor)
      sentence(trip, known[there])
    else
      rest[#rest + 1] = trip
    end
  end
  return rest
end

--- The way of the largest body that has one leads through the gap that is the least work to widen.
---@param copy throng.World
---@param trip throng.checker.Refusal
---@return throng.checker.Gap?
local function gap_of(copy, trip)
  local fits, too_wide = THINNEST * copy:meter(), trip.radius
  for _ = 1, HALVINGS do
    local radius = (fits + too_wide) / 2
    if copy:path(trip.from, trip.place, { radius = radius }) then
      fits = radius
    else
      too_wide = radius
    end
  end
  local spots = gaps.way(copy, trip.from, trip.place, { radius = fits }, LONGEST_WAY)
  return gaps.narrowest(copy, spots, #spots, 2.5 * trip.radius)
end

--- Gives the trips of one kind, floor and target the verdict on the first of them, and judges only so many.
---@param trips throng.checker.Refusal[]
---@param sentence throng.checker.Sentence
---@param judge fun(trip: throng.checker.Refusal): throng.checker.Verdict
---@param otherwise throng.checker.Verdict
local function judge_by_target(trips, sentence, judge, otherwise)
  local known, judged = {}, 0
  for _, trip in ipairs(trips) do
    local key = ("%q %q %q"):format(trip.kind or "", trip.from.floor, trip.label)
    if not known[key] then
      judged = judged + 1
      known[key] = judged <= 4 * MOST_SUSPECTS and judge(trip) or otherwise
    end
    sentence(trip, known[key])
  end
end

---@param world throng.World
---@param copy throng.World
---@param trips throng.checker.Refusal[] that a thinner body would make
---@param sentence throng.checker.Sentence
local function explain_by_gaps(world, copy, trips, sentence)
  local found, nowhere = {}, verdict_of(CAUSES.narrow)
  judge_by_target(trips, sentence, function(trip)
    local gap = gap_of(copy, trip)
    if not gap then return nowhere end
    for _, verdict in ipairs(found) do
      local at = verdict.gap.at
      local distance = math.abs(at[1] - gap.at[1]) + math.abs(at[2] - gap.at[2])
      if at.floor == gap.at.floor and distance < SAME_GAP * world:meter() then
        if trip.radius > verdict.radius then
          verdict.radius, verdict.subject = trip.radius, gaps.blame({}, world, gap, trip.radius)
        end
        return verdict
      end
    end
    local subject = gaps.blame({}, world, gap, trip.radius)
    found[#found + 1] = { cause = CAUSES.gap, subject = subject, gap = gap, radius = trip.radius }
    return found[#found]
  end, nowhere)
end

--- One wall is taken to stop the trips that lead into one space, and those that lead back out of it.
---@param copy throng.World
---@param trips throng.checker.Refusal[]
---@param sentence throng.checker.Sentence
local function explain_by_walls(copy, trips, sentence)
  local found, thin = {}, { radius = THINNEST * copy:meter() }
  local function joined(a, b) return copy:path(a, b, thin) ~= nil end
  judge_by_target(trips, sentence, function(trip)
    for i = 1, math.min(#found, MOST_SUSPECTS) do
      local other = found[i].trip
      local is_alike = trip.label == other.label or joined(trip.place, other.place)
      if is_alike or joined(trip.place, other.from) and joined(trip.from, other.place) then return found[i] end
    end
    found[#found + 1] = { cause = CAUSES.walled, subject = {}, trip = trip }
    return found[#found]
  end, verdict_of(CAUSES.walled))
end

--- Gives each trip to `sentence` once, with the first change that makes a way for it.
---@param world throng.World
---@param doors throng.checker.Doors
---@param trips throng.checker.Refusal[] that have no way
---@param walled throng.checker.Refusal[] more, which no change is tried for
---@param sentence throng.checker.Sentence
function blame.explain(world, doors, trips, walled, sentence)
  if not (trips[1] or walled[1]) then return end
  local rest, shut = explain_by_floors(world, trips, sentence), 0
  local function all() return true end
  local function try(changes, cause, name)
    local verdict = verdict_of(cause, { name = name })
    local explained
    explained, rest = probes.sort(world, rest, doors:excused(changes))
    for _, trip in ipairs(explained) do
      sentence(trip, verdict)
    end
  end
  for _, door in ipairs(world:names("obstacle")) do
    if shut < MOST_SUSPECTS and not world:is_open(door) and not doors:is_meant(door) then
      shut = shut + 1
      try({ opens = function(name) return name == door end }, CAUSES.door, door)
    end
  end
  if shut > 1 then try({ opens = all }, CAUSES.doors) end
  local suspects = suspect_ways(world, doors)
  for i = 1, math.min(#suspects, MOST_SUSPECTS) do
    local cause, suspect, change = unpack(suspects[i])
    try({ [change] = function(name) return name == suspect end }, cause, suspect)
  end
  if #suspects > 1 then try({ opens_link = all, frees = all, doubles = all, doubles_area = all }, CAUSES.links) end
  try({ anywhere = true }, CAUSES.barred)
  local too_wide, left = probes.sort(world, rest, doors:excused { radius = THINNEST * world:meter() })
  for _, trip in ipairs(walled) do
    left[#left + 1] = trip
  end
  local copy = probes.copy(world, doors:excused { frees = all })
  explain_by_gaps(world, copy, too_wide, sentence)
  explain_by_walls(copy, left, sentence)
  copy:close()
end

return blame
