#!/usr/bin/env bats
# Tests the rules with no engine and no C: `bats rules.bats`. host.json stands in for the engine,
# and there the orc is first 45m away and then 12m.

setup() {
    cd "$BATS_TEST_DIRNAME" || return
}

# Spots the orc so many times, and prints what the rules send.
spot() {
    jq -nc "range($1) | {name: \"Spotted\", args: {target: \"orc\"}}" |
        ges-run --events --virtual-time --host host.json rules.ges
}

@test "the rules fit the engine" {
    ges-link --check --strict --host host.json rules.ges
}

@test "a far target is only tracked" {
    spot 1 | jq -se 'map(.name) == ["Track"]'
}

@test "a near target is fired at, and the turret reloads" {
    spot 2 | jq -se 'map(.name) == ["Track", "Fire", "Reloaded"]'
}

@test "a shot has the spread of its aim" {
    spot 2 | jq -se '.[1].args == {target: "orc", spread: {"$ges": "2°"}}'
}
