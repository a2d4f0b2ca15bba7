#!/bin/sh
# Runs tests/run.sh on a Windows build, under a wine of its own. `make test-windows` sets the paths.
# Takes the folder that scripts/mingw.sh has filled, and then the files.
set -eu

mingw=$1
shift
wine=/usr/lib/wine

export WINEPREFIX="$mingw/wine" WINEPATH="$mingw/bin" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
export LC_ALL=C.UTF-8 # in which wine spells the names of files
export LUA_PATH="${LUA_PATH%;;};/usr/share/lua/5.1/?.lua;/usr/share/lua/5.1/?/init.lua"
export LUA_CPATH="${LUA_CPATH%;;};$mingw/bin/?.dll"
export PATH="$THRONG_BUILD/bin:$PATH" EXE_RUNNER=$wine/wine64

# Scripts stand in for the programs that the specs start.
stand_in() {
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' $wine/wine64 "$2" >"$1"
    chmod +x "$1"
}
mkdir -p "$THRONG_BUILD/bin" "$WINEPREFIX"
stand_in "$THRONG_BUILD/bin/luajit" "$mingw/bin/luajit.exe"
stand_in "$THRONG_BUILD/throng" "$THRONG_BUILD/throng.exe"

TMPDIR=$(mktemp -d)
export TMPDIR
trap '$wine/wineserver -k; rm -rf "$TMPDIR"' EXIT
trap 'exit 1' INT TERM

# Wine's own processes start now, or they would hold the first test's output open for as long as they live.
$wine/wineserver64 --persistent >/dev/null 2>&1 || true
env -u DISPLAY -u WAYLAND_DISPLAY $wine/wine64 wineboot >"$mingw/wine.log" 2>&1

tests/run.sh "$@"
