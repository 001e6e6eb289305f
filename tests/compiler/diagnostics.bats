#!/usr/bin/env bats
# The compiler's errors: their codes, their places, and what they advise. All are model-written.

load compiler

@test "a syntax error points at its token, and says what to write" {
    assert_refusals <<'END'
parse.syntax | on A { let x be\n^} | expected a value, but found '}'
parse.syntax | on A(x) { if x ^== 1 emit B } | write '='
parse.syntax | on A(x) { let y be x ^% 2 } | write 'mod'
parse.syntax | on A(x) { let y be x as :Number ^+ 1 } | in parentheses
parse.syntax | on A { let x ^= 1 } | expected 'be'
parse.syntax | on A { let ^my_x be 1 } | camelCase
parse.syntax | on A { let ^pi be 3 } | built-in constant
parse.syntax | on A { emit B(^if: 1) } | the reserved word 'if'
parse.syntax | on A { emit B(1 ^2) } | expected ',' or ')'
parse.syntax | on A { emti ^B } | did you mean 'emit'?
parse.syntax | ^fuction f() be 1 | did you mean 'function'?
parse.syntax | on A(x) { x[:^filtr y where y] } | did you mean ':filter'?
parse.syntax | on A(x) { x as ^:number } | did you mean ':Number'?
parse.syntax | on A { let x be ^:Text } | a type is not a value
parse.syntax | on A { let x be ^'open } | never closed
parse.syntax | on A { let x be ^1__0 } | between two digits
parse.syntax | on A { for x in ^from 1 to 2 emit B } | leave out 'in'
parse.syntax | on A {\n  emit B\n^on B { } | expected '}'
parse.syntax | constant ^$a be 1 + 2 | one literal
parse.syntax | on A { }\n^module late | must come first
parse.syntax | record :R as { a^:Number } | each have a colon
parse.syntax | on A {\n\t^\xC2\xA0emit B } | no-break space
END
}

@test "each semantic error has its code and place" {
    assert_refusals <<'END'
validate.duplicateConstant | constant $a be 1; ^constant $a be 2 | already declared
validate.duplicateType | record :R as { }; ^record :R as { } | already declared
validate.duplicateType | ^record :Text as { } | a built-in type
validate.duplicateFunction | function f(_ a) be 1; ^function f(_ b) be 2 | f(_) is already
validate.duplicatePredicate | predicate p() be true; ^predicate p() be true | p() is already
validate.predicateFunctionConflict | function f() be 1; ^predicate f(a) be true | both
validate.duplicateHandlerParameter | on A(a, ^_ a) { } | parameter 'a'
validate.duplicateDefinitionParameter | function f(a, ^a) be 1 | parameter 'a'
validate.duplicatePublishArgument | on A { emit B(a: 1, ^a: 2) } | used twice
validate.duplicateVariable | on A { let a be 1\n  ^let a be 2 } | on line 1
validate.duplicateVariable | record :R as { a: :Text, ^a: :Text } | already declared
validate.shadowedVariable | on A(x) { ^for x in x emit B } | would hide
validate.shadowedVariable | on A(x) { x[^:select x => x] } | would hide
validate.invalidIdentifierCase | on A(^a_1) { } | only a variable
validate.invalidMessageCase | ^on initialization(a) { } | takes no parameters
validate.missingCallable | function heal() be 1; on A { ^hael() } | did you mean 'heal'?
validate.wrongFunctionArity | function f(a) be 1; function f(b) be 2; on A { ^f(1) } | f(a) or f(b)
validate.wrongPredicateArity | predicate p(_ a) be true; on A { ^p() } | p(_)
validate.invalidPredicate | ^predicate p(a) be a.alive | as :Boolean
validate.invalidPredicate | predicate alive(_ a) be true; on A(x) { ^x is alve } | did you mean 'alive'?
validate.invalidTypeConstructor | record :Unit as { }; on A { ^:Unti() } | did you mean ':Unit'?
validate.invalidTypeConstructor | record :R as { armour: :Number }; on A { ^:R(armor: 1) } | did you mean 'armour'?
validate.invalidTypeConstructor | record :R as { a: :Text computed by 1 }; on A { ^:R(a: 1) } | a computed field
validate.invalidTypeConstructor | on A { ^:Range(to: 1, step: 2) } | (from, to)
validate.invalidTypeConstructor | on A(x) { random with ^x emit B } | as :Number
validate.invalidTypeConstructor | function wait() be 5; on A { emit after ^wait() B } | in seconds
compile.unresolvedSymbol | on A(health) { ^helth } | did you mean 'health'?
compile.unresolvedSymbol | constant $cap be 1; on A { ^cap } | did you mean '$cap'?
compile.unresolvedSymbol | constant $limit be 1; on A { ^$limt } | did you mean '$limit'?
compile.unsupportedConstruct | on A(x) { x as ^:Quantity(kg) } | :Quantity(m)
compile.invalidArity | on A { ^hypot(3) } | takes 2 or 3 arguments, not 1
compile.numericLimitExceeded | on A(x) { x[:take first ^32768] } | at most 32767
compile.cyclicCallGraph | ^function z() be a(); function a() be :R(); record :R as { x: :Text computed by z() } | z -> a -> :R -> z
END
}

@test "parsing goes on after an error, and one mistake is one error" {
    cat >a.ges <<'END'
on A(x) {
  let a be [1, 2
  if x == 1 {
    emit B
  } else { emit C }
  if x { let b be; emit D(1 2) }
}
function f( be 1
on B { let é be 1 }
END
    echo 'on C { let }' >b.ges
    run errors_in a.ges b.ges
    assert_output - <<'END'
parse.syntax 3:3
parse.syntax 3:8
parse.syntax 6:18
parse.syntax 6:29
parse.syntax 8:13
parse.syntax 9:12
parse.syntax 1:12
END
}

@test "independent semantic errors are reported together, up to 100" {
    # shellcheck disable=SC2016
    printf 'predicate p(a) be b\non A {\n  f()\n  let a be 1; let a be $c\n}\n' >a.ges
    run errors_in a.ges
    assert_output - <<'END'
validate.duplicateVariable 4:15
validate.missingCallable 3:3
compile.unresolvedSymbol 1:19
compile.unresolvedSymbol 4:24
END
    echo "on A { $(repeated 5000 'x;') }" >many.ges
    assert_equal "$(errors_in many.ges | wc -l)" 100
}

@test "columns count characters, and every kind of line end counts once" {
    printf '\xEF\xBB\xBFon A {\r\n// é\r  emit B("é😀", x)\n}' >a.ges
    run errors_in a.ges
    assert_output 'compile.unresolvedSymbol 3:16'
}

@test "another encoding is refused by name, at its first wrong byte" {
    printf 'on A {\n  emit B("caf\xE9")\n}\n' >latin.ges
    run -1 ges-asm -o a.gesb latin.ges
    assert_line --index 0 --regexp '^latin.ges:2:14: error: byte 0xE9 .*Latin-1'
    local encoding
    for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32; do
        echo 'on A { }' | iconv -t "$encoding" >wide.ges
        run -1 ges-asm -o a.gesb wide.ges
        assert_line --index 0 --partial "wide.ges:1:1: error: this file is ${encoding%[LB]E};"
    done
}

@test "nesting far past the limit is one error, on a small stack" {
    local opening
    for opening in '(' '[' '-' 'floor(' 'x -> ' '2 ^ ' 'x[:has [a: ' 'if x ' 'for a in x and a in x ' 'from '; do
        echo "on A(x) { $(repeated 20000 "$opening")" >deep.ges
        run -1 bash -c 'ulimit -s 256; ges-asm -o a.gesb deep.ges'
        assert_line --index 0 --partial '[parse.sourceNestingExceeded]'
    done
}

@test "a program past a limit of size says which" {
    head -c 16777217 /dev/zero | tr '\0' ' ' >long.ges
    run -1 ges-asm -o a.gesb long.ges
    assert_output --partial 'at most 16 MiB [parse.sourceTooLarge]'
    echo "on A { $(repeated 1000001 '1;') }" >nodes.ges
    run -1 ges-parse nodes.ges
    assert_output --partial '[parse.sourceTooLarge]'

    echo "on A(x) { $(repeated 65533 '~x;') }" >full.ges
    ges-asm -o a.gesb full.ges
    echo "on A(x) { $(repeated 65534 '~x;') }" >over.ges
    run -1 ges-asm -o a.gesb over.ges
    assert_output --partial 'at most 65535 instructions'
    echo "on A(x) { [$(repeated 32768 '-x,') x] }" >wide.ges
    run -1 ges-asm -o a.gesb wide.ges
    assert_output --partial '[compile.numericLimitExceeded]'
}
