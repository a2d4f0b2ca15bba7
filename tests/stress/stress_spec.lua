local calls = require "tests.stress.calls"
local meshes = require "tests.lua.meshes.meshes"
local round = require "tests.stress.round"
local seeds = require "tests.lua.support.seeds"
local throng = require "throng"

describe("random calls", function()
  it("take in every public function and method", function()
    local known, missing = {}, {}
    for _, call in ipairs(calls) do
      known[call.name] = true
    end
    local world = throng.world({ size = { 9, 9 } }, { threads = 1 })
    local agent, recorder = world:spawn { at = { 1, 1 } }, world:record()
    local recording = throng.recording((recorder:finish()))
    local classes = {
      throng = throng,
      world = getmetatable(world),
      agent = require("throng.ffi.objects").Agent,
      squad = getmetatable(world:squad { members = { agent } }),
      incident = getmetatable(world:scare(1, 1)),
      recorder = getmetatable(recorder),
      recording = getmetatable(recording),
      playback = getmetatable(world:play(recording)),
    }
    for owner, class in pairs(classes) do
      for name, value in pairs(class) do
        local is_public = type(value) == "function" and not name:find "^_"
        if is_public and not known[owner .. ":" .. name] then table.insert(missing, owner .. ":" .. name) end
      end
    end
    world:close()
    assert.same({}, missing)
  end)

  it("break no rule, and each is accepted at least once #threads", function()
    local tally, never_accepted = {}, {}
    for seed = 1, 8 do
      local plan = round.write(seeds.vary(seed), 500)
      local fault, failed_at = round.play(plan, tally)
      if fault then error(round.explain(plan, fault, failed_at, 20), 0) end
      never_accepted = {}
      for _, call in ipairs(calls) do
        local is_built = call.name ~= "throng:bake" or meshes.has_baker
        if is_built and not tally[call.name] then table.insert(never_accepted, call.template) end
      end
      if seed >= 3 and #never_accepted == 0 then break end
    end
    assert.same({}, never_accepted)
  end)
end)
