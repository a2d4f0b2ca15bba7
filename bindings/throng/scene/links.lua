-- Links: stairs, lifts and jumps, as a scene declares them and as calls add, change and remove them.
local check = require "throng.checks.check"
local core = require "throng.ffi.core"
local defs = require "throng.ffi.defs"
local enums = require "throng.ffi.enums"
local errors = require "throng.checks.errors"
local events = require "throng.scripting.events"
local ffi = require "ffi"
local floors = require "throng.scene.floors"
local lib = require "throng.ffi.library"
local places = require "throng.scene.places"
local schema = require "throng.checks.schema"
local shapes = require "throng.scene.shapes"
local things = require "throng.scene.things"

local links = {}

---@alias throng.LinkType "stairs"|"ramp"|"escalator"|"lift"|"jump"|"ladder"|"portal"

--- An edge, `{ x, y, x2, y2 }`, for stairs, a ramp or an escalator; otherwise a point, `{ x, y }`.
---@class throng.LinkEnd: throng.OnFloor
---@field [integer] number

---@class throng.Link
---@field type? throng.LinkType
---@field from? throng.LinkEnd
---@field to? throng.LinkEnd
---@field shape? throng.Shapes a lift's car
---@field floors? string[]|false at which a lift stops; by default all that its middle is on
---@field capacity? integer|false of a lift; by default as many as fit
---@field speed? number of an escalator along its slope, or of a lift; 0.5 and 1.5 m/s
---@field duration? number seconds from point to point
---@field both_ways? boolean from point to point
---@field script? throng.Behavior|false likewise: it runs for each who crosses, and the crossing lasts until it ends
---@field cost? number a length that ways count on top of the time that it takes
---@field by? throng.Names only for those with one of these tags
---@field open? boolean

---@class throng.Scene
---@field links? table<string, throng.Link> ways between floors, by name

---@class throng.World
local World = core.World

local types = enums.new("link", "THRONG_LINK_", { "stairs", "ramp", "escalator", "lift", "jump", "ladder", "portal" })

local WALKED = { from = true, to = true }
local CROSSED = { from = true, to = true, duration = false, both_ways = false, script = false }

--- For each type, the keys that not all have: true for one that it needs.
local OWN_KEYS = {
  stairs = WALKED,
  ramp = WALKED,
  escalator = { from = true, to = true, speed = false },
  lift = { shape = true, floors = false, capacity = false, speed = false },
  jump = CROSSED,
  ladder = CROSSED,
  portal = CROSSED,
}
local UNSHARED = { "from", "to", "shape", "floors", "capacity", "speed", "duration", "both_ways", "script" }

local end_keys = places.add_floor_keys(schema.new())

---@param field string
---@return throng.Reader
local function end_reader(field)
  return function(def, value, path)
    local count = def.type < lib.THRONG_LINK_LIFT and 4 or 2
    if count == 2 and type(value) == "table" and value[1] == nil and value.x ~= nil then
      value = { value.x, value.y, floor = value.floor, z = value.z }
    end
    floors.read_placed(def[field], value, path, count, end_keys)
  end
end

local function names_or_all(value, path) return value and defs.names(value, path) or nil end

things.keys.link = schema
  .new()
  :field("type", types.value)
  :add("from", end_reader("from"))
  :add("to", end_reader("to"))
  :add("shape", shapes.write)
  :field("floors", names_or_all)
  :field("capacity", function(value, path) return value and check.integer(value, path, 1) or 0 end)
  :field("speed", check.positive)
  :field("duration", check.not_negative)
  :field("both_ways", check.boolean)
  :field("cost", check.not_negative)
  :field("by", names_or_all)
  :field("open", check.boolean)
  :require("type")

--- A key that would do nothing is a mistake, unless it says what is so anyway.
---@param entry throng.Link
---@param key string one that its type does not have
---@return boolean
local function is_harmless(entry, key)
  if key == "both_ways" and entry.both_ways ~= nil then return entry.both_ways == (entry.type ~= "escalator") end
  return not entry[key]
end

---@type throng.Reader
local function read(def, entry, path, world)
  local own = OWN_KEYS[entry.type]
  for _, key in ipairs(own and UNSHARED or {}) do
    if own[key] == nil and not is_harmless(entry, key) then
      errors.raise(errors.join(path, key), "a link of the type '%s' has no such key", entry.type)
    end
  end
  things.keys.link:read(def, entry, path, world)
  for _, key in ipairs(UNSHARED) do
    if own[key] and entry[key] == nil then errors.raise(errors.join(path, key), "is missing") end
  end
end

local listed, info = defs.output("ThrongLinkDef"), defs.output("ThrongLinkInfo")

--- C has them in order of name.
---@param world throng.World
---@param name string
---@return any? def a ThrongLinkDef, which lasts until the next look-up
local function find(world, name)
  local low, high = 0, lib.throng_world_link_count(world._handle) - 1
  while low <= high do
    local middle = math.floor((low + high) / 2)
    core.check(world, "", lib.throng_world_link_at(world._handle, middle, listed))
    local found = ffi.string(listed.name)
    if found == name then return listed end
    if found < name then
      low = middle + 1
    else
      high = middle - 1
    end
  end
end

things.add_sort("link", {
  read = read,
  find = find,
  remove = function(handle, name) return lib.throng_world_remove_link(handle, name) end,
  inherit = function(old, changes, state)
    old.open = state.open
    for _, key in ipairs(OWN_KEYS[changes.type] and changes.type ~= old.type and UNSHARED or {}) do
      if OWN_KEYS[changes.type][key] == nil then old[key] = nil end
    end
  end,
})

events.add("linking")
events.add("linked")

--- Adds it, changes the given keys of it, or with `false` removes it.
---@param name string
---@param link throng.Link|false
function World:link(name, link) things.set(self, "link", name, link) end

---@param def any a ThrongLinkEnd
---@param is_edge boolean
---@return throng.LinkEnd
local function end_entry(def, is_edge)
  local entry = is_edge and { def.x, def.y, def.x2, def.y2 } or { def.x, def.y }
  entry.floor = defs.read_name(def.floor.name)
  return entry
end

--- A link's def as a scene would write it, without any script.
---@param def any a ThrongLinkDef
---@return throng.Link
function links.entry(def)
  local entry = { type = types.names[def.type], cost = def.cost, open = def.open }
  entry.by = def.by ~= nil and defs.read_names(def.by) or nil
  if entry.type == "lift" then
    entry.shape, entry.floors = shapes.read_one_or_list(def), defs.read_names(def.floors)
  else
    local is_edge = def.type < lib.THRONG_LINK_LIFT
    entry.from, entry.to = end_entry(def.from, is_edge), end_entry(def.to, is_edge)
  end
  for _, key in ipairs { "capacity", "speed", "duration", "both_ways" } do
    if OWN_KEYS[entry.type][key] ~= nil then entry[key] = def[key] end
  end
  return entry
end

---@class throng.ListedLink: throng.Link
---@field name string
---@field riders integer of a lift, or of a link from point to point
---@field waiting integer likewise
---@field z number of a lift's car

--- The links in order of name, with their defaults worked out.
---@return throng.ListedLink[]
function World:links()
  local path = "world:links:"
  local handle, list = core.peek(self, path), {}
  for i = 1, lib.throng_world_link_count(handle) do
    core.check(self, path, lib.throng_world_link_at(handle, i - 1, listed))
    core.check(self, path, lib.throng_world_link_info(handle, listed.name, info))
    local link = links.entry(listed) --[[@as throng.ListedLink]]
    link.name = ffi.string(listed.name)
    link.riders, link.waiting, link.z = info.riders, info.waiting, info.z
    list[i], link.data = link, things.data(self, "link", link.name)
  end
  return list
end

function core.names_by_sort.link(world)
  local names = {}
  for i = 1, lib.throng_world_link_count(world._handle) do
    core.check(world, "", lib.throng_world_link_at(world._handle, i - 1, listed))
    names[i] = ffi.string(listed.name)
  end
  return names
end

return links
