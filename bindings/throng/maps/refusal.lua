-- How a reader says that a file is at fault. Any other error is a fault of the reader, and is left to rise.
local refusal = {}

local Refusal = {}
local LONGEST_QUOTE = 40

---@param place string such as "town.tmx:12"
---@param format string
---@return any never
function refusal.raise(place, format, ...) error(setmetatable({ place .. ": " .. format:format(...) }, Refusal)) end

---@param action function
---@return any result or nil
---@return string? message
function refusal.catch(action, ...)
  local ok, result = pcall(action, ...)
  if ok then return result end
  if getmetatable(result) ~= Refusal then error(result, 0) end
  return nil, result[1]
end

--- Bytes from a file, as a message shows them.
---@param text string
---@return string
function refusal.quote(text)
  local shown = text:sub(1, LONGEST_QUOTE):gsub("[^ -~]", function(byte) return ("\\x%02X"):format(byte:byte()) end)
  return ("'%s%s'"):format(shown, #text > LONGEST_QUOTE and "..." or "")
end

--- As in "town.wkt:12", for the line that holds a byte of the text.
---@param path string
---@param text string
---@param at integer
---@return string
function refusal.place(path, text, at)
  local _, line_ends = text:sub(1, at - 1):gsub("\n", "")
  return ("%s:%d"):format(path, line_ends + 1)
end

--- Refuses what stands at a byte of the text, or the end of the file.
---@param path string
---@param text string
---@param at integer
---@param wanted string
---@return any never
function refusal.unexpected(path, text, at, wanted)
  local found = at > #text and "the end of the file" or refusal.quote(text:match("^[^\r\n]*", at))
  refusal.raise(refusal.place(path, text, at), "expected %s, not %s", wanted, found)
end

return refusal
