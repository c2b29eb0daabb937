# shellcheck shell=bash
# What the tests of installing share. Each works in a folder of its own, which goes when it ends.

# shellcheck disable=SC2034
checkout=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
work=$(mktemp -d)
trap 'cd /; chmod -R u+w -- "$work"; rm -rf --one-file-system -- "$work"' EXIT
chmod 755 "$work"
cd "$work" || exit

failed() {
    echo "FAILED: $*" >&2
    tail -n 40 "$work/said" >&2
    exit 1
}

step() {
    echo "== $*"
}

# expect STATUS COMMAND... keeps what the command said, for `said` and `did_not_say`.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >"$work/said" 2>&1 </dev/null || status=$?
    ((status == wanted)) || failed "status $status, not $wanted: $*"
}

said() {
    grep -qF -- "$1" "$work/said" || failed "it did not say: $1"
}

did_not_say() {
    ! grep -qF -- "$1" "$work/said" || failed "it said: $1"
}

# Root can write anywhere, so it proves nothing about a read-only folder.
as_user() {
    if ((EUID == 0)); then setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; else "$@"; fi
}

# The demo's class has one right answer, one that does not compile, and two between.
check_demo_grades() {
    expect 0 cat "$1/grades.csv"
    grep -qE '^right,.*,graded,100,100' "$work/said" || failed "the right answer lacks marks"
    grep -qE '^does-not-compile,.*,build-failed,0,' "$work/said" || failed "the broken answer was built"
    (($(grep -cE '^(slow|subtly-wrong),.*,graded,[0-9.]{1,2}(\.[0-9]+)?,100' "$work/said") == 2)) ||
        failed "the other two are not between"
}
