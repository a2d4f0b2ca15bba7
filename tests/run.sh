#!/usr/bin/env bash
# Runs Check programs and busted specs, and adds up their results. `make test` sets the paths that it needs.
set -uo pipefail

passed=0 failed=0 skipped=0
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# tally PATTERN COMMAND...: the sed PATTERN turns the command's summary into sums for passed, failed and skipped.
tally() {
    local pattern=$1 failed_before=$failed status good bad pending
    shift
    "$@" 2>&1 | tee "$log"
    status=$?
    while read -r good bad pending; do
        ((passed += good, failed += bad, skipped += pending))
    done < <(sed -En "$pattern" "$log")
    # A crash or a sanitizer's report at exit leaves no failure in the summary.
    if ((status != 0 && failed == failed_before)); then
        echo "$1 exited with status $status"
        ((failed += 1))
    fi
}

run_check() {
    tally 's/^[0-9]+%: Checks: ([0-9]+), Failures: ([0-9]+), Errors: ([0-9]+)/\1-\2-\3 \2+\3 0/p' "$1"
}

run_busted() {
    local options
    read -ra options <<<"${ARGS:-}"
    # LuaJIT's heap is hidden from the leak checker, so what Lua holds looks lost. The Check suites look for leaks.
    export ASAN_OPTIONS=${ASAN_OPTIONS:-detect_leaks=0}
    tally 's/^([0-9]+) success(es)? . ([0-9]+) failures? . ([0-9]+) errors? . ([0-9]+) pending.*/\1 \3+\4 \5/p' \
        luajit "$(command -v busted)" "${options[@]}" "$@"
}

# Check's own limit, 4 s a test, is only there to catch hangs; it is too short for a busy machine or a sanitizer.
export CK_DEFAULT_TIMEOUT=${CK_DEFAULT_TIMEOUT:-300}

specs=()
for file in "$@"; do
    if [[ $file == *.lua ]]; then specs+=("$file"); else run_check "$file"; fi
done
((${#specs[@]} == 0)) || run_busted "${specs[@]}"

echo "$passed passed, $failed failed$( ((skipped == 0)) || echo ", $skipped skipped")"
((failed == 0 && passed > 0))
