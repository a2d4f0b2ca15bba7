-- The figures of an agent's kind that sliders change, and the Lua that would make the changes last.
local builtins = require "throng.scene.builtins"
local source = require "throng.player.ui.source"

---@class throng.player.Slider
---@field label string
---@field key string of the kind
---@field behavior? string with the key "steering",
---@field option? string and which of its figures
---@field low number
---@field high number
---@field length? boolean it goes by the scene's unit
---@field default? number

---@class throng.player.Tuning
---@field title string
---@field private world throng.World
---@field private kind? string
---@field private peers throng.Agent[] the agent, and those of its kind who have been given the same steering
---@field private own table<string, any> the keys that are set on the peers, not on the kind, as they first were
---@field private set table<string, any> and as they are now
---@field private fallbacks table<string, number> the agent's values, for keys that the kind leaves out
local Tuning = {}
Tuning.__index = Tuning

---@type throng.player.Slider[]
local TRAITS = {
  { label = "speed", key = "speed", low = 0, high = 4, length = true },
  { label = "radius", key = "radius", low = 0.05, high = 1, length = true },
  { label = "acceleration", key = "acceleration", low = 0.1, high = 20, length = true },
  { label = "priority", key = "priority", low = 0, high = 1 },
  { label = "personal_space", key = "personal_space", low = 0, high = 2, length = true },
}
local BOUNDED = { priority = true, personal_space = true } -- their sliders cover all that is allowed
local FLOCKING_RADII = { separation = 0.8, alignment = 2, cohesion = 2.5 } -- metres, by default
local NOT_BEHAVIORS = { mixer = true, priorities = true, flockmates = true }
local UNTARGETED = {} -- after any other behaviour, two numbers are a point and not a range
for name in ("separation alignment cohesion wander avoid_obstacles follow_wall order push"):gmatch("%S+") do
  UNTARGETED[name] = true
end
local HEAVIEST, WIDEST = 6, 8
local MOST_PEERS = 5000

--- One level deep.
---@param items table
---@return table
local function copy_of(items)
  local copy = {}
  for key, value in pairs(items) do
    copy[key] = value
  end
  return copy
end

--- A behaviour in its long form, whichever way it was written.
---@param name string
---@param setting any
---@return table
local function options_of(name, setting)
  if type(setting) == "number" or (UNTARGETED[name] and type(setting) == "table" and setting[1]) then
    return { weight = setting }
  end
  if setting == true then return {} end
  local is_place = type(setting) ~= "table" or setting[1] or setting.x or setting.type or setting.id
  return is_place and { target = setting } or setting
end

---@param a throng.Range
---@param b throng.Range
---@return boolean
local function differ(a, b) return source.value(a) ~= source.value(b) end

--- Whether an agent's steering has other behaviours, weights or radii than its kind's.
---@param steering table as from `agent:get`
---@param kinds table
---@return boolean
local function overrides(steering, kinds)
  for _, either in ipairs { steering, kinds } do
    for name in pairs(either) do
      if not NOT_BEHAVIORS[name] and (steering[name] or kinds[name]) then
        local its, usual = steering[name], kinds[name] and options_of(name, kinds[name])
        local implied = name == "order" or name == "push" -- `priorities` brings them in
        if not (its and usual) and not implied then return true end
        if its and usual and differ(its.weight, usual.weight or 1) then return true end
        if its and usual and FLOCKING_RADII[name] and differ(its.radius or 0, usual.radius or 0) then return true end
      end
    end
  end
  return false
end

---@param world throng.World
---@param agent throng.Agent
---@return throng.Agent[]
local function peers_of(world, agent)
  local filter, steering, peers = { kind = agent:kind() }, source.value(agent:get("steering")), {}
  if not filter.kind or world:count(filter) > MOST_PEERS then return { agent } end
  for _, other in ipairs(world:find(filter)) do
    if source.value(other:get("steering")) == steering then peers[#peers + 1] = other end
  end
  return peers
end

---@param world throng.World
---@param agent throng.Agent
---@return throng.player.Tuning
function Tuning.new(world, agent)
  local name, steering = agent:kind(), agent:get("steering")
  local kind = name and world:kind(name)
  local tuning = { world = world, kind = kind and name, peers = { agent }, own = {}, set = {}, fallbacks = {} }
  tuning.title = name and kind and "Tune kinds" .. source.index(name) or "Tune this agent"
  for _, slider in ipairs(TRAITS) do
    tuning.fallbacks[slider.key] = agent:get(slider.key)
    tuning.own[slider.key] = not kind and tuning.fallbacks[slider.key] or nil
  end
  if not kind or overrides(steering, kind.steering or {}) then
    tuning.own.steering, tuning.peers = steering, kind and peers_of(world, agent) or tuning.peers
  end
  return setmetatable(tuning, Tuning)
end

---@private
---@return table now the keys as they stand
---@return table written what the scene says
function Tuning:tables()
  local now = self.kind and self.world:kind(self.kind) or {}
  local declared = self.kind and (self.world:scene().kinds or {})[self.kind] or {}
  local written = copy_of(builtins.in_units(declared, self.world:meter()))
  for key, value in pairs(self.own) do
    now[key], written[key] = self.set[key] or value, value
  end
  return now, written
end

---@param number number
---@return number
local function rounded(number)
  return tonumber(("%.3g"):format(math.floor(number * 100 + 0.5) / 100)) --[[@as number]]
end

---@private
---@param slider throng.player.Slider
---@param kind table
---@return number|number[]
function Tuning:value(slider, kind)
  if not slider.behavior then return kind[slider.key] or self.fallbacks[slider.key] end
  return options_of(slider.behavior, (kind.steering or {})[slider.behavior] or 0)[slider.option] or slider.default or 0
end

---@param value number|number[]
---@return number
local function middle_of(value)
  return type(value) == "table" and (value[1] + value[2]) / 2 or value --[[@as number]]
end

--- Each slider, with its limits in the scene's units, where it stands from 0 to 1, and its value in words.
---@return { slider: throng.player.Slider, share: number, words: string }[]
function Tuning:sliders()
  local meter, sliders, kind, written = self.world:meter(), {}, self:tables()
  local function add(slider)
    local unit, value = slider.length and meter or 1, self:value(slider, kind)
    local scaled = setmetatable({ low = slider.low * unit, high = slider.high * unit }, { __index = slider })
    if not BOUNDED[slider.key] then
      local most = (slider.key == "radius" and 5 or slider.behavior and slider.length and 10 or 50) * unit
      scaled.high = math.min(math.max(scaled.high, 2 * middle_of(self:value(slider, written))), most)
    end
    local words = type(value) == "table" and ("%.3g–%.3g"):format(rounded(value[1]), rounded(value[2]))
      or ("%.3g"):format(value)
    local share = (middle_of(value) - scaled.low) / (scaled.high - scaled.low)
    sliders[#sliders + 1] = { slider = scaled, share = math.min(math.max(share, 0), 1), words = words }
  end
  for _, slider in ipairs(TRAITS) do
    add(slider)
  end
  for _, name in ipairs(source.keys(kind.steering or {})) do
    if kind.steering[name] and not NOT_BEHAVIORS[name] then
      local weight = { label = name, key = "steering", behavior = name, option = "weight", low = 0, high = HEAVIEST }
      weight.default = 1
      add(weight)
      if FLOCKING_RADII[name] then
        local radius = { label = "    its radius", option = "radius", low = 0.1, high = WIDEST, length = true }
        radius.default = FLOCKING_RADII[name] * meter
        add(setmetatable(radius, { __index = weight }))
      end
    end
  end
  return sliders
end

--- A range keeps its width, as far as the slider's limits allow.
---@param slider throng.player.Slider
---@param share number 0 to 1
---@return throng.player.Input? change if there is any to make; it raises if the world refuses the value
function Tuning:slide(slider, share)
  local kind = self:tables()
  local function within(number) return math.min(math.max(rounded(number), slider.low), slider.high) end
  local old, middle = self:value(slider, kind), slider.low + share * (slider.high - slider.low)
  local value = within(middle) ---@type any
  if type(old) == "table" then
    local half = math.min(old[2] - old[1], slider.high - slider.low) / 2
    middle = math.min(math.max(middle, slider.low + half), slider.high - half)
    value = { within(middle - half), within(middle + half) }
  end
  if slider.behavior then
    local steering = copy_of(kind.steering or {})
    local options = copy_of(options_of(slider.behavior, steering[slider.behavior] or 0))
    options[slider.option] = value
    local is_bare = #source.keys(options) == 1 and type(options.weight) == "number"
    steering[slider.behavior], value = is_bare and options.weight or options, steering
  end
  if source.value(value) == source.value(kind[slider.key]) then return nil end
  if self.own[slider.key] == nil then
    return function(world) world:kind(self.kind, { [slider.key] = value }) end
  end
  return function()
    for _, peer in ipairs(self.peers) do
      if peer:alive() then peer:set { [slider.key] = value } end
    end
    self.set[slider.key] = value
  end
end

---@param lines string[]
---@param key string
---@param value any
local function write_key(lines, key, value)
  if key ~= "steering" then return table.insert(lines, ("%s = %s,"):format(key, source.value(value))) end
  lines[#lines + 1] = "steering = {"
  for _, name in ipairs(source.keys(value)) do
    lines[#lines + 1] = ("  %s = %s,"):format(name, source.value(value[name]))
  end
  lines[#lines + 1] = "},"
end

--- The keys that differ from the scene's, as lines of Lua; none if nothing does.
---@return string[]
function Tuning:lines()
  local lines, heading, now, written = {}, nil, self:tables()
  for i = 1, #TRAITS + 1 do
    local key = TRAITS[i] and TRAITS[i].key or "steering"
    if now[key] and source.value(now[key]) ~= source.value(written[key]) then
      local place = self.own[key] and "-- where it is spawned" or "-- in kinds" .. source.index(self.kind)
      if place ~= heading then table.insert(lines, place) end
      heading = place
      write_key(lines, key, now[key])
    end
  end
  return lines
end

return Tuning
