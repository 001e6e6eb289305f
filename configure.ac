AC_PREREQ([2.69])
AC_INIT([Game Event Script], [0.1.0], [], [ges])
AC_CONFIG_SRCDIR([lib/include/ges/ges.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2}"
AC_PROG_CC
: "${AR_FLAGS=cr}"
AM_PROG_AR
LT_INIT
AS_IF([test "$enable_static" = no],
      [AC_MSG_ERROR([the tools link the static libraries, so these cannot be disabled])])

PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR
PKG_CHECK_MODULES([RUNTIME], [libutf8proc libmd])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.14])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([CMARK], [libcmark])
AC_CHECK_HEADER([histedit.h], [], [AC_MSG_ERROR([the header of libedit was not found])])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
                  [AC_MSG_WARN([cmocka was not found: `make check' needs it])])

AC_CONFIG_FILES([Makefile lib/ges.pc lib/ges-compiler.pc lib/ges-json.pc])
AC_CONFIG_FILES([editors/textmate/package.json])
AC_OUTPUT
