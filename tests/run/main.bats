#!/usr/bin/env bats
# ges-run from Main(args) and from a scenario: the console, exit statuses, limits and timers.
# shellcheck disable=SC2154

load ../helpers

main() {
    printf 'on Main(args) {\n%s\n}\n' "$1" >main.ges
}

@test "arguments arrive as texts: those of --arg, and then those after --" {
    main 'emit ConsoleOut(args)'
    run -0 ges-run main.ges --arg 12 --arg --seed -- '' -3 'é "q"'
    assert_output '["12", "--seed", "", "-3", "é ""q"""]'
    run -0 ges-run main.ges
    assert_output '[]'
    run -2 ges-run main.ges -- $'\xff'
    assert_output --partial 'argument 1 of Main is not UTF-8'
}

@test "the console joins its arguments, and keeps its two streams in order" {
    main "emit ConsoleOut('f(', 12, ') = ', value: 2.5m); emit ConsoleErr(#bad); emit ConsoleOut()"
    run -0 --separate-stderr ges-run main.ges
    assert_output 'f(12) = 2.5m'
    assert_equal "$stderr" '#bad'
    ges-run main.ges >both 2>&1
    printf 'f(12) = 2.5m\n#bad\n\n' | cmp - both
}

@test "the last ErrorCode is the exit status, and nothing resets it" {
    main 'emit ErrorCode(3); emit ErrorCode(code: 7); emit ConsoleOut(1)'
    run -7 ges-run main.ges
    assert_output 1
    main 'emit ErrorCode(3); emit ErrorCode(nothing)'
    run -0 ges-run main.ges
}

@test "a wrong ErrorCode fails the run" {
    for arguments in 256 -1 1.5 2s "'1'" true '' '1, 2' 'status: 1'; do
        main "emit ErrorCode($arguments); emit ErrorCode(9)"
        run -1 ges-run main.ges
        assert_output --partial '[run.errorCodeArgument]'
    done
}

@test "every form of a program runs, from a file or a pipe" {
    main 'emit ConsoleOut(6 * 7)'
    ges-parse main.ges >syntax.json
    ges-lower main.ges >program.json
    ges-asm -o main.gesb main.ges
    gzip -c main.gesb >main.gz
    for file in main.ges syntax.json program.json main.gesb main.gz; do
        assert_equal "$(ges-run "$file") $(ges-run <"$file")" '42 42'
    done
    run -1 ges-run </dev/null
}

@test "each binary is a program, and all of them get Main in order" {
    for name in a b; do
        echo "on Main(args) { emit ConsoleOut('$name') }" | ges-asm -o $name.gesb
    done
    run -0 ges-run b.gesb a.gesb
    assert_output $'b\na'
}

@test "what initialization sends is delivered before Main" {
    cat >order.ges <<'END'
on Main as message { emit ConsoleOut('main') }
on initialization { emit Step }
on Step { emit ConsoleOut('step') }
END
    run -0 ges-run order.ges
    assert_output $'step\nmain'
}

@test "a program with no Main is refused before anything runs" {
    for handler in 'Main(argv)' 'Main(args) matching #a' 'undeliverable as m'; do
        echo "on initialization { emit ConsoleOut('ran') } on $handler { }" >none.ges
        run -1 --separate-stderr ges-run none.ges
        assert_output ''
        assert_regex "$stderr" '^none.ges: error: no handler receives Main\(args\).*run.missingMain'
    done
    run -1 ges-run <<<'on Main() { }'
    assert_output --partial 'the nearest is Main()'
}

@test "a scenario is a program of its own, and replaces Main" {
    echo 'module game
          on Main(args) { emit ConsoleOut(0) }
          on Start(value) { emit ConsoleOut(value + 1) }' >game.ges
    echo 'module test; on initialization { emit Start(value: first()) }' >one.ges
    echo 'module test; function first() be 41' >two.ges
    run -0 ges-run game.ges --scenario one.ges --scenario two.ges
    assert_output 42
    run -2 ges-run game.ges --scenario one.ges -- word
}

@test "a missing import is an error at its line" {
    main 'emit ConsoleOut(:game.score())'
    run -1 ges-run main.ges
    assert_line --index 0 --regexp '^main.ges:2:[0-9]+: error: .*game.score.*\[link\.'
}

@test "a limit names the handler, the line and the option that raises it" {
    main 'for i from 1 to 50 emit Nobody(i)'
    run -1 ges-run --max-steps 20 main.ges
    assert_line --index 0 --regexp '^main.ges:2:.*Main\(args\).*MaxExecutionSteps of 20.*--max-steps'
    run -1 ges-run --limit MaxLoopIterations=49 main.ges
    assert_output --partial 'raise it with --limit MaxLoopIterations=N'
    run -0 ges-run --limit MaxLoopIterations=50 main.ges
}

@test "so does a limit that refuses the program" {
    main 'emit ConsoleOut(f(args))'
    echo 'function f(_ x) be x' >>main.ges
    run -1 ges-run --limit MaxCallDepth=0 main.ges
    assert_line --index 0 --regexp '^main.ges:2:17: .*Main\(args\).*raise it with --limit MaxCallDepth=N'
    run -1 ges-run --limit MaxRegisterValues=1 main.ges
    assert_line --index 0 --regexp '^main.ges:1:1: .*Main\(args\).*--limit MaxRegisterValues=N'
}

@test "a limit that lets the handler go on still fails the run" {
    main 'emit ConsoleOut(roll dice 3d6)'
    run -1 ges-run --limit MaxDiceCount=2 main.ges
    assert_output --partial 'Main(args) reached the limit MaxDiceCount of 2'
}

@test "a limit in initialization is reported once, and prints nothing" {
    echo 'on initialization { emit ConsoleOut(1); for i from 1 to 99 emit A } on Main(args) { }' >a.ges
    run -1 --separate-stderr ges-run --max-steps 20 a.ges
    assert_output ''
    assert_equal "$(grep -c error: <<<"$stderr")" 1
}

@test "exactly --max-messages messages are allowed" {
    main 'for i from 1 to 4 emit ConsoleOut(i)'
    run -0 ges-run --max-messages 5 main.ges
    run -1 --separate-stderr ges-run --max-messages 4 main.ges
    assert_output $'1\n2\n3'
    assert_regex "$stderr" 'MaxProcessedEventsPerRun of 4; raise it with --max-messages'
}

@test "wrong limits and clashing modes are usage errors" {
    main ''
    for options in '--limit MaxSteps=1' '--limit MaxCallDepth' '--limit MaxCallDepth=x' \
        '--limit MaxRandomScopeDepth=-1' '--max-steps 0' '--max-messages -1' '--seed 1.5' --wire \
        --ack '--events --interactive' '--events -' '--events --arg a'; do
        read -ra words <<<"$options"
        run -2 ges-run main.ges "${words[@]}"
    done
    run -2 ges-run --events
}

@test "a seed repeats a run, and a failed run tells its seed" {
    main 'emit ConsoleOut(random from 1 to 1000000000); emit ErrorCode(999)'
    run -1 --separate-stderr ges-run main.ges
    local first=$output
    run -1 --separate-stderr ges-run main.ges --seed "$(sed -n 's/.*--seed \([-0-9]*\).*/\1/p' <<<"$stderr")"
    assert_output "$first"
    main 'emit ErrorCode(999)'
    run -1 ges-run main.ges
    refute_output --partial seed
}

@test "delayed messages are waited for, or skipped to in virtual time" {
    main "emit after 0.02s ConsoleOut('late'); emit after 0.01s ConsoleOut('soon'); emit ConsoleOut('now')"
    run -0 ges-run main.ges
    assert_output $'now\nsoon\nlate'
    sed -i 's/0\.0\([12]\)s/\1000000s/g' main.ges
    run -0 timeout 60 ges-run --virtual-time main.ges
    assert_output $'now\nsoon\nlate'
}

@test "each timer is allowed exactly --max-messages messages, from Main and at the console" {
    local statement='for i from 1 to 100 emit after 0.001s Due(i)'
    main "$statement"
    echo 'on Due(_ i) { emit ConsoleOut(i) }' >>main.ges
    for clock in --virtual-time --seed=1; do
        run -0 ges-run $clock --max-messages 2 main.ges
        assert_output "$(seq 100)"
        run -0 ges-run $clock --max-messages 2 --interactive main.ges <<<"$statement"
        assert_output "$(seq 100)"
        run -1 --separate-stderr ges-run $clock --max-messages 1 main.ges
        assert_output ''
    done
}

@test "-o replaces a file only after a run that did not fail, and never an input" {
    main 'emit ConsoleOut(1)'
    ges-run -o out main.ges
    run -1 ges-run -o out --max-steps 1 main.ges
    assert_equal "$(cat out)" 1
    run -1 ges-run -o main.ges main.ges
    assert_output --partial 'overwrite the input'
}

@test "a full disk is an error, and a closed pipe ends an endless run quietly" {
    echo "on Main(args) { emit ConsoleOut('tick'); emit after 1s Main(args: args) }" >loop.ges
    run -1 timeout 60 bash -c 'ges-run --virtual-time loop.ges >/dev/full'
    assert_output --partial '[io.write]'
    run timeout 60 bash -c 'ges-run --virtual-time loop.ges | head -1'
    assert_output tick
}

@test "the first value that is too large to print ends the run, at a limit of the run" {
    main 'let tower be (from 1 to 60)[:fold list be [], i => [list, list]]
          emit ConsoleOut(1); for i from 1 to 50 emit ConsoleOut(2, tower)'
    for limit in MaxWork MaxMemoryBytes; do
        run -1 --separate-stderr timeout 60 ges-run --limit $limit=100000 main.ges
        assert_output 1
        assert_equal "$stderr" "ges-run: error: ConsoleOut(*) was stopped by the limit $limit of \
100000; raise it with --limit $limit=N [run.limit]"
    done
}

@test "a line that repeats one text is no longer than MaxMemoryBytes" {
    main "let t be (from 1 to 14)[:fold all be 'x', i => all + all]
          emit ConsoleErr(t, t, t, t, t, t, t, t, t, t, t, t, t, t, t, t)"
    run -0 ges-run --limit MaxMemoryBytes=262144 main.ges
    assert_equal "${#output}" 262144
    run -1 ges-run --limit MaxMemoryBytes=262143 main.ges
    assert_output --partial 'ConsoleErr(*) was stopped by the limit MaxMemoryBytes'
}
