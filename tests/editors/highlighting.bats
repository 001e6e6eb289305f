#!/usr/bin/env bats
# The Vim syntax in a real Vim, and the TextMate grammar on Oniguruma, over real source and dumps.

load ../helpers

SAMPLE=$BATS_TEST_DIRNAME/sample.ges
GRAMMARS=$GES_BUILD/editors/textmate

# Highlights a file with both, into the files vim.tokens and textmate.tokens.
highlight() {
    vim -es -N -u NONE -i NONE -n --cmd 'set encoding=utf-8' \
        --cmd "set runtimepath^=$GES_BUILD/editors/vim,$GES_ROOT/editors/vim" \
        --cmd 'filetype on | syntax on' -S "$BATS_TEST_DIRNAME/tokens.vim" -c 'quit!' "$1" </dev/null
    mv tokens vim.tokens
    jq -nRr --slurpfile grammars <(cat "$GRAMMARS"/ges{,a}.json) --arg scope "source.${1##*.}" \
        -f "$BATS_TEST_DIRNAME/tokens.jq" "$1" >textmate.tokens
}

# Reads rows of a Vim group, a TextMate scope and a text. Each highlighter must have that token.
assert_tokens() {
    local group scope text
    while read -r group scope text; do
        grep -qxF "$group"$'\t'"$text" vim.tokens || fail "Vim has no $group: $text"
        grep -qxF "$scope"$'\t'"$text" textmate.tokens || fail "TextMate has no $scope: $text"
    done
}

# The texts of one Vim group, and of one TextMate scope, must both be exactly the given lines.
assert_only() {
    assert_equal "$(awk -F '\t' -v name="$1" '$1 == name { print $2 }' vim.tokens)" "$3"
    assert_equal "$(awk -F '\t' -v name="$2" '$1 == name { print $2 }' textmate.tokens)" "$3"
}

opcodes() {
    sed -n 's/^GES_OPCODE([^,]*, [^,]*, \([^,]*\), [^,]*, \([A-Z]*\).*/\1 \2/p' \
        "$GES_ROOT/lib/program/opcodes.def"
}

@test "each kind of token in a valid source has its own colour" {
    ges-asm -o sample.gesb "$SAMPLE"
    highlight "$SAMPLE"
    assert_tokens <<'END'
gesKeyword keyword.control.ges clamped
gesKeyword keyword.control.ges asm
gesPhrase keyword.other.ges roll
gesPhrase keyword.other.ges kind
gesConstant variable.other.constant.ges $reach
gesNumber constant.numeric.ges 2.5m
gesNumber constant.numeric.ges 1_000
gesNumber constant.numeric.ges 25%
gesNumber constant.numeric.ges 3d6
gesLiteral constant.language.ges π
gesOperator keyword.operator.ges ×
gesOperator keyword.operator.ges √
gesType support.type.ges :Number
gesRecord entity.name.type.ges :Orc
gesFunction entity.name.function.ges doubled
gesExtension support.function.extension.ges :dice.bonus
gesSelector support.function.selector.ges :take highest
gesDirective keyword.other.directive.ges .register
END
    assert_only gesLabel entity.name.label.ges $'again:\nemitted:'
}

@test "a keyword is plain as a name, label, member or tag, and inside a text" {
    highlight "$SAMPLE"
    assert_tokens <<'END'
gesVariable variable.other.ges distance
gesArgument variable.parameter.label.ges step:
gesArgument variable.parameter.label.ges floor:
gesMember variable.other.member.ges .step
gesTag constant.other.tag.ges #for
END
    grep -q $'^gesText\tlines // with if' vim.tokens
    grep -q $'^string.quoted.single.ges\tlines // with if' textmate.tokens
    run -1 grep -E $'^(gesPhrase|keyword.other.ges)\t(value|distance)$' vim.tokens textmate.tokens
}

@test "a name is an opcode only inside asm" {
    highlight "$SAMPLE"
    assert_only gesOpcode support.function.opcode.ges $'LoadText\nAdd\nNop'
    assert_only gesMessage entity.name.class.message.ges $'Count\nMove\nJump'
}

@test "asm knows every opcode, and marks those that only the compiler may write" {
    { echo 'on Main { asm {' && opcodes | cut -d ' ' -f 1 && echo '} }'; } >all.ges
    assert_equal "$(opcodes | wc -l)" 207
    highlight all.ges
    assert_only gesOpcode support.function.opcode.ges "$(opcodes | grep -v FORBIDDEN | cut -d ' ' -f 1)"
    assert_only gesForbidden invalid.illegal.opcode.ges "$(opcodes | sed -n 's/ FORBIDDEN//p')"
}

@test "both highlighters find the same messages, tags and selectors in the duel" {
    highlight "$GES_ROOT/examples/duel.ges"
    assert_only gesTag constant.other.tag.ges $'#critical\n#critical\n#critical'
    assert_only gesSelector support.function.selector.ges $':take highest\n:has\n:sum\n:sum'
    assert_only gesMessage entity.name.class.message.ges \
        "$(sed -n 's/^ *\(on\|emit\) \([A-Za-z]*\).*/\2/p' "$GES_ROOT/examples/duel.ges")"
}

@test "in a dump every instruction is an opcode, and the quoted source is source" {
    ges-dump --addresses "$SAMPLE" >sample.gesa
    highlight sample.gesa
    assert_only gesaOpcode support.function.opcode.gesa "$(ges-dump --json "$SAMPLE" | jq -r '.code[].op')"
    assert_tokens <<'END'
gesaDirective keyword.other.directive.gesa .program-version
gesaDirective keyword.other.directive.gesa .bind
gesaAddress constant.other.address.gesa @0001
gesaRegister variable.other.register.gesa r0(value)
gesaNumber constant.numeric.gesa #1000
gesaAttribute entity.other.attribute-name.gesa entry=
gesaLabel entity.name.label.gesa T_hp:
gesConstant variable.other.constant.ges $reach
gesOpcode support.function.opcode.ges LoadText
END
}

@test "the property lists hold the same strings as the JSON that was tested" {
    for name in ges gesa; do
        diff <(jq -r '.. | strings' "$GRAMMARS/$name.json") \
            <(sed -n 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g; s|^<string>\(.*\)</string>$|\1|p' \
                "$GRAMMARS/$name.tmLanguage")
    done
}

@test "the VS Code manifest names grammars that exist, by their scopes" {
    run -0 jq -r '.contributes.grammars[] | "\(.path) \(.scopeName)"' "$GRAMMARS/package.json"
    assert_equal "${#lines[@]}" 2
    while read -r path scope; do
        grep -qxF "<string>$scope</string>" "$GRAMMARS/$path"
    done <<<"$output"
}

@test "a template that asks for an unknown class of words fails the build" {
    echo '@VERBS@' >broken.in
    run -1 awk -f "$GES_ROOT/editors/words.awk" "$GES_ROOT/lib/syntax/words.def" broken.in
    assert_output 'broken.in:1: no words of the class VERBS'
}
