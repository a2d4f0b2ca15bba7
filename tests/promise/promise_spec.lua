-- A program that works with one release works with every later one. tests/promise keeps the facts that it rests on.
local lua_interface = require "tests.promise.lua_interface" -- first, to see throng being loaded

local baseline = require "tests.promise.baseline"
local c_interface = require "tests.promise.c_interface"
local command_line = require "tests.promise.command_line"
local ffi = require "ffi"
local support = require "tests.lua.support"

local BREAK, ADDITION = "This breaks programs", "Run `make promise`"

local function complaint(name, facts) return baseline.complaint(baseline.read(baseline.path(name)), facts) end

local function holds(name, facts)
  local message = complaint(name, facts)
  if message then error(message, 0) end
end

local function replaced(text, old, new)
  local first, last = text:find(old, 1, true)
  assert(first, "nothing to replace: " .. old)
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

describe("the C interface", function()
  if not ffi.abi "64bit" then return pending "its layouts are kept for 64-bit systems" end
  local header, exported = c_interface.header(), c_interface.exported()
  local version = header:match "THRONG_ABI_VERSION = %d+"
  local next_header = replaced(header, version, version .. " + 1")

  it("is as it was promised", function() holds("c_interface", c_interface.facts()) end)

  it("can grow in every struct but the plain values, and two records that are full", function()
    local fixed = {}
    for _, struct in ipairs(c_interface.structs(header)) do
      local first, last = struct.fields[1], struct.fields[#struct.fields]
      local is_sized = first.name == "size" and first.type == "uint32_t"
      if not (is_sized or last.name == "reserved") then fixed[#fixed + 1] = struct.name end
      for _, field in ipairs(struct.fields) do
        assert.is_nil(field.type:find "Def$", struct.name .. " holds a def, which could then not grow")
      end
    end
    assert.equal(
      "ThrongRange ThrongShape ThrongPlace ThrongFloorRef ThrongTrait ThrongColumn ThrongLinkEnd ThrongSlot "
        .. "ThrongColumnAmount ThrongEvent ThrongInstance ThrongFile",
      table.concat(fixed, " ")
    )
  end)

  -- What is done to the header, the verdict, and the fact that it names.
  local CHANGES = {
    { "a parameter's type", "*world, int32_t ticks", "*world, int64_t ticks", BREAK, "throng_world_step" },
    { "two parameters swapped", "double dx, double dy", "double dy, double dx", BREAK, "throng_body_slide" },
    { "a result's type", "int64_t throng_world_tick", "int32_t throng_world_tick", BREAK, "throng_world_tick" },
    { "a typedef", "int32_t ThrongSquadId", "uint32_t ThrongSquadId", BREAK, "typedef int32_t ThrongSquadId" },
    { "a field renamed", "bool sort_y;", "bool sorted;", BREAK, "ThrongViewDef.sort_y" },
    { "a field's type", "uint64_t seed;", "double seed;", BREAK, "ThrongWorldDef.seed" },
    { "a field in the middle", "uint64_t seed;", "double extra; uint64_t seed;", BREAK, "ThrongWorldDef.seed" },
    { "a field in padding", "} ThrongLinkDef;", "bool extra; } ThrongLinkDef;", BREAK, "ThrongLinkDef.extra" },
    { "a record that grows", "} ThrongInstance;", "double extra; } ThrongInstance;", BREAK, "struct ThrongInstance" },
    { "an enum renumbered", "THRONG_TIER_AUTO,", "THRONG_TIER_AUTO, THRONG_TIER_X,", BREAK, "THRONG_TIER_HERO" },
    { "a limit lowered", "THRONG_MAX_SQUAD = ", "THRONG_MAX_SQUAD = -1 + ", BREAK, "THRONG_MAX_SQUAD" },
    { "a buffer's length", "THRONG_MAX_GROUP = ", "THRONG_MAX_GROUP = 1 + ", BREAK, "THRONG_MAX_GROUP" },
    { "a limit raised", "THRONG_MAX_SQUAD = ", "THRONG_MAX_SQUAD = 1 + ", ADDITION, "THRONG_MAX_SQUAD" },
    { "a def that grows", "} ThrongAreaDef;", "double extra; } ThrongAreaDef;", ADDITION, "ThrongAreaDef.extra" },
    { "an enum that grows", "THRONG_THING_COUNT", "THRONG_THING_X, THRONG_THING_COUNT", ADDITION, "THRONG_THING_X" },
    { "reserved room used", "uint64_t reserved[2];", "double extra; uint64_t reserved;", ADDITION, ".extra" },
  }
  for _, change in ipairs(CHANGES) do
    local name, old, new, verdict, fact = unpack(change)
    it("notices " .. name, function()
      local facts = c_interface.facts(replaced(next_header, old, new), exported)
      support.contains(complaint("c_interface", facts), verdict, fact)
    end)
  end

  it("notices a symbol that is no longer exported", function()
    local fewer = setmetatable({ throng_world_calm = false }, { __index = exported })
    support.contains(complaint("c_interface", c_interface.facts(header, fewer)), BREAK, "throng_world_calm")
  end)

  it("notices an addition under the same ABI version", function()
    local facts = c_interface.facts(replaced(header, "} ThrongAreaDef;", "double extra; } ThrongAreaDef;"), exported)
    support.contains(complaint("c_interface", facts), BREAK, "THRONG_ABI_VERSION has not grown")
  end)
end)

describe("the Lua interface", function()
  local throng = require "throng"
  local World = require("throng.ffi.core").World

  it("is as it was promised", function() holds("lua_interface", lua_interface.facts()) end)

  local player_keys = require("throng.scene.scenes").player_keys.order
  local stats, emit = World.stats, require("throng.scripting.events").emit
  local function stats_without_bytes(world)
    local all = stats(world)
    all.bytes = nil
    return all
  end
  local function emit_more(world, name, ...) return emit(world, name, "more", ...) end

  -- What is set in which table, the verdict, and the fact that it names.
  local CHANGES = {
    { "a function removed", throng, "polygon", nil, BREAK, "member throng.polygon" },
    { "a method removed", World, "calm", nil, BREAK, "method world:calm" },
    { "a field removed", World, "stats", stats_without_bytes, BREAK, "world:stats().bytes" },
    { "a scene key renamed", player_keys, 1, "spot", BREAK, "key scene.player: at" },
    { "an event's values", require "throng.scripting.events", "emit", emit_more, BREAK, "event reloaded(" },
    { "a new method", World, "dance", stats, ADDITION, "method world:dance" },
    { "a new scene key", player_keys, #player_keys + 1, "hat", ADDITION, "key scene.player: hat" },
  }
  for _, change in ipairs(CHANGES) do
    local name, holder, key, value, verdict, fact = unpack(change, 1, 6)
    it("notices " .. name, function()
      local before = holder[key]
      finally(function() holder[key] = before end)
      holder[key] = value
      support.contains(complaint("lua_interface", lua_interface.facts()), verdict, fact)
    end)
  end
end)

describe("the command line", function()
  local outputs = command_line.outputs()

  it("is as it was promised", function() holds("command_line", command_line.facts(outputs)) end)

  local CHANGES = {
    { "a verb removed", "\n   new ", "\n       ", BREAK, "throng new" },
    { "a flag renamed", "   --loop ", "   --again ", BREAK, "throng play --loop" },
    { "a flag that comes to need a value", "   --loop  ", "   --loop N", BREAK, "throng play --loop" },
    { "a key of JSON renamed", '"hash"', '"digest"', BREAK, "JSON of run.hash" },
    { "a new flag", "   --loop ", "   --again\n   --loop ", ADDITION, "throng play --again" },
  }
  for _, change in ipairs(CHANGES) do
    local name, old, new, verdict, fact = unpack(change)
    it("notices " .. name, function()
      local changed = {}
      for words, output in pairs(outputs) do
        changed[words] = output:find(old, 1, true) and replaced(output, old, new) or output
      end
      support.contains(complaint("command_line", command_line.facts(changed)), verdict, fact)
    end)
  end
end)

describe("`make promise`", function()
  after_each(support.clean)

  it("only adds lines, and none after a break", function()
    local path = support.folder { ["kept.txt"] = "one\nlimit: at least 5\n" } .. "/kept.txt"
    assert.equal(2, baseline.add(path, { "two", "limit: at least 6", "one" }))
    local kept = { "one", "limit: at least 5", "two", "limit: at least 6" }
    assert.same(kept, baseline.read(path))
    assert.is_nil(baseline.add(path, { "one", "two", "three", "limit: at least 5" }))
    assert.is_nil(baseline.add(path, { "one", "three", "limit: at least 6" }))
    assert.same(kept, baseline.read(path))
  end)
end)
