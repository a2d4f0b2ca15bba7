-- A LÖVE frame with 50,000 people in view: what throng's Lua and C take of it before the draw call.
local games = require "tests.love.games"
local shell = require "tests.lua.support.shell"

local home = games.new("tests/love/frame.lua")
shell.run("cp tests/bench/scenes/city.lua %s", home .. "/game")
local output, code = games.play(home, "plain")
shell.clean()
io.write(output)
os.exit(code)
