PROGRAM_TESTS = \
	tests/program/escapes_test \
	tests/program/model_test \
	tests/program/reader_test \
	tests/program/safety_test \
	tests/program/validator_test
check_PROGRAMS += $(PROGRAM_TESTS)
TESTS += $(PROGRAM_TESTS)

DRAFT = tests/program/draft.c tests/program/draft.h tests/program/families.h tests/budget.h
tests_program_escapes_test_SOURCES = tests/program/escapes_test.c $(DRAFT)
tests_program_escapes_test_LDADD = $(TEST_LIBS)
tests_program_model_test_SOURCES = tests/program/model_test.c $(DRAFT) \
	tests/program/runner.c tests/program/runner.h
tests_program_model_test_LDADD = $(TEST_LIBS)
tests_program_reader_test_SOURCES = tests/program/reader_test.c $(DRAFT)
tests_program_reader_test_LDADD = $(TEST_LIBS)
tests_program_safety_test_SOURCES = tests/program/safety_test.c $(DRAFT) \
	tests/program/runner.c tests/program/runner.h
tests_program_safety_test_LDADD = $(TEST_LIBS)
tests_program_validator_test_SOURCES = tests/program/validator_test.c $(DRAFT)
tests_program_validator_test_LDADD = $(TEST_LIBS) -lpthread
