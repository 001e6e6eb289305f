# The whole build. Each directory adds its own files to the lists below, in its local.mk.

ACLOCAL_AMFLAGS = -I build-aux/m4
ARFLAGS = cr

AM_CPPFLAGS = -I$(srcdir)/lib -I$(srcdir)/lib/include -I$(srcdir)/tests -D_XOPEN_SOURCE=700 \
	$(RUNTIME_CFLAGS) $(JANSSON_CFLAGS) $(ZLIB_CFLAGS) $(YAML_CFLAGS) $(CMARK_CFLAGS) \
	$(CMOCKA_CFLAGS)
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# Arithmetic is IEEE as written, so nothing may be contracted into a fused multiply-add.
# Values travel as two words; pairing their loads and stores stalls the processor.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -fno-semantic-interposition \
	-fno-tree-slp-vectorize $(WARNINGS)

# ---- Libraries ----

# Calls within a library bind directly, and not through the procedure linkage table.
LIBRARY_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,--as-needed -Wl,-Bsymbolic-functions \
	-Wl,--version-script=$(srcdir)/lib/exports.map

lib_LTLIBRARIES = libges.la libges-compiler.la libges-json.la
libges_la_SOURCES =
libges_la_LIBADD = $(RUNTIME_LIBS) -lm
libges_la_LDFLAGS = $(LIBRARY_LDFLAGS)
libges_compiler_la_SOURCES =
libges_compiler_la_LIBADD = libges.la
libges_compiler_la_LDFLAGS = $(LIBRARY_LDFLAGS)
libges_json_la_SOURCES =
libges_json_la_LIBADD = libges.la $(JANSSON_LIBS)
libges_json_la_LDFLAGS = $(LIBRARY_LDFLAGS)

# What only the tools use. It is never installed.
noinst_LIBRARIES = libcommon.a
libcommon_a_SOURCES =

pkginclude_HEADERS =
pkgconfig_DATA = lib/ges.pc lib/ges-compiler.pc lib/ges-json.pc

# ---- Tools ----

# Programs take this project's libraries statically: they start sooner and need no wrapper.
AM_LDFLAGS = -static -Wl,--as-needed
LDADD = libcommon.a libges-json.la libges-compiler.la libges.la $(ZLIB_LIBS)
# For a tool that loads plugins: all of libges, whether the tool itself calls it or not.
WHOLE_LIBGES = $(libges_la_OBJECTS)

bin_PROGRAMS =
EXTRA_PROGRAMS =
dist_man_MANS =
nodist_man_MANS =
EXTRA_DIST = lib/exports.map
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)

# ---- Tests ----

TEST_LIBS = $(LDADD) $(CMOCKA_LIBS)
check_PROGRAMS =
TESTS =
TEST_EXTENSIONS = .bats
BATS_LOG_COMPILER = bats
AM_BATS_LOG_FLAGS = --print-output-on-failure
AM_TESTS_ENVIRONMENT = export GES_BUILD='$(abs_builddir)' CC='$(CC)' CFLAGS='$(CFLAGS)' \
	LDFLAGS='$(LDFLAGS)';
EXTRA_DIST += tests/helpers.bash $(filter %.bats,$(TESTS))

# Above every other test, so that it runs first.
include corpus/local.mk

dist_man_MANS += man/libges.3
TESTS += tests/install.bats

# ---- Upkeep ----

EXTRA_DIST += README.md docs/architecture.md docs/performance.md
EXTRA_DIST += .clang-format .clang-tidy build-aux/lint quickstart

.PHONY: lint format
lint: $(BUILT_SOURCES)
	$(srcdir)/build-aux/lint $(DEFS) $(AM_CPPFLAGS) -I. $(CPPFLAGS) -std=c11
format:
	$(srcdir)/build-aux/lint --fix

include lib/program/local.mk
include lib/support/local.mk
include lib/common/local.mk
include lib/json/local.mk
include lib/value/local.mk
include lib/link/local.mk
include lib/conform/local.mk
include tests/program/local.mk
include completions/local.mk
include lib/analysis/local.mk
include lib/vm/local.mk
include lib/host/local.mk
include lib/emit/local.mk
include lib/syntax/local.mk
include lib/compile/local.mk
include tools/ges-parse/local.mk
include tools/ges-lower/local.mk
include tools/ges-asm/local.mk
include tools/ges-dump/local.mk
include tools/ges-run/local.mk
include tools/ges-link/local.mk
include tools/ges-conform/local.mk
include tests/conform/local.mk
include bench/local.mk
include man/guide.mk
include editors/local.mk
include bench/opcodes/local.mk
include tests/json/local.mk
include tests/embedding/local.mk
include examples/local.mk
include tests/vm/local.mk
include tests/compiler/local.mk
include tests/fuzz/local.mk
include tests/safety/local.mk
