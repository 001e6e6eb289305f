#!/usr/bin/env bats
# Input past a limit is refused within bounded memory, and the largest legal programs load.

load ../helpers
load safety

TOOLS=(ges-{parse,lower,asm,dump,run,conform,'link --check'})

@test "each tool refuses input that has no end" {
    local tool
    for tool in "${TOOLS[@]}"; do
        # shellcheck disable=SC2086 # a tool may have an option
        run -1 limited $tool /dev/zero
        assert_output --regexp '/dev/zero.*(large|MiB)'
    done
}

@test "a count that promises more than the file holds is refused" {
    echo 'on Main(args) { emit Out(args) }' >main.ges
    ges-asm -o main.gesb main.ges
    local at=16 size
    # The size of each section in turn, and then the count that it starts with.
    while ((at < $(stat -c %s main.gesb))); do
        size=$(od -An -tu4 -j $((at + 8)) -N 4 main.gesb)
        for place in $((at + 8)) $((at + 12)); do
            cp main.gesb bad.gesb
            printf '\377\377\377\177' | dd of=bad.gesb bs=1 seek=$place conv=notrunc status=none
            run -1 limited ges-run bad.gesb
            assert_output --partial '[decode.'
        done
        at=$((at + 12 + size))
    done
}

# Standard input is a program that prints `done`. A stage that took quadratic time on it would
# run past the timeout.
assert_loads() {
    cat >large.ges
    limited ges-asm -o large.gesb large.ges
    run -0 limited ges-run --limit=Max{RegisterValues=65535,ProcessedEventsPerRun=0} large.gesb
    assert_output 'done'
}

DONE="; emit ConsoleOut('done')"

@test "a handler with the most branches, loops or variables loads" {
    echo "on Main(args) { $(repeat 30000 'if args {}\n') $DONE }" | assert_loads
    echo "on Main(args) { $(repeat 9000 'for v in args {}\n') $DONE }" | assert_loads
    echo "on Main(args) { let v_0 be args; $(repeat 30000 'let v_& be v_@ * 2\n') $DONE }" |
        assert_loads
    echo "on Main(args) { $(repeat 9000 'let v_& be args\n'); $(repeat 9000 'if v_& emit A(v_&)\n') \
        $DONE }" | assert_loads
}

@test "thousands of places in one very long line are found quickly, and exactly" {
    printf "on Main(args) { let v be '%s%s'; %s }" "$(repeat 3000 é)" "$(printf %09000000d 0)" \
        "$(repeat 20000 ':no.such;')" >line.ges
    run -1 limited ges-run line.ges
    assert_line --index 0 --regexp '^line.ges:1:9003030: .*link.missingExtension'
    assert_equal "${#lines[@]}" 20000
}

@test "a program with the most handlers, constants or inlined calls loads" {
    echo "$(repeat 30000 'on Message& {}\n') on Main(args) { ${DONE#;} }" | assert_loads
    echo "$(repeat 30000 'on Main(args) {}\n') on Main(args) { ${DONE#;} }" | assert_loads
    echo "on Main(args) { $(repeat 15000 "emit Out(&.5, 'the text numbered &')\n") $DONE }" |
        assert_loads
    echo "function f0(_ x) be x $(repeat 40 '\nfunction f&(_ x) be f@(x) + f@(x)')
        $(repeat 5000 'on Message&(x) { emit Out(f40(x)) }\n') on Main(args) { ${DONE#;} }" |
        assert_loads
}

@test "the search for misspelt names has one bound for all the errors of a source" {
    local name=aNameThatIsLongEnoughToBeSlow
    repeat 7500 "function f$name&(_ x) be g$name&(x)\n" >slips.ges
    run -1 limited ges-asm -o /dev/null slips.ges
    assert_line --regexp "^slips.ges:1:.*'g${name}1'; did you mean 'f${name}1'"
    assert_line --regexp "^slips.ges:1088:.*'g${name}1088' \["
}

@test "each tool refuses a gzip bomb" {
    head -c 100M /dev/zero | gzip -1 >part.gz
    cat part.gz{,,,,,,,,,,,,,,,,,,,} >bomb.gesb
    local tool
    for tool in ges-{asm,dump,run,'link --check'}; do
        # shellcheck disable=SC2086 # a tool may have an option
        run -1 limited $tool bomb.gesb
        assert_output --partial '256 MiB'
    done
}

@test "the files given to a tool hold at most 10,000 programs" {
    echo 'on Main(args) { }' | ges-asm --no-debug -o 1.gesb
    local count tool
    for count in 1 10 100 1000; do
        cat $count.gesb{,,,,,,,,,} >${count}0.gesb
    done
    gzip <10000.gesb >part.gz
    cat part.gz{,,,,,,,,,}{,,} >many.gesb
    run -0 limited ges-run 10000.gesb
    for tool in ges-{lower,asm,dump,run,link}; do
        run -1 limited "$tool" many.gesb
        assert_output --regexp '^many.gesb: error: .* 10000 programs.*io.tooManyPrograms'
        run -1 limited "$tool" 10000.gesb 1.gesb
        assert_output --regexp '^1.gesb: error: .*io.tooManyPrograms'
    done
}

@test "the output for -o is not held in memory" {
    [[ ${CFLAGS-} != *-fsanitize* ]] || skip "the sanitizers reserve terabytes"
    echo "on Main(args) { let t be (from 1 to 20)[:fold all be 'x', i => all + all]
          for i from 1 to 60 emit ConsoleOut(t) }" >long.ges
    (ulimit -v 50000 && ges-run -o out long.ges)
    assert_equal "$(stat -c %s out)" $((60 * (1048576 + 1)))
}

@test "a tool that runs out of address space says so" {
    [[ ${CFLAGS-} != *-fsanitize* ]] || skip "the sanitizers reserve terabytes"
    echo "on Main(args) { $(repeat 3000 "emit Out([hp: &, name: 'the text numbered &'])\n") }" >a.ges
    echo 'on Main(args) {}' >quiet.ges
    ges-parse -o tree.json a.ges
    ges-lower -o program.json a.ges
    printf '{"name": "Main", "tags": [], "args": {"args": "%04000000d"}}' 0 >event.json
    local command kilobytes refusals=0
    for command in 'ges-parse a.ges' 'ges-asm -o /dev/null tree.json' 'ges-dump program.json' \
        'ges-run a.ges' 'ges-link --emit-c a.ges' 'ges-run --events quiet.ges <event.json'; do
        for ((kilobytes = 8000; kilobytes < 80000; kilobytes += kilobytes / 6)); do
            run bash -c "ulimit -v $kilobytes; timeout 60 $command >/dev/null"
            ((status == 0)) && break
            [[ $status == 1 && $output == *'out of memory'* ]] || fail "$command: $status $output"
            refusals=$((refusals + 1))
        done
    done
    ((refusals > 5))
}
