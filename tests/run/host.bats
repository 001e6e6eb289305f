#!/usr/bin/env bats
# What stands in for a game under ges-run: manifests and plugins.
# shellcheck disable=SC2016,SC2154

load ../helpers

manifest() {
    echo "{\"format\": \"ges-host\", \"version\": 1, $1}" >host.json
}

main() {
    printf 'on Main(args) {\n%s\n}\n' "$1" >main.ges
}

build_plugin() {
    ${CC:-cc} -shared -fPIC -I"$GES_ROOT/lib/include" -o plugin.so "$GES_ROOT/tests/run/plugin.c"
}

@test "an extension gives its results in turn, repeats the last, and is traced" {
    manifest '"extensions": [{"signature": "a.next(from, _)", "results": [1, {"$ges": "2m"}]},
                             {"signature": "a.log(...)"}]'
    main "for i from 1 to 3 emit ConsoleOut(:a.next(from: i, 'x\"y')); emit ConsoleOut(:a.log(1, 2))"
    run -0 --separate-stderr ges-run --host host.json main.ges
    assert_output $'1\n2m\n2m\nnothing'
    assert_equal "$stderr" 'call :a.next(from: 1, "x""y") -> 1
call :a.next(from: 2, "x""y") -> 2m
call :a.next(from: 3, "x""y") -> 2m
call :a.log(1, 2) -> nothing'
}

@test "a stand-in object holds its converted arguments, and leaves as a record" {
    manifest '"types": [
        {"name": "Shot", "fields": {"aim": "Aim"}, "constructors": [{"aim": "Aim"}]},
        {"name": "Aim", "fields": {"range": "Quantity(m)", "steps": "Integer", "note": "Any"},
         "constructors": [{"range": "Quantity(m)"}], "results": {"steps": 2.5}}]'
    echo 'on Go { publish Out([:Shot(aim: :Aim(range: 3))]) }' >rules.ges
    run -0 --separate-stderr ges-run --events --host host.json rules.ges <<<'{"name": "Go"}'
    assert_equal "$(jq -r '.args._1[0]["$ges"]' <<<"$output")" \
        ':Record("Shot", [aim: :Record("Aim", [note: nothing, range: 3m, steps: 2])])'
    run -0 --separate-stderr ges-run --events --wire --host host.json rules.ges <<<'{"name": "Go"}'
    assert_equal "$(jq -c '[.. | objects | select(.type == "Record").name]' <<<"$output")" '["Shot","Aim"]'
}

@test "a manifest's limits apply, and the command line wins" {
    manifest '"limits": {"MaxLoopIterations": 2}'
    main 'for i from 1 to 3 emit ConsoleOut(i)'
    run -1 ges-run --host host.json main.ges
    assert_output --partial 'MaxLoopIterations of 2'
    run -0 ges-run --host host.json --limit MaxLoopIterations=3 main.ges
}

@test "a manifest may come from a pipe, with a BOM and CRLF" {
    main 'emit ConsoleOut(:a.b())'
    run -0 --separate-stderr ges-run main.ges --host <(printf '\xef\xbb\xbf{"format": "ges-host",\r
        "version": 1, "extensions": [{"signature": "a.b()", "results": ["é"]}]}\r\n')
    assert_output é
}

@test "a wrong manifest is refused with its place and cause" {
    main ''
    local members reason
    while IFS='|' read -r members reason; do
        manifest "$members"
        run -1 ges-run --host host.json main.ges
        assert_line --index 0 --regexp "^host.json:.*$reason.*\[manifest.invalid\]"
    done <<'END'
"sends": [|malformed JSON
"extension": []|did you mean "extensions"
"limits": {"MaxExecutionStep": 1}|did you mean "MaxExecutionSteps"
"limits": {"MaxRandomScopeDepth": 70000}|at .limits.MaxRandomScopeDepth
"sends": ["hit(a)"]|at .sends\[0\]: expected a signature
"handles": ["Hit(a, a)"]|at .handles\[0\]
"extensions": [{"signature": "damage(a)"}]|at .extensions\[0\].signature
"extensions": [{"signature": "a.b(C)"}]|at .extensions\[0\].signature
"extensions": [{"signature": "a.b(c)"}, {"signature": "a.b( c )"}]|listed twice
"extensions": [{"signature": "a.b()", "results": 1}]|expected an array
"extensions": [{"signature": "a.b()", "results": [{"$ges": "x"}]}]|data literal
"types": [{"name": "aim", "fields": {}}]|at .types\[0\].name
"types": [{"name": "A", "fields": {}}, {"name": "A", "fields": {}}]|listed twice
"types": [{"name": "A", "fields": {"x": "number"}}]|at .types\[0\].fields.x: expected a type
"types": [{"name": "A", "fields": {}, "constructors": [{"x": "Any"}]}]|no such field
"types": [{"name": "A", "fields": {}, "constructors": [{}, {}]}]|duplicateConstructor
"types": [{"name": "A", "fields": {}, "results": {"x": 1}}]|no such field
END
    echo '{"format": "ges-host", "version": 2, "more": 1}' >host.json
    run -1 ges-run --host host.json main.ges
    assert_output --partial 'at .version'
    run -1 ges-run --host <(echo '{"format": "ges-host", "version": 1.0}') main.ges
    assert_output --partial 'at .version: expected a whole number, written with no point or exponent'
    run -1 ges-run --host <(echo '{}') main.ges
    assert_output --partial 'at .format'
}

@test "a plugin gives extensions, types and handlers, and needs no stand-in" {
    build_plugin
    manifest '"extensions": [{"signature": "math.twice(_)", "results": [0]}]'
    main 'emit Forward(ConsoleOut(value: :math.twice(:Die().sides)))'
    run -0 ges-run --plugin plugin.so --host host.json main.ges
    assert_output 12
}

@test "a plugin's fault stops the handler with the plugin's own code" {
    build_plugin
    main "emit ConsoleOut(:math.twice('a'))"
    run -1 ges-run --plugin ./plugin.so main.ges
    assert_line --index 0 --regexp '^main.ges:2:.*no number, in Main\(args\) \[test.notNumber\]'
}

@test "a shared object that is missing, of the wrong kind or failing is refused" {
    build_plugin
    main ''
    run -1 ges-run --plugin absent.so main.ges
    assert_output --partial 'absent.so: error: cannot load it'
    run -1 ges-run --native plugin.so main.ges
    assert_output --partial 'does not define ges_native'
    run -1 ges-run --plugin plugin.so --plugin plugin.so main.ges
    assert_output --partial 'ges_plugin_install failed'
}

@test "-o does not overwrite a plugin" {
    build_plugin
    main ''
    run -1 ges-run --plugin plugin.so -o plugin.so main.ges
    assert_output --partial '[io.overwritesInput]'
}
