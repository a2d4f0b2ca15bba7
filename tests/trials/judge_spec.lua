local cases = require "tests.trials.cases"
local engines = require "tests.trials.engines"
local judge = require "tests.trials.judge"
local play = require "tests.trials.play"
local seeds = require "tests.lua.support.seeds"

-- An engine in which everyone heads straight for the middle of their goal, through walls and people.
-- `fault(x, y, step)` may then move them somewhere else.
local function ghosts(haste, fault)
  return function(trial)
    local step = 0
    local function position(agent)
      local dx, dy = agent.goal[1] + agent.goal[3] / 2 - agent.x, agent.goal[2] + agent.goal[4] / 2 - agent.y
      local share = math.min(1, haste * agent.speed * step / 30 / math.sqrt(dx * dx + dy * dy))
      local x, y = agent.x + dx * share, agent.y + dy * share
      if fault then return fault(x, y, step) end
      return x, y
    end
    return {
      advance = function(after_step)
        for _ = 1, 3 do
          step = step + 1
          after_step(1 / 30)
        end
      end,
      positions = function(xy)
        for i, agent in ipairs(trial.agents) do
          xy[2 * i - 2], xy[2 * i - 1] = position(agent)
        end
      end,
      remove = function() end,
      close = function() end,
    }
  end
end

local function shortfalls(engine, name)
  local trial = cases.all[name].build(seeds.vary(1))
  return judge.shortfalls(trial, play(engine, trial, { threads = 1, peer_hz = 30 }))
end

local function assert_short(figure, engine, name)
  local found = " " .. table.concat(shortfalls(engine, name), " ") .. " "
  assert.matches(" " .. figure .. " ", found)
end

describe("the judge", function()
  it(
    "passes a straight walk when nothing is in the way",
    function() assert.same({}, shortfalls(ghosts(1), "start-and-stop")) end
  )

  it(
    "fails people who walk through each other",
    function() assert.same({ "overlap" }, shortfalls(ghosts(1), "head-on")) end
  )

  it("fails people who walk through a wall", function()
    assert_short("crossings", ghosts(1), "hairpin")
    assert_short("wall", ghosts(1), "hairpin")
  end)

  it(
    "fails people who never set off",
    function() assert.same({ "arrived", "last", "spread" }, shortfalls(ghosts(0), "start-and-stop")) end
  )

  it("fails people who run", function() assert.same({ "overspeed" }, shortfalls(ghosts(2), "start-and-stop")) end)

  it(
    "fails a crowd that does not slow down as it thickens",
    function() assert_short("pace", ghosts(1), "density-3") end
  )

  it("fails people who dither", function()
    local dithering = ghosts(1, function(x, y, step) return x, y + 0.03 * (math.floor(step / 3) % 2) end)
    assert_short("reversals", dithering, "start-and-stop")
    assert_short("restless", dithering, "start-and-stop")
  end)

  it("fails a tremble too fast for its samples to show", function()
    local trembling = ghosts(1, function(x, y, step) return x, y + (step % 3 == 1 and 0.01 or 0) end)
    assert.same({ "shake" }, shortfalls(trembling, "start-and-stop"))
  end)

  it("fails a position that is no number", function()
    assert_short("crossings", ghosts(1, function(_, y) return 0 / 0, y end), "start-and-stop")
  end)

  it("drives the peers, and tells them apart", function()
    assert.same({}, shortfalls(engines.open "probe", "one-spot"))
    assert.are_not.same({}, shortfalls(engines.open "detour", "one-spot"))
  end)
end)
