-- Writes random Lua from templates: `$name` is one of that rule's choices, and `[text]` is there half of the time.
-- What it writes depends on the seed alone, so a failing sequence can be cut down and pasted.
local calls = require "tests.stress.calls"
local throng = require "throng"

local grammar = {}

-- stylua: ignore
local JUNK = {
  "nil", "0/0", "1/0", "-1/0", "-1", "0", "0.5", "1e300", "-1e9", "2^53", "1e-320", "true", "false", "''", "'nobody'",
  "'a\\0b'", "{}", "{ 0/0, 1 }", "{ 1e30, -1e30 }", "{ -5, 900 }", "{ 3, 1 }", "{ {} }", "{ typo = 1 }", "next",
  "world", "gone(1)",
}

local function between(low, high)
  return function(rng) return ("%.2f"):format(low + (high - low) * rng()) end
end

local function whole(low, high)
  return function(rng) return tostring(low + math.floor((high - low + 1) * rng())) end
end

local function quoted(names)
  local choices = {}
  for name in names:gmatch "%S+" do
    choices[#choices + 1] = "'" .. name .. "'"
  end
  return choices
end

--- A figure whose corners lie near one point.
local function figure(format, reach)
  return function(rng)
    local x, y = 40 * rng(), 30 * rng()
    return (format:gsub("[XY]", function(axis) return ("%.2f"):format((axis == "X" and x or y) + reach * rng()) end))
  end
end

local rules = {
  x = between(0.2, 39.8),
  y = between(0.2, 29.8),
  length = between(2, 12),
  short = between(0.1, 2),
  radius = between(0.1, 0.45),
  share = between(0, 1),
  force = between(-3, 3),
  knock = { "$length", "$length", "$length", "900" },
  seconds = between(0.1, 4),
  frame = between(0, 0.1),
  speed = between(0.6, 3),
  small = whole(1, 4),
  few = whole(2, 14),
  index = whole(1, 200),
  boolean = { "true", "false" },
  rate = { "5", "10", "30" },
  range = { "$seconds", "{ 0.5, 2 }" },

  door = quoted "gate hatch cart",
  area = quoted "lawn lawn mud",
  goal = quoted "west east stall stall well well",
  kind = quoted "shopper idler guard rook",
  spawner = quoted "square ferry",
  district = quoted "docks",
  floor = quoted "ground ground gallery gallery gallery annex",
  on_floor = { "floor = $floor", "floor = $floor", "z = $length" },
  link = quoted "steps lift drop",
  pin = quoted "mayor witness",
  tier = quoted "hero mid background",
  status = quoted "idle moving arrived blocked unreachable waiting",
  sort = quoted "obstacle area goal kind spawner path district floor link",
  key = quoted(
    "health radius speed kind tier tags steering routine behavior flying areas mass role patience avoidance turn_rate"
  ),
  -- To listen for "entered" or "left" starts the tracking of areas, which a later handler can tell.
  unseen_event = quoted "spawned removed arrived blocked unreachable promoted demoted queued used mood loaded bell",
  event = quoted(
    "spawned removed arrived blocked unreachable promoted demoted entered left queued used loaded bell "
      .. "touched waiting mood linking linked"
  ),
  overlay = quoted(table.concat(throng.overlays.names, " ")),
  overlays = { "$overlay", "{ $overlay, $overlay, $overlay }" },
  goal_names = { "$goal", "{ $goal, $goal }" },
  map = { ("%q"):format(os.getenv "THRONG_HOME" .. "/tests/maps/shop.tmx") },
  mesh = { ("%q"):format(os.getenv "THRONG_HOME" .. "/tests/maps/slab.obj") },

  agent = { "someone($small)", "someone($index)" },
  body = { "body($small)" },
  anyone = { "$agent", "$agent", "$agent", "$body" },
  agents = { "some($index, $small)", "some($index, $few)", "{ $agent, $agent }" },
  squad = { "squad($small)" },
  incident = { "incident($small)" },
  recorder = { "recorder($small)" },
  playback = { "playback($small)" },
  recording = { "recording($small)" },
  film = { "film($small)" },
  saved = { "saved($small)" },
  amounts = { "{ health = $force }", "{ health = $length, coins = $small }" },
  data = { "{ n = $small }" },

  point = { "{ $x, $y }", "{ $x, $y }", "{ x = $x, y = $y }", "{ $x, $y, $on_floor }", "$anyone" },
  polygon = figure("throng.polygon { X, Y, X, Y, X, Y }", 5),
  line = figure("throng.line { X, Y, X, Y, X, Y[, width = $radius] }", 9),
  wall = { "throng.rect($x, $y, $short, $length)", "throng.circle($x, $y, $short)", "$polygon", "$line" },
  ground = { "throng.rect($x, $y, $length, $length)", "throng.circle($x, $y, 3)", "{ $polygon, $polygon }" },
  place = { "$point", "$point", "$goal", "$area", "$ground", "{ shape = $ground, $on_floor }" },
  path = { "'parade'", "$line" },
  facing = { "$force", "$point" },
  formation = { "'pairs'", "'line'", "'wedge'", "'circle'", "{ pattern = 'box', spacing = $speed, width = $small }" },
  view = { "x = $x, y = $y, w = $length, h = $length", "alpha = $share", "sort = 'y'", "floor = $floor" },
  playing = {
    "{ [time = $seconds,] [speed = $force,] [loop = $boolean,] [offset = { $force, $force },] [angle = $force] }",
  },

  chase = { "seek", "flee", "arrive", "pursue", "evade", "hide", "face", "follow_flow" },
  escort = { "follow_leader", "offset_pursuit", "match_velocity" },
  bare = { "separation", "alignment", "cohesion", "wander", "avoid_obstacles", "follow_wall" },
  steering_behavior = {
    "$chase = { target = $place, [weight = $short] }",
    "$escort = $anyone",
    "$bare = $short",
    "$bare = $short",
    "interpose = { $anyone, $anyone }",
    "contain = $ground",
    "follow_path = 'parade'",
  },
  steering = {
    "{ $steering_behavior, [$steering_behavior,] [$steering_behavior] }",
    "{ $steering_behavior, mixer = 'priority' }",
    "{ $steering_behavior, mixer = 'context' }",
    "false",
  },
  routine = {
    "{ visit = { $goal, $goal }, [stops = $small,] [linger = $range,] [leave = $goal_names] }",
    "{ steps = { $goal, $goal }, [explore = $seconds,] [leave = $goal_names] }",
    "false",
  },
  trait = {
    "radius = $radius",
    "radius = { 0.05, 1 }",
    "speed = $speed",
    "speed = { 0, 9 }",
    "acceleration = $length",
    "turn_rate = { 0.3, 6 }",
    "priority = $share",
    "patience = $range",
    "personal_space = $share, assertiveness = $share",
    "tint = 0x336699, animation = $few",
    "familiarity = $share, curiosity = $share, courage = $share, age = $few",
    "mass = $length, max_force = $length",
    "avoidance = 'orca'",
    "avoidance = 'social_force'",
    "avoidance = 'none'",
    "contacts = $boolean",
    "health = $range",
    "flying = { 1, 5 }",
    "flying = false",
    "tags = $pin, role = 'tank'",
    "areas = $area",
    "avoid_areas = $area",
    "areas = false, avoid_areas = false",
    "steering = $steering",
    "routine = $routine",
    "behavior = 'errands'",
    "behavior = 'drill'",
    "behavior = false",
  },
  traits = { "$trait", "$trait, $trait" },
  changes = { "{ $traits }", "{ $traits }", "{ kind = $kind }", "{ tier = $tier }", "{ tier = 'auto', $trait }" },
  spawn = {
    "{ at = $place, [kind = $kind,] [goal = $place,] [tier = $tier,] [data = $data,] [$traits] }",
    "{ at = $ground, count = $few, [$on_floor,] [kind = $kind,] [goal = $place,] [$trait] }",
    "{ at = $point, follow = $path, [heading = $force] }",
  },
  clause = {
    "kind = $kind",
    "tag = $pin",
    "tier = $tier",
    "status = $status",
    "within = $place, radius = $length",
    "within = $ground",
    "floor = $floor",
    "pinned = $boolean",
    "except = $agents",
    "squad = $boolean",
    "below = $amounts",
    "above = $amounts",
    "sees = $point, field_of_view = $speed",
    "squad = $squad",
  },
  filter = { "{ $clause, [$clause] }" },

  obstacle = {
    "{ shape = $wall, [$on_floor,] [open = $boolean,] [debounce = $share,] [transparent = true,] "
      .. "[passable = $passable,] [height = $length] }",
  },
  passable = { "true", "false", "{ cost = $length }", "{ [cost = $length,] by = $pin }" },
  queue = {
    "",
    "",
    "capacity = $small, duration = $range",
    "queue = $line, [duration = $range]",
    "script = serving",
    "$seats",
    "$seats, queue = $line",
    "open = $boolean",
  },
  seats = { "spots = { $spot, $spot, [$spot,] [$spot] }, [activity = 'sit',] duration = $range" },
  spot = { "{ $x, $y[, $force] }" },
  a_goal = { "{ shape = throng.rect($x, $y, $short, $short), [$on_floor,] [crowd_aware = $boolean,] $queue }" },
  crowd = { "count = $few, [prefill = true,] [enter = $ground,]", "burst = $few, [every = $length,]" },
  a_spawner = {
    "{ at = $ground, $crowd [$on_floor,] [kind = $kind,] [goal = $goal,] [groups = { 0.4, 0.3, 0.3 },] "
      .. "[[tier = $tier,]] [[district = 'docks']] }",
  },
  change_obstacle = { "$obstacle", "$wall", "{ open = $boolean }", "{ passable = $passable }", "false" },
  change_area = {
    "$ground",
    "{ shape = $ground, cost = $speed }",
    "{ shape = $ground, [$on_floor,] [speed = $speed,] [direction = { $force, 1 },] [carry = { $share, $share }] }",
    "false",
  },
  link_keys = { "[cost = $length,] [[by = $pin,]] [[open = $boolean]]" },
  flight = {
    "{ type = $flight_type, from = { 24, 24, 24, 27 }, to = { 31, 24, 31, 27, floor = 'gallery' }, $link_keys }",
    "{ type = $flight_type, from = { 12, 20, 12, 20.8, floor = 'gallery' }, to = { 6, 20, 6, 20.8 }, $link_keys }",
  },
  flight_type = quoted "stairs stairs ramp escalator",
  lift = { "{ type = 'lift', shape = throng.rect(34, 2, 2, 2), [capacity = $small,] [speed = $length,] $link_keys }" },
  leap = {
    "{ type = $leap_type, from = { $x, $y, floor = $floor }, to = { $x, $y }, [duration = $seconds,] "
      .. "[both_ways = true,] [script = serving,] $link_keys }",
  },
  leap_type = quoted "jump ladder portal",
  change_link = { "$flight", "$lift", "$leap", "$leap", "{ $link_keys }", "false" },
  change_goal = { "$a_goal", "$a_goal", "{ capacity = $small }", "{ $seats }", "false" },
  change_spawner = { "$a_spawner", "{ enabled = $boolean }", "false" },
  change_district = { "{ shape = $ground, [load_within = $length] }", "false" },

  bounds = { "size = { 40, 30 }", "size = { 40, 30 }", "size = { 47, 41 }", "bounds = throng.rect(-9, -3, 49, 33)" },
  gallery = { "gallery = { z = 4, [shape = throng.rect(10, 0, 30, 30),] [heights = $heights] }" },
  heights = { "{ x = 0, y = 0, cell = 12, columns = 2, rows = 2, values = { $share, $share, 0, 0 } }" },
  upstairs = {
    "floors = { $gallery, annex = { z = $length, shape = throng.rect(30, 0, 10, $length) } }",
    "floors = { gallery = { z = 4, shape = throng.rect(10, 6.5, 30, 23.5) }, "
      .. "annex = { z = 4, shape = throng.rect(10, 0, 30, 9.5) } }, "
      .. "seams = { { 10, 8, 40, 8, left = 'annex', right = 'gallery' } }",
  },
  idlers = { "30", "30", "30", "30", "30", "250" },
  tiers = {
    "[promote = $length,] [[max_mid = $few,]] [[max_hero = $few,]] "
      .. "[[rates = { hero = 15, mid = $rate, background = $small }]]",
  },
  scene = {
    [==[{ $bounds, seed = $index, tiers = { $tiers }, timers = { bell = { every = $seconds } },
  $upstairs,
  links = { [steps = $flight,] [lift = $lift,] [drop = $leap] },
  obstacles = { [throng.line { 20, 0, 20, 14, width = 0.2 }, throng.line { 20, 16, 20, 30 },] $wall, [$wall,] [$wall,]
    gate = { shape = throng.rect(19.9, 14, 0.2, 2), open = $boolean, [passable = $passable] }, [hatch = $obstacle] },
  areas = { lawn = throng.rect(3, 3, 12, 20), [mud = { shape = $ground, cost = $speed }] },
  goals = { west = throng.rect(0, 10, 1, 9), east = throng.rect(39, 10, 1, 9), stall = $a_goal, well = $a_goal },
  paths = { parade = { points = { $x, $y, $x, $y, $x, $y }, loop = $boolean, width = $short } },
  columns = { health = $range, [coins = 0] },
  districts = { docks = { shape = $ground, [load_within = $length] } },
  formations = { pairs = { slots = { { 0, -0.5 }, { 0, 0.5 }, { -1, 0, role = 'tank' } } } },
  kinds = { shopper = { speed = { 1.1, 1.5 }, routine = $routine }, idler = {},
    guard = { radius = $radius, [health = $length,] [role = 'tank'] },
    rook = { speed = 4, flying = { 2, 6 }, [steering = { wander = 1, separation = 1 }] } },
  spawners = { idlers = { kind = 'idler', at = throng.rect(1, 1, 38, 28), count = $idlers, prefill = true },
    [square = $a_spawner,] [ferry = $a_spawner] },
  behaviors = behaviors, [update = script(37, function() return $call end),]
  on = { [arrived = script(3, function() return $call end),] [removed = script(2, function() return $call end),]
    [touched = script(1, function() return $call end),]
    [entered = script(5, function() return $call end),] [bell = script(1, function() return $call end)] } }]==],
  },
  call = {},
}

for _, call in ipairs(calls) do
  for _ = 1, (call.host or call.script) and 0 or call.weight do
    table.insert(rules.call, call.template)
  end
end

--- Words that are no values, and so cannot give way to junk.
local FRAGMENTS = "chase escort bare steering_behavior trait traits clause view queue crowd bounds tiers call"
  .. " on_floor link_keys gallery upstairs"

--- Park and Miller's generator, which doubles hold exactly. It gives numbers between 0 and 1.
function grammar.rng(seed)
  local state = seed % 2147483646 + 1
  local function rng()
    state = state * 48271 % 2147483647
    return state / 2147483647
  end
  for _ = 1, 5 do
    rng()
  end
  return rng
end

function grammar.pick(rng, list) return list[1 + math.floor(#list * rng())] end

--- `spoil` is the chance that an argument, or a part of one, is junk.
function grammar.write(rng, template, spoil)
  local function keep_or_drop(optional) return rng() < 0.5 and optional:sub(2, -2):gsub("%b[]", keep_or_drop) or "" end
  return (
    template:gsub("%b[]", keep_or_drop):gsub("%$([%l_]+)(:?)", function(name, colon)
      local rule, is_value = assert(rules[name], name), not (" " .. FRAGMENTS .. " "):find(" " .. name .. " ")
      if rng() < spoil then
        if colon ~= "" and (name == "agent" or name == "anyone") then return "gone(1):" end
        if colon == "" and is_value then return grammar.pick(rng, JUNK) end
      end
      local text = type(rule) == "function" and rule(rng) or grammar.pick(rng, rule)
      return grammar.write(rng, text, colon ~= "" and 0 or name == "scene" and spoil / 30 or spoil) .. colon
    end)
  )
end

return grammar
