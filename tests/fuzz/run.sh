#!/bin/bash
# Builds the fuzz targets under ASan and UBSan, and runs them side by side. `make fuzz` starts it
# in a build folder, and all that it makes goes in fuzz/ there.
#
#   run.sh SECONDS [binary|json|literal|source|suite]...
set -euo pipefail
shopt -s globstar

root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$PWD:$PWD/tests/vm:$PATH
seconds=$1
shift
if (($# == 0)); then
    set -- binary json literal source suite
fi

build() {
    local sanitize='-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
    # Tracing comparisons takes a third of the time, and the dictionary has the words anyway.
    sanitize+=' -fno-sanitize-coverage=trace-cmp'
    if [[ ! -e Makefile ]]; then
        "$root/configure" --quiet --disable-shared CC=clang CFLAGS="-O1 -g $sanitize"
    fi
    make --silent fuzz-targets
}

# Each line of standard input becomes a seed of its own.
seed_lines() {
    sort --unique | split --lines=1 --suffix-length=4 --filter="tr -d '\n' >\$FILE" - "seeds/$1"
}

# All seeds come from the project's own files, and from generated programs.
make_seeds() {
    local file name seed
    mkdir -p seeds/{binary,json,literal,source,suite}
    for file in "$root"/{corpus,examples}/**/*.ges; do
        name=${file#"$root"/}
        cp "$file" "seeds/source/${name//\//-}"
    done
    for seed in {1..40}; do
        differential source "$seed" 1 >"seeds/source/generated-$seed.ges"
    done
    for file in seeds/source/*.ges; do
        name=${file##*/}
        ges-asm --no-debug -o "seeds/binary/$name"b "$file" 2>/dev/null || true
    done
    for file in seeds/source/corpus-accepted-{01,02,12,13,14}*.ges; do
        name=${file##*/}
        ges-asm -o "seeds/binary/debug-$name"b "$file"
        ges-parse "$file" | jq -c . >"seeds/json/syntax-$name"
        ges-lower "$file" | jq -c . >"seeds/json/program-$name"
    done
    cp --backup=numbered "$root"/examples/**/*.json seeds/json
    {
        grep -ohE "'[#:[0-9\"][^']*'" "$root"/corpus/accepted/07-parse/*.ges | tr -d "'"
        grep -hE '^[#:[]' "$root"/corpus/accepted/**/*.out
        echo ':Box(":Box(""[:Bar(fill: 11)]"")", size: 2)'
    } | tee literals | seed_lines literal/
    echo 'on Text(text) { publish Out(value: parse text) with #red }' >echo.ges
    jq -cR '{name: "Text", args: {text: .}}' literals >events
    { ges-run --events echo.ges && ges-run --events --wire echo.ges <events; } <events |
        seed_lines json/message-
    # A suite's opening and one of its cases make a small suite.
    for file in "$root"/tests/suites/**/*.md; do
        awk -v to="seeds/suite/${file##*/}-" \
            '/^## / { printf "%s", head >(to (++n)) } n { print >(to n); next } { head = head $0 "\n" }' \
            "$file"
    done
    cat "$root"/lib/syntax/words.def seeds/json/* seeds/suite/* | grep -oE '[A-Za-z]{3,}' |
        sort --unique | sed 's/.*/"&"/' >words
}

fuzz() {
    mkdir -p "corpus/$1"
    "tests/fuzz/$1" -max_total_time="$seconds" -max_len=16384 -timeout=60 -dict=words \
        -entropic=0 -artifact_prefix="finding-$1-" "corpus/$1" "seeds/$1" 2>"$1.log"
}

mkdir -p fuzz
cd fuzz
build
if [[ ! -e words ]]; then
    make_seeds
fi

declare -A jobs
for target; do
    fuzz "$target" &
    jobs[$target]=$!
done
status=0
for target; do
    if wait "${jobs[$target]}"; then
        echo "$target: $(grep '^Done' "$target.log")"
    else
        echo "$target: FAILED; see $PWD/$target.log"
        status=1
    fi
done
exit $status
