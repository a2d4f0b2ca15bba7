-- Why trips have no way. Each is tried again in copies of the level, with one thing changed at a time.
local probes = require "throng.checker.probes"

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
  narrow = {
    problem = "have no way to {goal} that is wide enough",
    setting = "{kind}radius",
    advice = "lower it, or widen the gap to 0.1 m more than a body",
  },
  unlinked = {
    problem = "have no way to {goal}, since no link joins their floor to '{name}'",
    setting = "links",
    advice = "add stairs, a ramp or a lift between the two",
  },
}
local MOST_SUSPECTS = 16 -- of each sort, that are tried one by one
local THINNEST = 0.05 -- m of radius

---@alias throng.checker.Verdict fun(trips: throng.checker.Trip[], cause: throng.checker.Cause, name?: string)

--- Links and areas that keep somebody out: a cause, the name, and the change that lets them through.
---@param world throng.World
---@param doors throng.checker.Doors
---@return { [1]: throng.checker.Cause, [2]: string, [3]: string }[]
local function suspect_ways(world, doors)
  local suspects = {}
  local function suspect(cause, name, change) suspects[#suspects + 1] = { cause, name, change } end
  for _, link in ipairs(world:links()) do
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

--- Gives each trip to `verdict` once, with the first change that makes a way for it.
---@param world throng.World
---@param doors throng.checker.Doors
---@param trips throng.checker.Trip[] that have no way
---@param verdict throng.checker.Verdict
---@return throng.checker.Trip[] rest whose way only walls bar
function blame.explain(world, doors, trips, verdict)
  if not trips[1] then return trips end
  local root, rest, shut = components_of(world), {}, 0
  for _, trip in ipairs(trips) do
    if root(trip.from.floor or "ground") == root(trip.floor or trip.from.floor or "ground") then
      rest[#rest + 1] = trip
    else
      verdict({ trip }, CAUSES.unlinked, trip.floor)
    end
  end
  local function all() return true end
  local function try(changes, cause, name)
    local explained
    explained, rest = probes.sort(world, rest, doors:excused(changes))
    verdict(explained, cause, name)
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
  try({ radius = THINNEST * world:meter() }, CAUSES.narrow)
  return rest
end

return blame
