pkginclude_HEADERS += lib/include/ges/program.h

libges_la_SOURCES += \
	lib/program/check_bindings.c \
	lib/program/check_calls.c \
	lib/program/check_debug.c \
	lib/program/check_escapes.c \
	lib/program/check_frames.c \
	lib/program/check_operands.c \
	lib/program/checker.h \
	lib/program/data_forms.c \
	lib/program/data_forms.h \
	lib/program/decoder.c \
	lib/program/decoder.h \
	lib/program/format.c \
	lib/program/format.h \
	lib/program/gesa.c \
	lib/program/gesa.h \
	lib/program/gesa_annotations.c \
	lib/program/gesa_code.c \
	lib/program/gesa_labels.c \
	lib/program/gesa_printer.c \
	lib/program/gesa_printer.h \
	lib/program/layout.h \
	lib/program/model.h \
	lib/program/opcodes.c \
	lib/program/opcodes.def \
	lib/program/opcodes.h \
	lib/program/program.c \
	lib/program/reader.c \
	lib/program/seal.h \
	lib/program/sort.c \
	lib/program/sort.h \
	lib/program/validate.c \
	lib/program/writer.c
