#!/usr/bin/env bats
# Source as people really save it, and a game that has set a locale. Event streams, manifests and
# suites are tested with the tools that read them.

load ../helpers

setup() {
    common_setup
    cat >plain.ges <<'END'
// Größe, размер, 大きさ
on Main(args) {

  let share be 0.5 + ('1.25' as :Number) + (parse '1.2345678901234567e-30')
  emit ConsoleOut('héros 勇者 ', share, ' ', 1 / 3, ' ', 12.5%)
}
END
}

EXPECTED='héros 勇者 1.75 0.3333333333333333 12.5%'

@test "a BOM, CRLF, CR, blank lines and a missing last line end change no program" {
    { printf '\357\273\277' && cat plain.ges; } >bom.ges
    sed 's/$/\r/' bom.ges >crlf.ges
    tr '\n' '\r' <plain.ges >cr.ges
    sed 's/^/\n \t\n/' plain.ges >blank.ges
    printf %s "$(<plain.ges)" >unended.ges
    local name
    for name in plain bom crlf cr blank unended; do
        run -0 ges-run $name.ges
        assert_output "$EXPECTED"
        ges-parse $name.ges | ges-asm --no-debug -o $name.gesb
        cmp plain.gesb $name.gesb
    done
}

@test "a locale with a decimal comma changes nothing" {
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip "the package locales is not installed"
    # The tools leave the locale alone, so a preloaded library sets it as a game would.
    cat >locale.c <<'END'
#include <locale.h>
#include <stdlib.h>
__attribute__((constructor)) static void adopt(void)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8") || *localeconv()->decimal_point != ',')
        abort();
}
END
    ${CC:-cc} -shared -fPIC -o locale.so locale.c
    in_german() {
        LOCPATH=$PWD LD_PRELOAD=$PWD/locale.so ASAN_OPTIONS=detect_leaks=0 "$@"
    }
    run -0 in_german ges-run plain.ges
    assert_output "$EXPECTED"
    cmp <(ges-dump plain.ges) <(in_german ges-dump plain.ges)
    cmp <(ges-lower plain.ges) <(ges-lower plain.ges | in_german ges-dump --json)
    echo 'on Halve(x) { publish Half(x: x / 2) }' >halve.ges
    run -0 in_german ges-run --events halve.ges <<<'{"name": "Halve", "args": {"x": 2.5}}'
    assert_output '{"name":"Half","args":{"x":1.25},"tags":[]}'
}
