# What `make install` gives: tools, libraries, headers, completion and man pages.

load helpers

TOOLS=(ges-parse ges-lower ges-asm ges-link ges-dump ges-run ges-conform)

# Installs below a staging folder, and points every search path there.
setup_file() {
    local stage=$BATS_FILE_TMPDIR/stage
    make -s -C "$GES_BUILD" install DESTDIR="$stage" >/dev/null
    BIN=$(dirname "$(find "$stage" -path '*/bin/ges-run')")
    LIB=$(dirname "$(find "$stage" -name libges.a)")
    MAN=$(find "$stage" -name man -type d)
    export BIN LIB MAN STAGE=$stage PATH=$BIN:$PATH
    export PKG_CONFIG_PATH=$LIB/pkgconfig PKG_CONFIG_SYSROOT_DIR=$stage LD_LIBRARY_PATH=$LIB
}

help_options() {
    "$1" --help | sed -nE 's/^  ((-.), |    )(--[a-z-]+).*/\2 \3/p' | grep -oE -e '-[a-z-]+' | sort
}

# The tags of the list under OPTIONS, which stand at the page's left margin.
manual_options() {
    mandoc -Tascii -O indent=5,width=999 "$MAN/man1/$1.1" | sed 's/.\x08//g' |
        sed -nE '/^OPTIONS/,/^[A-Z]/s/^ {5}((-[a-z-]+( [A-Za-z]+)?, )*-[a-z-]+).*/\1/p' |
        grep -oE -e '--?[a-z][a-z-]*' | sort -u
}

@test "the tools run from where they are installed" {
    local tool
    for tool in "${TOOLS[@]}"; do
        run "$BIN/$tool" --version
        assert_output "$tool $(pkg-config --modversion ges)"
    done
    run bash -c "echo 'on Main(args) { emit ConsoleOut(6 * 7) }' | ges-parse | ges-lower | ges-asm | ges-link | ges-run"
    assert_output 42
}

@test "each tool's --help and man page have the same options" {
    local tool
    for tool in "${TOOLS[@]}"; do
        run -0 help_options "$tool"
        assert_line --version
        assert_equal "$tool: $(manual_options "$tool" | xargs)" "$tool: $(xargs <<<"$output")"
    done
}

@test "the man pages pass mandoc's lint, and the pages that they cite exist" {
    mandoc -Tlint "$MAN"/man*/* >findings 2>/dev/null || (($? == 1))
    run -1 grep -v 'referenced manual not found' findings
    local name section
    while read -r _ name section; do
        assert [ -e "$MAN/man$section/$name.$section" ]
    done < <(grep -ohE 'Xr (lib)?ges[a-z-]* [1-8]' "$MAN"/man*/* | sort -u)
}

@test "the example in libges(3) builds with pkg-config, and runs" {
    local compile flags
    sed -n '/^\.Bd/,/^\.Ed/{/^\./!{s/\\e/\\/g;p}}' "$MAN/man3/libges.3" >game.c
    read -ra compile <<<"${CC:-cc} ${CFLAGS-} ${LDFLAGS-}"
    read -ra flags < <(pkg-config --cflags --static --libs ges ges-compiler ges-json)
    "${compile[@]}" game.c -o game "${flags[@]}"
    run ./game
    assert_output '21 doubled is 42'
}

@test "each public header stands alone, in C and in C++" {
    local header flags
    read -ra flags < <(pkg-config --cflags ges)
    for header in "$(find "$STAGE" -path '*/include/ges')"/{base,compiler,external,ges,host,json,plugin,program,random,value}.h; do
        gcc -std=c11 -Wall -Wextra -Werror -fsyntax-only "${flags[@]}" -x c "$header"
        g++ -Wall -Wextra -Werror -fsyntax-only "${flags[@]}" -x c++ "$header"
    done
}

@test "the public headers offer no way to put a program together, or to change one" {
    local flags
    read -ra flags < <(pkg-config --cflags ges)
    compiles() {
        printf '#include <ges/ges.h>\nvoid f(GesProgram *p) { %s; }' "$1" |
            gcc -Werror -fsyntax-only "${flags[@]}" -x c -
    }
    compiles 'GesProgramData copy = *ges_program_data(p)'
    run -1 compiles 'GesProgram made'
    run -1 compiles 'ges_program_data(p)->code_count = 0'
    run -1 compiles 'ges_program_data(p)->code[0].opcode = 0'
    run -1 compiles 'ges_program_data(p)->lists[0].items[0] = 0'
    # Only the compiler and the reader give one out, and nothing takes tables in.
    cat "$(find "$STAGE" -path '*/include/ges')"/*.h | tr '\n;' ' \n' >declarations
    assert_equal "$(grep -oP '\w+(?=\([^()]*(GesProgram \*\*|GesProgramData))' declarations | sort | xargs)" \
        'ges_bundle_read ges_compile ges_program_read'
}

@test "the libraries define only names that start with ges_" {
    # A sanitizer adds names of its own, all of which start with two underscores.
    nm --extern-only --defined-only "$LIB"/libges*.a | awk 'NF == 3 { print $3 }' >names
    grep -qx ges_host_new names
    run -1 grep -v -e '^ges_' -e '^__' names
}

@test "libges.so needs nothing of the compiler or of JSON, and calls itself directly" {
    [[ -e $LIB/libges.so ]] || skip 'configured with --disable-shared'
    run readelf --dynamic --relocs --wide "$LIB/libges.so"
    assert_output --partial libutf8proc
    refute_output --regexp 'jansson|libz|yaml|libges-|JUMP_SLOT[^\n]* ges_'
    run -0 nm --dynamic --undefined-only "$LIB/libges.so"
    refute_output --partial ges_
}

# Prints what bash would offer for the last of these words.
offers() {
    # shellcheck source=/dev/null
    source "$(find "$STAGE" -path "*/completions/$1")"
    # shellcheck disable=SC2034 # the completion function reads them
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _ges_tool
    echo "${COMPREPLY[*]}"
}

@test "bash completes options and their values" {
    mkdir scripts
    touch script.ges
    assert_equal "$(offers ges-dump --s)" '--sections --source --source-root'
    assert_equal "$(offers ges-asm --diagnostics = j)" json
    assert_equal "$(offers ges-conform --format c)" compact
    assert_equal "$(offers ges-parse --source-root s)" scripts
    assert_equal "$(offers ges-run s)" ''
}
