#!/usr/bin/env bats
# The public headers and libraries, as a C++ game uses them.

load ../helpers

CXX_FLAGS=(-std=c++11 -pedantic -Wall -Wextra -Werror -I"$GES_ROOT/lib/include")

@test "each embedding header compiles alone as C++" {
    for header in base compiler external ges host json plugin program random value; do
        ${CXX:-c++} "${CXX_FLAGS[@]}" -fsyntax-only -x c++ - <<<"#include <ges/$header.h>"
    done
}

@test "a C++ program links with the libraries and runs a script" {
    local flags libraries
    read -ra flags <<<"${CFLAGS:-} ${LDFLAGS:-}"
    read -ra libraries <<<"$(pkg-config --libs jansson libutf8proc libmd)"
    ${CXX:-c++} "${CXX_FLAGS[@]}" -c "$GES_ROOT/tests/embedding/cplusplus.cc"
    # The C compiler links, because it knows the run-time libraries that its flags need.
    ${CC:-cc} "${flags[@]}" -o game cplusplus.o "$GES_BUILD"/.libs/libges{-json,-compiler,}.a \
        "${libraries[@]}" -lstdc++ -lm
    run -0 ./game
    assert_output '{"name":"Ready","args":{"answer":42},"tags":[]}'
}
