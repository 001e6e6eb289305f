#!/usr/bin/env bats
# Speed changes no behaviour: generated programs do the same however they are run.
#
# GES_TEST_SCALE multiplies the number of seeds. To study a failure,
# `tests/vm/differential source SEED 1` in the build folder prints the program.

load ../helpers

PATH=$GES_BUILD/tests/vm:$PATH
SCALE=${GES_TEST_SCALE:-1}

# A run that outgrows the rig is not compared, but those must be few.
assert_compared_at_least() {
    [[ $output =~ compared\ ([0-9]+) ]]
    ((BASH_REMATCH[1] >= $1)) || fail "$output"
}

@test "optimizing and the frame budget change no message, draw, count or stop" {
    run -0 differential frames 1 $((250 * SCALE))
    assert_compared_at_least $((400 * SCALE))
    assert_line "never ran:"
    assert_line "limits: MaxQueuedMessagesPerRun MaxExecutionSteps MaxLoopIterations \
MaxRandomScopeDepth MaxRangeItems MaxGeneratedCollectionItems MaxDiceCount MaxDiceSides"
}

@test "folding gives what the same expression gives at run time" {
    run -0 differential folding 100000 $((300 * SCALE))
    assert_compared_at_least $((240 * SCALE))
}

@test "generated C is indistinguishable from the interpreter" {
    local batch first
    for ((batch = 0; batch < SCALE; batch++)); do
        first=$((200000 + 4 * batch))
        differential emit "$first" 4 >programs.c
        # shellcheck disable=SC2086 # each holds several words
        ${CC:-cc} ${CFLAGS-} -O1 -g0 -ffp-contract=off -Wall -Wextra -Werror -fPIC -shared \
            -I"$GES_ROOT/lib/include" -o programs.so programs.c
        run -0 differential native "$first" 4 ./programs.so
        assert_compared_at_least 2
    done
}
