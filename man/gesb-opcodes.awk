# Fills in the list of opcodes in gesb(5).
#
#   awk -f gesb-opcodes.awk opcodes.c opcodes.def gesb.5.in

function expand(text, name) {
    for (name in shorthands)
        if (index(text, name))
            return expand(substr(text, 1, index(text, name) - 1) shorthands[name] \
                          substr(text, index(text, name) + length(name)))
    return text
}

# The operands of a row, as "R result, X source".
function operands(text, list, parts) {
    while (match(text, /[RXYABCD]\([A-Z_]+, [a-z0-9]+\)/)) {
        split(substr(text, RSTART, RLENGTH), parts, /[(), ]+/)
        list = list (list ? ", " : "") parts[1] "\\ " parts[3]
        text = substr(text, RSTART + RLENGTH)
    }
    return list
}

FNR == 1 { file++ }

# A definition or a row may go on over several lines.
file < 3 {
    while ((/\\$/ || /^GES_OPCODE.*,$/) && (getline more) > 0)
        $0 = $0 " " more
}

file == 1 && /^#define [A-Z][A-Z0-9_]+ / {
    shorthands[$2] = substr($0, length($1 $2) + 3)
}

file == 2 && /^GES_OPCODE/ {
    split($0, fields, /[(, ]+/)
    start = index($0, fields[4] ",") + length(fields[4])
    rows = rows ".It " fields[2] " Ta " fields[4] " Ta \\&" operands(expand(substr($0, start))) "\n"
}

file == 3 { printf "%s", $0 == "@OPCODES@" ? rows : $0 "\n" }
