# The study of collection opcodes against loops, which docs/opcodes.md reports.

check_PROGRAMS += bench/opcodes/study
bench_opcodes_study_SOURCES = bench/opcodes/study.c bench/opcodes/subject.c bench/opcodes/subject.h
TESTS += tests/opcode-study.bats
EXTRA_DIST += docs/opcodes.md $(patsubst %,bench/opcodes/%.ges,harness count has-any has-all first \
	last single take-first drop-first distinct sort)

.PHONY: bench-opcodes
bench: bench-opcodes
bench-opcodes: bench/opcodes/study$(EXEEXT)
	@bench/opcodes/study $(srcdir)/bench/opcodes
