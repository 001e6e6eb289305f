check_PROGRAMS += tests/json/codec_test
TESTS += tests/json/codec_test

tests_json_codec_test_SOURCES = tests/json/codec_test.c tests/budget.h
tests_json_codec_test_LDADD = $(TEST_LIBS)
