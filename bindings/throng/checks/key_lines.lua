-- Finds the file and the line at which a key of a scene was written.
--
-- A table does not know where it was made, and helpers copy keys from one table to another. So this reads the scene's
-- sources, and of all the places that write a key of that name takes the one that looks most like the table at hand:
-- by its value, by the keys beside it, and by those around it.
local key_lines = {}

-- LuaJIT 2.1.0-beta3 miscompiles `written_keys`, and an error is in no hurry.
require("jit").off(true, true)

--- A place where a key is written, as in `{ key = value }` or `a.key = value`. A variable that is set counts as one
--- around its value's keys, and as none itself.
---@class throng.WrittenKey
---@field key any
---@field line integer
---@field siblings? throng.WrittenKey[] those of its constructor, itself included
---@field outer? throng.WrittenKey the one whose value it is part of
---@field literal? any its value, if that is just a number, a string or a boolean
---@field items? throng.WrittenKey[] the keys of its value, if that begins with a constructor

local OPENS = { ["("] = true, ["["] = true, ["function"] = true, ["do"] = true, ["if"] = true, ["repeat"] = true }
local CLOSES = { [")"] = true, ["]"] = true, ["}"] = true, ["end"] = true, ["until"] = true }
local ENDS_FIELD = { [","] = true, [";"] = true, ["}"] = true }
local ENDS_STATEMENT = { ["local"] = true, ["return"] = true }
local BOOLEANS = { ["true"] = true, ["false"] = false }

---@param text string
---@param at integer of the opening quote
---@return integer last
local function end_of_quoted(text, at)
  local stops = "[\\" .. text:sub(at, at) .. "]"
  at = text:find(stops, at + 1) or #text
  while text:sub(at, at) == "\\" do
    at = text:find(stops, at + 2) or #text + 1
  end
  return at
end

--- The token at that place: its last byte, its text unless it is a comment, and its value if it is a literal.
---@param text string
---@param at integer
---@return integer last
---@return string? word
---@return any value
local function token_at(text, at)
  local dashes, level = text:match("^(%-?%-?)%[(=*)%[", at)
  if level and #dashes ~= 1 then
    return select(2, text:find("]" .. level .. "]", at, true)) or #text, dashes == "" and "[[" or nil
  end
  if text:find("^%-%-", at) then return (text:find("\n", at, true) or #text + 1) - 1 end
  if text:find("^[\"']", at) then
    local last = end_of_quoted(text, at)
    local inside = text:sub(at + 1, last - 1)
    return last, '"', not inside:find("\\", 1, true) and inside or nil
  end
  local word = text:match("^[%a_][%w_]*", at)
  if word then return at + #word - 1, word, BOOLEANS[word] end
  word = text:match("^%-?%.?%d[%w.]*", at) or text:match("^[=~<>]=", at) or text:sub(at, at)
  return at + #word - 1, word, tonumber(word)
end

---@param text string Lua that compiles
---@return string[] words
---@return any[] values
---@return integer[] lines
local function tokens_of(text)
  local words, values, lines = {}, {}, {}
  local line, line_end, at = 1, text:find("\n", 1, true), text:find("%S")
  while at do
    while line_end and line_end < at do
      line, line_end = line + 1, text:find("\n", line_end + 1, true)
    end
    local last, word, value = token_at(text, at)
    if word then
      local count = #words + 1
      words[count], values[count], lines[count] = word, value, line
    end
    at = text:find("%S", last + 1)
  end
  return words, values, lines
end

--- The key that ends at that token, as `name` or `["name"]`, and the token before it.
---@param words string[]
---@param values any[]
---@param last integer
---@return any key
---@return integer before
local function key_ending_at(words, values, last)
  if words[last] == "]" and words[last - 2] == "[" then return values[last - 1], last - 3 end
  return (words[last] or ""):match("^[%a_].*"), last - 1
end

--- The left side of an assignment such as `kinds.guard.speed =`, with what leads to it as its outer keys.
---@param words string[]
---@param values any[]
---@param last integer
---@return table? written
local function assigned_at(words, values, last)
  local key, before = key_ending_at(words, values, last)
  local is_member = words[last] == "]" or words[before] == "."
  local outer = is_member and assigned_at(words, values, words[before] == "." and before - 1 or before)
  return key ~= nil and { key = key, outer = outer or nil, is_member = is_member } or nil
end

--- All the places at which the text writes a key, by key.
---@param text string
---@return table<any, throng.WrittenKey[]>
local function written_keys(text)
  local words, values, lines = tokens_of(text)
  local by_key, scope = {}, {}

  --- Its value begins at that token.
  local function note(written, line, first)
    written.line, scope.current, scope.first = line, written, first
    local after = words[first + 1] or ";"
    if ENDS_FIELD[after] or after:find("^[%a_]") and after ~= "and" and after ~= "or" then
      written.literal = values[first]
    end
    if written.siblings then table.insert(written.siblings, written) end
    if not (written.siblings or written.is_member) then return end
    by_key[written.key] = by_key[written.key] or {}
    table.insert(by_key[written.key], written)
  end

  for i, word in ipairs(words) do
    local starts_field = scope.fields and scope.awaits_field and not ENDS_FIELD[word]
    if starts_field then
      local equals = word == "[" and i + 3 or i + 1
      local key = words[equals] == "=" and key_ending_at(words, values, equals - 1)
      scope.awaits_field, scope.listed = false, scope.listed + (key and 0 or 1)
      local written = { key = key or scope.listed, siblings = scope.fields, outer = scope.outer }
      note(written, lines[i], key and equals + 1 or i)
    end
    if word == "{" then
      local fields = {}
      if scope.first == i then scope.current.items = fields end
      scope = { parent = scope, outer = scope.current, fields = fields, listed = 0, awaits_field = true }
    elseif OPENS[word] then
      scope = { parent = scope, current = word == "(" and scope.current or nil }
    elseif CLOSES[word] then
      scope = scope.parent or scope
    elseif scope.fields then
      scope.awaits_field = ENDS_FIELD[word]
    elseif word == "=" then
      note(assigned_at(words, values, i - 1) or {}, lines[i - 1], i + 1)
    elseif ENDS_STATEMENT[word] then
      scope.current = nil
    end
  end
  return by_key
end

--- One step of a path.
---@class throng.KeyStep
---@field holder table
---@field key any

--- Follows a path such as "kinds.guard.speed: ..." or "obstacles[3].w" into the scene, as far as it leads. A name may
--- hold dots itself, so the longest key that fits is taken.
---@param scene table
---@param path string
---@return throng.KeyStep[]
local function steps_along(scene, path)
  local steps, holder, rest = {}, scene, "." .. path
  while type(holder) == "table" do
    local found, length = nil, 0
    for key in pairs(holder) do
      local text = type(key) == "string" and "." .. key or ("[%s]"):format(tostring(key))
      if #text > length and rest:sub(1, #text) == text and rest:find("^[.[:]", #text + 1) then
        found, length = key, #text
      end
    end
    if found == nil then break end
    steps[#steps + 1], holder, rest = { holder = holder, key = found }, holder[found], rest:sub(length + 1)
  end
  return steps
end

--- Above 0 if the text agrees with the value, below 0 if it cannot have made it, and 0 if there is no telling.
---@param written throng.WrittenKey
---@param value any
---@return number
local function agreement(written, value)
  if value == nil or (written.items and type(value) ~= "table") then return -1 end
  if written.literal ~= nil then return written.literal == value and 1 or -1 end
  local sum = 0
  for _, item in ipairs(written.items or {}) do
    sum = sum + agreement(item, value[item.key])
  end
  return math.max(math.min(sum, 1), -1)
end

--- How much the place looks like that step; below 0 if it is not it.
---@param written throng.WrittenKey
---@param steps throng.KeyStep[]
---@param depth integer
---@param cache table<table, number> scores of constructors
---@return number
local function score(written, steps, depth, cache)
  local holder = steps[depth].holder
  local own = agreement(written, holder[written.key])
  if own < 0 and not written.items then return -1 end
  local siblings = written.siblings or {}
  if not cache[siblings] then
    cache[siblings] = 0
    for _, sibling in ipairs(siblings) do
      cache[siblings] = cache[siblings] + agreement(sibling, holder[sibling.key]) + 0.25
    end
  end
  local total, outer = 4 * own + math.max(math.min(cache[siblings], 4), -3), written.outer
  for step = depth - 1, 1, -1 do
    if not outer then break end
    if outer.key ~= steps[step].key then
      -- It belongs to another entry of the same table.
      return steps[step].holder[outer.key] ~= nil and total - 2 or total
    end
    total, outer = total + 3, outer.outer
  end
  return total
end

--- Any table has items by number, so one of those is believed only inside the right key, or by its value.
local LEAST_SCORES = { string = 0, number = 3 }

--- Where the last key of the path that can be found was written.
---@param sources { path: string, text: string }[] of the scene and its modules; the first wins a tie
---@param scene table
---@param path string it may be followed by ": " and a message
---@return string? file
---@return integer? line
function key_lines.find(sources, scene, path)
  local steps, keys = steps_along(scene, path), {}
  for depth = #steps, 1, -1 do
    local key, cache = steps[depth].key, {}
    local file, line, best = nil, nil, -math.huge
    for i, source in ipairs(sources) do
      keys[i] = keys[i] or written_keys(source.text)
      for _, written in ipairs(keys[i][key] or {}) do
        local points = score(written, steps, depth, cache)
        if points > best then
          file, line, best = source.path, written.line, points
        end
      end
    end
    if best >= (LEAST_SCORES[type(key)] or 0) then return file, line end
  end
end

--- Where a key was written, if that is in just one place.
---@param sources { path: string, text: string }[]
---@param key string
---@return string? file
---@return integer? line
function key_lines.find_only(sources, key)
  local file, line
  for _, source in ipairs(sources) do
    for _, written in ipairs(written_keys(source.text)[key] or {}) do
      if line then return nil end
      file, line = source.path, written.line
    end
  end
  return file, line
end

return key_lines
