#!/usr/bin/env bats
# Readings that the grammar leaves open, and lowerings that the corpus does not reach.
# The expected values are model-written.

load compiler

@test "a built-in's word may be a variable" {
    assert_values 'function distance(from) be from + 1' \
        'let chance be 5; let floor be [7]; let step be 2; let angle be 9; let random be 4' <<'END'
chance - 1 ==> 4
floor[1] ==> 7
floor(2.5) + step ==> 4
(from 1 to 5 step step)[:count] ==> 3
clamp angle between (0) and 3 ==> 3
random - 1 ==> 3
distance(from: 1) + distance(1, 4) ==> 5
2step² ==> 8
END
}

@test "an expression goes on over lines where only one reading makes sense" {
    assert_values '' 'let total be [1, 2, 3]
          [:filter n where n > 1]
          [:sum]
          - 1
        let box be [size: total]
          .size
        let alone be total
        [alone][:foreach n => n]' <<'END'
total ==> 4
box ==> 4
alone ==> 4
END
}

@test "components are bound in the same way, whether or not the item is kept" {
    assert_values '' 'let rows be [[1, 2], [z: 4, a: 3], 5, [6, 7, 8]]' <<'END'
rows[:select a, b => [a, b]] ==> [[1, 2], [3, 4], [5, nothing], [6, 7]]
rows[:filter a, b where true :select a, b => [a, b]] ==> [[1, 2], [3, 4], [5, nothing], [6, 7]]
rows[:last a, b where b < 5] ==> [a: 3, z: 4]
rows[:max a, b => b default 0] ==> [6, 7, 8]
[:lockstep [1, 2], [3, 4] :order by a, b, c => b descending] ==> [[2, 4], [1, 3]]
[b: 1, a: 2][:entries :min key, value => value] ==> [key: "b", value: 1]
[:union [[1, 2]], [[3, 4]] :sum a, b => a * b] ==> 14
[:cartesian [1, 2], [3] :reduce all, pair => all | pair] ==> [1, 3, 2, 3]
[:union :Dice[1], :Dice[2] :order by n => n ascending] ==> nothing
[:difference 5, 3] ==> nothing
END
}

@test "a loop's values survive its inner loops" {
    assert_values '' 'let xs be [1, 2, 3]' <<'END'
xs[:sum a => (a + 1) * xs[:sum b => (a + b) * xs[:count c where c <= b]]] ==> 246
xs[:select a => a * 2 :fold all be [], b => all + xs[:first c where c * 2 >= b]] ==> [1, 2, 3]
xs[:select a => -a :reduce all, b => all * 10 + b] ==> -123
xs[:select a => a + 1 :last] ==> 4
xs[:single a where a > 1] ==> nothing
END
}

@test "a component that is left out has the unit of the others" {
    assert_values '' 'let a be 1m; let b be 2m' <<'END'
:Vector(x: a, z: 2m) ==> :Vector(x: 1m, y: 0m, z: 2m)
:Point(x: a, z: b) ==> :Point(x: 1m, y: 0m, z: 2m)
END
}

@test "a product checks for lists only when both sides may be lists" {
    echo 'function f(a, b) be a * b' >any.ges
    assert_equal "$(opcodes_of any.ges)" 'RegisterLocals CheckType JumpIfFalse Cartesian Jump Multiply ReturnValue'
    echo 'function f(a, b) be a * g(b); function g(_ b) be b mod 2' >number.ges
    refute grep -q Cartesian <<<"$(opcodes_of number.ges)"
    assert_values 'record :R as { a: :Number }; function square(_ r as :R) be r.a * r.a' <<'END'
square(:Record('R', [a: [1]])) ==> [[1, 1]]
END
}

@test "scalar constants are folded, and nothing that draws or calls is" {
    # shellcheck disable=SC2016
    echo 'constant $n be -3; function f() be (abs $n * 2 as :Text) + (1 is integer)' >folded.ges
    run -0 jq -c '.code[1]' < <(ges-lower folded.ges)
    assert_output --partial '"6true"'
    echo "function f() be [chance 50%, parse '1']" >kept.ges
    assert_regex "$(opcodes_of kept.ges)" 'Chance .*ParseLiteral'
}

@test "a send evaluates its delay, then its tags, then its arguments" {
    cat >order.ges <<'END'
function say(_ what, _ value) be [emit ConsoleOut(what), value][2]
on Main(args) { emit after say(1, 0s) Ping(say(3, 0)) with say(2, #a) }
on Ping(_ n) { }
END
    run -0 ges-run order.ges
    assert_output $'1\n2\n3'
}

@test "a chain of 10,000 calls compiles on a small stack, and a cycle as long is found" {
    seq 10000 | awk '{ print "predicate p" $1 "() be p" $1 + 1 "()" }' >chain.ges
    cp chain.ges cycle.ges
    echo 'predicate p10001() be true; on A { p1() }' >>chain.ges
    echo 'predicate p10001() be p1()' >>cycle.ges
    (ulimit -s 256 && ges-asm -o chain.gesb chain.ges)
    assert_equal "$(ges-dump --json chain.gesb | jq .callDepth)" 10001
    run -1 bash -c 'ulimit -s 256; ges-asm -o cycle.gesb cycle.ges'
    assert_line --index 0 --regexp '^cycle.ges:1:1: .*p1 -> p2 .*\.\.\. \[compile.cyclicCallGraph\]'
}

@test "nested sums do not double the code at each level" {
    local expression=x level
    for level in {1..30}; do
        expression="x[:sum a$level => $expression]"
    done
    echo "function f(x) be $expression" >nested.ges
    assert [ "$(ges-lower nested.ges | jq '.code | length')" -lt 600 ]
}

@test "a program with no module is named after its code, and not its layout" {
    echo 'on A { emit B(1) }' >one.ges
    printf '// Spaced out.\non A {\n  emit B( 1 )\n}\n' >same.ges
    echo 'on A { emit B(2) }' >other.ges
    for name in one same other; do
        ges-lower "$name.ges" | jq -r .module >"$name"
    done
    assert_regex "$(<one)" '^anonymous\.p[0-9a-f]{16}$'
    cmp one same
    refute cmp -s one other
}
