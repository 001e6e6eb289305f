# Fills a highlighting template with the lexer's words and the opcode table's names.
#
#   awk -f words.awk words.def opcodes.def TEMPLATE
#
# @CLASS@ becomes the words of that class of words.def, joined with bars. There are also:
#   @OPCODE@, @COMPILER_OPCODE@     the opcodes that `asm` may and may not use
#   @WIDE_SIGN@, @WIDE_CONSTANT@    the operators and constants that are not ASCII

function add(list, word) {
    lists[list] = lists[list] (lists[list] == "" ? "" : "|") word
}

/^GES_(TERM|ALIAS)\(/ {
    split($0, quoted, "\"")
    constant = quoted[1]
    gsub(/^.*\(|[, ]/, "", constant)
    if (/^GES_TERM/) {
        classes[constant] = quoted[3]
        gsub(/[^A-Z]/, "", classes[constant])
    }
    # One letter is far more often a variable than the `a` of `of a kind`.
    if (quoted[2] !~ /^[ -~]/)
        add(classes[constant] == "CONSTANT" ? "WIDE_CONSTANT" : "WIDE_SIGN", quoted[2])
    else if (quoted[2] ~ /^[A-Za-z]./ || classes[constant] == "CONSTANT")
        add(classes[constant], quoted[2])
}

/^GES_OPCODE\(/ {
    split($0, fields, ", *")
    add(fields[5] == "FORBIDDEN" ? "COMPILER_OPCODE" : "OPCODE", fields[3])
}

FILENAME !~ /\.def$/ {
    while (match($0, /@[A-Z_]+@/)) {
        list = substr($0, RSTART + 1, RLENGTH - 2)
        if (lists[list] == "") {
            print FILENAME ":" FNR ": no words of the class " list > "/dev/stderr"
            exit 1
        }
        $0 = substr($0, 1, RSTART - 1) lists[list] substr($0, RSTART + RLENGTH)
    }
    print
}
