#!/bin/sh
# Unpacks Debian's arm64 Recast and Detour into the folder given. apt keeps its lists there too, because adding the
# architecture to the system, or installing the packages, could upgrade its libc.
set -eu

[ ! -f "$1/usr/lib/aarch64-linux-gnu/libDetour.so" ] || exit 0
mkdir -p "$1/apt/lists/partial"
cd "$1"
touch apt/status

arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State::Lists="$PWD/apt/lists" -o Dir::State::status="$PWD/apt/status" -o Dir::Cache="$PWD/apt" "$@"
}

# One unreachable source fails the update, though the packages may well come from another.
arm_apt update || true
arm_apt download librecast1 librecast-dev
for package in librecast1_*.deb librecast-dev_*.deb; do dpkg -x "$package" .; done
rm -rf apt ./*.deb
