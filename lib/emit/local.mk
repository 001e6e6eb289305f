libcommon_a_SOURCES += \
	lib/emit/emit.c \
	lib/emit/emit.h \
	lib/emit/emitter.c \
	lib/emit/emitter.h \
	lib/emit/guess.c \
	lib/emit/guess.h \
	lib/emit/nodes.c \
	lib/emit/operations.c \
	lib/emit/region.c \
	lib/emit/terms.c \
	lib/emit/terms.h \
	lib/emit/types.c \
	lib/emit/types.h
