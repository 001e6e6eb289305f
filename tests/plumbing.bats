# What all the tools share: options, input forms, output files and diagnostics.

load helpers

setup() {
    common_setup
    echo 'on Go { emit Done }' >good.ges
    echo kept >out
}

assert_nothing_was_written() {
    assert_equal "$(<out)" kept
    assert_equal "$(find . -name '.?*')" ''
}

@test "bad usage is status 2, and says what was meant" {
    run -2 ges-dump --adresses good.ges
    assert_line "ges-dump: error: unknown option '--adresses'; did you mean --addresses? [tool.usage]"
    run -2 ges-dump good.ges -o
    assert_output --partial '--output needs a value'
    run -2 ges-dump --json=yes good.ges
    assert_output --partial '--json takes no value'
    run -2 ges-dump --program-version -1 good.ges
    run -2 ges-dump --diagnostics=xml good.ges
    assert_output --partial "takes text|json, not 'xml'"
    ges-asm good.ges -o good.gesb
    run -2 ges-dump good.gesb good.ges
    assert_output --partial 'good.ges is source and good.gesb is not'
}

@test "a file whose name starts with a dash can follow --" {
    cp good.ges ./-x.ges
    run -0 ges-dump -- -x.ges
    assert_line '.segment source "-x.ges"'
}

@test "bad input gives one diagnostic, and leaves the output as it was" {
    ges-asm good.ges >good.gesb
    head -c 100 good.gesb >cut.gesb
    gzip <good.gesb | head -c 50 >cut.gz
    cat good.gesb good.ges >trailing.gesb
    : >empty.gesb
    printf '{"format":\r "ges-program",}' >comma.json
    printf '{"a": 1, "a": 2}' >twice.json
    printf '{"a": "\xE9"}' >latin.json
    printf '{"a": %s' "$(printf '[%.0s' {1..5000})" >deep.json
    truncate -s 256M huge.gesb
    ges-dump good.ges >dump
    local file code
    while read -r file code; do
        run -1 ges-asm "$file" -o out
        assert_line --index 0 --regexp "^$file(:[0-9]+:[0-9]+)?: error: .* \\[$code\\]$"
        assert_equal "$(grep -c error: <<<"$output")" 1
        assert_nothing_was_written
    done <<'END'
absent.ges io.read
. io.read
cut.gesb decode.fileSizeMismatch
cut.gz io.gzip
trailing.gesb decode.invalidMagic
empty.gesb decode.invalidMagic
comma.json json.syntax
twice.json json.syntax
latin.json json.syntax
deep.json json.limit
huge.gesb io.tooLarge
dump io.gesa
END
    run -1 ges-asm comma.json
    assert_line --index 0 --partial 'comma.json:2:16:'
    run -1 ges-asm -o out </dev/null
    assert_output '<stdin>: error: standard input is empty [io.emptyInput]'
    assert_nothing_was_written
}

@test "gzip members may follow one another, but not without end" {
    ges-asm good.ges | gzip >one.gz
    run -0 ges-dump --json <(cat one.gz one.gz)
    assert_equal "$(jq -s length <<<"$output")" 2
    head -c 1M /dev/zero | gzip >zeros.gz
    for _ in {1..300}; do echo zeros.gz; done | xargs cat >bomb.gz
    run -1 ges-dump bomb.gz
    assert_output 'bomb.gz: error: an input must be smaller than 256 MiB [io.tooLarge]'
}

@test "-o never overwrites an input, by any name" {
    ln -s good.ges link
    run -1 ges-asm good.ges -o link
    assert_output --partial '[io.overwritesInput]'
    run -1 sh -c 'ges-asm -o good.ges <good.ges'
    assert_equal "$(<good.ges)" 'on Go { emit Done }'
}

@test "-o never overwrites the stream of events, or what a console reads" {
    echo '{"name": "Go"}' >events
    run -1 sh -c 'ges-run --events good.ges -o events <events'
    assert_output 'events: error: the output would overwrite the input <stdin> [io.overwritesInput]'
    run -1 sh -c 'ges-run --interactive -o out <out'
    assert_output --partial '[io.overwritesInput]'
    run -1 ges-run --interactive -o good.ges <<<':load good.ges'
    assert_output --partial '[io.overwritesInput]'
    assert_equal "$(cat events good.ges)" $'{"name": "Go"}\non Go { emit Done }'
    assert_nothing_was_written
}

@test "-o writes to an open descriptor as it was opened" {
    ges-dump good.ges >dump
    for path in /dev/stdout /dev/stderr /dev/fd/7; do
        ges-dump good.ges -o $path >>out 2>&1 7>&1
    done
    echo kept | cat - dump dump dump | cmp - out
    ges-dump good.ges -o 1
    cmp dump 1
}

@test "-o makes the file that a dangling link names, and refuses a loop of links" {
    mkdir folder
    ln -s folder/second first
    ln -s made folder/second
    ges-dump good.ges -o first
    assert [ -L first ]
    assert [ -L folder/second ]
    ges-dump good.ges | cmp - folder/made
    ln -s loop loop
    run -1 ges-dump good.ges -o loop
    assert_output --regexp '^loop: error: cannot write it: .*symbolic links'
    assert [ -L loop ]
}

@test "-o keeps a link and a file's permissions, and writes through a device or a pipe" {
    chmod 640 out
    ln -s out link
    ges-asm good.ges -o link
    assert [ -L link ]
    assert_equal "$(stat -c %a out)" 640
    ges-asm good.ges -o /dev/stdout | cmp - out
    ges-asm good.ges -o /dev/null
    assert [ -c /dev/null ]
    (umask 027 && ges-asm good.ges -o new)
    assert_equal "$(stat -c %a new)" 640
}

@test "a full disk is an error, and leaves the old file" {
    run -1 sh -c 'ges-asm good.ges >/dev/full'
    assert_output 'ges-asm: error: cannot write to standard output: No space left on device [io.write]'
    run -1 sh -c 'ges-dump --help >/dev/full'
    run -1 ges-dump good.ges -o /dev/full
    assert_output '/dev/full: error: cannot write it: No space left on device [io.write]'
    run -1 sh -c 'ulimit -f 1 && ges-dump good.ges -o out'
    assert_output --partial 'out: error: cannot write it'
    run -1 ges-asm good.ges -o absent/out
    assert_nothing_was_written
}

@test "a closed pipe ends a tool quietly" {
    for n in {1..3000}; do echo "on Go$n { emit Done }"; done >long.ges
    run -0 sh -c 'trap "" PIPE; ges-dump long.ges | head -c 2'
    assert_output //
}

@test "a killed tool leaves the old file" {
    mkfifo slow.ges
    ges-asm slow.ges -o out 3>&- &
    {
        cat good.ges
        kill -KILL $!
    } >slow.ges
    wait $! || true
    assert_nothing_was_written
}

@test "a run that is killed after it has written leaves the old file, and no other" {
    echo 'on Go { emit Done; emit ConsoleErr(1) }' >good.ges
    mkfifo events said
    ges-run --events good.ges -o out <events 2>said 3>&- &
    {
        echo '{"name": "Go"}'
        read -r -t 60 <said
        kill -KILL $!
    } >events
    wait $! || true
    assert_nothing_was_written
}

@test "binary is not written to a terminal" {
    run -2 on_terminal 'ges-asm good.ges'
    assert_output --partial 'use -o FILE'
    refute_output --partial GESB
}

@test "a program records no absolute path, and a diagnostic shows the path as typed" {
    mkdir -p src/a src/b
    cp good.ges src/a/x.ges
    echo 'on Go { emit Done(' >src/b/x.ges
    run -0 ges-dump "$PWD/src/a/x.ges"
    assert_line '.segment source "x.ges"'
    run -0 ges-dump --source-root ./src/ src/a/x.ges
    assert_line '.segment source "a/x.ges"'
    run -0 ges-dump --source-root sr src/a/x.ges
    assert_line '.segment source "src/a/x.ges"'
    run -1 ges-asm "$PWD/src/b/x.ges" "$PWD/src/a/x.ges"
    assert_line --index 0 --regexp "^$PWD/src/b/x.ges:"
}

@test "the caret stands under the place, whatever comes before it" {
    printf 'on Go {\r\n\temit Done(a: "\e漢é", b: absent(1))\r\n}' >wide.ges
    run -1 ges-asm wide.ges
    assert_line --index 0 --regexp '^wide.ges:2:25: error: .* \[[a-z]+\.[A-Za-z]+\]$'
    assert_line --index 1 '    2 |     emit Done(a: "�漢é", b: absent(1))'
    assert_line --index 2 --regexp '^      \| {29}\^~+$'
    run -1 on_terminal 'ges-asm wide.ges -o out'
    assert_output --partial $'\e[1;31merror:'
}

@test "only the part of a long line near the place is shown" {
    printf 'on Go { emit Done(a: "%05000d", b: absent(1), c: "%05000d") }' 0 0 >long.ges
    run -1 ges-asm long.ges
    assert_line --index 1 --regexp '^    1 \| \.\.\.0{90,100}", b: absent.{90,100}\.\.\.$'
    assert_line --index 2 --regexp '^      \| {104}\^'
}

@test "--diagnostics=json writes one object a line" {
    run -1 ges-asm --diagnostics=json $'a "\xFF.ges'
    assert_equal "$(jq -r .file <<<"$output")" 'a "�.ges'
    ges-asm good.ges | head -c 20 >cut.gesb
    run -1 ges-asm --diagnostics json cut.gesb
    assert_equal "$(jq -c '[.severity, .phase, .code, .file, .byteOffset]' <<<"$output")" \
        '["error","decode","decode.fileSizeMismatch","cut.gesb",12]'
}
