#!/bin/sh
# Reads the counts in the build folder given. Leaves lines.txt there, which has each file's missed lines.
set -eu

gcovr --root . --filter runtime/ --object-directory . --sort-percentage \
    --txt "$1/lines.txt" --csv "$1/files.csv" "$1/obj/runtime"

echo "The least covered files, of those in $1/lines.txt:"
tail -n +2 "$1/files.csv" | LC_ALL=C sort -t , -k 4,4n | LC_ALL=C awk -F , -v least=90 '
    $2 > 0 && shown++ < 15 { printf "%5.1f%%  %4d missed  %s\n", 100 * $3 / $2, $2 - $3, $1 }
    { lines += $2; covered += $3 }
    END {
        share = lines ? 100 * covered / lines : 0
        printf "%.1f%% of %d lines in runtime/ are covered; the least allowed is %d%%\n", share, lines, least
        exit share < least
    }'
