SAFETY_TESTS = tests/safety/allocation_test tests/safety/limits_test tests/safety/loading_test
check_PROGRAMS += $(SAFETY_TESTS)
TESTS += $(SAFETY_TESTS) \
	tests/safety/depth.bats \
	tests/safety/files.bats \
	tests/safety/size.bats \
	tests/safety/work.bats
EXTRA_DIST += tests/safety/hogs.ges tests/safety/hogs.txt tests/safety/safety.bash

tests_safety_allocation_test_SOURCES = tests/safety/allocation_test.c $(GENERATOR) $(RIG)
tests_safety_allocation_test_LDADD = $(TEST_LIBS)
tests_safety_allocation_test_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ges_allocate_slowly
tests_safety_limits_test_LDADD = $(TEST_LIBS)
tests_safety_loading_test_SOURCES = tests/safety/loading_test.c $(DRAFT)
tests_safety_loading_test_LDADD = $(TEST_LIBS)
EXTRA_DIST += docs/safety.md
