-- tests/run.sh, on small test files of its own.
local shell = require "tests.lua.support.shell"
local support = require "tests.lua.support"

local FILES = {
  ["inside_spec.lua"] = 'it("passes", function() end) it("reads", function() pending "no data here" end)',
  ["whole_spec.lua"] = 'it("passes", function() end) describe("maps", function() pending "no data here" end)',
  ["failing_spec.lua"] = 'it("passes", function() end) it("fails", function() error "wrong" end)',
  ["pairs_spec.lua"] = [[it("loops", function()
    local traces = 0
    local function loop() for _ in pairs { 1, 2, 3, 4, a = 1 } do end end
    jit.attach(function(what, _, start) if what == "stop" and start == loop then traces = traces + 1 end end, "trace")
    for _ = 1, 999 do loop() end
    assert.equal(0, traces)
  end)]],
  ["suite_test"] = "#!/bin/sh\necho 'Skipped: maps: no data here'\necho '100%: Checks: 1, Failures: 0, Errors: 0'\n",
}

describe("the test runner", function()
  after_each(support.clean)

  --- Returns its output and its exit code.
  local function run(name, list, settings)
    local folder = support.folder { [name] = FILES[name], list = list or "" }
    local command = "chmod +x %s && env -u THRONG_TEST_DATA -u ARGS -u TIMES SKIP_LIST=%s " .. (settings or "")
    local path = folder .. "/" .. name
    return shell.try(command .. " tests/run.sh %s", path, list and folder .. "/list" or "", path)
  end

  it("fails when a test does", function()
    local output, code = run "failing_spec.lua"
    assert.equal(1, code)
    support.contains(output, "1 passed, 1 failed\n")
  end)

  it("keeps the compiler off a spec's `pairs`", function()
    local output, code = run "pairs_spec.lua"
    assert.equal(0, code, output)
  end)

  for _, name in ipairs { "inside_spec.lua", "whole_spec.lua", "suite_test" } do
    local listed = name .. " no-data no data here\n"

    it("says what " .. name .. " skipped, and passes without a list or with one that allows it", function()
      for _, list in ipairs { false, listed } do
        local output, code = run(name, list)
        assert.equal(0, code, output)
        assert.matches("\nSkipped in " .. name .. ": %a+:? no data here\n1 passed, 0 failed, 1 skipped\n$", output)
      end
    end)

    it("fails the skip of " .. name .. " for another file, reason or condition", function()
      for _, case in ipairs {
        { "other_spec.lua no-data no data here\n" },
        { name .. " no-data another reason\n" },
        { name .. " unknown no data here\n" },
        { listed, "THRONG_TEST_DATA=data" },
      } do
        local output, code = run(name, unpack(case))
        assert.equal(1, code, output)
        support.contains(output, "does not allow this skip", "1 passed, 1 failed")
      end
    end)
  end
end)
