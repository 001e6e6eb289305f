check_PROGRAMS += tests/conform/runner_test
tests_conform_runner_test_SOURCES = tests/conform/runner_test.c tests/budget.h
tests_conform_runner_test_LDADD = $(CONFORM_LIBS) $(CMOCKA_LIBS)

TESTS += \
	tests/conform/runner_test \
	tests/conform/parser.bats \
	tests/conform/reports.bats \
	tests/conform/runner.bats

EXTRA_DIST += \
	tests/conform/conform.bash \
	tests/conform/deviations.tsv \
	tests/conform/upstream.sh \
	tests/suites
