check_PROGRAMS += tests/vm/differential
TESTS += tests/vm/differential.bats

RIG = tests/vm/rig.c tests/vm/rig.h
GENERATOR = tests/vm/generator.c tests/vm/generator.h tests/vm/grammar.c tests/vm/grammar.h
tests_vm_differential_SOURCES = tests/vm/differential.c $(GENERATOR) $(RIG)
# Generated code calls libges through the executable.
tests_vm_differential_LDADD = $(WHOLE_LIBGES) $(LDADD)
tests_vm_differential_LDFLAGS = $(AM_LDFLAGS) -export-dynamic

check_PROGRAMS += tests/vm/remainder_test
TESTS += tests/vm/remainder_test
tests_vm_remainder_test_LDADD = $(TEST_LIBS) -lm
