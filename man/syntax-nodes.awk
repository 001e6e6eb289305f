# Fills in the list of nodes in ges-syntax(5).
#
#   awk -f syntax-nodes.awk variants.def nodes.def ges-syntax.5.in

function places(classes) {
    gsub(/ *\| */, " or ", classes)
    return tolower(classes)
}

function member(name, text) {
    rows = rows ".br\n.B " name "\n" text "\n"
}

function slots(text, parts, holds) {
    while (match(text, /[A-Z]+\([a-z]+, [A-Z |]+\)/)) {
        split(substr(text, RSTART, RLENGTH), parts, /[()]|, /)
        text = substr(text, RSTART + RLENGTH)
        holds = places(parts[3])
        if (parts[1] == "ONE" || parts[1] == "MAYBE")
            member(parts[2], holds (parts[1] == "MAYBE" ? "?" : ""))
        else
            member(parts[2], "[" holds "]" (parts[1] == "SOME" ? "+" : ""))
    }
}

FNR == 1 { file++ }

file == 1 && /^GES_VARIANT/ {
    split($0, fields, /[(, "]+/)
    ops[fields[2]] = ops[fields[2]] (ops[fields[2]] ? ",\n" : "") fields[4]
}

file == 2 && /^GES_NODE/ {
    while (/,$/ && (getline more) > 0)
        $0 = $0 " " more
    split($0, fields, /"?, *"?/)
    rows = rows ".TP\n.B " fields[2] "\n(" places(fields[3]) ")\n"
    if (fields[5] != "NONE")
        member("op", ops[fields[5]])
    if (fields[4] != "NONE")
        member(fields[4] ~ /NUMBER|COUNT|TEXT/ ? "value" : "name", "string")
    slots($0)
}

file == 3 { printf "%s", $0 == "@NODES@" ? rows : $0 "\n" }
