-- Writes the mesh of the keep, as a modelling program would export it:
--   luajit keep_model.lua > keep.obj && throng bake keep.obj
-- Points here are { x, y, height }, and the file has Y up.
local WALK = 4 -- the height of the ramparts, the bridge and the hall's roof

local function face(...)
  local points, corners = { ... }, {}
  for i, point in ipairs(points) do
    print(("v %.4g %.4g %.4g"):format(point[1], point[3], point[2]))
    corners[i] = -i
  end
  print("f " .. table.concat(corners, " "))
end

--- A solid whose top rises eastward from `top` to `east_top`.
local function block(x, y, w, h, bottom, top, east_top)
  east_top = east_top or top
  local corners = { { x, y, top }, { x + w, y, east_top }, { x + w, y + h, east_top }, { x, y + h, top } }
  face(unpack(corners))
  face({ x, y, bottom }, { x, y + h, bottom }, { x + w, y + h, bottom }, { x + w, y, bottom })
  for i, a in ipairs(corners) do
    local b = corners[i % 4 + 1]
    face({ a[1], a[2], bottom }, { b[1], b[2], bottom }, b, a)
  end
end

--- Two knolls on the common, which level out before the walls.
local function common(x, y)
  local function knoll(middle_x, middle_y, radius, height)
    return height * math.max(0, 1 - ((x - middle_x) ^ 2 + (y - middle_y) ^ 2) / radius ^ 2) ^ 2
  end
  return { x, y, knoll(6, 7, 9, 2.5) + knoll(4, 26, 8, 1.6) }
end

print "o ground"
for x = 0, 14, 2 do
  for y = 0, 30, 2 do
    face(common(x, y), common(x + 2, y), common(x + 2, y + 2), common(x, y + 2))
  end
end
face({ 16, 0, 0 }, { 52, 0, 0 }, { 52, 32, 0 }, { 16, 32, 0 })

print "o ramparts"
block(16, 0, 26, 3, 0, WALK)
block(16, 29, 26, 3, 0, WALK)
block(16, 3, 3, 11, 0, WALK)
block(16, 18, 3, 11, 0, WALK)
block(16, 14, 3, 4, 3.2, WALK) -- over the gate

print "o hall"
block(42, 0, 10, 32, WALK - 0.3, WALK)
block(42, 0, 0.6, 14, 0, WALK - 0.3)
block(42, 18, 0.6, 14, 0, WALK - 0.3)
for y = 6, 26, 6.5 do
  block(46.6, y - 0.2, 0.8, 0.8, 0, WALK - 0.3)
end

print "o bridge"
block(30, 3, 3, 26, WALK - 0.3, WALK)
for _, y in ipairs { 10, 21.2 } do
  block(31.1, y, 0.8, 0.8, 0, WALK - 0.3)
end

print "o ramp"
block(22, 3, 8, 3, 0, 0, WALK)

print "o stairs"
for step = 1, 20 do
  block(39 - 0.3 * step, 26.5, 0.3, 2.5, 0, WALK * step / 20)
end
