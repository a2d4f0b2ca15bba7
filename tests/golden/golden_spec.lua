local digest = require "tests.golden.digest"
local throng = require "throng"

local function back_ends()
  local found = {}
  for _, simd in ipairs { "scalar", "sse2", "avx2", "avx512", "neon" } do
    local made, world = pcall(throng.world, { size = { 1, 1 } }, { threads = 1, simd = simd })
    if made then
      world:close()
      found[#found + 1] = simd
    else
      assert(simd ~= "scalar" and world:find("this processor has no", 1, true), world)
    end
  end
  return found
end

local BACK_ENDS = back_ends()

for _, scene in ipairs(digest.SCENES) do
  describe("the golden scene " .. scene.name, function()
    for _, simd in ipairs(BACK_ENDS) do
      for _, threads in ipairs { 1, 3 } do
        local options = { simd = simd, threads = threads }
        -- The back ends share out their work alike, so ThreadSanitizer needs only the quickest.
        local tag = threads > 1 and simd == BACK_ENDS[#BACK_ENDS] and " #threads" or ""
        it(
          ("has its digests on %s with %d threads%s"):format(simd, threads, tag),
          function() assert.is_nil(digest.difference(scene, options)) end
        )
      end
    end
  end)
end

describe("the golden digests", function()
  it(
    "tell a run with another seed",
    function()
      assert.matches(
        "steering first differs by tick 100",
        digest.difference(digest.SCENES[4], { threads = 1, seed = 1 })
      )
    end
  )
end)
