-- Recorded and replayed tracks side by side, as an SVG, with everybody's place at one moment.
local SCALE, GAP, CAPTION = 30, 14, 40 -- pixels: to a metre, between two panels, and above them
local COLORS = { [true] = "#c2501e", [false] = "#1f66b0" } -- by the way that someone goes

local function draw_track(add, track, axis)
  local points = {}
  for frame = track.first, track.last do
    points[#points + 1] = ("%.2f,%.2f"):format(track.x[frame], track.y[frame])
  end
  local color = COLORS[track[axis][track.last] > track[axis][track.first]]
  add('<polyline points="%s" stroke="%s" stroke-opacity="0.3"/>', table.concat(points, " "), color)
end

local function draw_panel(add, left, floor, all, moment)
  local view = floor.view
  local box = ("%g %g %g %g"):format(view.x, -view.y - view.h, view.w, view.h)
  add('<svg x="%g" y="%d" width="%g" height="%g" viewBox="%s">', left, CAPTION, view.w * SCALE, view.h * SCALE, box)
  add '<g transform="scale(1 -1)" fill="none" stroke-width="0.03">'
  for _, wall in ipairs(floor.walls) do
    add('<rect x="%g" y="%g" width="%g" height="%g" fill="#cccccc"/>', wall.x, wall.y, wall.w, wall.h)
  end
  for _, track in ipairs(all) do
    if track.last > track.first then draw_track(add, track, floor.axis or "y") end
  end
  for _, track in ipairs(all) do
    if track.x[moment] then
      add('<circle cx="%g" cy="%g" r="0.25" stroke="black"/>', track.x[moment], track.y[moment])
    end
  end
  add "</g></svg>"
end

--- Each run has an `experiment`, and its `recorded` and `played` tracks.
return function(runs)
  local parts, left, height = {}, GAP, 0
  local function add(format, ...) parts[#parts + 1] = format:format(...) end
  for _, run in ipairs(runs) do
    local floor, middle = run.experiment.floor, run.recorded[math.ceil(#run.recorded / 2)]
    add('<text x="%g" y="16" font-weight="bold">%s</text>', left, run.experiment.name)
    for _, side in ipairs { { "real", run.recorded }, { "throng", run.played } } do
      add('<text x="%g" y="33">%s</text>', left, side[1])
      draw_panel(add, left, floor, side[2], math.floor((middle.first + middle.last) / 2))
      left = left + floor.view.w * SCALE + GAP
    end
    left, height = left + GAP, math.max(height, floor.view.h * SCALE + CAPTION + GAP)
  end
  local head = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">'
  return head:format(left - GAP, height) .. table.concat(parts, "\n") .. "</svg>\n"
end
