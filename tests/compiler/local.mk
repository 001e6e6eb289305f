check_PROGRAMS += tests/compiler/compile_test
tests_compiler_compile_test_LDADD = $(TEST_LIBS)

TESTS += \
	tests/compiler/assembly.bats \
	tests/compiler/compile_test \
	tests/compiler/diagnostics.bats \
	tests/compiler/lowering.bats \
	tests/compiler/syntax-json.bats
EXTRA_DIST += tests/compiler/compiler.bash tests/compiler/opcodes.tsv
