libcommon_a_SOURCES += \
	lib/link/check.c \
	lib/link/dot.c \
	lib/link/graph.c \
	lib/link/graph.h \
	lib/link/link.h \
	lib/link/map.c \
	lib/link/pack.c \
	lib/link/reach.c \
	lib/link/reach.h \
	lib/link/resolve.c \
	lib/link/signature.c \
	lib/link/signature.h
