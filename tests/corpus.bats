#!/usr/bin/env bats
# The corpus harness must fail every kind of wrong implementation and every kind of broken case.

load helpers

CORPUS=$GES_ROOT/corpus

score() {
    run "$CORPUS/run.sh" "$@"
}

# Writes an executable script from its name and body.
script_named() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

copy_cases() {
    mkdir cases
    for stem; do cp "$CORPUS/$stem"[.-]* cases/; done
    chmod u+w cases/*
}

@test "it is quiet about passes unless asked, and scores a refusal with its neighbour" {
    score refused/02-names/bound-twice
    assert_success
    assert_output '2 passed, 0 failed'
    score -v "$CORPUS/refused/02-names/bound-twice.ges"
    assert_line --index 0 'ok   refused/02-names/bound-twice: a name is bound once in a scope'
    assert_line --index 1 --partial 'ok   refused/02-names/bound-twice-legal:'
}

@test "a compiler that refuses everything fails on the neighbours" {
    script_named refuse 'echo no >&2; exit 1'
    GES_COMPILE='./refuse %s %s' score refused/04-records
    assert_failure 1
    assert_line 'FAIL refused/04-records/unknown-field-legal: the compiler failed with status 1'
    assert_line '5 passed, 5 failed'
}

@test "a compiler that accepts everything fails on the refusals" {
    GES_COMPILE='ges-asm %s -o %s || true' score refused/04-records
    assert_failure 1
    assert_line 'FAIL refused/04-records/unknown-field: the compiler accepted it'
    assert_line '5 passed, 5 failed'
}

@test "a crash, a missing compiler or a silent failure is not a refusal" {
    script_named crash 'echo dying >&2; kill -KILL $$'
    GES_COMPILE='./crash %s %s' score refused/02-names/bound-twice
    assert_line 'FAIL refused/02-names/bound-twice: the compiler died with status 137'
    GES_COMPILE='./absent %s %s' score refused/02-names/bound-twice
    assert_line 'FAIL refused/02-names/bound-twice: the compiler died with status 127'
    GES_COMPILE='false %s %s' score refused/02-names/bound-twice
    assert_line 'FAIL refused/02-names/bound-twice: the compiler refused it without a word'
}

@test "a runner that adds a trailing space or drops the last line end fails" {
    script_named spaced 'ges-run "$@" | sed "s/\$/ /"'
    # shellcheck disable=SC2016
    script_named clipped 'printf %s "$(ges-run "$@")"'
    for runner in spaced clipped; do
        GES_RUN="./$runner %s" score accepted/00-lexis/tabs
        assert_failure 1
        assert_line 'FAIL accepted/00-lexis/tabs: the output differs'
    done
}

@test "a word on standard error fails an accepted case, from the compiler or the runner" {
    GES_COMPILE='echo warning >&2; ges-asm %s -o %s' score accepted/00-lexis/tabs
    assert_line 'FAIL accepted/00-lexis/tabs: something was said on standard error'
    GES_RUN='echo done >&2; ges-run %s' score accepted/00-lexis/tabs
    assert_line 'FAIL accepted/00-lexis/tabs: something was said on standard error'
}

@test "a runner must give the status, and a trapped run must say something" {
    script_named content 'ges-run "$@"; exit 0'
    GES_RUN='./content %s' score trapped/01-runaways/endless-loop accepted/13-messages/error-code
    assert_line 'FAIL trapped/01-runaways/endless-loop: status 0, expected nonzero'
    assert_line 'FAIL accepted/13-messages/error-code: status 0, expected 7'
    GES_RUN='ges-run %s 2>/dev/null' score trapped/01-runaways/endless-loop
    assert_line 'FAIL trapped/01-runaways/endless-loop: nothing was said on standard error'
}

@test "a missing or misspelt header fails" {
    copy_cases accepted/00-lexis/{tabs,backslash,semicolons}
    sed -i '/^\/\//d' cases/tabs.ges
    sed -i '/varies/d' cases/backslash.ges
    sed -i '2a // sede: 1' cases/semicolons.ges
    score cases
    assert_failure 1
    assert_line 'FAIL cases/tabs: no header: "// conformance:" is missing'
    assert_line 'FAIL cases/backslash: the header has no "// varies:"'
    assert_line 'FAIL cases/semicolons: unknown header line: // sede: 1'
}

@test "a missing neighbour, output or program fails" {
    copy_cases refused/02-names/bound-twice accepted/00-lexis/{tabs,backslash}
    rm cases/bound-twice-legal.* cases/tabs.out cases/backslash.ges
    score cases
    assert_failure 1
    assert_line 'FAIL cases/bound-twice: no -legal neighbour'
    assert_line 'FAIL cases/tabs: no .out file'
    assert_line 'FAIL cases/backslash: an .out file with no .ges file'
}

@test "a neighbour that is itself a refusal fails" {
    copy_cases refused/02-names/bound-twice
    cp cases/bound-twice.ges cases/bound-twice-legal.ges
    score cases
    assert_line 'FAIL cases/bound-twice-legal: a -legal neighbour must compile and run'
}

@test "paths may hold spaces and quotes" {
    copy_cases accepted/13-messages/arguments
    mv cases "it's \$here"
    mkdir 'spare room'
    TMPDIR="$PWD/spare room" score "it's \$here"
    assert_output '1 passed, 0 failed'
    assert_equal "$(ls 'spare room')" ''
}

@test "bad usage is status 2, never an empty pass" {
    mkdir vacant
    for word in vacant nowhere --loud; do
        score "$word"
        assert_failure 2
        assert_output --partial "$word"
    done
    GES_RUN=ges-run score
    assert_failure 2
    assert_output --partial 'GES_RUN needs %s'
}

@test "each case is in the folder that its header calls for" {
    cd "$CORPUS"
    assert_equal "$(grep -rlE '^// (refused:|status: nonzero)' accepted)" ''
    assert_equal "$(grep -rL --include='*.ges' '^// status: nonzero' trapped)" ''
    assert_equal "$(grep -raL --include='*.ges' --exclude='*-legal.ges' '^// refused:' refused)" ''
}

@test "no expected output pins the spelling of a number" {
    find "$CORPUS" -name '*.out' -exec sed 's/:Dice\[[0-9, ]*\]//g' {} + >outputs
    assert [ -s outputs ]
    run -1 grep -E '[1-9]|0\.' outputs
}
