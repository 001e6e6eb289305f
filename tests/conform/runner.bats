#!/usr/bin/env bats
# The runner passes the project's suites, and fails each kind and channel when it should.

load conform

# Reads lines of "case|verdict|sed script", and expects each edit of a suite to end the case so.
changes() {
    local id verdict script suite
    suite=$(sed -n 's/^suiteId: //p' "$1")
    while IFS='|' read -r id verdict script; do
        edited "$1" "$script" >changed.md
        run -0 verdicts --fixtures . --case "$suite/$id" changed.md
        [[ $verdict == /* ]] && verdict="failed assertion.mismatch $verdict"
        assert_equal "$script: $output" "$script: $verdict"
    done
}

@test "the project's suites pass, and warmed dispatch allocates nothing" {
    ges-conform --profile c-allocator -o result.json "$SUITES"
    run jq -c '[.summary.passed == .summary.total, ([.cases[].performance.metrics[]?.measured] | length, unique)]' result.json
    assert_output '[true,16,["0"]]'
}

@test "each part of a value is compared" {
    changes "$SUITES/runner/channels.md" <<'END'
values|/steps/run/local/0/name|s/name: Echo/name: Other/
values|/steps/run/local/0/tags/0|s/tags: .loud./tags: []/
values|/steps/run/local/0/args/0/name|/local:/,$s/name: given/name: taken/
values|/steps/run/local/0/args/0/value/items/0|/local:/,$s/"11"/"12"/
values|/steps/run/local/0/args/0/value/items/0|/local:/,$s/int64", value: "11"/binary64", value: "11"/
values|/steps/run/local/0/args/0/value/items/1|/local:/,$s/"1.5"/"1.5000000000000002"/
values|/steps/run/local/0/args/0/value/items/2|/local:/,$s/unit: m/unit: s/
values|/steps/run/local/0/args/0/value/items/3|/local:/,$s/:Percentage/:Number.binary64/
values|/steps/run/local/0/args/0/value/items/4|/local:/,$s/"word"/"Word"/
values|/steps/run/local/0/args/0/value/items/5|/local:/,$s/:Tag/:Text/
values|/steps/run/local/0/args/0/value/items/6|/local:/,$s/value: true/value: false/
values|/steps/run/local/0/args/0/value/items/8|/local:/,$s/"3", unit: s/"3"/
values|/steps/run/local/0/args/0/value/items/9|/local:/,$s/6, 1/1, 6/
values|/steps/run/local/0/args/0/value/items/10|/local:/,$s/Range.int64/Range.binary64/
values|/steps/run/local/0/args/0/value/items/11/entries/0/key|/local:/,$s/key: key/key: other/
values|/steps/run/local/0/args/0/value/items/12|/local:/,$s/:Crate/:Map/
values|/steps/run/local/0/args/0/value/items/12|/local:/,${/:Crate/d}
values|passed passed|/local:/,$s/":Nothing"/":Number.binary64", value: "NaN"/
values|passed passed|/local:/,$s/entries: .{ key: key/&, value: { type: ":Nothing" } }, { key: key/
tolerance|/steps/run/local/0/args/0/value|s/maxUlps: 1/maxUlps: 0/
tolerance|/steps/run/local/0/args/0/value|s/"0.3"/"0.29999999999999993"/
tolerance|passed passed|s/"0.3"/"0.3000000000000001"/
END
}

@test "each channel of a scenario is compared, and an absent one means none" {
    changes "$SUITES/runner/channels.md" <<'END'
observer|/steps/shout/local/0|/^  shout:/{n;N;d}
observer|/steps/shout/outbound/0|/^    outbound:/,+1d
observer|/steps/shout/outbound/0|/^id: observer/apublishSink: absent
observer|/steps/shout/diagnostics/0|/^    diagnostics:/,+1d
observer|/steps/shout/diagnostics/0/programName|s/programName: heard/programName: null/
observer|/steps/shout/trace/0/signatureId|s/"Start()"/"Start(*)"/
observer|/steps/shout/trace/1/result/outboundAccepted|/^id: observer/apublishSink: reject
observer|/steps/shout/trace/2/diagnostic/code|s/test.declaredFault } }/test.other } }/
observer|/steps/shout/trace/3|/dispatchCompleted/d
observer|/steps/spin/runtimeLimits/include/0|s/limit: 3/limit: 4/
observer|/steps/spin/runtimeLimits/include/0|s/limit: 3/detailContains: "no such words"/
observer|/steps/spin/runtimeLimits/include/1|s/limit: 3 }/&, { any: true }/
observer|/steps/spin/runtimeLimits/exclude/0|s/name: MaxExecutionSteps/any: true/
lifecycle|/initialization/local/0/name|s/name: Begun/name: Ended/
lifecycle|/initialization/hostReady|s/hostReady: true/hostReady: false/
lifecycle|/initialization/programStarts/base|s/base: ready/base: pending/
lifecycle|/initialization/programStarts/late|s/base: ready/late: ready/
lifecycle|/stepActions/pause/0/expectResult|s/expectResult: false/expectResult: true/
lifecycle|/stepActions/pause/1/expectError|s/link.missingExtension/link.other/
lifecycle|/stepActions/pause/1/expectError|s/:nowhere.missing()//
lifecycle|/stepActions/pause/1/expectError|/expectError/d
lifecycle|/steps/pause/paused|s/paused: true/paused: false/
lifecycle|/steps/pause/waiting|s/waiting: true/waiting: false/
lifecycle|/steps/stray/accepted|/accepted: false/d
lifecycle|/steps/stray/idleDurationMicroseconds|s/Microseconds: "0"/Microseconds: "none"/
hosts|/hosts/0/nativeHandlers/door/actions/0/expectResult|s/expectResult: true/expectResult: false/
observer|error runner.unhandledException compiling: the input was refused|s/publish Shout/publish (/
END
}

@test "each kind without a scenario can fail" {
    changes "$SUITES/runner/kinds.md" <<'END'
compile-error|/error|s/line: 2/line: 3/
compile-error|/error|s/phase: validate/phase: compile/
compile-error|failed compile.expectedError /error|s/nowhere(1)/1/
load-error|/error|s/programName: needy/programName: other/
load-error|failed load.expectedError /error|s/:nowhere.missing/:test.truth/
load-error|error runner.unhandledException compiling: the input was refused|s/:nowhere.missing/missing/
message|/message/name|s/^  name: Heal/  name: Hurt/
message|/message/signatureId|s/  signatureId: "Heal(points)"/  signatureId: "Heal()"/
message|/message/messageSignatureId|s/messageSignatureId: .*/messageSignatureId: "Heal()"/
message|/message/matches|s/matches: true/matches: false/
message|/message/argumentCount|s/argumentCount: 1/argumentCount: 2/
message|/message/signatureEquals|s/signatureEquals: true/signatureEquals: false/
message|/message/signatureHashEquals|s/signatureHashEquals: true/signatureHashEquals: false/
message|/message/handlerEquals|s/handlerEquals: false/handlerEquals: true/
message|/message/messageEquals|s/messageEquals: false/messageEquals: true/
message|/message/conformanceEquals|s/conformanceEquals: false/conformanceEquals: true/
message|/message/createdMessageSignatureId|s/createdMessageSignatureId: .*/createdMessageSignatureId: x/
message|/message/json|s/"version":1/"version":2/
message|/message/error|s/roundTripJson: true/json: "{"/
message-error|/message/error|s/duplicateArgumentName/invalidMessage/
message-error|/message/error|s/"points "/extra/
value|/value/normalized|/normalized/s/int64/binary64/
value|/value/isNumeric|s/isNumeric: true/isNumeric: false/
value|/value/hasValue|s/hasValue: true/hasValue: false/
value|/value/isNothing|s/isNothing: false/isNothing: true/
value|/value/hasUnit|s/hasUnit: true/hasUnit: false/
value|/value/asBoolean|s/asBoolean: true/asBoolean: false/
value|/value/length|s/asBoolean: true/length: 5/
value|/value/customTypeName|s/asBoolean: true/customTypeName: Door/
value|/value/equal|s/:second/:meter/
value|/value/equalHash|s/equalHash: true/equalHash: false/
value|/value/notEqual|s/notEqual: true/notEqual: false/
catalog|/externalType/typeCount|s/typeCount: 2/typeCount: 3/
catalog|/externalType/error|s/Door, Key/Door, Door/
metadata|/metadata/messageDefinitions/0/count|s/count: 2/count: 1/
metadata|/metadata/messageDefinitions/0/signatureIds/0|s/"Open(door)", //
metadata|/metadata/messageDefinitions/0/name|s/Open, count: .*/Shut }/
metadata|/metadata/programResources/requiredCallStackDepth|s/Depth: 0/Depth: 1/
metadata|/metadata/handlerResources/0/requiredRegisterCount|s/RegisterCount: 2/RegisterCount: 1/
metadata|/metadata/handlerResources/0|s/signatureId: "Open(door,key)"/signatureId: "Open()"/
opcodes|/opcodes/contains/Add|s/contains: .Nop./contains: [Add]/
opcodes|/opcodes/excludes/Nop|s/Divide/Nop/
opcodes|/opcodes/counts/Multiply|s/Multiply: 2/Multiply: 1/
opcodes|/opcodes/minimumCounts/Multiply|s/Multiply: 1/Multiply: 3/
opcodes|error runner.invalidModel no opcode is called 'Divid'|s/Divide/Divid/
END
}

@test "a binary fixture is verified, read, rewritten, compared and run" {
    echo 'module door; on Knock { emit Opened }' >door.ges
    ges-asm door.ges -o door.gesb
    identify_compiler door.gesb
    head -c 15 door.gesb >short.gesb
    sed 's/^GESB/GESC/' door.gesb >magic.gesb
    {
        frontmatter binary programBinary
        binary_case valid door.gesb 'outcome: valid, moduleName: door, rewriteByteExact: true, opaqueSectionCount: 0' |
            sed -e '/^binary:/asteps: { run: { local: [{ name: Opened }] } }' \
                -e '/programVersion/a\  compareCompiledRuntime: true'
        fence ges "$(cat door.ges)"
        one_step Knock
        binary_case magic magic.gesb 'outcome: readError, errorCode: InvalidMagic, byteOffset: 0'
    } >binary.md
    run -0 ges-conform --fixtures . binary.md
    truncate -s 65M huge.gesb
    changes binary.md <<END
valid|/binary/moduleName|s/moduleName: door/moduleName: gate/
valid|/binary/rewriteByteExact|s/rewriteByteExact: true/rewriteByteExact: false/
valid|/binary/rewriteSha256|s/rewriteByteExact: true/rewriteSha256: $(printf 'A%.0s' {1..64})/
valid|/binary/opaqueSectionCount|s/opaqueSectionCount: 0/opaqueSectionCount: 1/
valid|/binary/requiredRegisterCount|s/opaqueSectionCount: 0/requiredRegisterCount: 9/
valid|/binary/requiredCallStackDepth|s/opaqueSectionCount: 0/requiredCallStackDepth: 9/
valid|/binaryFixture/programVersion|s/programVersion: 0/programVersion: 18446744073709551615/
valid|/binaryFixture/compilerId|s/compilerId: .*/compilerId: other/
valid|/binaryFixture/compareCompiledRuntime|s/emit Opened/emit Closed/
valid|/steps/run/local/0/name|s/name: Opened/name: Closed/
magic|/binary/outcome|s/readError/validationError/
magic|/binary/errorCode|s/InvalidMagic/InvalidUtf8/
magic|/binary/byteOffset|s/byteOffset: 0/byteOffset: 4/
magic|error resource.unavailable the fixture 'magic' was not found|s/magic.gesb/absent.gesb/
magic|error resource.limitExceeded the fixture 'magic' is larger than 67108864 bytes|s/magic.gesb/huge.gesb/
END
    edited binary.md 's/magic.gesb/short.gesb/' >changed.md
    run -0 verdicts --fixtures . changed.md
    assert_line --index 1 --partial 'error resource.integrityMismatch'
    edited binary.md 's|magic.gesb|../magic.gesb|' >changed.md
    run -1 ges-conform --fixtures . changed.md
    assert_output --partial conformance.schema.invalidValue
    run -1 ges-conform binary.md
    assert_output --partial 'name the directory of the fixtures with --fixtures'
}

@test "a missing core capability is an error, and a missing optional one a skip" {
    armor
    run -1 --separate-stderr ges-conform --without vm --without host armor.md "$SUITES/performance"
    run jq -c '[.status, (.cases[0] | .code, .missingCapabilities)]' <<<"$output"
    assert_output '["error","conformance.runner.missingCoreCapability",["host","vm"]]'
    run -0 --separate-stderr ges-conform "$SUITES/performance"
    run jq -c '[.status, (.cases[0] | .code, .missingCapabilities)]' <<<"$output"
    assert_output '["skipped","conformance.runner.missingOptionalCapability",["performance"]]'
    run -0 --separate-stderr ges-conform armor.md "$SUITES/performance"
    assert_equal "$(jq -r .status <<<"$output")" passed
    run -0 verdicts --without vm --without compiler --case runner.channels/hosts "$SUITES/runner"
    assert_output 'passed passed'
}

# Prints a performance suite, with the metrics given, whose compilation and load allocate.
measured_suite() {
    frontmatter measured performance
    test_case load 'performance: { iterations: 8 }'
    fence ges 'on Start { emit Done }'
    one_step Start
    fence yaml 'gesBlock: expect' 'steps: { run: { local: [{ name: Done }] } }' \
        "performance: { profiles: { mine: { metrics: { $1 } } } }"
}

@test "a measurement is held to the least of its bounds, after correctness" {
    measured_suite 'compile.allocated: { reference: 4, unit: B, maximum: 9, toleranceRelative: 0.5, toleranceAbsolute: 3 }' >measured.md
    run -0 verdicts --profile mine measured.md
    assert_output 'failed performance.regression /performance/metrics/compile.allocated'
    run -1 --separate-stderr ges-conform --profile mine measured.md
    run jq -c '.cases[0].performance.metrics[] | [.reference, .allowed, .unit, .passed]' <<<"$output"
    assert_output '["4","6","B",false]'
    run -0 verdicts --profile other measured.md
    assert_output --partial 'error runner.missingPerformanceProfile'
    edited measured.md 's/name: Done/name: Other/' >wrong.md
    run -0 verdicts --profile other wrong.md
    assert_output 'failed assertion.mismatch /steps/run/local/0/name'
    for metric in 'run.heat: { unit: B' 'run.elapsed: { unit: B'; do
        measured_suite "$metric, reference: 0, maximum: 1e300 }" >unknown.md
        run -0 verdicts --profile mine unknown.md
        assert_output --partial 'error runner.invalidEnvironment the measurement of'
    done
}

@test "metrics come in their units, with their evidence" {
    bound='reference: 0, maximum: 1e300'
    measured_suite "program-load.allocated: { unit: KiB, $bound }, run.elapsed: { unit: ns, $bound },
        run.per-invoke-elapsed: { unit: ns/iteration, $bound }" | sed '/,$/{N;s/\n//}' >measured.md
    ges-conform --profile mine --isolate --output-dir out measured.md >/dev/null
    # shellcheck disable=SC2016
    run jq -c --slurpfile evidence out/MeasurementEvidence.json '
        $evidence[0].cases[0].measurementEvidence as $e | .cases[0].performance.metrics
        | map_values(.measured | tonumber)
        | [.["program-load.allocated"] * 1024 == ($e.samples["program-load"].bytes | max),
           .["program-load.allocated"] > 0,
           .["run.elapsed"] == ($e.samples.run.nanoseconds | min),
           .["run.elapsed"] == .["run.per-invoke-elapsed"] * 8,
           $e.controls.allocatingBytes > 0, $e.controls.nonallocatingBytes,
           $e.processedMessages, $e.observerCallbacks]' out/ConformanceResults.json
    assert_output '[true,true,true,true,true,0,8,24]'
}

@test "isolation changes no result, and no place of a failure" {
    edited "$SUITES/runner/channels.md" 's/name: Shout/name: Whisper/' >changed.md
    ges-conform changed.md "$SUITES/runner/kinds.md" >plain.json 2>plain.log || true
    ges-conform --isolate changed.md "$SUITES/runner/kinds.md" >isolated.json 2>isolated.log || true
    cmp plain.json isolated.json
    cmp plain.log isolated.log
    assert_equal "$(jq .summary.failed plain.json)" 1
}

@test "a crash-sensitive case that never ends fails alone" {
    armor
    {
        frontmatter endless scriptApi
        test_case spin 'categories: [crash-sensitive]' \
            'runtimeLimits: { maxProcessedEventsPerRun: 9000000000000000000 }'
        fence ges 'on Start { emit Start }'
        one_step Start
    } >endless.md
    run -0 verdicts --timeout 1 endless.md armor.md
    assert_output $'error runner.unhandledException the worker ran out of time\npassed passed'
}

@test "a call chain thousands deep is valid, and a cycle that long is found, on a small stack" {
    {
        echo 'on Start(value) { emit Done(value: link1(value)) }'
        for ((i = 1; i < 6000; i++)); do
            echo "function link$i(_ value) be link$((i + 1))(value)"
        done
        echo 'function link6000(_ value) be last(value)'
        echo 'function last(_ value) be :test.echo(value)'
    } >chain.ges
    ges-asm --no-debug chain.ges -o chain.gesb
    identify_compiler chain.gesb
    # The call of `last` is made a call of `link1`. Its target is at byte 6 of its 16.
    # shellcheck disable=SC2016
    read -r address target < <(ges-dump --json chain.gesb | jq -r '
        (.bindings | INDEX(.name)) as $routine
        | [$routine.link6000.entry + (.code[$routine.link6000.entry:] | map(.op) | index("Call")),
           $routine.link1.entry] | @tsv')
    code=$(ges-dump --sections chain.gesb | awk '/^0x000/ { at += 12 + $4 } END { print 16 + at + 12 + 4 }')
    cp chain.gesb cycle.gesb
    little_endian "$target" | dd of=cycle.gesb bs=1 count=2 seek=$((code + 16 * address + 6)) conv=notrunc
    {
        frontmatter program.call-graph-depth programBinary
        binary_case valid chain.gesb 'outcome: valid, requiredCallStackDepth: 6001, rewriteByteExact: true'
        binary_case cyclic cycle.gesb 'outcome: validationError, errorCode: CyclicCallGraph'
        test_case run 'kind: scriptApi' 'runtimeLimits: { maxCallDepth: 6001, maxRegisterValues: 65535 }'
        fence ges "$(cat chain.ges)"
        one_step Start
        fence yaml 'gesBlock: expect' 'steps:' '  run:' \
            '    input: { args: [{ name: value, value: { type: ":Tag", value: deep } }] }' \
            '    local: [{ name: Done, args: [{ name: value, value: { type: ":Tag", value: deep } }] }]'
    } >chain.md
    run -0 verdicts --fixtures . chain.md
    assert_output $'passed passed\npassed passed\npassed passed'
}
