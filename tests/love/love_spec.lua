-- The folder of `make love`, in games under real LÖVE.
local games = require "tests.love.games"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

local function add_files(home, files)
  for path, text in pairs(files) do
    shell.run("mkdir -p %s", home .. "/game/" .. (path:match("^.*/") or ""))
    support.write(home .. "/game/" .. path, text)
  end
end

local function played(home, form, argument)
  local output, code = games.play(home, form, argument)
  assert.equal(0, code, output)
  return output
end

describe("throng.love", function()
  it("loads without LÖVE, and says what it needs", function()
    local world = support.world { size = { 5, 5 } }
    finally(support.clean)
    support.refuses(function() require("throng.love").crowd(world) end, "needs love.graphics")
  end)
end)

describe("under LÖVE", function()
  if os.getenv "THRONG_SANITIZE" then return pending "a sanitized library needs a sanitized host" end
  after_each(shell.clean)

  for _, case in ipairs { { "plain", "throng" }, { "zipped", "lib/vendor/throng" }, { "fused", "lib/crowds" } } do
    it(("a %s game with the folder at %s passes its checks"):format(unpack(case)), function()
      local form, name = case[1], case[2]:gsub("/", ".")
      local home = games.new("tests/love/checks.lua", case[2])
      add_files(home, {
        ["levels/town.lua"] = ("assert(require '%s.tree' == require('throng').tree)\n"):format(name)
          .. "return { meter = 80, map = '../maps/./town.map', kinds = require 'kinds' }",
        ["levels/kinds.lua"] = "return { early = { speed = require 'common.pace' } }",
        ["common/pace.lua"] = "return 80",
        ["maps/town.map"] = "type octile\nheight 3\nwidth 3\nmap\n.@.\n...\n...\n",
      })
      games.ship(home, form)
      assert.matches("%d%d checks, 0 failed", played(home, form, name))
    end)
  end

  it("a zipped game takes the libraries from beside itself, and copies nothing", function()
    local home = games.new("tests/love/checks.lua")
    add_files(home, { ["main.lua"] = "print(require('throng').world { size = { 5, 5 } }) love.event.quit()" })
    shell.run("cd %s && mv game/throng/*.so* .", home)
    games.ship(home, "zipped")
    support.contains(played(home, "zipped"), "throng world")
    assert.equal("", shell.run("find %s -name throng-libraries", home))
  end)

  it("the piper can be won and lost, and plays the same zipped", function()
    local outputs = {}
    for _, form in ipairs { "plain", "zipped" } do
      local home = games.example("piper")
      games.ship(home, form)
      outputs[form] = played(home, form)
      assert.is_true(tonumber(shell.run("wc -c <%s", home .. "/piper.png")) > 100000, "the picture is too plain")
      shell.run("cp %s %s", home .. "/piper.png", os.getenv "THRONG_BUILD")
    end
    local score, caught = outputs.plain:match "score (%d+), caught (%d+), left 0, faults 0"
    assert.is_true(tonumber(score) > 50 and tonumber(caught) > 0, outputs.plain)
    support.contains(outputs.plain, "again: score 0, left 60")
    assert.equal(outputs.plain:match "hash %x+", outputs.zipped:match "hash %x+")
  end)

  it("the siege is fought and lost in a window, and ends at dawn", function()
    local home = games.example("siege")
    local output = played(home, "windowed", "12")
    for name, least in pairs { attackers = 20000, built = 10, slain = 50, staggering = 1, breached = 1, hurt = 5 } do
      assert.is_true(tonumber(output:match(name .. " (%d+)")) >= least, output)
    end
    assert.matches("health 100 at 12 s.*fallen at %d+ s, faults 0", output)
    support.contains(output, "again: slain 0, left 300", "at dawn: flee, faults 0")
    assert.is_true(tonumber(shell.run("wc -c <%s", home .. "/siege-12.png")) > 300000, "the picture is too plain")
    shell.run("cp %s %s/siege.png", home .. "/siege-12.png", os.getenv "THRONG_BUILD")
  end)

  it("the manual's examples draw a crowd", function()
    local examples = shell.run("cat docs/embedding.md"):gmatch "```lua\n(.-)```"
    local dressed, animated, among = examples(), examples(), examples()
    local scene, game = shell.run("cat docs/recipes/love.md"):match "```lua\n(.-)```.-```lua\n(.-)```"
    assert.is_true(select(2, game:gsub("[^\n]\n", "")) <= 10)
    local home = games.new("tests/love/manual.lua")
    add_files(home, {
      ["square.lua"] = scene,
      ["game.lua"] = game,
      ["dressed.lua"] = "local throng, world = ...\n"
        .. animated
        .. "throng.love.crowd(world, { atlas = atlas }):draw()\n"
        .. dressed
        .. "return crowd",
      ["among.lua"] = "local crowd, hero_image = ...\n" .. among,
    })
    support.contains(played(home, "plain"), "drew 100, then 100")
  end)
end)
