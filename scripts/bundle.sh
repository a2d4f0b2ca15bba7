#!/bin/sh
# Copies what the map readers load into the folder given, each with its licence. `make dist` runs it.
set -eu

dist=$1

# Copies the licence of the package that holds a file.
credit() {
    real=$(realpath "$1")
    # With a merged /usr, dpkg may know the file by either of its paths.
    package=$({ dpkg -S "$real" || dpkg -S "${real#/usr}"; } 2>/dev/null | sed 's/:.*//;q')
    if [ -f "/usr/share/doc/$package/copyright" ]; then
        cp -L "/usr/share/doc/$package/copyright" "$dist/licenses/$package.txt"
    else
        echo "dist: found no licence for $1; put one in $dist/licenses before you ship it" >&2
    fi
}

# Takes a file, its name in the folder, and who needs it.
bundle() {
    if [ ! -f "$1" ]; then
        echo "dist: found no $2, which $3" >&2
        return 1
    fi
    cp -L "$1" "$dist/$2" && credit "$1"
}

credit /usr/include/xxhash.h # which is compiled into the library

for name in libexpat.so.1 libz.so.1 libzstd.so.1; do
    bundle "$($CC -print-file-name=$name)" $name "some Tiled maps need" || true
done
bundle "$(luajit -e 'print(package.searchpath("dkjson", package.path))')" dkjson.lua "JSON maps need" || true
