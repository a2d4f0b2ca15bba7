-- The figures that are compared, by the same code for recorded and replayed tracks. `measure(tracks, floor)` gives nil
-- or NaN for a crowd that is stuck. A tolerance is a `share` of the real figure, or `within` so much of it.
local meetings = require "tests.validation.meetings"
local tracks = require "tests.validation.tracks"

local figures = {}

--- The frames by which 20% and 80% have crossed the line, and how many do between them.
local function steady_part(all, floor)
  local frames = {}
  for _, track in ipairs(all) do
    local along = track[floor.axis]
    for frame = track.first + 1, track.last do
      if (along[frame] < floor.line) ~= (along[frame - 1] < floor.line) then
        frames[#frames + 1] = frame
        break
      end
    end
  end
  table.sort(frames)
  local first, last = math.ceil(0.2 * #all), math.ceil(0.8 * #all)
  if frames[last] then return frames[first], frames[last], last - first end
end

--- The mean of `value` over everybody in the box and the frames, and the number of samples.
local function mean(all, box, from, to, value)
  local sum, count = 0, 0
  for _, track in ipairs(all) do
    for frame = math.max(from, track.from), math.min(to, track.to) do
      local x, y = track.x[frame] - box.x, track.y[frame] - box.y
      if x >= 0 and x <= box.w and y >= 0 and y <= box.h then
        sum, count = sum + value(track, frame), count + 1
      end
    end
  end
  return sum / count, count
end

local function speed_of(track, frame) return track.speed[frame] end

local function flow(all, floor)
  local from, to, count = steady_part(all, floor)
  return from and count * tracks.RATE / (to - from)
end

--- Also gives the density, except in a street.
local function speed(all, floor)
  if not floor.area then return (mean(all, floor.bounds, 0, math.huge, speed_of)) end
  local from, to = steady_part(all, floor)
  if not from then return nil end
  local value, count = mean(all, floor.area, from, to, speed_of)
  return value, count / (to - from + 1) / (floor.area.w * floor.area.h)
end

--- `holds` takes someone's distances from the lower and the higher wall of the stretch.
local function share_of_time(holds)
  return function(all, floor)
    local box, across = floor.stretch, floor.axis == "x" and "y" or "x"
    local low, width = box[across], across == "x" and box.w or box.h
    local function count(track, frame)
      local offset = track[across][frame] - low
      return holds(offset, width - offset) and 1 or 0
    end
    return (mean(all, box, 0, math.huge, count))
  end
end

local function on_course(from, to)
  local label = ("on course, %d to %d s"):format(from, to)
  return { label = label, within = 0.15, measure = function(all) return meetings.on_course(all, from, to) end }
end

figures.flow = { label = "flow", share = 0.15, measure = flow }
figures.speed = { label = "speed", share = 0.15, measure = speed }
figures.near_wall =
  { label = "near a wall", within = 0.08, measure = share_of_time(function(a, b) return math.min(a, b) < 0.35 end) }
figures.outer_half = { label = "outer half", within = 0.12, measure = share_of_time(function(a, b) return a < b end) }
figures.late, figures.early = on_course(0, 1), on_course(1, 2)
figures.dodge = { label = "dodge distance", within = 0.5, measure = meetings.dodge_distance }
figures.sidestep = { label = "needless sidestep", within = 0.1, measure = meetings.needless_sidestep }

--- For each figure of the experiment its `label`, the `real` value, `ours` as the mean of the replays, and whether that
--- `holds`.
function figures.compare(experiment, recorded, replays)
  local results = {}
  for i, name in ipairs(experiment.figures) do
    local figure, ours = figures[name], 0
    local real = figure.measure(recorded, experiment.floor)
    for _, played in ipairs(replays) do
      ours = ours + (figure.measure(played, experiment.floor) or 0 / 0) / #replays
    end
    local holds = math.abs(ours - real) <= (figure.within or figure.share * real)
    results[i] = { label = figure.label, real = real, ours = ours, holds = holds }
  end
  return results
end

return figures
