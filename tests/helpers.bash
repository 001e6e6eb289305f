# What every bats file starts with: `load helpers`, or `load ../helpers` from a folder below.
#
# The tools just built are on PATH, GES_ROOT is the source tree, and each test runs in an empty
# folder of its own. A file that defines its own setup calls common_setup from it.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

GES_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
GES_BUILD=${GES_BUILD:-$GES_ROOT/build}
PATH=$GES_BUILD:$PATH
export GES_ROOT GES_BUILD PATH
unset NO_COLOR MAKEFLAGS MAKELEVEL MFLAGS

common_setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

setup() {
    common_setup
}

# Runs a shell command with a terminal as its output, and prints what the terminal was sent.
on_terminal() {
    script --quiet --return --command "$1" /dev/null </dev/null
}
