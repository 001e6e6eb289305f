#!/usr/bin/env bats
# What a newcomer reads first must be true: the examples of ges(7), and the duel.

load helpers

DUEL=$GES_ROOT/examples/duel.ges

@test "every example in ges(7) compiles, and gives what the page says" {
    awk -f "$GES_ROOT/tests/guide.awk" "$GES_ROOT/man/ges.7"
    local source ran=0
    for source in *.ges; do
        echo "the example at man/ges.7:${source%.ges}"
        ges-asm -o example.gesb "$source"
        if [[ -e ${source%.ges}.out ]]; then
            ges-run example.gesb >printed
            diff "${source%.ges}.out" printed
            ran=$((ran + 1))
        fi
    done
    assert_equal "$ran" "$(grep -cE 'example: (program|values)' "$GES_ROOT/man/ges.7")"
}

@test "an example that does not say how to test it is an error" {
    printf '.EX\n1 + 1\n.EE\n' >page.7
    run -1 awk -f "$GES_ROOT/tests/guide.awk" page.7
    assert_output 'page.7:1: an example of no known kind'
}

@test "ges(7) mentions every word of the language" {
    local word missing=
    while read -r word; do
        grep -qw -- "$word" "$GES_ROOT/man/ges.7" || missing+=" $word"
    done < <(sed -n 's/^GES_TERM([A-Z0-9_]*, "\([A-Za-z0-9]\{2,\}\)".*/\1/p' \
        "$GES_ROOT/lib/syntax/words.def")
    assert_equal "$missing" ''
}

# The transcript comes from a separate model of the rules and of the random generator.
@test "the duel follows its rules" {
    run -0 ges-run --seed 7 "$DUEL" -- Io Urg
    assert_output - <<'END'
Io (26 hp) meets Urg (30 hp).
Io hits for 1. Urg has 29 left.
Urg hits for 9. Io has 17 left.
Io hits for 11. Urg has 18 left.
Urg hits for 8. Io has 9 left.
Io hits for 7. Urg has 11 left.
Urg hits for 4. Io has 5 left.
Io hits for 5. Urg has 6 left.
Urg hits for 1. Io has 4 left.
Io lands a mighty blow for 20! Urg has 0 left.
Io wins on turn 9.
END
}

@test "the duel ends within the default limits, and either side can win" {
    for seed in {1..40}; do
        ges-run --seed "$seed" "$DUEL" >fight
        tail -n 1 fight
    done >verdicts
    run -0 sh -c "cut -d ' ' -f 1,2 verdicts | sort -u"
    assert_output $'Grum wins\nMara wins'
}

@test "the longest duel, in which no blow does harm, also fits the default limits" {
    sed 's/armour: [0-9]/armour: 99/' "$DUEL" >stalemate.ges
    run -0 ges-run stalemate.ges
    assert_line --index 20 --regexp '^Grum (glances|lands)'
    assert_line --index 21 'Night falls, and it is a draw.'
}
