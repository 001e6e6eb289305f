bin_PROGRAMS += ges-parse
ges_parse_SOURCES = tools/ges-parse/main.c

dist_man_MANS += man/ges-parse.1
nodist_man_MANS += man/ges-syntax.5
EXTRA_DIST += man/ges-syntax.5.in man/syntax-nodes.awk
CLEANFILES += man/ges-syntax.5
man/ges-syntax.5: man/syntax-nodes.awk lib/syntax/variants.def lib/syntax/nodes.def man/ges-syntax.5.in
	$(AM_V_GEN)$(MKDIR_P) man && $(AWK) -f $^ >$@.new && mv $@.new $@
