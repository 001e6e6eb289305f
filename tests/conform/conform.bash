# What the tests of ges-conform share.

load ../helpers

export SUITES=$GES_ROOT/tests/suites

# Prints the lines of a manual page's example, as they are to be typed.
manual_example() {
    sed -e '1,/^\.EX$/d' -e '/^\.EE$/,$d' -e 's/\\-/-/g' -e 's/\\(ga/`/g' -e "s/\\\\(aq/'/g" \
        "$GES_ROOT/man/$1"
}

# Writes armor.md, a suite with one case that passes.
armor() {
    manual_example ges-suite.5 >armor.md
}

# Prints a file after a sed script, which must change it.
edited() {
    if sed -e "$2" "$1" | cmp -s - "$1"; then
        fail "'$2' changes nothing in $1"
    fi
    sed -e "$2" "$1"
}

# Prints a fenced block: its info string, and then its lines.
fence() {
    printf '\140\140\140%s\n' "$1"
    shift
    printf '%s\n' "$@" $'\140\140\140'
}

# Prints the frontmatter of a suite with an ID and a kind.
frontmatter() {
    printf '%s\n' --- 'formatVersion: 1' "suiteId: $1" "kind: $2" 'level: atomic' ---
}

# Prints the heading and metadata of a case: its ID, and then further lines.
test_case() {
    printf '## Test: %s\n' "$1"
    fence yaml 'gesBlock: case' "id: $1" "${@:2}"
}

# Prints a table with one step, which is called "run" and receives the message.
one_step() {
    printf '%s\n' '### Steps' '| step | receive | pump | budget |' '| --- | --- | --- | --- |' \
        "| run | $1 | completion | |"
}

# Prints a programBinary case for a file: its ID, the file, and the fields of `binary`.
binary_case() {
    local hash
    hash=$(sha256sum <"$2")
    hash=${hash%% *}
    test_case "$1" 'binaryFixture:' "  id: $1" "  resourceId: $1" "  relativePath: $2" \
        "  sha256: ${hash^^}" "  compilerId: $COMPILER_ID" "  compilerVersion: $COMPILER_VERSION" \
        '  programVersion: 0'
    fence yaml 'gesBlock: expect' "binary: { $3 }"
}

# Sets what binary_case says about the compiler, from one of its programs.
identify_compiler() {
    COMPILER_ID=$(ges-dump --json "$1" | jq -r '.build.compiler')
    COMPILER_VERSION=$(ges-dump --json "$1" | jq '.build.version')
}

# Runs ges-conform, and prints each case's status, code and first path or details on one line.
verdicts() {
    { ges-conform "$@" 2>/dev/null || true; } | jq -r '.cases[] |
        [.status, (.code | ltrimstr("conformance.")), .mismatches[0].path // .technicalDetails // empty]
        | join(" ")'
}

# Prints a number as four bytes, the least first.
little_endian() {
    printf '%b' "$(printf '\\x%02x' $(($1 & 255)) $(($1 >> 8 & 255)) $(($1 >> 16 & 255)) $(($1 >> 24)))"
}
