#!/bin/bash
# Holds ges-conform to a corpus: every case passes, except those in the list of deviations.
#
#   upstream.sh DIR [LIST]
#
# DIR has suites/ and fixtures/. LIST is deviations.tsv beside this script unless it is given.
# A listed case must fail. A performance case is skipped, since it has no profile for this
# implementation, but it must run correctly all the same.
set -euo pipefail

corpus=${1:?usage: upstream.sh DIR [LIST]}
list=${2:-$(dirname "$0")/deviations.tsv}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The exit status says only that some case failed, which the list may allow.
conform() {
    local name=$1
    shift
    ges-conform --fixtures "$corpus/fixtures" -o "$work/$name.json" "$@" "$corpus/suites" \
        2>"$work/$name.log" || [[ $? == 1 && -s $work/$name.json ]] || {
        cat "$work/$name.log" >&2
        exit 1
    }
}

conform plain
# A case reaches the search for its profile only once it has run correctly.
conform measured --profile no-such-profile

jq --null-input --raw-output --rawfile list "$list" \
    --slurpfile plain "$work/plain.json" --slurpfile measured "$work/measured.json" '
    ($list | split("\n") | map(select(test("^[^#]")) | split("\t"))) as $rows
    | ($rows | map({(.[0]): true}) | add // {}) as $listed
    | ($measured[0].cases | INDEX(.id)) as $second
    | ($rows[] | select((.[1] // "") == "") | "\(.[0]): is listed without a reason"),
      ($rows[][0] | select($second[.] == null) | "\(.): is listed, but there is no such case"),
      ($plain[0].cases[]
       | $second[.id] as $again
       | (if .kind == "performance"
          then .status == "skipped" and ($again.code | endswith(".missingPerformanceProfile"))
          else .status == "passed" and $again.status == "passed" end) as $good
       | if $listed[.id] and $good then "\(.id): passes, so take it off the list"
         elif $listed[.id] or $good then empty
         else "\(.id): \($again.code) \($again.mismatches[0].path // $again.technicalDetails)" end)
    ' >"$work/problems"

tail -n 1 "$work/plain.log"
cat "$work/problems"
[[ ! -s $work/problems ]]
