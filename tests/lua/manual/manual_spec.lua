-- Runs every example of the manual. A new one needs no test of its own: a scene is played, some keys of a scene are put
-- into one, and anything else runs beside the `world`, `agent` and other names of `example_globals`.
local lfs = require "lfs"
local look = require "throng.player.look"
local manual = require "tests.lua.support.manual"
local scene_files = require "throng.scene_files"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"
local throng = require "throng"

local HOME, BUILD = lfs.currentdir(), os.getenv "THRONG_BUILD"
local rect = throng.rect

--- The pages whose first Lua examples need a setting of their own: how many, and the spec that runs them.
local ELSEWHERE = {
  ["docs/check.md"] = { 1, "check_findings_spec" },
  ["docs/embedding.md"] = { 3, "love_spec" },
  ["docs/overlays.md"] = { math.huge, "overlays_spec" },
  ["docs/recipes/love.md"] = { 2, "love_spec" },
  ["docs/tutorial.md"] = { math.huge, "tutorial_spec" },
  ["docs/validation.md"] = { 1, "validation_spec" },
}

--- Added to an example that only defines something, by its page.
local SEQUELS = {
  ["docs/follower.md"] = "local x, _, loudness = frame(3, agent) assert(x > 9 and loudness == 1)",
}

--- A folder like the one that the manual's reader works in.
local function reader_folder()
  local folder = support.folder {
    ["square.lua"] = manual.opening("README.md"),
    ["market.lua"] = manual.opening("docs/scenes.md"),
    ["first.c"] = manual.examples("docs/c-api.md", "c")[1].code,
  }
  shell.run("cp tests/maps/*.t[ms]x tests/maps/*.tx content/maps/keep.obj %s", folder)
  for name, target in pairs { build = BUILD, content = HOME .. "/content", runtime = HOME .. "/runtime" } do
    assert(lfs.link(target, folder .. "/" .. name, true))
  end
  return folder
end

--- The scene that a few keys are put into.
local function base_scene()
  return support.square {
    size = { 60, 40 },
    areas = { quay = rect(0, 32, 60, 6) },
    kinds = { shopper = { tags = "civilian" }, guard = {}, docker = {} },
  }
end

--- The globals of an example. Reading any other is an error.
local function example_globals()
  local world = support.world(base_scene())
  local globals = {
    throng = throng,
    bt = throng.tree,
    rect = rect,
    circle = throng.circle,
    line = throng.line,
    world = world,
    agent = world:spawn { at = { 10, 10 }, kind = "shopper" },
    witness = world:spawn { at = { 12, 10 }, kind = "shopper" },
    draw = function() end,
  }
  return setmetatable(globals, {
    __index = function(_, name) return _G[name] or error("the example needs a global '" .. name .. "'", 2) end,
  })
end

--- Whatever is no key of a scene is a goal.
local function scene_around(keys)
  local scene = base_scene()
  for key, value in pairs(keys) do
    if not require("throng.scene.scenes").keys.readers[key] then
      scene.goals[key] = value
    elseif type(scene[key]) == "table" and key ~= "size" then
      for name, thing in pairs(value) do
        scene[key][name] = thing
      end
    else
      scene[key] = value
    end
  end
  return scene
end

--- With somebody of each kind, and a visitor for each goal, so that the scene's scripts run too.
local function play(scene)
  local world = support.world(scene)
  look.read(world, "the example")
  for _, kind in ipairs(world:names "kind") do
    world:spawn { at = rect(world:bounds()), kind = kind }
  end
  for _, goal in ipairs(world:names "goal") do
    world:spawn { at = goal, routine = { steps = goal } }
  end
  world:step(30 * 10)
  return world
end

local function run_lua(example, globals)
  local name = "=" .. example.place
  local keys = load("return {" .. example.code .. "}", name, "t", globals)
  if keys and example.code:find "^[%w_]+ = {" then return play(scene_around(keys())) end
  local result = assert(load(example.code .. (SEQUELS[example.page] or ""), name, "t", globals))()
  if type(result) == "table" and not getmetatable(result) then return play(result) end
  globals.world:step(30)
  return globals.world
end

describe("the manual's Lua", function()
  local read = scene_files.host.read
  after_each(function()
    scene_files.host.read = read
    lfs.chdir(HOME)
    support.clean()
  end)

  for _, page in ipairs(manual.pages) do
    local skipped, spec = unpack(ELSEWHERE[page.path] or { 0 })
    if spec then
      it(
        "in " .. page.path .. " is left to a spec that reads it",
        function() support.contains(shell.run("find tests -name %s.lua -exec cat {} +", spec), page.path) end
      )
    end
    for number, example in ipairs(manual.examples(page.path, "lua")) do
      if number > skipped then
        it("runs at " .. example.place, function()
          assert(lfs.chdir(reader_folder()))
          assert.same({}, run_lua(example, example_globals()):faults())
        end)
      end
    end
  end

  local function first_example(path, globals)
    return assert(load(manual.opening(path), "=" .. path, "t", setmetatable(globals, { __index = _G })))
  end

  it("has a scene that fills up, and empties at closing time", function()
    local world = support.world(first_example("docs/scenes.md", {})())
    world:step(30 * 10)
    assert.equal(100, world:count { kind = "shopper" })
    world:emit("closing")
    assert.is_true(support.run_until(world, 120, function() return world:count() == 0 end))
  end)

  it("in the README keeps a square full", function()
    local world = support.world(first_example("README.md", {})())
    local departures = support.record(world, "removed")
    world:step(30 * 120)
    assert.is_true(#departures > 33 and world:count() > 93)
  end)

  it("has a game loop that draws people until they have all crossed", function()
    local drawn, farthest = 0, 0
    local function draw(x)
      drawn, farthest = drawn + 1, math.max(farthest, x)
      assert(drawn < 50 * 60 * 60, "some are still there after a minute")
    end
    first_example("docs/lua-api.md", { draw = draw })()
    assert.is_true(farthest > 29)
  end)
end)

--- Runs commands in that folder, with no display. What is linked with a sanitized library needs the sanitizer too.
local function run_shell(folder, commands)
  local sanitizer = os.getenv "THRONG_SANITIZE"
  local flags = "-Wall -Wextra -Werror" .. (sanitizer and " -fsanitize=" .. sanitizer or "")
  local setting = ('unset DISPLAY WAYLAND_DISPLAY; PATH=$PWD/build:$PATH; cc() { command cc %s "$@"; }\n'):format(flags)
  return shell.run("cd %s && sh -ec %s", folder, setting .. commands)
end

describe("the manual's C", function()
  after_each(support.clean)

  -- A fragment goes at the end of the first program, where it has a `world` with people in it.
  local first = manual.examples("docs/c-api.md", "c")[1].code
  local before, after = first:match "^(.*\n)(    throng_world_destroy%(world%);\n    return 0;.*)"
  local DRAW = "static void draw(float x, float y, float heading, float phase) { (void)(x + y + heading + phase); }\n"

  for _, page in ipairs(manual.pages) do
    for _, example in ipairs(manual.examples(page.path, "c")) do
      it("runs at " .. example.place, function()
        local folder, code = reader_folder(), example.code
        if not code:find "int main" then
          code = (code:find "draw%(" and DRAW or "") .. before .. "{\n" .. code .. "}\n" .. after
        end
        support.write(folder .. "/example.c", code)
        run_shell(folder, 'cc example.c -Iruntime/include -Lbuild -lthrong -Wl,-rpath,"$PWD/build" && ./a.out')
      end)
    end
  end
end)

describe("the manual's commands", function()
  after_each(support.clean)

  --- `make` is too slow to run here, and references_spec checks its targets. `make test-packages` covers installs.
  local function is_slow(line) return line:find "%f[%w]make " or line:find "pkg%-config" or line:find "luarocks" end

  for _, page in ipairs(manual.pages) do
    for _, example in ipairs(manual.examples(page.path, "sh")) do
      local commands = example.code:gsub("[^\n]*\n", function(line) return is_slow(line) and "" or nil end)
      if commands ~= "" then
        it("run at " .. example.place, function()
          local output = run_shell(reader_folder(), commands)
          support.contains(output, commands:match "# prints: ([^\n]+)" or "")
        end)
      end
    end
  end

  it("are all marked as such, and no example is in another language", function()
    local known = { lua = true, c = true, cmake = true, sh = true, text = true, [""] = true }
    for _, page in ipairs(manual.pages) do
      for _, block in ipairs(page.blocks) do
        assert.is_true(known[block.language] or false, block.place)
        local first = block.code:match "^%S*"
        local is_code = first == "make" or first == "local" or first == "return" or first:find "throng$"
        assert.is_falsy(is_code and (block.language == "" or block.language == "text"), block.place)
      end
    end
  end)
end)
