-- `throng check`, from a shell.
local json = require "dkjson"
local seeds = require "tests.lua.support.seeds"
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

local PROGRAM = os.getenv("THRONG_PLAYER")
local WALLED_OFF = [[
  obstacles = { t.rect(10, 0, 1, 10) }, goals = { far = t.rect(16, 4, 2, 2) }, kinds = { [NAME] = {} },
  spawners = { few = { kind = NAME, at = t.rect(1, 1, 5, 8), count = 3, goal = "far" } },]]

local folder

local function read(name)
  local file = assert(io.open(folder .. "/" .. name, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

--- The body begins on line 3.
local function scene(body, name)
  local text = 'local t, NAME = require "throng", %q\nreturn { seed = %d, size = { 20, 10 },\n%s\n}'
  support.write(folder .. "/scene.lua", text:format(name or "guest", seeds.vary(0), body):gsub("\\\n", "\\n"))
end

local function check(arguments)
  local _, code = shell.try("cd %s && %s check " .. arguments .. " >out 2>err", folder, PROGRAM)
  return code, read("out"), read("err")
end

local function check_as_json(arguments)
  local code, out, err = check(arguments .. " --json")
  local report, rest = json.decode(out)
  assert.equal("\n", out:sub(rest))
  return code, report, out, err
end

describe("throng check", function()
  before_each(function() folder = shell.folder() end)
  after_each(shell.clean)

  it("passes a healthy scene in one line, with no bar in a pipe #threads", function()
    scene "spawners = { few = { at = t.rect(1, 1, 18, 8), count = 10 } }"
    assert.same({ 0, "scene.lua: passed (60 s at 2 times its crowd, up to 20 agents)\n", "" }, { check "scene.lua" })
    local _, report = check_as_json "scene.lua --load 3.5 --seconds 4 --threads 2"
    assert.same({ true, 35, 4, {} }, { report.ok, report.agents, report.seconds, report.findings })
  end)

  it("gives a finding its place, time, kind, number and setting", function()
    scene(WALLED_OFF)
    local code, out = check "scene.lua --seconds 3"
    assert.equal(1, code)
    support.contains(
      out,
      "1. unreachable goals at 17, 5, from 0",
      "6 agents (guest)",
      "'far'",
      "Try obstacles: ",
      "1 finding ("
    )
  end)

  it("keeps names as text, and standard output for JSON alone", function()
    local name = 'a"b\\\n\27[2J{kind}%s é\255\237\160\128'
    scene(WALLED_OFF .. "title = NAME, start = function() print(1) io.write(2) io.stdout:write(3) end", name)
    local code, report, out, err = check_as_json "scene.lua --seconds 3"
    assert.same({ 1, false, "1\n23" }, { code, report.ok, err })
    assert.equal('a"b\\\n\27[2J{kind}%s é' .. ("\239\191\189"):rep(4), report.findings[1].kind)
    support.write(folder .. "/report", out)
    shell.run("iconv -f UTF-8 -t UTF-16 %s", folder .. "/report")
    local _, text = check "scene.lua --seconds 3 --picture p.png"
    assert.is_nil(text:find("[\27\255]"))
  end)

  it("takes the seed, and puts the focus on the scene's player", function()
    scene [[player = { at = { 1, 1 } }, tiers = { promote = 4 },
      spawners = { few = { at = t.rect(12, 1, 7, 8), count = 5 } },
      timers = { look = { after = 2 } },
      on = { look = function(w) print(w:count { tier = "background" }, w:random()) end }]]
    local function printed(seed) return (select(2, check("scene.lua --seconds 3 --seed " .. seed)):match("[^\n]*")) end
    assert.matches("^10\t", printed(1))
    assert.equal(printed(1), printed(1))
    assert.not_equal(printed(1), printed(2))
  end)

  for what, body in pairs {
    ["a wrong key"] = "kinds = { guard = { sped = 1 } }",
    ["bad syntax"] = "kinds = = 1",
    ["an error in start"] = "start = function(world) world:spawn {} end",
    ["a late error in a script"] = "update = function(world) if world:time() > 20 then world.missing() end end",
  } do
    it("reports " .. what .. " with its file and line", function()
      scene(body)
      local code, report, _, err = check_as_json "scene.lua"
      assert.same({ 1, false, "scene.lua", 3 }, { code, report.ok, report.error.file, report.error.line })
      support.contains(err, "throng: scene.lua:3: ")
    end)
  end

  it("refuses a missing file and a player off the map, and only warns of a look that is not the player's", function()
    assert.equal(1, (check "absent.lua"))
    for key, case in pairs { look = { 0, "{ stalls = 3 }" }, player = { 1, "{ at = { 99, 99 } }" } } do
      scene(key .. " = " .. case[2])
      local code, _, err = check "scene.lua --seconds 1"
      assert.equal(case[1], code)
      support.contains(err, "scene.lua: " .. key)
    end
  end)

  it("ends with 2 on wrong usage", function()
    for _, arguments in ipairs {
      "",
      "a.lua --load 0",
      "a.lua --load nan",
      "a.lua --seconds x",
      "a.lua --picture",
      "a.lua --fast",
    } do
      assert.equal(2, (check(arguments)), arguments)
    end
  end)

  it("draws a picture that is taller for its findings, and keeps them if it cannot be written", function()
    local function height()
      assert.equal("\137PNG", read("p.png"):sub(1, 4))
      return read("p.png"):byte(23) * 256 + read("p.png"):byte(24)
    end
    scene "size = { 20, 1 }"
    assert.equal(0, (check "scene.lua --seconds 0 --picture p.png"))
    local bare = height()
    scene(WALLED_OFF:gsub("4, 2, 2", "0, 2, 1"):gsub("1, 1, 5, 8", "1, 0, 8, 1") .. "size = { 20, 1 }")
    assert.equal("p.png", select(2, check_as_json "scene.lua --seconds 3 --picture p.png").picture)
    assert.is_true(height() > bare)
    local code, out, err = check "scene.lua --seconds 3 --picture absent/p.png"
    assert.equal(1, code)
    support.contains(out, "unreachable goals")
    support.contains(err, "cannot write absent/p.png")
  end)

  it("shows a bar on a terminal, and wipes it", function()
    scene ""
    local screen =
      shell.run("cd %s && script -qec %s /dev/null </dev/null", folder, shell.quoted(PROGRAM) .. " check scene.lua")
    support.contains(screen, "\rChecking [###############...............]  50%", "100%")
    assert.matches("\r +\rscene.lua: passed", screen)
  end)

  it("ends at Ctrl-C, with no verdict and no picture", function()
    scene 'start = function() io.open("begun", "w"):close() end'
    local command = "exec " .. shell.quoted(PROGRAM) .. " check scene.lua --seconds 1e7 --picture p.png"
    local keys = "(until [ -e begun ]; do sleep 0.05; done; printf '\\003')"
    local screen, code = shell.try(
      "cd %s && " .. keys .. " | timeout 60 env --default-signal=INT script -qec %s /dev/null",
      folder,
      command
    )
    assert.equal(130, code)
    assert.is_nil(screen:find("passed") or screen:find("throng:") or io.open(folder .. "/p.png"))
  end)
end)
