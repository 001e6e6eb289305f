pkginclude_HEADERS += lib/include/ges/native.h

libges_la_SOURCES += \
	lib/vm/calls.c \
	lib/vm/effects.c \
	lib/vm/effects.h \
	lib/vm/full_steps.h \
	lib/vm/interpreter.c \
	lib/vm/kinds.h \
	lib/vm/machine.c \
	lib/vm/quick_steps.h \
	lib/vm/retrain.c \
	lib/vm/run.h \
	lib/vm/spatial_steps.h \
	lib/vm/steps.def \
	lib/vm/translate.c \
	lib/vm/vm.h
