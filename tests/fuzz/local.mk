# The targets link only in the build that tests/fuzz/run.sh configures.
FUZZ_TARGETS = \
	tests/fuzz/binary \
	tests/fuzz/json \
	tests/fuzz/literal \
	tests/fuzz/source \
	tests/fuzz/suite
EXTRA_PROGRAMS += $(FUZZ_TARGETS)
EXTRA_DIST += tests/fuzz/run.sh

FUZZ_CHECKS = tests/fuzz/checks.c tests/fuzz/checks.h $(RIG)
FUZZ_LINKING = $(AM_LDFLAGS) -fsanitize=fuzzer
tests_fuzz_binary_SOURCES = tests/fuzz/binary.c $(FUZZ_CHECKS)
tests_fuzz_binary_LDFLAGS = $(FUZZ_LINKING)
tests_fuzz_json_SOURCES = tests/fuzz/json.c $(FUZZ_CHECKS)
tests_fuzz_json_LDFLAGS = $(FUZZ_LINKING)
tests_fuzz_literal_SOURCES = tests/fuzz/literal.c $(FUZZ_CHECKS)
tests_fuzz_literal_LDFLAGS = $(FUZZ_LINKING)
tests_fuzz_source_SOURCES = tests/fuzz/source.c $(FUZZ_CHECKS)
tests_fuzz_source_LDFLAGS = $(FUZZ_LINKING)
tests_fuzz_suite_SOURCES = tests/fuzz/suite.c $(FUZZ_CHECKS)
tests_fuzz_suite_LDFLAGS = $(FUZZ_LINKING)
tests_fuzz_suite_LDADD = $(CONFORM_LIBS)

FUZZ_SECONDS = 600

.PHONY: fuzz fuzz-targets
fuzz-targets: $(FUZZ_TARGETS)
fuzz: $(bin_PROGRAMS) tests/vm/differential
	+$(srcdir)/tests/fuzz/run.sh $(FUZZ_SECONDS) $(FUZZ)
