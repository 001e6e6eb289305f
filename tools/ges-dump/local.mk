bin_PROGRAMS += ges-dump
ges_dump_SOURCES = tools/ges-dump/main.c
