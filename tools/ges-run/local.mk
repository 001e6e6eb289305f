bin_PROGRAMS += ges-run
pkginclude_HEADERS += lib/include/ges/plugin.h

ges_run_SOURCES = \
	tools/ges-run/batch.c \
	tools/ges-run/commands.c \
	tools/ges-run/commands.h \
	tools/ges-run/console.c \
	tools/ges-run/console.h \
	tools/ges-run/editor.c \
	tools/ges-run/editor.h \
	tools/ges-run/events.c \
	tools/ges-run/handlers.c \
	tools/ges-run/handlers.h \
	tools/ges-run/interactive.c \
	tools/ges-run/inventory.c \
	tools/ges-run/inventory.h \
	tools/ges-run/lines.c \
	tools/ges-run/lines.h \
	tools/ges-run/main.c \
	tools/ges-run/modes.h \
	tools/ges-run/plugins.c \
	tools/ges-run/plugins.h \
	tools/ges-run/profile.c \
	tools/ges-run/profile.h \
	tools/ges-run/pump.c \
	tools/ges-run/report.c \
	tools/ges-run/report.h \
	tools/ges-run/session.c \
	tools/ges-run/session.h \
	tools/ges-run/sites.c \
	tools/ges-run/sites.h \
	tools/ges-run/trace.c \
	tools/ges-run/trace.h \
	tools/ges-run/trace_nothing.c
# Plugins and generated code call libges through the executable.
ges_run_LDADD = $(WHOLE_LIBGES) $(LDADD)
ges_run_LDFLAGS = $(AM_LDFLAGS) -export-dynamic

dist_man_MANS += man/ges-run.1 man/ges-message.5 man/ges-manifest.5

TESTS += \
	tests/run/events.bats \
	tests/run/host.bats \
	tests/run/interactive.bats \
	tests/run/main.bats \
	tests/run/manuals.bats \
	tests/run/tracing.bats
EXTRA_DIST += tests/run/plugin.c
