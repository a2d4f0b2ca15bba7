-- A tree that is edited while it runs, or between a save and its restore.
local bt = require "throng.tree"
local support = require "tests.lua.support"

local function say(word)
  return function(_, world) table.insert(world.data, word .. world:tick()) end
end

local function seq(...) return bt.sequence { ... } end
local function wait() return bt.wait(1) end

-- Each is edited at tick 10: the old tree, the new one, what is said, and what a reload says if that differs.
local EDITS = {
  ["gains a last step"] = { seq(say "a", wait(), say "b"), seq(say "a", wait(), say "b", say "c"), "a1 b31 c31" },
  ["gains a first step"] = { seq(say "a", wait(), say "b"), seq(say "x", say "a", wait(), say "b"), "a1 b31" },
  ["gains a twin of the step in hand"] = {
    seq(say "a", wait(), say "b", wait(), say "c"),
    seq(say "x", wait(), say "a", wait(), say "b", wait(), say "c"),
    "a1 b31 c61",
  },
  ["gains a step deep down"] = {
    bt.loop { seq(say "a", bt.try(seq(say "b", wait()))), times = 1 },
    bt.loop { seq(say "a", bt.try(seq(say "b", wait(), say "c"))), times = 1 },
    "a1 b1 c31",
  },
  ["gains a branch"] = {
    bt.parallel { say "a", seq(wait(), say "b") },
    bt.parallel { say "x", say "a", seq(wait(), say "b") },
    "a1 x11 b31",
  },
  ["is put inside a new node"] = { seq(say "a", wait()), seq(bt.timeout(5, seq(say "a", wait())), say "b"), "a1 b31" },
  ["loses the step in hand"] = { seq(say "a", wait(), say "b"), seq(say "a", say "b"), "a1 b11" },
  ["loses a finished step"] = { seq(say "a", say "b", wait(), say "c"), seq(say "b", wait(), say "c"), "a1 b1 c31" },
  ["has a later step edited"] = {
    seq(say "a", wait(), say "b"),
    seq(say "a", wait(), say "c"),
    "a1 c31",
    "a1 restarted a11 c41",
  },
  ["had ended, and gains a last step"] = { seq(say "a", say "b"), seq(say "a", say "b", say "c"), "a1 b1 c11" },
  ["has the step in hand edited"] = {
    seq(say "a", wait(), say "b"),
    seq(say "a", bt.wait(0.1), say "b"),
    "a1 b31",
    "a1 restarted a11 b14",
  },
  ["has a finished step edited"] = {
    seq(say "a", wait(), say "b"),
    seq(say "x", wait(), say "b"),
    "a1 b31",
    "a1 restarted x11 b41",
  },
  ["has finished nothing yet"] = { wait(), seq(say "a", wait(), say "b"), "restarted a11 b41" },
}

local function scene(tree)
  local on = { restarted = function(world) table.insert(world.data, "restarted") end }
  return { size = { 10, 10 }, behaviors = { errand = tree }, on = on }
end

describe("a tree that", function()
  after_each(support.clean)

  for name, edit in pairs(EDITS) do
    it(name .. " goes on as it should", function()
      local world, loaded = support.world(scene(edit[1])), support.world(scene(edit[2]))
      world:spawn { at = { 5, 5 }, behavior = "errand" }
      world:step(10)
      assert(loaded:restore(world:save()))
      assert(world:apply(scene(edit[2])))
      world:step(60)
      loaded:step(60)
      assert.same({ edit[3], edit[4] or edit[3] }, { table.concat(loaded.data, " "), table.concat(world.data, " ") })
    end)
  end
end)
