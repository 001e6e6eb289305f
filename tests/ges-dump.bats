# ges-dump: GESA, program JSON and the other views. The expected texts are model-written.

load helpers

setup() {
    common_setup
    cat >rules.ges <<'END'
module arena

function twice(_ n) be n * 2

on Hit(amount) matching #fire without #wet {
  if amount > 0 { emit Burn(by: twice(amount), note: 'a "b" \ é') }
}
END
    ges-asm rules.ges -o rules.gesb
}

# Writes program JSON for a handler with three registers and these instructions before its return.
program() {
    jq -n "{format: \"ges-program\", version: 1, module: \"m\", registerCount: 3,
        bindings: [{kind: \"MessageHandler\", id: 0, name: \"Go\", entry: 0, registerCount: 3}],
        code: [{op: \"RegisterLocals\", count: 3}, $1, {op: \"ReturnVoid\"}]}"
}

@test "every form of a program gives the same GESA" {
    ges-dump rules.ges >expected
    ges-parse rules.ges | ges-dump | cmp - expected
    ges-parse rules.ges | ges-lower | ges-dump | cmp - expected
    gzip <rules.gesb | ges-dump | cmp - expected
    run ges-dump rules.gesb
    assert_output "$(<expected)"
    assert_line '.module "arena"'
    assert_line $'T_a__b_____:\t\t.text "a \\"b\\" \\\\ é"'
    assert_line --partial 'entry=Hit requiredTags=[T_fire] excludedTags=[T_wet] // "Hit(amount)"'
    assert_line '.source-line "rules.ges" 3 | function twice(_ n) be n * 2'
    assert_line $'function_twice:\t\t // function twice(_)'
    assert_line --regexp '^\s+Call r[0-9]+, function_twice // function twice\(_\)$'
    assert_line --regexp '^\s+StageRegister r0\(amount\)$'
}

@test "operands, modes and floats have their canonical spelling" {
    program '{op: "LoadFloat", result: 0, value: "10000000000000002", unit: "second"},
        {op: "LoadFloat", result: 0, value: "9000000000000000"},
        {op: "LoadFloat", result: 0, value: "0x8000000000000000"},
        {op: "LoadPercentage", result: 0, value: -0.00001},
        {op: "CastUnit", result: 0, source: 0},
        {op: "Negate", result: 0, source: 0, numeric: true},
        {op: "HasPattern", result: 0, source: 1, count: 2, pattern: "CountFace", face: 2},
        {op: "IteratorCreate", result: 0, sources: [1, 2], mode: "Lockstep"},
        {op: "IteratorNext", results: [2, 1], iterator: 0, target: 10, components: true}' |
        ges-dump | sed -n '/RegisterLocals/,/ReturnVoid/s/\t//gp' >code
    diff - code <<'END'
RegisterLocals #3
LoadFloat r0, #1.0000000000000002e16, unit:second
LoadFloat r0, #9000000000000000
LoadFloat r0, #0
LoadPercentage r0, #-1e-5
CastUnit r0, r0, unit:none
Negate r0, r0 mode=Numeric
HasPattern r0, r1, #2, CountFace, r2
IteratorCreate r0, Sources_0 mode=Lockstep
IteratorNext Targets_1, r0, Go_10 output=Components
Go_10:ReturnVoid
END
}

@test "labels are unique, and the shortest symbol names a register" {
    program '{op: "LoadTrue", result: 0}, {op: "LoadFalse", result: 0}' | jq '
        .strings = ["a", "a_2", "a", "?"] |
        .debugSymbols = {names: ["outer", "inner"], symbols: [
            {kind: "Local", register: 0, name: 0, codeStart: 0, codeLength: 4},
            {kind: "Local", register: 0, name: 1, codeStart: 2, codeLength: 1}]}' >labels.json
    run ges-dump labels.json
    assert_output --regexp 'T_a:.*T_a_2:.*T_a_3:.*T_3:'
    assert_output --regexp 'LoadTrue r0\(outer\).*LoadFalse r0\(inner\)'
}

@test "--addresses numbers every instruction" {
    run ges-dump --addresses rules.gesb
    assert_line --regexp '^@0000\s+RegisterLocals'
    assert_line --regexp '^Hit_[0-9]+:$'
    assert_equal "$(grep -c '^@' <<<"$output")" "$(ges-dump --json rules.gesb | jq '.code | length')"
}

@test "--json gives back the same bytes, through jq too, and for a bundle" {
    echo 'on Go { emit Big(n: 9007199254740993) }' | ges-asm --program-version 18446744073709551615 >big.gesb
    cat rules.gesb big.gesb >both.gesb
    ges-dump --json both.gesb | ges-asm | cmp - both.gesb
    ges-dump --json both.gesb | jq -S . | sed 's/$/\r/; 1s/^/\xEF\xBB\xBF/' | ges-asm | cmp - both.gesb
}

@test "an edit to the JSON changes what runs" {
    echo "on Main(args) { emit ConsoleOut('old', 1) }" | ges-dump --json | jq '
        (.code[] | select(.op == "LoadText")).text = "new " |
        (.code[] | select(.op == "LoadInteger")).value = 7' >edited.json
    run ges-run edited.json
    assert_output 'new 7'
}

@test "wrongly shaped JSON is refused at its path" {
    local edit message
    while IFS='|' read -r edit message; do
        program '{op: "LoadInteger", result: 0, value: "1"}' | jq "$edit" >bad.json
        run -1 ges-dump bad.json
        assert_output --regexp "^bad.json: error: .*\\[(json|decode)\\.[A-Za-z]+\\]$"
        assert_output --partial "$message"
    done <<'END'
.format = "other"|at .format: expected "ges-syntax" or "ges-program"
.version = 2|at .version: only version 1
del(.code)|at .code: expected an array, found nothing
.code[1].op = "Frob"|at .code[1].op: there is no opcode "Frob"
.code[1].reslt = 0|unknown key "reslt"; did you mean "result"?
.code[1].result = 65536|at .code[1].result: expected a number from 0 to 65535
.code[1].value = "9223372036854775808"|is not a signed 64-bit integer
.code[1].unit = "mile"|at .code[1].unit: "mile" is not one of
.code[1].result = 3|instruction 1: LoadInteger uses r3, but its frame has 3 registers
END
}

@test "--sections and --source" {
    run ges-dump --sections rules.gesb
    assert_line --index 1 '0x0001  required        1         16  metadata'
    assert_equal "$(awk 'NR > 1 { size += 12 + $4 } END { print 16 + size }' <<<"$output")" \
        "$(wc -c <rules.gesb)"
    ges-dump --source rules.gesb | cmp - rules.ges
    run -1 ges-dump --source --no-debug rules.gesb
    assert_output --partial 'module arena holds no source'
    run -2 ges-dump --source --json rules.gesb
}

@test "a terminal gets the same text in colour, and no control codes from the program" {
    on_terminal 'ges-dump rules.gesb' >coloured
    grep -q $'\e\\[1;34mRegisterLocals' coloured
    sed $'s/\e\\[[0-9;]*m//g; s/\r$//' coloured | diff - <(ges-dump rules.gesb)
    run on_terminal 'NO_COLOR=1 ges-dump rules.gesb'
    refute_output --partial $'\e'
    program '{op: "LoadText", result: 0, text: "\u001b[2J"}' >escape.json
    run on_terminal 'ges-dump escape.json'
    refute_output --partial $'\e[2J'
}

@test "the examples in the manual work" {
    run bash -e -o pipefail <(sed -n 's/\\(dq/"/g; s/^\.Dl //p' "$GES_ROOT/man/ges-dump.1")
    assert_success
    assert_line Hit
    assert_line --regexp '^ +1 Call$'
    sed -n '/^\.Bd/,/^\.Ed/{/^\./!p}' "$GES_ROOT/man/ges-json.5" >hello.json
    run ges-run hello.json
    assert_output Hello
}

@test "gesb(5) lists every opcode" {
    run grep -c '^\.It 0x.. Ta .* Ta \\&' "$GES_BUILD/man/gesb.5"
    assert_output 207
    grep -qF '0xA0 Ta TakeFirst Ta \&R\ result, X\ source, Y\ count' "$GES_BUILD/man/gesb.5"
}
