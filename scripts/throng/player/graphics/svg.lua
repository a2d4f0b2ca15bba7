-- Words marks as SVG, which SDL2_image paints with smooth edges.
local svg = {}

--- Marks seen at `scale` pixels a metre, with the drawing's origin at the pixel x, y.
---@param marks throng.player.Mark[]
---@param scale number
---@param x number
---@param y number
---@return string
function svg.group(marks, scale, x, y)
  local pieces, style = { ('<g transform="matrix(%.9f 0 0 %.9f %.3f %.3f)"><path d="'):format(scale, scale, x, y) }, nil
  for _, mark in ipairs(marks) do
    if mark.style ~= style then
      style = mark.style
      pieces[#pieces + 1] = '"/><path ' .. style .. ' d="'
    end
    pieces[#pieces + 1] = mark.path
  end
  return table.concat(pieces) .. '"/></g>'
end

---@param width integer pixels
---@param height integer
---@param content string
---@return string
function svg.document(width, height, content)
  return ('<svg width="%d" height="%d">%s</svg>'):format(width, height, content)
end

return svg
