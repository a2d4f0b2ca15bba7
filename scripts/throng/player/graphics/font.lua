-- Lettering, from the first usable font that the system has.
local host = require "throng.player.host"

local font = {}

font.LONGEST_LINE = 200 -- bytes; a texture can only be so wide
local USUAL_FILES = {
  "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
  "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
  "/usr/share/fonts/TTF/DejaVuSans.ttf",
  "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
  "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
  "/System/Library/Fonts/Supplemental/Arial.ttf",
  "C:/Windows/Fonts/arial.ttf",
}

---@return string|false
local function find()
  local chosen = os.getenv("THRONG_FONT")
  for _, path in ipairs(chosen and { chosen } or USUAL_FILES) do
    if host.text("a", path, 12, 0) then return path end
  end
  local reason = chosen and "cannot read the font " .. chosen or "found no font; THRONG_FONT can name a .ttf file"
  io.stderr:write("throng: drawing without text: ", reason, "\n")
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
  if path == nil then path = find() end
  if not path then return nil end
  return (host.text(font.cut(words, font.LONGEST_LINE):gsub("%c", " "), path, math.floor(pixels + 0.5), rgb))
end

return font
