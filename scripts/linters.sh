#!/bin/sh
# Installs the linters that are missing. Debian lacks three of them, which go in the folder given, at pinned versions.
set -eu

tools=$1
stylua=2.5.2
language_server=3.17.1
actionlint=1.7.12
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

# Takes a program, its version, and its folder.
from_conda_forge() {
    differs "$1" "$2" || return 0
    if lacks micromamba; then
        echo "linters: install micromamba, or put $1 $2 in $tools/bin" >&2
        exit 1
    fi
    micromamba create -q -y -p "$tools/$3" -c conda-forge "$1=$2"
    ln -sf "../$3/bin/$1" "$tools/bin/"
}
from_conda_forge lua-language-server $language_server language-server
from_conda_forge actionlint $actionlint actionlint
