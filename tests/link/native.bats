#!/usr/bin/env bats
# ges-link --emit-c and ges-run --native.
# shellcheck disable=SC2016

load ../helpers

# Builds NAME.so from the programs. Its calls into libges are resolved by ges-run.
build_native() {
    local name=$1
    shift
    ges-link --emit-c -o "$name.c" "$@" 2>link-warnings
    ${CC:-cc} "${OPTIMIZE:--O2}" -std=c11 -Wall -Wextra -Werror -shared -fPIC \
        -I"$GES_ROOT/lib/include" -o "$name.so" "$name.c"
}

setup() {
    common_setup
    cat >sum.ges <<'END'
function square(_ x) be x * x
on Main(args) {
  emit ConsoleOut((from 1 to (args[1] as :Number))[:sum i => square(i)], ' ', random from 1 to 999)
}
END
}

@test "native code builds without warnings, and matches the interpreter step for step" {
    build_native sum sum.ges
    run -0 ges-run --seed 3 --verbose sum.ges -- 100
    assert_line --regexp '^338350 '
    assert_equal "$(ges-run --seed 3 --verbose --native sum.so sum.ges -- 100 2>&1)" "$output"
    run -1 ges-run --seed 3 --verbose --max-steps 200 sum.ges -- 100
    assert_equal "$(ges-run --seed 3 --verbose --max-steps 200 --native sum.so sum.ges -- 100 2>&1)" "$output"
}

@test "stripping keeps native code valid, and any change to the program does not" {
    build_native sum sum.ges
    ges-link --strip -z -o small.gesb sum.ges
    run -0 ges-run --native sum.so small.gesb -- 3
    assert_output --regexp '^14 '
    sed -i 's/x \* x/x + x/' sum.ges
    run -1 ges-run --native sum.so sum.ges -- 3
    assert_output --partial '[link.mismatchedNativeCode]'
}

@test "one shared object serves a bundle, or any of its programs, beside a scenario" {
    echo 'on Hit(amount) { emit Hurt(amount * 2) }' | ges-asm -o a.gesb
    echo 'on Hurt(_ by) { emit ConsoleOut(by + 1) }' | ges-asm -o b.gesb
    echo 'on initialization { emit Hit(amount: 4) }' >scenario.ges
    build_native both a.gesb b.gesb
    run -0 ges-run --native both.so --scenario scenario.ges b.gesb a.gesb
    assert_output 9
    run -0 ges-run --native both.so --events a.gesb <<<'{"name": "Hit", "args": {"amount": 4}}'
    assert_output '{"name":"Hurt","args":{"_1":8},"tags":[]}'
}

@test "text that looks like C stays text" {
    local text=$'*/ "); abort(); ??/ \\\n#error é %s \\x41 /*'
    printf "on Main(args) { emit ConsoleOut('%s', '\"?\\\\') }" "$text" >'*"x.ges'
    build_native text '*"x.ges'
    run -0 ges-run --native text.so '*"x.ges'
    assert_output "$text\"?\\"
}

@test "the corpus's accepted and trapped cases pass as native code" {
    local source count=0
    for source in "$GES_ROOT"/corpus/{accepted,trapped}/*/*.ges; do
        # A case that a host must refuse to load has no native code.
        ges-link -o "$((++count)).gesb" "$source" 2>link-warnings || continue
    done
    OPTIMIZE=-O0 build_native corpus ./*.gesb
    GES_RUN='ges-run --native corpus.so %s' "$GES_ROOT/corpus/run.sh" accepted trapped
}

@test "records and vectors that do not escape are never made" {
    cat >local.ges <<'END'
record :Body as { at: :Point, mass: :Number }
function pushed(_ body, _ by) be :Body(at: body.at + :Vector(by, 0.5, 0), mass: body.mass + 1)
on Main(args) {
  let body be (from 1 to 4)[:fold last be :Body(at: :Point(0, 0, 0), mass: args[:count]), i => pushed(last, i)]
  emit ConsoleOut(body.at.x, ' ', body.at.y, ' ', body.mass)
}
END
    build_native local local.ges
    run -0 ges-run --native local.so local.ges
    assert_output '10 2 4'
    run -1 grep -E 'ges_(quick|op)_map' local.c
    run -0 grep -E '^ *t[0-9]+ = .*ges_triple_add' local.c
}

@test "loops make no iterator, tuple or entry, and an update makes no second map" {
    cat >loops.ges <<'END'
on Main(args) { emit Count(stock: [ore: 2, wax: 5], xs: [1, 2, args[:count]], good: 'wax') }
on Count(stock, xs, good) {
  let more be xs[:fold held be stock, x => held | [good][:map name by name => held[name] + x]]
  emit ConsoleOut((more | [ore: xs[1], tin: 4])[:entries :sum item => item.key[:count] * item.value],
    ' ', [:cartesian xs, xs :sum a, b => a * b], ' ', [:lockstep xs, (from 3 to 9) :sum a, b => a * b])
}
END
    build_native loops loops.ges
    run -0 ges-run --native loops.so loops.ges
    assert_output '39 9 11'
    run -1 grep -E 'ges_op_(iterate|entries|map|one_entry|union)' loops.c
    run -0 grep -F ges_op_put loops.c
}

@test "a vector with a component that is not a number is nothing in typed code too" {
    cat >nan.ges <<'END'
on Main(args) { emit Move(far: :Vector(infinity, 1, args[:count])) }
on Move(far) { emit ConsoleOut((far - far).y + 0.5, ' ', (far + far).y + 0.5) }
END
    build_native nan nan.ges
    run -0 ges-run --native nan.so nan.ges
    assert_output 'nothing 2.5'
}
