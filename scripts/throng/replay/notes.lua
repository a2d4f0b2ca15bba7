-- The notes by which a recording carries its scene's title and look.
local json = require "dkjson"

local notes = {}

local LONGEST = 4e6 -- bytes, as THRONG_MAX_NOTES_BYTES

---@param session throng.player.Session
---@return string
function notes.encode(session)
  local text = json.encode { title = session.title, look = session.world:scene().look } --[[@as string]]
  return #text <= LONGEST and text or ""
end

--- Either may be missing, since a game's notes are its own.
---@param text string
---@return { title?: string, look?: table }
function notes.decode(text)
  local ok, value = pcall(json.decode, text, 1, nil, nil, nil)
  if not ok or type(value) ~= "table" then return {} end
  local title = type(value.title) == "string" and value.title:sub(1, 200):gsub("%c", " ") or nil
  return { title = title, look = type(value.look) == "table" and value.look or nil }
end

return notes
