libges_la_SOURCES += \
	lib/analysis/arrange.c \
	lib/analysis/coalesce.c \
	lib/analysis/constants.c \
	lib/analysis/cursors.c \
	lib/analysis/dissolve.c \
	lib/analysis/expand.c \
	lib/analysis/expander.h \
	lib/analysis/flow.c \
	lib/analysis/flow.h \
	lib/analysis/graph.c \
	lib/analysis/liveness.c \
	lib/analysis/liveness.h \
	lib/analysis/propagate.c \
	lib/analysis/rewrite.c \
	lib/analysis/rewrite.h \
	lib/analysis/simplify.c \
	lib/analysis/single_turn.c \
	lib/analysis/unit.h \
	lib/analysis/updates.c \
	lib/analysis/vacate.c \
	lib/analysis/vacate.h
