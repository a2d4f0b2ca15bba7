-- Figures of how people who walk toward each other get past.
local tracks = require "tests.validation.tracks"

local meetings = {}

local BRUSH = 0.5 -- m between centres
local OPPOSED = math.cos(math.rad(135))
local SHUFFLES = 7

--- These two take each track at a frame of its own.
local function are_oncoming(a, i, b, j)
  local dot = a.vx[i] * b.vx[j] + a.vy[i] * b.vy[j]
  return dot < OPPOSED * a.speed[i] * b.speed[j]
end

--- The seconds until they would be nearest, the metres between them then, and those between them now.
local function course(a, i, b, j)
  local x, y, vx, vy = b.x[j] - a.x[i], b.y[j] - a.y[i], b.vx[j] - a.vx[i], b.vy[j] - a.vy[i]
  local squared = vx * vx + vy * vy
  return -(x * vx + y * vy) / squared, math.abs(x * vy - y * vx) / math.sqrt(squared), tracks.length(x, y)
end

--- Every other frame that has somebody, as a list of their tracks.
local function moments(all)
  local by_frame, list = {}, {}
  for _, track in ipairs(all) do
    for frame = track.from + track.from % 2, track.to, 2 do
      if not by_frame[frame] then
        by_frame[frame] = { frame = frame }
        list[#list + 1] = by_frame[frame]
      end
      table.insert(by_frame[frame], track)
    end
  end
  table.sort(list, function(a, b) return a.frame < b.frame end)
  return list
end

local function tally(counts, one, other, from, to)
  for _, a in ipairs(one) do
    for _, b in ipairs(other) do
      if a ~= b and are_oncoming(a, one.frame, b, other.frame) then
        local seconds, miss = course(a, one.frame, b, other.frame)
        if seconds > from and seconds <= to then
          counts.all, counts.brushing = counts.all + 1, counts.brushing + (miss < BRUSH and 1 or 0)
        end
      end
    end
  end
end

--- Of oncoming pairs who pass in `from` to `to` seconds, the share on course to brush, against the same share of pairs
--- taken from different moments, who cannot have seen each other. 1 means that nobody has dodged yet.
function meetings.on_course(all, from, to)
  local list, met, unmet = moments(all), { all = 0, brushing = 0 }, { all = 0, brushing = 0 }
  for i, moment in ipairs(list) do
    tally(met, moment, moment, from, to)
    for shuffle = 1, SHUFFLES do
      tally(unmet, moment, list[(i + math.floor(#list * shuffle / (SHUFFLES + 1))) % #list + 1], from, to)
    end
  end
  return met.brushing / met.all / (unmet.brushing / unmet.all)
end

--- From the frame at which two have come within range until they have passed; nil if they are not seen to.
local function follow(a, b, first, last)
  local meeting = { foreseen = select(2, course(a, first, b, first)), nearest = math.huge }
  for frame = first, last do
    local seconds, miss, apart = course(a, frame, b, frame)
    meeting.nearest = math.min(meeting.nearest, apart)
    if seconds <= 0 then return meeting end
    if miss < BRUSH then meeting.dodged_at = apart end
  end
end

local function meeting_of(a, b, range)
  local last, was_far = math.min(a.to, b.to), false
  for frame = math.max(a.from, b.from), last do
    local far = tracks.length(b.x[frame] - a.x[frame], b.y[frame] - a.y[frame]) > range
    if was_far and not far and are_oncoming(a, frame, b, frame) then return follow(a, b, frame, last) end
    was_far = far
  end
end

--- The meetings of those who at that range would pass from `least` to `most` metres apart.
local function find(all, range, least, most)
  local found = {}
  for i, a in ipairs(all) do
    for j = i + 1, #all do
      local meeting = meeting_of(a, all[j], range)
      if meeting and meeting.foreseen >= least and meeting.foreseen < most then found[#found + 1] = meeting end
    end
  end
  return found
end

--- How far apart those who were on course to brush at 5 m are, on average, when they last are.
function meetings.dodge_distance(all)
  local found, sum = find(all, 5, 0, BRUSH), 0
  for _, meeting in ipairs(found) do
    sum = sum + (meeting.dodged_at or 5)
  end
  return sum / #found
end

--- The median of how much wider people pass than they were going to at 4 m, when that was 0.8 to 1.5 m.
function meetings.needless_sidestep(all)
  local widenings = {}
  for i, meeting in ipairs(find(all, 4, 0.8, 1.5)) do
    widenings[i] = meeting.nearest - meeting.foreseen
  end
  table.sort(widenings)
  return widenings[math.ceil(#widenings / 2)]
end

return meetings
