#!/usr/bin/env bats
# No input overflows a stack of 256 KiB. The compiler's and the suite parser's tests have deep
# source and deep YAML.

load ../helpers
load safety

# A script in which `a` and `b` are equal, and nest so deep through the given wrapping of `v`.
deep_script() {
    cat >deep.ges <<END
function deep(_ leaf) be (from 1 to $1)[:fold v be leaf, i => $2]
on Main(args) { let a be deep(#x); let b be deep(#x); $3 }
END
}

WRAPPINGS=('[v]' '[key: v]' ":Record('Box', [key: v])" 'Hold(key: v)')
LONG=(--limit=Max{ExecutionSteps,LoopIterations,RangeItems}"=0")

@test "a value of any depth is made, hashed and freed" {
    local wrapping
    for wrapping in "${WRAPPINGS[@]}"; do
        deep_script 200000 "$wrapping" 'emit ConsoleOut([a, 1, 2, 3, 4, 5, 6, 7, 8, 9][:distinct :count])'
        run -0 limited ges-run "${LONG[@]}" deep.ges
        assert_output 10
    done
}

@test "comparing and printing go 512 deep, and then stop at a named limit" {
    local wrapping use
    for wrapping in "${WRAPPINGS[@]}"; do
        deep_script 512 "$wrapping" 'emit ConsoleOut(a = b, " ", (a as :Text) = (b as :Text))'
        run -0 limited ges-run deep.ges
        assert_output 'true true'
        for use in 'a = b' 'a as :Text' '[a, b][:distinct]' 'emit Out() with a'; do
            deep_script 9000 "$wrapping" "let c be $use"
            run -1 limited ges-run "${LONG[@]}" deep.ges
            assert_output --partial MaxValueDepth
        done
    done
}

@test "a deep value is not printed by the console, or sent as JSON" {
    deep_script 9000 '[v]' 'emit ConsoleOut(a)'
    run -1 limited ges-run deep.ges
    assert_output --partial 'ConsoleOut(*) was stopped by the limit MaxValueDepth'
    deep_script 9000 '[v]' 'publish Out(a)'
    run -1 limited ges-run --events deep.ges <<<'{"name": "Main", "args": {"args": []}}'
    assert_output --partial '[message.resourceLimit]'
}

@test "parse stops in a deep literal, and in a constructor that parses itself" {
    local opening
    for opening in '[' '[a:' ':List(' ':Message(A('; do
        echo "on Main(args) { let v be parse '$(repeat 5000 "$opening")' }" >deep.ges
        run -1 limited ges-run deep.ges
        assert_output --partial MaxLiteralDepth
    done
    echo "record :Loop as { inner: :List computed by [parse ':Loop()'] }
        on Main(args) { let v be :Loop() }" >deep.ges
    run -1 limited ges-run --limit=Max{CallDepth=20000,RegisterValues=999999} "${LONG[@]}" deep.ges
    assert_output --partial '[runtime.callStackOverflow]'
}

@test "deep JSON is refused wherever JSON is read" {
    local command
    { repeat 100000 '{"a":[' && echo; } >deep.json
    echo 'on Main(args) {}' >main.ges
    for command in ges-{lower,asm,dump,run,'link --check'} 'ges-run main.ges --host'; do
        # shellcheck disable=SC2086 # a command may have several words
        run -1 limited $command deep.json
        assert_output --partial 'deep.json:1:'
    done
    run -1 limited ges-run --events main.ges <deep.json
    assert_output --partial '[message.resourceLimit]'
}

@test "a chain of calls as long as the format allows passes through every tool" {
    {
        echo 'function f0() be 7'
        repeat 21000 'function f&() be f@()\n'
        echo 'on Main(args) { emit ConsoleOut(f21000()) }'
    } >chain.ges
    limited ges-asm -o chain.gesb chain.ges
    limited ges-dump -o /dev/null chain.gesb
    echo '{"format": "ges-host", "version": 1,
        "limits": {"MaxCallDepth": 65535, "MaxRegisterValues": 65535}}' >host.json
    limited ges-link --host host.json --emit-c -o /dev/null chain.gesb
    run -1 limited ges-run chain.gesb
    assert_output --partial MaxRegisterValues
    run -0 limited ges-run --host host.json chain.gesb
    assert_output 7
}

# The interpreter's steps go from one to the next by tail calls, which a compiler could fail to make.
@test "a long loop through every family of step takes no stack" {
    cat >long.ges <<'END'
function large(_ n, _ xs) be [xs[:select k => k + n][:sum k => k * 2], xs[:map k by k], xs[:max k => k mod 3],
  xs[:fold all be xs, k => all + k][:filter k where k > n][:count], xs[:any k where k = n], xs[:order by k => -k ascending]]
on Tick(n, unit) {}
on Main(args) {
  for i from 1 to 30000 {
    let xs be [i, 2, i div 3]
    let at be :Point(i, 0.5, 2) + normalize(:Vector(1, i, 3)) * 1.5
    let unit be [hp: (clamp i between 0 and 9), reach: i * 1m + 25%, at: at, name: 'né' + i]
    let pairs be [:cartesian xs, xs :count a, b where a < b or not (b = 2)]
    let rows be [:lockstep xs, xs, xs, xs :sum a, b, c, d => a * b - c + d]
    let glyphs be unit.name[:count c where c in 'é' and c has value]
    let parts be large(i, xs) | large(pairs, xs * xs) | [parse '[1, 2]']
    if distance(at, unit.at) > rows or unit[args[1]] = glyphs emit Tick(n: parts, unit: unit)
    emit Nobody(parts: parts, gap: abs(floor at.y), fallback: unit.mana default 0)
  }
  emit ConsoleOut('done')
}
END
    run -0 limited ges-run "${LONG[@]}" long.ges -- hp
    assert_output 'done'
}
