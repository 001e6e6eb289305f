libges_json_la_SOURCES += \
	lib/json/program.h \
	lib/json/reader.c \
	lib/json/reader.h \
	lib/json/writer.c \
	lib/json/writer.h
