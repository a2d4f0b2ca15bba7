#!/bin/sh
# Unpacks those of the named Debian source packages that are missing, with Debian's patches:
#   scripts/sources.sh TOOLS expat zlib    makes TOOLS/src/expat and TOOLS/src/zlib, each with debian/copyright
# apt gets lists of its own under TOOLS, so the system's settings stay as they are, and fetching needs no root.
set -eu

mkdir -p "$1/src"
sources=$(cd "$1/src" && pwd)
apt=$sources/.apt
shift

# Parallel makes share the folder.
exec 9>"$sources/.lock"
flock 9

missing=
for package in "$@"; do [ -d "$sources/$package" ] || missing="$missing $package"; done
[ -n "$missing" ] || exit 0

command -v dpkg-source >/dev/null || "$(dirname "$0")/setup.sh" dpkg-dev

own() {
    tool=$1
    shift
    "$tool" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$apt/parts" -o Dir::State::Lists="$apt/lists" \
        -o Dir::Cache="$apt/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

# The system's own archives, asked for source. Their lists come in two formats.
rm -rf "$apt/parts"
mkdir -p "$apt/parts" "$apt/lists/partial" "$apt/cache"
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
    [ -f "$list" ] || continue
    sed -e '/^deb-src /d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' "$list" >"$apt/parts/${list##*/}"
done
# One archive without source fails the update, though the packages may well come from another.
own apt-get -qq update || true

# An archive may list a version that it does not serve, so the next newest is taken then.
download() {
    for version in $(own apt-cache madison "$1" | awk '/Sources$/ { print $3 }' | sort -ruV); do
        if own apt-get -qq source --only-source --download-only "$1=$version" >/dev/null; then return 0; fi
        echo "sources: the archive does not serve $1 $version" >&2
        rm -f ./*
    done
    echo "sources: found no source of $1" >&2
    return 1
}

for package in $missing; do
    echo "sources: fetching $package"
    rm -rf "$apt/download"
    mkdir "$apt/download"
    (cd "$apt/download" && download "$package" && dpkg-source -q --no-check -x ./*.dsc unpacked >/dev/null)
    mv "$apt/download/unpacked" "$sources/$package"
done
rm -rf "$apt/download"
