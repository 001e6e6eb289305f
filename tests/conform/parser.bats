#!/usr/bin/env bats
# The suite parser: what it refuses, with which code and where, and what it takes.

load conform

setup() {
    common_setup
    armor
}

# Reads lines of "code|line:column|sed script", and expects each edit of armor.md to be refused so.
refusals() {
    local code place script
    while IFS='|' read -r code place script; do
        edited armor.md "$script" >bad.md
        run -1 --separate-stderr ges-conform bad.md
        assert_output ''
        # shellcheck disable=SC2154
        assert_regex "$script: ${stderr_lines[0]}" "bad.md:$place.*error: .*\[conformance.$code\]$"
    done
}

@test "bad structure is refused at its place" {
    refusals <<'END'
markdown.invalidUtf8|8:10|s/Armor/\xC4rmor/
markdown.invalidUtf8|8:11|s/Armor/é\x00/
markdown.missingFrontmatter|1:1|1i# Title
markdown.missingFrontmatter|1:1|1s/$/ /
markdown.unterminatedFrontmatter|1:1|6s/.*/.../
markdown.invalidTestHeading|8:1|8s/: .*/:  /
markdown.invalidTestHeading|8:1|8s/: /:/
markdown.invalidTestHeading|9:1|8a## Fixtures
markdown.unterminatedFence|25:1|$d
markdown.unterminatedFence|25:1|$s/$/ /
markdown.unterminatedFence|9:1|8a~~~text
markdown.unknownSemanticFence|15:1|15s/$/x/
markdown.unknownSemanticFence|10:1|10s/$/ case/
markdown.invalidStepsTable|21:1|21s/pump/mode/
markdown.invalidStepsTable|22:1|22s/---/--/
markdown.invalidStepsTable|23:1|23s/$/ extra |/
markdown.invalidStepsTable|23:3|23s/hit/Hit/
markdown.invalidStepsTable|23:15|23s/completion/forever/
markdown.invalidStepsTable|23:|23s/completion/frames/
markdown.invalidStepsTable|23:28|23s/| |$/| 5 |/
markdown.invalidStepsTable|23:23|23s/completion | /frame | 4294967296/
END
}

@test "YAML outside the subset is refused at its place" {
    refusals <<'END'
yaml.syntax|13:1|12a\\ttags: []
yaml.syntax|14:5|12acompile:\n    binaryRoundTrip: true
yaml.syntax|14:1|12atags:\n- flush
yaml.syntax|14:3|12atags: [a,\n  b]
yaml.syntax|12:5|12a\  continued
yaml.syntax|14:3|12alevel:\n  atomic
yaml.syntax|13:|12atags: [a
yaml.syntax|13:1|12a9lives: true
yaml.syntax|12:5|12s/absorbs/"absorbs"#note/
yaml.syntax|13:11|12acompile: {binaryRoundTrip}
yaml.unsupportedFeature|12:5|12s/absorbs/\&name absorbs/
yaml.unsupportedFeature|12:5|12s/absorbs/*name/
yaml.unsupportedFeature|12:5|12s/absorbs/!!str absorbs/
yaml.unsupportedFeature|12:5|12s/absorbs/>\n  absorbs/
yaml.unsupportedFeature|13:3|12a? level\n: atomic
yaml.unsupportedFeature|13:1|12a<<: { level: atomic }
yaml.unsupportedFeature|13:8|12atags: [a: b]
yaml.unsupportedFeature|13:1|12a---\nlevel: atomic
yaml.unsupportedFeature|11:1|10a%YAML 1.2\n---
yaml.unsupportedFeature|13:8|12atags: [2024-02-29]
yaml.unsupportedFeature|13:12|12ahostCount: 1:30
yaml.unsupportedFeature|13:12|12ahostCount: 0x2
yaml.unsupportedFeature|13:12|12ahostCount: 02
yaml.unsupportedFeature|13:12|12ahostCount: -.inf
yaml.duplicateKey|13:1|12a"\\u0069d": twice
yaml.invalidScalar|13:10|12atags: ["é\\x41"]
yaml.invalidScalar|13:9|12atags: ["\\uD83D"]
yaml.invalidScalar|13:9|12atags: ["\\uDE00\\uD83D"]
yaml.invalidScalar|13:|12atags:
yaml.limitExceeded|8:1|12ahostCount: 4097
END
}

@test "the schemas are closed, and references must resolve" {
    refusals <<'END'
schema.unsupportedVersion|2:16|2s/1/2\nnovelty: true/
schema.unknownKind|4:7|4s/scriptApi/script/
schema.unknownField|13:1|12atitle: Mine
schema.unknownField|37:|37s/ }/, unit: m }/
schema.unknownField|27:1|26aerror: { phase: parse, code: parse.syntax }
schema.missingField|2:1|3d
schema.missingField|10:1|5d
schema.missingField|10:1|11d
schema.missingField|37:|37s/Number/Quantity/
schema.missingField|13:|12acomparison: { binary64: { mode: ulp } }
schema.invalidValue|3:10|3s/game.armor/game..armor/
schema.invalidValue|11:11|11s/case/other/
schema.invalidValue|13:20|12arequires: { core: [magic] }
schema.invalidValue|13:|12aruntimeLimits: { maxCallDepth: 0 }
schema.invalidValue|13:|12acompile: { debugInfo: [sourceMap, sourceMap] }
schema.invalidValue|13:|12arandom: { seed: 1, entropy: "00" }
schema.invalidValue|13:|12arandom: { entropy: "0a" }
schema.invalidValue|13:|12avalueApi: { value: { type: ":Nothing" } }
schema.invalidValue|13:|12anativeHandlers: [{ message: A, faultCode: runtime.mine }]
schema.invalidValue|13:|12anativeHandlers: [{ message: A, faultContext: {} }]
schema.invalidValue|13:|12anativeHandlers: [{ message: A, messageName: true, parameters: [b] }]
schema.invalidValue|13:|12anativeHandlers: [{ message: A, emit: [{ name: B }] }]
schema.invalidValue|13:|12astepActions: { hit: [{ detachProgram: main, advanceMicroseconds: "1" }] }
schema.invalidValue|13:|12astepActions: { hit: [{ advanceMicroseconds: "-1" }] }
schema.invalidValue|13:|12astepActions: { hit: [{ detachProgram: main, expectError: { phase: link, code: a } }] }
schema.invalidValue|37:|37s/"3"/"9223372036854775808"/
schema.invalidValue|37:|37s/int64", value: "3"/binary64", value: "1,5"/
schema.invalidValue|37:|37s/Number.int64/Number.int32/
schema.invalidValue|29:|28a\    runtimeLimits: { exclude: [{ any: true, limit: 1 }] }
schema.invalidValue|29:|28a\    idleDurationMicroseconds: 5
schema.duplicateId|24:3|23p
schema.duplicateId|13:|12anativeHandlers: [{ message: A }, { message: B, id: native-0001 }]
schema.unknownReference|28:3|28s/hit/miss/
schema.unknownReference|13:|12astepActions: { miss: [] }
schema.unknownReference|13:|12astepActions: { hit: [{ loadProgram: main }] }
schema.unknownReference|13:|12astepActions: { hit: [{ subscribeHandler: nobody }] }
schema.unknownReference|13:|12adeferredPrograms: [late]
schema.unknownReference|29:|28a\    programStarts: { late: ready }
schema.invalidCardinality|1:1|8,$d
schema.invalidCardinality|8:1|10,13d
schema.invalidCardinality|8:1|15,17d
schema.invalidCardinality|8:1|19,$d
schema.invalidCardinality|8:1|12asources: []
schema.invalidCardinality|8:1|15s/$/a/
schema.invalidCardinality|25:1|26s/expect/case/
END
}

@test "two cases or two suites with one ID are refused before any runs" {
    { cat armor.md && sed 1,7d armor.md; } >twice.md
    run -1 ges-conform twice.md
    assert_line --regexp '^twice.md:43:5: .*absorbs.*conformance.schema.duplicateId'
    run -1 ges-conform armor.md armor.md
    assert_output --regexp '^[^{]*game.armor.*conformance.runner.invalidModel.$'
}

@test "a misspelt field is shown with the one that was meant" {
    edited armor.md '12ahostcount: 2' >bad.md
    run -1 ges-conform bad.md
    assert_output --partial "'case' has no field 'hostcount'; did you mean 'hostCount'?"
    assert_line '   13 | hostcount: 2'
}

@test "line ends, a byte order mark and a missing last newline change nothing" {
    ges-conform armor.md >clean.json
    sed 's/$/\r/' armor.md >crlf.md
    tr '\n' '\r' <armor.md >cr.md
    { printf '\xEF\xBB\xBF' && cat crlf.md; } >bom.md
    head -c -1 armor.md >short.md
    for name in crlf cr bom short; do
        ges-conform $name.md | cmp - clean.json
    done
    edited bom.md '12s/absorbs/Absorbs/' >bad.md
    run -1 ges-conform bad.md
    assert_line --regexp '^bad.md:12:5: '
}

@test "UTF-16 is refused by name" {
    iconv -t UTF-16 armor.md >wide.md
    run -1 ges-conform wide.md
    assert_line --regexp '^wide.md:1:1: .*UTF-16.*invalidUtf8'
}

@test "scalars keep every character, and escapes are JSON's" {
    {
        frontmatter texts valueApi
        test_case all "tags: [\"\\uD83D\\uDE00\\t\\/\\\\\", 'it''s \\n', a#b, \"x"$'\xC2\x85\xE2\x80\xA8\xEF\xBB\xBF\x7F'"y\", 日本] # note" \
            'valueApi: { value: { type: ":Text", value: "a\u0000b" } }'
        fence yaml 'gesBlock: expect' 'value: { length: 3, normalized: { type: ":Text", value: "a\u0000b" } }'
    } >texts.md
    ges-conform texts.md >result.json
    run jq -ac '.cases[0].tags' result.json
    assert_output '["\ud83d\ude00\t/\\","it'\''s \\n","a#b","x\u0085\u2028\ufeff\u007fy","\u65e5\u672c"]'
}

@test "markers inside fences, indented, or among the fixtures are prose" {
    {
        head -n 7 armor.md
        echo '## Fixtures'
        fence yaml 'not: [even YAML' '## Test: inside a fence'
        sed 1,7d armor.md
        printf '%s\n' '## Notes' '  ## Test: indented' '~~~' '### Steps' '~~~'
        fence text '## Test: in prose'
    } >prose.md
    run -0 ges-conform --list prose.md
    assert_output game.armor/absorbs
}

@test "a case inherits from its suite, field by field" {
    edited armor.md '5atags: [b, a]\nrequires: { optional: [vm, value-api] }\nruntimeLimits: { maxExecutionSteps: 1, maxCallDepth: 1 }' >base.md
    edited base.md '/^id: /atags: [c, a]\nlevel: scenario\nruntimeLimits: { maxCallDepth: 2 }' >limited.md
    run -0 verdicts limited.md
    assert_output 'failed assertion.mismatch /steps/hit/local/0'
    edited limited.md 's/maxCallDepth: 2/maxExecutionSteps: 99/' >free.md
    ges-conform --output-dir out free.md >/dev/null
    run jq -c '.cases[0] | [.tags, .level]' out/ConformanceResults.json
    assert_output '[["b","a","c"],"scenario"]'
    run jq -c '.cases[0].requires' out/CrossLanguageResults.json
    assert_output '{"core":["compiler","host","observer","publish-sink","vm"],"optional":["value-api"]}'
}

@test "nesting and size past the limits are refused, on a small stack" {
    edited armor.md "12atags: $(printf '[%.0s' {1..100000})" >deep.md
    run -1 bash -c 'ulimit -s 512; ges-conform deep.md'
    assert_line --regexp 'more than 256 levels.*yaml.limitExceeded'
    { cat armor.md && head -c 17M /dev/zero | tr '\0' x; } >large.md
    run -1 ges-conform large.md
    assert_line --regexp '^large.md: error: more than 16777216 bytes.*yaml.limitExceeded'
}
