-- Checks a scene's `look`, which only the player reads, in the words that the rest of a scene is checked in.
local check = require "throng.checks.check"
local errors = require "throng.checks.errors"
local materials = require "throng.player.scenery.materials"
local outfits = require "throng.player.people.outfits"
local props = require "throng.player.props"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"
local wares = require "throng.player.props.wares"

local look = {}

---@class throng.player.Dress
---@field colors? integer[]
---@field hats? string[]
---@field carries? string[]
---@field figure? string
---@field ringed? boolean stands in a ring, to be found in the crowd

---@class throng.player.Prop
---@field type string
---@field shapes throng.Shape[]
---@field floor? string
---@field color? integer
---@field trim? integer
---@field facing? number
---@field material? string
---@field wares? string[]
---@field text? string
---@field while_open? string the door that has to be open for it to show
---@field while_shut? string

---@class throng.player.Look
---@field ground { material: string, color?: integer }
---@field floors table<string, { material: string, color?: integer }> those that differ from `ground`
---@field kinds table<string, throng.player.Dress>
---@field props throng.player.Prop[]

local LONGEST_LIST = 64 -- as MAX_COLORS in runtime/player/appearance.h
local COMPASS = { east = 0, south = math.pi / 2, west = math.pi, north = -math.pi / 2 }

local function color(value, path)
  local digits = type(value) == "string" and value:match("^#(%x%x%x%x%x%x)$")
  if digits then return tonumber(digits, 16) end
  if type(value) ~= "number" or value % 1 ~= 0 or value < 0 or value > 0xffffff then
    errors.expected(path, 'a colour such as 0xff8800 or "#ff8800"', value)
  end
  return value
end

local function one_of(what, choices)
  return function(value, path)
    if choices[value] then return value end
    local suggestion = errors.suggestion(value, check.sorted_names(choices, path))
    errors.raise(path, "no %s is named %s%s", what, errors.describe(value), suggestion)
  end
end

local function one_or_more(checker)
  return function(value, path)
    if type(value) ~= "table" then return { checker(value, path) } end
    local wanted, list = ("a list of 1 to %d"):format(LONGEST_LIST), {}
    if #check.list(value, path, wanted) == 0 or #value > LONGEST_LIST then errors.expected(path, wanted, value) end
    for i, item in ipairs(value) do
      list[i] = checker(item, errors.join(path, i))
    end
    return list
  end
end

local function shape_list(value, path)
  shapes.write({}, value, path)
  return shapes.is_shape(value) and { value } or value
end

local function heading(value, path)
  return type(value) == "string" and COMPASS[one_of("direction", COMPASS)(value, path)] or check.number(value, path)
end

local PROP_KEYS = {
  color = color,
  trim = color,
  facing = heading,
  material = one_of("material", materials.by_name),
  wares = one_or_more(one_of("ware", wares.by_name)),
  text = check.name,
}

---@param world throng.World
---@param sort string
---@param what string what a scene calls one
local function name_of(world, sort, what)
  local names = {}
  for _, name in ipairs(world:names(sort)) do
    names[name] = true
  end
  return one_of(what, names)
end

local function read_prop(input, path, door, floor)
  local prop = { type = one_of("prop", props.by_name)(check.table(input, path).type, errors.join(path, "type")) }
  local keys = schema.new():field("type", check.name):field("shape", shape_list, "shapes"):require("shape")
  keys:field("while_open", door):field("while_shut", door):field("floor", floor)
  for _, key in ipairs(props.by_name[prop.type].keys) do
    keys:field(key, PROP_KEYS[key])
    if key == "text" then keys:require(key) end
  end
  keys:read(prop, input, path)
  return prop
end

local ground_keys = schema.new():field("material", PROP_KEYS.material):field("color", color)

local dress_keys = schema
  .new()
  :field("color", one_or_more(color), "colors")
  :field("hat", one_or_more(one_of("hat", outfits.hats)), "hats")
  :field("carries", one_or_more(one_of("load", outfits.loads)))
  :field("figure", one_of("figure", outfits.figures))

local look_keys = schema.new()

local function read_ground(value, path)
  if type(value) ~= "table" then return { material = PROP_KEYS.material(value, path) } end
  local ground = { material = "grid" }
  ground_keys:read(ground, value, path)
  return ground
end

look_keys:field("ground", read_ground)

look_keys:add("floors", function(target, value, path, world)
  local floor = name_of(world, "floor", "floor")
  for _, name in ipairs(check.sorted_names(value, path)) do
    target.floors[floor(name, path)] = read_ground(value[name], errors.join(path, name))
  end
end)

look_keys:add("kinds", function(target, value, path, world)
  local kind = name_of(world, "kind", "kind")
  for _, name in ipairs(check.sorted_names(value, path)) do
    target.kinds[kind(name, path)] = {}
    dress_keys:read(target.kinds[name], value[name], errors.join(path, name))
  end
end)

look_keys:add("props", function(target, value, path, world)
  local door, floor = name_of(world, "obstacle", "door"), name_of(world, "floor", "floor")
  for i, input in ipairs(check.list(value, path, "a list of props")) do
    target.props[i] = read_prop(input, errors.join(path, i), door, floor)
  end
end)

--- Raises if the look is at fault.
---@param world throng.World
---@param file string the scene's, for messages
---@return throng.player.Look
function look.read(world, file)
  local checked, input = { ground = { material = "grid" }, floors = {}, kinds = {}, props = {} }, world:scene().look
  if input == nil then return checked end
  local ok, message = errors.located(
    function() return file .. ": " end,
    look_keys.read,
    look_keys,
    checked,
    input,
    "look",
    world
  )
  if not ok then error(message, 0) end
  return checked
end

return look
