#!/usr/bin/env bats
# Syntax JSON: what ges-parse writes, and what ges-lower makes of a tree that has been edited.

load compiler

setup() {
    common_setup
    cat >hit.ges <<'END'
record :Unit as { hp: :Number clamped between 0 and 9 }
on Main(args) {
  if args has value { emit ConsoleOut('é "x"', 40 + 2) } else emit ConsoleOut(:Unit(hp: 7).hp)
}
END
    ges-parse hit.ges >hit.json
}

# Applies a jq filter to every node of one kind.
edited() {
    jq "(.. | select(.kind? == \"$1\")) |= ($2)" hit.json
}

@test "the pipeline and the one tool give the same bytes, for every kind of node" {
    local source
    for source in "$GES_ROOT"/corpus/accepted/*/*.ges "$GES_ROOT"/examples/*.ges; do
        ges-parse "$source" | tee -a trees | ges-lower | ges-asm >piped.gesb
        ges-asm "$source" | cmp - piped.gesb
    done
    echo 'on A(x) { :a.b(1); x is :a.c }' | ges-parse >>trees
    sed -n 's/^GES_NODE([A-Z_]*, "\([A-Za-z]*\)".*/\1/p' "$GES_ROOT/lib/syntax/nodes.def" | sort >kinds
    jq -r '.. | .kind? | strings' trees | sort -u | diff kinds -
}

@test "several sources and the options pass through the pipeline" {
    mkdir src
    printf '\xEF\xBB\xBFfunction f() be "\0é"\r\n' >src/lib.ges
    ges-parse --source-root src hit.ges src/lib.ges | jq . | ges-lower --program-version 7 | ges-asm >piped.gesb
    ges-asm --source-root src --program-version 7 hit.ges src/lib.ges | cmp - piped.gesb
    ges-lower --no-debug hit.json | ges-asm | cmp - <(ges-asm --no-debug hit.ges)
}

@test "every node has a kind and a span, and a span is where its text is" {
    run -0 jq -c '[.. | objects | select(has("kind") != has("span"))]' hit.json
    assert_output '[]'
    run -0 jq -c '.. | select(.op? == "add").span' hit.json
    assert_output '{"start":120,"end":126,"line":3,"column":48}'
    assert_equal "$(tail -c +121 hit.ges | head -c 6)" '40 + 2'
}

@test "a number keeps its digits through jq" {
    echo 'on Main(args) { emit ConsoleOut(9007199254740993) }' | ges-parse | jq . >big.json
    run -0 ges-run big.json
    assert_output 9007199254740993
}

@test "an edit takes effect, and a new node needs no span" {
    edited number 'if .value == "40" then .value = "50" else . end' >edit.json
    run -0 ges-run edit.json -- go
    assert_output 'é "x"52'
    edited binary '{kind: "list", items: [.left, {kind: "tag", name: "new"}]}' >edit.json
    run -0 ges-run edit.json -- go
    assert_output 'é "x"[40, #new]'
}

@test "an edited tree gets the checks that source gets" {
    edited name '.name = "argz"' >edit.json
    run -1 ges-lower edit.json
    assert_line --index 0 --regexp "^hit.ges:3:6: error: .*did you mean 'args'.*unresolvedSymbol"
}

@test "the deepest legal trees pass through jq" {
    local form opening closing
    for form in 'f(|)' '[a: |]' 'x[:choose 1 a@ where |]' 'x[:fold s@ be 0, a@ => |]'; do
        opening=${form%|*} closing=${form#*|}
        {
            echo "function f(_ x) be x; on A(x) { $(repeated 32 'if x ') let y be"
            seq 31 |
                awk -v text="$opening" '{ line = text; gsub(/@/, $1, line); print line }'
            echo "x $(repeated 31 "$closing ") }"
        } >deep.ges
        ges-parse deep.ges | jq . | ges-lower | jq . | ges-asm | cmp - <(ges-asm deep.ges)
    done
}

@test "a tree that the parser could not have made is refused, with its path" {
    local kind filter words
    while IFS='~' read -r kind filter words; do
        echo "$kind: $filter"
        edited "$kind" "$filter" >edit.json
        run -1 ges-lower edit.json
        assert_equal "${#lines[@]}" 1
        assert_output --regexp '\.sources\[0\]\.declarations\[[01]\].*\[json\.shape\]$'
        assert_output --partial "$words"
    done <<'END'
binary~.kind = "goto"~no kind of node "goto"
binary~.op = "negate"~has no op "negate"
binary~del(.left)~.left
binary~.left = [.left]~.left
binary~.extra = 1~extra
binary~.left = {kind: "let", name: "a", value: .left}~cannot stand here
binary~reduce range(32) as $i (.; {kind: "unary", op: "not", operand: .})~at most 32 deep
if~reduce range(32) as $i (.; {kind: "if", checks: .checks, "then": [.]})~at most 32 deep
if~.checks = []~at least one
number~.value = 40~.value
number~.value = "1e3"~as source spells it
name~.name = "Args"~lower case
message~.labels = []~as many nodes
field~del(.maximum)~only one of its two bounds
text~.span.end = 9999~.span.end
text~.span.start += 2~inside a character
END
}

@test "ges-parse takes only source, and writes nothing after an error" {
    run -1 ges-parse hit.json
    assert_output --partial 'this is JSON, and not source'
    echo 'on A { let }' >bad.ges
    run -1 --separate-stderr ges-parse hit.ges bad.ges
    assert_output ''
    run -1 ges-lower <<<'{"format": "ges-syntax", "version": 2, "sources": []}'
    assert_output --partial '.version'
}
