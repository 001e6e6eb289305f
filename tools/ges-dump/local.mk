bin_PROGRAMS += ges-dump
ges_dump_SOURCES = tools/ges-dump/main.c

dist_man_MANS += man/ges-dump.1 man/ges-json.5
TESTS += tests/ges-dump.bats tests/plumbing.bats

nodist_man_MANS += man/gesb.5
EXTRA_DIST += man/gesb.5.in man/gesb-opcodes.awk
CLEANFILES += man/gesb.5
man/gesb.5: man/gesb-opcodes.awk lib/program/opcodes.c lib/program/opcodes.def man/gesb.5.in
	$(AM_V_GEN)$(MKDIR_P) man && $(AWK) -f $^ >$@.new && mv $@.new $@
