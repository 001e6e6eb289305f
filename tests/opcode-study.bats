#!/usr/bin/env bats
# The pairs of the opcode study must agree, or their times mean nothing. Nothing is timed here.

load helpers

STUDY=$GES_BUILD/bench/opcodes/study

# Checks a copy of the pairs in which one file has been edited with sed.
check_edited() {
    mkdir pairs
    cp "$GES_ROOT"/bench/opcodes/*.ges pairs/
    sed -i "$2" "pairs/$1.ges"
    run -1 "$STUDY" --check pairs
}

@test "each opcode agrees with its loop" {
    run -0 "$STUDY" --check "$GES_ROOT/bench/opcodes"
    assert_output '10 pairs agree'
}

@test "a loop that gives a list for dice is caught" {
    check_edited distinct '/Cast loop/d'
    assert_output --partial 'on :Dice[3] the opcode gives :Dice[3] and the loop [3]'
}

@test "a loop that is wrong only about empty input is caught" {
    check_edited has-all '/LoadTrue loop/d; s/JumpIfTrue item, again/LoadTrue loop; &/'
    assert_output --partial 'on [] the opcode gives true and the loop false'
}

@test "a loop that gives the right items in the wrong order is caught" {
    check_edited sort 's/FinishAscending/FinishDescending/'
    assert_output --partial 'gives [0.5m, 1m, 1m, 2m, 3m, 3m] and the loop [3m, 3m, 2m, 1m, 1m, 0.5m]'
}
