pkginclude_HEADERS += lib/include/ges/program.h

libges_la_SOURCES += \
	lib/program/layout.h \
	lib/program/opcodes.c \
	lib/program/opcodes.def \
	lib/program/opcodes.h \
	lib/program/seal.h
