#!/bin/sh
# Cross-compiles those of the named libraries that are missing for Windows, from Debian's source packages:
#   scripts/mingw.sh TOOLS luajit libsdl2    fills bin, include, lib and licenses under TOOLS/mingw
# Name a library after those that it needs. LuaJIT is a DLL, and the rest of what the player needs is static.
set -eu

scripts=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1/mingw"
tools=$(cd "$1" && pwd)
prefix=$tools/mingw
shift

cross=x86_64-w64-mingw32
cc=$cross-gcc-posix
jobs=${JOBS:-$(nproc)}
unset MAKEFLAGS MFLAGS CC CFLAGS CPPFLAGS LDFLAGS # they are throng's

# Each build_ function runs in an empty folder, with the package's files in $source.

configure() {
    cmake "$source" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$cc -DCMAKE_RC_COMPILER=$cross-windres \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_INSTALL_PREFIX="$prefix" "$@"
}

# Takes the name of a static library, and then the compiler's arguments.
archive() {
    library=$prefix/lib/lib$1.a
    shift
    $cc -O2 -I"$prefix/include/SDL2" -I"$prefix/include/freetype2" -c "$@"
    rm -f "$library" && $cross-ar qcs "$library" ./*.o
}

# For pkg-config. Takes a name, and the linker's flags.
describe() {
    printf '%s\n' "Name: $1" "Description: $1" "Version: 0" "Cflags: -I$prefix/include" "Libs: -L$prefix/lib $2" \
        >"$prefix/lib/pkgconfig/$1.pc"
}

build_xxhash() { cp "$source/xxhash.h" "$prefix/include"; }

build_luajit() {
    cp -R "$source/src" "$source/dynasm" .
    make -C src -j"$jobs" HOST_CC=gcc CROSS=$cross- CC=gcc-posix CCDEBUG= TARGET_SYS=Windows TARGET_SHLDFLAGS=-static-libgcc
    cp src/luajit.exe src/lua51.dll "$prefix/bin"
    mkdir -p "$prefix/bin/lua" && cp -R src/jit "$prefix/bin/lua"
    cp src/lua.h src/lualib.h src/lauxlib.h src/luaconf.h src/luajit.h "$prefix/include"
    describe luajit "$prefix/bin/lua51.dll"
}

build_lua_filesystem() {
    $cc -O2 -shared -I"$prefix/include" "$source/src/lfs.c" "$prefix/bin/lua51.dll" -o "$prefix/bin/lfs.dll"
}

build_check() {
    configure -DBUILD_TESTING=OFF -DCMAKE_C_FLAGS_RELEASE=-O0
    make -j"$jobs" check
    cp src/libcheck.a "$prefix/lib"
    cp src/check.h check_stdint.h "$prefix/include"
    # Check has a clock_gettime of its own, which clashes with that of winpthreads.
    describe check '-static -lwinpthread -lcheck'
}

# Windows, input, timers, and drawing by Direct3D or in software. Its build would ask for a C++ compiler, and not use it.
build_libsdl2() {
    configure -DCMAKE_CXX_COMPILER=$cc -DCMAKE_CXX_COMPILER_WORKS=ON -DSDL_SHARED=OFF -DSDL_TEST=OFF -DSDL_CCACHE=OFF \
        -DSDL2_DISABLE_SDL2MAIN=ON -DSDL_AUDIO=OFF -DSDL_JOYSTICK=OFF -DSDL_HAPTIC=OFF -DSDL_HIDAPI=OFF -DSDL_POWER=OFF \
        -DSDL_SENSOR=OFF -DSDL_LOCALE=OFF -DSDL_MISC=OFF -DSDL_XINPUT=OFF -DSDL_WASAPI=OFF -DSDL_OPENGL=OFF \
        -DSDL_OPENGLES=OFF -DSDL_VULKAN=OFF -DSDL_OFFSCREEN=OFF
    make -j"$jobs" install
}

# It reads SVG, PNG and JPEG, and writes PNG, all with code of its own.
build_libsdl2_image() {
    archive SDL2_image -DLOAD_SVG -DLOAD_PNG -DLOAD_JPG -DUSE_STBIMAGE -DSDL_IMAGE_USE_COMMON_BACKEND \
        -DSDL_IMAGE_SAVE_JPG=0 "$source"/IMG*.c
    cp "$source/SDL_image.h" "$prefix/include/SDL2"
    describe SDL2_image '-lSDL2_image'
    # With this the specs read screenshots.
    printf '%s\n' EXPORTS IMG_Load SDL_FreeSurface >exports.def
    # shellcheck disable=SC2046 # one word per flag
    $cc -shared -s exports.def ./*.o $(PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" pkg-config --libs sdl2) \
        -o "$prefix/bin/SDL2_image.dll"
}

# TrueType and OpenType fonts, with hinting. docs/INSTALL.ANY in its source describes a build like this one.
build_freetype() {
    headers=$prefix/include/freetype2
    rm -rf "$headers" && cp -R "$source/include" "$headers"
    grep -E 'autofit|tt_driver|cff_driver|psaux|psnames|pshinter|sfnt|smooth' "$source/include/freetype/config/ftmodule.h" \
        >"$headers/freetype/config/ftmodule.h"
    sed -i -E '/^#define FT_CONFIG_OPTION_USE_(ZLIB|LZW)/d' "$headers/freetype/config/ftoption.h"
    set --
    for file in base/ftsystem base/ftinit base/ftdebug base/ftbase base/ftbitmap base/ftglyph base/ftstroke base/ftmm \
        autofit/autofit truetype/truetype cff/cff psaux/psaux psnames/psnames pshinter/pshinter sfnt/sfnt smooth/smooth; do
        set -- "$@" "$source/src/$file.c"
    done
    archive freetype -O1 -DFT2_BUILD_LIBRARY "$@"
}

build_libsdl2_ttf() {
    archive SDL2_ttf -O1 "$source/SDL_ttf.c"
    cp "$source/SDL_ttf.h" "$prefix/include/SDL2"
    describe SDL2_ttf '-lSDL2_ttf -lfreetype'
}

exec 8>"$prefix/.lock"
flock 8
"$scripts/setup.sh" gcc-mingw-w64-x86-64-posix cmake pkg-config
mkdir -p "$prefix/bin" "$prefix/include" "$prefix/lib/pkgconfig" "$prefix/licenses"

# The licence is copied last, and marks the package as built.
for package in "$@"; do
    [ ! -f "$prefix/licenses/$package.txt" ] || continue
    "$scripts/sources.sh" "$tools" "$package"
    echo "mingw: building $package; its log is $prefix/$package.log"
    source=$tools/src/$package work=$prefix/work
    rm -rf "$work" && mkdir "$work"
    (cd "$work" && "build_$(echo "$package" | tr - _)") >"$prefix/$package.log" 2>&1 &
    # In the background, because a subshell whose status is tested would go on after an error.
    wait $! || { tail -n 30 "$prefix/$package.log" >&2 && exit 1; }
    rm -rf "$work"
    cp "$source/debian/copyright" "$prefix/licenses/$package.txt"
done
