#!/usr/bin/env bats
# ges-run --events as a filter and as a coprocess.
# shellcheck disable=SC2016,SC2154

load ../helpers

setup() {
    common_setup
    cat >rules.ges <<'END'
on Echo(value) { publish Echoed(value: value) }
on Hit(target, amount) { emit Damaged(target: target, hp: 20 - amount) }
on Burn matching #fire { emit ConsoleOut('hot') }
on Later(delay) { emit after delay Due; publish Set }
on Spin { emit Before; for i from 1 to 999 and j from 1 to 999 emit Inner; emit After }
on Inner { }
on Forever { emit Forever }
on Deep(levels) { publish Out((from 1 to levels)[:fold list be [], i => [list]]) }
on Wide { publish Out((from 1 to 60)[:fold list be [], i => [list, list]]) }
on Hidden { publish Out(:Record('Box', [it: (from 1 to 60)[:fold l be [], i => [l, l]]])) }
END
}

events() {
    ges-run --events rules.ges "$@"
}

echo_value() {
    echo "{\"name\": \"Echo\", \"args\": {\"value\": $1}}"
}

@test "what is published, or emitted to nobody, is a line of output" {
    run -0 events <<<'{"name": "Hit", "args": {"target": "orc", "amount": 7}, "tags": ["fire"]}'
    assert_output '{"name":"Damaged","args":{"target":"orc","hp":13},"tags":[]}'
    echo 'on A { emit B(1, x: 2); publish C with #t; emit C; publish D } on C { }' >rules.ges
    run -0 events <<<'{"name": "A"}'
    assert_output '{"name":"B","args":{"_1":1,"x":2},"tags":[]}
{"name":"C","args":{},"tags":["t"]}
{"name":"D","args":{},"tags":[]}'
}

@test "console text goes to standard error, and an empty stream is fine" {
    run -0 --separate-stderr events <<<'{"name": "Burn", "tags": ["fire", "x"]}'
    assert_output ''
    assert_equal "$stderr" hot
    run -0 events </dev/null
    assert_output ''
}

@test "every kind of value comes back the same through both forms" {
    cat >values <<'END'
null
true
-9007199254740992
0.1
1e300
"é \"q\" \\ \n \u0000 😀"
[1,[],{}]
{"":1,"a b":{"c":null}}
{"$ges":"9007199254740993"}
{"$ges":"-Infinity"}
{"$ges":"12m"}
{"$ges":"25%"}
{"$ges":"#ready"}
{"$ges":":Vector(x: 1m, y: 2.5m, z: 0m)"}
{"$ges":":Point(x: 1, y: 2, z: 3)"}
{"$ges":":Dice[6, 1]"}
{"$ges":":Range(from: 1, to: 9, step: 2)"}
{"$ges":":Series(factorial, offset: 3)"}
{"$ges":":Handler(Done(value, _))"}
{"$ges":":Message(Done(value: [1]) with #a)"}
{"$ges":":Record(\"Unit\", [hp: 10, name: \"a\"])"}
{"$ges":"[\"$ges\": 1]"}
{"$ges":"[\"a\u0000b\": 1]"}
END
    sed 's/.*/{"name":"Echo","args":{"value":&},"tags":[]}/' values >input
    sed s/Echo/Echoed/ input >expected
    events <input | diff expected -
    events --wire <input | sed s/Echoed/Echo/ | events | diff expected -
}

@test "a JSON integer keeps all 64 bits" {
    run -0 events < <(echo_value 9223372036854775807)
    assert_output --partial '{"$ges":"9223372036854775807"}'
}

@test "unlabelled arguments are keyed by position, or given as an array" {
    echo 'on Pair(_ a, _ b) { publish Sum(a + b) }' >rules.ges
    run -0 events <<<'{"name": "Pair", "args": {"_1": 1, "_2": 2}}
                      {"name": "Pair", "args": [3, 4]}'
    assert_equal "$(jq .args._1 <<<"$output")" $'3\n7'
}

@test "a literal runs no constructor" {
    echo 'record :Unit as { hp: :Number }' >>rules.ges
    run -1 events < <(echo_value '{"$ges": ":Unit(hp: 1)"}')
    assert_output --partial 'at .args.value.$ges: expected one GES data literal'
}

@test "a bad line is reported with its number, and the stream goes on" {
    local line
    while IFS='|' read -r line reason; do
        run -1 --separate-stderr events < <(echo_value 1 && echo && echo "$line" && echo_value 2)
        assert_equal "$(jq .args.value <<<"$output")" $'1\n2'
        assert_regex "$stderr" "^<stdin>:3:.*$reason"
    done <<'END'
{"name": "Echo",|message.invalidJson
{"name": "A", "name": "B"}|message.invalidJson
{"name": "A"} {"name": "B"}|message.invalidJson
[1]|expected an object
{"args": {}}|at .name: expected a string
{"name": "echo"}|at .name: expected a message name.*a capital letter
{"name": "A", "arg": {}}|did you mean "args"
{"name": "A", "args": {"Big": 1}}|at .args.Big: expected a label.*a lower-case letter
{"name": "A", "args": {"_2": 1}}|"_1"
{"name": "A", "tags": ["Big"]}|at .tags\[0\]: expected a tag.*a lower-case letter
{"name": "A", "args": {"a": {"$ges": "1 +"}}}|data literal
{"name": "A", "args": {"a": {"$ges": "1", "b": 2}}}|unknown key "b"
{"version": 1.0, "message": {}}|no point or exponent
{"version": 2, "message": {}}|message.unsupportedVersion
END
}

@test "indented JSON is told, once, to be one message a line" {
    run -1 events < <(echo_value '[1, 2]' | jq .)
    assert_line --regexp '^<stdin>:1: note: write one message a line.*jq -c'
    assert_equal "$(grep -c note: <<<"$output")" 1
    run -1 events <<<'{"name": "echo"}'
    refute_output --partial note:
}

@test "an input that nobody receives gets a warning with the nearest signature" {
    run -0 events <<<'{"name": "Hit", "args": {"amount": 1, "target": 2}}
                      {"name": "Hitt", "args": {"target": 1, "amount": 2}}
                      {"name": "Burn"}
                      {"name": "Unheard"}'
    assert_line --regexp '^<stdin>:1: warning: .*nearest is Hit\(target,amount\).*another order'
    assert_line --regexp '^<stdin>:2: warning: .*nearest is Hit\(target,amount\).*name differs'
    assert_line --regexp '^<stdin>:3: warning: no handler receives Burn\(\) with these tags'
    assert_line '<stdin>:4: warning: no handler receives Unheard() [run.unreceived]'
}

@test "a BOM, CRLF, CR, blank lines and a missing last line end change nothing" {
    printf '\xef\xbb\xbf%s\r\n\r\n \t\n%s\r%s' "$(echo_value 1)" "$(echo_value 2)" "$(echo_value 3)" >input
    run -0 events --ack <input
    assert_equal "$(jq -sc 'map(.ack // .args.value)' <<<"$output")" '[1,1,2,4,3,5]'
}

@test "after a handler's limit its messages are delivered, and the stream goes on" {
    run -1 --separate-stderr events --ack --max-steps 50 < <(echo '{"name": "Spin"}' && echo_value 1)
    assert_equal "$(jq -sc 'map(.name // .ok)' <<<"$output")" '["Before",false,"Echoed",true]'
    assert_regex "$stderr" '^rules.ges:5:.*--max-steps N \(input line 1\)'
}

@test "passing --max-messages ends the run, even if every handler is stopped" {
    run -1 --separate-stderr events < <(echo '{"name": "Forever"}' && echo_value 1)
    assert_output ''
    assert_regex "$stderr" '^<stdin>:1: .*--max-messages'
    echo 'on Forever { emit Forever; for i from 1 to 999 emit ConsoleErr }' >rules.ges
    run -1 timeout 60 ges-run --events --max-steps 3 rules.ges <<<'{"name": "Forever"}'
    assert_line --partial --max-messages
}

@test "pending timers are delivered in order at the end of input" {
    echo 'on Later(delay) { emit after delay Due(delay) }' >rules.ges
    run -0 timeout 60 ges-run --events --virtual-time rules.ges <<'END'
{"name": "Later", "args": {"delay": {"$ges": "9000s"}}}
{"name": "Later", "args": {"delay": {"$ges": "5000s"}}}
END
    assert_equal "$(jq -r '.args._1["$ges"]' <<<"$output")" $'5000s\n9000s'
}

@test "as a coprocess it answers each line, and timers fire while it waits" {
    coproc RULES { events --ack 3>&-; }
    local to=${RULES[1]} from=${RULES[0]} process=$RULES_PID line
    echo '{"name": "Later", "args": {"delay": {"$ges": "0.3s"}}}' >&"$to"
    for _ in 1 2 3; do
        read -r -t 60 -u "$from" line
        echo "$line"
    done >answers
    exec {to}>&-
    wait "$process"
    assert_equal "$(jq -sc 'map(.name // "ack") | sort' answers)" '["Due","Set","ack"]'
}

@test "writing stops at a named limit, and leaves no part of a line" {
    for form in --ack --wire; do
        run -0 events $form <<<'{"name": "Deep", "args": {"levels": 63}}'
        assert_output --partial '"Out"'
        for input in '"Deep", "args": {"levels": 64}' '"Deep", "args": {"levels": 900}' '"Wide"' '"Hidden"'; do
            run -1 --separate-stderr timeout 60 ges-run --events $form rules.ges <<<"{\"name\": $input}"
            refute_output --partial Out
            assert_regex "$stderr" 'MaxJson(Depth|Values).*message.resourceLimit'
        done
    done
}

@test "a line that is too deep or too long is skipped, and an endless one ends the run" {
    {
        echo_value "$(printf '%.0s[' {1..5000})"
        head -c 13000000 /dev/zero | tr '\0' x
        echo
        echo_value 1
    } >input
    run -1 --separate-stderr events <input
    assert_output --partial Echoed
    assert_regex "$stderr" '<stdin>:1:.*resourceLimit.*<stdin>:2:.*MaxJsonLength'
    run -1 timeout 60 ges-run --events rules.ges </dev/zero
    assert_output --partial 'the line has not ended'
}

@test "a long stream with ever new names fits in a small host" {
    echo 'on undeliverable as message { publish Seen(message.name) } on Seen(_ name) { }' >rules.ges
    seq 20000 | sed 's/.*/{"name": "Message&", "args": {"label&": {"key&": "a long text &"}}}/' >input
    events --limit MaxMemoryBytes=300000 <input >output
    assert_equal "$(wc -l <output)" 20000
}

@test "any number of timers may fall due together, on either clock" {
    echo 'on Shoot { emit after 0.01s Reload } on Reload { publish Reloaded }' >rules.ges
    yes '{"name": "Shoot"}' | head -1000 >input
    for clock in --virtual-time --seed=1; do
        run -0 events $clock <input
        assert_equal "${#lines[@]}" 1000
    done
}

@test "a loop of messages ends the run, though timers start it or it sets them" {
    echo 'on Go { for i from 1 to 100 emit after 0.001s Loop }
          on Loop { publish Turn; emit Loop; emit after 0.000001s Idle } on Idle { }' >rules.ges
    for clock in --virtual-time --seed=1; do
        run -1 --separate-stderr timeout 60 ges-run --events $clock rules.ges <<<'{"name": "Go"}'
        assert_equal "${#lines[@]}" 6400
        assert_regex "$stderr" --max-messages
    done
}

@test "a pending timer is not work left over from a pump" {
    echo 'on Go { emit after 1s Late; for i from 1 to 999 { let x be i } }' >rules.ges
    run -1 events --virtual-time --max-messages 1 --max-steps 50 <<<'{"name": "Go"}'
    assert_line --partial '"Late"'
    refute_output --partial --max-messages
}
