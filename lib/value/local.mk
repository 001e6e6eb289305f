pkginclude_HEADERS += \
	lib/include/ges/external.h \
	lib/include/ges/random.h \
	lib/include/ges/value.h

# What generated C includes.
nativeincludedir = $(pkgincludedir)/native
nativeinclude_HEADERS = \
	lib/include/ges/native/context.h \
	lib/include/ges/native/cursor.h \
	lib/include/ges/native/lists.h \
	lib/include/ges/native/machine.h \
	lib/include/ges/native/message.h \
	lib/include/ges/native/object.h \
	lib/include/ges/native/operations.def \
	lib/include/ges/native/operations.h \
	lib/include/ges/native/parts.h \
	lib/include/ges/native/quick.h \
	lib/include/ges/native/scalar.h \
	lib/include/ges/native/spatial.h

libges_la_SOURCES += \
	lib/value/access.c \
	lib/value/algebra.c \
	lib/value/algebra.h \
	lib/value/arithmetic.c \
	lib/value/builder.c \
	lib/value/cast.c \
	lib/value/chance.c \
	lib/value/chance.h \
	lib/value/compound.c \
	lib/value/constructors.c \
	lib/value/context.c \
	lib/value/context.h \
	lib/value/cursor.c \
	lib/value/decimal.c \
	lib/value/decimal.h \
	lib/value/equality.c \
	lib/value/equality.h \
	lib/value/external.c \
	lib/value/external.h \
	lib/value/fold.h \
	lib/value/format.c \
	lib/value/geometry.c \
	lib/value/heap.c \
	lib/value/heap.h \
	lib/value/intrinsics.c \
	lib/value/iterator.c \
	lib/value/iterator.h \
	lib/value/lifetime.c \
	lib/value/lifetime.h \
	lib/value/list.c \
	lib/value/list.h \
	lib/value/literal.c \
	lib/value/literal.h \
	lib/value/logic.c \
	lib/value/map.c \
	lib/value/map.h \
	lib/value/message.c \
	lib/value/message.h \
	lib/value/number.h \
	lib/value/order.c \
	lib/value/order.h \
	lib/value/pattern.c \
	lib/value/plan.c \
	lib/value/random.c \
	lib/value/range.c \
	lib/value/range.h \
	lib/value/readers.c \
	lib/value/search.c \
	lib/value/select.c \
	lib/value/set.c \
	lib/value/slice.c \
	lib/value/table.c \
	lib/value/table.h \
	lib/value/text.c \
	lib/value/text.h
