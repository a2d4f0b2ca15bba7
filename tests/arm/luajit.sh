#!/bin/sh
# Unpacks Debian's LuaJIT for arm64 in the folder given, as luajit-arm64/usr/bin/luajit, for qemu to run.
# apt gets lists of its own, so the system does not gain an architecture.
set -eu

root=$1/luajit-arm64
[ ! -d "$root" ] || exit 0

mkdir -p "$1"
work=$(cd "$(mktemp -d "$root.XXXXXX")" && pwd)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache"

own_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$work/lists" \
        -o Dir::State::status=/dev/null -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

# One unreachable source fails the update, though the packages may well come from another.
own_apt update || true
(cd "$work" && own_apt download luajit libluajit-5.1-2 libgcc-s1)
for package in "$work"/*.deb; do dpkg -x "$package" "$work/root"; done
mv "$work/root" "$root"
