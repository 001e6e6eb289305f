# Fills in the list of opcodes in ges-assembly(7). It runs after gesb-opcodes.awk, which reads the
# table, and replaces the rows that that one prints.
#
#   awk -f gesb-opcodes.awk -f assembly-opcodes.awk opcodes.c opcodes.def ges-assembly.7.in

BEGIN {
    marks["SIGNED"] = marks["UNSIGNED"] = marks["INTEGER"] = marks["FLOAT"] = "=%s"
    marks["TEXT"] = marks["MEMBER"] = marks["TYPE_NAME"] = "'%s'"
    marks["TAG"] = marks["SERIES_KIND"] = "#%s"
    marks["TYPE_KIND"] = ":%s"
    marks["TARGET"] = "%s:"
    flags["NUMERIC"] = " [, #numeric]"
    flags["MODE"] = " [, #mode]"
}

function written(text, list, parts) {
    while (match(text, /[RXYABCD]\([A-Z_]+, [a-z0-9]+\)/)) {
        split(substr(text, RSTART, RLENGTH), parts, /[(), ]+/)
        text = substr(text, RSTART + RLENGTH)
        if (parts[2] == "PATTERN_KIND")
            sub(/=count$/, "#pattern, =count [, face]", list)
        else if (parts[2] == "SPLIT_MODE")
            sub(/, separator$/, " [, separator]", list)
        else
            list = list (list ? ", " : "") sprintf(parts[2] in marks ? marks[parts[2]] : "%s", parts[3])
    }
    return list
}

file == 2 && /^GES_OPCODE/ {
    form = written(expand(substr($0, start)))
    if (fields[5] == "UNIT")
        form = form (form ~ /=/ ? " [, #unit]" : ", #unit")
    form = form flags[fields[5]]
    if (fields[6] == "SYMBOLIC" || fields[6] == "FORBIDDEN")
        form = "(" tolower(fields[6]) ")"
    listed = listed (form ? sprintf("%-28s %s", fields[4], form) : fields[4]) "\n"
    rows = listed
}
