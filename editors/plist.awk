# Rewrites a JSON grammar as the XML property list that TextMate and Sublime Text load.
# A grammar holds only objects, arrays and strings, and its strings escape only \ and ".

function as_xml(string,    plain, at) {
    while ((at = index(string, "\\"))) {
        plain = plain substr(string, 1, at - 1) substr(string, at + 1, 1)
        string = substr(string, at + 2)
    }
    plain = plain string
    gsub(/&/, "\\&amp;", plain)
    gsub(/</, "\\&lt;", plain)
    gsub(/>/, "\\&gt;", plain)
    return plain
}

BEGIN {
    tags["{"] = "<dict>"; tags["}"] = "</dict>"; tags["["] = "<array>"; tags["]"] = "</array>"
    print "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
    print "<plist version=\"1.0\">"
}

{
    while (match($0, /"([^"\\]|\\.)*":?|[][{}]/)) {
        token = substr($0, RSTART, RLENGTH)
        $0 = substr($0, RSTART + RLENGTH)
        if (token in tags)
            print tags[token]
        else if (token ~ /:$/)
            print "<key>" as_xml(substr(token, 2, length(token) - 3)) "</key>"
        else
            print "<string>" as_xml(substr(token, 2, length(token) - 2)) "</string>"
    }
}

END { print "</plist>" }
