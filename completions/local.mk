# bash-completion loads the file that has the command's name, so each tool gets a copy.
completionsdir = $(datadir)/bash-completion/completions
completions_DATA = $(bin_PROGRAMS:%=completions/%)
EXTRA_DIST += completions/ges.bash
CLEANFILES += $(completions_DATA)

$(completions_DATA): completions/ges.bash
	$(AM_V_GEN)$(MKDIR_P) completions && cp -f $(srcdir)/completions/ges.bash $@
