-- Puts games together around the folder of `make love`, and runs them under LÖVE with no display and no way to the
-- checkout.
local seeds = require "tests.lua.support.seeds"
local shell = require "tests.lua.support.shell"

local games = {}

local FOLDER = (os.getenv "THRONG_BUILD" or "build") .. "/love/throng"

--- A folder that holds game/, in which `main` is main.lua and throng lies at `place`. `folder` is another throng.
function games.new(main, place, folder)
  local home = shell.folder() .. "/José's 游戏"
  local script = 'game=%s place=%s; mkdir -p "$game/$place" && cp -r %s/. "$game/$place" && '
    .. 'cp tests/love/harness.lua "$game/conf.lua" && cp %s "$game/main.lua"'
  shell.run(script, home .. "/game", place or "throng", folder or FOLDER, main)
  return home
end

--- A game of content/, with play_NAME.lua in place of its player. `folder` is another throng.
function games.example(name, folder)
  local home = games.new(("tests/love/play_%s.lua"):format(name), nil, folder)
  local script = 'game=%s; cp tests/love/playing.lua tests/love/siege_player.lua "$game" && cd content/%s && '
    .. 'cp main.lua "$game/game.lua" && cat conf.lua >>"$game/conf.lua" && '
    .. 'cp $(ls *.lua | grep -vx -e main.lua -e conf.lua) "$game"'
  shell.run(script, home .. "/game", name)
  return home
end

--- How a game is shipped, and the command that then starts it.
local FORMS = {
  plain = { "true", "love game" },
  windowed = { "true", "env -u SDL_VIDEODRIVER xvfb-run -a -s '-screen 0 1280x800x24 -noreset' love game" },
  zipped = { "cd game && zip -qr0 '../a game.love' . && rm -r ../game", "love 'a game.love'" },
  fused = {
    'cd game && zip -qr0 ../a.zip . && cd .. && cat "$(command -v love)" a.zip >fused && chmod +x fused '
      .. "&& rm -r game a.zip",
    "./fused",
  },
}

function games.ship(home, form) shell.run("cd %s && " .. FORMS[form][1], home) end

--- Returns what it printed, and its exit code.
function games.play(home, form, argument)
  local command = "cd %s && env -i PATH=/usr/bin:/bin HOME=%s SDL_VIDEODRIVER=offscreen GAME_SEED=%s timeout 250 "
  return shell.try(command .. FORMS[form][2] .. " %s", home, home, seeds.vary(1), argument or "")
end

return games
