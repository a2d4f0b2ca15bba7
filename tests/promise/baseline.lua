-- The kept facts of an interface, one on each line, and how today's compare with them.
--
-- A fact holds if it is found again word for word. One that ends in "at least N" also holds for a greater number.
local baseline = {}

function baseline.path(name) return "tests/promise/" .. name .. ".txt" end

--- None if there is no such file.
function baseline.read(path)
  local facts, file = {}, io.open(path)
  if not file then return facts end
  for line in file:lines() do
    facts[#facts + 1] = line
  end
  file:close()
  return facts
end

local function set_of(facts)
  local set = {}
  for _, fact in ipairs(facts) do
    set[fact] = true
  end
  return set
end

local function bound_of(fact)
  local subject, number = fact:match "^(.*) at least (%d+)$"
  return subject, tonumber(number)
end

--- The greatest number of each fact that may grow, by the words before it.
local function bounds_of(facts)
  local bounds = {}
  for _, fact in ipairs(facts) do
    local subject, number = bound_of(fact)
    if subject then bounds[subject] = math.max(bounds[subject] or 0, number) end
  end
  return bounds
end

local function place_of(fact)
  local struct, offset = fact:match "^field (%w+)%.%S+ at byte (%d+)"
  return struct and struct .. " " .. offset
end

--- Padding may hold anything in a program that is already built, so a new field keeps out of it. One that lies on a
--- kept field, in a union with it, is in none.
local function misplacement(fact, bounds, kept)
  local struct, offset = fact:match "^field (%w+)%.%S+ at byte (%d+)"
  local first = struct and bounds["struct " .. struct .. ": the offset of a new field is"]
  if not first or tonumber(offset) >= first then return nil end
  for _, other in ipairs(kept) do
    if place_of(other) == place_of(fact) then return nil end
  end
  return ("%s, which is before byte %d"):format(fact, first)
end

--- The breaks or, if there are none, the facts that are not kept yet.
function baseline.compare(kept, found)
  local breaks, additions = {}, {}
  local is_kept, is_found, kept_bounds, found_bounds = set_of(kept), set_of(found), bounds_of(kept), bounds_of(found)
  for _, fact in ipairs(kept) do
    local subject, number = bound_of(fact)
    local holds = is_found[fact] or (subject and (found_bounds[subject] or -1) >= number)
    if not holds then breaks[#breaks + 1] = "no longer true: " .. fact end
  end
  if breaks[1] then return breaks, additions end
  for _, fact in ipairs(found) do
    if not is_kept[fact] then
      additions[#additions + 1] = fact
      breaks[#breaks + 1] = misplacement(fact, kept_bounds, kept)
    end
  end
  local version = "constant THRONG_ABI_VERSION:"
  if additions[1] and kept_bounds[version] and kept_bounds[version] == found_bounds[version] then
    breaks[#breaks + 1] = "THRONG_ABI_VERSION has not grown, though this is new: " .. additions[1]
  end
  return breaks, additions
end

--- What to tell whoever changed the interface, or nil if all is as it was.
function baseline.complaint(kept, found)
  local breaks, additions = baseline.compare(kept, found)
  if breaks[1] then return "This breaks programs that work today:\n  " .. table.concat(breaks, "\n  ") end
  if additions[1] then return "Run `make promise` to keep these for good:\n  " .. table.concat(additions, "\n  ") end
end

--- Appends the new facts, and returns how many. After a break it writes nothing, and returns nil and the complaint.
function baseline.add(path, found)
  local kept = baseline.read(path)
  local breaks, additions = baseline.compare(kept, found)
  if breaks[1] then return nil, baseline.complaint(kept, found) end
  local file = assert(io.open(path, "a"))
  for _, fact in ipairs(additions) do
    assert(file:write(fact, "\n"))
  end
  assert(file:close())
  return #additions
end

return baseline
