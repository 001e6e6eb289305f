bin_PROGRAMS += ges-link

ges_link_SOURCES = tools/ges-link/main.c

dist_man_MANS += man/ges-link.1
dist_pkgdata_DATA = share/ges.mk

TESTS += tests/link/link.bats tests/link/messages.bats tests/link/native.bats
