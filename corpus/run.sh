#!/bin/sh
# Scores an implementation of Game Event Script on the cases beside this file. See README.md.

: "${GES_COMPILE:=ges-asm %s -o %s}"
: "${GES_RUN:=ges-run %s}"

usage() {
    cat <<'END'
Usage: run.sh [-v] [PATH...]
Score an implementation on the given folders and cases, or on all of them.

  -v            name every case, not only the failures
  GES_COMPILE   the compiler's command, with %s for the source and then for the binary
  GES_RUN       the machine's command, with %s for the binary
END
}

give_up() {
    printf 'run.sh: %s\n' "$1" >&2
    exit 2
}

# Defines `compile SOURCE BINARY` and `execute BINARY OPTION...`. No path passes through eval.
# shellcheck disable=SC2016,SC2059
define_commands() {
    case $GES_COMPILE in *%s*%s*) ;; *) give_up 'GES_COMPILE needs %s twice: source, then binary' ;; esac
    case $GES_RUN in *%s*) ;; *) give_up 'GES_RUN needs %s for the binary' ;; esac
    eval "compile() { $(printf "$GES_COMPILE" '"$1"' '"$2"'); }"
    eval "execute() { program=\$1 && shift && $(printf "$GES_RUN" '"$program"') \"\$@\"; }"
}

# Prints each case under a path. An output that has lost its program is listed too, and fails.
list_cases() {
    path=$1
    [ -e "$path" ] || [ -e "$path.ges" ] || path=$corpus/$path
    case $path in /* | ./*) ;; *) path=./$path ;; esac
    stem=${path%.ges}
    if [ -d "$path" ]; then
        find "$path" -name '*.ges' -o -name '*.out' | sed 's/\.[a-z]*$//' | LC_ALL=C sort -u
    elif [ -f "$stem.ges" ]; then
        printf '%s\n' "$stem"
        [ ! -f "$stem-legal.ges" ] || printf '%s\n' "$stem-legal"
    else
        give_up "no such folder or case: $1"
    fi
}

# Each function below that can fail says why in $fault.
fail() {
    fault=$1
    return 1
}

read_header() {
    pins='' varies='' status=0 refused='' stderr='' seed='' steps='' arguments=''
    while IFS= read -r line; do
        line=${line#"$byte_order_mark"}
        line=${line%"$carriage_return"}
        value=${line#*: }
        case $line in
        '// conformance: '?*) pins=$value ;;
        '// varies: front' | '// varies: machine' | '// varies: both') varies=$value ;;
        '// status: '?*) status=$value ;;
        '// refused: '?*/?*) refused=$value ;;
        '// stderr: expected') stderr=$value ;;
        '// seed: '?*) seed=$value ;;
        '// steps: '?*) steps=$value ;;
        '// arg: '*) arguments=$arguments$value$newline ;;
        //*) fail "unknown header line: $line" || return ;;
        *) break ;;
        esac
    done <"$source"
    [ -n "$pins" ] || fail 'no header: "// conformance:" is missing' || return
    [ -n "$varies" ] || fail 'the header has no "// varies:"'
}

# Above 125 the command was not found or was killed, which is no verdict on the program.
is_orderly_failure() {
    [ "$1" -ge 1 ] && [ "$1" -le 125 ]
}

score_refusal() {
    [ -f "$stem-legal.ges" ] || fail 'no -legal neighbour' || return
    [ "$compiled" -ne 0 ] || fail 'the compiler accepted it' || return
    is_orderly_failure "$compiled" || fail "the compiler died with status $compiled" || return
    [ -s "$errors" ] || fail 'the compiler refused it without a word'
}

run_binary() {
    set --
    [ -z "$seed" ] || set -- --seed "$seed"
    [ -z "$steps" ] || set -- "$@" --max-steps "$steps"
    [ -z "$arguments" ] || set -- "$@" --
    while [ -n "$arguments" ]; do
        set -- "$@" "${arguments%%"$newline"*}"
        arguments=${arguments#*"$newline"}
    done
    execute "$binary" "$@" </dev/null >"$output" 2>>"$errors"
}

score_run() {
    [ -f "$stem.out" ] || fail 'no .out file' || return
    [ "$compiled" -eq 0 ] || fail "the compiler failed with status $compiled" || return
    run_binary
    ended=$?
    if [ "$status" = nonzero ]; then
        is_orderly_failure "$ended"
    else
        [ "$ended" = "$status" ]
    fi || fail "status $ended, expected $status" || return
    cmp -s "$stem.out" "$output" || fail "the output differs$newline$(diff "$stem.out" "$output")" || return
    if [ -n "$stderr" ] || [ "$status" = nonzero ]; then
        [ -s "$errors" ] || fail 'nothing was said on standard error'
    else
        [ ! -s "$errors" ] || fail 'something was said on standard error'
    fi
}

score() {
    source=$stem.ges binary=$scratch/$((passed + failed)).gesb
    : >"$errors"
    [ -f "$source" ] || fail 'an .out file with no .ges file' || return
    read_header || return
    case $stem in
    *-legal) [ "$refused$status" = 0 ] || fail 'a -legal neighbour must compile and run' || return ;;
    esac
    compile "$source" "$binary" </dev/null >/dev/null 2>"$errors"
    compiled=$?
    if [ -n "$refused" ]; then score_refusal; else score_run; fi
}

verbose=false
while [ $# -gt 0 ]; do
    case $1 in
    -v) verbose=true ;;
    -h | --help) usage && exit ;;
    --) shift && break ;;
    -*) give_up "unknown option $1; try --help" ;;
    *) break ;;
    esac
    shift
done

newline='
'
carriage_return=$(printf '\r')
byte_order_mark=$(printf '\357\273\277')
corpus=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2
[ $# -gt 0 ] || set -- "$corpus/accepted" "$corpus/refused" "$corpus/trapped"
define_commands

scratch=${TMPDIR:-/tmp}/ges-corpus.$$
mkdir -m 700 "$scratch" || exit 2
trap 'rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT PIPE TERM
output=$scratch/output errors=$scratch/errors

for target; do list_cases "$target"; done >"$scratch/cases"
[ -s "$scratch/cases" ] || give_up "no cases in: $*"

passed=0 failed=0
while IFS= read -r stem; do
    name=${stem#"$corpus"/}
    if score; then
        passed=$((passed + 1))
        ! "$verbose" || printf 'ok   %s: %s\n' "${name#./}" "$pins"
    else
        failed=$((failed + 1))
        printf 'FAIL %s: %s\n' "${name#./}" "$fault"
        sed -n '1,8s/^/     /p' "$errors"
    fi
done <"$scratch/cases"

printf '%d passed, %d failed\n' "$passed" "$failed"
[ "$failed" -eq 0 ]
