-- A few of the random tile levels. `make stuck` plays a thousand.
local building_trial = require "tests.stuck.building_trial"
local seeds = require "tests.lua.support.seeds"
local trial = require "tests.stuck.trial"

local LEVELS, BUILDINGS = 24, 12
local ONCE_WRONG = {
  [47] = "one who has found no way stands on another's point",
  [210] = "one of the background stands in the mouth of a corridor",
  [387] = "one who has found no way stands on another's point in a dead end",
  [441] = "one who has found no way is pushed into its goal",
}
local WITH_VARIANTS = {
  { "carts", 31, "a cart touches the corner that it has to round" },
  { "carts", 116, "a cart sets off along a wall that it touches" },
  { "passable", 12, "those who wait at a door fill a corridor, and more come" },
  { "passable", 17, "that door is round a corner" },
  { "passable", 85, "two are wedged at a bend, and the one behind is in its corner" },
  { "passable", 127, "somebody is bound for a point among those who wait" },
  { "partial", 1, "those who are cut off go as near as they can" },
}

describe("on a random tile level", function()
  for level = 1, LEVELS do
    local seed = seeds.vary(level)
    it("everybody arrives or is told that there is no way, with seed " .. seed, function()
      local fault = trial.play(seed)
      assert.is_nil(fault)
    end)
  end

  for _, case in ipairs(WITH_VARIANTS) do
    it("all ends well when " .. case[3], function()
      local fault = trial.play(case[2], case[1])
      assert.is_nil(fault)
    end)
  end

  for seed, words in pairs(ONCE_WRONG) do
    it("all ends well when " .. words, function()
      local fault = trial.play(seed)
      assert.is_nil(fault)
    end)
  end
end)

describe("in a random building", function()
  for building = 1, BUILDINGS do
    local seed = seeds.vary(building)
    it("everybody arrives, with seed " .. seed, function()
      local fault = building_trial.play(seed)
      assert.is_nil(fault)
    end)
  end

  it("nobody is held where their way touches the corner of a one-way area", function()
    for _, seed in ipairs { 43, 78, 120 } do
      assert.is_nil((building_trial.play(seed)))
    end
  end)
end)
