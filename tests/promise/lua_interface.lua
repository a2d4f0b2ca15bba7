-- The facts of the Lua interface: modules, methods, the tables that calls return, events, and the keys of lua_keys.lua.
local lua_keys = require "tests.promise.lua_keys"

local declarations = require "throng.ffi.declarations"
local throng = require "throng"

local lua_interface = {}

local rect = throng.rect

--- Those that a program may require.
local MODULES = [[
  throng throng.checker throng.follower throng.formations throng.love throng.overlays throng.people throng.presets
  throng.samples throng.tree
]]

local sources = {}

--- Whether the comment above a function says `@private` or `@package`.
local function is_private(method)
  local info = debug.getinfo(method, "S")
  local path = info.source:sub(2)
  if not sources[path] then
    sources[path] = {}
    for line in io.lines(path) do
      table.insert(sources[path], line)
    end
  end
  for number = info.linedefined - 1, 1, -1 do
    local line = sources[path][number]
    if line:find "^%-%-%-@private" or line:find "^%-%-%-@package" then return true end
    if not line:find "^%-%-" then break end
  end
  return false
end

local function is_public(name, value)
  return type(name) == "string" and not name:find "^_" and not (type(value) == "function" and is_private(value))
end

local function upvalue(holder, wanted)
  for index = 1, debug.getinfo(holder, "u").nups do
    local name, value = debug.getupvalue(holder, index)
    if name == wanted then return value end
  end
end

local function add_members(add, prefix, members)
  for name, value in pairs(members) do
    if is_public(name, value) then add(("%s%s: %s"):format(prefix, name, type(value))) end
  end
end

local function add_methods(add, owner, class)
  for name, method in pairs(class) do
    if is_public(name, method) then add(("method %s:%s"):format(owner, name)) end
  end
end

local function add_objects(add)
  local world = throng.world({
    map = "tests/maps/shop.tmx",
    obstacles = { first = { shape = rect(-9, -9, 1, 1), data = {} } },
    kinds = { one = {} },
    spawners = { street = false, few = { kind = "one", at = "baker", count = 1 } },
    behaviors = { listen = throng.tree.await("bell", { timeout = 9 }) },
  }, { threads = 1 })
  local agent = world:spawn { at = "baker", data = {}, behavior = "listen", steering = { wander = 1 } }
  local walker = world:spawn { at = "baker", goal = "urn", routine = { visit = "urn" } }
  local squad = world:squad { members = { world:spawn { at = "baker" } } }
  local recorder = world:record { notes = "none" }
  world:step(3)
  local recorded = recorder:info()
  local recording = throng.recording((recorder:finish()))
  local playback = world:play(recording)

  add_methods(add, "agent", require("throng.ffi.objects").Agent)
  add_methods(add, "crowd", upvalue(throng.love.crowd, "Crowd"))
  add_methods(add, "follower", getmetatable(throng.follower.number(0)))
  add_methods(add, "recorder", getmetatable(recorder))
  add_methods(add, "incident", getmetatable(world:scare "baker"))
  add_members(add, "field agent.", agent)
  for name, object in pairs { world = world, squad = squad, recording = recording, playback = playback } do
    add_methods(add, name, getmetatable(object))
    add_members(add, "field " .. name .. ".", object)
  end

  local walled_in = { size = { 9, 9 }, obstacles = { rect(4, 0, 1, 9) }, goals = { far = rect(7, 4, 1, 1) } }
  walled_in.kinds, walled_in.spawners = { one = {} }, { few = { kind = "one", at = { 1, 1 }, count = 1, goal = "far" } }
  local report = require("throng.checker").run(walled_in, { seconds = 2, threads = 1 })
  local tower = throng.world({
    size = { 30, 10 },
    floors = { top = { z = 3, heights = { x = 0, y = 0, cell = 30, columns = 1, rows = 1, values = { 0 } } } },
    areas = { belt = { shape = rect(1, 7, 9, 2), direction = { 1, 0 }, carry = { 1, 0 } } },
    links = {
      lift = { type = "lift", shape = rect(20, 2, 2, 2), by = "staff", data = {} },
      drop = { type = "jump", from = { 5, 5, floor = "top" }, to = { 6, 5 } },
    },
  }, { threads = 1 })
  local results = {
    ["world:floors()[]"] = tower:floors(),
    ["world:links()[]"] = tower:links(),
    ["world:stats()"] = { world:stats() },
    ["world:spawner_info()"] = { world:spawner_info "few" },
    ["world:obstacles()[]"] = world:obstacles(),
    ["world:areas()[]"] = { tower:areas()[1], unpack(world:areas()) },
    ["world:goals()[]"] = world:goals(),
    ["world:map()"] = { world:map() },
    ["world:map().objects[]"] = world:map().objects,
    ["agent:order()"] = { walker:order() },
    ["agent:script()"] = { agent:script() },
    ["agent:script().nodes[]"] = agent:script().nodes,
    ["agent:forces().*"] = { agent:forces().wander },
    ["recorder:info()"] = { recorded },
    ["throng.overlays.legend()[]"] = throng.overlays.legend "forces",
    ["checker.run()"] = { report },
    ["checker.run().findings[]"] = report.findings,
  }
  for name, samples in pairs(results) do
    for _, sample in ipairs(samples) do
      add_members(add, "field " .. name .. ".", sample)
    end
  end
  world:close()
  tower:close()
end

--- Plays a scene in which everything happens, and notes what each event's handler is given.
local function add_events(add)
  local world = throng.world({
    size = { 60, 10 },
    obstacles = { rect(50, 0, 1, 10), rect(20, 0.7, 10, 1), rect(20, 0, 0.2, 1) },
    areas = { mat = rect(0, 4, 2, 2) },
    goals = { well = { shape = rect(6, 4, 1, 1), capacity = 1, duration = 3 }, beyond = rect(55, 4, 1, 1) },
    districts = { yard = rect(40, 0, 5, 5) },
  }, { threads = 1 })
  local names = { "reloaded", "restored", "restarted" }
  for name in declarations.text:gmatch "THRONG_EVENT_([%w_]+)," do
    names[#names + 1] = name:lower()
  end
  local heard = {}
  for _, name in ipairs(names) do
    world:on(name, function(_, ...)
      local values = { "world" }
      for _, value in ipairs { ... } do
        values[#values + 1] = type(value) == "table" and tostring(value):match "^%a+" or type(value)
      end
      heard[name] = heard[name] or table.concat(values, ", ")
    end)
  end

  local patient = world:spawn { at = { 1, 5 }, routine = { steps = "well" } }
  world:spawn { at = { 1, 8 }, patience = 0.5, routine = { steps = "well" } }
  world:spawn { at = { 45, 8 }, goal = "beyond" }
  world:spawn { at = { 22, 0.35 }, goal = "well" }
  world:body { at = { 23, 0.35 }, radius = 1 }
  world:obstacle("light", { shape = rect(34, 6, 3, 3), passable = true })
  world:spawn { at = { 38, 8 }, goal = { 35, 8 } }
  world:step(30 * 15)
  world:link("vault", { type = "jump", from = { 48, 2 }, to = { 53, 2 }, duration = 0.2, by = "thief" })
  world:spawn { at = { 47.5, 2 }, goal = "beyond", tags = "thief" }
  world:step(60)
  world:scare(45, 7)
  world:step(30)
  patient:pin()
  world:step()
  patient:release()
  world:step(30)
  patient:remove()
  world:unload "yard"
  world:load "yard"
  local scene = world:scene()
  scene.behaviors = { idle = function(agent) agent:wait(9) end }
  assert(world:reload())
  world:spawn { at = { 3, 2 }, behavior = "idle" }
  scene.behaviors = { idle = function(agent) agent:wait(8) end }
  assert(world:reload())
  assert(world:restore(world:save()))
  world:close()
  for _, name in ipairs(names) do
    assert(heard[name], ("the scene in tests/promise/lua_interface.lua sets off no '%s' event"):format(name))
    add(("event %s(%s)"):format(name, heard[name]))
  end
end

function lua_interface.facts()
  local facts, seen = {}, {}
  local function add(fact)
    facts[#facts + 1] = not seen[fact] and fact or nil
    seen[fact] = true
  end
  for name in MODULES:gmatch "%S+" do
    add_members(add, "member " .. name .. ".", require(name))
  end
  add_members(add, "member throng.scene_files.host.", require("throng.scene_files").host)
  add_objects(add)
  add_events(add)
  lua_keys.survey(add)
  table.sort(facts)
  return facts
end

return lua_interface
