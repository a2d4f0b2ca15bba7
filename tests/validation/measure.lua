-- Flow, density and speed from trajectories in PedPy's text format: the same code for real people and for ours.
local measure = {}

local SPEED_SECONDS = 0.6

--- For each person, `first` and `last` frames and `x` and `y` by frame.
function measure.read(text, scale)
  local people, by_id = {}, {}
  for id, frame, x, y in ("\n" .. text):gmatch("\n[ \t]*(%d+)%s+(%d+)%s+(%S+)%s+(%S+)") do
    frame = tonumber(frame)
    if not by_id[id] then
      by_id[id] = { first = frame, x = {}, y = {} }
      people[#people + 1] = by_id[id]
    end
    local person = by_id[id]
    person.last, person.x[frame], person.y[frame] = frame, tonumber(x) * scale, tonumber(y) * scale
  end
  return people
end

--- The frames at which people first cross the line where that coordinate is 0, in order.
local function crossings(people, axis)
  local frames = {}
  for _, person in ipairs(people) do
    local along = person[axis]
    for frame = person.first + 1, person.last do
      if (along[frame] > 0) ~= (along[frame - 1] > 0) then
        frames[#frames + 1] = frame
        break
      end
    end
  end
  table.sort(frames)
  return frames
end

local function speed_at(person, frame, rate)
  local reach = math.floor(SPEED_SECONDS / 2 * rate + 0.5)
  local from, to = math.max(frame - reach, person.first), math.min(frame + reach, person.last)
  return math.sqrt((person.x[to] - person.x[from]) ^ 2 + (person.y[to] - person.y[from]) ^ 2) * rate / (to - from)
end

--- Over the experiment's steady part. Nil if it never got that far.
function measure.figures(people, rate, experiment)
  local frames, area = crossings(people, experiment.axis), experiment.area
  local first, last = experiment.steady[1], experiment.steady[2]
  local from, to = frames[first], frames[last]
  if not to then return nil end
  local heads, speeds = 0, 0
  for _, person in ipairs(people) do
    for frame = math.max(from, person.first), math.min(to, person.last) do
      local x, y = person.x[frame] - area.x, person.y[frame] - area.y
      if x >= 0 and x <= area.w and y >= 0 and y <= area.h then
        heads, speeds = heads + 1, speeds + speed_at(person, frame, rate)
      end
    end
  end
  return {
    flow = (last - first) * rate / (to - from),
    density = heads / (to - from + 1) / (area.w * area.h),
    speed = speeds / heads,
  }
end

return measure
