-- Speed against density, as an SVG.
local plot = {}

local WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 440, 60, 20, 700, 385
local MOST_DENSITY, MOST_SPEED = 7, 1.6
local INK, RULE, CURVE, MEASURED, OURS = "#222222", "#e4e4e4", "#888888", "#c2501e", "#1f66b0"

local function place(point)
  return LEFT + (RIGHT - LEFT) * point.density / MOST_DENSITY, BOTTOM - (BOTTOM - TOP) * point.speed / MOST_SPEED
end

local function text(x, y, anchor, words, more)
  return ('<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s"%s>%s</text>'):format(x, y, anchor, INK, more or "", words)
end

local function line(points, color, width)
  local numbers = {}
  for i, point in ipairs(points) do
    numbers[i] = ("%.1f,%.1f"):format(place(point))
  end
  return ('<polyline points="%s" fill="none" stroke="%s" stroke-width="%g"/>'):format(
    table.concat(numbers, " "),
    color,
    width
  )
end

local function dot(point, color, fill)
  local x, y = place(point)
  return ('<circle cx="%.1f" cy="%.1f" r="4.5" stroke="%s" stroke-width="1.5" fill="%s"/>'):format(
    x,
    y,
    color,
    fill or color
  )
end

local function square(point)
  local x, y = place(point)
  return ('<rect x="%.1f" y="%.1f" width="9" height="9" fill="%s"/>'):format(x - 4.5, y - 4.5, MEASURED)
end

local function at(density, speed) return { density = density, speed = speed } end

local function weidmann()
  local points = {}
  for i = 1, 54 do
    points[i] = at(i / 10, 1.34 * (1 - math.exp(-1.913 * (10 / i - 1 / 5.4))))
  end
  return points
end

local function draw_axes(add)
  for density = 0, MOST_DENSITY do
    add(line({ at(density, 0), at(density, MOST_SPEED) }, RULE, 1))
    add(text(place(at(density, 0)), BOTTOM + 18, "middle", density))
  end
  for tenths = 0, 10 * MOST_SPEED, 2 do
    add(line({ at(0, tenths / 10), at(MOST_DENSITY, tenths / 10) }, RULE, 1))
    add(text(LEFT - 8, select(2, place(at(0, tenths / 10))) + 4, "end", ("%.1f"):format(tenths / 10)))
  end
  add(text((LEFT + RIGHT) / 2, HEIGHT - 14, "middle", "people per m²"))
  add(text(0, 0, "middle", "speed, m/s", (' transform="translate(20 %d) rotate(-90)"'):format((TOP + BOTTOM) / 2)))
end

local function draw_legend(add)
  local function entry(speed, words)
    local x, y = place(at(4.45, speed))
    add(text(x, y + 4, "start", words))
    return at(4.2, speed), { at(4.05, speed), at(4.35, speed) }
  end
  add(square((entry(1.5, "a recorded run"))))
  add(dot(entry(1.3, "its replay"), OURS))
  local middle, stroke = entry(1.1, "throng in RiMEA's test 4")
  add(line(stroke, OURS, 1.5) .. dot(middle, OURS, "white"))
  add(line(select(2, entry(0.9, "Weidmann's curve")), CURVE, 2.5))
end

--- `twins` are pairs of `measured` and `ours`, and `sweep` is a list of points.
function plot.svg(twins, sweep)
  local head = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">'
  local parts = { head:format(WIDTH, HEIGHT), ('<rect width="%d" height="%d" fill="white"/>'):format(WIDTH, HEIGHT) }
  local function add(part) parts[#parts + 1] = part end
  draw_axes(add)
  draw_legend(add)
  add(line(weidmann(), CURVE, 2.5))
  add(line(sweep, OURS, 1.5))
  for _, point in ipairs(sweep) do
    add(dot(point, OURS, "white"))
  end
  for _, twin in ipairs(twins) do
    if twin.ours then add(line({ twin.measured, twin.ours }, MEASURED, 0.6) .. dot(twin.ours, OURS)) end
    add(square(twin.measured))
  end
  return table.concat(parts, "\n") .. "\n</svg>\n"
end

return plot
