bin_PROGRAMS += ges-conform
dist_man_MANS += man/ges-conform.1 man/ges-suite.5
ges_conform_LDADD = $(CONFORM_LIBS)
ges_conform_SOURCES = \
	tools/ges-conform/console.c \
	tools/ges-conform/console.h \
	tools/ges-conform/files.c \
	tools/ges-conform/files.h \
	tools/ges-conform/main.c
