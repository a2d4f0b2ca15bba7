-- Past each limit comes a refusal that names it, in a process that has little memory and little time.
local excesses = require "tests.lua.excesses"
local scene_files = require "throng.scene_files"
local shell = require "tests.lua.shell"
local support = require "tests.lua.support"
local throng = require "throng"

-- A sanitizer reserves terabytes of addresses.
local CAPS = os.getenv "THRONG_SANITIZE" and "" or "ulimit -v 300000 && ulimit -t 10 && "

local function with_commas(number) return (tostring(number):reverse():gsub("(%d%d%d)", "%1,"):gsub(",$", ""):reverse()) end

describe("past the limit", function()
  local page = assert(scene_files.host.read "docs/limits.md")
  after_each(shell.clean)

  for index, excess in ipairs(excesses) do
    it(("of %s comes a refusal that names it"):format(excess.what), function()
      local code = ("require('tests.lua.excesses').try(%d, %q)"):format(index, shell.folder())
      local message = shell.run(CAPS .. "luajit -e %s", code)
      assert.matches("%f[%d]" .. excess.limit .. "%f[%D]", message)
      assert.matches("%f[%d]" .. with_commas(excess.limit) .. "%f[%D]", page)
    end)
  end
end)

describe("at the limit", function()
  after_each(support.clean)

  it("of points, an outline can be saved and recorded", function()
    local points = { 39, 30, 1, 30 }
    for i = 1, 100000 - 2 do
      points[2 * i + 3], points[2 * i + 4] = 1 + 38e-5 * i, 20 + i % 2 / 100
    end
    local world = support.world { size = { 40, 40 }, areas = { shore = throng.polygon(points) } }
    local recorder = world:record()
    assert(world:restore(world:save()))
    assert(throng.recording((recorder:finish())))
  end)
end)
