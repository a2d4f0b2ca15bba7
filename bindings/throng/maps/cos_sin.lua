-- The C library's sine and cosine differ in the last bit between systems, and a level must be the same on all of them.

local TERMS = 9 -- of Taylor's series, which reach a double's precision within 45 degrees

--- It is exact at multiples of 90 degrees.
---@param degrees number
---@return number cos
---@return number sin
return function(degrees)
  degrees = degrees % 360
  local quarters = math.floor(degrees / 90 + 0.5)
  local x, cos, sin = (degrees - 90 * quarters) * (math.pi / 180), 1, 1
  for n = 2 * TERMS, 2, -2 do
    cos, sin = 1 - cos * x * x / (n * (n - 1)), 1 - sin * x * x / (n * (n + 1))
  end
  sin = sin * x
  for _ = 1, quarters do
    cos, sin = 0 - sin, cos -- never -0
  end
  return cos, sin
end
