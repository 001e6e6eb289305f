# The suite parser, the runner and its reports. Only ges-conform and its tests use them.
noinst_LIBRARIES += libconform.a
CONFORM_LIBS = libconform.a $(LDADD) $(YAML_LIBS) $(CMARK_LIBS) -lpthread
libconform_a_SOURCES = \
	lib/conform/catalog.c \
	lib/conform/catalog.h \
	lib/conform/compare.c \
	lib/conform/compare.h \
	lib/conform/construct.c \
	lib/conform/datum.c \
	lib/conform/datum.h \
	lib/conform/describe.c \
	lib/conform/diff.c \
	lib/conform/digest.c \
	lib/conform/digest.h \
	lib/conform/draft.c \
	lib/conform/draft.h \
	lib/conform/draft_kind.c \
	lib/conform/draft_scenario.c \
	lib/conform/extensions.c \
	lib/conform/kinds_api.c \
	lib/conform/kinds_binary.c \
	lib/conform/kinds_compile.c \
	lib/conform/kinds_performance.c \
	lib/conform/markdown.c \
	lib/conform/markdown.h \
	lib/conform/measure.c \
	lib/conform/measure.h \
	lib/conform/portable.h \
	lib/conform/programs.c \
	lib/conform/reading.c \
	lib/conform/reading.h \
	lib/conform/received.c \
	lib/conform/report.h \
	lib/conform/report_json.c \
	lib/conform/report_page.c \
	lib/conform/report_text.c \
	lib/conform/runner.c \
	lib/conform/runner.h \
	lib/conform/scalar.c \
	lib/conform/scalar.h \
	lib/conform/scenario.c \
	lib/conform/schema.c \
	lib/conform/schema.h \
	lib/conform/schema_case.c \
	lib/conform/schema_expect.c \
	lib/conform/schema_value.c \
	lib/conform/stage.c \
	lib/conform/stage.h \
	lib/conform/subset.c \
	lib/conform/subset.h \
	lib/conform/suite.c \
	lib/conform/suite.h \
	lib/conform/trial.c \
	lib/conform/trial.h \
	lib/conform/worker.c \
	lib/conform/worker.h \
	lib/conform/worker_reply.c
