#!/bin/sh
# Installs a pinned zig in the folder given, as zig/bin/zig. Its C compiler builds the released libraries.
set -eu

tools=$1
version=0.15.2

if [ -f "$tools/zig/LICENSE" ] && [ "$("$tools/zig/bin/zig" version 2>/dev/null)" = $version ]; then exit 0; fi
if ! command -v micromamba >/dev/null; then
    echo "zig: install micromamba, or put zig $version in $tools/zig, with bin/zig, lib/zig and LICENSE" >&2
    exit 1
fi
micromamba create -q -y -p "$tools/zig" -c conda-forge "zig=$version"
# conda leaves a package's licence in its cache.
package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$tools"/zig/conda-meta/zig-$version-*.json)
cp "$package/info/licenses/zig-source/LICENSE" "$tools/zig/LICENSE"
