#!/usr/bin/env bats
# Runs the examples for game teams.
# shellcheck disable=SC2016

load helpers

EXAMPLES=$GES_ROOT/examples

cards() {
    "$GES_BUILD/examples/cards/cards" "$@"
}

assets() {
    make --no-print-directory GES_MK="$GES_ROOT/share/ges.mk" "$@"
}

copy_assets() {
    cp -R "$EXAMPLES/assets/." .
    chmod -R u+w .
}

# Everything is put in the past, so that no test depends on how fine the file clock is.
age() {
    find . -type f -exec touch -d '1 hour ago' {} +
    find . -type f -exec touch -r Makefile {} +
}

remade() {
    assets "$@" | sed -n 's/.* -o \([^ ]*\) .*/\1/p' | xargs
}

@test "the smallest embedding" {
    run -0 "$GES_BUILD/examples/embedding/hello"
    assert_output 'hp 13'
}

@test "cards: each game follows the rules, and a seed repeats it" {
    for seed in {1..20}; do
        cards "$seed" "$EXAMPLES/cards/rules.ges" >game
        awk '/draws/ { total[$1] = $4 } /wins/ { winner = $1 }
             END { player = total["player"]; dealer = total["dealer"]
                   won = player <= 21 && (dealer > 21 || player > dealer)
                   exit !(player >= 16 && winner == (won ? "player" : "dealer")) }' game
        tail -1 game
    done >winners
    assert_equal "$(sort -u winners)" $'dealer wins\nplayer wins'
    cards 20 "$EXAMPLES/cards/rules.ges" | cmp - game
}

@test "cards: reloading at any frame loses no message and doubles none" {
    local rules=$EXAMPLES/cards/rules.ges
    cards 7 "$rules" >expected
    for frame in {1..30}; do
        cards 7 "$rules" "$frame" "$rules" >game
        grep -v '^(' game | cmp - expected
        grep '^(' game
    done >reloads
    grep -q 'new rules, handler paused' reloads
    grep -q 'new rules.*timer pending' reloads
}

@test "cards: new rules take effect, unless they fail to compile, link or initialize" {
    local rules=$EXAMPLES/cards/rules.ges
    sed 's/target be 21/target be 31/; s/Stands be 1/Stands be 2/' "$rules" >longer.ges
    run -0 cards 7 "$rules" 2 longer.ges
    assert_line --regexp 'draws .* (2[6-9]|3[0-9]) of 31'
    cards 7 "$rules" >expected
    for edit in 's/on Deal/on deal/' 's/deck.draw/deck.cheat/' 's/target be 21/target be 2/'; do
        sed "$edit" "$rules" >broken.ges
        cards 7 "$rules" 2 broken.ges >game 2>errors
        grep -q 'the old rules stay' game
        grep -v '^(' game | cmp - expected
    done
    grep -q cards.badTarget errors
}

@test "cards: the game's own manifest fits its rules, and catches a slip" {
    cards --manifest >host.json
    ges-link --check --strict --host host.json "$EXAMPLES/cards/rules.ges"
    assert_equal "$(jq -c '.types, .handles' host.json)" \
        '[{"name":"Card","fields":{"rank":"Integer","name":"Text"},"constructors":[]}]
["Drew(seat,card,total)","Won(seat)"]'
    run -1 ges-link --check --strict --host host.json <(sed 's/Won(seat/Won(by/' "$EXAMPLES/cards/rules.ges")
}

@test "assets: a parallel build gives a bundle that runs, and then has nothing to do" {
    copy_assets
    assets -j8
    run -0 ges-run --events out/game.gesb \
        <<<'{"name": "Hit", "args": {"target": {"name": "orc", "hp": 5, "armor": 2}, "amount": 9}}'
    assert_output '{"name":"Dropped","args":{"name":"orc","gold":20},"tags":[]}'
    assets --question
}

@test "assets: only what depends on a changed source, manifest or command is remade" {
    copy_assets
    assets
    age && touch rules/armor.ges
    assert_equal "$(remade)" 'out/combat.gesb out/game.gesb'
    age && touch host.json
    assert_equal "$(remade)" 'out/combat.gesb out/loot.gesb out/game.gesb'
    age
    assert_equal "$(remade "GES_LINKFLAGS=--source-root 'a,b'")" 'out/game.gesb'
    assert_equal "$(remade "GES_LINKFLAGS=--source-root 'a,b'")" ''
    assert_equal "$(remade)" 'out/game.gesb'
}

@test "assets: a mistake fails the build each time, until it is mended" {
    copy_assets
    assets
    age
    sed -i 's/Died(target)/Died(victim)/; s/target\./victim./g' rules/loot.ges
    run -2 assets -j8
    run -2 assets -j8
    assert_output --partial '[link.nearMiss]'
    cp "$EXAMPLES/assets/rules/loot.ges" rules
    assets -j8
}

@test "assets: a library that pkg-config cannot find is named as the cause" {
    copy_assets
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD run -2 make
    assert_output --partial 'pkg-config cannot find ges'
}

@test "assets: the rules compile to native code" {
    copy_assets
    # The library is not installed here, and ges-run provides its functions.
    assets -j8 native PKG_CONFIG=true GES_NATIVEFLAGS="-I$GES_ROOT/lib/include"
    run -0 ges-run --events --native out/game.so out/game.gesb \
        <<<'{"name": "Hit", "args": {"target": {"name": "orc", "hp": 9, "armor": 2}, "amount": 1}}'
    assert_output '{"name":"Damaged","args":{"name":"orc","hp":8},"tags":[]}'
}

@test "testing rules with bats and jq" {
    run -0 env -i PATH="${PATH//$BATS_LIBEXEC:/}" bats --tap "$EXAMPLES/testing/rules.bats"
    assert_line --index 0 1..4
}

@test "balance: thousands of seeds give the same result on any number of jobs" {
    export PARALLEL_HOME=$PWD
    run -0 "$EXAMPLES/balance/simulate" 2000 --jobs 4
    assert_equal "$(awk '{ wins += $3 } END { print NR, wins }' <<<"$output")" '2 2000'
    run -0 "$EXAMPLES/balance/simulate" 300 --jobs 1
    # The login ":" is this machine, reached with no ssh.
    assert_equal "$("$EXAMPLES/balance/simulate" 300 --sshlogin 3/:)" "$output"
}
