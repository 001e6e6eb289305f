libges_compiler_la_SOURCES += \
	lib/syntax/document.c \
	lib/syntax/lexer.c \
	lib/syntax/lexer.h \
	lib/syntax/nodes.def \
	lib/syntax/parse_call.c \
	lib/syntax/parse_declaration.c \
	lib/syntax/parse_expression.c \
	lib/syntax/parse_primary.c \
	lib/syntax/parse_selector.c \
	lib/syntax/parse_statement.c \
	lib/syntax/parser.c \
	lib/syntax/parser.h \
	lib/syntax/problems.def \
	lib/syntax/symbols.c \
	lib/syntax/symbols.h \
	lib/syntax/syntax.c \
	lib/syntax/syntax.h \
	lib/syntax/tree.c \
	lib/syntax/tree.h \
	lib/syntax/variants.def \
	lib/syntax/words.def
