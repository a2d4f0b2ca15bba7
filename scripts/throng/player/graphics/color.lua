-- Colours are numbers, 0xRRGGBB, like an instance's tint.
local color = { WHITE = 0xffffff, INK = 0x1d1a24 }

-- Of the panels and their lettering.
color.PANEL, color.BRIGHT, color.DIM, color.ACCENT = 0x171b22, 0xe9e4d8, 0x939aa6, 0xf0c674

---@param from integer
---@param to integer
---@param amount number 0 to 1
---@return integer
function color.mix(from, to, amount)
  local mixed = 0
  for shift = 0, 16, 8 do
    local low, high = bit.band(bit.rshift(from, shift), 255), bit.band(bit.rshift(to, shift), 255)
    mixed = mixed + bit.lshift(math.floor(low + (high - low) * amount + 0.5), shift)
  end
  return mixed
end

--- A point of a gradient through evenly spaced colours.
---@param colors integer[]
---@param share number it stops at 0 and at 1
---@param steps integer to which the share is rounded, so that neighbours are painted as one
---@return integer
function color.gradient(colors, share, steps)
  local along = math.floor(math.min(math.max(share, 0), 1) * steps + 0.5) / steps * (#colors - 1)
  local low = math.min(math.floor(along), #colors - 2)
  return color.mix(colors[low + 1], colors[low + 2], along - low)
end

--- Toward warm sunlight when positive, and toward cool shade when negative.
---@param base integer
---@param amount number -1 to 1
---@return integer
function color.tone(base, amount) return color.mix(base, amount > 0 and 0xfffaec or color.INK, math.abs(amount)) end

return color
