-- Merges runs of tiles into few rects, which do not overlap.
local rects = {}

---@class throng.maps.Rects
---@field list integer[][] x, y, w, h
---@field private latest table<integer, integer[]> by first column
local Rects = {}
Rects.__index = Rects

--- Rows come from the top down. A run deepens the rect above it if that has the same ends, and else starts one.
---@param x integer
---@param y integer
---@param length integer
function Rects:add(x, y, length)
  local rect = self.latest[x]
  if rect and rect[3] == length and rect[2] + rect[4] == y then
    rect[4] = rect[4] + 1
  else
    rect = { x, y, length, 1 }
    self.list[#self.list + 1], self.latest[x] = rect, rect
  end
end

---@return throng.maps.Rects
function rects.new() return setmetatable({ list = {}, latest = {} }, Rects) end

return rects
