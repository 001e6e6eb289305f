#!/usr/bin/env bats
# --verbose, --trace-nothing and --profile.
# shellcheck disable=SC2016,SC2154

load ../helpers

@test "--verbose traces sends, timers and dispatches, and sums up" {
    cat >a.ges <<'END'
on Main(args) { emit Hit('a', hp: 1) with #x, #y; publish Far; emit after 1.5s Hit('b', hp: 2) }
on Hit(_ who, hp) { }
END
    run -0 --separate-stderr ges-run --verbose --virtual-time --seed 5 a.ges
    assert_output ''
    output=$stderr
    assert_output --regexp '^dispatch Main\(args: \[\]\) to Main\(args\)
emit Hit\("a", hp: 1\) with #x, #y
publish Far\(\) \[not delivered\]
schedule emit Hit\("b", hp: 2\) as timer 1 at 1.500s
emit Hit\("b", hp: 2\)
dispatch Hit\("a", hp: 1\) with #x, #y to Hit\(_,hp\)
dispatch Hit\("b", hp: 2\) to Hit\(_,hp\)
3 messages processed, 2 emitted, 1 published, [0-9]+ opcodes; seed 5$'
}

@test "--verbose cuts a long message short, between characters" {
    cat >a.ges <<'END'
on Main(args) {
  let tower be (from 1 to 60)[:fold list be [], i => [list, list]]
  for i from 1 to 500 publish Tall(tower, tower) with #x
  publish Long((from 1 to 22)[:fold all be 'é', i => all + all], 1)
}
END
    run -0 timeout 60 ges-run --verbose a.ges
    assert_equal "$(grep -cE '^publish Tall\([][, ]{987}\.\.\. \[not delivered\]$' <<<"$output")" 500
    assert_line "publish Long(\"$(printf '%.0sé' {1..493})... [not delivered]"
}

@test "--trace-nothing names each place once, and not where nothing is only passed on" {
    cat >a.ges <<'END'
on Main(args) { for i from 1 to 3 emit Step(unit: [health: 5], far: 2m, long: 3s) }
on Step(unit, far, long) {
  let left be unit.helth
  let odd be far + long
  emit ConsoleOut(left * 2, odd + 1)
}
END
    run -0 ges-run --trace-nothing --diagnostics=json -o /dev/null a.ges
    assert_equal "$(jq -r '"\(.line) \(.message)"' <<<"$output")" \
        "3 in Step(unit,far,long), MemberAccess of 'helth' gave nothing for Map; did you mean 'health'?
4 in Step(unit,far,long), Add gave nothing for Integer(m) and Integer(s)"
}

@test "--trace-nothing sees operations on constants" {
    cat >a.ges <<'END'
constant $reach be 30m
on Main(args) {
  emit ConsoleOut($reach + 2s + 1)
  emit ConsoleOut(-'x', 'x' as :Number, nothing + 1)
}
END
    run -0 ges-run --trace-nothing --diagnostics=json -o /dev/null a.ges
    assert_equal "$(jq -r '"\(.line):\(.column) \(.message | sub(".* gave "; ""))"' <<<"$output")" \
        '3:19 nothing for Integer(m) and Integer(s)
4:19 nothing for Text
4:25 nothing for Text'
}

@test "--profile counts by handler, line and opcode, and the tables agree" {
    cat >a.ges <<'END'
on Main(args) { for i from 1 to 7 emit Step(n: i) }
on Step(n) {
  emit ConsoleOut(n * n)
}
END
    run -0 --separate-stderr ges-run --profile a.ges
    assert_equal "${#lines[@]}" 7
    assert_regex "$stderr" ' 7 +[0-9.]+ +[0-9.]+  Step\(n\) at a.ges:2'
    assert_regex "$stderr" ' 1 +[0-9.]+ +[0-9.]+  Main\(args\) at a.ges:1'
    assert_regex "$stderr" ' 7 +[0-9.]+ +[0-9.]+  Multiply'
    local opcodes
    opcodes=$(ges-run --verbose a.ges 2>&1 | sed -n 's/.* \([0-9]*\) opcodes.*/\1/p')
    assert_equal "$(awk '/ ms / { table++ } { sum[table] += $1 } END { print sum[2], sum[3] }' <<<"$stderr")" \
        "$opcodes $opcodes"
}

@test "--profile reports on a run that was stopped, and on a program with no source map" {
    echo 'module m; on Main(args) { for i from 1 to 99 emit A }' | ges-asm --no-debug -o a.gesb
    run -1 ges-run --profile --max-steps 30 a.gesb
    assert_line --regexp 'Main\(args\) at m@0000$'
}
