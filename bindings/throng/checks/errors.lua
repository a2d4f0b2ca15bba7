-- Raises errors at the line of the script that made the mistake, and words them.
--
-- A path says where a value came from. It starts as a call's name and a colon ("world:spawn:"), or as "" in a scene.
require "throng.compiler" -- here, since every module that a game may start with comes to this one

local errors = {}

local BINDING_FOLDER = debug.getinfo(1, "S").source:match("^(.*)checks.errors[^/\\]*$")
local COLON = (":"):byte()
local LONGEST_QUOTE, LONGEST_PATH = 60, 500
local LISTED_CHOICES = 12

local own_files = {}

--- Has the mistakes that the calling file finds blamed on whoever called it, as the binding's are.
function errors.blame_callers() own_files[debug.getinfo(2, "S").source] = true end

--- Whether code from that source is the binding's.
---@param source string
---@return boolean
function errors.is_own(source) return source:sub(1, #BINDING_FOLDER) == BINDING_FOLDER end

--- As in "town.lua:12: ", with the whole path, where Lua would shorten it.
---@param frame debuginfo
---@return string
function errors.place(frame)
  return ("%s:%d: "):format(frame.source:match("^@(.*)") or frame.short_src, frame.currentline)
end

--- An error without the file and the line that it begins with.
---@param fault any
---@return string
function errors.cause(fault) return (tostring(fault):gsub("^[^\n]-%.lua:%d+: ", "")) end

--- The nearest frame of the stack that is not the binding's.
---@return string
local function script_line()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    if frame.currentline > 0 and not (errors.is_own(frame.source) or own_files[frame.source]) then
      return errors.place(frame)
    end
  end
  return ""
end

---@type fun(message: string): string
local locate = script_line

--- pcall, under which `locator` says where a mistake lies, in place of the stack.
---@param locator? fun(message: string): string gives a prefix such as "town.lua:12: "
---@param action function must not yield
---@return boolean ok
---@return any result
function errors.located(locator, action, ...)
  local outer = locate
  locate = locator or outer
  local ok, result = pcall(action, ...)
  locate = outer
  return ok, result
end

---@param path string
---@param key any
---@return string
function errors.join(path, key)
  if type(key) ~= "string" then return path .. (path:byte(-1) == COLON and " [" or "[") .. tostring(key) .. "]" end
  if path == "" then return key end
  return path .. (path:byte(-1) == COLON and " " or ".") .. key
end

---@param path string
---@param format string
---@return any never
function errors.raise(path, format, ...)
  local message = format:format(...)
  if #path > LONGEST_PATH then path = path:sub(1, LONGEST_PATH) .. "..." end
  if path ~= "" then message = path:gsub(":$", "") .. ": " .. message end
  error(locate(message) .. message, 0)
end

--- A value as a message shows it.
---@param value any
---@param nested? boolean
---@return string
function errors.describe(value, nested)
  if type(value) == "string" then
    local text = value:sub(1, LONGEST_QUOTE):gsub("%c", function(character) return "\\" .. character:byte() end)
    return "'" .. text .. (#value > LONGEST_QUOTE and "...'" or "'")
  end
  if type(value) == "function" then return "a function" end
  if type(value) ~= "table" or (getmetatable(value) or {}).__tostring then return tostring(value) end
  if next(value) == nil then return "{}" end
  if nested or value[1] == nil then return "a table" end
  local items = {}
  for i = 1, math.min(#value, 4) do
    items[i] = errors.describe(value[i], true)
  end
  return "{ " .. table.concat(items, ", ") .. (#value > 4 and ", ... }" or " }")
end

---@param path string
---@param wanted string such as "a number"
---@param value any
function errors.expected(path, wanted, value)
  local got = errors.describe(value)
  errors.raise(path, "expected %s, got %s", wanted, got)
end

--- Edits from one word to the other, where swapping two neighbours counts as one.
---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local rows = {}
  for i = 0, #a do
    local row, above = { [0] = i }, rows[i - 1]
    for j = 1, #b do
      local same = a:byte(i) == b:byte(j)
      row[j] = above and math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (same and 0 or 1)) or j
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
    rows[i] = row
  end
  return rows[#a][#b]
end

--- The end of a message about an unknown word: the nearest valid one, and the others too if it is not close.
---@param word any
---@param choices string[]
---@return string
function errors.suggestion(word, choices)
  if #choices == 0 then return "" end
  -- The text of a table or a function is its address, which would make the message differ from run to run.
  word = (type(word) == "string" and word or errors.describe(word)):sub(1, LONGEST_QUOTE):lower()
  local nearest, least = nil, math.huge
  for _, choice in ipairs(choices) do
    local distance = edit_distance(word, choice:sub(1, LONGEST_QUOTE):lower())
    if distance < least or (distance == least and choice < nearest) then
      nearest, least = choice, distance
    end
  end
  if least <= math.max(2, #word / 3) then return (" (did you mean '%s'?)"):format(nearest) end
  if #choices == 1 or #choices > LISTED_CHOICES then return (" (the nearest is '%s')"):format(nearest) end
  return (" (the nearest is '%s', out of %s)"):format(nearest, table.concat(choices, ", "))
end

return errors
