libcommon_a_SOURCES += \
	lib/emit/emit.c \
	lib/emit/emit.h \
	lib/emit/emitter.c \
	lib/emit/emitter.h \
	lib/emit/guess.c \
	lib/emit/guess.h \
	lib/emit/nodes.c \
	lib/emit/operations.c \
	lib/emit/region.c
