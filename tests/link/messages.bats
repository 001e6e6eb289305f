#!/usr/bin/env bats
# The warnings of ges-link about messages: where they are raised, and where they must not be.

load ../helpers

# Prints "LINE CODE" for each warning about the source on standard input.
warnings() {
    cat >a.ges
    ges-link --check --diagnostics=json "$@" a.ges 2>found.json
    jq -r '"\(.line) \(.code | ltrimstr("link."))"' found.json
}

manifest() {
    echo "{\"format\": \"ges-host\", \"version\": 1, $1}" >host.json
}

@test "a message that nobody receives, and a handler that nothing triggers" {
    run -0 warnings <<'END'
on Main(args) { emit Lost(a: 1); emit ConsoleOut(1) }
on Orphan { }
END
    assert_output $'1 unreceivedMessage\n2 untriggeredHandler'
}

@test "--strict makes them errors, and then nothing is written" {
    echo 'on Main(args) { emit Lost }' >a.ges
    run -0 ges-link -o loose.gesb a.ges
    assert_output --partial 'warning: nobody receives Lost()'
    run -1 ges-link --strict -o strict.gesb a.ges
    assert_output --partial 'error: nobody receives Lost()'
    assert [ -e loose.gesb ]
    assert [ ! -e strict.gesb ]
}

@test "a near miss is one warning that names the partner and the difference" {
    local send handler difference
    while IFS='|' read -r send handler difference; do
        run -0 warnings <<<"on Main(args) { $send }
                            on $handler { emit Next } on Next { }"
        assert_output '1 nearMiss'
        assert_regex "$(jq -r .message found.json)" "is handled at a.ges:2, but .*$difference"
    done <<'END'
emit Hit(amount: 1)|Hit(damage)|labels differ
emit Hit(1)|Hit(damage)|labels differ
emit Hit(b: 1, a: 2)|Hit(a, b)|another order
emit after 1s Damagd(a: 1)|Damaged(a)|name differs
publish Hit(amount: 1)|Hit(damage)|labels differ
emit Hit|Hit matching #fire|only with tags
END
}

@test "the nearest of several signatures is named" {
    run -0 warnings <<'END'
on Main(args) { emit Hit(x: 1); emit Hit(a: 1, b: 2); emit Hit(a: 1, c: 2) }
on Hit(x) { }
on Hit(a, b) { }
END
    assert_regex "$(cat found.json)" 'Hit\(a,c\); Hit\(a,b\) is handled'
}

@test "name handlers, tags, initialization, functions and publishing raise nothing" {
    run -0 warnings <<'END'
on initialization { emit Any(a: 1); emit Hit with #fire; publish Outward; emit Plain(call()) }
on Any as message { }
on Hit matching #fire { }
on Plain(_ x) without #a { }
function call() be emit FromFunction()
on FromFunction { }
END
    assert_output ''
}

@test "a fallback receives everything, but does not hide a near miss" {
    run -0 warnings <<'END'
on Main(args) { emit Anything }
on undeliverable as message { emit Hit(amount: 1) }
on Hit(damage) { }
END
    assert_output '2 nearMiss'
}

@test "a dead chain is reported at its head, and a dead cycle once" {
    run -0 warnings <<'END'
on Second { }
on First { emit Second }
on Ping { emit Pong }
on Pong { emit Ping }
END
    assert_output $'2 untriggeredHandler\n3 untriggeredHandler'
}

@test "a dynamic send may trigger any handler, and a Handler value its own" {
    run -0 warnings <<<'on Main(args) { emit parse args[1] } on Orphan { }'
    assert_output ''
    run -0 warnings <<'END'
on Main(args) { let callback be Done(value); publish Ask(reply: callback) }
on Done(value) { }
on Orphan { }
END
    assert_output '3 untriggeredHandler'
}

@test "a manifest says what the game sends and handles" {
    manifest '"sends": ["Hit(target, amount)", "Input", "Unused()"], "handles": ["Shown(hp)", "Log"]'
    run -0 warnings --host host.json <<'END'
on Hit(target, amount) matching #fire { publish Shown(hp: 1); emit Log(1, 2) }
on Input(key) { publish Elsewhere }
on Input(button) { publish Shown(health: 1) }
on Hit(amount, target) { }
on Main(args) { }
END
    assert_output $'2 unreceivedMessage\n3 nearMiss\n4 nearMiss\n5 untriggeredHandler'
}

@test "messages pass between the programs of a bundle" {
    echo 'on Main(args) { emit Hit }' | ges-asm -o a.gesb
    echo 'on Hit { }' | ges-asm -o b.gesb
    run -0 ges-link --check --strict a.gesb b.gesb
    run -1 ges-link --check --strict b.gesb
}
