libcommon_a_SOURCES += \
	lib/common/diagnostics.c \
	lib/common/input.c \
	lib/common/input.h \
	lib/common/options.c \
	lib/common/options.h \
	lib/common/output.c \
	lib/common/output.h \
	lib/common/programs.c \
	lib/common/programs.h \
	lib/common/tool.h
