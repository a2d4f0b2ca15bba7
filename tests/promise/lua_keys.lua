-- The keys that each table of the Lua interface takes, and the words that some values may be. Each is found by giving
-- a wrong one, and listening to what the refusal chooses its suggestion from.
--
-- Require this before throng, so that it sees every schema and enum being made.
assert(not package.loaded["throng"], "throng was loaded too soon")

local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local schema = require "throng.checks.schema"

local lua_keys = {}

local places_made, named_constants = {}, {}
local new_schema, new_enum = schema.new, enums.new

function schema.new(base)
  local keys = new_schema(base)
  places_made[keys] = errors.place(debug.getinfo(2, "Sl"))
  return keys
end

function enums.new(noun, prefix, names)
  named_constants[prefix] = names
  return new_enum(noun, prefix, names)
end

local throng = require "throng"
local checker = require "throng.checker"
local look = require "throng.player.look"
local love_look = require "throng.love.look"
local props = require "throng.player.props"
local steering_behaviors = require "throng.agents.steering_behaviors"

schema.new, enums.new = new_schema, new_enum

local bt, rect = throng.tree, throng.rect
local Schema = getmetatable(new_schema())
local WORD = "?"

--- The table that holds `value` at a path such as "kinds.*.routine", where * is any name and # any number.
local function nested(path, value)
  local first, rest = path:match "^%.?([^.]+)(.*)"
  if not first then return value end
  return { [first == "#" and 1 or first == "*" and "one" or first] = nested(rest, value) }
end

local function scene_with(path, value)
  local scene = nested(path, value)
  scene.size, scene.kinds = { 10, 10 }, scene.kinds or { one = {} }
  return scene
end

--- Paths in a scene: of tables, and of words.
local SCENE_TABLES = [[
  map player tiers tiers.rates timers.* obstacles.* areas.* goals.* spawners.* paths.* districts.* formations.*
  floors.* floors.*.heights links.*
  formations.*.slots.# kinds.* kinds.*.routine kinds.*.flying kinds.*.steering look look.ground look.kinds.*
]]
local SCENE_WORDS = [[
  kinds.*.avoidance kinds.*.steering.mixer kinds.*.steering.follow_wall.side formations.*.pattern
  look.ground.material look.kinds.*.hat look.kinds.*.carries look.props.#.type links.*.type
]]

--- By what it is about: a function that gives a wrong key or word.
local function in_atlas(atlas)
  atlas.image, atlas.cell = newproxy(true), { 1, 1 }
  getmetatable(atlas.image).__index =
    { typeOf = function() return true end, getDimensions = function() return 1, 1 end }
  return function() love_look.read({ atlas = atlas }, "") end
end

local function probes_for(world)
  local function wrong(keys)
    keys = keys or {}
    keys[WORD] = true
    return keys
  end
  local function in_scene(path, value)
    return function()
      local made = throng.world(scene_with(path, value), { threads = 1 })
      pcall(look.read, made, "")
      made:close()
    end
  end
  local function in_behavior(call)
    return function()
      world:spawn { at = { 5, 5 }, behavior = function(agent) call(agent) end }
      world:step()
    end
  end
  local agent, square = world:spawn { at = { 2, 2 } }, rect(1, 1, 2, 2)
  local squad = world:squad { members = { world:spawn { at = { 8, 8 } } } }
  local recorder = world:record()
  local recording = throng.recording((recorder:finish()))
  local playback = world:play(recording)

  local probes = {
    ["key scene"] = in_scene("", wrong()),
    ["key world options"] = function() throng.world({}, wrong()) end,
    ["word world options.simd"] = function() throng.world({}, { simd = WORD }) end,
    ["key world:spawn"] = function() world:spawn(wrong()) end,
    ["key scene.obstacles.*.passable"] = in_scene("obstacles.*", { shape = square, passable = wrong() }),
    ["key scene.links.*.from"] = in_scene("links.*", { type = "jump", from = wrong { 1, 1 } }),
    ["key scene.seams.#"] = in_scene("seams.#", wrong { 1, 1, 2, 2 }),
    ["key place"] = function() agent:go(wrong { shape = square }) end,
    ["key agent:follow"] = function() agent:follow(wrong()) end,
    ["key world:body"] = function() world:body(wrong()) end,
    ["key filter"] = function() world:count(wrong()) end,
    ["word filter.tier"] = function() world:count { tier = WORD } end,
    ["word filter.status"] = function() world:count { status = WORD } end,
    ["word world:names"] = function() world:names(WORD) end,
    ["key world:on"] = function() world:on("spawned", print, wrong()) end,
    ["key world:path"] = function() world:path({ 1, 1 }, { 2, 2 }, wrong()) end,
    ["key view"] = function() world:instances(wrong()) end,
    ["key world:overlays"] = function() world:overlays("flow", wrong()) end,
    ["word world:overlays"] = function() world:overlays(WORD) end,
    ["key world:blast"] = function() world:blast({ 1, 1 }, wrong()) end,
    ["key world:scare"] = function() world:scare({ 1, 1 }, wrong()) end,
    ["key world:spectacle"] = function() world:spectacle({ 1, 1 }, wrong()) end,
    ["key world:squad"] = function() world:squad(wrong()) end,
    ["key world:record"] = function() world:record(wrong()) end,
    ["key world:play"] = function() world:play(recording, wrong()) end,
    ["key playback:set"] = function() playback:set(wrong()) end,
    ["key agent:set"] = function() agent:set(wrong()) end,
    ["key agent:go"] = function() agent:go({ 1, 1 }, wrong()) end,
    ["key squad:go"] = function() squad:go({ 1, 1 }, wrong()) end,
    ["key agent:walk"] = in_behavior(function(own) own:walk({ 1, 1 }, wrong()) end),
    ["key agent:use"] = in_behavior(function(own) own:use("well", wrong()) end),
    ["key agent:await"] = in_behavior(function(own) own:await("bell", wrong()) end),
    ["key squad:walk"] = in_behavior(function() squad:walk({ 1, 1 }, wrong()) end),
    ["key bt.interrupt"] = function() bt.interrupt(wrong { "bell" }, print) end,
    ["key follower options"] = function() throng.follower.number(0, wrong()) end,
    ["key checker.run"] = function() checker.run({}, wrong()) end,
    ["key love.crowd"] = function() love_look.read(wrong(), "") end,
    ["key love.crowd.atlas"] = function() love_look.read({ atlas = wrong() }, "") end,
    ["word love.crowd.atlas.facing"] = in_atlas { facing = { WORD } },
    ["word love.crowd.atlas.animations"] = in_atlas { animations = { [WORD] = 1 } },
    ["key love.crowd.atlas.animations.*"] = in_atlas { animations = { walk = wrong() } },
    ["key love.crowd.kinds.*"] = function() love_look.read({ kinds = { one = wrong() } }, "") end,
  }
  for path in SCENE_TABLES:gmatch "%S+" do
    probes["key scene." .. path] = in_scene(path, wrong(path:find "#" and { 0, 0 }))
  end
  for path in SCENE_WORDS:gmatch "%S+" do
    probes["word scene." .. path] = in_scene(path, WORD)
  end
  for _, name in pairs(steering_behaviors.names) do
    probes["key scene.kinds.*.steering." .. name] = in_scene("kinds.*.steering." .. name, wrong())
  end
  for name in pairs(props.by_name) do
    probes["key scene.look.props." .. name] = in_scene("look.props.#", wrong { type = name })
  end
  for _, key in ipairs { "wares", "facing" } do
    probes["word scene.look.props." .. key] =
      in_scene("look.props.#", { type = "counter", shape = square, [key] = WORD })
  end
  for _, name in ipairs { "rect", "circle", "polygon", "line" } do
    probes["key shape." .. name] = function() world:area("one", wrong { type = name }) end
  end
  for _, name in ipairs { "parallel", "loop", "random" } do
    probes["key bt." .. name] = function() bt[name](wrong { print }) end
  end
  for _, name in ipairs { "walk", "use", "await" } do
    probes["key bt." .. name] = function() bt[name]("well", wrong()) end
  end
  return probes
end

--- Gives `add` each fact. Raises if a probe finds nothing, or no probe finds a schema.
function lua_keys.survey(add)
  local world = throng.world({ size = { 10, 10 }, goals = { well = rect(4, 4, 1, 1) } }, { threads = 1 })
  local probes, suggestion, keys_of = probes_for(world), errors.suggestion, Schema.keys
  local reached, subject = {}, nil
  function Schema.keys(keys)
    reached[keys] = true
    return keys_of(keys)
  end
  function errors.suggestion(word, choices)
    for _, choice in ipairs(word == WORD and choices or {}) do
      add(subject .. ": " .. choice)
      reached[subject] = true
    end
    return suggestion(word, choices)
  end
  for name, probe in pairs(probes) do
    subject = name
    pcall(probe)
  end
  errors.suggestion, Schema.keys = suggestion, keys_of
  world:close()

  for name in pairs(probes) do
    if not reached[name] then error(("%s: a wrong one is no longer refused with a suggestion"):format(name), 0) end
  end
  for keys, place in pairs(places_made) do
    if not reached[keys] then error(place .. "these keys need a probe in tests/promise/lua_keys.lua", 0) end
  end
  for prefix, names in pairs(named_constants) do
    for _, name in ipairs(names) do
      add(("word for %s*: %s"):format(prefix, name))
    end
  end
end

return lua_keys
