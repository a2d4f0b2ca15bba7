#!/bin/sh
# Installs the linters that are missing. Debian lacks two of them, which go in the folder given, at pinned versions.
set -eu

tools=$1
stylua=2.5.2
language_server=3.17.1
setup=$(dirname "$0")/setup.sh

lacks() { ! command -v "$1" >/dev/null; }
differs() { ! "$tools/bin/$1" --version 2>/dev/null | grep -qF "$2"; }

if lacks clang-format || lacks clang-tidy || lacks luacheck; then "$setup" clang-format clang-tidy lua-check; fi
# clang-tidy reads the *_windows.c files with MinGW's headers.
[ -f /usr/x86_64-w64-mingw32/include/windows.h ] || "$setup" mingw-w64-x86-64-dev

mkdir -p "$tools/bin"
if differs stylua $stylua; then
    if lacks npm; then "$setup" npm; fi
    npm install --prefix "$tools/stylua" --no-audit --no-fund "@johnnymorganz/stylua-bin@$stylua"
    ln -sf ../stylua/node_modules/.bin/stylua "$tools/bin/"
fi

if differs lua-language-server $language_server; then
    if lacks micromamba; then
        echo "linters: install micromamba, or put lua-language-server $language_server in $tools/bin" >&2
        exit 1
    fi
    micromamba create -q -y -p "$tools/language-server" -c conda-forge "lua-language-server=$language_server"
    ln -sf ../language-server/bin/lua-language-server "$tools/bin/"
fi
