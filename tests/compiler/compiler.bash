# What the compiler's tests share.

load ../helpers

# Prints "CODE LINE:COLUMN" for each error in a file.
errors_in() {
    ges-asm --diagnostics=json -o /dev/null "$@" 2>&1 | jq -r '"\(.code) \(.line):\(.column)"'
}

# Reads rows of "CODE | SOURCE | WORDS". The source must have just that error, at its `^` mark, and
# the message must hold the words. `\n` in a source is a line end.
assert_refusals() {
    local row code source words before
    while IFS= read -r row; do
        code=${row%% | *}
        words=${row##* | }
        source=${row#* | }
        source=$(printf '%b' "${source% | *}")
        before=${source%%^*}
        printf '%s' "${source/^/}" >case.ges
        echo "$row"
        run -1 ges-asm -o case.gesb case.ges
        assert_output --partial "$words"
        run errors_in case.ges
        source=${before##*$'\n'}
        assert_output "$code $(wc -l <<<"$before"):$((${#source} + 1))"
    done
}

# Reads rows of "EXPRESSION ==> TEXT", and holds each value to its text. The arguments are
# declarations and then statements, which come first.
assert_values() {
    local row
    printf '%s\non Main(args) {\n%s\n' "${1-}" "${2-}" >values.ges
    : >expected
    while IFS= read -r row; do
        echo "emit ConsoleOut(${row% ==> *})" >>values.ges
        echo "${row##* ==> }" >>expected
    done
    echo '}' >>values.ges
    ges-run values.ges >actual
    diff expected actual
}

opcodes_of() {
    ges-lower "$@" | jq -r '[.code[].op] | join(" ")'
}

# Prints a text N times.
repeated() {
    awk -v text="$2" -v count="$1" 'BEGIN { while (count-- > 0) printf "%s", text }'
}
