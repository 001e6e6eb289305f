# Highlighting for editors, with its word lists filled in from the lexer and the opcode table.

WORD_TABLES = $(srcdir)/lib/syntax/words.def $(srcdir)/lib/program/opcodes.def
VIM_SYNTAXES = editors/vim/syntax/ges.vim editors/vim/syntax/gesa.vim
JSON_GRAMMARS = editors/textmate/ges.json editors/textmate/gesa.json
TEXTMATE_GRAMMARS = editors/textmate/ges.tmLanguage editors/textmate/gesa.tmLanguage

editorsdir = $(pkgdatadir)
nobase_editors_DATA = $(VIM_SYNTAXES) $(TEXTMATE_GRAMMARS) editors/textmate/package.json
nobase_dist_editors_DATA = editors/README.md editors/vim/ftdetect/ges.vim

$(VIM_SYNTAXES) $(JSON_GRAMMARS): %: $(srcdir)/%.in $(srcdir)/editors/words.awk $(WORD_TABLES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	LC_ALL=C $(AWK) -f $(srcdir)/editors/words.awk $(WORD_TABLES) $< >$@.new && mv $@.new $@

$(TEXTMATE_GRAMMARS): %.tmLanguage: %.json $(srcdir)/editors/plist.awk
	$(AM_V_GEN)LC_ALL=C $(AWK) -f $(srcdir)/editors/plist.awk $< >$@.new && mv $@.new $@

TESTS += tests/editors/highlighting.bats
CLEANFILES += $(VIM_SYNTAXES) $(JSON_GRAMMARS) $(TEXTMATE_GRAMMARS)
EXTRA_DIST += editors/words.awk editors/plist.awk $(VIM_SYNTAXES:=.in) $(JSON_GRAMMARS:=.in) \
	tests/editors/tokens.jq tests/editors/tokens.vim tests/editors/sample.ges
