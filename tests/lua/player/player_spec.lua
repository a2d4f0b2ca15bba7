-- The `throng` program: its command line, its pictures and its window.
local driver = require "tests.lua.player.driver"
local seeds = require "tests.lua.support.seeds"
local throng = require "throng"

local BUILD, PROGRAM, HARBOR = driver.BUILD, driver.PROGRAM, driver.HOME .. "/content/harbor.lua"
local quoted = require("tests.lua.support.shell").quoted
local picture, play, read, report_of = driver.picture, driver.play, driver.read, driver.report_of
local scene, shell = driver.scene, driver.shell

local function program(arguments) return shell(PROGRAM .. " " .. arguments) end

--- The scene as it opens, 400 by 200 pixels above the line of figures.
local function snapshot(more)
  report_of(
    program("run scene.lua --headless --seconds 0 --size 400x230 --screenshot shot.png --json " .. (more or ""))
  )
  return (picture("shot.png"))
end

local function is_red(red, green, blue) return red > 150 and green < 60 and blue < 60 end

describe("the player", function()
  before_each(driver.open)
  after_each(driver.close)

  describe("command line", function()
    it("explains itself", function()
      assert.matches("run", program("--help").out)
      assert.equal("throng " .. throng.version .. "\n", program("--version").out)
      local help = program("run --help")
      assert.equal(0, help.code)
      for _, option in ipairs { "headless", "seconds", "threads", "seed", "screenshot", "json" } do
        assert.matches("--" .. option, help.out, 1, true)
      end
    end)

    it("exits with 2 on wrong usage, and names the mistake", function()
      for arguments, cause in pairs {
        [""] = "command",
        ["rnu a.lua"] = "'run'",
        ["run"] = "scene",
        ["run a.lua b.lua"] = "too many",
        ["run a.lua --headles"] = "'--headless'",
        ["run a.lua --seconds"] = "--seconds",
        ["run a.lua --seconds=-1"] = "'-1'",
        ["run a.lua --seconds nan"] = "'nan'",
        ["run a.lua --threads 0"] = "--threads",
        ["run a.lua --seed 1.5"] = "'1.5'",
        ["run a.lua --size 10x10"] = "--size",
        ["run a.lua --view 1,2,0"] = "--view",
      } do
        local result = program(arguments)
        assert.same({ 2, "" }, { result.code, result.out }, arguments)
        assert.matches(cause, result.err, 1, true)
      end
    end)

    it("exits with 1 on a fault in the scene, and says where", function()
      for body, cause in pairs {
        ["size = { 9, 9 },,"] = "scene.lua:3",
        ["size = { 9, 9 }, obstacels = {}"] = "'obstacles'",
        ["size = { 9, 9 }, player = { at = { 50, 50 } }"] = "scene.lua: player",
        ["size = { 9, 9 }, update = function() error('out of fish') end"] = "scene.lua:3: out of fish",
        ["size = { 9, 9 }, look = { ground = 'cobles' }"] = "scene.lua: look.ground: no material is named 'cobles'",
        ["size = { 9, 9 }, look = { kinds = { cook = {} } }"] = "no kind is named 'cook'",
        ["size = {9,9}, look = {props = {{type = 'tree', shape = t.circle(1, 1, 1), while_open = 'x'}}}"] = "no door",
        ["size = { 9, 9 }, look = { props = { { type = 'tree' } } }"] = "look.props[1].shape",
        ["size = { 9, 9 }, look = { props = { { type = 'tree', shape = t.circle(1, 1, 1), color = -1 } } }"] = "got -1",
      } do
        scene(body)
        local result = program("run scene.lua --headless --json")
        assert.same({ 1, "" }, { result.code, result.out }, body)
        assert.matches(cause, result.err, 1, true)
      end
      local missing = program("run nowhere.lua --headless")
      assert.equal(1, missing.code)
      assert.matches("^throng: cannot read the scene: nowhere%.lua", missing.err)
    end)

    it("says so when the picture cannot be written", function()
      scene("size = { 9, 9 }")
      local result = program("run scene.lua --headless --size 160x160 --screenshot no/such/folder.png")
      assert.equal(1, result.code)
      assert.matches("cannot write no/such/folder.png", result.err, 1, true)
    end)

    it("keeps the scene's own words out of the JSON's way", function()
      scene([[size = { 9, 9 }, title = 'A "fair"\n\\ é', start = function() print("hello") io.write("there") end]])
      local result = program("run scene.lua --headless --json --seconds 1.5")
      local report = report_of(result)
      assert.same({ 'A "fair"\n\\ é', 45 }, { report.title, report.tick })
      assert.equal("hello\nthere", result.err)
    end)

    it("runs the same at any thread count, and differently for another seed #threads", function()
      local function run(more)
        return report_of(program("run " .. quoted(HARBOR) .. " --headless --json --seconds 2 " .. more))
      end
      local one, three = run("--threads 1"), run("--threads 3")
      assert.same({ 1, 3, one.hash }, { one.threads, three.threads, three.hash })
      assert.not_equal(one.hash, run("--threads 1 --seed 8").hash)
    end)

    it("writes a picture and says so when there is no display", function()
      scene("size = { 9, 9 }")
      for _, setting in ipairs { "", "SDL_VIDEODRIVER=dummy", "SDL_VIDEODRIVER=offscreen" } do
        os.remove(driver.folder .. "/scene-screenshot.png")
        local result = shell(("%s %s run scene.lua --json --size 320x200"):format(setting, PROGRAM))
        assert.is_true(report_of(result).headless)
        assert.matches("no display.*scene%-screenshot%.png", result.err)
        assert.same({ 320, 200 }, { select(2, picture("scene-screenshot.png")) })
      end
    end)

    it("finds its files beside itself, through a link and without THRONG_HOME", function()
      scene("size = { 9, 9 }")
      local copy = "mkdir -p home/build && cp %s %s home/build && ln -s home/build/throng link\n"
      assert.equal(0, shell(copy:format(PROGRAM, quoted(BUILD .. "/libthrong.so"))).code)
      local run = "env -u THRONG_HOME ./link run scene.lua --headless --json"
      assert.matches("set THRONG_HOME", shell(run).err)
      shell('cp -r "$THRONG_HOME/bindings" "$THRONG_HOME/scripts" home')
      assert.equal(300, report_of(shell(run)).tick)
    end)
  end)

  describe("picture", function()
    it("shows concave walls, lines and doors of a scene that has no look", function()
      scene [[size = { 20, 10 }, obstacles = {
        t.polygon { 1, 1, 1, 9, 9, 9, 9, 1, 7, 1, 7, 7, 3, 7, 3, 1 }, t.line { 11, 1, 11, 9, width = 1 },
        shut = t.rect(14, 1, 2, 2), open = { shape = t.rect(14, 6, 2, 2), open = true } }]]
      local pixel = snapshot()
      local ground, wall = { pixel(370, 90) }, { pixel(50, 110) }
      assert.not_same(ground, wall)
      assert.same(ground, { pixel(110, 70) })
      assert.same(wall, { pixel(220, 110) })
      for _, other in ipairs { ground, wall, { pixel(290, 130) } } do
        assert.not_same(other, { pixel(290, 30) })
      end
    end)

    it("is the same in any unit and wherever the level lies", function()
      local function pixels(meter, offset)
        local body =
          [[meter = M, bounds = t.rect(O, O, 20 * M, 10 * M), obstacles = { t.circle(O + 4 * M, O + 4 * M, M) },
          goals = { well = t.rect(O + 8 * M, O + M, 2 * M, 2 * M) }, player = { at = { O + 15 * M, O + 5 * M } },
          look = { ground = "cobbles" }]]
        scene((body:gsub("[MO]", { M = meter, O = offset })))
        local pixel, samples = snapshot(), {}
        for i = 0, 999 do
          samples[i + 1] = pixel(i % 40 * 10, math.floor(i / 40) * 8)
        end
        return samples
      end
      assert.same(pixels(1, 0), pixels(32, -4096))
    end)

    it("draws a person's shoulders across their heading, in their kind's colour", function()
      for _, case in ipairs { { heading = 0, x = 0, y = 1 }, { heading = math.pi / 2, x = 1, y = 0 } } do
        scene(
          ([[size = { 20, 10 }, kinds = { guard = {} },
          look = { kinds = { guard = { color = "#ff0000", hat = "none", carries = "none" } } },
          start = function(world) world:spawn { kind = "guard", at = { 7, 3 }, heading = %f } end]]):format(
            case.heading
          )
        )
        local pixel = snapshot("--view 7,3,2.5")
        assert.is_true(is_red(pixel(200 + 36 * case.x, 100 + 36 * case.y)))
        assert.is_true(is_red(pixel(200 - 36 * case.x, 100 - 36 * case.y)))
        assert.is_false(is_red(pixel(200 + 36 * case.y, 100 + 36 * case.x)))
        assert.is_false(is_red(pixel(200, 100)))
      end
    end)

    it("shows a prop only while its door is open or shut, in the door's place", function()
      for _, open in ipairs { true, false } do
        scene(([[size = { 20, 10 }, obstacles = { gate = t.rect(2, 2, 4, 4) },
          start = function(world) world:obstacle("gate", { open = %s }) end,
          look = { props = {
            { type = "surface", shape = t.rect(2, 2, 4, 4), color = 0xff0000, while_shut = "gate" },
            { type = "surface", shape = t.rect(12, 2, 4, 4), color = 0xff0000, while_open = "gate" },
          } }]]):format(open))
        local pixel = snapshot()
        assert.same({ not open, open }, { is_red(pixel(80, 80)), is_red(pixel(280, 80)) })
      end
    end)

    it("draws every prop, on every kind of shape", function()
      local types, shapes =
        {}, "{ t.rect(1, 1, 4, 2), t.circle(8, 3, 2), t.line { 12, 1, 15, 4, 12, 8 }, t.polygon { 3, 8, 4, 8, 5, 8 } }"
      for name in pairs(require("throng.player.props").by_name) do
        types[#types + 1] = ("{ type = %q, shape = %s, text = %s }"):format(
          name,
          shapes,
          name == "sign" and '"<&>"' or nil
        )
      end
      scene(
        ("size = { 20, 10 }, look = { ground = { color = 0xff0000 }, props = { %s } }"):format(table.concat(types, ","))
      )
      local pixel = snapshot()
      assert.is_false(is_red(pixel(60, 40)))
      assert.is_true(is_red(pixel(390, 10)))
    end)
  end)

  describe("window", function()
    it("walks the player with the keys, as far as a wall", function()
      local report =
        play("player = { at = { 5, 5 } }, obstacles = { t.rect(5.8, 0, 1, 10) }", "hold Right 20; hold w 12")
      assert.is_false(report.headless)
      assert.near(5.5, report.player.x, 0.06)
      assert.is_true(report.player.y < 4.8)
    end)

    it("zooms about the pointer, and pans by dragging", function()
      local zoomed = play("seed = 1", "xdotool click 4").view
      assert.near(16, zoomed.width, 0.01)
      assert.near(9, zoomed.x, 0.05)
      local dragged = play("seed = 1", "xdotool mousedown 1 mousemove_relative 40 20 mouseup 1").view
      assert.near(8, dragged.x, 0.05)
      assert.near(4, dragged.y, 0.05)
    end)

    it("hides the goals at a key, and shows the whole level again at another", function()
      local body = "goals = { well = t.rect(2, 2, 8, 6) }"
      assert.equal(20, play(body, "xdotool key equal equal g Home").view.width)
      local hidden, shown = picture("shot.png"), snapshot()
      assert.same({ hidden(310, 50) }, { hidden(70, 50) })
      assert.not_same({ shown(310, 50) }, { shown(70, 50) })
    end)

    it("reloads on save, and shows a broken save while the last scene plays on", function()
      local body = "obstacles = { t.rect(2, 4, 2, 2) }"
      local widen = "sed -i 's/size = { 20/size = { 40/' scene.lua; ticks 15; "
      local report = play(body, widen .. "sed -i 's/obstacles/obstacle/' scene.lua; ticks 15")
      assert.near(40, report.view.width, 0.01)
      assert.is_true(is_red(picture("shot.png")(398, 2)))
      assert.matches("scene.lua:3: obstacle: unknown key", read("err"), 1, true)
    end)

    it("fills a resized window, and follows a door that opens", function()
      local body = [[obstacles = { gate = t.rect(8, 3, 4, 4) }, timers = { opening = { after = 0.3 } },
        on = { opening = function(world) world:open("gate") end }]]
      local report = play(body, "xdotool windowsize --sync $window 600 330")
      local pixel, width, height = picture("shot.png")
      assert.same({ 600, 330 }, { width, height })
      assert.near(20, report.view.width, 0.01)
      assert.is_true(select(3, pixel(315, 165)) > 150)
    end)
  end)

  describe("harbour market", function()
    it("keeps 400 people coming and going, and the crowd out of the shops", function()
      local world, visits, left = throng.world(HARBOR, seeds.options(HARBOR, { threads = 1 })), {}, 0
      world:on("arrived", function(_, _, goal) visits[goal or "a point"] = true end)
      world:on("removed", function() left = left + 1 end)
      for _ = 1, 12 do
        world:step(300)
        assert.near(400, world:count() - world:count { kind = "gull" }, 10)
        assert.equal(4, world:count { within = { throng.rect(0, 0, 28, 5.3), throng.rect(39.5, 0, 20.5, 5.3) } })
      end
      assert.equal(13, #world:names("goal"))
      for _, name in ipairs(world:names("area")) do
        if name:match("%d$") then assert.is_true(visits[name], "nobody visited the stall " .. name) end
      end
      assert.is_true(visits.fish4 and visits.pies and visits.fountain)
      assert.is_true(left > 50)
      world:close()
    end)
  end)
end)
