# Extracts the examples of a man page as N.ges, with N.out where the page shows a result.
# N is the line of the example. The comment `.\" example: KIND` above each one says what it is:
#
#   program   a whole program, whose `output` follows
#   values    declarations, `let`s, and expressions with their value in a comment
#   compiles  a program that needs a host, so it is only compiled
#   table     not source

function finish_values() {
    printf "%son Main(args) {\n%s}\n", declarations, statements > (name ".ges")
    declarations = statements = ""
}

# An expression is printed inside a list, where a text shows its quotes.
function add_value(line,    at) {
    if (in_declaration || line ~ /^(constant|function|predicate|record) /) {
        declarations = declarations line "\n"
        in_declaration = line ~ /[{]$/ || (in_declaration && line != "}")
    } else if (line ~ /^let /) {
        statements = statements line "\n"
    } else if ((at = index(line, " // "))) {
        statements = statements "emit ConsoleOut([" substr(line, 1, at) "])\n"
        print "[" substr(line, at + 4) "]" > (name ".out")
    } else {
        complain("an expression with no value")
    }
}

function complain(problem) {
    print FILENAME ":" FNR ": " problem > "/dev/stderr"
    exit 1
}

/^\.\\" example: / { kind = $3; next }

/^\.EX/ {
    if (kind !~ /^(program|output|values|compiles|table)$/)
        complain("an example of no known kind")
    if ((previous == "program") != (kind == "output"))
        complain("a program and its output come together")
    if (kind != "output")
        name = FNR
    inside = 1
    next
}

/^\.EE/ {
    if (kind == "values")
        finish_values()
    previous = kind
    kind = inside = ""
}

inside {
    sub(/^\\&/, "")
    if (kind == "values")
        add_value($0)
    else if (kind != "table")
        print > (name (kind == "output" ? ".out" : ".ges"))
}
