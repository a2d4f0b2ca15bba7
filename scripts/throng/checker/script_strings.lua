-- The strings that a scene's scripts hold, which tell what they may do without running them.
local fingerprints = require "throng.scripting.fingerprints"
local util = require "jit.util"

local script_strings = {}

--- The constants of a function and of those written in it, and the keys and items of the plain tables that it holds.
---@param value any
---@param found table<string, true>
---@param seen table<any, true>
local function gather(value, found, seen)
  local lua_type = type(value)
  if lua_type == "string" then found[value] = true end
  if value == nil or value ~= value or seen[value] then return end
  seen[value] = true
  if lua_type == "table" and getmetatable(value) == nil then
    for key, item in next, value do
      gather(key, found, seen)
      if type(item) ~= "function" then gather(item, found, seen) end
    end
  elseif lua_type == "function" or lua_type == "proto" then
    for i = 1, util.funcinfo(value).gcconsts or 0 do
      gather(util.funck(value, -i), found, seen)
    end
  end
end

--- A set for each function in the value, with the plain values that it closes over.
---@param value any a scene, or a part of one
---@return table<string, true>[]
function script_strings.of(value)
  local sets = {}
  fingerprints.each_function(fingerprints.fingerprinter()(value), function(script)
    local found, seen = {}, {}
    for _, module in pairs(package.loaded) do
      seen[module] = type(module) == "table" or nil
    end
    gather(script, found, seen)
    for i = 1, debug.getinfo(script, "u").nups do
      local _, held = debug.getupvalue(script, i)
      if type(held) ~= "function" then gather(held, found, seen) end
    end
    sets[#sets + 1] = found
  end)
  return sets
end

--- Whether any function in the value holds that string.
---@param value any
---@param text string
---@return boolean
function script_strings.include(value, text)
  for _, found in ipairs(script_strings.of(value)) do
    if found[text] then return true end
  end
  return false
end

return script_strings
