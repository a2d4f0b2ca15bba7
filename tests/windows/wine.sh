#!/bin/sh
# Runs tests/run.sh on a Windows build, under a wine of its own. `make test-windows` sets the paths.
# Takes the folder that scripts/mingw.sh has filled, and then the files.
set -eu

mingw=$1
shift
wine=/usr/lib/wine

export WINEPREFIX="$mingw/wine" WINEPATH="$mingw/bin" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
export LC_ALL=C.UTF-8 # in which wine spells the names of files
export SDL_RENDER_DRIVER=software # Direct3D on a machine without a GPU is slow, so only one test takes it
export LUA_PATH="${LUA_PATH%;;};/usr/share/lua/5.1/?.lua;/usr/share/lua/5.1/?/init.lua;$mingw/bin/lua/?.lua"
export LUA_CPATH="${LUA_CPATH%;;};$mingw/bin/?.dll"
export PATH="$THRONG_BUILD/bin:$PATH" EXE_RUNNER=$wine/wine64

TMPDIR=$(mktemp -d)
export TMPDIR
mkdir -p "$THRONG_BUILD/bin" "$WINEPREFIX"

# Wine has one desktop, so all windows open on one X server.
mkfifo "$TMPDIR/display"
Xvfb -displayfd 3 -screen 0 800x600x24 -noreset -nolisten tcp 3>"$TMPDIR/display" >/dev/null 2>&1 &
server=$!
trap '$wine/wineserver -k; kill $server; rm -rf "$TMPDIR"' EXIT
trap 'exit 1' INT TERM
read -r number <"$TMPDIR/display"
export DISPLAY=":$number"

# Scripts stand in for the programs that the specs start. Those that work a window take turns, since keys go to one.
stand_in() {
    printf '#!/bin/sh\nexport DISPLAY=%s\n%s "$@"\n' "$DISPLAY" "$2" >"$1"
    chmod +x "$1"
}
stand_in "$THRONG_BUILD/bin/luajit" "exec $EXE_RUNNER '$mingw/bin/luajit.exe'"
stand_in "$THRONG_BUILD/throng" "exec $EXE_RUNNER '$THRONG_BUILD/throng.exe'"
stand_in "$THRONG_BUILD/bin/xvfb-run" "shift 3 && exec flock --close '$TMPDIR/turn'"
mkdir -p "$THRONG_BUILD/lua" && cp -L /usr/share/lua/5.1/argparse.lua /usr/share/lua/5.1/dkjson.lua "$THRONG_BUILD/lua"

# Wine's own processes start now, or they would hold the first test's output open for as long as they live.
$wine/wineserver64 --persistent >/dev/null 2>&1 || true
$EXE_RUNNER wineboot >"$mingw/wine.log" 2>&1

tests/run.sh "$@"
