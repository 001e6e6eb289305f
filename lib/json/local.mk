libges_json_la_SOURCES += \
	lib/json/program.h \
	lib/json/program_form.c \
	lib/json/program_form.h \
	lib/json/program_read.c \
	lib/json/program_write.c \
	lib/json/reader.c \
	lib/json/reader.h \
	lib/json/writer.c \
	lib/json/writer.h

pkginclude_HEADERS += lib/include/ges/json.h

libges_json_la_SOURCES += \
	lib/json/manifest.c \
	lib/json/manifest.h \
	lib/json/manifest_stand_ins.c \
	lib/json/manifest_types.c \
	lib/json/manifest_write.c \
	lib/json/message.c \
	lib/json/value_limits.h \
	lib/json/value_read_plain.c \
	lib/json/value_read_wire.c \
	lib/json/value_reader.c \
	lib/json/value_reader.h \
	lib/json/value_scan_plain.c \
	lib/json/value_write_plain.c \
	lib/json/value_write_wire.c \
	lib/json/value_writer.c \
	lib/json/value_writer.h
