-- What the specs of mesh maps share.
local assert = require "luassert"
local native = require "throng.ffi.native"
local samples = require "tests.lua.maps.map_samples"

local meshes = {}

meshes.has_baker = native.open("libmeshbaker" .. native.EXTENSION, true) ~= nil

--- Takes busted's `describe`, `it` and `pending`, and gives a `describe` that is skipped without the baker.
function meshes.describer(describe, it, pending)
  return function(name, body)
    describe(name, meshes.has_baker and body or function()
      it("needs the baker", function() pending "libmeshbaker is not built" end)
    end)
  end
end

--- A world on the model, with these keys for its map and for the rest of its scene.
function meshes.world(model, map, keys)
  keys = keys or {}
  keys.map = map
  return samples.world("model.obj", model:obj(map and map.up), keys)
end

function meshes.point(p) return { p[1], p[2], z = p[3] } end

--- The length of the way between two points with their heights, or nil.
function meshes.way(world, from, to, options)
  local points, length = world:path(meshes.point(from), meshes.point(to), options)
  return points and length
end

--- Walks somebody from the one point to the other, and calls `watch(x, y, z)` on every tick.
function meshes.walk(world, from, to, watch)
  local length = assert(meshes.way(world, from, to), "there is no way")
  local walker = world:spawn { at = meshes.point(from), speed = 1.5 }
  walker:go(meshes.point(to))
  for _ = 1, 30 * (10 + length) do
    world:step()
    local x, y = walker:position()
    if watch then watch(x, y, walker:altitude()) end
    if walker:status() == "arrived" then break end
  end
  assert.equal("arrived", walker:status())
  assert.near(to[3], walker:altitude(), 0.3)
  walker:remove()
end

return meshes
