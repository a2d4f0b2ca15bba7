-- Tracks of people, recorded or replayed, at ten frames a second. A track has `x` and `y` in metres for each frame from
-- `first` to `last`, and `vx`, `vy` and `speed` for all but the few at its ends.
local tracks = { RATE = 10 }

local SMOOTHING = 4 -- frames to each side over which a velocity is taken: about a stride, so a head's sway cancels

function tracks.length(x, y) return math.sqrt(x * x + y * y) end

function tracks.new(first) return { first = first, last = first - 1, x = {}, y = {} } end

function tracks.append(track, x, y)
  track.last = track.last + 1
  track.x[track.last], track.y[track.last] = x, y
end

--- Adds the velocities, once a track is whole.
function tracks.finish(track)
  local per_second = tracks.RATE / (2 * SMOOTHING)
  track.vx, track.vy, track.speed = {}, {}, {}
  track.from, track.to = track.first + SMOOTHING, track.last - SMOOTHING
  for frame = track.from, track.to do
    local vx = (track.x[frame + SMOOTHING] - track.x[frame - SMOOTHING]) * per_second
    local vy = (track.y[frame + SMOOTHING] - track.y[frame - SMOOTHING]) * per_second
    track.vx[frame], track.vy[frame], track.speed[frame] = vx, vy, tracks.length(vx, vy)
  end
  return track
end

--- Its speeds, from the lowest up.
function tracks.sorted_speeds(track)
  local speeds = {}
  for frame = track.from, track.to do
    speeds[#speeds + 1] = track.speed[frame]
  end
  table.sort(speeds)
  return speeds
end

--- Samples are { frame, x, y }, at any frames.
local function interpolate(samples)
  table.sort(samples, function(a, b) return a[1] < b[1] end)
  local track = tracks.new(math.ceil(samples[1][1]))
  for i = 2, #samples do
    local before, after = samples[i - 1], samples[i]
    for frame = track.last + 1, after[1] do
      local share = (frame - before[1]) / (after[1] - before[1])
      tracks.append(track, before[2] + share * (after[2] - before[2]), before[3] + share * (after[3] - before[3]))
    end
  end
  return tracks.finish(track)
end

--- `format` has the file's frames a second, the metres in its `unit`, and a `row` function that picks id, frame, x and
--- y out of a line's first five numbers. Tracks that are too short for a velocity are left out.
function tracks.parse(text, format)
  local people, by_id = {}, {}
  for a, b, c, d, e in ("\n" .. text):gmatch "\n[ \t]*(%d%S*)[ \t]+(%S+)[ \t]+(%S+)[ \t]+(%S+)[ \t]*(%S*)" do
    local id, frame, x, y = format.row(tonumber(a), tonumber(b), tonumber(c), tonumber(d), tonumber(e))
    if not by_id[id] then
      by_id[id] = {}
      people[#people + 1] = by_id[id]
    end
    table.insert(by_id[id], { frame * tracks.RATE / format.rate, x * format.unit, y * format.unit })
  end
  local all = {}
  for _, samples in ipairs(people) do
    local track = interpolate(samples)
    if track.to >= track.from then all[#all + 1] = track end
  end
  return all
end

--- Whether someone walks through a street without stopping or turning, for reasons that a replay cannot know.
function tracks.passes_by(track)
  local x, y, walked = track.x, track.y, 0
  for frame = track.first + 1, track.last do
    walked = walked + tracks.length(x[frame] - x[frame - 1], y[frame] - y[frame - 1])
  end
  local gained = tracks.length(x[track.last] - x[track.first], y[track.last] - y[track.first])
  return gained > math.max(4, 0.95 * walked) and tracks.sorted_speeds(track)[1] > 0.3
end

return tracks
