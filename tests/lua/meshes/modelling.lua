-- Builds meshes in throng's axes, with z up, and writes them as OBJ.
local modelling = {}

local Model = {}
Model.__index = Model

--- Its `faces` are lists of { x, y, z }. One faces up if it runs from +x toward +y.
function modelling.new() return setmetatable({ faces = {} }, Model) end

function Model:face(...)
  table.insert(self.faces, { ... })
  return self
end

--- One face, which rises along x from z to z2.
function Model:plane(x, y, w, h, z, z2)
  z2 = z2 or z
  return self:face({ x, y, z }, { x + w, y, z2 }, { x + w, y + h, z2 }, { x, y + h, z })
end

--- A solid under a face that faces up, down to `bottom`.
function Model:prism(top, bottom)
  local under = {}
  for i, a in ipairs(top) do
    local b = top[i % #top + 1]
    under[#top + 1 - i] = { a[1], a[2], bottom }
    self:face({ a[1], a[2], bottom }, { b[1], b[2], bottom }, b, a)
  end
  return self:face(unpack(top)):face(unpack(under))
end

--- Its top rises along x from `top` to `top2`.
function Model:box(x, y, w, h, bottom, top, top2)
  top2 = top2 or top
  return self:prism({ { x, y, top }, { x + w, y, top2 }, { x + w, y + h, top2 }, { x, y + h, top } }, bottom)
end

--- Open underneath. They rise from z at x to z2 at x2.
function Model:stairs(x, x2, y, h, z, z2)
  local count = math.ceil((z2 - z) / 0.18)
  local run, rise = (x2 - x) / count, (z2 - z) / count
  for i = 1, count do
    self:box(x + run * (run > 0 and i - 1 or i), y, math.abs(run), h, z + rise * (i - 1) - 0.05, z + rise * i)
  end
  return self
end

--- A ramp that winds round x, y from the angle 0, and rises by `pitch` in each turn.
function Model:helix(x, y, inner, outer, z, pitch, turns)
  local function at(radius, turn)
    return { x + radius * math.cos(turn * 2 * math.pi), y + radius * math.sin(turn * 2 * math.pi), z + pitch * turn }
  end
  for i = 1, turns * 48 do
    self:face(at(inner, (i - 1) / 48), at(outer, (i - 1) / 48), at(outer, i / 48), at(inner, i / 48))
  end
  return self
end

function modelling.turn(point, angle)
  local cos, sin = math.cos(angle), math.sin(angle)
  return { point[1] * cos - point[2] * sin, point[1] * sin + point[2] * cos, point[3] }
end

--- A copy, turned about the origin.
function Model:turned(angle)
  local copy = modelling.new()
  for f, face in ipairs(self.faces) do
    copy.faces[f] = {}
    for i, point in ipairs(face) do
      copy.faces[f][i] = modelling.turn(point, angle)
    end
  end
  return copy
end

--- With Y up unless `up` is "z".
function Model:obj(up)
  local lines, count = {}, 0
  for _, face in ipairs(self.faces) do
    local corners = {}
    for i, point in ipairs(face) do
      lines[#lines + 1] = ("v %.6f %.6f %.6f"):format(
        point[1],
        point[up == "z" and 2 or 3],
        point[up == "z" and 3 or 2]
      )
      corners[up == "z" and i or #face + 1 - i] = count + i
    end
    lines[#lines + 1], count = "f " .. table.concat(corners, " "), count + #face
  end
  return table.concat(lines, "\n") .. "\n"
end

--- A yard of 30 by 20 m, and a gallery at 4 m over its east end, with a ramp 3 m wide up to it.
function modelling.gallery()
  return modelling.new():plane(0, 0, 30, 20, 0):box(20, 0, 10, 20, 3.8, 4):box(10, 8, 10, 3, 0, 0, 4)
end

--- Storeys of 16 by 12 m, 3 m apart, with two flights and a landing between each two.
function modelling.tower(storeys)
  local model = modelling.new():plane(0, 0, 16, 12, 0)
  for z = 3, 3 * storeys - 3, 3 do
    model:box(0, 0, 10, 12, z - 0.2, z):box(10, 3.2, 6, 8.8, z - 0.2, z)
    model:stairs(10, 12.6, 0, 1.4, z - 3, z - 1.5):box(12.6, 0, 1.6, 3, z - 1.7, z - 1.5)
    model:stairs(12.6, 10, 1.6, 1.4, z - 1.5, z)
  end
  return model
end

--- A hall of 20 by 12 m under another at 3 m, with straight stairs through a well that just gives them headroom.
function modelling.stairwell()
  local model = modelling.new():plane(0, 0, 20, 12, 0):stairs(5, 10, 5, 1.5, 0, 3)
  model:box(0, 0, 20, 5, 2.8, 3):box(0, 6.5, 20, 5.5, 2.8, 3)
  return model:box(0, 5, 6, 1.5, 2.8, 3):box(10, 5, 10, 1.5, 2.8, 3)
end

return modelling
