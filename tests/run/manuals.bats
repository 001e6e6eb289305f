#!/usr/bin/env bats
# Runs the shell sessions that the manual pages show.

load ../helpers

# Each command goes to N.command, and the lines below it to N.output.
split_sessions() {
    sed 's/\\e/\\/g' "$GES_ROOT/man/$1" | awk '
        /^(\.E[XE]$|```)/ { output = ""; next }
        /^\$ / { step = sprintf("steps/%02d", ++count); output = step ".output"
                 print substr($0, 3) >(step ".command"); printf "" >output; next }
        output { print >output }'
}

# `cat FILE` introduces a file. Any other command must print what the page says.
run_sessions() {
    mkdir steps
    split_sessions "$1"
    local step command
    for step in steps/*.command; do
        command=$(cat "$step")
        if [[ $command == 'cat '* ]]; then
            cp "${step%.command}.output" "${command#cat }"
        else
            run -0 bash -c "$command"
            assert_output "$(cat "${step%.command}.output")"
        fi
    done
}

@test "ges-run(1)" {
    run_sessions ges-run.1
}

@test "ges-link(1)" {
    run_sessions ges-link.1
}

@test "ges-message(5)" {
    run_sessions ges-message.5
}

@test "ges-manifest(5)" {
    run_sessions ges-manifest.5
}

@test "ges-run(1) names every limit" {
    run -2 ges-run --limit None=1
    local names name
    names=$(grep -o 'Max[A-Za-z]*' <<<"$output")
    assert [ "$(wc -l <<<"$names")" -ge 13 ]
    for name in $names; do
        grep -q "$name" "$GES_ROOT/man/ges-run.1" || fail "$name is missing"
    done
}

@test "ges-parse(1)" {
    run_sessions ges-parse.1
}

@test "ges-lower(1)" {
    run_sessions ges-lower.1
}

@test "ges-asm(1)" {
    run_sessions ges-asm.1
}

@test "ges-syntax(5)" {
    run_sessions ges-syntax.5.in
}

@test "ges-assembly(7)" {
    run_sessions ges-assembly.7.in
}

@test "the README" {
    run_sessions ../README.md
}
