#!/usr/bin/env bats
# No instruction runs without bound.
#
# The hogs are scaled down here. GES_TEST_FULL_SIZE=1 runs them whole, against the default MaxWork,
# and prints the seconds that each takes.

load ../helpers

HERE=$GES_ROOT/tests/safety

@test "each hog ends at once or stops at a named limit" {
    local line outcome value use power=14 times=20000 limits=(--limit MaxWork=5000000) TIMEFORMAT
    if [[ ${GES_TEST_FULL_SIZE-} ]]; then
        power=30 times=2000000 limits=()
    fi
    # Only the limits on work and memory are left, as in a host that allows long handlers.
    limits+=(--limit=Max{ExecutionSteps,LoopIterations,RangeItems,GeneratedCollectionItems}"=0")
    while read -r line; do
        IFS=';' read -r outcome value use <<<"$line"
        printf 'on Main(args) {\nlet x be %s\nfor i from 1 to %d { let y be %s }\n}\n' \
            "$value" "$times" "$use" >hog.ges
        echo "constant \$greatestPower be $power" >>hog.ges
        TIMEFORMAT=${GES_TEST_FULL_SIZE:+"# %R ${line//%/%%}"}
        { time run timeout 60 ges-run "${limits[@]}" "$HERE/hogs.ges" hog.ges; } 2>&3
        if [[ $outcome == 'ends ' ]]; then
            ((status == 0)) || fail "$line: $output"
        else
            [[ $status == 1 && $output =~ Max(Work|MemoryBytes) && $output == *hog.ges:3:* ]] ||
                fail "$line: $output"
        fi
    done < <(grep '^[a-z]' "$HERE/hogs.txt")
}

@test "with the defaults, a list that holds itself twice is not compared, printed or sent" {
    local use
    echo "constant \$greatestPower be 0" | cat - "$HERE/hogs.ges" >helpers.ges
    for use in 'emit ConsoleOut(tower(60) = tower(60))' 'emit ConsoleOut(tower(60))'; do
        echo "on Main(args) { $use }" >hog.ges
        run -1 timeout 120 ges-run helpers.ges hog.ges
        assert_output --partial MaxWork
    done
    echo 'on Go { publish Out(tower(60)) }' >hog.ges
    run -1 timeout 60 ges-run --events helpers.ges hog.ges <<<'{"name": "Go"}'
    assert_output --partial '[message.resourceLimit]'
}

@test "a loop over several sources lets go of them, so a fold can still append in place" {
    local mode other
    for mode in cartesian lockstep; do
        for other in '[1, 2]' 'args[1]'; do
            echo "on Main(args) { emit ConsoleOut((from 1 to 3000)[:fold acc be [0], i =>
                acc + [[:$mode acc, $other :any a, b where a = 0]]][:count]) }" >fold.ges
            run -0 ges-run --limit MaxWork=500000 fold.ges
            assert_output 3001
        done
    done
}

@test "an iterator that is made but never used does not stop a spin from reaching its limit" {
    cat >spin.ges <<'END'
function spun(_ xs) be asm {
  .register unused, flags, wanted
  CreateMap flags, [spin: true, items: xs]
  MemberAccess wanted, 'spin', flags
  LoadInteger spun, 0
  IteratorCreateOrJump unused, xs, done
  JumpIfTrue wanted, again
  IteratorClose unused
  Jump done
again:
  Jump again
done:
}
on Main(args) { emit ConsoleOut(spun(args)) }
END
    run -1 ges-run spin.ges
    assert_output --partial MaxExecutionSteps
}

@test "a report from a very long line is paid for" {
    printf 'on Main(args) { for i from 1 to 9000 { let y be roll dice 2000d6 } } // %0999999d\n' 0 \
        >hog.ges
    run -1 timeout 60 ges-run --limit MaxWork=20000000 hog.ges
    assert_output --partial MaxWork
}
