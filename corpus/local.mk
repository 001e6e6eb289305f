# The black-box corpus. Makefile.am includes this file first, so `make check` starts with it.

TESTS += corpus/run.sh tests/corpus.bats
AM_TESTS_ENVIRONMENT += export PATH='$(abs_builddir)':"$$PATH";
EXTRA_DIST += CHANGELOG.md corpus/README.md corpus/run.sh corpus/accepted corpus/refused \
	corpus/trapped
