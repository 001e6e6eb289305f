check_PROGRAMS += tests/embedding/threads
TESTS += tests/embedding/threads tests/embedding/cplusplus.bats
EXTRA_DIST += tests/embedding/cplusplus.cc

tests_embedding_threads_LDADD = $(TEST_LIBS) -lpthread
