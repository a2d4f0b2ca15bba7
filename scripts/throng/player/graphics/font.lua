-- Lettering, in the built-in font or the one that THRONG_FONT names.
local host = require "throng.player.host"

local font = {}

font.LONGEST_LINE = 200 -- bytes; a texture can only be so wide

---@return string|false path
local function chosen_font()
  local chosen = os.getenv("THRONG_FONT")
  if not chosen or chosen == "" then return false end
  if host.text("a", chosen, 12, 0) then return chosen end
  io.stderr:write("throng: cannot read the font ", chosen, ", so the built-in one is used\n")
  return false
end

local path ---@type string|false|nil

--- At most so many bytes, ending between letters.
---@param words string
---@param bytes integer
---@return string
function font.cut(words, bytes)
  while bytes > 0 and words:find("^[\128-\191]", bytes + 1) do
    bytes = bytes - 1
  end
  return words:sub(1, bytes)
end

--- One line of text, or nil when there is nothing to show.
---@param words string
---@param pixels number the size of the letters
---@param rgb integer
---@return throng.player.Image?
function font.render(words, pixels, rgb)
  if path == nil then path = chosen_font() end
  return (host.text(font.cut(words, font.LONGEST_LINE):gsub("%c", " "), path or nil, math.floor(pixels + 0.5), rgb))
end

return font
