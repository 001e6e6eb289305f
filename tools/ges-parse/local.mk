bin_PROGRAMS += ges-parse
ges_parse_SOURCES = tools/ges-parse/main.c
