-- Roots in a snapshot: each by its name, with a digest that tells whether its code has changed.
local core = require "throng.ffi.core"
local fingerprints = require "throng.scripting.fingerprints"
local lib = require "throng.ffi.library"
local permanents = require "throng.save.permanents"
local roots = require "throng.scripting.roots"
local saved_values = require "throng.save.saved_values"
local scripts = require "throng.scripting.scripts"
local tree_edits = require "throng.scripting.tree_edits"

local saved_roots = {}

local expect = saved_values.expect

local LIBRARY, DECLARED, FROM_HOST, FROM_SCRIPT = 0, 1, 2, 3

-- What the host has given is kept for rolling back and for the last quicksaves, though nobody may be running it.
local KEPT_TICKS, KEPT_SAVES = 60 * lib.THRONG_TICKS_PER_SECOND, 4

---@class throng.World
---@field _saved_roots table<throng.Root, { tick: integer, save: integer }> the host's, with the last save that has each
---@field _save_count integer
---@field _restored_scenes throng.Root[] the past ones, whose code the last restore has given to scripts

---@class throng.Root
---@field outline? throng.Outline

table.insert(core.hooks.created, function(world)
  world._saved_roots, world._save_count, world._restored_scenes = {}, 0, {}
end)

--- Lets go of what only old saves have.
---@param world throng.World
function saved_roots.count_save(world)
  world._save_count = world._save_count + 1
  for root, last in pairs(world._saved_roots) do
    local is_recent = math.abs(world._tick - last.tick) <= KEPT_TICKS or world._save_count - last.save < KEPT_SAVES
    if not is_recent then world._saved_roots[root] = nil end
  end
end

--- A tree may have no code of its own, and is then told by its constants.
---@param root throng.Root
---@return string
local function digest_of(root) return fingerprints.digest(root.fingerprint, type(root.behavior) == "table") end

---@param root throng.Root
---@return throng.Outline?
local function outline_of(root)
  if type(root.behavior) == "table" and root.fingerprint and not root.outline then
    root.outline = tree_edits.outline(root.fingerprint)
  end
  return root.outline
end

---@param writer throng.Encoder
---@param root throng.Root
local function put_from_script(writer, root)
  local own = writer.root
  writer.root = root.giver
  saved_roots.put(writer, root.giver)
  writer:put(root.behavior)
  writer.root = own
  writer:put(scripts.restartable[root.behavior] or false)
end

--- Of a behaviour that a script gave, if its scene was loaded with it.
---@param root throng.Root
---@return throng.Fingerprint?
local function loaded_fingerprint(root)
  local giver = root.giver
  return giver and permanents.all(giver.scene or giver)[root.behavior]
end

--- One behaviour may have several roots, as scenes come and go, so the hash has its code and not who gave it. Only one
--- that a script made has variables of its own. The hash has the name of a declared one already.
---@param root throng.Root
---@return any
local function hashed_form(root)
  local loaded = loaded_fingerprint(root)
  if loaded and loaded.parts then return fingerprints.digest(loaded, type(root.behavior) == "table") end
  return root.giver and root.behavior or root.given and digest_of(root)
end

---@param writer throng.Encoder
---@param root throng.Root
function saved_roots.put(writer, root)
  local world, number = writer.world, writer.numbers[root]
  if writer.hashing then return writer:put(hashed_form(root)) end
  writer:number(number or 0)
  if number then return end
  local sort = root == permanents.library and LIBRARY
    or root.giver and FROM_SCRIPT
    or root.given and FROM_HOST
    or DECLARED
  writer:number(sort)
  if sort == FROM_SCRIPT then put_from_script(writer, root) end
  if sort == FROM_HOST then world._saved_roots[root] = { tick = world._tick, save = world._save_count } end
  local is_named = sort == DECLARED or sort == FROM_HOST
  local has_code = is_named or (root.fingerprint and loaded_fingerprint(root))
  writer:put(is_named and root.name)
  writer:put(has_code and digest_of(root) or false)
  writer:put(has_code and outline_of(root) or false)
  writer:remember(root)
end

--- What a snapshot's root is in this world.
---@class throng.SavedRoot
---@field root? throng.Root
---@field changed? boolean
---@field from_script? boolean
---@field outline? any of the tree as it was
---@field edit? throng.Edit

---@class throng.Decoder
---@field roots table<integer, throng.SavedRoot> by number
---@field past_scenes throng.Root[] those of them that are scenes which have been replaced
---@field given? { named: table<string, throng.Behavior>, taken: table<throng.Behavior, true>, alike?: table }

--- Those that the host has given this world, by digest; false where several have one.
---@param world throng.World
---@return table<string, throng.Root|false>
local function given_by_digest(world)
  local alike = {}
  for behavior in pairs(world._given_names) do
    local root = roots.give(world, behavior)
    alike[digest_of(root)] = alike[digest_of(root)] == nil and root
  end
  return alike
end

--- The very one, or else the one with the same code that this agent has, or else the only one with that code.
---@param reader throng.Decoder
---@param name string
---@param digest string
---@return throng.Root?
local function find_given(reader, name, digest)
  local world, given = reader.world, reader.given
  if not given then
    given = { named = {}, taken = {} }
    for behavior, known in pairs(world._given_names) do
      given.named[known] = behavior
    end
    reader.given = given
  end
  local function claim(root)
    if not (root and root.given and not root.giver) or given.taken[root.behavior] or digest_of(root) ~= digest then
      return nil
    end
    given.taken[root.behavior] = true
    return root
  end
  local assignment = reader.owner and world._assignments[reader.owner.id]
  local root = claim(given.named[name] and roots.give(world, given.named[name]))
    or claim(assignment and assignment.script and assignment.script.root)
  if root then return root end
  given.alike = given.alike or given_by_digest(world)
  return claim(given.alike[digest])
end
require("jit").off(find_given, true)

--- A script that a kind or a goal gives in place is renamed with it. It is the only one there with that code.
---@param world throng.World
---@param name string
---@param digest string
---@return throng.Root?
local function find_renamed(world, name, digest)
  local owners, found, count = name:match("^behaviors%.kinds%.") or name:match("^goals%."), nil, 0
  for other, root in pairs(owners and world._roots or {}) do
    if other:sub(1, #owners) == owners and digest_of(root) == digest then
      found, count = root, count + 1
    end
  end
  return count == 1 and found or nil
end

--- A script of a scene that has been replaced goes on with that scene's code, in the world that still has it.
---@param reader throng.Decoder
---@param name string
---@param digest string
---@return throng.Root?
local function find_declared(reader, name, digest)
  local world = reader.world
  local root = world._roots[name]
  if not root then return find_renamed(world, name, digest) end
  if name ~= roots.SCENE or digest_of(root) == digest then return root end
  for past in pairs(world._past_scenes) do
    if digest_of(past) == digest then
      table.insert(reader.past_scenes, past)
      return past
    end
  end
  return root
end

---@param reader throng.Decoder
---@return throng.Root?
local function get_from_script(reader)
  local giver, behavior, restartable = saved_roots.get(reader).root, reader:get(), reader:get()
  expect(type(behavior) == "function" or type(behavior) == "table", "a behaviour")
  if type(behavior) == "table" and not permanents.is_node(behavior) then table.insert(reader.trees, behavior) end
  if not giver or reader.incomplete[behavior] then return nil end
  if restartable and type(behavior) == "function" then scripts.restartable[behavior] = true end
  return { name = "", behavior = behavior, given = true, giver = giver.giver or giver }
end

---@param reader throng.Decoder
---@return throng.SavedRoot
function saved_roots.get(reader)
  local number = reader:count("a root")
  if number > 0 then
    expect(reader.roots[number], "a root")
    return reader.roots[number]
  end
  local sort, world, was_missing = reader:count("a root"), reader.world, reader.missing
  local root = sort == FROM_SCRIPT and get_from_script(reader) or sort == LIBRARY and permanents.library or nil
  local name, digest, outline = reader:get(), reader:get(), reader:get()
  if sort == DECLARED or sort == FROM_HOST then
    expect(type(name) == "string" and type(digest) == "string", "a root")
    root = sort == DECLARED and find_declared(reader, name, digest)
      or sort == FROM_HOST and find_given(reader, name, digest)
      or nil
  elseif root and root.giver and digest then
    expect(type(root.behavior) == "function" or scripts.is_tree(root.behavior), "a behaviour")
    root = roots.give(world, root.behavior, root.giver)
  elseif sort == FROM_SCRIPT and type(digest) == "string" then
    -- The scene that gave it is gone, but the host may have given this world the same code.
    root = find_given(reader, "", digest)
    if root then reader.missing = was_missing end
  end
  local saved = { root = root, changed = root and digest and digest_of(root) ~= digest, outline = outline }
  saved.from_script = sort == FROM_SCRIPT
  reader:remember(nil)
  reader.roots[reader.node_count] = saved
  return saved
end

---@param outline any
---@param depth integer
---@param seen table<any, true>
---@return boolean
local function is_outline(outline, depth, seen)
  if not saved_values.is_table(outline) or seen[outline] or depth > saved_values.MOST_LEVELS then return false end
  seen[outline] = true
  for i = 1, #outline do
    if not is_outline(outline[i], depth + 1, seen) then return false end
  end
  return outline.fingerprint == nil
end

--- How the tree that was saved became this world's. Call it once the reader has been drained.
---@param saved throng.SavedRoot
---@return throng.Edit?
function saved_roots.edit(saved)
  local new = saved.outline and saved.root and outline_of(saved.root)
  if new and not saved.edit then
    expect(is_outline(saved.outline, 1, {}), "a tree")
    saved.edit = tree_edits.compare(saved.outline, new)
  end
  return saved.edit
end

return saved_roots
