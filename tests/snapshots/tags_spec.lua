-- One table both writes a tag and reads it, so a tag that is still written is still read.
local ffi = require "ffi"
local kept = require "tests.snapshots.kept"
local lib = require "throng.ffi.library"
local tampering = require "tests.snapshots.tampering"

local function lost_paths(name, old, new)
  local lost, written = {}, tampering.paths(tampering.section(new, name), name)
  for path in pairs(tampering.paths(tampering.section(old, name), name)) do
    if not written[path] then lost[#lost + 1] = path end
  end
  table.sort(lost)
  return lost
end

--- Through the C interface, which leaves the events that were not taken where they are.
local function saved_again(bytes)
  local world, out, size = ffi.new("ThrongWorld *[1]"), ffi.new("const void *[1]"), ffi.new("size_t[1]")
  assert(lib.throng_world_create(nil, world) == lib.THRONG_OK)
  -- Who is in which area is kept only for a listener, and only a world with a scene can be listened to.
  assert(lib.throng_world_restore(world[0], bytes, #bytes) == lib.THRONG_OK)
  assert(lib.throng_world_listen(world[0], lib.THRONG_EVENT_ENTERED, true) == lib.THRONG_OK)
  assert(lib.throng_world_restore(world[0], bytes, #bytes) == lib.THRONG_OK)
  assert(lib.throng_world_save(world[0], nil, 0, out, size) == lib.THRONG_OK)
  local again = ffi.string(out[0], size[0])
  lib.throng_world_destroy(world[0])
  return again
end

local function stamp_of(bytes) return tampering.section(bytes, "cache"):sub(1, 16) end

for _, path in ipairs(kept.list("tests/snapshots/version-2-*.snapshot")) do
  describe(path, function()
    local old, new
    lazy_setup(function()
      old = kept.read(path)
      new = saved_again(old)
    end)

    it("has no tag in its state that is no longer read", function()
      assert.same({}, lost_paths("world", old, new))
      assert.same({}, lost_paths("state", old, new), "keep a renamed member's tag with SAVED_AS")
    end)

    it("has its cache read whole, or skipped", function()
      local lost = stamp_of(old) == stamp_of(new) and lost_paths("cache", old, new) or {}
      assert.same({}, lost, "raise CACHE_REVISION")
    end)

    it("is found out when a tag is lost", function()
      local tag = tampering.tag("order.phase"):gsub("(..)(..)(..)(..)", "%4%3%2%1")
      local at = assert(new:find((tag:gsub("..", function(hex) return string.char(tonumber(hex, 16)) end)), 1, true))
      assert.equal(1, #lost_paths("state", old, new:sub(1, at - 1) .. "lost" .. new:sub(at + 4)))
    end)
  end)
end
