pkginclude_HEADERS += lib/include/ges/base.h lib/include/ges/ges.h

libges_la_SOURCES += \
	lib/support/arena.c \
	lib/support/arena.h \
	lib/support/base.c \
	lib/support/buffer.c \
	lib/support/buffer.h \
	lib/support/memory.c \
	lib/support/memory.h \
	lib/support/names.c \
	lib/support/names.h
