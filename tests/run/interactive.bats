#!/usr/bin/env bats
# The event console, from a pipe and at a terminal.
# shellcheck disable=SC2154

load ../helpers

setup() {
    common_setup
    write_rules 1
}

write_rules() {
    echo "module game
on initialization { emit ConsoleOut('start $1') }
on Hit(amount) matching #a without #b { }
on Ask { emit ConsoleOut('rules $1') }" >game.ges
}

# Starts a console whose input and output the test holds. `say` types, and `hear` waits for a text.
converse() {
    mkfifo keys
    "$@" <keys >screen 2>&1 3>&- &
    process=$!
    exec {keyboard}>keys
}

say() {
    printf '%b' "$1" >&"$keyboard"
}

hear() {
    for _ in {1..600}; do
        [ "$(grep -ac -- "$1" screen)" -ge "${2:-1}" ] && return
        sleep 0.05
    done
    fail "expected '$1' in: $(cat screen)"
}

hang_up() {
    exec {keyboard}>&-
    status=0
    wait "$process" || status=$?
}

@test "statements run against the loaded programs, and Main is not sent" {
    run -0 ges-run -i game.ges <<<$'emit Ask\n\nlet x be 2; emit ConsoleOut(x * 3) // six'
    assert_output $'start 1\nrules 1\n6'
}

@test "a refused input is placed in its own line, and the session goes on" {
    run -1 ges-run -i <<'END'
let x be 1
emit ConsoleOut(x)
} on Sneak {
if true {
:lod a
:list all
:dump
:dump 7
emit ConsoleOut('still here')
END
    assert_line --regexp '^<console>:1:17: error: '
    assert_line --regexp "^<console>: error: expected '}'"
    assert_line --partial 'the console takes statements only'
    assert_line --partial 'there is no command :lod; try :load'
    assert_line --partial ':list takes no argument'
    assert_line --partial ':dump takes PROGRAM'
    assert_line --partial "no program is called '7'"
    assert_line 'still here'
}

@test "a declaration is told to go in a file" {
    for input in 'function f() be 1' ' on Foo {}' 'on Foo {' 'record :A as { }' 'emit A; module m'; do
        run -1 ges-run -i <<<"$input"
        assert_output "ges-run: error: the console takes statements only: put declarations in a \
file, and :load it [run.command]"
    done
    run -0 ges-run -i <<<"let once be 'a; on Foo'; emit ConsoleOut(once) // ; on"
    assert_output 'a; on Foo'
}

@test "programs are loaded, listed and unloaded, and numbers are not reused" {
    cp game.ges "it's here.ges"
    run -1 --separate-stderr ges-run -i <<'END'
:load game.ges
:load 'it''s here.ges'
:unload game
:unload 1
emit Ask
:unloadAll
emit Ask
:load absent.ges
:load game.ges
:list
END
    assert_output $'start 1\nstart 1\nrules 1\nstart 1'
    assert_regex "$stderr" 'programs 1 and 2 are both named game'
    assert_equal "${stderr_lines[-1]}" '3  game  version 0, 2 handlers, from game.ges'
}

@test ":handler, :dump, :source and :help show what is there" {
    ges-asm --no-debug -o bare.gesb game.ges
    run -0 ges-run -i game.ges <<<$':handler\n:dump game\n:source @1\n:load bare.gesb\n:source 2\n:help\n:help load'
    assert_line 'native  ConsoleOut(...)'
    assert_line '1  game  Hit(amount) matching #a without #b'
    assert_output --partial "$(ges-dump game.ges)"
    assert_output --partial "// game.ges"$'\n'"$(cat game.ges)"
    assert_line 'This program was built without its source.'
    assert_equal "$(grep -c '^  :load FILE' <<<"$output")" 2
}

@test ":quit drops pending timers, and the end of input delivers them" {
    run -0 timeout 60 ges-run -i <<<$'emit after 9000s ConsoleOut(1)\n:quit\nemit ConsoleOut(2)'
    assert_output ''
    run -0 ges-run -i --virtual-time <<<'emit after 9000s ConsoleOut(1)'
    assert_output 1
}

@test "a limit ends the session" {
    run -1 ges-run -i --max-steps 9 <<<$'for i from 1 to 99 emit A\nemit ConsoleOut(\'later\')'
    assert_line --index 0 --regexp '^<console>:1:.*--max-steps'
    refute_line later
}

@test ":reload restarts the seed and the exit code, and rereads each member of a bundle" {
    for name in a b; do echo "module $name; on Ask { emit ConsoleOut('$name') }" | ges-asm; done >two.gesb
    run -0 --separate-stderr ges-run -i --seed 1 two.gesb <<'END'
emit ConsoleOut(random from 1 to 999999); emit ErrorCode(4)
:unload a
:reload
emit ConsoleOut(random from 1 to 999999); emit Ask
END
    assert_output "${lines[0]}"$'\n'"${lines[0]}"$'\nb'
}

@test "a reload that fails to compile, link or initialize keeps the session" {
    converse ges-run -i --max-steps 100 game.ges
    hear 'start 1'
    local failures=0
    for rules in 'on Ask {' 'on Ask { :a.b() }' 'on initialization { for i from 1 to 999 emit A }'; do
        echo "$rules" >game.ges
        say ':reload\nemit Ask\n'
        hear 'rules 1' $((++failures))
    done
    write_rules 2
    say ':reload\nemit Ask\n'
    hang_up
    assert_equal "$status" 1
    assert_equal "$(tail -2 screen)" $'start 2\nrules 2'
}

@test "at a terminal there is editing, history, Ctrl+N, Ctrl+C, and timers between keys" {
    converse env TERM=vt100 script --quiet --return --flush --command 'exec ges-run -i' /dev/null
    hear 'ges> '
    say 'mit ConsoleOut(11 * 11)\001e\r'
    hear '^121'
    hear 'ges> ' 2
    say '\020\r'
    hear '^121' 2
    hear 'ges> ' 3
    say 'let x be 12\016emit ConsoleOut(x * x)\r'
    hear '^144'
    hear 'ges> ' 4
    say 'dropped'
    hear dropped
    say '\003'
    hear 'ges> ' 5
    say 'emit after 0.2s ConsoleOut(13 * 13)\r'
    hear 169
    say '\004'
    hang_up
    assert_equal "$status" 0
}

@test "other runs do not load libedit" {
    run -0 ldd "$GES_BUILD/ges-run"
    refute_output --partial libedit
}
