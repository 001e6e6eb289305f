#!/usr/bin/env bats
# Inline assembly: every opcode, and each thing that the compiler proves of a block.

load compiler

rows() {
    grep -v '^#' "$BATS_TEST_DIRNAME/opcodes.tsv"
}

write_program() {
    cat >block.ges <<END
function twice(n) be n * 2
record :Box as { a: :Number }
on Ping as received { emit ConsoleOut(received) }
on Main(args) { emit Try(list: [3, 1, 2], same: [7, 7, 7], weights: [0, 1, 0], fields: [a: 1, b: 2],
  east: :Vector(2, 0), north: :Vector(0, 3), message: Ping(n: 2)) }
on Try(list, same, weights, fields, east, north, message) {
  let r be asm { .register t, u; $1 }
  emit ConsoleOut(['"' + r + '"' when r is :Text otherwise r][1])
}
END
}

@test "the rows cover the 207 opcodes of the table, each once" {
    sed -n 's/^GES_OPCODE([^,]*, [^,]*, \([^,]*\),.*/\1/p' "$GES_ROOT/lib/program/opcodes.def" >table
    rows | cut -f 1 | diff table -
    assert_equal "$(wc -l <table)" 207
    assert_equal "$(rows | grep -c 'refused$')" 13
}

@test "each opcode is assembled and executed, or refused" {
    local opcode block expected
    cat >host.json <<'END'
{"format": "ges-host", "version": 1,
 "extensions": [{"signature": "map.height(x)", "results": [{"$ges": "12m"}]}],
 "types": [{"name": "Aim", "fields": {"range": "Quantity(m)"},
            "constructors": [{"range": "Quantity(m)"}]}]}
END
    while IFS=$'\t' read -r opcode block expected; do
        echo "$opcode"
        write_program "$block"
        if [[ $expected == refused ]]; then
            run -1 ges-asm -o block.gesb block.ges
            assert_output --partial "only the compiler may use $opcode [compile.invalidAssembly]"
            continue
        fi
        ges-dump --host host.json block.ges | sed -n '/ 7 | /,/ 8 | /p' | grep -v source-line >code
        grep -qw "$opcode" code
        ges-run --host host.json --virtual-time block.ges 2>trace >printed
        # A message that is sent at once arrives before the result does.
        assert_equal "$(sort -r printed | paste -s -d ' ')" "$expected"
    done < <(rows)
}

@test "instructions stay as they are written, in order" {
    echo 'on A(x) { if x { asm { .register t; Add t, 1, 2; Nop; Jump a; a: Jump b; b: Nop } } else emit B }' >a.ges
    run -0 opcodes_of a.ges
    assert_output 'RegisterLocals JumpIfNotTrue LoadInteger LoadInteger Add Nop Jump Jump Nop Jump EmitMessage ReturnVoid'
    run -0 jq -c '[.code[6, 7].target]' < <(ges-lower a.ges)
    assert_output '[7,8]'
}

@test "a block in a loop leaves the loop's own registers alone" {
    assert_values '' 'for n in [2, 3] { let cube be asm { .register i, more; LoadInteger cube, 1
        LoadInteger i, 3; again: Multiply cube, cube, n; Subtract i, i, 1; Greater more, i, 0
        JumpIfTrue more, again }
        if cube <> n * n * n emit ConsoleOut(cube) }' <<<"'done' ==> done"
}

@test "a wrong operand is refused where it stands" {
    assert_refusals <<'END'
compile.invalidAssembly | on A { asm { ^Multipy } } | did you mean 'Multiply'?
compile.invalidAssembly | on A { asm { ^Jump } } | Jump is missing an operand: a label
compile.invalidAssembly | on A { asm { Nop ^1 } } | no further operand
compile.invalidAssembly | on A(x) { asm { LoadTrue ^x } } | 'x' is read-only
compile.invalidAssembly | on A { asm { .register total; LoadTrue ^totl } } | did you mean 'total'?
compile.invalidAssembly | on A { asm { a: Nop }; asm { Jump ^a } } | a label of this block
compile.invalidAssembly | on A { asm { a: Nop; ^a: Nop } } | already has a label 'a'
compile.invalidAssembly | on A { asm { Nop; .register ^t } } | declared before
compile.invalidAssembly | on A(x) { asm { .register ^x } } | would hide
compile.invalidAssembly | function f(f) be ^asm { LoadTrue f } | would hide
compile.invalidAssembly | function f(x) be asm { Add f, x, ^x + 1 } | a register or a literal
compile.invalidAssembly | function f(x) be asm { TakeFirst f, x, ^32768 } | from -32768 to 32767
compile.invalidAssembly | function f(x) be asm { IndexAccess f, ^-1, x } | from 0 to 65535
compile.invalidAssembly | function f() be asm { LoadInteger f, ^1.5 } | a 64-bit integer
compile.invalidAssembly | function f() be asm { LoadInteger f, 1m, ^#s } | its one unit
compile.invalidAssembly | function f(x) be asm { Equal f, x, x, ^#numeric } | no further operand
compile.invalidAssembly | function f(x) be asm { Cast f, x, ^:Box } | a built-in type
compile.invalidAssembly | function f(x) be asm { HasPattern f, x, #straight, 0, ^x } | no further operand
compile.invalidAssembly | function f(x) be asm { IteratorCreate ^f, x } | not an output
compile.invalidAssembly | on A(x) { asm { .register i; IteratorCreate i, ^[x], #union } } | at least two
compile.invalidAssembly | on A(x) { asm { .register i, a; IteratorCreate i, x; IteratorNext [a, ^a], i, z; z: } } | another component
compile.invalidAssembly | function f() be asm { CreateRecord f, ^:Range(1, 2) } | the script's records
compile.invalidAssembly | function f(x) be asm { ^CreateList f, [[x]] } | only registers and literals
compile.invalidAssembly | function f() be asm { ^EmitInstant f, A() } | only a block in a handler
compile.invalidAssembly | record :R as { a: :Text computed by asm { LoadTrue a; ^emit A } } | only a block in a handler
compile.cyclicCallGraph | ^record :R as { a: :Map computed by asm { CastCustom a, 1, 'R' } } | :R -> :R
validate.missingCallable | function f() be asm { Call f, ^g() } | no function or predicate 'g'
parse.syntax | on A { let a be 1 + ^asm { Nop } } | may only be a statement
parse.syntax | on A { asm { ^0x5B } } | expected an opcode
END
}

@test "every path is followed, and the error says which state is wrong" {
    assert_refusals <<'END'
compile.invalidAssembly | function f() be asm { Negate f, ^f } | read before it is written
compile.invalidAssembly | function f(x) be asm { .register t; JumpIfTrue x, a; LoadTrue t; a: Move f, ^t } | not written on every path
compile.invalidAssembly | function f(x) be ^asm { JumpIfTrue x, a; LoadTrue f; a: } | on every path to the end
compile.invalidAssembly | on A { asm { let ^a; Nop } } | on every path to the end
compile.invalidAssembly | on A(x) { asm { .register ^i; IteratorCreate i, x } } | still holds an open
compile.invalidAssembly | on A(x) { asm { .register i; IteratorCreate i, x; emit B(^i) } } | which is not a value
compile.invalidAssembly | on A { asm { .register b; ListBuilderCreate b; ListBuilderAdd ^b, b } } | which is not a value
compile.invalidAssembly | on A { asm { .register b; ListBuilderCreate b; LoadTrue ^b } } | overwritten
compile.invalidAssembly | on A { asm { .register b; MapBuilderCreate b; ListBuilderAdd ^b, 1 } } | another kind
compile.invalidAssembly | on A(x) { asm { .register i; IteratorCreate i, x; IteratorClose i; IteratorClose ^i } } | was closed
compile.invalidAssembly | on A(x) { asm { .register i, n; IteratorCreate i, x; Count n, i; First n, ^i } } | consumed
compile.invalidAssembly | on A(x) { asm { .register i; IteratorCreateOrJump i, x, a; ^a: IteratorClose i } } | on one path
compile.invalidAssembly | on A(x) { asm { .register i; IteratorCreate i, x; ^a: IteratorClose i; JumpIfTrue x, a } } | on one path
compile.invalidAssembly | on A { random with 1 asm { ^RandomPop } } | did not open
compile.invalidAssembly | on A(x) { asm { JumpIfTrue x, a; RandomPush x; ^a: RandomPop } } | different numbers
compile.invalidAssembly | on A(x) { ^asm { RandomPush x } } | still open
compile.invalidAssembly | predicate p(x) be ^asm { LoadTrue p; JumpIfTrue x, a; Move p, x; a: } | must end as a boolean
END
}

@test "a boolean is followed through moves and loops" {
    echo 'predicate p(x as :Boolean) be asm { .register t; Move t, x; a: Move p, t; Not t, t; JumpIfTrue t, a }' >p.ges
    ges-asm -o p.gesb p.ges
}

@test "a block with too many registers and labels is refused" {
    {
        echo 'on A { asm {'
        seq -f '.register r%g' 3000
        seq -f 'l%g:' 3000
        echo '} }'
    } >wide.ges
    run errors_in wide.ges
    assert_output 'compile.numericLimitExceeded 1:8'
}

@test "the example runs" {
    run -0 ges-run "$GES_ROOT/examples/assembly.ges"
    assert_output - <<'END'
6: 8 steps
7: 16 steps, a long flight
27: 111 steps, a long flight
total: 135
END
}
