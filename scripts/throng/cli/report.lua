-- What a verb prints when it has finished.
local json = require "dkjson"
local throng = require "throng"

local report = {}

local stdout = io.stdout
local REPLACEMENT = "\239\191\189" -- U+FFFD

-- The well-formed sequences of UTF-8, beyond ASCII.
local SEQUENCES = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

--- With each byte that is not UTF-8 replaced.
---@param text string
---@return string
local function as_utf8(text)
  return (
    text:gsub("[\128-\255][\128-\191]*", function(bytes)
      for _, pattern in ipairs(SEQUENCES) do
        local character = bytes:match(pattern)
        if character then return character .. REPLACEMENT:rep(#bytes - #character) end
      end
      return REPLACEMENT:rep(#bytes)
    end)
  )
end

--- A scene's words, on one line and with nothing that a terminal would obey.
---@param text string
---@return string
function report.plain(text)
  local function escaped(character) return ("\\x%02x"):format(character:byte(-1)) end
  return (as_utf8(text):gsub("%c", escaped):gsub("\194[\128-\159]", escaped))
end

--- Keeps standard output for the report: from now on, what a scene prints goes to standard error.
function report.reserve_output()
  io.output(io.stderr)
  rawset(io, "stdout", io.stderr)
  rawset(_G, "print", function(...)
    local words = {}
    for i = 1, select("#", ...) do
      words[i] = tostring((select(i, ...)))
    end
    io.stderr:write(table.concat(words, "\t"), "\n")
  end)
end

local function all_keys(value, keys)
  for key, item in pairs(value) do
    if type(key) == "string" then keys[key] = true end
    if type(item) == "table" then all_keys(item, keys) end
  end
  return keys
end

--- One line, with its keys in alphabetical order.
---@param value table
function report.json(value)
  local order = {}
  for key in pairs(all_keys(value, {})) do
    order[#order + 1] = key
  end
  table.sort(order)
  stdout:write(as_utf8(json.encode(value, { keyorder = order }) --[[@as string]]), "\n")
end

--- Replaces the file whole, or else raises.
---@param path string
---@param bytes string
function report.write_file(path, bytes)
  local written, reason = throng.write_file(path, bytes)
  if not written then error(reason, 0) end
end

return report
