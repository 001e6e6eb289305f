libges_compiler_la_SOURCES += \
	lib/compile/allocate.c \
	lib/compile/assembly.c \
	lib/compile/assembly.h \
	lib/compile/assembly_direct.c \
	lib/compile/assembly_flow.c \
	lib/compile/assembly_symbolic.c \
	lib/compile/build.c \
	lib/compile/calls.c \
	lib/compile/compile.c \
	lib/compile/compiler.h \
	lib/compile/constructors.c \
	lib/compile/debug.c \
	lib/compile/declare.c \
	lib/compile/emitter.c \
	lib/compile/emitter.h \
	lib/compile/fold.c \
	lib/compile/infer.c \
	lib/compile/lower_aggregate.c \
	lib/compile/lower_call.c \
	lib/compile/lower_expression.c \
	lib/compile/lower_selector.c \
	lib/compile/lower_statement.c \
	lib/compile/meaning.c \
	lib/compile/pipeline.c \
	lib/compile/pipeline.h \
	lib/compile/resolve.c \
	lib/compile/types.c

pkginclude_HEADERS += lib/include/ges/compiler.h

# Syntax JSON needs the compiler, so it is for the tools only, and not in libges-json.
libcommon_a_SOURCES += lib/json/syntax.h lib/json/syntax_read.c lib/json/syntax_write.c
