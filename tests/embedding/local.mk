EMBEDDING_TESTS = tests/embedding/callbacks_test tests/embedding/random_test tests/embedding/threads
check_PROGRAMS += $(EMBEDDING_TESTS)
TESTS += $(EMBEDDING_TESTS) tests/embedding/cplusplus.bats
EXTRA_DIST += tests/embedding/cplusplus.cc

tests_embedding_callbacks_test_LDADD = $(TEST_LIBS)
tests_embedding_random_test_LDADD = $(TEST_LIBS)
tests_embedding_threads_LDADD = $(TEST_LIBS) -lpthread
