-- The player on a level with floors.
local driver = require "tests.lua.player.driver"

local report_of = driver.report_of

--- A blue gallery over the east half of a red ground, in a level of 20 by 10 m.
local HOUSE = [[
  floors = { gallery = { z = 3, shape = t.rect(10, 0, 10, 10) } },
  links = { stairs = { type = "stairs", from = { 5, 1, 5, 4 }, to = { 10, 1, 10, 4, floor = "gallery" } } },
  look = {
    ground = { material = "plain", color = 0xc80000 },
    floors = { gallery = { material = "plain", color = 0x0000c8 } },
    props = { { type = "surface", shape = t.rect(18, 8, 2, 2), color = 0x00c800, floor = "gallery" } },
  },
]]

local function run(arguments)
  return driver.shell(driver.PROGRAM .. " " .. arguments .. " --headless --size 400x230 --screenshot shot.png --json")
end

--- The picture at 20 pixels a metre, and the closing figures.
local function shot(more)
  local report = report_of(run("run scene.lua --seconds 0 " .. more))
  return driver.picture("shot.png"), report
end

local function share_of(pixel, red, green, blue)
  local count = 0
  for i = 0, 400 * 200 - 1, 7 do
    local r, g, b = pixel(i % 400, math.floor(i / 400))
    if r == red and g == green and b == blue then count = count + 1 end
  end
  return 7 * count / (400 * 200)
end

describe("the player, with floors,", function()
  before_each(driver.open)
  after_each(driver.close)

  it("walks the player upstairs and fires events, without a window", function()
    driver.scene(HOUSE .. [[size = { 20, 10 }, player = { at = { 1, 9 } },
      obstacles = { gate = { shape = t.rect(14, 0, 0.3, 10), floor = "gallery" } },
      areas = { porch = t.rect(1, 1, 2, 2), den = { shape = t.rect(17, 7, 2, 2), floor = "gallery" } },
      on = {
        entered = function(_, _, area) io.stderr:write(area, " ") end,
        password = function(world) world:open("gate") end,
      }]])
    local walk = driver.PROGRAM .. " run scene.lua --json --seconds 25 --walk porch --walk den"
    local result = driver.shell(walk .. " --walk 18,5,gallery --emit password@6")
    assert.same({ x = 18, y = 5, floor = "gallery" }, report_of(result).player)
    assert.equal("porch den ", result.err)
    assert.matches("has no way to 'den'", driver.shell(walk).err)
    assert.matches("'attic' is no goal or area", driver.shell(walk .. " --walk attic").err)
    assert.equal(2, driver.shell(walk .. " --emit password@soon").code)
  end)

  it("shows one floor with its people and props, and those below it dimmed", function()
    driver.scene(HOUSE .. [[size = { 20, 10 },
      start = function(world) world:spawn { at = { 15, 7, floor = "gallery" }, radius = 0.5 } end]])
    local ground, report = shot("")
    assert.same({ "ground", false }, { report.view.floor, report.view.angled })
    assert.same({ { 200, 0, 0 }, { 200, 0, 0 } }, { { ground(300, 140) }, { ground(380, 180) } })
    local gallery = shot("--floor gallery")
    assert.same({ { 0, 0, 200 }, { 0, 200, 0 } }, { { gallery(250, 140) }, { gallery(380, 180) } })
    assert.not_same({ 0, 0, 200 }, { gallery(300, 140) })
    assert.near(100, gallery(170, 170), 30)
    assert.same({ ground(150, 50) }, { gallery(150, 50) }, "the stairs show on both")
    local refused = run("run scene.lua --floor galery")
    assert.equal(1, refused.code)
    assert.matches("'gallery'", refused.err)
  end)

  it("shows them all from an angle, with little of any hidden", function()
    driver.scene(HOUSE .. "size = { 20, 10 }")
    local pixel, report = shot("--angled")
    assert.is_true(report.view.angled)
    assert.is_true(share_of(pixel, 0, 0, 200) > 0.08 and share_of(pixel, 200, 0, 0) > share_of(pixel, 0, 0, 200))
  end)

  it("shades uneven ground by height, and leaves its holes out", function()
    driver.scene [[size = { 20, 10 }, floors = { ground = {
      shape = { t.rect(0, 0, 20, 10), t.rect(12, 4, 2, 2) }, even_odd = true,
      heights = { x = 0, y = 0, cell = 10, columns = 2, rows = 1, values = { 0, 4 } } } }]]
    local pixel = shot("--floor ground")
    assert.is_true(pixel(380, 30) > pixel(20, 30) + 100)
    assert.same({ 0x20, 0x25, 0x2e }, { pixel(260, 100) })
  end)

  it("replays a floor at a time", function()
    driver.scene(HOUSE .. [[size = { 20, 10 },
      start = function(world) world:spawn { at = { 15, 7, floor = "gallery" }, radius = 0.5 } end]])
    report_of(run("run scene.lua --seconds 1 --record a.rec"))
    report_of(run("play a.rec"))
    assert.same({ 200, 0, 0 }, { driver.picture("shot.png")(300, 140) })
    assert.equal(0, report_of(run("play a.rec --floor gallery")).flyers)
    local pixel = driver.picture("shot.png")
    assert.same({ 0, 0, 200 }, { pixel(250, 140) })
    assert.not_same({ 0, 0, 200 }, { pixel(300, 140) })
  end)

  it("walks its figure up the stairs, and the view goes along", function()
    local script = "xdotool keydown Right; until grep -q gallery ticks; do ticks 1; done; xdotool keyup Right"
    local log = "world:surface(world:agent(world:instances()[0].id))"
    local report = driver.play(HOUSE .. "player = { at = { 4, 2.5 } }", script, { log = ("(%s)"):format(log) })
    assert.same({ "gallery", "gallery" }, { report.player.floor, report.view.floor })
  end)

  it("changes floor at a key, and picks and sends on the floor that shows", function()
    local body = [[start = function(world)
      world:spawn { at = { 15, 7 } }
      world.data.upstairs = world:spawn { at = { 15, 7, floor = "gallery" } }
    end]]
    local log = "world:survey({ world.data.upstairs.id })[0].target_floor"
    local script = "xdotool key q; ticks 6; click 600 280; ticks 3; click 60 280 3; ticks 3; xdotool key Escape 5"
    local report = driver.play(HOUSE .. body, script, { log = log, size = "800x430" })
    assert.matches("^1\n.*0\n$", driver.read("ticks"))
    assert.same({ "gallery", true }, { report.view.floor, report.view.angled })
  end)
end)
