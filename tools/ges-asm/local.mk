bin_PROGRAMS += ges-asm
ges_asm_SOURCES = tools/ges-asm/main.c

dist_man_MANS += man/ges-asm.1
nodist_man_MANS += man/ges-assembly.7
EXTRA_DIST += man/ges-assembly.7.in man/assembly-opcodes.awk examples/assembly.ges
CLEANFILES += man/ges-assembly.7
man/ges-assembly.7: man/gesb-opcodes.awk man/assembly-opcodes.awk lib/program/opcodes.c \
		lib/program/opcodes.def man/ges-assembly.7.in
	$(AM_V_GEN)$(MKDIR_P) man && $(AWK) -f $< -f $(filter-out $<,$^) >$@.new && mv $@.new $@
