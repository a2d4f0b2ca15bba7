#!/bin/sh
# Installs those of the packages that are missing: the ones named, or else all that building and testing need.
set -eu

[ $# -gt 0 ] || set -- gcc g++ libc6-dev binutils pkg-config librecast-dev libxxhash-dev luajit libluajit-5.1-dev \
    libtinygltf-dev libtinyobjloader-dev \
    libsdl2-dev libsdl2-image-dev libsdl2-ttf-dev fonts-dejavu-core lua-argparse lua-dkjson \
    libexpat1 zlib1g libzstd1 tiled locales check lua-busted xvfb xauth xdotool love libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri zip

if ! command -v apt-get >/dev/null; then
    echo "setup: this is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    exit 1
fi

missing=
for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "setup: there is no sudo. As root, run: apt-get install$missing" >&2
        exit 1
    fi
fi

echo "setup: installing$missing"
# One unreachable source fails the update, though the packages may well come from another.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086 # one word per package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=120 $missing
