#!/usr/bin/env bash
# Runs Check programs and busted specs, one on each core, and adds up their results. `make test` sets the paths.
# TIMES=file adds to that file the seconds of processor time that each took.
# BUSTED_TAGS=name runs only those tests of a spec that have that tag.
# SKIP_LIST=file fails each skipped test that the file does not allow; see tests/skips.txt.
# EXE_RUNNER=wine runs the Check programs, and BUSTED=file starts busted; see tests/windows.
set -uo pipefail

# Check's own limit, 4 s a test, is only there to catch hangs; it is too short for a busy machine or a sanitizer.
export CK_DEFAULT_TIMEOUT=${CK_DEFAULT_TIMEOUT:-300}

# These turn a summary line into sums for passed, failed and skipped.
CHECK_SUMMARY='s/^[0-9]+%: Checks: ([0-9]+), Failures: ([0-9]+), Errors: ([0-9]+)/\1-\2-\3 \2+\3 0/p'
BUSTED_SUMMARY='s/^([0-9]+) success(es)? . ([0-9]+) failures? . ([0-9]+) errors? . ([0-9]+) pending.*/\1 \3+\4 \5/p'

results=$(mktemp) skips=$(mktemp) failures=$(mktemp)
trap 'rm -f "$results" "$skips" "$failures"' EXIT
read -ra busted_options <<<"${ARGS:-} ${BUSTED_TAGS:+--tags=$BUSTED_TAGS}"

run_file() {
    [[ $1 == *.lua ]] || exec ${EXE_RUNNER:-} "$1"
    echo "$1"
    # LuaJIT's heap is hidden from the leak checker, so what Lua holds looks lost. The Check suites look for leaks.
    ASAN_OPTIONS=${ASAN_OPTIONS:-detect_leaks=0} luajit -l tests.lua.support.compiler \
        "${BUSTED:-$(command -v busted)}" "${busted_options[@]}" "$1"
}

# The second line of `times` holds the user and system time of this job's children, as 0m1.250s.
log_time() {
    local spent=$results.$BASHPID
    LC_ALL=C times >"$spent"
    LC_ALL=C awk -F '[ms ]+' -v file="${1##*/}" 'NR == 2 { printf "%.1f %s\n", 60 * ($1 + $3) + $2 + $4, file }' \
        "$spent" >>"$TIMES"
    rm "$spent"
}

# Turns a file's output into a line for each skipped test, with its name and its reason. Busted gives those in a
# paragraph, and a C suite prints "Skipped: name: reason".
skipped_tests() {
    awk 'function finish() { if (pending) print text; pending = 0 }
        /^Pending -> / { finish(); pending = 1; text = ""; next }
        /^$/ { finish() }
        pending { sub(/^[^ ]+:[0-9]+: /, ""); text = text (text ? ": " : "") $0 }
        sub(/^Skipped: /, "")
        END { finish() }'
}

holds() {
    case $1 in
    no-data) [[ -z ${THRONG_TEST_DATA:-} ]] ;;
    sanitizer) [[ -n ${THRONG_SANITIZE:-} ]] ;;
    no-avx2) ! grep -qw avx2 /proc/cpuinfo ;;
    no-avx512) ! grep -qw avx512vl /proc/cpuinfo ;;
    *) false ;;
    esac
}

# Takes a file's name and a line of skipped_tests.
is_allowed() {
    local file condition reason
    [[ -n ${SKIP_LIST:-} ]] || return 0
    while read -r file condition reason; do
        if [[ $file == "$1" && $2 == *"$reason" ]] && holds "$condition"; then return 0; fi
    done <"$SKIP_LIST"
    return 1
}

report_file() {
    local name=${1##*/} output status good bad pending skipped test
    trap - INT # or a job in the background would ignore Ctrl-C
    output=$(run_file "$1" 2>&1)
    status=$?
    output=${output//$'\r'/} name=${name%.exe}
    read -r good bad pending < <(sed -En -e "$CHECK_SUMMARY" -e "$BUSTED_SUMMARY" <<<"$output" | tail -n 1)
    if [[ -z $good ]] || ((status != 0 && bad == 0)); then
        output+=$'\n'"$1 ended with status $status, which its summary does not explain"
        bad=1
    fi
    mapfile -t skipped < <(skipped_tests <<<"$output")
    while ((${#skipped[@]} < pending)); do skipped+=("a test that gave no reason"); done
    for test in "${skipped[@]}"; do
        if is_allowed "$name" "$test"; then
            echo "Skipped in $name: $test" >>"$skips"
        else
            echo "Failed in $name, as $SKIP_LIST does not allow this skip: $test" >>"$skips"
            bad=$((bad + 1))
        fi
    done
    # What failed comes last, where it is seen.
    if ((bad)); then echo "$output" >>"$failures"; else echo "$output"; fi
    [[ -z ${TIMES:-} ]] || log_time "$1"
    echo "$((good)) $((bad)) ${#skipped[@]}" >>"$results"
}

for file in "$@"; do
    while (($(jobs -rp | wc -l) >= ${JOBS:-$(nproc)})); do wait -n; done
    report_file "$file" &
done
wait

cat "$failures"
sort "$skips"
awk -v files=$# '{ passed += $1; failed += $2; skipped += $3 }
    END {
        failed += files - NR
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
        exit failed > 0 || passed == 0
    }' "$results"
