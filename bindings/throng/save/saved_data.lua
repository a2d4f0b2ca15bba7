-- The plain data in a snapshot: the `data` of the world, its agents and its squads, its timers, and its things.
local core = require "throng.ffi.core"
local errors = require "throng.checks.errors"
local fingerprints = require "throng.scripting.fingerprints"
local objects = require "throng.ffi.objects"
local permanents = require "throng.save.permanents"
local roots = require "throng.scripting.roots"
local saved_things = require "throng.save.saved_things"
local saved_values = require "throng.save.saved_values"
local scene_timers = require "throng.scene.timers"
local squads = require "throng.agents.squads"
local tasks = require "throng.scripting.tasks"

local saved_data = {}

local expect, is_table = saved_values.expect, saved_values.is_table

table.insert(core.hooks.created, function(world) world._saved_squads = setmetatable({}, { __mode = "v" }) end)

---@param writer throng.Encoder
---@return table<number, throng.Agent>
local function agents_with_data(writer)
  local agents = {}
  for id, agent in pairs(writer.world._held) do
    if writer:has_data(agent) then agents[id] = agent end
  end
  return agents
end

--- Whether a table of the scene's was loaded without functions, and so may be part of the data.
---@param fingerprint? throng.Fingerprint
---@return boolean
local function is_plain(fingerprint)
  if not (fingerprint and fingerprint.parts and is_table(fingerprint.value)) then return false end
  for _, part in pairs(fingerprint.parts) do
    if type(part) == "table" and type(part.value) == "function" then return false end
  end
  return true
end

--- Says which of the tables the scene was loaded with, so that its code and the data go on sharing them.
---@param writer throng.Encoder
local function put_shared_tables(writer)
  local scene = writer.world._roots[roots.SCENE]
  local loaded, shared = permanents.all(scene), {}
  for i = 1, #writer.queue do
    local node = writer.queue[i]
    local fingerprint = loaded[node]
    if is_plain(fingerprint) then
      shared[#shared + 1] = { node, fingerprints.digest(fingerprint, true), unpack(permanents.path(scene, node) or {}) }
    end
  end
  writer:put(shared)
  writer:drain()
end

--- Raises, with its path, at whatever cannot be saved.
---@param writer throng.Encoder
---@return table things
function saved_data.put(writer)
  local world = writer.world
  local root, labels = { data = world.data, agents = agents_with_data(writer), squads = world._squads, timers = {} }, {}
  for id, squad in pairs(world._squads) do
    world._saved_squads[id] = squad
  end
  for _, timer in ipairs(world._timers) do
    root.timers[timer.name] = { ticks = timer.ticks, fired = timer.fired, after = timer.after, every = timer.every }
  end
  root.things, labels[root] = saved_things.save(world, labels, writer.hashing), "world"
  writer:put(root)
  writer:drain()
  if writer.refusal and not writer.hashing then
    local message = "%s: %s cannot be saved, only plain values, tables, agents and squads"
    errors.raise("world:save:", message, writer:refused_path(labels), writer.refusal.what)
  end
  writer.refusal = nil
  if not writer.hashing then put_shared_tables(writer) end
  return root.things
end

---@class throng.SavedData
---@field root table
---@field decoded throng.Decoded
---@field count integer how many of its queue are plain data
---@field kept table<table, table> the tables that stay the same ones, by those that were read for them

--- A `data` table stays the same table, since scripts keep it in their variables. So does one of the scene's own.
---@param world throng.World
---@param saved throng.SavedData
---@param shared any
local function find_kept(world, saved, shared)
  local kept, taken, decoded = saved.kept, {}, saved.decoded
  local function keep(old, fresh)
    if not (is_table(old) and is_table(fresh)) or kept[fresh] or taken[old] then return end
    kept[fresh], taken[old] = old, true
  end
  expect(tasks.is_list(shared, "table"), "the list of the scene's tables")
  for _, entry in ipairs(shared) do
    expect(#entry < 1000, "a path")
    local value, fingerprint = permanents.find(world._roots[roots.SCENE], { unpack(entry, 3) })
    if fingerprint and is_plain(fingerprint) and fingerprints.digest(fingerprint, true) == entry[2] then
      keep(value, entry[1])
    end
  end
  keep(world.data, saved.root.data)
  for i = 1, saved.count do
    local node = decoded.queue[i]
    if getmetatable(node) then keep(rawget(node, "data"), decoded.data[node]) end
  end
end
require("jit").off(find_kept, true)

--- Raises unless `restore` can take it.
---@param world throng.World
---@param decoded throng.Decoded
---@param shared? any
---@return throng.SavedData
function saved_data.check(world, decoded, shared)
  local root = decoded.queue[1]
  expect(is_table(root) and is_table(root.squads) and is_table(root.timers), "the list of squads or of timers")
  for id, squad in pairs(root.squads) do
    expect(squads.is_squad(squad) and squad.id == id, "a squad")
  end
  for _, timer in pairs(root.timers) do
    expect(is_table(timer) and tasks.is_count(timer.ticks), "a timer")
  end
  saved_things.check(root.things)
  local saved = { root = root, decoded = decoded, count = #decoded.queue, kept = {} }
  find_kept(world, saved, shared or {})
  return saved
end

--- From here on the reader gives the tables that are kept in place of those that were read for them.
---@param reader throng.Decoder
---@return throng.SavedData
function saved_data.get(reader)
  reader:get()
  reader:drain()
  local shared = reader:get()
  reader:drain()
  local saved = saved_data.check(reader.world, reader, shared or false)
  for number = 1, reader.node_count do
    reader.nodes[number] = saved.kept[reader.nodes[number]] or reader.nodes[number]
  end
  return saved
end

--- Fills tables that scripts may be holding with what was read, and has the rest refer to them.
---@param saved throng.SavedData
local function fill_kept(saved)
  local decoded, kept = saved.decoded, saved.kept
  for i = 1, saved.count do
    local node, moved = decoded.queue[i], nil
    for key, value in next, getmetatable(node) == nil and node or {} do
      if kept[value] then node[key] = kept[value] end
      if kept[key] then moved = { key, moved } end
    end
    while moved do
      node[kept[moved[1]]], node[moved[1]], moved = node[moved[1]], nil, moved[2]
    end
  end
  for fresh, old in next, kept do
    for key in next, old do
      old[key] = nil
    end
    for key, value in next, fresh do
      old[key] = value
    end
  end
  for owner, data in next, decoded.data do
    decoded.data[owner] = kept[data] or data
  end
end

---@param world throng.World
---@param saved throng.SavedData
function saved_data.restore(world, saved)
  local root, decoded = saved.root, saved.decoded
  scene_timers.take_over(world._timers, root.timers)
  fill_kept(saved)
  world.data, world._squads = root.data, root.squads
  for _, agent in pairs(world._agents) do
    rawset(agent, "data", nil)
  end
  for owner, data in pairs(decoded.data) do
    rawset(owner, "data", data)
    if objects.is_agent(owner) then objects.hold(owner) end
  end
  for id, agent in pairs(world._held) do
    if not agent:alive() then objects.release(world, id) end
  end
end

return saved_data
