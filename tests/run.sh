#!/usr/bin/env bash
# Runs Check programs and busted specs, one on each core, and adds up their results. `make test` sets the paths.
# TIMES=file adds to that file the seconds of processor time that each took.
set -uo pipefail

# Check's own limit, 4 s a test, is only there to catch hangs; it is too short for a busy machine or a sanitizer.
export CK_DEFAULT_TIMEOUT=${CK_DEFAULT_TIMEOUT:-300}

# These turn a summary line into sums for passed, failed and skipped.
CHECK_SUMMARY='s/^[0-9]+%: Checks: ([0-9]+), Failures: ([0-9]+), Errors: ([0-9]+)/\1-\2-\3 \2+\3 0/p'
BUSTED_SUMMARY='s/^([0-9]+) success(es)? . ([0-9]+) failures? . ([0-9]+) errors? . ([0-9]+) pending.*/\1 \3+\4 \5/p'

results=$(mktemp)
trap 'rm -f "$results"' EXIT
read -ra busted_options <<<"${ARGS:-}"

run_file() {
    [[ $1 == *.lua ]] || exec "$1"
    echo "$1"
    # LuaJIT's heap is hidden from the leak checker, so what Lua holds looks lost. The Check suites look for leaks.
    ASAN_OPTIONS=${ASAN_OPTIONS:-detect_leaks=0} luajit "$(command -v busted)" "${busted_options[@]}" "$1"
}

# The second line of `times` holds the user and system time of this job's children, as 0m1.250s.
log_time() {
    local spent=$results.$BASHPID
    LC_ALL=C times >"$spent"
    LC_ALL=C awk -F '[ms ]+' -v file="${1##*/}" 'NR == 2 { printf "%.1f %s\n", 60 * ($1 + $3) + $2 + $4, file }' \
        "$spent" >>"$TIMES"
    rm "$spent"
}

report_file() {
    local output status good bad pending
    trap - INT # or a job in the background would ignore Ctrl-C
    output=$(run_file "$1" 2>&1)
    status=$?
    read -r good bad pending < <(sed -En -e "$CHECK_SUMMARY" -e "$BUSTED_SUMMARY" <<<"$output" | tail -n 1)
    if [[ -z $good ]] || ((status != 0 && bad == 0)); then
        output+=$'\n'"$1 ended with status $status, which its summary does not explain"
        bad=1
    fi
    echo "$output"
    [[ -z ${TIMES:-} ]] || log_time "$1"
    echo "$((good)) $((bad)) $((pending))" >>"$results"
}

for file in "$@"; do
    while (($(jobs -rp | wc -l) >= ${JOBS:-$(nproc)})); do wait -n; done
    report_file "$file" &
done
wait

awk -v files=$# '{ passed += $1; failed += $2; skipped += $3 }
    END {
        failed += files - NR
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
        exit failed > 0 || passed == 0
    }' "$results"
