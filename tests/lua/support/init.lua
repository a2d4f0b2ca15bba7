-- What the binding's specs share. Call it at the top of a spec: `local support = require "tests.lua.support"`.
local assert = require "luassert"
local seeds = require "tests.lua.support.seeds"
local throng = require "throng"

local support = {}

local worlds, folders = {}, {}

--- A world that `support.clean` closes, and whose seed THRONG_SEED shifts. One thread unless the options say otherwise.
function support.world(scene, options)
  options = seeds.options(scene, options)
  options.threads = options.threads or 1
  worlds[#worlds + 1] = throng.world(scene, options)
  return worlds[#worlds]
end

--- A 40 x 30 m square with a crate, a door, an area, three goals and two kinds. The given keys replace its own.
function support.square(keys)
  local scene = {
    size = { 40, 30 },
    seed = 1,
    obstacles = { throng.rect(18, 4, 2, 2), gate = throng.rect(30, 2, 0.2, 4) },
    areas = { lawn = throng.rect(5, 20, 10, 8) },
    goals = { west = throng.rect(0, 10, 1, 10), east = throng.rect(39, 10, 1, 10), fish = throng.rect(19, 14, 2, 2) },
    kinds = { shopper = { speed = { 1.1, 1.5 }, tags = { "civilian" } }, guard = { radius = 0.3, tags = "armed" } },
  }
  for key, value in pairs(keys or {}) do
    scene[key] = value
  end
  return scene
end

function support.write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

--- A new folder holding these files, by name. `support.clean` removes it.
function support.folder(files)
  local folder = os.tmpname()
  os.remove(folder)
  assert(require("lfs").mkdir(folder))
  folders[#folders + 1] = folder
  for name, text in pairs(files) do
    assert(throng.write_file(folder .. "/" .. name, text)) -- which takes UTF-8 on Windows too
  end
  return folder
end

--- For `after_each`.
function support.clean()
  local closing, removing = worlds, folders
  worlds, folders = {}, {}
  for _, folder in ipairs(removing) do
    for name in require("lfs").dir(folder) do
      if name:sub(1, 1) ~= "." then os.remove(folder .. "/" .. name) end
    end
    os.remove(folder)
  end
  for _, world in ipairs(closing) do
    world:close()
  end
end

function support.distance(agent, x, y)
  local agent_x, agent_y = agent:position()
  return math.sqrt((agent_x - x) ^ 2 + (agent_y - y) ^ 2)
end

function support.speed(agent)
  local vx, vy = agent:velocity()
  return math.sqrt(vx * vx + vy * vy)
end

function support.near(x, y, tolerance, actual_x, actual_y)
  assert.near(x, actual_x, tolerance)
  assert.near(y, actual_y, tolerance)
end

--- Steps until `done()` holds after a tick, and says whether it did within that many seconds.
function support.run_until(world, seconds, done)
  for _ = 1, seconds * 30 do
    world:step()
    if done() then return true end
  end
  return false
end

--- Steps until all have arrived, and says whether they did within that many seconds.
function support.all_arrive(world, seconds)
  return support.run_until(world, seconds, function() return world:count { status = "arrived" } == world:count() end)
end

--- A list that gains `{ values... }` for each event of that name.
function support.record(world, event, filter)
  local log = {}
  world:on(event, function(_, ...) log[#log + 1] = { ... } end, filter)
  return log
end

--- Steps `one` straight to the tick `last`. The other is saved at `saved_at`, runs so many ticks on, and is restored.
function support.alike_across_a_restore(one, other, saved_at, undone, last)
  one:step(last)
  other:step(saved_at)
  local saved = other:save()
  other:step(undone)
  assert(other:restore(saved))
  other:step(last - saved_at)
  assert.equal(one:hash(), other:hash())
end

function support.contains(text, ...)
  for _, part in ipairs { ... } do
    assert.is_truthy(text:find(part, 1, true), ("%q lacks %q"):format(text, part))
  end
end

--- Asserts that `action` raises an error at one of its own lines, with each of the given parts in its message.
function support.refuses(action, ...)
  local ok, message = pcall(action)
  assert.is_false(ok, "the call was accepted")
  local source = debug.getinfo(action, "S")
  local file, line = message:match("^(.-):(%d+): ")
  assert.equal(source.source:sub(2), file, message)
  assert.is_true(tonumber(line) >= source.linedefined and tonumber(line) <= source.lastlinedefined, message)
  support.contains(message, ...)
end

return support
