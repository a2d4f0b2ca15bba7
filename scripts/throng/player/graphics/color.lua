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

--- Toward warm sunlight when positive, and toward cool shade when negative.
---@param base integer
---@param amount number -1 to 1
---@return integer
function color.tone(base, amount) return color.mix(base, amount > 0 and 0xfffaec or color.INK, math.abs(amount)) end

return color
