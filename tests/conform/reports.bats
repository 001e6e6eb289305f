#!/usr/bin/env bats
# The command line of ges-conform, and what it writes.

load conform

setup() {
    common_setup
    armor
    edited armor.md 's/"3"/"4"/;s/game.armor/game.broken/' >broken.md
}

@test "the examples of the manual run" {
    manual_example ges-conform.1 >example.sh
    run -0 --separate-stderr bash -e example.sh
    assert_output $'game.armor/absorbs\nTAP version 13\n1..1\nok 1 - game.armor/absorbs\ngame.armor/absorbs passed'
    assert_equal "$(cd results && echo *)" \
        'ConformanceReport.html ConformanceReport.md ConformanceResults.json ConformanceResults.tap CrossLanguageResults.json'
}

@test "the canonical result has its properties in order, and is indented by two spaces" {
    run -1 ges-conform -o result.json armor.md broken.md
    jq --indent 2 . result.json | cmp - result.json
    run jq -c 'keys_unsorted, (.cases[0] | keys_unsorted), .summary, .capabilities, .cases[1].mismatches' result.json
    assert_output - <<'END'
["schemaVersion","runner","implementation","capabilities","performanceProfile","status","summary","cases"]
["id","suiteId","caseId","title","kind","level","categories","tags","status","code","missingCapabilities","mismatches","diagnostics","runtimeLimits","actualAssembler","performance"]
{"total":2,"passed":1,"failed":1,"skipped":0,"error":0}
["bytecode-snapshot","compiler","external-types","host","message-api","native-handlers","observer","program-binary","publish-sink","value-api","vm"]
[{"path":"/steps/hit/local/0/args/0/value","code":"conformance.assertion.mismatch","expected":{"type":":Number.int64","value":"4"},"actual":{"type":":Number.int64","value":"3"}}]
END
}

@test "a failure is shown with its place, and both values" {
    run -1 ges-conform -o /dev/null broken.md
    assert_output - <<'END'
broken.md:37:20: error: game.broken/absorbs differs at /steps/hit/local/0/args/0/value (Hurt.amount) [conformance.assertion.mismatch]
    expected: { type: ":Number.int64", value: "4" }
    actual:   { type: ":Number.int64", value: "3" }
failed: 0 passed, 1 failed, 0 skipped, 0 in error, of 1
END
    run -1 ges-conform --diagnostics=json -o /dev/null broken.md
    assert_equal "$(jq -c '[.line, .code]' <<<"$output")" '[37,"conformance.assertion.mismatch"]'
}

@test "a terminal gets progress and failures, but no result unless asked" {
    run -1 on_terminal 'ges-conform armor.md broken.md'
    assert_output --partial '1/2, 0 not passed'
    assert_output --partial 'expected: {'
    refute_output --partial schemaVersion
    run -0 on_terminal 'ges-conform --format json armor.md'
    assert_output --partial schemaVersion
}

@test "the compact result has the corpus fingerprint, whatever the order of the files" {
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' broken.md; } >marked.md
    expected=$({
        printf 'GES-CONFORMANCE-CORPUS-V1\0' && little_endian 2
        for pair in game.armor:armor.md game.broken:marked.md; do
            id=${pair%:*}
            little_endian 1 && little_endian ${#id} && printf %s "$id"
            little_endian "$(wc -c <"${pair#*:}")" && cat "${pair#*:}"
        done
    } | sha256sum | cut -c-64 | tr a-f A-F)
    run -1 ges-conform --format compact -o compact.json marked.md armor.md
    run jq -c '.corpus, [.cases[] | .id, .status]' compact.json
    assert_line "{\"markdownFormatVersion\":1,\"sha256\":\"$expected\",\"documentCount\":2,\"caseCount\":2}"
    assert_line '["game.armor/absorbs","passed","game.broken/absorbs","failed"]'
    run -2 ges-conform --format compact --case game.armor marked.md armor.md
    refute_output --partial schemaVersion
}

@test "TAP marks failures and skips" {
    run -1 --separate-stderr ges-conform --format tap armor.md broken.md "$SUITES/performance"
    assert_line --index 1 1..18
    assert_line 'not ok 2 - game.broken/absorbs'
    assert_line '# actual:   { type: ":Number.int64", value: "3" }'
    assert_line --regexp '^ok 3 - performance.dispatch/.* # SKIP missing: performance$'
}

@test "a suite's text stays text in the reports" {
    edited broken.md '8s/$/ <b>|*x*\& é/;8a\\nIt is *very* <script>alert(1)</script> [safe](javascript:x).' |
        sed 's/Number.int64", value: "4"/Text", value: "<\/pre>\\n# big"/' >odd.md
    run -1 ges-conform --output-dir out odd.md
    run cat out/ConformanceReport.md
    assert_line '| game.broken/absorbs | failed | conformance.assertion.mismatch | Armor absorbs part of a hit \<b\>\|\*x\*\& é |'
    assert_line '    expected: { type: ":Text", value: "</pre>\n# big" }'
    assert_line '- Missing: performance'
    run cat out/ConformanceReport.html
    assert_output --partial 'hit &#60;b&#62;|*x*&#38; é<p>It is <em>very</em> <code>&lt;script&gt;</code>'
    assert_output --partial '&lt;/pre&gt;\n# big'
    refute_output --regexp '<script|<b>|javascript:'
}

# Prints a suite with a snapshot whose block has the lines given.
snapshot_suite() {
    frontmatter snapshot bytecodeSnapshot
    test_case dump 'sources: [{ name: door.ges }]'
    fence ges 'on Knock { emit Opened }'
    fence gesa "$@"
    printf 'Prose  after, with trailing space. \n'
}

@test "a snapshot fails at its first differing byte, with a diff" {
    printf 'on Knock { emit Opened }' >door.ges
    ges-dump door.ges >door.gesa
    snapshot_suite "$(cat door.gesa)" '' >good.md
    run -0 ges-conform --received out good.md
    assert_equal "$(ls out)" ''
    edited good.md 's/^\.gesb 1/.gesb 2/' >bad.md
    run -1 ges-conform -o result.json bad.md
    assert_line '    -.gesb 2'
    assert_line '    +.gesb 1'
    refute_output --partial Opened
    offset=$(grep -b '^\.gesb' door.gesa | cut -d: -f1)
    assert_equal "$(jq -r '.cases[0].mismatches[0].path' result.json)" "/assembler/$((offset + 6))"
    jq -j '.cases[0].actualAssembler' result.json | cmp - door.gesa
    run -0 verdicts --without bytecode-snapshot bad.md
    assert_output 'skipped runner.missingOptionalCapability'
}

@test "a received suite has the actual GESA, in its own line ends, and nothing else new" {
    printf 'on Knock { emit Opened }' >door.ges
    snapshot_suite "$(ges-dump door.ges)" '' >good.md
    snapshot_suite stale >stale.md
    sed '/^stale$/d' stale.md >empty.md
    for name in stale empty; do
        run -1 ges-conform --received out $name.md
        cmp out/snapshot.received.md good.md
    done
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' stale.md; } >windows.md
    run -1 ges-conform --isolate --received out windows.md
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' good.md; } | cmp - out/snapshot.received.md
    sed '1,3s/$/\r/' stale.md >mixed.md
    run -1 ges-conform --received out mixed.md
    sed '1,3s/$/\r/' good.md | cmp - out/snapshot.received.md
}

@test "a received suite has each measured reference, and keeps the bounds" {
    edited "$SUITES/performance/dispatch.md" 's/reference: 0,/reference: 1.50,/' >old.md
    run -0 ges-conform --profile c-allocator --received out --format markdown old.md
    assert_line --regexp '^\| performance.dispatch/.* \| run.allocated \| 0 \| 1.5 \| 0 \| B \| true \|$'
    cmp out/performance.dispatch.received.md "$SUITES/performance/dispatch.md"
}

@test "directories are searched in order, and standard input is a suite" {
    mkdir -p all/b all/.hidden none
    cp armor.md all/b/
    cp broken.md all/a.md
    echo junk | tee all/README.md all/a.received.md all/notes.txt all/.hidden/c.md
    ln -s .. all/b/loop
    run -0 ges-conform --list all
    assert_output $'game.broken/absorbs\ngame.armor/absorbs'
    run -0 ges-conform --list <armor.md
    assert_output game.armor/absorbs
    run -1 ges-conform none
    assert_output --partial 'none: error: there is no suite'
}

@test "bad usage and bad paths are refused, and a suite is never overwritten" {
    run -2 ges-conform --format yaml armor.md
    run -2 ges-conform --without magic armor.md
    run -2 ges-conform --profile 'Not An ID' armor.md
    run -2 ges-conform --timeout 0 armor.md
    run -1 ges-conform --case game.armor/other armor.md
    assert_output --partial 'no case or suite has the ID game.armor/other'
    run -1 ges-conform absent.md armor.md
    refute_output --partial schemaVersion
    run -1 ges-conform --fixtures absent armor.md
    cp armor.md before.md
    run ! ges-conform -o armor.md armor.md
    cmp armor.md before.md
}

@test "a corpus is held to its list of deviations, both ways" {
    mkdir -p corpus/suites corpus/fixtures
    cp armor.md broken.md "$SUITES/performance/dispatch.md" corpus/suites
    hold() {
        printf '%b' "$1" >list.tsv
        "$GES_ROOT/tests/conform/upstream.sh" corpus list.tsv
    }
    run -0 hold '# note\ngame.broken/absorbs\twrong on purpose\n'
    run -1 hold 'game.armor/absorbs\tno longer\ngame.gone/case\n'
    assert_line 'game.armor/absorbs: passes, so take it off the list'
    assert_line 'game.gone/case: is listed without a reason'
    assert_line 'game.gone/case: is listed, but there is no such case'
    assert_line --partial 'game.broken/absorbs: conformance.assertion.mismatch'
    sed -i 's/paused: true/paused: false/' corpus/suites/dispatch.md
    run -1 hold 'game.broken/absorbs\twrong on purpose\n'
    assert_line --regexp '^performance.dispatch/name-frames.*/steps/tick/paused$'
}
