local seeds = require "tests.lua.support.seeds"
local throng = require "throng"

local MARKET, TICKS = "content/harbor.lua", 3000
local BACK_ENDS = { x64 = { "scalar", "sse2", "avx2", "avx512" }, arm64 = { "scalar", "neon" } }

local function market_hash(options)
  local world = throng.world(MARKET, seeds.options(MARKET, options))
  world:step(TICKS)
  local hash = world:hash()
  assert.is_true(world:count() > 300)
  world:close()
  return hash
end

local function processor_has(simd)
  local flag = ({ avx2 = " avx2", avx512 = " avx512vl" })[simd]
  if not flag then return true end
  for line in io.lines "/proc/cpuinfo" do
    if line:find(flag) then return true end
  end
  return false
end

describe("the market after 3,000 ticks", function()
  local expected
  setup(function() expected = market_hash { threads = 1 } end)

  for _, threads in ipairs { 2, 7 } do
    it(
      ("is the same on %d threads #threads"):format(threads),
      function() assert.equal(expected, market_hash { threads = threads }) end
    )
  end

  for _, simd in ipairs(BACK_ENDS[jit.arch] or { "scalar" }) do
    it("is the same on " .. simd, function()
      if not processor_has(simd) then return pending("this processor has no " .. simd) end
      assert.equal(expected, market_hash { threads = 1, simd = simd })
    end)
  end

  it("differs with the seed", function() assert.are_not.equal(expected, market_hash { threads = 1, seed = 12345 }) end)
end)
