#!/bin/sh
# Installs a pinned LuaJIT in the folder given, as luajit/bin/luajit. It is years newer than Debian 12's.
set -eu

tools=$1
version=2.1.1744318430

if "$tools/luajit/bin/luajit" -v 2>/dev/null | grep -qF $version; then exit 0; fi
if ! command -v micromamba >/dev/null; then
    echo "luajit: install micromamba, or put LuaJIT $version in $tools/luajit/bin" >&2
    exit 1
fi
micromamba create -q -y -p "$tools/luajit" -c conda-forge "luajit=$version"
