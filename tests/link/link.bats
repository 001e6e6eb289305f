#!/usr/bin/env bats
# ges-link: imports, bundles, the map and the drawing.
# shellcheck disable=SC2016,SC2154

load ../helpers

setup() {
    common_setup
    cat >host.json <<'END'
{"format": "ges-host", "version": 1,
 "extensions": [{"signature": "dice.luck(hero)"}],
 "types": [{"name": "Aim", "fields": {"x": "Number"}, "constructors": [{"x": "Number"}]}],
 "sends": ["Hit(amount)"], "handles": ["Shown"]}
END
    cat >rules.ges <<'END'
module rules
on Hit(amount) without #miss {
  emit Hurt(by: :dice.luck(hero: amount))
}
on Hurt(by) {
  publish Shown(aim: :Aim(x: by))
}
END
    echo "module a; on Main(args) { emit Greet('a') }" | ges-asm -o a.gesb
    echo 'module b; on Greet(_ name) { emit ConsoleOut(name) }' | ges-asm -o b.gesb
}

@test "a bundle is its programs end to end" {
    run -0 ges-link --strict -o game.gesb a.gesb b.gesb
    assert_output ''
    cat a.gesb b.gesb | cmp - game.gesb
    assert_equal "$(ges-link <game.gesb | ges-run)" a
}

@test "--strip and -z give a smaller bundle that runs, and is the same from any folder" {
    ges-link --strip -o stripped.gesb a.gesb b.gesb
    ges-link --strip -z -o small.gesb a.gesb b.gesb
    assert [ "$(wc -c <stripped.gesb)" -lt "$(cat a.gesb b.gesb | wc -c)" ]
    assert [ "$(wc -c <small.gesb)" -lt "$(wc -c <stripped.gesb)" ]
    gunzip <small.gesb | cmp - stripped.gesb
    assert_equal "$(ges-run small.gesb)" a
    mkdir other
    cp rules.ges other/renamed.ges
    cmp <(ges-link --host host.json --strip -z rules.ges) <(ges-link --host host.json --strip -z other/renamed.ges)
}

@test "every call of a missing import is an error at its line, in every program" {
    printf 'on Hit(amount) {\n:a.one()\n:dice.luck(hero: 1)\n:a.one()\n}' >one.ges
    printf 'on Hit(amount) {\n\n:dice.luck(villain: 1)\n}' >two.ges
    ges-asm -o one.gesb one.ges
    ges-asm -o two.gesb two.ges
    echo old >out
    run -1 ges-link --host host.json --diagnostics=json -o out one.gesb two.gesb
    assert_equal "$(jq -r '"\(.file):\(.line) \(.phase)"' <<<"$output")" \
        $'one.ges:2 link\none.ges:4 link\ntwo.ges:3 link'
    assert_equal "$(cat out)" old
}

@test "a type that the game has lost is an error, and a stripped program is named by its file" {
    ges-asm --host host.json --no-debug -o rules.gesb rules.ges
    run -0 ges-link --check --strict --host host.json rules.gesb
    run -1 ges-link --check --host <(jq 'del(.types)' host.json) rules.gesb
    assert_output --regexp '^rules.gesb: error: .*Aim'
}

@test "a missing type or extension suggests --host, unless one was given" {
    echo 'on Main(args) { emit Shown(:Aim(x: 1)) }' >type.ges
    echo 'on Main(args) { emit Shown(:dice.luck(hero: 1)) }' >extension.ges
    ges-asm --host host.json -o type.gesb type.ges
    sed 's/Aim/Target/; s/luck/fortune/' host.json >other.json
    for tool in ges-link ges-run; do
        for file in type.ges type.gesb extension.ges; do
            run -1 "$tool" "$file"
            assert_line --index 0 --partial -- '--host FILE'
            run -1 "$tool" --host other.json "$file"
            refute_output --partial -- --host
        done
    done
}

@test "a handler that passes one of the manifest's limits is named, at the place" {
    cat >calls.ges <<'END'
function f(_ x) be x + 1
function g(_ x) be f(x)
on Shallow(x) { emit Shown(f(x)) }
on Hit(amount) {
  emit Shown(f(amount))
  emit Shown(g(amount))
}
END
    run -1 ges-link --check --host <(jq '.limits.MaxCallDepth = 1' host.json) calls.ges
    assert_line --index 0 "calls.ges:6:14: error: Hit(amount) needs 2 nested calls, and \
MaxCallDepth is 1 [link.requiredCallStackDepthExceeded]"
    printf 'on Small { }\non Large as message {\n%s\n}' "$(printf 'let v_%d be 1;' {1..600})" >frame.ges
    run -1 ges-link --check frame.ges
    assert_line --index 0 --regexp '^frame.ges:2:1: error: Large\(\*\) needs 60. registers'
    printf 'on Hit(amount) {\nemit Shown([\n%s])\n}' "$(seq -s $',\n' 600)" >list.ges
    run -1 ges-link --check list.ges
    assert_line --index 0 --regexp '^list.ges:2:12: error: Hit\(amount\) needs 60. registers'
}

@test "--map lists imports, exports, resources and messages" {
    ges-link --map --host host.json rules.ges >map.json
    assert_equal "$(jq -c '[.format, .version, .programs[0].module]' map.json)" '["ges-map",1,"rules"]'
    assert_equal "$(jq -c '.programs[0].imports | map([.kind, .signature]) | sort' map.json)" \
        '[["extension","dice.luck(hero)"],["type","Aim(x)"]]'
    assert_equal "$(jq -c '.programs[0].exports | map([.signature, .without, .line])' map.json)" \
        '[["Hit(amount)",["miss"],2],["Hurt(by)",[],5]]'
    jq -e '.programs[0] | .resources.registers == (.exports | map(.registers) | max)' map.json
    assert_equal "$(jq -c '.messages[] | [.signature, (.senders, .receivers | map(.in // .kind)), .alsoAs]' map.json)" \
        '["Hit(amount)",["host"],["Hit(amount)"],null]
["Hurt(by)",["Hit(amount)"],["Hurt(by)"],null]
["Shown",[],["host"],null]
["Shown(aim)",["Hurt(by)"],[],"Shown"]'
}

@test "--map lists dynamic sends, and keeps an odd file name as text" {
    echo 'on Main(args) { emit args[1] }' >'a"\b.ges'
    run -0 ges-link --map 'a"\b.ges'
    assert_equal "$(jq -r '.dynamicSends[] | "\(.kind) \(.file)"' <<<"$output")" 'emit a"\b.ges'
}

@test "--dot draws the edges that Graphviz then finds" {
    ges-link --dot --host host.json rules.ges | dot -Tjson0 >graph.json
    run -0 jq -r '.objects as $o | .edges[] | [$o[.tail, .head] | .label | sub("\\\\N"; "host")] | join(" > ")' graph.json
    assert_equal "$(sort <<<"$output")" "$(sort <<'END'
host > Hit(amount)
Hit(amount) > on Hit(amount)
on Hit(amount) > Hurt(by)
Hurt(by) > on Hurt(by)
on Hurt(by) > Shown(aim)
Shown(aim) > Shown
Shown > host
END
)"
}

@test "bad input and bad usage are refused" {
    head -c 40 a.gesb >cut.gesb
    run -1 ges-link --check a.gesb cut.gesb
    run -1 ges-link --check </dev/null
    run -1 ges-link -o a.gesb a.gesb b.gesb
    run -2 ges-link --check a.gesb rules.ges
    run -2 ges-link --map --dot a.gesb
    run -2 ges-link --map -z a.gesb
    run -2 ges-link --check -o out a.gesb
    run -2 on_terminal 'ges-link a.gesb b.gesb'
}
