pkginclude_HEADERS += lib/include/ges/host.h

libges_la_SOURCES += \
	lib/host/host.c \
	lib/host/host.h \
	lib/host/link.c \
	lib/host/load.c \
	lib/host/pump.c \
	lib/host/queue.c \
	lib/host/report.c \
	lib/host/send.c \
	lib/host/startup.c \
	lib/host/subscriptions.c
